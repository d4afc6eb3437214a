//! All that stays the same through a run.
//!
//! A [`Stage`] is what frames are read against, and a run stores all of it. A [`Scenario`] adds what only a
//! simulation needs: the scene, the brains and the routes.

mod bodies;
mod cast;
mod manner;
mod member;
mod occupancy;
mod scatter;
mod scenario;
mod setup;
mod spawn;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::cast::{draw, group_seed};
pub use self::manner::{LegManner, Manner};
pub use self::member::{Draw, Look, Member};
pub use self::occupancy::Occupancy;
pub use self::scenario::Scenario;
pub use self::spawn::{face, is_open};
use crate::anim::feet::FeetMode;
use crate::anim::figure::Figure;
use crate::anim::{ActionSet, LegShape};
use crate::math::Vec3;
use crate::scene::{Viewpoint, frames_in};
use crate::world::obstacles::Obstacles;
use crate::world::{Field, Region, Terrain};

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
    pub field: Field,
    pub terrain: Terrain,
    /// Metres that the ground was moved by, to bring it near the origin. Exports move everything back.
    pub offset: [f64; 3],
    pub obstacles: Obstacles,
    /// Everyone who ever takes part, in id order.
    pub cast: Vec<Member>,
    pub script: Script,
}

/// An area that someone walks to.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// As messages call it.
    pub name: String,
    pub regions: Vec<Region>,
    /// Whether anyone leaves by it.
    pub is_exit: bool,
}

/// The texts that a stage was made from. Only [`Scenario::recall`] reads them.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub scene: String,
    pub brains: Vec<String>,
}

impl Stage {
    /// How many frames a whole run has.
    pub fn frames(&self) -> u32 {
        frames_in(self.seconds)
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
        let mut seen = BTreeSet::new();
        self.sets
            .iter()
            .flat_map(|set| &set.figure)
            .filter(|figure| seen.insert(Arc::as_ptr(figure)))
            .collect()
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

/// Those that are not empty, each once.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::from([""]);
    texts.filter(|text| seen.insert(text)).collect()
}
