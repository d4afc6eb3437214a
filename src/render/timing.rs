//! When the pictures of a film fall.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::export::Shot;

/// Pictures keep time from the start of the run, so ranges of frames that meet share them out with none lost.
pub struct Timing {
    /// The run's first frame that it covers.
    pub first: u32,
    /// From frame 0 to its last.
    pub clock: Shot,
}

impl Timing {
    pub fn new(&Shot { first, last, fps, .. }: &Shot) -> Result<Self> {
        let timing = Self { first, clock: Shot::new([0, last], fps, None) };
        if timing.pictures().is_empty() {
            return Err(Error::new(format!("at {fps} fps, no picture falls in frames {first}..{last}"))
                .mend("widen --frames, or give -o a .png to draw one frame"));
        }
        Ok(timing)
    }

    /// Counted from the start of the run.
    pub fn pictures(&self) -> Range<usize> {
        self.clock.frames_up_to(self.first).start..self.clock.frames()
    }

    /// As [`Shot::shares_up_to`].
    pub fn shares_up_to(&self, frame: u32) -> Vec<f32> {
        if frame < self.first { Vec::new() } else { self.clock.shares_up_to(frame) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_shot_cut_anywhere_has_the_pictures_of_the_whole(fps in 12.0..240.0, first in 0_u32..999, cut in 5_u32..30) {
            let pictures = |frames: [u32; 2]| {
                let timing = Timing::new(&Shot::new(frames, fps, None)).unwrap();
                let times = (0..2000).flat_map(|frame| timing.shares_up_to(frame).into_iter().map(move |share| (frame, share)));
                times.zip(timing.pictures()).collect::<Vec<_>>()
            };
            let pieces = [[first, first + cut], [first + cut + 1, first + 40]].map(pictures);
            prop_assert_eq!(pieces.concat(), pictures([first, first + 40]));
        }
    }
}
