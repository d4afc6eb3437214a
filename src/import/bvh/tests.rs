use std::io;

use bvh_anim::ChannelType;
use proptest::prelude::*;

use super::*;
use crate::anim::{Joint, MAX_JOINTS, Rig, Skeleton};
use crate::import::capture::Capture;
use crate::import::samples::{BVH, assert_fails, folder_from, is_sound, mutated};
use crate::math::{Quat, Transform, Vec3};
use crate::testing::seeded;

fn write(capture: &Capture) -> io::Result<String> {
    let mut writer = BvhWriter::new(Vec::new(), &capture.skeleton, capture.frames(), capture.frame_time)?;
    (0..capture.frames()).try_for_each(|frame| writer.write_poses(capture.local(frame)))?;
    Ok(String::from_utf8(writer.finish()?).unwrap())
}

/// The numbers in the motion of a lone joint that goes through `poses`.
fn written_rows(poses: impl Iterator<Item = Transform>) -> io::Result<Vec<String>> {
    let joints = vec![Joint { name: "Root".into(), parent: None, offset: Vec3::ZERO, tip: None }];
    let text = write(&Capture { skeleton: Skeleton { joints }, frame_time: 0.1, poses: poses.collect() })?;
    Ok(text.lines().skip_while(|line| !line.starts_with("Frame Time")).skip(1).map(str::to_owned).collect())
}

/// What `bvh_anim` makes of `text`.
fn read_independently(text: &str) -> Capture {
    let bvh = bvh_anim::from_str(text).unwrap();
    let (mut joints, mut poses) = (Vec::new(), Vec::new());
    for joint in bvh.joints() {
        let data = joint.data();
        joints.push(Joint {
            name: data.name().to_string(),
            parent: data.parent_index(),
            offset: Vec3::from_array((*data.offset()).into()),
            tip: data.end_site().map(|&tip| Vec3::from_array(tip.into())),
        });
    }
    for frame in bvh.frames() {
        for (theirs, joint) in bvh.joints().zip(&joints) {
            let mut pose = Transform { position: joint.offset, rotation: Quat::IDENTITY };
            for channel in theirs.data().channels() {
                let (value, angle) = (frame[channel], frame[channel].to_radians());
                match channel.channel_type() {
                    ChannelType::PositionX => pose.position.x = value,
                    ChannelType::PositionY => pose.position.y = value,
                    ChannelType::PositionZ => pose.position.z = value,
                    ChannelType::RotationX => pose.rotation = pose.rotation * Quat::from_pitch(angle),
                    ChannelType::RotationY => pose.rotation = pose.rotation * Quat::from_yaw(angle),
                    ChannelType::RotationZ => pose.rotation = pose.rotation * Quat::from_bank(angle),
                }
            }
            poses.push(pose);
        }
    }
    Capture { skeleton: Skeleton { joints }, frame_time: bvh.frame_time().as_secs_f32(), poses }
}

#[track_caller]
fn assert_alike(found: &Capture, expected: &Capture) {
    assert_eq!(found.skeleton, expected.skeleton);
    assert_eq!(found.frames(), expected.frames());
    assert!((found.frame_time - expected.frame_time).abs() < 1e-7);
    for (found, expected) in found.poses.iter().zip(&expected.poses) {
        assert!((found.position - expected.position).length() < 2e-6, "{found:?} {expected:?}");
        assert!(found.rotation.angle_to(expected.rotation) < 1e-5, "{found:?} {expected:?}");
    }
}

#[test]
fn a_pose_lands_where_its_channels_say() {
    let capture = parse_bvh(BVH).unwrap();
    let toe = capture.world(1)[1] * capture.skeleton.joints[1].tip.unwrap();
    assert!((toe - Vec3::new(11.0, 8.5, 3.0)).length() < 1e-5, "{toe:?}");
}

#[test]
fn the_reader_agrees_with_bvh_anim() {
    assert_alike(&parse_bvh(BVH).unwrap(), &read_independently(BVH));
}

