//! The cap on what `ufbx` may unpack, and its errors in our words.

use ufbx::{AllocatorOpts, ErrorType};

use crate::error::Error;
use crate::import::gltf::faults::{MAX_BYTES, too_large};

pub fn capped() -> AllocatorOpts {
    AllocatorOpts { memory_limit: MAX_BYTES, ..AllocatorOpts::default() }
}

pub fn refusal(error: ufbx::Error) -> Error {
    match error.type_ {
        ErrorType::MemoryLimit => too_large(),
        _ => Error::new(format!("this is not sound FBX: {}", error.description.to_lowercase()))
            .mend("export it again"),
    }
}
