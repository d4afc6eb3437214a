//! A model's joints as one tree that follows the body.
//!
//! Rigs that are made for animating often do not: feet hang from the root, where inverse kinematics wants them, and
//! limbs from control bones. The skin shows what is joined to what.

use std::collections::BTreeMap;

use super::Model;
use super::affine::Affine;
use super::skinning::Piece;
use crate::anim::{Humanoid, Joint, MAX_JOINTS, Skeleton};
use crate::error::{Error, Result};
use crate::math::{Real, Transform, Vec3};

/// A joint that has no more than this of any vertex is taken to carry no skin.
const FAINT: f32 = 0.05;

pub struct Armature {
    /// Its offsets are those of `pose`.
    pub skeleton: Skeleton,
    /// Which of [`Model::nodes`] each joint is.
    pub nodes: Vec<usize>,
    /// Every joint in the world.
    pub pose: Vec<Transform>,
}

/// For each node: none if it is left out, and else its parent, if it has one.
type Tree = Vec<Option<Option<usize>>>;

impl Armature {
    /// `pieces` and `pose` are from [`Model::body`].
    pub fn find(model: &Model, pieces: &[Piece], pose: &[Affine]) -> Result<(Self, Humanoid)> {
        let person = |tree: Tree| {
            let armature = Self::of(model, &tree, pose)?;
            Humanoid::find(&armature.skeleton, std::slice::from_ref(&armature.pose))
                .map(|found| (armature, found))
        };
        let parts = Parts::new(model, pieces, pose);
        let mended = parts.order.iter().take(3).find_map(|&root| person(parts.joined(root)).ok());
        mended.map_or_else(|| person(as_written(model)), Ok)
    }

    /// The largest part of `tree`.
    fn of(model: &Model, tree: &Tree, pose: &[Affine]) -> Result<Self> {
        let mut children = vec![Vec::new(); tree.len()];
        for (node, parent) in tree.iter().enumerate() {
            parent.flatten().inspect(|&parent| children[parent].push(node));
        }
        let below = |root: usize| {
            let (mut order, mut open) = (Vec::new(), vec![root]);
            while let Some(node) = open.pop() {
                order.push(node);
                open.extend(children[node].iter().rev());
            }
            order
        };
        let roots = (0..tree.len()).filter(|&node| tree[node] == Some(None));
        let nodes = roots.map(below).max_by_key(Vec::len).ok_or_else(|| Error::new("it has no skeleton"))?;
        if nodes.len() > MAX_JOINTS {
            return Err(Error::new(format!("it has {} joints, over the limit of {MAX_JOINTS}", nodes.len()))
                .mend("export only the bones that deform the mesh"));
        }
        let pose: Vec<Transform> = nodes.iter().map(|&node| pose[node].rigid()).collect();
        if !pose.iter().all(|joint| joint.position.length() < 1e9 && joint.rotation.w.is_finite()) {
            return Err(crate::import::gltf::damaged("a joint is at no finite place"));
        }
        let joint = |(index, &node): (usize, &usize)| {
            let parent =
                tree[node].flatten().and_then(|parent| nodes.iter().position(|&known| known == parent));
            let name = model.node(&model.nodes[node]).name.clone().filter(|name| !name.is_empty());
            let offset = parent.map_or(Vec3::ZERO, |parent| pose[parent].inverse() * pose[index].position);
            Joint { name: name.unwrap_or_else(|| format!("joint_{index}")), parent, offset, tip: None }
        };
        Ok(Self { skeleton: Skeleton { joints: nodes.iter().enumerate().map(joint).collect() }, nodes, pose })
    }
}

/// Every node but the meshes that hang from joints.
fn as_written(model: &Model) -> Tree {
    let is_joint = model.joints();
    let is_kept = |(place, placed): (usize, &crate::import::gltf::Placed)| {
        let node = model.node(placed);
        (is_joint[place] || node.mesh.is_none() || node.children.is_some()).then_some(placed.parent)
    };
    model.nodes.iter().enumerate().map(is_kept).collect()
}

