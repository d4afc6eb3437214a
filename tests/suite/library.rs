//! The public API, as a program that depends on the crate uses it.

use surefoot::{Bone, Crowd, Transform, plant_feet};

#[test]
fn posing_everyone_at_once_gives_each_walkers_own_joints() {
    let mut crowd = Crowd::from_toml("agents = 150\nseconds = 0.2\n[terrain]").unwrap();
    let (mut all, mut frames) = (Vec::new(), 0);
    while let Some(frame) = crowd.next_frame().unwrap() {
        frame.pose_all(&mut all);
        let joints = frame.walkers().flat_map(|walker| walker.joints());
        let own = joints.map(|joint| Transform { position: joint.position, rotation: joint.rotation });
        assert!(own.eq(all.iter().copied()));
        assert_eq!(frame.walkers().map(|walker| walker.joint_count()).sum::<usize>(), all.len());
        frames += 1;
    }
    assert_eq!(frames, 12);
}

#[test]
fn an_animation_that_cannot_be_planted_is_refused_with_its_cause_and_left_alone() {
    let rest = Transform { position: [0.0, 1.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0] };
    let bone = |name: &str, parent| Bone::new(name, parent, [0.0, 1.0, 0.0]);
    let stick = [bone("root", None), bone("tip", Some(0))];
    let refuses = |skeleton: &[Bone], mut poses: Vec<Transform>, rate: f32, words: &str| {
        let before = poses.clone();
        let error = plant_feet(skeleton, &mut poses, rate).unwrap_err().to_string();
        assert!(error.contains(words) && poses == before, "{error}");
    };
    refuses(&[], vec![], 60.0, "1 to 512 bones");
    refuses(&[bone("root", None), bone("loop", Some(1))], vec![rest; 20], 60.0, "`loop` does not come after");
    refuses(&[bone("root", None), bone("other", None)], vec![rest; 20], 60.0, "`other` does not come after");
    refuses(&stick, vec![rest; 21], 60.0, "not whole frames");
    refuses(&stick, vec![rest, Transform { rotation: [0.0; 4], ..rest }], 60.0, "frame 0, `tip`");
    refuses(&stick, vec![rest; 20], f32::NAN, "no frame rate");
    refuses(&stick, vec![], 60.0, "the animation");
    refuses(&stick, vec![rest; 20], 60.0, "leg");
}
