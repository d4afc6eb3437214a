//! Planning one step near an edge.

use super::change::Change;
use super::clearing::{LONGEST_SWING, Swing, cleared};
use super::foothold::{FORBIDDEN, Search, Tread};
use crate::anim::feet::{Flight, Foothold, TWIST_IN_AND_OUT, fit};
use crate::anim::{ActionSet, FootTrack, Footing, Ground, LegShape, Plane, track_ahead};
use crate::math::{Place, Real, Vec2, ramp};
use crate::sim::locomotion::guide::Guide;
use crate::sim::locomotion::player::Player;
use crate::sim::locomotion::walker::Walker;
use crate::sim::stairs::{CLOSING_UP, LEAST_RISER, treads_a_step};
use crate::stage::Stage;

/// The cadences that are tried, as shares of its own, each with its cost.
const TIMINGS: [(f32, f32); 9] = [
    (0.7, 4.0),
    (0.78, 2.0),
    (0.86, 0.8),
    (0.93, 0.2),
    (1.0, 0.0),
    (1.07, 0.2),
    (1.15, 0.9),
    (1.24, 2.2),
    (1.34, 4.5),
];
/// Steps a second on stairs, for a leg of one metre.
const STAIR_CADENCE: f32 = 1.85;
/// Metres that a foot is out of place at a cost of 1, at the rig's own size, and how far it looks beyond its aims.
const OUT_OF_PLACE: f32 = 0.05;
const REACH: f32 = 0.28;
/// The furthest that a foot is aimed from the root, as a share of the leg.
const LONGEST_LEAD: f32 = 0.38;
/// Metres that a slope may fall along a step at a cost of 1. So a step down a slope is short.
const FALL: f32 = 0.06;
/// Metres that it likes between its toes and a riser: at rest, and more for each metre per second.
const TOE_ROOM: (f32, f32) = (0.03, 0.06);
/// Going down, the body is further over the foot as it lands, by this share of the step.
const LEANING_OUT: f32 = 0.25;
/// The metres of rise over which the stair gait comes in, at the rig's own size.
const CLIMBING: (f32, f32) = (0.03, 0.13);
/// The metres per second over which a step comes to be taken in stride, and the weight that the stair gait keeps then.
const IN_STRIDE: (f32, f32, f32) = (0.8, 1.3, 0.5);
/// Its weight for a foot that only joins the other on its tread.
const CLOSING: f32 = 0.5;
/// The rise per metre under which ground is level.
const LEVEL: f32 = 0.1;
/// Radians that a foot keeps within the twist at which it would pivot, and so might swing into a riser, and the seconds
/// after its touchdown for which it does.
const UNTWISTED: (f32, f32) = (0.08, 0.45);
/// Metres across and along within which one ankle would be in the way of the other.
const FOOTPRINT: Vec2 = Vec2 { x: 0.11, z: 0.3 };

#[derive(Clone, Copy, Debug)]
pub struct PlannedStep {
    pub spot: Place,
    pub foothold: Foothold,
    /// From where the gait aimed.
    pub detour: Place,
    /// Steps per second: as planned, and at most.
    pub cadence: f32,
    pub quickest: f32,
    /// Where the root is to be as the foot lands.
    pub touchdown: Vec2,
    /// As in a [`Guide`].
    pub stairs: f32,
}

/// A walker as a step begins.
pub struct Planner<'a> {
    pub stage: &'a Stage,
    pub set: &'a ActionSet,
    pub shape: LegShape,
    pub pace: f32,
    pub player: &'a Player,
    pub walker: Walker<'a>,
    /// The free foot as it stood, and the other.
    pub left: Tread,
    pub support: Tread,
    pub change: Option<Change>,
    /// The height of the tread that an earlier plan has sent it to.
    pub bound: Option<f32>,
}

