//! A program that uses every public item of the release. Most breaks stop it from compiling.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use surefoot::{Bone, Crowd, Error, Frame, Joint, Result, Transform, Walker, plant_feet};

use super::fixtures::{path, read};
use super::pose::{Placed, locals};

const _: () = {
    const fn is_shared<T: Send + Sync + Unpin>() {}
    const fn is_plain<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq>() {}
    const fn is_copy<T: Copy>() {}
    const fn is_pod<T: bytemuck::Pod + bytemuck::Zeroable>() {}
    const fn is_error<T: std::error::Error + Display + Eq + 'static>() {}

    is_shared::<Crowd>();
    is_shared::<Frame>();
    is_shared::<Walker>();
    is_plain::<Joint>();
    is_plain::<Transform>();
    is_plain::<Bone>();
    is_plain::<Error>();
    is_copy::<Frame>();
    is_copy::<Walker>();
    is_copy::<Joint>();
    is_pod::<Transform>();
    is_error::<Error>();
};

/// What is borrowed from a frame lives as long as the frame's own borrow, not only as long as the copy in hand.
fn first_walker<'a>(frame: Frame<'a>) -> (Walker<'a>, &'a str, Vec<Joint<'a>>) {
    let walker = Frame::walkers(frame).next().unwrap();
    (walker, Walker::group(walker), Walker::joints(walker).collect())
}

#[test]
fn a_crowd_gives_its_frames_walkers_and_joints() -> Result<()> {
    let from_toml: fn(&str) -> Result<Crowd> = Crowd::from_toml;
    let is_cut_short: fn(&Crowd) -> bool = Crowd::is_cut_short;
    let next_frame: fn(&mut Crowd) -> Result<Option<Frame<'_>>> = Crowd::next_frame;

    let mut crowd = from_toml("agents = 2\nseconds = 0.05")?;
    assert!(!is_cut_short(&crowd));
    let frame = next_frame(&mut crowd)?.unwrap();
    let (walker, group, joints) = first_walker(frame);
    let numbers: (u32, u32, usize) = (Frame::index(frame), Walker::id(walker), Walker::joint_count(walker));
    assert_eq!((numbers, group), ((0, 0, joints.len()), "crowd"));

    let Joint { name, parent, position, rotation, .. } = joints[0];
    let pelvis: (&str, Option<usize>, [f32; 3], [f32; 4]) = (name, parent, position, rotation);
    assert_eq!((pelvis.0, pelvis.1), ("Hips", None));
    assert!(joints.iter().enumerate().skip(1).all(|(at, joint)| joint.parent.is_some_and(|own| own < at)));
    let mut all: Vec<Transform> = Vec::new();
    let () = Frame::pose_all(frame, &mut all);
    assert_eq!((all.len(), all[0]), (2 * joints.len(), Transform { position, rotation }));
    Ok(())
}

#[test]
fn a_crowd_opens_from_any_kind_of_path() {
    let run: PathBuf = path("flat.run");
    let opened: [Result<Crowd>; 4] = [
        Crowd::open("flat"),
        Crowd::open(path("scenes/no-groups.toml").display().to_string()),
        Crowd::open(Path::new(&run)),
        Crowd::open(run),
    ];
    assert!(opened.into_iter().all(|crowd| crowd.unwrap().next_frame().unwrap().is_some()));
}

#[test]
fn a_transform_is_seven_floats_with_the_position_first() {
    let Transform { position, rotation } = bytemuck::must_cast([1f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    assert_eq!((position, rotation), ([1f32, 2.0, 3.0], [4f32, 5.0, 6.0, 7.0]));
    assert_eq!(align_of::<Transform>(), align_of::<f32>());
}

#[test]
fn an_error_names_its_cause_and_goes_in_a_box() {
    let failed: std::result::Result<Crowd, Error> = Crowd::from_toml("agnets = 3");
    let boxed: Result<Crowd, Box<dyn std::error::Error + Send + Sync>> = failed.map_err(Into::into);
    assert!(boxed.is_err_and(|error| error.to_string().contains("agnets")));
}

#[test]
fn feet_are_planted_in_a_callers_own_bones_and_the_arms_are_left_alone() {
    let plant: fn(&[Bone], &mut [Transform], f32) -> Result<()> = plant_feet;
    assert_eq!(Bone::new("Hips", None, [0f32; 3]), Bone::new(String::from("Hips"), None::<usize>, [0.0; 3]));

    let bvh = bvh_anim::from_bytes(read("written/takes/walk.bvh")).unwrap();
    let bone = |joint: bvh_anim::Joint| {
        let joint = joint.data();
        Bone::new(joint.name().to_string(), joint.parent_index(), (*joint.offset()).into())
    };
    let skeleton: Vec<Bone> = bvh.joints().map(bone).collect();
    let transform = |Placed { position, rotation }| Transform {
        position: position.map(|number| number as f32),
        rotation: rotation.map(|number| number as f32),
    };
    let animated: Vec<_> = bvh.frames().flat_map(|frame| locals(&bvh, frame)).map(transform).collect();
    let mut planted = animated.clone();
    plant(&skeleton, &mut planted, 1.0 / bvh.frame_time().as_secs_f32()).unwrap();
    let moves = |name: &str| {
        let bone = bvh.joints().position(|joint| joint.data().name() == name).unwrap();
        (bone..planted.len()).step_by(skeleton.len()).any(|at| planted[at] != animated[at])
    };
    assert!(moves("LeftLeg") && !moves("LeftArm"));
}
