//! One BVH file for each walker, with the ground and the cast beside them.

use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::{Appender, Folder};
use super::{Export, Shot, cast, terrain};
use crate::bake::ActionSet;
use crate::capture::BvhWriter;
use crate::crowd::{Frame, Member, Record, Stage, local_pose};
use crate::error::Result;
use crate::math::Transform;
use crate::run::Lifetime;

/// The text that waits to be written, over all walkers, unless that leaves each too little.
const BUFFERED_BYTES: usize = 64 << 20;

pub struct BvhExport {
    stage: Arc<Stage>,
    shot: Shot,
    // Before the folder, since a dropped track still writes what it has buffered.
    tracks: Vec<Track>,
    folder: Folder,
}

struct Track {
    member: Member,
    /// The shot's frames in which it is present.
    frames: Range<usize>,
    writer: BvhWriter<BufWriter<Appender>>,
    /// From the frame before.
    previous: Option<Record>,
}

fn file_name(member: &Member) -> String {
    format!("agent_{:05}.bvh", member.id)
}

fn is_file_name(name: &str) -> bool {
    let id = name.strip_prefix("agent_").and_then(|rest| rest.strip_suffix(".bvh"));
    id.is_some_and(|id| id.len() >= 5 && id.bytes().all(|digit| digit.is_ascii_digit()))
}

impl BvhExport {
    /// Begins to export those of the `walkers` whom a frame of the shot shows.
    pub fn create(path: &Path, stage: Arc<Stage>, shot: Shot, walkers: &[Lifetime]) -> Result<Self> {
        let part = |life: &Lifetime| (*stage.member(life.id), shot.frames_within(life.frames));
        let parts: Vec<_> = walkers.iter().map(part).filter(|(_, frames)| !frames.is_empty()).collect();
        let names = parts.iter().map(|(member, _)| file_name(member)).collect();
        let folder = Folder::prepare(path, &names, is_file_name)?;
        let buffer = (BUFFERED_BYTES / parts.len().max(1)).clamp(4 << 10, 64 << 10);
        let track = |(member, frames): (Member, Range<usize>)| {
            let mut skeleton = stage.set(&member).rig.skeleton.clone();
            for joint in &mut skeleton.joints {
                joint.offset = joint.offset * member.scale;
                joint.tip = joint.tip.map(|tip| tip * member.scale);
            }
            let name = file_name(&member);
            let out = BufWriter::with_capacity(buffer, folder.appender(&name));
            let writer = BvhWriter::new(out, &skeleton, frames.len(), (1.0 / shot.fps) as f32)
                .map_err(|error| folder.failure(&name, &error))?;
            Ok(Track { member, frames, writer, previous: None })
        };
        let tracks = parts.into_par_iter().map(track).collect::<Result<_>>()?;
        Ok(Self { stage, shot, tracks, folder })
    }
}

impl Export for BvhExport {
    fn walkers(&self) -> usize {
        self.tracks.len()
    }

    fn push(&mut self, frame: &Frame) -> Result<()> {
        let shares: Vec<_> =
            self.shot.frames_up_to(frame.index).zip(self.shot.shares_up_to(frame.index)).collect();
        self.tracks.par_iter_mut().try_for_each_init(Default::default, |poses, track| {
            let Some(record) = frame.find(track.member.id) else { return Ok(()) };
            track
                .push(self.stage.set(&track.member), record, &shares, poses)
                .map_err(|error| self.folder.failure(&file_name(&track.member), &error))
        })
    }

    fn finish(self: Box<Self>) -> Result<usize> {
        let Self { stage, shot, folder, tracks } = *self;
        let walkers =
            tracks.iter().map(|track| (track.member, track.frames.clone(), file_name(&track.member)));
        folder.write(cast::FILE, |out| cast::write(&stage, &shot, walkers, out))?;
        folder.write("terrain.obj", |out| terrain::write_obj(&stage.terrain, out))?;
        tracks.into_par_iter().try_for_each(|track| {
            track.writer.finish().map(drop).map_err(|error| folder.failure(&file_name(&track.member), &error))
        })?;
        folder.commit()
    }
}

impl Track {
    fn push(
        &mut self,
        set: &ActionSet,
        record: &Record,
        shares: &[(usize, f32)],
        [pose, earlier]: &mut [Vec<Transform>; 2],
    ) -> io::Result<()> {
        pose.resize(set.rig.skeleton.joints.len(), Transform::IDENTITY);
        earlier.resize(pose.len(), Transform::IDENTITY);
        let previous = self.previous.replace(*record);
        let evaluate = |record: &Record, pose: &mut [Transform]| {
            local_pose(set, &self.member, &record.motion(), &record.body(), pose);
        };
        for (_, share) in shares.iter().copied().filter(|(index, _)| self.frames.contains(index)) {
            evaluate(record, pose);
            if let Some(previous) = previous.as_ref().filter(|_| share < 1.0) {
                evaluate(previous, earlier);
                pose.iter_mut().zip(&*earlier).for_each(|(now, then)| *now = then.mix(*now, share));
            }
            self.writer.write_pose(pose)?;
        }
        Ok(())
    }
}
