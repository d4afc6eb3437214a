//! The tab that records, exports and takes screenshots.

use clap::ValueEnum;
use egui::{Button, Checkbox, ProgressBar, TextEdit, Ui};

use super::widgets::{choice, heading, note};
use crate::export::Format;
use crate::viewer::colours::CHOSEN;
use crate::viewer::notices::Tone;
use crate::viewer::saving::Saver;
use crate::viewer::studio::Studio;

pub struct Choices {
    format: Format,
    fps: f64,
    only_followed: bool,
}

impl Default for Choices {
    fn default() -> Self {
        Self { format: Format::Bvh, fps: 60.0, only_followed: false }
    }
}

pub fn show(studio: &mut Studio, choices: &mut Choices, ui: &mut Ui) {
    let Studio { show, saver, operator, notices, .. } = studio;
    let ([first, last], is_free) = (Saver::range(show), saver.job().is_none());
    let button = |ui: &mut Ui, name, is_enabled| {
        ui.add_enabled_ui(is_enabled, |ui| {
            ui.add_sized([ui.available_width(), 26.0], Button::new(name)).clicked()
        })
        .inner
    };
    heading(ui, "Folder");
    let folder = TextEdit::singleline(&mut saver.folder)
        .hint_text("the current folder")
        .align(egui::Align2::LEFT_CENTER);
    ui.add_sized([ui.available_width(), 22.0], folder).accessible_name("Folder");
    note(ui, "Each file gets a new number, so none is replaced.");

    heading(ui, "Picture");
    note(ui, "The window as it is. H and then F12 gives the picture alone.");
    studio.wants_screenshot |= button(ui, "Screenshot", true);

    heading(ui, "Run");
    let end = if show.master.is_recorded() { show.last_frame() } else { last };
    note(ui, format!("Frames 0..{end}, with feet: {}", show.feet().name()));
    let mut started = button(ui, "Record", is_free).then(|| saver.record(show));

    heading(ui, "For other tools");
    let Choices { format, fps, only_followed } = choices;
    let formats: Vec<_> = Format::value_variants().iter().map(|&format| (format, format.name())).collect();
    *format = choice(ui, *format, &formats).unwrap_or(*format);
    *fps = choice(ui, *fps, &[(24.0, "24 fps"), (25.0, "25 fps"), (30.0, "30 fps"), (60.0, "60 fps")])
        .unwrap_or(*fps);
    ui.add_enabled(operator.followed().is_some(), Checkbox::new(only_followed, "Only the followed walker"));
    note(ui, format!("Frames {first}..{last}. Loop a range to choose others."));
    if button(ui, "Export", is_free) {
        started = Some(saver.export(show, *format, *fps, operator.followed().filter(|_| *only_followed)));
    }
    if let Some(Err(error)) = started {
        notices.add(Tone::Error, error);
    }

    if let Some(job) = saver.job() {
        heading(ui, job.doing);
        ui.add(ProgressBar::new(job.share_done()).fill(CHOSEN).corner_radius(4).show_percentage());
        if button(ui, "Stop", true) {
            job.cancel();
        }
    }
}
