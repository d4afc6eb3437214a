//! `render`.

use std::path::{Path, PathBuf};

use clap::Args;
use image::RgbaImage;

use super::{absent, is};
use crate::cli::console;
use crate::cli::export::ShotArgs;
use crate::cli::ranges::Span;
use crate::cli::source::SourceArgs;
use crate::error::{Error, Result};
use crate::export::Shot;
use crate::math::TICK_RATE;
use crate::render::{Director, Gpu, Moment, Offscreen, SUN, Size, Timing, Video, save_png};
use crate::run::Source;

const SIDES: std::ops::RangeInclusive<u32> = 16..=8192;
/// A picture of 7680x4320 takes over a gigabyte to draw.
const MAX_PIXELS: u32 = 7680 * 4320;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot render plaza --frames 600 -o plaza.png
  surefoot render --follow 12 --frames 0..600 --fps 30 -o walker.mp4
  surefoot render walk.run --frames 120..360 --fps 24 --start-frame 1001 -o shot")]
pub struct RenderArgs {
    /// F.png for one frame, F.mp4 for a video (needs ffmpeg), or a folder for numbered PNG files
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: Size,
    /// Keep this walker in close-up [default: the scene's camera]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    follow: Option<u32>,
    #[command(flatten)]
    shot: ShotArgs,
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
