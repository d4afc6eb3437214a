//! `render` from the command line: pieces of a shot, videos and back ends.

use surefoot::internal::camera::Size;
use surefoot::internal::files::{Destination, Kind, Overwrite};
use surefoot::internal::render::{Video, likeness};

use crate::common::{Desk, Outcome};
use crate::pictures::decoded;

#[test]
#[ignore = "needs a graphics adapter"]
fn pieces_of_a_shot_are_those_of_one_pass_with_a_moving_camera_or_a_followed_walker() {
    let desk = Desk::new();
    let camera =
        "[[camera]]\nposition = [0, 2, 14]\nlook_at = [0, 1, 0]\n[[camera]]\ntime = 9\nposition = [9, 4, 9]";
    desk.write("a.toml", format!("agents = 12\nseconds = 5\n{camera}"));
    desk.succeed("record a.toml -o a.run");
    for follow in ["", "--follow 3"] {
        let settings = format!("{follow} --fps 24 --size 96x54");
        desk.succeed(&format!("render a.toml {settings} --frames 271..281 -o whole"));
        desk.succeed(&format!("render a.run {settings} --frames 278..281 -o pieces"));
        desk.succeed(&format!("render a.run {settings} --frames 271..277 -o pieces"));
        let names = desk.list("whole");
        assert_eq!(names, [109, 110, 111, 112].map(|number| format!("frame_00{number}.png")));
        let read = |folder: &str| {
            names.iter().map(|name| desk.read(&format!("{folder}/{name}"))).collect::<Vec<_>>()
        };
        assert!(read("whole") == read("pieces") && read("whole")[0] != read("whole")[1]);
    }
    desk.fail("render a.run --fps 24 --frames 271..272 -o none", 1, &["no picture falls"]);
}

