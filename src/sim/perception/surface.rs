//! A wall, an obstacle or an edge, as one walker sees it.

use crate::math::lanewise;
use crate::world::{Gap, Segment};

lanewise! {
    pub struct Surface<R = f32> {
        pub segment: Segment<R>,
        pub gap: Gap<R>,
    }
}
