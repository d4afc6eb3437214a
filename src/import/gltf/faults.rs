//! What can be wrong with a model as a whole.

use crate::error::Error;

/// Of a file, of all the buffers that it names, and of all that is unpacked from them.
pub const MAX_BYTES: usize = 256 << 20;

pub fn too_large() -> Error {
    Error::new(format!("unpacked, it is over the limit of {} MiB", MAX_BYTES >> 20))
        .mend("decimate it, or export only the part that is needed")
}

pub fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(format!("the model is damaged: {why}")).mend("export it again")
}
