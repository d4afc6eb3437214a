//! Overlays on the ground.

use egui::{Align2, Color32, FontId, Stroke};

use super::pen::Pen;
use crate::anim::Side;
use crate::brain::Senses;
use crate::frame::{Purpose, Record};
use crate::math::{Real, TICK_RATE, Vec2, Vec3};
use crate::render::Moment;
use crate::stage::{Scenario, Stage};
use crate::viewer::colours;
use crate::viewer::colours::{FEET, ROUTE};
use crate::viewer::show::Take;
use crate::world::Route;

const FOOTPRINT_FRAMES: u32 = 8 * TICK_RATE;
/// Of those in the picture, the latest are drawn.
const MOST_FOOTPRINTS: usize = 2_000;
/// Metres between the points of a line that follows the ground, and the most points that one has.
const STRIDE: f32 = 0.4;
const MOST_POINTS: usize = 400;
const WALKABLE: Color32 = Color32::from_rgb(70, 220, 130);

/// The outline of a shoe with its ankle and its toe tip at these places.
fn sole([ankle, tip]: [Vec2; 2]) -> [Vec2; 10] {
    const HALF: [(f32, f32); 5] = [(-0.32, 0.07), (-0.2, 0.17), (0.6, 0.25), (0.88, 0.19), (1.0, 0.07)];
    std::array::from_fn(|corner| {
        let ((along, across), sign) = if corner < 5 { (HALF[corner], 1.0) } else { (HALF[9 - corner], -1.0) };
        ankle + (tip - ankle) * along + (tip - ankle).left() * (sign * across)
    })
}

/// Everyone's, or `only` one walker's.
pub fn footprints(pen: &Pen, take: &Take, frame: u32, only: Option<u32>) {
    let mut prints = take.survey.footprints([frame.saturating_sub(FOOTPRINT_FRAMES), frame]);
    prints.retain(|print| only.is_none_or(|id| id == print.walker));
    for print in prints.iter().rev().filter(|print| pen.sees(print.span[0])).take(MOST_FOOTPRINTS) {
        let freshness = 1.0 - (frame - print.last) as f32 / FOOTPRINT_FRAMES as f32;
        let colour = colours::of_slide(1000.0 * print.slide).gamma_multiply(0.8 * freshness.sqrt());
        pen.patch(sole(print.span.map(Vec3::flat)), print.span[0].y, colour, Stroke::NONE);
    }
}

/// A spot that is only aimed for is hollow, with the way to it from the last.
pub fn spots(pen: &Pen, stage: &Stage, record: &Record) {
    let (motion, foot) = (record.motion(), stage.leg(stage.member(record.id)).foot);
    for side in Side::BOTH {
        let (footing, colour) = (motion.footings[side as usize], FEET[side as usize]);
        let height = record.climb().feet[side as usize].to;
        let (ankle, is_swinging) = (footing.to.position, motion.swing(side).is_some());
        let corners = sole([ankle, ankle + Vec2::from_yaw(footing.to.yaw) * (foot.arch + foot.toes)]);
        if is_swinging {
            let way = (0..=12).map(|step| pen.on_ground(footing.along(step as f32 / 12.0).position, height));
            pen.line(way, 1.0, colour.gamma_multiply(0.6));
        } else {
            pen.patch(corners, height, colour.gamma_multiply(0.3), Stroke::NONE);
        }
        for corner in 0..corners.len() {
            pen.line(
                [corner, (corner + 1) % corners.len()].map(|end| pen.on_ground(corners[end], height)),
                1.5,
                colour,
            );
        }
    }
}

