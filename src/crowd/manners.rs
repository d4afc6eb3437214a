//! Who goes first, who makes way, and how close people stand.
//!
//! Of two walkers, the one nearer to its goal has the right of way. If it is held up, whoever is in its way
//! steps aside, and passes that right on to anyone who stands in the way of doing so. The first of all thus
//! always gets through, and no knot of walkers lasts.

use super::mind::THOUGHT;
use super::view::View;
use crate::brain::Senses;
use crate::math::{Real, Vec2, ramp};
use crate::world::Route;

/// The metres that walkers keep between their roots, and those that they put up with in a jam.
pub const SPACING: f32 = 0.54;
pub const JAM_SPACING: f32 = 0.4;
/// The same from a wall or the edge. The second lets them through any gap that a route takes.
pub const MARGIN: f32 = 0.28;
const JAM_MARGIN: f32 = Route::BODY - 0.01;
/// Walkers a square metre at which a throng begins to be a jam, and is one.
const THRONG: f32 = 1.54;
const JAM: f32 = 2.2;
/// Seconds that it takes to get used to a jam, and to get over it.
const CLOSING_UP: f32 = 2.0;
const SPREADING_OUT: f32 = 5.0;
/// Slower than this towards its goal, in metres per second, a walker is held up.
const STALLED: f32 = 0.15;
/// Seconds that it puts up with that before others must make way.
const PATIENCE: f32 = 2.24;
/// Metres beyond its spacing within which a walker is in another's way.
const IN_THE_WAY: f32 = 0.08;
/// And those within which it queues behind someone who goes first, and so asks nobody to make way.
const QUEUE: f32 = 0.45;
/// The cosine of the widest angle from another's way at which it is.
const IN_LINE: f32 = 0.0;
/// The least seconds for which it then makes way.
const MAKING_WAY: f32 = 0.85;
/// The rank of one who has no goal, which is behind that of anyone who has.
const IDLE: f32 = 10_000.0;
/// What a right of way loses each time that it is passed on, so that it never comes back to its owner.
const PASSED_ON: f32 = 0.002;

/// What others can tell of a walker's purpose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claim {
    /// The direction in which it means to go, or zero if it means to stand.
    pub aim: Vec2,
    /// Which of the stage's routes it follows.
    pub route: Option<usize>,
    /// Its right of way, or one that was passed on to it. The lowest goes first.
    pub rank: f32,
    /// The direction in which others must make way for it, or zero.
    pub urge: Vec2,
}

impl Claim {
    /// From -1, if they go against each other, to 1, if they go together. Those who close in on one door from
    /// either side go together.
    pub fn likeness(&self, other: &Self) -> f32 {
        if self.route.is_some() && self.route == other.route { 1.0 } else { self.aim.dot(other.aim) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Manners {
    pub claim: Claim,
    /// Seconds for which it has got no nearer to its goal.
    pub held_up: f32,
    /// From 0, at ease, to 1, in a jam.
    crush: f32,
    /// The direction in which it makes way, and the seconds for which it still will.
    aside: Vec2,
    making_way: f32,
}

impl Manners {
    pub fn spacing(&self) -> f32 {
        SPACING.mix(JAM_SPACING, self.crush)
    }

    pub fn margin(&self) -> f32 {
        MARGIN.mix(JAM_MARGIN, self.crush)
    }

    /// Takes stock after a thought. Returns the direction in which it must step to make way, if it must.
    pub fn update(&mut self, view: &View, senses: &Senses, going: bool) -> Option<Vec2> {
        let (me, lead) = (view.me, view.lead.filter(|_| going));
        let stalled = lead.is_some_and(|lead| me.velocity.dot(lead.direction) < STALLED);
        self.held_up = if stalled { self.held_up + THOUGHT } else { 0.0 };
        let impatient = self.held_up > PATIENCE;
        // Only those with somewhere to go put up with a crush, or squeeze through a gap.
        let crush = ramp(senses.density, THRONG, JAM).at_least(ramp(self.held_up, PATIENCE, 3.0 * PATIENCE));
        // Were it to want its room back while others are still in it, it would have no way left to move.
        let hemmed_in = self.crush > 0.0 && view.others(SPACING + IN_THE_WAY).next().is_some();
        let least = if hemmed_in { self.crush } else { self.crush - THOUGHT / SPREADING_OUT };
        self.crush = lead.map_or(0.0, |_| crush).within(least, self.crush + THOUGHT / CLOSING_UP);

        let idle_aim = if going { me.heading } else { Vec2::ZERO };
        let (aim, own_rank) = lead.map_or((idle_aim, IDLE), |lead| (lead.direction, lead.distance));
        self.making_way = (self.making_way - THOUGHT).at_least(0.0);
        let mut rank = if self.making_way > 0.0 { self.claim.rank } else { own_rank };
        let mut queueing = false;
        for other in view.others(self.spacing() + QUEUE) {
            let (apart, theirs) = (me.position - other.position, other.claim);
            let away = apart.normalized();
            queueing |= theirs.rank < own_rank && away.dot(aim) < -0.3;
            let in_line = away.dot(theirs.urge);
            let queues_behind = away.dot(aim) > 0.3 && theirs.aim.dot(aim) > 0.5;
            let goes_first = (theirs.rank, other.id) < (rank, me.id);
            if goes_first
                && apart.length() < self.spacing() + IN_THE_WAY
                && in_line > IN_LINE
                && !queues_behind
            {
                (rank, self.making_way) = (theirs.rank + PASSED_ON, MAKING_WAY);
                self.aside = (away - theirs.urge * (0.5 * in_line)).normalized();
            }
        }
        let aside = (self.making_way > 0.0).then_some(self.aside);
        let urge = match aside {
            Some(aside) if view.root.goal_velocity == Vec2::ZERO => aside,
            None if impatient && !queueing => aim,
            _ => Vec2::ZERO,
        };
        self.claim = Claim { aim, route: view.route, rank, urge };
        aside
    }
}
