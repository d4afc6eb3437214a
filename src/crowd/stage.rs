//! All that stays the same through a run.

use super::{Member, spawn};
use crate::bake::{ActionSet, bake, sets};
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::math::Real;
use crate::rig::{Figure, LegShape};
use crate::scene::{Area, End, Group, Itinerary, Role, Scene};
use crate::world::{Field, Obstacles, Route, Router, Terrain};

/// What a crowd is simulated from, and what its frames are read against. A run file stores all that cannot be
/// worked out again from the rest.
#[derive(Clone, Debug)]
pub struct Stage {
    pub scene: Scene,
    /// Groups that name the same brain or clips share them.
    pub brains: Vec<Brain>,
    pub sets: Vec<ActionSet>,
    pub field: Field,
    pub terrain: Terrain,
    pub obstacles: Obstacles,
    /// To each of the scene's goals.
    pub routes: Vec<Route>,
    /// Everyone who ever takes part, in id order.
    pub cast: Vec<Member>,
    /// Where the stage falls short of its scene.
    pub warnings: Vec<String>,
}

impl Stage {
    /// Reads the scene's brains, and reads and bakes its clips.
    pub fn load(scene: Scene) -> Result<Self> {
        let brains = scene.brains().into_iter().map(Brain::load).collect::<Result<_>>()?;
        let mut warnings = Vec::new();
        let set = |name: &str| {
            let origin =
                scene.groups.iter().find(|group| group.clips == name).and_then(|group| group.clips_origin);
            let mut set = sets::load(name)
                .map_err(|error| origin.into_iter().fold(error, |error, at| scene.blame(at, error)))?;
            warnings.append(&mut set.warnings);
            bake(&set)
        };
        let sets = scene.clip_sets().into_iter().map(set).collect::<Result<_>>()?;
        let mut stage = Self::new(scene, brains, sets)?;
        stage.warnings.append(&mut warnings);
        Ok(stage)
    }

    /// Builds the scene's world, and casts and places its walkers. `brains` and `sets` are those that
    /// [`Scene::brains`] and [`Scene::clip_sets`] name.
    pub fn new(scene: Scene, brains: Vec<Brain>, sets: Vec<ActionSet>) -> Result<Self> {
        let (field, terrain, obstacles) = scene.world()?;
        let routes = Self::route(&scene, field, &obstacles)?;
        let (cast, warnings) = Default::default();
        let mut stage = Self { scene, brains, sets, field, terrain, obstacles, routes, cast, warnings };
        stage.cast();
        stage.check_gestures()?;
        let starts = spawn::starts(&stage)?;
        stage.cast.iter_mut().zip(starts).for_each(|(member, start)| member.start = start);
        Ok(stage)
    }

    /// The routes to the goals of `scene`.
    pub fn route(scene: &Scene, field: Field, obstacles: &Obstacles) -> Result<Vec<Route>> {
        let mut router = Router::new(field, obstacles);
        let route =
            |goal: &Area| router.route(&goal.regions).map_err(|error| scene.blame(goal.origin, error));
        scene.goals.iter().map(route).collect()
    }

    fn cast(&mut self) {
        let scene = &self.scene;
        let place = |names: &[&str], name: &str| names.iter().position(|known| *known == name).unwrap_or(0);
        let (sets, brains) = (scene.clip_sets(), scene.brains());
        let parts: Vec<_> = scene
            .groups
            .iter()
            .map(|group| (place(&sets, &group.clips), place(&brains, &group.brain)))
            .collect();
        let cast = |member: Member| {
            let (set, brain) = parts[member.group];
            Member { set, brain, ..member }.cast(scene, &self.sets[set])
        };
        let mut cast: Vec<Member> = Member::roster(scene).map(cast).collect();
        self.warnings = cast
            .chunk_by(|one, next| one.group == next.group)
            .filter_map(|group| self.too_slow(group))
            .collect();
        cast.iter_mut().for_each(|member| member.pace = member.pace.at_most(self.top_speed(member)));
        self.cast = cast;
    }

    /// Refuses a brain that could ask for a clip that its walkers lack.
    fn check_gestures(&self) -> Result<()> {
        self.cast.chunk_by(|one, next| one.group == next.group).map(|group| &group[0]).try_for_each(
            |member| {
                let clips = self.set(member).gestures().map(|(_, clip)| clip.name.as_str());
                self.brain(member)
                    .check_gestures(clips)
                    .map_err(|error| error.in_file(&self.group(member).brain))
            },
        )
    }

    /// The warning for a `group` of whom some are to walk faster than their clips can.
    fn too_slow(&self, group: &[Member]) -> Option<String> {
        let slowed = || group.iter().filter(|member| member.pace > self.top_speed(member) + 0.01);
        let fastest = slowed().max_by(|one, other| one.pace.total_cmp(&other.pace))?;
        let (_, origin) = self.role(fastest).traits.speed?;
        let error = Error::new(format!(
            "the clips `{}` cannot reach the `speed` of {} of the {} in group `{}`: the fastest walks at {:.2} m/s, not {:.2}",
            self.set(fastest).name,
            slowed().count(),
            group.len(),
            self.group(fastest).name,
            self.top_speed(fastest),
            fastest.pace,
        ));
        Some(self.scene.blame(origin, error.mend("lower it, or use clips with a faster walk")).to_string())
    }

    pub fn member(&self, id: u32) -> &Member {
        &self.cast[id as usize]
    }

    pub fn group(&self, member: &Member) -> &Group {
        &self.scene.groups[member.group]
    }

    pub fn role(&self, member: &Member) -> &Role {
        self.group(member).role(member.index)
    }

    pub fn itinerary(&self, member: &Member) -> &Itinerary {
        &self.role(member).itinerary
    }

    pub fn set(&self, member: &Member) -> &ActionSet {
        &self.sets[member.set]
    }

    /// The walker's character, or none for the mannequin. Its colour is [`Look::tint`](super::Look::tint).
    pub fn figure(&self, member: &Member) -> Option<&Figure> {
        self.set(member).figure.as_deref()
    }

    pub fn brain(&self, member: &Member) -> &Brain {
        &self.brains[member.brain]
    }

    pub fn leg(&self, member: &Member) -> LegShape {
        self.set(member).rig.leg.scaled(member.scale)
    }

    /// The fastest that a walker's legs can carry it on level ground, in metres per second.
    pub fn top_speed(&self, member: &Member) -> f32 {
        self.set(member).top_speed() * member.scale.sqrt()
    }

    /// Whether some frames may show other walkers than the rest.
    pub fn has_comings_and_goings(&self) -> bool {
        self.cast.iter().any(|member| member.due.is_some() || self.itinerary(member).end == End::Leave)
    }

    /// For titles and reports.
    pub fn set_names(&self) -> String {
        self.sets.iter().map(|set| set.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Whom the action sets come from.
    pub fn credits(&self) -> String {
        let mut credits: Vec<&str> = self.sets.iter().map(|set| set.credit.as_str()).collect();
        credits.retain(|credit| !credit.is_empty());
        credits.dedup();
        credits.join(" ")
    }
}
