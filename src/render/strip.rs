//! Moments of one walker from one fixed camera, side by side.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage, imageops};

use super::gpu::Gpu;
use super::lettering::{Lettering, paint};
use super::moment::Moment;
use super::offscreen::Offscreen;
use crate::anim::{LegPoints, Side};
use crate::camera::{Camera, Size, direction, ground_below, to_glam};
use crate::error::{Error, Result};
use crate::frame::Record;
use crate::math::DT;
use crate::stage::Stage;
use crate::world::Venue;

/// About how wide a strip is, in pixels.
const WIDTH: u32 = 2000;
const GAP: u32 = 4;
/// The shortest side that a moment may have, in pixels.
const SMALLEST_TILE: u32 = 16;
const PAPER: Rgba<u8> = Rgba([22, 26, 33, 255]);
const TOE_LINE: [u8; 3] = [228, 30, 40];
/// A toe slower than this, in metres per second, is on the ground even if it slides.
const STANCE_SPEED: f32 = 0.3;

/// One walker in consecutive frames.
pub struct StripRow {
    pub label: String,
    pub records: Vec<Record>,
}

pub struct Strip {
    /// The index of the frame that each row begins with.
    pub first_frame: u32,
    /// At least one, all of one length that is not zero. The last decides the stance foot.
    pub rows: Vec<StripRow>,
    /// The whole body, rather than the legs.
    pub whole: bool,
    /// From the stance foot's side round towards the front, in radians.
    pub angle: f32,
}

/// Where the camera is and how the moments are set out.
pub struct StripLayout {
    pub camera: Camera,
    pub tile: Size,
    pub columns: u32,
    /// Indices into each row's records.
    pub moments: Vec<usize>,
    pub stance: Side,
    /// The index of the record in which the stance began.
    pub began: usize,
}

impl StripLayout {
    /// The same moments, as large as they can be in a row of this `room` and in at most so many `lines`.
    fn within(self, room: Size, lines: u32) -> Option<Self> {
        let (count, aspect) = (self.moments.len() as u32, self.tile.width as f32 / self.tile.height as f32);
        let tile = |columns: u32| Size {
            width: (room.width.saturating_sub(GAP) / columns).saturating_sub(GAP),
            height: (room.height / count.div_ceil(columns)).saturating_sub(GAP),
        };
        let filled_height = |tile: Size| tile.height.min((tile.width as f32 / aspect) as u32);
        let choices = (1..=lines.min(count)).map(|lines| count.div_ceil(lines));
        let columns = choices.max_by_key(|&columns| filled_height(tile(columns)))?;
        let tile = Some(tile(columns)).filter(|tile| tile.width.min(tile.height) >= SMALLEST_TILE)?;
        // A narrower tile needs a wider lens, or it would cut off the feet.
        let widening = (aspect * tile.height as f32 / tile.width as f32).max(1.0);
        let field_of_view = 2.0 * ((self.camera.field_of_view / 2.0).tan() * widening).atan();
        Some(Self { camera: Camera { field_of_view, ..self.camera }, tile, columns, ..self })
    }
}

