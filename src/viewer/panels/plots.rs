//! The followed walker's feet over the last few seconds. Dragging along a plot scrubs.

use egui::{Align, Align2, Color32, Layout, RichText, Ui};

use super::chart::Chart;
use crate::anim::feet::{Body, FootState};
use crate::frame::Record;
use crate::measure::foot_speeds;
use crate::stage::Stage;
use crate::viewer::colours::{FAINT, FEET, RAISED, TEXT};
use crate::viewer::show::{AHEAD, BEHIND, Pane, Show};

const HEIGHT: f32 = 66.0;

struct Sample {
    /// From the playhead.
    frames: f32,
    speeds: [f32; 2],
    body: Body,
}

struct Plot {
    name: &'static str,
    unit: &'static str,
    /// The top is raised if a value is higher.
    scale: [f32; 2],
    colours: &'static [Color32],
    /// The value of each line.
    of: fn(&Sample, usize) -> f32,
}

const SPEED: Plot = Plot {
    name: "Foot speed",
    unit: "m/s",
    scale: [0.0, 5.0],
    colours: &FEET,
    of: |it, side| it.speeds[side],
};
const KNEE: Plot = Plot {
    name: "Knee angle",
    unit: "deg",
    scale: [0.0, 80.0],
    colours: &FEET,
    of: |it, side| it.body.legs[side].knee.to_degrees(),
};
const DROP: Plot = Plot {
    name: "Hip drop",
    unit: "mm",
    scale: [-15.0, 30.0],
    colours: &[TEXT],
    of: |it, _| 1000.0 * it.body.hip_drop,
};

pub fn show(show: &mut Show, ui: &mut Ui) {
    let frame = show.playhead.frame();
    let traces: Vec<_> = show.panes.iter().map(|pane| samples(show.stage(), pane, frame)).collect();
    ui.spacing_mut().item_spacing.y = 2.0;
    let charts =
        [SPEED.draw(ui, &traces), contacts(ui, &traces[0]), KNEE.draw(ui, &traces), DROP.draw(ui, &traces)];
    // The plots move with the playhead, so a drag counts from the frame at which it began.
    let id = ui.make_persistent_id("scrubbed from");
    let from = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(frame);
    if let Some(frames) = charts.iter().find_map(Chart::pressed) {
        ui.data_mut(|data| data.insert_temp(id, from));
        show.playhead.pause();
        show.playhead.seek(from.saturating_add_signed(frames.round() as i32));
    }
    charts.iter().for_each(|chart| chart.mark(0.0));
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new("left").small().color(FEET[0]));
        ui.label(RichText::new("right").small().color(FEET[1]));
        let compared = show.compared().map(|feet| format!("  ·  faint: {}", feet.name())).unwrap_or_default();
        ui.label(RichText::new(format!("·  the last 3 s{compared}")).small().color(FAINT));
    });
}

fn samples(stage: &Stage, pane: &Pane, playhead: u32) -> Vec<Sample> {
    let sample = |(&frame, record): (&u32, &Record)| {
        let before = pane.trace.get(&frame.checked_sub(1)?)?;
        let frames = (i64::from(frame) - i64::from(playhead)) as f32;
        Some(Sample { frames, speeds: foot_speeds(stage, [before, record]), body: record.body() })
    };
    pane.trace.iter().filter_map(sample).collect()
}

/// A chart under its name and the `values` at the playhead.
fn titled(
    ui: &mut Ui,
    name: &str,
    values: impl DoubleEndedIterator<Item = (String, Color32)>,
    height: f32,
    scale: [f32; 2],
) -> Chart {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            values
                .rev()
                .for_each(|(value, colour)| _ = ui.label(RichText::new(value).monospace().color(colour)));
        });
    });
    Chart::new(ui, &format!("{name} plot"), height, [-(BEHIND as f32), AHEAD as f32], scale)
}

fn now(trace: &[Sample]) -> Option<&Sample> {
    trace.iter().find(|sample| sample.frames == 0.0)
}

impl Plot {
    /// The first of the `traces` is drawn in full, and any other faintly.
    fn draw(&self, ui: &mut Ui, traces: &[Vec<Sample>]) -> Chart {
        let lines = || self.colours.iter().copied().enumerate();
        let all =
            traces.iter().flatten().flat_map(|sample| lines().map(move |(line, _)| (self.of)(sample, line)));
        let [bottom, usual] = self.scale;
        let top = usual * (all.fold(usual, f32::max) / usual * 2.0).ceil() / 2.0;
        let digits = if usual < 10.0 { 3 } else { 1 };
        let value =
            |(line, colour)| Some((format!("{:5.digits$}", (self.of)(now(&traces[0])?, line)), colour));
        let chart = titled(ui, self.name, lines().filter_map(value), HEIGHT, [bottom, top]);
        chart.painter.hline(chart.response.rect.x_range(), chart.at(0.0, 0.0).y, (1.0, RAISED));
        for (index, trace) in traces.iter().enumerate().rev() {
            for stretch in trace.chunk_by(|one, next| one.frames + 1.0 == next.frames) {
                for (line, colour) in lines() {
                    let points = stretch.iter().map(|sample| (sample.frames, (self.of)(sample, line)));
                    chart.curve(points, colour.gamma_multiply(if index == 0 { 1.0 } else { 0.35 }));
                }
            }
        }
        chart.label(Align2::LEFT_TOP, format!("{top} {}", self.unit));
        chart
    }
}

/// A lane for each foot. Heel is drawn in the lower half of it, toes in the upper, and flat in both.
fn contacts(ui: &mut Ui, trace: &[Sample]) -> Chart {
    let look = |state: FootState| match state {
        FootState::Free => ("free", [0.0, 0.0]),
        FootState::Heel => ("heel", [0.05, 0.5]),
        FootState::Flat => ("flat", [0.05, 0.95]),
        FootState::Toes => ("toes", [0.5, 0.95]),
    };
    let states = now(trace).into_iter().flat_map(|sample| sample.body.feet.into_iter().zip(FEET));
    let chart = titled(
        ui,
        "Contact",
        states.map(|(state, colour)| (format!("{:>5}", look(state).0), colour)),
        36.0,
        [0.0, 2.0],
    );
    for (side, colour) in FEET.into_iter().enumerate() {
        let is_one_spell = |one: &Sample, next: &Sample| {
            one.frames + 1.0 == next.frames && one.body.feet[side] == next.body.feet[side]
        };
        for spell in trace.chunk_by(is_one_spell).filter(|spell| spell[0].body.feet[side] != FootState::Free)
        {
            let (start, lane) = (spell[0].frames - 0.5, look(spell[0].body.feet[side]).1);
            chart.block([start, start + spell.len() as f32], lane.map(|y| y + 1.0 - side as f32), colour);
        }
    }
    chart
}
