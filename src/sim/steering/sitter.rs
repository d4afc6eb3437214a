//! What a mind knows of sitting: its root stays before the seat, and others find it on the seat.

use crate::frame::Action;
use crate::math::{Real, Vec2};
use crate::sim::kept::SITTING_BACK;
use crate::sim::perception::{View, World};
use crate::sim::schedule::THOUGHT;
use crate::sim::tasks::{Aim, Task};

/// Seconds over which it moves back.
const SITTING_DOWN: f32 = 1.5;
/// Metres from its root within which someone keeps it from standing up.
const ROOM_TO_RISE: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sitter {
    /// The seat that its body is to be on.
    pub seat: Option<usize>,
    /// From its root to where others find it.
    pub offset: Vec2,
    /// Whether its root must stay as it is.
    pub is_rooted: bool,
}

impl Sitter {
    /// Of one who begins with this `task`, at this `yaw`.
    pub fn new(task: &Task, yaw: f32) -> Self {
        let seat = (task.aim == Aim::Sit).then(|| task.seat()).flatten();
        let offset = seat.map_or(Vec2::ZERO, |_| Vec2::from_yaw(yaw) * -SITTING_BACK);
        Self { seat, offset, is_rooted: seat.is_some() }
    }

    /// Takes stock at a thought. `action` is its body's.
    pub fn update(&mut self, world: World, view: &View, task: &Task, action: Action) {
        let place = view.own.root.place;
        if task.aim == Aim::Sit {
            let back = (self.offset.length() + SITTING_BACK * THOUGHT / SITTING_DOWN).at_most(SITTING_BACK);
            (self.seat, self.offset) = (task.seat(), view.own.me.heading * -back);
        } else if self.seat.is_some() {
            let mut others =
                view.others(world, view.courtesy).flat_map(|(_, other)| [other.position, other.end()]);
            if others.all(|other| (other - place.position).length() > ROOM_TO_RISE) {
                (self.seat, self.offset) = (None, Vec2::ZERO);
            }
        }
        self.is_rooted = self.seat.is_some() || action == Action::Sit;
    }
}
