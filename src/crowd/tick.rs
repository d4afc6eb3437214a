//! A live crowd.

use std::sync::Arc;

use rand::RngExt;
use rayon::prelude::*;

use super::cast::Draw;
use super::steering::{CHUNK, Steering};
use super::{Frame, Gait, Member, Planting, Record, Roll, Root, Stage, Traffic};
use crate::math::{DT, TICK_RATE};

/// The unseen ticks that a gait takes to get into its stride.
const RUN_UP: u32 = 3 * TICK_RATE / 2;

/// The simulation. It runs on the current rayon pool, and gives the same bits on any number of threads.
pub struct Crowd {
    stage: Arc<Stage>,
    traffic: Traffic,
    /// One for each of the traffic. Even a hidden walker's brain senses what its body does.
    gaits: Vec<Gait>,
    /// Those who are not hidden, and so have a record, and the slot of each in the traffic.
    shown: Roll,
    slots: Vec<usize>,
    planting: Planting,
    frame: Frame,
}

impl Crowd {
    /// A crowd at frame 0.
    pub fn new(stage: Arc<Stage>) -> Self {
        let warm_up = (stage.scene.warm_up * TICK_RATE as f32 + 0.5) as u32;
        // Only the end of a warm-up needs bodies.
        let embodied = warm_up.min(RUN_UP);
        let mut traffic = Traffic::new(&stage);
        (embodied..warm_up).for_each(|_| _ = traffic.tick(&stage));
        let planting = Planting::new(stage.scene.feet);
        let (shown, slots, gaits, frame) = Default::default();
        traffic.roll.forget();
        let mut crowd = Self { stage, traffic, gaits, shown, slots, planting, frame };
        crowd.embody();
        crowd.pose();
        for _ in 0..embodied {
            crowd.walk();
            crowd.pose();
        }
        crowd.record();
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
        self.walk();
        self.pose();
        self.record();
        self.plant();
    }

    fn walk(&mut self) {
        if self.traffic.tick(&self.stage) {
            self.embody();
        }
    }

    /// Gives newcomers a gait and a record, and takes away those of walkers who have left.
    fn embody(&mut self) {
        let (stage, Traffic { roll, steering, .. }) = (&*self.stage, &self.traffic);
        let ids = roll.ids();
        let root = |id| &steering.roots[ids.partition_point(|&other| other < id)];
        roll.follow(&mut self.gaits, |id| gait(stage, stage.member(id), root(id)));
        self.slots.clear();
        self.slots.extend((0..ids.len()).filter(|&slot| !stage.member(ids[slot]).hidden));
        self.shown.call(self.slots.iter().map(|&slot| ids[slot]));
        self.shown.follow(&mut self.frame.records, Record::new);
    }

    fn pose(&mut self) {
        let stage = &*self.stage;
        let Traffic { roll, steering: Steering { roots, minds, .. }, .. } = &mut self.traffic;
        let walkers = (&mut self.gaits, minds, &*roots, roll.ids()).into_par_iter();
        walkers.with_min_len(CHUNK).for_each(|(gait, mind, root, &id)| {
            let member = stage.member(id);
            gait.ask_for(mind.expression.gesture);
            mind.feel(gait.advance(stage.set(member), member, root, &stage.terrain).action);
        });
    }

    fn record(&mut self) {
        let Traffic { errands, steering: Steering { senses, minds, .. }, .. } = &self.traffic;
        let walkers = (&mut self.frame.records, &self.slots).into_par_iter();
        walkers.with_min_len(4 * CHUNK).for_each(|(record, &slot)| {
            record.set_motion(*self.gaits[slot].motion());
            record.set_tint(minds[slot].expression.tint);
            record.set_purpose(errands[slot].purpose());
            record.set_senses(&senses[slot].to_array());
        });
    }

    fn plant(&mut self) {
        self.planting.apply(&self.stage, &mut self.frame);
    }
}

/// A walker from a source enters in its stride, as if it had been walking straight ahead.
fn gait(stage: &Stage, member: &Member, root: &Root) -> Gait {
    let run_up = if member.due.is_some() && !root.is_halting() { RUN_UP } else { 0 };
    let earlier = |ticks: u32| {
        let mut root = *root;
        root.place.position -= root.world_velocity() * (ticks as f32 * DT);
        root
    };
    let set = stage.set(member);
    // Gaits that had set off together would march in step.
    let mut gait =
        Gait::new(set, member, &earlier(run_up), &stage.terrain, Draw::Phase.stream(member.seed).random());
    (1..run_up).rev().for_each(|ticks| _ = gait.advance(set, member, &earlier(ticks), &stage.terrain));
    gait
}
