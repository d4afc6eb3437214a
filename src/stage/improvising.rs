//! What a scenario makes up for a crowd that is directed: walk-ons, and the ways to where walkers are sent.

use rand::RngExt;

use super::cast::{branch, group_seed};
use super::directives::check_point;
use super::member::{Draw, Member};
use super::scenario::{Errand, Scenario};
use super::spawn::{face, is_open};
use crate::error::{Error, Result};
use crate::math::{Real, Vec3};
use crate::scene::{End, Itinerary, Spot, Stop};
use crate::world::{Route, Router};

/// Metres from the point that a walker is sent to within which it is there.
const ARRIVAL: f32 = 0.25;

impl Scenario {
    /// The `nth` walk-on, who is drawn as the members of its `group` are, and is to start at a `point`.
    pub fn walk_on(&self, group: &str, point: Vec3, nth: u32) -> Result<Member> {
        let (stage, billed) = (&self.stage, self.stage.billed());
        let index = stage.groups.iter().position(|own| own == group);
        let index =
            index.ok_or_else(|| Error::unknown("group", group, stage.groups.iter().map(String::as_str)))?;
        let fellows = &billed[billed.partition_point(|own| own.group < index)
            ..billed.partition_point(|own| own.group <= index)];
        if fellows.is_empty() {
            return Err(Error::new(format!("the group `{group}` has nobody for a newcomer to take after"))
                .mend("give it a `count` of 1 or more"));
        }
        let (floor, id, place) =
            (self.open_floor(point)?, billed.len() as u32 + nth, fellows.len() as u32 + nth);
        let seed = branch(group_seed(&self.scene, &self.scene.groups[index]), place.into());
        let Member { set, brain, .. } =
            fellows[Draw::Clips.stream(seed).random_range(0..fellows.len() as u32) as usize];
        let member =
            Member { id, party: id, group: index, index: place, seed, set, brain, ..Member::default() };
        let member = member.cast(&self.scene, &stage.sets[set]);
        let (start, pace) = (face(self, &member, floor)?, member.pace.at_most(stage.top_speed(&member)));
        Ok(Member { start, storey: floor.y, pace, due: Some(0), ..member })
    }

    /// The errand from one floor `to` a point, and its route, if it is to be the errand with this `index`.
    pub fn errand(&self, from: Vec3, to: Vec3, index: usize) -> Result<(Errand, Route)> {
        let (to, goal) = (self.open_floor(to)?, self.scene.goals.len() + index);
        let known = self.errands.iter().position(|own| own.to == to);
        let route = match known {
            Some(known) => self.routes[self.scene.goals.len() + known].clone(),
            None => Router::new(self.stage.field, &self.stage.obstacles, &self.floors, goal + 1)?
                .route(&[Spot { at: to.flat(), y: Some(to.y) }.zone(ARRIVAL)]),
        };
        route.lead(from).ok_or_else(|| Error::new(format!("there is no way to {:?}", to.to_array())))?;
        let itinerary =
            Itinerary { stops: vec![Stop { goal: Some(goal), ..Stop::default() }], end: End::Stand };
        Ok((Errand { to, itinerary }, route))
    }

    /// The floor nearest to a `point`, if someone can stand there.
    pub fn open_floor(&self, point: Vec3) -> Result<Vec3> {
        check_point(point)?;
        let level = self.floors.level(&Spot { at: point.flat(), y: Some(point.y) }.zone(ARRIVAL));
        self.floors.on(point.flat(), level).filter(|&floor| is_open(&self.stage, floor)).ok_or_else(|| {
            Error::new(format!("nobody can stand at [{}, {}]", point.x, point.z))
                .mend("choose a point in the field, and clear of walls and obstacles")
        })
    }
}
