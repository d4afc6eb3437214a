//! Who is in an export, and when: as `cast.json`, and as properties in the formats that have them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::sampler::Sampler;
use super::shot::Shot;
use crate::bake::character::MANNEQUIN;
use crate::stage::{Look, Member, Stage};

pub const FILE: &str = "cast.json";

/// What a walker is called in every format. Nothing of the user's goes in it, so it is a safe name for a file.
pub fn name(member: &Member) -> String {
    format!("agent_{:05}", member.id)
}

/// What an export is of.
pub fn heading(stage: &Stage, shot: &Shot) -> Map<String, Value> {
    object([
        ("scene", json!(stage.name)),
        ("seed", json!(stage.seed)),
        ("clips", json!(stage.set_names())),
        ("credit", json!(stage.credits())),
        ("feet", json!(stage.feet.name())),
        ("unit", json!("metre")),
        ("up", json!("y")),
        ("fps", json!(shot.fps)),
        ("handles", json!(shot.handles)),
        ("first_frame", json!(shot.start_frame)),
        ("last_frame", json!(shot.start_frame + shot.frames() as i64 - 1)),
    ])
}

/// Who a walker is, and when it is there.
pub fn entry(stage: &Stage, shot: &Shot, Sampler { member, frames, .. }: &Sampler) -> Map<String, Value> {
    let hex = |[red, green, blue]: [u8; 3]| json!(format!("#{red:02x}{green:02x}{blue:02x}"));
    let (Look { skin, hair, top, trousers, shoes }, figure) = (member.look, stage.figure(member));
    let parts = [("skin", skin), ("hair", hair), ("top", top), ("trousers", trousers), ("shoes", shoes)];
    let look = match figure {
        Some(_) => object([("tint", hex(member.look.tint()))]),
        None => object(parts.map(|(part, colour)| (part, hex(colour)))),
    };
    object([
        ("id", json!(member.id)),
        ("group", json!(stage.group(member))),
        ("party", json!(member.party)),
        ("character", json!(figure.map_or(MANNEQUIN, |figure| &figure.name))),
        ("clips", json!(stage.set(member).name)),
        ("prop", json!(stage.prop(member).map_or("none", |prop| &prop.figure.name))),
        ("height", json!((f64::from(member.height) * 1e4).round() / 1e4)),
        ("look", look.into()),
        ("first_frame", json!(shot.start_frame + frames.start as i64)),
        ("last_frame", json!(shot.start_frame + frames.end as i64 - 1)),
    ])
}

fn object<const N: usize>(entries: [(&str, Value); N]) -> Map<String, Value> {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// Lists the `walkers`, each with the name of its file.
pub fn write<'a>(
    stage: &Stage,
    shot: &Shot,
    walkers: impl Iterator<Item = (&'a Sampler, String)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let agent = |(sampler, file): (&Sampler, String)| {
        let mut agent = entry(stage, shot, sampler);
        agent.shift_insert(1, "file".into(), file.into());
        Value::from(agent)
    };
    let mut cast = heading(stage, shot);
    cast.insert("agents".into(), walkers.map(agent).collect());
    serde_json::to_writer_pretty(&mut *out, &cast)?;
    writeln!(out)
}

/// The files of an earlier export in `folder`: none, unless it has a readable cast.
pub fn files_listed_in(folder: &Path) -> BTreeSet<String> {
    #[derive(Deserialize)]
    struct Listing {
        agents: Vec<Listed>,
    }
    #[derive(Deserialize)]
    struct Listed {
        file: String,
    }
    let path = folder.join(FILE);
    let file = path.is_file().then(|| File::open(&path).ok()).flatten();
    let listing = file.and_then(|file| serde_json::from_reader::<_, Listing>(BufReader::new(file)).ok());
    listing.into_iter().flat_map(|listing| listing.agents).map(|agent| agent.file).collect()
}
