//! The walkers of one picture: who is seen by the camera and by each shadow map, how finely, and in what pose.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::camera::Frustum;
use super::shadow::{MAPS, ShadowMap};
use super::{Camera, Moment, Size, to_glam};
use crate::crowd::{Look, Record, Stage};
use crate::math::ramp;
use crate::rig::Rig;
use crate::rig::mannequin::{Detail, Extra, Region};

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
    /// A bit for each [`Extra`].
    extras: u32,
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
    opacity: f32,
    details: [Option<Detail>; PASSES],
}

impl DrawList {
    /// Takes the walkers of one action `set`, who share a rig: at most `limit` of them, the nearest.
    pub fn fill(
        &mut self,
        (stage, set): (&Stage, usize),
        moment: Moment,
        (camera, size): (&Camera, Size),
        shadows: &[ShadowMap; MAPS],
        limit: usize,
    ) {
        let mut seen = sightings((stage, set), moment, (camera, size), shadows);
        // Nearest first also spares the shading of what they hide.
        seen.par_sort_by(|a, b| a.distance.total_cmp(&b.distance));
        seen.truncate(limit);
        let rig = &stage.sets[set].rig;
        self.pose(stage, rig, moment, &seen);
        self.instances.clear();
        for (pass, batches) in self.batches.iter_mut().enumerate() {
            for (batch, detail) in batches.iter_mut().zip(Detail::ALL) {
                let first = self.instances.len() as u32;
                let chosen =
                    seen.iter().enumerate().filter(|(_, walker)| walker.details[pass] == Some(detail));
                self.instances.extend(chosen.map(|(slot, walker)| Instance {
                    first_joint: (slot * rig.skeleton.joints.len()) as u32,
                    extras:
                        Extra::of(stage.member(walker.record.id).index).map(|extra| 1 << extra as u32).sum(),
                    colours: Region::ALL.map(|region| {
                        colour(
                            &walker.record.tint().over(stage.member(walker.record.id).look),
                            region,
                            walker.opacity,
                        )
                    }),
                }));
                *batch = first..self.instances.len() as u32;
            }
        }
    }

    fn pose(&mut self, stage: &Stage, rig: &Rig, moment: Moment, seen: &[Sighting]) {
        let standing = rig.standing();
        self.joints.resize(seen.len() * standing.len(), SkinJoint::default());
        self.joints.par_chunks_mut(standing.len()).zip(seen).with_min_len(32).for_each_init(
            Default::default,
            |poses, (joints, &Sighting { record, .. })| {
                let scale = stage.member(record.id).scale;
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
    (stage, set): (&Stage, usize),
    moment: Moment<'a>,
    (camera, size): (&Camera, Size),
    shadows: &[ShadowMap; MAPS],
) -> Vec<Sighting<'a>> {
    let in_view = Frustum::new(camera.world_to_clip(size));
    let in_shadow_map = shadows.map(|map| Frustum::new(map.world_to_clip));
    let subject = moment.subject_centre(stage);
    let sight = |record: &'a Record| {
        let (centre, tall) = moment.stature(stage, record);
        let distance = centre.distance(camera.eye);
        let detail = detail_at(tall * camera.pixels_per_metre(distance, size));
        let opacity = subject.map_or(1.0, |subject| opacity_before(subject, camera.eye, centre));
        let reach = Vec3::new(0.5, 0.7, 0.5) * tall;
        // A shadow is longer than its walker, but no farther than this from it.
        let shades_view = in_view.meets(centre, Vec3::new(1.7, 1.0, 1.7) * tall);
        let details = std::array::from_fn(|pass| match pass.checked_sub(1) {
            None => in_view.meets(centre, reach).then_some(detail),
            Some(map) => (shades_view && in_shadow_map[map].meets(centre, reach))
                .then(|| detail.max(detail_at(0.5 * tall / shadows[map].texel))),
        });
        let seen = distance < camera.range() && details.iter().any(Option::is_some);
        seen.then_some(Sighting { record, distance, opacity, details })
    };
    let records = moment.records.par_iter().with_min_len(256);
    records.filter(|record| stage.member(record.id).set == set).filter_map(sight).collect()
}

/// 0 for a walker whose `centre` is in the way from the `eye` to the `subject`, rising smoothly to 1 beside it.
fn opacity_before(subject: Vec3, eye: Vec3, centre: Vec3) -> f32 {
    let (way, from_subject) = (eye - subject, centre - subject);
    let along = from_subject.dot(way.normalize()).clamp(0.0, way.length());
    // A body is about three times as tall as it is wide.
    let off_the_way = ((from_subject - way.normalize() * along) * Vec3::new(1.0, 0.35, 1.0)).length();
    1.0 - ramp(along, 0.3, 0.6) * ramp(off_the_way, 0.85, 0.55)
}

fn detail_at(pixels_tall: f32) -> Detail {
    Detail::ALL[DETAIL_FROM.iter().filter(|&&least| pixels_tall < least).count()]
}

fn colour(look: &Look, region: Region, opacity: f32) -> [u8; 4] {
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
    [red, green, blue, (255.0 * opacity) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::Crowd;
    use crate::render::{Orbit, SUN};

    #[test]
    fn only_a_walker_between_the_eye_and_the_followed_one_fades() {
        let opacity =
            |x: f32, z: f32| opacity_before(Vec3::ZERO, Vec3::new(0.0, 0.8, 4.0), Vec3::new(x, 0.0, z));
        assert_eq!([opacity(0.0, 1.0), opacity(0.3, 3.8)], [0.0; 2]);
        assert_eq!([opacity(0.0, 0.0), opacity(0.0, -1.0), opacity(1.0, 2.0), opacity(0.0, 6.0)], [1.0; 4]);
    }

    #[test]
    fn far_walkers_are_coarse_unseen_ones_are_left_out_and_a_limit_keeps_the_nearest() {
        let (stage, size) = (crate::testing::stage(400, 1.0), Size { width: 1280, height: 720 });
        let (crowd, camera) =
            (Crowd::new(stage.clone()), Orbit::overview(&stage).camera(&stage.terrain, size));
        let listed = |limit: usize| {
            let (mut list, shadows) = (DrawList::default(), ShadowMap::fitted(&camera, SUN));
            list.fill((&stage, 0), Moment::at(&crowd.frame().records), (&camera, size), &shadows, limit);
            list
        };
        let (all, few) = (listed(usize::MAX), listed(5));
        let [fine, medium, coarse] = all.batches[0].clone().map(|batch| batch.len());
        assert!(
            fine < medium && medium > 5 && coarse > 5 && fine + medium + coarse < 300,
            "{fine} {medium} {coarse}"
        );
        assert_eq!(few.joints.len(), 5 * stage.sets[0].rig.skeleton.joints.len());
        assert!(few.joints.iter().zip(&all.joints).all(|(few, all)| few.translation == all.translation));
        assert!(few.instances.iter().all(|instance| (instance.first_joint as usize) < few.joints.len()));
    }
}
