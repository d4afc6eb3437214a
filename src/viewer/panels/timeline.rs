//! The bar at the foot of the picture: the track, and the buttons that move along it.

use egui::{
    Align, Align2, Area, Button, ComboBox, Context, DragValue, FontId, Id, Layout, PointerButton, Rect,
    Response, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::glitches::colour_of;
use super::widgets::{glass, note};
use crate::math::TICK_RATE;
use crate::viewer::colours::{ACCENT, CHOSEN, FAINT, RAISED, TEXT, WELL};
use crate::viewer::show::{SPEEDS, Show};
use crate::viewer::studio::Studio;
use crate::viewer::wish::Wish;

const MARGIN: f32 = 10.0;
/// Points above the foot of the picture at which something else is clear of the bar.
pub const CLEARANCE: f32 = 88.0;
/// The choices of seconds between ticks.
const TICKS: [u32; 12] = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 14_400];

/// Boxes and triangles on a grid from -5 to 5: the left, the right, and 0 for a box or else the way it points.
type Icon = &'static [(f32, f32, i8)];
const REWIND: Icon = &[(-6.0, -4.5, 0), (-4.5, 1.0, -1), (1.0, 6.5, -1)];
const BACK: Icon = &[(-5.0, 2.0, -1), (3.0, 5.0, 0)];
const ON: Icon = &[(-5.0, -3.0, 0), (-2.0, 5.0, 1)];
const PLAY: Icon = &[(-3.5, 5.5, 1)];
const PAUSE: Icon = &[(-4.0, -1.0, 0), (1.0, 4.0, 0)];
const PANELS: Icon = &[(-6.0, -3.0, 0), (-1.5, 6.0, 0)];

pub fn show(studio: &mut Studio, ui: &Context, room: Rect) {
    let area = Area::new(Id::unique("timeline")).pivot(Align2::LEFT_BOTTOM).constrain(false).fade_in(false);
    area.fixed_pos(room.left_bottom() + vec2(MARGIN, -MARGIN)).show(ui, |ui| {
        glass().show(ui, |ui| {
            ui.set_width((room.width() - 2.0 * MARGIN - glass().total_margin().sum().x).max(100.0));
            track(&mut studio.show, ui);
            ui.horizontal(|ui| buttons(studio, ui));
        });
    });
}

/// Those that matter least give way in a narrow window, where their keys still work.
fn buttons(studio: &mut Studio, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let (width, last, playhead) = (ui.available_width(), studio.show.last_frame(), &mut studio.show.playhead);
    let mut wishes = Vec::new();
    let mut offer = |button: Response, hint: &str, wish| {
        wishes.extend(button.on_hover_text(hint).clicked().then_some(wish))
    };
    let (toggle, name) = if playhead.halt().is_some() { (PLAY, "Play") } else { (PAUSE, "Pause") };
    offer(icon(ui, REWIND, "Rewind"), "Back to the start (R)", Wish::Rewind);
    offer(icon(ui, BACK, "Step back"), "A frame back (,)", Wish::Step(-1));
    offer(icon(ui, toggle, name), "Play or pause (Space)", Wish::TogglePause);
    offer(icon(ui, ON, "Step on"), "A frame on (.)", Wish::Step(1));
    if width > 280.0 {
        let mut frame = playhead.frame();
        let field = ui.add_sized([64.0, 22.0], DragValue::new(&mut frame).update_while_editing(false));
        let field = field.accessible_name("Frame").on_hover_text("The frame: drag it, or click and type");
        if field.changed() {
            playhead.seek(frame);
        }
        // A number that keeps changing cannot be typed over.
        if field.has_focus() || field.dragged() {
            playhead.pause();
        }
    }
    if width > 400.0 {
        let speeds =
            ComboBox::from_id_salt("speed").width(62.0).selected_text(format!("{}×", playhead.speed));
        let speeds = speeds.show_ui(ui, |ui| {
            SPEEDS.map(|speed| ui.selectable_value(&mut playhead.speed, speed, format!("{speed}×")))
        });
        speeds.response.accessible_name("Speed");
    }
    if width > 630.0 {
        ui.add_space(4.0);
        let seconds = playhead.frame() as f32 / TICK_RATE as f32;
        note(ui, format!("{seconds:.2} of {:.0} s", (last + 1) as f32 / TICK_RATE as f32));
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if width > 200.0 {
            offer(ui.button("?"), "The keys", Wish::ToggleHelp);
            offer(icon(ui, PANELS, "Side panels"), "Show or hide the side panels (B)", Wish::TogglePanels);
        }
        if width > 520.0 {
            ui.add_space(6.0);
            offer(
                ui.add_enabled(playhead.looped.is_some(), Button::new("Unloop")),
                "Stop looping (L)",
                Wish::StopLooping,
            );
            offer(ui.button("Out"), "Loop to here (O)", Wish::LoopToHere);
            offer(
                ui.button("In"),
                "Loop from here (I), or drag along the track with Shift",
                Wish::LoopFromHere,
            );
        }
    });
    wishes.into_iter().for_each(|wish| studio.grant(wish));
}

