//! The window, which is a studio for finding a bad step or a bad rule, and for laying out a shot.
//!
//! `studio` is all that it knows and does: it takes egui's input, and says which pictures go where. `panels` draws
//! it and works it. Neither needs a display or a graphics adapter: `window` gives them both.

mod backstage;
mod colours;
mod controls;
mod editing;
mod keys;
mod layout;
mod loading;
mod notices;
mod operator;
mod overlays;
mod panels;
mod picking;
mod revising;
mod saving;
mod show;
mod studio;
#[cfg(test)]
mod tests;
mod view;
mod window;
mod wish;

pub use self::loading::Recipe;
pub use self::window::{Shown, show};
