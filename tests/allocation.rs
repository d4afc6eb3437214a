//! It has a binary to itself, since it counts what the whole process allocates.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use surefoot::internal::bake::builtin;
use surefoot::internal::math::Transform;
use surefoot::{Bone, FootPlanter};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn planting_a_frame_allocates_nothing() {
    let set = builtin::clip_set();
    let capture = &set.takes.iter().find(|take| take.name == "normal").unwrap().capture;
    let joints = &capture.skeleton.joints;
    let bones: Vec<Bone> =
        joints.iter().map(|own| Bone::new(&own.name, own.parent, own.offset.to_array())).collect();
    let mut planter = FootPlanter::new(&bones, bytemuck::cast_slice(&capture.skeleton.rest_pose())).unwrap();
    let mut poses: Vec<surefoot::Transform> = bytemuck::cast_slice(&capture.poses).to_vec();
    let planting = Region::new(HEAP);
    for pose in poses.chunks_mut(joints.len()) {
        planter
            .plant(pose, bytemuck::cast(Transform::IDENTITY), capture.frame_time, None, |[_, _, z]| 0.1 * z)
            .unwrap();
    }
    assert_eq!(planting.change().allocations + planting.change().reallocations, 0);
    assert!(poses != bytemuck::cast_slice(&capture.poses));
}