/// The fonts have no such signs.
fn icon(ui: &mut Ui, parts: Icon, name: &str) -> Response {
    let button = ui.add(Button::new("").min_size(vec2(28.0, 22.0))).accessible_name(name);
    let at = |x: f32, y: f32| button.rect.center() + vec2(x, y);
    ui.painter().extend(parts.iter().map(|&(left, right, way)| {
        let (base, tip) = if way < 0 { (right, left) } else { (left, right) };
        match way {
            0 => Shape::rect_filled(Rect::from_two_pos(at(left, -5.0), at(right, 5.0)), 0.0, TEXT),
            _ => Shape::convex_polygon(vec![at(base, -5.0), at(tip, 0.0), at(base, 5.0)], TEXT, Stroke::NONE),
        }
    }));
    button
}

fn track(show: &mut Show, ui: &mut Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, show.playhead.frame().into(), "Timeline"));
    let last = show.last_frame().max(1);
    let x = |frame: u32| rect.left() + rect.width() * frame.min(last) as f32 / last as f32;
    let frame =
        |at: egui::Pos2| (((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * last as f32).round() as u32;
    if let Some(at) = response.interact_pointer_pos() {
        let (is_looping, origin) = ui.input(|input| {
            (
                input.modifiers.shift || input.pointer.button_down(PointerButton::Secondary),
                input.pointer.press_origin(),
            )
        });
        match origin {
            Some(origin) if is_looping => show.playhead.set_loop([frame(origin), frame(at)]),
            _ if is_looping || response.drag_stopped_by(PointerButton::Secondary) => {}
            _ => show.playhead.seek(frame(at)),
        }
    }
    let (painter, rail) = (ui.painter(), rect.with_min_y(rect.top() + 14.0));
    let stretch = |[first, last]: [u32; 2]| rail.with_min_x(x(first)).with_max_x(x(last).max(x(first) + 2.0));
    let take = &show.panes[0].take;
    painter.rect_filled(rail, 3.0, WELL);
    let made = if show.master.is_recorded() { last } else { take.farthest() };
    painter.rect_filled(stretch([0, made]), 3.0, RAISED.lerp_to_gamma(FAINT, 0.2));
    if let Some(looped) = show.playhead.looped {
        painter.rect_filled(stretch(looped).expand2(vec2(0.0, 1.0)), 2.0, ACCENT.gamma_multiply(0.6));
    }
    let period = TICKS.into_iter().find(|seconds| x(seconds * TICK_RATE) - rect.left() > 48.0);
    for seconds in period.into_iter().flat_map(|period| (0..=last / TICK_RATE).step_by(period as usize)) {
        let (at, label) = (x(seconds * TICK_RATE), format!("{}:{:02}", seconds / 60, seconds % 60));
        painter.vline(at, rect.top() + 3.0..=rail.top(), Stroke::new(1.0, RAISED.lerp_to_gamma(FAINT, 0.4)));
        if at + 30.0 < rect.right() {
            painter.text(
                pos2(at + 4.0, rect.top()),
                Align2::LEFT_TOP,
                label,
                FontId::proportional(10.0),
                FAINT,
            );
        }
    }
    for glitch in take.survey.findings().glitches.iter().rev().filter(|glitch| glitch.severity() > 1.0) {
        painter.circle_filled(pos2(x(glitch.frame()), rail.center().y), 2.2, colour_of(glitch));
    }
    let handle = Rect::from_center_size(pos2(x(show.playhead.frame()), rail.center().y), vec2(4.0, 18.0));
    painter.rect_filled(handle, 2.0, TEXT);
    if let Some(at) = response.hover_pos() {
        let words = painter.layout_no_wrap(frame(at).to_string(), FontId::proportional(11.0), TEXT);
        let flag = Align2::CENTER_TOP
            .anchor_size(pos2(at.x.clamp(rect.left(), rect.right()), rect.top() - 2.0), words.size());
        painter.rect_filled(flag.expand2(vec2(5.0, 1.0)), 3.0, CHOSEN);
        painter.galley(flag.min, words, TEXT);
    }
}
