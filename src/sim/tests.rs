//! How whole crowds behave.

use std::sync::{Arc, LazyLock};

use super::root::Root;
use super::tick::Crowd;
use super::traffic::Traffic;
use crate::anim::{ActionSet, Rig};
use crate::bake::{bake, builtin};
use crate::brain::Brain;
use crate::frame::Action;
use crate::math::{Place, Real, TICK_RATE, Vec2, Width};
use crate::scene::{Overrides, Scene};
use crate::stage::{Member, Scenario};
use crate::world::{Landform, Route};

static SET: LazyLock<ActionSet> = LazyLock::new(|| bake(&builtin::clip_set()).unwrap());

/// Metres between roots.
const AT_EASE: f32 = 0.45;
const PRESSED: f32 = 0.33;

fn on_waves(settings: &str) -> Scene {
    Scene::parse(&format!("{settings}\n[terrain]")).unwrap()
}

/// For steering alone, which needs no more of an action set than its `speed`.
fn scenario(settings: &str, brain: Brain, speed: f32) -> Scenario {
    let mut set = SET.clone();
    set.clips.iter_mut().for_each(|clip| clip.speed = speed);
    Scenario::new(on_waves(settings), vec![brain], vec![set]).unwrap()
}

fn crowd(settings: &str) -> Crowd {
    Crowd::new(Arc::new(Scenario::new(on_waves(settings), vec![stroller()], vec![SET.clone()]).unwrap()))
}

/// A brain that always wants the same, whatever is in the way.
fn stubborn(speed: f32, turn: f32, sidestep: f32) -> Brain {
    let output = |(name, value)| {
        format!("OutputVariable: {name}\ndefuzzifier: WeightedAverage\nterm: fixed Constant {value}\n")
    };
    let outputs = [("speed", speed), ("turn", turn), ("sidestep", sidestep)].map(output).concat();
    let rule = "rule: if mood is any then speed is fixed and turn is fixed and sidestep is fixed";
    Brain::parse(&format!("InputVariable: mood\n{outputs}RuleBlock:\n{rule}")).unwrap()
}

fn stroller() -> Brain {
    Brain::load(Brain::DEFAULT).unwrap()
}

/// Everyone's root ten times a second for a minute.
struct Minute {
    scenario: Scenario,
    moments: Vec<Vec<Root>>,
}

impl Minute {
    fn of(scenario: Scenario) -> Self {
        let mut traffic = Traffic::new(&scenario);
        let moment = |_| {
            (0..TICK_RATE / 10).for_each(|_| _ = traffic.tick(&scenario));
            traffic.steering.roots.clone()
        };
        Self { moments: (0..600).map(moment).collect(), scenario }
    }

    fn mean(&self, of: impl Fn(&Root) -> f32) -> f32 {
        self.moments.iter().flatten().map(of).sum::<f32>()
            / (self.moments.len() * self.scenario.stage.cast.len()) as f32
    }

    /// The seconds of each unbroken spell in which a walker's `state` was `wanted`.
    fn spells<T: PartialEq>(&self, wanted: T, state: impl Fn(&Root) -> T) -> Vec<f32> {
        let mut spells = Vec::new();
        for id in 0..self.scenario.stage.cast.len() {
            let states: Vec<T> = self.moments.iter().map(|roots| state(&roots[id])).collect();
            let matching = states.chunk_by(T::eq).filter(|spell| spell[0] == wanted);
            spells.extend(matching.map(|spell| spell.len() as f32 / 10.0));
        }
        spells
    }

    #[track_caller]
    fn assert_safe_and_unstuck(&self, longest_halt: f32, spacing: f32) {
        for roots in &self.moments {
            for (id, root) in roots.iter().enumerate() {
                let at = root.place.position;
                let clearance = self.scenario.stage.field.clearance(at);
                assert!(clearance > Route::BODY - 0.02, "walker {id} is {clearance} m from the edge");
                assert!(
                    roots[..id].iter().all(|other| (other.place.position - at).length() > spacing),
                    "{id} collides"
                );
                let speed = root.goal_velocity.length();
                assert!(speed == 0.0 || speed >= 0.1, "walker {id} creeps at {speed} m/s");
            }
        }
        let halt = self.spells(false, is_moving).into_iter().fold(0.0, Real::at_least);
        assert!(halt < longest_halt, "a halt of {halt} s");
    }
}

fn is_moving(root: &Root) -> bool {
    root.goal_velocity != Vec2::ZERO
}

#[test]
fn strollers_start_stop_and_turn_calmly_and_mostly_walk() {
    for (seed, speed) in [(11, 1.0), (12, 1.3), (13, 1.5)] {
        let minute = Minute::of(scenario(&format!("seed = {seed}"), stroller(), speed));
        minute.assert_safe_and_unstuck(15.0, AT_EASE);
        assert!(minute.mean(|root| root.velocity.value.length()) > 0.7 * speed);
        assert!((0.8..0.95).contains(&minute.mean(|root| is_moving(root).into())));
        assert!(minute.mean(|root| (root.turn_rate.value.magnitude() > 0.3).into()) > 0.05);
        assert!(
            minute.spells((false, true), |root| (is_moving(root), root.goal_turn_rate != 0.0)).len() > 20
        );
        let rests = minute.spells((Vec2::ZERO, 0.0), |root| (root.velocity.value, root.turn_rate.value));
        assert!(rests.len() > 100, "only {} came to a dead stop", rests.len());
        let flickers = minute.spells(true, is_moving).iter().filter(|&&seconds| seconds < 1.0).count();
        assert!(flickers < 40, "{flickers} walks of under a second");
    }
}

