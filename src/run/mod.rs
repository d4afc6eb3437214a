//! Where frames come from, and the file that keeps them. `docs/runs.md` describes the format.

mod chunk;
mod hash;
mod numbers;
mod reader;
mod recorder;
mod reel;
mod section;
mod source;
mod stored_figure;
mod stored_ground;
mod stored_set;
mod stored_stage;
mod table;
mod verify;

pub use hash::{Hash, Hasher};
pub use reader::is_run;
pub use recorder::{Recorder, Recording};
pub use reel::Reel;
pub use source::{Lifetime, Source};
pub use verify::verify;

/// The version of Surefoot that this is.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
