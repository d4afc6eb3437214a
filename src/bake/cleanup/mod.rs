//! Measuring and cleaning one capture as it is, on its own skeleton.

mod clean;
mod followed;
mod footwork;
mod replay;

pub use self::clean::{Cleaning, Method, clean};
pub use self::followed::Followed;
pub use self::footwork::{Foot, Trace};
