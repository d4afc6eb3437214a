//! What stands still in a GLB: meshes, materials and the ground.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::document::{Document, Use};
use crate::anim::figure::{Material, Primitive, Texture, Wrap};
use crate::export::picture::Level;
use crate::export::prototypes::{Garment, Prototypes, Puppet};
use crate::export::scenery::Surface;
use crate::export::wardrobe::BLEND_SHAPES;

/// Writes a garment's numbers, which are in the file once however many wear it. Returns its primitives, with no
/// materials yet. A small garment may have none at a coarse level.
pub fn garment(file: &mut Document, garment: &Garment, level: Level) -> io::Result<Vec<Value>> {
    let mesh = &garment.figure.levels[level as usize];
    if mesh.vertices.is_empty() {
        return Ok(Vec::new());
    }
    let vertices = || mesh.vertices.iter();
    let mut attributes = json!({
        "POSITION": file.positions(vertices().map(|vertex| vertex.position))?,
        "NORMAL": file.attribute(vertices().map(|vertex| vertex.normal.to_array()))?,
        "TEXCOORD_0": file.attribute(vertices().map(|vertex| vertex.uv))?,
        "JOINTS_0": file.attribute(vertices().map(|vertex| vertex.joints))?,
        "WEIGHTS_0": file.attribute(vertices().map(|vertex| vertex.weights))?,
    });
    let colours = vertices().map(|vertex| vertex.colour);
    if garment.has_vertex_opacity() {
        attributes["COLOR_0"] = file.attribute(colours)?.into();
    } else if garment.has_vertex_colours() {
        attributes["COLOR_0"] = file.attribute(colours.map(|[colour @ .., _]| colour))?.into();
    }
    let mut shared = json!({ "attributes": attributes });
    if let Some(shifts) = garment.shifts.as_ref().map(|all| &all[level as usize]) {
        let target = |shape: usize| {
            let positions = file.positions(shifts.iter().map(|own| own[shape][0]))?;
            let normals = file.attribute(shifts.iter().map(|own| own[shape][1].to_array()))?;
            Ok(json!({ "POSITION": positions, "NORMAL": normals }))
        };
        shared["targets"] = (0..BLEND_SHAPES.len()).map(target).collect::<io::Result<_>>()?;
    }
    let primitive = |own: &Primitive| {
        let mut primitive = shared.clone();
        primitive["indices"] = file.indices(own.triangles.iter().copied())?.into();
        Ok(primitive)
    };
    mesh.primitives.iter().map(primitive).collect()
}

/// Returns their accessor.
pub fn inverse_binds(file: &mut Document, puppet: &Puppet) -> io::Result<usize> {
    let unbind = puppet.rig.standing().into_iter().map(|joint| {
        let [x, y, z] = (-joint.position).to_array();
        [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0]
    });
    file.numbers(unbind, Use::Other, json!({}))
}

/// One for each finish, in their order.
pub fn materials(file: &mut Document, prototypes: &Prototypes) -> io::Result<()> {
    let mut first_textures = BTreeMap::new();
    for garment in prototypes.palettes() {
        first_textures.insert(&garment.palette, file.next("textures"));
        garment.figure.textures.iter().try_for_each(|own| texture(file, own))?;
    }
    for finish in &prototypes.finishes {
        let first_texture = first_textures[&prototypes.garments[finish.garment].palette];
        file.add("materials", material(&prototypes.material(finish), first_texture));
    }
    Ok(())
}

/// Returns its node.
pub fn surface(file: &mut Document, surface: &dyn Surface, first_texture: usize) -> io::Result<usize> {
    let ([points, triangles], name, own) = (surface.counts(), surface.name(), surface.material());
    let mut attributes = json!({
        "POSITION": file.positions((0..points).map(|point| surface.point(point)))?,
        "NORMAL": file.attribute((0..points).map(|point| surface.normal(point).to_array()))?,
    });
    let paints = || (0..points).map_while(|point| surface.paint(point));
    if own.texture.is_some() {
        attributes["TEXCOORD_0"] = file.attribute(paints().map(|(uv, _)| uv))?.into();
    }
    if paints().any(|(_, colour)| colour != [1.0; 4]) {
        attributes["COLOR_0"] = file.attribute(paints().map(|(_, colour)| colour))?.into();
    }
    let indices = file.indices((0..triangles).map(|at| surface.triangle(at).map(|corner| corner as u32)))?;
    let primitive = json!({ "attributes": attributes, "indices": indices, "material": file.add("materials", material(&own, first_texture)) });
    let mesh = file.add("meshes", json!({ "name": name, "primitives": [primitive] }));
    Ok(file.add("nodes", json!({ "name": name, "mesh": mesh })))
}

/// A matt one, whose model's textures begin at the `first_texture` of the file.
fn material(own: &Material, first_texture: usize) -> Value {
    let surface = json!({ "baseColorFactor": own.colour, "metallicFactor": 0, "roughnessFactor": 0.8 });
    let mut material =
        json!({ "name": own.name, "pbrMetallicRoughness": surface, "doubleSided": own.double_sided });
    if let Some(texture) = own.texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": first_texture + texture });
    }
    if let Some(cut_off) = own.cut_off {
        (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cut_off.into());
    }
    material
}

pub fn texture(file: &mut Document, texture: &Texture) -> io::Result<()> {
    let view = file.bytes(&texture.file)?;
    let source =
        file.add("images", json!({ "bufferView": view, "mimeType": format!("image/{}", texture.format()) }));
    // The numbers are OpenGL's.
    let [across, down] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Mirror => 33648,
        Wrap::Clamp => 33071,
    });
    let magnified = if texture.nearest { 9728 } else { 9729 };
    let sampler = json!({ "wrapS": across, "wrapT": down, "magFilter": magnified, "minFilter": 9987 });
    let sampler = file.add("samplers", sampler);
    file.add("textures", json!({ "source": source, "sampler": sampler }));
    Ok(())
}
