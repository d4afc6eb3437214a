//! The routes to goals.

mod march;
mod route;

pub use self::march::Lead;
pub use self::route::{Route, Router};
