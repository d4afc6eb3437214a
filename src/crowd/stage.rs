//! All that stays the same through a run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Member, repertoire, spawn};
use crate::bake::ActionSet;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::math::Real;
use crate::rig::{Figure, LegShape};
use crate::scene::{Area, End, Group, Itinerary, Named, Role, Scene};
use crate::world::{Field, Obstacles, Route, Router, Terrain};

/// What a crowd is simulated from, and what its frames are read against. A run file stores all that cannot be
/// worked out again from the rest.
#[derive(Clone, Debug)]
pub struct Stage {
    pub scene: Scene,
    /// Groups that name the same brain, or the same clips and character, share them.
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
    /// Reads the scene's brains and characters, and reads and bakes its clips.
    pub fn load(scene: Scene) -> Result<Self> {
        let brains = scene.brains().into_iter().map(Brain::load).collect::<Result<_>>()?;
        let mut warnings = Vec::new();
        let sets = repertoire::load(&scene, &mut warnings)?;
        let mut stage = Self::new(scene, brains, sets)?;
        stage.warnings.append(&mut warnings);
        Ok(stage)
    }

    /// Builds the scene's world, and casts and places its walkers. `brains` and `sets` are those that
    /// [`Scene::brains`] and [`Scene::bodies`] name.
    pub fn new(scene: Scene, brains: Vec<Brain>, mut sets: Vec<ActionSet>) -> Result<Self> {
        sets.iter_mut().for_each(ActionSet::align_signs);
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
        let (bodies, brains) = (scene.bodies(), scene.brains());
        let names = |body: [&'_ Named; 2]| body.map(|named| named.name.clone());
        let sets: BTreeMap<_, _> = bodies.into_iter().map(names).zip(0..).collect();
        let cast = |member: Member| {
            let group = &scene.groups[member.group];
            let brain = brains.iter().position(|&brain| brain == group.brain).unwrap_or(0);
            let set = sets[&names(member.body(group))];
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
        let mut seen = BTreeSet::new();
        self.cast.iter().filter(|member| seen.insert((member.set, member.brain))).try_for_each(|member| {
            let clips = self.set(member).gestures().map(|(_, clip)| clip.name.as_str());
            self.brain(member).check_gestures(clips).map_err(|error| error.in_file(&self.group(member).brain))
        })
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

    #[inline]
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

    #[inline]
    pub fn set(&self, member: &Member) -> &ActionSet {
        &self.sets[member.set]
    }

    /// The walker's character, or none for the mannequin. Its colour is [`Look::tint`](super::Look::tint).
    pub fn figure(&self, member: &Member) -> Option<&Figure> {
        self.set(member).figure.as_deref()
    }

    /// Each character once, however many clip sets it walks with.
    pub fn figures(&self) -> Vec<&Arc<Figure>> {
        let mut seen = BTreeSet::new();
        self.sets
            .iter()
            .flat_map(|set| &set.figure)
            .filter(|figure| seen.insert(Arc::as_ptr(figure)))
            .collect()
    }

    #[inline]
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
        distinct(self.sets.iter().map(|set| set.name.as_str())).join(", ")
    }

    /// Whom the action sets come from.
    pub fn credits(&self) -> String {
        let figures = self.figures().into_iter().map(|figure| &figure.credit);
        distinct(self.sets.iter().map(|set| &set.credit).chain(figures).map(String::as_str)).join(" ")
    }
}

/// Those that are not empty, each once.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::from([""]);
    texts.filter(|text| seen.insert(text)).collect()
}
