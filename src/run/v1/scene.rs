//! What format 1 keeps only as the text of its scene: groups, hidden walkers, obstacles, goals and the camera.
//!
//! The text was accepted when the run was recorded, so this only takes what it needs and judges nothing.

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use toml::de::{DeTable, DeValue};

use crate::math::{Vec2, Vec3};
use crate::scene::Viewpoint;
use crate::stage::{Goal, Member};
use crate::world::obstacles::{Footprint, Obstacle, Style, Wall};
use crate::world::{Field, Region};

/// Metres round a point that is a goal.
const POINT_RADIUS: f32 = 0.75;

pub struct Scene {
    pub name: Option<String>,
    pub groups: Vec<String>,
    /// Everyone, with nothing but who they are.
    pub roster: Vec<Member>,
    pub obstacles: Vec<Obstacle>,
    pub goals: Vec<Goal>,
    pub camera: Vec<Viewpoint>,
}

/// What a group gives its walkers, and a `[[walker]]` can change.
#[derive(Clone, Copy, Default)]
struct Role {
    hidden: bool,
    /// Among the goals.
    exit: Option<usize>,
}

struct Group {
    name: String,
    /// As it is written.
    count: u64,
    role: Role,
    singles: BTreeMap<u64, Role>,
}

#[derive(Clone, Copy)]
struct Value<'a>(&'a DeValue<'a>);

/// `agents` are shared among the groups as their written counts are.
pub fn read(text: &str, seed: u64, agents: u32) -> Option<Scene> {
    let table = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (scene, mut goals) = (Value(&table), Vec::new());
    let groups = groups(scene, &mut goals)?;
    let total = Some(groups.iter().map(|group| group.count).sum::<u64>()).filter(|&total| total > 0)?;
    let (mut roster, mut written) = (Vec::new(), 0);
    for (group, Group { name, count, role, singles }) in groups.iter().enumerate() {
        written += count;
        let (first, seed) = (roster.len() as u32, name.bytes().map(u64::from).fold(seed, branch));
        for id in first..((written * u64::from(agents) + total / 2) / total) as u32 {
            let index = id - first;
            let Role { hidden, exit } = *singles.get(&index.into()).unwrap_or(role);
            exit.into_iter().for_each(|exit| goals[exit].is_exit = true);
            roster.push(Member {
                id,
                group,
                index,
                party: id,
                seed: branch(seed, index.into()),
                hidden,
                ..Member::default()
            });
        }
    }
    let walls = scene.each("wall").map(wall);
    Some(Scene {
        name: scene.text("name").map(str::to_owned),
        groups: groups.into_iter().map(|group| group.name).collect(),
        roster,
        obstacles: walls.chain(scene.each("obstacle").map(solid)).collect::<Option<_>>()?,
        goals,
        camera: camera(scene)?,
    })
}

fn branch(seed: u64, twig: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ twig
}

fn groups(scene: Value, goals: &mut Vec<Goal>) -> Option<Vec<Group>> {
    let group = |name: Option<&str>, count: u64, role| Group {
        name: name.unwrap_or("crowd").into(),
        count,
        role,
        singles: BTreeMap::new(),
    };
    let mut groups = Vec::new();
    for table in scene.each("group") {
        groups.push(group(
            table.text("name"),
            table.whole("count")?,
            role(scene, table, Role::default(), goals)?,
        ));
    }
    if groups.is_empty() {
        groups.push(group(None, scene.whole("agents").unwrap_or(200), Role::default()));
    }
    for table in scene.each("walker") {
        let mut index = table.whole("index").or(table.whole("id"))?;
        let group = groups.iter_mut().find(|group| match table.text("group") {
            Some(name) => group.name == name,
            None => index.checked_sub(group.count).inspect(|&rest| index = rest).is_none(),
        })?;
        group.singles.insert(index, role(scene, table, group.role, goals)?);
    }
    Some(groups)
}

/// Adds the goals that `table` names to `goals`.
fn role(scene: Value, table: Value, usual: Role, goals: &mut Vec<Goal>) -> Option<Role> {
    let mut register = |area: Value| {
        let goal = goal(scene, area)?;
        let known = goals.iter().position(|known| known.regions == goal.regions).unwrap_or(goals.len());
        goals.extend((known == goals.len()).then_some(goal));
        Some(known)
    };
    for stop in table.each("route").filter(|stop| stop.get("to").is_some() || stop.get("wait").is_none()) {
        register(stop.get("to").unwrap_or(stop))?;
    }
    let exit = match table.get("exit") {
        Some(exit) => Some(register(exit)?),
        None => usual.exit.filter(|_| table.get("then").is_none()),
    };
    Some(Role { hidden: table.get("hide").and_then(|hide| hide.0.as_bool()).unwrap_or(usual.hidden), exit })
}

