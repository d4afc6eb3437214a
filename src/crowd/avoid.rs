//! The limits on a wish that keep bodies apart and in the field, whatever the brain.
//!
//! A walker owns the path from where it is to where it could stop. The far end of that path moves at the
//! commanded velocity, with no lag, so it is enough that each command closes only a share of the gap between
//! that path and anyone else's. Commands are only ever cut short: nothing is pushed.

use super::Root;
use super::mind::{THOUGHT, Wish};
use super::neighbours::Presence;
use super::sense::View;
use crate::math::{Real, Vec2};

/// The metres that walkers keep between their roots.
pub const SPACING: f32 = 0.56;
/// The metres that they keep from the edge.
pub const EDGE_MARGIN: f32 = 0.4;
/// The least seconds in which a walker may close a gap. Two who close it from both sides, each a thought
/// late, must not overshoot.
const CLOSING_TIME: f32 = 4.0 * THOUGHT;
/// The same for one who has halted: it is not worth setting off only to halt again.
const CLEAR_START: f32 = 1.2;
/// Metres per second of a turn's sweep that are overlooked, or nobody hemmed in could turn on the spot.
const SWAY: f32 = 0.03;
/// Slower than this, in metres per second, is creeping, which no gait can show.
const CREEP: f32 = 0.15;
/// A walker who is held to less than this waits instead; to set off it needs half as much again.
const SHUFFLE: f32 = 0.3;
/// A turn on the spot that is slower than this, in radians per second, is not worth a step.
const FIDGET: f32 = 0.35;
/// The least seconds that a halt lasts.
const PAUSE: f32 = 0.8;
/// Seconds that a blocked walker waits before it turns away, and the radians per second at which it does.
const PATIENCE: f32 = 1.5;
const TURNING_AWAY: f32 = 1.2;

/// What avoidance remembers of a walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caution {
    /// Seconds until it may move off again.
    pause: f32,
    /// Seconds for which it has wished to move and could not.
    blocked: f32,
}

impl Caution {
    /// What is left of `wish` once it is safe, and neither creeps nor flickers.
    pub fn limit(&mut self, view: &View, mut wish: Wish, open_side: f32) -> Wish {
        wish.velocity = wish.velocity.capped(view.stage.top_speed(view.member));
        if self.blocked > PATIENCE {
            wish.turn_rate = TURNING_AWAY * open_side;
        }
        let halted = view.root.goal_velocity == Vec2::ZERO;
        let safe = safe_part(view, wish, if halted { CLEAR_START } else { CLOSING_TIME });
        // Slopes and curves take a further share of the speed.
        let mut trial = *view.root;
        safe.steer(&mut trial, view.stage, view.member);
        let wanted = wish.velocity.length();
        let worthwhile = wanted.at_most(if halted { 1.5 * SHUFFLE } else { SHUFFLE });
        let has_way = safe.velocity.length() >= worthwhile && trial.goal_velocity.length() >= CREEP;
        self.pause = if halted { (self.pause - THOUGHT).at_least(0.0) } else { PAUSE };
        self.blocked = if has_way || wanted < CREEP { 0.0 } else { self.blocked + THOUGHT };
        if has_way && !(halted && self.pause > 0.0) {
            return safe;
        }
        let least_turn = if view.root.goal_turn_rate == 0.0 { 1.5 * FIDGET } else { FIDGET };
        Wish {
            velocity: Vec2::ZERO,
            turn_rate: safe.turn_rate.magnitude().if_below(least_turn, 0.0, safe.turn_rate),
        }
    }
}

/// Walking, sidestepping and turning each move the end of the path. Those that move it towards an obstacle
/// are cut. Those that move it away earn no credit, since the legs may not deliver them.
fn safe_part(view: &View, wish: Wish, closing_time: f32) -> Wish {
    let me = Presence::of(view.root);
    let end = me.position + me.braking;
    let parts = [
        me.heading * wish.velocity.z,
        me.heading.left() * wish.velocity.x,
        me.braking.left() * wish.turn_rate,
    ];
    let mut shares = [1.0; 3];
    let mut keep_off = |towards: Vec2, gap: f32| {
        let mut closing = parts.map(|part| part.dot(towards).at_least(0.0));
        closing[2] = (closing[2] - SWAY).at_least(0.0);
        let (total, allowed) = (closing.iter().sum::<f32>(), gap.at_least(0.0) / closing_time);
        for (share, _) in shares.iter_mut().zip(closing).filter(|(_, speed)| total > allowed && *speed > 0.0)
        {
            *share = (allowed / total).at_most(*share);
        }
    };
    for (outward, distance) in view.stage.field.sides(end) {
        keep_off(outward, distance - EDGE_MARGIN);
    }
    // Twice one's own longest path covers that of anyone taller or still speeding up.
    let top_speed = view.stage.top_speed(view.member);
    let reach = SPACING + top_speed * closing_time + 2.0 * Root::braking_distance(top_speed);
    for other in view.neighbours.around(view.slot, end, reach) {
        let along =
            (end - other.position).dot(other.braking) / other.braking.dot(other.braking).at_least(1e-8);
        let apart = other.position + other.braking * along.within(0.0, 1.0) - end;
        keep_off(apart.normalized(), apart.length() - SPACING);
    }
    Wish {
        velocity: Vec2::new(wish.velocity.x * shares[1], wish.velocity.z * shares[0]),
        turn_rate: wish.turn_rate * shares[2],
    }
}
