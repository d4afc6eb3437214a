//! One walker's footholds, from tick to tick.

use super::change::Change;
use super::foothold::{Search, Tread, smooth_tread};
use super::path::{Path, Treads};
use super::step::{PlannedStep, Planner};
use crate::anim::feet::{Foothold, MOST_HIP_DROP};
use crate::anim::{Footing, Ground, LegShape, Plane, Side};
use crate::frame::{Climb, Record};
use crate::math::{DT, Place, Real, Spring, Vec2};
use crate::sim::locomotion::guide::Guide;
use crate::sim::locomotion::player::{Player, State};
use crate::sim::locomotion::walker::Walker;
use crate::sim::root::Root;
use crate::sim::stairs::LEAST_RISER;
use crate::stage::{Member, Stage};

/// The shares of a swing after which a step is not planned at all, and is not planned again for a change of mind.
const LAST_CHANCE: (f32, f32) = (0.62, 0.45);
/// Metres aside and along by which the root must stray for a step to be planned again, and the share of a step between
/// plans.
const ASTRAY: Vec2 = Vec2 { x: 0.035, z: 0.1 };
const SECOND_THOUGHTS: f32 = 0.15;
/// The least and the most of its planned cadence at which it steps, and the share of the step for which it adapts.
const ADAPTING: (f32, f32, f32) = (0.78, 1.25, 0.8);
/// Metres that the path of the pelvis dips, at most, for a foot that had to be put out of its reach.
const GIVE: f32 = 0.05;
/// Metres per second. A slower root cannot be waited for.
const SLOWEST: f32 = 0.15;
/// The share of the feet's offset that the pelvis follows, the most metres, and the half-life in seconds.
const FOLLOWING: (f32, f32, f32) = (0.7, 0.07, 0.13);
/// Metres ahead within which the stride is adjusted to an edge, and by what share at most.
const ADJUSTING: (f32, f32) = (3.0, 0.12);
/// Metres that the toes are then to be short of a riser, and of a drop.
const TOEING_THE_LINE: (f32, f32) = (0.12, 0.02);

#[derive(Clone, Debug)]
pub struct Climber {
    pub guide: Guide,
    /// For each foot, how far its last plan put it from where it aimed.
    pub detours: [Place; 2],
    shape: LegShape,
    pace: f32,
    feet: [Foothold; 2],
    /// Where each foot stands or last stood, and where it was last tick.
    stood: [Tread; 2],
    spots: [Place; 2],
    swinging: [bool; 2],
    support: Side,
    plan: Option<Plan>,
    /// What the cadence of a step that is not planned is multiplied by, once that is known.
    adjustment: Option<f32>,
    path: Path,
    /// Metres that the pelvis is ahead of the root, to be over its feet.
    ahead: Spring<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    step: PlannedStep,
    /// Whether the feet were on their way to a stand.
    is_stopping: bool,
    /// The share of the step at which it was made, and where the root was then to be at the touchdown.
    share: f32,
    root: Vec2,
    change: Option<Change>,
}

