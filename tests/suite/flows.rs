//! How crowds share their ground: choice of route, sides, waypoints, waits and the settings for them.

use surefoot::internal::frame::{Purpose, Record};
use surefoot::internal::math::{Real, Vec2};
use surefoot::internal::run::Source;

use crate::common::{Desk, figure, play};
use crate::staging::{scenario, tracks};

type Track = Vec<(f32, Vec2, Purpose)>;

/// A room with two doors of 1 m side by side, and 60 people who are all nearer to the first.
const TWIN_DOORS: &str = "seconds = 70\n[field]\nbox = [[-6, -12], [6, 5]]\n\
    [[wall]]\npoints = [[-6, 0], [-1.5, 0]]\n[[wall]]\npoints = [[-0.5, 0], [0.5, 0]]\n[[wall]]\npoints = [[1.5, 0], [6, 0]]\n\
    [[group]]\ncount = 60\narea = { box = [[-6, -10], [-1.5, -3]] }\nexit = { box = [[-6, 4], [6, 5]] }\n";

#[track_caller]
fn all_leave(scene: &str) -> Vec<Track> {
    let scenario = scenario(scene);
    let tracks = tracks(&scenario);
    assert!(tracks.iter().all(|track| track[track.len() - 1].0 < scenario.stage.seconds - 1.0), "{scene}");
    tracks
}

/// Where a `track` first has this side of something.
fn first(track: &Track, is_past: impl Fn(Vec2) -> bool) -> (f32, Vec2) {
    track.iter().find(|moment| is_past(moment.1)).map(|&(seconds, at, _)| (seconds, at)).unwrap()
}

#[test]
fn a_second_door_is_used_unless_rerouting_is_off() {
    let [free, bound] = ["", "reroute = false"].map(|setting| {
        let tracks = all_leave(&format!("{TWIN_DOORS}{setting}"));
        tracks.iter().filter(|track| first(track, |at| at.z > 0.0).1.x > 0.0).count()
    });
    assert!((15..=35).contains(&free) && bound < 10, "{free}, {bound}");
}

#[test]
fn one_who_faces_a_wall_turns_back_though_its_route_leads_on_behind_it() {
    let tracks = tracks(&scenario(
        "seconds = 30\n[field]\nsize = 20\n[[wall]]\npoints = [[-1.5, -4], [-1.5, 0], [1.5, 0], [1.5, -4]]\n\
         [[group]]\ncount = 1\nformation = { at = [0, -3] }\nroute = [[0, -0.2]]\nexit = [0, 6]\n\
         [[group]]\nname = 'jam'\ncount = 30\narea = { box = [[6, 6], [9, 9]] }\ndelay = 99",
    ));
    assert!(tracks[0].len() < 250);
}

#[test]
fn each_walker_clears_a_corner_by_its_own_berth() {
    let tracks = all_leave(
        "seconds = 120\n[field]\nsize = 30\n[[obstacle]]\ncircle = [0, 0]\nradius = 2\n\
         [[group]]\ncount = 30\nrate = 0.35\narea = [1.5, -13]\nexit = [1.5, 13]",
    );
    let mut berths: Vec<f32> =
        tracks.iter().map(|track| first(track, |at| at.z > 0.0).1.length() - 2.0).collect();
    berths.sort_by(f32::total_cmp);
    assert!(berths[26] - berths[3] > 1.0, "{berths:?}");
}

#[test]
fn crowds_that_meet_in_a_door_keep_to_the_scenes_side() {
    for (side, sign) in [("right", 1.0), ("left", -1.0)] {
        let group = |name, x: f32| {
            let (near, far) = (x.signum(), -x.signum() * 8.0);
            format!(
                "[[group]]\nname = '{name}'\ncount = 25\narea = {{ box = [[{x}, -4], [{near}, 4]] }}\nexit = [{far}, 0]\n"
            )
        };
        let plan = "POLYGON ((-9 -5, -0.1 -5, -0.1 -0.5, 0.1 -0.5, 0.1 -5, 9 -5, 9 5, 0.1 5, 0.1 0.5, -0.1 0.5, -0.1 5, -9 5, -9 -5))";
        let tracks = all_leave(&format!(
            "seconds = 75\nkeep_to = '{side}'\nplan = '{plan}'\n{}{}",
            group("west", -6.0),
            group("east", 6.0)
        ));
        // Facing +X, the right hand is at +Z.
        let aside: f32 = tracks[..25].iter().map(|track| first(track, |at| at.x > 0.0).1.z).sum();
        assert!(aside * sign / 25.0 > 0.05, "{side}: {aside}");
    }
}

