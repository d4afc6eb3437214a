//! Recording, exporting and screenshots. Each gets a name that is not taken, so nothing is ever overwritten.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use image::RgbaImage;

use super::backstage;
use super::show::Show;
use crate::error::{Error, Result};
use crate::export::{Format, Order, Picture, Shot, Target};
use crate::files::{Destination, Kind, Overwrite};
use crate::render::save_png;
use crate::run::{Recorder, Source};

#[derive(Default)]
pub struct Saver {
    /// As typed. Empty is the current folder.
    pub folder: String,
    job: Option<Job>,
}

/// It goes through a source of its own, so the crowd on show is not disturbed and the files are those that the
/// command line would write.
pub struct Job {
    pub doing: &'static str,
    frames: u32,
    progress: Arc<Progress>,
    thread: JoinHandle<Result<String>>,
}

#[derive(Default)]
struct Progress {
    frames: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Notes that so many `frames` are done, and returns whether to go on.
    fn reach(&self, frames: u32) -> bool {
        self.frames.store(frames, Relaxed);
        !self.is_cancelled.load(Relaxed)
    }
}

impl Job {
    pub fn share_done(&self) -> f32 {
        self.progress.frames.load(Relaxed) as f32 / self.frames as f32
    }

    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}

impl Saver {
    pub fn job(&self) -> Option<&Job> {
        self.job.as_ref()
    }

    /// How a job went, once it has ended.
    pub fn poll(&mut self) -> Option<Result<String>> {
        let job = self.job.take_if(|job| job.thread.is_finished())?;
        Some(job.thread.join().unwrap_or_else(|_| Err(Error::new("saving stopped unexpectedly"))))
    }

    /// The frames that are saved: the loop, or else the whole timeline.
    pub fn range(show: &Show) -> [u32; 2] {
        show.playhead.looped.unwrap_or([0, show.last_frame()])
    }

    /// A run begins at frame 0, wherever the range does.
    pub fn record(&mut self, show: &Show) -> Result<()> {
        self.record_to(self.unused(show, ".run")?, show, Self::range(show)[1] + 1);
        Ok(())
    }

    /// Records the whole scene, to be kept. Returns where.
    pub fn lock(&mut self, show: &Show) -> Result<PathBuf> {
        let path = self.unused(show, ".run")?;
        self.record_to(path.clone(), show, show.stage().frames());
        Ok(path)
    }

    fn record_to(&mut self, path: PathBuf, show: &Show, frames: u32) {
        self.start("Recording", show, frames, move |mut source, progress| {
            let mut recorder = Recorder::create(&path, Overwrite::Nothing, &source)?;
            while recorder.pull(&mut source, |frame| progress.reach(frame.index + 1))? == Some(true) {}
            let run = recorder.finish()?;
            Ok(format!("Recorded {} frames to {}. Hash {}", run.frames, run.path.display(), run.hash))
        });
    }

    /// Of everyone, or `only` one walker.
    pub fn export(&mut self, show: &Show, format: Format, fps: f64, only: Option<u32>) -> Result<()> {
        let folder = self.unused(show, &format!("-{}", format.name()))?;
        let shot = Shot::new(Self::range(show), fps, None);
        self.start("Exporting", show, shot.last + 1, move |mut source, progress| {
            let target = Target { path: folder.clone(), overwrite: Overwrite::Nothing };
            let chosen = &|id| only.is_none_or(|own| own == id);
            let order = Order { format, target, shot, picture: Picture::default(), is_culled: false, chosen };
            Ok(match order.carry_out(&mut source, |frame| progress.reach(frame))? {
                Some(_) => format!("Exported frames {}..{} to {}", shot.first, shot.last, folder.display()),
                None => "Stopped: nothing was exported".into(),
            })
        });
        Ok(())
    }

    pub fn screenshot(&self, show: &Show, picture: &RgbaImage) -> Result<String> {
        let path = self.unused(show, ".png")?;
        save_png(picture, &Destination::new(&path, Kind::PNG, Overwrite::Nothing))?;
        Ok(format!("Saved {}", path.display()))
    }

    fn start(
        &mut self,
        doing: &'static str,
        show: &Show,
        frames: u32,
        work: impl FnOnce(Source, &Progress) -> Result<String> + Send + 'static,
    ) {
        let (master, feet) = (show.master.lasting(frames), show.feet());
        let (frames, progress) = (master.frame_count.unwrap_or(1), Arc::<Progress>::default());
        let theirs = progress.clone();
        let thread = thread::spawn(move || backstage::apart(|| work(master.source(feet)?, &theirs)));
        self.job = Some(Job { doing, frames, progress, thread });
    }

    /// The scene's name, the first number that is free, and an `ending`.
    pub fn unused(&self, show: &Show, ending: &str) -> Result<PathBuf> {
        self.unused_for(&show.stage().name, ending)
    }

    pub fn unused_for(&self, name: &str, ending: &str) -> Result<PathBuf> {
        let folder = Path::new(self.folder.trim());
        std::fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
        let letters = name.chars().take(40);
        let name: String =
            letters.map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        let mut paths = (1..u32::MAX).map(|number| folder.join(format!("{name}-{number}{ending}")));
        // A link takes a name even if it leads nowhere.
        let is_free = |path: &Path| path.symlink_metadata().is_err();
        let free = paths.find(|path| is_free(path) && is_free(&path.with_added_extension("part")));
        free.ok_or_else(|| Error::new("every name is taken").in_file(folder))
    }
}

impl Drop for Saver {
    /// Closing the window stops a job as Ctrl-C would, and leaves its files in order.
    fn drop(&mut self) {
        if let Some(job) = self.job.take() {
            job.cancel();
            let _ = job.thread.join();
        }
    }
}
