//! The layers of a blend, and the fades between them.
//!
//! Each weight follows its goal on a critically damped spring. The old action thus dies away as an offset
//! from the new, keeping position and velocity however often a fade is interrupted.

use super::catalogue::{Catalogue, ClipFacts, Timing};
use super::walker::Walker;
use crate::anim::{ActionSet, ClipKind, LAYERS, Layer, locate};
use crate::math::{DT, Lanes, Mask, Real, Spring, inlined, lanewise};

/// Seconds.
const FADE_HALF_LIFE: f32 = 0.085;
/// A weight that is too small to see go.
const NEGLIGIBLE: f32 = 0.001;
/// Steps within which a cue is the one that is playing already.
const IN_TIME: f32 = 0.01;
/// Steps per second.
const ORDINARY_CADENCE: f32 = 1.6;

lanewise! {
    #[derive(Default)]
    pub struct Mixer<R = f32> {
        slots: [Slot<R>; LAYERS],
    }

    /// A free one is all zero.
    #[derive(Default)]
    struct Slot<R = f32> {
        /// A flag.
        taken: R,
        clip: R,
        time: R,
        weight: Spring<R>,
    }

    /// A clip that is wanted, and how much.
    #[derive(Default)]
    pub struct Cue<R = f32> {
        pub clip: R,
        pub time: R,
        pub weight: R,
        /// A flag. A loop that is still fading is taken up again, whatever its time.
        pub loops: R,
    }

    /// The mixer's layers, with what is known of their clips.
    pub struct Playing<R = f32> {
        pub clips: [ClipFacts<R>; LAYERS],
        pub times: [R; LAYERS],
        /// They sum to 1.
        pub weights: [R; LAYERS],
    }
}

impl<R: Real> Mixer<R> {
    /// Finds each of the `cues` a slot, and returns the weight that each slot is to head for. With every slot
    /// taken, a new layer waits for a fade to end.
    #[inline(always)]
    pub fn seat(&mut self, cues: &[Cue<R>]) -> [R; LAYERS] {
        let mut goals = [R::zero(); LAYERS];
        for cue in cues {
            let mut waits = !cue.weight.below(NEGLIGIBLE);
            for (slot, goal) in self.slots.iter().zip(&mut goals) {
                let in_time = cue.loops.above(0.0) | (slot.time - cue.time).magnitude().below(IN_TIME);
                let same = waits & slot.taken.above(0.0) & slot.clip.equals(cue.clip) & in_time;
                (*goal, waits) = (*goal + same.only(cue.weight), waits & !same);
            }
            if waits.any() {
                let new = Slot { taken: 1.0.into(), clip: cue.clip, time: cue.time, weight: Spring::zero() };
                for (slot, goal) in self.slots.iter_mut().zip(&mut goals) {
                    let free = waits & slot.taken.equals(0.0);
                    (*slot, *goal, waits) =
                        (free.pick(new, *slot), free.either(cue.weight, *goal), waits & !free);
                }
            }
        }
        goals
    }

    #[inline(always)]
    pub fn fade(&mut self, goals: [R; LAYERS]) {
        // While a wanted layer waits, the others stand in for it, so the sum never fades to nothing.
        let (mut total, mut heaviest) = (R::zero(), R::zero());
        for (slot, &goal) in self.slots.iter().zip(&goals) {
            (total, heaviest) = (total + goal, slot.weight.value.at_least(heaviest));
        }
        for (slot, &goal) in self.slots.iter_mut().zip(&goals) {
            let goal =
                total.above(0.0).either(goal / total, slot.weight.value.equals(heaviest).only(slot.taken));
            let has_gone =
                slot.weight.follow(goal, R::from(FADE_HALF_LIFE), DT).below(NEGLIGIBLE) & goal.equals(0.0);
            *slot = (!has_gone).only(*slot);
        }
    }

    #[inline(always)]
    pub fn describe(&self, walker: &Walker<R>, playing: &mut Playing<R>) {
        let mut total = R::zero();
        for (layer, slot) in self.slots.iter().enumerate() {
            playing.clips[layer] = walker.clip(slot.clip);
            (playing.times[layer], playing.weights[layer]) = (slot.time, slot.weight.value.at_least(0.0));
            total = total + playing.weights[layer];
        }
        for weight in &mut playing.weights {
            *weight = *weight / total;
        }
    }

