//! Planting someone else's animation frame by frame, with nothing known of the frames to come.
//!
//! A foot keeps its animated roll, and is carried by an offset that takes out the slip of the point that it stands on.
//! In the air that offset gets ready for the next step, which is expected to slip as the last did.

use super::hips::MOST_HIP_DROP;
use crate::anim::{FootShape, LegPoints, foot_pitch, headroom, recorded_sole, toe_bend};
use crate::math::{Quat, Real, Spring, Transform, Vec2, Vec3, ramp, soft_min};

// Lengths are in metres, on legs of `ADULT`; and half-lives in seconds.
const ADULT: f32 = 0.85;
/// Per second: under the first a foot that is low is held, and over the second it is free.
const SLOW: (f32, f32) = (0.6, 1.1);
/// What each of the body's own metres per second adds to both.
const HURRY: f32 = 0.3;
/// The same of its height.
const LOW: (f32, f32) = (0.035, 0.07);
/// That a free foot keeps from the ground.
const CLEARANCE: f32 = 0.015;
/// Seconds in which a contact that is given takes hold.
const TAKING_HOLD: f32 = 0.03;
/// The half-lives of a free foot's offset, of its height, of the hips, and of the body's velocity.
const RELEASE: f32 = 0.08;
const SETTLING: f32 = 0.02;
const HIPS: f32 = 0.04;
const PACE: f32 = 0.15;
/// The share of the last step's slip that a foot lands ahead by. A leg reaches further behind, where the heel lifts.
const READY: f32 = 0.35;
/// A foot that has been left further than this from its animation is dragged along.
const LEASH: f32 = 0.25;
/// A body that goes further in a frame has been put somewhere else.
const JUMP: f32 = 1.0;
/// The pitches, in radians, between which a foot stands on its ball rather than on its heel or its toe tip.
const ON_BALL: [f32; 2] = [-0.03, 0.3];
/// The most radians that a heel lifts for reach, and the most in a second.
const HEEL_LIFT: (f32, f32) = (0.7, 5.0);
/// The cosine of half the bend of the straightest knee that planting leaves: 5 degrees.
pub const STRAIGHTEST: f32 = 0.999;
/// The share of the way from its animated span to that which a leg goes before the heel or the hips help it.
const EASY_REACH: f32 = 0.6;
/// The steepest ground that a foot tilts to, as a tangent. Steeper ground is an edge.
const STEEPEST: f32 = 0.7;

pub struct Live {
    feet: [Foot; 2],
    /// Its legs over an adult's.
    size: f32,
    /// Of the middle of the hips.
    last: Option<Vec3>,
    velocity: Spring<Vec2>,
    /// How far they rise for the ground, and then for reach.
    lift: Spring,
    drop: Spring,
}

/// One leg of a frame, with standard axes for the ankle and the ball.
#[derive(Clone, Copy)]
pub struct Animated {
    pub leg: LegPoints,
    /// The height of the floor that it was animated on.
    pub floor: f32,
    pub contact: Option<bool>,
}

#[derive(Clone, Copy)]
struct Foot {
    shape: FootShape,
    /// In the last frame: the animated sole, and the ankle as it was turned before its offset.
    last: Option<([Vec3; 3], Transform)>,
    /// From 0, free, to 1, held.
    grip: f32,
    offset: Spring<Vec2>,
    /// That as it came down, and then how far it gained on the body by the time that it lifted, and at what speed.
    landed: Vec2,
    gained: (f32, f32),
    /// The height of the ground under it, and what its own is changed by to meet that or to clear it.
    ground: Spring,
    settle: Spring,
    slope: Spring<Vec2>,
    heel_lift: f32,
}

impl Live {
    /// `leg` is the length of one.
    pub fn new(shapes: [FootShape; 2], leg: f32) -> Self {
        let (last, velocity, lift, drop) = Default::default();
        Self { feet: shapes.map(Foot::new), size: leg / ADULT, last, velocity, lift, drop }
    }

