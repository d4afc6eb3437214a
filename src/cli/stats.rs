//! `stats`: the figures as a table, as JSON and as CSV.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::Value;

use super::console;
use super::force::Force;
use super::ranges::Span;
use super::seeds::Sweep;
use super::source::SourceArgs;
use crate::error::Result;
use crate::export::text_cell;
use crate::files::{Destination, Kind};
use crate::math::TICK_RATE;
use crate::measure::{Exit, Figure, Figures, GROUPS, GlitchRow, JOURNEYS, Stats};
use crate::run::Source;
use crate::stage::Stage;

/// How many of the worst moments of each kind are listed.
const GLITCHES_IN_TABLE: usize = 2;
const GROUPS_ABREAST: usize = 6;
const CSV: Kind = Kind::text("a table that `stats` wrote", |head| {
    ["id,group,walkers,", "seed,walkers,"].iter().any(|own| head.starts_with(own))
});

#[derive(Args)]
pub struct StatsArgs {
    /// Print JSON, with every walker's figures, instead of the table
    #[arg(long)]
    json: bool,
    /// Also write a row of figures for each walker to this file
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Run every one of these seeds, and give each figure's mean and 95% interval; --csv then has a row for each seed
    #[arg(long, value_name = "A..B", conflicts_with = "seed")]
    seeds: Option<Span>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn stats(args: &StatsArgs) -> Result<()> {
    let claim =
        || args.csv.as_deref().map(|path| Destination::claim(path, CSV, args.force.overwrite())).transpose();
    if let Some(seeds) = args.seeds {
        let mut sweep = Sweep::prepare(&args.source, seeds)?;
        let csv = claim()?;
        sweep.run()?;
        csv.map(|csv| csv.write(|out| sweep.write_csv(out))).transpose()?;
        return console::print(|out| if args.json { sweep.write_json(out) } else { sweep.write_table(out) });
    }
    let (source, csv) = (args.source.open()?, claim()?);
    let stats = measure(&args.source, source)?;
    if let Some(csv) = csv {
        csv.write(|out| write_csv(&stats, out))?;
    }
    console::print(|out| if args.json { stats.write_json(out) } else { write_table(&stats, out) })
}

/// What plain `stats` prints, for a `source` that was opened from these `args`.
pub fn print_table(args: &SourceArgs, source: Source) -> Result<()> {
    let stats = measure(args, source)?;
    console::print(|out| write_table(&stats, out))
}

/// A figure in the table, with its units digit in line with those of others.
fn cell(figures: Figures, figure: &Figure) -> String {
    match figures.value(figure) {
        Value::Number(number) if number.is_u64() => format!("{number}   "),
        value => value.as_f64().map_or("-".into(), |number| format!("{number:.2}")),
    }
}

fn measure(args: &SourceArgs, source: Source) -> Result<Stats> {
    let progress = console::progress("Measuring", source.frame_count().unwrap_or_default());
    let go_on = |frame: u32| {
        progress.set_position(frame.into());
        true
    };
    Ok(Stats::measure(source, args.as_typed(), go_on)?.expect("it was never told to stop"))
}

fn write_csv(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["id", "group"].into_iter().chain(Figure::all().map(|figure| figure.name)))?;
    for (id, figures) in stats.report.walkers() {
        let values = Figure::all().map(|figure| figures.value(figure).as_number().cloned());
        let group = text_cell(stats.stage.group(stats.stage.member(id)));
        csv.serialize((id, group, values.collect::<Vec<_>>()))?;
    }
    csv.flush()
}

fn write_table(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    write_heading(stats, out)?;
    for (heading, figures) in GROUPS {
        writeln!(out, "\n{heading}")?;
        for figure in figures {
            let value = cell(stats.report.crowd(), figure);
            let row = format!("  {:<30}{value:>10}  {}", figure.name, figure.meaning);
            writeln!(out, "{}", row.trim_end())?;
        }
    }
    write_groups(stats, out)?;
    for (index, Exit { name, walkers }) in stats.report.exits(&stats.stage).iter().enumerate() {
        let heading = if index == 0 { "\nBy exit\n" } else { "" };
        writeln!(out, "{heading}  {:<30}{walkers:>7}", name.replace(char::is_control, " "))?;
    }
    let actions =
        stats.report.actions().map(|(action, share)| format!("{} {:.1}%", action.name(), share * 100.0));
    writeln!(out, "\nActions\n  {}", actions.join(", "))?;
    writeln!(out, "\nWorst moments (a severity over 1 is a fault)")?;
    for GlitchRow { kind, severity, value, unit, agent, foot, frames, command } in
        stats.glitches(GLITCHES_IN_TABLE)
    {
        let ([first, last], what) = (frames, format!("{kind} of {value:.1} {unit}"));
        writeln!(out, "  {severity:5.2}  {what}: walker {agent}, {foot} leg, frames {first}..{last}")?;
        writeln!(out, "         {command}")?;
    }
    Ok(())
}

/// The journeys of a few groups at a time, side by side.
fn write_groups(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    let groups: Vec<_> = stats.report.groups(&stats.stage).collect();
    for groups in groups.chunks(GROUPS_ABREAST).filter(|_| groups.len() > 1) {
        let row = |cell: &dyn Fn(&str, Figures) -> String| -> String {
            let width = |name: &str| name.chars().count().max(10);
            groups
                .iter()
                .map(|&(name, figures)| format!("{:>1$}  ", cell(name, figures), width(name)))
                .collect()
        };
        writeln!(
            out,
            "\n{:<32}{}",
            "By group",
            row(&|name, _| name.replace(char::is_control, " ")).trim_end()
        )?;
        for figure in JOURNEYS {
            writeln!(out, "  {:<30}{}", figure.name, row(&|_, figures| cell(figures, figure)).trim_end())?;
        }
    }
    Ok(())
}

fn write_heading(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    let stage @ Stage { sets, cast, .. } = &*stats.stage;
    let seconds = f64::from(stats.frames) / f64::from(TICK_RATE);
    let walkers = console::counted(cast.len(), "walker");
    writeln!(out, "Scene   {}, seed {}, {walkers}, {seconds:.1} s", stage.name, stage.seed)?;
    for (_, set) in
        sets.iter().enumerate().filter(|(at, set)| sets[..*at].iter().all(|other| other.name != set.name))
    {
        if set.synthetic {
            writeln!(
                out,
                "Motion  {}: a synthetic gait. For real motion capture, use --clips cmu-104",
                set.name
            )?;
        } else {
            writeln!(out, "{}", format!("Motion  {}: motion capture. {}", set.name, set.credit).trim_end())?;
        }
    }
    writeln!(out, "Feet    {}\nHash    {}", stage.feet.name(), stats.hash)
}
