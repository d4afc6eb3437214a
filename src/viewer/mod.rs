//! The window, which is a studio for finding a bad step or a bad rule.
//!
//! [`Studio`] is all that it knows and does, and needs neither a display nor a graphics adapter: it takes egui's
//! input, and says which pictures go where. `window` gives it both.

mod backstage;
mod controls;
mod keys;
mod loading;
mod notices;
mod operator;
mod overlays;
mod panels;
mod saving;
mod show;
mod studio;
#[cfg(test)]
mod tests;
mod view;
mod window;

pub use self::loading::Recipe;
pub use self::window::{Shown, show};
