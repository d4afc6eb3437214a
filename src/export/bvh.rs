//! One BVH file for each walker, with the ground and the cast beside them.

use std::io::{self, BufWriter};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::{Appender, Folder};
use super::{Shot, cast, terrain};
use crate::bake::ActionSet;
use crate::capture::BvhWriter;
use crate::crowd::{Frame, Member, Record, Stage, local_pose};
use crate::error::Result;
use crate::math::Transform;

/// The text that waits to be written, over all walkers, unless that leaves each too little.
const BUFFERED_BYTES: usize = 64 << 20;

/// An export in progress. Dropping it leaves the folder as it was.
pub struct BvhExport {
    stage: Arc<Stage>,
    shot: Shot,
    // Before the folder, since a dropped track still writes what it has buffered.
    tracks: Vec<Track>,
    folder: Folder,
}

struct Track {
    member: Member,
    writer: BvhWriter<BufWriter<Appender>>,
    /// From the frame before.
    previous: Record,
}

fn file_name(member: &Member) -> String {
    format!("agent_{:05}.bvh", member.id)
}

fn is_file_name(name: &str) -> bool {
    let id = name.strip_prefix("agent_").and_then(|rest| rest.strip_suffix(".bvh"));
    id.is_some_and(|id| id.len() >= 5 && id.bytes().all(|digit| digit.is_ascii_digit()))
}

impl BvhExport {
    /// Begins to export the walkers whose ids are `chosen`.
    pub fn create(path: &Path, stage: Arc<Stage>, shot: Shot, chosen: impl Fn(u32) -> bool) -> Result<Self> {
        let members: Vec<Member> = stage.cast.iter().copied().filter(|member| chosen(member.id)).collect();
        let folder = Folder::prepare(path, &members.iter().map(file_name).collect(), is_file_name)?;
        let buffer = (BUFFERED_BYTES / members.len().max(1)).clamp(4 << 10, 64 << 10);
        let track = |member: Member| {
            let mut skeleton = stage.set.rig.skeleton.clone();
            for joint in &mut skeleton.joints {
                joint.offset = joint.offset * member.scale;
                joint.tip = joint.tip.map(|tip| tip * member.scale);
            }
            let name = file_name(&member);
            let out = BufWriter::with_capacity(buffer, folder.appender(&name));
            let writer = BvhWriter::new(out, &skeleton, shot.frames(), (1.0 / shot.fps) as f32)
                .map_err(|error| folder.failure(&name, &error))?;
            Ok(Track { member, writer, previous: Record::new(member.id) })
        };
        let tracks = members.into_par_iter().map(track).collect::<Result<_>>()?;
        Ok(Self { stage, shot, tracks, folder })
    }

    /// Takes each frame of the shot in turn.
    pub fn push(&mut self, frame: &Frame) -> Result<()> {
        let (set, shares) = (&self.stage.set, self.shot.shares_up_to(frame.index));
        let poses = || [(); 2].map(|()| set.rig.skeleton.rest_pose());
        self.tracks.par_iter_mut().try_for_each_init(poses, |poses, track| {
            track
                .push(set, &frame.records[track.member.id as usize], &shares, poses)
                .map_err(|error| self.folder.failure(&file_name(&track.member), &error))
        })
    }

    /// Puts the files in place. Returns how many walkers of an earlier export it removed.
    pub fn finish(self) -> Result<usize> {
        let Self { stage, shot, folder, tracks } = self;
        let walkers = tracks.iter().map(|track| (track.member, file_name(&track.member)));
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
        shares: &[f32],
        [pose, earlier]: &mut [Vec<Transform>; 2],
    ) -> io::Result<()> {
        let evaluate = |record: &Record, pose: &mut [Transform]| {
            local_pose(set, &self.member, &record.motion(), &record.body(), pose);
        };
        for &share in shares {
            evaluate(record, pose);
            if share < 1.0 {
                evaluate(&self.previous, earlier);
                pose.iter_mut().zip(&*earlier).for_each(|(now, then)| *now = then.mix(*now, share));
            }
            self.writer.write_pose(pose)?;
        }
        self.previous = *record;
        Ok(())
    }
}
