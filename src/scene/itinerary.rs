//! Where walkers go: goals, waits, and what they do in the end.

use super::places::{Area, Areas, Spot, spot};
use super::table::{Origin, Quantity, Table, Value};
use super::traits::Spread;
use crate::error::{Error, Result};

const WAIT: Quantity<f32> = Quantity { key: "wait", meaning: "a number of seconds", range: 0.0..=86_400.0 };
const MAX_STOPS: usize = 256;
const MAX_GOALS: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    pub stops: Vec<Stop>,
    pub end: End,
}

/// A walk to a goal, then a wait there. It has at least one of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    /// An index into the scene's goals and the stage's routes.
    pub goal: Option<usize>,
    /// In seconds.
    pub wait: Option<Spread>,
    /// On the way and while it waits. A point with no height is at eye level.
    pub look_at: Option<Spot>,
    pub origin: Origin,
}

/// What follows the last stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Wander,
    Stand,
    Repeat,
    /// The last stop is an exit.
    Leave,
}

impl Itinerary {
    pub(super) const KEYS: [&str; 3] = ["route", "exit", "then"];

    pub fn goals(&self) -> impl Iterator<Item = usize> {
        self.stops.iter().filter_map(|stop| stop.goal)
    }

    /// This itinerary with the route or the end that `table` gives. New goals are added to `goals`.
    pub(super) fn with(&self, table: &Table, areas: &Areas, goals: &mut Vec<Area>) -> Result<Self> {
        table.keep_apart("then", "exit", "a walker who has left does nothing more")?;
        let mut stops = self.stops.clone();
        let old_exit = stops.pop_if(|_| self.end == End::Leave);
        let mut goal = |value: Value| register(areas.area(value)?, goals).map_err(|error| value.blame(error));
        if let Some(route) = table.get("route") {
            let list = route.as_list().filter(|list| list.iter().all(|item| item.as_number().is_none()));
            let list = list.ok_or_else(|| {
                route.refuse("a list of stops, such as `[\"kiosk\", [4, 10], { wait = 5 }]`")
            })?;
            if list.len() > MAX_STOPS {
                return Err(route.blame(Error::new(format!("a route has at most {MAX_STOPS} stops"))));
            }
            stops = list.into_iter().map(|value| stop(value, &mut goal)).collect::<Result<_>>()?;
        }
        let then = table.choice("then", &["wander", "stand", "repeat"])?;
        let then = then.map(|choice| [End::Wander, End::Stand, End::Repeat][choice]);
        let exit = table.read("exit", |value| {
            Ok(Stop { goal: Some(goal(value)?), wait: None, look_at: None, origin: value.origin() })
        })?;
        let exit = exit.or(old_exit).filter(|_| then.is_none());
        let end = match then {
            Some(End::Repeat) if stops.is_empty() => {
                return Err(table.blame(Error::new("there is no `route` to repeat")));
            }
            Some(end) => end,
            None if exit.is_some() => End::Leave,
            None if stops.is_empty() => End::Wander,
            None if self.stops.is_empty() && self.end == End::Wander => End::Stand,
            None => self.end,
        };
        stops.extend(exit);
        Ok(Self { stops, end })
    }
}

fn stop(value: Value, goal: &mut impl FnMut(Value) -> Result<usize>) -> Result<Stop> {
    let is_shape = |table: &Table| ["box", "circle", "polygon"].iter().any(|key| table.get(key).is_some());
    let Some(table) = value.as_table().filter(|table| !is_shape(table)) else {
        return Ok(Stop { goal: Some(goal(value)?), wait: None, look_at: None, origin: value.origin() });
    };
    table.allow(&["to", WAIT.key, "look_at"])?;
    let wait = table.read(WAIT.key, |value| Spread::read(value, &WAIT))?;
    let to = if wait.is_some() { table.get("to") } else { Some(table.need("to", "[0, 0]")?) };
    Ok(Stop {
        goal: to.map(goal).transpose()?,
        wait,
        look_at: table.read("look_at", spot)?,
        origin: value.origin(),
    })
}

/// Equal areas are one goal, and share a route.
fn register(area: Area, goals: &mut Vec<Area>) -> Result<usize> {
    if let Some(known) = goals.iter().position(|goal| goal.zones == area.zones) {
        return Ok(known);
    }
    if goals.len() == MAX_GOALS {
        return Err(Error::new(format!("a scene has at most {MAX_GOALS} different goals")));
    }
    goals.push(area);
    Ok(goals.len() - 1)
}
