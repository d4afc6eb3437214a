//! `clip clean`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::anim::feet::offline::Factors;
use crate::bake::cleanup;
use crate::bake::cleanup::{Cleaning, Method};
use crate::bake::source::Take;
use crate::cli::console;
use crate::cli::console::warn;
use crate::cli::force::Force;
use crate::error::{Error, Result};
use crate::files::{Destination, Kind};
use crate::import::{Recording, extension, read_as_bvh};
use crate::measure::Info;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot clip clean walk.bvh -o clean.bvh
  surefoot clip clean walk.bvh -o slides.bvh --root-scale 1.25 --method off
  surefoot clip clean walk.bvh -o longer.bvh --root-scale 1.25")]
pub struct CleanArgs {
    /// The capture
    file: PathBuf,
    /// The BVH to write, with the same hierarchy, units and rate
    #[arg(short, long, value_name = "F.bvh")]
    output: PathBuf,
    /// offline solves the whole take at once, and live frame by frame; inertial and plant are the solvers that walkers use
    #[arg(long, default_value = "offline", value_parser = method())]
    method: Method,
    /// Multiply the root's travel by this first, which makes the feet slide
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = within(0.25..=2.0), allow_negative_numbers = true)]
    root_scale: f32,
    /// How firmly offline keeps to the recorded motion
    #[arg(long, value_name = "X", default_value_t = Factors::default().soft, value_parser = within(0.001..=0.999), allow_negative_numbers = true)]
    soft: f32,
    /// How firmly offline holds a foot that is down
    #[arg(long, value_name = "X", default_value_t = Factors::default().hard, value_parser = within(0.001..=0.999), allow_negative_numbers = true)]
    hard: f32,
    #[command(flatten)]
    force: Force,
}

fn method() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(Method::ALL.map(Method::name))
        .map(|name| Method::ALL.into_iter().find(|method| method.name() == name).unwrap_or_default())
}

fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it is a number from {} to {}", range.start(), range.end()))
    }
}

pub fn clean(
    &CleanArgs { ref file, ref output, method, root_scale, soft, hard, force }: &CleanArgs,
) -> Result<()> {
    if extension(output) != "bvh" {
        console::refuse(&Error::new("the result is BVH, so its name ends in .bvh").in_file(output));
    }
    let bvh = read_as_bvh(file)?;
    let destination = Destination::claim(output, Kind::BVH.editable_in_place(), force.overwrite())?;
    warn(&bvh.warnings);
    let take = |capture| {
        Take::new(file.to_string_lossy().into(), Recording { animation: None, capture, warnings: Vec::new() })
    };
    let recorded = take(bvh.capture.clone());
    let cleaning = Cleaning { method, root_scale, factors: Factors { soft, hard } };
    let cleaned = take(cleanup::clean(&recorded, &bvh.freedoms(), cleaning)?);
    let slide = |take: &Take| {
        Info::of(take)
            .map(|info| info.slide.map_or("no steps".into(), |slide| format!("{:.1} mm", 1000.0 * slide)))
    };
    let (before, after) = (slide(&recorded)?, slide(&cleaned)?);
    destination.write(|out| bvh.write_with(&cleaned.capture, out))?;
    console::print(|out| {
        writeln!(out, "{}: median stance slide {after}, from {before} as recorded", output.display())
    })
}
