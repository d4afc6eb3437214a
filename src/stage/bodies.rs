//! Loading and baking all the bodies that a scene calls for.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Stage;
use super::member::{Fate, Member};
use super::scenario::Scenario;
use crate::anim::ActionSet;
use crate::bake::character::{Character, MANNEQUIN};
use crate::bake::{bake, sets};
use crate::error::{Error, Result};
use crate::scene::{MAX_BODIES, Named, Overrides, Scene};

/// An action set for each of [`Scene::bodies`]. Each file is read once.
pub fn load(scene: &Scene, warnings: &mut Vec<String>) -> Result<Vec<ActionSet>> {
    let bodies = scene.bodies();
    let characters =
        each_once(scene, bodies.iter().map(|[_, character]| *character), |name| character(name, warnings))?;
    let clips = each_once(scene, bodies.iter().map(|[clips, _]| *clips), |name| {
        let mut set = sets::load(name)?;
        warnings.append(&mut set.warnings);
        bake(&set)
            .map(Arc::new)
            .inspect(|baked| warnings.extend(baked.notes.iter().map(|note| format!("{name}: {note}"))))
    })?;
    Ok(bodies.par_iter().map(|[set, own]| perform(find(&characters, own), find(&clips, set))).collect())
}

/// A stored `stage` whose walkers are shared among other `characters`, with all that follows from those.
pub fn recast(stage: &Stage, characters: Vec<String>, warnings: &mut Vec<String>) -> Result<Stage> {
    let scene = Scenario::scene_of(stage)?.with(Overrides { characters, ..Overrides::default() })?;
    let named = |member: &Member| member.body(&scene.groups[member.group])[1];
    let characters = each_once(&scene, stage.cast.iter().map(named), |name| character(name, warnings))?;
    let mut actors: Vec<Arc<ActionSet>> = stage.actors().into_iter().cloned().collect();
    let actor = |set: &ActionSet| {
        let known =
            actors.iter().position(|own| set.actor.as_ref().is_some_and(|actor| Arc::ptr_eq(own, actor)));
        known.unwrap_or_else(|| {
            actors.push(Arc::new(set.clone()));
            actors.len() - 1
        })
    };
    let actor_of: Vec<usize> = stage.sets.iter().map(actor).collect();
    let (mut indices, mut sets, mut cast) = (BTreeMap::new(), Vec::new(), stage.cast.clone());
    for member in &mut cast {
        let (actor, character, next) = (actor_of[member.set], named(member), sets.len());
        let set = *indices.entry((actor, &character.name)).or_insert(next);
        if set == MAX_BODIES {
            return Err(Error::new(format!(
                "that makes over {MAX_BODIES} pairs of a clip set and a character"
            )));
        } else if set == next {
            sets.push(perform(find(&characters, character), &actors[actor]));
            sets[set].prepare();
        }
        let Member { height, scale, look, .. } = member.cast(&scene, &sets[set]);
        *member = Member { set, height, scale, look, ..*member };
    }
    let fates = cast.iter().map(|member| if member.hidden { Fate::Kept } else { Fate::Recast }).collect();
    Ok(Stage { sets, cast, fates, ..stage.clone() })
}

fn character(name: &str, warnings: &mut Vec<String>) -> Result<Option<Character>> {
    (name != MANNEQUIN).then(|| Character::load(name.as_ref(), warnings)).transpose()
}

fn perform(character: &Option<Character>, set: &Arc<ActionSet>) -> ActionSet {
    character.as_ref().map_or_else(|| ActionSet::clone(set), |character| character.perform(set))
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
