//! The mix of loops, the stride and the playback rate that suit a speed, a turn and a slope.

use crate::bake::{ActionSet, ClipKind, LIFT_OFF};
use crate::math::{Real, ramp};

/// The least weight of stepping clips against the stand. Even a step on the spot lifts a foot and swings
/// the arms a little.
const LEAST_STRIDE: f32 = 0.3;
/// The most weight of a recorded turn. The rest keeps the stride of the walk.
const MOST_TURN: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct WalkBlend {
    /// The walks just slower and just faster, and the turn, as clips and weights that sum to 1.
    pub loops: [(usize, f32); 3],
    /// The weight of stepping clips against the stand, which shortens every part of a stride alike.
    pub stride: f32,
    /// What to multiply the clips' cadence by.
    pub rate: f32,
    /// The speed as a share of the slowest walk's.
    pub speed_share: f32,
}

impl WalkBlend {
    pub fn new(set: &ActionSet, scale: f32, speed: f32, turn_rate: f32, steepness: f32) -> Self {
        // Legs swing as pendulums: a larger walker has a slower beat, and is faster for the same gait.
        let size = scale.sqrt();
        // Slopes and curves are taken in quicker, shorter steps.
        let quicker = 1.0 + (0.45 * steepness + 0.12 * turn_rate.magnitude()).at_most(0.18);
        let speed = speed.at_least(0.0) / (size * quicker);

        let walks = || set.clips_of(ClipKind::Walk).map(|(index, walk)| (index, walk.speed));
        let slowest = walks().next().expect("the bake requires a walk");
        let slower = walks().take_while(|walk| walk.1 <= speed).last().unwrap_or(slowest);
        let faster = walks().find(|walk| walk.1 > speed).unwrap_or(slower);
        let between = ((speed - slower.1) / (faster.1 - slower.1).at_least(1e-3)).within(0.0, 1.0);
        let speed_share = speed / slowest.1;

        let recorded = set.clips_of(ClipKind::Turn).find(|(_, turn)| turn.turn_rate * turn_rate > 0.0);
        let (turn, turn_weight) = recorded.map_or((slower.0, 0.0), |(index, turn)| {
            (index, MOST_TURN * ramp(turn_rate / turn.turn_rate, 0.05, 1.0) * ramp(speed_share, 0.2, 0.6))
        });
        let walk_weight = 1.0 - turn_weight;
        let loops = [
            (slower.0, (1.0 - between) * walk_weight),
            (faster.0, between * walk_weight),
            (turn, turn_weight),
        ];

        // Whatever speed the clips lack is shared between cadence and stride.
        let ratio = speed / loops.iter().map(|&(clip, weight)| set.clips[clip].speed * weight).sum::<f32>();
        let shuffle = 0.85 + 0.15 * ramp(turn_rate.magnitude(), 0.2, 1.0);
        let rate = if ratio < 1.0 { shuffle.mix(1.0, ratio * ratio) } else { 1.0 + 0.6 * (ratio - 1.0) };
        let stride = LEAST_STRIDE.mix(1.0, (ratio / rate).at_most(1.0));
        Self { loops, stride, rate: (rate * quicker).at_most(1.25) / size, speed_share }
    }

    /// The rate at a `share` of a step. Short steps keep both feet down for longer, and swing more quickly.
    pub fn rate_at(&self, share: f32) -> f32 {
        let hurry = 0.4 * (1.0 - self.stride);
        let both_down = ramp(share, 0.0, 0.3 * LIFT_OFF) * ramp(share, LIFT_OFF, 0.7 * LIFT_OFF);
        self.rate * (1.0 + hurry).mix(1.0 - hurry, both_down)
    }

    pub fn turn_weight(&self) -> f32 {
        self.loops[2].1
    }
}
