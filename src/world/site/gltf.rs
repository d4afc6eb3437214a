//! The triangles of a glTF or GLB file's scene, where its nodes put them.
//!
//! The `gltf` crate parses the file. Its accessors panic on damaged ones, so the numbers are fetched here.

use std::borrow::Cow;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::root::Get;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root};

use super::MAX_BYTES;
use super::mesh::Mesh;
use crate::error::{Error, Result};
use crate::files::read_bytes;
use crate::math::{Quat, Vec3};

/// Extensions that change only how a scene looks.
const COSMETIC: [&str; 4] = ["KHR_materials", "KHR_texture", "EXT_texture", "KHR_lights"];

/// `folder` is where the file's buffers are.
pub fn read(bytes: &[u8], folder: &Path) -> Result<Mesh> {
    let (json, blob) = split(bytes)?;
    let root = Root::from_slice(&json)
        .map_err(|error| Error::new(format!("this is not valid glTF: {error}")).at_line(error.line()))?;
    let is_needed = |name: &&String| !COSMETIC.iter().any(|family| name.starts_with(family));
    if let Some(name) = root.extensions_required.iter().find(is_needed) {
        return Err(Error::new(format!("the extension {name} is not supported"))
            .mend("export the ground without compression or quantisation"));
    }
    let (mut buffers, mut room) = (Vec::new(), MAX_BYTES);
    for (index, buffer) in root.buffers.iter().enumerate() {
        let data = match &buffer.uri {
            Some(uri) => Cow::Owned(fetch(uri, folder, room)?),
            None => blob
                .as_deref()
                .map(Cow::Borrowed)
                .ok_or_else(|| damaged(format!("buffer {index} is absent")))?,
        };
        room = room.saturating_sub(data.len());
        buffers.push(data);
    }
    File { root: &root, buffers }.mesh()
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    match *bytes {
        // The crate takes the header's own length from the file's without looking.
        [b'g', b'l', b'T', b'F', _, _, _, _, ..12, 0, 0, 0, ..] => Err(damaged("its length is too short")),
        [b'g', b'l', b'T', b'F', ..] => {
            gltf::Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(damaged)
        }
        [0xEF, 0xBB, 0xBF, ref json @ ..] | ref json => Ok((json.into(), None)),
    }
}

fn fetch(uri: &str, folder: &Path, room: usize) -> Result<Vec<u8>> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return BASE64_STANDARD
            .decode(encoded)
            .map_err(|error| damaged(format!("an embedded buffer: {error}")));
    }
    if uri.contains(':') || uri.starts_with('/') {
        return Err(Error::new("a buffer is neither embedded nor at a relative path").mend("export a .glb"));
    }
    read_bytes(&folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy()), room as u64)
}

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(format!("the glTF is damaged: {why}")).mend("export it again")
}

struct File<'a> {
    root: &'a Root,
    buffers: Vec<Chunk<'a>>,
}

