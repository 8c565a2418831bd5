//! A folder of encrypted files, as a tree of their plaintexts.
//!
//! The file `NAME` is stored as `NAME.xtk`. The symlink `NAME` is stored as `NAME.xtklink`, an
//! ordinary encrypted file whose plaintext is the link's target.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::backend::Backend;
use super::file::File;
use super::folder::Folder;
use super::open::Opener;
use crate::entries::{Entry, Error, Kind, MAX_NAME, Result, Walk};
use crate::file::{read_header, unverified_size};
use crate::output::{PRIVATE, Temporary, is_encrypted};
use crate::{Header, OnDamage, Outputs, Plaintext};

pub(crate) const SUFFIX: &str = ".xtk";
pub(crate) const LINK_SUFFIX: &str = ".xtklink";

/// Every letter case of [`SUFFIX`]. Trying each is quicker than searching a large folder.
const SUFFIXES: [&str; 8] = [SUFFIX, ".XTK", ".Xtk", ".xTk", ".xtK", ".XTk", ".XtK", ".xTK"];

/// Each wrong passphrase may cost an Argon2 run, so the search for a file that opens tries no more
/// than this many.
const MAX_WRONG_PASSPHRASES: usize = 8;
/// How far the search goes on after that for a file with a passphrase, so that a large tree still
/// starts at once.
const MAX_FILES_FOR_A_PROMPT: usize = 5000;

/// The name and the kind of what a stored file stands for, if it has one of the two suffixes.
pub(crate) fn input_of(stored: &OsStr) -> Option<(&OsStr, Kind)> {
    let stored = Path::new(stored);
    let name = stored.file_stem().filter(|name| *name != "." && *name != "..")?;
    let extension = stored.extension()?;
    if extension.eq_ignore_ascii_case(&SUFFIX[1..]) {
        Some((name, Kind::File))
    } else if extension == &LINK_SUFFIX[1..] {
        Some((name, Kind::Symlink))
    } else {
        None
    }
}

/// A file's name without `.xtk`, if it has that suffix.
pub(crate) fn plain_name(stored: &OsStr) -> Option<&OsStr> {
    match input_of(stored)? {
        (name, Kind::File) => Some(name),
        _ => None,
    }
}

/// Whether this is where macOS keeps another file's attributes, on a disk that has no room for
/// them. Such a file may itself have been encrypted, and then it is one like any other.
pub(crate) fn is_apple_double(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b"._") && !is_encrypted(path)
}

/// Reads the plaintext of a stored symlink.
pub(crate) fn read_link_target(plaintext: Plaintext) -> io::Result<Vec<u8>> {
    let mut target = Vec::new();
    plaintext.take(MAX_NAME as u64 + 1).read_to_end(&mut target)?;
    if target.is_empty() || target.len() > MAX_NAME || target.contains(&0) {
        return Err(crate::Error::Invalid("what it holds can't be the target of a symlink").into());
    }
    Ok(target)
}

pub(super) struct Mirror {
    folder: Folder,
    /// The folder's path as the user wrote it, for messages.
    given: PathBuf,
    opener: Arc<Opener>,
    skipped: AtomicU64,
}

impl Mirror {
    pub(super) fn new(path: &Path, opener: Arc<Opener>) -> io::Result<Self> {
        Ok(Self { folder: Folder::new(path)?, given: path.into(), opener, skipped: 0.into() })
    }

    /// Describes a path without unlocking a file or reading it through, and says whether its size is known.
    pub(super) fn quick_stat(&self, path: &Path) -> io::Result<(Entry, bool)> {
        self.keyless_stat(path, false)
    }

