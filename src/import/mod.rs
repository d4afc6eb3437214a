//! Other programs' files, from bytes to plain data: captures, models, ground, sets and images.

mod acclaim;
mod animation;
mod bvh;
mod capture;
mod channel;
pub mod gltf;
pub mod ground;
mod image;
mod palette;
mod recordings;
#[cfg(test)]
pub mod samples;
pub mod set;
mod starts;
mod words;

pub use self::acclaim::{Asf, parse_amc, read_asf};
pub use self::bvh::{BvhWriter, parse_bvh, read_bvh};
pub use self::capture::{Capture, MAX_FILE_BYTES, Recording, check_size};
pub use self::image::decode_texture;
pub use self::recordings::{asf_beside, extension, files_in, read_as_bvh, read_file};

pub use self::animation::{CameraKey, read_animations, read_camera};
pub use self::palette::Palette;
pub use self::starts::{Start, parse_starts};
