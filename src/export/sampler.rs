//! Walkers' poses at the frames of a shot.

use std::ops::Range;

use rayon::prelude::*;

use super::shot::Shot;
use crate::error::Result;
use crate::frame::{Frame, Record, local_poses};
use crate::math::Transform;
use crate::run::Lifetime;
use crate::stage::{Member, Stage};

/// Walkers whom a thread poses together.
const SHARE: usize = 16;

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
}

/// Hands `take` each of the `tracks` with its pose, relative to each parent, at each of the shot's frames since the run's
/// last.
pub fn sample<T: AsMut<Sampler> + Send>(
    tracks: &mut [T],
    (stage, shot): (&Stage, &Shot),
    frame: &Frame,
    take: impl Fn(&mut T, &[Transform]) -> Result<()> + Sync,
) -> Result<()> {
    let shares: Vec<_> = shot.frames_up_to(frame.index).zip(shot.shares_up_to(frame.index)).collect();
    let mixes = shares.iter().any(|&(_, share)| share < 1.0);
    let room = <([Vec<Record>; 2], [Vec<Transform>; 3])>::default;
    tracks.par_chunks_mut(SHARE).try_for_each_init(
        room,
        |([records, before], [poses, earlier, mixed]), tracks| {
            records.clear();
            before.clear();
            let mut present = Vec::with_capacity(SHARE);
            for track in tracks {
                let sampler = track.as_mut();
                let Some(record) = frame.find(sampler.member.id) else { continue };
                let previous = sampler.previous.replace(*record);
                records.extend((!shares.is_empty()).then_some(record));
                before.extend(mixes.then(|| previous.unwrap_or(*record)));
                present.push((track, previous.is_none()));
            }
            local_poses(stage, records, poses);
            local_poses(stage, before, earlier);
            let mut joints = 0..0;
            for (track, is_new) in present {
                joints = joints.end..joints.end + stage.set(&track.as_mut().member).rig.skeleton.joints.len();
                let frames = track.as_mut().frames.clone();
                for &(_, share) in shares.iter().filter(|(index, _)| frames.contains(index)) {
                    if is_new || share >= 1.0 {
                        take(track, &poses[joints.clone()])?;
                    } else {
                        mixed.clear();
                        mixed.extend(joints.clone().map(|joint| earlier[joint].mix(poses[joint], share)));
                        take(track, mixed)?;
                    }
                }
            }
            Ok(())
        },
    )
}
