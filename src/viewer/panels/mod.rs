//! All that egui draws: the side panels around the picture, and what lies over it.

mod brain;
mod captions;
mod chart;
mod edit;
mod glitches;
mod group;
mod help;
mod inspector;
mod plots;
mod save;
mod scene;
pub mod splash;
mod timeline;
mod walkers;
mod widgets;

use egui::{Frame, Panel, Rect, Ui};

use self::widgets::{choice, scrolling};
use super::colours::PANEL;
use super::studio::Studio;

/// In points.
const SIDEBAR_WIDTH: f32 = 296.0;
const INSPECTOR_WIDTH: f32 = 304.0;

/// What the panels remember, which is nothing to the studio.
#[derive(Default)]
pub struct Panels {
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
    Edit,
    Glitches,
    Walkers,
    Save,
}

impl Panels {
    /// One pass of the window: what has come in and time, then the panels, the pictures, and what lies over them.
    pub fn pass(&mut self, studio: &mut Studio, ui: &mut Ui) {
        studio.begin_pass(ui.ctx());
        let room = self.around(studio, ui);
        studio.frame_views(room, ui.pixels_per_point());
        over(studio, ui, room);
        studio.end_pass(ui.ctx());
    }

    /// Returns the room that is left for the picture.
    fn around(&mut self, studio: &mut Studio, ui: &mut Ui) -> Rect {
        let has_panels = studio.layout.fit(ui.available_width());
        studio.editor.is_open = has_panels && self.tab == Tab::Edit;
        if has_panels {
            let frame = Frame::new().fill(PANEL).inner_margin(12);
            let fixed = |panel: Panel, width| panel.resizable(false).exact_size(width).frame(frame);
            fixed(Panel::left("sidebar"), SIDEBAR_WIDTH).show(ui, |ui| self.sidebar(studio, ui));
            if let Some(id) = studio.operator.followed() {
                fixed(Panel::right("inspector"), INSPECTOR_WIDTH)
                    .show(ui, |ui| inspector::show(studio, &mut self.inspector, ui, id));
            }
        }
        ui.available_rect_before_wrap()
    }

    fn sidebar(&mut self, studio: &mut Studio, ui: &mut Ui) {
        let tabs = [
            (Tab::Scene, "Scene"),
            (Tab::Edit, "Edit"),
            (Tab::Glitches, "Glitches"),
            (Tab::Walkers, "Walkers"),
            (Tab::Save, "Save"),
        ];
        self.tab = choice(ui, self.tab, &tabs).unwrap_or(self.tab);
        match self.tab {
            Tab::Scene => scrolling(ui, "scene", |ui| scene::show(studio, &mut self.path, ui)),
            Tab::Edit => scrolling(ui, "edit", |ui| edit::show(studio, ui)),
            Tab::Glitches => scrolling(ui, "glitches", |ui| glitches::show(studio, ui)),
            Tab::Walkers => walkers::show(studio, &mut self.order, ui),
            Tab::Save => scrolling(ui, "save", |ui| save::show(studio, &mut self.export, ui)),
        }
    }
}

/// `room` is the picture's.
fn over(studio: &mut Studio, ui: &Ui, room: Rect) {
    if !studio.layout.is_bare {
        for (pane, view) in studio.show.panes.iter().zip(&studio.views) {
            studio.overlays.paint(ui.painter(), &studio.show.master, pane, view);
            if studio.editor.is_open {
                studio.editor.paint(ui.painter(), studio.show.stage(), view);
            }
        }
        timeline::show(studio, ui.ctx(), room);
    }
    captions::show(studio, ui.ctx(), room);
    if studio.layout.shows_help {
        help::show(studio, ui.ctx());
    }
}
