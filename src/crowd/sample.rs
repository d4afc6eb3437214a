//! Where a layer is in its clip, for a pack of walkers.

use super::Layer;
use crate::bake::{ActionSet, Clip, locate};
use crate::math::{Mask, Real, WIDEST};

pub struct Sample<'a, R> {
    pub clips: [&'a Clip; WIDEST],
    /// The key before the layer's time.
    pub keys: [u32; WIDEST],
    /// Of that key and the next, in the whole blend.
    pub weights: [R; 2],
}

impl<'a, R: Real> Sample<'a, R> {
    /// None if no lane uses the layer.
    #[inline(always)]
    pub fn of(sets: &[&'a ActionSet; WIDEST], layer: &Layer<R>) -> Option<Self> {
        if !layer.weight.above(0.0).any() {
            return None;
        }
        let indices = R::from_whole::<usize>(layer.clip).indices();
        let clips = R::per_lane(|lane| &sets[lane].clips[indices[lane] as usize]);
        let (key, share) = locate(layer.time, R::from_fn(|lane| clips[lane].steps()));
        Some(Self {
            clips,
            keys: key.indices(),
            weights: [layer.weight * (-share + 1.0), layer.weight * share],
        })
    }
}
