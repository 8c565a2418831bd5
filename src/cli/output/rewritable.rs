//! A file that a command changes where it is: `rekey`, `protect` and `repair`.

use std::fs::{File, TryLockError};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use super::writer::Output;
use crate::Outputs;
use crate::cli::input::{Input, Location, ReadOptions};
use crate::cli::os;
use crate::cli::report::{Console, Name, Problem};
use crate::output::{self, ReplaceLock};
use crate::store::{Object, Upload};

/// A regular file that the user may write to, and that no other xtink is changing.
pub struct Rewritable {
    pub file: File,
    /// With any links resolved, so that a rename replaces the file and not the link.
    pub path: PathBuf,
    pub name: Name,
}

impl Rewritable {
    /// Opens a file for writing, and waits for its turn at it.
    pub fn open(location: &Location, console: &Console) -> Result<Self, Problem> {
        Self::open_with(true, location, console)
    }

    /// The same, for a file that will only be read and [replaced](Self::replace). Some mounts, such
    /// as rclone's, can't read a file that is open for writing.
    pub fn open_to_replace(location: &Location, console: &Console) -> Result<Self, Problem> {
        Self::open_with(false, location, console)
    }

    fn open_with(mut write: bool, location: &Location, console: &Console) -> Result<Self, Problem> {
        let name = location.name();
        let not_a_file = || Problem::failed(&name, "is not a regular file");
        let path = location.path().ok_or_else(not_a_file)?;
        let path = path.canonicalize().map_err(|error| Problem::io(&name, "open", error))?;
        if path.is_dir() {
            return Err(not_a_file().hint("use --recursive for the files in a folder"));
        } else if !path.is_file() {
            return Err(not_a_file());
        }
        let not_writable = |error| Problem::io(&name, "open for writing", error);
        if !write {
            os::check_writable(&path).map_err(not_writable)?;
        }
        loop {
            let file = File::options().read(true).write(write).open(&path).map_err(not_writable)?;
            match wait_for_lock(&file, &name, console) {
                Err(error) if !write && os::needs_write_access_to_lock(&error) => {
                    write = true;
                    continue;
                }
                Err(error) if !output::is_unsupported(&error) => {
                    return Err(Problem::io(&name, "lock", error));
                }
                _ => {}
            }
            // Whoever had the lock may be putting a new file under the name.
            ReplaceLock::wait(&path);
            let opened = Self { file, path: path.clone(), name: name.clone() };
            if opened.still_has_its_name() {
                return Ok(opened);
            }
        }
    }

    /// The file as an input, from its start.
    pub fn input(&self, reading: &ReadOptions) -> Result<Input, Problem> {
        let failed = |error| Problem::io(&self.name, "read", error);
        let mut file = self.file.try_clone().map_err(failed)?;
        file.rewind().map_err(failed)?;
        Input::from_file(file, &self.name, reading).map_err(failed)
    }

    pub fn has_other_links(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| output::has_other_links(&metadata))
    }

    /// Replaces the file with what `write` makes, under the same owner and mode. Until that is whole
    /// and on disk, the old file has the name. `write` must close any [`input`](Self::input), since
    /// some shares can't replace an open file. The next in turn waits, so this is never batched.
    pub fn replace<T>(
        self,
        outputs: &Outputs,
        write: impl FnOnce(&mut Output) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let new = outputs.rewrite(&self.path, &self.file);
        let new = new.map_err(|error| Problem::io(&self.name, "create", error))?;
        let mut output = Output::of_new_file(new, self.name);
        let written = write(&mut output)?;
        let _lock = ReplaceLock::acquire(&self.path);
        drop(self.file);
        output.commit(outputs)?;
        Ok(written)
    }

    pub fn still_has_its_name(&self) -> bool {
        output::has_name(&self.file, &self.path)
    }
}

/// Replaces an object in a store with what `write` makes of it. A store has no locks, so this fails
/// at the end if another run has replaced the object meanwhile.
pub fn rewrite_object<T>(
    path: &Path,
    reading: &ReadOptions,
    write: impl FnOnce(Input, &mut Output) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let name = Name::new(path);
    let upload = Object::at(path).and_then(Upload::rewrite);
    let upload = upload.map_err(|error| Problem::io(&name, "open", error))?;
    let input =
        Input::open(&Location::of(path), &ReadOptions { reads_all: true, ..reading.clone() })?;
    let mut output = Output::of_upload(upload, name);
    output.expect(input.size.unwrap_or(0));
    let written = write(input, &mut output)?;
    output.finish()?;
    Ok(written)
}

fn wait_for_lock(file: &File, name: &Name, console: &Console) -> io::Result<()> {
    match file.try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::Error(error)) => Err(error),
        Err(TryLockError::WouldBlock) => {
            console.notice(format_args!("{name}: waiting for another rekey, protect or repair"));
            file.lock()
        }
    }
}
