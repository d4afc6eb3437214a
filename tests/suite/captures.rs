//! Users' own captures: `--clips`, `clip info`, `clip clean` and `clip set`.

use std::path::PathBuf;

use serde_json::Value;
use surefoot::internal::import::read_bvh;

use crate::common::{Desk, figure, referee, referee_of};

const CROWD: &str = "waves --agents 8 --seconds 25 --seed 161803";
const TAKE: &str = "takes/agent_00000.bvh";

/// With one walker's BVH, whose feet slide, as [`TAKE`].
fn desk_with_take() -> Desk {
    let desk = Desk::new();
    desk.succeed("export flat --agents 1 --seconds 10 --feet off --format bvh -o takes");
    desk
}

fn info(desk: &Desk, files: &str) -> Value {
    serde_json::from_str(&desk.succeed(&format!("clip info {files} --json"))).unwrap()
}

/// A capture or a folder in `$SUREFOOT_SHARED`, quoted.
pub fn shared(path: &str) -> String {
    let folder = std::env::var_os("SUREFOOT_SHARED").expect("SUREFOOT_SHARED must name the shared folder");
    shlex::try_quote(PathBuf::from(folder).join("mocap").join(path).to_str().unwrap()).unwrap().into()
}

#[test]
fn a_file_a_folder_and_the_set_written_from_them_drive_the_same_crowd() {
    let desk = desk_with_take();
    std::fs::create_dir(desk.path("sets")).unwrap();
    desk.write("takes/notes.bvh", "not a capture");
    let outcome = desk.run("clip set takes -o sets/mine.toml");
    assert!(
        outcome.stdout.contains("walking at") && outcome.stderr.contains("left out takes"),
        "{}",
        outcome.stderr
    );
    let crowd = |clips: &str| desk.stats(&format!("--agents 3 --seconds 6 --clips {clips}"));
    let [file, folder, set] = [TAKE, "takes", "sets/mine.toml"].map(crowd);
    assert!(file["hash"] == folder["hash"] && file["hash"] == set["hash"]);
    assert!(figure(&file["crowd"], "slide_p95_mm") < 2.0 && figure(&file["crowd"], "steps") > 10.0);

    let text = String::from_utf8(desk.read("sets/mine.toml")).unwrap();
    for (good, bad, cause) in [
        ("\"LeftLeg\"", "\"LeftLge\"", "did you mean `LeftLeg`?"),
        ("\"LeftLeg\"", "\"RightLeg\"", "each below the one before"),
        ("head = \"Head\"", "head = \"Hips\"", "must be apart"),
        ("up = \"Y\"", "up = \"W\"", "X, Y or Z"),
    ] {
        desk.write("sets/bad.toml", text.replace(good, bad));
        desk.fail("stats --clips sets/bad.toml", 1, &["bad.toml:", cause]);
    }
}

#[test]
fn info_describes_a_capture_plots_it_and_warns_of_a_cut_file() {
    let desk = desk_with_take();
    let whole = desk.read(TAKE);
    let (name, escaped) =
        if cfg!(windows) { ("b & c.bvh", "b &amp; c") } else { ("a<b & c.bvh", "a&lt;b &amp; c") };
    desk.write(name, &whole[..whole.len() - 100]);
    let facts = &info(&desk, TAKE)[0];
    let numbers = ["frames", "fps", "joints", "metres_per_unit", "jumps"].map(|name| figure(facts, name));
    assert_eq!((numbers, facts["up"].as_str()), ([600.0, 60.0, 22.0, 1.0, 0.0], Some("Y")));
    let steps = figure(&desk.stats("flat --agents 1 --seconds 10 --feet off")["crowd"], "steps");
    assert!((figure(facts, "steps") - steps).abs() <= 1.0, "{facts} against {steps}");

    let outcome = desk.run(&format!("clip info '{name}' --plot feet.svg"));
    assert!(outcome.stdout.contains(" 599 ") && outcome.stderr.contains("cut short"), "{}", outcome.stderr);
    let plot = String::from_utf8(desk.read("feet.svg")).unwrap();
    assert!(plot.contains(escaped) && plot.matches("<polyline").count() == 8);
}

#[test]
fn each_method_takes_out_the_slide_of_a_scaled_root_and_leaves_the_upper_body_alone() {
    let desk = desk_with_take();
    let recorded = read_bvh(&desk.path(TAKE)).unwrap();
    let spine = recorded.skeleton.find("Spine").unwrap();
    let travel = |capture: &surefoot::internal::import::Capture| {
        (capture.local(599)[0].position - capture.local(0)[0].position).flat().length()
    };
    for scale in [0.75, 1.25] {
        let [off, inertial, plant, offline] = ["off", "inertial", "plant", "offline"].map(|method| {
            desk.succeed(&format!("clip clean {TAKE} -o clean.bvh --method {method} --root-scale {scale}"));
            let cleaned = read_bvh(&desk.path("clean.bvh")).unwrap();
            assert!(cleaned.skeleton == recorded.skeleton && cleaned.frame_time == recorded.frame_time);
            assert!((0..600).all(|frame| cleaned.local(frame)[spine..] == recorded.local(frame)[spine..]));
            assert!((travel(&cleaned) / travel(&recorded) - scale).abs() < 0.03, "{method}");
            figure(&info(&desk, "clean.bvh")[0], "slide_median_mm")
        });
        assert!(
            off > 50.0 && inertial < 0.6 * off && plant < 5.0 && offline < 2.0,
            "{off} {inertial} {plant} {offline}"
        );
    }
}

