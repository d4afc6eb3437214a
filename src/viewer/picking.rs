//! Finding walkers and ground by where they are, in the world or in the picture.

use glam::{Vec2, Vec3};

use super::view::View;
use crate::camera::{Camera, Size};
use crate::frame::Record;
use crate::math;
use crate::render::Moment;
use crate::stage::Stage;

/// At most `count` walkers, the nearest to a `point`.
pub fn nearest<'a>(moment: Moment<'a>, point: Vec3, count: usize) -> Vec<&'a Record> {
    let distance =
        |record: &Record| (record.motion().root.position - math::Vec2::new(point.x, point.z)).length();
    let mut all: Vec<_> = moment.records.iter().map(|record| (distance(record), record)).collect();
    if all.len() > count {
        all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    }
    all.into_iter().take(count).map(|(_, record)| record).collect()
}

/// The nearest walker whose body is at `pixel`, or within a few pixels of it.
pub fn under_pixel(stage: &Stage, moment: Moment, camera: &Camera, size: Size, pixel: Vec2) -> Option<u32> {
    let hit = |record: &Record| {
        let (centre, tall) = moment.stature(stage, record);
        let end = |sign: f32| camera.project(centre + Vec3::Y * sign * 0.42 * tall, size);
        let (feet, head) = (end(-1.0)?, end(1.0)?);
        let along = ((pixel - feet).dot(head - feet) / feet.distance_squared(head).max(1e-3)).clamp(0.0, 1.0);
        let distance = centre.distance(camera.eye);
        let reach = (0.16 * tall * camera.pixels_per_metre(distance, size)).max(6.0);
        (pixel.distance(feet.lerp(head, along)) < reach).then_some((distance, record.id))
    };
    moment.records.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The first ground that is seen at a `point` of the window.
pub fn ground_at(stage: &Stage, view: &View, point: egui::Pos2) -> Option<math::Vec3> {
    let ray = view.camera.ray(view.place.pixel(point), view.place.size);
    let along = |metres: f32| math::Vec3::from_array((view.camera.eye + ray * metres).to_array());
    let floor = |at: math::Vec3| {
        stage.ground_under(at).filter(|&floor| at.y <= floor && view.cut.is_none_or(|cut| floor <= cut))
    };
    let steps = std::iter::successors(Some(0.1), |metres| Some(metres * 1.001 + 0.05));
    let mut far = steps
        .take_while(|&metres| metres < view.camera.range())
        .find(|&metres| floor(along(metres)).is_some())?;
    let mut near = (far - 0.05) / 1.001;
    for _ in 0..8 {
        let middle = near.midpoint(far);
        *if floor(along(middle)).is_some() { &mut far } else { &mut near } = middle;
    }
    floor(along(far)).map(|height| along(far).flat().at_height(height))
}
