//! Where walkers start: clear of walls and of each other, and with a way to each of their goals.

mod company;

use std::f32::consts::{PI, TAU};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Stage;
use super::unreachable::{advice, check_way, cut_off, written};

use super::member::{Draw, Member};
use super::occupancy::Occupancy;
use super::scatter::{PACKED, scatter};
use super::scenario::Scenario;
use crate::error::{Error, Result};
use crate::import::Start;
use crate::math::{Place, Real, Vec2, Vec3, ramp};
use crate::scene::{Area, Formation, Itinerary, Layout, Origin, Spot};
use crate::world::{Field, Level, Region, Route, Zone};

/// The metres from obstacles, and from the edge, at which walkers are put when the choice is ours.
const FROM_WALLS: f32 = 0.3;
const FROM_EDGE: f32 = 0.4;
/// The metres between walkers under which they are put nearer to both, and the nearest.
const SNUG: f32 = 0.55;
const PRESSED: f32 = Route::BODY + 0.02;
/// Random points that are tried for one walker.
const TRIES: usize = 500;
/// A start that the scene dictates may be this much nearer than [`PACKED`] to another, for rounding.
const SLACK: f32 = 0.01;

/// The start of each of the cast, and its storey.
pub fn starts(scenario: &Scenario) -> Result<Vec<(Place, f32)>> {
    let count = scenario.stage.cast.len();
    let mut spawn = Spawn {
        scenario,
        points: vec![Vec3::ZERO; count],
        seated: vec![None; count],
        taken: Occupancy::default(),
    };
    let groups = || scenario.stage.cast.chunk_by(|one, next| one.group == next.group);
    let mut is_sat_on = vec![false; scenario.seating.all.len()];
    // Those who have no choice go first, and those who may stand anywhere go last.
    for members in groups() {
        match &scenario.group(&members[0]).layout {
            Layout::Formation(formation) => spawn.line_up(members, formation)?,
            Layout::Listed(rows, origin) => spawn.follow(members, rows, *origin)?,
            Layout::Seated(seats, origin) => spawn.seat(members, *seats, *origin, &mut is_sat_on)?,
            Layout::Anywhere | Layout::Area(_) => {}
        }
    }
    let mut scattered: Vec<_> =
        groups().filter_map(|members| Some((members, spawn.area(&members[0])?))).collect();
    scattered.sort_by_key(|(members, _)| scenario.group(&members[0]).layout == Layout::Anywhere);
    for (members, area) in &scattered {
        let leaders: Vec<Member> =
            members.iter().filter(|member| member.party == member.id).copied().collect();
        if members[0].due.is_some() { spawn.sprinkle(&leaders, area) } else { spawn.fill(&leaders, area) }?;
        members
            .iter()
            .filter(|member| member.party != member.id)
            .try_for_each(|member| spawn.join(member, area))?;
    }
    spawn.move_singles()?;
    let mut starts: Vec<(Place, f32)> = Vec::with_capacity(count);
    for ((member, at), seated) in scenario.stage.cast.iter().zip(spawn.points).zip(spawn.seated) {
        let is_led = member.party != member.id && scenario.role(member).facing.is_none();
        let (own, led) = (face(scenario, member, at)?, is_led.then(|| starts[member.party as usize].0.yaw));
        starts.push((Place { yaw: seated.or(led).unwrap_or(own.yaw), ..own }, at.y));
    }
    Ok(starts)
}

/// Another start for one whose scene leaves the choice to us: the first that `is_free`.
pub fn elsewhere(scenario: &Scenario, member: &Member, is_free: impl Fn(Vec3) -> bool) -> Option<Vec3> {
    let spawn = Spawn { scenario, points: Vec::new(), seated: Vec::new(), taken: Occupancy::default() };
    let ground = spawn.area(member).filter(|_| scenario.role(member).start.is_none())?;
    Spawn::tries(member, &ground.area)
        .filter_map(|at| spawn.suits(member, &ground, at, SNUG))
        .find(|&at| is_free(at))
}

