//! A live crowd.

use std::sync::Arc;

use rand::RngExt;
use rayon::prelude::*;

use super::cast::Draw;
use super::steering::{CHUNK, Steering};
use super::{Frame, Gait, Member, Planting, Record, Root, Stage};
use crate::math::TICK_RATE;

/// Unseen ticks in which roots get under way, and then as many in which their gaits do, so that the first
/// frame shows a living crowd.
const WARM_UP: u32 = 3 * TICK_RATE / 2;

/// The simulation. It runs on the current rayon pool, and gives the same bits on any number of threads.
pub struct Crowd {
    stage: Arc<Stage>,
    steering: Steering,
    gaits: Vec<Gait>,
    planting: Planting,
    frame: Frame,
}

impl Crowd {
    /// A crowd at frame 0.
    pub fn new(stage: Arc<Stage>) -> Self {
        let mut steering = Steering::new(&stage);
        (0..WARM_UP).for_each(|_| steering.tick(&stage));
        // Gaits that had set off together would march in step.
        let gait = |(member, root): (&Member, &Root)| {
            Gait::new(
                &stage.set,
                member,
                root,
                &stage.terrain,
                Draw::Phase.stream(stage.scene.seed, member.id).random(),
            )
        };
        let mut crowd = Self {
            gaits: stage.cast.iter().zip(&steering.roots).map(gait).collect(),
            planting: Planting::new(stage.scene.feet, stage.cast.len()),
            frame: Frame {
                index: 0,
                records: stage.cast.iter().map(|member| Record::new(member.id)).collect(),
            },
            steering,
            stage,
        };
        for _ in 0..WARM_UP {
            crowd.steering.tick(&crowd.stage);
            crowd.pose();
        }
        // Planting begins at frame 0, as it must when it is replayed from a run.
        crowd.plant();
        crowd
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Moves on by one frame.
    pub fn tick(&mut self) {
        self.frame.index += 1;
        self.steering.tick(&self.stage);
        self.pose();
        self.plant();
    }

    fn pose(&mut self) {
        let Stage { set, cast, terrain, .. } = &*self.stage;
        let Steering { roots, senses, .. } = &self.steering;
        let walkers = (&mut self.frame.records, &mut self.gaits, roots, senses, cast).into_par_iter();
        walkers.with_min_len(CHUNK).for_each(|(record, gait, root, senses, member)| {
            record.set_motion(gait.advance(set, member, root, terrain));
            record.set_senses(&senses.to_array());
        });
    }

    fn plant(&mut self) {
        self.planting.apply(&self.stage, &mut self.frame);
    }
}
