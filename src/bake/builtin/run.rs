//! A steady run.
//!
//! The pelvis sinks into each stance and is thrown out of it. A leg in the air is authored by its joints, so that the
//! heel kicks up behind and the knee drives forward.

use crate::math::soft_max;
use std::f32::consts::PI;

use super::curve::Curve;
use super::figures::RunFigures;
use super::posture::{Arm, Foot, Posture, hip_rise, knee_bend, spot, turned};
use super::wander::Wander;
use crate::anim::{LegShape, Side};
use crate::math::{Real, Transform, Vec3, hermite, ramp};

/// Metres per second squared.
const GRAVITY: f32 = 9.81;
/// Metres from the midline to either ankle.
const WIDTH: f32 = 0.05;
/// Shares of a stance: when the foot is flat, when its heel lifts, and when the pelvis is lowest.
const FLAT: f32 = 0.2;
const HEEL_OFF: f32 = 0.35;
const LOWEST: f32 = 0.42;
/// Degrees: the toes are up by this at the strike, and the knee is bent by these then and at lift-off.
const STRIKE_PITCH: f32 = 10.0;
const KNEES: [f32; 2] = [17.0, 19.0];
/// Shares of a swing: when the heel is highest, when the knee is, and when the leg reaches for the ground.
const KICK: f32 = 0.46;
const DRIVE: f32 = 0.74;
const REACHING: f32 = 0.92;
/// Radians that the leg is then further forward than it lands, for each metre per second.
const OVERREACH: f32 = 0.02;
/// Metres by which a foot rises early in its swing, so that its toes do not trail.
const FLICK: f32 = 0.03;
/// Metres under the sole from then on, at least.
const CLEARANCE: f32 = 0.02;
/// Seconds over which a velocity is measured.
const INSTANT: f32 = 0.002;

pub struct Run {
    leg: LegShape,
    figures: RunFigures,
    /// Seconds in a step.
    pub step: f32,
    /// Of the pelvis, by the seconds since a touchdown.
    height: Curve,
    /// Of the left leg in the air, by the seconds since it touched down: the forward angle of the line from hip to
    /// ankle, the knee, and the foot's pitch.
    swing: [Curve; 3],
}

impl Run {
    pub fn new(leg: LegShape, figures: RunFigures) -> Self {
        let level = || Curve::through([(0.0, 0.0), (1.0, 0.0)]);
        // The height and the swing each build on what is before, so they start empty.
        let mut run = Self {
            leg,
            figures,
            step: 60.0 / figures.cadence,
            height: level(),
            swing: [level(), level(), level()],
        };
        run.height = run.heights();
        run.swing = run.swings();
        run
    }

    /// The left foot touches down at a `time` of 0.
    pub fn posture(&self, time: f32) -> Posture {
        let RunFigures { lean, arm_swing, elbow, .. } = self.figures;
        let (wave, wander) = (|lag: f32| (PI * (time - lag) / self.step).sine_cosine().1, Wander::at(time));
        let arm = |side: Side| {
            let [upper, fore] = [-0.06, -0.02].map(|lag| -side.sign() * wave(lag));
            let arm = Arm {
                shoulder: (arm_swing * upper - 0.45 * arm_swing + lean).to_radians(),
                elbow: (elbow + 0.45 * arm_swing * fore).to_radians(),
                wrist: 0.0,
            };
            wander.arm(side, arm)
        };
        Posture {
            pelvis: self.pelvis(time),
            feet: [self.left_foot(time), self.right_foot(time)],
            chest: wander.chest()
                * turned(0.3 * arm_swing.to_radians() * wave(-0.05), lean.to_radians(), -0.015 * wave(0.1)),
            head: wander.head() * turned(0.02 * wave(-0.03), 0.3 * lean.to_radians(), 0.0),
            shrug: 0.03,
            arms: Side::BOTH.map(arm),
        }
    }

    fn pelvis(&self, time: f32) -> Transform {
        let wave = |lag: f32| (PI * (time - lag) / self.step).sine_cosine().1;
        let height = self.height.at(time - self.step * libm::floorf(time / self.step));
        Transform {
            position: Vec3::new(0.009 * wave(0.14), height, self.figures.speed * time),
            rotation: turned(-0.07 * wave(-0.1), 0.7 * self.figures.lean.to_radians(), 0.06 * wave(0.08)),
        }
    }

    fn hip(&self, time: f32) -> Vec3 {
        self.pelvis(time) * self.leg.left_hip
    }

