//! `stats`: the figures as a table, as JSON and as CSV.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;
use serde_json::{Map, Value};

use super::console;
use super::force::Force;
use super::ranges::Span;
use super::seeds::Sweep;
use super::source::SourceArgs;
use crate::error::Result;
use crate::export::text_cell;
use crate::files::{Destination, Kind};
use crate::math::TICK_RATE;
use crate::measure::{Exit, Figure, Figures, GROUPS, Glitch, JOURNEYS, Meter, Report};
use crate::run::{Hash, Source};
use crate::stage::Stage;

/// How many of the worst moments of each kind are listed.
const GLITCHES_IN_TABLE: usize = 2;
const GLITCHES_IN_JSON: usize = 10;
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
    let stats = Stats::measure(&args.source, source)?;
    if let Some(csv) = csv {
        csv.write(|out| stats.write_csv(out))?;
    }
    console::print(|out| if args.json { stats.write_json(out) } else { stats.write_table(out) })
}

/// What plain `stats` prints, for a `source` that was opened from these `args`.
pub fn print_table(args: &SourceArgs, source: Source) -> Result<()> {
    let stats = Stats::measure(args, source)?;
    console::print(|out| stats.write_table(out))
}

struct Stats {
    stage: Arc<Stage>,
    typed_source: String,
    frames: u32,
    hash: Hash,
    report: Report,
}

#[derive(Serialize)]
struct Json<'a> {
    hash: String,
    scene: &'a str,
    seed: u64,
    clips: String,
    synthetic: bool,
    feet: &'a str,
    frames: u32,
    cut_short: bool,
    crowd: Figures<'a>,
    groups: Vec<GroupJson<'a>>,
    exits: Vec<Exit>,
    agents: Vec<AgentJson<'a>>,
    actions: Map<String, Value>,
    glitches: Vec<GlitchRow>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
}

#[derive(Serialize)]
struct AgentJson<'a> {
    id: u32,
    group: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
}

#[derive(Serialize)]
struct GlitchRow {
    kind: &'static str,
    severity: f32,
    value: f32,
    unit: &'static str,
    agent: u32,
    foot: &'static str,
    frames: [u32; 2],
    command: String,
}

/// A figure in the table, with its units digit in line with those of others.
fn cell(figures: Figures, figure: &Figure) -> String {
    match figures.value(figure) {
        Value::Number(number) if number.is_u64() => format!("{number}   "),
        value => value.as_f64().map_or("-".into(), |number| format!("{number:.2}")),
    }
}

impl Stats {
    fn measure(args: &SourceArgs, mut source: Source) -> Result<Self> {
        let (stage, frames) = (source.stage().clone(), source.frame_count().unwrap_or_default());
        let mut meter = Meter::new(stage.clone());
        source.keep_hash();
        let progress = console::progress("Measuring", frames);
        while let Some(frame) = source.next_frame()? {
            meter.observe(frame);
            progress.inc(1);
        }
        Ok(Self { stage, typed_source: args.as_typed(), frames, hash: source.hash(), report: meter.finish() })
    }

