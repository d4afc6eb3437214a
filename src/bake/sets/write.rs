//! Writing down what was found in bare captures, as a manifest to correct.

use std::path::Path;

use toml::Value;

use super::bare::Found;
use crate::bake::source::{JointsTable, Part, checksum};
use crate::error::{Error, Result};
use crate::files::{Destination, Kind, Overwrite};
use crate::import::{asf_beside, extension};

pub const MAX_MANIFEST_BYTES: u64 = 1 << 20;
const HEADING: &str = "# What `surefoot clip set` found.";
/// Before the checksum of the text above it, in the last line. The first release wrote none.
const SEAL: &str = "\n# Once this file is edited, `clip set` will not replace it: ";
const WRITTEN: Kind = Kind::text("as `clip set` wrote it", |head| head.starts_with(HEADING));

/// Refuses, before any capture is read, a place that holds what is plainly someone's own work.
pub fn claim_manifest(path: &Path, overwrite: Overwrite) -> Result<Destination> {
    let destination = Destination::claim(path, WRITTEN, overwrite)?;
    destination.spare_edits(MAX_MANIFEST_BYTES, |old| old.contains(SEAL) && !is_sealed(old))?;
    Ok(destination)
}

pub fn save_manifest(found: &Found, destination: &Destination) -> Result<()> {
    let text = manifest_of(found, destination.path().parent().unwrap_or(Path::new("")))?;
    destination.spare_edits(MAX_MANIFEST_BYTES, |old| old != text && !is_sealed(old))?;
    destination.write(|out| writeln!(out, "{text}{SEAL}{}", checksum(&text)))
}

fn is_sealed(manifest: &str) -> bool {
    manifest.rsplit_once(SEAL).is_some_and(|(text, sum)| sum.trim_end() == checksum(text))
}

/// The text of a manifest that is to be saved in `folder`.
fn manifest_of(Found { set, unused }: &Found, folder: &Path) -> Result<String> {
    let actor = set.actor()?;
    let mut lines = vec![
        format!("{HEADING} Correct it as you like, and use it with `--clips`."),
        "# Frames count from 0, and an action is cut at the steps within its range.\n".into(),
        "credit = \"\"".into(),
        format!("metres_per_unit = {:?}", actor.metres_per_unit),
        format!("up = \"{}\"", actor.up.name()),
    ];
    let first = Path::new(&set.takes[0].name);
    if extension(first) == "amc" {
        lines.push(format!("skeleton = {{ name = {} }}", relative(&asf_beside(first)?, folder)?));
    }
    lines.extend(
        JointsTable::text(&set.takes[0].capture.skeleton, &actor.joints)
            .map(|table| format!("\n{}", table.trim_end())),
    );
    for take in &set.takes {
        lines.push(format!("\n[[file]]\nname = {}", relative(Path::new(&take.name), folder)?));
        lines.extend(take.animation.as_deref().map(|name| format!("animation = {}", Value::from(name))));
        lines.extend((take.skip > 0).then(|| format!("skip = {} # a pose before the motion", take.skip)));
        lines.push("actions = [".into());
        lines.extend(take.actions.iter().map(|Part { kind, frames, cycle, .. }| {
            let (kind, cycle) = (kind.name(), if *cycle { ", cycle = true" } else { "" });
            format!("    {{ kind = \"{kind}\", frames = [{}, {}]{cycle} }},", frames.start(), frames.end())
        }));
        lines.push("]".into());
    }
    lines.extend((!unused.is_empty()).then(|| "\n# Nothing was taken from these:".into()));
    lines.extend(unused.iter().map(|name| format!("#   {}", name.replace(char::is_control, "?"))));
    Ok(lines.join("\n") + "\n")
}

/// The way to `file` from `folder`, so that the two can be moved together. It is absolute if they share only the root.
fn relative(file: &Path, folder: &Path) -> Result<Value> {
    let whole = |path: &Path| {
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        path.canonicalize().map_err(|error| Error::io("find", path, &error))
    };
    // The file's own name is kept, since a link's target may be named for another format.
    let file = whole(file.parent().unwrap_or(file))?.join(file.file_name().unwrap_or_default());
    let folder = whole(folder)?;
    let shared = folder.ancestors().find(|above| file.starts_with(above) && above.parent().is_some());
    let Some(shared) = shared else { return Ok(file.to_string_lossy().as_ref().into()) };
    let depth = shared.components().count();
    let up = folder.components().skip(depth).map(|_| "..".into());
    let down = file.components().skip(depth).map(|part| part.as_os_str().to_string_lossy());
    Ok(up.chain(down).collect::<Vec<_>>().join("/").into())
}