    /// How far to raise the pelvis, and each ankle with the rotation of its toes. `ground` is the height under a point.
    pub fn solve(
        &mut self,
        frame: [Animated; 2],
        dt: f32,
        ground: &impl Fn(Vec3) -> f32,
    ) -> (f32, [(Transform, Quat); 2]) {
        let hips = frame[0].leg.hip.position.mix(frame[1].leg.hip.position, 0.5);
        let moved = self.last.map(|last| hips - last).filter(|moved| moved.length() < JUMP * self.size);
        if moved.is_none() {
            *self = Self::new(self.feet.map(|foot| foot.shape), self.size * ADULT);
        }
        self.last = Some(hips);
        let velocity = self.velocity.follow(moved.unwrap_or_default().flat() / dt, PACE, dt);
        // A heel lifts before the hips go far down for it.
        let rise = self.lift.value + self.drop.value.at_least(-0.5 * MOST_HIP_DROP * self.size);
        let step = Step { dt, size: self.size, velocity, rise };
        let ankles = [0, 1].map(|side| self.feet[side].place(&frame[side], step, ground));

        let [left, right] = [0, 1].map(|side| self.feet[side].ground.value - frame[side].floor);
        self.lift = if moved.is_some() { self.lift } else { Spring::at_rest(left.mix(right, 0.5)) };
        let lift = self.lift.follow(left.mix(right, 0.5), HIPS, dt);
        let room = |side: usize, share: f32| {
            let leg = &frame[side].leg;
            headroom(leg.hip.position + Vec3::Y * lift, ankles[side].position, span(leg, share))
        };
        // They may follow the lower foot's ground down, and go only a little further.
        let deepest = (left.at_most(right) - lift).at_most(0.0) - MOST_HIP_DROP * self.size;
        self.drop.follow(room(0, EASY_REACH).at_most(room(1, EASY_REACH)).within(deepest, 0.0), HIPS, dt);
        let ceiling = |side: usize| room(side, 1.0).at_least(deepest) * self.feet[side].grip;
        self.drop.value = self.drop.value.at_most(ceiling(0).at_most(ceiling(1)));
        let rise = lift + self.drop.value;
        (
            rise,
            [0, 1].map(|side| self.feet[side].reach(&frame[side].leg, ankles[side], Step { rise, ..step })),
        )
    }
}

/// What is the same for both feet in a frame.
#[derive(Clone, Copy)]
struct Step {
    dt: f32,
    size: f32,
    velocity: Vec2,
    /// Of the hips.
    rise: f32,
}

/// From hip to ankle, some `share` of the way from as animated to as straight as can be.
fn span(LegPoints { hip, knee, ankle, .. }: &LegPoints, share: f32) -> f32 {
    let bones = (knee.position - hip.position).length() + (ankle.position - knee.position).length();
    let own = (ankle.position - hip.position).length();
    own.mix(own.at_least(bones * STRAIGHTEST), share)
}

impl Foot {
    fn new(shape: FootShape) -> Self {
        let (last, grip, offset, landed, gained, ground, settle, slope, heel_lift) = Default::default();
        Self { shape, last, grip, offset, landed, gained, ground, settle, slope, heel_lift }
    }

    /// Where the ankle would be if the leg could reach it.
    fn place(
        &mut self,
        &Animated { leg, floor, contact }: &Animated,
        step: Step,
        ground: &impl Fn(Vec3) -> f32,
    ) -> Transform {
        let Step { dt, size, velocity, .. } = step;
        let sole = recorded_sole(&self.shape, leg.ankle, foot_pitch(leg.ankle));
        let height = least(sole.map(|point| point.y)) - floor;
        let (before, is_new) = (self.last.map_or(sole, |(sole, _)| sole), self.last.is_none());
        let speed = least([0, 1, 2].map(|point| (sole[point] - before[point]).flat().length())) / dt;
        let found = ramp((speed - HURRY * velocity.length()) / size, SLOW.1, SLOW.0)
            * ramp(height / size, LOW.1, LOW.0);
        let given =
            |is_down: bool| (self.grip + if is_down { dt } else { -dt } / TAKING_HOLD).within(0.0, 1.0);
        self.take_hold(contact.map_or(found, given), velocity);

        let under = self.survey(
            sole[1] + Vec3::Y * if is_new { 0.0 } else { self.ground.value - floor },
            step,
            ground,
        );
        self.ground = if is_new { Spring::at_rest(under) } else { self.ground };
        let under = self.ground.follow(under, SETTLING, dt).at_least(under);
        let clear = (CLEARANCE * size * (1.0 - self.grip) - height).at_least(0.0);
        let settled = self.settle.follow(clear.mix(-height, ramp(self.grip, 0.8, 1.0)), SETTLING, dt);
        let rise = under - floor + settled.at_least(-height);
        let turned = self.lift_heel(&leg, rise, step);
        let slip = self.slip(self.last.map_or(turned, |(_, ankle)| ankle), turned);
        self.last = Some((sole, turned));

        let ready =
            velocity * (-READY * self.gained.0 / self.gained.1.at_least(velocity.length()).at_least(1e-6));
        let was = self.offset.value;
        let value = self.offset.follow(ready, RELEASE, dt).mix(was - slip, self.grip).capped(LEASH * size);
        self.offset = Spring { value, velocity: self.offset.velocity.mix((value - was) / dt, self.grip) };
        self.tilted(Transform { position: turned.position + value.at_height(rise), ..turned }, under)
    }

    fn take_hold(&mut self, grip: f32, velocity: Vec2) {
        match (self.grip > 0.5, grip > 0.5) {
            (false, true) => self.landed = self.offset.value,
            (true, false) => {
                self.gained =
                    ((self.offset.value - self.landed).dot(velocity.normalized()), velocity.length())
            }
            _ => {}
        }
        self.grip = grip;
    }

