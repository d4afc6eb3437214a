//! `cast.json`: who is in an export, and when.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Shot;
use crate::crowd::{Member, Stage};

pub const FILE: &str = "cast.json";

#[derive(Serialize)]
struct Cast<'a> {
    scene: &'a str,
    seed: u64,
    clips: String,
    credit: String,
    feet: &'a str,
    unit: &'a str,
    up: &'a str,
    fps: f64,
    agents: Vec<Agent<'a>>,
}

#[derive(Serialize)]
struct Agent<'a> {
    id: u32,
    file: String,
    group: &'a str,
    clips: &'a str,
    height: f32,
    look: Look,
    first_frame: i64,
    last_frame: i64,
}

#[derive(Serialize)]
struct Look {
    skin: String,
    hair: String,
    top: String,
    trousers: String,
    shoes: String,
}

/// Lists the `walkers`, each with its frames of the shot and the name of its file.
pub fn write(
    stage: &Stage,
    shot: &Shot,
    walkers: impl Iterator<Item = (Member, Range<usize>, String)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let scene = &stage.scene;
    let agent = |(member, frames, file): (Member, Range<usize>, String)| {
        let Member { id, look, .. } = member;
        let [skin, hair, top, trousers, shoes] = [look.skin, look.hair, look.top, look.trousers, look.shoes]
            .map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
        Agent {
            id,
            file,
            group: &stage.group(&member).name,
            clips: &stage.set(&member).name,
            height: member.height,
            look: Look { skin, hair, top, trousers, shoes },
            first_frame: shot.start_frame + frames.start as i64,
            last_frame: shot.start_frame + frames.end as i64 - 1,
        }
    };
    let cast = Cast {
        scene: &scene.name,
        seed: scene.seed,
        clips: stage.set_names(),
        credit: stage.credits(),
        feet: scene.feet.name(),
        unit: "metre",
        up: "y",
        fps: shot.fps,
        agents: walkers.map(agent).collect(),
    };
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
