//! One walker under a test's own command, and what its body does.

use std::sync::Arc;

use surefoot::internal::anim::feet::{Body, FeetMode};
use surefoot::internal::anim::{Ground, LegPoints, Side};
use surefoot::internal::frame::{Frame, Motion, Record};
use surefoot::internal::math::{Place, TICK_RATE, Vec2, Vec3};
use surefoot::internal::measure::{Meter, Report};
use surefoot::internal::scene::{Overrides, Scene};
use surefoot::internal::sim::{Catalogue, Command, Gait, Planting, Root, unplanted};
use surefoot::internal::stage::{Scenario, Stage};

pub struct Lone {
    pub stage: Arc<Stage>,
    pub root: Root,
    pub moments: Vec<Moment>,
    catalogue: Catalogue,
    gait: [Gait; 1],
    planting: Planting,
    meter: Meter,
}

/// Points are in the world.
pub struct Moment {
    pub motion: Motion,
    pub body: Body,
    /// The same before planting.
    pub animated: Body,
    pub legs: [LegPoints; 2],
    /// Heel, ball and tip, with y as the height above the ground.
    pub soles: [[Vec3; 3]; 2],
}

/// Metres per second ahead and to the left, and radians per second to the left.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub ahead: f32,
    pub left: f32,
    pub turn: f32,
}

pub const HALT: Pace = ahead(0.0);

pub const fn ahead(speed: f32) -> Pace {
    Pace { ahead: speed, left: 0.0, turn: 0.0 }
}

/// The stage of a built-in scene, whose first walker is the one that walks.
pub fn stage(scene: &str, clips: &str) -> Stage {
    let overrides = Overrides { clips: Some(clips.into()), ..Overrides::default() };
    Arc::unwrap_or_clone(Scenario::load(Scene::load(scene).unwrap().with(overrides).unwrap()).unwrap().stage)
}

impl Lone {
    /// Standing at the origin and facing +Z, on ground that rises that way by `degrees`.
    pub fn on_slope(degrees: f32, feet: FeetMode) -> Self {
        let mut stage = stage("flat", "builtin");
        let terrain = &mut stage.terrain;
        for index in 0..terrain.heights.count() {
            terrain
                .heights
                .set(index, terrain.point(0, index / terrain.columns).z * degrees.to_radians().tan());
        }
        Self::new(stage, feet)
    }

    pub fn on_the_flat() -> Self {
        Self::on_slope(0.0, FeetMode::Plant)
    }

    pub fn new(stage: Stage, feet: FeetMode) -> Self {
        let (stage, root) = (Arc::new(stage), Root::new(Place::default(), 0.0));
        let catalogue = Catalogue::new(&stage.sets);
        let gait = [Gait::new(&stage, &catalogue, stage.member(0), &root, 0.0)];
        let (planting, meter) = (Planting::new(feet), Meter::new(stage.clone()));
        Self { stage, root, moments: Vec::new(), catalogue, gait, planting, meter }
    }

    /// Keeps to a pace for a while, and returns the moments of that while.
    pub fn go(&mut self, pace: Pace, seconds: f32) -> &[Moment] {
        let first = self.moments.len();
        for _ in 0..(seconds * TICK_RATE as f32) as usize {
            self.tick(pace);
        }
        &self.moments[first..]
    }

    /// The figures of `stats` for all that it has done.
    pub fn report(self) -> Report {
        self.meter.finish()
    }

    fn tick(&mut self, pace: Pace) {
        let (stage, root) = (&*self.stage, &mut self.root);
        let (member, terrain) = (stage.member(0), &stage.terrain);
        let command = Command { velocity: Vec2::new(pace.left, pace.ahead), turn_rate: pace.turn };
        root.steer(command, stage.top_speed(member), terrain.slope(root.place.position));
        root.advance();
        let mut frame = Frame { index: self.moments.len() as u32, records: vec![Record::new(0)] };
        Gait::advance::<f32>(stage, &self.catalogue, &mut self.gait, &[*root], &mut frame.records);
        self.planting.apply(stage, &mut frame);
        self.meter.observe(&frame);

        let (motion, body, shape) = (frame.records[0].motion(), frame.records[0].body(), stage.leg(member));
        let pelvis = motion.root.at_height(0.0) * body.pelvis;
        let legs = Side::BOTH.map(|side| shape.points(side, pelvis, &body.legs[side as usize]));
        let above = |point: Vec3| Vec3 { y: point.y - terrain.height(point.flat()), ..point };
        let soles = legs.map(|leg| shape.foot.sole(leg.ankle, leg.ball).map(above));
        self.moments.push(Moment {
            motion,
            body,
            animated: unplanted(stage, &frame.records[0]),
            legs,
            soles,
        });
    }
}

/// The runs of moments in which a foot is down, less any that the beginning or the end cuts short.
pub fn stances(moments: &[Moment], side: Side) -> Vec<&[Moment]> {
    let down = |moment: &Moment| moment.motion.swing(side).is_none();
    let runs: Vec<_> = moments.chunk_by(|a, b| down(a) == down(b)).collect();
    let whole: Vec<_> = runs[1..runs.len() - 1].iter().copied().filter(|run| down(&run[0])).collect();
    assert!(!whole.is_empty(), "the {} foot takes no whole step", side.name());
    whole
}

pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::max).expect("there are values")
}

/// Checks that each figure is no more than its limit.
#[track_caller]
pub fn assert_within(report: &Report, limits: &[(&str, f64)], what: &str) {
    for &(name, limit) in limits {
        let value = report.crowd().get(name).unwrap();
        assert!(value <= limit, "{what}: {name} is {value}, over {limit}\n{:#?}", report.glitches(1));
    }
}
