//! Lets the files that are being written get their names before a signal ends the process, so that an
//! interrupted run leaves no temporary file behind.

use std::{
    io,
    path::PathBuf,
    sync::{PoisonError, RwLock, RwLockReadGuard},
};

use tempfile::TempDir;

/// The folders of temporary files. Whoever is writing a file holds this lock for reading.
static SCRATCH: RwLock<Vec<PathBuf>> = RwLock::new(Vec::new());

/// Holds off signals until the guard is dropped. A thread must not hold two.
pub fn defer() -> RwLockReadGuard<'static, Vec<PathBuf>> {
    SCRATCH.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn remove_on_signal(make: impl FnOnce() -> io::Result<TempDir>) -> io::Result<TempDir> {
    let mut folders = SCRATCH.write().unwrap_or_else(PoisonError::into_inner);
    make().inspect(|folder| folders.push(folder.path().to_owned()))
}

#[cfg(not(unix))]
pub fn watch_signals() {}

/// Must be called before any other thread starts, since threads inherit which signals are blocked.
///
/// The signals are blocked and waited for, not handled. Each thus keeps its action: under `nohup` a hangup
/// is still ignored.
#[cfg(unix)]
pub fn watch_signals() {
    use nix::sys::signal::{SigSet, Signal, raise};

    // While SIGXFSZ is blocked, a write past `ulimit -f` fails as one to a full disk does.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();

    let endings = Signal::SIGHUP | Signal::SIGINT | Signal::SIGQUIT | Signal::SIGTERM;
    let _ = endings.thread_block();
    let watcher = std::thread::Builder::new().spawn(move || {
        while let Ok(signal) = endings.wait() {
            let folders = SCRATCH.write().unwrap_or_else(PoisonError::into_inner);
            let removed: Vec<_> = folders
                .iter()
                .filter(|it| std::fs::remove_dir(it).is_ok())
                .collect();
            let _ = endings.thread_unblock().and_then(|()| raise(signal));

            // The signal is ignored, so the work goes on.
            let _ = endings.thread_block();
            for folder in removed {
                let _ = std::fs::create_dir(folder);
            }
        }
    });

    // Without a watcher the outputs are still whole, so its failure is no reason to stop.
    if watcher.is_err() {
        let _ = endings.thread_unblock();
    }
}
