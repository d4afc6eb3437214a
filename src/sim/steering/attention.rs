//! Where a walker looks.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::anim::{Grip, Ground};
use crate::brain::{Decision, Senses};
use crate::math::{Real, Vec2};
use crate::scene::Spot;
use crate::sim::perception::{View, World};
use crate::sim::schedule::THOUGHT;
use crate::sim::tasks::Task;
use crate::stage::{Draw, Member, Stage};

/// Radians to either side that the head turns, with the spine's help: in a stand and in a walk.
const FARTHEST: (f32, f32) = (1.4, 1.1);
/// Radians up and down.
const STEEPEST: f32 = 0.6;
/// Nobody tries to see what is further round than this, in radians.
const BEHIND: f32 = 2.3;
/// Of the walker's height.
const EYES: f32 = 0.94;
/// The gaze at what it holds.
const READING: [f32; 2] = [0.0, 0.5];
/// The loudness that draws a look.
const AUDIBLE: f32 = 0.1;
/// Metres within which someone who passes draws one, and the metres per second that count as passing.
const CLOSE: f32 = 2.4;
const PASSING: f32 = 0.5;
/// Metres along its route at which it looks, and the share of the way round to there.
const ROUTE: (f32, f32) = (1.8, 0.7);
/// The least and the most seconds: that a glance lasts, and from its end to the next.
const GLANCE: (f32, f32) = (0.7, 2.2);
const PAUSE: (f32, f32) = (0.8, 5.0);

pub struct Attention {
    /// Radians to the left and down.
    pub gaze: [f32; 2],
    /// Whether it holds something to be looked at.
    reads: bool,
    glance: Glance,
    /// Seconds until the glance ends or, with none, until it may begin another.
    clock: f32,
    random: Xoshiro256PlusPlus,
}

#[derive(Clone, Copy, PartialEq)]
enum Glance {
    None,
    AtWhoeverPasses,
    /// As a gaze.
    Around([f32; 2]),
}

impl Attention {
    pub fn new(stage: &Stage, member: &Member) -> Self {
        let reads = stage.prop(member).is_some_and(|prop| prop.grip == Some(Grip::Hold));
        let mut random = Draw::Attention.stream(member.seed);
        Self { gaze: [0.0; 2], reads, glance: Glance::None, clock: PAUSE.1 * random.random::<f32>(), random }
    }

    /// Takes the first that there is of: what its brain says, an event or its party, what its route says, a sound, a
    /// glance of its own, what it holds, and the way ahead.
    pub fn attend(&mut self, world: World, view: &View, task: &Task, senses: &Senses, decision: &Decision) {
        let (scenario, place) = (world.scenario, view.own.root.place);
        let (member, stands) = (scenario.stage.member(task.id), view.own.root.is_halting());
        let towards = |way: Vec2| (way.yaw() - place.yaw).wrapped();
        let sight = |Spot { at, y: height }| {
            let floor = if scenario.floors.has_storeys() {
                view.own.root.storey
            } else {
                scenario.stage.terrain.height(place.position)
            };
            let (way, eyes) = (at - place.position, floor + EYES * member.height);
            [towards(way), height.map_or(0.0, |height| (eyes - height).angle_with(way.length()))]
        };
        let ahead = || {
            let lead = view.lead.filter(|lead| lead.distance > ROUTE.0 && !stands)?;
            let onwards = task
                .aim
                .lead(scenario, (place.position + lead.direction * ROUTE.0).at_height(view.own.root.storey))
                .unwrap_or(lead);
            Some([towards(lead.direction + onwards.direction * 2.0) * ROUTE.1, 0.0])
        };
        let glance = if member.variety > 0.0 { self.glance(world, view, stands) } else { None };
        let seen = |gaze: &[f32; 2]| gaze[0].magnitude() < BEHIND;
        let [yaw, pitch] = (decision.look().map(|degrees| [degrees.to_radians(), 0.0]))
            .or_else(|| task.orders.gaze.map(sight))
            .or_else(|| task.look_at(scenario).map(sight).filter(seen))
            .or_else(|| {
                (senses.heard > AUDIBLE).then(|| [senses.heard_bearing.to_radians(), 0.0]).filter(seen)
            })
            .or(glance)
            .or_else(|| (self.reads && view.own.pace < 2.0).then_some(READING))
            .or_else(ahead)
            .unwrap_or_default();
        let farthest = if stands { FARTHEST.0 } else { FARTHEST.1 };
        self.gaze = [yaw.within(-farthest, farthest), pitch.within(-STEEPEST, STEEPEST)];
    }

    fn glance(&mut self, world: World, view: &View, stands: bool) -> Option<[f32; 2]> {
        self.clock -= THOUGHT;
        let is_due = self.glance == Glance::None && self.clock <= 0.0;
        let passer =
            if is_due || self.glance == Glance::AtWhoeverPasses { passer(world, view) } else { None };
        let mut within = |(least, most): (f32, f32)| least.mix(most, self.random.random());
        let gaze = match self.glance {
            Glance::None => None,
            Glance::AtWhoeverPasses => passer,
            Glance::Around(gaze) => stands.then_some(gaze),
        };
        if is_due && (stands || passer.is_some()) {
            let around = Glance::Around([within((-1.0, 1.0)) * FARTHEST.1, within((-0.1, 0.3))]);
            (self.glance, self.clock) = (passer.map_or(around, |_| Glance::AtWhoeverPasses), within(GLANCE));
        } else if self.glance != Glance::None && (gaze.is_none() || self.clock <= 0.0) {
            (self.glance, self.clock) = (Glance::None, within(PAUSE));
        }
        gaze
    }
}

/// The gaze at the nearest who is passing close by, and is not yet past.
fn passer(world: World, view: &View) -> Option<[f32; 2]> {
    let me = &view.own.me;
    let others = view.seen.iter().map(|&slot| &world.everyone[slot as usize]);
    let passing = others
        .filter(|other| (other.velocity - me.velocity).dot(other.velocity - me.velocity) > PASSING * PASSING);
    let ways = passing.map(|other| (other.position - me.position).seen_along(me.heading));
    let close = ways.filter(|way| way.z > 0.2 * way.x.magnitude() && way.dot(*way) < CLOSE * CLOSE);
    close.min_by(|one, other| one.dot(*one).total_cmp(&other.dot(*other))).map(|way| [way.yaw(), 0.0])
}
