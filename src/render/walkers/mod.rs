//! Walkers, from their records to their triangles.
//!
//! The processor uploads one posture for each walker and issues the same draws whatever is in view. The device
//! does the rest: `pose.wgsl` culls, picks levels and makes skinning matrices, and `lists.wgsl` fills in the draws.

mod batch;
mod costume;
mod culling;
mod figure;
mod inspect;
mod limits;
mod mannequin;
mod posture;
mod repertoire;
mod shaders;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rayon::prelude::*;

use self::batch::Batch;
use self::costume::Costume;
pub use self::culling::Culling;
pub use self::inspect::Census;
use self::limits::LEVELS;
pub use self::limits::PASSES;
use self::posture::{Actor, Posture};
use self::repertoire::Repertoire;
use self::shaders::Shaders;
use super::gpu::{Gpu, Output};
use super::moment::Moment;
use crate::anim::figure::Figure;
use crate::frame::Record;
use crate::stage::{Member, Stage};

pub struct WalkerPainter {
    shaders: Shaders,
    culling: wgpu::Buffer,
    troupes: Vec<Troupe>,
    /// For each id, its troupe, its batch there and its place in that batch's cast.
    seats: Vec<[u32; 3]>,
    postures: Vec<Posture>,
}

/// The walkers of one action set, who share a rig, and of one prop or none.
struct Troupe {
    set: usize,
    repertoire: Repertoire,
    costume: Costume,
    batches: Vec<Batch>,
}

impl WalkerPainter {
    /// `views` are the layouts of the first bind group in the camera's pass and in a shadow map's.
    pub fn new(gpu: &Gpu, stage: &Stage, views: [&wgpu::BindGroupLayout; 2], output: &Output) -> Self {
        let depth = stage.sets.iter().map(|set| repertoire::depth(&set.rig)).fold(1, usize::max);
        let shaders = Shaders::new(gpu, depth, views, output);
        let culling = gpu.blank_buffer(wgpu::BufferUsages::UNIFORM, size_of::<Culling>());
        let (mut troupes, mut seats) = (Vec::new(), vec![[0; 3]; stage.cast.len()]);
        let (plain, mut tailor) = (LazyCell::new(|| mannequin::pipelines(gpu, &shaders)), None);
        for (index, set) in stage.sets.iter().enumerate() {
            let mut sew = |own: &Figure| {
                tailor.get_or_insert_with(|| figure::Tailor::new(gpu, &shaders)).costume(&set.rig, own)
            };
            let mut carriers: BTreeMap<Option<usize>, Vec<&Member>> = BTreeMap::new();
            stage
                .cast
                .iter()
                .filter(|member| member.set == index)
                .for_each(|member| carriers.entry(member.prop).or_default().push(member));
            let props: Vec<_> =
                carriers.keys().map(|prop| prop.map(|prop| stage.props[prop].bound(set))).collect();
            let own =
                set.figure.as_deref().map_or_else(|| mannequin::costume(gpu, &set.rig, &plain), &mut sew);
            let repertoire = Repertoire::new(gpu, set, &shaders.repertoire_layout, &culling);
            for (members, prop) in carriers.values().zip(&props) {
                let costume = prop.iter().map(&mut sew).fold(own.clone(), Costume::with);
                let (troupe, mut batches) = (troupes.len() as u32, Vec::new());
                for (batch, members) in (0..).zip(members.chunks(Batch::limit(gpu, costume.joints))) {
                    (0..)
                        .zip(members)
                        .for_each(|(actor, member)| seats[member.id as usize] = [troupe, batch, actor]);
                    let cast: Vec<_> = members.iter().map(|member| Actor::new(member)).collect();
                    batches.push(Batch::new(gpu, &cast, &costume));
                }
                troupes.push(Troupe { set: index, repertoire: repertoire.clone(), costume, batches });
            }
        }
        drop((plain, tailor));
        Self { shaders, culling, troupes, seats, postures: Vec::new() }
    }

    pub fn upload(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        (moment, cut): (Moment, Option<f32>),
        mut culling: Culling,
    ) {
        (culling.share, culling.subject) = (moment.share, moment.subject_mark(stage));
        gpu.queue.write_buffer(&self.culling, 0, bytemuck::bytes_of(&culling));
        self.troupes
            .iter_mut()
            .flat_map(|troupe| &mut troupe.batches)
            .for_each(|batch| batch.present.clear());
        let is_shown = |(_, record): &(usize, &Record)| cut.is_none_or(|cut| record.stand(stage).y <= cut);
        for (index, record) in moment.records.iter().enumerate().filter(is_shown) {
            let [troupe, batch, _] = self.seats[record.id as usize];
            self.troupes[troupe as usize].batches[batch as usize].present.push(index);
        }
        for Troupe { set, repertoire, costume, batches } in &mut self.troupes {
            let set = &stage.sets[*set];
            for batch in batches.iter_mut().filter(|batch| !batch.present.is_empty()) {
                let walkers = batch.present.len();
                let posture = |slot: usize| {
                    let index = batch.present[slot % walkers];
                    let record = if slot < walkers { &moment.records[index] } else { moment.before(index) };
                    let [.., actor] = self.seats[record.id as usize];
                    Posture::new(record, stage.member(record.id), actor, set, &repertoire.clip_starts)
                };
                let slots = if moment.share < 1.0 { 2 * walkers } else { walkers };
                (0..slots)
                    .into_par_iter()
                    .with_min_len(1024)
                    .map(posture)
                    .collect_into_vec(&mut self.postures);
                batch.upload(gpu, &self.shaders, costume, &self.postures);
            }
        }
    }

    /// Culls and poses what was uploaded.
    pub fn compute(&self, encoder: &mut wgpu::CommandEncoder) {
        self.batches()
            .for_each(|(troupe, batch)| batch.compute(encoder, &self.shaders, &troupe.repertoire.group));
    }

    /// Draws the walkers of the pass with this `index`. The finest are the nearest, and go first to hide the rest.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, index: usize) {
        for level in 0..LEVELS {
            self.batches().for_each(|(troupe, batch)| batch.draw(pass, index, level, &troupe.costume));
        }
    }

    fn batches(&self) -> impl Iterator<Item = (&Troupe, &Batch)> {
        self.troupes.iter().flat_map(|troupe| troupe.batches.iter().map(move |batch| (troupe, batch)))
    }
}
