//! What a walker notices.

mod context_steering;
mod crowd_senses;
pub mod direction_samples;
mod foreknowledge;
mod habits;
mod neighbours;
mod outsiders;
mod presence;
mod reach;
mod sense;
mod sound;
mod surface;
mod view;
mod wayfinding;

pub use self::foreknowledge::{Foreknowledge, HORIZON};
pub use self::habits::Habits;
pub use self::neighbours::Neighbours;
pub use self::outsiders::Outsider;
pub use self::presence::{Berth, Claim, Presence};
pub use self::reach::{CLOSING_TIME, QUEUE, reach};
pub use self::sense::{Outlook, Recall, sense};
pub use self::sound::{Air, Sound};
pub use self::view::{View, Views, World};
