//! The controls that the gait animates, and the joint rotations that they stand for.

use super::figures::{STAND_AHEAD, STAND_WIDTH, TOE_OUT};
use crate::anim::{FootShape, LegPose, LegShape, Rig, Side, roll, toe_bend};
use crate::math::{Place, Quat, Real, Transform, Vec2, Vec3};

/// A foot in the world.
#[derive(Clone, Copy, Debug)]
pub struct Foot {
    pub ankle: Vec3,
    pub yaw: f32,
    /// Positive lifts the heel, negative the toes.
    pub pitch: f32,
    /// How far the toes are bent up.
    pub toes: f32,
}

impl Foot {
    /// A foot on `spot`, rolled back on its heel, or forward over its ball and at last its toe tip.
    pub fn rolled(shape: &FootShape, spot: Place, pitch: f32) -> Self {
        let ankle = spot.at_height(shape.ankle_height) * roll(shape, pitch);
        Self { ankle, yaw: spot.yaw, pitch, toes: toe_bend(pitch) }
    }

    fn transform(&self) -> Transform {
        Transform { position: self.ankle, rotation: Quat::from_yaw(self.yaw) * Quat::from_pitch(self.pitch) }
    }

    /// The height of the sole's lowest point.
    pub fn clearance(&self, shape: &FootShape) -> f32 {
        let [heel, ball, tip] = shape.sole(self.transform(), shape.ball(self.transform(), self.toes));
        heel.y.at_most(ball.y).at_most(tip.y)
    }
}

/// Where a foot is put down, `width` from the midline and `ahead` along it.
pub fn spot(side: Side, width: f32, ahead: f32) -> Place {
    Place { position: Vec2::new(width * side.sign(), ahead), yaw: TOE_OUT.to_radians() * side.sign() }
}

/// Where a foot is when the pelvis stands over the origin.
pub fn standing_spot(side: Side) -> Place {
    spot(side, STAND_WIDTH, -STAND_AHEAD)
}

/// How far above the ankle the hip is when the knee has this bend. Their own heights are ignored.
pub fn hip_rise(leg: &LegShape, hip: Vec3, ankle: Vec3, knee: f32) -> f32 {
    let (span, apart) = (leg.span(knee), (hip - ankle).flat());
    (span * span - apart.dot(apart)).sqrt()
}

/// The bend of the knee between a hip and an ankle, or 0 if they are too far apart.
pub fn knee_bend(leg: &LegShape, hip: Vec3, ankle: Vec3) -> f32 {
    let (apart, thigh, shin) = (hip - ankle, leg.thigh, leg.shin);
    libm::acosf(((apart.dot(apart) - thigh * thigh - shin * shin) / (2.0 * thigh * shin)).at_most(1.0))
}

/// Yaw, then pitch, then bank.
pub fn turned(yaw: f32, pitch: f32, bank: f32) -> Quat {
    Quat::from_yaw(yaw) * Quat::from_pitch(pitch) * Quat::from_bank(bank)
}

/// Angles forward from a hanging arm, each joint's relative to the bone above.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arm {
    pub shoulder: f32,
    pub elbow: f32,
    pub wrist: f32,
}

/// The whole body at one moment. Rotations are in the world, so a steady head is a constant.
#[derive(Clone, Copy, Debug)]
pub struct Posture {
    pub pelvis: Transform,
    pub feet: [Foot; 2],
    pub chest: Quat,
    pub head: Quat,
    /// How far the collarbones are raised.
    pub shrug: f32,
    pub arms: [Arm; 2],
}

impl Posture {
    /// Every joint relative to its parent.
    pub fn pose(&self, rig: &Rig) -> Vec<Transform> {
        let (skeleton, roles) = (&rig.skeleton, &rig.roles);
        let mut pose = skeleton.rest_pose();
        pose[0] = self.pelvis;
        rig.pose_legs(&Side::BOTH.map(|side| self.leg(&rig.leg, side)), &mut pose);

        let chains = [
            (0, self.pelvis.rotation, roles.chest, self.chest),
            (roles.chest, self.chest, roles.head, self.head),
        ];
        for (base, from, end, to) in chains {
            let chain = || skeleton.lineage(end).take_while(|&joint| joint != base);
            let each = (from.inverse() * to).to_rotation_vector() / chain().count() as f32;
            chain().for_each(|joint| pose[joint].rotation = Quat::from_rotation_vector(each));
        }

        for side in Side::BOTH {
            let (joints, arm) = (roles.arms[side as usize], self.arms[side as usize]);
            // The shoulder goes a little way with its arm, and a forearm that comes forward comes inward.
            let rotations = [
                turned(-0.12 * arm.shoulder, 0.0, self.shrug),
                turned(-0.5 * arm.elbow.at_most(0.7), -arm.shoulder, -self.shrug),
                Quat::from_pitch(-arm.elbow),
                Quat::from_pitch(-arm.wrist),
            ];
            let collar = skeleton.joints[joints.shoulder].parent.unwrap_or_default();
            for (joint, left) in
                [collar, joints.shoulder, joints.elbow, joints.wrist].into_iter().zip(rotations)
            {
                pose[joint].rotation = if side == Side::Left { left } else { left.mirrored() };
            }
        }
        pose
    }

    fn leg(&self, leg: &LegShape, side: Side) -> LegPose {
        let (foot, hip) = (self.feet[side as usize], self.pelvis * leg.hip(side));
        let knee = knee_bend(leg, hip, foot.ankle);
        let bend = Quat::from_pitch(knee);
        // Knees point out less than feet do, and turn a little with the pelvis.
        let facing = Quat::from_yaw(0.4 * (foot.yaw + self.pelvis.rotation.yaw()));
        let hanging = facing * -(Vec3::Y * leg.thigh + bend * Vec3::Y * leg.shin);
        let thigh = Quat::between(hanging, foot.ankle - hip) * facing;
        LegPose {
            hip: self.pelvis.rotation.inverse() * thigh,
            knee,
            ankle: (thigh * bend).inverse() * foot.transform().rotation,
            toes: foot.toes,
        }
    }
}
