//! What walkers are after, and when they come and go.

mod aim;
mod alarms;
mod directing;
mod emitter;
mod part;
mod parties;
mod progress;
mod queues;
mod seats;
mod task;
mod timing;

pub use self::aim::{Aim, Dock};
pub use self::directing::Usher;
pub use self::emitter::{Emitter, RUN_UP, has_room};
pub use self::parties::Surroundings;
pub use self::task::Task;
