//! What a scene file lays out on the ground, as things to see, drag and delete.

use toml_edit::{DocumentMut, Item};

use super::entries::{Address, as_number, as_point, point};
use crate::anim::Ground;
use crate::math::{Vec2, Vec3};
use crate::scene::Spot;
use crate::stage::Scenario;
use crate::world::{Field, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Area,
    Wall,
    Obstacle,
    Route,
    Queue,
    Seats,
    Event,
    Start,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub kind: Kind,
    pub name: String,
    /// Of all of it.
    pub address: Address,
    /// Each point that is written in it, and where that is on the ground.
    pub points: Vec<(Address, Vec3)>,
    pub outline: Vec<Vec3>,
    /// What it encloses, if it is no mere line.
    pub region: Option<Region>,
}

impl Shape {
    pub fn all(toml: &DocumentMut, scenario: &Scenario) -> Vec<Self> {
        let named = |item: &Item, otherwise: &str| {
            item.get("name").and_then(Item::as_str).unwrap_or(otherwise).to_owned()
        };
        let (reader, mut all) = (Reader { toml, scenario }, Vec::new());
        for (name, _) in
            toml.get("areas").and_then(Item::as_table_like).into_iter().flat_map(|areas| areas.iter())
        {
            all.extend(reader.shape(Kind::Area, name.into(), Address::of("areas").key(name)));
        }
        let lists = [
            ("wall", Kind::Wall),
            ("obstacle", Kind::Obstacle),
            ("queue", Kind::Queue),
            ("seats", Kind::Seats),
            ("event", Kind::Event),
        ];
        for (key, kind) in lists {
            all.extend(
                Address::of(key)
                    .each(toml)
                    .filter_map(|(address, item)| reader.shape(kind, named(item, key), address)),
            );
        }
        for (address, item) in ["group", "walker"].into_iter().flat_map(|key| Address::of(key).each(toml)) {
            let who = named(item, "a walker");
            let route = reader.route(format!("route of {who}"), address.key("route"), &all);
            all.extend(route.into_iter().chain(reader.shape(
                Kind::Start,
                format!("start of {who}"),
                address.key("start"),
            )));
        }
        all
    }

    /// Where it is taken hold of as a whole.
    pub fn middle(&self) -> Vec3 {
        match &self.region {
            Some(region) => region.bounds().centre.at_height(self.outline[0].y),
            None => {
                (self.outline[(self.outline.len() - 1) / 2]
                    + self.outline[(self.outline.len() / 2).max(1).min(self.outline.len() - 1)])
                    * 0.5
            }
        }
    }

    /// Moves one of its points, or else all.
    pub fn shift(&self, toml: &mut DocumentMut, only: Option<usize>, by: Vec3) {
        for (address, _) in only.map_or(&self.points[..], |only| &self.points[only..=only]) {
            let Some(Spot { at, y }) = address.find(toml).and_then(as_point) else { continue };
            address.set(toml, Some(point(Spot { at: at + by.flat(), y: y.map(|y| y + by.y) })));
        }
    }
}

struct Reader<'a> {
    toml: &'a DocumentMut,
    scenario: &'a Scenario,
}

impl Reader<'_> {
    fn shape(&self, kind: Kind, name: String, address: Address) -> Option<Shape> {
        let item = address.find(self.toml)?;
        let read = |key: &str| item.get(key).and_then(Item::as_value).and_then(as_number);
        let key =
            ["points", "box", "polygon", "circle", "place"].into_iter().find(|key| item.get(key).is_some());
        let written = key.map_or(address.clone(), |key| address.key(key));
        let addresses = match written.find(self.toml).and_then(as_point) {
            Some(_) => vec![written],
            None => written.each(self.toml).map(|(own, _)| own).collect(),
        };
        let points: Vec<_> = addresses.into_iter().filter_map(|own| self.point(own, read("y"))).collect();
        let (corners, floor): (Vec<Vec2>, _) =
            (points.iter().map(|(_, at)| at.flat()).collect(), points.first()?.1.y);
        let region = match (key, &corners[..]) {
            (Some("box"), &[one, other]) => Field::around([one, other]).map(Region::Rectangle),
            (Some("polygon"), _) => Region::polygon(corners).ok(),
            (_, &[centre]) => Some(Region::Circle {
                centre,
                radius: read("radius").filter(|_| kind != Kind::Event).unwrap_or(0.5),
            }),
            _ => None,
        };
        let outline = match &region {
            Some(region) => {
                let corners = region.outline();
                corners.iter().chain(&corners[..1]).map(|&at| self.on_ground(at, floor)).collect()
            }
            None => points.iter().map(|&(_, at)| at).collect(),
        };
        Some(Shape { kind, name, address, points, outline, region })
    }

    /// It passes through the `others` that it names.
    fn route(&self, name: String, address: Address, others: &[Shape]) -> Option<Shape> {
        let (mut points, mut outline) = (Vec::new(), Vec::new());
        for (stop, item) in address.each(self.toml) {
            let goal = ["to", "queue", "sit"]
                .into_iter()
                .find(|key| item.get(key).is_some())
                .map_or(stop.clone(), |key| stop.key(key));
            let named = goal
                .find(self.toml)
                .and_then(Item::as_str)
                .and_then(|name| others.iter().find(|other| other.name == name));
            let own = self.point(goal, None);
            outline.extend(own.as_ref().map(|&(_, at)| at).or(named.map(Shape::middle)));
            points.extend(own);
        }
        (!outline.is_empty()).then_some(Shape {
            kind: Kind::Route,
            name,
            address,
            points,
            outline,
            region: None,
        })
    }

    fn point(&self, address: Address, y: Option<f32>) -> Option<(Address, Vec3)> {
        let spot = as_point(address.find(self.toml)?)?;
        let (spot, floors) = (Spot { y: spot.y.or(y), ..spot }, &self.scenario.floors);
        let floor = floors.on(spot.at, floors.level(&spot.zone(0.3))).map(|floor| floor.y);
        Some((address, self.on_ground(spot.at, floor.or(spot.y).unwrap_or(0.0))))
    }

    fn on_ground(&self, at: Vec2, floor: f32) -> Vec3 {
        at.at_height(self.scenario.stage.ground_near(floor).height(at))
    }
}
