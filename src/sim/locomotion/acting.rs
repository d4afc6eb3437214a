//! All that a walker plays beside its gait: what its brain asks for, and what it does while it waits.

use rand::rngs::Xoshiro256PlusPlus;

use super::gesture::{Gesture, Tempo};
use super::idling::Idling;
use super::player::Player;
use crate::anim::{ActionSet, Clip, ClipKind, Layer, Side};
use crate::frame::Overlay;
use crate::math::{DT, Place, Real, ramp};
use crate::stage::{Member, Stage};

/// How much quicker or slower than its size suggests a walker may be, so that applause is not in time.
const TEMPO_SPREAD: f32 = 0.08;
/// Radians from the stand beyond which a gesture uses a part of the body, and takes it over from a walk.
const IN_USE: f32 = 0.2;
/// Metres by which a foot must be out of place to be moved, and from its ankle to its toes.
const WORTH_A_STEP: f32 = 0.02;
const TO_THE_TOES: f32 = 0.2;
/// The weight of a grip on an arm that would otherwise swing.
const GRIPPING: f32 = 0.85;
/// The tuck of its arms from which it has no room to shift its weight or its feet.
const HEMMED_IN: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Acting {
    /// A gesture, and whether it is for the upper body.
    pub asked: Option<(usize, bool)>,
    pub tempo: Tempo,
    /// In place of the stand, and on the upper body.
    whole: Gesture,
    upper: Gesture,
    /// For each part, whether the second uses it.
    parts: [f32; 3],
    /// What it is to play once it is free.
    next: Option<usize>,
    /// The clip that holds its prop, and the parts that are taken up by that.
    grip: Option<usize>,
    gripping: [f32; 3],
    idling: Idling,
}

impl Acting {
    /// `offset`, from 0 to 1, sets a walker apart from others.
    pub fn new(stage: &Stage, member: &Member, offset: f32) -> Box<Self> {
        let (set, tick) =
            (stage.set(member), (1.0 + TEMPO_SPREAD * (2.0 * offset - 1.0)) * DT / member.scale.sqrt());
        let grip = stage.prop(member).and_then(|prop| prop.pose(set));
        let gripping = grip.map_or([0.0; 3], |grip| parts_in_use(set, &set.clips[grip]));
        Box::new(Self {
            asked: None,
            tempo: Tempo { tick, offset },
            whole: Gesture::default(),
            upper: Gesture::holding(grip),
            parts: gripping,
            next: None,
            grip,
            gripping,
            idling: Idling::new(member),
        })
    }

    /// Whether it has anything to play, now or next. If not, a walker who is under way can do without it.
    pub fn is_busy(&self) -> bool {
        self.whole.playing().or(self.upper.playing()).is_some()
            || self.asked.is_some()
            || self.next.or(self.grip).is_some()
    }

    /// Moves on by a tick on the feet, idling at `random`. Returns what the upper body plays.
    pub fn advance(
        &mut self,
        set: &ActionSet,
        player: &mut Player,
        random: &mut Xoshiro256PlusPlus,
    ) -> Overlay {
        let (stands, asked) = (player.is_standing(), self.asked);
        if stands && player.upper_body.goal.tuck < HEMMED_IN && asked.is_none_or(|(_, is_upper)| is_upper) {
            self.idling.advance(set, self.whole.playing(), random);
        } else {
            self.idling.stop();
        }
        let asked = |upper: bool| asked.filter(|&(_, is_upper)| is_upper == upper).map(|(clip, _)| clip);
        let wanted = asked(false).or(self.idling.wait);
        self.move_feet(set, player, wanted);
        asked(false).into_iter().for_each(|clip| self.whole.drop_wait(set, clip));
        (player.gesture, player.gesture_tick) =
            (self.whole.advance(set, self.tempo, wanted, stands), self.tempo.tick);
        // Hands that are to meet, or to rest on the hips, must be where the gesture puts them.
        let is_wait = set.clips[player.gesture.clip as usize].kind == ClipKind::Wait;
        player.upper_body.goal.manner = if is_wait || player.gesture.weight == 0.0 { 1.0 } else { 0.0 };
        self.overlay(set, [asked(true), asked(false)], 0.0)
    }

    /// The same for one who is `seated`, from 0 to 1.
    pub fn sit(&mut self, set: &ActionSet, player: &mut Player, seated: f32) -> Overlay {
        self.idling.stop();
        (self.whole, player.upper_body.goal.manner) = (Gesture::default(), 0.0);
        self.overlay(set, [self.asked.map(|(clip, _)| clip).filter(|_| seated == 1.0), None], seated)
    }

    /// Of what is asked of the `upper` body and of the `whole`, for one who is `seated` from 0 to 1.
    fn overlay(&mut self, set: &ActionSet, [upper, whole]: [Option<usize>; 2], seated: f32) -> Overlay {
        let kind = self.upper.playing().map(|layer| set.clips[layer.clip].kind);
        // A gesture may be asked for only briefly, while the arms are still coming out of a hold.
        let wanted = upper.or(self.next);
        self.next = wanted.filter(|&clip| {
            matches!(kind, Some(ClipKind::Hold | ClipKind::Grip)) && set.clips[clip].kind != ClipKind::Hold
        });
        let may = kind != Some(ClipKind::Hold) || whole.is_none();
        let cue = self.upper.advance(set, self.tempo, wanted.or(self.grip).or(self.idling.hold), may);
        if cue.weight == 0.0 {
            return Overlay::default();
        }
        let (clip, weight) = (cue.clip as usize, ramp(cue.weight, 0.0, 1.0));
        if Some(clip) == self.grip {
            let weight = weight * GRIPPING.mix(1.0, seated);
            return Overlay {
                clip,
                time: seated * set.clips[clip].steps(),
                weights: self.gripping.map(|part| part * weight),
            };
        } else if kind.is_none() {
            let used = parts_in_use(set, &set.clips[clip]);
            self.parts = [0, 1, 2].map(|part| used[part] * (1.0 - self.gripping[part]));
        }
        Overlay { clip, time: cue.time, weights: self.parts.map(|part| part * weight) }
    }

    /// Steps to where the wait has the feet, if that is still `wanted` and one is out of place.
    fn move_feet(&self, set: &ActionSet, player: &mut Player, wanted: Option<usize>) {
        let is_wait =
            |layer: &Layer| Some(layer.clip) == wanted && set.clips[layer.clip].kind == ClipKind::Wait;
        let Some(layer) = self.whole.playing().filter(is_wait) else {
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
