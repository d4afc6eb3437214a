//! Frames from a live crowd or from a run file, so that no consumer knows which it has.

use std::path::Path;
use std::sync::Arc;

use super::container::chunk::Donor;
use super::container::{Hash, Hasher};
use super::reader::Reader;
use super::retake::{Report, Retake, plan, plan_recast};
use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::math::TICK_RATE;
use crate::sim::{Crowd, Planting, REVISION};
use crate::stage::{Scenario, Stage};

pub struct Source {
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
    Retake(Box<Retake>, Report),
}

struct Playback {
    reader: Reader,
    stage: Arc<Stage>,
    frame: Frame,
    /// Present when the feet are not planted as they were recorded.
    planting: Option<Planting>,
}

impl Source {
    /// Simulates a scenario for as long as its stage says.
    pub fn live(scenario: Arc<Scenario>) -> Self {
        let (frame_count, origin) =
            (Some(scenario.stage.frames()), Origin::Live(Box::new(Crowd::new(scenario))));
        Self { frame_count, origin, next: 0, hasher: None }
    }

    /// Plays a run file. See [`Source::warning`].
    pub fn open(path: &Path) -> Result<Self> {
        let reader = Reader::open(path)?;
        let (stage, frame_count) = (reader.stage.clone(), Some(reader.frames));
        let origin =
            Origin::Run(Box::new(Playback { reader, stage, frame: Frame::default(), planting: None }));
        Ok(Self { origin, next: 0, frame_count, hasher: None })
    }

    /// Keeps of the run in a `file` all that an edited `scenario` allows, but for those to `redo`, and simulates the rest.
    pub fn retake(scenario: Scenario, file: &Path, redo: impl Fn(u32) -> bool + Sync) -> Result<Self> {
        let warnings = scenario.warnings.clone();
        let (retake, mut report) = plan(scenario, file, redo)?;
        report.warnings.splice(..0, warnings);
        Ok(Self::of_retake((retake, report)))
    }

    /// The run in a `file`, with its walkers shared among other `characters`. Nobody's path changes.
    pub fn recast(file: &Path, characters: Vec<String>) -> Result<Self> {
        plan_recast(file, characters).map(Self::of_retake)
    }

    /// This run, made anew as it first was. Of a retake, that leaves those who were kept as they are.
    pub(super) fn again(&self) -> Result<Self> {
        let scenario = self.scenario()?;
        match self.path().filter(|_| !self.stage().fates.is_empty()) {
            Some(path) => {
                Ok(Self::of_retake((Retake::again(Reader::open(path)?, scenario)?, Report::default())))
            }
            None => Ok(Self::live(scenario)),
        }
    }

    /// The same frames from the first, while this stays where it is.
    pub fn twin(&self) -> Result<Self> {
        let mut twin = match &self.origin {
            Origin::Live(crowd) => return Ok(Self::live(crowd.afresh())),
            Origin::Run(playback) => Self::open(&playback.reader.path)?,
            Origin::Retake(retake, _) => Self::of_retake((retake.maker()()?, Report::default())),
        };
        twin.restart(Some(self.stage().feet)).map(|()| twin)
    }

    /// To be directed.
    pub fn crowd(&mut self) -> Result<&mut Crowd> {
        match &mut self.origin {
            Origin::Live(crowd) => Ok(crowd),
            _ => Err(Error::new("a run that is already recorded cannot be directed").mend("open its scene")),
        }
    }

    /// Ends a live crowd's scene with the frames so far, or with the three that the shortest has.
    pub fn cut(&mut self) -> Result<()> {
        let frames = self.next.max(3);
        self.crowd()?.stage_mut().seconds = frames as f32 / TICK_RATE as f32;
        self.frame_count = Some(frames);
        Ok(())
    }

    /// If it is a retake, what gives its frames again on any thread, with no need to plan it again.
    pub fn maker(&self) -> Option<Arc<dyn Fn() -> Result<Self> + Send + Sync>> {
        let Origin::Retake(retake, _) = &self.origin else { return None };
        let make = retake.maker();
        Some(Arc::new(move || Ok(Self::of_retake((make()?, Report::default())))))
    }

