//! A clip that is timed in seconds, from its fading in to its fading out.

use super::mixer::Cue;
use crate::anim::{ActionSet, ClipKind, Layer};
use crate::math::Real;

/// Seconds over which its weight comes and goes: when it is asked for or broken off, and at leisure.
const FADE: (f32, f32) = (0.35, 0.9);

#[derive(Clone, Copy, Debug, Default)]
pub struct Gesture {
    playing: Option<Layer>,
}

/// What sets one walker's gestures apart from another's.
#[derive(Clone, Copy, Debug)]
pub struct Tempo {
    /// Seconds of a clip that go by in a tick.
    pub tick: f32,
    /// From 0 to 1: where it enters a loop.
    pub offset: f32,
}

impl Gesture {
    /// One that plays a `clip` in full from the first.
    pub fn holding(clip: Option<usize>) -> Self {
        Self { playing: clip.map(|clip| Layer { clip, time: 0.0, weight: 1.0 }) }
    }

    pub fn playing(&self) -> Option<Layer> {
        self.playing
    }

    /// Ends a wait at once, unless it is the one that is `wanted`. The mixer lets it die away.
    pub fn drop_wait(&mut self, set: &ActionSet, wanted: usize) {
        self.playing.take_if(|layer| set.clips[layer.clip].kind == ClipKind::Wait && layer.clip != wanted);
    }

    /// What to play in this tick.
    ///
    /// A gesture that has begun is played to its end, and anything else for as long as it is `wanted`. Either is
    /// broken off unless it `may` go on.
    pub fn advance(&mut self, set: &ActionSet, tempo: Tempo, wanted: Option<usize>, may: bool) -> Cue {
        let begin = |index: usize| {
            let clip = &set.clips[index];
            let entry = match clip.kind {
                ClipKind::Gesture => 0.0,
                ClipKind::Wait => 0.5 * tempo.offset,
                _ => tempo.offset,
            };
            Layer { clip: index, time: entry * clip.steps(), weight: 0.0 }
        };
        let Some(mut layer) = self.playing.take().or(wanted.filter(|_| may).map(begin)) else {
            return Cue::default();
        };
        let is_idle = |index: usize| matches!(set.clips[index].kind, ClipKind::Wait | ClipKind::Hold);
        let fade = if may && is_idle(layer.clip) && wanted.is_none_or(is_idle) { FADE.1 } else { FADE.0 };
        let clip = &set.clips[layer.clip];
        let goes_on = (clip.kind == ClipKind::Gesture || wanted == Some(layer.clip))
            && (clip.kind.loops() || layer.time + fade * clip.cadence < clip.steps());
        layer.weight =
            (layer.weight + if goes_on && may { tempo.tick } else { -tempo.tick } / fade).within(0.0, 1.0);
        let next = Layer { time: clip.time_after(layer.time, tempo.tick), ..layer };
        self.playing = Some(next).filter(|next| next.weight > 0.0);
        Cue {
            clip: layer.clip as f32,
            time: layer.time,
            weight: layer.weight,
            loops: clip.kind.loops().into(),
        }
    }
}
