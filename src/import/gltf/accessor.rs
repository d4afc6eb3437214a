//! A model's numbers, however they are packed.

use std::borrow::Cow;

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index};

use super::json::bytes_of;
use super::{Model, damaged};
use crate::error::Result;
use crate::math::Real;

/// In an accessor that is not read in place.
const MAX_SPARSE_BYTES: usize = 16 << 20;

/// An accessor's items, known to lie within `data`.
pub struct Items<'a> {
    pub count: usize,
    /// Numbers in each.
    pub width: usize,
    data: Cow<'a, [u8]>,
    stride: usize,
    kind: ComponentType,
    normalized: bool,
}

impl<'a> Items<'a> {
    /// An item's first `N` numbers. Any that it lacks are 1.
    pub fn get<const N: usize>(&self, item: usize) -> [f32; N] {
        std::array::from_fn(|part| if part < self.width { self.number(item, part) } else { 1.0 })
    }

    /// One number of an item, as an index.
    pub fn whole(&self, item: usize, part: usize) -> usize {
        let bytes = &self.data[item * self.stride + part * self.kind.size()..][..self.kind.size()];
        bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    }

    fn number(&self, item: usize, part: usize) -> f32 {
        let bits = self.whole(item, part);
        let (number, full) = match self.kind {
            ComponentType::F32 => return f32::from_bits(bits as u32),
            ComponentType::I8 => (f32::from(bits as i8), 127.0),
            ComponentType::I16 => (f32::from(bits as i16), 32767.0),
            ComponentType::U8 => (bits as f32, 255.0),
            ComponentType::U16 | ComponentType::U32 => (bits as f32, 65535.0),
        };
        if self.normalized { (number / full).at_least(-1.0) } else { number }
    }

    fn size(&self) -> usize {
        self.kind.size() * self.width
    }

    fn bytes(&self, item: usize) -> &[u8] {
        &self.data[item * self.stride..][..self.size()]
    }

    /// Items of this shape, from `offset` in `view`, if they fit there.
    fn within(self, model: &'a Model, view: Index<View>, offset: Option<USize64>) -> Option<Self> {
        let data = model.view(view).ok()?.get(usize::try_from(offset.unwrap_or_default().0).ok()?..)?;
        let stride = model.root.get(view)?.byte_stride.map_or(self.size(), |stride| stride.0);
        let end = self.count.saturating_sub(1).checked_mul(stride)?.checked_add(self.size())?;
        (stride >= self.size() && end <= data.len()).then_some(Self { data: data.into(), stride, ..self })
    }

    fn shaped(kind: ComponentType, width: usize, count: USize64) -> Option<Self> {
        let (count, data) = (usize::try_from(count.0).ok()?, Cow::default());
        Some(Self { count, width, data, stride: kind.size() * width, kind, normalized: false })
    }

    /// A copy with the changes of `sparse`. Without data of its own it begins as zeros.
    fn patched(self, model: &'a Model, sparse: Option<&Sparse>) -> Option<Self> {
        let size = self.size();
        let mut data = vec![0; self.count.checked_mul(size).filter(|&bytes| bytes <= MAX_SPARSE_BYTES)?];
        if !self.data.is_empty() {
            data.chunks_mut(size)
                .enumerate()
                .for_each(|(item, bytes)| bytes.copy_from_slice(self.bytes(item)));
        }
        if let Some(Sparse { count, indices, values, .. }) = sparse {
            let Valid(IndexComponentType(kind)) = indices.component_type else { return None };
            let places = Self::shaped(kind, 1, *count)?;
            let places = places.within(model, indices.buffer_view, Some(indices.byte_offset))?;
            let changes = Self::shaped(self.kind, self.width, *count)?;
            let changes = changes.within(model, values.buffer_view, Some(values.byte_offset))?;
            for change in 0..changes.count {
                data.chunks_mut(size).nth(places.whole(change, 0))?.copy_from_slice(changes.bytes(change));
            }
        }
        Some(Self { data: data.into(), stride: size, ..self })
    }
}

impl Model {
    /// An accessor whose items have at least `width` numbers.
    pub fn items(&self, index: Index<Accessor>, width: usize) -> Result<Items<'_>> {
        let accessor = self.get("accessor", index)?;
        let (kind, width) = match (accessor.component_type, accessor.type_) {
            (Valid(GenericComponentType(kind)), Valid(shape)) if shape.multiplicity() >= width => {
                (kind, shape.multiplicity())
            }
            _ => return Err(damaged(format!("accessor {index} has the wrong type"))),
        };
        let items = || {
            let items =
                Items { normalized: accessor.normalized, ..Items::shaped(kind, width, accessor.count)? };
            match (accessor.buffer_view, accessor.sparse.as_ref()) {
                (Some(view), None) => items.within(self, view, accessor.byte_offset),
                (Some(view), sparse) => items.within(self, view, accessor.byte_offset)?.patched(self, sparse),
                (None, sparse) => items.patched(self, sparse),
            }
        };
        items().ok_or_else(|| damaged(format!("accessor {index} does not fit its buffer")))
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = self.get("buffer view", index)?;
        bytes_of(view, &self.buffers)
            .ok_or_else(|| damaged(format!("buffer view {index} does not fit its buffer")))
    }

    /// One of a primitive's attributes, if it has it, with at least `width` numbers for each of `count` vertices.
    pub fn attribute(
        &self,
        primitive: &Primitive,
        name: Semantic,
        width: usize,
        count: usize,
    ) -> Result<Option<Items<'_>>> {
        let Some(&index) = primitive.attributes.get(&Valid(name)) else { return Ok(None) };
        let items = self.items(index, width)?;
        if items.count < count {
            Err(damaged(format!("accessor {index} is too short")))
        } else {
            Ok(Some(items))
        }
    }

    /// Hands each triangle of a primitive with so many `vertices` to `take`. Points and lines have none.
    pub fn triangles(
        &self,
        primitive: &Primitive,
        vertices: usize,
        mut take: impl FnMut([usize; 3]) -> Result<()>,
    ) -> Result<()> {
        let indices = primitive.indices.map(|indices| self.items(indices, 1)).transpose()?;
        let corner = |slot: usize| match indices.as_ref().map_or(slot, |indices| indices.whole(slot, 0)) {
            index if index < vertices => Ok(index),
            index => Err(damaged(format!("a triangle uses vertex {index} of {vertices}"))),
        };
        let (stride, slots): (usize, fn(usize) -> [usize; 3]) = match primitive.mode {
            Valid(Mode::Triangles) => (3, |last| [last - 2, last - 1, last]),
            Valid(Mode::TriangleStrip) => (1, |last| [last - 2 + last % 2, last - 1 - last % 2, last]),
            Valid(Mode::TriangleFan) => (1, |last| [0, last - 1, last]),
            _ => return Ok(()),
        };
        (2..indices.as_ref().map_or(vertices, |indices| indices.count)).step_by(stride).try_for_each(|last| {
            let [a, b, c] = slots(last).map(corner);
            take([a?, b?, c?])
        })
    }
}
