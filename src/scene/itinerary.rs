//! Where walkers go: goals, waits, and what they do in the end.

use super::choices::Named;
use super::landmarks::{Facility, Landmarks};
use super::places::{SHAPES, Spot, facing, spot};
use super::table::{Origin, Quantity, Table, Value, seconds};
use super::traits::Spread;
use crate::error::{Error, Result};

const WAIT: Quantity<f32> = seconds("wait", 0.0, 86_400.0);
const AT: Quantity<f32> = seconds("at", 0.0, 86_400.0);
const MAX_STOPS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    pub stops: Vec<Stop>,
    pub end: End,
}

/// A walk to a goal, then a wait there. It has at least one of the two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stop {
    /// An index into the scene's goals and the stage's routes.
    pub goal: Option<usize>,
    /// The queue or the seats that the goal leads to.
    pub facility: Option<Facility>,
    /// In seconds.
    pub wait: Option<Spread>,
    /// On the way and while it waits. A point with no height is at eye level.
    pub look_at: Option<Spot>,
    /// A yaw, and a clip, for while it waits.
    pub facing: Option<f32>,
    pub play: Option<Named>,
    /// The second of the run at which it is to be on the goal, which makes that a mark.
    pub at: Option<f32>,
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

    /// This itinerary with the route or the end that `table` gives.
    pub(super) fn with(&self, table: &Table, landmarks: &mut Landmarks) -> Result<Self> {
        table.keep_apart("then", "exit", "a walker who has left does nothing more")?;
        let mut stops = self.stops.clone();
        let old_exit = stops.pop_if(|_| self.end == End::Leave);
        if let Some(route) = table.get("route") {
            let list = route.as_list().filter(|list| list.iter().all(|item| item.as_number().is_none()));
            let list = list.ok_or_else(|| {
                route.refuse("a list of stops, such as `[\"kiosk\", [4, 10], { wait = 5 }]`")
            })?;
            if list.len() > MAX_STOPS {
                return Err(route.blame(Error::new(format!("a route has at most {MAX_STOPS} stops"))));
            }
            stops = list.into_iter().map(|value| stop(value, landmarks)).collect::<Result<_>>()?;
        }
        let then = table.choice("then", &["wander", "stand", "repeat"])?;
        let then = then.map(|choice| [End::Wander, End::Stand, End::Repeat][choice]);
        let exit = table.read("exit", |value| Stop::to(value, landmarks))?;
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
        if let Some(mark) = stops.iter().find(|stop| stop.at.is_some() && end == End::Repeat) {
            let error = Error::new("a route with an `at` cannot be repeated");
            return Err(table.blame_at(mark.origin, error.mend("list each lap, with its own time")));
        }
        Ok(Self { stops, end })
    }
}

impl Stop {
    /// Whether a walker stands still there, whatever follows.
    pub fn holds(&self) -> bool {
        self.wait.is_some() || self.facing.is_some() || self.play.is_some()
    }

    fn to(value: Value, landmarks: &mut Landmarks) -> Result<Self> {
        Ok(Self { goal: Some(landmarks.goal(value)?), origin: value.origin(), ..Self::default() })
    }
}

fn stop(value: Value, landmarks: &mut Landmarks) -> Result<Stop> {
    let Some(table) = value.as_table().filter(|table| SHAPES.iter().all(|key| table.get(key).is_none()))
    else {
        return Stop::to(value, landmarks);
    };
    table.allow(&["to", "queue", "sit", WAIT.key, "look_at", "facing", "play", AT.key])?;
    for (one, other) in [("to", "queue"), ("to", "sit"), ("queue", "sit")] {
        table.keep_apart(one, other, "give each a stop of its own")?;
    }
    for (key, facility) in [("facing", "queue"), ("facing", "sit"), (AT.key, "queue"), (AT.key, "sit")] {
        table.keep_apart(key, facility, "put it in a stop before or after this one")?;
    }
    table.keep_apart(WAIT.key, "queue", "the queue's `service` says how long it takes")?;
    let shared = table.read("queue", |value| landmarks.queue(value))?;
    let (goal, facility) = shared.or(table.read("sit", |value| landmarks.sitting(value))?).unzip();
    let stop = Stop {
        goal: goal.or(table.read("to", |value| landmarks.goal(value))?),
        facility,
        wait: table.read(WAIT.key, |value| Spread::read(value, &WAIT))?,
        look_at: table.read("look_at", spot)?,
        facing: facing(&table)?,
        play: table.text("play")?.map(|name| Named { name, origin: Some(value.origin()) }),
        at: table.real(&AT)?,
        origin: value.origin(),
    };
    if stop.goal.is_none() && (stop.at.is_some() || !stop.holds()) {
        table.need("to", "[0, 0]")?;
    }
    Ok(stop)
}
