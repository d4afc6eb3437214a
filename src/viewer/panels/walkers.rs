//! The tab with a line for each walker.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, vec2};

use super::glitches::extent;
use super::widgets::{ROW_HEIGHT, cells, figure, heading, note, row};
use crate::viewer::colours;
use crate::viewer::colours::{ACCENT, FAINT, TEXT};
use crate::viewer::show::Row;
use crate::viewer::studio::Studio;

/// Each column's heading, unit and figure. The first is the id.
const COLUMNS: [(&str, &str, &str); 6] = [
    ("id", "", "id"),
    ("slide", "p95 mm", "slide_p95_mm"),
    ("worst", "mm", "slide_max_mm"),
    ("knee", "deg", "knee_step_max_deg"),
    ("drop", "mm", "hip_drop_max_mm"),
    ("speed", "m/s", "mean_speed_m_s"),
];

#[derive(Default)]
pub struct Order {
    column: usize,
    is_falling: bool,
}

pub fn show(studio: &mut Studio, order: &mut Order, ui: &mut Ui) {
    let findings = studio.show.panes[0].take.survey.findings();
    heading(ui, &format!("Each walker  ·  {}", studio.show.feet().name()));
    note(ui, extent(&findings));
    headings(ui, order);
    let mut walkers: Vec<&(u32, Row)> = findings.walkers.iter().collect();
    let key = |(id, row): &(u32, Row)| {
        if order.column == 0 { Some(f64::from(*id)) } else { row.get(COLUMNS[order.column].2) }
    };
    // Those with nothing to measure come last either way.
    let rank = |walker| key(walker).map_or(f64::INFINITY, |key| if order.is_falling { -key } else { key });
    walkers.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, walkers.len(), |ui, shown| {
        for &&(id, ref figures) in &walkers[shown] {
            let line = row(ui, || format!("walker {id}"), studio.operator.followed() == Some(id));
            let values = COLUMNS.iter().enumerate().map(|(column, &(.., name))| {
                let value = figures.get(name);
                let slide = value.filter(|&value| name.starts_with("slide") && value > 2.0);
                let colour = slide.map_or(TEXT, |millimetres| colours::of_slide(millimetres as f32));
                let (text, colour) =
                    if column == 0 { (id.to_string(), FAINT) } else { (figure(value), colour) };
                (right_edge(column), Align2::RIGHT_CENTER, text, colour)
            });
            cells(ui, line.rect, values);
            if line.clicked() {
                studio.operator.follow(Some(id));
            }
        }
    });
}

/// As a share of the way along a line.
fn right_edge(column: usize) -> f32 {
    (column as f32 + 0.75) / (COLUMNS.len() as f32 - 0.25)
}

fn headings(ui: &mut Ui, order: &mut Order) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::hover());
    let (inner, (upper, lower)) = (rect.shrink2(vec2(6.0, 0.0)), rect.split_top_bottom_at_fraction(0.5));
    for (column, (name, unit, figure)) in COLUMNS.into_iter().enumerate() {
        let right = inner.lerp_inside([right_edge(column), 0.0]).x;
        let cell =
            Rect::from_x_y_ranges(right - inner.width() / COLUMNS.len() as f32..=right, rect.y_range());
        let button = ui
            .interact(cell, ui.make_persistent_id(name), Sense::click())
            .on_hover_text(format!("Sort by {figure}"));
        button.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Sort by {name}")));
        if button.clicked() {
            // The worst come first, since they are what is looked for.
            *order = Order {
                column,
                is_falling: if order.column == column { !order.is_falling } else { column > 0 },
            };
        }
        let colour = if order.column == column || button.hovered() { ACCENT } else { TEXT };
        cells(ui, upper, [(right_edge(column), Align2::RIGHT_CENTER, name, colour)]);
        cells(ui, lower, [(right_edge(column), Align2::RIGHT_CENTER, unit, FAINT)]);
        if order.column == column {
            let (centre, down) = (upper.center().y, if order.is_falling { 2.0 } else { -2.0 });
            let x = right - 6.0 * name.len() as f32 - 7.0;
            let corners = [(x - 3.0, centre - down), (x + 3.0, centre - down), (x, centre + down)];
            ui.painter().add(Shape::convex_polygon(corners.map(Into::into).into(), ACCENT, Stroke::NONE));
        }
    }
    ui.separator();
}
