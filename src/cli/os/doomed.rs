//! Temporary names that don't outlive the process.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static DOOMED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A name that is removed when this is dropped, or when a signal ends the process.
pub struct Doomed(PathBuf);

impl Doomed {
    /// Has `create` make a file or a folder under a fresh name in `folder`.
    pub fn new<T>(
        folder: &Path,
        suffix: &str,
        create: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        super::watch_signals()?;
        let path = folder.join(format!(".xtink-{:016x}{suffix}", getrandom::u64()?));
        // Held throughout, so that no signal comes between making the file and listing it.
        let mut doomed = list();
        let created = create(&path)?;
        doomed.push(path.clone());
        Ok((created, Self(path)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Doomed {
    fn drop(&mut self) {
        let mut doomed = list();
        remove(&self.0);
        doomed.retain(|path| *path != self.0);
    }
}

/// Removes them all, and lets no more be made. For a process that is about to end.
pub(super) fn remove_all() {
    let doomed = list();
    doomed.iter().for_each(|path| remove(path));
    std::mem::forget(doomed);
}

fn remove(path: &Path) {
    // After a signal, the main thread may still be adding files to a folder.
    let is_filling = |error: io::Error| error.kind() == io::ErrorKind::DirectoryNotEmpty;
    if fs::remove_file(path).is_err() {
        _ = (0..100).find(|_| !fs::remove_dir_all(path).is_err_and(is_filling));
    }
}

fn list() -> MutexGuard<'static, Vec<PathBuf>> {
    DOOMED.lock().unwrap_or_else(PoisonError::into_inner)
}
