//! Noticing a flight of stairs, and how fast and in what way a walker takes it.

use arrayvec::ArrayVec;

use super::root::Root;
use crate::anim::ActionSet;
use crate::math::{Real, Vec2, Vec3};
use crate::stage::Member;
use crate::world::{Edges, Venue};

/// Metres between looks at the ground, and the least that it rises from one to the next at a riser.
const STRIDE: f32 = 0.1;
pub const LEAST_RISER: f32 = 0.075;
/// Metres. Risers that are further apart are single steps, and are taken in stride.
const LONGEST_GOING: f32 = 0.75;
/// The most metres ahead that it looks.
const FARTHEST: f32 = 5.0;
/// Steps a second up and down, at a usual pace in metres per second and a usual going in metres. They give 0.58 and
/// 0.65 m/s, between Weidmann's figures and Fruin's.
const CADENCE: (f32, f32) = (2.0, 2.25);
const USUAL: (f32, f32) = (1.34, 0.29);
/// The most steps a second, for a leg of one metre: up, down, and up two treads at a time.
const QUICKEST: (f32, f32, f32) = (2.15, 2.3, 1.85);
/// The share of that which is left to one who puts both feet on each tread.
pub const CLOSING_UP: f32 = 0.75;
/// As shares of a leg: the riser from which both feet go on each tread, and the most rise and run of a runner's step.
const HIGH_RISER: f32 = 0.3;
const BOUND: (f32, f32) = (0.46, 0.85);
/// Metres before the first riser at which it is down to its speed, and the metres per second more for each further one.
const APPROACH: (f32, f32) = (0.15, 1.3);

/// Some risers in a row, along a walker's way.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    /// Metres to the first, or 0 if that is passed.
    distance: f32,
    going: f32,
    /// Negative if it leads down.
    riser: f32,
}

/// How many treads a step takes, up a `riser` or down one: 2 for a runner, and a half for the small and the lame.
pub fn treads_a_step(set: &ActionSet, scale: f32, pace: f32, [riser, going]: [f32; 2]) -> f32 {
    let (leg, runs) = (set.rig.leg.length() * scale, pace > set.breaks_into_a_run() * scale.sqrt());
    match () {
        () if set.carriage.is_lame || riser.magnitude() > HIGH_RISER * leg => 0.5,
        () if runs && riser > 0.0 && 2.0 * riser < BOUND.0 * leg && 2.0 * going < BOUND.1 * leg => 2.0,
        () => 1.0,
    }
}

impl Flight {
    /// The fastest that a walker goes just now, so as to take it.
    pub fn speed(&self, set: &ActionSet, member: &Member, root: &Root) -> f32 {
        let treads = treads_a_step(set, member.scale, member.pace, [self.riser, self.going]);
        let (usual, quickest) = if self.riser > 0.0 {
            (CADENCE.0, if treads > 1.0 { QUICKEST.2 } else { QUICKEST.0 })
        } else {
            (CADENCE.1, QUICKEST.1)
        };
        let leg = set.rig.leg.length() * member.scale;
        let quickest = if treads < 1.0 { CLOSING_UP * quickest } else { quickest };
        let cadence = usual * (member.pace / USUAL.0).sqrt() * libm::cbrtf(USUAL.1 / self.going);
        let speed = (cadence.at_most(quickest / leg.sqrt()) * self.going * treads).at_most(0.8 * member.pace);
        speed
            + (self.distance - APPROACH.0 - root.braking().z).at_least(0.0) * APPROACH.1
                / (1.0 + root.inertia)
    }
}

/// The slope under a `root`, and the flight that it is on or is coming to. It is bound in a `direction`.
pub fn survey(venue: &Venue, edges: &Edges, root: &Root, direction: Vec2) -> (Vec2, Option<Flight>) {
    let Some((height, slope)) = venue.surface.under(root.on_floor()) else { return (Vec2::ZERO, None) };
    let slope = if slope.length() < LEAST_RISER / STRIDE { slope } else { Vec2::ZERO };
    let (at, heading) = (root.place.position, Vec2::from_yaw(root.place.yaw));
    let reach = (2.0 * LONGEST_GOING + 2.0 * root.braking().z.at_least(0.0)).at_most(FARTHEST);
    let along = |way: Vec2| {
        edges
            .are_along(at, at + way * reach)
            .then(|| flight(venue, at.at_height(height), way, reach))
            .flatten()
    };
    // One who is turning on to a flight does not face it yet.
    (slope, along(heading).or_else(|| (direction.dot(heading) < 0.9).then(|| along(direction)).flatten()))
}

fn flight(venue: &Venue, at: Vec3, way: Vec2, reach: f32) -> Option<Flight> {
    let risers = |sign: f32, reach: f32| {
        let look = move |height: &mut f32, look: u32| {
            let along = sign * look as f32 * STRIDE;
            let (next, _) = venue.surface.under((at.flat() + way * along).at_height(*height))?;
            let rise = next - std::mem::replace(height, next);
            (rise.magnitude() < venue.limits.step_height + 0.01)
                .then_some((along - 0.5 * sign * STRIDE, sign * rise))
        };
        (1..=(reach / STRIDE) as u32).scan(at.y, look).filter(|(_, rise)| rise.magnitude() > LEAST_RISER)
    };
    let mut all: ArrayVec<(f32, f32), 12> = risers(-1.0, LONGEST_GOING).take(3).collect();
    all.reverse();
    all.extend(risers(1.0, reach).take(all.remaining_capacity()));
    let mut runs = all.chunk_by(|one, next| next.0 - one.0 < LONGEST_GOING && one.1 * next.1 > 0.0);
    let run = runs.find(|run| run.len() > 1 && run[run.len() - 1].0 > -STRIDE)?;
    let (first, last) = (run[0], run[run.len() - 1]);
    Some(Flight {
        distance: first.0.at_least(0.0),
        going: (last.0 - first.0) / (run.len() - 1) as f32,
        riser: last.1,
    })
}
