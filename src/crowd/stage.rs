//! All that stays the same through a run.

use super::Member;
use crate::bake::{ActionSet, bake, sets};
use crate::brain::Brain;
use crate::error::Result;
use crate::scene::Scene;
use crate::world::{Field, Terrain};

/// What a crowd is simulated from, and what its frames are read against. A run file stores all of it.
#[derive(Clone, Debug)]
pub struct Stage {
    pub scene: Scene,
    pub brain: Brain,
    pub set: ActionSet,
    pub field: Field,
    pub terrain: Terrain,
    /// In id order.
    pub cast: Vec<Member>,
}

impl Stage {
    /// Reads the scene's brain, and reads and bakes its clips.
    pub fn load(scene: Scene) -> Result<Self> {
        let brain = Brain::load(&scene.brain)?;
        let set = bake(&sets::load(&scene.clips)?)?;
        Ok(Self::new(scene, brain, set))
    }

    /// Raises the scene's terrain and casts its walkers.
    pub fn new(scene: Scene, brain: Brain, set: ActionSet) -> Self {
        let field = scene.field();
        let terrain = scene.terrain.terrain(field, scene.seed);
        let cast = (0..scene.agents).map(|id| Member::cast(scene.seed, id, &set)).collect();
        Self { scene, brain, set, field, terrain, cast }
    }

    /// The fastest that a walker's legs can carry it on level ground, in metres per second.
    pub fn top_speed(&self, member: &Member) -> f32 {
        self.set.top_speed() * member.scale.sqrt()
    }
}
