//! Following one walker from frame to frame.

use super::foot::{Leg, Travel};
use super::glitch::{GlitchKind, around};
use super::stance::{Extent, Steps};
use super::tally::Tally;
use crate::anim::feet::Body;
use crate::anim::{LegPoints, LegPose, LegShape, Side};
use crate::frame::Motion;
use crate::math::{DT, Quat, Real, Transform, Vec2, Vec3};

pub struct Walker {
    shape: LegShape,
    latest: Option<Moment>,
    /// From the frame before the latest to the latest.
    travels: Option<[Travel; 2]>,
    steps: [Steps; 2],
    stretch: Extent,
    pub has_stairs: bool,
    pub tally: Tally,
}

struct Moment {
    frame: u32,
    root: Vec2,
    dangles: bool,
    legs: [Leg; 2],
    /// How far planting moved each ankle.
    corrections: [Vec3; 2],
}

/// Both legs of a `body`, over the ground.
pub fn legs(shape: &LegShape, motion: &Motion, body: &Body, ground: &impl Fn(Vec3) -> f32) -> [Leg; 2] {
    Side::BOTH
        .map(|side| Leg::new(&joints(shape, motion, body, side), &shape.foot, motion.root.position, ground))
}

/// With the world's axes, from under the root.
fn joints(shape: &LegShape, motion: &Motion, body: &Body, side: Side) -> LegPoints {
    let facing = Transform { position: Vec3::ZERO, rotation: Quat::from_yaw(motion.root.yaw) };
    shape.points(side, facing * body.pelvis, &body.legs[side as usize])
}

impl Walker {
    pub fn new(id: u32, shape: LegShape) -> Self {
        let steps = Side::BOTH.map(Steps::new);
        Self {
            shape,
            latest: None,
            travels: None,
            steps,
            stretch: Extent::default(),
            has_stairs: false,
            tally: Tally::new(id),
        }
    }

    /// Takes the next frame: the final `body`, and the same before planting.
    pub fn observe(
        &mut self,
        frame: u32,
        motion: &Motion,
        body: &Body,
        before: &Body,
        ground: &impl Fn(Vec3) -> f32,
    ) {
        let (root, legs) = (motion.root.position, legs(&self.shape, motion, body, ground));
        let corrections = Side::BOTH.map(|side| {
            legs[side as usize].ankle() - joints(&self.shape, motion, before, side).ankle.position
        });
        let now = Moment { frame, root, dangles: motion.dangle > 0.0, legs, corrections };

        self.tally.frames += 1;
        self.tally.runs = motion.flights != [0.0; 2];
        self.tally.actions[motion.action as usize] += 1;
        self.tally.hip_drop = body.hip_drop.at_least(self.tally.hip_drop);
        body.legs.iter().zip(&before.legs).for_each(|(leg, before)| self.count_angle_changes(leg, before));
        self.count_pose(&now);
        if let Some(then) = self.latest.take() {
            let travels = [0, 1].map(|side| then.legs[side].travel_to(&now.legs[side], now.root - then.root));
            self.count_changes(&then, &now, &travels);
            self.count_travel(&then, &travels);
            self.travels = Some(travels);
        }
        self.tally.count_treads(ground);
        self.latest = Some(now);
    }

    pub fn finish(mut self) -> Tally {
        let Some(last) = self.latest.take() else { return self.tally };
        // The last frame has no next, so it is taken to move as the one before it did.
        if let Some(travels) = self.travels {
            self.count_travel(&last, &travels);
        }
        self.steps.into_iter().for_each(|steps| steps.finish(&mut self.tally));
        self.tally.worst.end_at(last.frame);
        self.tally.stretch = self.stretch.width();
        self.tally
    }

    fn count_angle_changes(&mut self, leg: &LegPose, before: &LegPose) {
        let changes = [
            leg.hip.angle_to(before.hip),
            (leg.knee - before.knee).magnitude(),
            leg.ankle.angle_to(before.ankle),
            (leg.toes - before.toes).magnitude(),
        ];
        for change in changes {
            self.tally.angle_change += f64::from(change) / (2 * changes.len()) as f64;
            self.tally.greatest_angle_change = change.at_least(self.tally.greatest_angle_change);
        }
    }

    fn count_pose(&mut self, now: &Moment) {
        let [left, right] = &now.legs;
        let across = (left.hip - right.hip).normalized();
        self.tally.crossed += u32::from((left.ankle() - right.ankle()).dot(across) < 0.0);
        for (side, leg) in Side::BOTH.into_iter().zip(&now.legs) {
            self.tally.note(GlitchKind::Sink, side, around(now.frame), -leg.lowest);
            let backwards = -leg.hinge.dot(across);
            if backwards > 0.0 {
                self.tally.knee_back = libm::asinf(backwards.at_most(1.0)).at_least(self.tally.knee_back);
            }
            self.stretch.include(leg.length - self.shape.thigh - self.shape.shin);
        }
    }

    fn count_changes(&mut self, then: &Moment, now: &Moment, travels: &[Travel; 2]) {
        let tally = &mut self.tally;
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let knee_step = (now.legs[index].bend - then.legs[index].bend).magnitude();
            tally.note(GlitchKind::KneeSnap, side, around(then.frame), knee_step);
            let velocity_change = (now.corrections[index] - then.corrections[index]).length() / DT;
            tally.velocity_change += f64::from(velocity_change) / 2.0;
            tally.greatest_velocity_change = velocity_change.at_least(tally.greatest_velocity_change);
            if let Some(earlier) = &self.travels {
                let mut accelerate = |kind: GlitchKind, change: Vec3| {
                    tally.note(kind, side, around(then.frame), change.length() / (DT * DT));
                };
                accelerate(GlitchKind::FootJump, travels[index].ankle - earlier[index].ankle);
                accelerate(GlitchKind::HipTwitch, travels[index].hip - earlier[index].hip);
            }
        }
    }

    fn count_travel(&mut self, from: &Moment, travels: &[Travel; 2]) {
        let (mut supported, mut skating) = (false, false);
        for (side, ((leg, travel), steps)) in from.legs.iter().zip(travels).zip(&mut self.steps).enumerate() {
            let mut sample = leg.sample(travel);
            if self.tally.runs || self.has_stairs {
                let rise =
                    self.travels.map_or(travel.rise, |earlier| earlier[side].rise.midpoint(travel.rise));
                sample = sample.unless_lifting(rise, self.tally.runs);
            }
            supported |= sample.bears_weight();
            skating |= leg.is_skating(travel);
            self.tally.skate += f64::from(leg.skate(travel)) / 2.0;
            steps.push(from.frame, sample, &mut self.tally);
        }
        self.tally.unsupported += u32::from(!supported && !self.tally.runs && !from.dangles);
        self.tally.skating += u32::from(skating);
        self.tally.aloft += u32::from(from.legs.iter().all(Leg::is_aloft) && !from.dangles);
        self.tally.speed += f64::from(travels[0].hip.mix(travels[1].hip, 0.5).flat().length() / DT);
    }
}