#[test]
fn strollers_cope_alone_in_pairs_on_steep_ground_and_in_a_throng() {
    for seed in 0..8 {
        for agents in [1, 2] {
            let scene = format!("seed = {seed}\nagents = {agents}");
            Minute::of(scenario(&scene, stroller(), 1.3)).assert_safe_and_unstuck(10.0, AT_EASE);
        }
    }
    let mut steep = scenario("agents = 60", stroller(), 1.0);
    steep.stage_mut().terrain =
        Landform::Waves { slope: 30.0, wavelength: 20.0 }.terrain(steep.stage.field, 1);
    Minute::of(steep).assert_safe_and_unstuck(15.0, AT_EASE);
    Minute::of(scenario("agents = 400\ndensity = 1", stroller(), 1.3)).assert_safe_and_unstuck(45.0, PRESSED);
}

#[test]
fn no_brain_can_leave_the_field_hit_another_or_stay_stuck() {
    for (speed, turn, sidestep) in [(9.0, 0.0, 0.0), (2.0, 50.0, 0.0), (1.0, -15.0, 9.0), (-1.0, 0.0, 0.0)] {
        let scenario = scenario("agents = 100\ndensity = 0.2", stubborn(speed, turn, sidestep), 1.8);
        Minute::of(scenario).assert_safe_and_unstuck(20.0, PRESSED);
    }
}

#[test]
fn two_who_meet_head_on_pass_on_the_right_without_halting() {
    let mut scenario = scenario("agents = 2", stroller(), 1.3);
    let facing = |z, yaw| Place { position: Vec2::new(0.0, z), yaw };
    let cast = &mut scenario.stage_mut().cast;
    (cast[0].start, cast[1].start) = (facing(-2.5, 0.0), facing(2.5, std::f32::consts::PI));
    let mut traffic = Traffic::new(&scenario);
    traffic.steering.roots = scenario.stage.cast.iter().map(|member| Root::new(member.start, 1.2)).collect();
    let abreast = (0..5 * TICK_RATE).find_map(|_| {
        traffic.tick(&scenario);
        assert!(traffic.steering.roots.iter().all(is_moving));
        Some(traffic.steering.roots[1].place.position - traffic.steering.roots[0].place.position)
            .filter(|apart| apart.z < 0.0)
    });
    assert!(abreast.unwrap().x > 0.6);
}

#[test]
fn a_larger_crowd_keeps_the_walkers_of_a_smaller_one_and_another_seed_does_not() {
    let cast = |scene| scenario(scene, stroller(), 1.3).stage.cast.clone();
    let (few, many, other) = (cast("agents = 10"), cast("agents = 300"), cast("agents = 300\nseed = 2"));
    assert!(few.iter().zip(&many).all(|(one, other)| *one == Member { start: one.start, ..*other }));
    assert!(other.iter().all(|member| few.iter().all(|known| known.temperament != member.temperament)));
    let heights = || many.iter().map(|member| member.scale * Rig::standard().height());
    assert!(heights().all(|height| (1.55..=1.92).contains(&height)));
    assert!(heights().any(|height| height < 1.62) && heights().any(|height| height > 1.85));
}

#[test]
fn the_first_frame_shows_a_living_crowd_out_of_step() {
    let crowd = crowd("seed = 5");
    let motions: Vec<_> = crowd.frame().records.iter().map(|record| record.motion()).collect();
    let doing = |action| motions.iter().filter(move |motion| motion.action == action);
    assert_eq!(crowd.frame().index, 0);
    assert!(doing(Action::Walk).count() > 100 && doing(Action::Stand).count() > 5);
    for quarter in 0..4 {
        assert!(doing(Action::Walk).filter(|motion| (motion.phase * 2.0) as u32 == quarter).count() > 10);
    }
}

#[test]
#[cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    ignore = "needs a processor that has lanes"
)]
fn one_lane_four_and_the_widest_give_the_same_frames() {
    let scenes = [("hills", 61, 400), ("plaza", 70, 400), ("bottleneck", 90, 600), ("ripple", 45, 300)];
    for (name, agents, ticks) in scenes {
        let overrides = Overrides { agents: Some(agents), ..Overrides::default() };
        let scene = Scene::load(name).unwrap().with(overrides).unwrap();
        let brains = scene.brains().into_iter().map(|brain| Brain::load(brain).unwrap()).collect();
        let scenario = Arc::new(Scenario::new(scene, brains, vec![SET.clone()]).unwrap());
        let mut crowds = [Width::One, Width::Four, crate::testing::widest()]
            .map(|width| Crowd::at_width(scenario.clone(), width));
        for tick in 0..ticks {
            assert!(crowds.iter().all(|own| own.frame() == crowds[0].frame()), "{name}, frame {tick}");
            crowds.iter_mut().for_each(Crowd::tick);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_frames() {
    // Enough walkers that even the passes that take a sixth of them are split.
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut crowd = crowd("agents = 1000\ndensity = 0.3");
            (0..30).for_each(|_| crowd.tick());
            crowd.frame().clone()
        })
    });
    assert!(one == two && one == eight);
}
