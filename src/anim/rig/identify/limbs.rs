//! Scoring chains of joints as limbs, and limbs as pairs. A cost of 1 is a mild doubt.

use super::names::Kind;
use super::specimen::Specimen;
use crate::anim::rig::skeleton::Skeleton;
use crate::math::Real;

/// The most joints from one of a limb's own to the next: a bone may be split by twist joints.
const MOST_LINKS: usize = 5;
/// How many of the best limbs are tried in pairs.
const LIMBS_TRIED: usize = 240;

/// A person's proportions.
struct Build {
    /// The lower bone, against the upper.
    lower: f32,
    /// From one limb's top to the other's, against the limb.
    span: f32,
    /// The longest that a foot or a hand is, against the limb.
    beyond: f32,
}

const BUILDS: [Build; 2] =
    [Build { lower: 1.0, span: 0.22, beyond: 0.36 }, Build { lower: 0.85, span: 0.65, beyond: 0.45 }];
/// An arm against a leg.
const ARM: f32 = 0.63;

#[derive(Clone, Copy, Debug)]
pub struct Limb {
    pub top: usize,
    pub middle: usize,
    /// An arm may end with its forearm.
    pub end: Option<usize>,
    bones: [f32; 2],
    cost: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub limbs: [Limb; 2],
    pub cost: f32,
}

/// The pairs that could be the legs, or the arms, best first.
pub fn pairs(specimen: &Specimen, kind: Kind) -> Vec<Pair> {
    let skeleton = specimen.skeleton;
    let above = |joint: usize| skeleton.lineage(joint).skip(1).take(MOST_LINKS);
    let mut limbs = Vec::new();
    for joint in 0..skeleton.joints.len() {
        for middle in above(joint) {
            limbs.extend(above(middle).filter_map(|top| Limb::new(specimen, kind, top, middle, Some(joint))));
        }
        if kind == Kind::Arm && skeleton.children(joint).next().is_none() {
            limbs.extend(above(joint).filter_map(|top| Limb::new(specimen, kind, top, joint, None)));
        }
    }
    limbs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    limbs.truncate(LIMBS_TRIED);
    let mut pairs = Vec::new();
    for (index, &one) in limbs.iter().enumerate() {
        pairs.extend(limbs[..index].iter().filter_map(|&other| Pair::new(specimen, kind, [other, one])));
    }
    pairs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    pairs
}

impl Limb {
    fn new(specimen: &Specimen, kind: Kind, top: usize, middle: usize, end: Option<usize>) -> Option<Self> {
        let build = &BUILDS[kind as usize];
        let bone = |from: usize, to: usize| {
            let length = specimen.distance(from, to);
            let links = specimen.skeleton.lineage(to).take_while(|&joint| joint != from).count();
            let crooked = specimen.path(from, to) / length.mean - 1.0;
            (length.mean, 150.0 * length.play + 20.0 * crooked + 0.15 * links as f32)
        };
        let (upper, upper_cost) = bone(top, middle);
        let (lower, lower_cost) = match end {
            Some(end) => bone(middle, end),
            None if specimen.below[middle] > 0.0 => (specimen.below[middle], 1.0),
            None => (upper * build.lower, 3.0),
        };
        if !(0.4..2.0).contains(&(lower / upper)) {
            return None;
        }
        let beyond = end.map_or(0.0, |end| specimen.below[end]) / (upper + lower);
        let named = [Some(top), Some(middle), end].into_iter().enumerate();
        let cost = upper_cost
            + lower_cost
            + unlikeness(lower / upper, build.lower, 0.3)
            + 6.0 * (beyond - build.beyond).at_least(0.0)
            + named.filter_map(|(place, joint)| Some(specimen.names[joint?].cost_as(kind, place))).sum::<f32>()
            // Of two chains that are otherwise alike, the shorter is a part of a limb, or a finger.
            - 3.0 * libm::logf(upper + lower);
        cost.is_finite().then_some(Self { top, middle, end, bones: [upper, lower], cost })
    }

    pub fn length(&self) -> f32 {
        self.bones[0] + self.bones[1]
    }
}

impl Pair {
    fn new(specimen: &Specimen, kind: Kind, [a, b]: [Limb; 2]) -> Option<Self> {
        let unequal = [0, 1].map(|bone| libm::logf(a.bones[bone] / b.bones[bone]).magnitude());
        let fork = specimen.skeleton.fork(a.top, b.top);
        if fork == a.top || fork == b.top || unequal[0].at_least(unequal[1]) > 0.25 {
            return None;
        }
        let span = specimen.distance(a.top, b.top);
        let same_side =
            specimen.names[a.top].side.is_some() && specimen.names[a.top].side == specimen.names[b.top].side;
        let cost = a.cost
            + b.cost
            + 10.0 * (unequal[0] + unequal[1])
            + 2.0 * unlikeness(span.mean / a.length(), BUILDS[kind as usize].span, 0.6)
            + 20.0 * span.play
            + 5.0 * f32::from(same_side);
        (span.mean > 0.04 * a.length()).then_some(Self { limbs: [a, b], cost })
    }

    /// Whether these, as arms, part from a joint that neither carries the `legs` nor hangs from one.
    pub fn fits_above(&self, legs: &Self, skeleton: &Skeleton) -> bool {
        let chest = skeleton.fork(self.limbs[0].top, self.limbs[1].top);
        legs.limbs.iter().all(|leg| !skeleton.carries(chest, leg.top) && !skeleton.carries(leg.top, chest))
            && self.limbs[0].length() > 0.3 * legs.limbs[0].length()
    }

    /// The cost of these arms on those `legs`.
    pub fn misfit_with(&self, legs: &Self) -> f32 {
        2.0 * unlikeness(self.limbs[0].length() / legs.limbs[0].length(), ARM, 0.3)
    }
}

/// 1 for a `ratio` whose logarithm is `tolerance` off the `usual` one's.
fn unlikeness(ratio: f32, usual: f32, tolerance: f32) -> f32 {
    let off = libm::logf(ratio / usual) / tolerance;
    off * off
}
