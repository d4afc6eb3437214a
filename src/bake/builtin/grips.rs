//! How an arm is held for a prop.

use super::puppet::{Controls, Reach};
use crate::anim::{ActionSet, Clip, ClipKind, Grip, Side};
use crate::bake::analyse::Pose;
use crate::bake::extract::cut::Cut;
use crate::bake::extract::standing::STAND_CADENCE;
use crate::math::Vec3;

/// From standing to sitting.
const KEYS: usize = 8;

/// Gives a `set` each grip for each arm.
pub fn add_grips(set: &mut ActionSet) {
    let (_, stand) = set.clips_of(ClipKind::Stand).next().expect("the bake requires a stand");
    let clip = |grip: Grip, side: Side| {
        let pose_at = |key: usize| {
            let (mut pose, mut controls) = (Pose::of(stand, 0), Controls::default());
            controls.arms[side as usize] = Some(arm(grip, key as f32 / KEYS as f32));
            controls.apply(&set.rig, &mut pose);
            pose.key.cadence = STAND_CADENCE;
            pose
        };
        let cut = Cut::standing((0..=KEYS).map(pose_at).collect(), stand.spots);
        Clip { is_borrowed: true, ..cut.into_clip(grip.clip_name(side), ClipKind::Grip) }
    };
    let clips = Grip::ALL.map(|grip| Side::BOTH.map(|side| clip(grip, side)));
    set.clips.extend(clips.into_iter().flatten());
}

/// For one who is `seated` from 0 to 1. What hangs from a hand then comes forward, to hang beside the knee.
fn arm(grip: Grip, seated: f32) -> Reach {
    let (wrist, elbow, fingers, palm) = match grip {
        Grip::Carry => {
            let wrist = Vec3::new(0.29, -0.53, 0.02).mix(Vec3::new(0.27, -0.37, 0.4), seated);
            (wrist, Vec3::new(0.4, 0.0, -1.0), Vec3::new(0.0, -1.0, 0.0), -Vec3::X)
        }
        Grip::Hold => (
            Vec3::new(0.09, -0.19, 0.25),
            Vec3::new(0.4, -1.0, -0.3),
            Vec3::new(-0.45, 0.5, 0.75),
            Vec3::new(-0.2, 0.8, -0.55),
        ),
    };
    Reach { wrist, elbow, fingers, palm, lift: 1.0, bend: 1.0 }
}