    /// Notes the slope under a `ball`, and returns the height there. Over an edge that is the higher side's.
    fn survey(&mut self, ball: Vec3, step: Step, ground: &impl Fn(Vec3) -> f32) -> f32 {
        let (middle, reach) = (ball + self.offset.value.at_height(0.0), 0.08 * step.size);
        let [centre, east, west, south, north] =
            [Vec3::ZERO, Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].map(|way| ground(middle + way * reach));
        let slope = Vec2::new(east - west, south - north) / (2.0 * reach);
        let is_edge = slope.length() > STEEPEST;
        self.slope.follow(if is_edge { Vec2::ZERO } else { slope }, SETTLING, step.dt);
        if is_edge { [east, west, south, north].into_iter().fold(centre, Real::at_least) } else { centre }
    }

    /// An `ankle` over level ground at a `height`, turned with the slope that is there instead.
    fn tilted(&self, ankle: Transform, height: f32) -> Transform {
        let ball = (ankle * self.shape.ball_offset()).flat().at_height(height);
        about(ball, Quat::between(Vec3::Y, (-self.slope.value).at_height(1.0)), ankle)
    }

    /// The animated ankle, with the heel as much further up as a foot that the body has passed needs.
    fn lift_heel(&mut self, leg: &LegPoints, rise: f32, step: Step) -> Transform {
        let (ball, side) = (leg.ankle * self.shape.ball_offset(), leg.ankle.rotation * Vec3::X);
        let lifted = |angle: f32| about(ball, Quat::from_axis_angle(side, angle), leg.ankle);
        let hip = leg.hip.position
            - (self.offset.value + self.offset.velocity * step.dt).at_height(rise - step.rise);
        let is_passed = (hip - leg.ankle.position).flat().dot(side.cross(Vec3::Y).flat()) > 0.0;
        let (mut low, mut high) = (0.0, if is_passed { HEEL_LIFT.0 * self.grip } else { 0.0 });
        for _ in 0..10 {
            let middle = low.mix(high, 0.5);
            if (self.tilted(lifted(middle), ball.y).position - hip).length() > span(leg, EASY_REACH) {
                low = middle
            } else {
                high = middle
            }
        }
        let most = HEEL_LIFT.1 * step.dt;
        self.heel_lift += (low - self.heel_lift).within(-0.5 * most, most);
        lifted(self.heel_lift)
    }

    /// How far the point that it stands on goes `from` one ankle `to` the next.
    fn slip(&self, from: Transform, to: Transform) -> Vec2 {
        let pitch = foot_pitch(from).mix(foot_pitch(to), 0.5);
        (stood_on(&self.shape, to, pitch) - stood_on(&self.shape, from, pitch)).flat()
    }

    /// Draws an `ankle` that is out of reach along the ground towards the hip, and lays its toes on the ground.
    fn reach(&mut self, leg: &LegPoints, mut ankle: Transform, step: Step) -> (Transform, Quat) {
        let (way, most) = (ankle.position - leg.hip.position - Vec3::Y * step.rise, span(leg, 1.0));
        let (out, room) = (way.flat().length(), (most * most - way.y * way.y).at_least(0.0).sqrt());
        // The animation's own reach is never given up.
        let own = (leg.ankle.position - leg.hip.position).flat().length().at_most(out);
        let kept = soft_min(out, room, 0.02 * step.size * (1.0 - self.grip)).at_least(own);
        let pulled = way.flat().normalized() * (kept - out);
        ankle.position += pulled.at_height(0.0);
        self.offset.value += pulled * self.grip;
        let toes = ankle.rotation * leg.ankle.rotation.inverse() * leg.ball.rotation;
        let pitch = self.last.map_or(0.0, |(_, turned)| foot_pitch(turned));
        (ankle, toes.mix(self.shape.ball(ankle, toe_bend(pitch)).rotation, self.grip))
    }
}

/// The heel, the ball joint or the toe tip, for a foot at this `pitch`. One that rolls over it does not slide.
pub fn stood_on(shape: &FootShape, ankle: Transform, pitch: f32) -> Vec3 {
    let [heel, _, tip] = recorded_sole(shape, ankle, foot_pitch(ankle));
    if pitch < ON_BALL[0] {
        heel
    } else if pitch < ON_BALL[1] {
        ankle * shape.ball_offset()
    } else {
        tip
    }
}

fn about(point: Vec3, turn: Quat, ankle: Transform) -> Transform {
    Transform { position: point + turn * (ankle.position - point), rotation: turn * ankle.rotation }
}

fn least(values: [f32; 3]) -> f32 {
    values.into_iter().fold(f32::MAX, Real::at_most)
}
