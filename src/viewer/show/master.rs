//! What is needed to start the same frames again on any thread.

use std::sync::Arc;

use crate::crowd::Stage;
use crate::error::{Error, Result};
use crate::feet::FeetMode;
use crate::math::TICK_RATE;
use crate::run::Source;
use crate::viewer::loading::Stamp;

#[derive(Clone)]
pub struct Master {
    pub stage: Arc<Stage>,
    /// Unknown if the crowd walks for ever.
    pub frame_count: Option<u32>,
    run: Option<Stamp>,
}

impl Master {
    pub fn of(source: &Source) -> Self {
        let run = source.path().map(Stamp::of);
        Self { stage: source.stage().clone(), frame_count: source.frame_count(), run }
    }

    pub fn is_recorded(&self) -> bool {
        self.run.is_some()
    }

    /// A live crowd as a scene of so many `frames`. A run stays as long as it is.
    pub fn lasting(&self, frames: u32) -> Self {
        let mut master = self.clone();
        if !self.is_recorded() {
            let scene = &mut Arc::make_mut(&mut master.stage).scene;
            // No scene is shorter than three frames.
            scene.seconds = frames.max(3) as f32 / TICK_RATE as f32;
            master.frame_count = Some(scene.frames());
        }
        master
    }

    pub fn source(&self, feet: FeetMode) -> Result<Source> {
        if let Some(stamp) = &self.run {
            let mut run = Source::open(&stamp.path)?;
            // Another run's frames would not fit this stage.
            if !stamp.is_current() {
                return Err(Error::new("the run has changed since it was opened").in_file(&stamp.path));
            }
            return run.restart(Some(feet)).map(|()| run);
        }
        let mut stage = self.stage.clone();
        if feet != stage.scene.feet {
            Arc::make_mut(&mut stage).scene.feet = feet;
        }
        let source = Source::live(stage);
        Ok(if self.frame_count.is_some() { source } else { source.endless() })
    }
}
