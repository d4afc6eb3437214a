//! The camera of an export, and whom it sees.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::shot::Shot;
use crate::camera::{Camera, Frustum, Size, to_glam};
use crate::frame::Frame;
use crate::math::DT;
use crate::stage::Stage;

/// How many times its height a walker may be from the picture and still count, for its shadow and its reach.
const MARGIN: f32 = 1.5;

/// A camera at one frame. It looks along its own -Z.
#[derive(Clone, Copy, PartialEq)]
pub struct View {
    pub position: Vec3,
    pub rotation: Quat,
    /// Radians from the top of the picture to the bottom.
    pub field_of_view: f32,
}

/// What `render` would draw from, at each frame of a `shot`; or only at the first, if it keeps still.
pub fn views(stage: &Stage, shot: &Shot, size: Size) -> Vec<View> {
    let view = |before: &mut Quat, index: usize| {
        let camera = Camera::of_scene(stage, shot.time(index) as f32 * DT, size);
        let rotation = Quat::from_mat4(&camera.world_to_view()).inverse().normalize();
        *before = if before.dot(rotation) < 0.0 { -rotation } else { rotation };
        Some(View { position: camera.eye, rotation: *before, field_of_view: camera.field_of_view })
    };
    let frames = if stage.camera.len() > 1 { shot.frames() } else { 1 };
    (0..frames).scan(Quat::IDENTITY, view).collect()
}

/// Adds those who are in the picture of this `frame`, or just outside it. Nothing counts as hiding them.
pub fn note_seen(stage: &Stage, frame: &Frame, size: Size, seen: &mut BTreeSet<u32>) {
    let frustum = Frustum::new(Camera::of_scene(stage, frame.index as f32 * DT, size).world_to_clip(size));
    for record in &frame.records {
        let (at, height) = (record.motion().root.position, stage.member(record.id).height);
        let pelvis = to_glam(at.at_height(record.body().pelvis.position.y));
        if frustum.meets(pelvis, Vec3::new(MARGIN, 0.7, MARGIN) * height) {
            seen.insert(record.id);
        }
    }
}
