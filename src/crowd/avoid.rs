//! The limits on a wish that keep bodies apart and out of walls, whatever the brain.
//!
//! A root lags behind its command, but the point where it could stop moves at the commanded velocity at once,
//! and the root only ever follows that point. So it is enough that each command closes only a share of the gap
//! between such points, across a line that the two roots are already apart by. Each neighbour and surface thus
//! rules out a half-plane of velocities, and never a halt. Commands are cut short or bent: nothing is pushed.

use super::Root;
use super::fan::{self, Fan};
use super::manners::Manners;
use super::mind::{THOUGHT, Wish};
use super::view::{View, seen_along};
use crate::brain::Senses;
use crate::math::{Real, Vec2};

/// The least seconds in which a walker may close a gap. Two who close it from both sides, each a thought
/// late, must not overshoot.
const CLOSING_TIME: f32 = 2.0 * THOUGHT;
/// Metres per second of a turn's sweep that are overlooked, or nobody hemmed in could turn on the spot.
const SWAY: f32 = 0.03;
/// Slower than this, in metres per second, is creeping, which no gait can show.
pub const CREEP: f32 = 0.1;
/// The share of its pace that it takes to set off again, so that a queue moves up in whole steps.
const SETTING_OFF: f32 = 0.2;
/// A turn on the spot that is slower than this, in radians per second, is not worth a step.
const FIDGET: f32 = 0.35;
/// What it takes to begin one.
const FIRST_TURN: f32 = 0.7;
/// Metres per second at which it would edge round something, so that a glancing step does not creep.
const SLIDE: f32 = 0.3;
/// The least seconds that a halt lasts.
const PAUSE: f32 = 0.45;
/// Seconds that a blocked walker waits before it turns away, and the radians per second at which it does.
const BLOCKED: f32 = 1.5;
const TURNING_AWAY: f32 = 1.2;

/// What avoidance remembers of a walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caution {
    pub manners: Manners,
    /// Seconds until it may move off again.
    pause: f32,
    /// Seconds for which it has wished to move and could not.
    blocked: f32,
}

impl Caution {
    /// What is left of `wish` once it is safe, and neither creeps nor flickers. None is a wish to stand.
    pub fn limit(&mut self, view: &View, senses: &Senses, wish: Option<Wish>) -> Wish {
        let aside = self.manners.update(view, senses, wish.is_some());
        let mut wish = wish.unwrap_or_default();
        wish.velocity = wish.velocity.capped(view.stage.top_speed(view.member));
        // Everyone else in a knot waits for its first, who must therefore take any step that it can.
        let is_first = self.manners.claim.urge != Vec2::ZERO;
        if is_first {
            wish.velocity = wish.velocity.normalized() * wish.velocity.length().at_least(SLIDE);
        }
        if let Some(aside) = aside {
            wish.velocity = seen_along(view.me.heading, aside) * Root::SIDESTEP_SPEED;
        } else if self.blocked > BLOCKED {
            let towards =
                view.lead.map_or(senses.open_side, |_| senses.opening.to_radians().within(-1.0, 1.0));
            wish.turn_rate = TURNING_AWAY * towards;
        }
        let halted = view.root.goal_velocity == Vec2::ZERO;
        let safe = safe_part(view, &self.manners, wish);
        // Slopes and curves take a further share of the speed.
        let mut trial = *view.root;
        safe.steer(&mut trial, view.stage, view.member);
        // A brain that only steps back or aside can never reach a share of a brisk pace.
        let only_steps = aside.is_none() && wish.velocity.z <= 0.0;
        let pace = if only_steps { view.member.pace.at_most(1.0) } else { view.member.pace };
        let setting_off = if is_first { CREEP } else { (SETTING_OFF * pace).at_least(CREEP) };
        let has_way = trial.goal_velocity.length() >= if halted { setting_off } else { CREEP };
        self.pause = if halted { (self.pause - THOUGHT).at_least(0.0) } else { PAUSE };
        self.blocked =
            if has_way || wish.velocity.length() < setting_off { 0.0 } else { self.blocked + THOUGHT };
        if has_way && !(halted && self.pause > 0.0) {
            return safe;
        }
        let least_turn = if view.root.goal_turn_rate == 0.0 { FIRST_TURN } else { FIDGET };
        Wish {
            velocity: Vec2::ZERO,
            turn_rate: safe.turn_rate.magnitude().if_below(least_turn, 0.0, safe.turn_rate),
        }
    }
}

