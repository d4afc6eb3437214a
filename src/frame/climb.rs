//! What a record adds on ground with edges.

use crate::anim::feet::Foothold;
use crate::math::lanewise;

lanewise! {
    /// The heights of a walker's path. On smooth ground they follow from the terrain instead, and these are zero.
    #[derive(Default)]
    pub struct Climb<R = f32> {
        /// The level that its clips take for the ground: the pelvis's own path.
        pub floor: R,
        pub feet: [Foothold<R>; 2],
    }
}