impl Climber {
    /// Puts the feet of a new `player` on treads.
    pub fn new(stage: &Stage, member: &Member, player: &mut Player, root: &Root) -> Self {
        let (shape, at) = (stage.leg(member), root.place.position);
        let floor = at.at_height(stage.ground_near(root.storey).height(at));
        let level = Plane { through: floor, slope: Vec2::ZERO };
        let stood = Side::BOTH.map(|side| {
            let (footing, foot) = (&mut player.footsteps.footings[side as usize], shape.foot);
            let aim = footing.to;
            let search =
                Search { stage, foot, sign: side.sign(), aim, reach: [0.25; 2], root: floor, toe_room: 0.0 };
            let cost = |tread: &Tread| {
                let miss =
                    (tread.spot.position - aim.position).at_height(0.5 * (tread.plane.height(at) - floor.y));
                400.0 * miss.dot(miss)
            };
            let is_near = stage.edges.as_ref().is_some_and(|edges| edges.are_near(aim.position));
            let found = is_near.then(|| search.best(cost)).flatten();
            let tread = found.unwrap_or_else(|| Tread {
                spot: aim,
                plane: smooth_tread(stage, &foot, aim, &level, root.storey),
                overhang: 0.0,
            });
            *footing = Footing { from: if is_near { tread.spot } else { footing.from }, to: tread.spot };
            tread
        });
        let (support, feet) = (
            player.step().support(),
            stood.map(|own| Foothold {
                from: own.plane.through.y,
                overhangs: [own.overhang; 2],
                ..foothold(&own.plane)
            }),
        );
        let [left, own] = player.step().arrange(stood.map(|own| own.plane));
        Self {
            guide: Guide { floor: own, landing: left, ..Guide::default() },
            detours: Default::default(),
            shape,
            pace: member.pace,
            feet,
            stood,
            spots: stood.map(|own| own.spot),
            swinging: [false; 2],
            support,
            plan: None,
            adjustment: None,
            path: Path::new(&Treads { left, support: own, landing: left, give: 0.0 }, at),
            ahead: Spring::default(),
        }
    }

    /// Follows a `player` that has just been moved on, and mends its `record`.
    pub fn advance(&mut self, stage: &Stage, player: &mut Player, walker: Walker, record: &mut Record) {
        let (step, root) = (player.step(), &walker.root);
        let (support, free) = (step.support() as usize, step.support().other() as usize);
        let is_stepping = !matches!(player.state(), State::Stand | State::Settle);
        let lifts = self.land_and_lift(player);
        if std::mem::replace(&mut self.support, step.support()) != step.support() || !is_stepping {
            (self.plan, self.adjustment) = (None, None);
        }
        if is_stepping && self.needs_plan(stage, player, root) {
            self.make_plan(stage, player, walker, lifts[free]);
        }
        let swinging = self.swinging;
        for side in (0..2).filter(|&side| swinging[side]) {
            self.aim(stage, player, (side, side == free), root.storey);
        }
        self.spots = player.footsteps.footings.map(|footing| footing.to);

        let landing = match self.plan {
            Some(Plan { step, .. }) if !self.swinging[free] => step.foothold.tread(step.spot.position),
            _ if self.swinging[free] => self.feet[free].tread(self.spots[free].position),
            _ => self.stood[free].plane,
        };
        let treads = Treads {
            left: self.stood[free].plane,
            support: self.stood[support].plane,
            landing,
            give: self.plan.map_or(0.0, |_| GIVE),
        };
        let mut motion = record.motion();
        let (floor, room) = self.path.advance(
            &treads,
            [root.place.position, root.world_velocity()],
            step,
            is_stepping,
            motion.landing_room,
        );
        let (cadence, late) = self.timing(stage, player, root, is_stepping);
        self.guide = Guide {
            floor: treads.support,
            landing,
            cadence,
            stairs: self.plan.map_or(0.0, |plan| plan.step.stairs),
        };

        let most = FOLLOWING.1 * player.scale;
        motion.shift[0] += self.ahead.follow((FOLLOWING.0 * late).within(-most, most), FOLLOWING.2, DT);
        (motion.footings, motion.landing_room) =
            (player.footsteps.footings, room.within(-MOST_HIP_DROP, MOST_HIP_DROP));
        record.set_motion(motion);
        record.set_climb(Climb { floor, feet: self.feet });
    }

