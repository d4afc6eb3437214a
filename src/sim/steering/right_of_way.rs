//! Who goes first, and who makes way.
//!
//! Of two walkers, the one nearer to its goal has the right of way. If it is held up, whoever is in its way
//! steps aside, and passes that right on to anyone who stands in the way of doing so. The first of all thus
//! always gets through, and no knot of walkers lasts.

use super::room::Room;
use crate::brain::Senses;
use crate::math::{Real, Vec2};
use crate::sim::perception::{Berth, Claim, Habits, QUEUE, View, World};
use crate::sim::schedule::THOUGHT;

/// Slower than this towards its goal, in metres per second, a walker is held up.
const STALLED: f32 = 0.16;
/// Seconds of that after which it is at its most insistent, and seconds of progress that calm it again.
const PATIENCE: f32 = 0.4;
const CALMING: f32 = 3.0;
/// The insistence from which others must make way.
const INSISTING: f32 = 0.64;
/// Metres beyond its spacing within which a walker is in another's way.
const IN_THE_WAY: f32 = 0.12;
/// The cosine of the widest angle from another's way at which it is.
const IN_LINE: f32 = -0.05;
/// The share of the way from straight ahead of the other to straight aside that it then steps.
const SIDEWAYS: f32 = 0.43;
/// The least seconds for which it then makes way.
const MAKING_WAY: f32 = 0.3;
/// Seconds for which it tries before it asks others to make way in turn.
const CORNERED: f32 = 0.6;
/// The metres that each metre per second is worth in rank, so that those who are under way pass a door in a burst.
const MOMENTUM: f32 = 0.3;
/// The rank of one who has no goal, which is behind that of anyone who has.
const IDLE: f32 = 10_000.0;
/// What a mark to keep is worth in rank.
const TIMED: f32 = 2_000.0;
/// The metres and the seconds by which others keep clear of one who has that, and the least speed that it is taken to have.
const CLEAR_WAY: (f32, f32, f32) = (0.7, 2.0, 0.8);
/// Metres from its line within which someone is better off walking on, if at these metres per second.
const CAUGHT: (f32, f32) = (0.6, 0.55);
/// What a right of way loses each time that it is passed on, so that it never comes back to its owner.
const PASSED_ON: f32 = 0.002;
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
    room: Room,
    /// The direction in which it makes way, and the seconds for which it still will.
    aside: Vec2,
    making_way: f32,
    /// Seconds for which it has been unable to.
    cornered: f32,
}

impl RightOfWay {
    pub fn berth(&self, habits: &Habits) -> Berth {
        self.room.berth(habits, self.insistence)
    }

    /// The direction in which it must step to make way, if it must.
    pub fn aside(&self) -> Option<Vec2> {
        (self.making_way > 0.0).then_some(self.aside)
    }

    /// Takes stock after a thought.
    pub fn update(&mut self, world: World, view: &View, senses: &Senses, going: bool) {
        let lead = view.lead.filter(|_| going);
        let progress = lead.map(|lead| view.own.me.velocity.dot(lead.direction));
        let stalled = progress.is_some_and(|progress| progress < STALLED);
        self.held_up = if stalled { self.held_up + THOUGHT } else { 0.0 };
        self.insistence =
            (self.insistence + THOUGHT / if stalled { PATIENCE } else { -CALMING }).within(0.0, 1.0);
        self.room.update(world, view, senses, going);

        let aim = lead.map_or(if going { view.own.me.heading } else { Vec2::ZERO }, |lead| lead.direction);
        let rank = lead.zip(progress).filter(|_| !view.is_waiting);
        let rank = rank.map_or(IDLE, |(lead, progress)| lead.distance - MOMENTUM * progress);
        let rank = if view.is_timed && rank < IDLE { rank - TIMED } else { rank };
        self.claim = self.give_way(world, view, Claim::new(aim, view.route, rank, view.habits.girth));
    }

