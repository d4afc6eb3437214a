//! What an output may replace, and what becomes of finished work that cannot be put in place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Barrier;

use serde_json::{Value, json};
use surefoot::internal::error::Result;
use surefoot::internal::export::{Format, Shot, Target};
use surefoot::internal::files::{Destination, FolderLock, Kind, Overwrite};
use surefoot::internal::run::{Recorder, Source};

use crate::common::Desk;
use crate::doll::ADULT;

const SHORT: &str = "--agents 2 --seconds 0.2";
/// A day's work, so that a test ends only if the refusal comes first.
const ENDLESS: &str = "--agents 2 --seconds 86400";
const INPUT: &[&str] = &["would overwrite the input"];
const OTHER_KIND: &[&str] = &["would overwrite a file that is not", "--force"];
const EDITED: &[&str] = &["edited", "--force"];
const GROUND: &str = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";

fn released(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)).unwrap()
}

fn desk_with(files: &[(&str, &[u8])]) -> Desk {
    let desk = Desk::new();
    for (name, contents) in files {
        fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        desk.write(name, contents);
    }
    desk
}

fn desk_with_take() -> Desk {
    desk_with(&[("takes/walk.bvh", &released("written/takes/walk.bvh"))])
}

fn scene_on(file: &str) -> String {
    format!("[field]\nsize = 8\n[terrain]\nkind = 'mesh'\nfile = '{file}'")
}

/// Every file in a `folder` and under it.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap_or_default())].into(),
    };
    paths.flat_map(within).collect()
}

/// Checks that a command fails with these `words`, and leaves every file as it was.
#[track_caller]
fn refuses(desk: &Desk, args: &str, words: &[&str]) {
    let before = contents(&desk.path(""));
    desk.fail(args, 1, words);
    assert!(contents(&desk.path("")) == before, "{args} changed a file");
}

/// Where an error says that the finished work is.
#[track_caller]
fn kept<T>(outcome: Result<T>) -> PathBuf {
    let error = outcome.err().expect("it should have failed").to_string();
    let (_, place) = error.split_once("is kept in ").unwrap_or_else(|| panic!("{error}"));
    place.split(';').next().unwrap().into()
}

/// Exports all of a `run` as BVH to `out`, with something happening just before its files are put in place.
fn export(desk: &Desk, run: &str, overwrite: Overwrite, meanwhile: impl FnOnce()) -> Result<usize> {
    let mut source = Source::open(&desk.path(run))?;
    let frames = [0, source.frame_count().unwrap() - 1];
    let (target, walkers) = (Target { path: desk.path("out"), overwrite }, source.lifetimes(frames)?);
    let mut export = Format::Bvh.create(
        target,
        source.stage().clone(),
        (Shot::new(frames, 60.0, None), Default::default()),
        &walkers,
    )?;
    while let Some(frame) = source.next_frame()? {
        export.push(frame)?;
    }
    meanwhile();
    export.finish()
}

#[test]
fn an_export_spares_the_ground_that_its_scene_stands_on() {
    let desk =
        desk_with(&[("scene.toml", scene_on("terrain.obj").as_bytes()), ("terrain.obj", GROUND.as_bytes())]);
    refuses(&desk, &format!("export scene.toml {ENDLESS} --format bvh -o ."), INPUT);
    // Ground that an export wrote is of the export's own kind, and an input all the same.
    desk.succeed(&format!("export scene.toml {SHORT} --format bvh -o out"));
    desk.write("scene.toml", scene_on("out/terrain.obj"));
    refuses(&desk, &format!("export scene.toml {ENDLESS} --format bvh -o out --force"), INPUT);
}

#[test]
fn no_input_is_replaced_even_by_force() {
    let (mut model, buffer) = ADULT.parts();
    model["buffers"][0]["uri"] = json!("hero.bin");
    // Nothing draws with the second, so nothing reads it.
    model["images"] = json!([{ "uri": "cloth.png" }, { "uri": "bumps%201.png" }]);
    let picture = released("inputs/cloth.png");
    let desk = desk_with(&[
        ("scene.toml", scene_on("ground.obj").as_bytes()),
        ("ground.obj", GROUND.as_bytes()),
        ("brain.fll", &released("written/brain.fll")),
        ("set.toml", &released("written/set.toml")),
        ("takes/walk.bvh", &released("written/takes/walk.bvh")),
        ("hero.gltf", model.to_string().as_bytes()),
        ("hero.bin", &buffer),
        ("cloth.png", &picture),
        ("bumps 1.png", &picture),
    ]);
    let source = format!("scene.toml --brain brain.fll --clips set.toml --character hero.gltf {ENDLESS}");
    for input in contents(&desk.path("")).keys() {
        for command in ["record --force -o", "stats --force --csv"] {
            refuses(&desk, &format!("{command} '{}' {source}", input.display()), INPUT);
        }
    }
}

