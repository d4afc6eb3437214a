//! `export`.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::force::Force;
use super::ranges::Span;
use super::source::SourceArgs;
use crate::camera::Size;
use crate::error::Result;
use crate::export::{Exported, Format, Level, Order, Picture, Shot, Target};
use crate::math::TICK_RATE;
use crate::run::Source;

pub const EXAMPLES: &str = "\
Examples:
  surefoot export plaza --seconds 20 --format usd --fps 24 --start-frame 1001 -o shot
  surefoot export walk.run --format usd --frames 300..600 --fps 24 --handles 8 --visible -o shot
  surefoot export --character hero.glb --agents 20 --format gltf -o game
  surefoot export walk.run --format bvh --only 0,3,10..20 --frames 600..1200 -o takes";

#[derive(Args)]
pub struct ExportArgs {
    #[arg(long)]
    format: Format,
    /// The folder to write to; an earlier export in it is replaced
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The walkers to export, such as 0,3,10..20 [default: all]
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    only: Vec<Span>,
    /// Leave out those whom the camera never sees
    #[arg(long)]
    visible: bool,
    /// The picture that the camera is for, as in `render` [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// How finely walkers are cut; USD has all three as variants, and selects this one
    #[arg(long, default_value = "fine")]
    level: Level,
    /// Write so many more frames before and after --frames
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    handles: u32,
    #[command(flatten)]
    shot: ShotArgs,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub struct ShotArgs {
    /// The run's frames to cover, at 60 a second, with both ends included [default: all]
    #[arg(long, value_name = "A..B")]
    pub frames: Option<Span>,
    /// Frames per second to write
    #[arg(long, value_name = "N", default_value_t = TICK_RATE.into(), value_parser = frame_rate)]
    #[arg(allow_negative_numbers = true)]
    fps: f64,
    /// The number of the first frame written [default: counted from the start of the run]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub start_frame: Option<i32>,
}

impl ShotArgs {
    pub fn of(&self, source: &Source) -> Result<Shot> {
        Ok(Shot::new(self.frames.unwrap_or_default().frames_of(source)?, self.fps, self.start_frame))
    }
}

fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().ok().filter(|rate| Shot::RATES.contains(rate));
    rate.ok_or_else(|| format!("write a number from {} to {}", Shot::RATES.start(), Shot::RATES.end()))
}

pub fn export(args: &ExportArgs) -> Result<()> {
    let mut source = args.source.open()?;
    let shot = args.shot.of(&source)?.with_handles(args.handles, source.frame_count().unwrap_or(u32::MAX))?;
    args.only.iter().try_for_each(|span| span.walkers_of(&source).map(drop))?;
    let order = Order {
        format: args.format,
        target: Target { path: args.output.clone(), overwrite: args.force.overwrite() },
        shot,
        picture: Picture { size: args.size.unwrap_or(Size::USUAL), level: args.level },
        is_culled: args.visible,
        chosen: &|id| args.only.is_empty() || args.only.iter().any(|span| span.contains(id)),
    };
    console::catch_ctrl_c();
    let (folder, progress) = (args.output.display(), console::progress("Exporting", shot.last + 1));
    let exported = order.carry_out(&mut source, move |frame| {
        progress.set_position(frame.into());
        !console::was_interrupted()
    })?;
    let Some(Exported { walkers, removed }) = exported else {
        console::note(format_args!("Interrupted: nothing was written to {folder}"));
        return Ok(());
    };
    if removed > 0 {
        let removed = console::counted(removed, "walker");
        console::note(format_args!("Removed {removed} of an earlier export from {folder}"));
    }
    let (walkers, frames) = (console::counted(walkers, "walker"), console::counted(shot.frames(), "frame"));
    console::print(|out| writeln!(out, "Exported {walkers} to {folder}: {frames} at {} fps", shot.fps))
}
