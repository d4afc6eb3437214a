//! Saying why a walker has no way to one of its goals.

use super::member::Member;
use super::scenario::Scenario;
use crate::error::{Error, Result};
use crate::math::Vec3;
use crate::scene::{Itinerary, Stop};
use crate::world::{Blockage, Route, Venue};

/// The first stop of an `itinerary` that has no way from `at`, and its goal.
pub fn cut_off<'a>(scenario: &Scenario, itinerary: &'a Itinerary, at: Vec3) -> Option<(&'a Stop, usize)> {
    let mut goals = itinerary.stops.iter().filter_map(|stop| Some((stop, stop.goal?)));
    goals.find(|&(_, goal)| scenario.routes[goal].lead(at).is_none())
}

/// `mend`, with a word on any obstacles that the scene does not list.
pub fn advice(scenario: &Scenario, mend: &str) -> String {
    const ROUGH: &str = "; holes, and ground beyond the terrain's `steepest`, are obstacles too";
    format!("{mend}{}", if scenario.stage.obstacles.rough().is_empty() { "" } else { ROUGH })
}

/// As a scene would have it.
pub fn written(scenario: &Scenario, Vec3 { x, y, z }: Vec3) -> String {
    if scenario.floors.has_storeys() {
        format!("[{x:.1}, {y:.1}, {z:.1}]")
    } else {
        format!("[{x:.1}, {z:.1}]")
    }
}

/// Refuses a start from which a walker could not go where it is to.
pub fn check_way(scenario: &Scenario, member: &Member, itinerary: &Itinerary, at: Vec3) -> Result<()> {
    let Some((stop, index)) = cut_off(scenario, itinerary, at) else { return Ok(()) };
    let (stage, goal, group) = (&scenario.stage, &scenario.scene.goals[index], &scenario.group(member).name);
    let mut cause =
        format!("group `{group}` cannot reach {} from its start at {}", goal.name, written(scenario, at));
    let blockage = stage.venue.as_ref().and_then(|venue| {
        let leads = |at: Vec3| {
            scenario.floors.follow(at).is_some_and(|floor| (floor.y - at.y).abs() < 0.01)
                && scenario.routes[index].lead(at).is_some()
        };
        Some((
            venue,
            Blockage::find(
                (venue, stage.field),
                (&scenario.floors, &stage.obstacles),
                (at, Route::BODY),
                leads,
            )?,
        ))
    });
    let mend = if let Some((venue, (blockage, place))) = blockage {
        let (what, mend) = describe(venue, blockage);
        cause += &format!(": the way is blocked at {} by {what}", written(scenario, place));
        mend
    } else if goal.regions().any(|region| region.bounds().meets(&stage.field)) {
        advice(
            scenario,
            &format!(
                "move it out of any obstacle, or open a way to it that is over {} m wide",
                2.0 * Route::BODY
            ),
        )
    } else {
        "it lies outside the field: move it, or enlarge `[field]`".into()
    };
    Err(scenario.scene.blame(stop.origin, Error::new(cause).mend(mend)))
}

/// What it is, and what to do about it.
fn describe(Venue { limits, .. }: &Venue, blockage: Blockage) -> (String, String) {
    match blockage {
        Blockage::Riser(rise) => (
            format!("a {} of {:.0} cm", if rise > 0.0 { "riser" } else { "drop" }, 100.0 * rise.abs()),
            format!("add a step: `step_height` is {} m", limits.step_height),
        ),
        Blockage::Wall => ("a wall".into(), "open a door in it, or name the door in `leave_out`".into()),
        Blockage::HeadRoom(room) => (
            format!("too little head room, {room:.2} m"),
            format!("raise the ceiling, or lower `head_room` from {} m", limits.head_room),
        ),
        Blockage::Gap(width) => (format!("a gap of about {width:.1} m"), "close it".into()),
        Blockage::Slope => {
            (format!("a slope of over {}°", limits.steepest), "raise `steepest`, or model stairs".into())
        }
        Blockage::Shunned => ("an object of `walk_round`".into(), "leave a way past it".into()),
        Blockage::Obstacle => (
            "a wall or an obstacle of the scene".into(),
            "move that, or give it the `y` of another floor".into(),
        ),
        Blockage::Narrow => ("a passage that is too narrow".into(), "make it at least 0.6 m wide".into()),
    }
}
