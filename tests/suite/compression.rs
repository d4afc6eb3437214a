//! glTF whose meshes or textures are compressed. The puppet's copies were made by gltfpack and by gltf-pipeline.

use serde_json::{Value, json};
use surefoot::internal::anim::figure::Figure;

use crate::characters::load;
use crate::common::Desk;
use crate::doll::{ADULT, PIXELS, glb};

const PLAIN: &[u8] = include_bytes!("../fixtures/format-1/inputs/puppet.glb");
const MESHOPT: &[u8] = include_bytes!("../../fuzz/cases/model/meshopt.glb");

fn assert_is_the_puppet(bytes: &[u8]) {
    let [plain, unpacked] = [PLAIN, bytes].map(|bytes| load(&Desk::new(), bytes.into()).unwrap().figure);
    let triangles = |figure: &Figure| figure.levels[0].triangle_count();
    assert!(triangles(&plain) == triangles(&unpacked) && plain.textures.len() == unpacked.textures.len());
    for vertex in &unpacked.levels[0].vertices {
        let mut near =
            plain.levels[0].vertices.iter().filter(|own| (own.position - vertex.position).length() < 1e-3);
        assert!(near.any(|own| (own.weights[0] - vertex.weights[0]).abs() < 0.02), "{vertex:?}");
    }
}

#[test]
fn meshopt_gives_the_same_character() {
    assert_is_the_puppet(MESHOPT);
}

#[test]
#[cfg(feature = "draco")]
fn draco_gives_the_same_character() {
    assert_is_the_puppet(include_bytes!("../../fuzz/cases/model/draco.glb"));
}

#[test]
fn a_view_that_is_damaged_or_would_unpack_past_the_limit_is_refused() {
    let file = gltf::Glb::from_slice(MESHOPT).unwrap();
    for (key, value, cause) in [
        ("count", json!(300_000_000), "256 MiB"),
        ("byteStride", json!(3), "cannot be unpacked"),
        ("byteLength", json!(9), "cannot be unpacked"),
    ] {
        let mut json: Value = serde_json::from_slice(&file.json).unwrap();
        let views = json["bufferViews"].as_array_mut().unwrap().iter_mut();
        views
            .filter_map(|view| view.pointer_mut("/extensions/EXT_meshopt_compression"))
            .for_each(|own| own[key] = value.clone());
        let error = load(&Desk::new(), glb(&json, file.bin.clone().unwrap().into())).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_webp_texture_is_read_and_passed_on_as_a_png() {
    let (desk, (mut json, buffer), mut webp) = (Desk::new(), ADULT.parts(), Vec::new());
    image_webp::WebPEncoder::new(&mut webp).encode(&PIXELS, 2, 1, image_webp::ColorType::Rgb8).unwrap();
    desk.write("cloth.webp", webp);
    json["images"] = json!([{ "uri": "cloth.webp" }]);
    json["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    let figure = load(&desk, glb(&json, buffer)).unwrap().figure;
    assert!(
        figure.textures[0].pixels == [200, 40, 30, 255, 20, 60, 220, 255]
            && figure.textures[0].format() == "png"
    );
    desk.succeed("record --character doll.glb --agents 1 --seconds 0.1 -o a.run");
    desk.succeed("verify a.run");
}
