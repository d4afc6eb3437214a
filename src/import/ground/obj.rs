//! The vertices and faces of a Wavefront OBJ file. The OBJ crates cannot name the line of a bad face.

use super::faces::Faces;
use crate::error::{Error, Result};
use crate::math::Vec3;

/// `origin` is as [`read_mesh`](super::read_mesh) takes it.
pub fn parse_obj(text: &str, origin: Option<[f64; 3]>) -> Result<Faces> {
    let (mut faces, mut vertices) = (Faces::default(), Vec::new());
    let mut lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_end()));
    while let Some((number, mut line)) = lines.next() {
        let mut words = Vec::new();
        while let Some(begun) = line.strip_suffix('\\') {
            words.extend(begun.split_whitespace());
            line = lines.next().unwrap_or_default().1;
        }
        words.extend(line.split_whitespace());
        let outcome = match words.split_first() {
            Some((&"v", numbers)) => vertex(numbers, origin).map(|vertex| vertices.push(vertex)),
            Some((&"f", corners)) => face(corners, &vertices).and_then(|face| faces.add(&face)),
            _ => Ok(()),
        };
        outcome.map_err(|error| error.at_line(number))?;
    }
    Ok(faces)
}

fn vertex(words: &[&str], origin: Option<[f64; 3]>) -> Result<Vec3> {
    let refusal = |rest: &str| Error::new(format!("a vertex needs three numbers, as in `v 1.5 0 -2`{rest}"));
    let number = |axis: usize| {
        let word = words.get(axis).ok_or_else(|| refusal(""))?;
        let number = match origin {
            Some(origin) => word.parse().map(|number: f64| (number - origin[axis]) as f32),
            None => word.parse(),
        };
        number.ok().filter(|number| number.is_finite()).ok_or_else(|| {
            let word = &word[..word.floor_char_boundary(40)];
            if word.contains(',') {
                Error::new(format!("`{word}` has a comma, and OBJ has no decimal comma"))
                    .mend("write decimals with a point, and part numbers with spaces, as in `v 1.5 0 -2`")
            } else {
                refusal(&format!(", not `{word}`"))
            }
        })
    };
    Ok(Vec3::new(number(0)?, number(1)?, number(2)?))
}

fn face(words: &[&str], vertices: &[Vec3]) -> Result<Vec<Vec3>> {
    if words.len() < 3 {
        return Err(Error::new("a face needs at least three corners"));
    }
    let corner = |word: &&str| {
        let index = word.split('/').next().and_then(|number| match number.parse::<isize>().ok()? {
            back @ ..0 => vertices.len().checked_add_signed(back),
            number => number.unsigned_abs().checked_sub(1),
        });
        index.and_then(|index| vertices.get(index).copied()).ok_or_else(|| {
            Error::new(format!("`{word}` is not one of the {} vertices before this face", vertices.len()))
        })
    };
    words.iter().map(corner).collect()
}
