//! The meshes, skeletons and colours that the walkers of an export share.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::wardrobe::{self, Shifts, Wardrobe};
use crate::anim::figure::{Figure, LEVELS, Material, Mesh};
use crate::anim::{ActionSet, Rig};
use crate::bake::character::MANNEQUIN;
use crate::bake::mannequin::{Extra, Outfit};
use crate::math::{Quat, Vec3, from_srgb};
use crate::stage::{Member, Stage};

/// Radians that a joint may stray and still count as still.
const STILL: f32 = 2e-5;

#[derive(Default)]
pub struct Prototypes {
    pub puppets: Vec<Puppet>,
    pub garments: Vec<Garment>,
    pub finishes: Vec<Finish>,
    /// For each walker that was given.
    pub costumes: Vec<Costume>,
}

/// The skeleton of a character, or of the mannequin on one rig.
pub struct Puppet {
    pub name: String,
    pub rig: Rig,
    /// The rotation of each joint that never moves, and none for the rest.
    pub rest: Vec<Quat>,
    /// The others, in order.
    pub moving: Vec<usize>,
    wardrobe: Option<Wardrobe>,
}

/// A mesh on a puppet: a whole body, something that a mannequin wears over that, or a prop.
pub struct Garment {
    pub puppet: usize,
    pub is_body: bool,
    /// Empty for a body as it is most plainly dressed.
    pub name: String,
    /// The same for all that share their materials and textures.
    pub palette: String,
    pub figure: Arc<Figure>,
    /// For each level and vertex, if it is the mannequin's.
    pub shifts: Option<[Vec<Shifts>; LEVELS]>,
}

/// A material in one walker's colour, or in that of several.
pub struct Finish {
    /// The first that has it.
    pub garment: usize,
    pub material: usize,
    /// Linear, with an opacity.
    pub colour: [f32; 4],
}

pub struct Costume {
    pub puppet: usize,
    /// The body is first.
    pub worn: Vec<Worn>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Worn {
    pub garment: usize,
    /// By the materials that the garment uses.
    pub finishes: BTreeMap<usize, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// With the extras on its legs.
    Body(u16),
    /// One of [`Extra::ADDED`].
    Added(usize),
    /// How it is held depends on the action set.
    Prop { set: usize, prop: usize },
}

impl Prototypes {
    pub fn new<'a>(stage: &Stage, members: impl Iterator<Item = &'a Member>) -> Self {
        let mut all = Self::default();
        let (mut puppets, mut garments, mut finishes) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for member in members {
            let set = stage.set(member);
            // A character is the same whichever clips it has.
            let body = set.figure.as_ref().map(Arc::as_ptr).ok_or(member.set);
            let puppet =
                *puppets.entry(body).or_insert_with(|| added(&mut all.puppets, Puppet::new(stage, set)));
            let outfit = if set.figure.is_some() { Outfit::default() } else { member.outfit() };
            let extras =
                (0..Extra::ADDED.len()).filter(|&extra| outfit.has(Extra::ADDED[extra])).map(Kind::Added);
            let prop = member.prop.map(|prop| Kind::Prop { set: member.set, prop });
            let wear = |kind: Kind| {
                let make = || Garment::new(stage, set, (puppet, &all.puppets[puppet]), kind);
                let garment =
                    *garments.entry((puppet, kind)).or_insert_with(|| added(&mut all.garments, make()));
                let own = &all.garments[garment];
                let finish = |used: usize| {
                    let (material, colour) = (own.plain(used), own.colour(member, used));
                    let known = finishes.entry((own.palette.clone(), material, colour.map(f32::to_bits)));
                    (
                        used,
                        *known.or_insert_with(|| {
                            added(&mut all.finishes, Finish { garment, material, colour })
                        }),
                    )
                };
                let used = own.figure.levels.iter().flat_map(|mesh| &mesh.primitives).map(|own| own.material);
                Worn { garment, finishes: used.map(finish).collect() }
            };
            let worn = [Kind::Body(outfit.extras & Extra::LEGWEAR)].into_iter().chain(extras).chain(prop);
            all.costumes.push(Costume { puppet, worn: worn.map(wear).collect() });
        }
        all
    }

