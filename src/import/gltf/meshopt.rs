//! Buffer views that meshoptimizer has compressed.

use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{Index, Root};
use meshopt::ffi;
use serde::Deserialize;

use super::faults::{damaged, too_large};
use crate::error::Result;

pub const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Points each such view at a new buffer with its contents, and takes their size from `room`.
pub fn unpack(root: &mut Root, buffers: &mut Vec<Vec<u8>>, room: &mut usize) -> Result<()> {
    for (index, view) in root.buffer_views.iter_mut().enumerate() {
        let Some(json) = extension(view) else { continue };
        let fault = || damaged(format!("buffer view {index} cannot be unpacked"));
        let packed = Packed::deserialize(json).ok().filter(Packed::is_allowed).ok_or_else(fault)?;
        *room = room.checked_sub(packed.count.saturating_mul(packed.byte_stride)).ok_or_else(too_large)?;
        let source = || buffers.get(packed.buffer)?.get(packed.byte_offset..)?.get(..packed.byte_length);
        let bytes = source().and_then(|source| packed.decode(source)).ok_or_else(fault)?;
        (view.buffer, view.byte_offset) = (Index::new(buffers.len() as u32), None);
        view.byte_length = USize64::from(bytes.len());
        buffers.push(bytes);
    }
    Ok(())
}

fn extension(view: &View) -> Option<&serde_json::Value> {
    EXTENSIONS.iter().find_map(|&name| view.extensions.as_ref()?.others.get(name))
}

impl Packed {
    /// The decoders abort on any other shape.
    fn is_allowed(&self) -> bool {
        match (self.mode, self.filter, self.byte_stride) {
            (Mode::Triangles, Filter::None, 2 | 4) => self.count.is_multiple_of(3),
            (Mode::Indices, Filter::None, 2 | 4)
            | (Mode::Attributes, Filter::Octahedral | Filter::Color, 4 | 8)
            | (Mode::Attributes, Filter::Quaternion, 8) => true,
            (Mode::Attributes, Filter::None | Filter::Exponential, stride @ 4..=256) => {
                stride.is_multiple_of(4)
            }
            _ => false,
        }
    }

    #[expect(
        unsafe_code,
        reason = "the crate wraps neither the filters nor a stride that is known only at run time"
    )]
    fn decode(&self, source: &[u8]) -> Option<Vec<u8>> {
        let (count, stride) = (self.count, self.byte_stride);
        let mut words = vec![0_u32; (count * stride).div_ceil(4)];
        let decode = match self.mode {
            Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => ffi::meshopt_decodeIndexSequence,
        };
        let out = words.as_mut_ptr().cast();
        // SAFETY: `out` is aligned and holds `count * stride` bytes, which is all that these write. They are made for
        // untrusted input, and read no further than its length.
        unsafe {
            if decode(out, count, stride, source.as_ptr(), source.len()) != 0 {
                return None;
            }
            match self.filter {
                Filter::None => {}
                Filter::Octahedral => ffi::meshopt_decodeFilterOct(out, count, stride),
                Filter::Quaternion => ffi::meshopt_decodeFilterQuat(out, count, stride),
                Filter::Exponential => ffi::meshopt_decodeFilterExp(out, count, stride),
                Filter::Color => ffi::meshopt_decodeFilterColor(out, count, stride),
            }
        }
        Some(bytemuck::cast_slice(&words)[..count * stride].to_vec())
    }
}
