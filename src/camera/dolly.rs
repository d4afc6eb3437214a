//! The scene's camera on its way through its viewpoints.

use glam::Vec3;

use super::horizon::ground_below;
use super::lens::{Camera, to_glam};
use super::orbit::CLEARANCE;
use crate::scene::Viewpoint;
use crate::world::Terrain;

/// Where the camera is at some `seconds` from frame 0, for a picture of some `aspect`. None if there is no viewpoint.
pub fn camera_at(viewpoints: &[Viewpoint], terrain: &Terrain, seconds: f32, aspect: f32) -> Option<Camera> {
    let is_over_ground = !viewpoints.first()?.is_absolute;
    // The ground is looked up only at the viewpoints, or the camera would bob over every wave between them.
    let point = |of: fn(&Viewpoint) -> crate::math::Vec3| {
        let in_world =
            |point: Vec3| if is_over_ground { point + Vec3::Y * ground_below(terrain, point) } else { point };
        Vec3::from([0, 1, 2].map(|axis| eased(viewpoints, seconds, |it| in_world(to_glam(of(it)))[axis])))
    };
    let (mut eye, focus) = (point(|it| it.position), point(|it| it.look_at));
    if is_over_ground {
        eye.y = eye.y.max(ground_below(terrain, eye) + CLEARANCE);
    }
    // Straight down has no up. Leaning a little puts -Z at the top of the picture.
    let least = 1e-3 * eye.distance(focus).max(1.0);
    if (eye - focus).with_y(0.0).length() < least {
        (eye.x, eye.z) = (focus.x, focus.z + least);
    }
    let fitted = |it: &Viewpoint| {
        let cropped = if it.gate > 0.0 { (it.gate / aspect).min(1.0) } else { 1.0 };
        2.0 * ((0.5 * it.field_of_view.to_radians()).tan() * cropped).atan()
    };
    let roll = eased(viewpoints, seconds, |it| it.roll).to_radians();
    Some(Camera { eye, focus, field_of_view: eased(viewpoints, seconds, fitted), roll })
}

/// A curve through each viewpoint's `value` that starts and ends at rest, and never overshoots.
fn eased(viewpoints: &[Viewpoint], seconds: f32, value: impl Fn(&Viewpoint) -> f32) -> f32 {
    let next = viewpoints.partition_point(|viewpoint| viewpoint.time <= seconds);
    if next == 0 || next == viewpoints.len() {
        return value(&viewpoints[next.saturating_sub(1)]);
    }
    // Of the stretch that ends at a viewpoint.
    let mean_rate = |end: usize| match viewpoints.get(end.saturating_sub(1)..=end) {
        Some([from, to]) => (value(to) - value(from)) / (to.time - from.time),
        _ => 0.0,
    };
    let rate = |at: usize| {
        let (before, after) = (mean_rate(at), mean_rate(at + 1));
        if before * after > 0.0 { 2.0 / (before.recip() + after.recip()) } else { 0.0 }
    };
    let (from, mean) = (&viewpoints[next - 1], mean_rate(next));
    let (elapsed, share) = (seconds - from.time, (seconds - from.time) / (viewpoints[next].time - from.time));
    let bend = (rate(next - 1) - mean) * (1.0 - share) - (rate(next) - mean) * share;
    value(from) + elapsed * (mean + bend * (1.0 - share))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::camera::lens::Size;
    use crate::testing::ridges;

    fn viewpoint(time: f32, position: [f32; 3]) -> Viewpoint {
        let (position, look_at) = (crate::math::Vec3::from_array(position), crate::math::Vec3::Y);
        Viewpoint { time, position, look_at, field_of_view: 30.0, ..Viewpoint::default() }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_move_meets_each_viewpoint_without_a_jolt_or_an_overshoot(
            keys in prop::collection::vec((0.5_f32..4.0, -9.0_f32..9.0), 2..6),
        ) {
            let times = keys.iter().scan(0.0, |time, key| { *time += key.0; Some(*time) });
            let path: Vec<_> = times.zip(&keys).map(|(time, key)| viewpoint(time, [key.1, 3.0, 9.0])).collect();
            let x = |seconds: f32| eased(&path, seconds, |it| it.position.x);
            for &Viewpoint { time, position, .. } in &path {
                prop_assert_eq!(x(time), position.x);
                prop_assert!((x(time - 1e-3) + x(time + 1e-3) - 2.0 * x(time)).abs() < 1e-3);
            }
            for [from, to] in path.array_windows() {
                let (middle, half) = (from.position.x.midpoint(to.position.x), 0.5 * (from.position.x - to.position.x));
                for share in [0.1, 0.3, 0.7, 0.9] {
                    prop_assert!((x(from.time + share * (to.time - from.time)) - middle).abs() <= half.abs() + 1e-4);
                }
            }
        }
    }

    #[test]
    fn a_lens_fills_a_wide_picture_with_the_width_of_its_sensor() {
        let scene =
            "[camera]\nposition = [0, 1, 10]\nlook_at = [0, 1, 0]\nfocal_length = 50\nsensor = [36, 24]";
        let keys = crate::scene::Scene::parse(scene).unwrap().viewpoints().unwrap();
        let millimetres =
            |aspect| 100.0 * (0.5 * camera_at(&keys, &ridges(), 0.0, aspect).unwrap().field_of_view).tan();
        assert!((millimetres(2.0) - 18.0).abs() < 1e-3 && (millimetres(1.0) - 24.0).abs() < 1e-3);
    }

    #[test]
    fn heights_are_over_the_ground_and_straight_down_has_minus_z_at_the_top() {
        let (terrain, size) = (ridges(), Size { width: 100, height: 100 });
        let camera = camera_at(&[viewpoint(0.0, [0.0, 20.0, 0.0])], &terrain, 5.0, 1.0).unwrap();
        assert!((camera.eye.y - 20.0 - ground_below(&terrain, Vec3::ZERO)).abs() < 1e-5);
        let pixel = camera.project(camera.focus + Vec3::NEG_Z, size).unwrap();
        assert!((pixel.x - 50.0).abs() < 0.01 && pixel.y < 45.0, "{pixel}");
    }
}
