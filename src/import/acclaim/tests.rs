use proptest::prelude::*;

use super::*;
use crate::import::bvh::read_bvh;
use crate::import::samples::{AMC, ASF, assert_fails, folder_from, is_sound, mutated};
use crate::math::{Real, Vec3};
use crate::testing::seeded;

fn parse(asf: &str, amc: &str) -> Result<Capture> {
    parse_amc(amc, &Asf::parse(asf)?, 0.01)
}

#[track_caller]
fn assert_ankles(capture: &Capture) {
    for (frame, expected) in [Vec3::new(5.0, 5.0, 0.0), Vec3::new(1.0, 8.0, 2.0)].into_iter().enumerate() {
        let ankle = capture.world(frame)[2] * capture.skeleton.joints[2].tip.unwrap();
        assert!((ankle - expected).length() < 1e-4, "{ankle:?} in frame {frame}");
    }
}

#[test]
fn bones_become_joints_depth_first_under_their_bvh_names() {
    let joints = parse(ASF, AMC).unwrap().skeleton.joints;
    let tree: Vec<_> =
        joints.iter().map(|joint| (joint.name.as_str(), joint.parent, joint.tip.is_some())).collect();
    assert_eq!(
        tree,
        [
            ("Hips", None, false),
            ("LeftUpLeg", Some(0), false),
            ("LeftLeg", Some(1), true),
            ("tail", Some(0), true)
        ]
    );
}

#[test]
fn channels_turn_a_bone_about_its_own_axes_in_their_order() {
    assert_ankles(&parse(ASF, AMC).unwrap());
}

#[test]
fn either_file_may_be_in_radians() {
    let in_radians = |text: &str| text.replace(" 90", " 1.5707963").replace("angle deg", "angle rad");
    assert_ankles(&parse(&in_radians(ASF), AMC).unwrap());
    assert_ankles(&parse(ASF, &in_radians(AMC).replace(":DEGREES", ":RADIANS")).unwrap());
}

#[test]
fn line_ends_comments_and_keyword_case_do_not_matter() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', " # note\r\n\r\n"));
    let asf = ASF.replace("begin", "BEGIN").replace(":units", ":Units").replace("rx", "RX");
    assert_eq!(parse(&saved(&asf), &saved(AMC)), parse(ASF, AMC));
}

#[test]
fn a_malformed_skeleton_is_refused_with_the_line_and_the_cause() {
    for (good, bad, line, cause) in [
        (":version", "HIERARCHY", 2, "is this an ASF file?"),
        ("angle deg", "angle gon", 5, "`deg` or `rad`"),
        ("length 2", "", 14, "no `length`"),
        ("length 2", "length nan", 17, "finite"),
        ("name ltibia", "name tail", 20, "a second bone is named `tail`"),
        ("90 XYZ", "90 XXZ", 32, "an order of axes"),
        ("axis 0 0 90", "axes 0 0 90", 32, "found `axes`"),
        ("dof rx rz", "dof rx l", 33, "found `l`"),
        ("lfemur tail", "lfemur tale", 39, "no bone is named `tale`"),
        ("lfemur ltibia", "lfemur ltibia root", 40, "`root` already has a place"),
        ("lfemur ltibia", "ltibia ltibia", 20, "does not join `ltibia`"),
    ] {
        assert_fails(Asf::parse(&ASF.replace(good, bad)), &[&format!("line {line}: "), cause]);
    }
}

#[test]
fn a_malformed_motion_is_refused_with_the_line_and_the_cause() {
    for (good, bad, line, cause) in [
        (":DEGREES", "HIERARCHY", 3, "is this an AMC file?"),
        ("root 0 9 0 0 0 0", "", 4, "frame 1 lacks `root`"),
        ("lfemur 90 0", "lfemur 90", 6, "1 values here, but 2 channels"),
        ("ltibia 0", "wing 0", 7, "no bone named `wing`"),
        ("ltibia 0", "ltibia inf", 7, "finite"),
        ("\n2\n", "\n4\n", 8, "frame 4 follows frame 1"),
        ("\n2\n", "\n", 8, "gives `ltibia` twice"),
        ("lfemur 0 0", "", 8, "frame 2 lacks `lfemur`"),
    ] {
        assert_fails(parse(ASF, &AMC.replace(good, bad)), &[&format!("line {line}: "), cause]);
    }
    assert_fails(parse(ASF, ":DEGREES"), &["no frames"]);
}

#[test]
fn a_skeleton_cut_anywhere_is_refused() {
    for length in 0..ASF.trim_end().len() {
        assert_fails(Asf::parse(&ASF[..length]), &["line "]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn damaged_files_give_an_error_or_a_sound_capture(asf in mutated(ASF), amc in mutated(AMC)) {
        for result in [parse(&asf, AMC), parse(ASF, &amc)] {
            prop_assert!(result.map_or(true, |capture| is_sound(&capture)));
        }
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn a_cmu_motion_matches_its_bvh_conversion() {
    const MM_PER_UNIT: f32 = 56.444;
    let data = folder_from("SUREFOOT_DATA");
    let amc =
        read_amc(&data.join("02_01.amc"), &read_asf(&data.join("02.asf")).unwrap(), 1.0 / 120.0).unwrap();
    let bvh = read_bvh(&data.join("02_01.bvh")).unwrap();
    // The conversion begins with an added T-pose.
    assert_eq!((amc.frames() + 1, amc.skeleton.joints.len()), (bvh.frames(), 31));
    let spine = amc.skeleton.find("LowerBack").unwrap();
    for (index, (ours, theirs)) in amc.skeleton.joints.iter().zip(&bvh.skeleton.joints).enumerate() {
        assert_eq!(
            (&ours.name, ours.parent, ours.tip.is_some()),
            (&theirs.name, theirs.parent, theirs.tip.is_some())
        );
        let (mut mm, mut degrees) = (0.0, 0.0);
        for frame in 0..amc.frames() {
            let (ours, theirs) = (amc.world(frame)[index], bvh.world(frame + 1)[index]);
            mm = ((ours.position - theirs.position).length() * MM_PER_UNIT).at_least(mm);
            degrees = ours.rotation.angle_to(theirs.rotation).to_degrees().at_least(degrees);
        }
        println!("{}: {mm:.4} mm, {degrees:.4}°", ours.name);
        // Above the spine the conversion has dropped the lengths of the thorax and the wrists.
        assert!(index > spine || mm < 0.01, "{} is {mm} mm off", ours.name);
        assert!(degrees < 0.01, "{} is {degrees}° off", ours.name);
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn every_cmu_motion_reads() {
    let data = folder_from("SUREFOOT_DATA");
    let mut read = 0;
    for entry in std::fs::read_dir(&data).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some((subject, _)) = name.split_once('_').filter(|_| name.ends_with(".amc")) {
            let asf = read_asf(&data.join(format!("{subject}.asf"))).unwrap();
            assert!(is_sound(&read_amc(&data.join(&name), &asf, 1.0 / 120.0).unwrap()), "{name}");
            read += 1;
        }
    }
    assert!(read > 0);
}
