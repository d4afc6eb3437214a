//! `render`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use image::RgbaImage;

use super::{absent, is};
use crate::camera::{Camera, Size};
use crate::cli::console;
use crate::cli::export::ShotArgs;
use crate::cli::force::Force;
use crate::cli::ranges::Span;
use crate::cli::source::SourceArgs;
use crate::error::{Error, Result};
use crate::export::Shot;
use crate::files::{Destination, Kind, Overwrite};
use crate::math::TICK_RATE;
use crate::render::{Director, Gpu, Moment, Offscreen, Plates, SUN, Timing, Video, save_png};
use crate::run::Source;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot render plaza --frames 600 -o plaza.png
  surefoot render --follow 12 --frames 0..600 --fps 30 -o walker.mp4
  surefoot render walk.run --frames 120..360 --fps 24 --start-frame 1001 -o shot
  surefoot render walk.run --fps 24 --plate footage -o shot.mp4")]
pub struct RenderArgs {
    /// F.png for one frame, F.mp4 for a video (needs ffmpeg), or a folder for numbered PNG files
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// In pixels [default: the plate's, or 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Draw the crowd and its shadows over an image, a folder of them, or a sequence such as plate.####.png
    #[arg(long, value_name = "PATH")]
    plate: Option<PathBuf>,
    /// Leave all but the crowd and its shadows clear
    #[arg(long, conflicts_with = "plate")]
    alpha: bool,
    /// Keep this walker in close-up [default: the scene's camera]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    follow: Option<u32>,
    /// Cut a set away above this height, to see the floors under it
    #[arg(long, value_name = "Y", allow_negative_numbers = true, value_parser = height)]
    cut: Option<f32>,
    #[command(flatten)]
    shot: ShotArgs,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    source: SourceArgs,
}

fn height(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|metres: &f32| metres.is_finite()).ok_or("write a number of metres")
}

/// Where `render` puts its pictures.
enum Output {
    Still(Destination),
    Video(Video),
    /// With the number of the next picture.
    Folder(PathBuf, Overwrite, i64),
}

impl Output {
    /// For the pictures with these `numbers`.
    fn create(args: &RenderArgs, size: Size, fps: f64, numbers: Range<i64>) -> Result<Self> {
        let (path, overwrite) = (&args.output, args.force.overwrite());
        if is(path, "png") {
            Destination::claim(path, Kind::PNG, overwrite).map(Self::Still)
        } else if is(path, "mp4") {
            Video::create(Destination::claim(path, Kind::MP4, overwrite)?, size, fps).map(Self::Video)
        } else {
            std::fs::create_dir_all(path).map_err(|error| Error::io("create", path, &error))?;
            numbers.clone().try_for_each(|number| numbered(path, overwrite, number).check())?;
            Ok(Self::Folder(path.clone(), overwrite, numbers.start))
        }
    }

    fn push(&mut self, picture: &RgbaImage) -> Result<()> {
        match self {
            Self::Still(destination) => save_png(picture, destination),
            Self::Video(video) => video.push(picture),
            Self::Folder(path, overwrite, next) => {
                *next += 1;
                save_png(picture, &numbered(path, *overwrite, *next - 1))
            }
        }
    }
}

fn numbered(folder: &Path, overwrite: Overwrite, number: i64) -> Destination {
    Destination::new(folder.join(format!("frame_{number:05}.png")), Kind::PNG, overwrite)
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
    if args.alpha && is(path, "mp4") {
        console::refuse(&Error::new("an .mp4 has no alpha").in_file(path).mend("give -o a .png or a folder"));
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
    let first_number = args.shot.start_frame.map_or(timing.pictures().start as i64, i64::from);
    let numbers = first_number..first_number + timing.pictures().len() as i64;
    let mut plates = args.plate.as_ref().map(|path| Plates::find(path, numbers.clone())).transpose()?;
    let size = match (args.size, &plates) {
        (None, Some(plates)) => plates.size().and_then(|Size { width, height }| {
            format!("{width}x{height}").parse().map_err(|limits| {
                Error::new(format!("the plate is {width}x{height}")).mend(format!("for --size, {limits}"))
            })
        })?,
        (given, _) => given.unwrap_or(Size::USUAL),
    };
    console::catch_ctrl_c();
    let mut output = Output::create(args, size, shot.fps, numbers)?;
    let mut offscreen = Offscreen::new(&Gpu::headless()?, source.stage().clone(), size)?;
    offscreen.renderer.cut = args.cut;
    let filmed = film(args, &mut source, &timing, size, |index, camera, moment| {
        output.push(&match &mut plates {
            Some(plates) => offscreen.cut_out(camera, SUN, moment)?.over(plates.get(index, size)?),
            None if args.alpha => offscreen.cut_out(camera, SUN, moment)?.clear(),
            None => offscreen.picture(camera, SUN, moment)?,
        })
    });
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

/// Has each picture drawn, with its index in the shot.
fn film(
    args: &RenderArgs,
    source: &mut Source,
    timing: &Timing,
    size: Size,
    mut draw: impl FnMut(usize, &Camera, Moment) -> Result<()>,
) -> Result<()> {
    let (stage, mut director) = (source.stage().clone(), Director::new(args.follow));
    let start = timing.first.saturating_sub(director.lead_in());
    source.skip_to(start)?;
    let progress = console::progress("Drawing", timing.pictures().len() as u32);
    let (mut earlier, mut drawn) = (Vec::new(), 0);
    for _ in (start..=timing.clock.last).take_while(|_| !console::was_interrupted()) {
        let Some(frame) = source.next_frame()? else { break };
        director.watch(frame);
        for share in timing.shares_up_to(frame.index) {
            let moment = Moment { records: &frame.records, earlier: &earlier, share, subject: args.follow };
            draw(drawn, &director.camera(&stage, moment, size), moment)?;
            drawn += 1;
            progress.inc(1);
        }
        earlier.clone_from(&frame.records);
    }
    Ok(())
}
