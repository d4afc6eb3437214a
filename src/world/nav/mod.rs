//! The routes to goals.

mod congestion;
mod march;
mod patches;
mod route;

pub use self::congestion::{Congestion, Passer};
pub use self::march::Lead;
pub use self::route::{Flow, Route, Router};
