//! Users' characters: however they are rigged, they walk on their own soles.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use surefoot::internal::anim::Ground;
use surefoot::internal::anim::figure::{SkinVertex, Wrap};
use surefoot::internal::bake::character::Character;
use surefoot::internal::frame::{Frame, world_pose};
use surefoot::internal::import::read_file;
use surefoot::internal::math::{Quat, Transform, Vec3};
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::{Scenario, Stage};

use crate::common::{Desk, figure, play, referee, require_captures, stats};
use crate::doll::{ADULT, Doll, PIXELS, glb};
use crate::targets::{CROWD, SETS, assert_meets_targets};

/// Every joint and every vertex of a character in the world, if it is in the frame.
pub fn skinned(stage: &Stage, frame: &Frame, id: u32) -> Option<(Vec<Transform>, Vec<Vec3>)> {
    let (record, member) = (frame.find(id)?, stage.member(id));
    let standing = stage.set(member).rig.standing();
    let mut pose = standing.clone();
    world_pose(stage.set(member), member, record, &mut pose);
    let point = |vertex: &SkinVertex| {
        let shares = vertex.joints.map(usize::from).into_iter().zip(vertex.weights);
        let carried =
            |joint: usize| pose[joint] * ((vertex.position - standing[joint].position) * member.scale);
        shares.fold(pose[0].position, |sum, (joint, share)| sum + (carried(joint) - pose[0].position) * share)
    };
    let points =
        stage.figure(member).iter().flat_map(|figure| &figure.levels[0].vertices).map(point).collect();
    Some((pose, points))
}

pub fn load(desk: &Desk, bytes: Vec<u8>) -> Result<Character, String> {
    desk.write("doll.glb", bytes);
    Character::load(&desk.path("doll.glb"), &mut Vec::new()).map_err(|error| error.to_string())
}

fn staged(desk: &Desk, scene: &str) -> Arc<Scenario> {
    desk.write("scene.toml", scene);
    Arc::new(Scenario::load(Scene::load(desk.path("scene.toml")).unwrap()).unwrap())
}

/// Checks that the mesh, and not only the joints, stays on the ground and out of it.
#[track_caller]
fn assert_walks_on_its_soles(desk: &Desk, character: &Path) {
    let scenario = staged(desk, &format!("agents = 2\nseconds = 5\ncharacter = {}", json!(character)));
    let stage = &*scenario.stage;
    for frame in play(&mut Source::live(scenario.clone())).0.iter().step_by(2) {
        for id in frame.ids() {
            let clearance = |at: &Vec3| at.y - stage.terrain.height(at.flat());
            let lowest = skinned(stage, frame, id).unwrap().1.iter().map(clearance).fold(f32::MAX, f32::min);
            assert!(
                lowest.abs() < 0.005,
                "{character:?} is {lowest} m over the ground in frame {}",
                frame.index
            );
        }
    }
}

#[test]
fn a_character_is_the_same_body_in_any_unit_axes_and_pose() {
    let desk = Desk::new();
    let plain = load(&desk, ADULT.glb()).unwrap();
    let foot = plain.rig.leg.foot;
    let measures = [foot.ankle_height, foot.heel, foot.arch, foot.toes, plain.figure.modelled_height];
    assert!(
        measures.iter().zip([0.08, 0.06, 0.13, 0.07, 1.75]).all(|(a, b)| (a - b).abs() < 1e-3),
        "{measures:?}"
    );
    for (index, doll) in [
        Doll { unit: 100.0, turn: Quat::from_pitch(std::f32::consts::FRAC_PI_2), ..ADULT },
        Doll { unit: 0.01, turn: Quat::from_yaw(std::f32::consts::PI), prefix: None, ..ADULT },
        Doll { unit: -1.0, ..ADULT },
        Doll { turn: Quat::from_yaw(0.7), ..ADULT },
        Doll { posed: true, ..ADULT },
        Doll { loose_feet: true, ..ADULT },
        Doll { tiptoe: 0.5, ..ADULT },
    ]
    .iter()
    .enumerate()
    {
        let other = load(&desk, doll.glb()).unwrap_or_else(|error| panic!("doll {index}: {error}"));
        let [a, b] = [&plain, &other].map(|character| {
            let (pose, roles) = (character.rig.standing(), character.rig.roles);
            let limbs = roles.legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]);
            limbs
                .chain([roles.head, roles.arms[0].wrist])
                .map(|joint| pose[joint].position)
                .collect::<Vec<_>>()
        });
        assert!(a.iter().zip(&b).all(|(&a, &b)| (a - b).length() < 1e-3), "doll {index}: {b:?}");
        // A mesh that is inside out has a negative volume.
        let mesh = &other.figure.levels[0];
        let corners = mesh.primitives.iter().flat_map(|primitive| &primitive.triangles);
        let corners = corners.map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize].position));
        let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((0.05..0.08).contains(&volume), "doll {index}: {volume}");
    }
}

