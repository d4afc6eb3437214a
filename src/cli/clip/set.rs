//! `clip set`.

use std::path::PathBuf;

use clap::Args;

use crate::anim::ClipKind;
use crate::bake::bake;
use crate::bake::sets::{bare, claim_manifest, save_manifest};
use crate::cli::console;
use crate::cli::console::{counted, warn};
use crate::cli::force::Force;
use crate::error::{Error, Result};
use crate::import::extension;

#[derive(Args)]
#[command(after_help = "Examples:
  surefoot clip set takes -o actor.toml
  surefoot clip set stand.bvh walk.bvh -o actor.toml
  surefoot --clips actor.toml")]
pub struct SetArgs {
    /// Captures of one actor, or folders of them
    #[arg(value_name = "FILE_OR_DIR", required = true)]
    files: Vec<PathBuf>,
    /// The set to write
    #[arg(short, long, value_name = "F.toml")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn set(SetArgs { files, output, force }: &SetArgs) -> Result<()> {
    if extension(output) != "toml" {
        console::refuse(&Error::new("a clip set's name ends in .toml").in_file(output));
    }
    let destination = claim_manifest(output, force.overwrite())?;
    let found = bare::read(files)?;
    warn(&found.set.warnings);
    let actions = bake(&found.set)?;
    save_manifest(&found, &destination)?;

    let parts =
        |kind| found.set.takes.iter().flat_map(|take| &take.actions).filter(move |part| part.kind == kind);
    let usual = [ClipKind::Stand, ClipKind::Start, ClipKind::Turn, ClipKind::Stop];
    let rare = [ClipKind::Run, ClipKind::Sidestep, ClipKind::Backstep, ClipKind::Pivot, ClipKind::Wait];
    let kinds = usual.into_iter().chain(rare.into_iter().filter(|&kind| found.set.has(kind)));
    let others: Vec<_> = kinds.map(|kind| counted(parts(kind).count(), kind.name())).collect();
    let own = actions.clips_of(ClipKind::Walk).filter(|(_, walk)| !walk.is_borrowed);
    let speeds: Vec<_> = own.map(|(_, walk)| format!("{:.2}", walk.speed)).collect();
    console::print(|out| {
        writeln!(out, "{}: walking at {} m/s; {}", output.display(), speeds.join(", "), others.join(", "))
    })
}
