//! A set's mesh, and where the ground has edges, as a run stores them.

use std::io::{self, Read, Seek, Write};

use serde::{Deserialize, Serialize};

use super::figure::Finishes;
use crate::import::set::{Part, SetMesh, SetVertex};
use crate::math::Vec2;
use crate::run::checks::checked_venue;
use crate::run::container::{Fault, Sections, Tag, encode, encode_named, ensure};
use crate::world::{Edges, Field, Lattice, Limits, Venue};

const VENUE: Tag = *b"VENU";
const MESH: Tag = *b"FACE";
const EDGES: Tag = *b"EDGE";
const MAX_VENUE_BYTES: usize = 64 << 20;
/// Five bytes for each corner, at most.
const MAX_MESH_BYTES: usize = SetMesh::MAX_VERTICES * size_of::<SetVertex>() + 16 * SetMesh::MAX_TRIANGLES;
const MAX_EDGES_BYTES: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
struct StoredVenue {
    step_height: f32,
    head_room: f32,
    steepest: f32,
    /// Each its names, its material, and whether it is walked round.
    parts: Vec<(Vec<String>, usize, bool)>,
    finishes: Finishes,
}

/// Each vertex's position, normal, place in its texture and colour; and each part's triangles.
type StoredMesh = (Vec<[f32; 12]>, Vec<Vec<[u32; 3]>>);
/// The origin and the spacing, the columns and the rows, and the bits.
type StoredEdges = ([f32; 3], [u16; 2], Vec<u8>);

pub fn write(venue: Option<&Venue>, edges: Option<&Edges>, out: &mut impl Write) -> io::Result<()> {
    if let Some(Venue { mesh, limits, shunned, .. }) = venue {
        let (Limits { step_height, head_room, steepest }, finishes) =
            (*limits, Finishes::of(&mesh.materials, &mesh.textures));
        let parts = mesh
            .parts
            .iter()
            .zip(shunned)
            .map(|(part, &is_shunned)| (part.names.clone(), part.material, is_shunned));
        out.write_all(&encode_named(
            VENUE,
            &StoredVenue { step_height, head_room, steepest, parts: parts.collect(), finishes },
        )?)?;
        Finishes::write_images(&mesh.textures, out)?;
        let triangles: Vec<_> = mesh.parts.iter().map(|part| &part.triangles).collect();
        out.write_all(&encode(
            MESH,
            &(bytemuck::must_cast_slice::<_, [f32; 12]>(&mesh.vertices), triangles),
        )?)?;
    }
    edges.map_or(Ok(()), |Edges { lattice: Lattice { origin, spacing, columns, rows }, bits }| {
        out.write_all(&encode(
            EDGES,
            &([origin.x, origin.z, *spacing], [*columns as u16, *rows as u16], bits),
        )?)
    })
}

pub fn read(
    file: &mut Sections<impl Read + Seek>,
    field: Field,
) -> Result<(Option<Venue>, Option<Edges>), Fault> {
    let venue = if file.is_at(VENUE)? { Some(read_venue(file, field)?) } else { None };
    if venue.is_none() && !file.is_at(EDGES)? {
        return Ok((None, None));
    }
    let ([x, z, spacing], [columns, rows], bits): StoredEdges = file.read(EDGES, MAX_EDGES_BYTES)?;
    let lattice = Lattice { origin: Vec2::new(x, z), spacing, columns: columns.into(), rows: rows.into() };
    ensure(bits.len() == lattice.count().div_ceil(8), "its edges do not fit its ground")?;
    Ok((venue, Some(Edges { lattice, bits })))
}

fn read_venue(file: &mut Sections<impl Read + Seek>, field: Field) -> Result<Venue, Fault> {
    let StoredVenue { step_height, head_room, steepest, parts, finishes } =
        file.read_named(VENUE, MAX_VENUE_BYTES)?;
    let (materials, textures) = finishes.read(file, SetMesh::MAX_MATERIALS)?;
    let (vertices, triangles): StoredMesh = file.read(MESH, MAX_MESH_BYTES)?;
    ensure(parts.len() == triangles.len(), "its set is not whole")?;
    let part = |((names, material, is_shunned), triangles)| (Part { names, material, triangles }, is_shunned);
    let (parts, shunned) = parts.into_iter().zip(triangles).map(part).unzip();
    let mesh = SetMesh {
        vertices: vertices.into_iter().map(bytemuck::must_cast).collect(),
        parts,
        materials,
        textures,
    };
    checked_venue(mesh, Limits { step_height, head_room, steepest }, shunned, field)
}
