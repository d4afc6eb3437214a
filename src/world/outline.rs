//! Straightening an outline that was traced round the cells of a grid.

use super::segment::Segment;
use crate::math::{Real, Vec3};

/// The most sides that are straightened into one. It bounds the time and the depth of the recursion.
const STRETCH: usize = 256;
/// What a metre up or down counts for, against one along the ground. Heights only tell storeys apart.
const HEIGHT_WEIGHT: f32 = 0.2;

/// Without the points that lie within `tolerance` of a line through others.
pub fn straightened(mut ring: Vec<Vec3>, tolerance: f32) -> Vec<Vec3> {
    // Kept in quarters at least, so that a small patch does not collapse into a line.
    let stretch = (ring.len() / 4).min(STRETCH);
    ring.push(ring[0]);
    let mut kept = Vec::new();
    for first in (0..ring.len() - 1).step_by(stretch) {
        keep_bends(&ring[first..ring.len().min(first + stretch + 1)], tolerance, &mut kept);
    }
    kept
}

/// Douglas and Peucker's method. Keeps the first of `points`, and leaves the last to the next stretch.
fn keep_bends(points: &[Vec3], tolerance: f32, kept: &mut Vec<Vec3>) {
    let (first, last) = (points[0], points[points.len() - 1]);
    let chord = Segment { from: first.flat(), to: last.flat(), radius: 0.0 };
    let offset = |point: &Vec3| {
        let gap = chord.gap(point.flat());
        let share = (gap.point - chord.from).length() / (chord.to - chord.from).length().at_least(1e-6);
        gap.distance.at_least((first.y.mix(last.y, share) - point.y).magnitude() * HEIGHT_WEIGHT)
    };
    let inner = points[..points.len() - 1].iter().map(offset).enumerate().skip(1);
    match inner.max_by(|one, other| one.1.total_cmp(&other.1)) {
        Some((bend, offset)) if offset > tolerance => {
            keep_bends(&points[..=bend], tolerance, kept);
            keep_bends(&points[bend..], tolerance, kept);
        }
        _ => kept.push(first),
    }
}
