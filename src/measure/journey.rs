//! How one walker gets along: among the others, past walls, and to the end of its itinerary.

use crate::frame::Purpose;
use crate::math::{Real, Vec2};
use crate::world::obstacles::Storey;

/// Metres between pelvises, along the ground, within which a neighbour is looked for.
pub const NEAR: f32 = 1.0;
/// Those under which two bodies overlap.
const OVERLAP: f32 = 0.3;
/// The metres that a walker must get from where it was to be no longer held up.
const HEADWAY: f32 = 0.5;
/// One who has a goal makes progress by coming so many metres nearer, as when a queue moves up, or by going too far to
/// be circling it.
const PROGRESS: (f32, f32) = (0.2, 4.0);
/// The frames for which a walker makes none before it counts as stuck.
const STUCK: u32 = 30 * crate::math::TICK_RATE;

/// What one frame shows of it.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub pelvis: Vec2,
    /// Metres to the nearest other pelvis, if one is [`NEAR`].
    pub nearest: Option<f32>,
    pub storey: f32,
    pub purpose: Purpose,
    /// Metres to its goal.
    pub distance: f32,
    /// Whether it is over a seat, which is an obstacle to others.
    pub sits: bool,
    /// Whether its brain has decided to go.
    pub going: bool,
}

/// Times are in frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct Journey {
    pub first_frame: u32,
    pub arrival: Option<u32>,
    /// Whether it was last seen on its itinerary.
    pub under_way: bool,
    pub overlaps: u32,
    pub closest: Option<f32>,
    pub wall_crossings: u32,
    pub longest_hold_up: u32,
    pub is_stuck: bool,
    /// Whether it is gone from where it was last seen.
    pub has_left: bool,
    pub latest: Option<Sighting>,
    /// Since when it has made no headway, and from where.
    hold_up: (u32, Vec2),
    /// The same for progress, with the metres that it had to go.
    stall: (u32, Vec2, f32),
}

impl Journey {
    pub fn observe(&mut self, frame: u32, now: Sighting, obstacles: Storey) {
        let then = self.latest.replace(now);
        let overlaps = |seen: Sighting| seen.nearest.is_some_and(|metres| metres < OVERLAP);
        self.overlaps += u32::from(overlaps(now) && !then.is_some_and(overlaps));
        self.closest = self.closest.into_iter().chain(now.nearest).reduce(Real::at_most);
        match then {
            Some(then) if then.sits || now.sits => {}
            Some(then) => self.wall_crossings += u32::from(obstacles.crosses(then.pelvis, now.pelvis)),
            None => self.first_frame = frame,
        }

        let is_trying = now.purpose == Purpose::Travel || now.purpose == Purpose::Roam && now.going;
        if then.is_none() || !is_trying || (now.pelvis - self.hold_up.1).length() > HEADWAY {
            self.hold_up = (frame, now.pelvis);
        }
        let has_new_goal = then.is_none_or(|then| now.distance > then.distance + HEADWAY);
        let has_gained =
            now.distance < self.stall.2 - PROGRESS.0 || (now.pelvis - self.stall.1).length() > PROGRESS.1;
        if now.purpose != Purpose::Travel || has_new_goal || has_gained {
            self.stall = (frame, now.pelvis, now.distance);
        }
        self.is_stuck |=
            frame - if now.purpose == Purpose::Travel { self.stall.0 } else { self.hold_up.0 } >= STUCK;
        self.longest_hold_up = self.longest_hold_up.max(frame - self.hold_up.0);

        let is_on_itinerary = matches!(now.purpose, Purpose::Travel | Purpose::Wait);
        if self.under_way && !is_on_itinerary {
            self.arrive(frame);
        }
        self.under_way = is_on_itinerary;
    }

    /// Notes that by this frame it has left, or done all that its itinerary asks.
    pub fn arrive(&mut self, frame: u32) {
        (self.arrival, self.under_way) = (Some(frame), false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Region;
    use crate::world::obstacles::Obstacles;
    use crate::world::obstacles::{Footprint, Obstacle};

    /// `at` gives the place along X and the nearest neighbour in each frame.
    fn journey(
        frames: u32,
        purpose: Purpose,
        going: bool,
        at: impl Fn(u32) -> (f32, Option<f32>),
    ) -> Journey {
        let slab = Region::rectangle(Vec2::new(10.0, -1.0), Vec2::new(10.2, 1.0));
        let obstacles = Obstacles::new(
            vec![Obstacle {
                footprint: Footprint::Solid(slab),
                height: 2.0,
                style: Default::default(),
                floor: [0.0; 2],
            }],
            Vec::new(),
        );
        let mut journey = Journey::default();
        for frame in 0..frames {
            let (x, nearest) = at(frame);
            journey.observe(
                frame,
                Sighting {
                    pelvis: Vec2::new(x, 0.0),
                    storey: 0.0,
                    distance: 20.0 - x,
                    nearest,
                    purpose,
                    going,
                    sits: false,
                },
                obstacles.on(0.0),
            );
        }
        journey
    }

    #[test]
    fn an_overlap_or_a_crossing_counts_once_however_long_it_lasts() {
        let nearest = |frame: u32| [None, Some(0.29), Some(0.31), Some(0.2)][frame as usize / 100];
        let found = journey(400, Purpose::Travel, true, |frame| (9.0 + 0.013 * frame as f32, nearest(frame)));
        assert_eq!((found.overlaps, found.closest, found.wall_crossings), (2, Some(0.2), 1));
        assert_eq!(
            journey(2, Purpose::Travel, true, |frame| (9.0 + 2.0 * frame as f32, None)).wall_crossings,
            1
        );
    }

    #[test]
    fn only_one_who_tries_to_go_and_makes_no_headway_is_stuck() {
        let fidgeting = |frame: u32| (0.0015 * (frame % 100) as f32, None);
        assert!(journey(STUCK + 1, Purpose::Travel, false, fidgeting).is_stuck);
        assert!(journey(STUCK + 1, Purpose::Roam, true, fidgeting).is_stuck);
        assert!(!journey(STUCK + 1, Purpose::Roam, false, fidgeting).is_stuck);
        assert!(!journey(STUCK + 1, Purpose::Wait, true, fidgeting).is_stuck);
        assert!(!journey(2 * STUCK, Purpose::Travel, true, |frame| (0.0002 * frame as f32, None)).is_stuck);
        let circling = |frame: u32| (libm::cosf(0.02 * frame as f32), None);
        assert!(journey(STUCK + 1, Purpose::Travel, true, circling).is_stuck);
    }
}