#[test]
#[ignore = "needs Vulkan and OpenGL adapters"]
fn opengl_draws_what_vulkan_does() {
    let desk = Desk::new();
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
        let mut command = desk.command("render plaza --agents 60 --frames 90 --size 320x180 -o a.png");
        assert!(command.env("WGPU_BACKEND", backend).status().unwrap().success(), "{backend}");
        decoded(&desk.read("a.png"))
    });
    assert!(likeness(&vulkan, &gl) > 45.0, "{} dB", likeness(&vulkan, &gl));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_frame_gives_the_same_picture_again_and_from_its_run_and_in_a_folder() {
    let desk = Desk::new();
    let (crowd, size) = ("--agents 40 --seconds 1", "--size 322x181");
    desk.succeed(&format!("record {crowd} -o a.run"));
    desk.succeed(&format!("render {crowd} {size} --frames 30 -o live.png"));
    desk.succeed(&format!("render a.run {size} --frames 30 -o run.png --threads 1"));
    desk.succeed(&format!("render a.run {size} --frames 25..31 --fps 24 --start-frame 1001 -o shot"));
    desk.succeed(&format!("render a.run {size} --frames 27..28 -o ticks"));
    assert_eq!(decoded(&desk.read("live.png")).dimensions(), (322, 181));
    assert_eq!(desk.list("shot"), ["frame_01001.png", "frame_01002.png", "frame_01003.png"]);
    assert!(["run.png", "shot/frame_01003.png"].iter().all(|name| desk.read(name) == desk.read("live.png")));
    // At 24 a second, the second picture falls between two ticks.
    let between = desk.read("shot/frame_01002.png");
    assert!(["ticks/frame_00027.png", "ticks/frame_00028.png"].iter().all(|name| desk.read(name) != between));
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn a_video_has_every_frame_and_without_ffmpeg_the_old_one_is_kept() {
    let desk = Desk::new();
    let args = "render --agents 4 --frames 0..10 --fps 30 --size 161x91 -o 'a: b.mp4'";
    desk.succeed(args);
    let mut probe = std::process::Command::new("ffprobe");
    probe
        .args(["-show_entries", "stream=r_frame_rate,nb_frames", "-of", "csv=p=0"])
        .arg(desk.path("a: b.mp4"));
    assert_eq!(Outcome::of(probe).stdout.trim(), "30/1,6");
    let (video, mut command) = (desk.read("a: b.mp4"), desk.command(args));
    command.env("PATH", desk.path("nothing"));
    let Outcome { code, stderr, .. } = Outcome::of(command);
    assert!(code == Some(1) && stderr.contains("needs ffmpeg") && stderr.contains("folder"), "{stderr}");
    assert!(desk.list(".") == ["a: b.mp4"] && desk.read("a: b.mp4") == video);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_says_that_it_is_srgb_and_a_player_gets_its_colours_back() {
    let (desk, colour) = (Desk::new(), [40, 190, 70, 255]);
    let destination = Destination::new(desk.path("a.mp4"), Kind::MP4, Overwrite::Nothing);
    let mut video = Video::create(destination, Size { width: 32, height: 32 }, 30.0).unwrap();
    video.push(&image::RgbaImage::from_pixel(32, 32, colour.into())).unwrap();
    video.finish().unwrap();
    let run = |program: &str, args: &str| {
        let mut command = std::process::Command::new(program);
        command.current_dir(desk.path("")).args(args.split(' '));
        Outcome::of(command).stdout
    };
    let tags = "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries";
    let found = run("ffprobe", &format!("-show_entries {tags} -of csv=p=0 a.mp4"));
    assert_eq!(found.trim(), "yuv420p,tv,bt709,iec61966-2-1,bt709");
    run("ffmpeg", "-i a.mp4 -frames:v 1 a.png");
    let seen = decoded(&desk.read("a.png"))[(16, 16)].0;
    assert!(seen.iter().zip(colour).all(|(seen, drawn)| seen.abs_diff(drawn) <= 3), "{seen:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn over_a_plate_a_wall_hides_the_crowd_the_ground_takes_its_shadow_and_all_else_is_the_plate() {
    let desk = Desk::new();
    let scene = "seconds = 1\n[[group]]\ncount = 1\nformation = { at = [0, 0] }\nroute = [{ wait = 9 }]\n\
        [camera]\nposition = [0, 3, 7]\nlook_at = [0, 1, 0]\nfocal_length = 50\n";
    desk.write("open.toml", scene);
    desk.write("walled.toml", format!("{scene}[[wall]]\npoints = [[-6, 1], [6, 1]]\nheight = 1.4"));
    std::fs::create_dir(desk.path("plates")).unwrap();
    let plates = [[0, 200, 0, 255], [0, 0, 200, 255]]
        .map(|colour| image::RgbaImage::from_pixel(160, 90, image::Rgba(colour)));
    (9..)
        .zip(&plates)
        .for_each(|(number, plate)| plate.save(desk.path(&format!("plates/p.{number}.png"))).unwrap());

    let [open, walled] = ["open", "walled"].map(|name| {
        desk.succeed(&format!("render {name}.toml --alpha --size 160x90 -o {name}.png"));
        image::load_from_memory(&desk.read(&format!("{name}.png"))).unwrap().into_rgba8()
    });
    let count = |picture: &image::RgbaImage, is_so: fn([u8; 4]) -> bool| {
        picture.pixels().filter(|pixel| is_so(pixel.0)).count()
    };
    let is_body = |pixel: [u8; 4]| pixel[3] == 255;
    assert!((10..count(&open, is_body) * 2 / 3).contains(&count(&walled, is_body)));
    assert!(count(&open, |pixel| pixel[..3] == [0; 3] && (60..230).contains(&pixel[3])) > 40);
    assert!(count(&open, |pixel| pixel[3] == 0) > 160 * 90 * 9 / 10);

    desk.succeed("render open.toml --plate plates --frames 0..1 -o folder");
    desk.succeed("render open.toml --plate plates/p.#.png --frames 0..1 --start-frame 9 -o numbered");
    assert!(desk.read("folder/frame_00001.png") == desk.read("numbered/frame_00010.png"));
    let over = decoded(&desk.read("folder/frame_00000.png"));
    assert!(over.pixels().zip(open.pixels()).all(|(over, alone)| alone[3] > 0 || *over == plates[0][(0, 0)]));
    assert_eq!(decoded(&desk.read("folder/frame_00001.png"))[(0, 0)], plates[1][(0, 0)]);
    desk.fail("render open.toml --plate plates --frames 0..2 -o more", 1, &["2 PNG or JPEG plates, for 3"]);
    desk.fail("render open.toml --alpha -o a.mp4", 2, &["no alpha"]);
}
