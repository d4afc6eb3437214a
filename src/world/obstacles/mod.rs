//! What walkers must go round.

mod index;
pub mod rough;
mod tree;
mod wall;

pub use self::index::{Footprint, Obstacle, Obstacles, STOREY, Storey, Style};
pub use self::wall::Wall;
