//! `stats --seeds`: one scene run with many seeds, and how far each figure can be trusted.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::sync::Arc;

use distrs::StudentsT;
use serde::Serialize;
use serde_json::{Map, json};

use super::console;
use super::ranges::Span;
use super::source::SourceArgs;
use crate::error::{Error, Result};
use crate::export::text_cell;
use crate::measure::{Exit, Figure, GROUPS, Meter};
use crate::run::{Source, is_run};
use crate::stage::Scenario;

const MOST_SEEDS: u32 = 10_000;

pub struct Sweep {
    /// With the first seed.
    scenario: Scenario,
    seeds: RangeInclusive<u32>,
    runs: Vec<Outcome>,
}

struct Outcome {
    /// In the order of [`Figure::all`].
    figures: Vec<Option<f64>>,
    exits: Vec<Exit>,
}

/// Of the values that were measured.
#[derive(Serialize)]
struct Estimate {
    mean: Option<f64>,
    /// The ends of the 95% confidence interval of that mean, which takes two values.
    low: Option<f64>,
    high: Option<f64>,
    /// For each seed.
    values: Vec<Option<f64>>,
}

impl Estimate {
    fn of(values: Vec<Option<f64>>) -> Self {
        let (known, rounded) = (values.iter().flatten(), |number: f64| (number * 1e4).round() / 1e4);
        let count = known.clone().count() as f64;
        let mean = known.clone().sum::<f64>() / count;
        let variance = known.map(|value| (value - mean) * (value - mean)).sum::<f64>() / (count - 1.0);
        let half = (count > 1.0).then(|| StudentsT::ppf(0.975, count - 1.0) * (variance / count).sqrt());
        let [low, high] = [-1.0, 1.0].map(|sign| half.map(|half| rounded(mean + sign * half)));
        Self { mean: (count > 0.0).then(|| rounded(mean)), low, high, values }
    }

    fn write_row(&self, out: &mut dyn Write, name: &str) -> io::Result<()> {
        let [mean, low, high] = [self.mean, self.low, self.high]
            .map(|number| number.map_or("-".into(), |number| format!("{number:.2}")));
        writeln!(out, "  {:<30}{mean:>10}{low:>12} to {high}", name.replace(char::is_control, " "))
    }
}

impl Sweep {
    pub fn prepare(args: &SourceArgs, seeds: Span) -> Result<Self> {
        let Some([first, last]) = seeds.ends().filter(|[first, last]| last - first < MOST_SEEDS) else {
            console::refuse(&Error::new(format!(
                "--seeds takes both ends of a range of at most {MOST_SEEDS}, such as 1..20"
            )));
        };
        if is_run(&args.source) {
            console::refuse(
                &Error::new("--seeds cannot change a run that is already recorded").in_file(&args.source),
            );
        }
        args.threads.start()?;
        let mut scene = args.scene()?;
        scene.seed = first.into();
        let scenario = Scenario::load(scene)?;
        console::warn(&scenario.warnings);
        Ok(Self { scenario, seeds: first..=last, runs: Vec::new() })
    }

    pub fn run(&mut self) -> Result<()> {
        let Scenario { stage, scene, brains, .. } = &self.scenario;
        for seed in self.seeds.clone() {
            let mut scene = scene.clone();
            scene.seed = seed.into();
            let mut source =
                Source::live(Arc::new(Scenario::new(scene, brains.clone(), stage.sets.clone())?));
            let (mut meter, progress) =
                (Meter::new(source.stage().clone()), console::progress("Measuring", stage.frames()));
            while let Some(frame) = source.next_frame()? {
                meter.observe(frame);
                progress.inc(1);
            }
            let report = meter.finish();
            let figures = Figure::all().map(|figure| report.crowd().value(figure).as_f64()).collect();
            self.runs.push(Outcome { figures, exits: report.exits(source.stage()) });
        }
        Ok(())
    }

    fn figures(&self) -> impl Iterator<Item = (&str, Estimate)> {
        Figure::all().enumerate().map(|(index, figure)| {
            (figure.name, Estimate::of(self.runs.iter().map(|run| run.figures[index]).collect()))
        })
    }

    fn exits(&self) -> impl Iterator<Item = (&str, Estimate)> {
        let counts =
            |index: usize| self.runs.iter().map(|run| Some(run.exits[index].walkers.into())).collect();
        self.runs[0]
            .exits
            .iter()
            .enumerate()
            .map(move |(index, exit)| (exit.name.as_str(), Estimate::of(counts(index))))
    }

    pub fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let (stage, (first, last)) = (&self.scenario.stage, self.seeds.clone().into_inner());
        let walkers = console::counted(stage.cast.len(), "walker");
        writeln!(out, "Scene   {}, seeds {first} to {last}, {walkers}, {:.1} s", stage.name, stage.seconds)?;
        writeln!(out, "\n{:>42}{:>20}", "mean", "95% interval")?;
        let mut figures = self.figures();
        for (heading, own) in GROUPS {
            writeln!(out, "{heading}")?;
            figures
                .by_ref()
                .take(own.len())
                .try_for_each(|(name, estimate)| estimate.write_row(out, name))?;
        }
        self.exits().next().map_or(Ok(()), |_| writeln!(out, "By exit"))?;
        self.exits().try_for_each(|(name, estimate)| estimate.write_row(out, name))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let stage = &self.scenario.stage;
        let json = json!({
            "scene": stage.name,
            "seeds": Vec::from_iter(self.seeds.clone()),
            "clips": stage.set_names(),
            "feet": stage.feet.name(),
            "frames": stage.frames(),
            "crowd": Map::from_iter(self.figures().map(|(name, estimate)| (name.into(), json!(estimate)))),
            "exits": Vec::from_iter(self.exits().map(|(name, estimate)| json!({ "name": name, "walkers": estimate }))),
        });
        writeln!(out, "{json:#}")
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let names = self.figures().chain(self.exits()).map(|(name, _)| text_cell(name).into_owned());
        csv.write_record(std::iter::once("seed".into()).chain(names))?;
        for (seed, Outcome { figures, exits }) in self.seeds.clone().zip(&self.runs) {
            csv.serialize((seed, figures, Vec::from_iter(exits.iter().map(|exit| exit.walkers))))?;
        }
        csv.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_students_and_leaves_out_what_was_not_measured() {
        // The tables give t = 4.303 for two degrees of freedom, and the standard error is 1 over the root of 3.
        let Estimate { mean, high, .. } = Estimate::of(vec![Some(1.0), None, Some(2.0), Some(3.0)]);
        assert!(mean == Some(2.0) && (high.unwrap() - 4.4841).abs() < 1e-3, "{high:?}");
        let Estimate { mean, low, .. } = Estimate::of(vec![Some(5.0)]);
        assert_eq!((mean, low, Estimate::of(vec![None]).mean), (Some(5.0), None, None));
    }
}