pub fn goals(pen: &Pen, stage: &Stage) {
    for (goal, (region, &storey)) in stage
        .goals
        .iter()
        .flat_map(|goal| goal.regions.iter().zip(&goal.storeys).map(move |part| (goal, part)))
    {
        let corners = region.outline();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let steps = (((to - from).length() / STRIDE) as usize).clamp(1, MOST_POINTS);
            pen.line(
                (0..=steps).map(|step| pen.on_ground(from.mix(to, step as f32 / steps as f32), storey)),
                2.0,
                ROUTE,
            );
        }
        // A goal that the scene names is quoted in messages, and the others are described.
        if goal.name.starts_with('`')
            && let Some(at) = pen.project(pen.on_ground(region.bounds().centre, storey))
        {
            let words = pen.painter.layout_no_wrap(
                goal.name.replace('`', ""),
                FontId::proportional(12.0),
                Color32::WHITE,
            );
            let rect = Align2::CENTER_CENTER.anchor_size(at, words.size());
            pen.painter.rect_filled(rect.expand2(egui::vec2(5.0, 1.0)), 4.0, colours::GLASS);
            pen.painter.galley(rect.min, words, Color32::WHITE);
        }
    }
}

/// The outlines of a set's floors, up to any `cut`, or those of a terrain's rough ground.
pub fn walkable(pen: &Pen, stage: &Stage, cut: Option<f32>) {
    /// Metres, and the most hatches that are drawn.
    const HATCH: f32 = 0.3;
    const MOST_HATCHES: usize = 20_000;
    let rough = stage
        .obstacles
        .rough()
        .iter()
        .map(|outline| outline.iter().map(|&at| pen.on_ground(at, 0.0)).collect());
    let mut hatches = 0;
    for outline in rough.chain(stage.obstacles.brinks().iter().cloned()) {
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        for (&from, &to) in sides.filter(|(from, to)| cut.is_none_or(|cut| from.y.at_most(to.y) <= cut)) {
            let (steps, open) = (
                (((to - from).length() / STRIDE) as usize).clamp(1, MOST_POINTS),
                (to - from).flat().left().normalized(),
            );
            let points: Vec<Vec3> =
                (0..=steps).map(|step| from.mix(to, step as f32 / steps as f32)).collect();
            if hatches < MOST_HATCHES && points.iter().any(|&at| pen.sees(at)) {
                hatches += steps;
                points[1..]
                    .iter()
                    .for_each(|&at| pen.line([at, at + (open * HATCH).at_height(0.0)], 1.0, WALKABLE));
                pen.line(points, 1.8, WALKABLE);
            }
        }
    }
}

pub fn route(pen: &Pen, scenario: Option<&Scenario>, moment: Moment, record: &Record) {
    let Some((scenario, route)) = scenario.and_then(|scenario| Some((scenario, route_of(scenario, record)?)))
    else {
        return;
    };
    let onwards = |&at: &Vec3| {
        let lead = route.lead(at).filter(|lead| lead.distance > 0.05)?;
        scenario.floors.follow(at + (lead.direction * lead.distance.at_most(STRIDE)).at_height(0.0))
    };
    let start = moment.root(record).position.at_height(record.storey(&scenario.stage));
    let way: Vec<_> = std::iter::successors(Some(start), onwards)
        .take(MOST_POINTS)
        .map(|at| pen.on_ground(at.flat(), at.y))
        .collect();
    way.last().into_iter().for_each(|&end| pen.dot(end, 3.0, ROUTE));
    pen.line(way, 1.6, ROUTE.gamma_multiply(0.8));
}

/// A record does not say which goal a walker is bound for, but its senses say how far that is and which way.
fn route_of<'a>(scenario: &'a Scenario, record: &Record) -> Option<&'a Route> {
    let (root, senses) = (record.motion().root, record.senses());
    let sense = |name| Senses::NAMES.iter().position(|&known| known == name).map(|index| senses[index]);
    let (distance, yaw) = (sense("goal_distance")?, root.yaw + sense("goal_bearing")?.to_radians());
    let goals = scenario
        .itinerary(scenario.stage.member(record.id))
        .goals()
        .filter(|_| record.purpose() == Purpose::Travel);
    let misfits = goals.map(|goal| &scenario.routes[goal]).filter_map(|route| {
        let lead = route.lead(root.position.at_height(record.storey(&scenario.stage)))?;
        Some(((lead.distance - distance).abs() + (lead.direction.yaw() - yaw).wrapped().abs(), route))
    });
    misfits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route)
}
