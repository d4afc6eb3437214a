//! The camera as people steer it: circling a point over the ground.

mod opening;

use glam::{Vec2, Vec3};

use super::horizon::ground_below;
use super::lens::{Camera, FIELD_OF_VIEW, Size};
use crate::math::{Place, Real};
use crate::stage::Stage;
use crate::world::{Field, Terrain};

/// The least height of the eye over the ground, in metres.
pub const CLEARANCE: f32 = 0.15;
const NEAREST: f32 = 0.6;
const STEEPEST: f32 = 1.5;
/// How far past the field's edge the focus may be moved, in metres.
const ROAM: f32 = 10.0;
/// Seconds.
const GLIDE_HALF_LIFE: f32 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The x and z of the focus.
    centre: Vec2,
    /// The focus over its floor, and that over the terrain.
    height: f32,
    floor: f32,
    /// Where the eye is from the focus: round from +Z, up from level, and how far.
    yaw: f32,
    pitch: f32,
    distance: f32,
    field_of_view: f32,
    roll: f32,
}

impl Orbit {
    /// A walker from head to foot, from ahead and to its left.
    pub fn close_up(stage: &Stage, id: u32, root: Place) -> Self {
        let tall = stage.member(id).height;
        let centre = Vec2::new(root.position.x, root.position.z);
        Self {
            centre,
            height: 0.48 * tall,
            floor: 0.0,
            yaw: root.yaw + 0.95,
            pitch: 0.2,
            distance: 2.25 * tall,
            field_of_view: FIELD_OF_VIEW,
            roll: 0.0,
        }
    }

    /// Keeps a walker in the middle, and returns how far that moved the focus. A root neither bobs nor sways,
    /// so the picture is steady.
    pub fn track(&mut self, root: Place) -> Vec2 {
        let before = std::mem::replace(&mut self.centre, Vec2::new(root.position.x, root.position.z));
        self.centre - before
    }

    /// The same over a floor at this `height`, if the stage has storeys.
    pub fn on_floor(self, stage: &Stage, height: f32) -> Self {
        Self { floor: stage.venue.as_ref().map_or(0.0, |_| height - stage.terrain.heights[0]), ..self }
    }

    /// Is carried along `by` some metres, and then glides for some `seconds` towards `goal`, which it reaches.
    pub fn glide(&mut self, goal: &Self, by: Vec2, seconds: f32) {
        let left = (-seconds / GLIDE_HALF_LIFE).exp2();
        let close = |gap: f32| if (gap * left).abs() < 2e-4 { 0.0 } else { gap * left };
        *self = Self {
            centre: goal.centre + (self.centre + by - goal.centre).map(close),
            height: goal.height + close(self.height - goal.height),
            floor: goal.floor + close(self.floor - goal.floor),
            yaw: goal.yaw + close((self.yaw - goal.yaw).wrapped()),
            pitch: goal.pitch + close(self.pitch - goal.pitch),
            distance: goal.distance * close((self.distance / goal.distance).ln()).exp(),
            field_of_view: goal.field_of_view + close(self.field_of_view - goal.field_of_view),
            roll: goal.roll + close(self.roll - goal.roll),
        };
    }

    /// Moves the eye to the right and upwards, in radians.
    pub fn turn(&mut self, by: Vec2) {
        self.yaw += by.x;
        self.pitch = (self.pitch + by.y).clamp(-0.3, STEEPEST);
    }

    /// Multiplies the distance, up to one that takes in the whole field.
    pub fn zoom(&mut self, factor: f32, field: &Field) {
        let farthest = 30.0 + 5.0 * field.half_size.length();
        self.distance = (self.distance * factor).clamp(NEAREST, farthest);
    }

