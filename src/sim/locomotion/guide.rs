//! What a gait is told of ground that has edges, in place of looking at the terrain.

use crate::anim::Plane;
use crate::math::lanewise;

lanewise! {
    #[derive(Default)]
    pub struct Guide<R = f32> {
        /// The ground of the supporting foot, and where the free foot is to land.
        pub floor: Plane<R>,
        pub landing: Plane<R>,
        /// Steps per second that bring the body to a planned step on time. It is 0 if the step is not planned.
        pub cadence: R,
        /// The weight of the stair gait, negative for going down.
        pub stairs: R,
    }
}
