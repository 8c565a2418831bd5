//! Hidden names that don't outlive the process, even when a signal ends it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{fs, io, mem};

use crate::sync::lock;

/// Every temporary name that exists. Whoever holds the lock also holds off the clean-up, so a
/// signal takes effect before a rename or after it, and never empties a folder that is being named.
static NAMES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The names that could not be removed, and why.
static LEFTOVERS: Mutex<Vec<(PathBuf, io::Error)>> = Mutex::new(Vec::new());

/// What [`before_each_temporary`] has set.
static BEFORE_EACH: OnceLock<fn() -> io::Result<()>> = OnceLock::new();

/// A hidden file or folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Temporary {
    path: PathBuf,
}

impl Temporary {
    /// How every temporary name starts.
    const PREFIX: &str = ".xtink-";

    /// Has `create` make a file or a folder under a fresh name in `folder`.
    pub fn new<T>(
        folder: &Path,
        suffix: &str,
        create: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        prepare_for_cleanup()?;
        let path = folder.join(format!("{}{:016x}{suffix}", Self::PREFIX, getrandom::u64()?));
        let mut names = lock(&NAMES);
        let created = create(&path)?;
        names.push(path.clone());
        Ok((created, Self { path }))
    }

    /// Whether a file is called what a temporary one would be, by this run or by one that was killed.
    pub fn is_name(name: &std::ffi::OsStr) -> bool {
        let digits = name.as_encoded_bytes().strip_prefix(Self::PREFIX.as_bytes());
        digits.is_some_and(|digits| digits.len() == 16 && digits.iter().all(u8::is_ascii_hexdigit))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `steps` on its path, while a signal's clean-up waits. They set their `keep` flag if the
    /// path now holds the only copy of something, and then it is never removed.
    pub(super) fn without_cleanup<T>(&self, steps: impl FnOnce(&Path, &mut bool) -> T) -> T {
        let mut names = lock(&NAMES);
        let mut keep = false;
        let result = steps(&self.path, &mut keep);
        if keep {
            names.retain(|path| *path != self.path);
        }
        result
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut names = lock(&NAMES);
        if let Some(at) = names.iter().position(|path| *path == self.path) {
            remove(&names.swap_remove(at));
        }
    }
}

/// Has `hook` called before any temporary name is made. A program starts to watch for signals
/// there, so that most runs, which have nothing to clean up, leave the signals alone.
pub fn before_each_temporary(hook: fn() -> io::Result<()>) {
    _ = BEFORE_EACH.set(hook);
}

/// Calls that hook, before something is made that a signal must not leave behind.
pub fn prepare_for_cleanup() -> io::Result<()> {
    BEFORE_EACH.get().map_or(Ok(()), |hook| hook())
}

/// Removes them all, and lets no more be made or renamed. For a process that is about to end.
pub fn remove_temporaries() {
    let names = lock(&NAMES);
    for path in names.iter() {
        if cfg!(windows) {
            remove_files_beside(path);
        }
        remove(path);
    }
    // The lock is never released.
    mem::forget(names);
}

/// Moves a folder's files out of it, and removes them there. On Windows an open file may keep its
/// name until the process ends, which would keep the folder for good.
fn remove_files_beside(folder: &Path) {
    for (number, file) in fs::read_dir(folder).into_iter().flatten().flatten().enumerate() {
        let beside = folder.with_extension(number.to_string());
        if fs::rename(file.path(), &beside).is_ok() {
            remove(&beside);
        }
    }
}

/// The hidden names that could not be removed, and why. A program must report them before it ends,
/// since one may hold plaintext, or a copy that an old key opens.
pub fn take_leftovers() -> Vec<(PathBuf, io::Error)> {
    mem::take(&mut lock(&LEFTOVERS))
}

/// Removes a file or a folder, and notes it as a leftover if that fails.
fn remove(path: &Path) {
    let Err(file_error) = fs::remove_file(path) else { return };
    if file_error.kind() == io::ErrorKind::NotFound {
        return;
    }
    let Err(folder_error) = remove_folder(path) else { return };
    if folder_error.kind() == io::ErrorKind::NotFound {
        return;
    }
    let error = if path.is_dir() { folder_error } else { file_error };
    lock(&LEFTOVERS).push((path.into(), error));
}

/// After a signal, another thread may still be adding files to the folder, so this tries again.
fn remove_folder(path: &Path) -> io::Result<()> {
    for _ in 0..100 {
        match fs::remove_dir_all(path) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
            removed => return removed,
        }
    }
    Err(io::ErrorKind::DirectoryNotEmpty.into())
}
