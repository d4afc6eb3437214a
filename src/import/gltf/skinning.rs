//! The meshes of a body: which nodes move each vertex, and where those were when it was bound to them.

use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Index, Skin};

use super::affine::Affine;
use super::{Model, damaged};
use crate::anim::figure::MAX_VERTICES;
use crate::error::{Error, Result};
use crate::math::Vec3;

const MAX_PRIMITIVES: usize = 4096;

/// Up to four joints and their shares, which sum to 1 if there are any. The largest is first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences(pub [(usize, f32); 4]);

impl Influences {
    /// The four strongest joints among `shares`, in which a joint may come more than once.
    pub fn of(shares: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut all: Vec<(usize, f32)> = Vec::new();
        for (joint, share) in shares.into_iter().filter(|(_, share)| (1e-5..1e6).contains(share)) {
            match all.iter_mut().find(|(known, _)| *known == joint) {
                Some((_, sum)) => *sum += share,
                None => all.push((joint, share)),
            }
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f32 = all.iter().take(4).map(|(_, share)| share).sum();
        Self(std::array::from_fn(|slot| {
            all.get(slot).map_or((0, 0.0), |&(joint, share)| (joint, share / total))
        }))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> + Clone + use<> {
        self.0.into_iter().filter(|(_, share)| *share > 0.0)
    }

    /// The share of the joints that `chosen` picks.
    pub fn share(&self, chosen: impl Fn(usize) -> bool) -> f32 {
        self.iter().filter(|&(joint, _)| chosen(joint)).map(|(_, share)| share).sum()
    }

    /// Linear blend skinning: the mean of what each joint makes of a vector.
    pub fn blend(&self, carried: impl Fn(usize) -> Vec3) -> Vec3 {
        self.iter().fold(Vec3::ZERO, |sum, (joint, share)| sum + carried(joint) * share)
    }
}

/// One primitive of a body, in the pose that the body was bound in.
pub struct Piece<'a> {
    pub primitive: &'a Primitive,
    pub positions: Vec<Vec3>,
    /// Empty if the file has none.
    pub normals: Vec<Vec3>,
    /// Of [`Model::nodes`].
    pub influences: Vec<Influences>,
    /// Whether its triangles have been turned inside out.
    pub is_mirrored: bool,
}

/// A piece as the file has it.
struct Loose<'a> {
    /// Its influences are of `binds`.
    piece: Piece<'a>,
    /// Nodes, and the way from the mesh's space to each one's.
    binds: Vec<(usize, Affine)>,
    is_skinned: bool,
}

impl Model {
    /// The skinned meshes and those that hang from their joints, and where each of [`Model::nodes`] is in the pose
    /// that they were bound in. That pose may have any axes and unit.
    pub fn body(&self) -> Result<(Vec<Piece<'_>>, Vec<Affine>)> {
        let (places, is_joint) = (self.places(), self.joints());
        let (mut all, mut vertices, mut carriers) = (Vec::new(), 0, Vec::<Option<usize>>::new());
        for (place, placed) in self.nodes.iter().enumerate() {
            let above = placed.parent.and_then(|parent| carriers[parent]);
            carriers.push(if is_joint[place] { Some(place) } else { above });
            let node = self.node(placed);
            let Some(mesh) = node.mesh else { continue };
            for primitive in &self.get("mesh", mesh)?.primitives {
                let Some(piece) = self.piece(primitive, MAX_VERTICES - vertices)? else { continue };
                vertices += piece.positions.len();
                match (node.skin.filter(|_| !piece.influences.is_empty()), carriers[place]) {
                    (Some(skin), _) => all.push(Loose::skinned(piece, self.binds(skin, &places)?)?),
                    (None, Some(joint)) => {
                        let influences = vec![Influences::of([(0, 1.0)]); piece.positions.len()];
                        let binds = vec![(joint, self.nodes[joint].world.inverse() * placed.world)];
                        all.push(Loose { piece: Piece { influences, ..piece }, binds, is_skinned: false });
                    }
                    (None, None) => {}
                }
                if all.len() > MAX_PRIMITIVES {
                    return Err(
                        Error::new(format!("it has more than {MAX_PRIMITIVES} meshes")).mend("join them")
                    );
                }
            }
        }
        let pose = self.bind_pose(&all);
        Ok((all.into_iter().map(|loose| loose.posed(&pose)).collect(), pose))
    }

    /// Which of [`Model::nodes`] some skin lists.
    pub fn joints(&self) -> Vec<bool> {
        let (places, mut is_joint) = (self.places(), vec![false; self.nodes.len()]);
        let listed = self.root.skins.iter().flat_map(|skin| &skin.joints);
        listed.filter_map(|node| *places.get(node.value())?).for_each(|place| is_joint[place] = true);
        is_joint
    }

