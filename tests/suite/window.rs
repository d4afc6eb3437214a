//! The real window, on a display of its own, worked with keys and mouse.
//!
//! `render` draws the same picture, so each screenshot is checked pixel by pixel. Nothing sleeps for a fixed
//! time: every step waits for what it should bring about.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbaImage;
use surefoot::internal::camera::{Orbit, Size};
use surefoot::internal::render::{Gpu, Moment, Offscreen, SUN};

use crate::common::{Desk, Outcome, Running};
use crate::pictures::{decoded, waves};

const SIZE: Size = Size { width: 480, height: 270 };
/// Only a failure ever waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

struct Window {
    program: Running,
    _server: Running,
    display: String,
    id: String,
    desk: Desk,
    source: String,
    /// For the window and for `render` alike.
    environment: &'static [(&'static str, &'static str)],
    size: Size,
}

#[track_caller]
fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The share of pixels that differ by more than rounding.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let differs =
        |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|band| a[band].abs_diff(b[band]) > 2);
    let count = if a.dimensions() == b.dimensions() {
        a.pixels().zip(b.pixels()).filter(differs).count()
    } else {
        a.len()
    };
    count as f32 / a.pixels().len() as f32
}

/// A server, and the name of its display.
fn display() -> (Running, String) {
    // Xvfb picks a free display, and prints its number once it is ready.
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]);
    let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
    let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

fn on(display: &str, mut program: Command) -> Command {
    program.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
    program
}

impl Window {
    fn open(desk: Desk, source: &str) -> Self {
        Self::open_with(desk, source, &[])
    }

    fn open_with(desk: Desk, source: &str, environment: &'static [(&str, &str)]) -> Self {
        let (server, display) = display();
        let mut program = on(&display, desk.command(&format!("view {source}")));
        let program = Running(program.envs(environment.iter().copied()).spawn().unwrap());
        let mut window = Self {
            program,
            _server: server,
            display,
            id: String::new(),
            desk,
            source: source.into(),
            environment,
            size: SIZE,
        };
        window.id = wait_for("the window", || {
            assert_eq!(window.program.0.try_wait().unwrap(), None, "the program ended");
            Some(window.xdotool("search --onlyvisible --name ^Surefoot")).filter(|id| !id.is_empty())
        });
        // With no window manager, nothing else gives a window the keyboard.
        window.xdotool(&format!(
            "windowsize {0} {1} {2} windowfocus --sync {0}",
            window.id, SIZE.width, SIZE.height
        ));
        window
    }

    fn tool(&self, program: &str, args: &str) -> Vec<u8> {
        let output = Command::new(program).args(args.split(' ')).env("DISPLAY", &self.display).output();
        output.unwrap_or_else(|error| panic!("cannot run {program}: {error}")).stdout
    }

    fn xdotool(&self, args: &str) -> String {
        String::from_utf8_lossy(&self.tool("xdotool", args)).trim().into()
    }

    /// Waits for `words` in the title, and returns what follows them.
    #[track_caller]
    fn titled(&self, words: &str) -> String {
        wait_for(words, || {
            Some(self.xdotool(&format!("getwindowname {}", self.id)).split_once(words)?.1.into())
        })
    }

    #[track_caller]
    fn shows(&self, what: &str, test: impl Fn(&RgbaImage) -> bool) -> RgbaImage {
        wait_for(what, || {
            Some(decoded(&self.tool("import", &format!("-silent -window {} png24:-", self.id)))).filter(&test)
        })
    }

    #[track_caller]
    fn shows_as_rendered(&self, flags: &str) -> RgbaImage {
        let Size { width, height } = self.size;
        let mut render = self
            .desk
            .command(&format!("render {} --size {width}x{height} {flags} -o expected.png", self.source));
        assert!(render.envs(self.environment.iter().copied()).output().unwrap().status.success());
        let expected = decoded(&self.desk.read("expected.png"));
        self.shows(flags, |shot| difference(shot, &expected) == 0.0);
        expected
    }

    /// Whether it gets through half a second without the processor.
    fn rests(&self) -> bool {
        let ticks = || {
            let status = std::fs::read_to_string(format!("/proc/{}/stat", self.program.0.id())).unwrap();
            status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
        };
        let before = ticks();
        std::thread::sleep(Duration::from_millis(500));
        ticks() == before
    }