    /// Moves over the ground to the right and ahead, in heights of the picture.
    pub fn pan(&mut self, by: Vec2, field: &Field) {
        let right = Vec2::new(self.yaw.cos(), -self.yaw.sin());
        // The ground is foreshortened along the view.
        let along = by.y / self.pitch.sin().max(0.35);
        let metres = 2.0 * (0.5 * self.field_of_view).tan() * self.distance;
        let moved = self.centre + (right * by.x - right.perp() * along) * metres;
        let kept = field.grown(ROAM).nearest(crate::math::Vec2::new(moved.x, moved.y));
        self.centre = Vec2::new(kept.x, kept.z);
    }

    /// Raises the focus, in heights of the picture, between the ground and just over the `top` of what is built on it.
    pub fn lift(&mut self, by: f32, top: f32) {
        self.height = (self.height + by * self.field_of_view * self.distance)
            .clamp(0.05 - self.floor, 2.5 + top - self.floor);
    }

    pub fn camera(&self, terrain: &Terrain, size: Size) -> Camera {
        let mut focus = Vec3::new(self.centre.x, 0.0, self.centre.y);
        focus.y = ground_below(terrain, focus) + self.floor + self.height;
        let mut eye = focus + direction(self.yaw, self.pitch) * self.distance;
        eye.y = eye.y.max(ground_below(terrain, eye) + CLEARANCE);
        // An upright picture widens the lens rather than lose what is at the sides.
        let field_of_view =
            2.0 * ((0.5 * self.field_of_view).tan() / (1.6 * size.aspect()).clamp(0.3, 1.0)).atan();
        Camera { eye, focus, field_of_view, roll: self.roll }
    }
}

/// The unit vector `yaw` round from +Z and `pitch` up from level.
pub fn direction(yaw: f32, pitch: f32) -> Vec3 {
    Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::ridges;

    const FIELD: Field =
        Field { centre: crate::math::Vec2::ZERO, half_size: crate::math::Vec2 { x: 20.0, z: 20.0 } };
    const SIZE: Size = Size { width: 1280, height: 720 };

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_steering_takes_the_camera_under_the_ground(
            moves in prop::collection::vec(prop::array::uniform6(-2.0_f32..2.0), 1..8),
        ) {
            let (terrain, mut orbit) = (ridges(), Orbit::across(&FIELD));
            for [right, up, zoom, aside, ahead, lift] in moves {
                orbit.turn(Vec2::new(right, up));
                orbit.zoom((2.0 * zoom).exp(), &FIELD);
                orbit.pan(Vec2::new(aside, ahead), &FIELD);
                orbit.lift(lift, 0.0);
                let camera = orbit.camera(&terrain, SIZE);
                prop_assert!(camera.eye.y > ground_below(&terrain, camera.eye) + 0.1);
                prop_assert!(camera.world_to_clip(SIZE).is_finite());
            }
        }
    }

    #[test]
    fn a_glide_turns_the_short_way_and_arrives_exactly() {
        let mut orbit = Orbit::across(&FIELD);
        let (start, mut goal) = (orbit.yaw, orbit);
        goal.turn(Vec2::new(6.0, 0.4));
        goal.zoom(0.3, &FIELD);
        orbit.glide(&goal, Vec2::X, 0.02);
        assert!((-0.1..0.0).contains(&(orbit.yaw - start).wrapped()));
        (0..60).for_each(|_| orbit.glide(&goal, Vec2::ZERO, 0.02));
        assert_eq!(orbit, goal);
    }

    #[test]
    fn panning_right_and_ahead_moves_the_ground_left_and_down() {
        let mut terrain = ridges();
        terrain.heights.update(|_, _| 0.0);
        let mut orbit = Orbit::across(&FIELD);
        let spot = orbit.camera(&terrain, SIZE).focus;
        orbit.pan(Vec2::new(0.1, 0.0), &FIELD);
        let pixel = |orbit: &Orbit| orbit.camera(&terrain, SIZE).project(spot, SIZE).unwrap();
        assert!(pixel(&orbit).abs_diff_eq(Vec2::new(640.0 - 72.0, 360.0), 0.5), "{}", pixel(&orbit));
        orbit.pan(Vec2::new(0.0, 0.1), &FIELD);
        assert!(pixel(&orbit).y > 380.0);
    }
}
