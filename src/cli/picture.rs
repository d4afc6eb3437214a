//! `view`, `render` and `strip`.

use std::path::{Path, PathBuf};

use clap::Args;
use image::RgbaImage;

use super::export::ShotArgs;
use super::ranges::Span;
use super::source::SourceArgs;
use super::{console, stats};
use crate::error::{Error, Result};
use crate::export::Shot;
use crate::feet::FeetMode;
use crate::math::TICK_RATE;
use crate::render::{Director, Gpu, Moment, Offscreen, SUN, Size, Strip, StripRow, Timing, Video, save_png};
use crate::run::Source;
use crate::viewer::{self, Recipe, Shown};

const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// A picture of 7680x4320 takes over a gigabyte to draw.
const MAX_PIXELS: u32 = 7680 * 4320;

#[derive(Args)]
pub struct RenderArgs {
    /// F.png for one frame, F.mp4 for a video (needs ffmpeg), or a folder for numbered PNG files
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: Size,
    /// Keep this walker in close-up
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    follow: Option<u32>,
    #[command(flatten)]
    shot: ShotArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub struct StripArgs {
    /// The walker to show
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    agent: u32,
    /// The frames to take moments from, with both ends included; a step is about 35
    #[arg(long, value_name = "A..B")]
    frames: Span,
    #[arg(short, long, value_name = "F.png")]
    output: PathBuf,
    /// Show each of the four --feet modes, one under another
    #[arg(long)]
    compare: bool,
    /// Show the whole body, not only the legs
    #[arg(long)]
    whole: bool,
    /// Move the camera round from the side: 90 is in front, -90 behind
    #[arg(long, value_name = "DEG", default_value_t = 0.0, value_parser = angle, allow_negative_numbers = true)]
    angle: f32,
    #[command(flatten)]
    source: SourceArgs,
}

fn size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    let size = sides
        .filter(|(width, height)| width * height <= MAX_PIXELS)
        .map(|(width, height)| Size { width, height });
    size.ok_or_else(|| {
        format!(
            "write a size such as 1920x1080, with sides of {} to {} and no more pixels than 7680x4320",
            SIDES.start(),
            SIDES.end()
        )
    })
}

fn angle(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees: &f32| degrees.abs() <= 360.0).ok_or("write degrees from -360 to 360")
}

/// The window, or an error.
pub fn view(args: &SourceArgs) -> Result<()> {
    match show(args)? {
        Shown::Closed => Ok(()),
        Shown::Impossible(error, _) => Err(error),
    }
}

/// The window, or the statistics where there can be none.
pub fn view_or_measure(args: &SourceArgs) -> Result<()> {
    let Shown::Impossible(error, source) = show(args)? else { return Ok(()) };
    console::note(format_args!("No window: {error}\nHere are the statistics instead."));
    stats::print_table(args, source)
}

fn show(args: &SourceArgs) -> Result<Shown> {
    viewer::show(args.open()?, Recipe { source: args.source.clone(), overrides: args.overrides() })
}

/// Where `render` puts its pictures.
enum Output {
    Still,
    Video(Video),
    /// With the number of the next picture.
    Folder(i64),
}

impl Output {
    fn create(path: &Path, size: Size, fps: f64, first_number: i64) -> Result<Self> {
        if is(path, "png") {
            Ok(Self::Still)
        } else if is(path, "mp4") {
            Video::create(path, size, fps).map(Self::Video)
        } else {
            std::fs::create_dir_all(path).map_err(|error| Error::io("create", path, &error))?;
            Ok(Self::Folder(first_number))
        }
    }

    fn push(&mut self, path: &Path, picture: &RgbaImage) -> Result<()> {
        match self {
            Self::Still => save_png(picture, path),
            Self::Video(video) => video.push(picture),
            Self::Folder(next) => {
                *next += 1;
                save_png(picture, &path.join(format!("frame_{:05}.png", *next - 1)))
            }
        }
    }
}

fn is(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) && !path.is_dir()
}

