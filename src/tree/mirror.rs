//! A folder of encrypted files, as a tree of their plaintexts.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::backend::Backend;
use super::file::File;
use super::folder::Folder;
use crate::entries::{Entry, Error, Kind, Result, Walk};
use crate::file::{FileOpener, read_header, unverified_size};
use crate::output::{PRIVATE, Temporary, is_encrypted};
use crate::{Header, OnDamage, Outputs, Plaintext};

pub(crate) const SUFFIX: &str = ".xtk";

/// Trying each is quicker than searching a large folder.
const SUFFIXES: [&str; 8] = [SUFFIX, ".XTK", ".Xtk", ".xTk", ".xtK", ".XTk", ".XtK", ".xTK"];

/// A file's name without `.xtk`, if it has that suffix.
pub(crate) fn plain_name(stored: &OsStr) -> Option<&OsStr> {
    let name = Path::new(stored);
    name.extension().filter(|extension| extension.eq_ignore_ascii_case(&SUFFIX[1..]))?;
    name.file_stem().filter(|stem| *stem != "." && *stem != "..")
}

/// Whether anything in a folder has the suffix. A folder with none may be a disk that isn't mounted.
pub(crate) fn has_encrypted_files(path: &Path) -> bool {
    let is_stored =
        |entry: walkdir::DirEntry| entry.depth() > 0 && plain_name(entry.file_name()).is_some();
    // What can't be listed is reported when it is reached.
    Walk::new(path).any(|entry| entry.map_or(true, is_stored))
}

pub(super) struct Mirror {
    folder: Folder,
    /// The folder's path as the user wrote it, for messages.
    given: PathBuf,
    opener: Arc<dyn FileOpener>,
    skipped: AtomicU64,
}

impl Mirror {
    pub(super) fn new(path: &Path, opener: Arc<dyn FileOpener>) -> io::Result<Self> {
        Ok(Self { folder: Folder::new(path)?, given: path.into(), opener, skipped: 0.into() })
    }

    /// The path that a file is stored under, in whatever case its suffix is written.
    fn stored_path(&self, file: &Path) -> Option<PathBuf> {
        let mut spellings = SUFFIXES.into_iter().map(|suffix| {
            let mut path = file.as_os_str().to_owned();
            path.push(suffix);
            PathBuf::from(path)
        });
        // What can't be looked at may be there, and opening it will say why not.
        let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        spellings
            .find(|path| self.folder.top.join(path).symlink_metadata().err().is_none_or(is_denied))
    }

    /// Opens the file that holds a path, and gives its own path as the user would write it.
    fn open_stored(&self, file: &Path) -> io::Result<(std::fs::File, PathBuf)> {
        let stored = self.stored_path(file).ok_or(io::Error::from(io::ErrorKind::NotFound));
        match stored.and_then(|path| Ok((self.folder.open_regular(&path)?, self.given.join(path))))
        {
            Err(error)
                if error.kind() == io::ErrorKind::NotFound && self.folder.is_folder(file) =>
            {
                Err(io::ErrorKind::IsADirectory.into())
            }
            opened => opened,
        }
    }

    /// Describes a path, and says whether its size could be told with no key. A file gets the mode
    /// that `decrypt` would give it. A folder hides a file of the same name.
    fn keyless_stat(&self, path: &Path, reads_armor: bool) -> io::Result<(Entry, bool)> {
        if self.folder.top.join(path).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok((self.folder.stat(path)?, true));
        }
        let stored = self.open_stored(path)?.0;
        let entry = Entry::on_disk(path, path, &stored.metadata()?)?;
        let keyless = read_header(stored.into(), OnDamage::Fail).ok();
        let keyless = keyless.filter(|(file, _)| reads_armor || !file.layers().has_armor());
        let size = keyless.and_then(|(mut file, header)| unverified_size(&mut file, &header));
        let mode = PRIVATE | entry.mode & 0o100;
        Ok((Entry { size: size.unwrap_or(0), mode, ..entry }, size.is_some()))
    }

    /// What a name in a folder of the mirror is called in the tree, if it belongs there.
    fn shown(&self, folder: &Path, name: OsString, kind: Kind) -> Option<(OsString, Kind)> {
        if kind == Kind::Folder {
            return (!Temporary::is_name(&name)).then_some((name, kind));
        }
        let (plain, stored) = (plain_name(&name)?, || folder.join(&name));
        // macOS keeps a file's attributes under its name with `._` in front.
        if name.as_encoded_bytes().starts_with(b"._")
            && !is_encrypted(&self.folder.top.join(stored()))
        {
            return None;
        }
        // A link to a folder is left out, since it may lead round in a circle.
        let is_file = kind == Kind::File
            || kind == Kind::Symlink && self.folder.open_regular(&stored()).is_ok();
        is_file.then(|| (plain.into(), Kind::File))
    }
}

impl Backend for Mirror {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let names = self.folder.list(folder)?.into_iter();
        let count = names.len();
        let shown: Vec<_> =
            names.filter_map(|(name, kind)| self.shown(folder, name, kind)).collect();
        self.skipped.fetch_add((count - shown.len()) as u64, Ordering::Relaxed);
        Ok(shown)
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        match self.keyless_stat(path, true)? {
            (entry, true) => Ok(entry),
            (entry, false) => Ok(Entry { size: self.plaintext(path)?.measure()?, ..entry }),
        }
    }

    fn quick_stat(&self, path: &Path) -> io::Result<(Entry, bool)> {
        self.keyless_stat(path, false)
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let (stored, path) = self.open_stored(path)?;
        File::decrypt(stored, &path, &*self.opener)
    }

    /// Unlike reading at offsets, this works with armor.
    fn open_in_order(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        Ok(Box::new(self.plaintext(path)?))
    }

    fn guard_against(&self, folder: &Path, outputs: &Outputs) -> Result<()> {
        let (top, folder) = (&self.folder.top, std::path::absolute(folder).map_err(Error::Write)?);
        let real = folder.ancestors().find_map(|path| path.canonicalize().ok());
        // The pass would meet the folders that it has made, and never end.
        if real.is_some_and(|real| real.starts_with(top) && (real != *top || !folder.exists())) {
            return Err(Error::Refused("can't be restored into a folder inside itself"));
        }
        if outputs.forces() {
            let files =
                Walk::new(top).flatten().filter(|entry| plain_name(entry.file_name()).is_some());
            files.for_each(|file| outputs.protect(file.path()));
        }
        Ok(())
    }

    fn skipped(&self) -> u64 {
        self.skipped.load(Ordering::Relaxed)
    }

    fn stored_as(&self, path: &Path) -> Option<PathBuf> {
        Some(self.given.join(self.stored_path(path).as_deref().unwrap_or(path)))
    }

    fn may_change(&self) -> bool {
        true
    }

    fn plaintext(&self, file: &Path) -> io::Result<Plaintext<'static>> {
        let (stored, path) = self.open_stored(file)?;
        Ok(self.opener.open(stored, &path)?)
    }

    fn locked_files(&self) -> Box<dyn Iterator<Item = (PathBuf, Header)> + '_> {
        Box::new(Walk::new(&self.folder.top).flatten().filter_map(|entry| {
            plain_name(entry.file_name())?;
            let stored = entry.path().strip_prefix(&self.folder.top).ok()?;
            let file = self.folder.open_regular(stored).ok()?;
            Some((self.given.join(stored), read_header(file.into(), OnDamage::Fail).ok()?.1))
        }))
    }
}
