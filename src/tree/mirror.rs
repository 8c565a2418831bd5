//! A folder of encrypted files, on a disk or in a store, as a tree of their plaintexts.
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
use super::prefix::Prefix;
use crate::entries::{Entry, Error, Kind, MAX_NAME, Result, Walk};
use crate::file::{read_header, unverified_size};
use crate::output::{PRIVATE, Temporary, is_encrypted};
use crate::store::{Reads, is_in_store};
use crate::{Header, OnDamage, Outputs, Plaintext, Source};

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
    files: Files,
    /// The folder's path as the user wrote it, for messages.
    given: PathBuf,
    opener: Arc<Opener>,
    skipped: AtomicU64,
}

/// Where the encrypted files are.
enum Files {
    OnDisk(Folder),
    InStore(Prefix),
}

impl Files {
    /// What is at a path itself. A symlink isn't followed.
    fn kind(&self, path: &Path) -> io::Result<Kind> {
        match self {
            Self::OnDisk(folder) => {
                Ok(Kind::of(folder.top.join(path).symlink_metadata()?.file_type()))
            }
            Self::InStore(prefix) => Ok(prefix.stat(path)?.kind),
        }
    }

    /// Opens a regular file.
    fn open(&self, stored: &Path, reads: Reads) -> io::Result<Source<'static>> {
        match self {
            Self::OnDisk(folder) => Ok(folder.open_regular(stored)?.into()),
            Self::InStore(prefix) => Ok(prefix.open(stored, reads)?.into()),
        }
    }

    /// The paths of all that has a suffix. `None` stands for what can't be listed.
    fn walk(&self) -> impl Iterator<Item = Option<PathBuf>> {
        let paths: Box<dyn Iterator<Item = Option<PathBuf>>> = match self {
            Self::OnDisk(Folder { top }) => Box::new(
                Walk::new(top)
                    .map(move |entry| Some(entry.ok()?.path().strip_prefix(top).ok()?.into())),
            ),
            Self::InStore(prefix) => Box::new(prefix.walk().map(Result::ok)),
        };
        let has_suffix = |path: &PathBuf| path.file_name().and_then(input_of).is_some();
        paths.filter(move |path| path.as_ref().is_none_or(has_suffix))
    }
}

impl Mirror {
    pub(super) fn new(path: &Path, opener: Arc<Opener>) -> io::Result<Self> {
        let files = if is_in_store(path) {
            Files::InStore(Prefix::new(path)?)
        } else {
            Files::OnDisk(Folder::new(path)?)
        };
        Ok(Self { files, given: path.into(), opener, skipped: 0.into() })
    }

    /// Describes a path without unlocking a file or reading it through, and says whether its size is known.
    pub(super) fn quick_stat(&self, path: &Path) -> io::Result<(Entry, bool)> {
        self.keyless_stat(path, true)
    }

    /// Makes sure that a restore into `folder` can't spoil the mirror.
    pub(super) fn check_restore_target(&self, folder: &Path, outputs: &Outputs) -> Result<()> {
        let Files::OnDisk(Folder { top }) = &self.files else { return Ok(()) };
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

    /// What can't be listed counts as something, and is reported when it is reached.
    pub(super) fn is_empty(&self) -> bool {
        self.files.walk().next().is_none()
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
        self.plaintext_for(file, Reads::Ranges)
    }

    fn plaintext_for(&self, file: &Path, reads: Reads) -> io::Result<Plaintext<'static>> {
        let (source, path) = self.open_stored(file, |stored| self.files.open(stored, reads))?;
        Ok(self.opener.plaintext(source, &path)?)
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
                    refusal.get_or_insert(Error::at(path, error));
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
        self.files.walk().flatten().filter_map(|stored| {
            let (_, header) =
                read_header(self.files.open(&stored, Reads::Ranges).ok()?, OnDamage::Fail).ok()?;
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
            match self.files.kind(stored.as_ref()) {
                Err(error) if is_absent(&error) => {}
                // What can't be looked at may be there, and opening it will say why not.
                _ => return Some((stored.into(), kind)),
            }
        }
        None
    }

    /// Opens the file that holds a path, and gives its own path as the user would write it.
    fn open_stored<T>(
        &self,
        path: &Path,
        open: impl FnOnce(&Path) -> io::Result<T>,
    ) -> io::Result<(T, PathBuf)> {
        if let Some((stored, Kind::File)) = self.find(path) {
            match open(&stored) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                opened => return Ok((opened?, self.given.join(stored))),
            }
        }
        let is_folder = match &self.files {
            Files::OnDisk(folder) => folder.is_folder(path),
            Files::InStore(prefix) => prefix.stat(path)?.kind == Kind::Folder,
        };
        Err(if is_folder { ErrorKind::IsADirectory } else { ErrorKind::NotFound }.into())
    }

