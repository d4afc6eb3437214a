//! The figures by name, each defined once for a walker and for a crowd.

use Rule::{Count, Greatest, GreatestMedian, Mean, OfSwings, Quantile, Rank, Rest, Sum};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::histogram::Histogram;
use super::journey::Journey;
use super::tally::Tally;
use crate::math::TICK_RATE;

// From metres, radians, shares and frames to the units in the figures' names.
const MM: f64 = 1000.0;
const CM: f64 = 100.0;
const DEG: f64 = 180.0 / std::f64::consts::PI;
const PERCENT: f64 = 100.0;
const SECONDS: f64 = 1.0 / TICK_RATE as f64;

pub struct Figure {
    pub name: &'static str,
    /// Empty where it is that of the figure before.
    pub meaning: &'static str,
    unit: f64,
    rule: Rule,
}

enum Rule {
    Count(fn(&Tally) -> &Histogram),
    /// Unknown where there are no values.
    Quantile(f64, fn(&Tally) -> &Histogram),
    /// The same, but zero for one who never takes a step.
    OfSwings(f64, fn(&Tally) -> &Histogram),
    /// What is left of 1 by a quantile.
    Rest(f64, fn(&Tally) -> &Histogram),
    Mean(fn(&Tally) -> f64),
    Greatest(fn(&Tally) -> f32),
    GreatestMedian(fn(&Tally) -> &Histogram),
    Sum(fn(&Journey) -> u32),
    /// An exact quantile over the walkers who have a value.
    Rank(f64, fn(&Journey) -> Option<f64>),
}

const fn figure(name: &'static str, unit: f64, rule: Rule, meaning: &'static str) -> Figure {
    Figure { name, meaning, unit, rule }
}

/// The figures of how walkers get along.
#[rustfmt::skip]
pub const JOURNEYS: &[Figure] = &[
    figure("walkers", 1.0, Sum(|_| 1), "who were seen"),
    figure("overlaps", 1.0, Sum(|j| j.overlaps), "times that a pelvis came within 0.3 m of another"),
    figure("pelvis_distance_min_m", 1.0, Rank(0.0, |j| j.closest.map(f64::from)), "between any two, if under 1 m"),
    figure("wall_crossings", 1.0, Sum(|j| j.wall_crossings), "times that a pelvis entered a wall or an obstacle"),
    figure("stuck", 1.0, Sum(|j| j.is_stuck.into()), "walkers who made no progress for 30 s"),
    figure("held_up_max_s", SECONDS, Rank(1.0, |j| Some(j.longest_hold_up.into())), "within 0.5 m, trying to go"),
    figure("arrived", 1.0, Sum(|j| j.arrival.is_some().into()), "walkers who left or finished their route"),
    figure("under_way", 1.0, Sum(|j| j.under_way.into()), "walkers still on their route at the end"),
    figure("arrival_first_s", SECONDS, Rank(0.0, |j| j.arrival.map(f64::from)), "since frame 0"),
    figure("arrival_median_s", SECONDS, Rank(0.5, |j| j.arrival.map(f64::from)), ""),
    figure("arrival_last_s", SECONDS, Rank(1.0, |j| j.arrival.map(f64::from)), ""),
    figure("travel_median_s", SECONDS, Rank(0.5, |j| Some((j.arrival? - j.first_frame).into())), "from first seen to arrival"),
];

