//! Making oneself small: arms tucked in among others, and a shoulder turned to slip through a gap.

use arrayvec::ArrayVec;

use crate::math::{Real, Vec2, ramp};
use crate::sim::perception::{View, World};
use crate::world::Segment;

/// Metres between two bodies over which arms come to be tucked in.
const CLOSE: (f32, f32) = (0.3, 0.1);
/// Metres from its root within which another root, and a wall, may be in the way of its feet.
const UNDERFOOT: (f32, f32) = (0.7, 0.55);
/// Seconds by which it is ready for a gap.
const FORESIGHT: f32 = 0.35;
/// Metres ahead or behind over which something comes to be abreast.
const ABREAST: (f32, f32) = (0.4, 0.2);
/// Half of the thickness of a chest, as a share of half of the shoulders.
const CHEST: f32 = 0.55;
/// Radians.
const MOST_TWIST: f32 = 0.85;

#[derive(Clone, Debug, Default)]
pub struct Shoulders {
    /// Radians to the left.
    pub twist: f32,
    /// From 0 to 1.
    pub tuck: f32,
}

/// What a walker's feet must mind.
#[derive(Clone, Debug, Default)]
pub struct Underfoot {
    /// The slots of those who are close enough.
    pub close: ArrayVec<u32, 7>,
    pub wall: Option<Segment>,
}

impl Shoulders {
    pub fn fit(&mut self, world: World, view: &View, underfoot: &mut Underfoot) {
        let (me, girth) = (&view.own.me, view.habits.girth);
        let (mut nearest, mut room, mut side) = (f32::MAX, girth.width, 0.0);
        // Something at an `offset`, of whose distance this `share` is the walker's own.
        let mut heed = |offset: Vec2, share: f32| {
            let Vec2 { x, z } = offset.seen_along(me.heading);
            let own = girth.width.mix(x.magnitude() * share, ramp(z.magnitude(), ABREAST.0, ABREAST.1));
            if own < room && x.magnitude() > z.magnitude() {
                // The near shoulder draws back from what is ahead.
                (room, side) = (own, (x * z).if_below(0.0, -1.0, 1.0));
            }
        };
        underfoot.close.clear();
        for (slot, other) in view.others(world, view.courtesy) {
            let (apart, closing) = (other.position - me.position, me.velocity - other.velocity);
            if apart.length() < UNDERFOOT.0 {
                _ = underfoot.close.try_push(slot);
            }
            let time = (apart.dot(closing) / closing.dot(closing).at_least(1e-3)).within(0.0, FORESIGHT);
            let offset = apart - closing * time;
            nearest = nearest.at_most(offset.length() - me.touching(other, offset.normalized()));
            heed(offset, me.claim.girth.width / (me.claim.girth.width + other.claim.girth.width));
        }
        for surface in view.surfaces.iter().filter(|surface| surface.gap.distance < view.courtesy) {
            let gap = surface.segment.gap(me.position + me.velocity * (0.5 * FORESIGHT));
            nearest = nearest.at_most(gap.distance - 0.5 * girth.width);
            heed(gap.away * -gap.distance, 1.0);
        }
        let walls = view.surfaces.iter().filter(|surface| surface.gap.distance < UNDERFOOT.1);
        underfoot.wall = walls
            .min_by(|one, other| one.gap.distance.total_cmp(&other.gap.distance))
            .map(|surface| surface.segment);
        if nearest > CLOSE.0 {
            (self.twist, self.tuck) = (0.0, 0.0);
            return;
        }
        // An oval that is turned by an angle spans the root of a mix of its axes' squares, by that angle's sine squared.
        let (share, thin) = (room / girth.width, CHEST * CHEST);
        let sine = ((1.0 - share * share) / (1.0 - thin)).within(0.0, 1.0).sqrt();
        let side = if self.twist == 0.0 { side } else { self.twist.signum() };
        (self.twist, self.tuck) = (side * sine.at_most(MOST_TWIST), ramp(nearest, CLOSE.0, CLOSE.1));
    }
}
