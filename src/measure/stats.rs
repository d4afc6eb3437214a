//! All that is measured of a run, and its JSON.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Exit, Figures, Glitch, Meter, Report};
use crate::error::Result;
use crate::run::{Hash, Source};
use crate::stage::Stage;

/// How many of the worst moments of each kind are listed.
const GLITCHES_IN_JSON: usize = 10;

pub struct Stats {
    pub stage: Arc<Stage>,
    pub typed_source: String,
    pub frames: u32,
    pub hash: Hash,
    pub report: Report,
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
pub struct GlitchRow {
    pub kind: &'static str,
    pub severity: f32,
    pub value: f32,
    pub unit: &'static str,
    pub agent: u32,
    pub foot: &'static str,
    pub frames: [u32; 2],
    pub command: String,
}

impl Stats {
    /// Of a `source` that is at its first frame, and is `typed` so. None if it is not to [`go_on`](Source::each).
    pub fn measure(
        mut source: Source,
        typed: String,
        go_on: impl FnMut(u32) -> bool,
    ) -> Result<Option<Self>> {
        let (stage, frames) = (source.stage().clone(), source.frame_count().unwrap_or_default());
        let mut meter = Meter::new(stage.clone());
        source.keep_hash();
        let is_whole = source.each([0, u32::MAX], go_on, |frame| {
            meter.observe(frame);
            Ok(())
        })?;
        Ok(is_whole.then(|| Self {
            stage,
            typed_source: typed,
            frames,
            hash: source.hash(),
            report: meter.finish(),
        }))
    }

    pub fn glitches(&self, each: usize) -> Vec<GlitchRow> {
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

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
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
}
