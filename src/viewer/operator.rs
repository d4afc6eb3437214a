//! The camera's operator: moves it as asked, smoothly, and keeps it on a followed walker or its foot.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::picking::nearest;
use super::show::Show;
use super::wish::Move;
use crate::anim::{Ground, Side};
use crate::camera::{Camera, Orbit, Size};
use crate::frame::Record;
use crate::math;
use crate::math::{DT, Place, ramp};
use crate::render::Moment;
use crate::stage::Stage;

pub struct Operator {
    followed: Option<u32>,
    /// Whether the camera has yet to close in on that walker.
    is_seeking: bool,
    /// Whether it is still the scene's own camera, which may move.
    is_scenes: bool,
    /// The foot that the side camera is locked on.
    pub foot: Option<Side>,
    side_camera: SideCamera,
    goal: Orbit,
    shown: Orbit,
}

/// It stands still for as long as the foot should, so that any slide is the foot's own.
struct SideCamera {
    /// The middle of the foot's spot, once that is known.
    spot: Option<Place>,
    /// The height of the walker's path.
    floor: f32,
    /// Round from the foot's outer side, and up from level.
    angles: Vec2,
    /// The metres that the shorter side of the picture takes in.
    span: f32,
}

impl Operator {
    pub fn new(stage: &Stage) -> Self {
        let goal = Orbit::overview(stage);
        let side_camera = SideCamera { spot: None, floor: 0.0, angles: Vec2::new(0.0, 0.16), span: 0.95 };
        Self {
            followed: None,
            is_seeking: false,
            is_scenes: true,
            foot: None,
            side_camera,
            goal,
            shown: goal,
        }
    }

    pub fn followed(&self) -> Option<u32> {
        self.followed
    }

    pub fn follow(&mut self, walker: Option<u32>) {
        if walker != self.followed {
            (self.followed, self.is_seeking, self.is_scenes) = (walker, true, false);
            self.foot = self.foot.filter(|_| walker.is_some());
        }
    }

    pub fn camera(&self, stage: &Stage, size: Size) -> Camera {
        let locked = self.foot.and_then(|side| self.side_camera.camera(stage, side, size));
        locked.unwrap_or_else(|| self.shown.camera(&stage.terrain, size))
    }

    pub fn is_moving(&self) -> bool {
        self.shown != self.goal
    }

    pub fn advance(&mut self, show: &Show, seconds: f32) {
        let (stage, moment, mut carried) = (show.stage(), show.panes[0].moment(), Vec2::ZERO);
        let time = (show.panes[0].index().unwrap_or(0) as f32 - 1.0 + moment.share) * DT;
        if let Some(orbit) = Orbit::of_scene(stage, time).filter(|_| self.is_scenes) {
            // Once it has arrived it keeps up, since to glide would be to lag.
            self.shown = if self.is_moving() { self.shown } else { orbit };
            self.goal = orbit;
        }
        if let Some(record) = self.followed.and_then(|id| moment.find(id)) {
            // Until the show has settled, the moment is an old one that stands in for the one that is wanted.
            if self.is_seeking && show.is_settled() {
                (self.goal, self.is_seeking) =
                    (Orbit::close_up(stage, record.id, moment.root(record)), false);
            } else if !self.is_seeking {
                carried = self.goal.track(moment.root(record));
            }
            self.side_camera.floor = moment.floor(stage, record);
            self.goal =
                if self.is_seeking { self.goal } else { self.goal.on_floor(stage, self.side_camera.floor) };
            self.side_camera.spot = self.foot.map(|side| spot(stage, moment, record, side));
        }
        self.shown.glide(&self.goal, carried, seconds);
    }

    pub fn obey(&mut self, wish: Move, stage: &Stage, moment: Moment) {
        self.is_scenes = false;
        let side_camera = &mut self.side_camera;
        match wish {
            Move::Turn(by) if self.foot.is_some() => {
                side_camera.angles += by;
                side_camera.angles.y = side_camera.angles.y.clamp(0.0, 1.4);
            }
            Move::Zoom(by) if self.foot.is_some() => {
                side_camera.span = (side_camera.span * by).clamp(0.3, 4.0)
            }
            Move::Turn(by) => self.goal.turn(by),
            Move::Lift(by) => {
                let top =
                    stage.venue.as_ref().map_or(0.0, |venue| venue.corners[1].y - stage.terrain.heights[0]);
                self.goal.lift(by, top);
            }
            Move::Zoom(factor) => self.goal.zoom(factor, &stage.field),
            Move::Pan(by) => {
                self.follow(None);
                self.goal.pan(by, &stage.field);
            }
            Move::Reset => *self = Self { shown: self.shown, ..Self::new(stage) },
            Move::ToggleFollow if self.followed.is_some() => self.follow(None),
            Move::Cycle(by) if let Some(id) = self.followed => {
                let place = moment.records.partition_point(|record| record.id < id) as isize + by;
                let place = place.rem_euclid(moment.records.len().max(1) as isize) as usize;
                self.follow(moment.records.get(place).map(|record| record.id));
            }
            Move::ToggleFollow | Move::Cycle(_) => self.follow(self.central(stage, moment)),
            Move::NextFoot => {
                self.follow(self.followed.or_else(|| self.central(stage, moment)));
                let next =
                    self.foot.map_or(Some(Side::Left), |side| (side == Side::Left).then_some(Side::Right));
                self.foot = self.followed.and(next);
            }
        }
    }

    fn central(&self, stage: &Stage, moment: Moment) -> Option<u32> {
        let focus = self.camera(stage, Size { width: 1, height: 1 }).focus;
        nearest(moment, focus, 1).first().map(|record| record.id)
    }
}

impl SideCamera {
    fn camera(&self, stage: &Stage, side: Side, size: Size) -> Option<Camera> {
        let spot = self.spot?;
        let lifted = |at: math::Vec2, y: f32| Vec3::new(at.x, y, at.z);
        let tall = self.span / size.aspect().min(1.0);
        let focus = lifted(
            spot.position,
            if stage.venue.is_some() { self.floor } else { stage.terrain.height(spot.position) } + 0.2 * tall,
        );
        let (distance, outwards) = (2.2 * self.span, spot.yaw + side.sign() * FRAC_PI_2 + self.angles.x);
        let stand = spot.position + math::Vec2::from_yaw(outwards) * (distance * self.angles.y.cos());
        let eye =
            lifted(stand, (focus.y + distance * self.angles.y.sin()).max(stage.terrain.height(stand) + 0.15));
        Some(Camera { eye, focus, field_of_view: 2.0 * (0.5 * tall / distance).atan(), roll: 0.0 })
    }
}

/// Where the middle of a foot stands, or is on its way to. No feet mode changes that.
fn spot(stage: &Stage, moment: Moment, record: &Record, side: Side) -> Place {
    let of = |record: &Record| {
        let motion = record.motion();
        motion.footings[side as usize].along(motion.swing(side).map_or(1.0, |swing| ramp(swing, 0.0, 1.0)))
    };
    let now = of(record);
    let ankle =
        Record::find(moment.earlier, record.id).map_or(now, |before| of(before).mix(now, moment.share));
    let arch = stage.leg(stage.member(record.id)).foot.arch;
    Place { position: ankle.position + math::Vec2::from_yaw(ankle.yaw) * (0.5 * arch), ..ankle }
}
