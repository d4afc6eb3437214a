//! Long work that lets other Python threads run, and that Ctrl-C ends.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::{Error, raised};

/// Between looks for a signal. Each has to wait for the GIL.
const PATIENCE: Duration = Duration::from_millis(100);

/// For work that can stop at a frame.
pub fn by_frames<T: Send>(
    py: Python,
    crowd: &mut surefoot::Crowd,
    work: impl FnOnce(&mut surefoot::Crowd) -> surefoot::Result<T> + Send,
) -> PyResult<T> {
    let watch = Arc::new(Mutex::new((Instant::now(), None)));
    let theirs = watch.clone();
    crowd.interrupt_when(move || {
        let (looked, signal) = &mut *theirs.lock().expect("no holder panics");
        if looked.elapsed() > PATIENCE {
            (*signal, *looked) = (Python::attach(|py| py.check_signals().err()), Instant::now());
        }
        signal.is_some()
    });
    let outcome = py.detach(|| work(crowd));
    let signal = watch.lock().expect("no holder panics").1.take();
    signal.map_or_else(|| outcome.map_err(raised), Err)
}

/// For work that cannot. After Ctrl-C it is left to end by itself, and its result is dropped.
pub fn apart<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> surefoot::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || _ = sender.send(work()));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(outcome) => return outcome.map_err(raised),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::new_err("the work stopped unexpectedly"));
                }
            }
        }
    })
}
