//! A file that a command changes where it is: `rekey`, `protect` and `repair`.

use std::fs::{File, TryLockError};
use std::path::PathBuf;

use xtink::output::{self, Stamp};

use crate::input::Location;
use crate::report::{Console, Name, Problem};

/// A regular file that is open for writing, and that no other xtink is changing.
pub struct Rewritable {
    pub file: File,
    /// With any links resolved, so that a rename replaces the file and not the link.
    pub path: PathBuf,
    pub name: Name,
}

impl Rewritable {
    /// Opens a file, and waits for its turn at it.
    pub fn open(location: &Location, console: &Console) -> Result<Self, Problem> {
        let name = location.name();
        let not_a_file = || Problem::failed(&name, "is not a regular file");
        let path = location.path().ok_or_else(not_a_file)?.canonicalize();
        let path = path.map_err(|error| Problem::io(&name, "open", error))?;
        if path.is_dir() {
            return Err(not_a_file().hint("use --recursive for the files in a folder"));
        } else if !path.is_file() {
            return Err(not_a_file());
        }
        loop {
            let opened = File::options().read(true).write(true).open(&path);
            let file = opened.map_err(|error| Problem::io(&name, "open for writing", error))?;
            let locked = file.try_lock().or_else(|error| match error {
                TryLockError::WouldBlock => {
                    console.notice(format_args!("{name}: waiting for another rekey or repair"));
                    file.lock()
                }
                TryLockError::Error(error) => Err(error),
            });
            if let Some(error) = locked.err().filter(|error| !output::is_unsupported(error)) {
                return Err(Problem::io(&name, "lock", error));
            }
            // Whoever had the lock may have put a new file under the name.
            let opened = Self { file, path: path.clone(), name: name.clone() };
            if opened.still_has_its_name() {
                return Ok(opened);
            }
        }
    }

    pub fn still_has_its_name(&self) -> bool {
        let stamps = Stamp::of_file(&self.file).ok().zip(Stamp::of_path(&self.path).ok());
        stamps.is_some_and(|(open, named)| open.is_same_file(&named))
    }
}
