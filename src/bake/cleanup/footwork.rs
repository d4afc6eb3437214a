//! A captured foot: its sole, the floor under it, and when it is down.

use std::ops::Range;

use super::followed::Followed;
use crate::anim::{
    FootShape, Ground, LegJoints, LegPoints, STANDARD, Side, find_contacts, foot_pitch, recorded_sole,
    toe_bend,
};
use crate::bake::analyse::{flat_axes, flat_frames, resampled, upsampling};
use crate::math::series::{mean, sample};
use crate::math::{Quat, Real, Transform, Vec2, Vec3};

/// Square metres. A floor is taken as level in a direction in which the steps spread less than this.
const LEAST_SPREAD: f32 = 0.01;

/// What a foot's flat moments tell of it.
pub struct Foot {
    joints: LegJoints,
    /// For the ankle and the ball, the turn from standard axes to captured ones.
    pub axes: [Quat; 2],
    pub shape: FootShape,
    /// Each foot has its own, since a skeleton's legs are seldom fitted alike.
    pub floor: Floor,
}

/// A plane.
pub struct Floor {
    point: Vec3,
    slope: Vec2,
}

/// A foot through a take at 100 Hz or more.
pub struct Trace {
    pub legs: Vec<LegPoints>,
    pub contacts: Vec<Range<usize>>,
    /// Its frames for each of the file's.
    pub factor: usize,
    pub dt: f32,
}

impl Foot {
    pub fn measure(followed: &Followed, side: Side) -> Self {
        let joints = STANDARD.roles.legs[side as usize];
        let flat: Vec<&[Transform]> = flat_frames(&followed.frames, joints).collect();
        let axes = flat_axes(&flat, joints);
        let arch = mean(
            flat.iter()
                .map(|frame| frame[joints.ball].position - frame[joints.ankle].position)
                .map(|arch| Vec3::new(0.0, arch.y, arch.flat().length())),
        );
        let ball = followed.actor.joints.legs[side as usize].ball;
        let tip = ball.and_then(|ball| followed.take.capture.skeleton.end_of(ball)).unwrap_or_default();
        let toes = (axes[1].inverse() * tip).z * followed.actor.metres_per_unit;
        let shape = FootShape::of_adult(followed.actor.leg, arch, toes.within(0.0, arch.z));
        let floor = Floor::through(
            flat.iter().map(|frame| frame[joints.ball].position - Vec3::Y * shape.ball_height),
        );
        Self { joints, axes, shape, floor }
    }

    /// Its leg in a `frame`, with standard axes for the ankle and the ball.
    pub fn leg(&self, frame: &[Transform]) -> LegPoints {
        let LegJoints { hip, knee, ankle, ball } = self.joints;
        let [ankle, ball] = [(ankle, self.axes[0]), (ball, self.axes[1])]
            .map(|(joint, axes)| Transform { rotation: frame[joint].rotation * axes, ..frame[joint] });
        LegPoints { hip: frame[hip], knee: frame[knee], ankle, ball, tip: ball * (Vec3::Z * self.shape.toes) }
    }

    /// The ball, with the toes bent as the ground would bend them. Captured ones flail.
    pub fn grounded_ball(&self, ankle: Transform) -> Transform {
        self.shape.ball(ankle, toe_bend(foot_pitch(ankle)))
    }

    /// Heel, ball and tip.
    pub fn sole(&self, ankle: Transform) -> [Vec3; 3] {
        recorded_sole(&self.shape, ankle, foot_pitch(ankle))
    }

    /// Of the sole's lowest point above the floor.
    pub fn height(&self, ankle: Transform) -> f32 {
        self.sole(ankle)
            .map(|point| point.y - self.floor.height(point.flat()))
            .into_iter()
            .fold(f32::MAX, Real::at_most)
    }

    pub fn trace(&self, followed: &Followed) -> Trace {
        let factor = upsampling(followed.dt);
        let frames = resampled(followed.frames.clone(), 1.0 / factor as f32);
        let (legs, dt): (Vec<_>, _) =
            (frames.iter().map(|frame| self.leg(frame)).collect(), followed.dt / factor as f32);
        let sole = |(frame, leg): (usize, &LegPoints)| {
            let grip = sample(&followed.grip, frame as f32 / factor as f32);
            self.sole(leg.ankle).map(|point| point + grip - Vec3::Y * self.floor.height(point.flat()))
        };
        let soles: Vec<_> = legs.iter().enumerate().map(sole).collect();
        Trace { contacts: find_contacts(&soles, dt), legs, factor, dt }
    }
}

impl Floor {
    /// By least squares.
    fn through(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let point = mean(points.clone());
        let moments =
            |axis: usize| mean(points.clone().map(|own| (own - point) * (own - point).to_array()[axis]));
        let (x, z) = (moments(0), moments(2));
        let (xx, zz) = (x.x + LEAST_SPREAD, z.z + LEAST_SPREAD);
        Self { point, slope: Vec2::new(x.y * zz - z.y * x.z, z.y * xx - x.y * x.z) / (xx * zz - x.z * x.z) }
    }
}

impl Ground for Floor {
    fn height(&self, at: Vec2) -> f32 {
        self.point.y + self.slope.dot(at - self.point.flat())
    }
}
