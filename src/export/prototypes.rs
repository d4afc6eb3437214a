//! The meshes, skeletons and colours that the walkers of an export share.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::anim::figure::{Figure, Material, Mesh, Primitive, SkinVertex};
use crate::anim::{ActionSet, Rig};
use crate::bake::character::{MANNEQUIN, compacted};
use crate::bake::mannequin::{Detail, Mannequin, Outfit, Region, Vertex};
use crate::math::{Quat, Vec3, from_srgb};
use crate::stage::{Member, Stage};

/// Radians that a joint may stray and still count as still.
const STILL: f32 = 2e-5;

pub struct Prototypes {
    pub puppets: Vec<Puppet>,
    pub finishes: Vec<Finish>,
    /// For each walker that was given.
    pub costumes: Vec<Costume>,
}

/// A character, or the mannequin on one rig, with one prop or none.
pub struct Puppet {
    pub rig: Rig,
    pub figure: Arc<Figure>,
    /// The rotation of each joint that never moves, and none for the rest.
    pub rest: Vec<Quat>,
    /// The others, in order.
    pub moving: Vec<usize>,
}

/// A puppet's material in one walker's colour, or in that of several.
pub struct Finish {
    pub puppet: usize,
    pub material: usize,
    /// Linear, with an opacity.
    pub colour: [f32; 4],
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Costume {
    pub puppet: usize,
    /// For each primitive of the puppet's mesh.
    pub finishes: Vec<usize>,
}

impl Prototypes {
    pub fn new<'a>(stage: &Stage, members: impl Iterator<Item = &'a Member>) -> Self {
        let mut prototypes = Self { puppets: Vec::new(), finishes: Vec::new(), costumes: Vec::new() };
        let (mut puppets, mut finishes) = (BTreeMap::new(), BTreeMap::new());
        for member in members {
            let (set, look) = (stage.set(member), member.look);
            // A character is the same whichever clips it has, but for how it holds a prop.
            let body = set
                .figure
                .as_ref()
                .filter(|_| member.prop.is_none())
                .map(Arc::as_ptr)
                .ok_or((member.set, member.prop));
            let puppet = *puppets.entry(body).or_insert_with(|| prototypes.puppet(stage, member));
            let figure = &prototypes.puppets[puppet].figure;
            let finish = |&Primitive { material, .. }: &Primitive| {
                let Material { colour, tinted, .. } = figure.materials[material];
                let own = if tinted { look.tint() } else { [255; 3] };
                let region = Region::ALL.get(material).filter(|_| set.figure.is_none());
                let tint = region.map_or(own, |&region| look.colour(region));
                *finishes.entry((puppet, material, tint)).or_insert_with(|| {
                    let colour = [0, 1, 2, 3]
                        .map(|band| colour[band] * tint.get(band).copied().map_or(1.0, from_srgb));
                    prototypes.finishes.push(Finish { puppet, material, colour });
                    prototypes.finishes.len() - 1
                })
            };
            let finishes = figure.levels[0].primitives.iter().map(finish).collect();
            prototypes.costumes.push(Costume { puppet, finishes });
        }
        prototypes
    }

    fn puppet(&mut self, stage: &Stage, member: &Member) -> usize {
        let set = stage.set(member);
        let own = set.figure.clone().unwrap_or_else(|| Arc::new(mannequin(&set.rig)));
        let shares =
            |other: &&ActionSet| other.figure.as_ref().is_some_and(|theirs| Arc::ptr_eq(theirs, &own));
        let sets: Vec<&ActionSet> = stage.sets.iter().filter(shares).chain([set]).collect();
        let laden = stage.prop(member).map(|prop| Arc::new(Figure::clone(&own).with(prop.bound(set))));
        self.puppets.push(Puppet::new(set.rig.clone(), laden.unwrap_or(own), &sets));
        self.puppets.len() - 1
    }
}

impl Puppet {
    fn new(rig: Rig, figure: Arc<Figure>, sets: &[&ActionSet]) -> Self {
        let (roles, mut rest) = (rig.roles, sets[0].clips[0].upper_at(0).to_vec());
        let mut moves = vec![false; rest.len()];
        let legs = roles.legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]);
        legs.chain([0, roles.waist, roles.head]).for_each(|joint| moves[joint] = true);
        for pose in sets.iter().flat_map(|set| &set.clips).flat_map(|clip| clip.upper.chunks(rest.len())) {
            for ((moves, &still), &now) in moves.iter_mut().zip(&rest).zip(pose) {
                *moves = *moves || (still.inverse() * now).xyz().length() > 0.5 * STILL;
            }
        }
        let moving: Vec<usize> = (0..rest.len()).filter(|&joint| moves[joint]).collect();
        moving.iter().for_each(|&joint| rest[joint] = Quat::IDENTITY);
        Self { rig, figure, rest, moving }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.figure.levels[0]
    }

    /// From the parent. The pelvis is over the walker's origin, which carries it about.
    pub fn offset(&self, joint: usize) -> Vec3 {
        if joint == 0 { Vec3::Y * self.rig.pelvis_height() } else { self.rig.skeleton.joints[joint].offset }
    }

    pub fn has_vertex_colours(&self) -> bool {
        self.mesh().vertices.iter().any(|vertex| vertex.colour != [1.0; 4])
    }

    pub fn has_vertex_opacity(&self) -> bool {
        self.mesh().vertices.iter().any(|vertex| vertex.colour[3] != 1.0)
    }
}

/// In its plainest outfit, so that all share one mesh. It has a material for each region.
fn mannequin(rig: &Rig) -> Figure {
    let Mannequin { vertices, triangles } = Mannequin::new(rig, Detail::Fine);
    let is_worn =
        |triangle: &[u32; 3]| triangle.iter().all(|&at| Outfit::default().wears(&vertices[at as usize]));
    let primitive = |(material, region): (usize, Region)| {
        let own =
            triangles.iter().copied().filter(|triangle| vertices[triangle[0] as usize].region == region);
        Primitive { material, triangles: own.filter(is_worn).collect() }
    };
    let vertex = |&Vertex { position, normal, weights, .. }: &Vertex| SkinVertex {
        position,
        normal,
        uv: [0.0; 2],
        colour: [1.0; 4],
        joints: weights.0.map(|(joint, weight)| if weight > 0.0 { joint as u16 } else { 0 }),
        weights: weights.0.map(|(_, weight)| weight),
    };
    let material = |region: Region| Material {
        name: format!("{region:?}").to_lowercase(),
        colour: [1.0; 4],
        texture: None,
        cut_off: None,
        double_sided: false,
        tinted: true,
    };
    let primitives = Region::ALL.into_iter().enumerate().map(primitive).collect();
    let mesh = compacted(&Mesh { vertices: vertices.iter().map(vertex).collect(), primitives });
    Figure {
        name: MANNEQUIN.into(),
        credit: String::new(),
        modelled_height: rig.height(),
        levels: std::array::from_fn(|_| mesh.clone()),
        materials: Region::ALL.map(material).into(),
        textures: Vec::new(),
    }
}
