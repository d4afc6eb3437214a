//! What a gait follows in one tick.

use super::catalogue::{Catalogue, ClipFacts, SetFacts};
use super::guide::Guide;
use crate::anim::Ground;
use crate::math::{Lanes, Real, Vec2};
use crate::sim::root::Root;
use crate::stage::Stage;
use crate::world::Terrain;

/// What a gait follows in one tick.
#[derive(Clone, Copy)]
pub struct Walker<'a, R = f32> {
    pub catalogue: &'a Catalogue,
    pub terrain: &'a Terrain,
    pub set: SetFacts<R>,
    pub scale: R,
    pub root: Root<R>,
    /// The slope straight ahead.
    pub uphill: R,
    pub guide: Option<&'a Guide<R>>,
}

impl<'a, R: Real> Walker<'a, R> {
    #[inline(always)]
    pub fn new(stage: &'a Stage, catalogue: &'a Catalogue, set: R, scale: R, root: Root<R>) -> Self {
        let (terrain, set) = (&stage.terrain, SetFacts::look_up(&catalogue.sets, set));
        Self {
            catalogue,
            terrain,
            set,
            scale,
            root,
            guide: None,
            uphill: root.slope.dot(Vec2::from_yaw(root.place.yaw)),
        }
    }

    /// The ground that its pelvis follows.
    #[inline(always)]
    pub fn floor(&self, at: Vec2<R>) -> R {
        match self.guide {
            Some(guide) => guide.floor.height(at),
            None => self.terrain.height(at),
        }
    }

    /// The ground that its free foot is to land on.
    #[inline(always)]
    pub fn landing(&self, at: Vec2<R>) -> R {
        match self.guide {
            Some(guide) => guide.landing.height(at),
            None => self.terrain.height(at),
        }
    }

    /// One of its own set's.
    #[inline(always)]
    pub fn clip(&self, index: R) -> ClipFacts<R> {
        ClipFacts::look_up(&self.catalogue.clips, self.set.first_clip + index)
    }
}
