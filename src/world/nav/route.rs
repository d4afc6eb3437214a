//! The way to a goal from everywhere: a flow field round obstacles, and a straight line where there are none.

use std::sync::Arc;

use rayon::prelude::*;

use super::march::{Lead, Signpost, march};
use super::patches::Patches;
use crate::error::{Error, Result};
use crate::math::{Real, Vec2, Vec3};
use crate::world::field::Field;
use crate::world::obstacles::Obstacles;
use crate::world::region::Region;
use crate::world::segment::Segment;
use crate::world::venue::{Floors, Level, Zone};

/// Metres from a corner within which cutting closer to it gains nothing: a shoulder and a little more.
const BERTH: f32 = 0.3;
/// Metres that a walker pressed against a wall looks for a point with room.
const RESCUE: f32 = 0.5;
/// The cosine beyond which two neighbouring directions are different ways round something.
const PARTING: f32 = 0.7;
/// What a metre of stairs counts for: people cross them at about half their pace.
const STAIRS: f32 = 2.0;
/// Metres up or down within which a walker is on the floor of its goal.
const ON_ITS_FLOOR: f32 = 0.6;
/// Metres by which a goal may lie within the wall that it is drawn against.
const FLUSH: f32 = 0.02;
/// Over all the routes of a scene, at eight bytes each.
const MAX_POINTS: usize = 1 << 26;

/// Makes the routes of one scene.
pub struct Router<'a> {
    field: Field,
    obstacles: &'a Obstacles,
    floors: &'a Arc<Floors>,
    /// What a metre counts for at each point, and the coarse copy. None where every way is straight.
    tolls: Option<(Vec<f32>, Arc<Patches>)>,
}

impl<'a> Router<'a> {
    /// Fails if so many `routes` would not fit in memory.
    pub fn new(
        field: Field,
        obstacles: &'a Obstacles,
        floors: &'a Arc<Floors>,
        routes: usize,
    ) -> Result<Self> {
        if obstacles.is_empty() || routes == 0 {
            return Ok(Self { field, obstacles, floors, tolls: None });
        }
        let affordable = MAX_POINTS / floors.count();
        if routes > affordable {
            let Vec2 { x, z } = field.half_size * 2.0;
            return Err(Error::new(format!(
                "a field of {x:.0} by {z:.0} m with obstacles has room for routes to {affordable} goals"
            ))
            .mend("use fewer goals or a smaller field"));
        }
        let stairs = |node: usize| if floors.is_on_stairs(node) { STAIRS } else { 1.0 };
        let tolls: Vec<f32> = (0..floors.count())
            .into_par_iter()
            .map(|node| toll(field, obstacles, floors.place(node)) * stairs(node))
            .collect();
        let patches = Arc::new(Patches::new(floors, &tolls));
        Ok(Self { field, obstacles, floors, tolls: Some((tolls, patches)) })
    }

    /// To whichever of `goals` is the shortest walk away. Whether one can be reached depends on the start, which
    /// [`Route::lead`] tells.
    pub fn route(&self, goals: &[Zone]) -> Route {
        let (floors, lattice) = (self.floors, self.floors.lattice);
        let goals = goals.iter().filter(|goal| goal.region.bounds().meets(&self.field));
        let goals: Vec<_> = goals.map(|goal| (goal.region.clone(), floors.level(goal))).collect();
        let Some((tolls, patches)) = &self.tolls else { return Route { goals, flow: None } };
        let touch = Route::BODY + lattice.spacing;
        let touching = goals.iter().flat_map(|(goal, level)| {
            lattice.within(goal.bounds().grown(touch)).filter_map(move |(cell, point)| {
                let (lead, node) = (straight(goal, point), floors.node_on(cell, *level)?);
                let is_walled_off = || {
                    let end = point + lead.direction * (lead.distance - FLUSH);
                    lead.distance > FLUSH && self.obstacles.on(floors.place(node).y).crosses(point, end)
                };
                (lead.distance <= touch && !is_walled_off()).then_some((node, lead))
            })
        });
        let seeds: Vec<_> = touching.collect();
        let mut ends: Vec<_> =
            seeds.iter().filter_map(|&(node, lead)| Some((patches.of(node)?, lead))).collect();
        ends.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.distance.total_cmp(&other.1.distance)));
        ends.dedup_by_key(|(patch, _)| *patch);
        let posts =
            march(|node, heading| floors.beside(node, heading), lattice.spacing, tolls, seeds.into_iter());
        let coarse = patches.march(&patches.tolls, &ends);
        Route {
            goals,
            flow: Some(Flow { floors: floors.clone(), posts, patches: patches.clone(), coarse, ends }),
        }
    }
}

