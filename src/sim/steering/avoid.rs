//! The limits on a wish that keep bodies apart and out of walls, whatever the brain.
//!
//! A root lags behind its command, but the point where it could stop moves at the commanded velocity at once,
//! and the root only ever follows that point. So it is enough that each command closes only a share of the gap
//! between such points, across a line that the two roots are already apart by. Each neighbour and surface thus
//! rules out a half-plane of velocities, and never a halt. Commands are cut short or bent: nothing is pushed.

use crate::math::{Lanes, Mask, Real, Vec2, lanewise};
use crate::sim::perception::direction_samples::Samples;
use crate::sim::perception::{Berth, CLOSING_TIME, Presence, Views, direction_samples, reach};
use crate::sim::root::{Command, Root};

/// Metres per second of a turn's sweep that are overlooked, or nobody hemmed in could turn on the spot.
const SWAY: f32 = 0.1;
/// Metres per second at which it would edge round something, so that a glancing step does not creep.
pub const SLIDE: f32 = 0.3;

lanewise! {
    /// What a walker would do, and the room that it keeps.
    pub struct Intent<R = f32> {
        pub wish: Command<R>,
        pub berth: Berth<R>,
    }
}

/// What is left of each wish of a pack once it is safe.
#[inline(always)]
pub fn safe_part<R: Real>(views: &Views<R>, intent: &Intent<R>) -> Command<R> {
    let (me, end) = (&views.own.me, views.own.me.end());
    let (mut choice, reach) = (Choice::about(intent.wish, me), reach(me, intent.wish.velocity.length()));
    let surfaces = views.lists(|view| &view.surfaces);
    for row in 0..surfaces.rows {
        let (surface, is_there) = surfaces.surfaces(row);
        let matters = is_there & surface.gap.distance.below(reach + intent.berth.margin);
        if matters.any() {
            // The line that parts them is taken where the path to its end comes nearest.
            let mut gap = surface.gap;
            for at in [me.position.mix(end, 0.5.into()), end] {
                let later = surface.segment.gap(at);
                gap = later.distance.below(gap.distance).pick(later, gap);
            }
            choice.keep_off(matters, -gap.away, (end - gap.point).dot(gap.away) - intent.berth.margin);
        }
    }
    let others = views.lists(|view| &view.near);
    for row in 0..others.rows {
        let (other, is_there) = others.walkers(row, views.world);
        let (apart, braking) = (other.position - me.position, other.braking - me.braking);
        let nearest = (-apart.dot(braking) / braking.dot(braking).at_least(1e-8)).within(0.0, 1.0);
        let towards = (apart + braking * nearest).normalized();
        let spacing = intent.berth.spacing(me, &other, towards);
        let matters = is_there & apart.length().below(reach + spacing + other.braking.length());
        if matters.any() {
            choice.keep_off(matters, towards, (apart + braking).dot(towards) - spacing);
        }
    }
    choice.nearest()
}

/// The velocities that are left to a walker, in its own space: the most speed in each direction of a fan.
struct Choice<R> {
    wish: Command<R>,
    heading: Vec2<R>,
    directions: Samples<Vec2<R>>,
    speeds: Samples<R>,
    /// How fast the wished turn swings the point where it could stop, and the share of that turn that is safe.
    sweep: Vec2<R>,
    turn_share: R,
}

impl<R: Real> Choice<R> {
    #[inline(always)]
    fn about(wish: Command<R>, me: &Presence<R>) -> Self {
        let (directions, slide) =
            (direction_samples::about(wish.velocity.normalized()), wish.velocity.length().at_most(SLIDE));
        let mut speeds = Samples::zero();
        for (speed, &direction) in speeds.iter_mut().zip(&directions) {
            *speed = Root::manageable(direction, wish.velocity.dot(direction).at_least(slide));
        }
        let sweep = me.braking.seen_along(me.heading).left() * wish.turn_rate;
        Self { wish, heading: me.heading, directions, speeds, sweep, turn_share: 1.0.into() }
    }

    /// Where it `matters`, closes only a share of a `gap` that lies `towards` something in the world, and half of
    /// that with the turn. A turn away earns no credit, since the legs may not deliver it.
    #[inline(always)]
    fn keep_off(&mut self, matters: R::Mask, towards: Vec2<R>, gap: R) {
        let (towards, allowed) = (towards.seen_along(self.heading), gap.at_least(0.0) * (1.0 / CLOSING_TIME));
        let sweep = (self.sweep.dot(towards) - SWAY).at_least(0.0);
        let granted = sweep.at_most(allowed * 0.5);
        self.turn_share =
            self.turn_share.at_most((matters & sweep.above(granted)).either(granted / sweep, 1.0));
        let left = matters.either(allowed - granted + 1e-4, f32::INFINITY);
        for (speed, direction) in self.speeds.iter_mut().zip(&self.directions) {
            *speed = speed.at_most(left / direction.dot(towards).at_least(1e-6));
        }
    }

    /// The one nearest to the wish.
    #[inline(always)]
    fn nearest(&self) -> Command<R> {
        let wish = self.wish.velocity;
        let (mut best, mut least) = (Vec2::zero(), wish.dot(wish));
        for (&direction, &speed) in self.directions.iter().zip(&self.speeds) {
            let miss = direction * speed - wish;
            (best, least) =
                (miss.dot(miss).below(least).pick(direction * speed, best), miss.dot(miss).at_most(least));
        }
        Command { velocity: best, turn_rate: self.wish.turn_rate * self.turn_share }
    }
}
