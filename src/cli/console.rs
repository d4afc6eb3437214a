//! Results go to stdout; progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, Result};

const BAD_USAGE: i32 = 2;
/// The exit code that shells give a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

static CTRL_C: AtomicBool = AtomicBool::new(false);

/// Writes a result. A reader that has seen enough, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(text: impl Display) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{text}");
}

/// "1 walker", "2 walkers".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Ends the program as the argument parser does, for a mistake that it cannot see.
pub fn refuse(error: &Error) -> ! {
    note(format_args!("error: {error}"));
    std::process::exit(BAD_USAGE)
}

/// A bar over some `frames`. It shows only on a terminal, and goes when it is dropped.
pub fn progress(doing: &'static str, frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} frame {pos} of {len}, {eta} left");
    ProgressBar::new(frames.into())
        .with_style(style.expect("the template is fixed"))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}

/// From now on the first Ctrl-C only sets [`was_interrupted`], so that files can be left in order.
pub fn catch_ctrl_c() {
    // Without a handler Ctrl-C is a kill, which does no damage either.
    let _ = ctrlc::set_handler(|| {
        if CTRL_C.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
}

pub fn was_interrupted() -> bool {
    CTRL_C.load(Ordering::Relaxed)
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}