#[test]
fn an_input_is_known_under_any_name() {
    let desk = desk_with(&[("sub/scene.toml", b"agents = 2")]);
    fs::hard_link(desk.path("sub/scene.toml"), desk.path("hard.run")).unwrap();
    let mut names = vec!["sub/scene.toml", "./sub/../sub/scene.toml", "hard.run"];
    #[cfg(unix)]
    for (target, link, name) in
        [("sub/scene.toml", "soft.run", "soft.run"), ("sub", "door", "door/scene.toml")]
    {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        names.push(name);
    }
    // Where the file system ignores case, this is one more name.
    names.extend(["SUB/Scene.TOML"].into_iter().filter(|name| desk.path(name).exists()));
    for name in names {
        refuses(&desk, &format!("record sub/scene.toml {ENDLESS} --force -o {name}"), INPUT);
    }
}

#[test]
fn a_run_or_a_capture_is_changed_in_place_only_by_force() {
    let desk = desk_with_take();
    let hash = desk.succeed("record --agents 2 --seconds 1 -o a.run");
    refuses(&desk, "stats a.run --csv a.run --force", INPUT);
    let (record, clean) = ("record a.run --feet off -o a.run", "clip clean takes/walk.bvh -o takes/walk.bvh");
    for args in [record, clean] {
        refuses(&desk, args, &[INPUT[0], "give --force"]);
    }
    let without_planting = desk.succeed("record a.run --feet off -o b.run");
    assert!(desk.succeed(&format!("{record} --force")) == without_planting && without_planting != hash);
    desk.succeed("clip clean takes/walk.bvh -o clean.bvh");
    desk.succeed(&format!("{clean} --force"));
    assert!(
        desk.read("a.run") == desk.read("b.run") && desk.read("takes/walk.bvh") == desk.read("clean.bvh")
    );
}

#[test]
fn the_unfinished_file_of_a_run_replaces_neither_an_input_nor_another_kind() {
    let desk = desk_with(&[("a.run.part", b"half a download"), ("b.run.part", &released("throng.run.part"))]);
    refuses(&desk, &format!("record {ENDLESS} -o a.run"), &["a.run.part", OTHER_KIND[0]]);
    refuses(&desk, "record b.run -o b.run --force", INPUT);
    desk.succeed(&format!("record {SHORT} -o b.run"));
    assert_eq!(desk.list(""), ["a.run.part", "b.run"]);
}

#[test]
fn an_export_neither_replaces_nor_removes_a_capture_or_a_character_that_it_read() {
    let take = released("written/takes/walk.bvh");
    let desk = desk_with(&[("crowd.glb", &ADULT.glb())]);
    refuses(&desk, &format!("export {ENDLESS} --character crowd.glb --format gltf -o . --force"), INPUT);
    desk.succeed("export --agents 3 --seconds 0.1 --format bvh -o out");
    for name in ["out/agent_00000.bvh", "out/agent_00002.bvh"] {
        desk.write(name, &take);
        refuses(&desk, &format!("export {ENDLESS} --clips {name} --format bvh -o out --force"), INPUT);
    }
}

/// Each command, and the file that it writes.
fn writers() -> Vec<(String, &'static str)> {
    let export = |format: &str| format!("export flat {SHORT} --character doll.glb --format {format} -o .");
    vec![
        (format!("record {SHORT} -o notes.txt"), "notes.txt"),
        (format!("stats {SHORT} --csv a.csv"), "a.csv"),
        ("clip clean takes/walk.bvh --method off -o a.bvh".into(), "a.bvh"),
        ("clip info takes --plot a.svg".into(), "a.svg"),
        ("clip set takes -o a.toml".into(), "a.toml"),
        (export("bvh"), "terrain.obj"),
        (export("bvh"), "cast.json"),
        (export("bvh"), "agent_00001.bvh"),
        (export("gltf"), "crowd.glb"),
        (export("usd"), "crowd.usda"),
        (export("usd"), "crowd.terrain.usda"),
        (export("usd"), "crowd.texture_0_0.png"),
        (export("csv"), "crowd.csv"),
        (export("pedpy"), "crowd.txt"),
    ]
}

