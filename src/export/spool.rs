//! Poses come frame after frame, and scene formats want them walker after walker. They wait on the disk between.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{bytes_of, cast_slice_mut};

use super::folder::{Folder, Target};
use super::picture::Picture;
use super::prototypes::{Prototypes, Puppet};
use super::sampler::{Sampler, sample};
use super::shot::Shot;
use super::sink::{Export, buffer_for_each};
use crate::error::Result;
use crate::frame::Frame;
use crate::math::{Quat, Vec3};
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
    /// Where its rows begin in the file, and where those in `buffer` will go.
    start: u64,
    next: u64,
    buffer: Vec<u8>,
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
            tracks.push(Track { sampler, puppet: costume.puppet, start, next: start, buffer: Vec::new() });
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
    fn flush(&mut self, file: &Mutex<File>) -> io::Result<()> {
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.next))?;
        file.write_all(&self.buffer)?;
        self.next += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }
}

impl Export for Spool {
    fn walkers(&self) -> usize {
        self.tracks.len()
    }

    fn push(&mut self, frame: &Frame) -> Result<()> {
        let room = buffer_for_each(self.tracks.len());
        sample(&mut self.tracks, (&self.stage, &self.shot), frame, |track, pose| {
            let (puppet, scale) = (&self.prototypes.puppets[track.puppet], track.sampler.member.scale);
            track.buffer.extend(bytes_of(&(pose[0].position - puppet.offset(0) * scale)));
            for &joint in &puppet.moving {
                track.buffer.extend(bytes_of(&pose[joint].rotation.normalized()));
            }
            if track.buffer.len() + row_bytes(puppet) > room {
                track.flush(&self.file).map_err(|error| self.folder.failure(self.format.file, &error))?;
            }
            Ok(())
        })
    }

    fn finish(mut self: Box<Self>) -> Result<usize> {
        let flushed = self.tracks.iter_mut().try_for_each(|track| track.flush(&self.file));
        flushed.map_err(|error| self.folder.failure(self.format.file, &error))?;
        (self.format.write)(&self)?;
        self.folder.commit()
    }
}