    /// Makes sure that a restore into `folder` can't spoil the mirror.
    pub(super) fn check_restore_target(&self, folder: &Path, outputs: &Outputs) -> Result<()> {
        let top = &self.folder.top;
        let folder = std::path::absolute(folder).map_err(Error::Write)?;
        let real = folder.ancestors().find_map(|path| path.canonicalize().ok());
        // The pass would meet the folders that it has made, and never end.
        if real.is_some_and(|real| real.starts_with(top) && (real != *top || !folder.exists())) {
            return Err(Error::Refused("can't be restored into a folder inside itself"));
        }
        if outputs.forces() {
            for entry in Walk::new(top).flatten() {
                if input_of(entry.file_name()).is_some() {
                    outputs.protect(entry.path());
                }
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        !Walk::new(&self.given).any(|entry| match entry {
            Ok(entry) => entry.depth() > 0 && input_of(entry.file_name()).is_some(),
            // What can't be listed is reported when it is reached.
            Err(_) => true,
        })
    }

    /// How many things the listings so far have left out, as being no part of the tree.
    pub(super) fn skipped(&self) -> u64 {
        self.skipped.load(Ordering::Relaxed)
    }

    /// The encrypted file that holds a path, as the user would write it.
    pub(super) fn stored_as(&self, path: &Path) -> PathBuf {
        match self.find(path) {
            Some((stored, _)) => self.given.join(stored),
            None => self.given.join(path),
        }
    }

    pub(super) fn plaintext(&self, file: &Path) -> io::Result<Plaintext<'static>> {
        let (stored, path) = self.open_stored(file)?;
        Ok(self.opener.plaintext(stored.into(), &path)?)
    }

    /// Looks for one file that opens. That has the passphrase asked for if there is one to ask for,
    /// and shows a wrong key now rather than at every file.
    ///
    /// A key may open that one while others want a passphrase, so the search goes on for as long as
    /// the caller `wants_passphrase`.
    pub(super) fn try_keys(&self, wants_passphrase: impl Fn() -> bool) -> Result<()> {
        let mut files = self.headers();
        let mut refusal = None;
        let mut wrong_passphrases = 0;
        loop {
            let Some((path, header)) = files.next() else { return refusal.map_or(Ok(()), Err) };
            let has_passphrase = header.kdf_cost().is_some();
            if has_passphrase && wrong_passphrases == MAX_WRONG_PASSPHRASES {
                continue;
            }
            match self.opener.unlock(&header, &path) {
                Ok(_) => break,
                // A damaged file says nothing about the key.
                Err(error) if error.kind() == crate::ErrorKind::BadFile => {}
                Err(error) => {
                    wrong_passphrases += usize::from(has_passphrase);
                    refusal.get_or_insert(Error::new(path, error));
                }
            }
        }
        for (path, header) in files.take(MAX_FILES_FOR_A_PROMPT).take_while(|_| wants_passphrase())
        {
            if header.kdf_cost().is_some() {
                // One that doesn't open is reported when it is read.
                _ = self.opener.unlock(&header, &path);
            }
        }
        Ok(())
    }

    /// The headers that can be read, each with its file's path.
    fn headers(&self) -> impl Iterator<Item = (PathBuf, Header)> {
        Walk::new(&self.folder.top).flatten().filter_map(|entry| {
            input_of(entry.file_name())?;
            let stored = entry.path().strip_prefix(&self.folder.top).ok()?;
            let file = self.folder.open_regular(stored).ok()?;
            let (_, header) = read_header(file.into(), OnDamage::Fail).ok()?;
            Some((self.given.join(stored), header))
        })
    }

    /// The path that a file or a symlink is stored under, and which of the two it is. A file hides
    /// a symlink of the same name.
    fn find(&self, path: &Path) -> Option<(PathBuf, Kind)> {
        let files = SUFFIXES.into_iter().map(|suffix| (suffix, Kind::File));
        for (suffix, kind) in files.chain([(LINK_SUFFIX, Kind::Symlink)]) {
            let mut stored = path.as_os_str().to_owned();
            stored.push(suffix);
            match self.folder.top.join(&stored).symlink_metadata() {
                Err(error) if is_absent(&error) => {}
                // What can't be looked at may be there, and opening it will say why not.
                _ => return Some((stored.into(), kind)),
            }
        }
        None
    }

    /// Opens the file that holds a path, and gives its own path as the user would write it.
    fn open_stored(&self, path: &Path) -> io::Result<(std::fs::File, PathBuf)> {
        if let Some((stored, Kind::File)) = self.find(path) {
            match self.folder.open_regular(&stored) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                opened => return Ok((opened?, self.given.join(stored))),
            }
        }
        if self.folder.is_folder(path) {
            return Err(ErrorKind::IsADirectory.into());
        }
        Err(ErrorKind::NotFound.into())
    }

