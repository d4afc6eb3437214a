//! `bench`.

use std::io::{self, Write};

use clap::Args;
use serde_json::json;

use super::console;
use super::source::SourceArgs;
use crate::error::{Error, Result};
use crate::math::{TICK_RATE, Width};
use crate::measure::{Speed, Speedometer};

/// With no `--seconds`, it times about this many ticks of single walkers, and at least [`FEWEST_ROUNDS`].
const WALKER_TICKS: u32 = 6_000_000;
const FEWEST_ROUNDS: u32 = 7;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot bench --agents 10000 --threads 1    one core's cost for each walker
  surefoot bench bottleneck --json             a jam, for a script")]
pub struct BenchArgs {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn bench(args: &BenchArgs) -> Result<()> {
    let scenario = args.source.open()?.scenario()?;
    let stage = scenario.stage.clone();
    let mut rounds = stage.frames().div_ceil(Speedometer::ROUND);
    if args.source.seconds.is_none() {
        let walkers = stage.cast.len().max(1) as u32;
        rounds = rounds.min((WALKER_TICKS / walkers / Speedometer::ROUND).max(FEWEST_ROUNDS));
    }
    let (mut meter, progress) =
        (Speedometer::new(scenario), console::progress("Timing", rounds * Speedometer::ROUND));
    for _ in 0..rounds {
        // On a thread of the pool, as an engine's job would be. In a small crowd, waking it would swamp the figures.
        rayon::scope(|_| meter.round());
        progress.inc(Speedometer::ROUND.into());
    }
    drop(progress);
    let speed = meter.finish().ok_or_else(|| {
        Error::new("no walker was present to be timed").mend("give the scene more `--seconds`")
    })?;
    console::print(|out| if args.json { write_json(out, &speed) } else { write_table(out, &speed) })
}

fn write_json(out: &mut dyn Write, speed: &Speed) -> io::Result<()> {
    let to = |value: f64, per_unit: f64| (value * per_unit).round() / per_unit;
    let passes = speed.passes.iter().map(|&(pass, share)| (pass.name().to_owned(), json!(to(share, 1e4))));
    let figures = json!({
        "walkers": to(speed.walkers, 10.0),
        "threads": rayon::current_num_threads(),
        "lanes": Width::Widest.lanes(),
        "tick_ns": to(speed.tick, 10.0),
        "full_pose_tick_ns": to(speed.full_pose_tick, 10.0),
        "scalar_tick_ns": to(speed.scalar_tick, 10.0),
        "passes": passes.collect::<serde_json::Map<_, _>>(),
    });
    writeln!(out, "{figures:#}")
}

fn write_table(out: &mut dyn Write, speed: &Speed) -> io::Result<()> {
    let walkers = console::counted(speed.walkers.round() as usize, "walker");
    let threads = console::counted(rayon::current_num_threads(), "thread");
    writeln!(out, "{walkers}, {threads}, {}\n", console::counted(Width::Widest.lanes(), "lane"))?;
    writeln!(out, "{:<22}{:>12}{:>24}", "", "ns a walker", "walkers in real time")?;
    let ways = [
        ("tick", speed.tick),
        ("with every joint", speed.full_pose_tick),
        ("tick, one lane", speed.scalar_tick),
    ];
    for (way, time) in ways {
        writeln!(out, "{way:<22}{time:>12.0}{:>24.0}", 1e9 / f64::from(TICK_RATE) / time)?;
    }
    writeln!(out)?;
    speed.passes.iter().try_for_each(|(pass, share)| {
        writeln!(out, "  {:<20}{:>12.0}{:>23.0}%", pass.name(), share * speed.tick, 100.0 * share)
    })
}
