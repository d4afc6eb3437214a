//! glTF, GLB and FBX files: their nodes and their numbers, for ground, characters and animations alike.
//!
//! The `gltf` crate parses the file. Its accessors panic on damaged ones, so the numbers are fetched here.

mod accessor;
mod affine;
mod armature;
#[cfg(feature = "draco")]
mod draco;
mod faults;
#[cfg(feature = "fbx")]
mod fbx;
mod json;
mod meshopt;
mod precise;
mod skinning;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::json::root::Get;
use gltf::json::{Index, Node, Root};

pub use self::accessor::Items;
pub use self::affine::Affine;
pub use self::armature::{Armature, bounds};
use self::faults::MAX_BYTES;
pub use self::faults::damaged;
pub use self::precise::Precise;
pub use self::skinning::{Influences, Piece};
use crate::error::{Error, Result};
use crate::files::{protect, read_bytes};

/// Extensions that are understood, or that change only how a scene looks.
const UNDERSTOOD: &[&str] = &[
    #[cfg(feature = "draco")]
    draco::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    "KHR_mesh_quantization",
    "KHR_animation_pointer",
    "KHR_materials",
    "KHR_texture",
    "EXT_texture",
    "KHR_lights",
];
pub struct Model {
    pub root: Root,
    /// The nodes of its scene, in depth-first order.
    pub nodes: Vec<Placed>,
    /// What the file names, and could not be had.
    pub warnings: Vec<Error>,
    /// For each node of the file.
    transforms: Vec<Precise>,
    buffers: Vec<Vec<u8>>,
    /// Where its buffers and images are.
    folder: PathBuf,
}

/// A node, where the scene has it.
#[derive(Clone, Copy)]
pub struct Placed {
    /// In the file.
    pub index: usize,
    /// Among [`Model::nodes`].
    pub parent: Option<usize>,
    pub world: Affine,
}

impl Model {
    /// Whether `path` is named as a model is.
    pub fn is_named(path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        ["glb", "gltf", "vrm", "fbx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&read_bytes(path, MAX_BYTES as u64)?, path).map_err(|error| error.in_file(path))
    }

    /// The `bytes` of a `file`, whose buffers and images may be beside it.
    pub fn parse(bytes: &[u8], file: &Path) -> Result<Self> {
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fbx")) {
            return Self::of_fbx(bytes, file);
        }
        let (text, blob) = split(bytes)?;
        Self::assemble(&text, blob, file)
    }

    #[cfg(feature = "fbx")]
    fn of_fbx(bytes: &[u8], file: &Path) -> Result<Self> {
        let mut document = fbx::translate(bytes, file)?;
        let model = Self::assemble(&document.text(), Some(document.buffer.into()), file)?;
        let warnings =
            document.warnings.into_iter().map(|warning| Error::new(warning).in_file(file)).collect();
        Ok(Self { warnings, ..model })
    }

    #[cfg(not(feature = "fbx"))]
    fn of_fbx(_: &[u8], _: &Path) -> Result<Self> {
        Err(Error::new("this build reads no FBX").mend("build it with the feature `fbx`"))
    }

    fn assemble(text: &[u8], mut blob: Option<Chunk>, file: &Path) -> Result<Self> {
        let (root, transforms) = json::parse(text)?;
        let is_needed = |name: &&String| !UNDERSTOOD.iter().any(|family| name.starts_with(family));
        if let Some(name) = root.extensions_required.iter().find(is_needed) {
            return Err(
                Error::new(format!("the extension {name} is not supported")).mend("export it without that")
            );
        }
        let ((nodes, buffers, warnings), folder) = (Default::default(), file.parent().unwrap_or(file).into());
        let mut model = Self { root, nodes, warnings, transforms, buffers, folder };
        // An image that nothing here reads is still part of the user's model.
        let images = model.root.images.iter().filter_map(|image| model.file_at(image.uri.as_ref()?).ok());
        images.for_each(|path| protect(&path));
        let mut room = MAX_BYTES;
        for (index, buffer) in model.root.buffers.iter().enumerate() {
            // A compressed file may describe the buffer that it unpacks to.
            let packed = buffer.extensions.iter().flat_map(|all| all.others.iter());
            let is_fallback = packed
                .filter(|(name, _)| meshopt::EXTENSIONS.contains(&name.as_str()))
                .any(|(_, own)| own["fallback"] == true);
            let data = match &buffer.uri {
                _ if is_fallback => Vec::new(),
                Some(uri) => model.fetch(uri, room)?,
                None => blob.take().ok_or_else(|| damaged(format!("buffer {index} is absent")))?.into_owned(),
            };
            room = room.saturating_sub(data.len());
            model.buffers.push(data);
        }
        meshopt::unpack(&mut model.root, &mut model.buffers, &mut room)?;
        #[cfg(feature = "draco")]
        draco::unpack(&mut model.root, &mut model.buffers, &mut room)?;
        Ok(Self { nodes: model.place_nodes()?, ..model })
    }

