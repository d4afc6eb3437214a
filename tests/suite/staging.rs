//! Who is cast, where they start, when they enter and where they go.

use surefoot::internal::frame::Purpose;
use surefoot::internal::math::{Real, TICK_RATE, Vec2};
use surefoot::internal::scene::Scene;
use surefoot::internal::sim::Traffic;
use surefoot::internal::stage::{Member, Scenario};

#[track_caller]
pub fn scenario(text: &str) -> Scenario {
    Scenario::load(Scene::parse(text).unwrap()).unwrap()
}

pub fn closest(points: &[Vec2]) -> f32 {
    let pairs = points
        .iter()
        .enumerate()
        .flat_map(|(index, one)| points[..index].iter().map(move |other| *one - *other));
    pairs.map(Vec2::length).fold(f32::INFINITY, Real::at_most)
}

pub fn starts(scenario: &Scenario) -> Vec<Vec2> {
    scenario.stage.cast.iter().map(|member| member.start.position).collect()
}

/// Each walker's seconds, place and purpose, ten times a second while it is present.
pub fn tracks(scenario: &Scenario) -> Vec<Vec<(f32, Vec2, Purpose)>> {
    let (mut traffic, mut tracks) = (Traffic::new(scenario), vec![Vec::new(); scenario.stage.cast.len()]);
    for tenth in 0..(10.0 * scenario.stage.seconds) as u32 {
        let places: Vec<Vec2> = traffic.steering.roots.iter().map(|root| root.place.position).collect();
        assert!(closest(&places) > 0.3, "bodies meet after {tenth} tenths of a second");
        for (task, at) in traffic.tasks.iter().zip(places) {
            tracks[task.id as usize].push((tenth as f32 / 10.0, at, task.purpose()));
        }
        (0..TICK_RATE / 10).for_each(|_| _ = traffic.tick(scenario));
    }
    tracks
}

#[test]
fn changing_or_moving_one_group_leaves_another_as_it_was() {
    let kept = "[[group]]\nname = 'kept'\ncount = 20\narea = { box = [[0, 0], [8, 8]] }\n";
    let other = |settings: &str| {
        format!("[[group]]\nname = 'other'\narea = {{ box = [[-9, 0], [-2, 8]] }}\n{settings}\n")
    };
    let of_kept = |groups: String| {
        let scenario = scenario(&format!("[field]\nsize = 20\n{groups}"));
        let members = scenario.stage.cast.iter().filter(|member| scenario.stage.group(member) == "kept");
        members.map(|member| Member { id: 0, party: 0, group: 0, ..*member }).collect::<Vec<_>>()
    };
    let alone = of_kept(kept.into());
    assert_eq!(alone.len(), 20);
    assert_eq!(of_kept(other("count = 5") + kept), alone);
    assert_eq!(of_kept(kept.to_owned() + &other("count = 31\nspeed = 0.9\nrate = 2")), alone);
    assert_ne!(scenario(&other("count = 20")).stage.cast[0].height, alone[0].height);
}

#[test]
fn an_override_changes_only_what_it_names() {
    let scene = "[field]\nsize = 20\n[[group]]\ncount = 60\narea = { box = [[-4, -4], [4, 4]] }\n";
    let before = scenario(scene).stage.cast.clone();
    let Vec2 { x, z } = before[9].start.position;
    let after = scenario(&format!(
        "{scene}[[walker]]\nid = 3\nspeed = 0.7\nlook = {{ top = '#102030' }}\nstart = [{x}, {z}]"
    ));
    let mut expected = before[3];
    (expected.pace, expected.look.top, expected.start.position) = (0.7, [0x10, 0x20, 0x30], Vec2::new(x, z));
    assert_eq!(after.stage.cast[3], expected);
    assert_eq!((0..60).filter(|&id| after.stage.cast[id] != before[id]).collect::<Vec<_>>(), [3, 9]);
    assert!(closest(&starts(&after)) > 0.49);
}

