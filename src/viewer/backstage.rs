//! Work that the window must never wait for.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Drawing uses the global pool, where it would queue behind a long tick.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);

/// Runs one frame's worth of work, from a thread that is not the window's.
pub fn work<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    on(POOL.as_ref(), job)
}

/// Runs a long `job` on a pool of its own, so that the crowd on show does not queue behind it.
pub fn apart<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    on(pool().as_ref(), job)
}

fn pool() -> Option<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok()
}

fn on<T: Send>(pool: Option<&ThreadPool>, job: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(job),
        None => job(),
    }
}

/// What the window shares with its threads is sound between any two statements, so a panic spoils nothing.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