/// From a name, a shape or a point, or a list of those.
fn goal(scene: Value, area: Value) -> Option<Goal> {
    let (mut names, mut regions) = (Vec::new(), Vec::new());
    for part in if area.point().is_some() { vec![area] } else { area.items() } {
        let region = match part.0.as_str() {
            Some(name) => scene.get("areas")?.get(name)?,
            None => part,
        };
        let region = region
            .point()
            .map(|centre| Region::Circle { centre, radius: POINT_RADIUS })
            .or_else(|| shape(region))?;
        let Vec2 { x, z } = region.bounds().centre;
        names.push(
            part.0.as_str().map_or(format!("the area at [{x:.1}, {z:.1}]"), |name| format!("`{name}`")),
        );
        regions.push(region);
    }
    Some(Goal { name: names.join(" or "), storeys: vec![0.0; regions.len()], regions, is_exit: false })
}

fn shape(table: Value) -> Option<Region> {
    if let Some(centre) = table.get("circle") {
        return Some(Region::Circle { centre: centre.point()?, radius: table.real("radius")? });
    } else if let Some(&[one, other]) = table.points("box").as_deref() {
        return Some(Region::Rectangle(Field::between(one, other)));
    }
    let mut corners = table.points("polygon").filter(|corners| corners.len() >= 3)?;
    if corners.first() == corners.last() {
        corners.pop();
    }
    if Region::Polygon(corners.clone()).area() < 0.0 {
        corners.reverse();
    }
    Some(Region::Polygon(corners))
}

fn wall(table: Value) -> Option<Obstacle> {
    let wall = Wall { points: table.points("points")?, thickness: table.real("thickness").unwrap_or(0.2) };
    Some(Obstacle {
        floor: [0.0; 2],
        footprint: Footprint::Wall(wall),
        height: table.real("height").unwrap_or(2.0),
        style: Style::Stone,
    })
}

fn solid(table: Value) -> Option<Obstacle> {
    let style = match table.text("style").map(str::to_ascii_lowercase).as_deref() {
        Some("planter") => Style::Planter,
        Some("fountain") => Style::Fountain,
        _ => Style::Stone,
    };
    Some(Obstacle {
        floor: [0.0; 2],
        footprint: Footprint::Solid(shape(table)?),
        height: table.real("height").unwrap_or(1.0),
        style,
    })
}

/// Each viewpoint takes what it does not say from the one before.
fn camera(scene: Value) -> Option<Vec<Viewpoint>> {
    let mut all: Vec<Viewpoint> = Vec::new();
    for table in scene.each("camera") {
        let (before, place) = (all.last(), |key| table.get(key)?.numbers().map(Vec3::from_array));
        all.push(Viewpoint {
            time: table.real("time").unwrap_or(0.0),
            position: place("position").or(before.map(|before| before.position))?,
            look_at: place("look_at").or(before.map(|before| before.look_at))?,
            field_of_view: table
                .real("field_of_view")
                .or(before.map(|before| before.field_of_view))
                .unwrap_or(35.0),
            ..Viewpoint::default()
        });
    }
    Some(all)
}

impl<'a> Value<'a> {
    fn get(self, key: &str) -> Option<Self> {
        self.0.as_table()?.get(key).map(|value| Self(value.get_ref()))
    }

    /// A list's items, or else the value alone.
    fn items(self) -> Vec<Self> {
        self.0.as_array().map_or(vec![self], |list| list.iter().map(|item| Self(item.get_ref())).collect())
    }

    fn each(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.0.as_str()
    }

    fn number(self) -> Option<f32> {
        let number = match self.0 {
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok()? as f64,
            other => other.as_float()?.as_str().parse().ok()?,
        };
        Some(number as f32)
    }

    fn real(self, key: &str) -> Option<f32> {
        self.get(key)?.number()
    }

    fn whole(self, key: &str) -> Option<u64> {
        self.real(key).filter(|number| (0.0..=1e6).contains(number)).map(|number| number as u64)
    }

    fn numbers<const N: usize>(self) -> Option<[f32; N]> {
        self.items().into_iter().map(Self::number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    fn point(self) -> Option<Vec2> {
        self.numbers().map(|[x, z]| Vec2::new(x, z))
    }

    /// With none twice in a row.
    fn points(self, key: &str) -> Option<Vec<Vec2>> {
        let mut points: Vec<Vec2> =
            self.get(key)?.items().into_iter().map(Self::point).collect::<Option<_>>()?;
        points.dedup();
        Some(points)
    }
}
