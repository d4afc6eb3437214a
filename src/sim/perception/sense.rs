//! What a walker notices of the ground, the walls, its goal and the others.

use std::f32::consts::PI;

use super::context_steering::ContextMap;
use super::crowd_senses::{Headway, Threats, Throng};
use super::direction_samples::{clear_of_point, clear_of_surface};
use super::presence::Berth;
use super::reach::{SIGHT, course};
use super::view::{Own, View, Views};
use crate::brain::Senses;
use crate::math::{Mask, Real, Vec2, inlined, lanewise, ramp};
use crate::sim::schedule::THOUGHT;
use crate::world::Field;

/// How far it sees others at a density of one a square metre. It sees about as many of them in any crowd.
const SIGHT_IN_A_CROWD: f32 = 3.7;
/// And at least.
const LEAST_SIGHT: f32 = 2.2;
/// One who is slow or standing judges by what would happen if it walked on at this share of its pace.
const WALKING_ON: f32 = 0.98;
/// The share by which one with a goal reckons to be quicker still, which has it pull out in good time to overtake, and
/// the densities over which it gives that up.
const EAGER: (f32, f32, f32) = (0.3, 0.5, 0.85);
/// It looks towards its last opening for those whom it follows, and so past one whom it means to overtake. Over these time
/// gaps it comes to look along its route.
const LOOKING_ROUND: (f32, f32) = (0.62, 1.2);
/// Someone slower than this, in metres per second, is as good as standing.
const STANDING: f32 = 0.3;
/// The share of a change in density that it takes in at each thought, so that one passer-by is no crowd.
const TAKING_IN: f32 = 0.65;
/// Seconds in which it forgets most of a crowd that it has come out of.
const RELIEF: f32 = 4.3;
/// From so many metres per second it sees further in proportion, up to so many times as far.
const FAR_SIGHTED: (f32, f32) = (2.0, 1.8);
const DEGREES: f32 = 180.0 / PI;
/// The most radians of that opening that count.
const MOST_ROUND: f32 = 0.8;
/// The cosines from its course at which it begins to notice someone, and does so in full.
const NOTICED: (f32, f32) = (-0.4, 0.1);
/// The share of its sight beyond which they fade.
const CLEAR_SIGHT: f32 = 0.7;
/// Under this share of its pace and over these radians per second, it is turning on the spot.
const ON_THE_SPOT: (f32, f32) = (0.5, 0.5);
/// Metres. Nothing crowds it more for being nearer than this.
const NEAREST: f32 = 0.2;

/// The few senses that a walker keeps from one thought to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recall {
    pub density: f32,
    pub stood: f32,
    /// The lesser of its `headway` and its `room`.
    pub free_ahead: f32,
    own_speed: f32,
    opening: f32,
    stream: f32,
    relief: f32,
}

impl Recall {
    pub fn of(senses: &Senses) -> Self {
        let Senses { density, stood, headway, room, own_speed, opening, stream, relief, .. } = *senses;
        Self { density, stood, free_ahead: headway.at_most(room), own_speed, opening, stream, relief }
    }

    /// How far it sees others.
    pub fn sight(&self) -> f32 {
        let walking = (SIGHT_IN_A_CROWD / self.density.at_least(0.01).sqrt()).within(LEAST_SIGHT, SIGHT);
        walking * (self.own_speed / FAR_SIGHTED.0).within(1.0, FAR_SIGHTED.1)
    }
}

lanewise! {
    /// What a walker brings to its senses.
    pub struct Outlook<R = f32> {
        /// The way to its goal and the metres to it, or zero.
        lead: Vec2<R>,
        distance: R,
        /// From the nearest obstacle, or zero, and the metres to it.
        away: Vec2<R>,
        obstacle: R,
        berth: Berth<R>,
        /// As it last sensed them.
        opening: R,
        density: R,
        stream: R,
        relief: R,
    }
}

impl Outlook {
    pub fn new(view: &View, berth: Berth, last: &Recall) -> Self {
        let (lead, distance) = view.lead.map_or((Vec2::ZERO, 0.0), |lead| (lead.direction, lead.distance));
        let (away, obstacle) = view.obstacle.map_or((Vec2::ZERO, SIGHT), |gap| (gap.away, gap.distance));
        Self {
            lead,
            distance,
            away,
            obstacle,
            berth,
            opening: last.opening,
            density: last.density,
            stream: last.stream,
            relief: last.relief,
        }
    }
}

