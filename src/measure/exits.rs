//! How many left by each exit.

use serde::Serialize;

use super::Report;
use crate::math::Real;
use crate::stage::Stage;
use crate::world::Region;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Exit {
    pub name: String,
    pub walkers: u32,
}

impl Report {
    /// Each area that is an exit or part of one, once. A walker counts for the nearest to where it was last seen.
    pub fn exits(&self, stage: &Stage) -> Vec<Exit> {
        let (mut places, mut exits) = (Vec::<(&Region, f32)>::new(), Vec::new());
        for goal in stage.goals.iter().filter(|goal| goal.is_exit) {
            for (place, name) in goal.regions.iter().zip(goal.storeys.iter().copied()).zip(names(&goal.name))
            {
                if !places.contains(&place) {
                    places.push(place);
                    exits.push(Exit { name, walkers: 0 });
                }
            }
        }
        let gone = self.tallies.iter().filter(|tally| tally.journey.has_left);
        for last in gone.filter_map(|tally| tally.journey.latest) {
            let distance = |&(region, storey): &(&Region, f32)| {
                (region.nearest(last.pelvis) - last.pelvis).length() + (storey - last.storey).magnitude()
            };
            let nearest =
                places.iter().map(distance).zip(&mut exits).min_by(|one, other| one.0.total_cmp(&other.0));
            nearest.into_iter().for_each(|(_, exit)| exit.walkers += 1);
        }
        exits
    }
}

/// Those of the parts of a goal. Its `name` joins them with "or", which the user's own, in backquotes, may hold too.
fn names(name: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for part in name.split(" or ") {
        match names.last_mut().filter(|last| last.starts_with('`') && !last.ends_with('`')) {
            Some(last) => *last += &format!(" or {part}"),
            None => names.push(part.into()),
        }
    }
    names.iter().map(|name| name.trim_matches('`').into()).collect()
}
