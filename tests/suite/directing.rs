//! Parties, queues, seats, marks, events and props.

use std::sync::Arc;

use surefoot::internal::anim::{ClipKind, Ground};
use surefoot::internal::frame::{Action, Booking, Frame, Record, world_pose};
use surefoot::internal::math::{Real, Transform, Vec2};
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::{Scenario, Stage};

use crate::common::{Desk, figure, play, require_captures};

fn shot(text: &str) -> (Arc<Stage>, Vec<Frame>) {
    let mut source = Source::live(Arc::new(Scenario::load(Scene::parse(text).unwrap()).unwrap()));
    (source.stage().clone(), play(&mut source).0)
}

fn at(frame: &Frame, id: u32) -> Option<Vec2> {
    Some(frame.find(id)?.motion().root.position)
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

/// Nobody meets or is stuck, and the feet hold.
#[track_caller]
fn assert_sound(text: &str) {
    let desk = Desk::new();
    desk.write("a.toml", text);
    let crowd = &desk.stats("a.toml")["crowd"];
    for (name, most) in [
        ("overlaps", 0.0),
        ("stuck", 0.0),
        ("slide_p95_mm", 1.0),
        ("sink_max_mm", 10.0),
        ("knee_step_max_deg", 20.0),
    ] {
        assert!(figure(crowd, name) <= most, "{name} is {}", figure(crowd, name));
    }
}

const STREET: &str =
    "seconds = 22\nspeed = { mean = 1.3, deviation = 0.12 }\n[field]\nbox = [[-22, -4], [50, 4]]\n";

fn street(name: &str, count: u32, party: u32) -> String {
    format!(
        "[[group]]\nname = '{name}'\ncount = {count}\nparty = {party}\narea = {{ box = [[-21, -3.4], [8, 3.4]] }}\nexit = {{ box = [[48, -4], [50, 4]] }}\n"
    )
}

/// Of each party of this `size` among the first twelve, in each of some frames, from right to left.
fn rows(frames: &[Frame], size: u32) -> Vec<Vec<Vec2>> {
    let row = |frame: &Frame, first: u32| {
        let mut row: Vec<Vec2> = (first..first + size).map(|id| at(frame, id).unwrap()).collect();
        row.sort_by(|one, other| one.z.total_cmp(&other.z));
        row
    };
    frames[480..]
        .iter()
        .step_by(30)
        .flat_map(|frame| (0..12).step_by(size as usize).map(move |first| row(frame, first)))
        .collect()
}

#[test]
fn a_pair_walks_abreast_and_more_slowly_than_one_and_three_bend_to_a_v_in_a_crowd() {
    let [ones, pairs] = [1, 2].map(|size| shot(&format!("{STREET}{}", street("a", 12, size))).1);
    let speed = |frames: &[Frame]| {
        (0..12).map(|id| at(&frames[1200], id).unwrap().x - at(&frames[600], id).unwrap().x).sum::<f32>()
            / 120.0
    };
    assert!((0.03..0.1).contains(&(speed(&ones) - speed(&pairs))), "{} and {}", speed(&ones), speed(&pairs));
    let apart = median(rows(&pairs, 2).iter().map(|row| row[1].z - row[0].z).collect());
    assert!((0.66..0.88).contains(&apart), "{apart}");
    assert!(median(rows(&pairs, 2).iter().map(|row| (row[1].x - row[0].x).abs()).collect()) < 0.1);

    let [alone, thronged] = [0, 130].map(|others| {
        let frames = shot(&format!("{STREET}{}{}", street("a", 12, 3), street("b", others, 1))).1;
        median(rows(&frames, 3).iter().map(|row| row[0].x.midpoint(row[2].x) - row[1].x).collect())
    });
    assert!(alone.abs() < 0.1 && thronged > 0.2, "the middle one is {alone} and {thronged} m behind");
}

#[test]
fn a_family_files_through_a_door_stands_face_to_face_and_leaves_together() {
    let text = "seconds = 45\n[field]\nbox = [[-10, -5], [14, 5]]\n[[wall]]\npoints = [[0, -5], [0, -0.45]]\n[[wall]]\npoints = [[0, 0.45], [0, 5]]\n\
        [[group]]\ncount = 4\nparty = 4\nchild_height = 1.2\narea = [-7, 0]\nroute = [{ to = [6, 0], wait = 12 }]\nexit = { box = [[12, -5], [14, 5]] }";
    let (stage, frames) = shot(text);
    assert_eq!(
        stage.cast.iter().map(|member| (member.party, member.height == 1.2)).collect::<Vec<_>>(),
        [(0, false), (0, false), (0, true), (0, true)]
    );
    let spread = |frame: &Frame| {
        frame
            .records
            .iter()
            .map(|own| (own.motion().root.position - at(frame, frame.records[0].id).unwrap()).length())
            .fold(0.0, f32::max)
    };
    assert!(frames.iter().all(|frame| spread(frame) < 4.5));
    let are_in_a_ring = |frame: &&Frame| {
        let middle =
            frame.records.iter().fold(Vec2::ZERO, |sum, own| sum + own.motion().root.position) * 0.25;
        let faces_it = |own: &Record| {
            (middle - own.motion().root.position).normalized().dot(Vec2::from_yaw(own.motion().root.yaw))
                > 0.8
        };
        frame.records.len() == 4
            && frame.records.iter().all(|own| own.action() == Action::Stand && faces_it(own))
    };
    assert!(frames.iter().filter(are_in_a_ring).count() > 120);
    let lasts: Vec<usize> =
        (0..4).map(|id| frames.iter().rposition(|frame| frame.find(id).is_some()).unwrap()).collect();
    assert!(lasts.iter().all(|last| last.abs_diff(lasts[0]) < 240 && *last < frames.len() - 1), "{lasts:?}");
    assert_sound(text);
}

#[test]
fn a_queue_grows_past_its_end_is_served_in_order_and_can_be_crossed() {
    let text = "seconds = 60\n[[queue]]\nname = 'q'\npoints = [[0, 0], [-2, 0]]\nservice = 2\n\
        [[group]]\nname = 'a'\ncount = 9\nrate = 1\narea = [-11, 4]\nroute = [{ queue = 'q' }]\nexit = [3, -5]\n\
        [[group]]\nname = 'b'\ncount = 3\nbegin = 10\nrate = 0.3\narea = [-2, -6]\nexit = [-2, 6]";
    let (_, frames) = shot(text);
    let first = |is_so: &dyn Fn(&Record) -> bool| {
        let mut ids: Vec<u32> = (0..9).collect();
        ids.sort_by_key(|&id| frames.iter().position(|frame| frame.find(id).is_some_and(is_so)).unwrap());
        ids
    };
    let joined = first(&|own| own.intent().progress.booking == Booking::Queue);
    assert_eq!(joined, first(&|own| own.motion().root.position.length() < 0.3));
    let standing = frames
        .iter()
        .flat_map(|frame| &frame.records)
        .filter(|own| own.id < 9 && own.action() == Action::Stand);
    let places: Vec<Vec2> = standing.map(|own| own.motion().root.position).filter(|at| at.z < 2.0).collect();
    assert!(
        places.iter().any(|at| at.x < -3.0) && median(places.iter().map(|at| at.z.abs()).collect()) < 0.12
    );
    assert!(frames.last().unwrap().records.is_empty());
    assert_sound(text);
}

#[test]
fn every_height_of_walker_sits_on_every_height_of_seat_with_its_feet_down_or_dangling() {
    let pairs = [(1.95, 0.35), (1.7, 0.45), (1.9, 0.6), (1.55, 0.6), (1.1, 0.45)];
    let own = |(x, (height, seat)): (i32, (f32, f32))| {
        let x = 4 * x;
        format!(
            "[[seats]]\nname = 's{x}'\npoints = [[{x}, 0], [{x}.7, 0]]\nheight = {seat}\n\
            [[group]]\nname = 'g{x}'\ncount = 1\nheight = {height}\narea = [{x}, 3]\nroute = [{{ sit = 's{x}', wait = 5 }}]\nexit = [{x}, 5]\n"
        )
    };
    let text = format!("seconds = 26\n{}", (0..).zip(pairs).map(own).collect::<String>());
    let (stage, frames) = shot(&text);
    for (id, (height, seat)) in (0..).zip(pairs) {
        let sitting: Vec<&Record> = frames
            .iter()
            .filter_map(|frame| frame.find(id))
            .filter(|own| own.action() == Action::Sit)
            .collect();
        let (record, rig) = (sitting[sitting.len() / 2], &stage.set(stage.member(id)).rig);
        let mut pose = vec![Transform::IDENTITY; rig.skeleton.joints.len()];
        world_pose(&stage.sets[0], stage.member(id), record, &mut pose);
        let [hip, ball] = [rig.roles.legs[0].hip, rig.roles.legs[0].ball].map(|joint| pose[joint].position);
        assert!(
            (0.04..0.13).contains(&(hip.y - seat)) && (-0.45..-0.03).contains(&hip.z),
            "{height} m on {seat} m: {hip:?}"
        );
        assert_eq!(
            ball.y - stage.terrain.height(ball.flat()) > 0.05,
            height < 1.6,
            "{height} m on {seat} m: {ball:?}"
        );
    }
    assert!(frames.last().unwrap().records.is_empty());
    assert_sound(&text);
}

#[test]
fn a_stand_begins_full_and_those_who_find_no_seat_wait_on_their_feet() {
    let seats = "seconds = 30\n[[seats]]\nname = 's'\npoints = [[0, 0], [1.8, 0]]\n";
    let (_, frames) = shot(&format!("{seats}rows = 2\n[[group]]\ncount = 6\nseated = 's'"));
    assert!(frames.iter().flat_map(|frame| &frame.records).all(|own| own.action() == Action::Sit));
    let text = format!(
        "{seats}[[group]]\ncount = 5\narea = {{ box = [[-3, 3], [5, 6]] }}\nroute = [{{ sit = 's', wait = 100 }}]"
    );
    let last = shot(&text).1.pop().unwrap();
    assert_eq!(last.records.iter().filter(|own| own.action() == Action::Sit).count(), 3);
    assert_sound(&text);
}

#[test]
#[ignore = "needs the CMU captures"]
fn captured_sitting_replaces_the_built_in() {
    require_captures();
    let (desk, data) = (Desk::new(), std::env::var("SUREFOOT_DATA").unwrap());
    let file = |name: &str, kind: &str, frames: &str| {
        format!("[[file]]\nname = '{data}/{name}'\nactions = [{{ kind = '{kind}', frames = {frames} }}]\n")
    };
    desk.write(
        "set.toml",
        format!(
            "[skeleton]\nname = '{data}/14.asf'\n{}{}",
            file("16_15.amc", "walk", "[0, 460]"),
            file("14_31.amc", "sit", "[0, 900]")
        ),
    );
    desk.write(
        "a.toml",
        "seconds = 25\nclips = 'set.toml'\n[[seats]]\nname = 's'\npoints = [[0, 0], [1.2, 0]]\n\
        [[group]]\ncount = 1\narea = [0, 3]\nroute = [{ sit = 's', wait = 5 }]\nexit = [0, 5]",
    );
    let stays = |scene: Scene| {
        Scenario::load(scene).unwrap().stage.sets[0]
            .clips_of(ClipKind::Sit)
            .map(|(_, clip)| clip.seconds())
            .collect::<Vec<_>>()
    };
    let captured = stays(Scene::load(desk.path("a.toml")).unwrap());
    assert!(
        captured.len() == 1 && !stays(Scene::parse("agents = 1").unwrap()).contains(&captured[0]),
        "{captured:?}"
    );
    let crowd = &desk.stats("a.toml")["crowd"];
    assert!(
        figure(crowd, "arrived") == 1.0
            && figure(crowd, "slide_max_mm") < 10.0
            && figure(crowd, "sink_max_mm") < 10.0,
        "{crowd}"
    );
}

fn marked(stop: &str, others: u32) -> String {
    format!(
        "seconds = 21\n[field]\nsize = 30\n[[group]]\nname = 'a'\ncount = 1\narea = [-8, -3]\nroute = [{{ to = [7, 2], {stop} }}]\nexit = [12, -8]\n\
        [[group]]\nname = 'b'\ncount = {others}\narea = {{ box = [[-12, -12], [12, 12]] }}"
    )
}

#[test]
fn a_mark_is_kept_early_or_late_and_through_a_crowd_and_the_earliest_time_is_one_that_works() {
    let refusal = Scenario::load(Scene::parse(&marked("at = 1", 0)).unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("line 8"), "{refusal}");
    let earliest: f32 =
        refusal.split_once("the earliest is ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
    for (second, others) in [(earliest, 0), (9.0, 0), (20.0, 0), (12.5, 100), (20.0, 100)] {
        let frames = shot(&marked(&format!("at = {second}"), others)).1;
        let off = (at(&frames[(second * 60.0).round() as usize], 0).unwrap() - Vec2::new(7.0, 2.0)).length();
        assert!(off < 0.15, "{off} m at {second} s among {others}");
    }
}

#[test]
fn a_stop_turns_a_walker_and_has_it_play_a_clip() {
    let text = marked("at = 12, wait = 6, facing = -90, play = 'wave'", 0);
    let (stage, frames) = shot(&text);
    let waves = |own: &&Record| {
        own.motion()
            .layers
            .iter()
            .any(|layer| layer.weight > 0.9 && stage.sets[0].clips[layer.clip].name == "wave")
    };
    let waving: Vec<&Record> = frames.iter().flat_map(|frame| &frame.records).filter(waves).collect();
    assert!(
        waving.len() > 100
            && waving.iter().all(|own| (own.motion().root.yaw.to_degrees() + 90.0).abs() < 13.0)
    );
    assert_sound(&text);
}

#[test]
fn an_event_spreads_turns_heads_first_and_empties_a_queue_and_a_bench() {
    let text = "seconds = 30\n[[seats]]\nname = 's'\npoints = [[0, 5], [1.2, 5]]\n[[queue]]\nname = 'q'\npoints = [[6, 0], [6, 3]]\nservice = 100\n\
        [[group]]\nname = 'a'\ncount = 2\nformation = { at = [0, 0], spacing = 20 }\nfacing = 0\nroute = [{ wait = 100 }]\n\
        [[group]]\nname = 'b'\ncount = 2\nseated = 's'\n[[group]]\nname = 'c'\ncount = 3\narea = [6, 7]\nroute = [{ queue = 'q' }]\n\
        [[group]]\nname = 'deaf'\ncount = 1\narea = [-5, 8]\nroute = [{ wait = 100 }]\n\
        [[event]]\nat = 10\nplace = [20, 1.5, 0]\nspread = 10\nreaction = 0.3\nlook = 1.5\nspeed = 3\ngroups = ['a', 'b', 'c']\nexit = [-5, -8]";
    let (_, frames) = shot(text);
    let when = |id: u32, is_so: &dyn Fn(&Record) -> bool| {
        (600..frames.len()).find(|&frame| frames[frame].find(id).is_some_and(is_so)).unwrap() as f32 / 60.0
    };
    let heard = [0, 1].map(|id| when(id, &|own| own.sense("event") > 0.0));
    assert!((heard[0] - 11.3).abs() < 0.25 && (heard[1] - 13.3).abs() < 0.25, "{heard:?}");
    let turned = when(0, &|own| own.motion().root.yaw.magnitude() > 0.3);
    let looked = when(0, &|own| Record::bearings::<f32>(&[own]).gaze[0] > 0.6);
    assert!(looked < turned, "the head at {looked} s, and the body at {turned}");
    assert!((0..7).all(|id| when(id, &|own| own.action() == Action::Run) > 12.0));
    assert_eq!(frames.last().unwrap().ids().collect::<Vec<_>>(), [7]);
}

#[test]
fn props_are_shared_out_and_exported_with_each_walker_and_its_party() {
    let desk = Desk::new();
    desk.write("box.obj", "v 0 0 0\nv 0.2 0 0\nv 0 0.2 0\nf 1 2 3\n");
    desk.write(
        "a.toml",
        "seconds = 0.2\n[[prop]]\nname = 'flag'\nfile = 'box.obj'\njoint = 'head'\n\
        [[group]]\ncount = 40\nparty = 2\nprops = ['none', 'bag', 'suitcase', 'phone', 'flag']",
    );
    desk.succeed("record a.toml -o a.run");
    std::fs::remove_file(desk.path("box.obj")).unwrap();
    ["bvh", "usd"]
        .iter()
        .for_each(|format| _ = desk.succeed(&format!("export a.run --format {format} -o {format}")));
    let cast: serde_json::Value = serde_json::from_slice(&desk.read("bvh/cast.json")).unwrap();
    let agents = cast["agents"].as_array().unwrap();
    assert!(agents.iter().all(|agent| agent["party"] == agent["id"].as_u64().unwrap() / 2 * 2));
    let usd: String = desk
        .list("usd")
        .iter()
        .filter(|name| name.ends_with("usda"))
        .map(|name| String::from_utf8(desk.read(&format!("usd/{name}"))).unwrap())
        .collect();
    for prop in ["bag", "suitcase", "phone", "flag"] {
        assert!(
            agents.iter().any(|agent| agent["prop"] == prop) && usd.contains(&format!("mannequin_{prop}")),
            "{prop}"
        );
    }
}

#[test]
fn direction_that_cannot_be_taken_names_its_line() {
    let (desk, group) = (Desk::new(), "[[group]]\ncount = 4\n");
    for (text, words) in [
        (
            format!("[[seats]]\nname = 's'\npoints = [[0, 0], [1.2, 0]]\n{group}seated = 's'"),
            ["a.toml:6", "room for 2"],
        ),
        (
            format!(
                "[[wall]]\npoints = [[1, -3], [1, 3]]\n[[queue]]\nname = 'q'\npoints = [[0, 0], [4, 0]]\n{group}"
            ),
            ["a.toml:5", "wall"],
        ),
        (format!("{group}[[event]]\nat = 1\nplace = [0, 0]\ngroups = ['crwod']"), ["a.toml:6", "`crowd`"]),
        (format!("{group}route = [{{ queue = 'q' }}]"), ["a.toml:3", "queue"]),
        (format!("{group}route = [{{ play = 'wvae' }}]"), ["a.toml:3", "`wave`"]),
        (format!("{group}props = ['bog']"), ["a.toml:3", "`bag`"]),
        (format!("{group}party = 9"), ["a.toml:3", "1 to 8"]),
    ] {
        desk.write("a.toml", text);
        desk.fail("stats a.toml", 1, &words);
    }
}

#[test]
fn the_station_is_a_whole_shot_that_ends_empty() {
    let crowd = &Desk::new().stats("station")["crowd"];
    for (name, most) in [
        ("overlaps", 0.0),
        ("wall_crossings", 0.0),
        ("stuck", 0.0),
        ("under_way", 0.0),
        ("slide_p95_mm", 1.0),
        ("hip_drop_max_mm", 30.01),
        ("sink_p99_mm", 1.0),
    ] {
        assert!(figure(crowd, name) <= most, "{name} is {}", figure(crowd, name));
    }
}