impl Strip {
    /// With no `size`, it takes the one that suits the step.
    pub fn draw(&self, gpu: &Gpu, stage: &Arc<Stage>, size: Option<Size>) -> Result<RgbaImage> {
        let (mut layout, mut lettering) = (self.layout(stage), Lettering::new(17.0));
        let (heading, rows) = (lettering.label("\n").height(), self.rows.len() as u32);
        if let Some(Size { width, height }) = size {
            let room = Size { width, height: (height / rows).saturating_sub(heading) };
            layout = layout.within(room, if rows > 1 { 1 } else { u32::MAX }).ok_or_else(|| {
                Error::new(format!("the moments of this strip do not fit in {width}x{height} pixels"))
                    .mend("give a larger --size, or fewer --frames")
            })?;
        }
        let StripLayout { camera, tile, columns, moments, stance, began } = layout;
        let mut offscreen = Offscreen::new(gpu, stage.clone(), tile)?;
        // From beside the camera and behind the walker, so that the near leg is lit and shadows start in view.
        let behind = camera.eye - camera.focus;
        let to_sun = direction(behind.x.atan2(behind.z) + 1.2 * stance.sign(), 0.9);
        let row_height = heading + (moments.len() as u32).div_ceil(columns) * (tile.height + GAP);
        let own = Size { width: columns * (tile.width + GAP) + GAP, height: rows * row_height };
        let Size { width, height } = size.unwrap_or(own);
        let mut sheet = RgbaImage::from_pixel(width, height, PAPER);
        for (top, row) in (0..).map(|row| row * row_height).zip(&self.rows) {
            let line =
                format!("red line: the {} toe at frame {}", stance.name(), self.first_frame as usize + began);
            imageops::overlay(
                &mut sheet,
                &lettering.label(&format!("{}   {line}", row.label)),
                0,
                top.into(),
            );
            let toe = camera.project(toe_tip(stage, &row.records[began], stance), tile);
            for (slot, &moment) in (0..).zip(&moments) {
                let mut picture = offscreen.picture(
                    &camera,
                    to_sun,
                    Moment {
                        subject: stage.venue.as_ref().map(|_| row.records[moment].id),
                        ..Moment::at(&row.records[moment..=moment])
                    },
                )?;
                toe.into_iter().for_each(|toe| rule(&mut picture, toe));
                let number = lettering.label(&(self.first_frame as usize + moment).to_string());
                imageops::overlay(&mut picture, &number, 0, 0);
                let x = GAP + slot % columns * (tile.width + GAP);
                let y = top + heading + slot / columns * (tile.height + GAP);
                imageops::replace(&mut sheet, &picture, x.into(), y.into());
            }
        }
        Ok(sheet)
    }

    pub fn layout(&self, stage: &Stage) -> StripLayout {
        let records = &self.rows[self.rows.len() - 1].records;
        let (stance, began) = longest_stance(stage, records);
        let count = records.len().min(if self.rows.len() > 1 { 6 } else { 12 });
        let moments: Vec<usize> = (0..count)
            .map(|nth| (nth * (records.len() - 1) + (count - 1) / 2) / (count - 1).max(1))
            .collect();
        let shown = self.rows.iter().flat_map(|row| moments.iter().map(|&moment| &row.records[moment]));
        let points: Vec<Vec3> = shown.flat_map(|record| self.extremities(stage, record, stance)).collect();
        let yaw = records[records.len() / 2].motion().root.yaw
            + stance.sign() * (std::f32::consts::FRAC_PI_2 - self.angle);
        let (camera, aspect) = frame(stage, &points, yaw);
        // A comparison keeps each mode on one line. Otherwise the sheet is about as wide as a screen.
        let lines =
            if self.rows.len() > 1 { 1.0 } else { (count as f32 * aspect / 1.7).sqrt().round().max(1.0) };
        let columns = (count as f32 / lines).ceil() as u32;
        let height = ((WIDTH / columns) as f32 / aspect).clamp(240.0, 900.0);
        let tile = Size { width: (height * aspect).round() as u32, height: height as u32 };
        StripLayout { camera, tile, columns, moments, stance, began }
    }

    /// Points that must be in the picture. Modes differ by millimetres, so a comparison closes in on one foot.
    fn extremities(&self, stage: &Stage, record: &Record, stance: Side) -> Vec<Vec3> {
        let member = stage.member(record.id);
        let (rig, scale) = (&stage.set(member).rig, member.scale);
        let mut points = Vec::new();
        let close = self.rows.len() > 1 && !self.whole;
        for side in Side::BOTH.into_iter().filter(|&side| side == stance || !close) {
            let leg = leg(stage, record, side);
            points.extend(rig.leg.scaled(scale).foot.sole(leg.ankle, leg.ball).map(to_glam));
            let [ankle, knee, hip] = [leg.ankle, leg.knee, leg.hip].map(|joint| to_glam(joint.position));
            points.extend(if close { [ankle, ankle.lerp(knee, 0.35)] } else { [knee, hip] });
        }
        if self.whole {
            let pelvis = to_glam(record.motion().root.at_height(0.0) * record.body().pelvis.position);
            let crown = pelvis + Vec3::Y * (rig.height() - rig.pelvis_height() + 0.08) * scale;
            points.extend([Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|out| crown + out * 0.25 * scale));
        }
        points
    }
}

