//! Each change that the window can make to a scene file.

use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, Value};

use super::entries::{Address, append, entries, list, number, numbers, point, table};
use super::shapes::{Kind, Shape};
use crate::math::Vec3;
use crate::scene::{Spot, Viewpoint};
use crate::stage::{Member, Stage};

/// Metres from a queue or a row of seats within which a point of a route means that.
const NEAR: f32 = 0.6;
/// Seconds, of what is drawn.
const SERVICE: [f32; 2] = [4.0, 8.0];
const SITTING: [f32; 2] = [20.0, 40.0];
/// Metres per second.
const FLEEING: [f32; 2] = [2.5, 3.6];

#[derive(Clone, Debug)]
pub enum Edit {
    /// A new thing through some points. A route is that of a `group`, and an event is at the `second`.
    Draw {
        kind: Kind,
        points: Vec<Spot>,
        group: usize,
        second: f32,
    },
    /// One point of a shape, or all.
    Move(Shape, Option<usize>, Vec3),
    Set(Address, Option<Value>),
    AddGroup,
    /// Settings of the group with this index, each given or taken away.
    Group(usize, Vec<(&'static str, Option<Value>)>),
    Walker(u32, &'static str, Option<Value>),
    /// A mark at a `second`, after so many `stops` of a walker's route.
    Mark {
        id: u32,
        at: Spot,
        second: f32,
        stops: usize,
    },
    /// It replaces the whole camera, unless it `is_key`.
    Camera {
        viewpoint: Viewpoint,
        is_key: bool,
    },
    UseSet(PathBuf),
}

impl Edit {
    /// `stage` and `shapes` are those of the file as it is.
    pub fn apply(self, toml: &mut DocumentMut, stage: &Stage, shapes: &[Shape]) {
        match self {
            Self::Draw { kind: Kind::Route, points, group, .. } => {
                let stops = list(points.iter().map(|&spot| stop(spot, shapes)));
                self::group(toml, stage, group).key("route").set(toml, Some(stops));
            }
            Self::Draw { kind, points, second, .. } => draw(toml, kind, &points, second, shapes),
            Self::Move(shape, only, by) => shape.shift(toml, only, by),
            Self::Set(address, value) => address.set(toml, value),
            Self::AddGroup => {
                group(toml, stage, 0);
                let name = unused("group", |name| {
                    Address::of("group")
                        .each(toml)
                        .any(|(_, own)| own.get("name").and_then(Item::as_str) == Some(name))
                });
                append(toml, "group", entries([("name", name.into()), ("count", 10.into())]));
            }
            Self::Group(index, settings) => {
                let group = group(toml, stage, index);
                settings.into_iter().for_each(|(key, value)| group.key(key).set(toml, value));
            }
            Self::Walker(id, key, value) => {
                let own = walker(toml, stage, stage.member(id));
                own.key(key).set(toml, value);
                let table = own.find(toml).and_then(Item::as_table_like);
                if table
                    .is_some_and(|table| table.iter().all(|(key, _)| ["id", "group", "index"].contains(&key)))
                {
                    own.set(toml, None);
                }
            }
            Self::Mark { id, at, second, stops } => mark(toml, stage, stage.member(id), (at, second), stops),
            Self::Camera { viewpoint, is_key } => camera(toml, viewpoint, is_key),
            Self::UseSet(file) => {
                toml.remove("terrain");
                table(toml, "set").map(|set| set.remove("walk_round"));
                Address::of("set").key("file").set(toml, Some(file.to_string_lossy().as_ref().into()));
            }
        }
    }
}

fn draw(toml: &mut DocumentMut, kind: Kind, points: &[Spot], second: f32, shapes: &[Shape]) {
    let (line, floor) = (
        list(points.iter().map(|&spot| point(Spot { y: None, ..spot }))),
        points[0].y.map(|y| ("y", number(y))),
    );
    let name = |stem: &str| unused(stem, |name| shapes.iter().any(|shape| shape.name == name));
    let on_floor = |own: Vec<(&str, Value)>| entries(own.into_iter().chain(floor.clone()));
    match kind {
        Kind::Area => {
            _ = table(toml, "areas")
                .map(|areas| areas.insert(&name("area"), on_floor(vec![("box", line)]).into()))
        }
        Kind::Obstacle => _ = append(toml, "obstacle", on_floor(vec![("box", line)])),
        Kind::Wall => _ = append(toml, "wall", on_floor(vec![("points", line)])),
        Kind::Queue => {
            _ = append(
                toml,
                "queue",
                on_floor(vec![
                    ("name", name("queue").into()),
                    ("points", line),
                    ("service", numbers(SERVICE)),
                ]),
            )
        }
        Kind::Seats => {
            // Rows of one name are shared by all who sit there.
            let name =
                shapes.iter().rfind(|shape| shape.kind == Kind::Seats).map_or("seats", |last| &last.name);
            append(toml, "seats", on_floor(vec![("name", name.into()), ("points", line)]));
        }
        Kind::Event => {
            let exits =
                Address::of("group").each(toml).filter_map(|(_, group)| group.get("exit")?.as_value());
            let exits = exits.flat_map(|exit| exit.as_array().map_or(vec![exit], |all| all.iter().collect()));
            let exits: std::collections::BTreeSet<&str> = exits.filter_map(Value::as_str).collect();
            let flight = (!exits.is_empty())
                .then(|| [("speed", numbers(FLEEING)), ("exit", list(exits.into_iter().map(Value::from)))]);
            let event = [("at", number(second)), ("place", point(points[0])), ("look", number(1.5))];
            append(toml, "event", entries(event.into_iter().chain(flight.into_iter().flatten())));
        }
        Kind::Route | Kind::Start => {}
    }
}

/// The queue, the seats or the area that a `spot` is on, or else itself.
fn stop(spot: Spot, shapes: &[Shape]) -> Value {
    let is_beside = |shape: &Shape| {
        shape.outline.array_windows().any(|[from, to]| {
            let (way, off) = ((*to - *from).flat(), spot.at - from.flat());
            (off - way * (off.dot(way) / way.dot(way)).clamp(0.0, 1.0)).length() < NEAR
        })
    };
    let of = |shape: &Shape| -> Option<Value> {
        let name = Value::from(&shape.name);
        match shape.kind {
            Kind::Queue if is_beside(shape) => Some(entries([("queue", name)]).into()),
            Kind::Seats if is_beside(shape) => {
                Some(entries([("sit", name), ("wait", numbers(SITTING))]).into())
            }
            Kind::Area if shape.region.as_ref()?.contains(spot.at) => Some(name),
            _ => None,
        }
    };
    shapes.iter().rev().find_map(of).unwrap_or_else(|| point(spot))
}

fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    (1..usize::MAX).map(|number| format!("{stem}{number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

/// A scene that lists no group has one all the same, which is written out here.
fn group(toml: &mut DocumentMut, stage: &Stage, index: usize) -> Address {
    if !toml.contains_key("group") {
        let count =
            toml.remove("agents").and_then(|agents| agents.as_integer()).unwrap_or(stage.cast.len() as i64);
        append(toml, "group", entries([("name", (&stage.groups[0]).into()), ("count", count.into())]));
    }
    Address::of("group").index(index)
}

/// Its `[[walker]]`, which is made if need be. It is named within its group, so that it holds when others grow.
fn walker(toml: &mut DocumentMut, stage: &Stage, member: &Member) -> Address {
    let is_own = |item: &Item| {
        let whole = |key: &str| item.get(key).and_then(Item::as_integer);
        whole("id") == Some(member.id.into())
            || item.get("group").and_then(Item::as_str) == Some(stage.group(member))
                && whole("index") == Some(member.index.into())
    };
    let known = Address::of("walker").each(toml).find(|(_, item)| is_own(item)).map(|(address, _)| address);
    known.unwrap_or_else(|| {
        append(
            toml,
            "walker",
            entries([("group", stage.group(member).into()), ("index", i64::from(member.index).into())]),
        )
    })
}

fn mark(toml: &mut DocumentMut, stage: &Stage, member: &Member, (at, second): (Spot, f32), before: usize) {
    let (own, group) = (walker(toml, stage, member), Address::of("group").index(member.group));
    let given = |key: &str| [&own, &group].into_iter().find_map(|table| table.key(key).find(toml));
    let mut stops: Vec<Value> =
        given("route").and_then(Item::as_array).into_iter().flatten().cloned().collect();
    // One who roamed roams on, and a route with a time in it cannot be repeated.
    let is_roaming = ["route", "exit", "then"].into_iter().all(|key| given(key).is_none());
    let is_repeated = given("then").and_then(Item::as_str) == Some("repeat");
    stops.insert(before.min(stops.len()), entries([("to", point(at)), ("at", number(second))]).into());
    own.key("route").set(toml, Some(list(stops)));
    if is_roaming || is_repeated {
        own.key("then").set(toml, Some("wander".into()));
    }
}

fn camera(
    toml: &mut DocumentMut,
    Viewpoint { time, position, look_at, field_of_view, roll, .. }: Viewpoint,
    is_key: bool,
) {
    let cameras = Address::of("camera");
    let time_of = |item: &Item| {
        item.get("time").and_then(Item::as_value).and_then(super::entries::as_number).unwrap_or(0.0)
    };
    // Keys are laid down in order: one replaces all from its time on.
    let kept = cameras
        .each(toml)
        .take_while(|(_, own)| is_key && own.get("file").is_none() && time_of(own) < time - 0.01)
        .count();
    (kept + 1..cameras.each(toml).count()).rev().for_each(|later| cameras.index(later).set(toml, None));
    let own = if cameras.index(kept).find(toml).is_some() {
        cameras.index(kept)
    } else {
        append(toml, "camera", entries([]))
    };
    ["file", "name", "begin", "focal_length", "sensor"]
        .into_iter()
        .for_each(|key| own.key(key).set(toml, None));
    let settings = [
        ("time", is_key.then(|| number(time))),
        ("position", Some(numbers(position.to_array()))),
        ("look_at", Some(numbers(look_at.to_array()))),
        ("field_of_view", Some(number(field_of_view))),
        ("roll", (roll != 0.0).then(|| number(roll))),
    ];
    settings.into_iter().for_each(|(key, value)| own.key(key).set(toml, value));
}
