//! New bodies on recorded paths.

use rayon::prelude::*;

use super::direction::Direction;
use super::locomotion::{Catalogue, Gait};
use super::root::Root;
use super::schedule::THINK_PERIOD;
use super::stairs::survey;
use crate::frame::{ActiveSet, BLOCK, Frame, Record};
use crate::math::{Kernel, Real, Spring, Vec2, Width};
use crate::stage::Stage;

/// Metres from its root within which a wall may be in the way of a foot.
const UNDERFOOT: f32 = 0.55;

/// The gaits of walkers whose roots do as they did. It reads nothing of a record that it writes, so a recast run can be
/// recast again, and gives itself.
pub struct Recasting {
    catalogue: Catalogue,
    active: ActiveSet,
    roots: Vec<Root>,
    gaits: Vec<Gait>,
    records: Vec<Record>,
}

impl Recasting {
    pub fn new(stage: &Stage) -> Self {
        let (active, roots, gaits, records) = Default::default();
        Self { catalogue: Catalogue::new(&stage.sets), active, roots, gaits, records }
    }

    /// Gives every record of a `frame` the motion of its walker on this `stage`, to be planted. Frames must come in order.
    pub fn apply(&mut self, stage: &Stage, frame: &mut Frame) {
        self.active.update(frame.ids());
        let old = |id: u32| frame.find(id).expect("it is present");
        self.active.follow(&mut self.roots, |id| entering(old(id)));
        self.active.follow(&mut self.gaits, |id| {
            let (record, member) = (old(id), stage.member(id));
            Gait::entering(stage, &self.catalogue, member, &entering(record), record.intent().seat(), true)
        });
        self.active.follow(&mut self.records, Record::new);
        Width::Widest.run(Following { recasting: self, stage, frame });
    }
}

struct Following<'a> {
    recasting: &'a mut Recasting,
    stage: &'a Stage,
    frame: &'a mut Frame,
}

impl Kernel for Following<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self { recasting: Recasting { catalogue, roots, gaits, records, .. }, stage, frame } = self;
        let thinks = frame.index.is_multiple_of(THINK_PERIOD);
        let blocks = (
            roots.par_chunks_mut(BLOCK),
            gaits.par_chunks_mut(BLOCK),
            records.par_chunks_mut(BLOCK),
            frame.records.par_chunks_mut(BLOCK),
        );
        blocks.into_par_iter().for_each(|(roots, gaits, records, olds)| {
            for (root, old) in roots.iter_mut().zip(&*olds) {
                root.obey(&old.intent());
                root.advance();
                root.place = old.motion().root;
                root.slope = if thinks { slope(stage, root) } else { root.slope };
            }
            Gait::advance::<R>(stage, catalogue, gaits, roots, records);
            for (((gait, root), record), old) in gaits.iter_mut().zip(&*roots).zip(records).zip(olds) {
                let (intent, tuck) = (old.intent(), Record::bearings::<f32>(&[*old]).tuck);
                let obstacles = stage.obstacles.on(root.storey);
                let wall = obstacles
                    .near(root.place.position, UNDERFOOT)
                    .min_by(|one, other| one.1.distance.total_cmp(&other.1.distance));
                let dodge =
                    wall.map_or(Vec2::ZERO, |(&wall, _)| gait.dodge(stage, std::iter::empty(), Some(wall)));
                gait.direct(
                    stage,
                    old.id,
                    Direction {
                        gesture: intent.asked(),
                        seat: intent.seat(),
                        tuck,
                        dodge,
                        ..Direction::default()
                    },
                );
                record.follow(old);
                *old = *record;
            }
        });
    }
}

fn entering(record: &Record) -> Root {
    let mut root = Root { place: record.motion().root, ..Root::default() };
    root.obey(&record.intent());
    // One who has yet to think goes as it was sent in.
    let sensed = Vec2::new(0.0, record.sense("own_speed"));
    root.velocity = Spring::at_rest(if record.sense("pace") == 0.0 { root.goal_velocity } else { sensed });
    root
}

fn slope(stage: &Stage, root: &Root) -> Vec2 {
    match stage.venue.as_ref().zip(stage.edges.as_ref()) {
        Some((venue, edges)) => survey(venue, edges, root, Vec2::from_yaw(root.place.yaw)).0,
        None => stage.terrain.slope(root.place.position),
    }
}
