//! The folders of a restore, and with them the rule that nothing leaves the target.
//!
//! An entry's path has no `..` and no root, and every folder on it is checked here to be a real
//! folder before anything is put in it. Symlinks are made only after the last such check. So a path
//! can't lead through a symlink, whether the collection brought it or it was there before.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Context;
use crate::attributes::{AclKind, Inode};
use crate::entries::{Entry, Error, Kind, Result, os};
use crate::output::{self, Fault};

const THROUGH_SYMLINK: &str = "a folder in its path is a symlink, which is never followed";
const THROUGH_FILE: &str = "a folder in its path is a file";

/// The mode of a folder until it gets its entry's, and of one that has no entry.
const PRIVATE: u32 = 0o700;
const USUAL: u32 = 0o777;

/// The entries of folders that are made only if something goes in them, by tidy path.
pub(super) type ParentEntries = HashMap<Vec<u8>, Entry>;

pub(super) struct Folders<'a, 'c> {
    top: &'a Path,
    context: &'a Context<'c>,
    /// Those that have been checked or made, by tidy path. The target itself is the empty path.
    known: HashMap<Vec<u8>, KnownFolder>,
}

#[derive(Default)]
struct KnownFolder {
    is_new: bool,
    /// Whose mode, owner and time it gets at the end, if it was chosen.
    entry: Option<Entry>,
    is_withdrawn: bool,
}

impl<'a, 'c> Folders<'a, 'c> {
    /// Makes the target if need be. The user named it, so it may itself be behind a symlink.
    pub(super) fn new(top: &'a Path, context: &'a Context<'c>) -> Result<Self> {
        let is_new = !top.is_dir();
        if is_new && !context.options.is_dry_run {
            context.outputs.create_folder(top, USUAL).map_err(Error::Write)?;
        }
        let known = [(Vec::new(), KnownFolder { is_new, ..KnownFolder::default() })].into();
        let folders = Self { top, context, known };
        folders.look_for_acls(top, is_new);
        Ok(folders)
    }

    /// Where a tidy path is on the disk.
    pub(super) fn locate(&self, path: &[u8]) -> Result<PathBuf> {
        let path = os::to_path(path).ok_or(Error::Refused(os::IMPOSSIBLE_NAME))?;
        Ok(self.top.join(path))
    }

    pub(super) fn contains(&self, path: &[u8]) -> bool {
        self.known.contains_key(path)
    }

    /// Makes or checks each folder above `path`. `promised_to` says whether a name has been given
    /// to a file or a symlink, which may not be on the disk yet.
    pub(super) fn make_parents(
        &mut self,
        path: &[u8],
        parents: &ParentEntries,
        promised_to: impl Fn(&[u8]) -> Option<Kind>,
    ) -> Result<()> {
        let last_slash = memchr::memrchr(b'/', path).unwrap_or(0);
        if self.contains(&path[..last_slash]) {
            return Ok(());
        }
        for slash in memchr::memchr_iter(b'/', path) {
            let folder = &path[..slash];
            if let Some(kind) = promised_to(folder) {
                return Err(not_a_folder(kind));
            }
            let mode = if parents.contains_key(folder) { PRIVATE } else { USUAL };
            self.enter(folder, mode)?;
        }
        Ok(())
    }

    /// Makes a chosen folder, whose parents have been made. It stays private and writable until
    /// [`finish`](Self::finish).
    pub(super) fn add(&mut self, path: &[u8], entry: &Entry) -> Result<()> {
        let Context { outputs, options, .. } = self.context;
        let folder = self.enter(path, PRIVATE)?;
        if folder.is_new {
            folder.entry = Some(entry.clone());
            return Ok(());
        }
        // Without force, nothing that was there before is changed. The target never is.
        if !outputs.forces() || path.is_empty() || options.is_dry_run {
            return Ok(());
        }
        folder.entry = Some(entry.clone());
        // An earlier restore of this same folder may have left it read-only.
        if entry.mode & 0o200 == 0
            && let Ok(folder) = os::open_folder(&self.locate(path)?)
            && let Ok(metadata) = folder.metadata()
        {
            _ = os::set_mode(&folder, os::mode(&metadata) | PRIVATE);
        }
        Ok(())
    }

    /// Undoes [`add`](Self::add), as far as that can be done. Returns whether there was such a folder.
    pub(super) fn withdraw(&mut self, path: &[u8]) -> bool {
        let Some(folder) = self.known.get_mut(path) else { return false };
        folder.entry = None;
        folder.is_withdrawn = true;
        true
    }

    /// Checks a folder, or makes it with `mode`, unless that has been done.
    fn enter(&mut self, path: &[u8], mode: u32) -> Result<&mut KnownFolder> {
        if !self.contains(path) {
            let on_disk = self.locate(path)?;
            let is_new = match fs::symlink_metadata(&on_disk) {
                Ok(found) if found.is_dir() => false,
                Ok(found) => return Err(not_a_folder(Kind::of(found.file_type()))),
                Err(error) if error.kind() == io::ErrorKind::NotFound => true,
                Err(error) => return Err(Error::Write(Fault::Create(error).into())),
            };
            if !is_new {
                self.look_for_acls(&on_disk, is_new);
            } else if !self.context.options.is_dry_run {
                self.context.outputs.create_folder(&on_disk, mode).map_err(Error::Write)?;
            }
            self.known.insert(path.into(), KnownFolder { is_new, ..KnownFolder::default() });
        }
        Ok(self.known.get_mut(path).expect("the folder was there, or has just been added"))
    }

    /// Notes whether what is put in `folder` may get an ACL that isn't its own.
    fn look_for_acls(&self, folder: &Path, is_new: bool) {
        let may_replace = !is_new && self.context.outputs.forces();
        if may_replace || !matches!(Inode::At(folder).acl(AclKind::Default), Ok(None)) {
            self.context.access.expect_acls();
        }
    }

    /// Gives the folders their entries' modes, owners and times. The inner ones come first, since a
    /// mode may shut us out.
    pub(super) fn finish(self, parents: &ParentEntries) -> Result<()> {
        if self.context.options.is_dry_run {
            return Ok(());
        }
        let mut folders: Vec<_> = self.known.iter().collect();
        folders.sort_unstable_by(|a, b| b.0.cmp(a.0));
        for (path, folder) in folders {
            let on_disk = self.locate(path)?;
            if let Some(entry) = &folder.entry {
                self.restore(&on_disk, entry, folder.is_new);
            } else if folder.is_new && folder.is_withdrawn {
                // It stays, and is private, if it holds other entries.
                _ = fs::remove_dir(&on_disk);
            } else if folder.is_new
                && let Some(entry) = parents.get(path)
            {
                self.restore(&on_disk, entry, true);
            }
        }
        self.context.outputs.flush_folders().map_err(Error::Write)
    }

    fn restore(&self, path: &Path, entry: &Entry, is_new: bool) {
        let Context { outputs, access, .. } = self.context;
        outputs.note_changed(path);
        // A folder that is someone else's may refuse any of this.
        let Ok(folder) = os::open_folder(path) else { return };
        if is_new && access.expects_acls() {
            _ = Inode::Open(&folder).remove_acl(AclKind::Default);
        }
        access.restore(entry, &folder, path);
        if let Some(time) = entry.time() {
            _ = output::set_modified(&folder, time);
        }
    }
}

fn not_a_folder(kind: Kind) -> Error {
    Error::Refused(if kind == Kind::Symlink { THROUGH_SYMLINK } else { THROUGH_FILE })
}
