//! `clip info`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use crate::bake::source::Take;
use crate::cli::console;
use crate::cli::console::warn;
use crate::cli::force::Force;
use crate::error::{Error, Result};
use crate::files::{Destination, Kind};
use crate::import::{extension, files_in, read_file};
use crate::measure::{Info, plot};

/// How many of a file's jumps the table lists.
const JUMPS_SHOWN: usize = 5;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot clip info walk.bvh turn.bvh
  surefoot clip info takes --json
  surefoot clip info walk.bvh --plot feet.svg")]
pub struct InfoArgs {
    /// Captures, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print a JSON list instead of a table
    #[arg(long)]
    json: bool,
    /// Also draw each foot's height, speed and contacts
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn info(args: &InfoArgs) -> Result<()> {
    if let Some(path) = args.plot.as_ref().filter(|path| extension(path) != "svg") {
        console::refuse(&Error::new("the plot is SVG, so its name ends in .svg").in_file(path));
    }
    let claim = |path| Destination::claim(path, Kind::SVG, args.force.overwrite());
    let picture = args.plot.as_deref().map(claim).transpose()?;
    let mut captures = Vec::new();
    for path in &args.files {
        for file in if path.is_dir() { files_in(path)? } else { vec![path.clone()] } {
            for recording in read_file(&file, None)? {
                warn(&recording.warnings);
                captures.push(Info::of(&Take::new(file.to_string_lossy().into(), recording))?);
            }
        }
    }
    if let Some(picture) = picture {
        picture.write(|out| plot(&captures, out))?;
    }
    console::print(|out| match args.json {
        true => writeln!(out, "{:#}", Value::from_iter(captures.iter().map(as_json))),
        false => table(&captures, out),
    })
}

fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (value * scale).round() / scale
}

fn as_json(info: &Info) -> Value {
    let millimetres = |metres: Option<f64>| metres.map(|metres| rounded(1000.0 * metres, 2));
    json!({
        "file": info.name,
        "frames": info.frames,
        "fps": rounded(info.fps.into(), 2),
        "joints": info.joints,
        "metres_per_unit": rounded(info.metres_per_unit.into(), 7),
        "up": info.up.name(),
        "steps": info.steps,
        "landing_slide_median_mm": millimetres(info.landing_slide),
        "slide_median_mm": millimetres(info.slide),
        "jumps": info.jumps.len(),
        "jump_frames": info.jumps,
    })
}

fn table(captures: &[Info], out: &mut dyn Write) -> io::Result<()> {
    let width = captures.iter().map(|info| info.name.chars().count()).fold("file".len(), usize::max);
    writeln!(
        out,
        "{:width$}  frames     fps  joints    m/unit  up  steps  landing slide  stance slide  jumps",
        "file"
    )?;
    for info in captures {
        let Info { name, frames, joints, steps, .. } = info;
        let [landing, slide] = [info.landing_slide, info.slide]
            .map(|slide| slide.map_or("-".into(), |slide| format!("{:.1} mm", 1000.0 * slide)));
        let (fps, unit, up) =
            (rounded(info.fps.into(), 2), rounded(info.metres_per_unit.into(), 6), info.up.name());
        let mut jumps = info.jumps.len().to_string();
        for (index, frame) in info.jumps.iter().take(JUMPS_SHOWN).enumerate() {
            jumps += &format!("{}{frame}", if index == 0 { ", at frame " } else { ", " });
        }
        let more = if info.jumps.len() > JUMPS_SHOWN { ", ..." } else { "" };
        writeln!(
            out,
            "{name:width$}{frames:8}{fps:8}{joints:8}{unit:10}{up:>4}{steps:7}{landing:>15}{slide:>14}  {jumps}{more}"
        )?;
    }
    Ok(())
}
