//! Marks, which are to be passed at a given second: where each is, and how far.

use super::member::{Draw, Member};
use super::scenario::Scenario;
use crate::math::{Real, Vec2, Vec3};
use crate::scene::{Spread, Stop, frames_in};
use crate::world::Region;
use crate::world::obstacles::STOREY;

/// Metres within which a mark that is in view is walked straight to.
const IN_SIGHT: f32 = 6.0;

/// Someone is to be at a point in a frame.
pub struct Mark {
    pub frame: u32,
    pub id: u32,
    pub at: Vec2,
}

impl Mark {
    /// Metres within which it is kept.
    pub const REACH: f32 = 0.15;
}

impl Scenario {
    /// Of those who lead themselves or a party, by their own routes, in order of time.
    pub fn marks(&self) -> Vec<Mark> {
        let leads = |member: &&Member| {
            member.party == member.id || *self.itinerary(member) != self.group(member).role.itinerary
        };
        let stops = self
            .stage
            .billed()
            .iter()
            .filter(leads)
            .flat_map(|member| self.itinerary(member).stops.iter().map(move |stop| (member, stop)));
        let mark = |(member, stop): (&Member, &Stop)| {
            Some(Mark { frame: frames_in(stop.at?), id: member.id, at: self.mark(member, stop.goal?).flat() })
        };
        let mut marks: Vec<Mark> = stops.filter_map(mark).collect();
        marks.sort_by_key(|mark| mark.frame);
        marks
    }

    /// The point of a `goal` that is a walker's mark: its middle, or a point of its own where a whole group has a shape.
    pub fn mark(&self, member: &Member, goal: usize) -> Vec3 {
        let (goal, is_shared) = (&self.stage.goals[goal], self.group(member).count > 1);
        let at = match &goal.regions[0] {
            Region::Circle { centre, .. } => *centre,
            region if is_shared && !self.group(member).singles.contains_key(&member.index) => {
                region.sample(&mut Draw::Task.stream(member.seed))
            }
            region => region.nearest(region.bounds().centre),
        };
        at.at_height(goal.storeys[0])
    }

    /// Whether someone who is `at` a point goes straight to a `mark`.
    pub fn sees_mark(&self, at: Vec3, mark: Vec3) -> bool {
        (mark - at).length() < IN_SIGHT
            && (mark.y - at.y).magnitude() < 0.5 * STOREY
            && self.stage.is_in_view(at, mark.flat())
    }

    /// The metres from `at` through some `stops`, of which the last is a `mark`.
    pub fn way_to_mark(&self, mut at: Vec3, stops: &[Stop], mark: Vec3) -> f32 {
        let (mut metres, mut goals) = (0.0, stops.iter().filter_map(|stop| stop.goal).peekable());
        while let Some(goal) = goals.next().filter(|_| goals.peek().is_some() || !self.sees_mark(at, mark)) {
            let area = &self.stage.goals[goal];
            let entries =
                area.regions.iter().zip(&area.storeys).map(|(own, &y)| own.nearest(at.flat()).at_height(y));
            let entry = entries
                .min_by(|one, other| (*one - at).length().total_cmp(&(*other - at).length()))
                .unwrap_or(at);
            metres += self.routes[goal].lead(at).map_or((entry - at).length(), |lead| lead.distance);
            at = entry;
        }
        metres + (mark - at).flat().length()
    }

    /// The least and the most seconds that a walker stands at some `stops`, beside any queueing.
    pub fn waits(stops: &[Stop]) -> [f32; 2] {
        /// Of coming to rest and setting off again.
        const HALTING: f32 = 1.0;
        let holding = stops.iter().filter(|stop| stop.holds());
        let bounds = holding.map(|stop| stop.wait.map_or([1.0, 4.0], Spread::bounds));
        bounds.fold([0.0; 2], |[least, most], own| [least + own[0] + HALTING, most + own[1] + HALTING])
    }
}
