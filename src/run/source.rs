//! Frames from a live crowd or from a run file, so that no consumer knows which it has.

use std::path::Path;
use std::sync::Arc;

use super::container::{Hash, Hasher};
use super::reader::Reader;
use crate::anim::feet::FeetMode;
use crate::error::Result;
use crate::frame::Frame;
use crate::sim::{Crowd, Planting, REVISION};
use crate::stage::{Scenario, Stage};

pub struct Source {
    stage: Arc<Stage>,
    origin: Origin,
    /// The index of the frame that comes next.
    next: u32,
    frame_count: Option<u32>,
    hasher: Option<Hasher>,
}

/// When a walker is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime {
    pub id: u32,
    /// Its first frame and its last.
    pub frames: [u32; 2],
}

enum Origin {
    Live(Box<Crowd>),
    Run(Box<Playback>),
}

struct Playback {
    reader: Reader,
    frame: Frame,
    /// Present when the feet are not planted as they were recorded.
    planting: Option<Planting>,
}

impl Source {
    /// Simulates a scenario for as long as its stage says.
    pub fn live(scenario: Arc<Scenario>) -> Self {
        let (stage, origin) = (scenario.stage.clone(), Origin::Live(Box::new(Crowd::new(scenario))));
        Self { frame_count: Some(stage.frames()), stage, origin, next: 0, hasher: None }
    }

    /// Plays a run file. See [`Source::warning`].
    pub fn open(path: &Path) -> Result<Self> {
        let reader = Reader::open(path)?;
        let (stage, frame_count) = (reader.stage.clone(), Some(reader.frames));
        let origin = Origin::Run(Box::new(Playback { reader, frame: Frame::default(), planting: None }));
        Ok(Self { stage, origin, next: 0, frame_count, hasher: None })
    }

    /// Lets a live crowd walk on past the end of its scene. A run stays as long as it is.
    pub fn endless(self) -> Self {
        Self { frame_count: self.reader().map(|reader| reader.frames), ..self }
    }

    /// It has the feet mode of the frames that come out.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// A run's is made anew from the texts that it keeps, which can fail where playing does not.
    pub fn scenario(&self) -> Result<Arc<Scenario>> {
        match &self.origin {
            Origin::Live(crowd) => Ok(crowd.scenario().clone()),
            Origin::Run(_) => Scenario::recall(self.stage.clone()).map(Arc::new),
        }
    }

    /// Of the simulation that its frames come from.
    pub fn revision(&self) -> u32 {
        self.reader().map_or(REVISION, |reader| reader.revision)
    }

    /// Hashes each frame that comes from now on. A run that is played as it was recorded is hashed in the channels
    /// that it stores, so its hash stays the same in every later version.
    pub fn keep_hash(&mut self) {
        self.hasher = Some(Hasher::default());
    }

    /// Of the frames since [`Source::keep_hash`].
    pub fn hash(&self) -> Hash {
        self.hasher.clone().unwrap_or_default().hash()
    }

    /// Unknown only if it is endless.
    pub fn frame_count(&self) -> Option<u32> {
        self.frame_count
    }

    /// The run file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        self.reader().map(|reader| reader.path.as_path())
    }

    /// What the user should be told: that a run was cut short.
    pub fn warning(&self) -> Option<String> {
        self.reader()?.warning()
    }

    /// That, or where a live crowd falls short of its scene.
    pub fn warnings(&self) -> Vec<String> {
        match &self.origin {
            Origin::Live(crowd) => crowd.scenario().warnings.clone(),
            Origin::Run(_) => self.warning().into_iter().collect(),
        }
    }

    pub(super) fn reader(&self) -> Option<&Reader> {
        match &self.origin {
            Origin::Live(_) => None,
            Origin::Run(playback) => Some(&playback.reader),
        }
    }

    /// Frame 0 at first, and `None` after the last.
    pub fn next_frame(&mut self) -> Result<Option<&Frame>> {
        let index = self.next;
        if index >= self.frame_count.unwrap_or(u32::MAX) {
            return Ok(None);
        }
        self.next += 1;
        match &mut self.origin {
            Origin::Live(crowd) => {
                if index > 0 {
                    crowd.tick();
                }
                self.hasher.iter_mut().for_each(|hasher| hasher.add(crowd.frame()));
                Ok(Some(crowd.frame()))
            }
            Origin::Run(playback) => {
                playback.reader.fill(index, &mut playback.frame)?;
                if let Some(planting) = &mut playback.planting {
                    planting.apply(&self.stage, &mut playback.frame);
                    self.hasher.iter_mut().for_each(|hasher| hasher.add(&playback.frame));
                } else {
                    self.hasher.iter_mut().for_each(|hasher| playback.reader.add_to(hasher, index));
                }
                Ok(Some(&playback.frame))
            }
        }
    }

    /// Whether it gets to any frame without going through those before: a run, as it was recorded.
    pub fn can_jump(&self) -> bool {
        matches!(&self.origin, Origin::Run(playback) if playback.planting.is_none())
    }

    /// The index of the frame that comes next.
    pub fn position(&self) -> u32 {
        self.next
    }

    /// Makes frame `index` come next. Unless it [can jump](Source::can_jump), going back means starting again.
    pub fn skip_to(&mut self, index: u32) -> Result<()> {
        if self.can_jump() {
            self.next = index;
        } else if index < self.next {
            self.restart(None)?;
        }
        while self.next < index && self.next_frame()?.is_some() {}
        Ok(())
    }

    /// Everyone who is present in some of these frames, in id order, and in which of them. Only a simulation
    /// can tell when walkers come and go, so where they do this goes through the frames and restarts.
    pub fn lifetimes(&mut self, [first, last]: [u32; 2]) -> Result<Vec<Lifetime>> {
        let last = last.min(self.frame_count.unwrap_or(self.stage.frames()) - 1);
        if !self.stage.has_comings_and_goings {
            let shown = self.stage.cast.iter().filter(|member| !member.hidden);
            return Ok(shown.map(|member| Lifetime { id: member.id, frames: [first, last] }).collect());
        }
        let mut lives: Vec<Option<Lifetime>> = vec![None; self.stage.cast.len()];
        self.skip_to(first)?;
        for index in first..=last {
            for id in self.next_frame()?.into_iter().flat_map(Frame::ids) {
                lives[id as usize].get_or_insert(Lifetime { id, frames: [index; 2] }).frames[1] = index;
            }
        }
        self.restart(None).map(|()| lives.into_iter().flatten().collect())
    }

    /// Goes back to frame 0, with another feet mode if one is given. Nothing is loaded or baked again.
    pub fn restart(&mut self, feet: Option<FeetMode>) -> Result<()> {
        if let Some(feet) = feet.filter(|&feet| feet != self.stage.feet) {
            Arc::make_mut(&mut self.stage).feet = feet;
        }
        self.next = 0;
        match &mut self.origin {
            Origin::Live(crowd) => {
                let mut scenario = crowd.scenario().clone();
                if !Arc::ptr_eq(&scenario.stage, &self.stage) {
                    Arc::make_mut(&mut scenario).stage = self.stage.clone();
                }
                **crowd = Crowd::new(scenario);
            }
            Origin::Run(playback) => {
                let (feet, recorded) = (self.stage.feet, playback.reader.stage.feet);
                playback.planting = (feet != recorded).then(|| Planting::new(feet));
            }
        }
        Ok(())
    }
}
