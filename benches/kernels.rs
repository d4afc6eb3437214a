//! The kernels of a tick, one lane wide and at the widest, on one thread and on walkers that fit in the cache.
//!
//! `cargo bench --bench kernels --no-default-features`

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use surefoot::internal::anim::Ground;
use surefoot::internal::anim::feet::{FeetMode, Planter};
use surefoot::internal::brain::{Decision, Senses};
use surefoot::internal::frame::{Record, world_poses};
use surefoot::internal::math::{Kernel, Lanes, Real, Transform, Vec2, Width};
use surefoot::internal::scene::{Overrides, Scene};
use surefoot::internal::sim::{Catalogue, Crowd, Gait, Physique, Root, plant};
use surefoot::internal::stage::Scenario;

const WALKERS: u32 = 256;

#[derive(Clone, Copy, Debug)]
enum Job {
    Height,
    Brain,
    Gait,
    Plant,
}

/// A crowd's state, taken apart so that each kernel can be run alone.
struct Parts {
    scenario: Arc<Scenario>,
    catalogue: Catalogue,
    roots: Vec<Root>,
    senses: Vec<Senses>,
    gaits: Vec<Gait>,
    physiques: Vec<Physique>,
    planters: Vec<Planter>,
    records: Vec<Record>,
}

impl Parts {
    fn of(crowd: &Crowd) -> Self {
        let (stage, records) = (crowd.stage().clone(), crowd.frame().records.clone());
        let catalogue = Catalogue::new(&stage.sets);
        let roots: Vec<_> = stage.cast.iter().map(|member| Root::new(member.start, member.pace)).collect();
        let walkers = stage.cast.iter().zip(&roots);
        let gaits = walkers
            .map(|(member, root)| Gait::new(&stage, &catalogue, member, root, member.temperament))
            .collect();
        let senses = records.iter().map(|record| bytemuck::cast(record.senses())).collect();
        let physiques = stage.cast.iter().map(Physique::of).collect();
        let planters = vec![Planter::new(FeetMode::Plant); records.len()];
        Self {
            scenario: crowd.scenario().clone(),
            catalogue,
            roots,
            senses,
            gaits,
            physiques,
            planters,
            records,
        }
    }
}

struct Run<'a>(Job, &'a mut Parts);

impl Kernel for Run<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Parts { scenario, catalogue, roots, senses, gaits, physiques, planters, records } = self.1;
        let stage = &*scenario.stage;
        match self.0 {
            Job::Height => roots.chunks(R::WIDTH).for_each(|pack| {
                R::enter(
                    #[inline(always)]
                    || black_box(stage.terrain.height(Vec2::<R>::gather(pack, |root| &root.place.position))),
                );
            }),
            Job::Brain => senses.chunks(R::WIDTH).for_each(|pack| {
                let mut decisions = Lanes::splat(Decision::default().0);
                let senses = R::enter(
                    #[inline(always)]
                    || Senses::<R>::gather(pack, |senses| senses),
                );
                scenario.brains[0].think_for(&senses, &mut decisions);
                black_box(decisions);
            }),
            Job::Gait => Gait::advance::<R>(stage, catalogue, gaits, roots, records),
            Job::Plant => plant::<R>(stage, physiques, planters, records),
        }
    }
}

fn kernels(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let overrides = Overrides { agents: Some(WALKERS), ..Overrides::default() };
    let scenario = Arc::new(Scenario::load(Scene::load("waves").unwrap().with(overrides).unwrap()).unwrap());
    for width in [Width::One, Width::Widest] {
        let mut group = criterion.benchmark_group(format!("{width:?}"));
        group.throughput(Throughput::Elements(WALKERS.into()));
        let mut crowd = Crowd::new(scenario.clone());
        let (mut parts, mut joints) = (Parts::of(&crowd), Vec::<Transform>::new());
        for job in [Job::Height, Job::Brain, Job::Gait, Job::Plant] {
            group.bench_function(format!("{job:?}"), |bencher| {
                bencher.iter(|| width.run(Run(job, &mut parts)))
            });
        }
        group.bench_function("Joints", |bencher| {
            bencher.iter(|| world_poses(&scenario.stage, &parts.records, width, &mut joints))
        });
        crowd.width = width;
        group.bench_function("Tick", |bencher| bencher.iter(|| crowd.tick()));
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