    fn quit(mut self, key: &str) {
        self.xdotool(&format!("key {key}"));
        assert!(wait_for("the end", || self.program.0.try_wait().unwrap()).success());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics adapter"]
fn the_window_pauses_steps_orbits_pans_zooms_follows_and_quits() {
    let window = Window::open(Desk::new(), "--agents 20");
    window.titled("synthetic gait; --clips cmu-104");
    window.xdotool("key space");
    window.titled("paused at frame ");
    window.xdotool("key r h");
    let first = window.shows_as_rendered("--frames 0");
    window.xdotool("key period period period");
    window.titled("paused at frame 3");
    let still = window.shows_as_rendered("--frames 3");
    assert!(difference(&first, &still) > 0.001);

    let drag =
        |button: u8| format!("mousemove 100 150 mousedown {button} mousemove 200 170 mouseup {button}");
    for input in [&drag(1), &drag(3), "click --repeat 3 4", "key Left Left", "key minus minus", "key d d"] {
        window.xdotool(input);
        window.shows(input, |shot| difference(shot, &still) > 0.2);
        window.xdotool("key c");
        window.shows("the opening view", |shot| difference(shot, &still) == 0.0);
    }

    let (stage, frames) = waves(20);
    let (camera, moment) =
        (Orbit::overview(&stage).camera(&stage.terrain, SIZE), Moment::at(&frames[3].records));
    let in_view = moment.records.iter().filter_map(|record| {
        let (centre, _) = moment.stature(&stage, record);
        let pixel = camera.project(centre, SIZE)?.as_ivec2();
        let inside = pixel.min_element() > 0 && pixel.x < SIZE.width as i32 && pixel.y < SIZE.height as i32;
        inside.then_some((centre.distance(camera.eye), record.id, pixel))
    });
    let (_, nearest, pixel) = in_view.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    window.xdotool(&format!("mousemove {} {} click 1", pixel.x, pixel.y));
    assert_eq!(window.titled("following walker "), nearest.to_string());
    // `render --follow` comes round slowly after a walker, where the window takes the way that it faces now.
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap(), stage.clone().into(), SIZE).unwrap();
    let mut shows_close_up = |id: u32| {
        let camera =
            Orbit::close_up(&stage, id, moment.root(moment.find(id).unwrap())).camera(&stage.terrain, SIZE);
        let expected = offscreen.picture(&camera, SUN, Moment { subject: Some(id), ..moment }).unwrap();
        window.shows("the close-up", |shot| difference(shot, &expected) == 0.0);
        expected
    };
    shows_close_up(nearest);
    window.xdotool("key n");
    let close_up = shows_close_up((nearest + 1) % 20);

    window.xdotool("key h");
    window.shows("the words", |shot| (0.05..0.7).contains(&difference(shot, &close_up)));
    window.xdotool("key h Escape c");
    window.shows("the opening view", |shot| difference(shot, &still) == 0.0);
    assert_eq!(window.titled("paused at frame "), "3");
    window.xdotool("key space");
    window.shows("the crowd moving on", |shot| difference(shot, &still) > 0.001);
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics adapter"]
fn a_run_holds_its_last_frame_and_can_be_played_again() {
    let desk = Desk::new();
    desk.succeed("record --agents 20 --seconds 0.5 -o a.run");
    let window = Window::open(desk, "a.run");
    assert_eq!(window.titled("ended at frame "), "29");
    window.xdotool("key h");
    window.shows_as_rendered("--frames 29");
    window.xdotool("key period r");
    window.shows_as_rendered("--frames 0");
    window.xdotool("key space");
    assert_eq!(window.titled("ended at frame "), "29");
    window.quit("Escape");
}

/// A hidden window's contents are lost, as are a minimised one's, so they must be drawn again.
fn survives_resizing_and_hiding(environment: &'static [(&str, &str)]) {
    let mut window = Window::open_with(Desk::new(), "--agents 5 --seconds 0.1", environment);
    window.titled("ended at frame 5");
    window.xdotool("key h");
    window.size = Size { width: 333, height: 401 };
    window.xdotool(&format!("windowsize {0} 1 1 windowsize {0} 900 200 windowsize {0} 333 401", window.id));
    let bare = window.shows_as_rendered("--frames 5");
    window.xdotool(&format!("windowunmap --sync {0} windowmap --sync {0} windowfocus --sync {0}", window.id));
    window.shows("the picture again", |shot| difference(shot, &bare) == 0.0);
    window.xdotool("key F12");
    wait_for("the screenshot", || window.desk.path("waves-1.png").exists().then_some(()));
    assert_eq!(difference(&decoded(&window.desk.read("waves-1.png")), &bare), 0.0);
    window.xdotool("key h");
    window.shows("the timeline", |shot| difference(shot, &bare) > 0.1);
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics adapter"]
fn a_dense_display_gets_every_pixel_through_resizing_and_hiding() {
    survives_resizing_and_hiding(&[("WINIT_X11_SCALE_FACTOR", "1.5")]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and OpenGL"]
fn the_gl_back_end_draws_the_window_through_resizing_and_hiding() {
    survives_resizing_and_hiding(&[("WGPU_BACKEND", "gl")]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics adapter"]
fn a_covered_window_rests_and_plays_on_when_it_is_uncovered() {
    let window = Window::open(Desk::new(), "--agents 5");
    window.titled("synthetic gait");
    assert!(!window.rests());
    let mut cover = on(&window.display, Command::new("display"));
    let cover = Running(cover.args(["-geometry", "+0+0", "-size", "800x600", "xc:red"]).spawn().unwrap());
    wait_for("the covered window to rest", || window.rests().then_some(()));
    drop(cover);
    let is_drawn = |shot: &RgbaImage| shot.pixels().collect::<HashSet<_>>().len() > 100;
    let first = window.shows("the picture again", is_drawn);
    window.shows("the crowd moving on", |shot| difference(shot, &first) > 0.001);
    window.xdotool(&format!("windowfocus --sync {}", window.id));
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip and a graphics adapter"]
fn a_path_that_another_program_copied_is_pasted_and_opened() {
    let desk = Desk::new();
    desk.write("pasted.toml", "agents = 2");
    let window = Window::open(desk, "--agents 2 --seconds 0.1");
    window.titled("ended at frame 5");
    let mut copier = on(&window.display, Command::new("xclip"));
    let mut copier =
        Running(copier.args(["-quiet", "-selection", "clipboard"]).stdin(Stdio::piped()).spawn().unwrap());
    copier.0.stdin.take().unwrap().write_all(b"pasted.toml\n").unwrap();
    wait_for("the copy", || (!window.tool("xclip", "-out -selection clipboard").is_empty()).then_some(()));
    // Wide enough for the side panels.
    window.xdotool(&format!("windowsize {} 1000 270", window.id));
    // Keys that come in one pass with the click are not yet the field's, so they are sent until they are.
    let title = wait_for("the pasted scene", || {
        window.xdotool("mousemove 180 186 click 1 sleep 0.3 key ctrl+a ctrl+v Return sleep 0.3");
        Some(window.xdotool(&format!("getwindowname {}", window.id))).filter(|title| !title.contains("waves"))
    });
    assert!(title.starts_with("Surefoot: pasted,"), "{title}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and a graphics adapter"]
fn the_window_is_there_during_a_long_warm_up_and_can_be_quit() {
    let desk = Desk::new();
    desk.write("slow.toml", "agents = 20000 \n warm_up = 3600");
    let window = Window::open(desk, "slow.toml --threads 1");
    assert_eq!(window.titled("loading "), "slow.toml");
    let is_written = |shot: &RgbaImage| shot.pixels().any(|pixel| pixel[0] > 200);
    let first = window.shows("the words", |shot| shot.width() == SIZE.width && is_written(shot));
    window.shows("the clock", |shot| is_written(shot) && difference(shot, &first) > 0.0);
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb and a graphics adapter"]
fn a_bad_source_ends_the_window_with_the_error_and_the_code_that_stats_gives() {
    let (desk, (_server, display)) = (Desk::new(), display());
    desk.write("bad.bvh", "not a capture");
    for (source, code) in [("--clips bad.bvh", 1), ("wavs", 1), ("gone.run", 1), ("--agents 0", 2)] {
        let expected = desk.run(&format!("stats {source}")).stderr;
        for name in ["", "view"] {
            let found = Outcome::of(on(&display, desk.command(&format!("{name} {source}"))));
            assert_eq!((found.code, found.stdout.as_str()), (Some(code), ""), "{name} {source}");
            // A graphics driver may have had its say before.
            assert!(
                found.stderr.ends_with(&expected) && !found.stderr.contains("No window"),
                "{}",
                found.stderr
            );
        }
    }
}
