//! Cutting one foot's samples into stances and swings, as they arrive.

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::sync::LazyLock;

use super::foot::Sample;
use super::glitch::{GlitchKind, around};
use super::tally::{Footprint, Tally};
use crate::anim::Side;
use crate::math::{Real, Vec2};

/// Frames, 0.1 s. A briefer break is a jump in a stance.
const SHORTEST_SWING: u32 = 6;

/// In frames.
#[derive(Clone, Copy, Debug)]
struct Rules {
    /// A foot that is down for less only grazes the ground.
    shortest_spell: u32,
    shortest_stance: u32,
    /// Left out at each end of a stance, where the foot lands and lifts.
    edge: u32,
}

const WALKING: Rules = Rules { shortest_spell: 6, shortest_stance: 9, edge: 3 };
const RUNNING: Rules = Rules { shortest_spell: 4, shortest_stance: 5, edge: 1 };
/// A spell just too short for a stance turns out to begin one if a brief break and another spell follow.
const UNDECIDED: usize =
    ((WALKING.shortest_stance - 1 - WALKING.edge) + (SHORTEST_SWING - 1) + WALKING.shortest_spell) as usize;

/// A path's widths along these give its diameter to 0.1%, without the path being kept.
static DIRECTIONS: LazyLock<[[f32; 32]; 2]> = LazyLock::new(|| {
    let directions = std::array::from_fn(|index| Vec2::from_yaw(index as f32 * PI / 32.0));
    [directions.map(|own| own.x), directions.map(|own| own.z)]
});

#[derive(Clone, Debug)]
pub struct Steps {
    side: Side,
    /// The latest samples, with their frames.
    undecided: VecDeque<(u32, Sample)>,
    /// Frames in a row for which the foot has now been down.
    down_for: u32,
    /// The first and last frame of the latest spells that only brief breaks part, and the rules of their gait.
    spell: Option<(u32, u32, Rules)>,
    phase: Phase,
}

#[derive(Clone, Debug)]
enum Phase {
    BeforeFirstStance,
    Stance(Box<Stance>),
    Swing(Swing),
}

impl Steps {
    pub fn new(side: Side) -> Self {
        let undecided = VecDeque::with_capacity(UNDECIDED);
        Self { side, undecided, down_for: 0, spell: None, phase: Phase::BeforeFirstStance }
    }

    pub fn push(&mut self, frame: u32, sample: Sample, tally: &mut Tally) {
        self.undecided.push_back((frame, sample));
        self.down_for = if sample.down { self.down_for + 1 } else { 0 };
        let rules = if sample.runs { RUNNING } else { WALKING };
        if self.down_for >= rules.shortest_spell {
            let began = frame + 1 - self.down_for;
            self.spell = match self.spell {
                Some((first, last, rules)) if began <= last + SHORTEST_SWING => Some((first, frame, rules)),
                _ => {
                    // These belong to the old spell or to none, and the old spell is about to be forgotten.
                    self.decide_all_but(self.down_for as usize, tally);
                    Some((began, frame, rules))
                }
            };
        }
        self.decide_all_but(UNDECIDED - 1, tally);
    }

    /// A stance that lasts to the end counts; a swing that never lands does not.
    pub fn finish(mut self, tally: &mut Tally) {
        self.decide_all_but(0, tally);
    }

    fn decide_all_but(&mut self, latest: usize, tally: &mut Tally) {
        let stance = self.spell.filter(|(first, last, rules)| last - first + 1 >= rules.shortest_stance);
        while self.undecided.len() > latest
            && let Some((frame, sample)) = self.undecided.pop_front()
        {
            let standing = stance.is_some_and(|(first, last, Rules { edge, .. })| {
                (first + edge..=last - edge).contains(&frame)
            });
            match (&self.phase, standing) {
                (Phase::Stance(stance), false) => {
                    stance.count(self.side, frame - 1, tally);
                    self.phase = Phase::Swing(Swing::default());
                }
                (Phase::Stance(_), true) | (_, false) => {}
                (before, true) => {
                    if let Phase::Swing(swing) = before {
                        swing.count(tally);
                    }
                    self.phase = Phase::Stance(Box::new(Stance::new(frame, sample)));
                }
            }
            match &mut self.phase {
                Phase::BeforeFirstStance => {}
                Phase::Stance(stance) => stance.add(frame, &sample),
                Phase::Swing(swing) => swing.add(&sample),
            }
        }
    }
}

/// The least and the greatest of some numbers and zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    low: f32,
    high: f32,
}

impl Extent {
    pub fn include(&mut self, value: f32) {
        *self = Self { low: value.at_most(self.low), high: value.at_least(self.high) };
    }

    pub fn width(self) -> f32 {
        self.high - self.low
    }
}

#[derive(Clone, Debug)]
struct Stance {
    first: u32,
    drift: Vec2,
    /// The least and the greatest, along each direction.
    drift_along: [[f32; 32]; 2],
    turn: f32,
    spin: Extent,
    float: f32,
    floats_most_at: u32,
    straightest_knee: f32,
    flattest: Sample,
}

impl Stance {
    fn new(first: u32, sample: Sample) -> Self {
        Self {
            first,
            drift: Vec2::ZERO,
            drift_along: Default::default(),
            turn: 0.0,
            spin: Extent::default(),
            float: 0.0,
            floats_most_at: first,
            straightest_knee: sample.bend,
            flattest: sample,
        }
    }

    fn add(&mut self, frame: u32, sample: &Sample) {
        self.drift += sample.slip;
        let ([lows, highs], [x, z]) = (&mut self.drift_along, &*DIRECTIONS);
        for at in 0..lows.len() {
            let along = self.drift.dot(Vec2::new(x[at], z[at]));
            (lows[at], highs[at]) = (along.at_most(lows[at]), along.at_least(highs[at]));
        }
        self.turn += sample.turn;
        self.spin.include(self.turn);
        if sample.gap > self.float {
            (self.float, self.floats_most_at) = (sample.gap, frame);
        }
        self.straightest_knee = sample.bend.at_most(self.straightest_knee);
        if sample.unrest < self.flattest.unrest {
            self.flattest = *sample;
        }
    }

    fn count(&self, side: Side, last: u32, tally: &mut Tally) {
        let [lows, highs] = &self.drift_along;
        let slide = lows.iter().zip(highs).fold(0.0, |widest, (low, high)| (high - low).at_least(widest));
        // The last sample's slip ends in the frame after it.
        tally.note(GlitchKind::Slide, side, [self.first, last + 1], slide);
        tally.note(GlitchKind::Float, side, around(self.floats_most_at), self.float);
        let (walker, span) = (tally.id, self.flattest.span);
        tally.footprints[side as usize] = Some(Footprint { walker, span, first: self.first, last, slide });
        tally.soles.push(self.flattest.sole);
        tally.spin.add(self.spin.width());
        tally.straightest_knee.add(self.straightest_knee);
        tally.ball_height.add(self.flattest.ball_height);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Swing {
    scuff: f32,
    lift: f32,
    hang: f32,
}

impl Swing {
    fn add(&mut self, sample: &Sample) {
        self.lift = sample.contact.at_least(self.lift);
        if sample.touching {
            self.scuff += sample.slip.length();
        }
        if sample.still {
            self.hang = sample.gap.at_least(self.hang);
        }
    }

    fn count(&self, tally: &mut Tally) {
        tally.scuff.add(self.scuff);
        tally.lift.add(self.lift);
        tally.hang.add(self.hang);
    }
}
