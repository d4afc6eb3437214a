//! Planting the feet of a caller's own animation.

use super::Transform;
use crate::anim::feet::offline::Factors;
use crate::anim::{Joint, MAX_JOINTS, Skeleton};
use crate::bake::cleanup::{Cleaning, Method, clean};
use crate::bake::source::Take;
use crate::error::{Error, Result};
use crate::import::{Capture, Recording, check_size};
use crate::math;
use crate::math::{Lanes, Vec3};

/// One joint of a skeleton, at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    name: String,
    parent: Option<usize>,
    offset: [f32; 3],
}

impl Bone {
    /// `parent` is the index of an earlier bone; only the first has none. `offset` is from that parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>, offset: [f32; 3]) -> Self {
        Self { name: name.into(), parent, offset }
    }
}

/// Takes the slide out of the feet of any humanoid's motion, in place.
///
/// `poses` holds frame after frame, each with every bone of `skeleton` relative to its parent. The legs, the
/// unit, the up axis, the floor and the steps are all found from them. Only the legs and the position of the
/// pelvis change. `examples/plant_feet.rs` shows it at work.
///
/// # Errors
/// If the skeleton is no tree or has no two legs, a number is not finite, or `poses` is not three or more whole
/// frames. `poses` is then left as it was.
pub fn plant_feet(skeleton: &[Bone], poses: &mut [Transform], frames_per_second: f32) -> Result<()> {
    let order = depth_first(skeleton)?;
    if !poses.len().is_multiple_of(order.len()) {
        return Err(Error::new(format!(
            "{} transforms are not whole frames of {} bones",
            poses.len(),
            order.len()
        )));
    }
    check_size(poses.len() / order.len(), order.len())?;
    let poses: &mut [math::Transform] = bytemuck::cast_slice_mut(poses);
    if let Some(at) = poses.iter().position(|pose| !is_sound(pose)) {
        let (frame, bone) = (at / order.len(), &skeleton[at % order.len()].name);
        return Err(Error::new(format!(
            "in frame {frame}, `{bone}` lacks a finite position or a unit quaternion"
        )));
    }
    if !(frames_per_second.is_finite() && frames_per_second > 0.0) {
        return Err(Error::new(format!("{frames_per_second} is no frame rate")));
    }

    let joint = |&bone: &usize| {
        let Bone { name, parent, offset } = &skeleton[bone];
        let parent = order.iter().position(|&other| Some(other) == *parent);
        Joint { name: name.clone(), parent, offset: Vec3::from_array(*offset), tip: None }
    };
    let capture = Capture {
        skeleton: Skeleton { joints: order.iter().map(joint).collect() },
        frame_time: 1.0 / frames_per_second,
        poses: poses.chunks(order.len()).flat_map(|frame| order.iter().map(|&bone| frame[bone])).collect(),
    };
    let take =
        Take::new("the animation".into(), Recording { animation: None, capture, warnings: Vec::new() });
    let cleaning = Cleaning { method: Method::Offline, root_scale: 1.0, factors: Factors::default() };
    let cleaned = clean(&take, &vec![[3, 3]; order.len()], cleaning)?;
    for (frame, own) in poses.chunks_mut(order.len()).enumerate() {
        order.iter().zip(cleaned.local(frame)).for_each(|(&bone, &local)| own[bone] = local);
    }
    Ok(())
}

fn is_sound(pose: &math::Transform) -> bool {
    pose.numbers().iter().all(|number| number.is_finite())
        && (pose.rotation.dot(pose.rotation) - 1.0).abs() < 0.01
}

/// The bones' indices in the order that a [`Skeleton`] has its joints.
fn depth_first(skeleton: &[Bone]) -> Result<Vec<usize>> {
    if !(1..=MAX_JOINTS).contains(&skeleton.len()) {
        return Err(Error::new(format!("a skeleton has 1 to {MAX_JOINTS} bones, not {}", skeleton.len())));
    }
    for (index, Bone { name, parent, offset }) in skeleton.iter().enumerate() {
        if parent.map_or(index > 0, |parent| parent >= index) {
            let error = Error::new(format!("`{name}` does not come after its parent"));
            return Err(error.mend("list the one root first, and every other bone after its parent"));
        } else if !offset.iter().all(|number| number.is_finite()) {
            return Err(Error::new(format!("the offset of `{name}` is not finite")));
        }
    }
    let (mut order, mut waiting) = (Vec::new(), vec![0]);
    while let Some(bone) = waiting.pop() {
        order.push(bone);
        waiting.extend((bone..skeleton.len()).rev().filter(|&child| skeleton[child].parent == Some(bone)));
    }
    Ok(order)
}
