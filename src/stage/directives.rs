//! What a program tells a live crowd between frames. A run keeps it, so that it can be simulated again.

use rand::RngExt;

use super::cast::{branch, group_seed};
use super::member::{Draw, Member};
use super::scenario::Scenario;
use super::spawn::{face, is_open};
use crate::error::{Error, Result};
use crate::math::{Real, Vec3};
use crate::scene::{End, Itinerary, Spot, Stop};
use crate::world::{Field, Route, Router};

/// Metres from the point that a walker is sent to within which it is there.
const ARRIVAL: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Directive {
    /// The next of the stage's walk-ons.
    Enter,
    Leave {
        id: u32,
    },
    Send {
        id: u32,
        to: Vec3,
    },
    /// One of the scene's events, at its own place or at another.
    Raise {
        event: usize,
        place: Option<Vec3>,
    },
    /// An outside body is all within a `radius` of the line between its `ends`.
    Move {
        body: u32,
        ends: [Vec3; 2],
        radius: f32,
    },
    Remove {
        body: u32,
    },
}

/// The walk to a point that someone was sent to.
#[derive(Clone, Debug)]
pub struct Errand {
    pub to: Vec3,
    pub itinerary: Itinerary,
}

impl Directive {
    /// In one run.
    pub const MOST: usize = 2_000_000;

    pub fn check(&self) -> Result<()> {
        let points = match self {
            Self::Send { to, .. } => std::slice::from_ref(to),
            Self::Raise { place, .. } => place.as_slice(),
            Self::Move { radius, .. } if !(0.05..=50.0).contains(radius) => {
                return Err(Error::new(format!("a body's radius is 0.05 to 50 m, not {radius}")));
            }
            Self::Move { ends, .. } => ends,
            Self::Enter | Self::Leave { .. } | Self::Remove { .. } => &[],
        };
        points.iter().try_for_each(|&point| check_point(point))
    }
}

fn check_point(point: Vec3) -> Result<()> {
    let most = 10.0 * Field::MAX_SIDE;
    if point.to_array().iter().all(|metres| metres.abs() <= most) {
        return Ok(());
    }
    Err(Error::new(format!("{:?} is no point within {most} m of the origin", point.to_array())))
}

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
