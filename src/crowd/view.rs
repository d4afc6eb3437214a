//! What one walker has before it when it thinks.

use super::neighbours::{Neighbours, Presence};
use super::{Aim, Errand, Member, Root, Stage};
use crate::math::Vec2;
use crate::world::{Gap, Lead, Segment};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub stage: &'a Stage,
    pub member: &'a Member,
    pub root: &'a Root,
    /// The way to its goal, while it is bound for one.
    pub lead: Option<Lead>,
    /// Which of the stage's routes that way is, if any.
    pub route: Option<usize>,
    /// Itself, as others see it.
    pub me: &'a Presence,
    pub neighbours: &'a Neighbours,
}

impl<'a> View<'a> {
    pub fn new(
        stage: &'a Stage,
        errand: &Errand,
        root: &'a Root,
        me: &'a Presence,
        neighbours: &'a Neighbours,
    ) -> Self {
        // One who is in its goal walks on until its errand notices.
        let onwards = |lead: Lead| {
            if lead.direction == Vec2::ZERO { Lead { direction: me.heading, ..lead } } else { lead }
        };
        let lead = errand.aim.lead(stage, me.position).map(onwards);
        let route = if let Aim::Goal(goal) = errand.aim { Some(goal) } else { None };
        Self { stage, member: stage.member(errand.id), root, lead, route, me, neighbours }
    }

    /// Everyone else within `reach`.
    pub fn others(&self, reach: f32) -> impl Iterator<Item = &Presence> {
        self.neighbours.around(self.me.position, reach).filter(|other| other.id != self.me.id)
    }

    /// The obstacles' surfaces and the field's edges within `reach`, and the gap to each.
    pub fn surfaces(&self, reach: f32) -> impl Iterator<Item = (Segment, Gap)> {
        let (at, field) = (self.me.position, self.stage.field);
        let corners = field.corners();
        let edges = (0..if field.clearance(at) < reach { 4 } else { 0 })
            .map(move |side| Segment { from: corners[(side + 1) % 4], to: corners[side], radius: 0.0 })
            .map(move |edge| (edge, edge.gap(at)))
            .filter(move |(_, gap)| gap.distance < reach);
        self.stage.obstacles.near(at, reach).map(|(surface, gap)| (*surface, gap)).chain(edges)
    }
}

/// `vector` in the space of someone who faces along `heading`: z is ahead and x to the left.
#[inline]
pub fn seen_along(heading: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(vector.dot(heading.left()), vector.dot(heading))
}
