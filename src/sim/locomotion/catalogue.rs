//! What gaits need to know of the action sets, in small flat tables that a pack of walkers can look up at once.

use super::gap::narrower;
use crate::anim::{ActionSet, Clip, ClipKind, Footfall, KEYS_PER_STEP, LIFT_OFF, LegShape, STRETCH};
use crate::math::{Place, Transform, Whole, lanewise};

/// The loops for other things than going straight ahead, in the order of [`SetFacts::first_manoeuvre`]. Each is
/// a kind, and the way that it goes: 1 to the left or backwards.
const MANOEUVRES: [(ClipKind, f32); 9] = [
    (ClipKind::Turn, 1.0),
    (ClipKind::Turn, -1.0),
    (ClipKind::Pivot, 1.0),
    (ClipKind::Pivot, -1.0),
    (ClipKind::Sidestep, 1.0),
    (ClipKind::Sidestep, -1.0),
    (ClipKind::Backstep, 1.0),
    (ClipKind::Upstairs, 1.0),
    (ClipKind::Downstairs, 1.0),
];

/// Each table has the rows of every set, one set after another.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    pub(super) sets: Vec<SetFacts>,
    pub(super) loops: Vec<Loop>,
    pub(super) clips: Vec<ClipFacts>,
    pub(super) keys: Vec<KeyFacts>,
    pub(super) timings: Vec<Timing>,
}

lanewise! {
    pub struct SetFacts<R = f32> {
        pub first_clip: R,
        /// Among the loops: the walks and then the runs, each slowest first, and then the [`MANOEUVRES`].
        pub first_walk: R,
        pub first_run: R,
        pub first_manoeuvre: R,
        /// A flag: whether it has any of those but turns and stairs.
        pub is_nimble: R,
        pub natural_speed: R,
        pub breaks_into_a_run: R,
        pub leg: LegShape<R>,
    }

    #[derive(Default)]
    pub struct Loop<R = f32> {
        /// An index into its own set's clips.
        pub clip: R,
        pub speed: R,
        /// The speed at which it plays alone or, for a manoeuvre, the metres or radians per second that it makes.
        /// Zero if the set has none.
        pub rate: R,
        pub strides: R,
    }

    pub struct ClipFacts<R = f32> {
        /// The numbers of a [`ClipKind`] and a side.
        pub kind: R,
        pub support: R,
        /// Flags: see [`ClipKind::stands`] and [`ClipKind::is_tied`].
        pub stands: R,
        pub is_tied: R,
        pub cadence: R,
        pub steps: R,
        pub flight: R,
        /// See [`narrower`].
        pub narrower: R,
        pub first_key: R,
        pub spots: [Place<R>; 2],
    }

    pub struct KeyFacts<R = f32> {
        pub pelvis: Transform<R>,
        /// Of the feet.
        pub pitches: [R; 2],
        /// How far from the clip's spot a foot lands, if one does at this key.
        pub stray: Place<R>,
    }

    pub struct Timing<R = f32> {
        /// Of a key and the next.
        pub cadences: [R; 2],
        /// Seconds beyond what the clip's mean cadence gives: until the free foot lands, and for its stance then.
        pub delays: [R; 2],
    }
}

impl Catalogue {
    pub fn new(sets: &[ActionSet]) -> Self {
        let mut catalogue = Self::default();
        sets.iter().for_each(|set| catalogue.add_set(set));
        catalogue
    }

