//! Where those in a queue stand: along the line that was drawn, and on from its end.

use super::Stage;
use super::occupancy::Occupancy;
use crate::error::{Error, Result};
use crate::math::{Place, Vec2, Vec3};
use crate::scene::{Queue, Servers, Spot};
use crate::world::{Floors, Route};

/// Metres: between servers who are side by side, and from the head to the first who waits, beyond the spacing.
const DESK: f32 = 1.1;
const DISCRETION: f32 = 0.25;
/// Metres between looks at the ground along the line.
const STEP: f32 = 0.05;
/// Metres from a wall at which a queue that has outgrown its line bends, and the radians that it tries.
const FROM_WALLS: f32 = 0.6;
const BENDS: [f32; 9] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6, -1.6];
/// No queue has more places.
const LONGEST: usize = 2000;

/// A place to stand.
#[derive(Clone, Copy, Debug)]
pub struct Post {
    pub place: Place,
    /// The height that tells its storey.
    pub storey: f32,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// Where people are served.
    pub desks: Vec<Post>,
    /// Where they wait, the first first. There is at least one.
    pub places: Vec<Post>,
}

impl Post {
    fn facing(at: Vec3, way: Vec2) -> Self {
        Self { place: Place { position: at.flat(), yaw: way.yaw() }, storey: at.y }
    }

    pub fn on_floor(&self) -> Vec3 {
        self.place.position.at_height(self.storey)
    }
}

impl Line {
    pub fn new(queue: &Queue, stage: &Stage, floors: &Floors) -> Result<Self> {
        let fault = |what: &str, Vec2 { x, z }: Vec2| {
            Error::new(format!("the queue `{}` {what} at [{x:.1}, {z:.1}]", queue.name))
                .mend("draw it on open ground")
        };
        let clearance = |at: Vec3| {
            stage.obstacles.on(at.y).clearance(at.flat(), FROM_WALLS).min(stage.field.clearance(at.flat()))
        };
        let open = |spot: Spot| {
            let floor = floors.on(spot.at, floors.level(&spot.zone(Route::BODY)));
            floor
                .filter(|&at| clearance(at) >= Route::BODY)
                .ok_or_else(|| fault("has no room to stand", spot.at))
        };
        let onwards = |from: Vec3, to: Vec2| {
            floors
                .follow(to.at_height(from.y))
                .filter(|_| !stage.obstacles.on(from.y).crosses(from.flat(), to))
        };
        let (head, ahead) = (open(queue.points[0])?, (queue.points[0].at - queue.points[1].at).normalized());
        let desks = match &queue.servers {
            Servers::At(spots) => spots.iter().map(|&spot| open(spot)).collect::<Result<Vec<_>>>(),
            &Servers::Abreast(count) => {
                let aside = |desk: u32| ahead.left() * (DESK * (desk as f32 - 0.5 * (count - 1) as f32));
                (0..count).map(|desk| open(Spot { at: head.flat() + aside(desk), y: Some(head.y) })).collect()
            }
        }?;
        let is_head_a_desk = desks.iter().any(|desk| (*desk - head).length() < queue.spacing);
        let mut left = if is_head_a_desk { queue.spacing + DISCRETION } else { 0.0 };
        let (mut at, mut before, mut places) = (head, head.flat() + ahead, Vec::new());
        for [from, to] in queue.points.array_windows() {
            let steps = ((to.at - from.at).length() / STEP) as u32 + 1;
            for next in (1..=steps).map(|step| from.at.mix(to.at, step as f32 / steps as f32)) {
                if left <= 0.0 && places.len() < LONGEST {
                    open(Spot { at: at.flat(), y: Some(at.y) })?;
                    places.push(Post::facing(at, before - at.flat()));
                    (left, before) = (left + queue.spacing, at.flat());
                }
                left -= (next - at.flat()).length();
                at = onwards(at, next).ok_or_else(|| fault("passes through a wall or an obstacle", next))?;
            }
        }
        let mut taken = Occupancy::default();
        places.iter().for_each(|post| taken.take(post.on_floor(), 0));
        let mut last = places.last().copied().unwrap_or(Post::facing(head, ahead));
        while places.len() <= stage.billed().len().min(LONGEST) {
            let bent = BENDS.map(|bend| -Vec2::from_yaw(last.place.yaw + bend));
            let next = bent.into_iter().find_map(|way| {
                let at = onwards(last.on_floor(), last.place.position + way * queue.spacing)?;
                let is_free = clearance(at) >= FROM_WALLS && taken.within(at, 0.95 * queue.spacing).is_none();
                is_free.then(|| Post::facing(at, -way))
            });
            let Some(next) = next else { break };
            taken.take(next.on_floor(), 0);
            places.push(next);
            last = next;
        }
        places.first().ok_or_else(|| fault("has no room to wait", at.flat()))?;
        Ok(Self { desks: desks.into_iter().map(|desk| Post::facing(desk, ahead)).collect(), places })
    }
}
