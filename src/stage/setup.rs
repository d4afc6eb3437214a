//! From a scene to a scenario: its world, its routes, its cast and their starts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::member::Member;
use super::scenario::{Scenario, routes};
use super::{Goal, Script, Stage, bodies, cues, spawn};
use crate::anim::ActionSet;
use crate::brain::Brain;
use crate::error::{Error, Result};
use crate::math::{Real, Vec3};
use crate::scene::{Area, End, Named, Scene, Viewpoint, World};
use crate::world::Zone;

impl Scenario {
    /// Reads the scene's brains and characters, and reads and bakes its clips.
    pub fn load(scene: Scene) -> Result<Self> {
        let brains = scene.brains().into_iter().map(Brain::load).collect::<Result<_>>()?;
        let mut warnings = Vec::new();
        let sets = bodies::load(&scene, &mut warnings)?;
        let mut scenario = Self::new(scene, brains, sets)?;
        scenario.warnings.append(&mut warnings);
        Ok(scenario)
    }

    /// Builds the scene's world, and casts and places its walkers. `brains` and `sets` are those that
    /// [`Scene::brains`] and [`Scene::bodies`] name.
    pub fn new(scene: Scene, brains: Vec<Brain>, mut sets: Vec<ActionSet>) -> Result<Self> {
        sets.iter_mut().for_each(ActionSet::prepare);
        let World { field, terrain, obstacles, venue, floors, edges, mut warnings, doubt } = scene.world()?;
        let floors = Arc::new(floors);
        let explain = |error: Error| doubt.clone().unwrap_or(error);
        let (routes, cast) =
            (routes(&scene, field, &obstacles, &floors).map_err(explain)?, cast(&scene, &sets));
        let itineraries = |member: &Member| scene.itineraries(&scene.groups[member.group], member.index);
        let leaving = cast.iter().flat_map(itineraries).filter(|itinerary| itinerary.end == End::Leave);
        let exits: BTreeSet<usize> = leaving.filter_map(|itinerary| itinerary.goals().last()).collect();
        let storey = |zone: &Zone| {
            let (level, bounds) = (floors.level(zone), zone.region.bounds());
            let mut points =
                [bounds.centre].into_iter().chain(floors.lattice.within(bounds).map(|(_, at)| at));
            points.find_map(|at| floors.on(at, level)).map_or(0.0, |floor| floor.y)
        };
        let goal = |(index, area): (usize, &Area)| Goal {
            name: area.name.clone(),
            regions: area.regions().cloned().collect(),
            storeys: area.zones.iter().map(storey).collect(),
            is_exit: exits.contains(&index),
        };
        // A set's camera is given in the set's own heights, and is kept as any other is.
        let datum = Vec3::Y * venue.as_ref().map_or(0.0, |_| terrain.heights[0]);
        let over_ground = |own: Viewpoint| {
            let datum = if own.is_absolute { Vec3::ZERO } else { datum };
            Viewpoint { position: own.position - datum, look_at: own.look_at - datum, ..own }
        };
        let stage = Stage {
            name: scene.name.clone(),
            seed: scene.seed,
            seconds: scene.seconds,
            feet: scene.feet,
            groups: scene.groups.iter().map(|group| group.name.clone()).collect(),
            goals: scene.goals.iter().enumerate().map(goal).collect(),
            camera: scene.viewpoints()?.into_iter().map(over_ground).collect(),
            has_comings_and_goings: !exits.is_empty() || cast.iter().any(|member| member.due.is_some()),
            sets,
            props: scene.load_props(&mut warnings)?,
            field,
            terrain,
            venue,
            edges,
            offset: scene.terrain.placement.offset,
            obstacles,
            cast,
            walk_ons: 0,
            fates: Vec::new(),
            script: Script {
                scene: scene.text.clone(),
                brains: brains.iter().map(|brain| brain.source.clone()).collect(),
                directives: Vec::new(),
            },
        };
        let mut scenario = Self::assemble(Arc::new(stage), scene, brains, routes, floors).map_err(explain)?;
        scenario.limit_paces();
        scenario.check_gestures()?;
        let starts = spawn::starts(&scenario).map_err(explain)?;
        scenario.warnings.extend(warnings.iter().chain(&doubt).map(Error::to_string));
        scenario
            .stage_mut()
            .cast
            .iter_mut()
            .zip(starts)
            .for_each(|(member, start)| (member.start, member.storey) = start);
        cues::check(&scenario).map(|()| scenario)
    }