    fn add_set(&mut self, set: &ActionSet) {
        let [first_walk, first_run] = [ClipKind::Walk, ClipKind::Run].map(|kind| self.add_speeds(set, kind));
        let first_manoeuvre = self.loops.len();
        for (kind, way) in MANOEUVRES {
            let rate = |clip: &Clip| if matches!(kind, ClipKind::Turn | ClipKind::Pivot) { clip.turn_rate } else { clip.speed } * way;
            let found = set.clips_of(kind).find(|(_, clip)| rate(clip) > 0.0);
            self.loops
                .push(found.map_or_else(Loop::default, |(index, clip)| Loop::of(index, clip, rate(clip))));
        }
        self.sets.push(SetFacts {
            first_clip: self.clips.len().number(),
            first_walk,
            first_run,
            first_manoeuvre: first_manoeuvre.number(),
            is_nimble: self.loops[first_manoeuvre + 2..first_manoeuvre + 7]
                .iter()
                .any(|own| own.rate > 0.0)
                .into(),
            natural_speed: set.natural_walk().speed,
            breaks_into_a_run: if first_run < first_manoeuvre.number() {
                set.breaks_into_a_run()
            } else {
                f32::MAX
            },
            leg: set.rig.leg,
        });
        set.clips.iter().for_each(|clip| self.add_clip(clip));
    }

    /// Returns the first row. Beside a borrowed clip the actor's own is listed again, so that it plays alone as far
    /// as it can be stretched.
    fn add_speeds(&mut self, set: &ActionSet, kind: ClipKind) -> f32 {
        let (first, clips) = (self.loops.len(), set.clips_of(kind).collect::<Vec<_>>());
        for (at, &(index, clip)) in clips.iter().enumerate() {
            let borders =
                |at: usize| !clip.is_borrowed && clips.get(at).is_some_and(|(_, other)| other.is_borrowed);
            let shares =
                [(borders(at.wrapping_sub(1)), 1.0 / STRETCH), (true, 1.0), (borders(at + 1), STRETCH)];
            self.loops.extend(
                shares.iter().filter(|own| own.0).map(|(_, share)| Loop::of(index, clip, clip.speed * share)),
            );
        }
        first.number()
    }

    fn add_clip(&mut self, clip: &Clip) {
        let first_key = self.keys.len();
        self.clips.push(ClipFacts {
            kind: clip.kind.number(),
            support: (clip.support as usize).number(),
            stands: clip.kind.stands().into(),
            is_tied: clip.kind.is_tied().into(),
            cadence: clip.cadence,
            steps: clip.steps(),
            flight: clip.flight,
            narrower: if clip.kind == ClipKind::Walk { narrower(clip) } else { 0.0 },
            first_key: first_key.number(),
            spots: clip.spots,
        });
        for (index, key) in clip.keys.iter().enumerate() {
            self.keys.push(KeyFacts {
                pelvis: key.pelvis,
                pitches: key.feet.map(|foot| foot.pitch),
                stray: Place::default(),
            });
            let cadences = [key.cadence, clip.keys.get(index + 1).unwrap_or(key).cadence];
            self.timings.push(Timing {
                cadences,
                delays: if clip.kind.is_tied() { delays(clip, index) } else { [0.0; 2] },
            });
        }
        for Footfall { time, side, spot } in clip.footfalls.iter().filter(|_| clip.kind.is_tied()) {
            let (key, usual) = (
                ((time * KEYS_PER_STEP as f32) as usize).min(clip.keys.len() - 1),
                clip.spots[*side as usize],
            );
            self.keys[first_key + key].stray =
                Place { position: spot.position - usual.position, yaw: spot.yaw - usual.yaw };
        }
    }
}

impl Loop {
    fn of(index: usize, clip: &Clip, rate: f32) -> Self {
        Self { clip: index.number(), speed: clip.speed, rate, strides: clip.steps() / 2.0 }
    }
}

/// At a `key` of a loop.
fn delays(clip: &Clip, key: usize) -> [f32; 2] {
    let delay = |key: usize| {
        (1.0 / clip.keys[key % (clip.keys.len() - 1)].cadence - 1.0 / clip.cadence) / KEYS_PER_STEP as f32
    };
    let landing = (key + 1).next_multiple_of(KEYS_PER_STEP);
    let lift_off = landing + ((1.0 + LIFT_OFF - clip.flight) * KEYS_PER_STEP as f32) as usize;
    [key..landing, landing..lift_off].map(|keys| keys.map(delay).sum())
}
