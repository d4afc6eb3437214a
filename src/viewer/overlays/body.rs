//! Overlays on a walker's body.

use egui::Color32;

use super::pen::Pen;
use crate::anim::feet::Body;
use crate::anim::{LegPoints, Side};
use crate::frame::{Motion, Record, world_pose};
use crate::math::{TICK_RATE, Transform, Vec3};
use crate::render::Moment;
use crate::sim::unplanted;
use crate::stage::Stage;
use crate::viewer::colours::{FEET, GHOST};
use crate::viewer::show::Pane;

const TRAIL_FRAMES: u32 = 2 * TICK_RATE;

pub fn skeleton(pen: &Pen, stage: &Stage, moment: Moment, record: &Record) {
    let member = stage.member(record.id);
    let set = stage.set(member);
    let pose = between(moment, record, Transform::mix, |record| {
        let mut pose = vec![Transform::IDENTITY; set.rig.skeleton.joints.len()];
        world_pose(set, member, record, &mut pose);
        pose
    });
    let joints = || set.rig.skeleton.joints.iter().zip(&pose);
    // A dark edge first, or white would be lost on a light shirt.
    for (width, colour) in [(3.0, Color32::from_black_alpha(110)), (1.4, Color32::WHITE)] {
        for (joint, placed) in joints() {
            let parent = joint.parent.map(|parent| pose[parent].position);
            let tip = joint.tip.map(|tip| *placed * (tip * member.scale));
            pen.line(parent.into_iter().chain([placed.position]).chain(tip), width, colour);
        }
    }
    if moment.subject.is_some() {
        joints().for_each(|(_, placed)| pen.dot(placed.position, 2.4, Color32::WHITE));
    }
}

/// Planting changes only the pelvis and the legs, so those are all that it shows.
pub fn ghost(pen: &Pen, stage: &Stage, moment: Moment, record: &Record) {
    let member = stage.member(record.id);
    for side in Side::BOTH {
        let points = between(moment, record, Vec3::mix, |record| {
            let motion = record.motion();
            let body = unplanted(stage, record);
            let LegPoints { hip, knee, ankle, ball, .. } = leg(stage, record.id, &motion, &body, side);
            let [heel, under_ball, under_tip] = stage.leg(member).foot.sole(ankle, ball);
            let pelvis = motion.root.at_height(0.0) * body.pelvis.position;
            vec![
                pelvis,
                hip.position,
                knee.position,
                ankle.position,
                heel,
                under_ball,
                under_tip,
                ball.position,
                ankle.position,
            ]
        });
        for bone in points.windows(2) {
            pen.line([bone[0], bone[1]], 2.2, GHOST);
        }
        points[1..4].iter().for_each(|&joint| pen.dot(joint, 2.6, GHOST));
    }
}

/// A toe that holds still leaves a point in its trail, and one that slides a smear along the ground.
pub fn trails(pen: &Pen, stage: &Stage, pane: &Pane, id: u32, frame: u32) {
    let past = pane.past(id, frame.saturating_sub(TRAIL_FRAMES)..=frame);
    for side in Side::BOTH {
        let tip = |(index, record): &(u32, Record)| {
            (*index, leg(stage, id, &record.motion(), &record.body(), side).tip)
        };
        let tips: Vec<_> = past.iter().map(tip).collect();
        for &[(_, from), (index, to)] in tips.array_windows().filter(|[one, next]| one.0 + 1 == next.0) {
            let freshness = 1.0 - (frame - index) as f32 / TRAIL_FRAMES as f32;
            pen.line([from, to], 2.0, FEET[side as usize].gamma_multiply(freshness.sqrt()));
        }
    }
}

/// The parts `of` a walker at a `moment` that may lie between two frames.
fn between<T>(
    moment: Moment,
    record: &Record,
    mix: fn(T, T, f32) -> T,
    of: impl Fn(&Record) -> Vec<T>,
) -> Vec<T> {
    let Some(before) = Record::find(moment.earlier, record.id) else { return of(record) };
    of(before).into_iter().zip(of(record)).map(|(before, now)| mix(before, now, moment.share)).collect()
}

/// In the world.
fn leg(stage: &Stage, id: u32, motion: &Motion, body: &Body, side: Side) -> LegPoints {
    stage.leg(stage.member(id)).points(
        side,
        motion.root.at_height(0.0) * body.pelvis,
        &body.legs[side as usize],
    )
}
