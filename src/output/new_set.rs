//! Files that belong together in one folder, and replace an earlier set as a whole.
//!
//! The new set is written in a hidden folder. If the real folder is yet to be made, the hidden one
//! becomes it. Otherwise the old files are moved into the hidden folder and the new ones out of it,
//! and the old ones are removed only once that is on disk. Nothing else in the folder is touched.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::commit::{MIN_FILES_FOR_VOLUME_FLUSH, flush_folders};
use super::fault::Fault;
use super::new_file::folder_of;
use super::os;
use super::outputs::Outputs;
use super::temporary::Temporary;

/// A set of files that is written in a hidden folder, so that a failure leaves no part of it and
/// harms no earlier one.
pub struct NewSet<'a> {
    outputs: &'a Outputs,
    folder: PathBuf,
    is_member: fn(&OsStr) -> bool,
    staging: Temporary,
    /// The hidden folder, open from the start, if its file system can be flushed in one call.
    volume: Option<File>,
    /// Whether `folder` has to be made.
    is_new: bool,
    names: Vec<OsString>,
}

impl<'a> NewSet<'a> {
    /// Starts a set for `folder`. `is_member` tells the names of an earlier set from other files.
    pub fn new(
        outputs: &'a Outputs,
        folder: &Path,
        is_member: fn(&OsStr) -> bool,
    ) -> io::Result<Self> {
        outputs.check_outside_vaults(folder)?;
        let is_new = match fs::symlink_metadata(folder) {
            Ok(_) => false,
            Err(error) if error.kind() == io::ErrorKind::NotFound => true,
            Err(error) => return Err(Fault::create(error)),
        };
        let parent = if is_new { folder_of(folder) } else { folder };
        let ((), staging) =
            Temporary::new(parent, "", |path| fs::create_dir(path)).map_err(Fault::create)?;
        let volume = File::open(staging.path()).ok().filter(os::can_flush_volume);
        let folder = folder.into();
        Ok(Self { outputs, folder, is_member, staging, volume, is_new, names: Vec::new() })
    }

    /// The names of the earlier set, in descending order. All must go, since one that stayed would
    /// be taken for a member of the new set.
    pub fn earlier(&self) -> io::Result<Vec<OsString>> {
        if self.is_new {
            return Ok(Vec::new());
        }
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name();
            if (self.is_member)(&name) {
                names.push(name);
            }
        }
        names.sort_by(|a, b| b.cmp(a));
        Ok(names)
    }

    /// Starts a member. Hand it back to [`finish_member`](Self::finish_member).
    pub fn start_member(&mut self, name: &OsStr) -> io::Result<File> {
        self.names.push(name.into());
        let old_path = self.folder.join(name);
        let old = fs::symlink_metadata(&old_path).ok().filter(|old| old.is_file());
        let mode = old.as_ref().map_or(super::USUAL, |old| super::USUAL & os::mode_of(old));
        let create = |staging: &Path, _: &mut bool| os::create_new(&staging.join(name), mode);
        let file = self.staging.without_cleanup(create).map_err(Fault::create)?;
        if let Some(old) = old {
            os::inherit_access(&old_path, &old, &file).map_err(Fault::create)?;
        }
        Ok(file)
    }

    /// Closes a member, and flushes it unless there are so many that they will be flushed together.
    pub fn finish_member(&self, file: File) -> io::Result<()> {
        os::check_close(&file).map_err(Fault::Write)?;
        if self.outputs.syncs() && self.volume_to_flush().is_none() {
            os::flush(&file).map_err(Fault::flush)?;
        }
        Ok(())
    }

    /// Puts the set in its folder. The last member is the one that says that a set is whole, and
    /// its name must sort after the others.
    pub fn commit(self) -> io::Result<()> {
        if self.outputs.syncs() {
            self.flush_members().map_err(Fault::flush)?;
        }
        if self.is_new {
            return self.commit_as_new_folder();
        }
        let earlier = self.earlier().map_err(Fault::create)?;
        for name in &earlier {
            self.outputs.check(&self.folder.join(name))?;
        }
        self.staging.without_cleanup(|staging, keep| {
            let mut moves = Moves::default();
            let Err(error) = self.replace(&earlier, staging, &mut moves) else { return Ok(()) };
            if moves.undo().is_ok() {
                return Err(Fault::create(error));
            }
            *keep = true;
            Err(Fault::ReplaceFailed { error, kept: staging.into() }.into())
        })
    }

    fn volume_to_flush(&self) -> Option<&File> {
        if self.names.len() > MIN_FILES_FOR_VOLUME_FLUSH { self.volume.as_ref() } else { None }
    }

    /// Flushes the members that [`finish_member`](Self::finish_member) has not.
    fn flush_members(&self) -> io::Result<()> {
        let Some(volume) = self.volume_to_flush() else { return Ok(()) };
        if let Some(flushed) = os::flush_volume(volume) {
            return flushed;
        }
        for name in &self.names {
            os::flush(&File::open(self.staging.path().join(name))?)?;
        }
        Ok(())
    }

    fn commit_as_new_folder(&self) -> io::Result<()> {
        self.flush_folder(self.staging.path())?;
        self.staging.without_cleanup(|staging, _| {
            // This can replace only an empty folder.
            fs::rename(staging, &self.folder).map_err(Fault::create)?;
            let flushed = self.flush_folder(folder_of(&self.folder));
            if flushed.is_err() {
                _ = fs::rename(&self.folder, staging);
            }
            flushed
        })
    }

    /// The last member goes first and comes last, so a folder that has one has all the others.
    fn replace(&self, earlier: &[OsString], staging: &Path, moves: &mut Moves) -> io::Result<()> {
        let aside = staging.join("replaced");
        fs::create_dir(&aside)?;
        for name in earlier {
            moves.rename(self.folder.join(name), aside.join(name))?;
        }
        for name in &self.names {
            moves.rename(staging.join(name), self.folder.join(name))?;
        }
        self.flush_folder(&self.folder)
    }

    fn flush_folder(&self, folder: &Path) -> io::Result<()> {
        if self.outputs.syncs() { flush_folders([folder]).map_err(Fault::flush) } else { Ok(()) }
    }
}

/// The renames that have been done, so that they can be undone.
#[derive(Default)]
struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    fn rename(&mut self, from: PathBuf, to: PathBuf) -> io::Result<()> {
        fs::rename(&from, &to)?;
        self.0.push((from, to));
        Ok(())
    }

    fn undo(self) -> io::Result<()> {
        self.0.into_iter().rev().try_for_each(|(from, to)| fs::rename(to, from))
    }
}
