//! A take that is made from an older one: some walkers are copied, some get new bodies, and the rest are simulated
//! among them.
//!
//! All that it reads of the older take is also in the new one, so a retake can be verified from its own file.

mod changes;
mod clashes;
mod plan;
mod report;

use std::sync::Arc;

pub use self::plan::{plan, plan_recast};
pub use self::report::Report;
use super::reader::Reader;
use crate::error::Result;
use crate::frame::{Frame, Record};
use crate::sim::{Crowd, Kept, Path, Planting, Recasting, THINK_PERIOD};
use crate::stage::{Fate, Scenario, Stage};

pub struct Retake {
    old: Reader,
    /// For each walker of the old take, its id in this one.
    ids: Vec<Option<u32>>,
    /// What the crowd is made from. A run that is only recast has none.
    simulation: Option<(Arc<Scenario>, Arc<Kept>)>,
    pub stage: Arc<Stage>,
    crowd: Option<Crowd>,
    recasting: Recasting,
    planting: Planting,
    /// The old frame, and then the new one.
    frame: Frame,
}

impl Retake {
    fn new(
        old: Reader,
        ids: Vec<Option<u32>>,
        stage: Arc<Stage>,
        simulation: Option<(Arc<Scenario>, Arc<Kept>)>,
    ) -> Self {
        let (recasting, planting) = (Recasting::new(&stage), Planting::new(stage.feet));
        Self { old, ids, simulation, stage, crowd: None, recasting, planting, frame: Frame::default() }
    }

    /// The one that gave a `run`, made again from what that kept.
    pub fn again(mut run: Reader, scenario: Arc<Scenario>) -> Result<Self> {
        let (stage, ids) =
            (scenario.stage.clone(), (0..run.stage.cast.len() as u32).map(Some).collect::<Vec<_>>());
        let paths = paths(&mut run, scenario.scene.warm_up_ticks())?;
        let kept = kept(&mut run, &ids, &stage, &paths)?;
        Ok(Self::new(run, ids, stage, Some((scenario, kept))))
    }

    pub fn scenario(&self) -> Option<&Arc<Scenario>> {
        self.simulation.as_ref().map(|(scenario, _)| scenario)
    }

    /// What makes it anew, on any thread.
    pub fn maker(&self) -> impl Fn() -> Result<Self> + Send + Sync + use<> {
        let (file, ids, stage, simulation) =
            (self.old.path.clone(), self.ids.clone(), self.stage.clone(), self.simulation.clone());
        move || Ok(Self::new(Reader::open(&file)?, ids.clone(), stage.clone(), simulation.clone()))
    }

    /// The take that it is made from.
    pub fn old(&self) -> &Reader {
        &self.old
    }

    /// Frames must be asked for in order, from frame 0.
    pub fn frame(&mut self, index: u32) -> Result<&Frame> {
        let stage = &*self.stage;
        if index == 0 {
            (self.recasting, self.planting) = (Recasting::new(stage), Planting::new(stage.feet));
            self.crowd = self
                .simulation
                .clone()
                .filter(|_| stage.fates.iter().any(|&fate| fate > Fate::Recast))
                .map(|(scenario, kept)| Crowd::among(scenario, kept));
        } else {
            self.crowd.iter_mut().for_each(Crowd::tick);
        }
        if index < self.old.frames {
            self.old.fill(index, &mut self.frame)?;
        } else {
            self.frame = Frame { index, records: Vec::new() };
        }
        let is_old = |id: u32| match stage.fate(id) {
            Fate::Kept | Fate::Recast => !stage.member(id).hidden,
            Fate::Resumed(last) => index <= last,
            Fate::New => false,
        };
        let (records, ids) = (&mut self.frame.records, &self.ids);
        records.retain_mut(|record| {
            ids[record.id as usize].filter(|&id| is_old(id)).map(|id| record.id = id).is_some()
        });
        let mut anew = Frame {
            index,
            records: records.extract_if(.., |record| stage.fate(record.id) == Fate::Recast).collect(),
        };
        anew.records.sort_by_cached_key(|record| record.id);
        self.recasting.apply(stage, &mut anew);
        let is_replanted =
            |record: &mut Record| stage.fate(record.id) != Fate::Kept || stage.feet != self.old.stage.feet;
        anew.records.extend(records.extract_if(.., is_replanted));
        anew.records.extend(
            self.crowd.iter().flat_map(|crowd| &crowd.frame().records).filter(|record| !is_old(record.id)),
        );
        anew.records.sort_by_cached_key(|record| record.id);
        self.planting.apply(stage, &mut anew);
        records.append(&mut anew.records);
        records.sort_by_key(|record| record.id);
        Ok(&self.frame)
    }
}

/// Of each walker of a `run` that had so many ticks of warm-up.
fn paths(run: &mut Reader, warm_up: u32) -> Result<Vec<Path>> {
    let mut paths = vec![Path::default(); run.stage.cast.len()];
    let periods = (0..run.frames).filter(|frame| (warm_up + frame).is_multiple_of(THINK_PERIOD));
    run.skim(periods, |frame, record| paths[record.id as usize].push(frame, record))?;
    Ok(paths)
}

/// What those who are simulated on a `stage` know of an `old` take with these `paths`.
fn kept(old: &mut Reader, ids: &[Option<u32>], stage: &Stage, paths: &[Path]) -> Result<Arc<Kept>> {
    let (mut kept, mut resumed) =
        (Kept { paths: vec![Path::default(); stage.cast.len()], resumed: Vec::new() }, Vec::new());
    for ((old_id, path), id) in (0..).zip(paths).zip(ids) {
        let Some(id) = id.filter(|&id| stage.fate(id) != Fate::New && !stage.member(id).hidden) else {
            continue;
        };
        kept.paths[id as usize] = path.clone();
        if let Fate::Resumed(last) = stage.fate(id) {
            kept.paths[id as usize].cut(last);
            resumed
                .extend((last < old.frames && path.at(last as f32).is_some()).then_some((last, id, old_id)));
        }
    }
    resumed.sort();
    for (last, id, old_id) in resumed {
        kept.resumed.extend(old.record(last, old_id)?.map(|record| (last, Record { id, ..record })));
    }
    Ok(Arc::new(kept))
}