pub fn render(args: &RenderArgs) -> Result<()> {
    let path = args.output.as_path();
    if ["jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "exr", "mov", "avi", "mkv", "webm"]
        .iter()
        .any(|other| is(path, other))
    {
        console::refuse(
            &Error::new("this format cannot be written")
                .in_file(path)
                .mend("give -o a .png, an .mp4 or a folder"),
        );
    }
    let mut source = args.source.open()?;
    let mut shot = args.shot.of(&source)?;
    args.follow.map(|id| Span::from(id).walkers_of(&source)).transpose()?;
    if is(path, "png") {
        if args.shot.frames.is_some() && shot.last > shot.first {
            console::note(format_args!(
                "warning: a .png holds only frame {}; give -o a folder or an .mp4 for all",
                shot.first
            ));
        }
        shot = Shot::new([shot.first; 2], TICK_RATE.into(), None);
    }
    let timing = Timing::new(&shot)?;
    if let Some(id) = args.follow
        && !source.lifetimes([shot.first, shot.last])?.iter().any(|life| life.id == id)
    {
        return Err(absent(&mut source, id, &format!("frames {}..{}", shot.first, shot.last)));
    }
    let mut offscreen = Offscreen::new(&Gpu::headless()?, source.stage().clone(), args.size)?;
    let first_number = args.shot.start_frame.map_or(timing.pictures().start as i64, i64::from);
    let mut output = Output::create(path, args.size, shot.fps, first_number)?;
    console::catch_ctrl_c();
    let filmed = film(args, &mut source, &timing, &mut offscreen, &mut output);
    // Ctrl-C ends ffmpeg too, which is then no failure of its own.
    if console::was_interrupted() {
        console::note("Interrupted");
        return Ok(());
    }
    filmed?;
    if let Output::Video(video) = output {
        video.finish()?;
    }
    let what = if shot.first == shot.last {
        format!("frame {}", shot.first)
    } else {
        format!("{} frames at {} fps", timing.pictures().len(), shot.fps)
    };
    console::print(|out| writeln!(out, "Drew {what} to {}", path.display()))
}

fn film(
    args: &RenderArgs,
    source: &mut Source,
    timing: &Timing,
    offscreen: &mut Offscreen,
    output: &mut Output,
) -> Result<()> {
    let (stage, mut director) = (source.stage().clone(), Director::new(args.follow));
    let start = timing.first.saturating_sub(director.lead_in());
    source.skip_to(start)?;
    let progress = console::progress("Drawing", timing.pictures().len() as u32);
    let mut earlier = Vec::new();
    for _ in (start..=timing.clock.last).take_while(|_| !console::was_interrupted()) {
        let Some(frame) = source.next_frame()? else { break };
        director.watch(frame);
        for share in timing.shares_up_to(frame.index) {
            let moment = Moment { records: &frame.records, earlier: &earlier, share, subject: args.follow };
            let camera = director.camera(&stage, moment, args.size);
            output.push(&args.output, &offscreen.picture(&camera, SUN, moment)?)?;
            progress.inc(1);
        }
        earlier.clone_from(&frame.records);
    }
    Ok(())
}

/// The error for a walker who is not present `when` it is wanted.
fn absent(source: &mut Source, id: u32, when: &str) -> Error {
    let error = Error::new(format!("walker {id} is not present in {when}"));
    let lifetimes = source.lifetimes([0, u32::MAX]).unwrap_or_default();
    match lifetimes.iter().find(|life| life.id == id).map(|life| life.frames) {
        Some([first, last]) => error.mend(format!("it is there in frames {first}..{last}")),
        None => error.mend("it is hidden, or the run ends before it enters"),
    }
}

pub fn strip(args: &StripArgs) -> Result<()> {
    if !is(&args.output, "png") {
        console::refuse(
            &Error::new("a strip is a PNG file")
                .in_file(&args.output)
                .mend("give -o a name that ends in .png"),
        );
    }
    let mut source = args.source.open()?;
    let [first, last] = args.frames.frames_of(&source)?;
    Span::from(args.agent).walkers_of(&source)?;
    let gpu = Gpu::headless()?;
    let modes = if args.compare { &FeetMode::ALL[..] } else { &[source.stage().scene.feet] };
    let row = |&feet: &FeetMode| {
        source.restart(Some(feet))?;
        source.skip_to(first)?;
        let mut records = Vec::new();
        for _ in first..=last {
            records.extend(source.next_frame()?.and_then(|frame| frame.find(args.agent)));
        }
        if records.len() <= (last - first) as usize {
            return Err(absent(&mut source, args.agent, &format!("all of frames {first}..{last}")));
        }
        let set = source.stage().set(source.stage().member(args.agent));
        Ok(StripRow {
            label: format!("--feet {:9} {}, walker {}", feet.name(), set.name, args.agent),
            records,
        })
    };
    let rows = modes.iter().map(row).collect::<Result<_>>()?;
    let strip = Strip { first_frame: first, rows, whole: args.whole, angle: args.angle.to_radians() };
    save_png(&strip.draw(&gpu, source.stage())?, &args.output)?;
    console::print(|out| {
        writeln!(out, "Drew walker {} in frames {first}..{last} to {}", args.agent, args.output.display())
    })
}
