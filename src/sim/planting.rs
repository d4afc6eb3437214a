//! The last pass of a tick: each walker's pelvis and legs, from its motion alone.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use crate::anim::feet::{Animation, Body, FeetMode, Plant, Planter};
use crate::anim::{ActionSet, FootTrack, Ground, Key, Layer, Layers, LegShape, Side, track_ahead};
use crate::frame::{ActiveSet, BLOCK, Batch, Frame, Motion, PACKS, Record, room};
use crate::math::{
    Kernel, Lanes, Mask, Real, Transform, WIDEST, Width, enter, inlined, prefetch_ahead, ramp,
};
use crate::stage::{Member, Stage};

/// The radians by which feet that dangle tip down, and the metres over which they come to.
const DROOP: (f32, f32) = (0.3, 0.08);

/// All that planting needs of a [`Member`]. A live crowd has it at hand, and need not fetch the cast.
#[derive(Clone, Copy, Debug)]
pub struct Physique {
    pub set: usize,
    pub scale: f32,
}

impl Physique {
    pub fn of(member: &Member) -> Self {
        Self { set: member.set, scale: member.scale }
    }
}

/// The state of every walker's feet, for planting frames that come from elsewhere.
///
/// It reads motions as they are recorded, so applied to a run's frames it gives the bits of a live crowd.
#[derive(Clone, Debug)]
pub struct Planting {
    mode: FeetMode,
    active: ActiveSet,
    planters: Vec<Planter>,
}

impl Planting {
    pub fn new(mode: FeetMode) -> Self {
        Self { mode, active: ActiveSet::default(), planters: Vec::new() }
    }

    /// Solves the body of every record. Frames must come in order.
    pub fn apply(&mut self, stage: &Stage, frame: &mut Frame) {
        self.active.update(frame.ids());
        self.active.follow(&mut self.planters, |_| Planter::new(self.mode));
        Width::Widest.run(PlantAll { stage, planters: &mut self.planters, records: &mut frame.records });
    }
}

/// [`plant`], on every thread.
pub(super) struct PlantAll<'a> {
    pub stage: &'a Stage,
    pub planters: &'a mut [Planter],
    pub records: &'a mut [Record],
}

impl Kernel for PlantAll<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let blocks = self.planters.par_chunks_mut(BLOCK).zip(self.records.par_chunks_mut(BLOCK));
        blocks.for_each(|(planters, records)| {
            let physiques: ArrayVec<_, BLOCK> =
                records.iter().map(|record| Physique::of(self.stage.member(record.id))).collect();
            plant::<R>(self.stage, &physiques, planters, records);
        });
    }
}

/// Solves the bodies of `records`, each with its own of `physiques` and of `planters`, which are all of one mode.
pub fn plant<R: Real>(
    stage: &Stage,
    physiques: &[Physique],
    planters: &mut [Planter],
    records: &mut [Record],
) {
    if planters.first().and_then(Planter::ours).is_some() {
        let group = PACKS * R::WIDTH;
        let groups = physiques.chunks(group).zip(planters.chunks_mut(group)).zip(records.chunks_mut(group));
        return groups.for_each(|((physiques, planters), records)| {
            plant_packs::<R>(stage, physiques, planters, records)
        });
    }
    // The other modes are there to be compared with, and take one walker at a time.
    for ((&physique, planter), record) in physiques.iter().zip(planters).zip(records) {
        let animation = animate_one(stage, physique, record);
        record.set_body(match stage.venue {
            Some(_) => planter.plant(&animation, &stage.ground_near(record.climb().floor)),
            None => planter.plant(&animation, &stage.terrain),
        });
    }
}

fn plant_packs<R: Real>(
    stage: &Stage,
    physiques: &[Physique],
    planters: &mut [Planter],
    records: &mut [Record],
) {
    let (mut animations, mut plants, mut feet, mut legs) =
        (Batch::new(), Batch::new(), Batch::new(), Batch::new());
    for ((physiques, planters), records) in
        physiques.chunks(R::WIDTH).zip(planters.chunks(R::WIDTH)).zip(records.chunks(R::WIDTH))
    {
        let physiques = R::per_lane(|lane| physiques[lane.min(physiques.len() - 1)]);
        prefetch_ahead(planters, BLOCK);
        enter!(R, animations.push(animate::<R>(stage, &physiques, records)));
    }
    for ((planters, records), animation) in
        planters.chunks(R::WIDTH).zip(records.chunks(R::WIDTH)).zip(&animations)
    {
        enter!(R, {
            let plant = room::<Plant<R>>(&mut plants);
            plant.load(planters, |planter| planter.ours().expect("all have one mode"));
            feet.push(match stage.edges {
                Some(_) => enter!(R, plant.place_feet_on(animation, &Record::climbs(records).feet)),
                None => plant.place_feet(animation, &stage.terrain),
            });
        });
    }
    for (pack, (plant, records)) in plants.iter_mut().zip(records.chunks(R::WIDTH)).enumerate() {
        records.iter().for_each(|record| record.prefetch(BLOCK));
        enter!(R, legs.push(plant.fit_legs(&animations[pack], &feet[pack])));
    }
    for (pack, (planters, records)) in
        planters.chunks_mut(R::WIDTH).zip(records.chunks_mut(R::WIDTH)).enumerate()
    {
        enter!(R, {
            Record::set_bodies(records, plants[pack].bend_knees(&animations[pack], &legs[pack]));
            plants[pack].scatter(planters.iter_mut().filter_map(Planter::ours_mut));
        });
    }
}