/// Near a corner the toll is in inverse proportion to the radius, so no arc round it counts for less than the one
/// at its berth. Nothing else takes a toll: a wider berth would draw both sides of a door into one lane down the
/// middle, and a toll beside flat walls would do the same to a corridor.
fn toll(field: Field, obstacles: &Obstacles, at: Vec3) -> f32 {
    let (obstacles, at) = (obstacles.on(at.y), at.flat());
    if field.clearance(at).at_most(obstacles.clearance(at, Route::BODY)) < Route::BODY - 1e-3 {
        return f32::INFINITY;
    }
    let round =
        |corner: &Segment| (corner.radius + BERTH) / (at - corner.from).length().at_least(Route::BODY);
    obstacles.corners_near(at, BERTH).map(round).fold(1.0, Real::at_least)
}

fn straight(goal: &Region, at: Vec2) -> Lead {
    let offset = goal.nearest(at) - at;
    Lead { distance: offset.length(), direction: offset.normalized() }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    goals: Vec<(Region, Level)>,
    pub flow: Option<Flow>,
}

impl Route {
    /// The radius, in metres, of the body that routes leave room for.
    pub const BODY: f32 = 0.2;

    /// Whether `at` is in a goal.
    pub fn has_arrived(&self, at: Vec3) -> bool {
        self.reached(at).is_some()
    }

    /// The goal that `at` is in, and its level.
    pub fn reached(&self, at: Vec3) -> Option<&(Region, Level)> {
        let is_on = |level: Level| {
            self.flow.as_ref().is_none_or(|flow| {
                flow.floors
                    .on(at.flat(), level)
                    .is_some_and(|floor| (floor.y - at.y).magnitude() < ON_ITS_FLOOR)
            })
        };
        self.goals.iter().find(|(goal, level)| goal.contains(at.flat()) && is_on(*level))
    }

    /// None where a body has no way to any goal.
    pub fn lead(&self, at: Vec3) -> Option<Lead> {
        let direct = || {
            let leads = self.goals.iter().map(|(goal, _)| straight(goal, at.flat()));
            leads.min_by(|one, other| one.distance.total_cmp(&other.distance))
        };
        let Some(flow) = &self.flow else { return direct() };
        let lead = flow.lead(at)?;
        // The last hand's breadth is finer than the lattice.
        if lead.distance < flow.floors.lattice.spacing { direct() } else { Some(lead) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    floors: Arc<Floors>,
    posts: Vec<Signpost>,
    pub patches: Arc<Patches>,
    /// The same route over those, and where it ends.
    pub(super) coarse: Vec<Signpost>,
    pub(super) ends: Vec<(usize, Lead)>,
}

impl Flow {
    pub(super) fn patch(&self, at: Vec3) -> Option<usize> {
        self.patches.of(self.floors.node(self.floors.lattice.nearest(at.flat())?, at.y)?)
    }

    pub fn lead(&self, at: Vec3) -> Option<Lead> {
        let (lattice, height, at) = (self.floors.lattice, at.y, at.flat());
        let spacing = lattice.spacing;
        // Signposts within `reach`, each with the way to it.
        let around = |reach: f32| {
            let points = lattice.within(Field::between(at, at).grown(reach));
            points
                .filter_map(|(cell, point)| Some((self.posts[self.floors.node(cell, height)?], point - at)))
                .filter(|(post, _)| *post != Signpost::BLOCKED)
        };
        let closest = |reach: f32| around(reach).min_by(|(_, a), (_, b)| a.dot(*a).total_cmp(&b.dot(*b)));
        let (post, offset) = closest(spacing).or_else(|| closest(RESCUE))?;
        let main = post.lead()?;
        let (mut total, mut distance, mut direction) = (0.0, 0.0, Vec2::ZERO);
        for (lead, offset) in around(spacing).filter_map(|(post, offset)| Some((post.lead()?, offset))) {
            let weight = (spacing - offset.x.magnitude()) * (spacing - offset.z.magnitude());
            total += weight;
            distance += weight * lead.distance;
            // The mean of two ways round an obstacle would lead straight into it.
            if lead.direction.dot(main.direction) > PARTING {
                direction += lead.direction * weight;
            }
        }
        Some(if total > 1e-6 {
            Lead { distance: distance / total, direction: direction.normalized() }
        } else {
            let direction = (main.direction + offset / RESCUE).normalized();
            Lead { distance: main.distance + offset.length(), direction }
        })
    }
}