#[test]
fn characters_of_other_builds_and_rigs_walk_on_their_own_soles() {
    let desk = Desk::new();
    for (name, doll) in [
        ("plain", ADULT),
        ("stocky", Doll { legs: 0.65, girth: 1.5, splay: 0.15, arms: 0.7, toes: false, ..ADULT }),
        ("lanky", Doll { legs: 1.25, feet: 0.8, twist_bones: true, loose_feet: true, ..ADULT }),
        ("toddler", Doll { unit: 0.85, legs: 0.6, feet: 0.9, ..ADULT }),
        ("clown", Doll { feet: 1.6, arms: 1.2, ..ADULT }),
    ] {
        let file = format!("{name}.glb");
        desk.write(&file, doll.glb());
        assert_walks_on_its_soles(&desk, &desk.path(&file));
        let crowd = desk.stats(&format!("waves --agents 6 --seconds 20 --character {file}"))["crowd"].take();
        let limits = [
            ("slide_p95_mm", 2.0),
            ("sink_p99_mm", 5.0),
            ("knee_step_max_deg", 20.0),
            ("scuff_p95_mm", 20.0),
        ];
        for (measure, limit) in limits {
            assert!(figure(&crowd, measure) <= limit, "{name}: {measure} is {}", crowd[measure]);
        }
        assert!(figure(&crowd, "steps") > 100.0, "{name}");
    }
}

#[test]
fn arms_hang_clear_of_the_body_whatever_pose_they_were_modelled_in() {
    let desk = Desk::new();
    let wrist = |doll: Doll| {
        desk.write("doll.glb", doll.glb());
        let scenario =
            staged(&desk, "agents = 1\nseconds = 0.1\nwarm_up = 0\nheight = 1.75\ncharacter = 'doll.glb'");
        let stage = &*scenario.stage;
        let pose = skinned(stage, &play(&mut Source::live(scenario.clone())).0[0], 0).unwrap().0;
        pose[0].inverse() * pose[stage.sets[0].rig.roles.arms[0].wrist].position
    };
    let [level, lowered] = [0.0, 0.8].map(|arms| wrist(Doll { arms, ..ADULT }));
    assert!(
        (level - lowered).length() < 0.03 && level.y < 0.0 && (0.19..0.3).contains(&level.x),
        "{level:?}"
    );
    assert!(wrist(Doll { girth: 1.8, ..ADULT }).x > 0.27 + 0.035);
}

#[test]
fn materials_and_textures_are_kept_and_only_clothes_take_a_tint() {
    let figure = load(&Desk::new(), ADULT.glb()).unwrap().figure;
    let ([cloth, skin], [texture]) = (&figure.materials[..], &figure.textures[..]) else { panic!() };
    assert!(
        cloth.tinted && cloth.texture == Some(0) && !skin.tinted && skin.colour == [0.75, 0.5, 0.25, 1.0]
    );
    assert_eq!(texture.pixels, [&PIXELS[..3], &[255], &PIXELS[3..], &[255]].concat());
    assert!(texture.nearest && texture.wrap == [Wrap::Clamp, Wrap::Repeat]);
    assert!((figure.levels[0].vertices[0].uv[0] - 0.25).abs() < 0.01);
}

#[test]
fn a_group_draws_characters_and_tints_by_weight_and_a_run_keeps_them() {
    let desk = Desk::new();
    desk.write("ann.glb", ADULT.glb());
    desk.write("kid.glb", Doll { unit: 0.7, ..ADULT }.glb());
    let scene = "agents = 800\nseconds = 0.05\nwarm_up = 0\n\
        character = [{ name = 'ann.glb', weight = 6 }, 'kid.glb', 'mannequin', { name = 'absent.glb', weight = 0 }]\n\
        tint = ['#ff0000', { colour = '#0000ff', weight = 3 }]";
    let scenario = staged(&desk, scene);
    let stage = &*scenario.stage;
    let of = |name: &'static str| {
        stage.cast.iter().filter(move |member| stage.figure(member).is_some_and(|figure| figure.name == name))
    };
    assert!((560..640).contains(&of("ann").count()) && (70..130).contains(&of("kid").count()));
    assert!((410..490).contains(&of("ann").filter(|member| member.look.tint() == [0, 0, 255]).count()));
    assert!(of("kid").all(|member| (1.05..1.4).contains(&member.height)));

    desk.succeed("init copy --from scene.toml");
    let hash = desk.succeed("record copy/scene.toml -o a.run");
    ["ann.glb", "kid.glb"].iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    let run = Source::open(&desk.path("a.run")).unwrap();
    assert!(run.stage().sets == stage.sets && run.stage().cast == stage.cast);
    assert!(run.stage().credits().ends_with("figures A doll"));
    assert!(desk.succeed("verify a.run").contains(&hash));
    desk.fail("stats a.run --character ann.glb", 1, &["cannot read", "ann.glb"]);
}