#[test]
fn a_shared_waypoint_is_no_turnstile() {
    all_leave(
        "seconds = 60\n[field]\nsize = 24\n[[group]]\ncount = 150\nroute = [[0, 0]]\nexit = { box = [[11, -12], [12, 12]] }",
    );
}

#[test]
fn an_exit_that_a_body_can_touch_is_entered_and_none_is_circled() {
    for exit in [
        "{ box = [[5, -5], [6, 5]] }",
        "{ circle = [0, 0], radius = 0.15 }",
        "{ box = [[2.9, -1], [3.3, 1]] }\n[[wall]]\npoints = [[3, -5], [3, 5]]",
    ] {
        all_leave(&format!(
            "seconds = 30\n[field]\nsize = 10\n[[group]]\ncount = 5\narea = {{ box = [[-4, -4], [2, 4]] }}\nexit = {exit}"
        ));
    }
}

#[test]
fn one_who_waits_in_a_door_steps_aside_and_returns() {
    let tracks = tracks(&scenario(
        "seconds = 40\n[field]\nsize = [12, 8]\n[[wall]]\npoints = [[0, 0.4], [0, 4]]\n[[wall]]\npoints = [[0, -0.4], [0, -4]]\n\
         [[group]]\nname = 'waits'\ncount = 1\nformation = { at = [0, 0] }\ndelay = 99\n\
         [[group]]\ncount = 4\narea = { box = [[-5, -1], [-2, 1]] }\nexit = [5, 0]",
    ));
    let farthest = tracks[0].iter().map(|moment| moment.1.length()).fold(0.0, Real::at_least);
    assert!(farthest > 0.45 && tracks[0][399].1.length() < 0.45, "{farthest}, {:?}", tracks[0][399]);
    assert!(tracks[1..].iter().all(|track| track.len() < 350));
}

#[test]
fn wanderers_mill_about_at_two_a_square_metre() {
    let tracks = tracks(&scenario("seconds = 30\n[field]\nsize = 7\n[[group]]\ncount = 98"));
    let metres: f32 =
        tracks.iter().flat_map(|track| track.windows(2)).map(|pair| (pair[1].1 - pair[0].1).length()).sum();
    assert!(metres / 98.0 / 30.0 > 0.2, "{metres}");
}

#[test]
fn time_gap_and_personal_space_set_how_far_behind_a_slow_leader_one_walks() {
    let behind = |setting: &str| {
        let group = |name, x, speed| {
            format!(
                "[[group]]\nname = '{name}'\ncount = 1\nformation = {{ at = [{x}, 0] }}\nspeed = {speed}\nexit = [39, 0]\n"
            )
        };
        let plan = "plan = 'POLYGON ((-1 -0.3, 40 -0.3, 40 0.3, -1 0.3, -1 -0.3))'";
        let tracks = tracks(&scenario(&format!(
            "seconds = 20\n{setting}\n{plan}\n{}{}",
            group("leads", 3, 0.7),
            group("follows", 0, 1.5)
        )));
        tracks[0][199].1.x - tracks[1][199].1.x
    };
    let [usual, later, further] = [
        "time_gap = 0.5\npersonal_space = 0.5",
        "time_gap = 1\npersonal_space = 0.5",
        "time_gap = 0.5\npersonal_space = 1",
    ]
    .map(behind);
    // In single file the time gap counts 1.7 times.
    assert!(
        (0.5..0.75).contains(&(later - usual)) && (0.45..0.75).contains(&(further - usual)),
        "{usual}, {later}, {further}"
    );
}

#[test]
fn each_sets_off_after_its_delay() {
    let tracks = all_leave(
        "seconds = 30\n[[group]]\ncount = 2\nformation = { at = [0, 0], spacing = 3 }\ndelay = 4\nexit = [0, 9]\n[[walker]]\nid = 1\ndelay = 11",
    );
    for (track, delay) in tracks.iter().zip([4.0, 11.0]) {
        assert!((delay..delay + 0.7).contains(&first(track, |at| at.z > 0.02).0), "{delay}");
    }
}

