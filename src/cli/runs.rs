//! `record` and `verify`.

use std::path::PathBuf;

use clap::Args;

use super::console;
use super::force::Force;
use super::ranges::Span;
use super::source::{SourceArgs, Threads, open_run};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::math::TICK_RATE;
use crate::run;
use crate::run::{Recorder, Recording, Verdict};
use crate::stage::{Fate, Mark};

/// That are named.
const MOST_MISSES: usize = 12;

#[derive(Args)]
pub struct RecordArgs {
    /// The run file to write
    #[arg(short, long, value_name = "F.run")]
    output: PathBuf,
    /// An earlier take of the scene: its walkers are kept bit for bit, but for those whom your edits reach
    #[arg(long, value_name = "OLD.run")]
    keep: Option<PathBuf>,
    /// Walkers to simulate again in any case, such as 3,17,20..24
    #[arg(long, value_name = "IDS", requires = "keep", value_delimiter = ',')]
    redo: Vec<Span>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub struct VerifyArgs {
    #[arg(value_name = "F.run")]
    run: PathBuf,
    /// Fail if the run is whole but cannot be simulated again, as when it is of another simulation revision
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn record(args: &RecordArgs) -> Result<()> {
    let mut source =
        args.keep.as_ref().map_or_else(|| args.source.open(), |old| args.source.retake(old, &args.redo))?;
    let (walkers, expected) = (source.stage().cast.len(), source.frame_count().unwrap_or_default());
    console::catch_ctrl_c();
    let mut recorder = Recorder::create(&args.output, args.force.overwrite(), &source)?;
    let progress = console::progress("Recording", expected);
    let is_simulated = source.path().is_none() || args.keep.is_some();
    let marks = if is_simulated { source.scenario()?.marks() } else { Vec::new() };
    let (mut records, mut misses) = (0, Vec::new());
    let mut look = |frame: &Frame| {
        records += frame.records.len();
        let due = marks[marks.partition_point(|mark| mark.frame < frame.index)..].iter();
        misses.extend(due.take_while(|mark| mark.frame == frame.index).filter_map(|mark| miss(mark, frame)));
    };
    while recorder.pull(&mut source, &mut look)?.is_some() {
        progress.inc(1);
        if console::was_interrupted() {
            break;
        }
    }
    // It may be the run that is replaced, which not every file system allows while it is open.
    drop(source);
    let Recording { path, frames, bytes, hash } = recorder.finish()?;
    drop(progress);
    console::warn(&misses[..misses.len().min(MOST_MISSES)]);
    if frames < expected {
        console::note(format_args!("warning: the run was cut short, at {frames} of {expected} frames"));
    }
    if path != args.output {
        console::note(format_args!("The older {} is left as it was.", args.output.display()));
    }
    let (seconds, kilobytes) = (f64::from(frames) / f64::from(TICK_RATE), bytes as f64 / 1000.0);
    console::note(format_args!(
        "Recorded {} for {seconds:.1} s to {}: {:.1} MB, {:.1} KB per walker-second",
        console::counted(walkers, "walker"),
        path.display(),
        kilobytes / 1000.0,
        kilobytes * f64::from(TICK_RATE) / records.max(1) as f64,
    ));
    console::print(|out| writeln!(out, "{hash}"))
}

/// The warning for a `mark` that is not kept in its `frame`.
fn miss(mark: &Mark, frame: &Frame) -> Option<String> {
    let metres = (frame.find(mark.id)?.motion().root.position - mark.at).length();
    let second = f64::from(frame.index) / f64::from(TICK_RATE);
    (metres > Mark::REACH).then(|| {
        format!(
            "walker {} is {metres:.2} m from its mark at {second:.1} s; give it more time, or a clearer way",
            mark.id
        )
    })
}

pub fn verify(args: &VerifyArgs) -> Result<()> {
    args.threads.start()?;
    let mut run = open_run(&args.run)?;
    let frames = run.frame_count().unwrap_or_default();
    let progress = console::progress("Verifying", frames);
    let Verdict { hash, unrepeatable } = run::verify(&mut run, move || progress.inc(1))?;
    let Some(reason) = unrepeatable else {
        let kept = run.stage().fates.iter().filter(|&&fate| fate == Fate::Kept).count();
        let among = if kept > 0 {
            format!(", among {} kept from an earlier take", console::counted(kept, "walker"))
        } else {
            String::new()
        };
        return console::print(|out| {
            writeln!(out, "{hash}: all {frames} frames match a new simulation{among}")
        });
    };
    let finding =
        format!("all {frames} frames are whole, but the run could not be simulated again: {reason}");
    if args.strict {
        return Err(Error::new(finding)
            .in_file(&args.run)
            .mend("verify it with the version that recorded it"));
    }
    console::print(|out| writeln!(out, "{hash}: {finding}"))
}
