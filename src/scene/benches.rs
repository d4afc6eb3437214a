//! What there is to sit on: the set's own furniture, or else a plain bench.

use super::seats::Row;
use crate::math::Vec3;
use crate::world::obstacles::{Footprint, Obstacle, Style};
use crate::world::{Floors, Venue};

/// Metres before a row at which its floor is looked for, in turn.
const FOOT_ROOM: [f32; 3] = [0.3, 0.2, 0.45];
/// Metres behind its edge at which a seat is looked for, and the least and the most that one is high.
const CUSHION: (f32, [f32; 2]) = (0.12, [0.25, 0.7]);

impl Row {
    /// The floor before its middle, if there is one.
    pub fn floor(&self, floors: &Floors) -> Option<Vec3> {
        let mut spots = FOOT_ROOM.map(|metres| self.middle(metres)).into_iter();
        spots.find_map(|spot| floors.on(spot.at, floors.level(&spot.zone(0.05))))
    }

    /// The height of a `venue`'s own seat in its middle, if it has one over this `floor`.
    pub fn modelled(&self, venue: &Venue, floor: f32) -> Option<f32> {
        let (behind, [least, most]) = CUSHION;
        let probe = self.middle(-behind).at.at_height(floor + most - Venue::STEP_UP);
        venue.surface.under(probe).map(|(height, _)| height).filter(|height| height - floor > least)
    }

    /// One that stands on a floor at this height.
    pub(super) fn bench(&self, floor: f32) -> Obstacle {
        let (footprint, height) = (Footprint::Solid(self.strip([-Self::DEPTH, 0.0])), self.height);
        Obstacle {
            footprint,
            height: height.unwrap_or(Self::USUAL_HEIGHT),
            style: Style::Stone,
            floor: [floor; 2],
        }
    }
}
