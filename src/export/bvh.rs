//! One BVH file for each walker, with the ground and the cast beside them.

use std::sync::Arc;

use rayon::prelude::*;

use super::folder::{Appender, Folder, Target};
use super::sampler::{Sampler, sample};
use super::shot::Shot;
use super::sink::Export;
use super::{cast, terrain};
use crate::error::Result;
use crate::frame::Frame;
use crate::import::BvhWriter;
use crate::run::Lifetime;
use crate::stage::{Member, Stage};

pub struct BvhExport {
    stage: Arc<Stage>,
    shot: Shot,
    tracks: Vec<Track>,
    folder: Folder,
}

struct Track {
    sampler: Sampler,
    writer: BvhWriter<Appender>,
}

impl AsMut<Sampler> for Track {
    fn as_mut(&mut self) -> &mut Sampler {
        &mut self.sampler
    }
}

fn file_name(member: &Member) -> String {
    cast::name(member) + ".bvh"
}

fn is_file_name(name: &str) -> bool {
    let id = name.strip_prefix("agent_").and_then(|rest| rest.strip_suffix(".bvh"));
    id.is_some_and(|id| id.len() >= 5 && id.bytes().all(|digit| digit.is_ascii_digit()))
}

impl BvhExport {
    /// Begins to export those of the `walkers` whom a frame of the shot shows.
    pub fn create(target: Target, stage: Arc<Stage>, shot: Shot, walkers: &[Lifetime]) -> Result<Self> {
        let samplers = Sampler::each(&stage, &shot, walkers);
        let names: Vec<_> = samplers.iter().map(|sampler| file_name(&sampler.member)).collect();
        let folder = Folder::prepare(target, &names, is_file_name)?;
        let track = |sampler: Sampler| {
            let (member, frames) = (sampler.member, &sampler.frames);
            let mut skeleton = stage.set(&member).rig.skeleton.clone();
            for joint in &mut skeleton.joints {
                joint.offset = joint.offset * member.scale;
                joint.tip = joint.tip.map(|tip| tip * member.scale);
            }
            let name = file_name(&member);
            let out = folder.appender(&name);
            let writer = BvhWriter::new(out, &skeleton, frames.len(), (1.0 / shot.fps) as f32)
                .map_err(|error| folder.failure(&name, &error))?;
            Ok(Track { sampler, writer: writer.with_origin(stage.exported_origin().unwrap_or_default()) })
        };
        let tracks = samplers.into_par_iter().map(track).collect::<Result<_>>()?;
        Ok(Self { stage, shot, tracks, folder })
    }
}

impl Export for BvhExport {
    fn walkers(&self) -> usize {
        self.tracks.len()
    }

    fn push(&mut self, frame: &Frame) -> Result<()> {
        sample(&mut self.tracks, (&self.stage, &self.shot), frame, |Track { sampler, writer }, poses| {
            writer
                .write_poses(poses)
                .map_err(|error| self.folder.failure(&file_name(&sampler.member), &error))
        })
    }

    fn finish(self: Box<Self>) -> Result<usize> {
        let Self { stage, shot, folder, tracks } = *self;
        let walkers = tracks.iter().map(|track| (&track.sampler, file_name(&track.sampler.member)));
        folder.write(cast::FILE, |out| cast::write(&stage, &shot, walkers, out))?;
        folder.write(terrain::FILE, |out| match &stage.venue {
            Some(venue) => terrain::write_set(&venue.mesh, |at| stage.exported(at), out),
            None => terrain::write_obj(&stage.terrain, |at| stage.exported(at), out),
        })?;
        tracks.into_iter().try_for_each(|track| {
            track
                .writer
                .finish()
                .map(drop)
                .map_err(|error| folder.failure(&file_name(&track.sampler.member), &error))
        })?;
        folder.commit()
    }
}