#[test]
fn speeds_follow_their_distribution_and_one_that_the_clips_lack_is_warned_of() {
    let calm = scenario("agents = 2000\nspeed = { mean = 1.0, deviation = 0.1 }");
    let mean =
        |of: fn(f32) -> f32| calm.stage.cast.iter().map(|member| of(member.pace - 1.0)).sum::<f32>() / 2000.0;
    assert!(mean(|off| off).magnitude() < 0.01 && (0.088..0.102).contains(&mean(|off| off * off).sqrt()));
    assert_eq!(calm.warnings, [""; 0]);
    let rushed = scenario("agents = 9\nspeed = 6\nheight = 1.2");
    assert!(
        rushed.warnings[0].starts_with("line 2: the clips `builtin` cannot reach the `speed` of 9 of the 9")
    );
    assert!(rushed.stage.cast.iter().all(|member| member.pace == rushed.stage.top_speed(member)));
}

#[test]
fn dense_starts_keep_bodies_apart_and_off_the_walls() {
    // A room at 6 per square metre round a pillar, and a corridor at 5.
    for (width, count, pillar) in [(10.0, 1180, "[[obstacle]]\ncircle = [5, 5]\nradius = 1"), (1.8, 180, "")]
    {
        let (near, far) = (-0.1, width + 0.1);
        let scenario = scenario(&format!(
            "[[wall]]\npoints = [[-1, {near}], [21, {near}]]\n[[wall]]\npoints = [[-1, {far}], [21, {far}]]\n{pillar}\n\
             [[group]]\ncount = {count}\narea = {{ box = [[0, 0], [20, {width}]] }}"
        ));
        let starts = starts(&scenario);
        assert!(starts.len() == count && closest(&starts) > 0.399);
        assert!(
            starts.iter().all(|&at| scenario.stage.obstacles.on(0.0).clearance(at, 1.0) >= 0.22
                && (0.0..=20.0).contains(&at.x))
        );
    }
}