#[test]
fn a_file_reads_the_same_however_it_was_laid_out() {
    let (tree, motion) = BVH.split_at(BVH.find("MOTION").unwrap());
    let layouts = [
        format!("\u{feff}{}", BVH.replace('\n', " \r\n\r\n")),
        BVH.replace(' ', "\t").trim_end().to_owned(),
        format!("{}\n{motion}", tree.replace('\n', " ")),
        BVH.replace("\n{", "{").replace("\n  {", " {").replace("0\n    }\n  }", "0}}"),
        BVH.replace("JOINT", "Joint").replace("End Site", "END SITE").replace("rotation", "ROTATION"),
        BVH.replace("Frames: 2", "frames : 2").replace("Frame Time: 0.025", "Frame  time:.025"),
        BVH.replace("8.5", "+8.5E+000").replace("170", "1.7e2").replace("End Site", "End Leg_tip"),
        BVH.replace(" -", "-").replace("8.5", "85e-1"),
        format!("# Exported today\n{}\n# The end\n", BVH.replace("MOTION", "MOTION # two frames")),
    ];
    for layout in layouts {
        assert_eq!(parse_bvh(&layout), parse_bvh(BVH), "{layout}");
    }
}

#[test]
fn names_keep_their_colons_and_spaces() {
    let capture = parse_bvh(&BVH.replace("Leg", "rig:Bip01 L Thigh #2").replace("Chest", "Côte")).unwrap();
    assert_eq!(capture.skeleton.find("rig:Bip01 L Thigh #2"), Some(1));
    assert_eq!(capture.skeleton.find("Côte"), Some(2));
}

#[test]
fn any_joint_may_have_any_channels_and_a_leaf_needs_no_end_site() {
    let capture = parse_bvh(
        "HIERARCHY ROOT a { OFFSET 1 2 3 CHANNELS 0
           JOINT b { CHANNELS 2 Yrotation Zposition OFFSET 4 5 6 }
           JOINT c { OFFSET 7 8 9 } }
         MOTION\nFrames: 1\nFrame Time: 1\n90 -6",
    )
    .unwrap();
    let joints = &capture.skeleton.joints;
    assert_eq!((joints[2].parent, joints[1].tip), (Some(0), None));
    let positions: Vec<_> = capture.poses.iter().map(|joint| joint.position.to_array()).collect();
    assert_eq!(positions, [[1.0, 2.0, 3.0], [4.0, 5.0, -6.0], [7.0, 8.0, 9.0]]);
    assert!((capture.poses[1].rotation * Vec3::Z - Vec3::X).length() < 1e-6);
}

#[test]
fn a_malformed_file_is_refused_with_the_line_and_the_cause() {
    for (good, bad, line, cause) in [
        ("HIERARCHY", "<html>", 1, "is this a BVH file?"),
        ("OFFSET 1 0 0", "OFFSET 1 0", 9, "expected a number, found `CHANNELS`"),
        ("CHANNELS 3 X", "CHANNELS 4000000000 X", 9, "at most 6 channels"),
        ("3 Xrotation", "3 Wrotation", 9, "`Wrotation`"),
        ("3 Xrotation", "3 Yrotation", 9, "`Yrotation` twice"),
        ("}\nMOTION", "MOTION", 24, "the `}` that closes `Hips`"),
        ("MOTION", "ROOT Other", 25, "second skeleton"),
        ("Frames: 2", "Frames: -2", 26, "the number of frames"),
        (&BVH[BVH.find("1 8 2").unwrap()..], "", 26, "no motion"),
        ("0.025", "0", 27, "frame time"),
        ("0.025", "0,025", 27, "decimals with a point"),
        (" 170", "", 28, "11 values, but the skeleton has 12"),
        (" 170", " 170 1", 28, "13 values"),
        ("8.5", "NaN", 29, "finite"),
        ("8.5", "1e39", 29, "finite"),
        ("-90 0 0 0 0 0", "inf", 29, "finite"),
        ("8.5", "-1.#IND", 29, "`-1.#IND`"),
    ] {
        assert_fails(parse_bvh(&BVH.replace(good, bad)), &[&format!("line {line}: "), cause]);
    }
}

#[test]
fn a_wrong_frame_count_is_a_warning_and_every_row_is_used() {
    for stated in ["0", "1", "3", "4000000000"] {
        let bvh = Bvh::parse(&BVH.replace("Frames: 2", &format!("Frames: {stated}")), |error| error).unwrap();
        assert_eq!(Ok(bvh.capture), parse_bvh(BVH));
        assert_eq!(
            bvh.warnings,
            [format!("line 26: the file states {stated} frames but holds 2, which are used")]
        );
    }
}

#[test]
fn a_cut_last_row_is_a_warning_and_a_file_cut_before_its_first_row_ends_is_refused() {
    for length in 0..BVH.find("170").unwrap() {
        assert_fails(parse_bvh(&BVH[..length]), &["line "]);
    }
    for length in BVH.find("3 8.5").unwrap() + 1..BVH.trim_end().len() {
        let bvh = Bvh::parse(&BVH[..length], |error| error).unwrap();
        assert_eq!(bvh.capture.poses, parse_bvh(BVH).unwrap().local(0));
        assert_eq!(bvh.warnings, ["line 29: the last frame is cut short, and is left out"]);
    }
}

