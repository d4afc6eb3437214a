//! The vertices and faces of a Wavefront OBJ file. The OBJ crates cannot name the line of a bad face.

use super::faces::Faces;
use crate::error::{Error, Result};
use crate::math::Vec3;

/// `origin` is as [`read_mesh`](super::read_mesh) takes it.
pub fn parse_obj(text: &str, origin: Option<[f64; 3]>) -> Result<Faces> {
    let (mut faces, mut vertices) = (Faces::default(), Vec::new());
    statements(text, |keyword, words| match keyword {
        "v" => vertex(words, origin).map(|vertex| vertices.push(vertex)),
        "f" => faces
            .add(&face(words, vertices.len())?.into_iter().map(|index| vertices[index]).collect::<Vec<_>>()),
        _ => Ok(()),
    })?;
    Ok(faces)
}

/// Hands `take` the keyword and the other words of each statement of an OBJ or MTL file.
pub fn statements<'a>(text: &'a str, mut take: impl FnMut(&str, &[&'a str]) -> Result<()>) -> Result<()> {
    let mut lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_end()));
    let mut words = Vec::new();
    while let Some((number, mut line)) = lines.next() {
        words.clear();
        while let Some(begun) = line.strip_suffix('\\') {
            words.extend(begun.split_whitespace());
            line = lines.next().unwrap_or_default().1;
        }
        words.extend(line.split_whitespace());
        if let Some((keyword, rest)) = words.split_first() {
            take(keyword, rest).map_err(|error| error.at_line(number))?;
        }
    }
    Ok(())
}

pub fn vertex(words: &[&str], origin: Option<[f64; 3]>) -> Result<Vec3> {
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

/// The vertex of each corner, of the `count` so far.
pub fn face(words: &[&str], count: usize) -> Result<Vec<usize>> {
    if words.len() < 3 {
        return Err(Error::new("a face needs at least three corners"));
    }
    let corner = |word: &&str| {
        reference(word, 0, count).ok_or_else(|| {
            Error::new(format!("`{word}` is not one of the {count} vertices before this face"))
        })
    };
    words.iter().map(corner).collect()
}

/// One `part` of a corner such as `4/7/-1`, as an index among so many.
pub fn reference(word: &str, part: usize, count: usize) -> Option<usize> {
    let index = match word.split('/').nth(part)?.parse::<isize>().ok()? {
        back @ ..0 => count.checked_add_signed(back),
        number => number.unsigned_abs().checked_sub(1),
    };
    index.filter(|&index| index < count)
}
