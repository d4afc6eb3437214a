//! FBX's materials, and the search for their pictures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use ufbx::{Material, Scene, Texture, WrapMode};

use super::document::{Document, rounded};
use crate::error::Result;

const READABLE: [&str; 4] = [".png", ".jpg", ".jpeg", ".webp"];

/// In their order in the `scene`, which is from this `file`.
pub fn add(document: &mut Document, scene: &Scene, file: &Path) -> Result<()> {
    let mut textures = BTreeMap::new();
    for material in &scene.materials {
        let (colour, factor) = (&material.pbr.base_color, &material.pbr.base_factor);
        let own = [colour.value_vec4.x, colour.value_vec4.y, colour.value_vec4.z];
        let factor = if factor.has_value { factor.value_vec4.x } else { 1.0 };
        let [red, green, blue] = own.map(|band| if colour.has_value { rounded(band * factor) } else { 0.8 });
        let mut surface = json!({ "baseColorFactor": [red, green, blue, 1] });
        if let Some(picture) = picture(material) {
            let key =
                (picture.file_index, [picture.wrap_u, picture.wrap_v].map(|wrap| wrap == WrapMode::Clamp));
            if let Entry::Vacant(entry) = textures.entry(key) {
                entry.insert(texture(document, picture, key.1, file)?);
            }
            // A picture takes the place of the colour.
            textures[&key].inspect(|index| surface = json!({ "baseColorTexture": { "index": index } }));
        }
        let is_cut_out =
            [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor]
                .iter()
                .any(|map| map.texture.is_some());
        let (name, opacity) = (&*material.element.name, if is_cut_out { "MASK" } else { "OPAQUE" });
        let own = json!({ "name": name, "pbrMetallicRoughness": surface, "alphaMode": opacity, "doubleSided": true });
        document.add("materials", own);
    }
    Ok(())
}

/// The image that gives a `material` its colour.
pub fn picture(material: &Material) -> Option<&Texture> {
    material.pbr.base_color.texture.as_ref()?.file_textures.first().map(|own| &**own)
}

/// None, with a warning, if its image cannot be had: most FBX files name some that did not travel with them.
fn texture(
    document: &mut Document,
    picture: &Texture,
    clamps: [bool; 2],
    file: &Path,
) -> Result<Option<usize>> {
    let written =
        [&picture.relative_filename, &picture.absolute_filename].into_iter().find(|own| !own.is_empty());
    let written = written.map_or(String::new(), |own| own.replace('\\', "/"));
    let name = written.rsplit('/').next().unwrap_or_default();
    let image = if !READABLE.iter().any(|known| name.to_lowercase().ends_with(known)) {
        Err("is not a PNG, JPEG or WebP")
    } else if picture.content.is_empty() {
        beside(file, &written, name).ok_or("is neither embedded nor beside the file")
    } else {
        Ok(json!({ "bufferView": document.view(&picture.content)? }))
    };
    let warn = |why: &&str| {
        document.warnings.push(format!("the texture `{name}` {why}, so a plain colour stands in"))
    };
    let Ok(image) = image.inspect_err(warn) else { return Ok(None) };
    let [across, down] = clamps.map(|clamps| if clamps { 33071 } else { 10497 });
    let (image, sampler) =
        (document.add("images", image), document.add("samplers", json!({ "wrapS": across, "wrapT": down })));
    Ok(Some(document.add("textures", json!({ "source": image, "sampler": sampler }))))
}

/// At the path that was `written`, if that is relative, or by its `name` where exporters and archives put textures.
fn beside(file: &Path, written: &str, name: &str) -> Option<Value> {
    let (folder, stem) = (file.parent()?, file.file_stem()?.to_string_lossy());
    let places = [
        written.into(),
        name.into(),
        format!("{stem}.fbm/{name}"),
        format!("textures/{name}"),
        format!("Textures/{name}"),
    ];
    let is_there =
        |place: &&String| !place.contains(':') && !place.starts_with('/') && folder.join(place).is_file();
    places
        .iter()
        .find(is_there)
        .map(|place| json!({ "uri": utf8_percent_encode(place, NON_ALPHANUMERIC).to_string() }))
}
