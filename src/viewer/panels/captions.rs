//! The words at the top of the picture: what it shows, what is being waited for, and what has gone wrong.

use std::time::Duration;

use egui::{Align2, Area, Color32, Context, Id, Rect, RichText, Stroke, Ui, vec2};

use super::timeline::CLEARANCE;
use super::widgets::{figure, glass, note};
use crate::viewer::colours::{ACCENT, BAD, DOUBTFUL, GOOD};
use crate::viewer::notices::Tone;
use crate::viewer::studio::{SYNTHETIC, Studio};

const MARGIN: f32 = 10.0;
const WIDEST: f32 = 520.0;
/// The text is the user's, and may be of any length.
const MOST_LETTERS: usize = 700;
const NEWS_SECONDS: f64 = 8.0;
/// A frame that is nearer than this will have come before anyone could read about it.
const SOON: u32 = 30;

pub fn show(studio: &mut Studio, ui: &Context, room: Rect) {
    let is_comparing = studio.views.len() > 1 && !studio.layout.is_bare;
    let corner = room.min + vec2(MARGIN, MARGIN);
    Area::new(Id::unique("captions")).fixed_pos(corner).constrain(false).fade_in(false).show(ui, |ui| {
        ui.set_max_width((room.width() - 2.0 * MARGIN).clamp(80.0, WIDEST));
        if !studio.layout.is_bare {
            glass().show(ui, |ui| status(studio, ui));
            progress(studio, ui);
        }
        notices(studio, ui);
    });
    for (index, (pane, view)) in
        studio.show.panes.iter().zip(&studio.views).enumerate().filter(|_| is_comparing)
    {
        let slide = figure(pane.take.survey.findings().crowd.get("slide_p95_mm"));
        let at = view.place.rect().center_bottom() - vec2(0.0, CLEARANCE);
        let area = Area::new(Id::unique(("mode", index))).pivot(Align2::CENTER_BOTTOM).fixed_pos(at);
        area.interactable(false).fade_in(false).show(ui, |ui| {
            let words = format!("{}  ·  slide p95 {slide} mm", pane.take.feet.name());
            glass().show(ui, |ui| ui.add(egui::Label::new(words).extend()));
        });
    }
}

fn status(studio: &Studio, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let (stage, walkers) = (studio.show.stage(), studio.show.panes[0].moment().records.len());
    let plural = if walkers == 1 { "" } else { "s" };
    let (name, seed, feet) = (clipped(&stage.name, 60), stage.seed, studio.show.feet().name());
    ui.label(format!("{name}  ·  seed {seed}  ·  {walkers} walker{plural}  ·  feet: {feet}"));
    let credit = |set: &crate::anim::ActionSet| {
        let source = if set.synthetic { SYNTHETIC } else { &set.credit };
        clipped(&format!("{}{}{source}", set.name, if source.is_empty() { "" } else { ": " }), 240)
    };
    let mut credits: Vec<String> = stage.sets.iter().map(credit).collect();
    credits.sort();
    credits.dedup();
    credits.into_iter().take(4).for_each(|credit| note(ui, credit));
}

fn progress(studio: &Studio, ui: &mut Ui) {
    let frame = studio.show.playhead.frame();
    let has_picture = studio.show.panes[0].index().is_some();
    let latest = studio.show.awaited().map(|take| take.latest());
    let doing = match latest.filter(|latest| latest + SOON < frame || !has_picture) {
        _ if ui.input(|input| !input.raw.hovered_files.is_empty()) => "Drop it to open it".into(),
        _ if studio.loader.is_busy() => format!("Loading {}…", studio.loader.latest().source.display()),
        Some(latest) => format!("Making frame {frame}: at {latest}"),
        None => return,
    };
    glass().show(ui, |ui| ui.colored_label(ACCENT, doing));
}

fn notices(studio: &mut Studio, ui: &mut Ui) {
    if let Some(error) = &studio.show.failure {
        card(ui, BAD, &error.to_string(), false);
    }
    studio.loader.failure.take_if(|error| card(ui, BAD, &error.to_string(), true));
    let (now, is_bare) = (ui.input(|input| input.time), studio.layout.is_bare);
    studio.notices.0.retain_mut(|notice| match notice.tone {
        Tone::Error => !card(ui, BAD, &notice.text, true),
        Tone::Warning => is_bare || !card(ui, DOUBTFUL, &notice.text, true),
        Tone::News => {
            let left = *notice.since.get_or_insert(now) + NEWS_SECONDS - now;
            if left > 0.0 && !is_bare {
                card(ui, GOOD, &notice.text, false);
                ui.ctx().request_repaint_after(Duration::from_secs_f64(left));
            }
            left > 0.0
        }
    });
}

/// Returns whether it was dismissed.
fn card(ui: &mut Ui, colour: Color32, text: &str, can_dismiss: bool) -> bool {
    let card = glass().stroke(Stroke::new(1.0, colour)).show(ui, |ui| {
        ui.label(RichText::new(clipped(text, MOST_LETTERS)).monospace());
        can_dismiss && ui.button("Dismiss").clicked()
    });
    card.inner
}

fn clipped(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
