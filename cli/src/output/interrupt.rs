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

/// Holds off Ctrl-C and `kill` until the guard is dropped. A thread must not hold two.
pub fn defer() -> RwLockReadGuard<'static, Vec<PathBuf>> {
    start_watching();
    SCRATCH.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn remove_on_signal(make: impl FnOnce() -> io::Result<TempDir>) -> io::Result<TempDir> {
    start_watching();
    let mut folders = SCRATCH.write().unwrap_or_else(PoisonError::into_inner);
    make().inspect(|folder| folders.push(folder.path().to_owned()))
}

fn start_watching() {
    #[cfg(unix)]
    {
        static WATCHER: std::sync::Once = std::sync::Once::new();
        // Without a watcher the outputs are still whole, so its failure is no reason to stop.
        WATCHER.call_once(|| drop(watch()));
    }
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use signal_hook::{
        consts::{SIGINT, SIGTERM, SIGXFSZ},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::Builder::new().spawn(move || {
        // Once SIGXFSZ is caught, a write past `ulimit -f` fails as one to a full disk does.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let folders = SCRATCH.write().unwrap_or_else(PoisonError::into_inner);
            folders
                .iter()
                .for_each(|folder| drop(std::fs::remove_dir(folder)));
            let _ = emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
