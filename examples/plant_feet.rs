//! Plants the feet of an animation that Surefoot did not make.
//!
//! `cargo run --example plant_feet --no-default-features`
//!
//! The walk is written out by hand, as a game might have it, and its pelvis is moved a fifth too fast for its legs.

use std::f32::consts::PI;

use surefoot::{Bone, FootPlanter, Transform, plant_feet};

const FRAMES: usize = 240;
const FRAMES_PER_SECOND: f32 = 60.0;
/// Of the cycle, in frames; a foot is down for the first [`STANCE`] of them.
const CYCLE: usize = 66;
const STANCE: usize = 40;
// Metres.
const THIGH: f32 = 0.44;
const STRIDE: f32 = 0.56;
const HIP_OVER_ANKLE: f32 = 0.81;

/// Name, parent and offset.
const BONES: [(&str, Option<usize>, [f32; 3]); 19] = [
    ("Hips", None, [0.0; 3]),
    ("LeftUpLeg", Some(0), [0.09, -0.05, 0.0]),
    ("LeftLeg", Some(1), [0.0, -THIGH, 0.0]),
    ("LeftFoot", Some(2), [0.0, -THIGH, 0.0]),
    ("LeftToeBase", Some(3), [0.0, -0.06, 0.14]),
    ("RightUpLeg", Some(0), [-0.09, -0.05, 0.0]),
    ("RightLeg", Some(5), [0.0, -THIGH, 0.0]),
    ("RightFoot", Some(6), [0.0, -THIGH, 0.0]),
    ("RightToeBase", Some(7), [0.0, -0.06, 0.14]),
    ("Spine", Some(0), [0.0, 0.1, 0.0]),
    ("Chest", Some(9), [0.0, 0.25, 0.0]),
    ("Neck", Some(10), [0.0, 0.2, 0.0]),
    ("Head", Some(11), [0.0, 0.1, 0.0]),
    ("LeftArm", Some(10), [0.19, 0.14, 0.0]),
    ("RightArm", Some(10), [-0.19, 0.14, 0.0]),
    ("LeftForeArm", Some(13), [0.0, -0.29, 0.0]),
    ("RightForeArm", Some(14), [0.0, -0.29, 0.0]),
    ("LeftHand", Some(15), [0.0, -0.26, 0.0]),
    ("RightHand", Some(16), [0.0, -0.26, 0.0]),
];
const LEFT_HIP: usize = 1;
const RIGHT_HIP: usize = 5;

fn main() -> surefoot::Result<()> {
    let skeleton = BONES.map(|(name, parent, offset)| Bone::new(name, parent, offset));
    let mut poses: Vec<Transform> = (0..FRAMES).flat_map(pose).collect();
    println!("As animated, the left foot slides {:.1} mm in a step.", slide(&poses));
    println!("Planted frame by frame, it slides {:.1} mm.", slide(&live(&skeleton, poses.clone(), 0.0)?));
    plant_feet(&skeleton, &mut poses, FRAMES_PER_SECOND)?;
    println!("Planted all at once, it slides {:.1} mm.", slide(&poses));
    Ok(())
}

/// As a game would do it, on ground that rises by this `slope` along Z.
fn live(skeleton: &[Bone], mut poses: Vec<Transform>, slope: f32) -> surefoot::Result<Vec<Transform>> {
    let mut planter = FootPlanter::new(skeleton, &rest())?;
    let root = Transform { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };
    for pose in poses.chunks_mut(BONES.len()) {
        planter.plant(pose, root, 1.0 / FRAMES_PER_SECOND, None, |[_, _, z]| slope * z)?;
    }
    Ok(poses)
}

fn rest() -> [Transform; BONES.len()] {
    BONES.map(|(.., position)| Transform { position, rotation: [0.0, 0.0, 0.0, 1.0] })
}

/// Every bone relative to its parent.
fn pose(frame: usize) -> [Transform; BONES.len()] {
    let mut pose = rest();
    pose[0].position = [0.0, HIP_OVER_ANKLE + 0.13, 1.2 * STRIDE * frame as f32 / STANCE as f32];
    for (hip, time) in [(LEFT_HIP, frame % CYCLE), (RIGHT_HIP, (frame + CYCLE / 2) % CYCLE)] {
        let swing = time.saturating_sub(STANCE) as f32 / (CYCLE - STANCE) as f32;
        let back =
            time as f32 / STANCE as f32 - CYCLE as f32 / STANCE as f32 * swing * swing * (3.0 - 2.0 * swing);
        let (ahead, down) = (STRIDE * (0.5 - back), HIP_OVER_ANKLE - 0.09 * (PI * swing).sin());
        let (lean, bend) = ((-ahead).atan2(down), (ahead.hypot(down) / (2.0 * THIGH)).acos());
        for (bone, pitch) in pose[hip..].iter_mut().zip([lean - bend, 2.0 * bend, -lean - bend]) {
            bone.rotation = [(pitch / 2.0).sin(), 0.0, 0.0, (pitch / 2.0).cos()];
        }
    }
    pose
}

/// The millimetres that the left toes move, forwards, while they are down in the second cycle.
fn slide(poses: &[Transform]) -> f32 {
    1000.0 * (toes(poses, CYCLE + STANCE - 3)[2] - toes(poses, CYCLE + 3)[2]).abs()
}

fn toes(poses: &[Transform], frame: usize) -> [f32; 3] {
    let leg = poses[frame * BONES.len()..][..LEFT_HIP + 4].iter();
    leg.rev().fold([0.0; 3], |point, bone| carry(bone, point))
}

/// Takes a point from a bone's space to its parent's.
fn carry(&Transform { position, rotation: [x, y, z, w] }: &Transform, point: [f32; 3]) -> [f32; 3] {
    let cross = |[a, b, c]: [f32; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let (once, twice) = (cross(point), cross(cross(point)));
    std::array::from_fn(|axis| position[axis] + point[axis] + 2.0 * (w * once[axis] + twice[axis]))
}

#[test]
fn planting_takes_out_the_slide_and_leaves_the_upper_body() {
    let skeleton = BONES.map(|(name, parent, offset)| Bone::new(name, parent, offset));
    let animated: Vec<Transform> = (0..FRAMES).flat_map(pose).collect();
    let mut planted = animated.clone();
    plant_feet(&skeleton, &mut planted, FRAMES_PER_SECOND).unwrap();
    assert!(slide(&animated) > 80.0 && slide(&planted) < 2.0, "{} mm", slide(&planted));
    let upper = |poses: &[Transform]| -> Vec<_> {
        poses.chunks(BONES.len()).map(|pose| pose[9..].to_vec()).collect()
    };
    assert!(upper(&animated) == upper(&planted));
}

#[test]
fn frame_by_frame_the_feet_hold_on_level_ground_and_on_a_slope() {
    let skeleton = BONES.map(|(name, parent, offset)| Bone::new(name, parent, offset));
    for slope in [0.0, 0.15, -0.15] {
        let planted = live(&skeleton, (0..FRAMES).flat_map(pose).collect(), slope).unwrap();
        let [_, y, z] = toes(&planted, CYCLE + STANCE / 2);
        assert!(
            slide(&planted) < 5.0 && (y - slope * z - 0.021).abs() < 0.003,
            "{slope}: {} mm, at {y}",
            slide(&planted)
        );
    }
}
