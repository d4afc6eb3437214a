//! The quickest way to a goal through the crowd, as a correction to the shortest way.
//!
//! The route is marched over the [`Patches`] twice: once as if nobody were there, and again with
//! a toll for the crowd. Both are coarse in the same way, so their difference is due to the crowd alone.

use super::march::Signpost;
use super::patches::Patches;
use super::route::Flow;
use crate::math::{Real, Vec2, Vec3, ramp};

/// The share of each new survey that is taken in.
const TAKING_IN: f32 = 0.4;
/// Times that a survey is blurred. A sharper one would send everyone to the emptier side of a corridor at once.
const BLURS: usize = 5;
/// People a square metre who are not minded, and the toll for each further one.
const CROWDING: (f32, f32) = (1.1, 0.87);
/// The densities over which a crowd comes to hold a walker to its own speed, and what that delay is multiplied by.
const QUEUEING: (f32, f32, f32) = (1.0, 2.5, 1.8);
/// Metres per second: that of a free walk, and the least that a queue is expected to make.
const SPEEDS: (f32, f32) = (1.3, 0.1);
/// The toll for each person a square metre who goes against it.
const OPPOSING: f32 = 0.15;
/// The people a square metre who go against it, and the speeds, over which two streams come to be jammed.
const MEETING: (f32, f32) = (0.08, 0.39);
const JAMMED: (f32, f32) = (0.53, 0.27);
/// The patches over which word of that spreads, and what it loses in each.
const HEARSAY: (usize, f32) = (15, 0.03);
/// With no toll over this, the shortest way is the quickest.
const WORTH_A_DETOUR: f32 = 1.2;

/// Someone in the crowd.
pub struct Passer {
    pub at: Vec3,
    /// Metres per second towards its own goal.
    pub progress: f32,
    /// Where it is heading, if that is for another goal.
    pub other_way: Option<Vec2>,
}

/// Sums over those on a square metre: of people, of their progress, and of how far they go against the route.
type Census = Vec3;

/// The crowd as those who follow one route have met it lately.
#[derive(Default)]
pub struct Congestion {
    census: Vec<Census>,
    /// From 0 to 1: how near each patch is to a jam of two streams. Empty while there is none.
    contested: Vec<f32>,
    /// Empty while nobody is in the way.
    posts: Vec<Signpost>,
}

impl Congestion {
    /// Takes in where everyone is now.
    pub fn survey(&mut self, flow: &Flow, crowd: impl Iterator<Item = Passer>) {
        let patches = &*flow.patches;
        let (mut now, share) =
            (vec![Census::default(); patches.count()], 1.0 / (patches.side * patches.side));
        for Passer { at, progress, other_way } in crowd {
            let Some(patch) = flow.patch(at) else { continue };
            now[patch] += Vec3::new(share, share * progress, 0.0);
            if let Some((aim, own)) = other_way.zip(flow.coarse[patch].lead()) {
                now[patch].z += share * (-aim.dot(own.direction)).at_least(0.0);
            }
        }
        for _ in 0..BLURS {
            now = (0..now.len())
                .map(|patch| patches.around(patch).fold(now[patch], |sum, next| sum + now[next]) * 0.2)
                .collect();
        }
        self.census.resize(now.len(), Census::default());
        for (census, now) in self.census.iter_mut().zip(now) {
            // What fades for ever would end in numbers too small to be worked with quickly.
            *census = if census.x + now.x < 1e-4 { Census::default() } else { census.mix(now, TAKING_IN) };
        }
        self.note_contests(patches);
        self.posts.clear();
        if self.census.iter().any(|census| toll(census) > WORTH_A_DETOUR) {
            let tolls = self.census.iter().zip(&patches.tolls).map(|(census, own)| own - 1.0 + toll(census));
            self.posts = patches.march(&Vec::from_iter(tolls), &flow.ends);
        }
    }

    fn note_contests(&mut self, patches: &Patches) {
        self.contested.clear();
        if self.census.iter().any(|census| contest(census) > 0.0) {
            self.contested.extend(self.census.iter().map(contest));
            for _ in 0..HEARSAY.0 {
                let heard = |patch: usize| {
                    patches
                        .around(patch)
                        .map(|next| self.contested[next] - HEARSAY.1)
                        .fold(self.contested[patch], Real::at_least)
                };
                self.contested = (0..patches.count()).map(heard).collect();
            }
        }
    }

    /// From 0 to 1: how far `at` is in or near a jam of two streams.
    pub fn contested(&self, flow: &Flow, at: Vec3) -> f32 {
        if self.contested.is_empty() {
            0.0
        } else {
            flow.patch(at).map_or(0.0, |patch| self.contested[patch])
        }
    }

    /// What to add to the direction of the shortest way from `at`, to have the quickest.
    pub fn detour(&self, flow: &Flow, at: Vec3) -> Option<Vec2> {
        if self.posts.is_empty() {
            return None;
        }
        let patch = flow.patch(at)?;
        Some(self.posts[patch].lead()?.direction - flow.coarse[patch].lead()?.direction)
    }
}

/// What a metre counts for.
fn toll(&Census { x: people, y: progress, z: opposing }: &Census) -> f32 {
    let speed = (progress / people.at_least(1e-3)).within(SPEEDS.1, SPEEDS.0);
    1.0 + (people - CROWDING.0).at_least(0.0) * CROWDING.1
        + ramp(people, QUEUEING.0, QUEUEING.1) * QUEUEING.2 * (SPEEDS.0 / speed - 1.0)
        + opposing * OPPOSING
}

fn contest(&Census { x: people, y: progress, z: opposing }: &Census) -> f32 {
    ramp(opposing, MEETING.0, MEETING.1) * ramp(progress / people.at_least(1e-3), JAMMED.0, JAMMED.1)
}
