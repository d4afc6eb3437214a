//! Blending the keys of a walker's layers.
//!
//! The walkers of a pack play different clips, so here the lanes go along one walker's key instead.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::action_set::ActionSet;
use super::clip::{Clip, locate};
use super::foot_track::FootTrack;
use super::rig::Side;
use crate::math::{Lanes, Real, WIDEST};

/// The layers of a pack, ready to be read lane by lane.
pub struct Layers<'a>([Located<'a>; LAYERS]);

#[derive(Clone, Copy)]
struct Located<'a> {
    clips: [&'a Clip; WIDEST],
    /// The key before the layer's time.
    keys: [u32; WIDEST],
    /// Of that key and the next.
    weights: [[f32; WIDEST]; 2],
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub fn of<R: Real>(sets: [&'a ActionSet; WIDEST], layers: &[Layer<R>; LAYERS]) -> Self {
        let [a, b, c, d] = layers;
        Self([Located::of(sets, a), Located::of(sets, b), Located::of(sets, c), Located::of(sets, d)])
    }

    /// Fills `sum` with the keys of one `lane`, by their weights. `keys` gives all of a clip's, one after
    /// another, with signs as [`ActionSet::prepare`] leaves them.
    ///
    /// A layer with no weight is added like the rest. A branch could not be predicted, and would keep the
    /// processor from fetching several walkers' keys at once.
    #[inline(always)]
    pub fn sum<R: Real, T: Lanes<Real = f32>>(&self, lane: usize, keys: fn(&Clip) -> &[T], sum: &mut [T]) {
        let sum: &mut [f32] = must_cast_slice_mut(sum);
        let (length, mut terms) = (sum.len(), [[(&[][..], R::zero()); 2]; LAYERS]);
        for (term, layer) in terms.iter_mut().zip(&self.0) {
            let numbers: &[f32] = must_cast_slice(keys(layer.clips[lane]));
            let (before, after) =
                numbers[layer.keys[lane] as usize * length..][..2 * length].split_at(length);
            *term =
                [(before, layer.weights[0][lane].into()), (&after[..length], layer.weights[1][lane].into())];
        }
        for pack in 0..length.div_ceil(R::WIDTH) {
            // The last overlaps the one before it.
            let (at, mut total) = ((pack * R::WIDTH).min(length - R::WIDTH), R::zero());
            for [(before, early), (after, late)] in terms {
                total = total + (early * R::read(&before[at..]) + late * R::read(&after[at..]));
            }
            sum[at..][..R::WIDTH].copy_from_slice(&total.to_lanes()[..R::WIDTH]);
        }
    }
}

/// The blend of one foot's tracks, read `lead` steps ahead of the `layers`.
pub fn track_ahead(set: &ActionSet, layers: &[Layer; LAYERS], side: Side, lead: f32) -> FootTrack {
    layers.iter().filter(|layer| layer.weight > 0.0).fold(FootTrack::FLAT, |sum, layer| {
        let (clip, time) = (&set.clips[layer.clip], layer.time + lead);
        let (key, share) =
            clip.locate(if clip.kind.loops() && time > clip.steps() { time - clip.steps() } else { time });
        let [before, after] = [key, key + 1].map(|key| &clip.keys[key].feet[side as usize]);
        sum.plus(before, layer.weight * (1.0 - share)).plus(after, layer.weight * share)
    })
}

impl<'a> Located<'a> {
    #[inline(always)]
    fn of<R: Real>(sets: [&'a ActionSet; WIDEST], layer: &Layer<R>) -> Self {
        let indices = R::from_whole::<usize>(layer.clip).indices();
        let clips = R::per_lane(|lane| &sets[lane].clips[indices[lane] as usize]);
        let (key, share) = locate(layer.time, R::from_fn(|lane| clips[lane].steps()));
        let weights = [(layer.weight * (-share + 1.0)).to_lanes(), (layer.weight * share).to_lanes()];
        Self { clips, keys: key.indices(), weights }
    }
}

/// The most clips that a walker blends at once.
pub const LAYERS: usize = 4;

/// One clip of the action set in a blend. An unused layer is all zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer<R: Real = f32> {
    pub clip: R::Whole<usize>,
    /// In steps.
    pub time: R,
    pub weight: R,
}