impl File<'_> {
    fn mesh(&self) -> Result<Mesh> {
        let scene = self.get("scene", self.root.scene.unwrap_or(Index::new(0)))?;
        let mut open: Vec<_> = scene.nodes.iter().map(|&node| (node, Affine::IDENTITY)).collect();
        let (mut mesh, mut seen) = (Mesh::default(), vec![false; self.root.nodes.len()]);
        while let Some((index, parent)) = open.pop() {
            let node: &Node = self.get("node", index)?;
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(damaged(format!("node {index} is in the scene twice")));
            }
            let place = parent.then(Affine::of(node));
            open.extend(node.children.iter().flatten().map(|&child| (child, place)));
            if let Some(shape) = node.mesh {
                let mut primitives = self.get("mesh", shape)?.primitives.iter();
                primitives.try_for_each(|primitive| self.add(primitive, place, &mut mesh))?;
            }
        }
        Ok(mesh)
    }

    fn add(&self, primitive: &Primitive, place: Affine, mesh: &mut Mesh) -> Result<()> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(()) };
        let positions = self.items(positions, Type::Vec3, &[ComponentType::F32])?;
        let whole = [ComponentType::U8, ComponentType::U16, ComponentType::U32];
        let indices =
            primitive.indices.map(|indices| self.items(indices, Type::Scalar, &whole)).transpose()?;
        let corner = |slot: usize| {
            let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
            let index = indices.as_ref().map_or(slot, |indices| number(indices.get(slot)));
            if index >= positions.count {
                return Err(damaged(format!("a triangle uses vertex {index} of {}", positions.count)));
            }
            let numbers = positions.get(index).as_chunks().0;
            Ok(place.point(Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))))
        };
        let (stride, is_fan) = match primitive.mode {
            Valid(Mode::Triangles) => (3, false),
            Valid(Mode::TriangleStrip) => (1, false),
            Valid(Mode::TriangleFan) => (1, true),
            _ => return Ok(()),
        };
        (2..indices.as_ref().unwrap_or(&positions).count).step_by(stride).try_for_each(|last| {
            mesh.add(&[corner(if is_fan { 0 } else { last - 2 })?, corner(last - 1)?, corner(last)?])
        })
    }

    fn items(&self, index: Index<Accessor>, shape: Type, kinds: &[ComponentType]) -> Result<Items<'_>> {
        let accessor = self.get("accessor", index)?;
        let size = match accessor.component_type {
            Valid(GenericComponentType(kind))
                if accessor.type_ == Valid(shape) && kinds.iter().any(|&known| known as u8 == kind as u8) =>
            {
                kind.size() * shape.multiplicity()
            }
            _ => return Err(damaged(format!("accessor {index} has the wrong type"))),
        };
        let view = accessor.buffer_view.filter(|_| accessor.sparse.is_none()).ok_or_else(|| {
            Error::new(format!("accessor {index} is sparse"))
                .mend("export the ground without sparse accessors")
        })?;
        let view = self.get("buffer view", view)?;
        let items = || {
            let number = |given: gltf::json::validation::USize64| usize::try_from(given.0).ok();
            let data = self.buffers.get(view.buffer.value())?;
            let data = data
                .get(number(view.byte_offset.unwrap_or_default())?..)?
                .get(..number(view.byte_length)?)?;
            let data = data.get(number(accessor.byte_offset.unwrap_or_default())?..)?;
            let (count, stride) = (number(accessor.count)?, view.byte_stride.map_or(size, |stride| stride.0));
            let end = count.saturating_sub(1).checked_mul(stride)?.checked_add(size)?;
            (stride >= size && end <= data.len()).then_some(Items { data, count, stride, size })
        };
        items().ok_or_else(|| damaged(format!("accessor {index} does not fit its buffer")))
    }

    fn get<T>(&self, kind: &str, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| damaged(format!("it has no {kind} {index}")))
    }
}

/// An accessor's items, known to lie within `data`.
struct Items<'a> {
    data: &'a [u8],
    count: usize,
    stride: usize,
    size: usize,
}

impl Items<'_> {
    fn get(&self, index: usize) -> &[u8] {
        &self.data[index * self.stride..][..self.size]
    }
}

/// A node's transform, which may stretch and shear.
#[derive(Clone, Copy)]
struct Affine {
    axes: [Vec3; 3],
    origin: Vec3,
}

impl Affine {
    const IDENTITY: Self = Self { axes: [Vec3::X, Vec3::Y, Vec3::Z], origin: Vec3::ZERO };

    fn of(node: &Node) -> Self {
        if let Some(matrix) = node.matrix {
            let [x, y, z, origin] =
                [0, 4, 8, 12].map(|at| Vec3::new(matrix[at], matrix[at + 1], matrix[at + 2]));
            return Self { axes: [x, y, z], origin };
        }
        let rotation = Quat::from_array(node.rotation.unwrap_or_default().0).normalized();
        let scale = node.scale.unwrap_or([1.0; 3]);
        let axes = [0, 1, 2].map(|axis| rotation * (Self::IDENTITY.axes[axis] * scale[axis]));
        Self { axes, origin: Vec3::from_array(node.translation.unwrap_or_default()) }
    }

    fn vector(self, v: Vec3) -> Vec3 {
        self.axes[0] * v.x + self.axes[1] * v.y + self.axes[2] * v.z
    }

    fn point(self, point: Vec3) -> Vec3 {
        self.vector(point) + self.origin
    }

    fn then(self, child: Self) -> Self {
        Self { axes: child.axes.map(|axis| self.vector(axis)), origin: self.point(child.origin) }
    }
}
