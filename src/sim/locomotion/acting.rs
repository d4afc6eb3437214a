//! All that a walker plays beside its gait: what its brain asks for, and what it does while it waits.

use super::gesture::{Gesture, Tempo};
use super::idling::Idling;
use super::player::Player;
use crate::anim::{ActionSet, Clip, ClipKind, Side};
use crate::frame::Overlay;
use crate::math::{DT, Place, Real, ramp};
use crate::stage::Member;

/// How much quicker or slower than its size suggests a walker may be, so that applause is not in time.
const TEMPO_SPREAD: f32 = 0.08;
/// Radians from the stand beyond which a gesture uses a part of the body, and takes it over from a walk.
const IN_USE: f32 = 0.2;
/// Metres by which a foot must be out of place to be moved, and from its ankle to its toes.
const WORTH_A_STEP: f32 = 0.02;
const TO_THE_TOES: f32 = 0.2;
/// The tuck of its arms from which it has no room to shift its weight or its feet.
const HEMMED_IN: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Acting {
    pub tempo: Tempo,
    /// In place of the stand, and on the upper body.
    whole: Gesture,
    upper: Gesture,
    /// For each part, whether the second uses it.
    parts: [f32; 3],
    /// What it is to play once it is free.
    next: Option<usize>,
    idling: Idling,
}

impl Acting {
    /// `offset`, from 0 to 1, sets a walker apart from others.
    pub fn new(member: &Member, offset: f32) -> Self {
        let tick = (1.0 + TEMPO_SPREAD * (2.0 * offset - 1.0)) * DT / member.scale.sqrt();
        let (whole, upper, parts) = Default::default();
        Self { tempo: Tempo { tick, offset }, whole, upper, parts, next: None, idling: Idling::new(member) }
    }

    pub fn is_playing(&self) -> bool {
        self.whole.playing().or(self.upper.playing()).is_some()
    }

    /// Moves on by a tick. `asked` is a gesture, and whether it is for the upper body. Returns what that plays.
    pub fn advance(&mut self, set: &ActionSet, player: &mut Player, asked: Option<(usize, bool)>) -> Overlay {
        let stands = player.is_standing();
        if stands && player.upper_body.goal.tuck < HEMMED_IN && asked.is_none_or(|(_, is_upper)| is_upper) {
            self.idling.advance(set, self.whole.playing());
            self.move_feet(set, player);
        } else {
            self.idling.stop();
        }
        let asked = |upper: bool| asked.filter(|&(_, is_upper)| is_upper == upper).map(|(clip, _)| clip);
        if asked(false).is_some() {
            self.whole.drop_wait(set);
        }
        player.gesture = self.whole.advance(set, self.tempo, asked(false).or(self.idling.wait), stands);
        // Hands that are to meet, or to rest on the hips, must be where the gesture puts them.
        let is_wait = set.clips[player.gesture.clip as usize].kind == ClipKind::Wait;
        player.upper_body.goal.manner = if is_wait || player.gesture.weight == 0.0 { 1.0 } else { 0.0 };

        let is_new = self.upper.playing().is_none();
        // A gesture may be asked for only briefly, while the arms are still coming out of a hold.
        let is_holding =
            self.upper.playing().is_some_and(|layer| set.clips[layer.clip].kind == ClipKind::Hold);
        let wanted = asked(true).or(self.next);
        self.next = wanted.filter(|_| is_holding);
        let may = !is_holding || asked(false).is_none();
        let cue = self.upper.advance(set, self.tempo, wanted.or(self.idling.hold), may);
        if cue.weight == 0.0 {
            return Overlay::default();
        } else if is_new {
            self.parts = parts_in_use(set, &set.clips[cue.clip as usize]);
        }
        Overlay {
            clip: cue.clip as usize,
            time: cue.time,
            weights: self.parts.map(|part| part * ramp(cue.weight, 0.0, 1.0)),
        }
    }

    /// Steps to where the wait has the feet, if one is out of place.
    fn move_feet(&self, set: &ActionSet, player: &mut Player) {
        let Some(layer) = self.whole.playing().filter(|layer| Some(layer.clip) == self.idling.wait) else {
            return;
        };
        let (spots, usual) =
            (set.clips[layer.clip].spots_at(layer.time), set.clips[player.idle.clip as usize].spots);
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let [spot, usual, chosen, now] =
                [spots, usual, self.idling.places, player.stance].map(|pair| pair[index]);
            let wanted = Place {
                position: spot.position - usual.position + chosen.position,
                yaw: spot.yaw - usual.yaw + chosen.yaw,
            };
            let off = (wanted.position - now.position)
                .length()
                .at_least((wanted.yaw - now.yaw).magnitude() * TO_THE_TOES);
            if off > WORTH_A_STEP && player.shift(set, side, wanted) {
                return;
            }
        }
    }
}

/// For the left arm, the right and the trunk, 1 if a `clip` moves it far from the stand and else 0.
fn parts_in_use(set: &ActionSet, clip: &Clip) -> [f32; 3] {
    let (roles, stand) =
        (set.rig.roles, set.clips_of(ClipKind::Stand).next().map_or(clip, |(_, stand)| stand));
    let [left, right] = roles.arms.map(|arm| [arm.shoulder, arm.elbow]);
    [left, right, [roles.chest, roles.head]].map(|joints| {
        let moves = |key: usize| {
            joints.iter().any(|&joint| clip.upper_at(key)[joint].angle_to(stand.upper_at(0)[joint]) > IN_USE)
        };
        (0..clip.keys.len()).step_by(4).any(moves).into()
    })
}
