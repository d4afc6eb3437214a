//! What is drawn over the picture to explain it. It is drawn through whatever would hide it.

mod body;
mod density;
mod ground;
mod pen;

use egui::Painter;

pub use self::pen::Pen;
use super::picking::nearest;
use super::show::{Master, Pane};
use super::view::View;

/// With nobody followed, this many walkers in the middle of the picture get overlays.
const NEAREST: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Skeleton,
    Ghost,
    Spots,
    Trails,
    Footprints,
    Routes,
    Walkable,
    Density,
}

impl Overlay {
    pub const ALL: [Self; 8] = [
        Self::Skeleton,
        Self::Ghost,
        Self::Spots,
        Self::Trails,
        Self::Footprints,
        Self::Routes,
        Self::Walkable,
        Self::Density,
    ];

    /// Its name, and what it shows.
    pub const fn words(self) -> (&'static str, &'static str) {
        [
            ("Skeleton", "Every joint of the final pose"),
            ("Ghost", "The pelvis and legs before planting"),
            ("Plant spots", "Where each foot stands, or aims to land"),
            ("Toe trails", "The last two seconds of each toe tip"),
            ("Footprints", "Green for a slide under 2 mm, yellow at 10, red from 20"),
            ("Routes", "Each goal, and the way to it"),
            ("Walkable", "The edges of where walkers can go, hatched on the open side"),
            ("Density", "People a square metre: green at 1, yellow at 2, red from 4"),
        ][self as usize]
    }
}

#[derive(Default)]
pub struct Overlays([bool; Overlay::ALL.len()]);

impl Overlays {
    pub fn switch(&mut self, overlay: Overlay) -> &mut bool {
        &mut self.0[overlay as usize]
    }

    pub fn paint(&self, painter: &Painter, master: &Master, pane: &Pane, view: &View) {
        let stage = &*master.stage;
        let Some(frame) = pane.index().filter(|_| self.0.contains(&true)) else { return };
        let (pen, moment) = (Pen::new(painter, view, stage), view.still.moment());
        let walkers = match moment.subject {
            Some(id) => Vec::from_iter(moment.find(id)),
            None => nearest(moment, view.camera.focus, NEAREST),
        };
        // What is on the ground goes first, to lie under the rest.
        for overlay in Overlay::ALL.into_iter().rev().filter(|&overlay| self.0[overlay as usize]) {
            match overlay {
                Overlay::Footprints => ground::footprints(&pen, &pane.take, frame, moment.subject),
                Overlay::Routes => ground::goals(&pen, stage),
                Overlay::Walkable => ground::walkable(&pen, stage, view.cut),
                Overlay::Density => density::paint(&pen, stage, moment, view.cut),
                _ => {}
            }
            for record in &walkers {
                match overlay {
                    Overlay::Skeleton => body::skeleton(&pen, stage, moment, record),
                    Overlay::Ghost => body::ghost(&pen, stage, moment, record),
                    Overlay::Spots => ground::spots(&pen, stage, record),
                    Overlay::Trails => body::trails(&pen, stage, pane, record.id, frame),
                    Overlay::Routes => ground::route(&pen, master.scenario.as_deref(), moment, record),
                    Overlay::Footprints | Overlay::Walkable | Overlay::Density => {}
                }
            }
        }
    }
}