#[test]
fn a_name_may_be_used_twice() {
    let capture = parse_bvh(&BVH.replace("Chest", "Leg")).unwrap();
    assert_eq!(capture.poses, parse_bvh(BVH).unwrap().poses);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changed_motion_is_written_back_in_any_order_of_channels(
        axes in prop::array::uniform3(0..3usize).prop_filter("no axis twice running", |[a, b, c]| a != b && b != c),
        turn in prop::array::uniform3(-2f32..2.0),
    ) {
        let order = axes.map(|axis| format!("{}rotation", ["X", "Y", "Z"][axis])).join(" ");
        let text = BVH.replace("3 Xrotation Yrotation Zrotation", &format!("3 {order}"));
        let bvh = Bvh::parse(&text, |error| error).unwrap();
        let (mut changed, mut written) = (bvh.capture.clone(), Vec::new());
        changed.poses[4].rotation = Quat::from_rotation_vector(Vec3::from_array(turn));
        changed.poses[3].position.y = 7.25;
        bvh.write_with(&changed, &mut written).unwrap();
        let written = String::from_utf8(written).unwrap();
        prop_assert!(written.starts_with(&text[..text.find("3 8.5").unwrap()]));
        assert_alike(&parse_bvh(&written).unwrap(), &changed);
    }
}

#[test]
fn endless_nesting_meets_the_joint_limit() {
    let text = format!("HIERARCHY ROOT a {}", "{ OFFSET 0 0 0 JOINT a\n".repeat(100_000));
    assert_fails(parse_bvh(&text), &[&format!("limit of {MAX_JOINTS} joints")]);
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("take.bvh");
    assert_fails(read_bvh(&path), &["take.bvh: cannot read it"]);
    for (content, cause) in
        [("", "take.bvh: the file is empty"), (&BVH[..30], "take.bvh:4: expected a number")]
    {
        std::fs::write(&path, content).unwrap();
        assert_fails(read_bvh(&path), &[cause]);
    }
}

#[test]
fn written_angles_follow_a_turning_joint_without_a_jump() {
    for (column, turn) in [Quat::from_yaw, Quat::from_bank, Quat::from_pitch].into_iter().enumerate() {
        let degrees = (0..100).map(|frame| frame as f32 * 10.0);
        let pose = |degrees: f32| Transform {
            rotation: turn(degrees.to_radians()).positive(),
            ..Transform::IDENTITY
        };
        for (row, degrees) in written_rows(degrees.clone().map(pose)).unwrap().iter().zip(degrees) {
            for (index, angle) in row.split(' ').skip(3).enumerate() {
                let expected = if index == column { degrees } else { 0.0 };
                assert!((angle.parse::<f32>().unwrap() - expected).abs() < 1e-3, "{row} at {degrees}");
            }
        }
    }
}

#[test]
fn metres_have_six_decimals_and_degrees_four_and_neither_is_ever_nan() {
    let row = |x, y, z| {
        written_rows([Transform { position: Vec3::new(x, y, z), ..Transform::IDENTITY }].into_iter())
    };
    assert_eq!(
        row(-1e-7, 0.999_999_9, -1234.5).unwrap(),
        ["0.000000 1.000000 -1234.500000 0.0000 0.0000 0.0000"]
    );
    assert!(row(1e9, -0.000_012, 0.0).unwrap()[0].starts_with("1000000000.000000 -0.000012 "));
    assert!(row(f32::NAN, 0.0, 0.0).is_err() && row(0.0, 1e20, 0.0).is_err());
}

#[test]
fn poses_are_written_alike_in_batches_of_any_size() {
    let skeleton = Rig::standard().skeleton;
    let turn = |at: usize| Quat::from_rotation_vector(Vec3::new(0.003, 0.011, -0.005) * at as f32);
    let poses: Vec<_> = (0..60 * skeleton.joints.len())
        .map(|at| Transform { rotation: turn(at), ..Transform::IDENTITY })
        .collect();
    let [one_by_one, by_sevens, at_once] = [1, 7, 60].map(|frames| {
        let mut writer = BvhWriter::new(Vec::new(), &skeleton, 60, 0.1).unwrap();
        poses.chunks(frames * skeleton.joints.len()).for_each(|batch| writer.write_poses(batch).unwrap());
        writer.finish().unwrap()
    });
    assert!(one_by_one == by_sevens && one_by_one == at_once);
}