#[test]
fn shoulders_turn_and_arms_are_tucked_in_a_gap_and_not_in_the_open() {
    let scene = "seconds = 8\n[field]\nsize = [12, 8]\n[[wall]]\nthickness = 1\npoints = [[0, 0.22], [0, 4]]\n\
        [[wall]]\nthickness = 1\npoints = [[0, -0.22], [0, -4]]\n[[group]]\ncount = 1\nheight = 1.9\nformation = { at = [-4, 0] }\nexit = [5, 0]";
    let (frames, _) = play(&mut Source::live(scenario(scene).into()));
    let bearing = |x: f32| {
        let record =
            frames.iter().flat_map(|frame| &frame.records).find(|record| record.motion().root.position.x > x);
        Record::bearings::<f32>(&[record.unwrap()])
    };
    let (open, gap) = (bearing(-3.0), bearing(0.3));
    assert!(
        open.twist == 0.0 && open.tuck == 0.0 && gap.twist.abs() > 0.25 && gap.tuck > 0.8,
        "{open:?}, {gap:?}"
    );
}

#[test]
fn in_a_jam_pelvises_keep_apart_and_hardly_a_foot_lands_on_another() {
    let scene = "seconds = 20\nplan = 'POLYGON ((-2 0, -0.25 0, -0.25 -2, 0.25 -2, 0.25 0, 2 0, 2 4, -2 4, -2 0))'\n\
        [[group]]\ncount = 50\narea = { box = [[-2, -4], [2, 0]] }\nexit = { box = [[-1, 1.5], [1, 2]] }";
    let (frames, _) = play(&mut Source::live(scenario(scene).into()));
    let (mut standing, mut trodden) = (0, 0);
    for frame in frames.iter().step_by(30) {
        let pelvises: Vec<Vec2> = frame.records.iter().map(|record| record.pelvis().flat()).collect();
        assert!(crate::staging::closest(&pelvises) > 0.3);
        let sole = |record: &Record, side: usize| {
            let (motion, side) = (record.motion(), surefoot::internal::anim::Side::BOTH[side]);
            let spot = motion.footings[side as usize].to;
            motion
                .swing(side)
                .is_none()
                .then(|| (record.id, [-0.04, 0.03, 0.1, 0.17].map(|along| spot * Vec2::new(0.0, along))))
        };
        let soles: Vec<_> =
            frame.records.iter().flat_map(|record| [sole(record, 0), sole(record, 1)]).flatten().collect();
        let meet = |one: &[Vec2; 4], other: &[Vec2; 4]| {
            one.iter().any(|&at| other.iter().any(|&to| (to - at).length() < 0.05))
        };
        standing += soles.len();
        trodden += soles
            .iter()
            .filter(|(id, own)| soles.iter().any(|(other, theirs)| other != id && meet(own, theirs)))
            .count();
    }
    assert!(trodden * 100 < standing, "{trodden} of {standing}");
}

#[test]
fn stats_counts_each_exit_and_gives_intervals_over_seeds() {
    let desk = Desk::new();
    desk.write("s.toml", "seconds = 20\n[field]\nsize = 12\n[areas]\n'in or out' = [-5, 0]\n[[group]]\ncount = 12\nexit = ['in or out', [5, 0]]");
    let singles = [3, 4, 5].map(|seed| desk.stats(&format!("s.toml --seed {seed}")));
    let exits = &singles[0]["exits"];
    assert_eq!([&exits[0]["name"], &exits[1]["name"]], ["in or out", "the area at [5.0, 0.0]"]);
    assert!(
        figure(&exits[0], "walkers") > 0.0
            && figure(&exits[0], "walkers") + figure(&exits[1], "walkers") == 12.0
    );
    let sweep = desk.stats("s.toml --seeds 3..5 --csv seeds.csv");
    let (last, values) = (
        &sweep["crowd"]["arrival_last_s"],
        singles.each_ref().map(|stats| figure(&stats["crowd"], "arrival_last_s")),
    );
    assert_eq!(last["values"], serde_json::json!(values));
    assert!(
        (figure(last, "mean") - values.iter().sum::<f64>() / 3.0).abs() < 1e-3
            && figure(last, "low") < figure(last, "mean")
    );
    assert_eq!(
        figure(&sweep["exits"][0]["walkers"], "mean").round(),
        (singles.iter().map(|stats| figure(&stats["exits"][0], "walkers")).sum::<f64>() / 3.0).round()
    );
    assert_eq!(desk.read("seeds.csv").split(|&byte| byte == b'\n').count(), 5);
    assert!(desk.succeed("stats s.toml --seeds 3..4").contains("95% interval"));
    desk.fail("stats s.toml --seeds 3..", 2, &["both ends"]);
}
