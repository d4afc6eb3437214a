//! What the window shows until it has its first crowd.

use std::time::Duration;

use egui::{Align2, Event, FontId, Ui, vec2};

use crate::viewer::colours::{FAINT, PANEL, TEXT};
use crate::viewer::keys::key;
use crate::viewer::wish::Wish;

/// Returns whether the user has given up.
pub fn show(name: &str, ui: &Ui) -> bool {
    let (painter, room) = (ui.painter(), ui.content_rect());
    painter.rect_filled(room, 0.0, PANEL);
    let doing = format!("Loading {name}…");
    painter.text(room.center(), Align2::CENTER_BOTTOM, doing, FontId::proportional(20.0), TEXT);
    // A clock shows that it is alive. A spinner would take the processor from the load, on a software adapter.
    let (below, clock) = (room.center() + vec2(0.0, 8.0), format!("{} s  ·  Q quits", ui.time().floor()));
    painter.text(below, Align2::CENTER_TOP, clock, FontId::proportional(13.0), FAINT);
    ui.request_repaint_after(Duration::from_secs(1));
    let quits = |event: &Event| match *event {
        Event::Key { key: pressed, pressed: true, modifiers, .. } => {
            matches!(key(pressed, modifiers), Some(Wish::Quit | Wish::Back))
        }
        _ => false,
    };
    ui.input(|input| input.events.iter().any(quits))
}