fn safe_part(view: &View, manners: &Manners, wish: Wish) -> Wish {
    if wish == Wish::default() {
        return wish;
    }
    let (me, end) = (view.me, view.me.end());
    let mut choice = Choice::about(wish, seen_along(me.heading, me.braking));
    let mut keep_off = |towards, gap: f32| {
        choice.limit(seen_along(me.heading, towards), gap.at_least(0.0) / CLOSING_TIME);
    };
    let own_reach = me.braking.length() + (wish.velocity.length() + 1.0) * CLOSING_TIME;
    for (surface, gap) in view.surfaces(own_reach + manners.margin()) {
        // The line that parts them is taken where the path to its end comes nearest.
        let gaps = [me.position.mix(end, 0.5), end].map(|at| surface.gap(at));
        let gap = gaps.into_iter().fold(gap, |a, b| if b.distance < a.distance { b } else { a });
        keep_off(-gap.away, (end - gap.point).dot(gap.away) - manners.margin());
    }
    for other in view.others(own_reach + manners.spacing() + view.neighbours.longest_braking()) {
        let (apart, braking) = (other.position - me.position, other.braking - me.braking);
        let nearest = (-apart.dot(braking) / braking.dot(braking).at_least(1e-8)).within(0.0, 1.0);
        let towards = (apart + braking * nearest).normalized();
        keep_off(towards, (apart + braking).dot(towards) - manners.spacing());
    }
    choice.nearest()
}

/// The velocities that are left to a walker, in its own space: the most speed in each direction of a fan.
struct Choice {
    wish: Wish,
    directions: Fan<Vec2>,
    speeds: Fan,
    /// How fast the wished turn swings the point where it could stop, and the share of that turn that is safe.
    sweep: Vec2,
    turn_share: f32,
}

impl Choice {
    fn about(wish: Wish, braking: Vec2) -> Self {
        let directions = fan::about(wish.velocity.normalized());
        let slide = SLIDE.at_most(wish.velocity.length());
        let speeds = directions
            .map(|direction| Root::manageable(direction, wish.velocity.dot(direction).at_least(slide)));
        Self { wish, directions, speeds, sweep: braking.left() * wish.turn_rate, turn_share: 1.0 }
    }

    /// Allows no more than `allowed` metres per second `towards` something, and half of that for the turn. A
    /// turn away earns no credit, since the legs may not deliver it.
    fn limit(&mut self, towards: Vec2, allowed: f32) {
        let sweep = (self.sweep.dot(towards) - SWAY).at_least(0.0);
        let granted = sweep.at_most(0.5 * allowed);
        if sweep > granted {
            self.turn_share = self.turn_share.at_most(granted / sweep);
        }
        for (speed, direction) in self.speeds.iter_mut().zip(self.directions) {
            *speed = speed.at_most((allowed - granted + 1e-4) / direction.dot(towards).at_least(1e-6));
        }
    }

    /// The one nearest to the wish.
    fn nearest(self) -> Wish {
        let loss = |velocity: Vec2| (velocity - self.wish.velocity).dot(velocity - self.wish.velocity);
        let left = self.directions.into_iter().zip(self.speeds).map(|(direction, speed)| direction * speed);
        let velocity = left.fold(Vec2::ZERO, |best, next| if loss(next) < loss(best) { next } else { best });
        Wish { velocity, turn_rate: self.wish.turn_rate * self.turn_share }
    }
}