#[test]
fn a_characters_own_animation_serves_as_clips_and_its_mesh_gets_coarser_levels() {
    let desk = Desk::new();
    desk.write(
        "lone.toml",
        "seconds = 9\n[[group]]\ncount = 1\narea = [0, 0]\nexit = [0, 40]\nheight = 1.75",
    );
    desk.succeed("export lone.toml --format gltf --fps 30 -o out");
    let crowd = desk.stats("flat --agents 5 --seconds 15 --character out/crowd.glb --clips out/crowd.glb");
    assert!(crowd["clips"] == "crowd" && crowd["synthetic"] == false);
    assert!(figure(&crowd["crowd"], "slide_p95_mm") < 2.0 && figure(&crowd["crowd"], "mean_speed_m_s") > 0.5);

    let figure = Character::load(&desk.path("out/crowd.glb"), &mut Vec::new()).unwrap().figure;
    let [fine, medium, coarse] = figure.levels.each_ref().map(|mesh| mesh.triangle_count());
    assert!(medium < fine * 2 / 3 && coarse <= 450 && coarse > 100, "{fine}, {medium}, {coarse}");
    for mesh in &figure.levels {
        let heights = || mesh.vertices.iter().map(|vertex| vertex.position.y);
        assert!(heights().fold(9.0, f32::min) < 0.02 && heights().fold(0.0, f32::max) > 1.68);
    }
}

#[test]
fn keys_are_interpolated_as_their_file_says_and_may_be_sparse() {
    let (desk, (mut json, mut buffer)) = (Desk::new(), ADULT.parts());
    let (view, first) =
        (json["bufferViews"].as_array().unwrap().len(), json["accessors"].as_array().unwrap().len());
    // Two times, the place of the one item that is not zero, and that item.
    let words = [2_f32.to_bits(), 3_f32.to_bits(), 1, 4, 0, 0, 8_f32.to_bits()];
    json["bufferViews"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 28 }));
    buffer.extend(words.into_iter().flat_map(u32::to_le_bytes));
    let values = |count: usize, place: usize| {
        let indices = json!({ "bufferView": view, "byteOffset": place, "componentType": 5125 });
        let sparse =
            json!({ "count": 1, "indices": indices, "values": { "bufferView": view, "byteOffset": 16 } });
        json!({ "componentType": 5126, "count": count, "type": "VEC3", "sparse": sparse })
    };
    let times = json!({ "bufferView": view, "componentType": 5126, "count": 2, "type": "SCALAR" });
    json["accessors"].as_array_mut().unwrap().extend([times, values(2, 8), values(6, 12)]);
    let animation = |(kind, values): (&str, usize)| {
        let sampler = json!({ "input": first, "output": first + values, "interpolation": kind });
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        json!({ "name": kind, "samplers": [sampler], "channels": [channel] })
    };
    json["animations"] = [("STEP", 1), ("LINEAR", 1), ("CUBICSPLINE", 2)].map(animation).into();
    desk.write("doll.glb", glb(&json, buffer));
    let recordings = read_file(&desk.path("doll.glb"), None).unwrap();
    assert!(recordings.len() == 3 && recordings[1].animation.as_deref() == Some("LINEAR"));
    for (recording, early) in recordings.iter().zip([0.0, 1.6, 0.832]) {
        let ahead = [0, 6, 30].map(|frame| recording.capture.local(frame)[0].position.z);
        assert!(ahead.iter().zip([0.0, early, 8.0]).all(|(a, b)| (a - b).abs() < 1e-4), "{ahead:?}");
    }
}

#[test]
#[ignore = "needs the characters and the referee in $SUREFOOT_SHARED and the CMU captures in $SUREFOOT_DATA"]
fn real_characters_meet_the_targets_by_the_referees_measure() {
    require_captures();
    let folder = Path::new(&std::env::var_os("SUREFOOT_SHARED").unwrap()).join("characters");
    for name in ["human-male.glb", "human-zombie.glb"] {
        let path = folder.join(name);
        assert_walks_on_its_soles(&Desk::new(), &path);
        for set in [SETS[0], SETS[2]] {
            let path = shlex::try_quote(path.to_str().unwrap()).unwrap();
            let source = format!("waves {CROWD} --clips {} --character {path}", set.0);
            assert_meets_targets(&referee(&source), &stats(&source), set);
        }
    }
}
