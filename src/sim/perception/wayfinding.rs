//! From the shortest way to the way that one walker takes: round the crowd, on its side, and by its own taste.

use super::surface::Surface;
use super::view::{View, World};
use crate::anim::Side;
use crate::math::{Real, Vec2, ramp};
use crate::world::{Congestion, Flow, Lead};

/// Metres from an obstacle beyond which no route bends sharply, and the seconds ahead at which it reads one that may.
const BY_A_WALL: f32 = 0.8;
const EARLY: f32 = 0.76;
/// The densities over which a walker comes to be too deep in a crowd to go round it.
const HEMMED_IN: (f32, f32) = (2.0, 4.0);
/// How contested a way is when those on it stay in their stream.
const IN_TURN: f32 = 0.5;
/// The share of a bend in its way that a walker follows. All who followed it in full would overshoot together.
const BENDING: f32 = 0.75;
/// Metres ahead. A walker does not turn back while the route still leads on from there, within this cosine.
const COMMITMENT: (f32, f32) = (1.5, 0.7);
/// The most radians by which it bears to its side where two streams are jammed.
const KEEPING: f32 = 1.0;
/// The metres from a wall on that side over which it comes to, and the cosine from that side within which a wall is on it.
const ROOM_AT_ITS_SIDE: (f32, f32, f32) = (0.46, 1.16, 0.3);
/// Metres ahead over which a corner begins to matter, and ceases to.
const CORNER_AHEAD: [(f32, f32); 2] = [(9.0, 5.0), (0.0, 0.6)];
/// The metres aside over which something comes to be a corner. What lies across its way is for the route to lead it round.
const CORNER_ASIDE: (f32, f32) = (0.1, 0.25);
/// The metres ahead by which it means to have its berth, at least, and the most that it turns for that, as a tangent.
const SWINGING_OUT: (f32, f32) = (1.2, 0.7);
/// The densities over which a crowd leaves no room for taste.
const NO_CHOICE: (f32, f32) = (1.0, 3.9);
/// Metres from obstacles and from its goal over which it comes to be in the open.
const IN_THE_OPEN: (f32, f32) = (1.5, 4.0);

impl View {
    /// Turns its lead from the shortest way to its own, in a crowd of this `density`.
    pub fn find_way(&mut self, world: World, density: f32) {
        let Some((Lead { mut direction, distance }, route)) = self.lead.zip(self.route) else { return };
        if let Some(flow) = &world.scenario.routes[route].flow {
            let congestion = &world.congestion[route];
            let contested = congestion.contested(flow, self.own.root.on_floor());
            if self.obstacle.is_some_and(|gap| gap.distance < BY_A_WALL) {
                direction = self.round_the_bend(flow, direction);
            }
            if self.habits.reroutes {
                let freedom = ramp(density, HEMMED_IN.1, HEMMED_IN.0) * ramp(contested, IN_TURN, 0.0);
                direction = self.quickest(flow, congestion, direction, freedom).unwrap_or(direction);
            }
            if contested > 0.0 {
                direction = self.to_its_side(direction, world.scenario.scene.keep_to, contested);
            }
        }
        if !self.is_on_stairs && !self.is_timed {
            direction = self.to_taste(direction, distance, density);
        }
        self.lead = Some(Lead { direction, distance });
    }

    /// The `shortest` direction for legs that take a while to turn.
    fn round_the_bend(&self, flow: &Flow, shortest: Vec2) -> Vec2 {
        let me = &self.own.me;
        let ahead = flow.lead((me.position + me.velocity * EARLY).at_height(me.storey));
        ahead.map(|lead| lead.direction).filter(|onwards| onwards.dot(shortest) > 0.0).unwrap_or(shortest)
    }

    /// The `shortest` direction as the crowd changes it, if it does, for one with a `freedom` from 0 to 1 to go round.
    fn quickest(&self, flow: &Flow, congestion: &Congestion, shortest: Vec2, freedom: f32) -> Option<Vec2> {
        let (at, last) = (self.own.root.on_floor(), self.own.me.claim.aim);
        let mut way = (shortest + congestion.detour(flow, at)?).normalized();
        let is_walled = |surface: &Surface| surface.segment.entry(at.flat(), last * COMMITMENT.0).is_some();
        if way.dot(last) < 0.0 && !self.surfaces.iter().any(is_walled) {
            let ahead = at + (last * COMMITMENT.0).at_height(0.0);
            let onwards = congestion.detour(flow, ahead).zip(flow.lead(ahead));
            let onwards = onwards.map(|(detour, lead)| (lead.direction + detour).normalized());
            way = onwards.filter(|onwards| onwards.dot(last) > COMMITMENT.1).unwrap_or(way);
        }
        // Beyond a right angle it is another way, and not the same one bent.
        if way.dot(shortest) > 0.0 {
            return Some(shortest.mix(way, freedom * BENDING).normalized());
        }
        (freedom > 0.5 || way.dot(last) > shortest.dot(last)).then_some(way).filter(|way| !way.is_zero())
    }

    /// Each crowd gathers on its own `side` of a `contested` door, and leaves the other for those who come out.
    fn to_its_side(&self, direction: Vec2, side: Side, contested: f32) -> Vec2 {
        let (aside, (least, ample, cosine)) = (direction.left() * side.sign(), ROOM_AT_ITS_SIDE);
        let gaps =
            self.surfaces.iter().map(|surface| surface.gap).filter(|gap| gap.away.dot(aside) < -cosine);
        let room = gaps.map(|gap| gap.distance).fold(f32::MAX, Real::at_most);
        direction.turned(side.sign() * KEEPING * contested * ramp(room, least, ample))
    }

    /// The `direction` to a goal at some `distance`, bent by its habits.
    fn to_taste(&self, direction: Vec2, distance: f32, density: f32) -> Vec2 {
        let (mut pushes, mut nearest) = ([0.0; 2], distance);
        for Surface { segment, gap } in &self.surfaces {
            // A circle is passed where it is widest.
            let corner = gap.point - gap.away * segment.radius;
            let Vec2 { x: aside, z: ahead } = (corner - self.own.me.position).seen_along(direction);
            let [(far, seen), (passed, near)] = CORNER_AHEAD;
            let matters = ramp(ahead, far, seen)
                * ramp(ahead, passed, near)
                * ramp(aside.magnitude(), CORNER_ASIDE.0, CORNER_ASIDE.1);
            let push = (self.habits.corner_berth + segment.radius - aside.magnitude())
                / ahead.at_least(SWINGING_OUT.0);
            let side = &mut pushes[usize::from(aside < 0.0)];
            *side = side.at_least(push * matters * f32::from(ahead < distance));
            nearest = nearest.at_most(gap.distance);
        }
        let swing = (pushes[1] - pushes[0]).within(-SWINGING_OUT.1, SWINGING_OUT.1);
        let bend = swing + self.habits.drift * ramp(nearest, IN_THE_OPEN.0, IN_THE_OPEN.1);
        (direction + direction.left() * (bend * ramp(density, NO_CHOICE.1, NO_CHOICE.0))).normalized()
    }
}
