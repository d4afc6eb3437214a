//! What stands still in a GLB: meshes, materials and the ground.

use std::io;

use serde_json::{Value, json};

use super::document::{Document, Use};
use crate::anim::figure::{Material, Texture, Wrap};
use crate::export::prototypes::{Finish, Puppet};
use crate::export::scenery::Surface;

/// A puppet's numbers, which are in the file once however many walk as it.
pub struct Shared {
    pub inverse_binds: usize,
    /// With no materials yet.
    pub primitives: Vec<Value>,
    /// The index of the first of its textures.
    first_texture: usize,
}

impl Shared {
    pub fn write(file: &mut Document, puppet: &Puppet) -> io::Result<Self> {
        let (mesh, figure) = (puppet.mesh(), &puppet.figure);
        let vertices = || mesh.vertices.iter();
        let mut attributes = json!({
            "POSITION": file.positions(vertices().map(|vertex| vertex.position))?,
            "NORMAL": file.attribute(vertices().map(|vertex| vertex.normal.to_array()))?,
            "JOINTS_0": file.attribute(vertices().map(|vertex| vertex.joints))?,
            "WEIGHTS_0": file.attribute(vertices().map(|vertex| vertex.weights))?,
        });
        if !figure.textures.is_empty() {
            attributes["TEXCOORD_0"] = file.attribute(vertices().map(|vertex| vertex.uv))?.into();
        }
        let colours = vertices().map(|vertex| vertex.colour);
        if puppet.has_vertex_opacity() {
            attributes["COLOR_0"] = file.attribute(colours)?.into();
        } else if puppet.has_vertex_colours() {
            attributes["COLOR_0"] = file.attribute(colours.map(|[colour @ .., _]| colour))?.into();
        }
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            let indices = file.indices(primitive.triangles.iter().copied())?;
            primitives.push(json!({ "attributes": attributes, "indices": indices }));
        }
        let first_texture = file.next("textures");
        figure.textures.iter().try_for_each(|own| texture(file, own))?;
        let unbind = puppet.rig.standing().into_iter().map(|joint| {
            let [x, y, z] = (-joint.position).to_array();
            [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0]
        });
        Ok(Self { inverse_binds: file.numbers(unbind, Use::Other, json!({}))?, primitives, first_texture })
    }

    pub fn material(&self, puppet: &Puppet, finish: &Finish) -> Value {
        material(
            &Material { colour: finish.colour, ..puppet.figure.materials[finish.material].clone() },
            self.first_texture,
        )
    }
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
