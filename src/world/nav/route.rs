//! The way to a goal from everywhere: a flow field round obstacles, and a straight line where there are none.

use rayon::prelude::*;

use super::march::{Lead, Signpost, march};
use crate::error::{Error, Result};
use crate::math::{Real, Vec2};
use crate::world::field::Field;
use crate::world::lattice::Lattice;
use crate::world::obstacles::Obstacles;
use crate::world::region::Region;
use crate::world::segment::Segment;

/// Metres from a corner within which cutting closer to it gains nothing: a shoulder and a little more.
const BERTH: f32 = 0.3;
/// Metres that a walker pressed against a wall looks for a point with room.
const RESCUE: f32 = 0.5;
/// The cosine beyond which two neighbouring directions are different ways round something.
const PARTING: f32 = 0.7;
/// Over all the routes of a scene, at eight bytes each.
const MAX_POINTS: usize = 1 << 26;

/// Makes the routes of one scene.
pub struct Router<'a> {
    field: Field,
    obstacles: &'a Obstacles,
    lattice: Lattice,
    /// What a metre counts for at each point. Worked out for the first route that needs it.
    tolls: Vec<f32>,
    routes: usize,
}

impl<'a> Router<'a> {
    pub fn new(field: Field, obstacles: &'a Obstacles) -> Self {
        Self { field, obstacles, lattice: Lattice::over(field), tolls: Vec::new(), routes: 0 }
    }

    /// To whichever of `goals` is the shortest walk away. Fails only on the limit of memory: whether a goal
    /// can be reached depends on the start, which [`Route::lead`] tells.
    pub fn route(&mut self, goals: &[Region]) -> Result<Route> {
        let (field, obstacles, lattice) = (self.field, self.obstacles, self.lattice);
        let goals: Vec<Region> = goals.iter().filter(|goal| goal.bounds().meets(&field)).cloned().collect();
        if obstacles.is_empty() {
            return Ok(Route { goals, flow: None });
        }
        self.routes += 1;
        let affordable = MAX_POINTS / lattice.count();
        if self.routes > affordable {
            let Vec2 { x, z } = field.half_size * 2.0;
            return Err(Error::new(format!(
                "a field of {x:.0} by {z:.0} m with obstacles has room for routes to {affordable} goals"
            ))
            .mend("use fewer goals or a smaller field"));
        }
        if self.tolls.is_empty() {
            let point = |index: usize| lattice.point(index % lattice.columns, index / lattice.columns);
            let points = (0..lattice.count()).into_par_iter().map(point);
            self.tolls = points.map(|at| toll(field, obstacles, at)).collect();
        }
        let seeds = goals.iter().flat_map(|goal| {
            lattice.within(goal.bounds().grown(lattice.spacing)).filter_map(move |(index, point)| {
                let lead = straight(goal, point);
                (lead.distance <= lattice.spacing.at_most(Route::BODY)).then_some((index, lead))
            })
        });
        let flow = Flow { lattice, posts: march(lattice, &self.tolls, seeds) };
        Ok(Route { goals, flow: Some(flow) })
    }
}

/// Near a corner the toll is in inverse proportion to the radius, so no arc round it counts for less than the one
/// at its berth. Nothing else takes a toll: a wider berth would draw both sides of a door into one lane down the
/// middle, and a toll beside flat walls would do the same to a corridor.
fn toll(field: Field, obstacles: &Obstacles, at: Vec2) -> f32 {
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
    goals: Vec<Region>,
    flow: Option<Flow>,
}

impl Route {
    /// The radius, in metres, of the body that routes leave room for.
    pub const BODY: f32 = 0.2;

    /// Whether `at` is in a goal.
    pub fn has_arrived(&self, at: Vec2) -> bool {
        self.goals.iter().any(|goal| goal.contains(at))
    }

    /// None where a body has no way to any goal.
    pub fn lead(&self, at: Vec2) -> Option<Lead> {
        let direct = || {
            let leads = self.goals.iter().map(|goal| straight(goal, at));
            leads.min_by(|one, other| one.distance.total_cmp(&other.distance))
        };
        let Some(flow) = &self.flow else { return direct() };
        let lead = flow.lead(at)?;
        // The last hand's breadth is finer than the lattice.
        if lead.distance < flow.lattice.spacing { direct() } else { Some(lead) }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Flow {
    lattice: Lattice,
    posts: Vec<Signpost>,
}

impl Flow {
    fn lead(&self, at: Vec2) -> Option<Lead> {
        let spacing = self.lattice.spacing;
        // Signposts within `reach`, each with the way to it.
        let around = |reach: f32| {
            let points = self.lattice.within(Field::between(at, at).grown(reach));
            points
                .map(|(index, point)| (self.posts[index], point - at))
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
