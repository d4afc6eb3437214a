//! The walkers of one picture: who is seen by the camera and by each shadow map, how finely, and in what pose.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::camera::Frustum;
use super::shadow::{MAPS, ShadowMap};
use super::{Camera, Moment, Size, to_glam};
use crate::crowd::{Look, Record, Stage};
use crate::rig::mannequin::{Detail, Region};

/// The camera's pass, then each shadow map's.
pub const PASSES: usize = 1 + MAPS;
/// The heights in pixels from which a walker gets the fine mesh and the medium one.
const DETAIL_FROM: [f32; 2] = [190.0, 60.0];

/// `Joint` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SkinJoint {
    rotation: [f32; 4],
    translation: Vec3,
    scale: f32,
}

/// `Instance` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    first_joint: u32,
    colours: [[u8; 4]; Region::ALL.len()],
}

#[derive(Default)]
pub struct DrawList {
    /// Walker after walker, for all that any pass sees.
    pub joints: Vec<SkinJoint>,
    pub instances: Vec<Instance>,
    /// The instances of each pass at each detail.
    pub batches: [[Range<u32>; Detail::ALL.len()]; PASSES],
}

struct Sighting<'a> {
    record: &'a Record,
    distance: f32,
    details: [Option<Detail>; PASSES],
}

impl DrawList {
    /// Takes at most `limit` walkers, the nearest.
    pub fn fill(
        &mut self,
        stage: &Stage,
        moment: Moment,
        (camera, size): (&Camera, Size),
        shadows: &[ShadowMap; MAPS],
        limit: usize,
    ) {
        let mut seen = sightings(stage, moment, (camera, size), shadows);
        // Nearest first also spares the shading of what they hide.
        seen.par_sort_by(|a, b| a.distance.total_cmp(&b.distance));
        seen.truncate(limit);
        self.pose(stage, moment, &seen);
        self.instances.clear();
        for (pass, batches) in self.batches.iter_mut().enumerate() {
            for (batch, detail) in batches.iter_mut().zip(Detail::ALL) {
                let first = self.instances.len() as u32;
                let chosen =
                    seen.iter().enumerate().filter(|(_, walker)| walker.details[pass] == Some(detail));
                self.instances.extend(chosen.map(|(slot, walker)| Instance {
                    first_joint: (slot * stage.set.rig.skeleton.joints.len()) as u32,
                    colours:
                        Region::ALL.map(|region| colour(&stage.cast[walker.record.id as usize].look, region)),
                }));
                *batch = first..self.instances.len() as u32;
            }
        }
    }

    fn pose(&mut self, stage: &Stage, moment: Moment, seen: &[Sighting]) {
        let standing = stage.set.rig.standing();
        self.joints.resize(seen.len() * standing.len(), SkinJoint::default());
        self.joints.par_chunks_mut(standing.len()).zip(seen).with_min_len(32).for_each_init(
            || [standing.clone(), standing.clone()],
            |poses, (joints, &Sighting { record, .. })| {
                let scale = stage.cast[record.id as usize].scale;
                moment.pose(stage, record, poses);
                for ((joint, &posed), rest) in joints.iter_mut().zip(&poses[0]).zip(&standing) {
                    let translation = to_glam(posed * (rest.position * -scale));
                    *joint = SkinJoint { rotation: posed.rotation.to_array(), translation, scale };
                }
            },
        );
    }
}

fn sightings<'a>(
    stage: &Stage,
    moment: Moment<'a>,
    (camera, size): (&Camera, Size),
    shadows: &[ShadowMap; MAPS],
) -> Vec<Sighting<'a>> {
    let in_view = Frustum::new(camera.world_to_clip(size));
    let in_shadow_map = shadows.map(|map| Frustum::new(map.world_to_clip));
    let rig_height = stage.set.rig.height();
    let sight = |record: &'a Record| {
        let (centre, tall) = moment.stature(stage, rig_height, record);
        let distance = centre.distance(camera.eye);
        let detail = detail_at(tall * camera.pixels_per_metre(distance, size));
        let reach = Vec3::new(0.5, 0.7, 0.5) * tall;
        // A shadow is longer than its walker, but no farther than this from it.
        let shades_view = in_view.meets(centre, Vec3::new(1.7, 1.0, 1.7) * tall);
        let details = std::array::from_fn(|pass| match pass.checked_sub(1) {
            None => in_view.meets(centre, reach).then_some(detail),
            Some(map) => (shades_view && in_shadow_map[map].meets(centre, reach))
                .then(|| detail.max(detail_at(tall / shadows[map].texel))),
        });
        details.iter().any(Option::is_some).then_some(Sighting { record, distance, details })
    };
    moment.records.par_iter().with_min_len(256).filter_map(sight).collect()
}

fn detail_at(pixels_tall: f32) -> Detail {
    Detail::ALL[DETAIL_FROM.iter().filter(|&&least| pixels_tall < least).count()]
}

fn colour(look: &Look, region: Region) -> [u8; 4] {
    let [red, green, blue] = match region {
        Region::Skin => look.skin,
        Region::Hair => look.hair,
        Region::Top => look.top,
        Region::Trousers => look.trousers,
        Region::Shoes => look.shoes,
        Region::Trim => [240, 238, 232],
        Region::Eyes => [34, 28, 28],
        Region::Lips => {
            std::array::from_fn(|band| (f32::from(look.skin[band]) * [0.84, 0.66, 0.68][band]) as u8)
        }
    };
    [red, green, blue, u8::MAX]
}
