//! Carrying an actor's steps over to a character's own legs and soles.
//!
//! A leg keeps the span that the actor's had, as a share of its length, so knees bend alike. The foot then rolls
//! over the character's own heel and toes.

use crate::anim::{
    ActionSet, Clip, ClipKind, FootTrack, Footfall, KEYS_PER_STEP, Key, LIFT_OFF, LegShape, Side, reach, roll,
};
use crate::math::series::quantile;
use crate::math::{Place, Quat, Real, Transform, Vec2, Vec3};

/// Metres between the insides of the feet as they pass each other.
const FOOT_GAP: f32 = 0.01;
/// A foot that is longer than the actor's by more than this tips less, or it would fold the knee up over it.
const LONG_FOOT: f32 = 1.2;

pub struct Legs {
    /// Of the character's legs, relative to the actor's.
    pub size: f32,
    /// The actor's, at the character's size.
    actor: LegShape,
    own: LegShape,
    /// Metres that each foot steps further out.
    wider: f32,
    /// The share of the actor's pitch that the feet take.
    tipping: f32,
}

impl Legs {
    /// For the clips of `set`. The `own` shins and feet reach so many metres `inside` their bones.
    pub fn new(own: LegShape, set: &ActionSet, inside: f32) -> Self {
        let size = own.span(0.0) / set.rig.leg.span(0.0);
        let actor = set.rig.leg.scaled(size);
        let track = set.clips_of(ClipKind::Walk).map(|(_, walk)| walk.spots[0].position.x * size);
        let needed = inside + 0.5 * FOOT_GAP - quantile(track, 0.5);
        let wider = (0.6 * (own.left_hip.x - actor.left_hip.x)).at_least(needed.within(0.0, 0.1));
        let [theirs, length] = [actor, own].map(|shape| shape.foot.arch + shape.foot.toes);
        Self { size, actor, own, wider, tipping: (LONG_FOOT * theirs / length).at_most(1.0) }
    }

    /// The same `clip` on these legs, with what `upper` makes of each key's rotations.
    pub fn clip(&self, clip: &Clip, upper: impl Fn(&[Quat]) -> Vec<Quat>) -> Clip {
        // Walks of different sizes are alike when time goes with the square root of leg length.
        let slower = self.size.sqrt();
        let key = |(index, key): (usize, &Key)| Key {
            cadence: key.cadence / slower,
            ..self.key(key, swings(clip, index))
        };
        Clip {
            name: clip.name.clone(),
            cadence: clip.cadence / slower,
            speed: clip.speed * slower,
            turn_rate: clip.turn_rate / slower,
            keys: clip.keys.iter().enumerate().map(key).collect(),
            upper: (0..clip.keys.len()).flat_map(|key| upper(clip.upper_at(key))).collect(),
            spots: Side::BOTH.map(|side| self.spot(side, clip.spots[side as usize])),
            footfalls: clip
                .footfalls
                .iter()
                .map(|&own| Footfall { spot: self.spot(own.side, own.spot), ..own })
                .collect(),
            ..*clip
        }
    }

    fn spot(&self, side: Side, acted: Place) -> Place {
        Place { position: acted.position * self.size + Vec2::new(self.wider * side.sign(), 0.0), ..acted }
    }

    fn key(&self, key: &Key, swings: [f32; 2]) -> Key {
        let (actor, own, rotation) = (&self.actor, &self.own, key.pelvis.rotation);
        let theirs = Transform { position: key.pelvis.position * self.size, rotation };
        let [from, to] = [actor, own].map(|shape| rotation * Vec3 { x: 0.0, ..shape.left_hip });
        let taller = Vec3::Y * (own.foot.ankle_height - actor.foot.ankle_height);
        let pelvis = Transform { position: theirs.position + from - to + taller, rotation };
        let mut new = Key { pelvis, ..*key };
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let acted = FootTrack { air: key.feet[index].air * self.size, ..key.feet[index] };
            let track = FootTrack { pitch: acted.pitch * self.tipping, ..acted };
            let rolled = roll(&own.foot, track.pitch) - roll(&actor.foot, acted.pitch);
            let leg = actor.points(side, theirs, &key.legs[index]);
            let moved = taller
                + Vec3::X * (self.wider * side.sign())
                + Quat::from_yaw(leg.ankle.rotation.yaw()) * rolled;
            let ankle = Transform {
                position: leg.ankle.position + moved,
                rotation: leg.ankle.rotation * Quat::from_pitch(track.pitch - acted.pitch),
            };
            let hip = Transform { position: pelvis * own.hip(side), ..leg.hip };
            new.legs[index] = reach(own, rotation, hip, ankle, key.legs[index].toes * self.tipping);
            // In the air the sole clears the ground by as much as the actor's did.
            let height =
                |track: &FootTrack, shape: &LegShape| track.ankle(&shape.foot, swings[index]).position.y;
            let lift = height(&acted, actor) + moved.y - height(&track, own);
            new.feet[index] = FootTrack { air: track.air + Vec3::Y * lift, ..track };
        }
        new
    }
}

/// How far each foot is through its swing at a key, or 0 if it is down.
fn swings(clip: &Clip, key: usize) -> [f32; 2] {
    let share = (key % KEYS_PER_STEP) as f32 / KEYS_PER_STEP as f32;
    let support = if (key / KEYS_PER_STEP).is_multiple_of(2) { clip.support } else { clip.support.other() };
    let swing = ((share - LIFT_OFF) / (1.0 - LIFT_OFF)).at_least(0.0);
    Side::BOTH.map(|side| if side == support || clip.kind.stands() { 0.0 } else { swing })
}
