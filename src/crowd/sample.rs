//! Blending the keys of a walker's layers.
//!
//! The walkers of a pack play different clips, so here the lanes go along one walker's key instead.

use super::{LAYERS, Layer};
use crate::bake::{ActionSet, Clip};
use crate::math::{Lanes, Real, WIDEST};

/// The layers of a pack, ready to be read lane by lane.
pub struct Layers([[[f32; WIDEST]; 3]; LAYERS]);

impl Layers {
    #[inline(always)]
    pub fn of<R: Real>(layers: &[Layer<R>; LAYERS]) -> Self {
        let mut all = [[[0.0; WIDEST]; 3]; LAYERS];
        for (lanes, layer) in all.iter_mut().zip(layers) {
            *lanes = [
                R::from_whole::<usize>(layer.clip).to_lanes(),
                layer.time.to_lanes(),
                layer.weight.to_lanes(),
            ];
        }
        Self(all)
    }

    /// Adds the keys of one `lane`, by their weights, to a `sum`. `keys` gives all of a clip's, one after
    /// another, with signs as [`ActionSet::align_signs`] leaves them.
    #[inline(always)]
    pub fn add<T: Lanes<Real = f32>>(
        &self,
        lane: usize,
        set: &ActionSet,
        keys: fn(&Clip) -> &[T],
        sum: &mut [T],
    ) {
        let (length, sum): (_, &mut [f32]) = (sum.len(), bytemuck::must_cast_slice_mut(sum));
        for [clips, times, weights] in &self.0 {
            if weights[lane] > 0.0 {
                let clip = &set.clips[clips[lane] as i32 as usize];
                let (key, share) = clip.locate(times[lane]);
                let (before, after) =
                    bytemuck::must_cast_slice::<T, f32>(&keys(clip)[key * length..][..2 * length])
                        .split_at(sum.len());
                let weights = [weights[lane] * (1.0 - share), weights[lane] * share];
                for ((sum, before), after) in sum.iter_mut().zip(before).zip(after) {
                    *sum += weights[0] * before + weights[1] * after;
                }
            }
        }
    }
}
