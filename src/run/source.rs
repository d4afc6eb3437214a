//! Frames from a live crowd or from a run file, so that no consumer knows which it has.

use std::path::Path;
use std::sync::Arc;

use super::reader::Reader;
use crate::crowd::{Crowd, Frame, Planting, Stage};
use crate::error::Result;
use crate::feet::FeetMode;

pub struct Source {
    stage: Arc<Stage>,
    origin: Origin,
    /// The index of the frame that comes next.
    next: u32,
    frame_count: Option<u32>,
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
    /// Simulates the stage for as long as its scene says.
    pub fn live(stage: Arc<Stage>) -> Self {
        let origin = Origin::Live(Box::new(Crowd::new(stage.clone())));
        Self { frame_count: Some(stage.scene.frames()), stage, origin, next: 0 }
    }

    /// Plays a run file. See [`Source::warning`].
    pub fn open(path: &Path) -> Result<Self> {
        let reader = Reader::open(path)?;
        let (stage, frame_count) = (reader.stage.clone(), Some(reader.frames));
        let origin = Origin::Run(Box::new(Playback { reader, frame: Frame::default(), planting: None }));
        Ok(Self { stage, origin, next: 0, frame_count })
    }

    /// Lets a live crowd walk on past the end of its scene. A run stays as long as it is.
    pub fn endless(self) -> Self {
        Self { frame_count: self.reader().map(|reader| reader.frames), ..self }
    }

    /// Its scene has the feet mode of the frames that come out.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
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
                Ok(Some(crowd.frame()))
            }
            Origin::Run(playback) => {
                playback.reader.fill(index, &mut playback.frame)?;
                if let Some(planting) = &mut playback.planting {
                    planting.apply(&self.stage, &mut playback.frame);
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
        let last = last.min(self.frame_count.unwrap_or(self.stage.scene.frames()) - 1);
        if !self.stage.has_comings_and_goings() {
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
        if let Some(feet) = feet.filter(|&feet| feet != self.stage.scene.feet) {
            Arc::make_mut(&mut self.stage).scene.feet = feet;
        }
        self.next = 0;
        match &mut self.origin {
            Origin::Live(crowd) => **crowd = Crowd::new(self.stage.clone()),
            Origin::Run(playback) => {
                let (feet, recorded) = (self.stage.scene.feet, playback.reader.stage.scene.feet);
                playback.planting = (feet != recorded).then(|| Planting::new(feet));
            }
        }
        Ok(())
    }
}
