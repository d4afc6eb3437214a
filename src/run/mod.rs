//! Where frames come from, and the file that keeps them. `docs/runs.md` describes the format.

mod checks;
mod container;
mod contents;
mod reader;
mod recorder;
mod reel;
mod retake;
mod source;
mod v1;
mod v2;
mod verify;

pub use self::container::Hash;
pub use self::reader::is_run;
pub use self::recorder::{Recorder, Recording};
pub use self::reel::Reel;
pub use self::retake::Report;
pub use self::source::{Lifetime, Source};
pub use self::verify::{Verdict, verify};
