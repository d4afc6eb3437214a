//! A take as it was captured, to be shown beside a walker.

use super::cut::Cut;
use super::cutter::{Cutter, parts};
use crate::anim::{Clip, ClipKind, Step};
use crate::math::{DT, Place, Real};

impl Cutter<'_> {
    /// So many `ticks` of the longest action of a `kind`, from a moment like `step`: a clip with a key for each, and
    /// where the root has got to in each. The last frame is held if the take ends.
    pub fn as_captured(&self, kind: ClipKind, step: Step, ticks: usize) -> Option<(Clip, Vec<Place>)> {
        let (index, frames, _) =
            parts(self.set, &self.footage, kind).max_by_key(|(_, frames, _)| frames.clone().count())?;
        let take = &self.performances[index];
        let landings =
            take.swings.array_windows().filter(|[first, _]| frames.contains(&(first.land as usize)));
        let [first, next] = landings.min_by_key(|[first, _]| first.side != step.support())?;
        let begin = first.land.mix(next.land, step.share);
        let frames = (0..=ticks).map(|tick| begin + tick as f32 * DT / take.dt);
        let poses = frames.clone().map(|frame| take.pose(frame, take.root(frame))).collect();
        let roots = frames.map(|frame| take.root(frame).relative_to(take.root(begin))).collect();
        Some((Cut::standing(poses, Default::default()).into_clip("capture".into(), ClipKind::Gesture), roots))
    }
}
