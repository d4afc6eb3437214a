//! `render` and `strip`, and what the program does where it cannot draw.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};
use surefoot::internal::anim::Ground;
use surefoot::internal::bake::mannequin::{Detail, Mannequin, Region};
use surefoot::internal::camera::{Camera, Orbit, Size};
use surefoot::internal::frame::{Frame, world_pose};
use surefoot::internal::math;
use surefoot::internal::render::{Gpu, Moment, Offscreen, SUN, Strip, StripRow, toe_tip};
use surefoot::internal::run::Source;
use surefoot::internal::scene::{Overrides, Scene};
use surefoot::internal::stage::{Look, Scenario, Stage};

use crate::common::{Desk, Outcome, play};

const SIZE: Size = Size { width: 480, height: 400 };

/// Two seconds of `waves`.
pub fn waves(agents: u32) -> (Stage, Vec<Frame>) {
    let overrides = Overrides { agents: Some(agents), seconds: Some(2.0), ..Overrides::default() };
    let scenario = Scenario::load(Scene::load("waves").unwrap().with(overrides).unwrap()).unwrap();
    ((*scenario.stage).clone(), play(&mut Source::live(scenario.into())).0)
}

pub fn decoded(png: &[u8]) -> RgbaImage {
    image::load_from_memory(png).unwrap().into_rgba8()
}

/// The walker that goes farthest.
fn briskest(frames: &[Frame]) -> usize {
    let root = |frame: &Frame, id: usize| frame.records[id].motion().root.position;
    let travel =
        |&id: &usize| ((root(&frames[0], id) - root(&frames[frames.len() - 1], id)).length() * 1e3) as u32;
    (0..frames[0].records.len()).max_by_key(travel).unwrap()
}

pub fn pixels_where(picture: &RgbaImage, test: impl Fn([i32; 4]) -> bool) -> Vec<Vec2> {
    let chosen = picture.enumerate_pixels().filter(|(.., Rgba(colour))| test(colour.map(i32::from)));
    chosen.map(|(x, y, _)| Vec2::new(x as f32, y as f32) + 0.5).collect()
}

fn row(frames: &[Frame], id: usize) -> StripRow {
    StripRow { label: "row".into(), records: frames.iter().map(|frame| frame.records[id]).collect() }
}

#[test]
fn bad_sizes_ranges_walkers_and_formats_are_refused_before_anything_is_drawn() {
    let desk = Desk::new();
    for size in ["0x0", "100", "9000x20", "8192x8192", "axb", "99999999999x1"] {
        desk.fail(&format!("render -o a.png --size {size}"), 2, &["1920x1080"]);
    }
    desk.fail("render -o a.jpg", 2, &["a.jpg", ".png"]);
    desk.fail("render --agents 3 -o a.png --follow 3", 1, &["no walker 3", "0..2"]);
    desk.fail("render --agents 3 --seconds 1 -o a.png --frames 60", 1, &["no frame 60"]);
    desk.fail("strip --agents 3 --agent 7 --frames 0..9 -o a.png", 1, &["no walker 7"]);
    desk.fail("strip --agent 0 --frames 0..9 -o a.png --angle nan", 2, &["degrees"]);
    desk.fail("strip --agent 0 --frames 0..9 -o folder", 2, &[".png"]);
    assert!(desk.list(".").is_empty());
}

