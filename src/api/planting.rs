//! Planting the feet of a caller's own animation, a whole take at once.

use super::Transform;
use super::bones::{Bone, is_sound, skeleton_of};
use crate::anim::feet::offline::Factors;
use crate::bake::cleanup::{Cleaning, Method, clean};
use crate::bake::source::Take;
use crate::error::{Error, Result};
use crate::import::{Capture, Recording, check_size};
use crate::math;

/// Takes the slide out of the feet of any humanoid's motion, in place.
///
/// `poses` holds frame after frame, each with every bone of `skeleton` relative to its parent. The legs, the
/// unit, the up axis, the floor and the steps are all found from them. Only the legs and the position of the
/// pelvis change. `examples/plant_feet.rs` shows it at work.
///
/// [`FootPlanter`](super::FootPlanter) does it frame by frame.
///
/// # Errors
/// If the skeleton is no tree or has no two legs, a number is not finite, or `poses` is not three or more whole
/// frames. `poses` is then left as it was.
pub fn plant_feet(skeleton: &[Bone], poses: &mut [Transform], frames_per_second: f32) -> Result<()> {
    let (joints, order) = skeleton_of(skeleton)?;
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

    let capture = Capture {
        skeleton: joints,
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