    /// Returns which feet have just lifted.
    fn land_and_lift(&mut self, player: &Player) -> [bool; 2] {
        let swings = player.step().swings();
        [0, 1].map(|side| {
            let (swings, foot) = (swings[side] > 0.0, &mut self.feet[side]);
            let swung = std::mem::replace(&mut self.swinging[side], swings);
            if swung && !swings {
                self.stood[side] = Tread {
                    spot: self.spots[side],
                    plane: foot.tread(self.spots[side].position),
                    overhang: foot.overhangs[1],
                };
            } else if swings && !swung {
                (*foot, self.detours[side]) = (
                    Foothold {
                        from: foot.to,
                        overhangs: [foot.overhangs[1], 0.0],
                        delay: 0.0,
                        arch: 0.0,
                        ..*foot
                    },
                    Place::default(),
                );
            }
            swings && !swung
        })
    }

    fn needs_plan(&self, stage: &Stage, player: &Player, root: &Root) -> bool {
        let (step, free) = (player.step(), player.step().support().other() as usize);
        if let Some(plan) = self.plan {
            let astray = || {
                let Vec2 { x, z } = (root.predict((1.0 - step.share) / self.guide.cadence).position
                    - plan.root)
                    .turned(-root.place.yaw);
                x.magnitude() > ASTRAY.x || z.magnitude() > ASTRAY.z
            };
            let has_changed = plan.is_stopping != (player.is_stopping() || player.is_standing())
                || step.share > plan.share + SECOND_THOUGHTS && astray();
            return has_changed && step.swing() < LAST_CHANCE.1;
        }
        let aim = match self.swinging[free] {
            true => player.footsteps.footings[free].to.position,
            false => root.predict(1.7 / player.cadence.at_least(1.0)).position,
        };
        let (from, toes) =
            (self.stood[free].spot.position, Vec2::from_yaw(root.place.yaw) * self.shape.foot.arch);
        step.swing() < LAST_CHANCE.0
            && stage.edges.as_ref().is_some_and(|edges| edges.are_along(from, aim + toes))
    }

    fn make_plan(&mut self, stage: &Stage, player: &Player, walker: Walker, lifts: bool) {
        let (step, free) = (player.step(), player.step().support().other() as usize);
        let (set, left, support) = (&stage.sets[player.set as usize], self.stood[free], self.stood[1 - free]);
        let change = (self.swinging[free] && !lifts).then(|| Change {
            since: step.swing(),
            spot: self.spots[free],
            foothold: self.feet[free],
        });
        let bound = self.plan.filter(|_| change.is_some()).map(|plan| plan.step.foothold.to);
        let planned = Planner {
            stage,
            set,
            shape: self.shape,
            pace: self.pace,
            player,
            walker,
            left,
            support,
            change,
            bound,
        }
        .plan();
        self.plan = planned.map(|planned| Plan {
            step: planned,
            share: step.share,
            root: planned.touchdown - planned.detour.position,
            is_stopping: player.is_stopping() || player.is_standing(),
            change,
        });
    }

    /// Gives a swinging foot its spot and its foothold for this tick.
    fn aim(&mut self, stage: &Stage, player: &mut Player, (side, is_free): (usize, bool), storey: f32) {
        let Some(Plan { step: planned, change, .. }) = self.plan.filter(|_| is_free) else {
            // A runner's foot lifts before its own step begins. Near an edge it keeps to the higher ground until then.
            let (spot, old) = (player.footsteps.footings[side].to, self.stood[side].plane);
            let waits = !is_free
                && stage
                    .edges
                    .as_ref()
                    .is_some_and(|edges| edges.are_along(old.through.flat(), spot.position));
            let near = if is_free { self.stood[1 - side].plane } else { self.guide.landing };
            let plane = if !waits {
                smooth_tread(stage, &self.shape.foot, spot, &near, storey)
            } else if near.through.y > old.through.y && near.slope.is_zero() {
                near
            } else {
                old
            };
            self.feet[side] = Foothold {
                from: self.feet[side].from,
                overhangs: self.feet[side].overhangs,
                to: plane.height(spot.position),
                arch: if waits || plane.slope == old.slope { 0.0 } else { hump(stage, &old, &plane) },
                ..foothold(&plane)
            };
            return;
        };
        let (spot, foot) = Change::blend(change, player.step().swing(), planned.spot, planned.foothold);
        (self.feet[side], self.detours[side]) = (foot, planned.detour);
        player.footsteps.direct(side, spot);
    }

