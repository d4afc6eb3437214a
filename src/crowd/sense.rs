//! What a walker notices of the ground, the walls, its goal and the others.

use super::company::{Headway, Threats, Throng};
use super::fan::{clear_of_point, clear_of_surface};
use super::manners::Manners;
use super::mind::Mind;
use super::opening::Prospect;
use super::view::{View, seen_along};
use crate::brain::Senses;
use crate::math::{Real, Vec2, ramp};
use crate::world::Field;

/// How far a walker sees, in metres. No distance but the goal's reads more than this.
pub const SIGHT: f32 = 6.0;
/// How far it sees others at a density of one a square metre. It sees about as many of them in any crowd.
const SIGHT_IN_A_CROWD: f32 = 3.6;
/// Seconds for which a turn carries on after the brain has ended it.
const TURN_LAG: f32 = 0.32;
/// One who is slow or standing judges by what would happen if it walked on at this share of its pace.
const WALKING_ON: f32 = 0.45;
/// How much of the way to its last opening it looks for those whom it follows.
const LOOKING_ROUND: f32 = 0.65;
/// Someone slower than this, in metres per second, is as good as standing.
const STANDING: f32 = 0.3;
/// The share of a change in density that it takes in at each thought, so that one passer-by is no crowd.
const TAKING_IN: f32 = 0.65;

/// `last` is what it sensed at its last thought.
pub fn sense(view: &View, mind: &Mind, manners: &Manners, last: &Senses) -> Senses {
    let View { stage, member, root, lead, me, .. } = *view;
    // One who is turning allows for the rest of the turn, or it would overshoot and weave.
    let course = me.heading.turned(root.turn_rate.value * TURN_LAG);
    let bearing = |direction| seen_along(me.heading, direction).yaw().to_degrees();
    let (aim, distance) = lead.map_or((course, SIGHT), |lead| (lead.direction, lead.distance));
    let speed = me.velocity.length().at_least(WALKING_ON * member.pace);
    let way = course.turned(LOOKING_ROUND * last.opening.to_radians().within(-0.8, 0.8));

    let mut prospect = Prospect::new(aim, speed, distance);
    let mut headway = Headway::along(way, manners);
    let mut room = Room { distance: SIGHT, crowding: 0.0 };
    let (mut threats, mut throng) = (Threats::default(), Throng::default());
    let sight = (SIGHT_IN_A_CROWD / last.density.at_least(0.01).sqrt()).within(Throng::REACH, SIGHT);
    for other in view.others(sight) {
        let apart = other.position - me.position;
        let distance = apart.length().at_least(1e-3);
        throng.add(aim, apart, other.velocity);
        headway.add_walker(me, other);
        let noticed = ramp(apart.dot(course) / distance, -0.4, 0.1) * ramp(distance / sight, 1.0, 0.7);
        if noticed > 0.0 {
            let heeded = me.claim.rank.if_below(other.claim.rank, 1.0 - manners.insistence(), 1.0);
            prospect.add_walker(me, other, noticed * heeded);
            threats.add(course, apart, other.velocity - course * speed, noticed);
        }
        if other.velocity.dot(other.velocity) < STANDING * STANDING {
            let apart = other.end() - me.position;
            let free = clear_of_point(apart, manners.spacing(), me.heading);
            room.add(seen_along(me.heading, apart.normalized()), distance - manners.spacing(), free);
        }
    }
    for (surface, gap) in view.surfaces(SIGHT) {
        if gap.distance < prospect.reach + manners.margin() {
            prospect.add_surface(&surface, gap, me.position, manners.margin());
        }
        headway.add_surface(gap);
        let radius = manners.margin().at_most(gap.distance - 0.01);
        let free = clear_of_surface(&surface, me.position, radius, me.heading);
        room.add(seen_along(me.heading, -gap.away), gap.distance - radius, free);
    }

    let obstacle = stage.obstacles.nearest(me.position, SIGHT);
    let turning_on_the_spot =
        root.goal_velocity.length() < 0.5 * member.pace && root.goal_turn_rate.magnitude() > 0.5;
    let leaning = if turning_on_the_spot { root.goal_turn_rate } else { -room.crowding };
    let passing = threats.passing();
    Senses {
        edge: stage.field.clearance(me.position).at_most(SIGHT),
        edge_bearing: bearing(way_out(stage.field, me.position)),
        obstacle: obstacle.map_or(SIGHT, |gap| gap.distance),
        obstacle_bearing: obstacle.map_or(0.0, |gap| bearing(-gap.away)),
        room: room.distance.at_least(0.0),
        open_side: 0.0.if_below(leaning, 1.0, -1.0),
        errand: lead.map_or(0.0, |_| 1.0),
        goal_bearing: lead.map_or(0.0, |lead| bearing(lead.direction)),
        goal_distance: lead.map_or(0.0, |lead| lead.distance),
        opening: seen_along(course, prospect.best(course)).yaw().to_degrees(),
        headway: headway.distance,
        squeeze: headway.squeeze.within(-1.0, 1.0),
        threat: threats.worst,
        threat_time: threats.time(),
        threat_side: passing.x,
        threat_ahead: passing.z,
        density: last.density.mix(throng.density(), TAKING_IN),
        flow: throng.flow(),
        slope: stage.terrain.slope(me.position).dot(me.heading).angle_with(1.0).to_degrees(),
        own_speed: me.velocity.length(),
        held_up: manners.held_up,
        ..mind.of_itself(member)
    }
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
    /// Something that is `gap` away in a `direction` of the walker's own space, and met after `free` metres.
    fn add(&mut self, direction: Vec2, gap: f32, free: f32) {
        self.distance = self.distance.at_most(free);
        let gap = gap.at_least(0.2);
        self.crowding += direction.x * ramp(direction.z, -0.5, 0.0) / (gap * gap * gap);
    }
}
