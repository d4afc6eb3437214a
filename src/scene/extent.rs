//! The field of a scene that does not give one.

use super::Scene;
use super::group::{Layout, Role};
use super::itinerary::Itinerary;
use crate::math::{Real, Vec2};
use crate::world::Field;
use crate::world::obstacles::Footprint;

/// Metres round all that the scene places.
const MARGIN: f32 = 2.0;

impl Scene {
    /// As it is given, or else round all that the scene places.
    pub fn field(&self) -> Field {
        self.given_field.unwrap_or_else(|| {
            let field = self.field_of_groups();
            // A new field would move everyone's start, so single walkers widen it only if they must.
            let singles = self.groups.iter().flat_map(|group| group.singles.values());
            let outliers =
                singles.flat_map(|role| self.places_of(role)).filter(|&at| field.clearance(at) < 0.0);
            let widened =
                |outliers: Field| Field::around([field.corners(), outliers.grown(MARGIN).corners()].concat());
            Field::around(outliers).and_then(widened).unwrap_or(field)
        })
    }

    fn field_of_groups(&self) -> Field {
        let roamers = self.groups.iter().filter(|group| group.layout == Layout::Anywhere);
        let roamers: u32 = roamers.map(|group| group.count).sum();
        let open = Field::holding(roamers, self.density);
        let Some(held) = Field::around(self.landmarks()).map(|held| held.grown(MARGIN)) else { return open };
        let (half, least) = (held.half_size, open.half_size);
        let roomy =
            Field { half_size: Vec2::new(half.x.at_least(least.x), half.z.at_least(least.z)), ..held };
        let all_have_goals = self.groups.iter().all(|group| group.role.itinerary.goals().next().is_some());
        if roamers == 0 && all_have_goals { held } else { roomy }
    }

    /// Points that bound the obstacles, and where groups start and go.
    fn landmarks(&self) -> Vec<Vec2> {
        let mut points = Vec::new();
        for (obstacle, _) in &self.obstacles {
            match &obstacle.footprint {
                Footprint::Wall(wall) => points.extend(&wall.points),
                Footprint::Solid(region) => points.extend(region.bounds().corners()),
            }
        }
        let (queues, rows) = (self.queues.iter(), self.seats.iter().flat_map(|seats| &seats.rows));
        points.extend(
            queues.flat_map(|queue| &queue.points).map(|point| point.at).chain(rows.flat_map(|row| row.ends)),
        );
        let redirected = self.events.iter().flat_map(|event| &event.itinerary).flat_map(Itinerary::goals);
        points.extend(redirected.flat_map(|goal| self.goals[goal].bounds().corners()));
        for group in &self.groups {
            points.extend(self.places_of(&group.role));
            match &group.layout {
                Layout::Anywhere | Layout::Seated(..) => {}
                Layout::Area(area) => points.extend(area.bounds().corners()),
                Layout::Listed(rows, _) => points.extend(rows.iter().map(|row| row.at)),
                Layout::Formation(formation) => {
                    // Which way it faces is known only once there are routes.
                    let [first, last] =
                        [0, group.count.saturating_sub(1)].map(|index| formation.offset(index, group.count));
                    let reach = Vec2::new(first.x, last.z).length();
                    points.extend(
                        Field::between(formation.front.at, formation.front.at).grown(reach).corners(),
                    );
                }
            }
        }
        points
    }

    fn places_of(&self, role: &Role) -> impl Iterator<Item = Vec2> {
        let goals = role.itinerary.goals().flat_map(|goal| self.goals[goal].bounds().corners());
        goals.chain(role.start.map(|(spot, _)| spot.at))
    }
}