    /// Puts loops at the clock's `phase` and stands at `idle_time`, and moves gestures on by `seconds` and the
    /// rest by `steps`.
    #[inline(always)]
    pub fn keep_time(&mut self, playing: &mut Playing<R>, phase: R, steps: R, idle_time: R, seconds: R) {
        for (layer, slot) in self.slots.iter_mut().enumerate() {
            let clip = &playing.clips[layer];
            let moved = slot.time + clip.stands.above(0.0).either(clip.cadence * seconds, steps);
            // The clock says where in a stride a loop is, and the loop goes on from each of its strides to the next.
            let (within, is_tied) = (phase + clip.support, clip.is_tied.above(0.0));
            let tied = ((moved - within) * 0.5 + 1.5).whole_part() * 2.0 - 2.0 + within;
            let tied = tied.if_below(R::zero(), tied + clip.steps, tied);
            let time = is_tied.either(tied, moved);
            let beyond = (is_tied | clip.kind.is(ClipKind::Idle)).either(time - clip.steps, clip.steps);
            let time =
                clip.kind.is(ClipKind::Stand).either(idle_time, time.if_below(clip.steps, time, beyond));
            slot.time = slot.taken.above(0.0).only(time);
            playing.times[layer] = slot.time;
        }
    }

    #[inline(always)]
    pub fn layers(&self, playing: &Playing<R>) -> [Layer<R>; LAYERS] {
        let mut layers = [Layer::default(); LAYERS];
        for (index, (layer, slot)) in layers.iter_mut().zip(&self.slots).enumerate() {
            *layer = Layer {
                clip: slot.clip.to_whole::<usize>(),
                time: slot.time,
                weight: playing.weights[index],
            };
        }
        layers
    }
}

impl Mixer {
    /// Plays these `layers` and no others.
    pub fn restore(&mut self, layers: &[Layer]) {
        *self = Self::default();
        for (slot, layer) in self.slots.iter_mut().zip(layers).filter(|(_, layer)| layer.weight > 0.0) {
            *slot = Slot {
                taken: 1.0,
                clip: layer.clip as f32,
                time: layer.time,
                weight: Spring::at_rest(layer.weight),
            };
        }
    }

    pub fn jump_to(&mut self, goals: [f32; LAYERS]) {
        self.slots.iter_mut().zip(goals).for_each(|(slot, goal)| slot.weight = Spring::at_rest(goal));
    }

    /// The weight of the loops that are tied to the clock.
    pub fn walking_weight(&self, set: &ActionSet) -> f32 {
        let tied = |slot: &&Slot| set.clips[slot.clip as usize].kind.is_tied();
        self.slots.iter().filter(tied).map(|slot| slot.weight.value).sum()
    }
}

impl<R: Real> Playing<R> {
    /// Steps per second, as the stepping clips have it at this moment, and their [`Timing::delays`].
    #[inline(always)]
    pub fn timing(&self, catalogue: &Catalogue) -> (R, [R; 2]) {
        let (mut cadences, mut delays) = ([R::zero(); LAYERS], [[R::zero(); LAYERS]; 2]);
        for (layer, clip) in self.clips.iter().enumerate() {
            let (key, share) = locate(self.times[layer], clip.steps);
            let timing = Timing::<R>::look_up(&catalogue.timings, clip.first_key + key);
            cadences[layer] = timing.cadences[0].mix(timing.cadences[1], share);
            [delays[0][layer], delays[1][layer]] = timing.delays;
        }
        (
            self.stepping_mean(cadences, ORDINARY_CADENCE),
            [self.stepping_mean(delays[0], 0.0), self.stepping_mean(delays[1], 0.0)],
        )
    }

    /// See [`Clip::flight`](crate::anim::Clip::flight).
    #[inline(always)]
    pub fn flight(&self) -> R {
        self.clips
            .iter()
            .zip(&self.weights)
            .fold(R::zero(), inlined!(|sum, (clip, &weight): (&ClipFacts<R>, _)| sum + clip.flight * weight))
    }

    /// The weight of the walks.
    #[inline(always)]
    pub fn walking(&self) -> R {
        self.clips.iter().zip(&self.weights).fold(
            R::zero(),
            inlined!(
                |sum, (clip, &weight): (&ClipFacts<R>, &R)| sum + clip.kind.is(ClipKind::Walk).only(weight)
            ),
        )
    }

    /// Steps per second, over whole steps.
    #[inline(always)]
    pub fn mean_cadence(&self) -> R {
        self.stepping_mean(self.clips.each_ref().map(|clip| clip.cadence), ORDINARY_CADENCE)
    }

    #[inline(always)]
    fn stepping_mean(&self, values: [R; LAYERS], ordinary: f32) -> R {
        // A trace of what is `ordinary` keeps the clock going while no layer is taking steps.
        let (mut sum, mut total) = (R::from(ordinary * 1e-5), R::from(1e-5));
        for (layer, clip) in self.clips.iter().enumerate() {
            let weight =
                (clip.stands.equals(0.0) & self.times[layer].below(clip.steps)).only(self.weights[layer]);
            (sum, total) = (sum + values[layer] * weight, total + weight);
        }
        sum / total
    }
}
