//! `init`.

use std::path::PathBuf;

use clap::Args;

use super::console;
use crate::error::{Error, Result};
use crate::run::is_run;
use crate::scene::Scene;
use crate::scene::quoted;

#[derive(Args)]
pub struct InitArgs {
    /// The folder for scene.toml and brain.fll; it is made if need be, and nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start from a built-in scene or a scene .toml [default: a small scene that explains each setting]
    #[arg(long, value_name = "SCENE")]
    from: Option<PathBuf>,
}

pub fn init(InitArgs { folder, from }: &InitArgs) -> Result<()> {
    let scene = match from {
        Some(run) if is_run(run) => {
            return Err(Error::new("this is a run")
                .in_file(run)
                .mend("give --from the scene that it was recorded from"));
        }
        Some(scene) => Scene::load(scene)?,
        None => Scene::starter(),
    };
    let files = scene.write_copy(folder)?;
    console::print(|out| files.iter().try_for_each(|path| writeln!(out, "Wrote {}", path.display())))?;
    let scene = quoted(&folder.join(Scene::FILE).to_string_lossy());
    console::note(format_args!("Edit them, and watch the crowd with: surefoot {scene}"));
    Ok(())
}
