//! Walkers' poses at the frames of a shot.

use std::ops::Range;

use rayon::prelude::*;

use super::shot::Shot;
use crate::error::Result;
use crate::frame::{BLOCK, Frame, Record, local_poses};
use crate::math::{Transform, WIDEST};
use crate::run::Lifetime;
use crate::stage::{Member, Stage};

/// Walkers whom a thread takes at a time.
const SHARE: usize = 16;

/// A walker's records wait here, and are posed and written many at a time. Going from walker to walker in every frame
/// would keep nothing of theirs in the cache.
pub struct Sampler {
    pub member: Member,
    /// The shot's frames in which it is present.
    pub frames: Range<usize>,
    /// Those that the `moments` need, and then the latest.
    records: Vec<Record>,
    /// For each frame of the shot that waits: one of the `records`, and the share of the way to it from the one before.
    moments: Vec<(usize, f32)>,
}

impl Sampler {
    /// For those of the `walkers` whom a frame of the shot shows.
    pub fn each(stage: &Stage, shot: &Shot, walkers: &[Lifetime]) -> Vec<Self> {
        let sampler = |life: &Lifetime| Self {
            member: *stage.member(life.id),
            frames: shot.frames_within(life.frames),
            records: Vec::new(),
            moments: Vec::new(),
        };
        walkers.iter().map(sampler).filter(|sampler| !sampler.frames.is_empty()).collect()
    }

    /// Takes the walker's next `record`, and the shot's frames since its last, each with its share of the way.
    fn push(&mut self, record: &Record, due: &[(usize, f32)]) {
        let shares = due.iter().filter(|(index, _)| self.frames.contains(index)).map(|&(_, share)| share);
        let needs_the_last = self.moments.last().is_some_and(|&(at, _)| at + 1 == self.records.len());
        if !needs_the_last && shares.clone().all(|share| share >= 1.0) {
            self.records.pop();
        }
        self.moments.extend(shares.map(|share| (self.records.len(), share)));
        self.records.push(*record);
    }

    /// Replaces `poses` with those of the frames that wait. `posed` is room to work in.
    fn drain(&mut self, stage: &Stage, poses: &mut Vec<Transform>, posed: &mut Vec<Transform>) {
        local_poses(stage, &self.records, posed);
        let joints = posed.len() / self.records.len();
        let pose = |at: usize| &posed[at * joints..][..joints];
        poses.clear();
        for (at, share) in self.moments.drain(..) {
            match at.checked_sub(1).filter(|_| share < 1.0) {
                Some(before) => {
                    poses.extend(pose(before).iter().zip(pose(at)).map(|(from, &to)| from.mix(to, share)))
                }
                None => poses.extend_from_slice(pose(at)),
            }
        }
        self.records.drain(..self.records.len() - 1);
    }
}

/// How many records each of so many `walkers` may keep waiting: 64 MiB over all, unless that leaves each too few.
fn room_for_each(walkers: usize) -> usize {
    ((64 << 20) / size_of::<Record>() / walkers.max(1)).clamp(WIDEST, BLOCK) / WIDEST * WIDEST
}

/// Takes each frame of the run in turn. Now and then, and at a walker's last frame, it hands `take` a track with its poses
/// at the shot's frames since the last time. They have each joint relative to its parent.
pub fn sample<T: AsMut<Sampler> + Send>(
    tracks: &mut [T],
    (stage, shot): (&Stage, &Shot),
    frame: &Frame,
    take: impl Fn(&mut T, &[Transform]) -> Result<()> + Sync,
) -> Result<()> {
    let due: Vec<_> = shot.frames_up_to(frame.index).zip(shot.shares_up_to(frame.index)).collect();
    let room = room_for_each(tracks.len());
    tracks.par_chunks_mut(SHARE).try_for_each_init(
        <[Vec<Transform>; 2]>::default,
        |[poses, posed], tracks| {
            for track in tracks {
                let sampler = track.as_mut();
                let Some(record) = frame.find(sampler.member.id) else { continue };
                sampler.push(record, &due);
                let is_over = due.last().is_some_and(|&(index, _)| index + 1 >= sampler.frames.end);
                if sampler.records.len() >= room || is_over {
                    sampler.drain(stage, poses, posed);
                    sampler.records.shrink_to(if is_over { 0 } else { room });
                    take(track, poses)?;
                }
            }
            Ok(())
        },
    )
}
