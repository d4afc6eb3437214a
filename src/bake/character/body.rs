//! A character while it is being worked on: joints at places, and the skin on them.

use std::collections::BTreeMap;

use crate::anim::figure::{MAX_MATERIALS, MAX_TRIANGLES, Mesh, Primitive, SkinVertex};
use crate::anim::{Humanoid, Joint, Skeleton};
use crate::error::{Error, Result};
use crate::import::Palette;
use crate::import::gltf::{Armature, Influences, Model, Piece, damaged};
use crate::math::{Transform, Vec3};

pub struct Body {
    /// Only its names and parents count. A parent comes before its children, but in no stricter order.
    pub skeleton: Skeleton,
    /// Of each joint.
    pub places: Vec<Vec3>,
    pub skin: Vec<Point>,
    /// For each material.
    triangles: BTreeMap<usize, Vec<[u32; 3]>>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    pub influences: Influences,
    uv: [f32; 2],
    colour: [f32; 4],
}

impl Body {
    pub fn read(model: &Model) -> Result<(Self, Humanoid, Palette)> {
        let (pieces, pose) = model.body()?;
        if pieces.is_empty() {
            return Err(Error::new("it has no mesh that is skinned to a skeleton")
                .mend("rig the character, and export the mesh with its armature and its weights"));
        }
        let (Armature { skeleton, nodes, pose }, found) = Armature::find(model, &pieces, &pose)?;
        let mut joints = vec![None; model.nodes.len()];
        nodes.iter().enumerate().for_each(|(joint, &node)| joints[node] = Some(joint));
        // What hangs from a node that is no part of the armature goes with the nearest joint above it.
        for (index, node) in model.nodes.iter().enumerate() {
            joints[index] = joints[index].or_else(|| joints[node.parent?]);
        }
        let places = pose.iter().map(|joint| joint.position).collect();
        let mut body = Self { skeleton, places, skin: Vec::new(), triangles: BTreeMap::new() };
        let mut palette = Palette::new(MAX_MATERIALS);
        for piece in &pieces {
            body.add(model, piece, &mut palette, |node| joints[node].unwrap_or(found.pelvis))?;
        }
        if body.triangles.values().all(Vec::is_empty) {
            return Err(Error::new("its mesh has no triangles"));
        }
        palette.spare_the_skin();
        Ok((body, found, palette))
    }

    fn add(
        &mut self,
        model: &Model,
        piece: &Piece,
        palette: &mut Palette,
        joint: impl Fn(usize) -> usize,
    ) -> Result<()> {
        let (first, count) = (self.skin.len(), piece.positions.len());
        let (material, paint) = palette.paint(model, piece.primitive, count)?;
        for (index, (&position, (uv, colour))) in piece.positions.iter().zip(paint).enumerate() {
            if !(position.length() < 1e9 && uv.iter().all(|number| (-1e5..1e5).contains(number))) {
                return Err(damaged("a vertex holds a number that is out of all range"));
            }
            let normal = piece.normals.get(index).copied().unwrap_or_default();
            let influences = piece.influences[index].iter().map(|(node, share)| (joint(node), share));
            self.skin.push(Point { position, normal, influences: Influences::of(influences), uv, colour });
        }
        let mut room = MAX_TRIANGLES - self.triangles.values().map(Vec::len).sum::<usize>();
        let (triangles, mut facing) = (self.triangles.entry(material).or_default(), vec![Vec3::ZERO; count]);
        model.triangles(piece.primitive, count, |[a, b, c]| {
            room = room.checked_sub(1).ok_or_else(|| {
                Error::new(format!("it has more than {MAX_TRIANGLES} triangles")).mend("decimate it")
            })?;
            if a != b && b != c && c != a {
                let corners = if piece.is_mirrored { [a, c, b] } else { [a, b, c] };
                let [a, b, c] = corners.map(|corner| piece.positions[corner]);
                corners.iter().for_each(|&corner| facing[corner] += (b - a).cross(c - a).normalized());
                triangles.push(corners.map(|corner| (first + corner) as u32));
            }
            Ok(())
        })?;
        for (point, facing) in self.skin[first..].iter_mut().zip(facing) {
            let known =
                [point.normal, facing].into_iter().find(|normal| (0.01..1e9).contains(&normal.length()));
            point.normal = known.unwrap_or(Vec3::Y).normalized();
        }
        Ok(())
    }

    /// A joint that moves no skin yet.
    pub fn add_joint(&mut self, name: String, parent: usize, place: Vec3) -> usize {
        self.skeleton.joints.push(Joint { name, parent: Some(parent), offset: Vec3::ZERO, tip: None });
        self.places.push(place);
        self.places.len() - 1
    }

    /// For each joint, whether it is `top` or hangs from it.
    pub fn below(&self, top: usize) -> Vec<bool> {
        (0..self.places.len()).map(|joint| self.skeleton.carries(top, joint)).collect()
    }

    /// The places of the skin that mostly moves with `top` and the joints below it.
    pub fn flesh(&self, top: usize) -> Vec<Vec3> {
        let below = self.below(top);
        let own = self.skin.iter().filter(|point| point.influences.share(|joint| below[joint]) > 0.5);
        own.map(|point| point.position).collect()
    }

    /// Moves each joint by its own transform, and the skin with them.
    pub fn bend(&mut self, moves: &[Transform]) {
        self.places.iter_mut().zip(moves).for_each(|(place, &by)| *place = by * *place);
        for point in &mut self.skin {
            let Point { position, normal, influences, .. } = *point;
            point.position = influences.blend(|joint| moves[joint] * position);
            point.normal = influences.blend(|joint| moves[joint].rotation * normal).normalized();
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        let skin = self.skin.iter_mut().map(|point| &mut point.position);
        skin.chain(&mut self.places).for_each(|place| *place += by);
    }

    /// Keeps the joints from `root` down, in depth-first order and with offsets to match. Returns each old
    /// joint's new index. The skin of those that go is the root's.
    pub fn prune(&mut self, root: usize) -> Vec<usize> {
        let (mut order, mut open) = (Vec::new(), vec![root]);
        while let Some(joint) = open.pop() {
            order.push(joint);
            open.extend(self.skeleton.children(joint).collect::<Vec<_>>().into_iter().rev());
        }
        let mut renumbered = vec![0; self.places.len()];
        order.iter().enumerate().for_each(|(new, &old)| renumbered[old] = new);
        let joint = |&old: &usize| {
            let joint = self.skeleton.joints[old].clone();
            let parent = joint.parent.filter(|_| old != root);
            let offset = parent.map_or(Vec3::ZERO, |parent| self.places[old] - self.places[parent]);
            Joint { parent: parent.map(|parent| renumbered[parent]), offset, ..joint }
        };
        self.skeleton = Skeleton { joints: order.iter().map(joint).collect() };
        self.places = order.iter().map(|&old| self.places[old]).collect();
        for point in &mut self.skin {
            point.influences =
                Influences::of(point.influences.iter().map(|(old, share)| (renumbered[old], share)));
        }
        renumbered
    }

    pub fn into_mesh(self) -> Mesh {
        let vertex = |Point { position, normal, influences, uv, colour }: Point| {
            let (joints, weights) =
                (influences.0.map(|(joint, _)| joint as u16), influences.0.map(|(_, w)| w));
            SkinVertex { position, normal, uv, colour, joints, weights }
        };
        let primitives =
            self.triangles.into_iter().map(|(material, triangles)| Primitive { material, triangles });
        Mesh { vertices: self.skin.into_iter().map(vertex).collect(), primitives: primitives.collect() }
    }
}
