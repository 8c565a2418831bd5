//! The folders of a restore, and with them the rule that nothing leaves the target.
//!
//! An entry's path has no `..` and no root, and every folder on it is checked here to be a real
//! folder before anything is put in it. Symlinks are made only after the last such check. So a path
//! can't lead through a symlink, whether the collection brought it or it was there before.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::tally::Tally;
use crate::entries::{Entry, Error, Result, os};
use crate::output::{self, Fault, Outputs};

const THROUGH_SYMLINK: &str = "a folder in its path is a symlink, which is never followed";
const THROUGH_FILE: &str = "a folder in its path is a file";

/// What folders get if they have to be made for the sake of something in them, by tidy path.
pub(super) type ParentEntries = HashMap<Vec<u8>, Entry>;

pub(super) struct Folders<'a> {
    top: &'a Path,
    outputs: &'a Outputs,
    is_dry_run: bool,
    /// Those that have been checked or made, by tidy path. The target itself is the empty path.
    known: HashMap<Vec<u8>, KnownFolder>,
}

struct KnownFolder {
    is_new: bool,
    /// What it gets at the end, if it was chosen.
    entry: Option<Entry>,
}

impl<'a> Folders<'a> {
    /// Makes the target if need be. The user named it, so it may itself be behind a symlink.
    pub(super) fn new(top: &'a Path, outputs: &'a Outputs, is_dry_run: bool) -> Result<Self> {
        let is_new = !top.is_dir();
        if is_new && !is_dry_run {
            outputs.create_folder(top, 0o777).map_err(Error::Write)?;
        }
        let known = [(Vec::new(), KnownFolder { is_new, entry: None })].into();
        Ok(Self { top, outputs, is_dry_run, known })
    }

    /// Where a tidy path is on the disk.
    pub(super) fn locate(&self, path: &[u8]) -> Result<PathBuf> {
        let path = os::to_path(path).ok_or(Error::Refused(os::IMPOSSIBLE_NAME))?;
        Ok(self.top.join(path))
    }

    pub(super) fn contains(&self, path: &[u8]) -> bool {
        self.known.contains_key(path)
    }

    /// Makes or checks each folder above `path`. `taken` says whether a name is promised to a
    /// symlink (true) or a file (false) that may not be on the disk yet.
    pub(super) fn make_parents(
        &mut self,
        path: &[u8],
        parents: &ParentEntries,
        taken: impl Fn(&[u8]) -> Option<bool>,
    ) -> Result<()> {
        if self.contains(&path[..memchr::memrchr(b'/', path).unwrap_or(0)]) {
            return Ok(());
        }
        for folder in memchr::memchr_iter(b'/', path).map(|slash| &path[..slash]) {
            match taken(folder) {
                Some(is_symlink) => return Err(not_a_folder(is_symlink)),
                None if parents.contains_key(folder) => self.enter(folder, 0o700)?,
                None => self.enter(folder, 0o777)?,
            };
        }
        Ok(())
    }

    /// Makes a chosen folder, whose parents have been made. It stays private and
    /// writable until [`finish`](Self::finish).
    pub(super) fn add(&mut self, path: &[u8], entry: &Entry) -> Result<()> {
        // Without force, nothing that was there before is changed. The target never is.
        let may_change = self.outputs.forces() && !path.is_empty() && !self.is_dry_run;
        let (folder, mode) = (self.enter(path, 0o700)?, entry.mode & 0o1777);
        if folder.is_new || may_change {
            folder.entry = Some(entry.clone());
        }
        // An earlier restore of this same folder has left it read-only.
        if !folder.is_new && may_change && mode & 0o200 == 0 {
            let folder = os::open_folder(&self.locate(path)?);
            _ = folder.and_then(|folder| os::set_mode(&folder, mode | 0o700));
        }
        Ok(())
    }

    fn enter(&mut self, path: &[u8], mode: u32) -> Result<&mut KnownFolder> {
        if !self.contains(path) {
            let on_disk = self.locate(path)?;
            let is_new = match fs::symlink_metadata(&on_disk) {
                Ok(found) if found.is_dir() => false,
                Ok(found) => return Err(not_a_folder(found.is_symlink())),
                Err(error) if error.kind() == io::ErrorKind::NotFound => true,
                Err(error) => return Err(Error::Write(Fault::Create(error).into())),
            };
            if is_new && !self.is_dry_run {
                self.outputs.create_folder(&on_disk, mode).map_err(Error::Write)?;
            }
            self.known.insert(path.into(), KnownFolder { is_new, entry: None });
        }
        Ok(self.known.get_mut(path).expect("the folder was there, or has just been added"))
    }

    /// Gives the folders their attributes, the inner ones first since a mode may shut us out.
    pub(super) fn finish(self, parents: &ParentEntries, tally: &Tally) -> Result<()> {
        if self.is_dry_run {
            return Ok(());
        }
        let mut folders: Vec<_> = (self.known.iter())
            .filter_map(|(path, folder)| {
                let if_new = || parents.get(path).filter(|_| folder.is_new);
                Some((path, folder.entry.as_ref().or_else(if_new)?))
            })
            .collect();
        folders.sort_unstable_by(|a, b| b.0.cmp(a.0));
        for (path, entry) in folders {
            let path = self.locate(path)?;
            // A disk that has no modes refuses, and so does a folder that is someone else's.
            if let Ok(folder) = os::open_folder(&path) {
                tally.set_owner(entry, |owner| os::set_owner(&folder, owner));
                _ = entry.time().map(|time| output::set_modified(&folder, time));
                _ = os::set_mode(&folder, entry.mode & 0o1777);
            }
            self.outputs.note_changed(&path);
        }
        self.outputs.flush_folders().map_err(Error::Write)
    }
}

fn not_a_folder(is_symlink: bool) -> Error {
    Error::Refused(if is_symlink { THROUGH_SYMLINK } else { THROUGH_FILE })
}
