//! The small parts that panels are made of.

use std::ops::RangeInclusive;

use egui::{
    Align2, Button, Color32, DragValue, FontId, Frame, Rect, Response, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

use crate::viewer::colours::{CHOSEN, FAINT, GLASS, RAISED, TEXT, WELL};

pub const ROW_HEIGHT: f32 = 20.0;

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(1.0).color(FAINT));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(12.0).color(FAINT));
}

pub fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}

/// What lies over the picture.
pub fn glass() -> Frame {
    Frame::new().fill(GLASS).corner_radius(7).inner_margin(vec2(10.0, 7.0))
}

/// A row of equal buttons that fills the width, of which one is down. Returns another, if it was chosen.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, chosen: T, options: &[(T, impl AsRef<str>)]) -> Option<T> {
    let width = (ui.available_width() + 2.0) / options.len() as f32 - 2.0;
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let mut clicked = |name: &str, is_chosen| {
            ui.add_sized([width, 23.0], Button::new(name).selected(is_chosen)).clicked()
        };
        options.iter().fold(None, |new, (option, name)| {
            clicked(name.as_ref(), *option == chosen).then_some(*option).or(new)
        })
    });
    row.inner.filter(|&new| new != chosen)
}

/// A whole number to drag or type. A new one is returned only when it is let go, since each may start a load.
pub fn number(ui: &mut Ui, name: &str, value: u64, range: RangeInclusive<u64>) -> Option<u64> {
    let id = ui.make_persistent_id(name);
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    let field =
        DragValue::new(&mut draft).range(range).clamp_existing_to_range(false).update_while_editing(false);
    if ui.add_sized([72.0, 22.0], field).accessible_name(name).dragged() {
        ui.data_mut(|data| data.insert_temp(id, draft));
        return None;
    }
    (draft != value).then_some(draft)
}

/// A name and a value, over a bar that is filled by a `share`.
pub fn gauge(ui: &mut Ui, name: &str, value: &str, share: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{name}: {value}")));
    ui.painter().extend(filled(rect, share));
    let colour = if share > 0.0 { TEXT } else { FAINT };
    cells(ui, rect, [(0.0, Align2::LEFT_CENTER, name, colour), (1.0, Align2::RIGHT_CENTER, value, colour)]);
}

/// The shapes of a bar that is filled by a `share`.
pub fn filled(rect: Rect, share: f32) -> [egui::Shape; 2] {
    let part = rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0));
    [egui::Shape::rect_filled(rect, 3.0, WELL), egui::Shape::rect_filled(part, 3.0, CHOSEN)]
}

/// A line of a list, to be clicked and to be written on with [`cells`].
pub fn row(ui: &mut Ui, name: impl Fn() -> String, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name()));
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 3.0, if is_chosen { CHOSEN } else { RAISED });
    }
    response
}

/// Writes each text at its share of the way along a `row`.
pub fn cells<T: ToString>(ui: &Ui, row: Rect, texts: impl IntoIterator<Item = (f32, Align2, T, Color32)>) {
    if ui.is_rect_visible(row) {
        let (painter, inner) = (ui.painter_at(row), row.shrink2(vec2(6.0, 0.0)));
        for (along, anchor, text, colour) in texts {
            painter.text(inner.lerp_inside([along, 0.5]), anchor, text, FontId::proportional(12.5), colour);
        }
    }
}

/// With about three significant digits, or a dash.
pub fn figure(value: Option<f64>) -> String {
    match value {
        None => "–".into(),
        Some(value) if value.abs() >= 100.0 => format!("{value:.0}"),
        Some(value) if value.abs() >= 10.0 => format!("{value:.1}"),
        Some(value) if value.abs() < 0.005 => "0.00".into(),
        Some(value) => format!("{value:.2}"),
    }
}
