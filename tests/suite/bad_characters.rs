//! Files and lists that give no character.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use surefoot::internal::bake::character::Character;
use surefoot::internal::scene::Scene;

use crate::characters::load;
use crate::common::Desk;
use crate::doll::{ADULT, glb};

#[test]
fn what_is_no_character_is_refused_with_the_cause_and_a_mend() {
    let (desk, (json, buffer)) = (Desk::new(), ADULT.parts());
    let changed = |pointer: &str, value: Value| {
        let mut json = json.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        load(&desk, glb(&json, buffer.clone())).unwrap_err()
    };
    let mesh_node = json["nodes"].as_array().unwrap().len() - 1;
    for (message, expected) in [
        (changed(&format!("/nodes/{mesh_node}/skin"), Value::Null), "no mesh that is skinned"),
        (changed("/skins/0/joints", json!([0, 1])), "a vertex uses joint 2 of 2"),
        (changed("/skins/0/joints/3", json!(999)), "joint 999 is not in the scene"),
        (changed("/accessors/1/count", json!(3)), "accessor 1 is too short"),
        (changed("/images/0/bufferView", json!(0)), "not a PNG, a JPEG or a WebP"),
        (changed("/images/0", json!({ "uri": "lost.png" })), "lost.png: cannot read it"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
    desk.fail("stats --character manequin", 1, &["did you mean `mannequin`?"]);
    desk.write("doll.glb", ADULT.glb());
    desk.fail("stats --clips doll.glb", 1, &["doll.glb", "no animations", "--character"]);
    for (text, expected) in [
        ("character = []", "must list 1 to 64 names"),
        ("\nclips = [{ name = 'builtin', wieght = 2 }]", "line 2: unknown key `wieght`"),
        ("character = [{ weight = 2 }]", "`name` is missing"),
        ("tint = [{ colour = '#ffffff', weight = 0 }]", "every weight in `tint` is 0"),
        ("tint = [{ colour = '#ffffff', weight = -1 }]", "`weight` must be a number from 0"),
    ] {
        let error = Scene::parse(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

/// The place of every number in some JSON.
fn numbers_in(json: &Value, pointer: String) -> Vec<String> {
    let below = |key: &dyn std::fmt::Display, json| numbers_in(json, format!("{pointer}/{key}"));
    match json {
        Value::Array(items) => items.iter().enumerate().flat_map(|(key, item)| below(&key, item)).collect(),
        Value::Object(items) => items.iter().flat_map(|(key, item)| below(key, item)).collect(),
        _ => json.is_number().then_some(pointer).into_iter().collect(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_character_is_refused_by_name_or_is_sound(
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[0, 1, 2, 7, 40, 1_u64 << 31])), 0..3),
        bytes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..4),
    ) {
        let (mut json, mut buffer) = ADULT.parts();
        let pointers = numbers_in(&json, String::new());
        edits.into_iter().for_each(|(place, number)| *json.pointer_mut(&pointers[place.index(pointers.len())]).unwrap() = number.into());
        bytes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut buffer) = byte);
        match load(&Desk::new(), glb(&json, buffer)) {
            Err(error) => prop_assert!(error.contains("doll.glb"), "{error}"),
            Ok(Character { rig, figure }) => {
                prop_assert!(rig.height().is_finite() && rig.leg.foot.arch > 0.0);
                for vertex in figure.levels.iter().flat_map(|mesh| &mesh.vertices) {
                    prop_assert!(vertex.position.length() < 10.0 && (vertex.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5);
                }
            }
        }
    }
}
