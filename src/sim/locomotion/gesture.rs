//! The gesture or idle that takes the place of the stand.

use super::mixer::Cue;
use crate::anim::{ActionSet, Layer};
use crate::math::{DT, Real};

/// Seconds over which its weight comes and goes. The mixer rounds off the corners.
const FADE: f32 = 0.35;
/// How much quicker or slower than its size suggests a walker may be, so that applause is not in time.
const TEMPO_SPREAD: f32 = 0.08;

#[derive(Clone, Copy, Debug)]
pub struct Gesture {
    /// The clip that the brain is asking for.
    pub wanted: Option<usize>,
    /// Seconds of a clip that go by in a tick.
    pub tick: f32,
    playing: Option<Layer>,
    /// From 0 to 1: where this walker enters a loop.
    offset: f32,
}

impl Gesture {
    /// `offset`, from 0 to 1, sets a walker apart from others.
    pub fn new(scale: f32, offset: f32) -> Self {
        let tempo = 1.0 + TEMPO_SPREAD * (2.0 * offset - 1.0);
        Self { wanted: None, tick: tempo * DT / scale.sqrt(), playing: None, offset }
    }

    #[inline]
    pub fn is_in_use(&self) -> bool {
        self.wanted.is_some() || self.playing.is_some()
    }

    /// What to play in this tick, weighted against the stand.
    ///
    /// A gesture that has begun is played to its end, and an idle for as long as it is wanted. A start
    /// breaks off either.
    pub fn advance(&mut self, set: &ActionSet, standing: bool) -> Cue {
        let begin = |index: usize| {
            let clip = &set.clips[index];
            Layer {
                clip: index,
                time: if clip.kind.loops() { self.offset * clip.steps() } else { 0.0 },
                weight: 0.0,
            }
        };
        let Some(mut layer) = self.playing.take().or(self.wanted.filter(|_| standing).map(begin)) else {
            return Cue::default();
        };
        let clip = &set.clips[layer.clip];
        let goes_on = match clip.kind.loops() {
            true => self.wanted == Some(layer.clip),
            false => layer.time + FADE * clip.cadence < clip.steps(),
        };
        layer.weight =
            (layer.weight + if goes_on && standing { self.tick } else { -self.tick } / FADE).within(0.0, 1.0);
        let next = Layer { time: clip.time_after(layer.time, self.tick), ..layer };
        self.playing = Some(next).filter(|next| next.weight > 0.0);
        Cue {
            clip: layer.clip as f32,
            time: layer.time,
            weight: layer.weight,
            loops: clip.kind.loops().into(),
        }
    }
}
