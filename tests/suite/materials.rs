//! The forms that characters' files take, and what becomes of their colours.

use gltf::json::mesh::Semantic;
use serde_json::{Value, json};
use surefoot::internal::import::gltf::Model;
use surefoot::internal::import::read_file;
use surefoot::internal::run::Source;

use crate::characters::load;
use crate::common::{Desk, checker};
use crate::doll::{ADULT, glb};

/// The doll, with one `colour` on its first vertex and `rest` on the others.
fn painted(colour: [f32; 4], rest: [f32; 4], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (mut json, mut buffer) = ADULT.parts();
    let count = json["accessors"][0]["count"].as_u64().unwrap() as usize;
    buffer.resize(buffer.len().next_multiple_of(4), 0);
    let view = json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 16 * count });
    buffer.extend([colour].into_iter().chain(vec![rest; count - 1]).flatten().flat_map(f32::to_le_bytes));
    push(&mut json["bufferViews"], view);
    push(
        &mut json["accessors"],
        json!({ "bufferView": 8, "componentType": 5126, "count": count, "type": "VEC4" }),
    );
    (0..2).for_each(|part| json["meshes"][0]["primitives"][part]["attributes"]["COLOR_0"] = 8.into());
    change(&mut json);
    glb(&json, buffer)
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

