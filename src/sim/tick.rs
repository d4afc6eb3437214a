//! A live crowd.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::kept::Kept;
use super::locomotion::{Catalogue, Gait, RUN_UP};
use super::planting::{PlantAll, plant};
use super::prompter::{Between, Prompter};
use super::root::Root;
use super::steering::{Impression, SHARE, Steering, Thinker};
use super::stopwatch::{Pass, Stopwatch};
use super::tasks::Task;
use super::traffic::Traffic;
use crate::anim::feet::Planter;
use crate::error::Result;
use crate::frame::{BLOCK, Frame, Intent, Record};
use crate::math::{Kernel, Lanes, Real, Vec2, Vec3, Width, enter, prefetch};
use crate::stage::{Directive, Scenario, Stage};

/// The simulation. It runs on the current rayon pool, and gives the same bits on any number of threads and lanes.
pub struct Crowd {
    pub width: Width,
    pub stopwatch: Stopwatch,
    scenario: Arc<Scenario>,
    catalogue: Catalogue,
    traffic: Traffic,
    prompter: Prompter,
    /// These three have an entry for each of the traffic. Even a hidden walker's brain senses what its body does.
    gaits: Vec<Gait>,
    planters: Vec<Planter>,
    everyone: Frame,
    /// The frame without those who are hidden, if the cast has any.
    shown: Option<Frame>,
}