/// The body before inverse kinematics.
pub fn unplanted(stage: &Stage, record: &Record) -> Body {
    animations::<f32>(stage, std::slice::from_ref(record)).body()
}

/// What planting is given for a `pack` of records.
#[inline(always)]
pub fn animations<R: Real>(stage: &Stage, pack: &[Record]) -> Animation<R> {
    animate(stage, &R::per_lane(|lane| Physique::of(stage.member(pack[lane.min(pack.len() - 1)].id))), pack)
}

fn animate_one(stage: &Stage, physique: Physique, record: &Record) -> Animation {
    animate(stage, &[physique; WIDEST], std::slice::from_ref(record))
}

/// Blends the lower body of the walker in each lane, sizes it, leans it and stands it on the ground.
#[inline(always)]
fn animate<R: Real>(stage: &Stage, physiques: &[Physique; WIDEST], pack: &[Record]) -> Animation<R> {
    let motion = &Record::motions::<R>(pack);
    let (sets, scale) =
        (R::per_lane(|lane| &stage.sets[physiques[lane].set]), R::from_fn(|lane| physiques[lane].scale));
    let (layers, mut keys) = (Layers::of(sets, &motion.layers), [[Key::ZERO]; WIDEST]);
    for (lane, key) in keys[..R::WIDTH].iter_mut().enumerate() {
        layers.sum::<R, _>(lane, |clip| &clip.keys, key);
    }
    let Key { pelvis, mut legs, mut feet, .. } = Key::<R>::gather(&keys, |[key]| key).normalized();
    let step = motion.step();
    if (motion.flights[0] + motion.flights[1]).above(0.0).any() {
        read_ahead(sets, motion, step.leads(), &mut feet);
    }
    // The legs have no part in a forward lean.
    let upright = motion.lean.pelvis_tilt().inverse();
    for (leg, track) in legs.iter_mut().zip(&mut feet) {
        (leg.hip, track.air) = (upright * leg.hip, track.air * scale);
    }
    let mut position = pelvis.position * scale;
    let floor = if stage.edges.is_some() {
        Record::climbs::<R>(pack).floor
    } else {
        stage.terrain.height(motion.root.position)
    };
    position.y = position.y + floor - motion.shift[1];
    position.z = position.z + motion.shift[0];
    position.x = position.x + motion.shift[2];
    if motion.dangle.above(0.0).any() {
        let drooping = ramp(motion.dangle, 0.0, DROOP.1) * DROOP.0;
        feet = [
            FootTrack { pitch: feet[0].pitch + drooping, ..feet[0] },
            FootTrack { pitch: feet[1].pitch + drooping, ..feet[1] },
        ];
    }
    Animation {
        root: motion.root,
        shape: LegShape::<R>::fetch(|lane| &sets[lane].rig.leg).scaled(scale),
        pelvis: Transform { position, rotation: motion.lean.pelvis(pelvis.rotation) },
        legs,
        tracks: feet,
        footings: motion.footings,
        landing_room: motion.landing_room,
        slowness: motion.slowness,
        dangle: motion.dangle,
        landing_knee: step.landing_knee(),
        swings: step.swings(),
    }
}

/// Replaces the tracks of feet that lift early, as runners' do.
#[inline(always)]
fn read_ahead<R: Real>(
    sets: [&ActionSet; WIDEST],
    motion: &Motion<R>,
    leads: [R; 2],
    feet: &mut [FootTrack<R>; 2],
) {
    let layers = motion.layers.map(inlined!(|layer: Layer<R>| {
        (R::from_whole::<usize>(layer.clip).indices(), layer.time.to_lanes(), layer.weight.to_lanes())
    }));
    for ((side, lead), foot) in Side::BOTH.into_iter().zip(leads).zip(feet) {
        let (mut tracks, leads) = (foot.spread(), lead.to_lanes());
        for lane in (0..R::WIDTH).filter(|&lane| leads[lane] > 0.0) {
            let own = layers.map(|(clip, time, weight)| Layer {
                clip: clip[lane] as usize,
                time: time[lane],
                weight: weight[lane],
            });
            tracks[lane] = track_ahead(sets[lane], &own, side, leads[lane]);
        }
        *foot = FootTrack::gather(&tracks, |track| track);
    }
}
