//! Each seat of a scene, where it turns out to be.

use std::ops::Range;

use super::Stage;
use super::occupancy::Occupancy;
use crate::anim::{Ground, LegShape};
use crate::error::{Error, Result};
use crate::math::{Place, Real, Vec2, Vec3};
use crate::scene::{Row, Scene};
use crate::world::Floors;

/// Leg lengths before a seat at which someone stands to sit down.
const BEFORE: f32 = 0.27;
/// Metres before a seat that must be open, and within which two seats are one.
const LEG_ROOM: f32 = 0.3;
const APART: f32 = 0.4;
/// Metres by which a `height` may differ from the set's own without a word.
const SLACK: f32 = 0.03;

#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// The middle of its front edge, at the height that is sat on.
    pub edge: Vec3,
    pub ahead: Vec2,
    /// The height that tells the storey of its floor.
    pub storey: f32,
    /// Among all the rows of the scene.
    pub row: usize,
    /// To that row, if anyone walks to it.
    pub route: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Seating {
    /// Row after row.
    pub all: Vec<Seat>,
    /// Those of each of the scene's names.
    pub named: Vec<Range<usize>>,
    places: Occupancy,
}

impl Seat {
    /// On its storey, so many metres before it.
    pub fn before(&self, metres: f32) -> Vec3 {
        (self.edge.flat() + self.ahead * metres).at_height(self.storey)
    }

    /// Where the root is of someone with these legs who sits on it.
    pub fn stand(&self, leg: &LegShape) -> Place {
        Place { position: self.before(BEFORE * leg.length()).flat(), yaw: self.ahead.yaw() }
    }
}

impl Seating {
    pub fn new(scene: &Scene, stage: &Stage, floors: &Floors, warnings: &mut Vec<String>) -> Result<Self> {
        let (mut seating, mut rows) = (Self::default(), 0..);
        for seats in &scene.seats {
            let first = seating.all.len();
            for (row, number) in seats.rows.iter().zip(&mut rows) {
                let aisle = seats.aisles(&[*row]);
                let route = scene.goals.iter().position(|goal| *goal == aisle);
                let mut doubt = None;
                for own in row.seats() {
                    let fault = |what: &str, mend: &str| {
                        let Vec2 { x, z } = own.middle(0.0).at;
                        let cause = format!("the seat of `{}` at [{x:.1}, {z:.1}] {what}", seats.name);
                        scene.blame(row.origin, Error::new(cause).mend(mend))
                    };
                    let floor = own.floor(floors).filter(|floor| stage.field.clearance(floor.flat()) > 0.0);
                    let floor =
                        floor.ok_or_else(|| fault("has no floor before it", "check `facing`, and `y`"))?;
                    let (top, modelled) = top(stage, &own, floor);
                    if let Some(modelled) = modelled.filter(|modelled| (modelled - top).magnitude() > SLACK) {
                        let what = format!("is {:.2} m high in the set", modelled - floor.y);
                        doubt.get_or_insert_with(|| {
                            fault(&what, "leave out `height` to sit on it").to_string()
                        });
                    }
                    let edge = own.middle(0.0).at.at_height(top);
                    let seat = Seat { edge, ahead: row.ahead(), storey: floor.y, row: number, route };
                    if stage.obstacles.on(floor.y).contains(seat.before(LEG_ROOM).flat()) {
                        return Err(fault("faces into a wall or an obstacle", "check `facing`, or move it"));
                    } else if seating.places.within(edge, APART).is_some() {
                        return Err(fault("overlaps another", "move one of the rows"));
                    }
                    seating.places.take(edge, seating.all.len() as u32);
                    seating.all.push(seat);
                }
                warnings.extend(doubt);
            }
            seating.named.push(first..seating.all.len());
        }
        Ok(seating)
    }

    /// The one with this `edge`.
    pub fn at(&self, edge: Vec3) -> Option<usize> {
        self.places.within(edge, 0.5 * APART).map(|seat| seat as usize)
    }

    /// The one that someone with these legs is on, whose root is at a `place` of a `storey`.
    pub fn under(&self, stage: &Stage, place: Place, storey: f32, leg: &LegShape) -> Option<usize> {
        let floor = stage.ground_near(storey).height(place.position);
        self.at((place * Vec2::new(0.0, -BEFORE * leg.length())).at_height(floor + Row::USUAL_HEIGHT))
    }
}

/// The height that is sat on, and that of the set's own seat there.
fn top(stage: &Stage, seat: &Row, floor: Vec3) -> (f32, Option<f32>) {
    let Some(venue) = &stage.venue else {
        // A bench clears the highest ground round it.
        let corners = seat.strip([-Row::DEPTH, 0.0]).outline().into_iter().map(|at| stage.terrain.height(at));
        return (corners.fold(f32::MIN, Real::at_least) + seat.height.unwrap_or(Row::USUAL_HEIGHT), None);
    };
    let (ground, modelled) = (stage.ground_near(floor.y).height(floor.flat()), seat.modelled(venue, floor.y));
    (seat.height.map(|height| ground + height).or(modelled).unwrap_or(ground + Row::USUAL_HEIGHT), modelled)
}
