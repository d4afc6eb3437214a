//! The JSON and the buffer of a glTF, in the making.

use serde_json::{Value, json};

use crate::error::Result;
use crate::import::gltf::faults::{MAX_BYTES, too_large};

#[derive(Default)]
pub struct Document {
    json: Value,
    pub buffer: Vec<u8>,
    /// What was in the FBX, and could not be brought along.
    pub warnings: Vec<String>,
}

impl Document {
    /// Adds to one of the arrays at the top of the file, and returns the index there.
    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let mut items = if let Value::Array(items) = self.json[list].take() { items } else { Vec::new() };
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> Result<usize> {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if self.buffer.len() + bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        self.buffer.extend(bytes);
        Ok(self.add("bufferViews", view))
    }

    /// Returns the index of an accessor of `items`.
    pub fn floats<const N: usize>(&mut self, items: impl Iterator<Item = [f64; N]>) -> Result<usize> {
        self.accessor(items.map(|item| item.map(|number| (rounded(number) as f32).to_le_bytes())), 5126)
    }

    pub fn indices<const N: usize>(&mut self, items: impl Iterator<Item = [u32; N]>) -> Result<usize> {
        self.accessor(items.map(|item| item.map(u32::to_le_bytes)), 5125)
    }

    fn accessor<const N: usize>(
        &mut self,
        items: impl Iterator<Item = [[u8; 4]; N]>,
        kind: u32,
    ) -> Result<usize> {
        let items: Vec<_> = items.collect();
        let view = self.view(items.as_flattened().as_flattened())?;
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).copied().unwrap_or("MAT4");
        let accessor =
            json!({ "bufferView": view, "componentType": kind, "count": items.len(), "type": shape });
        Ok(self.add("accessors", accessor))
    }

    pub fn text(&mut self) -> Vec<u8> {
        self.json["asset"] = json!({ "version": "2.0" });
        self.json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        self.json.take().to_string().into_bytes()
    }
}

/// `ufbx` works with the platform's sines, whose last bits differ. Those are dropped, so that a file gives the same
/// numbers everywhere. JSON holds no number that is not finite, so one far out of any range stands for those.
pub fn rounded(number: f64) -> f64 {
    const STEPS: f64 = (1 << 30) as f64;
    if number.abs() < 1e30 { (number * STEPS).round() / STEPS + 0.0 } else { 1e30 }
}

pub fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> [f64; 3] {
    [x, y, z].map(rounded)
}
