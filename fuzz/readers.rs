//! What each fuzz target does with its bytes. A reader may refuse them, but not panic, hang or run out of memory.
//!
//! The test suite plays every file in `cases/` through the same functions.

#[path = "container.rs"]
pub mod container;

use std::sync::LazyLock;

use surefoot::internal::anim::feet::FeetMode;
use surefoot::internal::bake::character::Character;
use surefoot::internal::brain::{Brain, Decision, Senses};
use surefoot::internal::files::Overwrite;
use surefoot::internal::files::decode_text;
use surefoot::internal::frame::world_poses;
use surefoot::internal::import::gltf::Model;
use surefoot::internal::import::ground::parse_obj;
use surefoot::internal::import::{
    Asf, Capture, parse_amc, parse_bvh, parse_starts, read_animations, read_camera, set,
};
use surefoot::internal::math::{Lanes, Transform, Vec2, Width};
use surefoot::internal::measure::Meter;
use surefoot::internal::run::{Recorder, Source};
use surefoot::internal::scene::{Overrides, Plan, Scene};
use surefoot::internal::stage::Scenario;
use surefoot::internal::world::{Field, Floors, Limits, Venue};

pub fn bvh(bytes: &[u8]) {
    if let Ok(capture) = decode_text(bytes).and_then(|text| parse_bvh(&text)) {
        check(&capture);
    }
}

/// An ASF file, a `~`, and an AMC file.
pub fn acclaim(bytes: &[u8]) {
    let Ok(text) = decode_text(bytes) else { return };
    let (asf, amc) = text.split_once('~').unwrap_or((&text, ""));
    if let Ok(capture) = Asf::parse(asf).and_then(|asf| parse_amc(amc, &asf, 1.0 / 120.0)) {
        check(&capture);
    }
}

fn check(capture: &Capture) {
    assert!(capture.frame_time > 0.0 && capture.frame_time.is_finite());
    assert!(capture.world(0).iter().flat_map(Lanes::numbers).all(|number| number.is_finite()));
}

pub fn brain(bytes: &[u8]) {
    let Ok(brain) = decode_text(bytes).and_then(|text| Brain::parse(&text)) else { return };
    let mut decision = Decision::default();
    for value in [0.0, 0.3, -40.0, 1e30] {
        let mut senses = Senses::default();
        senses.numbers_mut().fill(value);
        brain.think(&senses, &mut decision);
        assert!([decision.go(), decision.speed(), decision.turn()].iter().all(|output| output.is_finite()));
    }
    _ = brain.outline();
}

pub fn scene(bytes: &[u8]) {
    _ = decode_text(bytes).and_then(|text| Scene::parse_as("scene", &text));
}

pub fn plan(bytes: &[u8]) {
    if let Ok(plan) = decode_text(bytes).and_then(|text| Plan::parse(&text, 100.0)) {
        assert!(plan.outlines.iter().chain(&plan.holes).all(|region| region.area() > 0.0));
    }
}

pub fn starts(bytes: &[u8]) {
    if let Ok(rows) = decode_text(bytes).and_then(|text| parse_starts(&text, 100.0)) {
        assert!(rows.is_sorted_by_key(|row| row.time) && rows.iter().all(|row| row.at.length() < 150.0));
    }
}

pub fn obj(bytes: &[u8]) {
    for origin in [None, Some([5e5, 300.0, -5.4e6])] {
        if let Ok(faces) = decode_text(bytes).and_then(|text| parse_obj(&text, origin)) {
            assert!(faces.iter().all(|face| face.len() >= 3));
            assert!(faces.corners.iter().flat_map(Lanes::numbers).all(|number| number.is_finite()));
        }
    }
}

/// A set, as OBJ and as glTF. What is read is then searched for floors.
pub fn set(bytes: &[u8]) {
    let as_obj = decode_text(bytes).and_then(|text| set::parse_obj(&text, None, None, &mut Vec::new()));
    let empty = tempfile::tempdir().unwrap();
    let as_gltf =
        Model::parse(bytes, &empty.path().join("set.glb")).and_then(|model| set::from_model(&model, None));
    for mesh in [as_obj, as_gltf].into_iter().flatten() {
        assert!(
            mesh.triangles().flatten().all(|corner| corner.numbers().iter().all(|number| number.is_finite()))
        );
        assert!(mesh.parts.iter().all(|part| part.material < mesh.materials.len()));
        let limits = Limits { step_height: 0.25, head_room: 1.9, steepest: 25.0 };
        let (shunned, field) =
            (vec![false; mesh.parts.len()], Field::between(Vec2::new(-2.0, -2.0), Vec2::new(2.0, 2.0)));
        if let Ok(floors) =
            Venue::new(mesh, limits, shunned, field).and_then(|venue| Floors::of(&venue, field))
        {
            assert!(floors.brinks().iter().flatten().all(|corner| corner.y.is_finite()));
        }
    }
}

/// A model, as glTF and as FBX: its body, its takes, its camera and its faces.
pub fn model(bytes: &[u8]) {
    let empty = tempfile::tempdir().unwrap();
    for model in ["a.glb", "a.fbx"].iter().flat_map(|name| Model::parse(bytes, &empty.path().join(name))) {
        _ = (Character::of(&model, "a"), read_camera(&model, None), set::from_model(&model, None));
        read_animations(&model).iter().flatten().for_each(|take| check(&take.capture));
    }
}

const FIRST_FORMAT: &[u8] = include_bytes!("../tests/fixtures/format-1/flat.run");

/// Random bytes would never pass a checksum. So the first byte chooses a section of a sound run, and each three
/// after it change a byte of that section's unpacked contents. With a first byte of 255 they change the file itself.
pub fn run(bytes: &[u8]) {
    damage(FIRST_FORMAT, bytes);
}

/// The same for the format that this version writes.
pub fn new_run(bytes: &[u8]) {
    static SOUND: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        let scene = Scene::load("crossing").unwrap();
        let scene =
            scene.with(Overrides { agents: Some(3), seconds: Some(1.2), ..Overrides::default() }).unwrap();
        let (path, mut source) =
            (folder.path().join("sound.run"), Source::live(Scenario::load(scene).unwrap().into()));
        let mut recorder = Recorder::create(&path, Overwrite::Nothing, &source).unwrap();
        while let Some(frame) = source.next_frame().unwrap() {
            recorder.push(frame).unwrap();
        }
        std::fs::read(recorder.finish().unwrap().path).unwrap()
    });
    damage(&SOUND, bytes);
}

fn damage(sound: &[u8], bytes: &[u8]) {
    let Some((&choice, changes)) = bytes.split_first() else { return };
    let change = |contents: &mut Vec<u8>| {
        for &[low, high, value] in changes.as_chunks().0 {
            let at = usize::from(u16::from_le_bytes([low, high])) % contents.len();
            contents[at] = value;
        }
    };
    let mut run = sound.to_vec();
    if choice == u8::MAX {
        change(&mut run);
    } else {
        let sections = container::sections(sound);
        run = container::altered(sound, sections[usize::from(choice) % sections.len()].clone(), change);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, run).unwrap();
    let Ok(mut source) = Source::open(file.path()).and_then(replanted) else { return };
    let stage = source.stage().clone();
    let (mut meter, mut joints) = (Meter::new(stage.clone()), Vec::<Transform>::new());
    while let Ok(Some(frame)) = source.next_frame() {
        meter.observe(frame);
        world_poses(&stage, &frame.records, Width::Widest, &mut joints);
    }
    meter.finish();
}

fn replanted(mut source: Source) -> surefoot::Result<Source> {
    source.restart(Some(FeetMode::Plant)).map(|()| source)
}
