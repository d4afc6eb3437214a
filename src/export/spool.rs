//! Poses come frame after frame, and scene formats want them walker after walker. They wait on the disk between.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{cast_slice, cast_slice_mut};

use super::folder::{Folder, Target};
use super::picture::Picture;
use super::prototypes::{Prototypes, Puppet};
use super::sampler::{Sampler, sample};
use super::shot::Shot;
use super::sink::Export;
use crate::error::Result;
use crate::frame::Frame;
use crate::math::{Quat, Transform, Vec3};
use crate::run::Lifetime;
use crate::stage::Stage;

/// A format that holds a whole crowd with its meshes.
#[derive(Clone, Copy)]
pub struct SceneFormat {
    /// The file that users open.
    pub(super) file: &'static str,
    /// Refuses, before any frame is simulated, what the format could not hold.
    pub(super) check: fn(&Spool) -> Result<()>,
    pub(super) write: fn(&Spool) -> Result<()>,
}

pub struct Spool {
    pub(super) stage: Arc<Stage>,
    pub(super) shot: Shot,
    pub(super) picture: Picture,
    pub(super) prototypes: Prototypes,
    pub(super) tracks: Vec<Track>,
    pub(super) folder: Folder,
    format: SceneFormat,
    file: Mutex<File>,
}

pub(super) struct Track {
    pub sampler: Sampler,
    puppet: usize,
    /// Where its rows begin in the file, and where the next will go.
    start: u64,
    next: u64,
}

/// One walker through all its frames.
pub(super) struct Curves {
    /// Of its origin, which is under the pelvis.
    pub path: Vec<Vec3>,
    /// Frame after frame, those of the puppet's moving joints. None is the far side of the one before it.
    pub rotations: Vec<Quat>,
}

impl Spool {
    /// Begins to export those of the `walkers` whom a frame of the shot shows.
    pub fn create(
        target: Target,
        stage: Arc<Stage>,
        (shot, picture): (Shot, Picture),
        walkers: &[Lifetime],
        format: SceneFormat,
    ) -> Result<Self> {
        let samplers = Sampler::each(&stage, &shot, walkers);
        let prototypes = Prototypes::new(&stage, samplers.iter().map(|sampler| &sampler.member));
        let (mut tracks, mut start) = (Vec::new(), 0);
        for (sampler, costume) in samplers.into_iter().zip(&prototypes.costumes) {
            let bytes = sampler.frames.len() * row_bytes(&prototypes.puppets[costume.puppet]);
            tracks.push(Track { sampler, puppet: costume.puppet, start, next: start });
            start += bytes as u64;
        }
        let folder = Folder::prepare(target, &[], |_| false)?;
        let file = Mutex::new(folder.scratch().map_err(|error| folder.failure(format.file, &error))?);
        let spool = Self { stage, shot, picture, prototypes, tracks, folder, format, file };
        (format.check)(&spool).map(|()| spool)
    }

    pub(super) fn puppet(&self, walker: usize) -> &Puppet {
        &self.prototypes.puppets[self.tracks[walker].puppet]
    }

    /// The size of a walker's curves.
    pub(super) fn bytes(&self, walker: usize) -> usize {
        self.tracks[walker].sampler.frames.len() * row_bytes(self.puppet(walker))
    }

    pub(super) fn curves(&self, walker: usize) -> io::Result<Curves> {
        let (puppet, mut numbers) = (self.puppet(walker), vec![0f32; self.bytes(walker) / size_of::<f32>()]);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.tracks[walker].start))?;
        file.read_exact(cast_slice_mut(&mut numbers))?;
        drop(file);
        let (mut path, mut rotations) = (Vec::new(), Vec::<Quat>::with_capacity(numbers.len() / 4));
        for row in numbers.chunks(row_bytes(puppet) / size_of::<f32>()) {
            path.push(Vec3::new(row[0], row[1], row[2]));
            for &own in row[3..].as_chunks().0 {
                let before = rotations.len().checked_sub(puppet.moving.len()).map(|at| rotations[at]);
                let is_far = before.is_some_and(|before| before.dot(Quat::from_array(own)) < 0.0);
                rotations.push(Quat::from_array(if is_far { own.map(|part| -part) } else { own }));
            }
        }
        Ok(Curves { path, rotations })
    }
}

fn row_bytes(puppet: &Puppet) -> usize {
    size_of::<Vec3>() + puppet.moving.len() * size_of::<Quat>()
}

impl AsMut<Sampler> for Track {
    fn as_mut(&mut self) -> &mut Sampler {
        &mut self.sampler
    }
}

impl Track {
    fn write(&mut self, puppet: &Puppet, poses: &[Transform], file: &Mutex<File>) -> io::Result<()> {
        let mut rows = Vec::with_capacity(4 * poses.len());
        for pose in poses.chunks(puppet.rest.len()) {
            rows.extend((pose[0].position - puppet.offset(0) * self.sampler.member.scale).to_array());
            puppet.moving.iter().for_each(|&joint| rows.extend(pose[joint].rotation.normalized().to_array()));
        }
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.next))?;
        self.next += size_of_val(&rows[..]) as u64;
        file.write_all(cast_slice(&rows))
    }
}

impl Export for Spool {
    fn walkers(&self) -> usize {
        self.tracks.len()
    }

    fn push(&mut self, frame: &Frame) -> Result<()> {
        sample(&mut self.tracks, (&self.stage, &self.shot), frame, |track, poses| {
            let written = track.write(&self.prototypes.puppets[track.puppet], poses, &self.file);
            written.map_err(|error| self.folder.failure(self.format.file, &error))
        })
    }

    fn finish(self: Box<Self>) -> Result<usize> {
        (self.format.write)(&self)?;
        self.folder.commit()
    }
}