#[test]
fn groups_that_share_an_area_keep_apart_and_a_formation_stands_in_rows() {
    let group =
        |name| format!("[[group]]\nname = '{name}'\ncount = 50\narea = {{ circle = [0, 0], radius = 5 }}\n");
    let band =
        "[[group]]\ncount = 5\nfacing = 90\nformation = { at = [1, 0], columns = 3, spacing = [1, 2] }";
    let starts = starts(&scenario(&format!("{}{}{band}", group("a"), group("b"))));
    assert!(closest(&starts) > 0.499);
    let rows = [(1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (-1.0, -1.0), (-1.0, 0.0)];
    assert!(starts[100..].iter().zip(rows).all(|(&at, (x, z))| (at - Vec2::new(x, z)).length() < 1e-4));
}

#[test]
fn a_start_or_goal_that_cannot_work_is_named_with_its_line() {
    let world = "[field]\nsize = 20\n[[obstacle]]\nbox = [[-9, -9], [-5, -5]]\n\
                 [[wall]]\npoints = [[4, 4], [8, 4], [8, 8], [4, 8], [4, 4]]\n[[group]]\ncount = 4\n";
    for (text, expected) in [
        ("area = [-7, -7]", "line 9: group `crowd` would start inside a wall or an obstacle"),
        ("rate = 1\narea = [-7, -7]", "line 10: group `crowd` would start inside a wall"),
        ("area = [70, 0]", "line 9: group `crowd` would start outside the field"),
        ("formation = { at = [4.5, 6] }", "line 9: walker 1 of group `crowd` would start inside a wall"),
        (
            "[[walker]]\nid = 2\nstart = [6, 4]",
            "line 11: walker 2 of group `crowd` would start inside a wall",
        ),
        (
            "[[walker]]\nid = 2\nstart = [6, 3.8]",
            "line 11: walker 2 of group `crowd` would start within 0.2 m",
        ),
        ("[[walker]]\nid = 0\nstart = [0, 0]\n[[walker]]\nid = 1\nstart = [0, 0.2]", "line 14: walker 1 of"),
        ("area = { box = [[0, 0], [0.4, 0.4]] }", "line 9: too many walkers for the area at [0.2, 0.2]"),
        (
            "area = { box = [[-3, -3], [3, 3]] }\nexit = [6, 6]",
            "line 10: group `crowd` cannot reach the area at [6.0, 6.0]",
        ),
        ("route = [\n[0, 0],\n[-7, -7]]", "line 11: group `crowd` cannot reach the area at [-7.0, -7.0]"),
        ("exit = [0, 50]", "it lies outside the field"),
        ("exit = [0, 0]\n[[walker]]\nid = 0\nstart = [6, 6]", "line 9: group `crowd` cannot reach"),
    ] {
        let error = Scenario::load(Scene::parse(&format!("{world}{text}")).unwrap())
            .err()
            .map(|error| error.to_string());
        assert!(error.as_ref().is_some_and(|error| error.contains(expected)), "{text}: {error:?}");
    }
}

#[test]
fn a_source_keeps_its_rate_and_holds_back_while_it_is_blocked() {
    let entries = |settings: &str| {
        let scenario = scenario(&format!(
            "seconds = 40\n[[group]]\ncount = 12\nexit = {{ box = [[6, -2], [7, 2]] }}\n{settings}"
        ));
        tracks(&scenario).iter().map(|track| track[0].0).collect::<Vec<_>>()
    };
    let free = entries("area = { box = [[0, -4], [1, 4]] }\nrate = 2\nbegin = 3");
    assert!(
        (0..).zip(&free).all(|(index, entry)| (-0.02..0.62).contains(&(entry - 3.0 - index as f32 / 2.0))),
        "{free:?}"
    );
    let blocked = entries("area = { circle = [0, 0], radius = 0.1 }\nrate = 100");
    assert!(blocked.windows(2).all(|pair| pair[1] - pair[0] > 0.3), "{blocked:?}");
}

#[test]
fn a_walker_passes_waits_and_ends_as_its_itinerary_says() {
    let track = |end: &str| {
        let route = "route = [[0, 6], { to = [6, 6], wait = 4 }]";
        tracks(&scenario(&format!(
            "seconds = 50\n[[group]]\ncount = 1\nformation = {{ at = [0, 0] }}\n{route}\n{end}"
        )))
        .remove(0)
    };
    let purposes = |track: &[(f32, Vec2, Purpose)]| {
        track.chunk_by(|one, next| one.2 == next.2).map(|spell| spell[0].2).collect::<Vec<_>>()
    };
    let leaver = track("exit = [6, 0]");
    assert_eq!(purposes(&leaver), [Purpose::Travel, Purpose::Wait, Purpose::Travel]);
    let wait: Vec<_> = leaver.iter().filter(|moment| moment.2 == Purpose::Wait).collect();
    assert!(
        wait.len() == 40
            && (wait[39].1 - Vec2::new(6.0, 6.0)).length() < 1.0
            && (wait[39].1 - wait[25].1).length() < 0.05
    );
    assert!(leaver.iter().any(|moment| (moment.1 - Vec2::new(0.0, 6.0)).length() < 0.8));
    let (seconds, last, _) = leaver[leaver.len() - 1];
    assert!(seconds < 30.0 && (last - Vec2::new(6.0, 0.0)).length() < 1.0);
    assert_eq!(purposes(&track("")), [Purpose::Travel, Purpose::Wait, Purpose::Arrived]);
    assert_eq!(purposes(&track("then = 'wander'")), [Purpose::Travel, Purpose::Wait, Purpose::Roam]);
    assert!(purposes(&track("then = 'repeat'")).len() >= 4);
}

#[test]
fn more_walkers_than_a_goal_holds_all_come_to_stand_round_it() {
    let scenario = scenario("[field]\nsize = 30\n[[group]]\ncount = 40\nroute = [[0, 0]]");
    for track in tracks(&scenario) {
        let (_, at, purpose) = track[track.len() - 1];
        assert!(purpose == Purpose::Arrived && at.length() < 5.0, "{purpose:?} at {at:?}");
    }
}

#[test]
fn everyone_in_the_shipped_scenes_enters_and_leaves_in_time() {
    for seed in 1..=2 {
        for mut scene in [Scene::load("plaza").unwrap(), Scene::load("crossing").unwrap(), Scene::starter()] {
            scene.seed = seed;
            let scenario = Scenario::load(scene).unwrap();
            assert_eq!(scenario.warnings, [""; 0]);
            for (member, track) in scenario.stage.cast.iter().zip(tracks(&scenario)) {
                let (exit, (seconds, at, _)) =
                    (scenario.itinerary(member).goals().last().unwrap(), track[track.len() - 1]);
                let has_left = seconds < scenario.stage.seconds - 1.0
                    && scenario.routes[exit].lead(at.at_height(0.0)).unwrap().distance < 0.4;
                assert!(
                    has_left,
                    "{} with seed {seed}: walker {} is at {at:?}",
                    scenario.stage.name, member.id
                );
            }
        }
    }
}