    /// Describes a path with no key, and says whether that was enough. If not, a file lacks its size
    /// or a symlink its target. A folder hides anything else of the same name.
    fn keyless_stat(&self, path: &Path, reads_armor: bool) -> io::Result<(Entry, bool)> {
        if self.folder.top.join(path).symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok((self.folder.stat(path)?, true));
        }
        let (stored, kind) = self.find(path).ok_or(ErrorKind::NotFound)?;
        let stored = self.folder.open_regular(&stored)?;
        let entry = Entry::on_disk(path, path, &stored.metadata()?)?;
        if kind == Kind::Symlink {
            return Ok((Entry { kind, size: 0, mode: 0o777, ..entry }, false));
        }

        let mut size = None;
        if let Ok((mut file, header)) = read_header(stored.into(), OnDamage::Fail)
            && (reads_armor || !file.layers().has_armor())
        {
            size = unverified_size(&mut file, &header);
        }
        // This is the mode that `decrypt` would give it.
        let mode = PRIVATE | entry.mode & 0o100;
        Ok((Entry { size: size.unwrap_or(0), mode, ..entry }, size.is_some()))
    }

    fn link_target(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (stored, _) = self.find(path).ok_or(ErrorKind::NotFound)?;
        let file = self.folder.open_regular(&stored)?;
        read_link_target(self.opener.plaintext(file.into(), &self.given.join(stored))?)
    }

    /// What a name in a folder of the mirror is in the tree, if it belongs there.
    fn shown(&self, folder: &Path, name: &OsStr, stored_kind: Kind) -> Option<(OsString, Kind)> {
        if stored_kind == Kind::Folder && !Temporary::is_name(name) {
            return Some((name.into(), Kind::Folder));
        }
        let (shown_name, kind) = input_of(name)?;
        let stored = folder.join(name);
        let is_file = match stored_kind {
            Kind::File => true,
            // A link to a folder is left out, since it may lead round in a circle.
            Kind::Symlink => self.folder.open_regular(&stored).is_ok(),
            _ => false,
        };
        if !is_file || is_apple_double(&self.folder.top.join(stored)) {
            return None;
        }
        Some((shown_name.into(), kind))
    }
}

/// A name that is too long with a suffix can't be there either.
fn is_absent(error: &io::Error) -> bool {
    use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};

    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}

impl Backend for Mirror {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let stored = self.folder.list(folder)?;
        let shown: Vec<_> =
            stored.iter().filter_map(|(name, kind)| self.shown(folder, name, *kind)).collect();
        self.skipped.fetch_add((stored.len() - shown.len()) as u64, Ordering::Relaxed);
        Ok(shown)
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let (entry, is_complete) = self.keyless_stat(path, true)?;
        if is_complete {
            Ok(entry)
        } else if entry.kind == Kind::Symlink {
            Ok(Entry { target: self.link_target(path)?, ..entry })
        } else {
            Ok(Entry { size: self.plaintext(path)?.measure()?, ..entry })
        }
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let (stored, path) = self.open_stored(path)?;
        File::decrypt(stored, &path, &self.opener)
    }

    /// Unlike reading at offsets, this works with armor.
    fn open_in_order(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        Ok(Box::new(self.plaintext(path)?))
    }
}
