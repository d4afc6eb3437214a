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
use super::container::chunk::Donor;
use super::reader::Reader;
use crate::error::Result;
use crate::frame::{Frame, Record};
use crate::sim::{Crowd, Kept, Path, Planting, Recasting, THINK_PERIOD};
use crate::stage::{Fate, Scenario, Stage};

pub struct Retake {
    old: Reader,
    /// For each walker of the old take, its id in this one.
    ids: Vec<Option<u32>>,
    /// And the other way, for those who are kept.
    kept: Vec<Option<u32>>,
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
        let mut kept = vec![None; stage.cast.len()];
        for (old_id, id) in (0..).zip(&ids).filter_map(|(old_id, id)| Some((old_id, (*id)?))) {
            kept[id as usize] = (stage.fate(id) == Fate::Kept).then_some(old_id);
        }
        Self { old, ids, kept, simulation, stage, crowd: None, recasting, planting, frame: Frame::default() }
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

    pub fn donor(&self) -> Option<Donor<'_>> {
        Some((self.old.chunk().filter(|_| self.stage.feet == self.old.stage.feet)?, &self.kept))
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
        // Records are large, so each is replaced where it lies.
        let simulated = self.crowd.as_ref().map_or(&[][..], |crowd| &crowd.frame().records);
        let stays = |&id: &u32| is_old(id) || Record::find(simulated, id).is_some();
        let (records, ids) = (&mut self.frame.records, &self.ids);
        records.retain_mut(|record| ids[record.id as usize].filter(stays).map(|id| record.id = id).is_some());
        records.sort_unstable_by_key(|record| record.id);
        simulated.iter().filter(|record| !is_old(record.id)).for_each(|record| put(records, record));
        remake(
            &mut self.frame,
            |id| stage.fate(id) == Fate::Recast,
            |some| self.recasting.apply(stage, some),
        );
        let is_replanted = |id| stage.fate(id) != Fate::Kept || stage.feet != self.old.stage.feet;
        remake(&mut self.frame, is_replanted, |some| self.planting.apply(stage, some));
        Ok(&self.frame)
    }
}

/// Has some of a `frame` made anew, as a frame of their own.
fn remake(frame: &mut Frame, is_chosen: impl Fn(u32) -> bool, make: impl FnOnce(&mut Frame)) {
    let records = frame.records.iter().filter(|record| is_chosen(record.id)).copied().collect();
    let mut some = Frame { index: frame.index, records };
    make(&mut some);
    some.records.iter().for_each(|record| put(&mut frame.records, record));
}

fn put(records: &mut Vec<Record>, record: &Record) {
    match records.binary_search_by_key(&record.id, |other| other.id) {
        Ok(slot) => records[slot] = *record,
        Err(slot) => records.insert(slot, *record),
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
