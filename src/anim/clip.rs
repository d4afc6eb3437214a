//! Baked clips.
//!
//! Those that take steps are timed in steps, each from one foot's touchdown to the other's. Every key has its own
//! cadence, so unequal steps and a long double support play as recorded, and any two clips blend in step. The rest
//! are timed in seconds, at a constant cadence.

use super::foot_track::FootTrack;
use super::rig::{LegPose, LegShape, Side};
use crate::math::{Place, Quat, Real, Transform, Vec3, lanewise, whole};

pub const KEYS_PER_STEP: usize = 64;
/// The share of a step at which a walk lifts its free foot. Tracks are timed by it even in a run: see [`Clip::flight`].
pub const LIFT_OFF: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClipKind {
    /// A loop with both feet down. Its "steps" are only units of time.
    #[default]
    Stand,
    Start,
    /// A straight loop of the actor's own strides, one after another.
    Walk,
    /// A loop of two steps along a curve.
    Turn,
    Stop,
    /// Played once in place of the stand, when a brain asks for it by name. It is timed as a stand is.
    Gesture,
    /// Likewise, but looped for as long as it is asked for.
    Idle,
    /// As a walk, but with flight.
    Run,
    /// Loops of two steps: to one side, backwards, and round on the spot.
    Sidestep,
    Backstep,
    Pivot,
    /// What those who stand do unasked, in place of the stand. It may move a foot.
    Wait,
    /// A way in which they hold their arms. It is played on the upper body.
    Hold,
    /// Loops of two steps, as they would be if the treads were level. The footsteps add the rise.
    Upstairs,
    Downstairs,
    /// From the stand on to a seat, some seconds there, and up again. All of a set's have the hips in one place on it.
    SitDown,
    Sit,
    StandUp,
    /// An arm that has a prop in it. Its first key is for one who stands, and its last for one who sits.
    Grip,
}

whole!(ClipKind);

impl ClipKind {
    pub const ALL: [Self; 19] = [
        Self::Stand,
        Self::Start,
        Self::Walk,
        Self::Turn,
        Self::Stop,
        Self::Gesture,
        Self::Idle,
        Self::Run,
        Self::Sidestep,
        Self::Backstep,
        Self::Pivot,
        Self::Wait,
        Self::Hold,
        Self::Upstairs,
        Self::Downstairs,
        Self::SitDown,
        Self::Sit,
        Self::StandUp,
        Self::Grip,
    ];

