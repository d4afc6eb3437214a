//! Finding the steps in a recording: when a foot is slow and low.
//!
//! The bake and the cleaning of a capture both find them here. The bake then bridges slips and overlaps the feet,
//! since it has to make a walk of them. Cleaning takes them as they are, since it must not add a contact to a dance.

use std::ops::Range;

use super::foot_track::toe_bend;
use super::rig::FootShape;
use crate::math::series::quantile;
use crate::math::{Quat, Real, Transform, Vec3};

// A contact begins under the first figure of each pair and ends over the second, so that jitter about one
// threshold changes nothing.
/// Metres per second.
const SLOW: [f32; 2] = [0.45, 0.6];
/// Metres above the step's own lowest point.
const LOW: [f32; 2] = [0.015, 0.04];
/// Seconds on either side of a frame that vote on it.
const VOTE: f32 = 0.04;
/// Seconds.
const SHORTEST: f32 = 0.1;
/// A foot that rests this far above the lowest of all, in metres, is held in the air.
const HELD_UP: f32 = 0.15;

/// The pitch, yaw and bank of a recorded foot with standard axes, as x, y and z. Its `yaw` may have whole turns added.
pub fn foot_angles(ankle: Quat, yaw: f32) -> Vec3 {
    // Yaw, then bank, then pitch: the order in which a foot that points straight down is no trouble.
    let tilt = Quat::from_yaw(-yaw) * ankle;
    let bank = (tilt * Vec3::X).y.angle_with((tilt * Vec3::X).x);
    let ahead = Quat::from_bank(-bank) * tilt * Vec3::Z;
    Vec3::new((-ahead.y).angle_with(ahead.z), yaw, bank)
}

/// How far a foot with standard axes has its heel up.
pub fn foot_pitch(ankle: Transform) -> f32 {
    foot_angles(ankle.rotation, ankle.rotation.yaw()).x
}

/// Its heel, ball and tip. The toes bend as the ground would bend them, since captured ones flail.
pub fn recorded_sole(foot: &FootShape, ankle: Transform, pitch: f32) -> [Vec3; 3] {
    foot.sole(ankle, foot.ball(ankle, toe_bend(pitch)))
}

/// The frames in which a foot stands, given points of its sole `dt` seconds apart.
pub fn find_contacts<const N: usize>(sole: &[[Vec3; N]], dt: f32) -> Vec<Range<usize>> {
    contacts_below(sole, dt, HELD_UP)
}

/// The same where it may stand at any height.
pub fn find_stair_contacts<const N: usize>(sole: &[[Vec3; N]], dt: f32) -> Vec<Range<usize>> {
    contacts_below(sole, dt, f32::INFINITY)
}

fn contacts_below<const N: usize>(sole: &[[Vec3; N]], dt: f32, held_up: f32) -> Vec<Range<usize>> {
    let least = |values: &mut dyn Iterator<Item = f32>| values.fold(f32::MAX, Real::at_most);
    let height: Vec<f32> = sole.iter().map(|points| least(&mut points.iter().map(|point| point.y))).collect();
    // The slowest point speaks for the foot, so a roll or a pivot is still a contact.
    let speed = (0..sole.len()).map(|frame| {
        let (before, after) = (frame.saturating_sub(1), (frame + 1).min(sole.len() - 1));
        let moves = sole[before].iter().zip(sole[after]).map(|(&from, to)| (to - from).flat().length());
        least(&mut { moves }) / ((after - before).max(1) as f32 * dt)
    });
    let vote = (VOTE / dt + 0.5) as usize;
    let lowest_of_all = least(&mut height.iter().copied());
    let low_part = |slow: Range<usize>| {
        let heights = &height[slow.clone()];
        // Not the very lowest: a captured heel dips centimetres into the floor as it strikes.
        let lowest = quantile(heights.iter().copied(), 0.25);
        let low = spans(&majority(&below(heights.iter().map(|height| height - lowest), LOW), vote));
        let contact = slow.start + low.first()?.start..slow.start + low.last()?.end;
        (contact.len() as f32 * dt >= SHORTEST && lowest < lowest_of_all + held_up).then_some(contact)
    };
    spans(&majority(&below(speed, SLOW), vote)).into_iter().filter_map(low_part).collect()
}

/// A threshold with hysteresis.
fn below(values: impl Iterator<Item = f32>, [enter, leave]: [f32; 2]) -> Vec<bool> {
    let next = |inside: &mut bool, value: f32| {
        *inside = value < if *inside { leave } else { enter };
        Some(*inside)
    };
    values.scan(false, next).collect()
}

fn majority(votes: &[bool], reach: usize) -> Vec<bool> {
    let carried = |centre: usize| {
        let window = &votes[centre.saturating_sub(reach)..votes.len().min(centre + reach + 1)];
        2 * window.iter().filter(|&&vote| vote).count() > window.len()
    };
    (0..votes.len()).map(carried).collect()
}

/// The runs of `true`.
fn spans(mask: &[bool]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = mask.chunk_by(PartialEq::eq).map(|run| {
        end += run.len();
        (run[0], end - run.len()..end)
    });
    runs.filter_map(|(on, span)| on.then_some(span)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f32 = 1.0 / 120.0;

    /// A point on the floor that swings for 40 frames, goes at `speed` for 80, and swings again.
    fn contacts(speed: impl Fn(usize) -> f32) -> Vec<Range<usize>> {
        let advance = |z: &mut f32, frame: usize| {
            *z += DT * if (40..120).contains(&frame) { speed(frame) } else { 2.0 };
            Some([Vec3::Z * *z])
        };
        find_contacts(&(0..160).scan(0.0, advance).collect::<Vec<_>>(), DT)
    }

    #[test]
    fn speed_that_jitters_about_the_threshold_does_not_end_a_roll() {
        // Each bout over the entry speed is long enough to win a vote.
        let jitter = |frame: usize| if frame < 60 { 0.0 } else { [0.55, 0.35][frame / 10 % 2] };
        assert_eq!(contacts(jitter), contacts(|_| 0.0));
        assert_eq!(contacts(jitter).len(), 1);
    }

    #[test]
    fn one_noisy_frame_neither_ends_a_step_nor_starts_one() {
        assert_eq!(contacts(|frame| if frame == 80 { 3.0 } else { 0.0 }), contacts(|_| 0.0));
        assert!(contacts(|frame| if (79..82).contains(&frame) { 0.0 } else { 2.0 }).is_empty());
    }

    #[test]
    fn a_foot_held_still_in_the_air_is_not_a_step() {
        let sole: Vec<_> = (0..180)
            .map(|f| [Vec3::new(0.0, 0.3, 0.5) * ((f as f32 - 60.0) / 30.0).within(0.0, 1.0)])
            .collect();
        assert!(matches!(&find_contacts(&sole, DT)[..], [Range { start: 0, end: 55..65 }]));
    }
}
