//! The last pass of a tick: each walker's pelvis and legs, from its motion alone.

use rayon::prelude::*;

use super::{Body, Frame, Member, Motion, Roll, Stage};
use crate::bake::{ActionSet, Key};
use crate::feet::{Animation, FeetMode, Ground, Planter};
use crate::math::{Transform, Vec3};
use crate::rig::Side;

/// Walkers that a thread takes at a time.
const BATCH: usize = 32;

/// The state of every walker's feet.
///
/// It reads motions as they are recorded, so applied to a run's frames it gives the bits of a live crowd.
#[derive(Clone, Debug)]
pub struct Planting {
    mode: FeetMode,
    roll: Roll,
    planters: Vec<Planter>,
}

impl Planting {
    pub fn new(mode: FeetMode) -> Self {
        Self { mode, roll: Roll::default(), planters: Vec::new() }
    }

    /// Solves the body of every record. Frames must come in order.
    pub fn apply(&mut self, stage: &Stage, frame: &mut Frame) {
        self.roll.call(frame.ids());
        self.roll.follow(&mut self.planters, |_| Planter::new(self.mode));
        let walkers = self.planters.par_iter_mut().zip(&mut frame.records);
        walkers.with_min_len(BATCH).for_each(|(planter, record)| {
            let member = stage.member(record.id);
            let animation = animate(stage.set(member), member, &record.motion(), &stage.terrain);
            record.set_body(planter.plant(&animation, &stage.terrain));
        });
    }
}

/// The body before inverse kinematics.
pub fn unplanted(stage: &Stage, member: &Member, motion: &Motion) -> Body {
    animate(stage.set(member), member, motion, &stage.terrain).body()
}

/// Blends the lower body, sizes it, leans it and stands it on the ground.
pub fn animate(set: &ActionSet, member: &Member, motion: &Motion, ground: &impl Ground) -> Animation {
    let mut key = Key::ZERO;
    for layer in motion.layers.iter().filter(|layer| layer.weight > 0.0) {
        let clip = &set.clips[layer.clip];
        let (index, share) = clip.locate(layer.time);
        key = key
            .plus(&clip.keys[index], layer.weight * (1.0 - share))
            .plus(&clip.keys[index + 1], layer.weight * share);
    }
    let Key { pelvis, mut legs, mut feet, .. } = key.normalized();
    // The legs have no part in a forward lean.
    let tilt = motion.lean.pelvis_tilt();
    for (leg, track) in legs.iter_mut().zip(&mut feet) {
        leg.hip = tilt.inverse() * leg.hip;
        track.air = track.air * member.scale;
    }
    Animation {
        root: motion.root,
        shape: set.rig.leg.scaled(member.scale),
        pelvis: Transform {
            position: pelvis.position * member.scale + Vec3::Y * ground.height(motion.root.position),
            rotation: motion.lean.pelvis(pelvis.rotation),
        },
        legs,
        tracks: feet,
        footings: motion.footings,
        landing_room: motion.landing_room,
        swings: Side::BOTH.map(|side| motion.swing(side)),
    }
}
