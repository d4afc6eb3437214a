//! Where the camera starts.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::Orbit;
use crate::anim::Ground;
use crate::camera::dolly::camera_at;
use crate::camera::horizon::ground_below;
use crate::camera::lens::{Camera, FIELD_OF_VIEW, Size, to_glam};
use crate::math::{Real, ramp};
use crate::stage::Stage;
use crate::world::{Field, Terrain};

/// Metres. From farther off, the walkers of a large field would be specks.
const FARTHEST_OPENING: f32 = 120.0;
const SCREEN: Size = Size { width: 1600, height: 900 };

impl Camera {
    /// The scene's camera after some `seconds`, or the opening view if it has none.
    pub fn of_scene(stage: &Stage, seconds: f32, size: Size) -> Self {
        camera_at(&stage.camera, &stage.terrain, seconds, size.aspect())
            .unwrap_or_else(|| Orbit::overview(stage).camera(&stage.terrain, size))
    }
}

impl Orbit {
    /// The opening view: the scene's camera at frame 0, if it has one.
    pub fn overview(stage: &Stage) -> Self {
        if let Some(orbit) = Self::of_scene(stage, 0.0) {
            return orbit;
        }
        let is_staged = !stage.obstacles.is_empty() || !stage.goals.is_empty();
        let lowest = stage.cast.iter().map(|member| member.storey).fold(f32::MAX, f32::min);
        if is_staged {
            Self::taking_in(&stage.field, &stage.terrain).on_floor(stage, lowest)
        } else {
            Self::across(&stage.field)
        }
    }

    /// The scene's camera after some `seconds`, if it has one.
    pub fn of_scene(stage: &Stage, seconds: f32) -> Option<Self> {
        Some(Self::through(
            &camera_at(&stage.camera, &stage.terrain, seconds, SCREEN.aspect())?,
            &stage.terrain,
        ))
    }

    fn through(&Camera { eye, focus, field_of_view, roll }: &Camera, terrain: &Terrain) -> Self {
        let back = eye - focus;
        Self {
            centre: Vec2::new(focus.x, focus.z),
            height: focus.y - ground_below(terrain, focus),
            floor: 0.0,
            yaw: back.x.atan2(back.z),
            pitch: back.y.atan2(back.x.hypot(back.z)),
            distance: back.length(),
            field_of_view,
            roll,
        }
    }

    /// From just outside one edge, so that nobody is cut off in the foreground, and low enough to tell how people
    /// walk.
    pub(super) fn across(field: &Field) -> Self {
        // A small field has few walkers, and must be seen whole for the picture to have any.
        let small = ramp(field.half_size.x.max(field.half_size.z), 15.0, 10.0);
        let centre = Vec2::new(field.centre.x, (field.high().z - 8.2).max(field.centre.z));
        Self {
            centre,
            height: 0.8,
            floor: 0.0,
            yaw: 0.06,
            pitch: 0.24.mix(0.33, small),
            distance: 17.0.mix(23.0, small),
            field_of_view: FIELD_OF_VIEW,
            roll: 0.0,
        }
    }

    /// The whole field with its longer side across the picture, from high enough to see over walls.
    fn taking_in(field: &Field, terrain: &Terrain) -> Self {
        let turn = if field.half_size.z > 1.2 * field.half_size.x { -FRAC_PI_2 } else { 0.0 };
        let (yaw, centre) = (turn + 0.2, Vec2::new(field.centre.x, field.centre.z));
        // The near wall of a corridor would hide all of its floor.
        let pitch = 0.58.mix(0.95, ramp(field.half_size.x.min(field.half_size.z), 8.0, 3.0));
        let mut orbit = Self {
            centre,
            height: 0.6,
            floor: 0.0,
            yaw,
            pitch,
            distance: 8.0,
            field_of_view: FIELD_OF_VIEW,
            roll: 0.0,
        };
        let corners = field.corners().map(|corner| to_glam(corner.at_height(terrain.height(corner))));
        while orbit.distance < FARTHEST_OPENING {
            let camera = orbit.camera(terrain, SCREEN);
            let pixels = corners
                .iter()
                .flat_map(|&foot| [foot, foot + 2.0 * Vec3::Y])
                .map(|point| camera.project(point, SCREEN));
            let shares =
                pixels.map(|pixel| pixel.map_or(Vec2::splat(9.0), |pixel| pixel / SCREEN.as_vec2() - 0.5));
            let (low, high) =
                shares.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
            if (-low).max(high).max_element() < 0.5 {
                break;
            }
            // Perspective makes the near side the larger, so the middle of the field is not that of its picture.
            let off_centre = low.midpoint(high).clamp_length_max(0.1) * Vec2::new(SCREEN.aspect(), -1.0);
            orbit.pan(0.2 * off_centre, field);
            orbit.distance *= 1.01;
        }
        orbit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Size = Size { width: 1280, height: 720 };

    #[test]
    fn a_staged_scene_is_seen_whole_and_fills_the_picture_wherever_it_lies() {
        for [x, z] in [[20.0, 1.5], [2.0, 20.0], [25.0, 20.0], [4.0, 4.0]] {
            let field = Field {
                centre: crate::math::Vec2::new(300.0, -80.0),
                half_size: crate::math::Vec2::new(x, z),
            };
            let terrain = Terrain::level(field);
            let camera = Orbit::taking_in(&field, &terrain).camera(&terrain, SIZE);
            let share = |corner: crate::math::Vec2| {
                camera.project(to_glam(corner.at_height(0.0)), SIZE).unwrap() / SIZE.as_vec2()
            };
            let farthest = field
                .corners()
                .map(|corner| (share(corner) - 0.5).abs().max_element())
                .into_iter()
                .fold(0.0, f32::max);
            assert!((0.42..0.5).contains(&farthest), "{farthest} of {x} by {z}");
        }
    }

    #[test]
    fn an_orbit_through_a_camera_gives_that_camera_back() {
        let terrain = crate::testing::ridges();
        let camera = Camera {
            eye: Vec3::new(-7.0, 5.0, 3.0),
            focus: Vec3::new(2.0, 1.5, -4.0),
            field_of_view: 0.3,
            roll: 0.0,
        };
        let back = Orbit::through(&camera, &terrain).camera(&terrain, SIZE);
        assert!(back.world_to_clip(SIZE).abs_diff_eq(camera.world_to_clip(SIZE), 1e-4));
    }
}
