//! An FBX scene, restated as glTF in metres with Y up, so that all that reads a model reads both.

mod document;
mod materials;
mod memory;
mod meshes;
mod takes;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};
use ufbx::{CoordinateAxes, LoadOpts, Node};

pub use self::document::Document;
use self::document::{rounded, vector};
use self::memory::{capped, refusal};
use crate::error::Result;

/// Nodes within nodes.
const DEEPEST: u32 = 1024;

/// `file` is where the `bytes` are from. Its textures may be beside it.
pub fn translate(bytes: &[u8], file: &Path) -> Result<Document> {
    let scene = ufbx::load_memory(bytes, options()).map_err(refusal)?;
    let (mut document, mut meshes) = (Document::default(), BTreeMap::new());
    materials::add(&mut document, &scene, file)?;
    for node in &scene.nodes {
        let mut own = placed(node);
        if let Some(mesh) = node.mesh.as_ref().filter(|_| is_shown(node)) {
            let materials: Vec<u32> = node.materials.iter().map(|own| own.element.typed_id).collect();
            let key = (mesh.element.typed_id, materials);
            if !meshes.contains_key(&key) {
                meshes.insert(key.clone(), meshes::add(&mut document, node, mesh)?);
            }
            [own["mesh"], own["skin"]] = meshes[&key].map(Value::from);
        }
        if let Some(camera) = node.camera.as_ref().and_then(|camera| lens(camera)) {
            own["camera"] = document.add("cameras", camera).into();
        }
        document.add("nodes", own);
    }
    // A take comes with no skin, and this tells its bones from its lights and markers.
    let bones: Vec<u32> =
        scene.nodes.iter().filter(|node| node.bone.is_some()).map(|own| index(own)).collect();
    if scene.skin_deformers.is_empty() && !bones.is_empty() {
        document.add("skins", json!({ "joints": bones }));
    }
    scene.anim_stacks.iter().try_for_each(|take| takes::add(&mut document, &scene, take))?;
    document.add("scenes", json!({ "nodes": [index(&scene.root_node)] }));
    Ok(document)
}

fn options() -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: capped(),
        result_allocator: capped(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: DEEPEST,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        // glTF has one transform for a node, which its mesh and its children all inherit in full.
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        clean_skin_weights: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

/// Among the nodes of both files.
fn index(node: &Node) -> u32 {
    node.element.typed_id
}

fn placed(node: &Node) -> Value {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let children: Vec<u32> = node.children.iter().map(|child| index(child)).collect();
    json!({
        "name": &*node.element.name,
        "translation": vector(translation),
        "rotation": ([rotation.x, rotation.y, rotation.z, rotation.w].map(rounded)),
        "scale": vector(scale),
        "children": (!children.is_empty()).then_some(children),
    })
}

/// Not hidden, and not one of the coarser levels of a mesh.
fn is_shown(node: &Node) -> bool {
    let is_coarser = |parent: &Node, own: &Node| {
        parent.attrib_type == ufbx::ElementType::LodGroup && index(&parent.children[0]) != index(own)
    };
    std::iter::successors(Some(node), |node| node.parent.as_deref())
        .all(|own| own.visible && !own.parent.as_deref().is_some_and(|parent| is_coarser(parent, own)))
}

fn lens(camera: &ufbx::Camera) -> Option<Value> {
    let (height, shape) = (camera.field_of_view_deg.y.to_radians(), camera.field_of_view_tan);
    let lens = json!({ "yfov": rounded(height), "aspectRatio": rounded(shape.x / shape.y), "znear": 0.1 });
    (camera.projection_mode == ufbx::ProjectionMode::Perspective && height.is_finite())
        .then(|| json!({ "name": &*camera.element.name, "type": "perspective", "perspective": lens }))
}