    /// The [`Guide::cadence`], and the metres by which the feet will be ahead of where the root would have them.
    fn timing(&mut self, stage: &Stage, player: &Player, root: &Root, is_stepping: bool) -> (f32, f32) {
        let (step, heading, speed) = (player.step(), Vec2::from_yaw(root.place.yaw), root.velocity.value.z);
        let resting = (self.detours[0].position + self.detours[1].position).dot(heading) * 0.5;
        let Some(Plan { step: planned, is_stopping, .. }) = self.plan else {
            if !is_stepping || root.is_halting() {
                return (0.0, resting);
            }
            let adjustment = self.adjustment.unwrap_or_else(|| self.adjusted(stage, player, root));
            self.adjustment = Some(adjustment);
            return (if adjustment == 1.0 { 0.0 } else { adjustment * player.own_cadence() }, 0.0);
        };
        if is_stopping {
            return (planned.cadence, resting);
        }
        let late = |cadence: f32| {
            (planned.touchdown - root.predict((1.0 - step.share) / cadence).position).dot(heading)
        };
        let mut cadence = if self.guide.cadence > 0.0 && step.share > ADAPTING.2 {
            self.guide.cadence
        } else {
            planned.cadence
        };
        if speed > SLOWEST && step.share <= ADAPTING.2 {
            let seconds = ((1.0 - step.share) / cadence + late(cadence) / speed).at_least(DT);
            cadence = ((1.0 - step.share) / seconds)
                .within(ADAPTING.0 * cadence, (ADAPTING.1 * cadence).at_most(planned.quickest));
        }
        (cadence, late(cadence))
    }

    /// What to multiply the cadence by, so that a whole number of steps brings a foot to the next edge.
    fn adjusted(&self, stage: &Stage, player: &Player, root: &Root) -> f32 {
        let (from, heading) =
            (self.stood[self.support as usize].plane.through, Vec2::from_yaw(root.place.yaw));
        let length = root.goal_velocity.z.at_most(root.velocity.value.z) / player.own_cadence();
        if length < 0.3
            || !stage
                .edges
                .as_ref()
                .is_some_and(|edges| edges.are_along(from.flat(), from.flat() + heading * ADJUSTING.0))
        {
            return 1.0;
        }
        let look = |height: &mut f32, look: u8| {
            let (along, old) = (f32::from(look) * 0.08, *height);
            *height = stage.ground_under((from.flat() + heading * along).at_height(old))?;
            Some((along, *height - old))
        };
        let mut rises = (1..=(ADJUSTING.0 / 0.08) as u8).scan(from.y, look);
        let Some((along, rise)) = rises.find(|(_, rise)| rise.magnitude() > LEAST_RISER) else { return 1.0 };
        let short = if rise > 0.0 { TOEING_THE_LINE.0 } else { TOEING_THE_LINE.1 };
        let steps = (along - 0.04 - short - self.shape.foot.arch - self.shape.foot.toes) / length;
        if steps < 1.3 {
            1.0
        } else {
            (libm::roundf(steps) / steps).within(1.0 - ADJUSTING.1, 1.0 + ADJUSTING.1)
        }
    }
}

fn foothold(plane: &Plane) -> Foothold {
    Foothold { to: plane.through.y, slope: plane.slope, ..Foothold::default() }
}

/// The metres by which the ground halfway between two treads is over the straight way.
fn hump(stage: &Stage, from: &Plane, to: &Plane) -> f32 {
    let middle = from.through.mix(to.through, 0.5);
    stage.ground_under(middle).map_or(0.0, |height| (height - middle.y).within(0.0, LEAST_RISER))
}