#[test]
fn another_kind_of_file_is_replaced_only_by_force_and_an_earlier_output_freely() {
    for (args, name) in writers() {
        let desk = desk_with_take();
        desk.write("doll.glb", ADULT.glb());
        desk.write(name, "mine");
        refuses(&desk, &args.replace(SHORT, ENDLESS), &[&[name], OTHER_KIND].concat());
        desk.succeed(&format!("{args} --force"));
        let written = contents(&desk.path(""));
        assert_ne!(desk.read(name), b"mine");
        desk.succeed(&args);
        desk.write(name, "");
        desk.succeed(&args);
        assert!(contents(&desk.path("")) == written, "{args}");
    }
}

#[test]
fn a_file_in_the_same_format_from_another_program_is_not_an_earlier_output() {
    let glb = ADULT.glb();
    for (args, name, own) in [
        ("export --format bvh -o .", "terrain.obj", GROUND.as_bytes()),
        ("export --format bvh -o .", "cast.json", br#"{ "scene": 4, "agents": [] }"#),
        ("export --format gltf -o .", "crowd.glb", &glb),
        ("export --format usd -o .", "crowd.usda", b"#usda 1.0\n(\n    defaultPrim = \"Set\"\n)\n"),
        ("export --format csv -o .", "crowd.csv", b"id,age\n1,40\n"),
        ("stats --csv survey.csv", "survey.csv", b"id,group,age\n1,a,40\n"),
        ("record -o hero.glb", "hero.glb", &glb),
    ] {
        refuses(&desk_with(&[(name, own)]), &format!("{args} {ENDLESS}"), OTHER_KIND);
    }
}

#[test]
fn what_the_first_release_wrote_is_written_again_with_no_flag() {
    let layer =
        "#usda 1.0\r\n(\r\n    upAxis = \"Y\"\r\n    metersPerUnit = 1\r\n    timeCodesPerSecond = 60\r\n";
    let root = "#usda 1.0\n(\n    defaultPrim = \"Crowd\"\n    subLayers = [@./crowd.animation.usda@, ";
    let cast = "{\n  \"scene\": \"flat\",\n  \"seed\": 1,\n  \"clips\": \"builtin\",\n";
    let glb =
        b"glTF\x02\0\0\0\0\0\0\0\0\0\0\0JSON{\"asset\":{\"version\":\"2.0\",\"generator\":\"Surefoot 0.1.0\"";
    for (args, name, old) in [
        ("record -o a.run", "a.run", &released("flat.run")[..]),
        ("stats --csv a.csv", "a.csv", &released("interface/stats.csv")),
        ("export --format bvh -o .", "agent_00000.bvh", &released("written/takes/walk.bvh")),
        ("export --format bvh -o .", "cast.json", cast.as_bytes()),
        (
            "export --format bvh -o .",
            "terrain.obj",
            b"# Metres, Y up. Heights are bilinear within each quad.\n",
        ),
        ("export --format gltf -o .", "crowd.glb", glb),
        ("export --format usd -o .", "crowd.usda", root.as_bytes()),
        ("export --format usd -o .", "crowd.looks.usda", layer.as_bytes()),
        ("export --format csv -o .", "crowd.csv", b"id,frame,x,y,z,time_s,heading_deg,action,group\n"),
        ("export --format pedpy -o .", "crowd.txt", b"# Surefoot\n# framerate: 60\n"),
    ] {
        let desk = desk_with(&[(name, old)]);
        desk.succeed(&format!("{args} flat {SHORT}"));
        assert_ne!(desk.read(name), old, "{name}");
    }
}

#[test]
fn a_manifest_is_written_again_until_it_is_edited() {
    let (desk, args) = (desk_with_take(), "clip set takes -o set.toml");
    desk.succeed(args);
    let text = String::from_utf8(desk.read("set.toml")).unwrap();
    for edited in [text.replace("credit = \"\"", "credit = \"Ada\""), format!("{text}# Keep the turn.\n")] {
        desk.write("set.toml", edited);
        refuses(&desk, args, EDITED);
        refuses(&desk, "clip set missing.bvh -o set.toml", EDITED);
    }
    desk.succeed(&format!("{args} --force"));
    assert_eq!(desk.read("set.toml"), text.as_bytes());
    // Neither other line ends nor other captures are an edit.
    desk.write("set.toml", text.replace('\n', "\r\n"));
    fs::rename(desk.path("takes/walk.bvh"), desk.path("takes/stroll.bvh")).unwrap();
    desk.succeed(args);
    assert!(String::from_utf8(desk.read("set.toml")).unwrap().contains("stroll.bvh"));
}

#[test]
fn a_manifest_of_the_first_release_is_written_again_only_if_it_would_be_the_same() {
    let (desk, args) = (desk_with_take(), "clip set takes -o set.toml");
    desk.succeed(args);
    let text = String::from_utf8(desk.read("set.toml")).unwrap();
    let (unsealed, _) = text.split_once("\n# Once this file is edited").unwrap();
    desk.write("set.toml", unsealed.replace("\"walk\"", "\"turn\""));
    refuses(&desk, args, EDITED);
    desk.write("set.toml", unsealed);
    desk.succeed(args);
    assert_eq!(desk.read("set.toml"), text.as_bytes());
}

#[cfg(feature = "viewer")]
#[test]
fn a_picture_or_a_video_replaces_neither_a_heightmap_nor_another_kind() {
    let scene = "[field]\nsize = 5\n[terrain]\nkind = 'heightmap'\nfile = 'slope.png'\nsize = [12, 8]\nheights = [0, 1]";
    let desk = desk_with(&[
        ("scene.toml", scene.as_bytes()),
        ("slope.png", &released("inputs/slope.png")),
        ("a.png", b"mine"),
        ("a.mp4", b"mine"),
        ("shot/frame_00007.png", b"mine"),
    ]);
    for command in ["render", "strip --agent 0 --frames 0..5"] {
        refuses(&desk, &format!("{command} scene.toml {SHORT} -o slope.png --force"), INPUT);
        refuses(&desk, &format!("{command} {SHORT} -o a.png"), OTHER_KIND);
    }
    for name in ["a.mp4", "shot"] {
        refuses(&desk, &format!("render {ENDLESS} -o {name}"), OTHER_KIND);
    }
}

#[cfg(feature = "viewer")]
#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn pictures_and_videos_are_drawn_again_with_no_flag() {
    let desk = desk_with(&[("a.png", b"mine"), ("a.mp4", b"mine"), ("shot/frame_00001.png", b"mine")]);
    for name in ["a.png", "a.mp4", "shot"] {
        for flag in ["--force", ""] {
            desk.succeed(&format!("render flat {SHORT} --frames 0..1 --size 32x32 -o {name} {flag}"));
        }
    }
    assert!(contents(&desk.path("")).values().all(|file| file != b"mine"));
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_whether_or_not_its_file_is_there_yet() {
    for (args, name) in writers() {
        let desk = desk_with_take();
        desk.write("doll.glb", ADULT.glb());
        fs::create_dir(desk.path("store")).unwrap();
        std::os::unix::fs::symlink("store/first", desk.path(name)).unwrap();
        std::os::unix::fs::symlink("second", desk.path("store/first")).unwrap();
        for _ in 0..2 {
            desk.succeed(&args);
            assert!(desk.path(name).is_symlink() && !desk.read("store/second").is_empty(), "{args}");
            assert_eq!(desk.list("store"), ["first", "second"]);
            desk.write("store/second", "");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_or_in_a_circle_is_an_error() {
    let desk = Desk::new();
    for (target, link) in [("gone/a.run", "lost.run"), ("loop.run", "loop.run")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        refuses(&desk, &format!("record {ENDLESS} -o {link}"), &[link, "cannot write"]);
    }
    std::os::unix::fs::symlink("elsewhere.toml", desk.path("scene.toml")).unwrap();
    refuses(&desk, "init .", &["already there"]);
}

#[test]
fn exports_to_one_folder_at_once_leave_one_of_them_whole() {
    let (desk, crowds) = (Desk::new(), [30, 3, 20, 9]);
    for agents in crowds {
        desk.succeed(&format!("record flat --agents {agents} --seconds 0.1 -o {agents}.run"));
        desk.succeed(&format!("export {agents}.run --format bvh -o {agents}"));
    }
    let files = |folder: &str| contents(&desk.path(folder)).into_values().collect::<Vec<_>>();
    for _ in 0..10 {
        let (desk, all_ready) = (&desk, &Barrier::new(crowds.len()));
        std::thread::scope(|scope| {
            for run in crowds.map(|agents| format!("{agents}.run")) {
                scope
                    .spawn(move || export(desk, &run, Overwrite::SameKind, || _ = all_ready.wait()).unwrap());
            }
        });
        let cast: Value = serde_json::from_slice(&desk.read("out/cast.json")).unwrap();
        assert!(files("out") == files(&cast["agents"].as_array().unwrap().len().to_string()));
    }
}

#[test]
fn only_one_at_a_time_has_a_folder() {
    let desk = desk_with(&[("count", b"")]);
    let add_one = || {
        let _lock = FolderLock::wait_for(&desk.path("")).unwrap();
        let count = desk.read("count");
        std::thread::yield_now();
        desk.write("count", [&count[..], b"."].concat());
    };
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| (0..50).for_each(|_| add_one()))));
    assert_eq!((desk.read("count").len(), desk.list("")), (200, vec!["count".into()]));
}

#[cfg(unix)]
#[test]
fn an_export_whose_last_rename_fails_is_kept_whole_beside_the_older_one() {
    let desk = Desk::new();
    desk.succeed(&format!("record flat {SHORT} -o a.run"));
    desk.succeed("export a.run --format bvh -o wanted");
    desk.succeed("export --agents 3 --seconds 0.1 --format bvh -o out");
    fs::remove_file(desk.path("out/terrain.obj")).unwrap();
    std::os::unix::fs::symlink("unplugged/terrain.obj", desk.path("out/terrain.obj")).unwrap();
    let old = contents(&desk.path("out"));
    let kept = kept(export(&desk, "a.run", Overwrite::SameKind, || ()));
    assert!(contents(&kept).into_values().eq(contents(&desk.path("wanted")).into_values()));
    fs::remove_dir_all(kept).unwrap();
    assert!(contents(&desk.path("out")) == old);
}

#[test]
fn a_file_that_appears_during_the_work_is_spared_and_the_work_is_kept() {
    let desk = Desk::new();
    let hash = desk.succeed(&format!("record flat {SHORT} -o a.run"));
    let folder = kept(export(&desk, "a.run", Overwrite::SameKind, || desk.write("out/terrain.obj", GROUND)));
    assert_eq!((contents(&folder).len(), desk.read("out/terrain.obj")), (4, GROUND.into()));

    let mut source = Source::open(&desk.path("a.run")).unwrap();
    let mut recorder = Recorder::create(&desk.path("b.run"), Overwrite::SameKind, &source).unwrap();
    while let Some(frame) = source.next_frame().unwrap() {
        recorder.push(frame).unwrap();
    }
    desk.write("b.run", "mine");
    assert_eq!(kept(recorder.finish()), desk.path("b.run.part"));
    assert!(desk.succeed("verify b.run.part").starts_with(&hash) && desk.read("b.run") == b"mine");

    let picture = Destination::claim(&desk.path("a.svg"), Kind::SVG, Overwrite::SameKind).unwrap();
    fs::create_dir(desk.path("a.svg")).unwrap();
    let file = kept(picture.write(|out| out.write_all(b"<svg/>")));
    let name = file.file_name().unwrap().to_str().unwrap();
    assert!(name.starts_with("kept-") && name.ends_with("-a.svg") && desk.read(name) == b"<svg/>", "{name}");
}

/// The studio chooses a free name, which another studio may take before the work is done.
#[test]
fn saving_as_the_studio_does_replaces_not_even_its_own_kind() {
    let desk = Desk::new();
    desk.succeed(&format!("record flat {SHORT} -o a.run"));
    let other = || _ = desk.succeed("export --agents 1 --seconds 0.1 --format bvh -o out");
    assert_eq!(contents(&kept(export(&desk, "a.run", Overwrite::Nothing, other))).len(), 4);
    assert!(desk.path("out/agent_00000.bvh").exists() && !desk.path("out/agent_00001.bvh").exists());
}

/// As a spreadsheet holds its file: others may read it, but not replace it.
#[cfg(windows)]
#[test]
fn a_table_that_another_program_holds_stays_and_the_new_one_is_kept() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    let (desk, args) = (Desk::new(), format!("export {SHORT} --format csv -o out"));
    desk.succeed(&args);
    let _held =
        fs::File::options().read(true).share_mode(SHARE_READ).open(desk.path("out/crowd.csv")).unwrap();
    desk.fail(&args, 1, &["is kept in"]);
    assert_eq!(contents(&desk.path("out")).len(), 2);
}

#[cfg(windows)]
#[test]
fn a_pattern_names_its_files_though_no_shell_expands_it() {
    assert!(desk_with_take().succeed("clip info takes/*.bvh").contains("walk.bvh"));
}

#[cfg(feature = "viewer")]
#[test]
#[ignore = "needs ffmpeg"]
fn a_video_that_cannot_be_put_in_place_is_kept() {
    use surefoot::internal::camera::Size;
    use surefoot::internal::render::Video;
    let desk = Desk::new();
    let destination = Destination::claim(&desk.path("a.mp4"), Kind::MP4, Overwrite::SameKind).unwrap();
    let mut video = Video::create(destination, Size { width: 16, height: 16 }, 30.0).unwrap();
    video.push(&image::RgbaImage::new(16, 16)).unwrap();
    fs::create_dir(desk.path("a.mp4")).unwrap();
    let kept = kept(video.finish());
    assert!(kept.extension().unwrap() == "mp4" && fs::read(kept).unwrap()[4..8] == *b"ftyp");
}
