//! The list of keys.

use egui::{Context, Grid, Id, Modal, RichText, ScrollArea};

use super::widgets::heading;
use crate::viewer::colours::ACCENT;
use crate::viewer::keys::HELP;
use crate::viewer::studio::Studio;

pub fn show(studio: &mut Studio, ui: &Context) {
    let room = ui.content_rect().size();
    let frame = egui::Frame::popup(&ui.global_style()).inner_margin(18);
    let modal = Modal::new(Id::unique("help")).frame(frame).show(ui, |ui| {
        ui.set_width(680f32.min(room.x - 50.0).max(60.0));
        ui.heading("Keys");
        ScrollArea::vertical().min_scrolled_height(420f32.min(room.y - 90.0)).max_height(room.y - 90.0).show(
            ui,
            |ui| {
                ui.columns(if room.x > 700.0 { 2 } else { 1 }, |columns| {
                    for (index, (title, keys)) in HELP.iter().enumerate() {
                        let ui = &mut columns[index * columns.len() / HELP.len()];
                        heading(ui, title);
                        Grid::new(title).min_col_width(118.0).min_row_height(18.0).show(ui, |ui| {
                            for (key, meaning) in *keys {
                                ui.label(RichText::new(*key).monospace().color(ACCENT));
                                ui.label(*meaning);
                                ui.end_row();
                            }
                        });
                    }
                });
            },
        );
    });
    studio.layout.shows_help &= !modal.backdrop_response.clicked();
}
