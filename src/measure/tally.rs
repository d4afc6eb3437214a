//! All that is remembered of one walker's past. Lengths are in metres and angles in radians.

use super::glitch::{Glitch, GlitchKind, Worst};
use super::histogram::Histogram;
use super::journey::Journey;
use crate::anim::Side;
use crate::frame::Action;
use crate::math::{Real, Vec3};

#[derive(Clone, Debug)]
pub struct Tally {
    pub id: u32,
    pub frames: u32,
    pub actions: [u32; Action::ALL.len()],
    /// Whether it is running just now, or all but.
    pub runs: bool,
    pub worst: Worst,
    pub journey: Journey,
    /// Each foot's latest, until it is taken.
    pub footprints: [Option<Footprint>; 2],

    // One value for each stance.
    pub slide: Histogram,
    pub float: Histogram,
    pub spin: Histogram,
    pub straightest_knee: Histogram,
    pub ball_height: Histogram,
    /// The share of the sole that is off its tread.
    pub overhang: Histogram,
    /// The heels and the toe tips of stances that are yet to be counted in that.
    pub soles: Vec<[Vec3; 2]>,

    // One for each swing.
    pub scuff: Histogram,
    pub lift: Histogram,
    pub hang: Histogram,

    // One for each leg in each frame.
    pub sink: Histogram,
    pub knee_step: Histogram,
    pub ankle_acceleration: Histogram,
    pub hip_acceleration: Histogram,

    // Sums over the frames.
    pub speed: f64,
    pub skate: f64,
    pub velocity_change: f64,
    pub angle_change: f64,
    pub unsupported: u32,
    pub aloft: u32,
    pub skating: u32,
    pub crossed: u32,

    // The greatest in any frame.
    pub greatest_velocity_change: f32,
    pub greatest_angle_change: f32,
    pub knee_back: f32,
    pub hip_drop: f32,
    pub stretch: f32,
}

impl Tally {
    pub fn new(id: u32) -> Self {
        let [fine, coarse] = [0.001, 0.02].map(|metres| move || Histogram::new(metres));
        let angles = || Histogram::new(2f32.to_radians());
        let accelerations = || Histogram::new(8.0);
        Self {
            id,
            frames: 0,
            actions: Default::default(),
            runs: false,
            worst: Worst::default(),
            journey: Journey::default(),
            footprints: [None; 2],
            slide: fine(),
            float: fine(),
            spin: angles(),
            straightest_knee: angles(),
            ball_height: coarse(),
            overhang: coarse(),
            soles: Vec::new(),
            scuff: fine(),
            lift: coarse(),
            hang: fine(),
            sink: fine(),
            knee_step: angles(),
            ankle_acceleration: accelerations(),
            hip_acceleration: accelerations(),
            speed: 0.0,
            skate: 0.0,
            velocity_change: 0.0,
            angle_change: 0.0,
            unsupported: 0,
            aloft: 0,
            skating: 0,
            crossed: 0,
            greatest_velocity_change: 0.0,
            greatest_angle_change: 0.0,
            knee_back: 0.0,
            hip_drop: 0.0,
            stretch: 0.0,
        }
    }

    /// Of the stances that have ended, on this `ground`.
    pub fn count_treads(&mut self, ground: &impl Fn(Vec3) -> f32) {
        const POINTS: usize = 21;
        /// Metres from one of them to the next at an edge.
        const LEDGE: f32 = 0.025;
        for [heel, tip] in self.soles.drain(..) {
            let points: [Vec3; POINTS] =
                std::array::from_fn(|at| heel.mix(tip, at as f32 / (POINTS - 1) as f32));
            let heights = points.map(|point| (ground(point), point.y));
            let gap = |run: &&[(f32, f32)]| {
                run.iter().map(|(ground, sole)| (sole - ground).magnitude()).fold(f32::MAX, Real::at_most)
            };
            let treads = heights.chunk_by(|one, next| (next.0 - one.0).magnitude() <= LEDGE);
            let on = treads.min_by(|one, other| gap(one).total_cmp(&gap(other))).map_or(0, <[_]>::len);
            self.overhang.add(1.0 - on as f32 / POINTS as f32);
        }
    }

    /// Counts a value that is a glitch if it is among the worst.
    #[inline(always)]
    pub fn note(&mut self, kind: GlitchKind, foot: Side, [first, last]: [u32; 2], value: f32) {
        let histogram = match kind {
            GlitchKind::Slide => &mut self.slide,
            GlitchKind::KneeSnap => &mut self.knee_step,
            GlitchKind::FootJump => &mut self.ankle_acceleration,
            GlitchKind::Float => &mut self.float,
            GlitchKind::Sink => &mut self.sink,
            GlitchKind::HipTwitch => &mut self.hip_acceleration,
        };
        histogram.add(value);
        self.worst.offer(Glitch { kind, walker: self.id, foot, first, last, value, in_a_run: self.runs });
    }
}

/// One stance, as the measure found it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub walker: u32,
    /// The ankle and the toe tip, when the foot lay flattest.
    pub span: [Vec3; 2],
    /// Its frames.
    pub first: u32,
    pub last: u32,
    /// In metres.
    pub slide: f32,
}
