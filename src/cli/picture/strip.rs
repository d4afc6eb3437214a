//! `strip`.

use crate::anim::feet::Body;
use crate::anim::{ClipKind, Ground, KEYS_PER_STEP, Key, LAYERS, Layer};
use crate::bake::extract::Cutter;
use crate::bake::sets;
use crate::frame::{Action, Motion, Record};
use crate::math::{Place, Transform, Vec3};
use crate::stage::Stage;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::{absent, is};
use crate::anim::feet::FeetMode;
use crate::camera::Size;
use crate::cli::console;
use crate::cli::force::Force;
use crate::cli::ranges::Span;
use crate::cli::source::SourceArgs;
use crate::error::{Error, Result};
use crate::files::{Destination, Kind};
use crate::render::{Gpu, Strip, StripRow, save_png};

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot strip --agent 3 --frames 100..150 --whole -o step.png
  surefoot strip --agent 3 --frames 100..135 --compare -o modes.png
  surefoot strip flat --clips limp.bvh --agent 3 --frames 100..180 --capture limp.bvh --whole -o both.png")]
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
    /// Show the walker's own clip set above it, as it was captured: give what --clips was given
    #[arg(long, value_name = "SET")]
    capture: Option<String>,
    /// Show the whole body, not only the legs
    #[arg(long)]
    whole: bool,
    /// Move the camera round from the side: 90 is in front, -90 behind
    #[arg(long, value_name = "DEG", default_value_t = 0.0, value_parser = angle, allow_negative_numbers = true)]
    angle: f32,
    /// Of the whole picture, in pixels [default: what suits the step, about 2000 wide]
    #[arg(long, value_name = "WxH")]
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
    let mut rows: Vec<StripRow> = modes.iter().map(row).collect::<Result<_>>()?;
    let mut stage = source.stage().clone();
    if let Some(set) = &args.capture {
        let row = captured(Arc::make_mut(&mut stage), set, &rows[0].records)?;
        rows.insert(0, row);
    }
    let strip = Strip { first_frame: first, rows, whole: args.whole, angle: args.angle.to_radians() };
    save_png(&strip.draw(&gpu, &stage, args.size)?, &destination)?;
    console::print(|out| {
        writeln!(out, "Drew walker {} in frames {first}..{last} to {}", args.agent, args.output.display())
    })
}

/// The walker of some `records` as the actor of the set with this `name` went, from the same place and moment of a step.
fn captured(stage: &mut Stage, name: &str, records: &[Record]) -> Result<StripRow> {
    let (set, first) = (sets::load(name)?, records[0].motion());
    let (cutter, member) = (Cutter::new(&set)?, *stage.member(records[0].id));
    if cutter.retarget.rig != stage.set(&member).rig {
        let error = Error::new(format!("walker {} is not the actor of `{name}`", member.id));
        return Err(error.mend("give the same to --clips and to --capture, and no --character"));
    }
    let kind =
        if first.action == Action::Run && set.has(ClipKind::Run) { ClipKind::Run } else { ClipKind::Walk };
    let found = cutter.as_captured(kind, first.step(), records.len());
    let (clip, roots) = found.ok_or_else(|| Error::new(format!("`{name}` has no whole step to show")))?;
    let mut layers = [Layer::default(); LAYERS];
    let record = |(index, (key, root)): (usize, (&Key, Place))| {
        let (mut record, root) = (Record::new(member.id), first.root * root.scaled(member.scale));
        layers[0] = Layer {
            clip: stage.set(&member).clips.len(),
            time: index as f32 / KEYS_PER_STEP as f32,
            weight: 1.0,
        };
        let position = key.pelvis.position * member.scale
            + Vec3::Y * stage.ground_near(records[0].climb().floor).height(root.position);
        record.set_motion(Motion { root, layers, ..Motion::default() });
        record.set_body(Body::new(Transform { position, ..key.pelvis }, key.legs));
        record
    };
    let records = clip.keys.iter().zip(roots).enumerate().take(records.len()).map(record).collect();
    stage.sets[member.set].clips.push(clip);
    stage.sets[member.set].prepare();
    Ok(StripRow { label: format!("{}, as captured", set.name), records })
}