impl Crowd {
    /// A crowd at frame 0.
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self::at_width(scenario, Width::Widest)
    }

    pub fn at_width(scenario: Arc<Scenario>, width: Width) -> Self {
        Self::begin(scenario, None, width)
    }

    /// Those of a retake who are simulated, among those who are `kept`. One who is resumed is in its frames from that
    /// of its last old record on, with its feet planted as if it had just entered.
    pub fn among(scenario: Arc<Scenario>, kept: Arc<Kept>) -> Self {
        Self::begin(scenario, Some(kept), Width::Widest)
    }

    fn begin(scenario: Arc<Scenario>, kept: Option<Arc<Kept>>, width: Width) -> Self {
        let (stage, warm_up) = (&scenario.stage, scenario.scene.warm_up_ticks());
        // Only the end of a warm-up needs bodies.
        let embodied = warm_up.min(RUN_UP);
        let mut traffic = Traffic::among(&scenario, kept);
        (embodied..warm_up).for_each(|_| _ = traffic.tick_at(width, &scenario));
        traffic.active.forget();
        let (stopwatch, prompter, gaits, planters, everyone) = Default::default();
        let shown = stage.cast.iter().any(|member| member.hidden).then(Frame::default);
        let catalogue = Catalogue::new(&stage.sets);
        let mut crowd = Self {
            width,
            stopwatch,
            scenario,
            catalogue,
            traffic,
            prompter,
            gaits,
            planters,
            everyone,
            shown,
        };
        crowd.embody(&[]);
        if embodied == 0 {
            crowd.move_bodies::<f32>();
        }
        (0..embodied).for_each(|_| width.run(Tick(&mut crowd)));
        // Planting begins at frame 0, as it must when it is replayed from a run.
        let (stage, Self { planters, everyone, .. }) = (&crowd.scenario.stage.clone(), &mut crowd);
        planters.fill(Planter::new(stage.feet));
        width.run(PlantAll { stage, planters, records: &mut everyone.records });
        crowd.resume();
        crowd.show();
        crowd
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.scenario.stage
    }

    pub fn frame(&self) -> &Frame {
        self.shown.as_ref().unwrap_or(&self.everyone)
    }

    /// Copies it first, if others share it.
    pub fn stage_mut(&mut self) -> &mut Stage {
        Arc::make_mut(&mut self.scenario).stage_mut()
    }

    /// What gives the same frames again.
    pub fn afresh(&self) -> Arc<Scenario> {
        self.prompter.afresh(&self.scenario)
    }

    /// Adds a walker to a `group`, and returns its id. It enters once there is room.
    pub fn add(&mut self, group: &str, at: Vec3) -> Result<u32> {
        let (prompter, mut between) = self.between();
        prompter.add(&mut between, group, at)
    }

    pub fn direct(&mut self, directive: Directive) -> Result<()> {
        let (prompter, mut between) = self.between();
        prompter.give(&mut between, directive)
    }

    fn between(&mut self) -> (&mut Prompter, Between<'_>) {
        (
            &mut self.prompter,
            Between { scenario: &mut self.scenario, traffic: &mut self.traffic, frame: self.everyone.index },
        )
    }

    /// Moves on by one frame.
    pub fn tick(&mut self) {
        let (prompter, mut between) = self.between();
        prompter.replay(&mut between);
        self.everyone.index += 1;
        // Waking the pool takes as long as ticking dozens of walkers, so that is done once for all the passes.
        rayon::scope(|_| self.width.run(Tick(self)));
        self.resume();
        self.show();
    }

    /// Gives newcomers a body and a record, and takes away those of walkers who have left. Some may be `resumed`.
    fn embody(&mut self, resumed: &[Record]) {
        let (scenario, catalogue, Traffic { active, steering, tasks, now, .. }) =
            (&*self.scenario, &self.catalogue, &self.traffic);
        let stage = &*scenario.stage;
        let slot = |id| active.ids().partition_point(|&other| other < id);
        active.follow(&mut self.gaits, |id| {
            let (member, root) = (stage.member(id), &steering.roots[slot(id)]);
            let seat = steering.thinkers[slot(id)].mind.direction(scenario).seat;
            match Record::find(resumed, id) {
                Some(record) => Gait::resumed(stage, catalogue, root, record),
                None => Gait::entering(stage, catalogue, member, root, seat, member.due.is_some()),
            }
        });
        active.follow(&mut self.planters, |_| Planter::new(stage.feet));
        active.follow(&mut self.everyone.records, |id| {
            let mut record = Record::new(id);
            let thought = (&steering.thinkers[slot(id)], &tasks[slot(id)], &steering.roots[slot(id)]);
            note_thought(scenario, &mut record, thought, *now);
            Record::find(resumed, id).copied().unwrap_or(record)
        });
    }

    /// Takes in those of a retake whose last old record is of this frame.
    fn resume(&mut self) {
        let Some(kept) = self.traffic.steering.foreknowledge.as_ref().map(|known| known.kept.clone()) else {
            return;
        };
        let due = kept.resumed.iter().filter(|(frame, _)| *frame == self.everyone.index);
        let records: Vec<Record> = due.map(|&(_, record)| record).collect();
        if !records.is_empty() {
            self.traffic.resume(&self.scenario, &kept, &records);
            self.embody(&records);
        }
    }

    /// Has those who have just thought look where they put their feet, and records their senses. It comes before anyone
    /// leaves, while the slots that they saw still hold.
    fn take_impressions<R: Real>(&mut self) {
        let (stage, gaits, stopwatch) = (&*self.scenario.stage, &self.gaits, &self.stopwatch);
        let Steering { thinkers, impressions, .. } = &mut self.traffic.steering;
        let shares =
            (thinkers.par_chunks_mut(SHARE), self.everyone.records.par_chunks_mut(SHARE), &*impressions);
        shares.into_par_iter().with_min_len(2).for_each(|(thinkers, records, impressions)| {
            stopwatch.time(Pass::Avoid, || {
                for Impression { slot, senses, underfoot } in impressions {
                    let (place, close, wall) = (*slot as usize % SHARE, &underfoot.close, underfoot.wall);
                    let others = close.iter().map(|&slot| &gaits[slot as usize]);
                    let is_free = close.is_empty() && wall.is_none();
                    thinkers[place].mind.dodge =
                        if is_free { Vec2::ZERO } else { gaits[*slot as usize].dodge(stage, others, wall) };
                    enter!(R, records[place].set_senses::<R>(senses.numbers()));
                }
            });
        });
    }

    /// Poses and then plants one block after another, while its records and its ground are still in the cache.
    fn move_bodies<R: Real>(&mut self) {
        let (stage, catalogue, stopwatch) = (&*self.scenario.stage, &self.catalogue, &self.stopwatch);
        let Traffic { tasks, now, steering: Steering { roots, thinkers, actions, schedule, .. }, .. } =
            &mut self.traffic;
        let scenario = &*self.scenario;
        let blocks = (
            self.gaits.par_chunks_mut(BLOCK),
            self.planters.par_chunks_mut(BLOCK),
            self.everyone.records.par_chunks_mut(BLOCK),
            actions.par_chunks_mut(BLOCK),
            roots.par_chunks(BLOCK),
        );
        blocks.into_par_iter().enumerate().for_each(|(block, (gaits, planters, records, actions, roots))| {
            stopwatch.time(Pass::Pose, || {
                let thought =
                    |place: usize| (&thinkers[block * BLOCK + place], &tasks[block * BLOCK + place]);
                schedule.due(block).for_each(|place| {
                    prefetch(thought(place).0);
                    prefetch(thought(place).1);
                    prefetch(&records[place].id);
                });
                Gait::advance::<R>(stage, catalogue, gaits, roots, records);
                for place in schedule.due(block) {
                    let (thinker, task) = thought(place);
                    gaits[place].direct(stage, task.id, thinker.mind.direction(scenario));
                    note_thought(scenario, &mut records[place], (thinker, task, &roots[place]), *now);
                }
                schedule.next(block).for_each(|place| actions[place] = records[place].action());
            });
            stopwatch.time(Pass::Plant, || {
                let physiques: ArrayVec<_, BLOCK> = gaits.iter().map(Gait::physique).collect();
                plant::<R>(stage, &physiques, planters, records);
            });
        });
    }

    fn show(&mut self) {
        if let Some(shown) = &mut self.shown {
            shown.index = self.everyone.index;
            shown.records.clear();
            shown.records.extend(
                self.everyone.records.iter().filter(|record| !self.scenario.stage.member(record.id).hidden),
            );
        }
    }
}

struct Tick<'a>(&'a mut Crowd);

impl Kernel for Tick<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self(crowd) = self;
        crowd.traffic.steering.tick::<R>(&crowd.scenario, &crowd.traffic.tasks, &crowd.stopwatch);
        crowd.take_impressions::<R>();
        if crowd.traffic.keep(&crowd.scenario, &crowd.stopwatch) {
            crowd.stopwatch.clone().time(Pass::Keep, || crowd.embody(&[]));
        }
        crowd.move_bodies::<R>();
    }
}

/// Fills in the parts of a record, beside its senses, that change only when the walker thinks.
fn note_thought(
    scenario: &Scenario,
    record: &mut Record,
    (thinker, task, root): (&Thinker, &Task, &Root),
    now: f32,
) {
    let asked =
        thinker.mind.asked().map(|(clip, is_upper)| (clip + 1) as f32 * if is_upper { -1.0 } else { 1.0 });
    record.set_intent(Intent {
        velocity: root.goal_velocity,
        turn_rate: root.goal_turn_rate,
        inertia: root.inertia,
        storey: root.storey,
        gesture: asked.unwrap_or(0.0),
        progress: task.progress(scenario, thinker.mind.sitter.seat, now),
    });
    record.set_tint(thinker.mind.expression.tint);
    record.set_purpose(task.purpose());
}