/// The joints that carry skin, with those between and below them. Each run of such joints is a part.
struct Parts {
    tree: Tree,
    /// For each node, the root of its part.
    roots: Vec<Option<usize>>,
    /// Each part's root, the nearest to the middle of the body first, as the pelvis is.
    order: Vec<usize>,
    /// How strongly the skin joins a part's root to a joint of another part.
    ties: BTreeMap<(usize, usize), f32>,
}

impl Parts {
    fn new(model: &Model, pieces: &[Piece], pose: &[Affine]) -> Self {
        let skin = || pieces.iter().flat_map(|piece| piece.positions.iter().copied().zip(&piece.influences));
        // A take may come with no mesh. Then each joint counts, so that it has the tree that it would with one.
        let mut has_skin = if pieces.is_empty() { model.joints() } else { vec![false; pose.len()] };
        skin().flat_map(|(_, own)| own.iter()).for_each(|(node, share)| has_skin[node] |= share > FAINT);
        let (mut tree, mut roots, mut order) = (as_written(model), vec![None; pose.len()], Vec::new());
        for node in 0..tree.len() {
            match tree[node].map(|parent| parent.and_then(|parent| roots[parent])) {
                Some(Some(root)) => roots[node] = Some(root),
                Some(None) if has_skin[node] && order.len() < MAX_JOINTS => {
                    (tree[node], roots[node]) = (Some(None), Some(node));
                    order.push(node);
                }
                _ => tree[node] = None,
            }
        }
        let [low, high] = bounds(skin().map(|(position, _)| position));
        let off_centre = |&root: &usize| (pose[root].origin - low.mix(high, 0.5)).length();
        order.sort_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));

        let mut ties = BTreeMap::new();
        let is_tie = |root: usize, onto: usize| roots[root] == Some(root) && roots[onto] != Some(root);
        // Where rigid pieces share no vertex, the nearest skin decides.
        for (position, own) in skin().step_by(skin().count() / 10_000 + 1) {
            for &root in order.iter().filter(|&&root| is_tie(root, own.0[0].0)) {
                let nearness = -(position - pose[root].origin).length() / (high - low).length();
                let tie: &mut f32 = ties.entry((root, own.0[0].0)).or_insert(nearness);
                *tie = nearness.at_least(*tie);
            }
        }
        for (_, own) in skin() {
            for ((root, one), (onto, other)) in own.iter().flat_map(|a| own.iter().map(move |b| (a, b))) {
                if is_tie(root, onto) {
                    let tie = ties.entry((root, onto)).or_insert(0.0);
                    *tie = tie.at_least(0.0) + one * other;
                }
            }
        }
        Self { tree, roots, order, ties }
    }

    /// One tree, grown from the part with this `root` by the strongest tie at each step.
    fn joined(&self, root: usize) -> Tree {
        let (mut tree, mut is_joined) = (self.tree.clone(), vec![false; self.tree.len()]);
        is_joined[root] = true;
        loop {
            let open = self.ties.iter().filter(|&(&(root, onto), _)| {
                !is_joined[root] && self.roots[onto].is_some_and(|part| is_joined[part])
            });
            let Some((&(root, onto), _)) = open.max_by(|a, b| a.1.total_cmp(b.1)) else { return tree };
            (tree[root], is_joined[root]) = (Some(Some(onto)), true);
        }
    }
}

/// The least and the greatest corner of a box round `points`.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let each = |a: Vec3, b: Vec3, pick: fn(f32, f32) -> f32| {
        Vec3::new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z))
    };
    let far = Vec3::new(f32::MAX, f32::MAX, f32::MAX);
    let widen = |[low, high]: [Vec3; 2], at| [each(low, at, Real::at_most), each(high, at, Real::at_least)];
    points.into_iter().fold([far, -far], widen)
}
