//! Sitting down, sitting and standing up, on a seat of any height.
//!
//! The root and the feet stay where they stand. The clips sit on a seat of their own, and the pelvis is moved from that
//! to the real one by as much as it has gone down.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use super::mixer::Cue;
use super::player::{Perch, Player};
use crate::anim::{ActionSet, ClipKind, Layer, LegShape};
use crate::math::{DT, Real, Vec3, ramp, soft_max};
use crate::stage::{Draw, Member};

// Lengths are shares of the leg.
/// From the hip joints to the seat under them.
const PADDING: f32 = 0.105;
/// The sines of a thigh's slope down to the knee: the most at which the feet stay down, and that at which they dangle.
const SLOPES: (f32, f32) = (0.45, 0.1);
/// How far a sloping thigh may press into the edge, and the least that the hips are behind it.
const PERCHING: (f32, f32) = (0.065, 0.12);
/// The share of the way down from which the feet lift, and what their drooping gives of that lift.
const LIFTING: (f32, f32) = (0.55, 0.035);
/// The share of its height from which a seat is climbed, and how much of the rest is added on the way.
const CLIMBING: (f32, f32) = (0.8, 0.8);
/// How much quicker or slower than the actor a walker may be, and how many times quicker if it is late to rise.
const TEMPO: (f32, f32) = (0.1, 3.0);

#[derive(Clone, Debug)]
pub struct Sitting {
    /// The edge of the seat that it is to be on.
    pub seat: Option<Vec3>,
    playing: Option<Layer>,
    /// The hips on its seat, from the floor under the root, and how far the feet then are from that floor.
    hips: Vec3,
    dangle: f32,
    /// Seconds of a clip that go by in a tick. They are the actor's own for any body, so that a run can be recast.
    tick: f32,
    random: Xoshiro256PlusPlus,
}

impl Sitting {
    /// `offset`, from 0 to 1, sets a walker apart from others.
    pub fn new(set: &ActionSet, member: &Member, offset: f32) -> Box<Self> {
        let slower = set.actor.as_ref().map_or(1.0, |actor| actor.clips[0].cadence / set.clips[0].cadence);
        let tick = DT * slower * (1.0 + TEMPO.0 * (2.0 * offset - 1.0));
        let random = Draw::Seat.stream(!member.seed);
        Box::new(Self { seat: None, playing: None, hips: Vec3::ZERO, dangle: 0.0, tick, random })
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Makes for the seat whose `edge` is at this point of the root's space, from the floor under it.
    pub fn sit_down(&mut self, set: &ActionSet, player: &Player, edge: Vec3) {
        let leg = set.rig.leg.scaled(player.scale);
        let ankle = set.clips[player.idle.clip as usize].spots[0].position.z * player.scale;
        (self.hips, self.dangle) = fit(&leg, edge, ankle);
        self.playing = self.any(set, ClipKind::SitDown);
    }

    /// The same for one who is there already: at a `layer`, or else at any moment of sitting.
    pub fn begin(&mut self, set: &ActionSet, player: &Player, edge: Vec3, layer: Option<Layer>) {
        self.sit_down(set, player, edge);
        let any = self
            .any(set, ClipKind::Sit)
            .map(|own| Layer { time: set.clips[own.clip].steps() * self.random.random::<f32>(), ..own });
        self.playing = layer.or(any);
    }

    /// Has a `player` play this tick, and moves on. With no seat to be on it rises, in a hurry if its root `is_off`. Returns
    /// how far it is on the seat, from 0 to 1.
    pub fn advance(&mut self, set: &ActionSet, player: &mut Player, is_off: bool) -> f32 {
        let stay = self.seat.is_some();
        self.playing = self.playing.and_then(|layer| match set.clips[layer.clip].kind {
            ClipKind::Sit if !stay => self.any(set, ClipKind::StandUp),
            _ if layer.time < set.clips[layer.clip].steps() => Some(layer),
            ClipKind::StandUp => None,
            _ => self.any(set, if stay { ClipKind::Sit } else { ClipKind::StandUp }),
        });
        let Some(layer) = &mut self.playing else {
            (player.gesture, player.perch) = Default::default();
            return 0.0;
        };
        let (clip, leg) = (&set.clips[layer.clip], &set.rig.leg);
        player.gesture = Cue { clip: layer.clip as f32, time: layer.time, weight: 1.0, loops: 0.0 };
        player.gesture_tick = self.tick * if is_off { TEMPO.1 } else { 1.0 };
        let (key, share) = clip.locate(layer.time);
        layer.time = clip.time_after(layer.time, player.gesture_tick);
        let hips = |key: usize| clip.keys[key].hips(leg) * player.scale;
        let [standing, seated] = [0, clip.keys.len() - 1].map(hips);
        let ([standing, seated], played) = match clip.kind {
            ClipKind::Sit => {
                player.perch = Perch { is_on: 1.0, shift: self.hips - standing, dangle: self.dangle };
                return 1.0;
            }
            ClipKind::StandUp => ([seated, standing], hips(key).mix(hips(key + 1), share)),
            _ => ([standing, seated], hips(key).mix(hips(key + 1), share)),
        };
        let down = ((standing.y - played.y) / (standing.y - seated.y)).within(0.0, 1.0);
        let climb =
            4.0 * down * (1.0 - down) * CLIMBING.1 * (self.hips.y - CLIMBING.0 * standing.y).at_least(0.0);
        let shift = (self.hips - seated) * down + Vec3::Y * climb;
        let (leg, at) = (leg.scaled(player.scale), played + shift);
        let out = (at - standing).flat().length();
        let short =
            at.y - leg.foot.ankle_height - (leg.span(0.35) * leg.span(0.35) - out * out).at_least(0.0).sqrt();
        let lifted = soft_max(self.dangle * ramp(down, LIFTING.0, 1.0), short, 0.02) * ramp(down, 0.0, 0.2);
        player.perch = Perch { is_on: 1.0, shift, dangle: if self.dangle > 0.0 { lifted } else { 0.0 } };
        down
    }

    /// The beginning of one of a `kind`, and another than the last if there is one.
    fn any(&mut self, set: &ActionSet, kind: ClipKind) -> Option<Layer> {
        let last = self.playing.map(|layer| layer.clip);
        let other = set.clips_of(kind).filter(|&(clip, _)| Some(clip) != last).choose(&mut self.random);
        other.or(set.clips_of(kind).next()).map(|(clip, _)| Layer { clip, time: 0.0, weight: 1.0 })
    }
}

/// Where the hips go on a seat with this `edge`, for legs whose ankles stand so far `ahead` of the root, and the metres by
/// which the feet then dangle.
fn fit(leg: &LegShape, edge: Vec3, ahead: f32) -> (Vec3, f32) {
    let height = edge.y + PADDING * leg.length();
    let over_the_knee = height - leg.foot.ankle_height - leg.shin;
    let dangles = over_the_knee > SLOPES.0 * leg.thigh;
    let slope = if dangles { SLOPES.1 } else { (over_the_knee / leg.thigh).at_least(-0.9) };
    let knee_over_ankle = leg.thigh * (1.0 - slope * slope).sqrt() - (ahead - edge.z);
    let back = knee_over_ankle
        .at_most(PERCHING.0 * leg.length() / slope.at_least(0.01))
        .at_least(PERCHING.1 * leg.length());
    let dangle = over_the_knee - slope * leg.thigh - LIFTING.1 * leg.length();
    (Vec3::new(edge.x, height, edge.z - back), if dangles { dangle } else { 0.0 })
}