impl Planner<'_> {
    pub fn plan(&self) -> Option<PlannedStep> {
        let (root, scale, step) = (&self.walker.root, self.player.scale, self.player.step());
        let (speed, heading) = (root.velocity.value.length(), Vec2::from_yaw(root.place.yaw));
        let in_stride = ramp(speed / scale.sqrt(), IN_STRIDE.0, IN_STRIDE.1);
        let last = self.riser(&self.left.plane, &self.support.plane);
        let is_on_a_flight = last != 0.0;
        let on_stairs = if step.flights == [0.0; 2] {
            if is_on_a_flight { 1.0 - 0.5 * in_stride } else { 0.5 * (1.0 - in_stride) }
        } else {
            0.0
        };
        let own = self.player.own_cadence().mix(STAIR_CADENCE / self.shape.length().sqrt(), on_stairs);
        let own = if is_on_a_flight && self.must_close_up(last) { CLOSING_UP * own } else { own };
        let aims =
            self.player.aims(&self.walker, TIMINGS.map(|(share, _)| share * own)).map(|(root, aim)| {
                let lead = (aim.position - root.position).capped(LONGEST_LEAD * self.shape.length());
                (root, Place { position: root.position + lead, ..aim })
            });

        let timing = |tread: &Tread| {
            let down = ramp(-self.riser(&self.support.plane, &tread.plane), CLIMBING.0, CLIMBING.1);
            let step = (tread.spot.position - self.support.spot.position).dot(heading).at_least(0.0);
            let meant = tread.spot.position
                + heading * (step * LEANING_OUT * down * f32::from(!self.player.is_stopping()));
            let misses = aims.iter().zip(TIMINGS).map(|((_, aim), (_, cost))| (meant - aim.position, cost));
            let costs = misses.map(|(miss, cost)| {
                (miss.dot(miss) / (OUT_OF_PLACE * OUT_OF_PLACE * scale * scale) + cost, miss)
            });
            costs.enumerate().min_by(|one, other| one.1.0.total_cmp(&other.1.0)).expect("there are timings")
        };
        let aim = aims[TIMINGS.len() / 2].1;
        let [ahead, behind] =
            [0, TIMINGS.len() - 1].map(|end| (aims[end].1.position - aim.position).length() + REACH * scale);
        let search = Search {
            stage: self.stage,
            foot: self.shape.foot,
            sign: step.free_sign(),
            aim,
            reach: [behind, ahead],
            root: root
                .place
                .position
                .at_height(self.stage.ground_under(root.on_floor()).unwrap_or(self.support.plane.through.y)),
            toe_room: (TOE_ROOM.0 + TOE_ROOM.1 * speed) * scale,
        };
        let yaws = [aims[TIMINGS.len() / 2].0.yaw, root.predict((1.0 - step.share) / own + UNTWISTED.1).yaw];
        let twisted = |tread: &Tread| {
            let twists = yaws.map(|yaw| (tread.spot.yaw - yaw).wrapped() * step.free_sign());
            let (least, most) = (UNTWISTED.0 - TWIST_IN_AND_OUT.0, TWIST_IN_AND_OUT.1 - UNTWISTED.0);
            twists.iter().map(|twist| (twist - twist.within(least, most)).magnitude()).sum::<f32>()
                * FORBIDDEN
        };
        let tread = search.best(|tread| timing(tread).1.0 + self.faults(tread, heading) + twisted(tread))?;
        let (index, (_, miss)) = timing(&tread);

        let [rise, closing] =
            [&self.support, &self.left].map(|from| self.riser(&from.plane, &tread.plane) / scale);
        let weight = |rise: f32| ramp(rise, CLIMBING.0, CLIMBING.1) - ramp(-rise, CLIMBING.0, CLIMBING.1);
        let is_single = !is_on_a_flight || rise == 0.0;
        let stairs = if rise == 0.0 { CLOSING * weight(closing) } else { weight(rise) }
            * 1.0.mix(IN_STRIDE.2, in_stride * f32::from(is_single));
        let mut planned = PlannedStep {
            spot: tread.spot,
            foothold: Foothold {
                from: self.left.plane.through.y,
                to: tread.plane.through.y,
                slope: tread.plane.slope,
                overhangs: [self.left.overhang, tread.overhang],
                delay: 0.0,
                arch: 0.0,
            },
            detour: Place { position: miss, yaw: tread.spot.yaw - aim.yaw },
            cadence: TIMINGS[index].0 * own,
            quickest: TIMINGS[TIMINGS.len() - 1].0 * own,
            touchdown: aims[index].0.position + miss,
            stairs,
        };
        // A foot that has set off without a plan cannot wait, and neither can one that has a long way to go.
        let is_stepped = rise != 0.0 || closing != 0.0;
        let stride = (tread.spot.position - self.left.spot.position).length() / self.shape.length();
        let sharpness = f32::from(is_stepped && (step.swing() == 0.0 || self.bound.is_some()))
            * 1.0.mix(0.5, ramp(stride, 0.9, 1.5));
        planned.foothold = cleared(
            self.stage,
            &self.shape,
            &self.swing(&planned, &tread),
            planned.foothold,
            sharpness,
            self.change,
        );
        Some(planned)
    }

    /// How far up it is from one tread to another, or 0 if that is no step.
    fn riser(&self, from: &Plane, to: &Plane) -> f32 {
        let rise = to.through.y - from.height(to.through.flat());
        let is_level = from.slope.length().at_least(to.slope.length()) < LEVEL;
        if is_level && rise.magnitude() > 0.5 * LEAST_RISER { rise } else { 0.0 }
    }

    /// Whether it puts both feet on each tread, with such a `riser`.
    fn must_close_up(&self, riser: f32) -> bool {
        treads_a_step(self.set, self.player.scale, self.pace, [riser, 0.0]) < 1.0
    }

    /// The cost of any rules that a step on to a `tread` breaks.
    fn faults(&self, tread: &Tread, heading: Vec2) -> f32 {
        let (rise, last) = (
            self.riser(&self.support.plane, &tread.plane),
            self.riser(&self.left.plane, &self.support.plane),
        );
        let (way, scale) =
            ((tread.spot.position - self.support.spot.position).seen_along(heading), self.player.scale);
        let takes_two = treads_a_step(self.set, scale, self.pace, [0.5 * rise, 0.5 * way.z]) == 2.0;
        let step_height = self.stage.venue.as_ref().map_or(f32::MAX, |venue| venue.limits.step_height + 0.01);
        let is_too_high = rise.magnitude() > step_height && (!takes_two || rise > 2.0 * step_height);
        let must_close_up = last * rise > 0.0 && self.must_close_up(last);
        let is_in_the_way = way.x * self.player.step().free_sign() < FOOTPRINT.x * scale
            && way.z.magnitude() < FOOTPRINT.z * scale;
        let is_too_steep = tread.plane.slope.length() > 0.75;
        let fall = way.z * (-tread.plane.slope.dot(heading)).at_least(0.0) / FALL;
        fall * fall
            + FORBIDDEN
                * (f32::from(is_too_high) * (0.2 + 2.0 * rise.magnitude())
                    + 0.1 * f32::from(must_close_up)
                    + 0.15
                        * f32::from(
                            self.bound.is_some_and(|bound| {
                                (bound - tread.plane.through.y).magnitude() > LEAST_RISER
                            }),
                        )
                    + 0.03 * f32::from(is_in_the_way)
                    + f32::from(is_too_steep))
    }

    /// The rest of the swing, as the gait will play it.
    fn swing(&self, planned: &PlannedStep, tread: &Tread) -> Swing {
        let guide = Guide {
            floor: self.support.plane,
            landing: tread.plane,
            cadence: planned.cadence,
            stairs: planned.stairs,
        };
        let (free, footing) =
            (self.player.step().support().other(), Footing { from: self.left.spot, to: tread.spot });
        let left = fit(&self.shape.foot, footing.from, &self.left.plane);
        let ticks = self
            .player
            .rehearse(Walker { guide: Some(&guide), ..self.walker })
            .filter(|(_, step, _)| step.swing() > 0.0);
        let flights = ticks.map(|(layers, step, slowness)| {
            let track = track_ahead(self.set, &layers, free, step.leads()[free as usize]);
            Flight {
                footing,
                left,
                track: FootTrack { air: track.air * self.player.scale, ..track },
                swing: step.swing(),
                slowness,
            }
        });
        flights.take(LONGEST_SWING).collect()
    }
}
