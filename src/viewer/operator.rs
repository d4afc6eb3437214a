//! The camera's operator: moves it as asked, smoothly, and keeps it on a followed walker.

use glam::{Vec2, Vec3};

use super::controls::Move;
use crate::crowd::{Record, Stage};
use crate::render::{Camera, Moment, Orbit, Size};

pub struct Operator {
    pub followed: Option<u32>,
    goal: Orbit,
    shown: Orbit,
}

impl Operator {
    pub fn new(stage: &Stage) -> Self {
        let goal = Orbit::overview(stage);
        Self { followed: None, goal, shown: goal }
    }

    pub fn camera(&self, stage: &Stage, size: Size) -> Camera {
        self.shown.camera(&stage.terrain, size)
    }

    pub fn is_moving(&self) -> bool {
        self.shown != self.goal
    }

    pub fn advance(&mut self, moment: Moment, seconds: f32) {
        let followed = self.followed.and_then(|id| moment.find(id));
        let carried = followed.map_or(Vec2::ZERO, |record| self.goal.track(moment.root(record)));
        self.shown.glide(&self.goal, carried, seconds);
    }

    pub fn obey(&mut self, wish: Move, stage: &Stage, moment: Moment, size: Size) {
        let camera = self.camera(stage, size);
        let mut chosen = None;
        match wish {
            Move::Turn(by) => self.goal.turn(by),
            Move::Lift(by) => self.goal.lift(by),
            Move::Zoom(factor) => self.goal.zoom(factor, &stage.field),
            Move::Pan(by) => {
                self.followed = None;
                self.goal.pan(by, &stage.field);
            }
            Move::Reset => (self.followed, self.goal) = (None, Orbit::overview(stage)),
            Move::Pick(pixel) => chosen = under_pixel(stage, moment, &camera, size, pixel),
            Move::ToggleFollow if self.followed.is_some() => self.followed = None,
            Move::Cycle(by) if let Some(id) = self.followed => {
                let place = moment.records.partition_point(|record| record.id < id) as isize + by;
                chosen = moment.records.get(place.rem_euclid(moment.records.len().max(1) as isize) as usize);
            }
            Move::ToggleFollow | Move::Cycle(_) => {
                let focus = crate::math::Vec2::new(camera.focus.x, camera.focus.z);
                let distance = |record: &Record| (moment.root(record).position - focus).length();
                chosen = moment.records.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            }
        }
        if let Some(record) = chosen.filter(|record| self.followed != Some(record.id)) {
            self.followed = Some(record.id);
            self.goal = Orbit::close_up(stage, record.id, moment.root(record));
        }
    }
}

/// The nearest walker whose body is at `pixel`, or within a few pixels of it.
fn under_pixel<'a>(
    stage: &Stage,
    moment: Moment<'a>,
    camera: &Camera,
    size: Size,
    pixel: Vec2,
) -> Option<&'a Record> {
    let hit = |record: &'a Record| {
        let (centre, tall) = moment.stature(stage, record);
        let end = |sign: f32| camera.project(centre + Vec3::Y * sign * 0.42 * tall, size);
        let (feet, head) = (end(-1.0)?, end(1.0)?);
        let along = ((pixel - feet).dot(head - feet) / feet.distance_squared(head).max(1e-3)).clamp(0.0, 1.0);
        let distance = centre.distance(camera.eye);
        let reach = (0.16 * tall * camera.pixels_per_metre(distance, size)).max(6.0);
        (pixel.distance(feet.lerp(head, along)) < reach).then_some((distance, record))
    };
    moment.records.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, record)| record)
}
