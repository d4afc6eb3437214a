//! What is needed to start the same frames again on any thread.

use std::sync::Arc;

use crate::anim::feet::FeetMode;
use crate::error::{Error, Result};
use crate::math::TICK_RATE;
use crate::run::Source;
use crate::stage::{Scenario, Stage};
use crate::viewer::loading::Stamp;

#[derive(Clone)]
pub struct Master {
    pub stage: Arc<Stage>,
    /// A run lacks this if its scene or its brains can no longer be read. It plays all the same.
    pub scenario: Option<Arc<Scenario>>,
    /// Unknown if the crowd walks for ever.
    pub frame_count: Option<u32>,
    /// The run that it is, or that it is a retake of.
    run: Option<Stamp>,
    retake: Option<Arc<dyn Fn() -> Result<Source> + Send + Sync>>,
    is_recorded: bool,
}

impl Master {
    pub fn of(source: &Source, is_recorded: bool) -> Self {
        let run = source.path().map(Stamp::of);
        Self {
            stage: source.stage().clone(),
            scenario: source.scenario().ok(),
            frame_count: source.frame_count(),
            run,
            retake: source.maker(),
            is_recorded,
        }
    }

    pub fn is_recorded(&self) -> bool {
        self.is_recorded
    }

    /// A live crowd as a scene of so many `frames`. A run stays as long as it is.
    pub fn lasting(&self, frames: u32) -> Self {
        let mut master = self.clone();
        if let Some(scenario) = master.scenario.as_mut().filter(|_| self.run.is_none()) {
            // No scene is shorter than three frames.
            Arc::make_mut(scenario).stage_mut().seconds = frames.max(3) as f32 / TICK_RATE as f32;
            master.stage = scenario.stage.clone();
            master.frame_count = Some(master.stage.frames());
        }
        master
    }

    pub fn source(&self, feet: FeetMode) -> Result<Source> {
        if let Some(stamp) = &self.run {
            let mut run = self.retake.as_ref().map_or_else(|| Source::open(&stamp.path), |make| make())?;
            // Another run's frames would not fit this stage.
            if !stamp.is_current() {
                return Err(Error::new("the run has changed since it was opened").in_file(&stamp.path));
            }
            return run.restart(Some(feet)).map(|()| run);
        }
        let mut scenario = self.scenario.clone().expect("a live crowd has its scenario");
        if feet != scenario.stage.feet {
            Arc::make_mut(&mut scenario).stage_mut().feet = feet;
        }
        let source = Source::live(scenario);
        Ok(if self.frame_count.is_some() { source } else { source.endless() })
    }
}
