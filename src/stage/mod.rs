//! All that stays the same through a run.
//!
//! A [`Stage`] is what frames are read against, and a run stores all of it. A [`Scenario`] adds what only a
//! simulation needs: the scene, the brains and the routes.

mod bodies;
mod cast;
mod cues;
mod directives;
mod girth;
mod improvising;
mod lines;
mod manner;
mod marks;
mod member;
mod occupancy;
mod scatter;
mod scenario;
mod seating;
mod setup;
mod spawn;
mod unreachable;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::bodies::recast;
pub use self::cast::{draw, group_seed};
pub use self::directives::Directive;
pub use self::girth::Girth;
pub use self::lines::{Line, Post};
pub use self::manner::{LegManner, Manner};
pub use self::marks::Mark;
pub use self::member::{Draw, Fate, Look, Member};
pub use self::occupancy::Occupancy;
pub use self::scenario::Scenario;
pub use self::seating::Seat;
pub use self::spawn::{elsewhere, face, is_open};
use crate::anim::feet::FeetMode;
use crate::anim::figure::Figure;
use crate::anim::{ActionSet, Ground, LegShape, Prop};
use crate::math::{Vec2, Vec3};
use crate::scene::{Viewpoint, frames_in};
use crate::world::obstacles::{Obstacle, Obstacles, STOREY};
use crate::world::{Edges, Field, Region, Route, Terrain, Venue};

/// All that playing, drawing, measuring and exporting need beside the frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub name: String,
    pub seed: u64,
    pub seconds: f32,
    pub feet: FeetMode,
    /// Their names.
    pub groups: Vec<String>,
    pub goals: Vec<Goal>,
    /// In order of time, or none.
    pub camera: Vec<Viewpoint>,
    /// Whether some frames may show other walkers than the rest.
    pub has_comings_and_goings: bool,
    /// Groups that name the same clips and character share one.
    pub sets: Vec<ActionSet>,
    pub props: Vec<Prop>,
    pub field: Field,
    /// In a venue, a level plain that lies under all of it.
    pub terrain: Terrain,
    pub venue: Option<Arc<Venue>>,
    /// Where it has any, every step is planned and each record has a [`Climb`](crate::frame::Climb).
    pub edges: Option<Edges>,
    /// Metres that the ground was moved by, to bring it near the origin. Exports move everything back.
    pub offset: [f64; 3],
    pub obstacles: Obstacles,
    /// Everyone who ever takes part, in id order.
    pub cast: Vec<Member>,
    /// How many of them, at the end, were added to it live.
    pub walk_ons: usize,
    /// For each of them if this is a retake, and otherwise none.
    pub fates: Vec<Fate>,
    pub script: Script,
}

/// An area that someone walks to.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// As messages call it.
    pub name: String,
    pub regions: Vec<Region>,
    /// For each of them, the height that tells its storey.
    pub storeys: Vec<f32>,
    /// Whether anyone leaves by it.
    pub is_exit: bool,
}

/// The texts that a stage was made from, and what its crowd was told. Only a simulation reads them.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub scene: String,
    pub brains: Vec<String>,
    /// Each with the frame after which it was given, in order.
    pub directives: Vec<(u32, Directive)>,
}

impl Stage {
    /// How many frames a whole run has.
    pub fn frames(&self) -> u32 {
        frames_in(self.seconds)
    }

    /// The height of the ground that a `point` is over or is sunk in. A venue has none beyond its faces.
    #[inline]
    pub fn ground_under(&self, point: Vec3) -> Option<f32> {
        match &self.venue {
            Some(venue) => venue.surface.under(point).map(|(height, _)| height),
            None => Some(self.terrain.height(point.flat())),
        }
    }

    /// The ground on the storey at this `height`. Where there is none, it is that height.
    pub fn ground_near(&self, height: f32) -> impl Ground {
        let is_near = move |found: &f32| self.venue.is_none() || *found > height - STOREY;
        move |at: Vec2| self.ground_under(at.at_height(height + 0.2)).filter(is_near).unwrap_or(height)
    }