    /// One garment for each palette.
    pub fn palettes(&self) -> impl Iterator<Item = &Garment> {
        let is_first = |&(index, own): &(usize, &Garment)| {
            self.garments[..index].iter().all(|other| other.palette != own.palette)
        };
        self.garments.iter().enumerate().filter(is_first).map(|(_, own)| own)
    }

    pub fn material(&self, finish: &Finish) -> Material {
        Material {
            colour: finish.colour,
            ..self.garments[finish.garment].figure.materials[finish.material].clone()
        }
    }
}

fn added<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl Puppet {
    fn new(stage: &Stage, set: &ActionSet) -> Self {
        let shares = |other: &&ActionSet| {
            set.figure.iter().zip(&other.figure).any(|(own, theirs)| Arc::ptr_eq(own, theirs))
        };
        let sets: Vec<&ActionSet> = stage.sets.iter().filter(shares).chain([set]).collect();
        let (roles, mut rest) = (set.rig.roles, sets[0].clips[0].upper_at(0).to_vec());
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
        let name = set.figure.as_ref().map_or(MANNEQUIN, |figure| &figure.name).into();
        let wardrobe = set.figure.is_none().then(|| Wardrobe::new(&set.rig));
        Self { name, rig: set.rig.clone(), rest, moving, wardrobe }
    }

    /// From the parent. The pelvis is over the walker's origin, which carries it about.
    pub fn offset(&self, joint: usize) -> Vec3 {
        if joint == 0 { Vec3::Y * self.rig.pelvis_height() } else { self.rig.skeleton.joints[joint].offset }
    }

    pub fn has_blend_shapes(&self) -> bool {
        self.wardrobe.is_some()
    }
}

impl Garment {
    fn new(stage: &Stage, set: &ActionSet, (puppet, own): (usize, &Puppet), kind: Kind) -> Self {
        let sewn = |(figure, shifts)| (Arc::new(figure), Some(shifts));
        let (name, (figure, shifts)) = match (kind, &own.wardrobe) {
            (Kind::Prop { prop, .. }, _) => {
                (stage.props[prop].figure.name.clone(), (Arc::new(stage.props[prop].bound(set)), None))
            }
            (Kind::Body(extras), Some(wardrobe)) => {
                let outfit = Outfit { extras, ..Outfit::default() };
                let name = [Extra::Shorts, Extra::Skirt].into_iter().find(|&extra| outfit.has(extra));
                (
                    name.map(|own| format!("{own:?}")).unwrap_or_default(),
                    sewn(wardrobe.garment(|at| outfit.wears(at))),
                )
            }
            (Kind::Added(extra), Some(wardrobe)) => {
                let extra = Extra::ADDED[extra];
                (format!("{extra:?}"), sewn(wardrobe.garment(|at| at.extra == Some(extra))))
            }
            (_, None) => {
                (String::new(), (set.figure.clone().expect("only the mannequin has no figure"), None))
            }
        };
        let palette =
            if let Kind::Prop { prop, .. } = kind { format!("prop_{prop}") } else { puppet.to_string() };
        Self { puppet, is_body: matches!(kind, Kind::Body(_)), name, palette, figure, shifts }
    }

    /// Its name, after that of its `puppet`.
    pub fn title(&self, puppet: &Puppet) -> String {
        if self.name.is_empty() { puppet.name.clone() } else { format!("{}_{}", puppet.name, self.name) }
    }

    /// The finest.
    pub fn mesh(&self) -> &Mesh {
        &self.figure.levels[0]
    }

    /// What a `material` is a pattern on, or else itself.
    pub fn plain(&self, material: usize) -> usize {
        if self.shifts.is_some() { wardrobe::region_of(material) } else { material }
    }

    fn colour(&self, member: &Member, material: usize) -> [f32; 4] {
        let Material { colour, tinted, .. } = self.figure.materials[material];
        let own = if tinted { member.look.tint().map(from_srgb) } else { [1.0; 3] };
        let tint = if self.shifts.is_some() { wardrobe::colour(member, material) } else { own };
        std::array::from_fn(|band| colour[band] * tint.get(band).unwrap_or(&1.0))
    }

    pub fn has_vertex_colours(&self) -> bool {
        self.mesh().vertices.iter().any(|vertex| vertex.colour != [1.0; 4])
    }

    pub fn has_vertex_opacity(&self) -> bool {
        self.mesh().vertices.iter().any(|vertex| vertex.colour[3] != 1.0)
    }
}
