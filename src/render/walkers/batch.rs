//! As many walkers of one action set as the adapter's buffers can hold, from their records to their draws.

use wgpu::BufferUsages as Usage;
use wgpu::util::DrawIndexedIndirectArgs as Draw;

use super::costume::Costume;
use super::limits::{BLOCK, Entry, LEVELS, PASSES};
use super::posture::{Actor, Posture};
use super::shaders::Shaders;
use crate::render::gpu::Gpu;

const LISTS: usize = PASSES * LEVELS;
/// `Joint` in the shaders: the rows of a matrix.
pub type Joint = [[f32; 4]; 3];
/// `Sighting` in the shaders.
type Sighting = [u32; PASSES + 2];

/// `Batch` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Header {
    walkers: u32,
    capacity: u32,
    joints: u32,
    parts: u32,
    height: f32,
    reach: f32,
    padding: [u32; 2],
}

pub struct Batch {
    /// Those in the picture, as indices into its records.
    pub present: Vec<usize>,
    cast: wgpu::Buffer,
    header: wgpu::Buffer,
    /// For each list, one for each part of the costume.
    pub draws: wgpu::Buffer,
    /// Made for those present, who may be few of the cast, and grown with them.
    pub room: Option<Room>,
}

pub struct Room {
    capacity: usize,
    postures: wgpu::Buffer,
    pub joints: wgpu::Buffer,
    tallies: wgpu::Buffer,
    lists: wgpu::Buffer,
    pose_group: wgpu::BindGroup,
    lists_group: wgpu::BindGroup,
    skin_group: wgpu::BindGroup,
}

impl Batch {
    /// The most walkers of so many `joints` for whom no buffer is too large.
    pub fn limit(gpu: &Gpu, joints: usize) -> usize {
        let limits = gpu.device.limits();
        let largest = (joints * size_of::<Joint>()).max(2 * size_of::<Posture>());
        (limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize / largest).max(1)
    }

    pub fn new(gpu: &Gpu, cast: &[Actor], costume: &Costume) -> Self {
        let mut draws = vec![Draw::default(); LISTS * costume.most_parts()];
        for (list, draws) in draws.chunks_mut(costume.most_parts()).enumerate() {
            for (draw, part) in draws.iter_mut().zip(&costume.levels[list % LEVELS].parts) {
                (draw.first_index, draw.index_count) = (part.indices.start, part.indices.len() as u32);
            }
        }
        Self {
            present: Vec::new(),
            cast: gpu.buffer(Usage::STORAGE, cast),
            header: gpu.blank_buffer(Usage::UNIFORM, size_of::<Header>()),
            draws: gpu.buffer(Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC, &draws),
            room: None,
        }
    }

    /// `postures` are those of everyone present, and then perhaps theirs in the frame before.
    pub fn upload(&mut self, gpu: &Gpu, shaders: &Shaders, costume: &Costume, postures: &[Posture]) {
        let walkers = self.present.len();
        let room = self.room.take().filter(|room| room.capacity >= walkers).unwrap_or_else(|| {
            let capacity = walkers.next_power_of_two().min(self.cast.size() as usize / size_of::<Actor>());
            self.make_room(gpu, shaders, capacity.max(walkers), costume.joints)
        });
        let header = Header {
            walkers: walkers as u32,
            capacity: room.capacity as u32,
            joints: costume.joints as u32,
            parts: costume.most_parts() as u32,
            height: costume.height,
            reach: costume.reach,
            padding: [0; 2],
        };
        gpu.queue.write_buffer(&self.header, 0, bytemuck::bytes_of(&header));
        gpu.queue.write_buffer(&room.postures, 0, bytemuck::cast_slice(postures));
        self.room = Some(room);
    }

    fn make_room(&self, gpu: &Gpu, shaders: &Shaders, capacity: usize, joints: usize) -> Room {
        let buffer = |usage: Usage, bytes: usize| gpu.blank_buffer(Usage::STORAGE | usage, bytes);
        let postures = buffer(Usage::empty(), 2 * capacity * size_of::<Posture>());
        let joints = buffer(Usage::COPY_SRC, capacity * joints * size_of::<Joint>());
        let sightings = buffer(Usage::empty(), capacity * size_of::<Sighting>());
        let tallies = buffer(Usage::empty(), capacity.div_ceil(BLOCK) * LISTS * size_of::<u32>());
        let lists = buffer(Usage::VERTEX, LISTS * capacity * size_of::<Entry>());
        let bind = |layout: &wgpu::BindGroupLayout, buffers: &[&wgpu::Buffer]| {
            gpu.bind(layout, &buffers.iter().map(|buffer| buffer.as_entire_binding()).collect::<Vec<_>>())
        };
        let Self { header, cast, draws, .. } = self;
        Room {
            pose_group: bind(&shaders.pose_layout, &[header, cast, &postures, &joints, &sightings, &tallies]),
            lists_group: bind(&shaders.lists_layout, &[header, &sightings, &tallies, &lists, draws]),
            skin_group: bind(&shaders.skin_layout, &[header, cast, &joints, &sightings]),
            capacity,
            postures,
            joints,
            tallies,
            lists,
        }
    }

    /// None if nobody is present.
    fn occupied(&self) -> Option<&Room> {
        self.room.as_ref().filter(|_| !self.present.is_empty())
    }

    /// Culls, poses and lists the walkers. `repertoire` is their action set's.
    pub fn compute(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        shaders: &Shaders,
        repertoire: &wgpu::BindGroup,
    ) {
        let Some(room) = self.occupied() else { return };
        encoder.clear_buffer(&room.tallies, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&shaders.pose);
        pass.set_bind_group(0, repertoire, &[]);
        pass.set_bind_group(1, &room.pose_group, &[]);
        pass.dispatch_workgroups(self.present.len().div_ceil(64) as u32, 1, 1);
        pass.set_pipeline(&shaders.lists);
        pass.set_bind_group(0, &room.lists_group, &[]);
        pass.dispatch_workgroups(self.present.len().div_ceil(BLOCK) as u32, 1, 1);
    }

    /// Draws those at one `level` into the pass with this `index`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, index: usize, level: usize, costume: &Costume) {
        let Some(room) = self.occupied() else { return };
        let (list, level) = (index * LEVELS + level, &costume.levels[level]);
        pass.set_bind_group(1, &room.skin_group, &[]);
        // An offset in the buffer works everywhere, which a first instance in an indirect draw does not.
        pass.set_vertex_buffer(0, room.lists.slice((list * room.capacity * size_of::<Entry>()) as u64..));
        for (draw, part) in (list * costume.most_parts()..).zip(&level.parts) {
            pass.set_vertex_buffer(1, part.buffers[0].slice(..));
            pass.set_index_buffer(part.buffers[1].slice(..), wgpu::IndexFormat::Uint32);
            costume.fabrics[part.fabric].put_on(pass, index);
            pass.draw_indexed_indirect(&self.draws, (draw * size_of::<Draw>()) as u64);
        }
    }
}
