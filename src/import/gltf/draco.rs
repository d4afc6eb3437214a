//! Primitives that Draco has compressed.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::buffer::View;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index, Root};
use serde::Deserialize;
use serde_json::{Value, json};

use super::faults::{damaged, too_large};
use super::json::bytes_of;
use crate::error::Result;

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<View>,
    attributes: BTreeMap<String, u32>,
}

/// Gives each such primitive plain accessors, and takes their size from `room`.
pub fn unpack(root: &mut Root, buffers: &mut Vec<Vec<u8>>, room: &mut usize) -> Result<()> {
    let mut meshes = std::mem::take(&mut root.meshes);
    for primitive in meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let Some(json) = primitive.extensions.as_ref().and_then(|all| all.others.get(EXTENSION)) else {
            continue;
        };
        let packed = Packed::deserialize(json).map_err(damaged)?;
        let bytes = root.get(packed.buffer_view).and_then(|view| bytes_of(view, buffers));
        let mesh = decode(bytes.ok_or_else(|| damaged("a Draco mesh does not fit its buffer"))?, *room)?;
        for (name, id) in packed.attributes {
            let name = Checked::<Semantic>::deserialize(Value::from(name)).map_err(damaged)?;
            let Some(accessor) = primitive.attributes.get_mut(&name) else { continue };
            let attribute = mesh.attribute_by_unique_id(id).and_then(|own| Some((own, shape(own)?)));
            let (attribute, mut shape) =
                attribute.ok_or_else(|| damaged(format!("Draco lacks attribute {id}")))?;
            shape["normalized"] = root.get(*accessor).is_some_and(|own| own.normalized).into();
            let size = usize::from(attribute.num_components()) * attribute.data_type().byte_length();
            *room = room.checked_sub(size * mesh.num_points()).ok_or_else(too_large)?;
            let value = |point: usize| {
                let at = (attribute.mapped_index(PointIndex(point as u32)).0 as usize)
                    .checked_mul(attribute.byte_stride() as usize)?;
                attribute.buffer().data().get(at..)?.get(..size)
            };
            let values: Option<Vec<&[u8]>> = (0..mesh.num_points()).map(value).collect();
            let values = values.ok_or_else(|| damaged(format!("Draco's attribute {id} is too short")))?;
            *accessor = append(root, buffers, values.concat(), values.len(), shape)?;
        }
        let corners = 3 * mesh.num_faces();
        *room = room.checked_sub(4 * corners).ok_or_else(too_large)?;
        let bytes = mesh.faces().as_flattened().iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
        primitive.indices =
            Some(append(root, buffers, bytes, corners, json!({ "componentType": 5125, "type": "SCALAR" }))?);
        primitive.mode = Valid(Mode::Triangles);
    }
    root.meshes = meshes;
    Ok(())
}

/// An accessor of `count` items of some `shape`, in a buffer of their own.
fn append(
    root: &mut Root,
    buffers: &mut Vec<Vec<u8>>,
    bytes: Vec<u8>,
    count: usize,
    mut shape: Value,
) -> Result<Index<Accessor>> {
    let view = View::deserialize(json!({ "buffer": buffers.len(), "byteLength": bytes.len() }));
    buffers.push(bytes);
    (shape["bufferView"], shape["count"]) = (root.push(view.map_err(damaged)?).value().into(), count.into());
    Ok(root.push(Accessor::deserialize(shape).map_err(damaged)?))
}

fn decode(bytes: &[u8], room: usize) -> Result<Mesh> {
    // A point and a face each take twelve bytes at least.
    let (room, most) = (room as u64, room as u64 / 12);
    let limits =
        DecodeLimits::default().with_max_points(most).with_max_faces(most).with_max_decoded_bytes(room);
    let mut mesh = Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == draco_core::ErrorKind::LimitExceeded => Err(too_large()),
        Err(error) => Err(damaged(format!("a Draco mesh cannot be unpacked: {error}"))),
    }
}

fn shape(attribute: &PointAttribute) -> Option<Value> {
    let kind = match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Uint32 => 5125,
        DataType::Float32 => 5126,
        _ => return None,
    };
    let width =
        ["SCALAR", "VEC2", "VEC3", "VEC4"].get(usize::from(attribute.num_components()).checked_sub(1)?)?;
    Some(json!({ "componentType": kind, "type": width }))
}
