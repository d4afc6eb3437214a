//! `init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::console;
use super::source::quoted;
use crate::error::{Error, Result};
use crate::run::is_run;
use crate::scene::Scene;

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
    let files: Vec<_> = scene.copy()?.into_iter().map(|(name, text)| (folder.join(name), text)).collect();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let error = Error::new("this is already there, so nothing was written");
        return Err(error.in_file(path).mend("choose another folder, or move it away"));
    }
    fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
    for (done, (path, text)) in files.iter().enumerate() {
        if let Err(error) = write_new(path, text) {
            // Half a set would make the next attempt refuse.
            files[..done].iter().for_each(|(path, _)| _ = fs::remove_file(path));
            return Err(Error::io("write", path, &error));
        }
    }
    console::print(|out| files.iter().try_for_each(|(path, _)| writeln!(out, "Wrote {}", path.display())))?;
    let scene = quoted(&folder.join(Scene::FILE).to_string_lossy());
    console::note(format_args!("Edit them, and watch the crowd with: surefoot {scene}"));
    Ok(())
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}