    pub fn node(&self, placed: &Placed) -> &Node {
        &self.root.nodes[placed.index]
    }

    /// Relative to its parent.
    pub fn precise(&self, placed: &Placed) -> Precise {
        self.transforms[placed.index]
    }

    pub fn get<T>(&self, kind: &str, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| damaged(format!("it has no {kind} {index}")))
    }

    /// For each node of the file, its place among [`Model::nodes`].
    pub fn places(&self) -> Vec<Option<usize>> {
        let mut places = vec![None; self.root.nodes.len()];
        self.nodes.iter().enumerate().for_each(|(place, node)| places[node.index] = Some(place));
        places
    }

    /// The bytes at a `uri`: those that it embeds, or at most `room` from a file beside the model.
    pub fn fetch(&self, uri: &str, room: usize) -> Result<Vec<u8>> {
        if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return BASE64_STANDARD
                .decode(encoded)
                .map_err(|error| damaged(format!("embedded data: {error}")));
        }
        read_bytes(&self.file_at(uri)?, room as u64)
    }

    fn file_at(&self, uri: &str) -> Result<PathBuf> {
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        if name.contains(':') || name.starts_with(['/', '\\']) {
            return Err(Error::new("a buffer or an image is neither embedded nor at a relative path")
                .mend("export a .glb"));
        }
        Ok(self.folder.join(&*name))
    }

    /// Those of the default scene, or else of the first that has any. A file need have no scene at all.
    fn top_nodes(&self) -> Result<Vec<Index<Node>>> {
        let default = self.root.scene.map(|scene| self.get("scene", scene)).transpose()?;
        if let Some(scene) =
            default.into_iter().chain(&self.root.scenes).find(|scene| !scene.nodes.is_empty())
        {
            return Ok(scene.nodes.clone());
        }
        let children = self.root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let children: BTreeSet<usize> = children.map(Index::value).collect();
        let tops = (0..self.root.nodes.len()).filter(|node| !children.contains(node));
        Ok(tops.map(|node| Index::new(node as u32)).collect())
    }

    fn place_nodes(&self) -> Result<Vec<Placed>> {
        let mut open: Vec<_> =
            self.top_nodes()?.into_iter().rev().map(|node| (node, None::<usize>)).collect();
        let (mut nodes, mut seen) = (Vec::<Placed>::new(), vec![false; self.root.nodes.len()]);
        while let Some((index, parent)) = open.pop() {
            let node: &Node = self.get("node", index)?;
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(damaged(format!("node {index} is in the scene twice")));
            }
            open.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(nodes.len()))));
            let above = parent.map_or(Affine::IDENTITY, |parent| nodes[parent].world);
            nodes.push(Placed { index: index.value(), parent, world: above * Affine::of(node) });
        }
        Ok(nodes)
    }
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    match *bytes {
        // The crate takes the header's own length from the file's without looking.
        [b'g', b'l', b'T', b'F', _, _, _, _, 0..12, 0, 0, 0, ..] => Err(damaged("its length is too short")),
        [b'g', b'l', b'T', b'F', ..] => {
            gltf::Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(damaged)
        }
        [0xEF, 0xBB, 0xBF, ref json @ ..] | ref json => Ok((json.into(), None)),
    }
}
