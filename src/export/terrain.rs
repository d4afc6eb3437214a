//! The ground as a Wavefront OBJ mesh.

use std::io::{self, Write};

use crate::import::set::{Part, SetMesh};
use crate::math::Vec3;
use crate::world::Terrain;

pub const FILE: &str = "terrain.obj";

/// Writes the terrain's own grid as quads that face up, with its points where `place` puts them.
pub fn write_obj(terrain: &Terrain, place: impl Fn(Vec3) -> [f64; 3], out: &mut dyn Write) -> io::Result<()> {
    let columns = terrain.columns;
    writeln!(out, "# Metres, Y up. Heights are bilinear within each quad.\no terrain")?;
    for (index, height) in terrain.heights.iter().enumerate() {
        let [x, y, z] = place(terrain.point(index % columns, index / columns).at_height(height));
        writeln!(out, "v {x} {y:.6} {z}")?;
    }
    for row in 0..terrain.rows - 1 {
        for near in row * columns + 1..(row + 1) * columns {
            let far = near + columns;
            writeln!(out, "f {near} {far} {} {}", far + 1, near + 1)?;
        }
    }
    Ok(())
}

/// Writes a set's own faces, object by object.
pub fn write_set(mesh: &SetMesh, place: impl Fn(Vec3) -> [f64; 3], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Metres, Y up. The faces of the set, as they were walked.")?;
    for [x, y, z] in mesh.vertices.iter().map(|vertex| place(vertex.position)) {
        writeln!(out, "v {x:.6} {y:.6} {z:.6}")?;
    }
    for Part { names, triangles, .. } in &mesh.parts {
        writeln!(
            out,
            "o {}",
            names
                .first()
                .map_or("set", String::as_str)
                .replace(|mark: char| mark.is_control() || "#\\".contains(mark), "_")
        )?;
        triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec2;

    #[test]
    fn quads_wind_anticlockwise_from_above() {
        let heights = crate::world::Heights::new(3, 2, [0.0, 0.1, 0.2, 0.3, 0.4, 0.5]);
        let terrain = Terrain { origin: Vec2::new(-0.25, 0.0), spacing: 0.25, columns: 3, rows: 2, heights };
        let mut text = Vec::new();
        write_obj(&terrain, |at| at.to_array().map(f64::from), &mut text).unwrap();
        assert!(text.ends_with(b"v 0 0.400000 0.25\nv 0.25 0.500000 0.25\nf 1 4 5 2\nf 2 5 6 3\n"));
    }
}
