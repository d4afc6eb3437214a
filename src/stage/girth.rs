//! How much ground a body takes up.

use crate::anim::{ActionSet, Part};
use crate::math::{Real, Vec2, lanewise};

/// Metres from a shoulder joint to the outside of the arm, and from the middle of a trunk to its front or back.
const ARM: f32 = 0.05;
const TRUNK: f32 = 0.15;
/// No body is thinner, in metres, so that pelvises stay 0.3 m apart as they sway.
const LEAST: f32 = 0.18;
/// And none counts as larger, whatever it carries.
const MOST: f32 = 0.6;

lanewise! {
    /// An oval about the root, as metres from its middle.
    #[derive(Default)]
    pub struct Girth<R = f32> {
        pub width: R,
        pub depth: R,
    }
}

impl Girth {
    /// At the rig's own size: its shoulders, and any character's trunk and head.
    pub fn of(set: &ActionSet) -> Self {
        let shoulder = set.rig.standing()[set.rig.roles.arms[0].shoulder].position.x.magnitude();
        let vertices = set.figure.iter().flat_map(|figure| &figure.levels[0].vertices);
        let trunk =
            vertices.filter(|vertex| set.carriage.parts[usize::from(vertex.joints[0])] == Some(Part::Trunk));
        trunk.fold(Self { width: shoulder + ARM, depth: TRUNK }, |girth, vertex| Self {
            width: girth.width.at_least(vertex.position.x.magnitude()),
            depth: girth.depth.at_least(vertex.position.z.magnitude()),
        })
    }

    pub fn scaled(self, scale: f32) -> Self {
        let depth = (self.depth * scale).within(LEAST, MOST);
        Self { width: (self.width * scale).within(depth, MOST), depth }
    }
}

impl<R: Real> Girth<R> {
    /// Metres to its outline in a unit `direction`, when it faces along `heading`.
    #[inline(always)]
    pub fn towards(&self, heading: Vec2<R>, direction: Vec2<R>) -> R {
        let ahead = heading.dot(direction);
        self.width.mix(self.depth, ahead * ahead)
    }
}