    /// What a retake has copied its latest frames from.
    pub(super) fn donor(&self) -> Option<Donor<'_>> {
        if let Origin::Retake(retake, _) = &self.origin { retake.donor() } else { None }
    }

    fn of_retake((retake, report): (Retake, Report)) -> Self {
        let (frame_count, origin) = (Some(retake.stage.frames()), Origin::Retake(Box::new(retake), report));
        Self { frame_count, origin, next: 0, hasher: None }
    }

    /// Who changed and why, in lines, if it is a retake that is being made.
    pub fn changes(&self) -> &[String] {
        if let Origin::Retake(_, report) = &self.origin { &report.changes } else { &[] }
    }

    /// Lets a live crowd walk on past the end of its scene. A run stays as long as it is.
    pub fn endless(self) -> Self {
        Self { frame_count: self.frame_count.filter(|_| !matches!(self.origin, Origin::Live(_))), ..self }
    }

    /// It has the feet mode of the frames that come out.
    pub fn stage(&self) -> &Arc<Stage> {
        match &self.origin {
            Origin::Live(crowd) => crowd.stage(),
            Origin::Run(playback) => &playback.stage,
            Origin::Retake(retake, _) => &retake.stage,
        }
    }

    /// A run's is made anew from the texts that it keeps, which can fail where playing does not.
    pub fn scenario(&self) -> Result<Arc<Scenario>> {
        match &self.origin {
            Origin::Live(crowd) => Ok(crowd.scenario().clone()),
            Origin::Retake(retake, _) if let Some(scenario) = retake.scenario() => Ok(scenario.clone()),
            Origin::Run(_) | Origin::Retake(..) => Scenario::recall(self.stage().clone()).map(Arc::new),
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

    /// The run file that it reads, if it reads one.
    pub fn path(&self) -> Option<&Path> {
        let old =
            if let Origin::Retake(retake, _) = &self.origin { Some(retake.old()) } else { self.reader() };
        old.map(|reader| reader.path.as_path())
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
            Origin::Retake(_, report) => report.warnings.clone(),
        }
    }

    pub(super) fn reader(&self) -> Option<&Reader> {
        match &self.origin {
            Origin::Live(_) | Origin::Retake(..) => None,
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
            Origin::Retake(retake, _) => {
                // Waking the pool for each of its passes would take longer than they do.
                let frame = rayon::scope(|_| retake.frame(index))?;
                self.hasher.iter_mut().for_each(|hasher| hasher.add(frame));
                Ok(Some(frame))
            }
            Origin::Run(playback) => {
                playback.reader.fill(index, &mut playback.frame)?;
                if let Some(planting) = &mut playback.planting {
                    planting.apply(&playback.stage, &mut playback.frame);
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

    /// Shows `take` some of its frames, from the first to the last. `go_on` is asked at each frame on the way, with its
    /// index. Returns whether it always said yes.
    pub fn each(
        &mut self,
        [first, last]: [u32; 2],
        mut go_on: impl FnMut(u32) -> bool,
        mut take: impl FnMut(&Frame) -> Result<()>,
    ) -> Result<bool> {
        if self.can_jump() || first < self.next {
            self.skip_to(if self.can_jump() { first } else { 0 })?;
        }
        while self.next <= last
            && let Some(frame) = self.next_frame()?
        {
            if !go_on(frame.index) {
                return Ok(false);
            } else if frame.index >= first {
                take(frame)?;
            }
        }
        Ok(true)
    }

    /// Everyone who is present in some of these frames, in id order, and in which of them. Only a simulation
    /// can tell when walkers come and go, so where they do this goes through the frames and restarts.
    pub fn lifetimes(&mut self, frames: [u32; 2]) -> Result<Vec<Lifetime>> {
        self.lifetimes_while(frames, |_| true).map(Option::unwrap_or_default)
    }

    /// The same, or none if it is not to [`go_on`](Source::each).
    pub fn lifetimes_while(
        &mut self,
        [first, last]: [u32; 2],
        go_on: impl FnMut(u32) -> bool,
    ) -> Result<Option<Vec<Lifetime>>> {
        let last = last.min(self.frame_count.unwrap_or(self.stage().frames()) - 1);
        if !self.stage().has_comings_and_goings {
            let shown = self.stage().cast.iter().filter(|member| !member.hidden);
            return Ok(Some(shown.map(|member| Lifetime { id: member.id, frames: [first, last] }).collect()));
        }
        let mut lives: Vec<Option<Lifetime>> = vec![None; self.stage().cast.len()];
        let is_whole = self.each([first, last], go_on, |frame| {
            for id in frame.ids() {
                lives[id as usize].get_or_insert(Lifetime { id, frames: [frame.index; 2] }).frames[1] =
                    frame.index;
            }
            Ok(())
        })?;
        self.restart(None).map(|()| is_whole.then(|| lives.into_iter().flatten().collect()))
    }

    /// Goes back to frame 0, with another feet mode if one is given. Nothing is loaded or baked again.
    pub fn restart(&mut self, feet: Option<FeetMode>) -> Result<()> {
        let mut stage = self.stage().clone();
        if let Some(feet) = feet.filter(|&feet| feet != stage.feet) {
            Arc::make_mut(&mut stage).feet = feet;
        }
        self.next = 0;
        match &mut self.origin {
            Origin::Live(crowd) => {
                let mut scenario = crowd.afresh();
                if !Arc::ptr_eq(&scenario.stage, &stage) {
                    Arc::make_mut(&mut scenario).stage = stage;
                }
                **crowd = Crowd::new(scenario);
            }
            Origin::Retake(retake, _) => retake.stage = stage,
            Origin::Run(playback) => {
                playback.planting =
                    (stage.feet != playback.reader.stage.feet).then(|| Planting::new(stage.feet));
                playback.stage = stage;
            }
        }
        Ok(())
    }
}
