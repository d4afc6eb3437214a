//! What a crowd is simulated from.

use std::sync::Arc;

use rayon::prelude::*;

use super::Stage;
use super::girth::Girth;
use super::lines::Line;
use super::member::Member;
use super::seating::Seating;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::math::Vec3;
use crate::scene::{Group, Itinerary, Overrides, Queue, Role, Scene};
use crate::world::obstacles::Obstacles;
use crate::world::{Field, Floors, Route, Router};

/// A stage, and what moves the walkers on it.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub stage: Arc<Stage>,
    pub scene: Scene,
    /// Groups that name the same brain share it.
    pub brains: Vec<Brain>,
    /// To each of the scene's goals, and then for each of the errands.
    pub routes: Vec<Route>,
    pub errands: Vec<Errand>,
    pub floors: Arc<Floors>,
    /// For each of the action sets.
    pub girths: Vec<Girth>,
    pub seating: Seating,
    /// For each of the scene's queues.
    pub lines: Vec<Line>,
    /// Whether anyone has more to heed than goals and waits.
    pub is_directed: bool,
    /// Where the stage falls short of its scene.
    pub warnings: Vec<String>,
}

/// The walk to a point that someone was sent to.
#[derive(Clone, Debug)]
pub struct Errand {
    pub to: Vec3,
    pub itinerary: Itinerary,
}

impl Scenario {
    /// The scenario of a stored `stage`, as today's parsers and routes make it of its script. It reads no file.
    pub fn recall(stage: Arc<Stage>) -> Result<Self> {
        let unreadable = |what| move |error: Error| Error::new(format!("its {what} cannot be read: {error}"));
        let scene = Self::scene_of(&stage).map_err(unreadable("scene"))?;
        let brains: Result<Vec<_>> = stage.script.brains.iter().map(|text| Brain::parse(text)).collect();
        let brains = brains.map_err(unreadable("brain"))?;
        let is_cast = |(listed, member): (Member, &Member)| {
            (listed.group, listed.index, listed.party) == (member.group, member.index, member.party)
                && member.due.is_some() == scene.groups[listed.group].flow.is_some()
        };
        let has_brain = |member: &Member| member.brain < brains.len() && member.group < scene.groups.len();
        if !Member::roster(&scene).zip(&stage.cast).all(is_cast)
            || !stage.cast.iter().all(has_brain)
            || stage.goals.len() != scene.goals.len()
        {
            return Err(Error::new("its cast is not its scene's"));
        }
        let floors = stage.venue.as_ref().map(|venue| Floors::of(venue, stage.field)).transpose();
        let floors =
            Arc::new(floors.map_err(unreadable("set"))?.unwrap_or_else(|| Floors::single(stage.field)));
        let routes = routes(&scene, stage.field, &stage.obstacles, &floors).map_err(unreadable("scene"))?;
        Self::assemble(stage, scene, brains, routes, floors).map_err(unreadable("scene"))
    }

    /// The scene that a `stage` was made from, but for the files that it names.
    pub fn scene_of(stage: &Stage) -> Result<Scene> {
        let overrides = Overrides {
            seed: Some(stage.seed),
            agents: Some(stage.billed().len() as u32),
            seconds: Some(stage.seconds),
            ..Overrides::default()
        };
        Scene::parse_as(&stage.name, &stage.script.scene)?.with(overrides)
    }

    /// With all that follows from these.
    pub(super) fn assemble(
        stage: Arc<Stage>,
        scene: Scene,
        brains: Vec<Brain>,
        routes: Vec<Route>,
        floors: Arc<Floors>,
    ) -> Result<Self> {
        let (girths, mut warnings) = (stage.sets.iter().map(Girth::of).collect(), Vec::new());
        let seating = Seating::new(&scene, &stage, &floors, &mut warnings)?;
        let line = |queue: &Queue| {
            Line::new(queue, &stage, &floors).map_err(|error| scene.blame(queue.origin, error))
        };
        let lines: Vec<Line> = scene.queues.iter().map(line).collect::<Result<_>>()?;
        let roles = scene.groups.iter().flat_map(Group::roles);
        let has_cues = roles
            .flat_map(|role| &role.itinerary.stops)
            .any(|stop| stop.at.is_some() || stop.facing.is_some() || stop.play.is_some());
        let is_directed = scene.events.len() + lines.len() + seating.all.len() > 0
            || stage.cast.iter().any(|member| member.party != member.id)
            || has_cues;
        Ok(Self {
            stage,
            scene,
            brains,
            routes,
            errands: Vec::new(),
            floors,
            girths,
            seating,
            lines,
            is_directed,
            warnings,
        })
    }

    /// Copies the stage first, if others share it.
    pub fn stage_mut(&mut self) -> &mut Stage {
        Arc::make_mut(&mut self.stage)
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

    pub fn girth(&self, member: &Member) -> Girth {
        self.girths[member.set].scaled(member.scale)
    }

    #[inline]
    pub fn brain(&self, member: &Member) -> &Brain {
        &self.brains[member.brain]
    }
}

/// To each of the goals of `scene`.
pub fn routes(
    scene: &Scene,
    field: Field,
    obstacles: &Obstacles,
    floors: &Arc<Floors>,
) -> Result<Vec<Route>> {
    let last = scene.goals.last().map(|goal| goal.origin).unwrap_or_default();
    let router =
        Router::new(field, obstacles, floors, scene.goals.len()).map_err(|error| scene.blame(last, error))?;
    Ok(scene.goals.par_iter().map(|goal| router.route(&goal.zones)).collect())
}
