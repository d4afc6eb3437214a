//! `strip`.

use std::path::PathBuf;

use clap::Args;

use super::{absent, is, size};
use crate::anim::feet::FeetMode;
use crate::cli::console;
use crate::cli::force::Force;
use crate::cli::ranges::Span;
use crate::cli::source::SourceArgs;
use crate::error::{Error, Result};
use crate::files::{Destination, Kind};
use crate::render::{Gpu, Size, Strip, StripRow, save_png};

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot strip --agent 3 --frames 100..150 --whole -o step.png
  surefoot strip --agent 3 --frames 100..135 --compare -o modes.png")]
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
    /// Of the whole picture, in pixels [default: what suits the step, about 2000 wide]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    source: SourceArgs,
}

fn angle(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|degrees: &f32| degrees.abs() <= 360.0).ok_or("write degrees from -360 to 360")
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
    let destination = Destination::claim(&args.output, Kind::PNG, args.force.overwrite())?;
    let gpu = Gpu::headless()?;
    let modes = if args.compare { &FeetMode::ALL[..] } else { &[source.stage().feet] };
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
    save_png(&strip.draw(&gpu, source.stage(), args.size)?, &destination)?;
    console::print(|out| {
        writeln!(out, "Drew walker {} in frames {first}..{last} to {}", args.agent, args.output.display())
    })
}
