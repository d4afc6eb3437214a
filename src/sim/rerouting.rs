//! Keeping the routes up to date with the crowd, at a bounded cost.

use super::perception::Presence;
use crate::math::{Real, TICK_RATE};
use crate::stage::Scenario;
use crate::world::{Congestion, Passer};

/// Ticks between surveys.
const PERIOD: u32 = TICK_RATE;
/// The patches and walkers that a survey may look at: at least, and for each walker who is present. A route that costs
/// more waits until enough has been saved up.
const BUDGET: (usize, usize) = (6_000, 30);

#[derive(Default)]
pub struct Rerouting {
    /// For each of the scenario's routes.
    pub congestion: Vec<Congestion>,
    /// The route whose turn is next, and the work that is in hand for it.
    next: usize,
    savings: usize,
    ticks: u32,
}

impl Rerouting {
    pub fn tick(&mut self, scenario: &Scenario, everyone: &[Presence]) {
        let routes = &scenario.routes;
        self.congestion.resize_with(routes.len(), Congestion::default);
        self.ticks += 1;
        if self.ticks % PERIOD != 1 || routes.first().is_none_or(|route| route.flow.is_none()) {
            return;
        }
        let mut is_followed = vec![false; routes.len()];
        everyone.iter().filter_map(|one| one.claim.route()).for_each(|route| is_followed[route] = true);
        self.savings += BUDGET.0.max(BUDGET.1 * everyone.len());
        for _ in 0..routes.len() {
            let (index, congestion) = (self.next, &mut self.congestion[self.next]);
            if let Some(flow) = routes[index].flow.as_ref().filter(|_| is_followed[index]) {
                let Some(left) = self.savings.checked_sub(flow.patches.count() + everyone.len()) else {
                    return;
                };
                self.savings = left;
                let passer = |Presence { position, storey, velocity, claim, .. }: &Presence| Passer {
                    at: position.at_height(*storey),
                    progress: velocity.dot(claim.aim).at_least(0.0),
                    other_way: (claim.route() != Some(index)).then_some(claim.aim),
                };
                congestion.survey(flow, everyone.iter().map(passer));
            } else {
                *congestion = Congestion::default();
            }
            self.next = (index + 1) % routes.len();
        }
        self.savings = 0;
    }
}
