//! Patches of ground: where walkers start, go and leave, and what stands in their way.

use std::f32::consts::{PI, TAU};

use rand::{Rng, RngExt};

use super::field::Field;
use super::segment::{Segment, narrowest};
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};

#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Rectangle(Field),
    Circle {
        centre: Vec2,
        radius: f32,
    },
    /// As [`Region::polygon`] leaves them: the outside is on the left of every side.
    Polygon(Vec<Vec2>),
}

impl Region {
    /// Of a polygon or a wall.
    pub const MAX_POINTS: usize = 1024;

    /// From any two opposite corners.
    pub fn rectangle(one: Vec2, other: Vec2) -> Self {
        Self::Rectangle(Field::between(one, other))
    }

    /// From corners in either winding. The first may be repeated at the end.
    pub fn polygon(mut corners: Vec<Vec2>) -> Result<Self> {
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        if !(3..=Self::MAX_POINTS).contains(&corners.len()) {
            let (limit, count) = (Self::MAX_POINTS, corners.len());
            return Err(Error::new(format!("a polygon needs 3 to {limit} different corners, not {count}")));
        }
        if let Some(Vec2 { x, z }) = self_crossing(&corners) {
            return Err(Error::new(format!("the polygon crosses itself at [{x:.2}, {z:.2}]"))
                .mend("list its corners in order round the outline"));
        }
        match signed_area(&corners) {
            area if area > 1e-4 => {}
            area if area < -1e-4 => corners.reverse(),
            _ => return Err(Error::new("the polygon has no area").mend("for a line, use a wall")),
        }
        Ok(Self::Polygon(corners))
    }

    pub fn bounds(&self) -> Field {
        match self {
            Self::Rectangle(field) => *field,
            &Self::Circle { centre, radius } => Field::between(centre, centre).grown(radius),
            Self::Polygon(corners) => Field::around(corners.iter().copied()).expect("a polygon has corners"),
        }
    }

    /// Its corners, with the outside on the left of every side. A circle has so many that it looks round.
    pub fn outline(&self) -> Vec<Vec2> {
        match self {
            Self::Rectangle(field) => field.corners().into(),
            Self::Polygon(corners) => corners.clone(),
            &Self::Circle { centre, radius } => {
                (0..48).map(|step| centre + Vec2::from_yaw(step as f32 * -TAU / 48.0) * radius).collect()
            }
        }
    }

    /// Square metres.
    pub fn area(&self) -> f32 {
        match self {
            Self::Rectangle(field) => field.area(),
            Self::Circle { radius, .. } => PI * radius * radius,
            Self::Polygon(corners) => signed_area(corners),
        }
    }

    pub fn contains(&self, at: Vec2) -> bool {
        match self {
            Self::Rectangle(field) => field.clearance(at) >= 0.0,
            &Self::Circle { centre, radius } => (at - centre).length() <= radius,
            Self::Polygon(corners) => Segment::ring(corners).map(|side| side.winding(at)).sum::<i32>() != 0,
        }
    }

    /// `at` itself if it is inside.
    pub fn nearest(&self, at: Vec2) -> Vec2 {
        match self {
            _ if self.contains(at) => at,
            Self::Rectangle(field) => field.nearest(at),
            &Self::Circle { centre, radius } => centre + (at - centre).capped(radius),
            Self::Polygon(corners) => {
                narrowest(Segment::ring(corners).map(|side| side.gap(at))).map_or(at, |gap| gap.point)
            }
        }
    }

    /// A point inside, with every part as likely as any other. A mere sliver may give one on its outline.
    pub fn sample(&self, random: &mut impl Rng) -> Vec2 {
        const TRIES: usize = 1000;
        let Field { centre, half_size } = self.bounds();
        let mut point = centre;
        for _ in 0..TRIES {
            let [x, z] = [half_size.x, half_size.z].map(|half| half * (2.0 * random.random::<f32>() - 1.0));
            point = centre + Vec2::new(x, z);
            if self.contains(point) {
                break;
            }
        }
        self.nearest(point)
    }
}

/// Positive when the outside is on the left.
fn signed_area(corners: &[Vec2]) -> f32 {
    -0.5 * Segment::ring(corners).map(|side| side.side(corners[0])).sum::<f32>()
}

fn self_crossing(corners: &[Vec2]) -> Option<Vec2> {
    let parts = |one: &Segment, other: &Segment| one.side(other.from) * one.side(other.to) < 0.0;
    let sides = Segment::ring(corners);
    sides.clone().enumerate().find_map(|(index, one)| {
        let other = sides.clone().take(index).find(|other| parts(&one, other) && parts(other, &one))?;
        let (before, after) = (one.side(other.from).magnitude(), one.side(other.to).magnitude());
        Some(other.from.mix(other.to, before / (before + after)))
    })
}
