//! A GLB in the making. Its numbers go to the disk as they come, and its JSON is kept as text.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use serde_json::{Value, json};

use crate::import::gltf::bounds;
use crate::math::Vec3;

/// The format counts its length in 32 bits.
pub const MAX_BYTES: u64 = u32::MAX as u64;

/// What a buffer view is for.
#[derive(Clone, Copy)]
pub enum Use {
    Vertices = 34962,
    Indices = 34963,
    Other = 0,
}

pub trait Component: Copy {
    const CODE: u32;
    fn write(self, out: &mut impl Write) -> io::Result<()>;
}

macro_rules! components {
    ($($name:ty = $code:literal),*) => { $(
        impl Component for $name {
            const CODE: u32 = $code;
            fn write(self, out: &mut impl Write) -> io::Result<()> {
                out.write_all(&self.to_le_bytes())
            }
        }
    )* };
}

components!(u16 = 5123, u32 = 5125, f32 = 5126);

/// The items of a JSON array, between commas.
#[derive(Default)]
pub struct List {
    pub text: String,
    pub count: usize,
}

impl List {
    /// Returns the item's index.
    pub fn add(&mut self, item: &Value) -> usize {
        self.text += if self.count > 0 { "," } else { "" };
        self.text += &item.to_string();
        self.count += 1;
        self.count - 1
    }
}

pub struct Document {
    lists: BTreeMap<&'static str, List>,
    binary: BufWriter<File>,
    length: usize,
}

impl Document {
    pub fn new(scratch: File) -> Self {
        Self { lists: BTreeMap::new(), binary: BufWriter::with_capacity(1 << 20, scratch), length: 0 }
    }

    /// Adds to one of the arrays at the top of the file, and returns the index there.
    pub fn add(&mut self, list: &'static str, item: Value) -> usize {
        self.lists.entry(list).or_default().add(&item)
    }

    /// The index that the next item of a `list` will have.
    pub fn next(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, |list| list.count)
    }

    /// Returns the index of a view of `bytes`.
    pub fn bytes(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.binary.write_all(bytes)?;
        self.view(bytes.len(), Use::Other)
    }

    /// Returns the index of an accessor of `items`. `more` has its other properties.
    pub fn numbers<T: Component, const N: usize>(
        &mut self,
        items: impl Iterator<Item = [T; N]>,
        purpose: Use,
        mut more: Value,
    ) -> io::Result<usize> {
        let mut count = 0;
        for item in items {
            item.iter().try_for_each(|number| number.write(&mut self.binary))?;
            count += 1;
        }
        more["bufferView"] = self.view(count * size_of::<[T; N]>(), purpose)?.into();
        more["componentType"] = T::CODE.into();
        more["count"] = count.into();
        more["type"] = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).copied().unwrap_or("MAT4").into();
        Ok(self.add("accessors", more))
    }

    pub fn attribute<T: Component, const N: usize>(
        &mut self,
        items: impl Iterator<Item = [T; N]>,
    ) -> io::Result<usize> {
        self.numbers(items, Use::Vertices, json!({}))
    }

    pub fn positions(&mut self, points: impl Iterator<Item = Vec3> + Clone) -> io::Result<usize> {
        let [min, max] = bounds(points.clone()).map(Vec3::to_array);
        self.numbers(points.map(Vec3::to_array), Use::Vertices, json!({ "min": min, "max": max }))
    }

    pub fn indices(&mut self, triangles: impl Iterator<Item = [u32; 3]>) -> io::Result<usize> {
        self.numbers(triangles.flatten().map(|corner| [corner]), Use::Indices, json!({}))
    }

    /// Of the last `length` bytes.
    fn view(&mut self, length: usize, purpose: Use) -> io::Result<usize> {
        let mut view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": length });
        if !matches!(purpose, Use::Other) {
            view["target"] = (purpose as u32).into();
        }
        self.binary.write_all(&[0; 3][..length.next_multiple_of(4) - length])?;
        self.length += length.next_multiple_of(4);
        Ok(self.add("bufferViews", view))
    }

    /// `members` are the JSON's others, each with a comma after it.
    pub fn finish(mut self, members: &str, out: &mut dyn Write) -> io::Result<()> {
        self.add("buffers", json!({ "byteLength": self.length }));
        let lists = self.lists.into_iter().map(|(name, list)| format!("\"{name}\":[{}]", list.text));
        let mut json = format!("{{{members}{}}}", lists.collect::<Vec<_>>().join(","));
        json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
        let word = |number: usize| u32::try_from(number).map(u32::to_le_bytes);
        let whole =
            word(28 + json.len() + self.length).map_err(|_| io::Error::other("a GLB holds only 4 GiB"))?;
        let [json_length, length] = [json.len(), self.length].map(|part| word(part).unwrap_or_default());
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), whole, json_length, *b"JSON"].as_flattened())?;
        out.write_all(json.as_bytes())?;
        out.write_all([length, *b"BIN\0"].as_flattened())?;
        let mut binary = self.binary.into_inner()?;
        binary.rewind()?;
        io::copy(&mut binary, out).map(drop)
    }
}
