//! The tab that shows how much the feet slide, and the worst moments.

use egui::{Align2, Color32, FontId, Ui, pos2, vec2};

use super::chart::Chart;
use super::widgets::{ROW_HEIGHT, cells, figure, heading, note, row};
use crate::math::TICK_RATE;
use crate::measure::Glitch;
use crate::viewer::colours;
use crate::viewer::colours::{BAD, DOUBTFUL, FAINT, TEXT};
use crate::viewer::show::{Findings, SLIDE_BINS};
use crate::viewer::studio::Studio;

/// Frames that are looped on each side of a glitch.
const RUN_UP: u32 = 20;

pub fn show(studio: &mut Studio, ui: &mut Ui) {
    for pane in &studio.show.panes {
        heading(ui, &format!("Slide in a stance, mm  ·  {}", pane.take.feet.name()));
        histogram(ui, &pane.take.survey.findings());
    }
    let findings = studio.show.panes[0].take.survey.findings();
    note(ui, extent(&findings));
    heading(ui, &format!("Worst moments  ·  {}", studio.show.feet().name()));
    note(ui, "Click to go there, or double-click to loop it slowly. Red is over the limit for a good walk.");
    ui.spacing_mut().item_spacing.y = 0.0;
    let line = |texts: [(String, Color32); 4]| {
        let (left, right) = (Align2::LEFT_CENTER, Align2::RIGHT_CENTER);
        let places = [(0.0, left), (0.52, right), (0.58, left), (1.0, right)];
        places.into_iter().zip(texts).map(|((along, anchor), (text, colour))| (along, anchor, text, colour))
    };
    let (_, headings) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    cells(ui, headings, line(["", "size", "walker", "frame"].map(|name| (name.into(), FAINT))));
    for glitch in &findings.glitches {
        let Glitch { kind, walker, first, last, .. } = *glitch;
        let (size, frame) =
            (format!("{} {}", figure(Some(glitch.size().into())), kind.unit()), glitch.frame());
        let is_shown = studio.operator.followed() == Some(walker)
            && (first..=last).contains(&studio.show.playhead.frame());
        // A live list changes under the pointer, and a click must not land on another glitch than it began on.
        let button = ui.push_id((kind.name(), walker, first, glitch.foot.name()), |ui| {
            row(
                ui,
                || format!("{} of walker {walker}, {}, at frame {frame}", kind.name(), glitch.foot.name()),
                is_shown,
            )
        });
        let who = format!("{walker}, {}", glitch.foot.name());
        let texts =
            [(kind.name().into(), TEXT), (size, colour_of(glitch)), (who, TEXT), (frame.to_string(), TEXT)];
        cells(ui, button.inner.rect, line(texts));
        if button.inner.clicked() {
            studio.go_to(glitch);
        }
        if button.inner.double_clicked() {
            let playhead = &mut studio.show.playhead;
            playhead.set_loop([first.saturating_sub(RUN_UP), last + RUN_UP]);
            playhead.speed = 0.25;
            playhead.toggle_pause();
        }
    }
}

/// What the figures cover.
pub fn extent(findings: &Findings) -> String {
    let who =
        if findings.stride > 1 { format!(", of one walker in {}", findings.stride) } else { String::new() };
    let (steps, seconds) =
        (findings.crowd.get("steps").unwrap_or(0.0), findings.frames as f32 / TICK_RATE as f32);
    format!("{steps} steps in the first {seconds:.1} s{who}")
}

pub fn colour_of(glitch: &Glitch) -> Color32 {
    match glitch.severity() {
        severity if severity > 1.0 => BAD,
        severity if severity > 0.75 => DOUBTFUL,
        _ => TEXT,
    }
}

fn histogram(ui: &mut Ui, findings: &Findings) {
    let (most, bars) = (findings.slides.into_iter().fold(1, u32::max) as f32, SLIDE_BINS.len() as f32);
    // The axis is written below zero, and the counts above the tallest bar.
    let chart = Chart::new(ui, "Slide histogram", 92.0, [-0.15, bars], [-0.22, 1.24]);
    let write = |at, text: String, colour| {
        chart.painter.text(at, Align2::CENTER_BOTTOM, text, FontId::proportional(10.0), colour)
    };
    for (index, (start, count)) in SLIDE_BINS.into_iter().zip(findings.slides).enumerate() {
        let left = index as f32;
        write(pos2(chart.at(left, 0.0).x, chart.response.rect.bottom() - 2.0), start.to_string(), FAINT);
        if count > 0 {
            let colour = colours::of_slide(1.5 * start);
            let bar = chart.block([left + 0.06, left + 0.94], [0.0, (count as f32 / most).max(0.02)], colour);
            write(
                bar.center_top(),
                if count < 10_000 { count.to_string() } else { format!("{}k", count / 1000) },
                TEXT,
            );
        }
    }
    let of = |name: &str| figure(findings.crowd.get(&format!("slide_{name}_mm")));
    ui.label(format!("median {}     p95 {}     worst {}", of("median"), of("p95"), of("max")));
}
