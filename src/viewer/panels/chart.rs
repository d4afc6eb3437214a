//! A small plot with fixed axes.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2,
};

use crate::viewer::colours::{FAINT, TEXT, WELL};

pub struct Chart {
    pub painter: Painter,
    pub response: Response,
    /// Where the ranges `x` and `y` lie.
    area: Rect,
    x: [f32; 2],
    y: [f32; 2],
}

impl Chart {
    pub fn new(ui: &mut Ui, name: &str, height: f32, x: [f32; 2], y: [f32; 2]) -> Self {
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
        painter.rect_filled(response.rect, 4.0, WELL);
        Self { painter, area: response.rect.shrink(4.0), response, x, y }
    }

    /// What is off the scale is shown at its edge.
    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        let share = |value: f32, [low, high]: [f32; 2]| ((value - low) / (high - low)).clamp(0.0, 1.0);
        self.area.lerp_inside([share(x, self.x), 1.0 - share(y, self.y)])
    }

    /// The x that the pointer is pressing.
    pub fn pressed(&self) -> Option<f32> {
        let at = self.response.interact_pointer_pos()?;
        Some(egui::remap_clamp(at.x, self.area.x_range(), self.x[0]..=self.x[1]))
    }

    pub fn curve(&self, points: impl IntoIterator<Item = (f32, f32)>, colour: Color32) {
        let mut points: Vec<Pos2> = points.into_iter().map(|(x, y)| self.at(x, y)).collect();
        points.dedup();
        self.painter.line(points, Stroke::new(1.4, colour));
    }

    pub fn block(&self, [left, right]: [f32; 2], [low, high]: [f32; 2], colour: Color32) -> Rect {
        let rect = Rect::from_two_pos(self.at(left, low), self.at(right, high));
        self.painter.rect_filled(rect, 0.0, colour);
        rect
    }

    /// An upright line at `x`.
    pub fn mark(&self, x: f32) {
        self.painter.vline(self.at(x, 0.0).x, self.response.rect.y_range(), Stroke::new(1.0, TEXT));
    }

    /// Small words in a corner.
    pub fn label(&self, corner: Align2, text: impl ToString) {
        let words = self.painter.layout_no_wrap(text.to_string(), FontId::proportional(10.0), FAINT);
        let rect = corner.align_size_within_rect(words.size(), self.response.rect.shrink2(vec2(4.0, 1.0)));
        self.painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 2.0, WELL.gamma_multiply(0.8));
        self.painter.galley(rect.min, words, FAINT);
    }
}