/// Every figure, under its heading.
#[rustfmt::skip]
pub const GROUPS: [(&str, &[Figure]); 8] = [
    ("Journeys", JOURNEYS),
    ("Walking", &[
        figure("steps", 1.0, Count(|t| &t.slide), "stances found in the final pose"),
        figure("mean_speed_m_s", 1.0, Mean(|t| t.speed), "of the pelvis, stops included"),
    ]),
    ("Feet", &[
        figure("slide_median_mm", MM, Quantile(0.5, |t| &t.slide), "drift of the foot in a stance"),
        figure("slide_p95_mm", MM, Quantile(0.95, |t| &t.slide), ""),
        figure("slide_max_mm", MM, Quantile(1.0, |t| &t.slide), ""),
        figure("scuff_p95_mm", MM, OfSwings(0.95, |t| &t.scuff), "travel along the ground in a swing"),
        figure("scuff_max_mm", MM, OfSwings(1.0, |t| &t.scuff), ""),
        figure("unsupported_percent", PERCENT, Mean(|t| t.unsupported.into()), "frames with no foot still and down"),
        figure("float_p95_mm", MM, Quantile(0.95, |t| &t.float), "greatest gap under the foot in a stance"),
        figure("sink_p99_mm", MM, Quantile(0.99, |t| &t.sink), "depth of the sole in the ground"),
        figure("sink_max_mm", MM, Quantile(1.0, |t| &t.sink), ""),
    ]),
    ("Legs", &[
        figure("knee_step_p99_deg", DEG, Quantile(0.99, |t| &t.knee_step), "change of the knee in one frame"),
        figure("knee_step_max_deg", DEG, Quantile(1.0, |t| &t.knee_step), ""),
        figure("stance_knee_deg", DEG, Quantile(0.5, |t| &t.straightest_knee), "straightest knee in a stance"),
        figure("ankle_accel_p99_m_s2", 1.0, Quantile(0.99, |t| &t.ankle_acceleration), "pops and jumps of the foot"),
        figure("ankle_accel_max_m_s2", 1.0, Quantile(1.0, |t| &t.ankle_acceleration), ""),
        figure("leg_stretch_mm", MM, Greatest(|t| t.stretch), "change of leg length"),
        figure("hip_drop_max_mm", MM, Greatest(|t| t.hip_drop), "how far planting lowers the pelvis"),
    ]),
    ("Guards", &[
        figure("lift_median_mm", MM, OfSwings(0.5, |t| &t.lift), "height of the sole in a swing"),
        figure("hang_p95_mm", MM, OfSwings(0.95, |t| &t.hang), "height of a foot that rises in place"),
        figure("spin_p95_deg", DEG, Quantile(0.95, |t| &t.spin), "turn of the foot in a stance"),
        figure("hip_accel_p99_m_s2", 1.0, Quantile(0.99, |t| &t.hip_acceleration), "twitches of the pelvis"),
        figure("knee_back_max_deg", DEG, Greatest(|t| t.knee_back), "a knee bent backwards"),
        figure("crossed_percent", PERCENT, Mean(|t| t.crossed.into()), "frames with the ankles crossed"),
        figure("ball_height_mm", MM, GreatestMedian(|t| &t.ball_height), "ball joint of the highest flat foot"),
    ]),
    ("As papers measure it", &[
        figure("skate_cm_s", CM, Mean(|t| t.skate), "speed of the ball, weighted by height up to 2.5 cm"),
        figure("skating_percent", PERCENT, Mean(|t| t.skating.into()), "frames with a ball under 5 cm and over 0.5 m/s"),
    ]),
    ("What planting changed", &[
        figure("foot_velocity_change_mean_m_s", 1.0, Mean(|t| t.velocity_change), "of the ankle"),
        figure("foot_velocity_change_max_m_s", 1.0, Greatest(|t| t.greatest_velocity_change), ""),
        figure("joint_angle_change_mean_deg", DEG, Mean(|t| t.angle_change), "of hip, knee, ankle and toes"),
        figure("joint_angle_change_max_deg", DEG, Greatest(|t| t.greatest_angle_change), ""),
    ]),
    ("Runs and stairs", &[
        figure("flight_percent", PERCENT, Mean(|t| t.aloft.into()), "frames with both soles over 5 mm up"),
        figure("tread_p01_percent", PERCENT, Rest(0.99, |t| &t.overhang), "share of the sole on one tread"),
    ]),
];

impl Figure {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.into_iter().flat_map(|(_, figures)| figures)
    }
}

/// The figures of some walkers together. They serialise as a map.
#[derive(Clone, Copy)]
pub struct Figures<'a>(pub(super) &'a [Tally]);

impl Figures<'_> {
    /// A count, a number to three decimals, or null if there was nothing to measure.
    pub fn value(self, figure: &Figure) -> Value {
        let tallies = self.0.iter();
        let value = match figure.rule {
            Count(of) => return tallies.map(|tally| of(tally).count()).sum::<u64>().into(),
            Sum(of) => return tallies.map(|tally| u64::from(of(&tally.journey))).sum::<u64>().into(),
            Rank(share, of) => ranked(tallies.filter_map(|tally| of(&tally.journey)).collect(), share),
            Quantile(share, of) => Histogram::quantile(tallies.map(of), share),
            OfSwings(share, of) => Histogram::quantile(tallies.map(of), share).or(Some(0.0)),
            Rest(share, of) => Histogram::quantile(tallies.map(of), share).map(|part| 1.0 - part),
            Mean(of) => self.per_frame(of),
            Greatest(of) => tallies.map(|tally| f64::from(of(tally))).max_by(f64::total_cmp),
            GreatestMedian(of) => tallies
                .filter_map(|tally| Histogram::quantile(std::iter::once(of(tally)), 0.5))
                .max_by(f64::total_cmp),
        };
        value.map(|value| (value * figure.unit * 1000.0).round() / 1000.0).into()
    }

    /// The figure of this name, if there is one and it was measured.
    pub fn get(self, name: &str) -> Option<f64> {
        self.value(Figure::all().find(|figure| figure.name == name)?).as_f64()
    }

    pub(super) fn per_frame(self, sum: impl Fn(&Tally) -> f64) -> Option<f64> {
        let frames: u64 = self.0.iter().map(|tally| u64::from(tally.frames)).sum();
        (frames > 0).then(|| self.0.iter().map(sum).sum::<f64>() / frames as f64)
    }
}

/// The value that lies this `share` of the way from the least to the greatest.
fn ranked(mut values: Vec<f64>, share: f64) -> Option<f64> {
    let place = share * values.len().checked_sub(1)? as f64;
    let mut nth = |index: f64| *values.select_nth_unstable_by(index as usize, f64::total_cmp).1;
    Some(nth(place.floor()).midpoint(nth(place.ceil())))
}

impl Serialize for Figures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Figure::all().map(|figure| (figure.name, self.value(figure))))
    }
}
