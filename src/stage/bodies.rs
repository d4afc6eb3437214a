//! Loading and baking all the bodies that a scene calls for.

use rayon::prelude::*;

use crate::anim::ActionSet;
use crate::bake::character::{Character, MANNEQUIN};
use crate::bake::{bake, sets};
use crate::error::Result;
use crate::scene::{Named, Scene};

/// An action set for each of [`Scene::bodies`]. Each file is read once.
pub fn load(scene: &Scene, warnings: &mut Vec<String>) -> Result<Vec<ActionSet>> {
    let bodies = scene.bodies();
    let character = |name: &str| (name != MANNEQUIN).then(|| Character::load(name.as_ref())).transpose();
    let characters = each_once(scene, bodies.iter().map(|[_, character]| *character), character)?;
    let clips = each_once(scene, bodies.iter().map(|[clips, _]| *clips), |name| {
        let mut set = sets::load(name)?;
        warnings.append(&mut set.warnings);
        bake(&set).inspect(|baked| warnings.extend(baked.notes.iter().map(|note| format!("{name}: {note}"))))
    })?;
    let body = |[set, character]: &[&Named; 2]| {
        let (set, character) = (find(&clips, set), find(&characters, character));
        character.as_ref().map_or_else(|| set.clone(), |character| character.perform(set))
    };
    Ok(bodies.par_iter().map(body).collect())
}

fn each_once<'a, T>(
    scene: &Scene,
    names: impl Iterator<Item = &'a Named>,
    mut load: impl FnMut(&str) -> Result<T>,
) -> Result<Vec<(&'a str, T)>> {
    let mut loaded = Vec::new();
    for Named { name, origin } in names {
        if loaded.iter().all(|(known, _)| known != name) {
            let blame = |error| origin.iter().fold(error, |error, &at| scene.blame(at, error));
            loaded.push((name.as_str(), load(name).map_err(blame)?));
        }
    }
    Ok(loaded)
}

fn find<'a, T>(loaded: &'a [(&str, T)], named: &Named) -> &'a T {
    &loaded.iter().find(|(name, _)| *name == named.name).expect("every name was loaded").1
}
