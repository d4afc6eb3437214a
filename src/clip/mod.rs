//! Measuring and cleaning one capture as it is, on its own skeleton.

mod clean;
mod footwork;
mod info;
mod limb;
mod plot;
mod replay;

pub use clean::{Cleaning, Method, clean};
pub use info::Info;
pub use plot::plot;

use crate::bake::actor::{Actor, Frames, Known, STANDARD};
use crate::bake::{Take, travel};
use crate::error::{Error, Result};
use crate::math::{Transform, Vec3};

/// The most frames in a capture that is measured or cleaned.
const MAX_FRAMES: usize = 200_000;
/// Metres per second, in a walk.
const FASTEST_FOOT: f32 = 5.0;

/// A take as its standard joints, from the end of what it skips.
struct Followed {
    take: Take,
    actor: Actor,
    /// A walk on the spot goes somewhere in these.
    frames: Frames,
    /// What was added to each of them for that.
    travel: Vec<Vec3>,
    /// What would have to be added for the feet to hold the ground, in a take that travels but skates.
    grip: Vec<Vec3>,
    dt: f32,
}

impl Followed {
    fn new(take: &Take) -> Result<Self> {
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
