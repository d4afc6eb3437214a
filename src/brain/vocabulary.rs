//! What a brain can sense and decide, in the names and units of brain files. Left is positive.

use crate::math::{Real, lanewise};

macro_rules! senses {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        lanewise! {
            /// All that a walker knows when it thinks.
            #[derive(Default)]
            pub struct Senses<R = f32> {
                $($(#[$doc])* pub $name: R,)*
            }
        }

        impl Senses {
            pub const COUNT: usize = [$(stringify!($name)),*].len();
            /// In the order of [`Senses::to_array`].
            pub const NAMES: [&str; Self::COUNT] = [$(stringify!($name)),*];

            /// Of one of those.
            pub fn index(name: &str) -> usize {
                Self::NAMES.iter().position(|&known| known == name).expect("it is a sense")
            }

            pub fn to_array(self) -> [f32; Self::COUNT] {
                [$(self.$name),*]
            }
        }
    };
}

senses! {
    /// Metres to the nearest edge of the field.
    edge,
    /// Degrees from straight ahead to the way out of the field. In a corner, that is between both edges.
    edge_bearing,
    /// Metres to the nearest obstacle.
    obstacle,
    /// Degrees from straight ahead to that obstacle.
    obstacle_bearing,
    /// Metres that it could walk straight on before the edge, an obstacle or someone standing stopped it.
    room,
    /// The side to turn to when there is no room: 1 or -1. It does not change during a turn on the spot.
    open_side,
    /// 1 while it is bound for a goal, and otherwise 0.
    errand,
    /// Degrees from straight ahead to the route to that goal.
    goal_bearing,
    /// Metres to that goal, along the route.
    goal_distance,
    /// Degrees that it must yet turn for the way that best keeps to its route, or course, and clear of all else.
    opening,
    /// Metres that it could close up on whoever is in front.
    headway,
    /// From -1 to 1: whether people and walls press on it from the right or from the left.
    squeeze,
    /// From 0 to 1: how soon and how closely the most threatening neighbour will pass.
    threat,
    /// Seconds until that neighbour is nearest.
    threat_time,
    /// From -1 to 1: whether the threats will pass to the right or to the left.
    threat_side,
    /// From -1 to 1: whether they will pass behind or in front.
    threat_ahead,
    /// People per square metre, just ahead.
    density,
    /// Metres per second at which they go its way. Negative is against it.
    flow,
    /// Degrees uphill, straight ahead.
    slope,
    /// Metres per second.
    own_speed,
    /// What its body is doing: 0 stand, 1 start, 2 walk, 3 turn, 4 stop, 6 sit.
    action,
    /// Seconds since that changed.
    action_time,
    /// Seconds since it decided to go; 0 while it stands.
    walked,
    /// Seconds since it decided to stand; 0 while it goes.
    stood,
    /// Seconds for which it has got no nearer to its goal.
    held_up,
    /// Seconds since it entered.
    age,
    /// Seconds since it last began to ask for a gesture.
    gestured,
    /// From 0 to 1: the loudest sound that reaches it.
    heard,
    /// The pitch of that sound.
    heard_pitch,
    /// Degrees from straight ahead to whoever makes it.
    heard_bearing,
    /// Smooth noise from -1 to 1.
    whim,
    /// Slower noise from -1 to 1.
    mood,
    /// From 0, idle and wary, to 1, restless and bold.
    temperament,
    /// From 0 to 1, with no meaning but what a brain gives it.
    quirk,
    /// The speed that it likes, in metres per second.
    pace,
    /// The share of that speed at which its `headway` would be its time gap.
    leeway,
    /// As `density`, with those who do not go its way counting for little.
    stream,
    /// How much thinner that is than it was a few seconds ago.
    relief,
    /// Seconds since an event reached it; 0 until one has.
    event,
    /// Degrees from straight ahead to the place of that event.
    event_bearing,
    /// Metres to that place.
    event_distance,
}

/// A brain's outputs. One that the brain leaves open is NaN, and reads as walking straight on.
#[derive(Clone, Copy, Debug)]
pub struct Decision(pub [f32; Self::NAMES.len()]);

impl Default for Decision {
    fn default() -> Self {
        Self([f32::NAN; _])
    }
}

impl Decision {
    pub const NAMES: [&str; 11] = [
        "go",
        "speed",
        "turn",
        "sidestep",
        "sound",
        "pitch",
        "tint",
        "colour",
        "gesture",
        "on_the_move",
        "look",
    ];
    /// The most `speed`.
    pub const FASTEST: f32 = 2.0;

    /// From 0, stand still, to 1.
    pub fn go(&self) -> f32 {
        self.read(0, 1.0).within(0.0, 1.0)
    }

    /// As a share of the walker's own pace. Negative is backwards.
    pub fn speed(&self) -> f32 {
        self.read(1, 1.0).within(-1.0, Self::FASTEST)
    }

    /// Degrees per second.
    pub fn turn(&self) -> f32 {
        self.read(2, 0.0).within(-180.0, 180.0)
    }

    /// Metres per second.
    pub fn sidestep(&self) -> f32 {
        self.read(3, 0.0).within(-1.0, 1.0)
    }

    /// From 0, silent, to 1.
    pub fn sound(&self) -> f32 {
        self.read(4, 0.0).within(0.0, 1.0)
    }

    /// From 0 to 1.
    pub fn pitch(&self) -> f32 {
        self.read(5, 0.5).within(0.0, 1.0)
    }

    /// How much of its own colour the brain's replaces, from 0 to 1.
    pub fn tint(&self) -> f32 {
        self.read(6, 1.0).within(0.0, 1.0)
    }

    /// From 0, blue, to 1, red.
    pub fn colour(&self) -> Option<f32> {
        self.get(7).map(|colour| colour.within(0.0, 1.0))
    }

    /// Which term of the output was chosen.
    pub(super) fn gesture(&self) -> Option<usize> {
        self.get(8).map(|term| term as usize)
    }

    /// Whether the gesture is played at once, on the upper body, and not only when the walker stands.
    pub fn on_the_move(&self) -> bool {
        self.read(9, 0.0) > 0.5
    }

    /// Degrees to the left of the body.
    pub fn look(&self) -> Option<f32> {
        self.get(10).map(|degrees| degrees.within(-180.0, 180.0))
    }

    fn get(&self, output: usize) -> Option<f32> {
        Some(self.0[output]).filter(|value| !value.is_nan())
    }

    fn read(&self, output: usize, if_open: f32) -> f32 {
        self.get(output).unwrap_or(if_open)
    }
}
