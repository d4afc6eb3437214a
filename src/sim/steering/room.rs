//! How much room a walker asks for: less in a jam, and less again in a gap.

use crate::brain::Senses;
use crate::math::{Real, ramp};
use crate::sim::perception::{Berth, Habits, View, World};
use crate::sim::schedule::THOUGHT;
use crate::world::{Gap, Route};

/// The share of its personal space that a walker keeps in a jam.
const PRESSED: f32 = 0.6;
/// The least metres between roots on stairs, where a pelvis strays further from its root.
const STAIR_SPACE: f32 = 0.46;
/// Metres from a wall or the edge, at ease and in a jam. The second lets them through any gap that a route takes.
const MARGIN: f32 = 0.26;
const JAM_MARGIN: f32 = Route::BODY - 0.01;
/// In a set, whose walls are known only to a few centimetres, and would be kicked: at least, and beyond its
/// shoulders where there is room to spare.
/// One whom that alone holds up gives it up.
const SET_MARGIN: (f32, f32) = (0.31, 0.19);
/// The metres between two walls over which it comes to have that room.
const ROOMY: (f32, f32) = (2.2, 2.7);
/// And with its shoulders turned, which they come to be over these metres between two walls.
const SIDEWAYS_MARGIN: f32 = 0.15;
const NARROWS: (f32, f32) = (1.1, 0.7);
/// What its time gap is multiplied by there. People in single file leave more than those who can see past each other.
const IN_FILE: f32 = 1.75;
/// The cosine between their normals from which two walls face each other.
const FACING: f32 = -0.3;
/// Walkers a square metre at which a throng begins to be a jam, and is one.
const THRONG: (f32, f32) = (1.05, 1.85);
/// The metres per second over which it comes to be slow enough for that.
const FLOWING: (f32, f32) = (1.64, 0.82);
/// The seconds over which a walker that is held up comes to feel itself in a jam, however few are about.
const DESPAIR: (f32, f32) = (1.2, 2.5);
/// Seconds that it takes to get used to a jam, and to get over it.
const CLOSING_UP: f32 = 0.36;
const SPREADING_OUT: f32 = 5.0;
/// The share of the first that passes before it gives up any room.
const FORBEARANCE: f32 = 0.64;
/// Metres beyond its personal space within which others keep it from taking that back.
const HEMMING: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    /// From 0, at ease, to 1, in a jam.
    crush: f32,
    /// From 0 to 1: how far it is in a gap that leaves it no margin.
    narrows: f32,
    /// And how far it has room to spare.
    roominess: f32,
    /// From 0 to 1: how far it has lately been held up for too long, and by nobody.
    despair: f32,
    is_in_a_set: bool,
    is_on_stairs: bool,
}

impl Room {
    pub fn berth(&self, habits: &Habits, insistence: f32) -> Berth {
        let crush = ramp(self.crush, FORBEARANCE, 1.0);
        let margin = if self.is_in_a_set {
            let ample = SET_MARGIN.0.at_least(habits.girth.width + SET_MARGIN.1);
            SET_MARGIN.0.mix(ample, self.roominess * (1.0 - self.crush)).mix(MARGIN, self.despair)
        } else {
            MARGIN.mix(JAM_MARGIN, self.crush.at_least(insistence))
        };
        let least = if self.is_on_stairs { STAIR_SPACE } else { 0.0 };
        Berth {
            space: (habits.personal_space * 1.0.mix(PRESSED, crush)).at_least(least),
            margin: margin.mix(SIDEWAYS_MARGIN, self.narrows),
            time_gap: habits.time_gap * 1.0.mix(IN_FILE, self.narrows),
            crush,
            narrows: self.narrows,
            insistence,
        }
    }

    /// Takes stock after a thought.
    pub fn update(&mut self, world: World, view: &View, senses: &Senses, going: bool) {
        (self.is_in_a_set, self.is_on_stairs) = (world.scenario.stage.venue.is_some(), view.is_on_stairs);
        let slow_throng =
            ramp(senses.density, THRONG.0, THRONG.1) * ramp(senses.own_speed, FLOWING.0, FLOWING.1);
        // Feet on treads have little choice of place, and need their room.
        let slow_throng = if view.is_on_stairs { 0.0 } else { slow_throng };
        let despair = ramp(senses.held_up, DESPAIR.0, DESPAIR.1);
        let is_alone = despair > 0.0 && view.others(world, view.courtesy).next().is_none();
        self.despair = (despair * f32::from(is_alone)).at_least(self.despair - THOUGHT / SPREADING_OUT);
        let crush = if going { slow_throng.at_least(despair) } else { 0.0 };
        // Were it to want its room back while others are still in it, it would have no way left to move.
        let hemmed_in =
            self.crush > 0.0 && view.others(world, view.habits.personal_space + HEMMING).next().is_some();
        let least = if hemmed_in { self.crush } else { self.crush - THOUGHT / SPREADING_OUT };
        self.crush = crush.within(least, self.crush + THOUGHT / CLOSING_UP);

        let across = |near: Gap| {
            let facing = view.surfaces.iter().filter(|far| far.gap.away.dot(near.away) < FACING);
            facing.map(|far| near.distance + far.gap.distance).fold(f32::MAX, Real::at_most)
        };
        let nearest = view.obstacle.filter(|near| going && view.lead.is_some() && near.distance < NARROWS.0);
        let width = nearest.map_or(f32::MAX, across);
        (self.narrows, self.roominess) = (ramp(width, NARROWS.0, NARROWS.1), ramp(width, ROOMY.0, ROOMY.1));
    }
}
