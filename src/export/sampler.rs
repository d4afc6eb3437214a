//! One walker's poses at the frames of a shot.

use std::io;
use std::ops::Range;

use super::shot::Shot;
use crate::frame::{Frame, Record, local_pose};
use crate::math::Transform;
use crate::run::Lifetime;
use crate::stage::{Member, Stage};

/// Room for two poses, which a thread uses for one walker after another.
pub type Poses = [Vec<Transform>; 2];

pub struct Sampler {
    pub member: Member,
    /// The shot's frames in which it is present.
    pub frames: Range<usize>,
    /// From the frame before.
    previous: Option<Record>,
}

impl Sampler {
    /// For those of the `walkers` whom a frame of the shot shows.
    pub fn each(stage: &Stage, shot: &Shot, walkers: &[Lifetime]) -> Vec<Self> {
        let sampler = |life: &Lifetime| Self {
            member: *stage.member(life.id),
            frames: shot.frames_within(life.frames),
            previous: None,
        };
        walkers.iter().map(sampler).filter(|sampler| !sampler.frames.is_empty()).collect()
    }

    /// Hands `take` the pose, relative to each parent, at each of the shot's frames since the run's last.
    pub fn push(
        &mut self,
        (stage, shot): (&Stage, &Shot),
        frame: &Frame,
        [pose, earlier]: &mut Poses,
        mut take: impl FnMut(&[Transform]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(record) = frame.find(self.member.id) else { return Ok(()) };
        let (set, previous) = (stage.set(&self.member), self.previous.replace(*record));
        let evaluate = |record: &Record, pose: &mut Vec<Transform>| {
            pose.resize(set.rig.skeleton.joints.len(), Transform::IDENTITY);
            local_pose(set, &self.member, record, pose);
        };
        let shares = shot.frames_up_to(frame.index).zip(shot.shares_up_to(frame.index));
        for (_, share) in shares.filter(|(index, _)| self.frames.contains(index)) {
            evaluate(record, pose);
            if let Some(previous) = previous.as_ref().filter(|_| share < 1.0) {
                evaluate(previous, earlier);
                pose.iter_mut().zip(&*earlier).for_each(|(now, then)| *now = then.mix(*now, share));
            }
            take(pose)?;
        }
        Ok(())
    }
}