    fn glitches(&self, each: usize) -> Vec<GlitchRow> {
        let rounded = |number: f32| (number * 1000.0).round() / 1000.0;
        let row = |glitch: Glitch| {
            let Glitch { kind, walker, first, last, .. } = glitch;
            let picture = format!("{}-{walker}-{first}.png", kind.name().replace(' ', "-"));
            let source = &self.typed_source;
            GlitchRow {
                kind: kind.name(),
                severity: rounded(glitch.severity()),
                value: rounded(glitch.size()),
                unit: kind.unit(),
                agent: walker,
                foot: glitch.foot.name(),
                frames: [first, last],
                command: format!(
                    "surefoot strip {source} --agent {walker} --frames {first}..{last} -o {picture}"
                ),
            }
        };
        self.report.glitches(each).into_iter().map(row).collect()
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let stage @ Stage { sets, .. } = &*self.stage;
        let actions = self.report.actions().map(|(action, share)| (action.name().into(), share.into()));
        let json = Json {
            hash: self.hash.to_string(),
            scene: &stage.name,
            seed: stage.seed,
            clips: self.stage.set_names(),
            synthetic: sets.iter().any(|set| set.synthetic),
            feet: stage.feet.name(),
            frames: self.frames,
            cut_short: self.frames < stage.frames(),
            crowd: self.report.crowd(),
            groups: self
                .report
                .groups(&self.stage)
                .map(|(name, figures)| GroupJson { name, figures })
                .collect(),
            exits: self.report.exits(stage),
            agents: self
                .report
                .walkers()
                .map(|(id, figures)| AgentJson {
                    id,
                    group: self.stage.group(self.stage.member(id)),
                    figures,
                })
                .collect(),
            actions: Map::from_iter(actions),
            glitches: self.glitches(GLITCHES_IN_JSON),
        };
        serde_json::to_writer_pretty(&mut *out, &json)?;
        writeln!(out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["id", "group"].into_iter().chain(Figure::all().map(|figure| figure.name)))?;
        for (id, figures) in self.report.walkers() {
            let values = Figure::all().map(|figure| figures.value(figure).as_number().cloned());
            let group = text_cell(self.stage.group(self.stage.member(id)));
            csv.serialize((id, group, values.collect::<Vec<_>>()))?;
        }
        csv.flush()
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_heading(out)?;
        for (heading, figures) in GROUPS {
            writeln!(out, "\n{heading}")?;
            for figure in figures {
                let value = cell(self.report.crowd(), figure);
                let row = format!("  {:<30}{value:>10}  {}", figure.name, figure.meaning);
                writeln!(out, "{}", row.trim_end())?;
            }
        }
        self.write_groups(out)?;
        for (index, Exit { name, walkers }) in self.report.exits(&self.stage).iter().enumerate() {
            let heading = if index == 0 { "\nBy exit\n" } else { "" };
            writeln!(out, "{heading}  {:<30}{walkers:>7}", name.replace(char::is_control, " "))?;
        }
        let actions =
            self.report.actions().map(|(action, share)| format!("{} {:.1}%", action.name(), share * 100.0));
        writeln!(out, "\nActions\n  {}", actions.join(", "))?;
        writeln!(out, "\nWorst moments (a severity over 1 is a fault)")?;
        for GlitchRow { kind, severity, value, unit, agent, foot, frames, command } in
            self.glitches(GLITCHES_IN_TABLE)
        {
            let ([first, last], what) = (frames, format!("{kind} of {value:.1} {unit}"));
            writeln!(out, "  {severity:5.2}  {what}: walker {agent}, {foot} leg, frames {first}..{last}")?;
            writeln!(out, "         {command}")?;
        }
        Ok(())
    }

    /// The journeys of a few groups at a time, side by side.
    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        let groups: Vec<_> = self.report.groups(&self.stage).collect();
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
                writeln!(
                    out,
                    "  {:<30}{}",
                    figure.name,
                    row(&|_, figures| cell(figures, figure)).trim_end()
                )?;
            }
        }
        Ok(())
    }

    fn write_heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let stage @ Stage { sets, cast, .. } = &*self.stage;
        let seconds = f64::from(self.frames) / f64::from(TICK_RATE);
        let walkers = console::counted(cast.len(), "walker");
        writeln!(out, "Scene   {}, seed {}, {walkers}, {seconds:.1} s", stage.name, stage.seed)?;
        for set in sets {
            if set.synthetic {
                writeln!(
                    out,
                    "Motion  {}: a synthetic gait. For real motion capture, use --clips cmu-104",
                    set.name
                )?;
            } else {
                writeln!(
                    out,
                    "{}",
                    format!("Motion  {}: motion capture. {}", set.name, set.credit).trim_end()
                )?;
            }
        }
        writeln!(out, "Feet    {}\nHash    {}", stage.feet.name(), self.hash)
    }
}