    /// The left foot in its first stance.
    fn standing(&self, time: f32) -> Foot {
        let (share, strike) = (time / self.figures.contact, -STRIKE_PITCH.to_radians());
        let lifted = ((share - HEEL_OFF) / (1.0 - HEEL_OFF)).at_least(0.0);
        let pitch = if share < FLAT {
            hermite(strike, -1.8 * strike, share / FLAT)
        } else {
            self.figures.push_pitch.to_radians() * lifted * lifted
        };
        Foot::rolled(&self.leg.foot, spot(Side::Left, WIDTH, self.figures.reach), pitch)
    }

    fn heights(&self) -> Curve {
        let RunFigures { contact, deepest_knee, .. } = self.figures;
        let key = |time: f32, knee: f32| {
            let (hip, ankle) = (self.hip(time), self.standing(time).ankle);
            (time, ankle.y + hip_rise(&self.leg, hip, ankle, knee.to_radians()) - hip.y)
        };
        let [landing, lowest, leaving] =
            [key(0.0, KNEES[0]), key(LOWEST * contact, deepest_knee), key(contact, KNEES[1])];
        let flight = self.step - contact;
        let top = (contact + 0.5 * flight, landing.1.midpoint(leaving.1) + GRAVITY * flight * flight / 8.0);
        let fall = (landing.1 - leaving.1) / flight - 0.5 * GRAVITY * flight;
        Curve::sloped([landing, lowest, leaving, top, (self.step, landing.1)], [fall; 2])
    }

    fn swings(&self) -> [Curve; 3] {
        let RunFigures { contact, kick, drive, .. } = self.figures;
        let channels = |time: f32| {
            let (hip, foot) = (self.hip(time), self.standing(time));
            [
                (foot.ankle.z - hip.z).angle_with(hip.y - foot.ankle.y),
                knee_bend(&self.leg, hip, foot.ankle),
                foot.pitch,
            ]
        };
        let [before, leaving, landing, after] = [contact - INSTANT, contact, 0.0, INSTANT].map(channels);
        // Each is the thigh's forward angle, the knee and the ankle's stretch, in degrees.
        let keys =
            [(KICK, [0.3 * drive, kick, 8.0]), (DRIVE, [drive, 0.62 * kick, -2.0])].map(|(share, angles)| {
                let [thigh, knee, ankle] = angles.map(f32::to_radians);
                (share, [thigh - 0.5 * knee, knee, knee - thigh + ankle])
            });
        let reaching =
            (REACHING, [landing[0] + OVERREACH * self.figures.speed, landing[1] + 0.03, landing[2] - 0.02]);
        let keys = [(0.0, leaving), keys[0], keys[1], reaching, (1.0, landing)];
        [0, 1, 2].map(|channel| {
            let slopes = [leaving[channel] - before[channel], after[channel] - landing[channel]]
                .map(|change| change / INSTANT);
            Curve::sloped(
                keys.map(|(share, values)| (contact.mix(2.0 * self.step, share), values[channel])),
                slopes,
            )
        })
    }

    fn left_foot(&self, time: f32) -> Foot {
        let (contact, stride) = (self.figures.contact, 2.0 * self.step);
        let since = time - stride * libm::floorf(time / stride);
        let mut foot = self.standing(since.at_most(contact));
        if since > contact {
            let ([angle, knee, pitch], hip) =
                (self.swing.each_ref().map(|curve| curve.at(since)), self.hip(since));
            let share = (since - contact) / (stride - contact);
            let across = foot.ankle.x.mix(self.standing(0.0).ankle.x, ramp(share, 0.0, 1.0))
                + 0.03 * ramp(share, 0.0, 0.5) * ramp(share, 1.0, 0.5);
            let (span, (sine, cosine)) = (self.leg.span(knee), angle.sine_cosine());
            let length = (span * span - (across - hip.x) * (across - hip.x)).sqrt();
            let ankle = Vec3::new(
                across,
                hip.y - length * cosine + FLICK * ramp(share, 0.0, 0.16) * ramp(share, KICK, 0.16),
                hip.z + length * sine,
            );
            foot = Foot { ankle, pitch, toes: foot.toes * ramp(share, 0.4, 0.0), ..foot };
            let lacking = soft_max(CLEARANCE - foot.clearance(&self.leg.foot), 0.0, CLEARANCE);
            foot.ankle.y += lacking * ramp(share, 0.0, 0.2) * ramp(share, 1.0, 0.8);
        }
        foot.ankle.z += self.figures.speed * (time - since);
        foot
    }

    fn right_foot(&self, time: f32) -> Foot {
        let left = self.left_foot(time + self.step);
        Foot {
            ankle: left.ankle.mirrored() - Vec3::Z * (self.figures.speed * self.step),
            yaw: -left.yaw,
            ..left
        }
    }
}