fn leg(stage: &Stage, record: &Record, side: Side) -> LegPoints {
    let (shape, body) = (stage.leg(stage.member(record.id)), record.body());
    shape.points(side, record.motion().root.at_height(0.0) * body.pelvis, &body.legs[side as usize])
}

/// The tip of the sole.
pub fn toe_tip(stage: &Stage, record: &Record, side: Side) -> Vec3 {
    let foot = stage.leg(stage.member(record.id)).foot;
    let leg = leg(stage, record, side);
    to_glam(foot.sole(leg.ankle, leg.ball)[2])
}

/// The foot whose toe rests longest, and the record from which it does. It is judged from the motion, since
/// not every mode of planting knows.
fn longest_stance(stage: &Stage, records: &[Record]) -> (Side, usize) {
    let stances = Side::BOTH.into_iter().flat_map(|side| {
        let toes: Vec<Vec3> = records.iter().map(|record| toe_tip(stage, record, side)).collect();
        let mut began = 0;
        (1..toes.len()).map(move |now| {
            if toes[now].distance(toes[now - 1]) > STANCE_SPEED * DT {
                began = now;
            }
            (now - began, side, began)
        })
    });
    stances
        .min_by_key(|&(length, ..)| std::cmp::Reverse(length))
        .map_or((Side::Left, 0), |(_, side, began)| (side, began))
}

/// A long lens at `yaw` that takes in all `points`, and the shape of picture that they fill.
fn frame(stage: &Stage, points: &[Vec3], yaw: f32) -> (Camera, f32) {
    const MARGIN: f32 = 0.08;
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    let (focus, distance) = (low.midpoint(high), 4.0 + 1.5 * low.distance(high));
    // Nearly level, unless a crest would hide a foot.
    let sees_all = |eye: &Vec3| {
        let is_in_a_tread = |point: Vec3| {
            let under = |venue: &Venue| venue.surface.under(crate::math::Vec3::from_array(point.into()));
            stage.venue.as_deref().and_then(under).is_some_and(|(height, _)| height > point.y + 0.03)
        };
        let clear = |point: Vec3| point.y > ground_below(&stage.terrain, point) && !is_in_a_tread(point);
        let above_ground = |point: &Vec3| point.with_y(point.y.max(ground_below(&stage.terrain, *point)));
        points
            .iter()
            .map(above_ground)
            .all(|point| (1..=24).all(|step| clear(point.lerp(*eye, step as f32 / 24.0))))
    };
    let eye_at = |degrees: u8| focus + direction(yaw, f32::from(degrees).to_radians()) * distance;
    // On stairs, low enough to see under a sole and high enough to see the treads.
    let (lowest, blind) = if stage.venue.is_some() { (9, 9) } else { (3, 60) };
    let eye = (lowest..60).map(eye_at).find(sees_all).unwrap_or(eye_at(blind));
    let camera = Camera { eye, focus, field_of_view: 1.0, roll: 0.0 };
    let to_view = camera.world_to_view();
    let on_screen =
        points.iter().map(|&point| to_view.transform_point3(point)).map(|seen| seen.truncate() / -seen.z);
    let half = on_screen.fold(Vec2::ZERO, |half, at| half.max(at.abs())) + MARGIN / distance;
    let aspect = (half.x / half.y).clamp(0.4, 4.0);
    (Camera { field_of_view: 2.0 * half.y.max(half.x / aspect).atan(), ..camera }, aspect)
}

/// An upright line through `toe`, with a tick at its height.
fn rule(picture: &mut RgbaImage, toe: Vec2) {
    let cover = |pixel: u32, line: f32| (1.25 - (pixel as f32 + 0.5 - line).abs()).clamp(0.0, 0.85);
    let near = |line: f32, reach: f32| (line - reach) as u32..(line + reach).min(1e5) as u32;
    for x in near(toe.x, 8.0) {
        for y in (0.6 * toe.y) as u32..picture.height() {
            paint(picture, x, y, TOE_LINE, cover(x, toe.x).max(cover(y, toe.y)));
        }
    }
}
