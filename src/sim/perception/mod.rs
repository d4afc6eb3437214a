//! What a walker notices.

mod context_steering;
mod crowd_senses;
pub mod direction_samples;
mod neighbours;
mod presence;
mod reach;
mod sense;
mod sound;
mod view;

pub use self::neighbours::Neighbours;
pub use self::presence::{Claim, Presence};
pub use self::reach::{CLOSING_TIME, QUEUE, SPACING, reach};
pub use self::sense::{Berth, Outlook, sense, sight};
pub use self::sound::{Air, Sound};
pub use self::view::{View, Views, World};
