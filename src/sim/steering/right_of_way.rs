//! Who goes first, who makes way, and how close people stand.
//!
//! Of two walkers, the one nearer to its goal has the right of way. If it is held up, whoever is in its way
//! steps aside, and passes that right on to anyone who stands in the way of doing so. The first of all thus
//! always gets through, and no knot of walkers lasts.

use crate::brain::Senses;
use crate::math::{Real, Vec2, ramp};
use crate::sim::perception::{Berth, Claim, QUEUE, SPACING, View, World};
use crate::sim::schedule::THOUGHT;
use crate::world::Route;

pub const JAM_SPACING: f32 = 0.4;
/// The same from a wall or the edge. The second lets them through any gap that a route takes.
pub const MARGIN: f32 = 0.28;
const JAM_MARGIN: f32 = Route::BODY - 0.01;
/// Walkers a square metre at which a throng begins to be a jam, and is one.
const THRONG: f32 = 1.4;
const JAM: f32 = 1.9;
/// A throng that moves at this many metres per second is no jam.
const FLOWING: f32 = 0.4;
/// Seconds that it takes to get used to a jam, and to get over it.
const CLOSING_UP: f32 = 3.0;
const SPREADING_OUT: f32 = 5.0;
/// The share of the first that passes before it gives up any room, so that a brief check is no jam.
const FORBEARANCE: f32 = 0.5;
/// Slower than this towards its goal, in metres per second, a walker is held up.
const STALLED: f32 = 0.15;
/// Seconds of that after which it is at its most insistent, and seconds of progress that calm it again.
const PATIENCE: f32 = 1.8;
const CALMING: f32 = 3.0;
/// The insistence from which others must make way.
const INSISTING: f32 = 0.7;
/// Metres beyond its spacing within which a walker is in another's way.
const IN_THE_WAY: f32 = 0.15;
/// The cosine of the widest angle from another's way at which it is.
const IN_LINE: f32 = -0.05;
/// The least seconds for which it then makes way.
const MAKING_WAY: f32 = 0.85;
/// The rank of one who has no goal, which is behind that of anyone who has.
const IDLE: f32 = 10_000.0;
/// What a right of way loses each time that it is passed on, so that it never comes back to its owner.
const PASSED_ON: f32 = 0.002;
/// The multiples of its patience over which a walker that is held up comes to feel itself in a jam.
const DESPAIR: (f32, f32) = (3.0, 6.0);
/// The cosine from its aim within which someone is ahead of it or, reversed, behind.
const AHEAD: f32 = 0.3;
/// The cosine between two aims from which they go the same way.
const SAME_WAY: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct RightOfWay {
    pub claim: Claim,
    /// Seconds for which it has got no nearer to its goal.
    pub held_up: f32,
    insistence: f32,
    /// From 0, at ease, to 1, in a jam.
    crush: f32,
    /// The direction in which it makes way, and the seconds for which it still will.
    aside: Vec2,
    making_way: f32,
}

impl RightOfWay {
    pub fn spacing(&self) -> f32 {
        SPACING.mix(JAM_SPACING, ramp(self.crush, FORBEARANCE, 1.0))
    }

    pub fn margin(&self) -> f32 {
        MARGIN.mix(JAM_MARGIN, self.crush.at_least(self.insistence))
    }

    pub fn berth(&self) -> Berth {
        Berth { spacing: self.spacing(), margin: self.margin(), insistence: self.insistence }
    }

    /// The direction in which it must step to make way, if it must.
    pub fn aside(&self) -> Option<Vec2> {
        (self.making_way > 0.0).then_some(self.aside)
    }

    /// Takes stock after a thought.
    pub fn update(&mut self, world: World, view: &View, senses: &Senses, going: bool) {
        let lead = view.lead.filter(|_| going);
        let stalled = lead.is_some_and(|lead| view.own.me.velocity.dot(lead.direction) < STALLED);
        self.held_up = if stalled { self.held_up + THOUGHT } else { 0.0 };
        self.insistence =
            (self.insistence + THOUGHT / if stalled { PATIENCE } else { -CALMING }).within(0.0, 1.0);
        // Only those with somewhere to go put up with a crush.
        let slow_throng = ramp(senses.density, THRONG, JAM) * ramp(senses.own_speed, FLOWING, 0.5 * FLOWING);
        let crush = lead.map_or(0.0, |_| {
            slow_throng.at_least(ramp(self.held_up, DESPAIR.0 * PATIENCE, DESPAIR.1 * PATIENCE))
        });
        // Were it to want its room back while others are still in it, it would have no way left to move.
        let hemmed_in = self.crush > 0.0 && view.others(world, SPACING + IN_THE_WAY).next().is_some();
        let least = if hemmed_in { self.crush } else { self.crush - THOUGHT / SPREADING_OUT };
        self.crush = crush.within(least, self.crush + THOUGHT / CLOSING_UP);

        let idle_aim = if going { view.own.me.heading } else { Vec2::ZERO };
        let (aim, rank) = lead.map_or((idle_aim, IDLE), |lead| (lead.direction, lead.distance));
        let route = view.route.map_or(0.0, |route| route as f32 + 1.0);
        self.claim = self.give_way(world, view, Claim { aim, route, rank, urge: Vec2::ZERO });
    }

    /// Heeds those who urge it out of their way. Returns its `own` claim, with what that adds to it.
    fn give_way(&mut self, world: World, view: &View, own: Claim) -> Claim {
        self.making_way = (self.making_way - THOUGHT).at_least(0.0);
        let mut rank = if self.making_way > 0.0 { self.claim.rank } else { own.rank };
        let mut queueing = false;
        for (slot, other) in view.others(world, self.spacing() + QUEUE) {
            let (apart, theirs) = (view.own.me.position - other.position, other.claim);
            let away = apart.normalized();
            queueing |= theirs.rank < own.rank && away.dot(own.aim) < -AHEAD;
            let in_line = away.dot(theirs.urge);
            let in_the_way = apart.length() < self.spacing() + IN_THE_WAY && in_line > IN_LINE;
            // Nobody jumps a queue for having a nearer goal beyond it.
            let is_behind =
                away.dot(own.aim) > AHEAD && theirs.aim.dot(own.aim) > SAME_WAY && theirs.route != own.route;
            let goes_first = (theirs.rank, slot) < (rank, view.slot);
            if theirs.urge != Vec2::ZERO && in_the_way && goes_first && !is_behind {
                (rank, self.making_way) = (theirs.rank + PASSED_ON, MAKING_WAY);
                self.aside = self.along_walls(view, (away - theirs.urge * (0.5 * in_line)).normalized());
            }
        }
        let urge = match self.making_way > 0.0 {
            true if view.own.root.goal_velocity == Vec2::ZERO => self.aside,
            false if self.insistence > INSISTING && self.held_up > 0.0 && !queueing => {
                self.along_walls(view, own.aim)
            }
            _ => Vec2::ZERO,
        };
        Claim { rank, urge, ..own }
    }

    /// `direction`, or else the nearest way along a wall that stands right in it.
    fn along_walls(&self, view: &View, direction: Vec2) -> Vec2 {
        let gaps = view.surfaces.iter().map(|surface| surface.gap);
        gaps.filter(|gap| gap.distance <= self.margin() + IN_THE_WAY).fold(direction, |direction, gap| {
            let along = gap.away.left() * direction.dot(gap.away.left()).if_below(0.0, -1.0, 1.0);
            if direction.dot(gap.away) < 0.0 { along } else { direction }
        })
    }
}