#[test]
fn with_no_graphics_adapter_render_says_what_to_install() {
    let desk = Desk::new();
    let mut command = desk.command("render --agents 1 -o a.png");
    command.env("WGPU_BACKEND", "noop");
    let Outcome { code, stderr, .. } = Outcome::of(command);
    assert!(
        code == Some(1) && stderr.contains("no graphics adapter") && stderr.contains("install"),
        "{stderr}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_bare_command_measures_and_view_fails() {
    let desk = Desk::new();
    let [bare, view] = ["", "view"].map(|name| {
        let mut command = desk.command(&format!("{name} --agents 2 --seconds 2"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        Outcome::of(command)
    });
    assert!(bare.stderr.contains("no display") && view.stderr.contains("no display"), "{}", bare.stderr);
    assert_eq!((bare.code, view.code), (Some(0), Some(1)));
    assert_eq!(bare.stdout.trim_end(), desk.succeed("stats --agents 2 --seconds 2"));
}

#[test]
fn a_strip_spreads_its_moments_evenly_and_keeps_the_stance_toe_in_view() {
    let (stage, frames) = waves(8);
    let id = briskest(&frames);
    let layout = |frames: &[Frame], rows: usize| {
        let rows = (0..rows).map(|_| row(frames, id)).collect();
        Strip { first_frame: 0, rows, whole: false, angle: 0.0 }.layout(&stage)
    };
    assert_eq!(layout(&frames[..1], 1).moments, [0]);
    assert_eq!(layout(&frames[..5], 1).moments, [0, 1, 2, 3, 4]);
    assert_eq!(layout(&frames[..36], 4).moments, [0, 7, 14, 21, 28, 35]);
    for first in (0..80).step_by(10) {
        let frames = &frames[first..first + 40];
        let layout = layout(frames, 1);
        let toe = |moment: usize| toe_tip(&stage, &frames[moment].records[id], layout.stance);
        assert!(toe(layout.began).distance(toe(layout.began + 8)) < 0.01, "from frame {first}");
        for pixel in
            layout.moments.iter().map(|&moment| layout.camera.project(toe(moment), layout.tile).unwrap())
        {
            assert!(
                pixel.min_element() > 0.0
                    && pixel.x < layout.tile.width as f32
                    && pixel.y < layout.tile.height as f32
            );
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_device_skins_a_walker_as_the_processor_does_and_it_casts_a_shadow() {
    let (mut stage, frames) = waves(8);
    let (id, magenta) = (briskest(&frames), [255, 0, 255]);
    stage.cast[id].look =
        Look { skin: magenta, hair: magenta, top: magenta, trousers: magenta, shoes: magenta };
    let stage = Arc::new(stage);
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap(), stage.clone(), SIZE).unwrap();
    let (rig, member) = (&stage.sets[0].rig, &stage.cast[id]);
    let (mesh, standing) = (Mannequin::built(rig, Detail::Fine, member.outfit().build), rig.standing());
    for record in [20, 45, 70].map(|frame| frames[frame].records[id]) {
        let camera = Orbit::close_up(&stage, record.id, record.motion().root).camera(&stage.terrain, SIZE);
        let picture = offscreen.picture(&camera, SUN, Moment::at(&[record])).unwrap();
        let drawn = pixels_where(&picture, |[red, green, blue, _]| red.min(blue) > green + 25);
        let mut pose = standing.clone();
        world_pose(&stage.sets[0], member, &record, &mut pose);
        let mut expected = Vec::new();
        for vertex in mesh.vertices.iter().filter(|vertex| member.outfit().wears(vertex)) {
            let point = vertex.weights.carry(vertex.position, &standing, &pose, member.scale);
            let pixel = camera.project(point.to_array().into(), SIZE).unwrap();
            // A shoe can be hidden by its own sole.
            let shows =
                ![Region::Shoes, Region::Trim].contains(&vertex.region) && point.y > pose[0].position.y - 0.5;
            assert!(
                !shows || drawn.iter().any(|near| near.distance(pixel) < 2.0),
                "{vertex:?} is not at {pixel}"
            );
            expected.push(pixel);
        }
        assert!(drawn.iter().all(|pixel| expected.iter().any(|near| near.distance(*pixel) < 8.0)));

        let mut shadow = Vec3::from(pose[rig.roles.waist].position.to_array());
        for _ in 0..20 {
            let ground = stage.terrain.height(math::Vec2::new(shadow.x, shadow.z));
            shadow -= SUN * (shadow.y - ground);
        }
        let from_above = Camera { eye: shadow + Vec3::new(0.1, 3.0, 0.0), focus: shadow, ..camera };
        let [lit, shaded] = [&[][..], &[record]].map(|records| {
            offscreen.picture(&from_above, SUN, Moment::at(records)).unwrap()
                [(SIZE.width / 2, SIZE.height / 2)]
        });
        assert!(shaded[0] < lit[0] - 30 && shaded[1] < lit[1] - 30, "{shaded:?} against {lit:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_strip_rules_its_line_through_the_toe_in_every_moment() {
    let (stage, frames) = waves(8);
    let rows = vec![row(&frames[10..14], briskest(&frames))];
    let strip = Strip { first_frame: 10, rows, whole: false, angle: 0.0 };
    let layout = strip.layout(&stage);
    let toe = toe_tip(&stage, &strip.rows[0].records[layout.began], layout.stance);
    let toe = layout.camera.project(toe, layout.tile).unwrap();
    let sheet = strip.draw(&Gpu::headless().unwrap(), &Arc::new(stage), None).unwrap();
    let red = pixels_where(&sheet, |[red, green, blue, _]| red > 180 && green.max(blue) < 65 && blue > green);
    let margin = (sheet.width() - layout.columns * layout.tile.width) / (layout.columns + 1);
    for column in 0..layout.columns {
        let x = (margin + column * (layout.tile.width + margin)) as f32 + toe.x;
        assert!(red.iter().filter(|pixel| (pixel.x - x).abs() < 1.0).count() > 100, "column {column}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_strip_has_the_size_that_is_asked_for_unless_its_moments_would_not_fit() {
    let (desk, strip) = (Desk::new(), "strip --agents 2 --seconds 1 --agent 0 --frames 40..43 -o a.png");
    for (flags, size) in [("--size 641x203", (641, 203)), ("--size 300x601 --compare", (300, 601))] {
        desk.succeed(&format!("{strip} {flags}"));
        let sheet = decoded(&desk.read("a.png"));
        assert_eq!(sheet.dimensions(), size);
        assert_ne!(
            sheet[(size.0 - 16, size.1 - 16)],
            sheet[(size.0 - 1, size.1 - 1)],
            "the last moment is short"
        );
    }
    desk.fail(&format!("{strip} --size 40x40"), 1, &["do not fit", "--size"]);
    desk.fail(&format!("{strip} --size 0x40"), 2, &["--size"]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_comparison_stacks_four_different_rows_and_is_the_same_from_a_run() {
    let desk = Desk::new();
    let strip = format!("--agent {} --frames 40..42 --compare", briskest(&waves(8).1));
    desk.succeed("record --agents 8 --seconds 2 -o a.run");
    desk.succeed(&format!("strip --agents 8 --seconds 2 {strip} -o live.png"));
    desk.succeed(&format!("strip a.run {strip} -o run.png"));
    assert!(desk.read("live.png") == desk.read("run.png"));
    let sheet = decoded(&desk.read("live.png"));
    // The lower half of each row has no words in it.
    let halves: Vec<&[u8]> = sheet.chunks(sheet.len() / 4).map(|row| &row[row.len() / 2..]).collect();
    assert!(halves.len() == 4 && (1..4).all(|row| !halves[..row].contains(&halves[row])));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_wall_is_drawn_with_its_shadow_and_an_exit_is_marked() {
    let crowd = "[field]\nbox = [[90, -10], [110, 10]]\n[[group]]\ncount = 1\n";
    let staged = "exit = { box = [[104, 4], [108, 8]] }\n[[wall]]\npoints = [[95, 0], [105, 0]]\nheight = 2";
    let camera =
        Camera { eye: Vec3::new(100.0, 30.0, 1.0), focus: Vec3::X * 100.0, field_of_view: 0.7, roll: 0.0 };
    let gpu = Gpu::headless().unwrap();
    let [bare, built] = [crowd.to_owned(), format!("{crowd}{staged}")].map(|text| {
        let stage = Scenario::load(Scene::parse(&text).unwrap()).unwrap().stage;
        Offscreen::new(&gpu, stage, SIZE).unwrap().picture(&camera, SUN, Moment::at(&[])).unwrap()
    });
    let change = |x: f32, y: f32, z: f32| {
        let pixel = camera.project(Vec3::new(x, y, z), SIZE).unwrap().as_uvec2().into();
        [0, 1, 2].map(|band| i32::from(built[pixel][band]) - i32::from(bare[pixel][band]))
    };
    let [top, shadow, exit] = [change(100.0, 2.0, 0.0), change(100.0, 0.0, -1.3), change(106.0, 0.0, 6.0)];
    assert!(top[2] > 15 && shadow[0] < -30 && exit[1] > exit[0] + 5, "{top:?} {shadow:?} {exit:?}");
    assert_eq!(change(100.0, 0.0, 1.3), [0; 3]);
}