/// Adds what a pack of walkers see to the `senses` that need no eyes.
#[inline(always)]
pub fn sense<R: Real>(views: &Views<R>, outlook: &Outlook<R>, senses: &Senses<R>) -> Senses<R> {
    let Own { root, me, pace, sight, .. } = &views.own;
    let (berth @ Berth { margin, .. }, is_led) = (&outlook.berth, !outlook.lead.is_zero());
    let (margin, left) = (*margin, -views.world.scenario.scene.keep_to.sign());
    let course = course(root, me);
    let (aim, speed) = (is_led.pick(outlook.lead, course), me.velocity.length().at_least(*pace * WALKING_ON));
    let cutting_in = ramp(berth.time_gap, LOOKING_ROUND.1, LOOKING_ROUND.0);
    let way = course.turned((outlook.opening / DEGREES).within(-MOST_ROUND, MOST_ROUND));
    let way = aim.mix(way, cutting_in).normalized();

    let eagerness = is_led.only(ramp(outlook.density, EAGER.2, EAGER.1) * EAGER.0);
    let mut context =
        ContextMap::new(aim, speed * (eagerness + 1.0), is_led.either(outlook.distance, SIGHT), berth, left);
    let (mut headway, mut room) =
        (Headway::along(way, cutting_in), Room { distance: R::from(SIGHT), crowding: R::zero() });
    let (mut threats, mut throng) = (Threats::default(), Throng::default());
    let others = views.lists(|view| &view.seen);
    for row in 0..others.rows {
        let (other, is_there) = others.walkers(row, views.world);
        let apart = other.position - me.position;
        let distance = apart.length().at_least(1e-3);
        let is_seen = is_there & distance.below(*sight);
        throng.add(is_seen, aim, apart, other.velocity, me.claim.likeness(&other.claim));
        let spacing = berth.spacing(me, &other, apart / distance);
        headway.add_walker(is_seen, me, &other, spacing);
        let noticed = is_seen.only(
            ramp(apart.dot(course) / distance, NOTICED.0, NOTICED.1)
                * ramp(distance / *sight, 1.0, CLEAR_SIGHT),
        );
        if noticed.above(0.0).any() {
            let heeded = me.claim.rank.below(other.claim.rank).either(-berth.insistence + 1.0, 1.0);
            context.add_walker(me, &other, noticed * heeded);
            threats.add(course, apart, other.velocity - course * speed, noticed, left);
        }
        let stands = is_seen & other.velocity.dot(other.velocity).below(STANDING * STANDING);
        if stands.any() {
            let apart = other.end() - me.position;
            let free = clear_of_point(apart, spacing, me.heading);
            room.add(stands, apart.normalized().seen_along(me.heading), distance - spacing, free);
        }
    }
    let surfaces = views.lists(|view| &view.surfaces);
    for row in 0..surfaces.rows {
        let found @ (surface, is_there) = surfaces.surfaces(row);
        context.add_surface(&found, me.position, margin);
        headway.add_surface(is_there, &surface.gap, margin);
        throng.add_surface(is_there, aim, me.position, &surface);
        let radius = margin.at_most(surface.gap.distance - 0.01);
        let free = clear_of_surface(&surface.segment, me.position, radius, me.heading);
        room.add(is_there, (-surface.gap.away).seen_along(me.heading), surface.gap.distance - radius, free);
    }

    let bearing = inlined!(|direction: Vec2<R>| direction.seen_along(me.heading).yaw() * DEGREES);
    let on_the_spot = root.goal_velocity.length().below(*pace * ON_THE_SPOT.0)
        & root.goal_turn_rate.magnitude().above(ON_THE_SPOT.1);
    let (passing, (edge, way_out)) =
        (threats.passing(), nearest_edge(&views.world.scenario.stage.field, me.position));
    let [density, stream] = throng.densities();
    let stream = outlook.stream.mix(stream, TAKING_IN.into());
    Senses {
        edge: edge.at_most(SIGHT),
        edge_bearing: bearing(way_out),
        obstacle: outlook.obstacle,
        obstacle_bearing: bearing(-outlook.away),
        room: room.distance.at_least(0.0),
        open_side: on_the_spot.either(root.goal_turn_rate, -room.crowding).above(0.0).either(1.0, -1.0),
        errand: is_led.flag(),
        goal_bearing: bearing(outlook.lead),
        goal_distance: outlook.distance,
        opening: context.best(course).seen_along(course).yaw() * DEGREES,
        headway: headway.distance,
        leeway: (headway.distance / (berth.time_gap * *pace)).at_most(SIGHT),
        squeeze: headway.squeeze.within(-1.0, 1.0),
        threat: threats.worst,
        threat_time: threats.time(),
        threat_side: passing.x,
        threat_ahead: passing.z,
        density: outlook.density.mix(density, TAKING_IN.into()),
        stream,
        relief: ((outlook.stream + outlook.relief - stream) * (1.0 - THOUGHT / RELIEF)).at_least(0.0),
        flow: throng.flow(),
        slope: views.slope.dot(me.heading).angle_with(1.0.into()) * DEGREES,
        own_speed: me.velocity.length(),
        ..*senses
    }
}

/// The metres to the edge, and the way out. Nearer sides count for more, so that it swings smoothly round a
/// corner.
#[inline(always)]
fn nearest_edge<R: Real>(field: &Field, at: Vec2<R>) -> (R, Vec2<R>) {
    let (half, at) = (Vec2::<R>::splat(field.half_size), at - Vec2::splat(field.centre));
    let pull = inlined!(|distance: R| R::from(1.0) / (distance * distance).at_least(1e-2));
    let way_out =
        Vec2::new(pull(half.x - at.x) - pull(half.x + at.x), pull(half.z - at.z) - pull(half.z + at.z));
    ((half.x - at.x.magnitude()).at_most(half.z - at.z.magnitude()), way_out)
}

/// The free way straight ahead.
struct Room<R> {
    distance: R,
    /// Positive if what is in the way is more to the left.
    crowding: R,
}

impl<R: Real> Room<R> {
    /// Something that is `gap` away in a `direction` of the walker's own space, and met after `free` metres.
    #[inline(always)]
    fn add(&mut self, is_there: R::Mask, direction: Vec2<R>, gap: R, free: R) {
        self.distance = is_there.either(self.distance.at_most(free), self.distance);
        let gap = gap.at_least(NEAREST);
        self.crowding =
            self.crowding + is_there.only(direction.x * ramp(direction.z, -0.5, 0.0) / (gap * gap * gap));
    }
}
