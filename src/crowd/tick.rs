//! A live crowd.

use std::sync::Arc;

use rayon::prelude::*;

use super::steering::{CHUNK, Steering};
use super::{Frame, Motion, Record, Stage};
use crate::math::TICK_RATE;

/// Unseen ticks in which walkers get under way, so that the first frame shows a living crowd.
const WARM_UP: u32 = 2 * TICK_RATE;

/// The simulation. It runs on the current rayon pool, and gives the same bits on any number of threads.
pub struct Crowd {
    stage: Arc<Stage>,
    steering: Steering,
    frame: Frame,
}

impl Crowd {
    /// A crowd at frame 0.
    pub fn new(stage: Arc<Stage>) -> Self {
        let records = stage.cast.iter().map(|member| Record::new(member.id)).collect();
        let mut crowd = Self { steering: Steering::new(&stage), frame: Frame { index: 0, records }, stage };
        (0..WARM_UP).for_each(|_| crowd.tick());
        crowd.frame.index = 0;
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
        self.steering.sense(&self.stage);
        self.steering.think(&self.stage);
        self.steering.avoid(&self.stage);
        self.steering.advance(&self.stage);
        self.pose();
    }

    fn pose(&mut self) {
        let walkers = (&mut self.frame.records, &self.steering.roots, &self.steering.senses).into_par_iter();
        walkers.with_min_len(CHUNK).for_each(|(record, root, senses)| {
            record.set_motion(Motion { root: root.place, ..Motion::default() });
            record.set_senses(&senses.to_array());
        });
    }
}
