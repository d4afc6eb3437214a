//! Planting the feet of a caller's own animation, frame by frame.

use bytemuck::must_cast;

use super::Transform;
use super::bones::{Bone, is_sound, skeleton_of};
use crate::anim::feet::live::{Animated, Live};
use crate::anim::{FootShape, FoundLeg, Humanoid, LegPoints, Limb, Side, Skeleton, above};
use crate::error::{Error, Result};
use crate::math::{self, Quat, Vec3};

/// How far a ball joint is ahead of its ankle and below it, and the length of toes, as shares of a leg. They serve a
/// skeleton that lacks them.
const ARCH: Vec3 = Vec3 { x: 0.0, y: -0.06, z: 0.16 };
const TOES: f32 = 0.07;

/// Plants the feet of one humanoid as its animation plays, with no look-ahead and no allocation.
///
/// It holds a foot that is down, fits both to the ground, and moves the pelvis up or down with them. Y is up, and any
/// unit serves. `examples/plant_feet.rs` shows it at work.
pub struct FootPlanter {
    skeleton: Skeleton,
    /// Which of the caller's bones each joint is.
    order: Vec<usize>,
    pelvis: usize,
    legs: [Leg; 2],
    solver: Live,
    /// Room for a pose in the skeleton's order.
    pose: Vec<math::Transform>,
}

struct Leg {
    limb: Limb,
    shape: FootShape,
    /// For the ankle and the ball, the turn from standard axes to its own.
    axes: [Quat; 2],
}

impl FootPlanter {
    /// `standing` is any pose with both feet flat and pointing ahead, such as the bind pose. Like every pose here, it
    /// has each bone of the `skeleton` relative to its parent.
    ///
    /// # Errors
    /// If the skeleton is no tree or has no two legs, or the pose is not one of it.
    pub fn new(skeleton: &[Bone], standing: &[Transform]) -> Result<Self> {
        let (skeleton, order) = skeleton_of(skeleton)?;
        let mut pose = skeleton.rest_pose();
        take(standing, &order, &mut pose)?;
        let world: Vec<_> = (0..pose.len()).map(|joint| skeleton.world_of(&pose, joint)).collect();
        let Humanoid { pelvis, legs, .. } = Humanoid::find(&skeleton, std::slice::from_ref(&world))?;
        let [hip, knee, ankle] =
            [legs[0].hip, legs[0].knee, legs[0].ankle].map(|joint| world[joint].position);
        let length = (hip - knee).length() + (knee - ankle).length();
        if hip.y - ankle.y < 0.7 * length {
            return Err(Error::new("the pose does not stand upright along Y")
                .mend("turn its first bone so that it does"));
        }
        let ahead = (hip - world[legs[1].hip].position).cross(Vec3::Y);
        let leg = |side: Side| {
            let FoundLeg { ankle, ball, .. } = legs[side as usize];
            let arch = ball.map(|ball| world[ball].position - world[ankle].position);
            let turn = Quat::from_yaw(arch.unwrap_or(ahead).flat().yaw());
            let toes = ball.and_then(|ball| skeleton.end_of(ball)).map_or(TOES * length, Vec3::length);
            let shape =
                FootShape::of_adult(length, arch.map_or(ARCH * length, |own| turn.inverse() * own), toes);
            let axes = [ankle, ball.unwrap_or(ankle)].map(|joint| world[joint].rotation.inverse() * turn);
            Leg { limb: Limb::measure(&skeleton, [&pose[..]].into_iter(), legs, side, 1.0), shape, axes }
        };
        let legs = Side::BOTH.map(leg);
        let solver = Live::new(legs.each_ref().map(|leg| leg.shape), length);
        Ok(Self { skeleton, order, pelvis, legs, solver, pose })
    }

    /// Plants the next `pose`, which comes some `seconds` after the last. Only the legs and the position of the pelvis
    /// change.
    ///
    /// `root` puts the pose in the world, with the floor that it was animated on at the root's height. `contacts` say
    /// whether the left foot and the right are down; without them a foot is down while it is low and slow. `ground`
    /// gives the height of the ground under a point of the world. Where that is not finite, the floor is the ground.
    ///
    /// A body that moves by more than a leg's length in a frame starts afresh.
    ///
    /// # Errors
    /// If the pose has other bones, a number is not finite, or `seconds` is not above 0. Nothing changes then.
    pub fn plant(
        &mut self,
        pose: &mut [Transform],
        root: Transform,
        seconds: f32,
        contacts: Option<[bool; 2]>,
        ground: impl Fn([f32; 3]) -> f32,
    ) -> Result<()> {
        let root: math::Transform = must_cast(root);
        if !(is_sound(&root) && seconds.is_finite() && seconds > 0.0) {
            return Err(Error::new(
                "a frame needs a root with a finite position and a unit quaternion, and a time above 0",
            ));
        }
        take(pose, &self.order, &mut self.pose)?;
        let (skeleton, floor) = (&self.skeleton, root.position.y);
        let animated = |side: usize| Animated {
            leg: self.legs[side].points(|joint| root * skeleton.world_of(&self.pose, joint)),
            floor,
            contact: contacts.map(|both| both[side]),
        };
        let ground =
            |at: Vec3| Some(ground(at.to_array())).filter(|height| height.is_finite()).unwrap_or(floor);
        let (rise, feet) = self.solver.solve([0, 1].map(animated), seconds, &ground);

        let (back, outer) = (root.inverse(), root.rotation * above(skeleton, &self.pose, self.pelvis));
        self.pose[self.pelvis].position += outer.inverse() * (Vec3::Y * rise);
        for (Leg { limb, axes, .. }, (ankle, toes)) in self.legs.iter().zip(feet) {
            let ankle = back * math::Transform { rotation: ankle.rotation * axes[0].inverse(), ..ankle };
            limb.reach(skeleton, &mut self.pose, ankle, back.rotation * toes * axes[1].inverse());
        }
        self.order.iter().zip(&self.pose).for_each(|(&bone, &own)| pose[bone] = must_cast(own));
        Ok(())
    }
}

impl Leg {
    fn points(&self, world: impl Fn(usize) -> math::Transform) -> LegPoints {
        let FoundLeg { hip, knee, ankle, ball } = self.limb.joints;
        let standard = |joint: usize, axes: Quat| {
            world(joint) * math::Transform { position: Vec3::ZERO, rotation: axes }
        };
        let ankle = standard(ankle, self.axes[0]);
        let ball = ball.map_or_else(|| self.shape.ball(ankle, 0.0), |ball| standard(ball, self.axes[1]));
        LegPoints { hip: world(hip), knee: world(knee), ankle, ball, tip: ball * (Vec3::Z * self.shape.toes) }
    }
}

/// Copies a caller's pose into the `order` of a skeleton.
fn take(given: &[Transform], order: &[usize], pose: &mut [math::Transform]) -> Result<()> {
    if given.len() != order.len() {
        return Err(Error::new(format!("the pose has {} transforms for {} bones", given.len(), order.len())));
    } else if let Some(bone) = given.iter().position(|&own| !is_sound(&must_cast(own))) {
        return Err(Error::new(format!("bone {bone} lacks a finite position or a unit quaternion")));
    }
    pose.iter_mut().zip(order).for_each(|(own, &bone)| *own = must_cast(given[bone]));
    Ok(())
}