    /// The ground that an `obstacle` stands on.
    pub fn ground_of(&self, obstacle: &Obstacle) -> impl Ground {
        let [low, high] = obstacle.floor;
        move |at: Vec2| {
            self.ground_under(at.at_height(high))
                .filter(|&found| self.venue.is_none() || found > low - 0.3)
                .unwrap_or(low)
        }
    }

    /// Whether a body has room to go straight `from` one point `to` another on its storey, other walkers aside.
    pub fn is_in_view(&self, from: Vec3, to: Vec2) -> bool {
        let aside = (to - from.flat()).normalized().left() * (0.9 * Route::BODY);
        [Vec2::ZERO, aside, -aside]
            .iter()
            .all(|&by| !self.obstacles.on(from.y).crosses(from.flat() + by, to + by))
    }

    /// Those of the cast whom its scene calls for, in order of group.
    pub fn billed(&self) -> &[Member] {
        &self.cast[..self.cast.len() - self.walk_ons]
    }

    pub fn fate(&self, id: u32) -> Fate {
        self.fates.get(id as usize).copied().unwrap_or(Fate::New)
    }

    pub fn prop(&self, member: &Member) -> Option<&Prop> {
        member.prop.map(|prop| &self.props[prop])
    }

    /// Where exports have a point of the scene.
    pub fn exported(&self, point: Vec3) -> [f64; 3] {
        std::array::from_fn(|axis| f64::from(point.to_array()[axis]) - self.offset[axis])
    }

    /// Where they have its origin, if not at their own.
    pub fn exported_origin(&self) -> Option<[f64; 3]> {
        (self.offset != [0.0; 3]).then(|| self.exported(Vec3::ZERO))
    }

    /// The name of a walker's group.
    pub fn group(&self, member: &Member) -> &str {
        &self.groups[member.group]
    }

    #[inline]
    pub fn member(&self, id: u32) -> &Member {
        &self.cast[id as usize]
    }

    #[inline]
    pub fn set(&self, member: &Member) -> &ActionSet {
        &self.sets[member.set]
    }

    /// The walker's character, or none for the mannequin. Its colour is [`Look::tint`](crate::stage::member::Look::tint).
    pub fn figure(&self, member: &Member) -> Option<&Figure> {
        self.set(member).figure.as_deref()
    }

    /// Each character once, however many clip sets it walks with.
    pub fn figures(&self) -> Vec<&Arc<Figure>> {
        distinct_by_address(self.sets.iter().flat_map(|set| &set.figure))
    }

    /// Each clip set that a character performs, once, as it was baked.
    pub fn actors(&self) -> Vec<&Arc<ActionSet>> {
        distinct_by_address(self.sets.iter().flat_map(|set| &set.actor))
    }

    pub fn leg(&self, member: &Member) -> LegShape {
        self.set(member).rig.leg.scaled(member.scale)
    }

    /// The fastest that a walker's legs can carry it on level ground, in metres per second.
    pub fn top_speed(&self, member: &Member) -> f32 {
        self.set(member).top_speed() * member.scale.sqrt()
    }

    /// For titles and reports.
    pub fn set_names(&self) -> String {
        distinct(self.sets.iter().map(|set| set.name.as_str())).join(", ")
    }

    /// Whom the action sets come from.
    pub fn credits(&self) -> String {
        let figures = self.figures().into_iter().map(|figure| &figure.credit);
        distinct(self.sets.iter().map(|set| &set.credit).chain(figures).map(String::as_str)).join(" ")
    }
}

fn distinct_by_address<'a, T>(shared: impl Iterator<Item = &'a Arc<T>>) -> Vec<&'a Arc<T>> {
    let mut seen = BTreeSet::new();
    shared.filter(|own| seen.insert(Arc::as_ptr(own))).collect()
}

/// Those that are not empty, each once.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::from([""]);
    texts.filter(|text| seen.insert(text)).collect()
}
