//! From captures to the actions that walkers play.
//!
//! Each take is read as the standard joints, repaired, put in standard form, levelled, searched for steps and
//! given planted feet. The actions are then cut from it at steps, and mirrored.

mod action;
pub mod actor;
pub mod builtin;
mod cut;
mod cutter;
mod cycle;
mod find;
pub mod flat_foot;
pub mod footage;
mod gesture;
mod leg_fit;
pub mod performance;
mod repair;
mod retarget;
pub mod sets;
mod steps;
mod strip;
mod take;
mod tame;
#[cfg(test)]
mod tests;
pub mod travel;
mod upright;

pub use action::{ActionSet, Clip, ClipKind, KEYS_PER_STEP, Key, LIFT_OFF, locate};
pub use cutter::Cutter;
pub use find::find_actions;
pub use repair::pelvis_jumps;
pub use take::{ClipSet, Part, Take};
use upright::Upright;

use crate::error::Result;

/// Over all of a set's files, which are in memory together.
const MAX_FRAMES: usize = 1_000_000;

/// Turns captures into actions.
pub fn bake(set: &ClipSet) -> Result<ActionSet> {
    let cutter = Cutter::new(set)?;
    let stands = cutter.stands()?;
    let rig = cutter.retarget.rig.clone();
    let upright = Upright::measure(rig.leg, &stands[0]);
    let mut clips = [cutter.clips(stands, &upright)?, cutter.gestures(&upright)?].concat();
    gesture::add_builtin(&rig, &mut clips);
    let ClipSet { name, synthetic, credit, .. } = set.clone();
    Ok(ActionSet { name, synthetic, credit, rig, figure: None, clips })
}
