//! All that egui draws: the side panels around the picture, and what lies over it.

mod brain;
mod captions;
mod chart;
pub mod colours;
mod glitches;
mod help;
mod inspector;
mod plots;
mod save;
mod scene;
mod timeline;
mod walkers;
mod widgets;

use egui::{Frame, Panel, Rect, ScrollArea, Ui};

pub use self::captions::SYNTHETIC;
pub use self::colours::dress;
use super::studio::Studio;

/// In points.
const SIDEBAR_WIDTH: f32 = 296.0;
const INSPECTOR_WIDTH: f32 = 304.0;
/// A window that is narrower than this has no side panels until it is asked for them.
const ROOMY: f32 = 960.0;

#[derive(Default)]
pub struct Layout {
    /// Nothing but the picture, and any error.
    pub is_bare: bool,
    pub shows_help: bool,
    wants_panels: Option<bool>,
    has_panels: bool,
    tab: Tab,
    inspector: inspector::Tab,
    order: walkers::Order,
    export: save::Choices,
    /// As far as it has been typed.
    path: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Scene,
    Glitches,
    Walkers,
    Save,
}

impl Layout {
    pub fn toggle_panels(&mut self) {
        self.wants_panels = Some(!self.has_panels);
    }
}

/// Returns the room that is left for the picture.
pub fn around(studio: &mut Studio, ui: &mut Ui) -> Rect {
    let layout = &mut studio.layout;
    layout.has_panels = layout.wants_panels.unwrap_or(ui.available_width() >= ROOMY);
    if layout.has_panels && !layout.is_bare {
        let frame = Frame::new().fill(colours::PANEL).inner_margin(12);
        let fixed = |panel: Panel, width| panel.resizable(false).exact_size(width).frame(frame);
        fixed(Panel::left("sidebar"), SIDEBAR_WIDTH).show(ui, |ui| sidebar(studio, ui));
        if let Some(id) = studio.operator.followed() {
            fixed(Panel::right("inspector"), INSPECTOR_WIDTH).show(ui, |ui| inspector::show(studio, ui, id));
        }
    }
    ui.available_rect_before_wrap()
}

/// `room` is the picture's.
pub fn over(studio: &mut Studio, ui: &Ui, room: Rect) {
    if !studio.layout.is_bare {
        for (pane, view) in studio.show.panes.iter().zip(&studio.views) {
            studio.overlays.paint(ui.painter(), &studio.show.master, pane, view);
        }
        timeline::show(studio, ui.ctx(), room);
    }
    captions::show(studio, ui.ctx(), room);
    if studio.layout.shows_help {
        help::show(studio, ui.ctx());
    }
}

fn sidebar(studio: &mut Studio, ui: &mut Ui) {
    let tabs =
        [(Tab::Scene, "Scene"), (Tab::Glitches, "Glitches"), (Tab::Walkers, "Walkers"), (Tab::Save, "Save")];
    studio.layout.tab = widgets::choice(ui, studio.layout.tab, &tabs).unwrap_or(studio.layout.tab);
    match studio.layout.tab {
        Tab::Scene => scrolling(ui, "scene", |ui| scene::show(studio, ui)),
        Tab::Glitches => scrolling(ui, "glitches", |ui| glitches::show(studio, ui)),
        Tab::Walkers => walkers::show(studio, ui),
        Tab::Save => scrolling(ui, "save", |ui| save::show(studio, ui)),
    }
}

fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}
