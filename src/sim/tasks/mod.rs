//! What walkers are after, and when they come and go.

mod emitter;
mod task;

pub use self::emitter::{Emitter, RUN_UP};
pub use self::task::{Aim, Task};
