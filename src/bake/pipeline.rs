//! The stages of the bake, in order.

use super::builtin::add_builtin;
use super::extract::{Cutter, Upright};
use super::source::ClipSet;
use crate::anim::ActionSet;
use crate::error::Result;

/// Turns captures into actions.
pub fn bake(set: &ClipSet) -> Result<ActionSet> {
    let cutter = Cutter::new(set)?;
    let stands = cutter.stands()?;
    let rig = cutter.retarget.rig.clone();
    let upright = Upright::measure(rig.leg, &stands[0]);
    let mut clips = [cutter.clips(stands, &upright)?, cutter.gestures(&upright)?].concat();
    add_builtin(&rig, &mut clips);
    let ClipSet { name, synthetic, credit, .. } = set.clone();
    Ok(ActionSet { name, synthetic, credit, rig, figure: None, clips })
}
