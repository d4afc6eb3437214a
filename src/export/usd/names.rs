//! What the layers call themselves, and the prims that they share.

use std::collections::BTreeMap;

use super::text::Identifiers;
use crate::export::prototypes::{Finish, Worn};
use crate::export::spool::Spool;

pub const ROOT: &str = "crowd.usda";
pub const CHARACTERS: &str = "crowd.characters.usda";
pub const ANIMATION: &str = "crowd.animation.usda";
pub const PATHS: &str = "crowd.paths.usda";
pub const LOOKS: &str = "crowd.looks.usda";
pub const TERRAIN: &str = "crowd.terrain.usda";
pub const LAYERS: [&str; 6] = [ROOT, CHARACTERS, ANIMATION, PATHS, LOOKS, TERRAIN];

pub struct Names<'a> {
    /// The prim of each of the scene's groups, of each garment, and of each puppet's skeleton.
    pub groups: Vec<String>,
    pub garments: Vec<String>,
    pub skeletons: Vec<String>,
    /// The path of each finish's material. Many may have one.
    pub materials: Vec<String>,
    /// The prim with the vertex colours of each garment that has any, as it is worn.
    pub paints: BTreeMap<&'a Worn, String>,
}

impl<'a> Names<'a> {
    pub fn new(Spool { stage, prototypes, .. }: &'a Spool) -> Self {
        let ([mut groups, mut shared, mut looks], mut known) =
            (<[Identifiers; 3]>::default(), BTreeMap::new());
        let material = |(index, finish): (usize, &Finish)| {
            let own = prototypes.material(finish);
            let key =
                (&prototypes.garments[finish.garment].palette, finish.material, own.texture.map(|_| index));
            let path = || format!("/Crowd/Looks/{}", looks.of(&format!("{}_{index}", own.name)));
            known.entry(key).or_insert_with(path).clone()
        };
        let titles = prototypes.garments.iter().map(|own| own.title(&prototypes.puppets[own.puppet]));
        let garments: Vec<String> = titles.map(|title| shared.of(&title)).collect();
        let mut paints = BTreeMap::new();
        let is_painted: Vec<bool> = prototypes.garments.iter().map(|own| own.has_vertex_colours()).collect();
        for worn in prototypes.costumes.iter().flat_map(|own| &own.worn).filter(|own| is_painted[own.garment])
        {
            let name = format!("{}_paint_{}", garments[worn.garment], paints.len());
            paints.entry(worn).or_insert_with(|| shared.of(&name));
        }
        Self {
            groups: stage.groups.iter().map(|group| groups.of(group)).collect(),
            garments,
            skeletons: prototypes
                .puppets
                .iter()
                .map(|own| shared.of(&format!("{}_skeleton", own.name)))
                .collect(),
            materials: prototypes.finishes.iter().enumerate().map(material).collect(),
            paints,
        }
    }
}
