//! Adding things to a site: plain files and folders, and the trees that encrypted ones open as.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use walkdir::DirEntry;

use super::site::SiteWriter;
use crate::entries::{Entry, Kind, Unreadable, Walk, WalkedFile, composed, os};
use crate::output::Watch;
use crate::tree::{Tree, input_of, plain_name};
use crate::{Error, Excludes, Result};

/// What goes into a site, and what has been passed over so far.
pub(crate) struct Sources<'a> {
    excludes: &'a Excludes,
    /// The site's own folder, which may lie in one that is shared.
    output: &'a Path,
    /// Whoever shares a folder doesn't see these in it, and they often hold secrets, as `.env` does.
    pub hidden: Vec<PathBuf>,
    /// Symlinks, devices and the like.
    pub not_files: Vec<PathBuf>,
    /// The `.xtk` files among plain ones. They are shared as they are: a key that happens to be at
    /// hand must not give away what its owner has locked.
    pub still_encrypted: Vec<PathBuf>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(excludes: &'a Excludes, output: &'a Path) -> Self {
        Self {
            excludes,
            output,
            hidden: Vec::new(),
            not_files: Vec::new(),
            still_encrypted: Vec::new(),
        }
    }

    /// Adds a file or a folder under its own name.
    pub(crate) fn add_plain(&mut self, top: &Path, site: &mut SiteWriter) -> Result<()> {
        let name = Walk::name_of_top(top).map_err(|error| Error::at(top, Error::Read(error)))?;
        let name = PathBuf::from(name.unwrap_or_default());
        check_is_new(&name, top, site)?;

        let mut walk = Walk::new(top).excluding(self.excludes);
        while let Some(found) = walk.next() {
            let found =
                found.map_err(|Unreadable { path, cause }| Error::at(path, Error::Read(cause)))?;
            let origin = found.path();
            if Walk::is_temporary(&found) || is_folder_at(&found, self.output) {
                walk.skip_contents();
            } else if found.depth() > 0 && is_hidden(found.file_name()) {
                self.hidden.push(origin.into());
                walk.skip_contents();
            } else {
                let mut path = name.clone();
                path.extend(origin.strip_prefix(top).unwrap_or(origin));
                self.add_found(&found, &path, site)?;
            }
        }
        Ok(())
    }

    fn add_found(&mut self, found: &DirEntry, path: &Path, site: &mut SiteWriter) -> Result<()> {
        let origin = found.path();
        let failed = |error| Error::at(origin, Error::reading(error));
        let metadata = Walk::metadata(found).map_err(failed)?;
        if metadata.is_dir() {
            let folder = Entry::on_disk(path, origin, &metadata).map_err(failed)?;
            return site.add_folder(path, folder.modified);
        }
        if !metadata.is_file() {
            self.not_files.push(origin.into());
            return Ok(());
        }
        if plain_name(found.file_name()).is_some() {
            self.still_encrypted.push(origin.into());
        }

        let file = match found.depth() {
            0 => File::open(origin),
            depth => WalkedFile { path: origin.into(), depth }.open(),
        };
        let file = file.map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let entry = Entry::on_disk(path, origin, &metadata).map_err(failed)?;
        site.add_file(path, &entry, &file, origin)?;
        check_unchanged(&file, &metadata).map_err(failed)
    }

    /// Adds the entries of a tree, in a `folder` that may be the top. Errors call the tree `origin`.
    pub(crate) fn add_tree(
        &mut self,
        tree: &Tree,
        folder: &Path,
        origin: &Path,
        site: &mut SiteWriter,
    ) -> Result<()> {
        check_is_new(folder, origin, site)?;
        let refused = |cause| Error::at(origin, Error::Refused(cause));
        for entry in tree.entries().map_err(|error| Error::at(origin, error))? {
            let name = entry.path().ok_or_else(|| refused("a name in it has `..`"))?;
            let inside = os::to_path(&name).ok_or_else(|| refused(os::IMPOSSIBLE_NAME))?;
            let path: PathBuf = folder.iter().chain(inside).collect();
            if self.excludes.covers(&composed(&name), entry.kind == Kind::Folder) {
                continue;
            }
            if path.iter().skip(1).any(is_hidden) {
                self.hidden.push(path);
                continue;
            }
            match entry.kind {
                Kind::Folder => site.add_folder(&path, entry.modified)?,
                Kind::File | Kind::HardLink => {
                    let origin = tree.stored_as(inside).unwrap_or_else(|| origin.join(inside));
                    let failed = |error| Error::at(&origin, Error::reading(error));
                    let file = tree.file(inside).map_err(failed)?;
                    site.add_file(&path, &Entry { size: file.size, ..entry }, file, &origin)?;
                }
                Kind::Symlink | Kind::Special => self.not_files.push(path),
            }
        }
        Ok(())
    }
}

/// Whether a folder has encrypted files and no others, leaving aside hidden ones and `output`.
pub(crate) fn is_mirror(folder: &Path, output: &Path) -> bool {
    let mut has_encrypted = false;
    let mut walk = Walk::new(folder);
    // What can't be read is reported when it is to be added.
    while let Some(Ok(found)) = walk.next() {
        if found.depth() > 0 && is_hidden(found.file_name()) || is_folder_at(&found, output) {
            walk.skip_contents();
        } else if found.file_type().is_file() {
            if input_of(found.file_name()).is_none() {
                return false;
            }
            has_encrypted = true;
        }
    }
    has_encrypted
}

/// Fails if a file that has been read to its end is no longer as `before` describes it.
pub(crate) fn check_unchanged(file: &File, before: &Metadata) -> io::Result<()> {
    match Watch::new(file, before) {
        Some(watch) if watch.needs_comparing(file, before.len())? => Err(Error::Changed.into()),
        _ => Ok(()),
    }
}

/// Two folders of one name would otherwise be mixed.
fn check_is_new(name: &Path, origin: &Path, site: &SiteWriter) -> Result<()> {
    if site.has(name) {
        return Err(Error::at(origin, Error::Refused("has the same name as another input")));
    }
    Ok(())
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_folder_at(found: &DirEntry, path: &Path) -> bool {
    found.file_type().is_dir() && is_same_file(found.path(), path).unwrap_or(false)
}
