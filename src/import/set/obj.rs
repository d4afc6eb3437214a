//! A set from a Wavefront OBJ file.

use std::collections::HashMap;
use std::path::Path;

use super::mesh::{Part, SetMesh, SetVertex};
use super::mtl::{Library, shares};
use crate::error::{Error, Result};
use crate::import::ground::obj::{face, reference, statements, vertex};
use crate::math::{Real, Vec3};

/// Of one face, and of the libraries that a file names.
const MOST_CORNERS: usize = 4096;
const MOST_LIBRARIES: usize = 16;

#[derive(Default)]
struct Reader<'a> {
    mesh: SetMesh,
    library: Library,
    /// Each with its colour, if it has one.
    points: Vec<(Vec3, Option<[f32; 3]>)>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<Vec3>,
    /// The vertex of each point, place in a texture and normal. Nothing goes through it in order.
    known: HashMap<[u32; 3], u32>,
    object: Vec<String>,
    groups: Vec<&'a str>,
    material: Option<usize>,
    /// Whether the last part is still of these.
    goes_on: bool,
    triangles: usize,
}

/// `folder` is where its materials are. With none they are not looked for.
pub fn parse_obj(
    text: &str,
    origin: Option<[f64; 3]>,
    folder: Option<&Path>,
    warnings: &mut Vec<Error>,
) -> Result<SetMesh> {
    let (mut reader, mut libraries) = (Reader::default(), Vec::new());
    statements(text, |keyword, words| {
        let number = |at: usize| {
            words
                .get(at)
                .and_then(|word| word.parse().ok())
                .filter(|own: &f32| own.is_finite())
                .unwrap_or(0.0)
        };
        reader.goes_on &= !["o", "g", "usemtl"].contains(&keyword);
        match keyword {
            "v" => reader.points.push((vertex(words, origin)?, shares(&words[3..]))),
            "vt" => reader.uvs.push([number(0), 1.0 - number(1)]),
            "vn" => reader.normals.push(Vec3::from_array([0, 1, 2].map(number)).normalized()),
            "o" => (reader.object, reader.groups) = (vec![words.join(" ")], Vec::new()),
            "g" => reader.groups = words.iter().copied().take(8).collect(),
            "usemtl" => reader.material = Some(reader.library.named(&words.join(" "))?),
            "mtllib" if !libraries.contains(&words.join(" ")) && libraries.len() < MOST_LIBRARIES => {
                libraries.push(words.join(" "))
            }
            "f" => reader.add_face(words)?,
            _ => {}
        }
        Ok(())
    })?;
    for path in libraries.iter().filter_map(|name| Some(folder?.join(name.replace('\\', "/")))) {
        if let Err(error) = reader.library.read(&path, warnings) {
            warnings.push(error.mend("its materials are drawn grey"));
        }
    }
    SetMesh { materials: reader.library.materials, textures: reader.library.textures, ..reader.mesh }
        .checked()
}

impl Reader<'_> {
    fn add_face(&mut self, words: &[&str]) -> Result<()> {
        if words.len() > MOST_CORNERS {
            return Err(
                Error::new(format!("a face has more than {MOST_CORNERS} corners")).mend("triangulate it")
            );
        }
        let points = face(words, self.points.len())?;
        self.mesh.check_room(self.triangles + words.len() - 2, 0)?;
        if !std::mem::replace(&mut self.goes_on, true) {
            let material = self.material.map_or_else(|| self.unnamed_material(points[0]), Ok)?;
            let names =
                self.object.iter().cloned().chain(self.groups.iter().map(|&group| group.into())).collect();
            self.mesh.parts.push(Part { names, material, triangles: Vec::new() });
        }
        let corners: Vec<u32> =
            words.iter().zip(points).map(|(word, point)| self.vertex(word, point)).collect();
        let outline: Vec<Vec3> =
            corners.iter().map(|&corner| self.mesh.vertices[corner as usize].position).collect();
        let part = self.mesh.parts.last_mut().expect("a part has been begun");
        part.triangles.extend(
            triangulated(&outline).into_iter().map(|triangle| triangle.map(|corner| corners[corner])),
        );
        self.triangles += words.len() - 2;
        Ok(())
    }

    /// For a face that begins at this `point`. Vertex colours show as they are.
    fn unnamed_material(&mut self, point: usize) -> Result<usize> {
        if self.points[point].1.is_none() {
            return self.library.named("plain");
        }
        self.library.named("painted").inspect(|&index| self.library.materials[index].colour = [1.0; 4])
    }

    fn vertex(&mut self, word: &str, point: usize) -> u32 {
        let [uv, normal] =
            [(1, self.uvs.len()), (2, self.normals.len())].map(|(part, count)| reference(word, part, count));
        let key = [Some(point), uv, normal].map(|index| index.map_or(u32::MAX, |index| index as u32));
        *self.known.entry(key).or_insert_with(|| {
            let (position, colour) = self.points[point];
            let [red, green, blue] =
                colour.map_or([1.0; 3], |colour| colour.map(|band| libm::powf(band, 2.2)));
            self.mesh.vertices.push(SetVertex {
                position,
                normal: normal.map_or(Vec3::ZERO, |normal| self.normals[normal]),
                uv: uv.map_or([0.0; 2], |uv| self.uvs[uv]),
                colour: [red, green, blue, 1.0],
            });
            self.mesh.vertices.len() as u32 - 1
        })
    }
}

/// A face that may be concave, as triangles of its corners' indices that are wound as it is.
fn triangulated(outline: &[Vec3]) -> Vec<[usize; 3]> {
    let facing = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let fan: Vec<[usize; 3]> = (2..outline.len()).map(|last| [0, last - 1, last]).collect();
    let normal = fan.iter().fold(Vec3::ZERO, |sum, &triangle| sum + facing(triangle));
    if fan.iter().all(|&triangle| facing(triangle).dot(normal) >= 0.0) || !normal.length().is_finite() {
        return fan;
    }
    let across = normal
        .cross(if normal.y.magnitude() > normal.x.magnitude() { Vec3::X } else { Vec3::Y })
        .normalized();
    let along = normal.normalized().cross(across);
    let (flat, mut corners) = (
        outline.iter().map(|&at| [across, along].map(|axis| f64::from((at - outline[0]).dot(axis)))),
        Vec::<usize>::new(),
    );
    earcut::Earcut::new().earcut(flat, &[], &mut corners);
    let wound =
        |&[a, b, c]: &[usize; 3]| if facing([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    corners.as_chunks().0.iter().map(wound).collect()
}