    fn piece<'a>(&self, primitive: &'a Primitive, room: usize) -> Result<Option<Piece<'a>>> {
        let Some(positions) = self.attribute(primitive, Semantic::Positions, 3, 0)? else { return Ok(None) };
        let count = positions.count;
        if count > room {
            return Err(Error::new(format!("it has more than {MAX_VERTICES} vertices")).mend("decimate it"));
        }
        let attribute = |name, width| self.attribute(primitive, name, width, count);
        let mut sets = Vec::new();
        for set in 0..3 {
            sets.extend(attribute(Semantic::Joints(set), 4)?.zip(attribute(Semantic::Weights(set), 4)?));
        }
        let influences = |vertex: usize| {
            Influences::of(sets.iter().flat_map(|(joints, weights)| {
                (0..4).map(move |slot| joints.whole(vertex, slot)).zip(weights.get::<4>(vertex))
            }))
        };
        let [positions, normals] = [Some(positions), attribute(Semantic::Normals, 3)?].map(|items| {
            items
                .map_or_else(Vec::new, |items| (0..count).map(|at| Vec3::from_array(items.get(at))).collect())
        });
        let influences = if sets.is_empty() { Vec::new() } else { (0..count).map(influences).collect() };
        Ok(Some(Piece { primitive, positions, normals, influences, is_mirrored: false }))
    }

    fn binds(&self, index: Index<Skin>, places: &[Option<usize>]) -> Result<Vec<(usize, Affine)>> {
        let skin = self.get("skin", index)?;
        let matrices = skin.inverse_bind_matrices.map(|matrices| self.items(matrices, 16)).transpose()?;
        if skin.joints.len() > usize::from(u16::MAX) / 16
            || matrices.as_ref().is_some_and(|matrices| matrices.count < skin.joints.len())
        {
            return Err(damaged(format!("skin {index} has too many joints")));
        }
        let bind = |(joint, node): (usize, &Index<_>)| {
            let place = places.get(node.value()).copied().flatten();
            let place = place.ok_or_else(|| damaged(format!("joint {node} is not in the scene")))?;
            Ok((place, matrices.as_ref().map_or(Affine::IDENTITY, |all| Affine::from_matrix(all.get(joint)))))
        };
        skin.joints.iter().enumerate().map(bind).collect()
    }

    /// The nodes' own pose, unless that bends the body: then it was saved in the course of an animation.
    fn bind_pose(&self, all: &[Loose]) -> Vec<Affine> {
        let own = || self.nodes.iter().map(|node| node.world).collect();
        let Some(largest) =
            all.iter().filter(|loose| loose.is_skinned).max_by_key(|l| l.piece.positions.len())
        else {
            return own();
        };
        // Exporters write anything for a joint that moves nothing.
        let mut bound: Vec<Option<Affine>> = vec![None; self.nodes.len()];
        largest.each_used(|node, bind| bound[node] = Some(bind));
        // Clothes may be bound in a space of their own. A joint that they share with the rest shows how that lies.
        for loose in all.iter().chain(all).filter(|loose| loose.is_skinned) {
            let mut way = (loose.binds == largest.binds).then_some(Affine::IDENTITY);
            loose.each_used(|node, bind| way = way.or_else(|| Some(bind.inverse() * bound[node]?)));
            loose.each_used(|node, bind| bound[node] = bound[node].or(way.map(|way| bind * way)));
        }
        let binds = || bound.iter().zip(&self.nodes).filter_map(|(bind, node)| Some(((*bind)?, node.world)));
        let Some((bind, world)) = binds().next() else { return own() };
        let whole = (world * bind).inverse();
        let is_unbent = |(bind, world): (Affine, Affine)| {
            let moved = (whole * world * bind).axes.into_iter().zip(Affine::IDENTITY.axes);
            moved.map(|(now, before)| (now - before).length()).sum::<f32>() < 0.02
        };
        if binds().all(is_unbent) || binds().all(|(other, _)| other == bind) {
            return own();
        }
        let mut pose: Vec<Affine> = Vec::new();
        for (node, bind) in self.nodes.iter().zip(&bound) {
            let carried = || node.parent.map_or(whole, |parent| pose[parent]) * Affine::of(self.node(node));
            pose.push(bind.map_or_else(carried, Affine::inverse));
        }
        pose
    }
}

impl<'a> Loose<'a> {
    fn skinned(mut piece: Piece<'a>, binds: Vec<(usize, Affine)>) -> Result<Self> {
        // A vertex that no joint moves would be left behind.
        let mut last = piece.influences.iter().copied().find(|own| own.0[0].1 > 0.0);
        for influences in &mut piece.influences {
            last = Some(*influences).filter(|own| own.0[0].1 > 0.0).or(last);
            *influences = last.unwrap_or(Influences::of([(0, 1.0)]));
        }
        match piece.influences.iter().flat_map(Influences::iter).find(|&(joint, _)| joint >= binds.len()) {
            Some((joint, _)) => Err(damaged(format!("a vertex uses joint {joint} of {}", binds.len()))),
            None => Ok(Self { piece, binds, is_skinned: true }),
        }
    }

    /// Shows `take` each node that moves a vertex, and its bind.
    fn each_used(&self, mut take: impl FnMut(usize, Affine)) {
        let joints = self.piece.influences.iter().flat_map(Influences::iter);
        joints.for_each(|(joint, _)| take(self.binds[joint].0, self.binds[joint].1));
    }

    fn posed(self, pose: &[Affine]) -> Piece<'a> {
        let Self { mut piece, binds, .. } = self;
        let moves: Vec<Affine> = binds.iter().map(|&(node, bind)| pose[node] * bind).collect();
        piece.is_mirrored = piece.influences.first().is_some_and(|own| moves[own.0[0].0].determinant() < 0.0);
        for (normal, own) in piece.normals.iter_mut().zip(&piece.influences) {
            *normal = own.blend(|joint| moves[joint].normal(*normal));
        }
        for (position, own) in piece.positions.iter_mut().zip(&mut piece.influences) {
            *position = own.blend(|joint| moves[joint] * *position);
            *own = Influences::of(own.iter().map(|(joint, share)| (binds[joint].0, share)));
        }
        piece
    }
}
