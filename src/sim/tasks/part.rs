//! A walker's part in a scene that is directed.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use crate::scene::Facility;
use crate::stage::{Line, Post};

/// A [`Part`] that takes no memory until it is written to, since most scenes never do that.
#[derive(Clone, Debug, Default)]
pub struct LazyPart(Option<Box<Part>>);

impl LazyPart {
    pub fn is_blank(&self) -> bool {
        self.0.is_none()
    }
}

impl Deref for LazyPart {
    type Target = Part;

    fn deref(&self) -> &Part {
        static BLANK: LazyLock<Part> = LazyLock::new(Part::default);
        self.0.as_deref().unwrap_or_else(|| &BLANK)
    }
}

impl DerefMut for LazyPart {
    fn deref_mut(&mut self) -> &mut Part {
        self.0.get_or_insert_default()
    }
}

/// What a task needs only in a scene that is directed.
#[derive(Clone, Debug, Default)]
pub struct Part {
    pub event: Option<usize>,
    pub errand: Option<usize>,
    /// Whether another leads its party.
    pub follows: bool,
    /// Of its stop, and what it has there.
    pub facility: Option<Facility>,
    pub turn: Option<Turn>,
    pub seat: Option<usize>,
    /// The seat that it has left, until it is clear of it.
    pub vacated: Option<usize>,
    /// The most seconds until its wait begins, and those since.
    pub settling: f32,
    pub waited: f32,
    /// A bit for each event that it has done with.
    pub past: u64,
    pub alarm: Option<Alarm>,
    /// The pace that its mark takes, or 0 while it is too early to set off.
    pub marking: f32,
    /// Of the crowd that its party has lately been in.
    pub density: f32,
}

/// Where someone is in a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Desk(usize),
    Place(usize),
}

impl Turn {
    pub fn post(self, line: &Line) -> Post {
        match self {
            Self::Desk(desk) => line.desks[desk],
            Self::Place(place) => line.places[place],
        }
    }
}

/// The last event that has reached a walker.
#[derive(Clone, Copy, Debug)]
pub struct Alarm {
    pub event: usize,
    /// Seconds since it did.
    pub age: f32,
    /// Whether the walker is still only looking.
    pub is_pending: bool,
}
