//! The sizes that the shaders and the processor agree on.

use crate::bake::mannequin::Detail;
use crate::render::shadow::MAPS;

/// The camera's pass, then each shadow map's.
pub const PASSES: usize = 1 + MAPS;

pub const LEVELS: usize = Detail::ALL.len();

/// Walkers whom one thread of `lists.wgsl` goes through.
pub const BLOCK: usize = 256;

/// `Entry` in that shader.
pub type Entry = [u32; 2];
