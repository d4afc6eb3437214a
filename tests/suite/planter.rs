//! Planting someone else's animation frame by frame.

use surefoot::internal::anim::STANDARD;
use surefoot::internal::bake::builtin;
use surefoot::internal::import::Capture;
use surefoot::internal::math::{Quat, Transform, Vec3};
use surefoot::{Bone, FootPlanter};

use crate::common::{Desk, figure, referee_of};

/// A take of the built-in gait in another `unit`, whose joints have axes that point every which way.
struct Foreign {
    capture: Capture,
    unit: f32,
}

fn axes(joint: Option<usize>) -> Quat {
    joint.map_or(Quat::IDENTITY, |joint| Quat::from_rotation_vector(Vec3::new(0.7, -0.2, 0.5) * joint as f32))
}

impl Foreign {
    fn new(take: &str, unit: f32) -> Self {
        Self {
            capture: Capture::clone(
                &builtin::clip_set().takes.iter().find(|own| own.name == take).unwrap().capture,
            ),
            unit,
        }
    }

    fn pose(&self, own: &[Transform]) -> Vec<surefoot::Transform> {
        let joint = |(index, own): (usize, &Transform)| {
            let back = axes(self.capture.skeleton.joints[index].parent).inverse();
            bytemuck::cast(Transform {
                position: back * own.position * self.unit,
                rotation: back * own.rotation * axes(Some(index)),
            })
        };
        own.iter().enumerate().map(joint).collect()
    }

    fn planter(&self) -> FootPlanter {
        let (skeleton, rest) = (&self.capture.skeleton, self.pose(&self.capture.skeleton.rest_pose()));
        let bones: Vec<Bone> = skeleton
            .joints
            .iter()
            .zip(&rest)
            .map(|(own, at)| Bone::new(&own.name, own.parent, at.position))
            .collect();
        FootPlanter::new(&bones, &rest).unwrap()
    }

    /// In metres, with a root that is turned, stands on the `ground`, and goes a fifth further than the legs do.
    fn planted(&self, given: bool, ground: impl Fn(Vec3) -> f32) -> Vec<Vec<Vec3>> {
        let mut planter = self.planter();
        let frame = |frame: usize| {
            let (mut pose, turn) = (self.pose(self.capture.local(frame)), Quat::from_yaw(2.0));
            let pelvis = turn * self.capture.local(frame)[0].position.flat().at_height(0.0);
            let root = Transform {
                position: (pelvis * 0.2 + Vec3::Y * ground(pelvis * 1.2)) * self.unit,
                rotation: turn,
            };
            let contacts = given.then(|| [0, 1].map(|side| self.is_down(frame, side)));
            let ground = |at| ground(Vec3::from_array(at) / self.unit) * self.unit;
            planter
                .plant(&mut pose, bytemuck::cast(root), self.capture.frame_time, contacts, ground)
                .unwrap();
            let pose: &[Transform] = bytemuck::cast_slice(&pose);
            (0..pose.len())
                .map(|joint| (root * self.capture.skeleton.world_of(pose, joint)).position / self.unit)
                .collect()
        };
        (0..self.capture.frames()).map(frame).collect()
    }

    /// Whether a ball joint is at rest.
    fn is_down(&self, frame: usize, side: usize) -> bool {
        let ball = |frame: usize| self.capture.world(frame)[STANDARD.roles.legs[side].ball].position;
        frame > 0 && (ball(frame) - ball(frame - 1)).length() < 1e-4
    }
}

#[test]
fn feet_hold_and_meet_the_ground_in_any_unit_and_axes_with_contacts_given_or_found() {
    let waves = |at: Vec3| 0.2 * (0.8 * at.x).sin() + 0.1 * at.z;
    for (take, unit, given) in
        [("normal", 1.0, false), ("normal", 100.0, true), ("slow", 39.0, false), ("jog", 1.0, false)]
    {
        let foreign = Foreign::new(take, unit);
        let frames = foreign.planted(given, waves);
        for (side, leg) in STANDARD.roles.legs.iter().enumerate() {
            let down: Vec<usize> =
                (120..frames.len()).filter(|&frame| foreign.is_down(frame, side)).collect();
            let stances: Vec<&[usize]> =
                down.chunk_by(|one, next| one + 1 == *next).filter(|own| own.len() > 8).collect();
            assert!(stances.len() > 1);
            for stance in stances {
                let [first, last] =
                    [stance[5], stance[stance.len() * 3 / 4]].map(|frame| frames[frame][leg.ball]);
                let (slide, height) = ((last - first).flat().length(), first.y - waves(first));
                assert!(
                    slide < 0.01 && (0.012..0.03).contains(&height),
                    "{take} at {}: {slide} m, {height} m up",
                    stance[0]
                );
            }
            let knee = |frame: &Vec<Vec3>| {
                (frame[leg.knee] - frame[leg.hip]).angle_to(frame[leg.ankle] - frame[leg.knee])
            };
            let whip =
                frames[1..].array_windows().map(|[a, _, b]| (knee(a) - knee(b)).abs()).fold(0.0, f32::max);
            assert!(
                whip.to_degrees() < if take == "jog" { 25.0 } else { 20.0 },
                "{take}: {} degrees",
                whip.to_degrees()
            );
        }
    }
}

#[test]
fn a_frame_that_cannot_be_planted_is_left_alone_and_ground_that_is_not_finite_is_the_floor() {
    let foreign = Foreign::new("normal", 1.0);
    let (pose, root) = (foreign.pose(foreign.capture.local(9)), bytemuck::cast(Transform::IDENTITY));
    let planted = |mut pose: Vec<_>, seconds, height: f32| {
        (foreign.planter().plant(&mut pose, root, seconds, None, |_| height).is_ok(), pose)
    };
    assert_eq!(planted(pose.clone(), 0.0, 0.0), (false, pose.clone()));
    assert_eq!(planted(pose[1..].to_vec(), 0.1, 0.0), (false, pose[1..].to_vec()));
    assert_eq!(planted(pose.clone(), 0.1, f32::NAN), planted(pose, 0.1, 0.0));
}

#[test]
#[ignore = "needs the referee and the captures in $SUREFOOT_SHARED"]
fn on_real_captures_it_slides_a_quarter_as_far_as_the_inertialized_toe_lock() {
    let (desk, shared) =
        (Desk::new(), std::env::var("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder"));
    for (file, skip) in [("104_02.bvh", "1"), ("16_15.amc", "0"), ("16_19.amc", "0")] {
        for scale in [0.75, 1.0, 1.25] {
            let [live, lock] = ["live", "inertial"].map(|method| {
                desk.succeed(&format!("clip clean '{shared}/mocap/cmu/{file}' -o clean.bvh --method {method} --root-scale {scale}"));
                referee_of(&[desk.path("clean.bvh").as_ref(), "--skip".as_ref(), skip.as_ref()])
            });
            let is_better = 4.0 * figure(&live, "slide_median_mm") < figure(&lock, "slide_median_mm");
            assert!(is_better && figure(&live, "knee_step_max_deg") <= 20.0, "{file} at {scale}: {live}");
        }
    }
}
