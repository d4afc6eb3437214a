//! What gaits need to know of the action sets, in small flat tables that a pack of walkers can look up at once.

use crate::anim::{ActionSet, Clip, ClipKind, LegShape};
use crate::math::{Place, Transform, Whole, lanewise};

/// Each table has the rows of every set, one set after another.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub(super) sets: Vec<SetFacts>,
    /// Slowest first.
    pub(super) walks: Vec<Loop>,
    pub(super) clips: Vec<ClipFacts>,
    pub(super) keys: Vec<KeyFacts>,
    /// Of each key and the next.
    pub(super) cadences: Vec<[f32; 2]>,
}

lanewise! {
    pub struct SetFacts<R = f32> {
        pub first_clip: R,
        pub first_walk: R,
        pub last_walk: R,
        pub natural_speed: R,
        /// To the left and to the right, and how fast each turns: zero if the set has none.
        pub turns: [Loop<R>; 2],
        pub turn_rates: [R; 2],
        pub leg: LegShape<R>,
    }

    #[derive(Default)]
    pub struct Loop<R = f32> {
        /// An index into its own set's clips.
        pub clip: R,
        pub speed: R,
    }

    pub struct ClipFacts<R = f32> {
        /// The numbers of a [`ClipKind`] and a side.
        pub kind: R,
        pub support: R,
        /// A flag: see [`ClipKind::stands`].
        pub stands: R,
        pub cadence: R,
        pub steps: R,
        pub first_key: R,
        pub spots: [Place<R>; 2],
    }

    pub struct KeyFacts<R = f32> {
        pub pelvis: Transform<R>,
        /// Of the feet.
        pub pitches: [R; 2],
    }
}

impl Catalogue {
    pub fn new(sets: &[ActionSet]) -> Self {
        let mut catalogue = Self::default();
        sets.iter().for_each(|set| catalogue.add_set(set));
        catalogue
    }

    fn add_set(&mut self, set: &ActionSet) {
        let as_loop = |(index, clip): (usize, &Clip)| Loop { clip: index.number(), speed: clip.speed };
        let turn = |way: f32| set.clips_of(ClipKind::Turn).find(|(_, turn)| turn.turn_rate * way > 0.0);
        let (turns, first_walk) = ([1.0, -1.0].map(turn), self.walks.len());
        self.walks.extend(set.clips_of(ClipKind::Walk).map(as_loop));
        self.sets.push(SetFacts {
            first_clip: self.clips.len().number(),
            first_walk: first_walk.number(),
            last_walk: self.walks.len().number() - 1.0,
            natural_speed: set.natural_speed(),
            turns: turns.map(|turn| turn.map_or_else(Loop::default, as_loop)),
            turn_rates: turns.map(|turn| turn.map_or(0.0, |(_, turn)| turn.turn_rate)),
            leg: set.rig.leg,
        });
        set.clips.iter().for_each(|clip| self.add_clip(clip));
    }

    fn add_clip(&mut self, clip: &Clip) {
        self.clips.push(ClipFacts {
            kind: clip.kind.number(),
            support: (clip.support as usize).number(),
            stands: clip.kind.stands().into(),
            cadence: clip.cadence,
            steps: clip.steps(),
            first_key: self.keys.len().number(),
            spots: clip.spots,
        });
        let keys = &clip.keys;
        for (index, key) in keys.iter().enumerate() {
            self.keys.push(KeyFacts { pelvis: key.pelvis, pitches: key.feet.map(|foot| foot.pitch) });
            self.cadences.push([key.cadence, keys.get(index + 1).unwrap_or(key).cadence]);
        }
    }
}