    /// Describes a path with no key, and says whether that was enough. If not, a file lacks its size
    /// or a symlink its target. A folder hides anything else of the same name.
    /// If it `is_quick`, it neither reads through armor nor sends a request for the file.
    fn keyless_stat(&self, path: &Path, is_quick: bool) -> io::Result<(Entry, bool)> {
        match (self.files.kind(path), &self.files) {
            (Ok(Kind::Folder), Files::OnDisk(folder)) => return Ok((folder.stat(path)?, true)),
            (Ok(Kind::Folder), Files::InStore(prefix)) => return Ok((prefix.stat(path)?, true)),
            (Err(error), _) if !is_absent(&error) => return Err(error),
            _ => {}
        }
        let (stored, kind) = self.find(path).ok_or(ErrorKind::NotFound)?;
        let (entry, source) = match &self.files {
            Files::OnDisk(folder) => {
                let file = folder.open_regular(&stored)?;
                (Entry::on_disk(path, path, &file.metadata()?)?, Some(file.into()))
            }
            Files::InStore(prefix) => {
                let entry =
                    Entry { name: Entry::named(path, Kind::File)?.name, ..prefix.stat(&stored)? };
                let needs_header = kind == Kind::File && !is_quick;
                (
                    entry,
                    if needs_header {
                        Some(self.files.open(&stored, Reads::Ranges)?)
                    } else {
                        None
                    },
                )
            }
        };
        if kind == Kind::Symlink {
            return Ok((Entry { kind, size: 0, mode: 0o777, ..entry }, false));
        }

        let mut size = None;
        if let Some(source) = source
            && let Ok((mut file, header)) = read_header(source, OnDamage::Fail)
            && !(is_quick && file.layers().has_armor())
        {
            size = unverified_size(&mut file, &header);
        }
        // This is the mode that `decrypt` would give it.
        let mode = PRIVATE | entry.mode & 0o100;
        Ok((Entry { size: size.unwrap_or(0), mode, ..entry }, size.is_some()))
    }

    fn link_target(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (stored, _) = self.find(path).ok_or(ErrorKind::NotFound)?;
        let source = self.files.open(&stored, Reads::Whole)?;
        read_link_target(self.opener.plaintext(source, &self.given.join(stored))?)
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
            Kind::Symlink => self.files.open(&stored, Reads::Ranges).is_ok(),
            _ => false,
        };
        let is_apple_double = match &self.files {
            Files::OnDisk(folder) => is_apple_double(&folder.top.join(stored)),
            Files::InStore(_) => false,
        };
        if !is_file || is_apple_double {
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
        let stored = match &self.files {
            Files::OnDisk(top) => top.list(folder)?,
            Files::InStore(prefix) => prefix.list(folder)?,
        };
        let shown: Vec<_> =
            stored.iter().filter_map(|(name, kind)| self.shown(folder, name, *kind)).collect();
        self.skipped.fetch_add((stored.len() - shown.len()) as u64, Ordering::Relaxed);
        Ok(shown)
    }

    fn stat(&self, path: &Path) -> io::Result<Entry> {
        let (entry, is_complete) = self.keyless_stat(path, false)?;
        if is_complete {
            Ok(entry)
        } else if entry.kind == Kind::Symlink {
            Ok(Entry { target: self.link_target(path)?, ..entry })
        } else {
            Ok(Entry { size: self.plaintext(path)?.measure()?, ..entry })
        }
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let Files::OnDisk(folder) = &self.files else {
            return Ok(File::new(&self.plaintext(path)?)?);
        };
        let (stored, path) = self.open_stored(path, |stored| folder.open_regular(stored))?;
        File::decrypt(stored, &path, &self.opener)
    }

    /// Unlike reading at offsets, this works with armor.
    fn open_in_order(&self, path: &Path) -> io::Result<Box<dyn BufRead>> {
        Ok(Box::new(self.plaintext_for(path, Reads::Whole)?))
    }
}
