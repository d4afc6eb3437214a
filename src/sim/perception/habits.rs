//! What stays the same about the way that a walker moves among others.

use rand::RngExt;

use crate::math::Real;
use crate::scene::Layout;
use crate::stage::{Draw, Girth, Member, Scenario, draw};

/// Metres between roots, unless its scene says.
const PERSONAL_SPACE: f32 = 0.53;
/// Seconds that it leaves to the one in front, unless its scene says.
const TIME_GAP: f32 = 0.62;
/// The least and the most metres by which walkers like to clear a corner.
const CORNERS: (f32, f32) = (0.3, 3.0);
/// The most radians by which one bears off its route in the open.
const DRIFT: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    pub girth: Girth,
    /// Metres from its root to any other, unless it is in a crush.
    pub personal_space: f32,
    pub time_gap: f32,
    /// The most metres per second that its clips can do.
    pub top_speed: f32,
    pub reroutes: bool,
    /// Its own taste in routes, so that no two wear the same trail. One who marches in a formation has none.
    pub corner_berth: f32,
    pub drift: f32,
}

impl Habits {
    pub fn of(scenario: &Scenario, member: &Member) -> Self {
        let (role, mut random) = (scenario.role(member), Draw::Habits.stream(member.seed));
        let [berth, drift]: [f32; 2] = random.random();
        let own = f32::from(!matches!(scenario.group(member).layout, Layout::Formation(_)));
        Self {
            girth: scenario.girth(member),
            personal_space: role
                .traits
                .personal_space
                .map_or(PERSONAL_SPACE, |metres| draw(metres, &mut random)),
            time_gap: role.traits.time_gap.map_or(TIME_GAP, |seconds| draw(seconds, &mut random)),
            top_speed: scenario.stage.top_speed(member),
            reroutes: !role.keeps_its_route && member.party == member.id,
            corner_berth: own * CORNERS.0.mix(CORNERS.1, berth),
            drift: own * DRIFT * (2.0 * drift - 1.0),
        }
    }
}