#[test]
fn a_joint_that_has_made_a_thousand_turns_is_written_as_exactly_as_ever() {
    let pose = |third: u32| {
        let rotation = Quat::from_yaw((10.0 + 120.0 * (third % 3) as f32).to_radians());
        Transform { rotation, ..Transform::IDENTITY }
    };
    let rows = written_rows((0..=3000).map(pose)).unwrap();
    assert_eq!(rows[3000], "0.000000 0.000000 0.000000 360010.0000 0.0000 0.0000");
}

#[test]
fn written_names_are_single_words_and_distinct() {
    let mut capture = parse_bvh(BVH).unwrap();
    for (joint, name) in capture.skeleton.joints.iter_mut().zip(["a }\nMOTION", "a___MOTION", ""]) {
        joint.name = name.into();
    }
    let joints = read_independently(&write(&capture).unwrap()).skeleton.joints;
    assert_eq!(
        joints.iter().map(|joint| &joint.name).collect::<Vec<_>>(),
        ["a___MOTION", "a___MOTION_2", "joint"]
    );
}

#[test]
fn the_writer_keeps_to_its_header() {
    let skeleton = Rig::standard().skeleton;
    let (pose, writer) = (skeleton.rest_pose(), || BvhWriter::new(Vec::new(), &skeleton, 1, 0.1).unwrap());
    assert!(writer().finish().is_err());
    assert!(writer().write_poses(&pose[1..]).is_err());
    let mut full = writer();
    full.write_poses(&pose).unwrap();
    assert!(full.write_poses(&pose).is_err());
}

/// Three frames of a tree of any shape. Half of the angles are right angles, where gimbals lock.
///
/// It has two joints or more, as `bvh_anim` keeps no `End Site` on a root.
fn any_capture() -> impl Strategy<Value = Capture> {
    let angle = || prop_oneof![-180f32..180.0, (-2..=2).prop_map(|quarters| quarters as f32 * 90.0)];
    let rotation = || {
        [angle(), angle(), angle()].prop_map(|degrees| {
            let [yaw, bank, pitch] = degrees.map(f32::to_radians);
            Quat::from_yaw(yaw) * Quat::from_bank(bank) * Quat::from_pitch(pitch)
        })
    };
    let vector = prop::array::uniform3(-99i8..99).prop_map(|v| Vec3::from_array(v.map(f32::from)) / 8.0);
    prop::collection::vec((0..4usize, vector, [rotation(), rotation(), rotation()]), 2..12).prop_map(
        |parts| {
            let mut skeleton = Skeleton::default();
            for (index, &(climb, offset, _)) in parts.iter().enumerate() {
                let parent =
                    index.checked_sub(1).and_then(|last| skeleton.lineage(last).take(climb + 1).last());
                parent.inspect(|&parent| skeleton.joints[parent].tip = None);
                let own = if index == 0 { Vec3::ZERO } else { offset };
                skeleton.joints.push(Joint {
                    name: format!("j{index}"),
                    parent,
                    offset: own,
                    tip: Some(offset),
                });
            }
            let frame = |frame: usize| {
                parts.iter().map(move |part| Transform { position: part.1, rotation: part.2[frame] })
            };
            Capture { skeleton, frame_time: 1.0 / 60.0, poses: (0..3).flat_map(frame).collect() }
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_written_reads_back_here_and_in_bvh_anim(capture in any_capture()) {
        let text = write(&capture).unwrap();
        assert_alike(&parse_bvh(&text).unwrap(), &capture);
        assert_alike(&read_independently(&text), &capture);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn a_damaged_file_gives_an_error_or_a_sound_capture(text in mutated(BVH)) {
        prop_assert!(parse_bvh(&text).map_or(true, |capture| is_sound(&capture)));
    }
}

#[test]
#[ignore = "needs the captures in $SUREFOOT_SHARED/mocap"]
fn files_from_many_exporters_all_read() {
    for folder in ["cmu", "accad", "other"] {
        let entries = std::fs::read_dir(folder_from("SUREFOOT_SHARED").join("mocap").join(folder)).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "bvh"));
        assert!(!paths.is_empty(), "{folder} holds no BVH");
        for path in paths {
            assert!(is_sound(&read_bvh(&path).unwrap()), "{}", path.display());
        }
    }
}

#[test]
#[ignore = "needs the CMU captures in $SUREFOOT_DATA"]
fn a_real_capture_reads_as_it_does_in_bvh_anim() {
    let path = folder_from("SUREFOOT_DATA").join("104_02.bvh");
    assert_alike(&read_bvh(&path).unwrap(), &read_independently(&std::fs::read_to_string(&path).unwrap()));
}