    pub const fn name(self) -> &'static str {
        [
            "stand",
            "start",
            "walk",
            "turn",
            "stop",
            "gesture",
            "idle",
            "run",
            "sidestep",
            "backstep",
            "pivot",
            "wait",
            "hold",
            "upstairs",
            "downstairs",
            "sit_down",
            "sit",
            "stand_up",
            "grip",
        ][self as usize]
    }

    pub const fn loops(self) -> bool {
        !matches!(self, Self::Start | Self::Stop | Self::Gesture | Self::Wait) && !self.sits()
    }

    /// Whether it is timed in seconds, with both feet down in its tracks.
    pub const fn stands(self) -> bool {
        matches!(self, Self::Stand | Self::Gesture | Self::Idle | Self::Wait | Self::Hold | Self::Grip)
            || self.sits()
    }

    pub const fn sits(self) -> bool {
        matches!(self, Self::SitDown | Self::Sit | Self::StandUp)
    }

    pub const fn climbs(self) -> bool {
        matches!(self, Self::Upstairs | Self::Downstairs)
    }

    /// Whether it is a loop of steps, which keeps in step with the walker's clock.
    pub const fn is_tied(self) -> bool {
        self.loops() && !self.stands()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    pub kind: ClipKind,
    /// From the built-in gait, since the actor has no such clip.
    pub is_borrowed: bool,
    /// The foot that carries the first step, or most of the weight in a wait.
    pub support: Side,
    /// The mean steps per second, from the first lift-off to the last touchdown or round a loop.
    pub cadence: f32,
    /// The root's mean, in metres per second. A side step's is negative to the right.
    pub speed: f32,
    /// The root's mean, in radians per second.
    pub turn_rate: f32,
    /// How many steps before [`LIFT_OFF`] a foot lifts: 0 in a walk. Past that share, both feet are off the ground.
    pub flight: f32,
    /// [`KEYS_PER_STEP`] for each step, and one for the end. A loop's last key repeats its first.
    pub keys: Vec<Key>,
    /// Key after key, every joint's rotation relative to its parent. Pelvis and legs are left unturned.
    pub upper: Vec<Quat>,
    /// Where each foot stands, relative to the root halfway between its touchdown and its lift-off.
    pub spots: [Place; 2],
    /// Each step's own spot, in order, where that differs from step to step.
    pub footfalls: Vec<Footfall>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footfall {
    /// In the clip's time: when a stride sets the foot down, or when a wait lifts it.
    pub time: f32,
    pub side: Side,
    pub spot: Place,
}

lanewise! {
    /// The lower body at one moment, relative to the root: a point on the ground that moves smoothly.
    pub struct Key<R = f32> {
        pub pelvis: Transform<R>,
        /// As recorded, slide and all.
        pub legs: [LegPose<R>; 2],
        /// The same feet with the slide taken out.
        pub feet: [FootTrack<R>; 2],
        /// Steps per second.
        pub cadence: R,
    }
}

impl Key {
    /// The start of a sum of [`Key::plus`].
    pub const ZERO: Self = {
        let leg = LegPose { hip: Quat::ZERO, knee: 0.0, ankle: Quat::ZERO, toes: 0.0 };
        let pelvis = Transform { position: Vec3::ZERO, rotation: Quat::ZERO };
        Self { pelvis, legs: [leg; 2], feet: [FootTrack::FLAT; 2], cadence: 0.0 }
    };
}

impl Key {
    /// The point between the hip joints of a `leg`.
    pub fn hips(&self, leg: &LegShape) -> Vec3 {
        self.pelvis * Vec3 { x: 0.0, ..leg.left_hip }
    }
}

impl Default for Key {
    fn default() -> Self {
        Self { pelvis: Transform::IDENTITY, legs: Default::default(), ..Self::ZERO }
    }
}

impl<R: Real> Key<R> {
    /// Adds `other` to a weighted sum.
    #[inline(always)]
    pub fn plus(mut self, other: &Self, weight: R) -> Self {
        self.pelvis = self.pelvis.plus(other.pelvis, weight);
        for side in 0..2 {
            let (leg, next) = (&mut self.legs[side], &other.legs[side]);
            leg.hip = leg.hip.plus(next.hip, weight);
            leg.knee = leg.knee + next.knee * weight;
            leg.ankle = leg.ankle.plus(next.ankle, weight);
            leg.toes = leg.toes + next.toes * weight;
            self.feet[side] = self.feet[side].plus(&other.feet[side], weight);
        }
        self.cadence = self.cadence + other.cadence * weight;
        self
    }

    /// Finishes a sum whose weights come to 1.
    #[inline(always)]
    pub fn normalized(mut self) -> Self {
        self.pelvis.rotation = self.pelvis.rotation.normalized();
        for leg in &mut self.legs {
            (leg.hip, leg.ankle) = (leg.hip.normalized(), leg.ankle.normalized());
        }
        self
    }

    pub fn mirrored(&self) -> Self {
        Self {
            pelvis: self.pelvis.mirrored(),
            legs: [self.legs[1].mirrored(), self.legs[0].mirrored()],
            feet: [self.feet[1].mirrored(), self.feet[0].mirrored()],
            cadence: self.cadence,
        }
    }
}

impl Clip {
    /// The length in steps.
    #[inline]
    pub fn steps(&self) -> f32 {
        (self.keys.len() - 1) as i32 as f32 / KEYS_PER_STEP as f32
    }

    /// At its own cadence.
    pub fn seconds(&self) -> f32 {
        self.steps() / self.cadence
    }

    /// The key before `time`, in steps, and the share of the way to the next. Time is clamped to the clip.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        let (key, share) = locate(time, self.steps());
        (key as i32 as usize, share)
    }

    /// The time some `seconds` after `time`, at the clip's own cadence. A loop goes round.
    pub fn time_after(&self, time: f32, seconds: f32) -> f32 {
        let (time, end) = (time + self.cadence * seconds, self.steps());
        time.if_below(end, time, if self.kind.loops() { time - end } else { end })
    }

    /// Where the feet of a wait are, or are going, at a `time`.
    pub fn spots_at(&self, time: f32) -> [Place; 2] {
        let mut spots = self.spots;
        let past = self.footfalls.iter().take_while(|footfall| footfall.time <= time);
        past.for_each(|footfall| spots[footfall.side as usize] = footfall.spot);
        spots
    }

    /// Every joint's rotation at a key.
    pub fn upper_at(&self, key: usize) -> &[Quat] {
        let joints = self.upper.len() / self.keys.len();
        &self.upper[key * joints..][..joints]
    }
}

/// As [`Clip::locate`], in clips that are `steps` long.
#[inline(always)]
pub fn locate<R: Real>(time: R, steps: R) -> (R, R) {
    let (position, last) = (time.within(0.0, steps) * KEYS_PER_STEP as f32, steps * KEYS_PER_STEP as f32);
    let key = position.at_most(last - 1.0).whole_part();
    (key, position - key)
}
