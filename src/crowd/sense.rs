//! What a walker notices of the ground, the edge and the others.

use super::avoid::{EDGE_MARGIN, SPACING};
use super::mind::Mind;
use super::neighbours::{Neighbours, Presence};
use super::{Member, Root, Stage};
use crate::brain::Senses;
use crate::math::{Real, Vec2, ramp};
use crate::world::Field;

/// How far a walker sees others, in metres. `edge` and `room` read no more than this.
const SIGHT: f32 = 6.0;
/// How far it looks ahead, in seconds.
const FORESIGHT: f32 = 4.0;
/// Someone who will pass further off than this, in metres, is no threat.
const COMFORT: f32 = 1.1;
/// Seconds for which a turn carries on after the brain has ended it.
const TURN_LAG: f32 = 0.4;
/// Someone slower than this, in metres per second, is as good as standing.
const STANDING: f32 = 0.3;

/// One walker and its surroundings.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub stage: &'a Stage,
    pub member: &'a Member,
    /// Its place among those who are present.
    pub slot: u32,
    pub root: &'a Root,
    pub neighbours: &'a Neighbours,
}

pub fn sense(View { stage, member, slot, root, neighbours }: View, mind: &Mind) -> Senses {
    let me = Presence::of(root);
    let mut ahead = Room::within(stage.field, &me);
    let mut threats = Threats::default();
    // One who is slow or standing judges by what would happen if it walked on. One who is turning allows for
    // the rest of the turn, or it would overshoot and weave.
    let course = me.heading.turned(root.turn_rate.value * TURN_LAG);
    let intended = course * me.velocity.dot(me.heading).at_least(0.6 * member.pace);
    for other in neighbours.around(slot, me.position, SIGHT) {
        let apart = other.position - me.position;
        threats.add(course, apart, other.velocity - intended);
        if other.velocity.dot(other.velocity) < STANDING * STANDING {
            ahead.add(me.heading, apart + other.braking);
        }
    }
    let passing = threats.passing / threats.total.at_least(1e-6);
    let turning_on_the_spot =
        root.goal_velocity.length() < 0.5 * member.pace && root.goal_turn_rate.magnitude() > 0.5;
    let leaning = if turning_on_the_spot { root.goal_turn_rate } else { -ahead.crowding };
    Senses {
        edge: stage.field.clearance(me.position).at_most(SIGHT),
        edge_bearing: bearing(me.heading, way_out(stage.field, me.position)).to_degrees(),
        room: ahead.distance.at_least(0.0),
        open_side: 0.0.if_below(leaning, 1.0, -1.0),
        threat: threats.worst,
        threat_time: 0.0.if_below(threats.worst, threats.time, FORESIGHT),
        threat_side: passing.x,
        threat_ahead: passing.z,
        slope: stage.terrain.slope(me.position).dot(me.heading).angle_with(1.0).to_degrees(),
        own_speed: me.velocity.length(),
        walked: mind.walked(),
        stood: mind.stood(),
        whim: mind.whim.value(),
        mood: mind.mood.value(),
        temperament: member.temperament,
    }
}

fn bearing(heading: Vec2, direction: Vec2) -> f32 {
    direction.dot(heading.left()).angle_with(direction.dot(heading))
}

/// Nearer sides count for more, so that the direction swings smoothly round a corner.
fn way_out(field: Field, at: Vec2) -> Vec2 {
    let pulls = field.sides(at).map(|(outward, distance)| outward / (distance * distance).at_least(1e-2));
    pulls.into_iter().fold(Vec2::ZERO, |sum, pull| sum + pull)
}

/// The free way straight ahead.
struct Room {
    distance: f32,
    /// Positive if what is in the way is more to the left.
    crowding: f32,
}

impl Room {
    fn within(field: Field, me: &Presence) -> Self {
        let mut room = Self { distance: SIGHT, crowding: 0.0 };
        for (outward, distance) in field.sides(me.position) {
            let (gap, approach) = (distance - EDGE_MARGIN, outward.dot(me.heading));
            if approach > 0.0 {
                room.distance = room.distance.at_most(gap / approach);
            }
            room.press(outward.dot(me.heading.left()), gap);
        }
        room
    }

    fn add(&mut self, heading: Vec2, apart: Vec2) {
        let (along, aside) = (apart.dot(heading), apart.dot(heading.left()));
        if along > 0.0 {
            if aside.magnitude() < SPACING {
                self.distance = self.distance.at_most(along - (SPACING * SPACING - aside * aside).sqrt());
            }
            self.press(aside / apart.length(), apart.length() - SPACING);
        }
    }

    fn press(&mut self, leftness: f32, gap: f32) {
        let gap = gap.at_least(0.2);
        self.crowding += leftness / (gap * gap * gap);
    }
}

#[derive(Default)]
struct Threats {
    worst: f32,
    /// Seconds until the worst is nearest.
    time: f32,
    /// Where they will pass, in the walker's own space, each weighted by its part of `total`. A blend, since
    /// a walker who heeded only the worst would dither between two.
    passing: Vec2,
    total: f32,
}

impl Threats {
    fn add(&mut self, heading: Vec2, apart: Vec2, relative_velocity: Vec2) {
        let closing = -apart.dot(relative_velocity);
        if closing <= 0.0 {
            return;
        }
        let time = closing / relative_velocity.dot(relative_velocity).at_least(1e-2);
        let nearest = apart + relative_velocity * time.at_most(FORESIGHT);
        let distance = apart.length();
        let threat = ramp(time, FORESIGHT, 0.5)
            * ramp(nearest.length(), COMFORT, SPACING)
            * ramp(distance, SIGHT, SIGHT - 2.0)
            * ramp(closing / distance, 0.0, 0.3)
            * ramp(apart.dot(heading) / distance, -0.6, 0.0);
        if threat > self.worst {
            (self.worst, self.time) = (threat, time);
        }
        // Two who meet dead head-on both keep to their right.
        let side = Vec2::new(nearest.dot(heading.left()) + 0.03, nearest.dot(heading)).normalized();
        self.passing += side * (threat * threat);
        self.total += threat * threat;
    }
}