/// Whether a walker can be put at `at`, other walkers aside.
pub fn is_open(stage: &Stage, at: Vec3) -> bool {
    is_clear(stage, at, f32::MAX)
}

/// The same in a crowd that is to stand a `gap` apart. One that is packed stands closer to walls too.
fn is_clear(stage: &Stage, at: Vec3, gap: f32) -> bool {
    let ease = ramp(gap, PACKED, SNUG);
    let [edge, walls] = [FROM_EDGE, FROM_WALLS].map(|metres| PRESSED.mix(metres, ease));
    stage.field.clearance(at.flat()) >= edge && stage.obstacles.on(at.y).clearance(at.flat(), walls) >= walls
}

/// Turns a walker as its scene says, or else the way that it will go.
pub fn face(scenario: &Scenario, member: &Member, position: Vec3) -> Result<Place> {
    let role = scenario.role(member);
    check_way(scenario, member, &role.itinerary, position)?;
    let yaw = role.facing.or_else(|| match &scenario.group(member).layout {
        Layout::Formation(formation) if role.start.is_none() => Some(front(scenario, member, formation)),
        _ => way(scenario, &role.itinerary, position),
    });
    Ok(Place {
        position: position.flat(),
        yaw: yaw.unwrap_or_else(|| Draw::Facing.stream(member.seed).random::<f32>() * TAU - PI),
    })
}

/// The yaw towards the first goal that is not already reached.
fn way(scenario: &Scenario, itinerary: &Itinerary, at: Vec3) -> Option<f32> {
    let mut leads = itinerary.goals().filter_map(|goal| scenario.routes[goal].lead(at));
    leads.find(|lead| lead.direction != Vec2::ZERO).map(|lead| lead.direction.yaw())
}

/// The yaw of the formation that `member` is in.
fn front(scenario: &Scenario, member: &Member, formation: &Formation) -> f32 {
    let role = &scenario.group(member).role;
    role.facing
        .or_else(|| {
            way(
                scenario,
                &role.itinerary,
                scenario.floors.on(formation.front.at, level(scenario, formation.front))?,
            )
        })
        .unwrap_or(0.0)
}

fn level(scenario: &Scenario, spot: Spot) -> Level {
    scenario.floors.level(&spot.zone(FROM_WALLS))
}

/// An area, with the level of each of its zones.
struct Ground {
    area: Area,
    levels: Vec<Level>,
}

struct Spawn<'a> {
    scenario: &'a Scenario,
    /// By id.
    points: Vec<Vec3>,
    /// And the yaw of each who is seated.
    seated: Vec<Option<f32>>,
    /// By those who are there from the first.
    taken: Occupancy,
}

