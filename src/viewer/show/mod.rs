//! One crowd through time: a playhead, and the frames at it in one feet mode or in two.

mod master;
mod playhead;
mod survey;
mod take;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use self::master::Master;
use self::playhead::Playhead;
pub use self::playhead::SPEEDS;
pub use self::survey::{Findings, Row, SLIDE_BINS};
pub use self::take::{AHEAD, BEHIND, Take};
use crate::anim::feet::FeetMode;
use crate::brain::Outline;
use crate::error::Error;
use crate::frame::{Frame, Record};
use crate::render::Moment;
use crate::run::Source;
use crate::stage::Stage;

pub struct Show {
    pub master: Master,
    pub playhead: Playhead,
    /// One, or two side by side.
    pub panes: Vec<Pane>,
    /// Of each of the stage's brains.
    pub outlines: Vec<Outline>,
    /// Why the frame at the playhead cannot be shown, if it cannot.
    pub failure: Option<Error>,
    ui: egui::Context,
}

pub struct Pane {
    pub take: Take,
    /// What is on show, which stays while the wanted frame is being made, and the frame before it.
    frames: [Option<Arc<Frame>>; 2],
    share: f32,
    /// The followed walker around the playhead. Of a large crowd this holds more than the take does.
    pub trace: BTreeMap<u32, Record>,
}

impl Show {
    pub fn new(source: Source, is_recorded: bool, ui: &egui::Context) -> Self {
        let master = Master::of(&source, is_recorded);
        let take = Take::start(&master, master.stage.feet, Some(source), ui);
        let brains = master.scenario.iter().flat_map(|scenario| &scenario.brains);
        let outlines = brains.map(|brain| brain.outline().unwrap_or_default()).collect();
        let playhead = Playhead::new(master.frame_count);
        Self { master, playhead, panes: vec![Pane::new(take)], outlines, failure: None, ui: ui.clone() }
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.master.stage
    }

    pub fn feet(&self) -> FeetMode {
        self.panes[0].take.feet
    }

    pub fn compared(&self) -> Option<FeetMode> {
        self.panes.get(1).map(|pane| pane.take.feet)
    }

    /// Shows one feet mode, and perhaps another beside it. A mode that is on show already is not made again.
    pub fn set_modes(&mut self, feet: FeetMode, compared: Option<FeetMode>) {
        let (frames, mut old) = (self.panes[0].frames.clone(), std::mem::take(&mut self.panes));
        for feet in std::iter::once(feet).chain(compared.filter(|&other| other != feet)) {
            let kept = old.iter().position(|pane| pane.take.feet == feet).map(|place| old.remove(place));
            let new = || Pane {
                frames: frames.clone(),
                ..Pane::new(Take::start(&self.master, feet, None, &self.ui))
            };
            self.panes.push(kept.unwrap_or_else(new));
        }
    }

    /// The last frame of the timeline. For a crowd that walks for ever, that grows by its scene's length.
    pub fn last_frame(&self) -> u32 {
        let (length, farthest) = (self.stage().frames(), self.panes[0].take.farthest());
        // Frames made ahead of the playhead do not count, or dragging to the end would move the end.
        let seen = farthest.saturating_sub(AHEAD).max(self.playhead.frame());
        self.master.frame_count.unwrap_or((seen / length + 1) * length) - 1
    }

    /// A take that has yet to make the frame at the playhead.
    pub fn awaited(&self) -> Option<&Take> {
        self.panes.iter().map(|pane| &pane.take).find(|take| take.frame(self.playhead.frame()).is_none())
    }

    /// Whether every pane shows the frame at the playhead.
    pub fn is_settled(&self) -> bool {
        self.panes.iter().all(|pane| match (&pane.frames[0], pane.take.frame(self.playhead.frame())) {
            (Some(shown), Some(Ok(wanted))) => Arc::ptr_eq(shown, &wanted),
            _ => false,
        })
    }

    pub fn advance(&mut self, seconds: f32, followed: Option<u32>) {
        let panes = &mut self.panes;
        let is_good = |pane: &Pane, frame| Some(pane.take.frame(frame)?.is_ok());
        self.playhead.advance(seconds, |frame| panes.iter().all(|pane| is_good(pane, frame) == Some(true)));
        // Play runs into the first frame that cannot be shown, and stops there to say why.
        if let Some(next) = self.playhead.next().filter(|_| self.playhead.halt().is_none())
            && panes.iter().any(|pane| is_good(pane, next) == Some(false))
        {
            self.playhead.seek(next);
        }
        self.failure = None;
        for pane in panes {
            self.failure = pane.show(&self.playhead).or(self.failure.take());
            pane.follow(followed, self.playhead.frame());
        }
        if self.failure.is_some() {
            self.playhead.pause();
        }
    }
}

impl Pane {
    fn new(take: Take) -> Self {
        Self { take, frames: [None, None], share: 1.0, trace: BTreeMap::new() }
    }

    /// Of the frame on show.
    pub fn index(&self) -> Option<u32> {
        self.frames[0].as_ref().map(|frame| frame.index)
    }

    pub fn still(&self, subject: Option<u32>) -> Still {
        Still { frames: self.frames.clone(), share: self.share, subject }
    }

    pub fn moment(&self) -> Moment<'_> {
        moment(&self.frames, self.share)
    }

    /// A walker in those of these `frames` that are at hand.
    pub fn past(&self, id: u32, frames: RangeInclusive<u32>) -> Vec<(u32, Record)> {
        match self.trace.values().next() {
            Some(record) if record.id == id => {
                self.trace.range(frames).map(|(&frame, &it)| (frame, it)).collect()
            }
            _ => self.take.records(id, frames),
        }
    }

    fn show(&mut self, playhead: &Playhead) -> Option<Error> {
        let index = playhead.frame();
        self.take.want(index);
        let frame = match self.take.frame(index)? {
            Ok(frame) => frame,
            Err(error) => return Some(error),
        };
        let earlier = index.checked_sub(1).filter(|_| playhead.share() < 1.0);
        let earlier = earlier.and_then(|index| self.take.frame(index)?.ok());
        self.share = if earlier.is_some() { playhead.share() } else { 1.0 };
        self.frames = [Some(frame), earlier];
        None
    }

    fn follow(&mut self, walker: Option<u32>, frame: u32) {
        let around = frame.saturating_sub(BEHIND)..=frame + AHEAD;
        self.trace.retain(|frame, record| Some(record.id) == walker && around.contains(frame));
        self.trace.extend(walker.into_iter().flat_map(|id| self.take.records(id, around.clone())));
    }
}

/// A [`Moment`] that holds its frames. Two are equal if they are of the very same.
#[derive(Clone)]
pub struct Still {
    frames: [Option<Arc<Frame>>; 2],
    share: f32,
    subject: Option<u32>,
}

impl Still {
    pub fn moment(&self) -> Moment<'_> {
        Moment { subject: self.subject, ..moment(&self.frames, self.share) }
    }
}

impl PartialEq for Still {
    fn eq(&self, other: &Self) -> bool {
        let key = |still: &Self| (still.frames[0].as_ref().map(Arc::as_ptr), still.share, still.subject);
        key(self) == key(other)
    }
}

fn moment(frames: &[Option<Arc<Frame>>; 2], share: f32) -> Moment<'_> {
    let [records, earlier] = frames.each_ref().map(|frame| frame.as_ref().map_or(&[][..], |it| &it.records));
    Moment { earlier, share, ..Moment::at(records) }
}
