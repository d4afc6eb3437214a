//! The stages of the bake, in order.

use std::sync::LazyLock;

use super::builtin::{add_builtin, add_grips, add_sitting, add_stairs, clip_set};
use super::character::Legs;
use super::extract::Cutter;
use super::source::ClipSet;
use crate::anim::{ActionSet, Carriage, Clip, ClipKind, STRETCH};
use crate::error::Result;
use crate::math::Quat;

/// A built-in walk or run is borrowed if its speed is this many times beyond all of the actor's own.
const LACKING: f32 = 1.1 * STRETCH;

static BUILTIN: LazyLock<ActionSet> =
    LazyLock::new(|| own_actions(&clip_set()).expect("the built-in gait bakes"));

/// Turns captures into actions.
pub fn bake(set: &ClipSet) -> Result<ActionSet> {
    let mut actions = own_actions(set)?;
    if !set.synthetic {
        borrow_speeds(&mut actions);
    }
    add_builtin(&mut actions);
    add_stairs(&mut actions);
    add_sitting(&mut actions);
    add_grips(&mut actions);
    Ok(actions)
}

fn own_actions(set: &ClipSet) -> Result<ActionSet> {
    let cutter = Cutter::new(set)?;
    let ((clips, notes), rig) = (cutter.clips()?, cutter.retarget.rig);
    let carriage = Carriage::default();
    let (name, credit) = (set.name.clone(), set.credit.clone());
    let mut actions = ActionSet {
        name,
        synthetic: set.synthetic,
        credit,
        rig,
        figure: None,
        actor: None,
        clips,
        notes,
        carriage,
    };
    actions.prepare();
    Ok(actions)
}

/// Adds the built-in walks and runs that a `set` has nothing like, on its own legs and with its own carriage.
fn borrow_speeds(set: &mut ActionSet) {
    let legs = Legs::new(set.rig.leg, &BUILTIN, 0.0);
    let standard: Vec<_> =
        set.rig.skeleton.joints.iter().map(|joint| BUILTIN.rig.skeleton.find(&joint.name)).collect();
    let carried = |upper: &[Quat]| {
        let joints = standard.iter().zip(&set.carriage.rotations);
        joints.map(|(joint, &usual)| joint.map_or(usual, |joint| usual * upper[joint])).collect()
    };
    let is_lacking = |clip: &Clip| {
        let speed = clip.speed * legs.size.sqrt();
        let own = || set.clips_of(clip.kind).map(|(_, own)| own.speed);
        match clip.kind {
            ClipKind::Walk => own().all(|own| speed > own * LACKING),
            ClipKind::Run => own().all(|own| speed > own * LACKING) || own().all(|own| own > speed * LACKING),
            _ => false,
        }
    };
    let borrowed = |clip: &Clip| Clip {
        name: format!("built-in {}", clip.name),
        is_borrowed: true,
        ..legs.clip(clip, carried)
    };
    let clips: Vec<Clip> = BUILTIN.clips.iter().filter(|clip| is_lacking(clip)).map(borrowed).collect();
    for clip in clips {
        let faster = set.clips_of(clip.kind).find(|(_, other)| other.speed > clip.speed);
        set.clips.insert(faster.map_or(set.clips.len(), |(index, _)| index), clip);
    }
}