impl Spawn<'_> {
    /// Where the group of `member` is scattered, unless the scene says just where each starts.
    fn area(&self, member: &Member) -> Option<Ground> {
        let group = self.scenario.group(member);
        let area = match &group.layout {
            Layout::Formation(_) | Layout::Listed(..) | Layout::Seated(..) => return None,
            Layout::Area(area) => area.clone(),
            Layout::Anywhere => {
                let zones = vec![Zone { region: Region::Rectangle(self.scenario.stage.field), y: None }];
                Area { name: "the field".into(), zones, origin: group.origin }
            }
        };
        Some(Ground {
            levels: area.zones.iter().map(|zone| self.scenario.floors.level(zone)).collect(),
            area,
        })
    }

    fn put(&mut self, member: &Member, at: Vec3) {
        self.points[member.id as usize] = at;
        if member.due.is_none() {
            self.taken.take(at, member.id);
        }
    }

    /// Puts a walker just where the scene says, at `origin`.
    fn pin(&mut self, member: &Member, (at, level): (Vec2, Level), origin: Origin) -> Result<()> {
        let floor = self.scenario.floors.on(at, level);
        let place = floor.unwrap_or(at.at_height(0.0));
        let (Stage { field, obstacles, .. }, scene) = (&*self.scenario.stage, &self.scenario.scene);
        let name = |member: &Member| {
            format!("walker {} of group `{}`", member.index, self.scenario.group(member).name)
        };
        let fault = if field.clearance(at) < 0.0 {
            "outside the field".into()
        } else if floor.is_none() {
            "where the set has no floor".into()
        } else if obstacles.on(place.y).contains(at) {
            "inside a wall or an obstacle".into()
        } else if field.clearance(at).at_most(obstacles.on(place.y).clearance(at, Route::BODY)) < Route::BODY
        {
            format!("within {} m of a wall, an obstacle or the edge", Route::BODY)
        } else if let Some(other) = self.taken.within(place, PACKED - SLACK).filter(|_| member.due.is_none())
        {
            format!("within {PACKED} m of {}", name(self.scenario.stage.member(other)))
        } else {
            self.put(member, place);
            return Ok(());
        };
        let error =
            Error::new(format!("{} would start {fault}, at {}", name(member), written(self.scenario, place)));
        Err(scene.blame(origin, error.mend(advice(self.scenario, "move it to open ground"))))
    }

    fn line_up(&mut self, members: &[Member], formation: &Formation) -> Result<()> {
        let (scenario, yaw) = (self.scenario, front(self.scenario, &members[0], formation));
        members.iter().filter(|member| scenario.role(member).start.is_none()).try_for_each(|member| {
            let offset = formation.offset(member.index, members.len() as u32);
            self.pin(
                member,
                (formation.front.at + offset.turned(yaw), level(scenario, formation.front)),
                formation.origin,
            )
        })
    }

    fn follow(&mut self, members: &[Member], rows: &[Start], origin: Origin) -> Result<()> {
        let scenario = self.scenario;
        if members.len() > rows.len() {
            let (name, count, rows) = (&scenario.group(&members[0]).name, members.len(), rows.len());
            let error = Error::new(format!("group `{name}` has {count} walkers, and `starts` for {rows}"));
            return Err(scenario.scene.blame(origin, error.mend("lower the count, or add rows")));
        }
        let mut listed = members.iter().zip(rows).filter(|(member, _)| scenario.role(member).start.is_none());
        listed.try_for_each(|(member, &Start { at, floor, .. })| {
            self.pin(member, (at, level(scenario, Spot { at, y: floor })), origin)
        })
    }

    /// The open floor of some `ground` at a point.
    fn open(&self, Ground { area, levels }: &Ground, at: Vec2, gap: f32) -> Option<Vec3> {
        let within = area.regions().zip(levels).filter(|(region, _)| region.contains(at));
        within
            .filter_map(|(_, &level)| self.scenario.floors.on(at, level))
            .find(|&at| is_clear(&self.scenario.stage, at, gap))
    }

    /// That floor, if the group of `member` can start there, other walkers aside.
    fn suits(&self, member: &Member, ground: &Ground, at: Vec2, gap: f32) -> Option<Vec3> {
        let itinerary = &self.scenario.group(member).role.itinerary;
        self.open(ground, at, gap).filter(|&at| cut_off(self.scenario, itinerary, at).is_none())
    }

    /// Scatters a group that is there from the first.
    fn fill(&mut self, members: &[Member], ground: &Ground) -> Result<()> {
        let (scenario, first) = (self.scenario, &members[0]);
        let clipped = |bounds: Field| {
            Field::between(
                scenario.stage.field.nearest(bounds.low()),
                scenario.stage.field.nearest(bounds.high()),
            )
        };
        let seeds: Vec<u64> = members.iter().map(|member| member.seed).collect();
        let parts: Vec<Field> = ground.area.regions().map(|region| clipped(region.bounds())).collect();
        let suits =
            |at, gap| self.suits(first, ground, at, gap).filter(|&at| self.taken.within(at, gap).is_none());
        let points = scatter(&seeds, &parts, suits).map_err(|room| self.no_room(members, ground, room))?;
        members.iter().zip(points).for_each(|(member, at)| self.put(member, at));
        Ok(())
    }

    /// Gives each walker of a source a point. They enter at different times, so they need not keep apart.
    fn sprinkle(&mut self, members: &[Member], ground: &Ground) -> Result<()> {
        let mut last = None;
        for member in members {
            last = Self::tries(member, &ground.area)
                .find_map(|at| self.suits(member, ground, at, SNUG))
                .or(last);
            self.put(member, last.ok_or_else(|| self.no_room(members, ground, 0))?);
        }
        Ok(())
    }

    /// Random points of `area`, in which each region has an equal share.
    fn tries<'a>(member: &Member, area: &'a Area) -> impl Iterator<Item = Vec2> + use<'a> {
        let mut random = Draw::Start.stream(member.seed);
        (0..TRIES).filter_map(move |_| Some(area.zones.choose(&mut random)?.region.sample(&mut random)))
    }

    /// Why `area` has `room` for fewer than these `members`.
    fn no_room(&self, members: &[Member], ground: &Ground, room: usize) -> Error {
        let (scenario, member) = (self.scenario, &members[0]);
        let (group, area, name) = (scenario.group(member), &ground.area, &ground.area.name);
        let open = Self::tries(member, area).find_map(|at| self.open(ground, at, SNUG));
        let error = match open.map(|at| check_way(scenario, member, &group.role.itinerary, at)) {
            Some(Err(error)) if room == 0 => return error,
            None if room == 0 => {
                let place = if area.bounds().meets(&scenario.stage.field) { "inside a wall or an obstacle, or too near one or the edge" } else { "outside the field" };
                Error::new(format!("group `{}` would start {place}, in {name}", group.name)).mend(advice(scenario, "move or enlarge the area"))
            }
            _ => Error::new(format!(
                "too many walkers for {name}: group `{}` has {}, and there is room for {room} at {PACKED} m apart",
                group.name,
                members.len()
            ))
            .mend("lower the count, enlarge the area, or let them enter over time with `rate`"),
        };
        scenario.scene.blame(area.origin, error)
    }

    /// Moves walkers to the starts that they are given, last of all, so that only someone in the way is disturbed.
    fn move_singles(&mut self) -> Result<()> {
        let scenario = self.scenario;
        let start = |member: &Member| scenario.role(member).start;
        if scenario.stage.cast.iter().all(|member| start(member).is_none()) {
            return Ok(());
        }
        self.taken = Occupancy::default();
        let (singles, rest): (Vec<&Member>, Vec<_>) =
            scenario.stage.cast.iter().partition(|member| start(member).is_some());
        let (ranked, scattered): (Vec<&Member>, Vec<_>) =
            (rest.into_iter().filter(|member| member.due.is_none()))
                .partition(|member| scenario.group(member).layout.is_exact());
        ranked.into_iter().for_each(|member| self.put(member, self.points[member.id as usize]));
        let mut vacated = Vec::new();
        for (member, (at, origin)) in singles.into_iter().filter_map(|member| Some((member, start(member)?)))
        {
            self.seated[member.id as usize] = None;
            vacated.push(self.points[member.id as usize]);
            self.pin(member, (at.at, level(scenario, at)), origin)?;
        }
        let is_free = |spawn: &Self, at: Vec3| spawn.taken.within(at, PACKED - SLACK).is_none();
        let (staying, displaced): (Vec<_>, Vec<_>) =
            scattered.into_iter().partition(|member| is_free(self, self.points[member.id as usize]));
        staying.into_iter().for_each(|member| self.put(member, self.points[member.id as usize]));
        for member in displaced {
            let ground = self.area(member).expect("it is scattered");
            let (area, vacated) = (&ground.area, vacated.iter().map(|at| at.flat()));
            let found = Self::tries(member, area)
                .chain(vacated)
                .filter_map(|at| self.suits(member, &ground, at, SNUG))
                .find(|&at| is_free(self, at));
            let full = || {
                Error::new(format!(
                    "{} is too full to make way for the `start` of a single walker",
                    area.name
                ))
            };
            self.put(member, found.ok_or_else(|| scenario.scene.blame(area.origin, full()))?);
        }
        Ok(())
    }
}