    /// Heeds those who urge it out of their way. Returns its `own` claim, with what that adds to it.
    fn give_way(&mut self, world: World, view: &View, mut own: Claim) -> Claim {
        self.making_way = (self.making_way - THOUGHT).at_least(0.0);
        let mut rank = if self.making_way > 0.0 { self.claim.rank } else { own.rank };
        let (me, berth, mut queueing) = (&view.own.me, self.berth(&view.habits), false);
        for (slot, other) in view.others(world, view.courtesy) {
            let (apart, theirs) = (me.position - other.position, other.claim);
            let away = apart.normalized();
            let spacing = berth.spacing(me, other, away);
            queueing |= apart.length() < spacing + QUEUE
                && theirs.rank < own.rank
                && (away.dot(own.aim) < -AHEAD || own.route().is_some() && theirs.route() == own.route());
            if (theirs.rank, slot) > (rank, view.slot) {
                continue;
            }
            // Nobody jumps a queue for having a nearer goal beyond it.
            let is_behind = away.dot(own.aim) > AHEAD
                && theirs.aim.dot(own.aim) > SAME_WAY
                && theirs.route() != own.route();
            let is_in_the_way = |urge: &Vec2| {
                apart.length() < spacing + IN_THE_WAY && away.dot(*urge) > IN_LINE && !is_behind
            };
            if let Some(urge) = theirs.urge().filter(is_in_the_way) {
                (rank, self.making_way) = (theirs.rank + PASSED_ON, MAKING_WAY);
                self.aside =
                    along_walls(view, berth, (away - urge * (SIDEWAYS * away.dot(urge))).normalized());
            }
        }
        if let Some(aside) =
            world.scenario.is_directed.then(|| clear_of_a_mark(world, view, own.rank)).flatten()
        {
            (self.making_way, self.aside) = (MAKING_WAY, along_walls(view, berth, aside));
        }
        let is_cornered = self.making_way > 0.0 && view.own.root.goal_velocity.is_zero();
        self.cornered = if is_cornered { self.cornered + THOUGHT } else { 0.0 };
        let urge = if self.making_way > 0.0 {
            (self.cornered > CORNERED).then_some(self.aside)
        } else {
            let insists = self.insistence > INSISTING && self.held_up > 0.0 && !queueing && own.rank < IDLE;
            insists.then(|| along_walls(view, berth, own.aim))
        };
        own.rank = rank;
        own.urging(urge)
    }
}

/// The way out of the path of someone who has a mark to keep, if one of this `rank` is about to be in it.
fn clear_of_a_mark(world: World, view: &View, rank: f32) -> Option<Vec2> {
    let simulated = view.seen.iter().filter(|&&slot| (slot as usize) < world.simulated);
    let (me, others) = (&view.own.me, simulated.map(|&slot| &world.everyone[slot as usize]));
    others
        .filter(|other| other.claim.rank < rank.at_most(-0.5 * TIMED) && !other.claim.aim.is_zero())
        .find_map(|other| {
            let (aim, apart) = (other.claim.aim, me.position - other.position);
            let closing = aim * other.velocity.length().at_least(CLEAR_WAY.2) - me.velocity;
            let seconds = apart.dot(closing) / closing.dot(closing).at_least(1e-3);
            let miss = apart - closing * seconds.at_most(CLEAR_WAY.1);
            let side = aim.left() * apart.dot(aim.left()).if_below(0.0, -1.0, 1.0);
            let walks_on =
                (me.end() - other.position).dot(side) < CAUGHT.0 && me.velocity.length() > CAUGHT.1;
            (!walks_on && seconds > 0.0 && miss.length() < CLEAR_WAY.0).then_some(side)
        })
}

/// `direction`, or else the nearest way along a wall that stands right in it.
fn along_walls(view: &View, berth: Berth, direction: Vec2) -> Vec2 {
    let gaps = view.surfaces.iter().map(|surface| surface.gap);
    gaps.filter(|gap| gap.distance <= berth.margin + IN_THE_WAY).fold(direction, |direction, gap| {
        let along = gap.away.left() * direction.dot(gap.away.left()).if_below(0.0, -1.0, 1.0);
        if direction.dot(gap.away) < 0.0 { along } else { direction }
    })
}