    /// Slows those who are to walk faster than their clips can, with a warning.
    fn limit_paces(&mut self) {
        let groups = self.stage.cast.chunk_by(|one, next| one.group == next.group);
        let warnings: Vec<_> =
            groups.flat_map(|group| self.borrows(group).into_iter().chain(self.too_slow(group))).collect();
        self.warnings.extend(warnings);
        let most: Vec<f32> = self.stage.cast.iter().map(|member| self.stage.top_speed(member)).collect();
        for (member, most) in self.stage_mut().cast.iter_mut().zip(most) {
            member.pace = member.pace.at_most(most);
        }
    }

    /// Refuses a brain that could ask for a clip that its walkers lack.
    fn check_gestures(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        self.stage.cast.iter().filter(|member| seen.insert((member.set, member.brain))).try_for_each(
            |member| {
                let clips = self.stage.set(member).gestures().map(|(_, clip)| clip.name.as_str());
                self.brain(member)
                    .check_gestures(clips)
                    .map_err(|error| error.in_file(&self.group(member).brain))
            },
        )
    }

    /// The warning for a `group` of whom some are to go at a speed that their actor does not.
    fn borrows(&self, group: &[Member]) -> Option<String> {
        let lacks = |member: &&Member| self.stage.set(member).borrows_at(member.pace / member.scale.sqrt());
        let first = group.iter().find(lacks)?;
        let (_, origin) = self.role(first).traits.speed?;
        let error = Error::new(format!(
            "the clips `{}` lack the `speed` of {} of the {} in group `{}`, who borrow the built-in gait",
            self.stage.set(first).name,
            group.iter().filter(lacks).count(),
            group.len(),
            self.group(first).name,
        ));
        Some(self.scene.blame(origin, error).to_string())
    }

    /// The warning for a `group` of whom some are to walk faster than their clips can.
    fn too_slow(&self, group: &[Member]) -> Option<String> {
        let slowed = || group.iter().filter(|member| member.pace > self.stage.top_speed(member) + 0.01);
        let fastest = slowed().max_by(|one, other| one.pace.total_cmp(&other.pace))?;
        let (_, origin) = self.role(fastest).traits.speed?;
        let error = Error::new(format!(
            "the clips `{}` cannot reach the `speed` of {} of the {} in group `{}`: the fastest goes at {:.2} m/s, not {:.2}",
            self.stage.set(fastest).name,
            slowed().count(),
            group.len(),
            self.group(fastest).name,
            self.stage.top_speed(fastest),
            fastest.pace,
        ));
        Some(self.scene.blame(origin, error.mend("lower it, or use clips with a faster run")).to_string())
    }
}

fn cast(scene: &Scene, sets: &[ActionSet]) -> Vec<Member> {
    let (bodies, brains) = (scene.bodies(), scene.brains());
    let names = |body: [&'_ Named; 2]| body.map(|named| named.name.clone());
    let indices: BTreeMap<_, _> = bodies.into_iter().map(names).zip(0..).collect();
    let cast = |member: Member| {
        let group = &scene.groups[member.group];
        let brain = brains.iter().position(|&brain| brain == group.brain).unwrap_or(0);
        let set = indices[&names(member.body(group))];
        Member { set, brain, ..member }.cast(scene, &sets[set])
    };
    let mut cast: Vec<Member> = Member::roster(scene).map(cast).collect();
    cast.chunk_by_mut(|one, next| one.party == next.party).for_each(Member::unite);
    cast
}
