//! What a walker makes of a wish before and after avoidance, so that it neither creeps, flickers nor stays blocked.

use super::avoid::{Intent, SLIDE};
use super::right_of_way::RightOfWay;
use crate::brain::Senses;
use crate::math::{Real, Vec2};
use crate::sim::perception::{View, World};
use crate::sim::root::{Command, Root};
use crate::sim::schedule::THOUGHT;

/// Slower than this, in metres per second, is creeping, which no gait can show.
const CREEP: f32 = 0.1;
/// The share of its pace that it takes to set off again, so that a queue moves up in whole steps.
const SETTING_OFF: f32 = 0.17;
/// A turn on the spot that is slower than this, in radians per second, is not worth a step.
const FIDGET: f32 = 0.35;
/// What it takes to begin one.
const FIRST_TURN: f32 = 0.7;
/// The least seconds that a halt lasts.
const PAUSE: f32 = 0.25;
/// Seconds that a blocked walker waits before it turns away, and the radians per second at which it does.
const BLOCKED: f32 = 1.5;
const TURNING_AWAY: f32 = 1.2;
/// Half of the radians per second at which it reckons to turn in to a goal. Any faster walk would circle it.
const HOMING: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default)]
pub struct CommandFilter {
    pub right_of_way: RightOfWay,
    /// Seconds until it may move off again.
    pause: f32,
    /// Seconds for which it has wished to move and could not.
    blocked: f32,
}

impl CommandFilter {
    /// What it means to do about a `wish`. None is a wish to stand.
    pub fn intend(&mut self, world: World, view: &View, senses: &Senses, wish: Option<Command>) -> Intent {
        self.right_of_way.update(world, view, senses, wish.is_some());
        let mut wish = wish.unwrap_or_default();
        let homing = view.lead.map_or(f32::MAX, |lead| {
            HOMING * lead.distance / lead.direction.dot(view.own.me.heading.left()).magnitude().at_least(1e-3)
        });
        wish.velocity = wish.velocity.capped(view.own.top_speed.at_most(homing.at_least(SLIDE)));
        if self.is_first() {
            wish.velocity = wish.velocity.normalized() * wish.velocity.length().at_least(SLIDE);
        }
        if let Some(aside) = self.right_of_way.aside() {
            wish.velocity = aside.seen_along(view.own.me.heading) * Root::SIDESTEP_SPEED;
        } else if self.blocked > BLOCKED {
            let towards =
                view.lead.map_or(senses.open_side, |_| senses.opening.to_radians().within(-1.0, 1.0));
            wish.turn_rate = TURNING_AWAY * towards;
        }
        Intent { wish, berth: self.right_of_way.berth(&view.habits) }
    }

    /// Its command, given the `safe` part of its `wish` and the `speed` that its legs would make of that.
    pub fn settle(&mut self, view: &View, wish: Command, safe: Command, speed: f32) -> Command {
        let (root, halted) = (&view.own.root, view.own.root.goal_velocity.is_zero());
        // A brain that only steps back or aside can never reach a share of a brisk pace.
        let only_steps = self.right_of_way.aside().is_none() && wish.velocity.z <= 0.0;
        let pace = view.own.pace.at_most(if only_steps { 1.0 } else { view.own.top_speed });
        let setting_off = if self.is_first() { CREEP } else { (SETTING_OFF * pace).at_least(CREEP) };
        let has_way = speed >= if halted { setting_off } else { CREEP };
        self.pause = if halted { (self.pause - THOUGHT).at_least(0.0) } else { PAUSE };
        self.blocked =
            if has_way || wish.velocity.length() < setting_off { 0.0 } else { self.blocked + THOUGHT };
        if has_way && !(halted && self.pause > 0.0) {
            return safe;
        }
        let least_turn = if root.goal_turn_rate == 0.0 { FIRST_TURN } else { FIDGET };
        Command {
            velocity: Vec2::ZERO,
            turn_rate: safe.turn_rate.magnitude().if_below(least_turn, 0.0, safe.turn_rate),
        }
    }

    /// Everyone else in a knot waits for its first, who must therefore take any step that it can.
    fn is_first(&self) -> bool {
        self.right_of_way.claim.urge().is_some()
    }
}