/// Two walkers in two tints, exported from a run. Gives one of the files.
fn exported(desk: &Desk, doll: Vec<u8>, format: &str, file: &str) -> Vec<u8> {
    let group = |name: &str, tint: &str| format!("[[group]]\nname = '{name}'\ncount = 1\ntint = '{tint}'\n");
    desk.write("doll.glb", doll);
    let scene = "seconds = 0.1\ncharacter = 'doll.glb'\n".to_owned();
    desk.write("scene.toml", scene + &group("a", "#ff00ff") + &group("b", "#00ffff"));
    desk.succeed("record scene.toml -o a.run");
    desk.succeed(&format!("export a.run --format {format} -o out"));
    desk.read(&format!("out/{file}"))
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_valid_way_to_write_a_gltf_gives_the_same_character() {
    let desk = Desk::new();
    let usual = load(&desk, ADULT.glb()).unwrap().figure;
    let changes: [fn(&mut Value); 6] = [
        |json| push(&mut json["scenes"], json!({ "name": "empty" })),
        |json| json["scenes"].as_array_mut().unwrap().insert(0, json!({})),
        |json| drop(json.as_object_mut().unwrap().remove("scenes")),
        |json| json["nodes"][0]["extras"] = json!("a note"),
        |json| json["accessors"][0]["componentType"] = json!(5126.0),
        |json| {
            let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/emissiveFactor" } });
            let channel = json!({ "sampler": 0, "target": { "path": "pointer", "extensions": pointer } });
            json["animations"] =
                json!([{ "channels": [channel], "samplers": [{ "input": 0, "output": 0 }] }]);
            json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let (mut json, buffer) = ADULT.parts();
        change(&mut json);
        assert!(load(&desk, glb(&json, buffer)).unwrap().figure == usual, "change {index}");
    }
}

#[test]
fn a_channel_that_points_at_a_joint_moves_it() {
    let desk = Desk::new();
    desk.succeed("export flat --agents 1 --seconds 0.5 --format gltf -o out");
    let bytes = desk.read("out/crowd.glb");
    let file = gltf::Glb::from_slice(&bytes).unwrap();
    let mut json: Value = serde_json::from_slice(&file.json).unwrap();
    for channel in json["animations"][0]["channels"].as_array_mut().unwrap() {
        let pointer =
            format!("/nodes/{}/{}", channel["target"]["node"], channel["target"]["path"].as_str().unwrap());
        channel["target"] =
            json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    }
    desk.write("pointed.glb", glb(&json, file.bin.unwrap().into()));
    let [usual, pointed] = ["out/crowd.glb", "pointed.glb"]
        .map(|name| read_file(&desk.path(name), None).unwrap().remove(0).capture);
    assert!(usual.frames() == 30 && usual.poses == pointed.poses);
}

#[test]
fn a_black_material_takes_the_colour_and_texture_that_it_gives_off() {
    let glowing = |base: f32| {
        let doll = painted([0.0; 4], [0.0; 4], |json| {
            json["materials"][0] = json!({
                "pbrMetallicRoughness": { "baseColorFactor": [base, 0, 0, 1] },
                "emissiveFactor": [1, 0.5, 1],
                "emissiveTexture": { "index": 0 },
            });
        });
        let figure = load(&Desk::new(), doll).unwrap().figure;
        let vertex = figure.levels[0].vertices[0];
        (figure.materials[0].colour, figure.materials[0].texture, vertex.colour, vertex.uv[0] > 0.0)
    };
    assert_eq!(glowing(0.0), ([1.0, 0.5, 1.0, 1.0], Some(0), [1.0; 4], true));
    assert_eq!(glowing(0.5), ([0.5, 0.0, 0.0, 1.0], None, [0.0, 0.0, 0.0, 1.0], false));
}

#[test]
fn the_opacity_of_vertices_reaches_runs_and_exports_where_the_material_is_not_opaque() {
    let desk = Desk::new();
    let doll =
        || painted([1.0; 4], [1.0, 1.0, 1.0, 0.25], |json| json["materials"][0]["alphaMode"] = "MASK".into());
    let model = Model::parse(&exported(&desk, doll(), "gltf", "crowd.glb"), &desk.path("")).unwrap();
    let written =
        model.attribute(&model.root.meshes[0].primitives[0], Semantic::Colors(0), 4, 0).unwrap().unwrap();
    let mesh = Source::open(&desk.path("a.run")).unwrap().stage().figures()[0].levels[0].clone();
    for (primitive, opacity) in mesh.primitives.iter().zip([0.25, 1.0]) {
        let vertex = primitive.triangles[9][0] as usize;
        assert_eq!([mesh.vertices[vertex].colour, written.get(vertex)], [[1.0, 1.0, 1.0, opacity]; 2]);
    }
    let looks = text(exported(&desk, doll(), "usd", "crowd.looks.usda"));
    assert_eq!(looks.matches("/displayOpacity.outputs:result>").count(), 2);
    assert!(text(desk.read("out/crowd.characters.usda")).contains("primvars:displayOpacity = [1,0.25,"));
}

/// Its clothes have no texture, and its skin has.
fn dyed() -> Vec<u8> {
    painted([0.5, 1.0, 1.0, 1.0], [0.5; 4], |json| {
        json["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorFactor": [1, 0.5, 0.5, 1] });
        json["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    })
}

#[test]
fn usd_multiplies_vertex_colours_by_the_base_colour_and_the_tint() {
    let desk = Desk::new();
    let characters = text(exported(&desk, dyed(), "usd", "crowd.characters.usda"));
    for colours in ["[(0.5,0,0.5),(0.5,0,0.25),", "[(0,0.5,0.5),(0,0.25,0.25),"] {
        assert!(characters.contains(&format!("primvars:displayColor = {colours}")), "{colours}");
    }
    assert!(text(desk.read("out/crowd.looks.usda")).contains("inputs:scale = (0.375,0.25,0.125,1)"));
}

#[test]
#[ignore = "needs usd-core in $SUREFOOT_PYTHON"]
fn usd_core_finds_each_walkers_own_vertex_colours() {
    let desk = Desk::new();
    exported(&desk, dyed(), "usd", "crowd.usda");
    let stage = checker("usd_stage.py", &[desk.path("out/crowd.usda").as_os_str()]);
    assert_eq!(stage["faults"], json!([]));
    assert_eq!(stage["walkers"][0]["first_colour"], json!([0.5, 0.0, 0.5]));
    assert_eq!(stage["walkers"][1]["first_colour"], json!([0.0, 0.5, 0.5]));
}

#[test]
fn usd_renames_only_the_joints_whose_names_repeat() {
    let (mut json, buffer) = ADULT.parts();
    for (node, name) in [(2, "Bone"), (3, "Bone"), (4, "Bone_2")] {
        json["nodes"][node]["name"] = name.into();
    }
    let characters = text(exported(&Desk::new(), glb(&json, buffer), "usd", "crowd.characters.usda"));
    assert!(characters.contains(r#"jointNames = ["mixamorig:Hips","Bone","Bone_3","Bone_2","#));
}
