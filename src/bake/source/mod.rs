//! What goes into the bake: takes, their actor, and the manifests and downloads that they come by.

pub mod actor;
mod download;
mod joints;
mod manifest;
mod store;
mod tables;
mod take;

pub use self::download::Downloader;
pub use self::joints::JointsTable;
pub use self::manifest::Manifest;
pub use self::store::{Store, checksum, file_name};
pub use self::take::{ClipSet, MAX_FRAMES, PERIODS, Part, Take};
