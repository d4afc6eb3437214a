//! How thick the crowd is, as colour on the ground.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use egui::{Align2, Color32, FontId, Stroke, vec2};

use super::pen::Pen;
use crate::math::{Real, Vec2};
use crate::render::Moment;
use crate::stage::Stage;
use crate::viewer::colours::{BAD, DOUBTFUL, GLASS, GOOD};
use crate::world::obstacles::STOREY;

/// Metres: the side of a cell, and the radius of the disc over which a walker is spread.
const CELL: f32 = 0.4;
const SPREAD: f32 = 1.0;
/// People a square metre at which the colour is green, yellow and red.
const SCALE: [f32; 3] = [1.0, 2.0, 4.0];
/// Of those in the picture.
const MOST_WALKERS: usize = 3_000;

pub fn paint(pen: &Pen, stage: &Stage, moment: Moment, cut: Option<f32>) {
    let places =
        moment.records.iter().map(|record| moment.root(record).position.at_height(record.storey(stage)));
    let shown =
        places.filter(|at| cut.is_none_or(|cut| at.y <= cut) && pen.sees(pen.on_ground(at.flat(), at.y)));
    // By storey, row and column: the density, and the height of the floor.
    let mut cells = BTreeMap::<[i32; 3], [f32; 2]>::new();
    for at in shown.take(MOST_WALKERS) {
        let near = |metres: f32| {
            ((metres - SPREAD) / CELL).ceil() as i32..=((metres + SPREAD) / CELL).floor() as i32
        };
        for [row, column] in near(at.z).flat_map(|row| near(at.x).map(move |column| [row, column])) {
            let way = (middle(row, column) - at.flat()) / SPREAD;
            let cell =
                cells.entry([(at.y / (2.0 * STOREY)).round() as i32, row, column]).or_insert([0.0, at.y]);
            cell[0] += (1.0 - way.dot(way)).at_least(0.0) * 2.0 / (PI * SPREAD * SPREAD);
        }
    }
    for ([_, row, column], [density, floor]) in cells {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| middle(row, column) + Vec2::new(x, z) * (0.5 * CELL));
        pen.patch(
            corners,
            floor,
            colour(density).gamma_multiply(0.5 * (density / SCALE[0]).at_most(1.0)),
            Stroke::NONE,
        );
    }
    let corner = pen.painter.clip_rect().right_top();
    for (place, density) in [-210.0, -130.0, -50.0].into_iter().zip(SCALE) {
        let at = corner + vec2(place, 22.0);
        pen.painter.rect_filled(Align2::CENTER_CENTER.anchor_size(at, vec2(76.0, 20.0)), 4.0, GLASS);
        pen.painter.text(
            at,
            Align2::CENTER_CENTER,
            format!("{density} per m²"),
            FontId::proportional(13.0),
            colour(density),
        );
    }
}

fn middle(row: i32, column: i32) -> Vec2 {
    Vec2::new(column as f32, row as f32) * CELL
}

fn colour(density: f32) -> Color32 {
    let share = |from: f32, to: f32| ((density - from) / (to - from)).within(0.0, 1.0);
    GOOD.lerp_to_gamma(DOUBTFUL, share(SCALE[0], SCALE[1])).lerp_to_gamma(BAD, share(SCALE[1], SCALE[2]))
}