#[test]
fn bad_uses_of_clip_are_refused() {
    let desk = Desk::new();
    desk.succeed("export flat --agents 1 --seconds 0.5 --format bvh -o takes");
    desk.write("walk.amc", "1\nroot 0 0 0 0 0 0");
    desk.fail("stats --clips takes", 1, &["takes", "no walk was found"]);
    desk.fail(&format!("clip clean {TAKE} -o a.bvh --method plant"), 1, &["no walk was found", "offline"]);
    desk.fail("clip info walk.amc", 1, &["walk.amc", "ASF"]);
    desk.fail("clip info gone.bvh", 1, &["gone.bvh", "cannot read"]);
    desk.fail(&format!("clip set {TAKE} -o {TAKE}"), 2, &[".toml"]);
    for scale in ["0", "-1", "nan", "1e9"] {
        desk.fail(&format!("clip clean {TAKE} -o a.bvh --root-scale {scale}"), 2, &["0.25 to 2"]);
    }
    assert_eq!(desk.list(""), ["takes", "walk.amc"]);
}

#[test]
#[ignore = "needs the referee and the captures in $SUREFOOT_SHARED"]
fn walks_on_other_rigs_drive_a_crowd_with_no_manifest() {
    let walks = [
        "cmu_daz_02_02",
        "cmu_iclone_07_04",
        "cmu_max_131_01",
        "fair_zombie_walk",
        "games105_walk_turn_left",
        "jlpm_locomotion",
        "mass_humanik_walk",
        "pymo_AV_8Walk",
        "secondlife_avatar_walk",
    ];
    for walk in walks {
        let judge = referee(&format!("{CROWD} --clips {}", shared(&format!("other/{walk}.bvh"))));
        let [slide, knee, speed] =
            ["slide_p95_mm", "knee_step_max_deg", "mean_speed_m_s"].map(|name| figure(&judge, name));
        assert!(slide <= 5.0 && knee <= 22.0 && speed > 0.25, "{walk}: {judge}");
    }
}

#[test]
#[ignore = "needs the captures in $SUREFOOT_SHARED"]
fn dances_runs_side_steps_and_half_a_second_have_no_walk() {
    let others =
        ["other/rokoko_dance", "other/neuronlike_freya", "other/xsenslike_pybvh_test2", "cmu/113_21"];
    let accad = ["accad/Male1_C03_Run", "accad/Male1_B22_SideStepLeft", "accad/Male1_A2_Sway"];
    for name in others.into_iter().chain(accad) {
        Desk::new().fail(
            &format!("stats --clips {}", shared(&format!("{name}.bvh"))),
            1,
            &[name, "no walk was found"],
        );
    }
}

#[test]
#[ignore = "needs the captures in $SUREFOOT_SHARED"]
fn info_finds_what_is_known_of_the_cmu_captures() {
    let files =
        ["104_02.bvh", "07_01.bvh", "16_15.amc", "16_17.amc"].map(|name| shared(&format!("cmu/{name}")));
    let facts = info(&Desk::new(), &files.join(" "));
    let landing = |file: usize| figure(&facts[file], "landing_slide_median_mm");
    assert!((15.0..70.0).contains(&landing(0)) && (20.0..70.0).contains(&landing(1)), "{facts}");
    assert!(
        (120.0..300.0).contains(&landing(2)) && (21.0..31.0).contains(&figure(&facts[0], "slide_median_mm")),
        "{facts}"
    );
    for (file, frame) in [(0, 631), (3, 475)] {
        assert!(
            facts[file]["jump_frames"].as_array().unwrap().iter().any(|jump| jump
                .as_u64()
                .unwrap()
                .abs_diff(frame)
                < 4)
        );
    }
}

#[test]
#[ignore = "needs the referee and the captures in $SUREFOOT_SHARED"]
fn offline_cleaning_leaves_cmu_captures_with_2_mm_of_slide_at_any_root_scale() {
    let desk = Desk::new();
    for (file, skip) in [("104_02.bvh", "1"), ("16_15.amc", "0"), ("16_19.amc", "0")] {
        for scale in [0.75, 1.0, 1.25] {
            desk.succeed(&format!(
                "clip clean {} -o clean.bvh --root-scale {scale}",
                shared(&format!("cmu/{file}"))
            ));
            let judge = referee_of(&[desk.path("clean.bvh").as_ref(), "--skip".as_ref(), skip.as_ref()]);
            let [slide, knee] = ["slide_median_mm", "knee_step_max_deg"].map(|name| figure(&judge, name));
            assert!(slide <= 2.0 && knee <= 20.0, "{file} at {scale}: {judge}");
        }
    }
}
