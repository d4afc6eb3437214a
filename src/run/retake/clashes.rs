//! Where a retake has bodies meet that did not.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::{Vec2, Vec3};
use crate::sim::{Crowd, Kept, Path, THINK_PERIOD};
use crate::stage::{Fate, Girth, Member, Occupancy, Scenario, Stage};

/// Metres between roots under which two who pass have walked into each other.
const COLLIDING: f32 = 0.33;
/// Metres by which new bodies must overlap more than the old ones did.
const GRAZE: f32 = 0.02;

/// The worst moment of two walkers.
#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub id: u32,
    pub other: u32,
    pub frame: u32,
    pub at: Vec3,
    pub metres: f32,
}

#[derive(Default)]
struct Clashes(BTreeMap<[u32; 2], Clash>);

impl Clashes {
    fn add(&mut self, clash: Clash) {
        let worst = self.0.entry([clash.id.min(clash.other), clash.id.max(clash.other)]).or_insert(clash);
        *worst = if clash.metres < worst.metres { clash } else { *worst };
    }
}

/// Simulates a retake, to find those of it who cannot avoid someone who is `kept`.
pub fn rehearse(scenario: &Arc<Scenario>, kept: &Arc<Kept>) -> Vec<Clash> {
    let (stage, mut clashes) = (&scenario.stage, Clashes::default());
    if kept.paths.iter().all(|path| path.points.is_empty()) {
        return Vec::new();
    }
    let mut crowd = Crowd::among(scenario.clone(), kept.clone());
    for frame in 0..stage.frames() {
        if frame.is_multiple_of(THINK_PERIOD / 2) {
            let mut simulated = Occupancy::default();
            let is_new = |id: u32| !matches!(stage.fate(id), Fate::Resumed(last) if frame <= last);
            for record in crowd.frame().records.iter().filter(|record| is_new(record.id)) {
                simulated.take(record.motion().root.position.at_height(record.intent().storey), record.id);
            }
            for (other, point) in kept.about(frame as f32, 0.0) {
                for (at, id) in simulated.all_within(point.body(), COLLIDING).filter(|&(_, id)| id != other) {
                    clashes.add(Clash { id, other, frame, at, metres: (at - point.body()).flat().length() });
                }
            }
        }
        crowd.tick();
    }
    clashes.0.into_values().collect()
}

/// Among those who keep their `paths` on a `stage`, and were these `selves` on an `old` one.
pub fn of_new_bodies(old: &Stage, selves: &[Option<&Member>], stage: &Stage, paths: &[Path]) -> Vec<Clash> {
    if !stage.fates.contains(&Fate::Recast) {
        return Vec::new();
    }
    let girths = [old, stage].map(|stage| stage.sets.iter().map(Girth::of).collect::<Vec<_>>());
    let girth = |take: usize, member: &Member| girths[take][member.set].scaled(member.scale);
    let bodies: Vec<[Girth; 2]> = stage
        .cast
        .iter()
        .zip(selves)
        .map(|(member, own)| [own.map_or(girth(1, member), |own| girth(0, own)), girth(1, member)])
        .collect();
    let (reach, mut clashes) =
        (2.0 * bodies.iter().map(|[_, own]| own.width).fold(0.0, f32::max), Clashes::default());
    for frame in (0..stage.frames()).step_by(THINK_PERIOD as usize) {
        let mut taken = Occupancy::default();
        let point = |id: u32| paths[id as usize].at(frame as f32).map(|(point, _)| point);
        for (id, own) in (0..paths.len() as u32).filter_map(|id| Some((id, point(id)?))) {
            for (other, theirs) in
                taken.all_within(own.body(), reach).filter_map(|(_, other)| Some((other, point(other)?)))
            {
                let way = (theirs.body() - own.body()).flat();
                let [was, is] = [0, 1].map(|take| {
                    let [one, two] = [(id, own), (other, theirs)].map(|(id, point)| {
                        bodies[id as usize][take].towards(Vec2::from_yaw(point.place.yaw), way.normalized())
                    });
                    one + two - way.length()
                });
                if is > was.max(0.0) + GRAZE {
                    clashes.add(Clash { id: other, other: id, frame, at: own.body(), metres: way.length() });
                }
            }
            taken.take(own.body(), id);
        }
    }
    clashes.0.into_values().collect()
}
