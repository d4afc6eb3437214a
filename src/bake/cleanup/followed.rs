//! A take as its standard joints, and what a method of cleaning asks of each frame.

use crate::anim::STANDARD;
use crate::bake::analyse::travel;
use crate::bake::source::Take;
use crate::bake::source::actor::{Actor, Frames, Known};
use crate::error::{Error, Result};
use crate::math::{Quat, Transform, Vec3};

/// The most frames in a capture that is measured or cleaned.
pub const MAX_FRAMES: usize = 200_000;

/// Metres per second, in a walk.
pub const FASTEST_FOOT: f32 = 5.0;

/// A take as its standard joints, from the end of what it skips.
pub struct Followed {
    pub take: Take,
    pub actor: Actor,
    /// A walk on the spot goes somewhere in these.
    pub frames: Frames,
    /// What was added to each of them for that.
    pub travel: Vec<Vec3>,
    /// What would have to be added for the feet to hold the ground, in a take that travels but skates.
    pub grip: Vec<Vec3>,
    pub dt: f32,
}

impl Followed {
    pub fn new(take: &Take) -> Result<Self> {
        take.check(take)?;
        let count = take.capture.frames() - take.skip;
        if !(3..=MAX_FRAMES).contains(&count) {
            let cause =
                format!("steps can be found in 3 to {MAX_FRAMES} frames of motion, and it has {count}");
            return Err(Error::new(cause).in_file(&take.name));
        }
        let actor = Actor::measure(&[(&take.capture, take.skip)], &Known::default());
        let (actor, dt) = (actor.map_err(|error| error.in_file(&take.name))?, take.capture.frame_time);
        let mut frames = actor.follow(&take.capture, 0);
        // Where only the arms are cut, the legs are part of the motion from the first frame.
        let walks_on = |[a, b]: &[Vec<Transform>; 2]| {
            let ankles = STANDARD.roles.legs.map(|leg| leg.ankle);
            ankles.iter().all(|&ankle| (a[ankle].position - b[ankle].position).length() < FASTEST_FOOT * dt)
        };
        let skip = if frames[..=take.skip].array_windows().all(walks_on) { 0 } else { take.skip };
        frames.drain(..skip);
        let (take, none) = (Take { skip, ..take.clone() }, vec![Vec3::ZERO; frames.len()]);
        let missing = travel::missing(&frames, actor.leg, dt).unwrap_or_else(|| none.clone());
        let (travel, grip) =
            if travel::is_on_the_spot(&frames, actor.leg) { (missing, none) } else { (none, missing) };
        for (frame, &gone) in frames.iter_mut().zip(&travel) {
            frame.iter_mut().for_each(|joint| joint.position += gone);
        }
        Ok(Self { take, actor, frames, travel, grip, dt })
    }
}

/// What one frame is to become, in the space of the followed joints.
pub struct Goal {
    /// How far the whole body moves.
    pub shift: Vec3,
    /// Where each ankle then is and how its toes are turned, both with their captured axes.
    pub feet: Option<[(Transform, Quat); 2]>,
}
