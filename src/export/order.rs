//! An export from beginning to end, for the command line, the window and the library alike.

use std::collections::BTreeSet;

use super::folder::Target;
use super::format::Format;
use super::picture::Picture;
use super::shot::Shot;
use super::viewing::note_seen;
use crate::error::Result;
use crate::run::Source;

pub struct Order<'a> {
    pub format: Format,
    pub target: Target,
    pub shot: Shot,
    pub picture: Picture,
    /// Whether to leave out those whom the camera never sees.
    pub is_culled: bool,
    pub chosen: &'a dyn Fn(u32) -> bool,
}

pub struct Exported {
    pub walkers: usize,
    /// Those of an earlier export.
    pub removed: usize,
}

impl Order<'_> {
    /// `go_on` is told the index of each frame that is reached. Once it says no, nothing is written.
    pub fn carry_out(
        self,
        source: &mut Source,
        mut go_on: impl FnMut(u32) -> bool,
    ) -> Result<Option<Exported>> {
        let (Self { format, target, shot, picture, is_culled, chosen }, stage) =
            (self, source.stage().clone());
        format.check(&target)?;
        let (frames, mut seen) = ([shot.first, shot.last], BTreeSet::new());
        let Some(mut lifetimes) = source.lifetimes_while(frames, &mut go_on)? else { return Ok(None) };
        let look = |frame: &_| {
            note_seen(&stage, frame, picture.size, &mut seen);
            Ok(())
        };
        if is_culled && !source.each(frames, &mut go_on, look)? {
            return Ok(None);
        }
        lifetimes.retain(|life| chosen(life.id) && (!is_culled || seen.contains(&life.id)));
        let mut export = format.create(target, stage, (shot, picture), &lifetimes)?;
        if !source.each(frames, go_on, |frame| export.push(frame))? {
            return Ok(None);
        }
        Ok(Some(Exported { walkers: export.walkers(), removed: export.finish()? }))
    }
}
