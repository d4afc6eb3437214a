//! Runs, figures and exports.

use std::collections::BTreeSet;
use std::path::Path;

use super::crowd::{Crowd, interrupted};
use super::options::{Export, named, overwrite};
use crate::error::{Error, Result};
use crate::export::{Order, Picture, Shot, Target};
use crate::measure::Stats;
use crate::run::Recorder;

/// # Results
///
/// Each of these goes through the whole run anew, with all that it has been told, and leaves the crowd where it is.
impl Crowd {
    /// Writes a run file, as `surefoot record` does, and returns its hash.
    ///
    /// # Errors
    /// If it cannot be written, or would replace a file that is no run.
    pub fn record(&self, path: impl AsRef<Path>) -> Result<String> {
        let mut source = self.source.twin()?;
        let (mut recorder, go_on) =
            (Recorder::create(path.as_ref(), overwrite(false), &source)?, self.go_on());
        while let Some(is_wanted) = recorder.pull(&mut source, |frame| go_on(frame.index))? {
            if !is_wanted {
                return recorder.finish().and(Err(interrupted()));
            }
        }
        Ok(recorder.finish()?.hash.to_string())
    }

    /// The JSON of `surefoot stats --json`.
    ///
    /// # Errors
    /// If a run is damaged.
    pub fn stats(&self) -> Result<String> {
        let stats =
            Stats::measure(self.source.twin()?, self.typed.clone(), self.go_on())?.ok_or_else(interrupted)?;
        let mut json = Vec::new();
        stats.write_json(&mut json).map_err(|error| Error::new(error.to_string()))?;
        Ok(String::from_utf8_lossy(&json).into())
    }

    /// Writes what `surefoot export` does to a `folder`, and returns how many walkers are in it.
    ///
    /// # Errors
    /// If a setting is out of range, or a file cannot be written or may not be replaced.
    pub fn export(&self, export: &Export, folder: impl AsRef<Path>) -> Result<usize> {
        let &Export { fps, start_frame, handles, visible, size: [width, height], force, .. } = export;
        let (first, last) = export.frames.clone().map_or((0, self.frame_count() - 1), |own| own.into_inner());
        self.check_frame(last)?;
        if first > last {
            return Err(Error::new(format!("the frames {first}..{last} end before they begin")));
        } else if !Shot::RATES.contains(&fps) {
            return Err(Error::new(format!(
                "`fps` is {} to {}, not {fps}",
                Shot::RATES.start(),
                Shot::RATES.end()
            )));
        }
        let only: Option<BTreeSet<u32>> = export.only.clone().map(BTreeSet::from_iter);
        if let Some(id) = only.iter().flatten().find(|&&id| id as usize >= self.source.stage().cast.len()) {
            return Err(Error::new(format!("there is no walker {id}")));
        }
        let order = Order {
            format: named("format", &export.format)?,
            target: Target { path: folder.as_ref().into(), overwrite: overwrite(force) },
            shot: Shot::new([first, last], fps, start_frame).with_handles(handles, self.frame_count())?,
            picture: Picture {
                size: format!("{width}x{height}").parse().map_err(Error::new)?,
                level: named("level", &export.level)?,
            },
            is_culled: visible,
            chosen: &|id| only.as_ref().is_none_or(|only| only.contains(&id)),
        };
        Ok(order.carry_out(&mut self.source.twin()?, self.go_on())?.ok_or_else(interrupted)?.walkers)
    }
}
