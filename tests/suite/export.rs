//! Exports, read back by a reader that is not ours.

use serde_json::Value;
use surefoot::internal::math::{Quat, Transform, Vec3};

use crate::common::Desk;

/// The seconds between frames, and every joint's place in the world in each frame.
fn read_bvh(desk: &Desk, name: &str) -> (f64, Vec<Vec<Vec3>>) {
    use bvh_anim::ChannelType::{PositionX, PositionY, PositionZ, RotationX, RotationY, RotationZ};
    let bvh = bvh_anim::from_bytes(desk.read(name)).unwrap();
    let frames = bvh.frames().map(|frame| {
        let mut world: Vec<Transform> = Vec::new();
        for joint in bvh.joints() {
            let (joint, mut local) = (joint.data(), Transform::IDENTITY);
            local.position = Vec3::from_array((*joint.offset()).into());
            for channel in joint.channels() {
                let value = frame[channel];
                let turned = |axis| local.rotation * Quat::from_axis_angle(axis, value.to_radians());
                match channel.channel_type() {
                    PositionX => local.position.x = value,
                    PositionY => local.position.y = value,
                    PositionZ => local.position.z = value,
                    RotationX => local.rotation = turned(Vec3::X),
                    RotationY => local.rotation = turned(Vec3::Y),
                    RotationZ => local.rotation = turned(Vec3::Z),
                }
            }
            world.push(joint.parent_index().map_or(local, |parent| world[parent] * local));
        }
        world.iter().map(|joint| joint.position).collect()
    });
    (bvh.frame_time().as_secs_f64(), frames.collect())
}

fn read_cast(desk: &Desk, folder: &str) -> Value {
    serde_json::from_slice(&desk.read(&format!("{folder}/cast.json"))).unwrap()
}

#[test]
fn exported_joints_are_where_the_library_has_them_and_over_the_terrain() {
    let desk = Desk::new();
    desk.succeed("record hills --agents 3 --seconds 3 -o a.run");
    desk.succeed("export a.run --format bvh -o new/out");
    let names = desk.list("new/out");
    assert_eq!(names, ["agent_00000.bvh", "agent_00001.bvh", "agent_00002.bvh", "cast.json", "terrain.obj"]);
    let obj = String::from_utf8(desk.read("new/out/terrain.obj")).unwrap();
    let vertex = |line: &str| {
        let numbers: Vec<f32> =
            line.strip_prefix("v ")?.split(' ').map(|word| word.parse().unwrap()).collect();
        Some(Vec3::from_array(numbers.try_into().unwrap()))
    };
    let ground: Vec<Vec3> = obj.lines().filter_map(vertex).collect();
    for (id, name) in names[..3].iter().enumerate() {
        let (frame_time, frames) = read_bvh(&desk, &format!("new/out/{name}"));
        assert!((frame_time * 60.0 - 1.0).abs() < 1e-5 && frames.len() == 180);
        let mut crowd = surefoot::Crowd::open(desk.path("a.run")).unwrap();
        for exported in &frames {
            let walker = crowd.next_frame().unwrap().unwrap().walkers().nth(id).unwrap();
            assert_eq!(walker.joints().count(), exported.len());
            for (joint, &place) in walker.joints().zip(exported) {
                assert!(
                    (Vec3::from_array(joint.position) - place).length() < 1e-4,
                    "{joint:?} is at {place:?}"
                );
            }
        }
        let pelvis = frames[179][0];
        let under = ground.iter().find(|&&point| (point - pelvis).flat().length() < 0.2).unwrap();
        assert!((0.6..1.3).contains(&(pelvis.y - under.y)));
    }
}

#[test]
fn a_shot_has_the_chosen_walkers_frames_and_rate() {
    let (desk, export) = (Desk::new(), "export --agents 12 --seconds 2 --format bvh");
    desk.succeed(&format!("{export} -o all --only 10"));
    desk.succeed(&format!("{export} -o shot --only 3,9..10,10 --frames 70..100 --fps 24 --start-frame 1001"));
    assert_eq!(
        desk.list("shot")[..4],
        ["agent_00003.bvh", "agent_00009.bvh", "agent_00010.bvh", "cast.json"]
    );
    let (_, all) = read_bvh(&desk, "all/agent_00010.bvh");
    let (frame_time, shot) = read_bvh(&desk, "shot/agent_00010.bvh");
    assert!((frame_time * 24.0 - 1.0).abs() < 1e-5 && shot.len() == 13);
    assert!(shot[0] == all[70] && shot[12] == all[100]);
    assert!((shot[1][0] - all[72][0].mix(all[73][0], 0.5)).length() < 1e-5);
    let agent = &read_cast(&desk, "shot")["agents"][2];
    assert!(agent["id"] == 10 && agent["group"] == "crowd" && agent["file"] == "agent_00010.bvh");
    assert!(agent["first_frame"] == 1001 && agent["last_frame"] == 1013);
    assert!(agent["look"]["top"].as_str().is_some_and(|colour| colour.len() == 7));
}

#[test]
fn an_earlier_export_is_replaced_and_nothing_else_is_touched() {
    let (desk, export) = (Desk::new(), "export --seconds 0.1 --format bvh -o out");
    desk.succeed(&format!("{export} --agents 3"));
    desk.write("out/notes.txt", "mine");
    assert!(desk.run(&format!("{export} --agents 1")).stderr.contains("Removed 2 walkers"));
    assert_eq!(desk.list("out"), ["agent_00000.bvh", "cast.json", "notes.txt", "terrain.obj"]);
    desk.write("out/agent_00007.bvh", "mine");
    desk.fail(&format!("{export} --agents 2"), 1, &["agent_00007.bvh"]);
    assert_eq!(desk.read("out/agent_00007.bvh"), b"mine");
    assert_eq!(read_cast(&desk, "out")["agents"].as_array().unwrap().len(), 1);
}
