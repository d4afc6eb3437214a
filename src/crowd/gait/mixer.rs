//! The layers of a blend, and the fades between them.
//!
//! Each weight follows its goal on a critically damped spring. The old action thus dies away as an offset
//! from the new, keeping position and velocity however often a fade is interrupted.

use crate::bake::{ActionSet, ClipKind};
use crate::crowd::{LAYERS, Layer};
use crate::math::{DT, Real, Spring};

/// Seconds.
const FADE_HALF_LIFE: f32 = 0.085;
/// A weight that is too small to see go.
const NEGLIGIBLE: f32 = 0.001;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mixer {
    slots: [Option<Slot>; LAYERS],
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    clip: usize,
    time: f32,
    weight: Spring,
    goal: f32,
}

impl Mixer {
    /// Lets every layer fade, unless it is wanted again.
    pub fn release_all(&mut self) {
        self.slots.iter_mut().flatten().for_each(|slot| slot.goal = 0.0);
    }

    /// Adds to the goal of a layer. With every slot taken, a new one waits for a fade to end.
    pub fn want(&mut self, set: &ActionSet, layer: Layer) {
        if layer.weight < NEGLIGIBLE {
            return;
        }
        let loops = set.clips[layer.clip].kind.loops();
        let same = |slot: &&mut Slot| {
            slot.clip == layer.clip && (loops || (slot.time - layer.time).magnitude() < 0.01)
        };
        if let Some(slot) = self.slots.iter_mut().flatten().find(same) {
            slot.goal += layer.weight;
        } else if let Some(free) = self.slots.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(Slot {
                clip: layer.clip,
                time: layer.time,
                weight: Spring::default(),
                goal: layer.weight,
            });
        }
    }

    pub fn fade(&mut self) {
        // While a wanted layer waits, the others stand in for it, so the sum never fades to nothing.
        let total: f32 = self.slots.iter().flatten().map(|slot| slot.goal).sum();
        let heaviest = self.slots.iter().flatten().fold(0.0, |most, slot| slot.weight.value.at_least(most));
        for entry in &mut self.slots {
            let Some(slot) = entry else { continue };
            let goal = if total > 0.0 { slot.goal / total } else { f32::from(slot.weight.value == heaviest) };
            if slot.weight.follow(goal, FADE_HALF_LIFE, DT) < NEGLIGIBLE && goal == 0.0 {
                *entry = None;
            }
        }
    }

    pub fn jump_to_goals(&mut self) {
        self.slots.iter_mut().flatten().for_each(|slot| slot.weight = Spring::at_rest(slot.goal));
    }

    /// Puts loops at the clock's `phase` and stands at `idle_time`, and moves gestures on by `seconds` and the
    /// rest by `steps`.
    pub fn keep_time(&mut self, set: &ActionSet, phase: f32, steps: f32, idle_time: f32, seconds: f32) {
        for slot in self.slots.iter_mut().flatten() {
            let clip = &set.clips[slot.clip];
            let in_loop = phase + clip.support as usize as f32;
            slot.time = match clip.kind {
                ClipKind::Stand => idle_time,
                ClipKind::Gesture | ClipKind::Idle => clip.time_after(slot.time, seconds),
                ClipKind::Walk | ClipKind::Turn => in_loop.if_below(2.0, in_loop, in_loop - 2.0),
                ClipKind::Start | ClipKind::Stop => (slot.time + steps).at_most(clip.steps()),
            };
        }
    }

    pub fn layers(&self) -> [Layer; LAYERS] {
        let weight = |slot: &Slot| slot.weight.value.at_least(0.0);
        let total: f32 = self.slots.iter().flatten().map(weight).sum();
        self.slots.map(|slot| {
            slot.map_or_else(Layer::default, |slot| Layer {
                clip: slot.clip,
                time: slot.time,
                weight: weight(&slot) / total,
            })
        })
    }

    /// The weight of the loops that are tied to the clock.
    pub fn walking_weight(&self, set: &ActionSet) -> f32 {
        let tied = |slot: &&Slot| matches!(set.clips[slot.clip].kind, ClipKind::Walk | ClipKind::Turn);
        self.slots.iter().flatten().filter(tied).map(|slot| slot.weight.value).sum()
    }

    /// Steps per second, as the stepping clips have it at this moment.
    pub fn cadence(&self, set: &ActionSet) -> f32 {
        stepping_mean(set, &self.layers(), |layer| {
            let clip = &set.clips[layer.clip];
            let (key, share) = clip.locate(layer.time);
            clip.keys[key].cadence.mix(clip.keys[key + 1].cadence, share)
        })
    }
}

/// The weighted mean of a cadence over the layers that are taking steps.
pub fn stepping_mean(set: &ActionSet, layers: &[Layer], cadence: impl Fn(&Layer) -> f32) -> f32 {
    let stepping = |layer: &&Layer| {
        let clip = &set.clips[layer.clip];
        !clip.kind.stands() && layer.time < clip.steps()
    };
    // A trace of an ordinary cadence keeps the clock going while no such layer has a slot.
    let trace = (1.6 * 1e-5, 1e-5);
    let add = |(sum, total), layer: &Layer| (sum + cadence(layer) * layer.weight, total + layer.weight);
    let (sum, total): (f32, f32) = layers.iter().filter(stepping).fold(trace, add);
    sum / total
}
