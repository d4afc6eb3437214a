//! What a record keeps of a walker's mind, so that a later take can follow its path or carry on from it.

use crate::math::{Vec2, Vec3, whole};

/// As of its last thought.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// The goals of its root, and that root's inertia and storey.
    pub velocity: Vec2,
    pub turn_rate: f32,
    pub inertia: f32,
    pub storey: f32,
    /// One more than the clip that it asks for, or 0. It is negative for the upper body.
    pub gesture: f32,
    pub progress: Progress,
}

/// How far it has got with what it was told.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// How many stops it has set out for.
    pub stops: usize,
    /// One more than the second of the event that gave it those stops, or 0 if they are its own.
    pub event: f32,
    /// One more than the second at which its wait ends: negative if that is never, and 0 if it is not waiting.
    pub until: f32,
    /// Metres per second, or 0 if it has its own.
    pub pace: f32,
    pub booking: Booking,
    /// What it has booked: the edge of a seat, or a place in a queue.
    pub post: Vec3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Booking {
    #[default]
    None,
    Queue,
    Seat,
    /// It is on that seat, or getting on to it.
    Seated,
}

whole!(Booking);

impl Booking {
    pub const ALL: [Self; 4] = [Self::None, Self::Queue, Self::Seat, Self::Seated];
}

impl Intent {
    /// The clip that it asks for, and whether that is for the upper body.
    pub fn asked(&self) -> Option<(usize, bool)> {
        Some(((self.gesture.abs() as usize).checked_sub(1)?, self.gesture < 0.0))
    }

    /// The edge of the seat that it is to be on.
    pub fn seat(&self) -> Option<Vec3> {
        (self.progress.booking == Booking::Seated).then_some(self.progress.post)
    }
}
