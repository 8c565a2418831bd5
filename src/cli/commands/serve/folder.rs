//! A folder of encrypted files, as a tree of their plaintexts.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::supplier::Supplier;
use crate::cli::input::{Encrypted, Input, Location, SUFFIX};
use crate::cli::keys::kdf_cost;
use crate::cli::os::open_beneath;
use crate::cli::report::{Name, Problem, Status};
use crate::http::{Details, Entry, Plaintext, Tree};
use crate::{Header, ReadAt};

/// Each wrong passphrase may cost an Argon2 run, so the search for a file that opens tries no more
/// than this many.
const MAX_WRONG_PASSPHRASES: usize = 8;
/// How far the search goes on after that for a file with a passphrase, so that a large tree still
/// starts at once.
const MAX_FILES_FOR_A_PROMPT: usize = 5000;

/// Trying each is quicker than searching a large folder.
const SUFFIXES: [&str; 8] = [SUFFIX, ".XTK", ".Xtk", ".xTk", ".xtK", ".XTk", ".XtK", ".xTK"];

pub struct Folder {
    supplier: &'static Supplier,
    /// As the user wrote it, for messages.
    given: PathBuf,
    /// With no links in it.
    top: PathBuf,
}

impl Folder {
    pub fn new(path: &Path, supplier: &'static Supplier) -> io::Result<Self> {
        let top = Path::new(".").join(path).canonicalize()?;
        fs::read_dir(&top).map(|_| Self { supplier, given: path.into(), top })
    }

    /// Also looks for one file that opens. That asks for the passphrase if there is one to ask for,
    /// and shows a wrong key now rather than at every URL.
    pub fn unlocked(location: &Location, supplier: &'static Supplier) -> Result<Self, Problem> {
        let folder = Self::new(location.path().unwrap_or(Path::new("")), supplier);
        let folder = folder.map_err(|error| Problem::io(&location.name(), "open", error))?;
        folder.unlock_one().map(|()| folder)
    }

    fn unlock_one(&self) -> Result<(), Problem> {
        let supplier = self.supplier;
        let (mut files, mut refusal, mut wrong_passphrases) = (self.headers(), None, 0);
        loop {
            let Some((file, has_passphrase)) = files.next() else {
                return refusal.map_or(Ok(()), Err);
            };
            if has_passphrase && wrong_passphrases == MAX_WRONG_PASSPHRASES {
                continue;
            }
            match supplier.unlock(&file.header, &file.name) {
                Ok(_) => break,
                // A damaged file says nothing about the key.
                Err(problem) if problem.exit_status() == Status::BadFile => {}
                Err(problem) => {
                    wrong_passphrases += usize::from(has_passphrase);
                    refusal.get_or_insert(problem);
                }
            }
        }
        // A key has opened that one, but others may want a passphrase, and this is the last chance
        // to ask. One that doesn't open is reported when a client asks for it.
        let files = files.take(MAX_FILES_FOR_A_PROMPT);
        let files = files.take_while(|_| supplier.opener.may_ask_for_passphrase());
        for (file, _) in files.filter(|&(_, has_passphrase)| has_passphrase) {
            _ = supplier.unlock(&file.header, &file.name);
        }
        Ok(())
    }

    pub fn title(&self) -> OsString {
        self.top.file_name().unwrap_or(self.top.as_os_str()).into()
    }

    /// Every file whose header can be read, one at a time, and whether it has a passphrase.
    fn headers(&self) -> impl Iterator<Item = (Encrypted, bool)> {
        let entries = walkdir::WalkDir::new(&self.top).into_iter().flatten();
        entries.filter_map(|entry| {
            plain_name(entry.file_name())?;
            let file = self.peek(entry.path().strip_prefix(&self.top).ok()?)?;
            let has_passphrase = kdf_cost(&file.header).is_some();
            Some((file, has_passphrase))
        })
    }

    /// Reads the header of a stored file, which takes no key.
    fn peek(&self, stored: &Path) -> Option<Encrypted> {
        Encrypted::of(self.input(stored).ok()?, &self.location(stored)).ok()
    }

    fn location(&self, stored: &Path) -> Location {
        Location::Path(self.given.join(stored))
    }

    /// Where a path really leads, relative to the top. Anywhere outside counts as not found.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.top.join(path).canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => error,
            _ => io::ErrorKind::NotFound.into(),
        })?;
        real.strip_prefix(&self.top).map(Into::into).map_err(|_| io::ErrorKind::NotFound.into())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.resolve(path).is_ok_and(|real| self.top.join(real).is_dir())
    }

    /// Opens a regular file by the name that it is stored under.
    fn input(&self, stored: &Path) -> io::Result<Input> {
        let file = open_beneath(&self.top, stored)
            .or_else(|_| open_beneath(&self.top, &self.resolve(stored)?))?;
        if !file.metadata()?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Input::from_file(file, &self.location(stored).name(), &self.supplier.plan.reading)
    }

    /// The path that a file is stored under, in whatever case its suffix is written.
    fn stored_path(&self, file: &Path) -> Option<PathBuf> {
        let mut spellings = SUFFIXES.into_iter().map(|suffix| {
            let mut path = file.as_os_str().to_owned();
            path.push(suffix);
            PathBuf::from(path)
        });
        spellings.find(|path| self.top.join(path).symlink_metadata().is_ok())
    }

    fn entry(&self, folder: &Path, entry: &DirEntry) -> Option<Entry> {
        let (name, kind) = (entry.file_name(), entry.file_type().ok()?);
        if kind.is_dir() {
            return Some(Entry::folder(name));
        }
        // A link to a folder is left out, since it may lead round in a circle. macOS keeps a
        // file's attributes under its name with `._` in front.
        let plain = plain_name(&name).filter(|_| !name.as_encoded_bytes().starts_with(b"._"))?;
        let is_file = kind.is_file() || kind.is_symlink() && self.input(&folder.join(name)).is_ok();
        is_file.then(|| Entry::file(plain))
    }

    /// Tells the user about a failure, unless it is only that a client has asked for what isn't there.
    fn failed(&self, path: &Path, error: io::Error) -> io::Error {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                io::ErrorKind::NotFound.into()
            }
            _ => self.supplier.warnings.report(Problem::io(
                &Name::new(self.given.join(path)),
                "open",
                error,
            )),
        }
    }
}

impl Tree for Folder {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let list = || {
            let entries = fs::read_dir(self.top.join(self.resolve(folder)?))?;
            let entry =
                |entry: io::Result<_>| entry.map(|entry| self.entry(folder, &entry)).transpose();
            entries.filter_map(entry).collect::<io::Result<_>>()
        };
        list().map_err(|error| self.failed(folder, error))
    }

    fn details(&self, folder: &Path, entry: &Entry) -> Details {
        let path = folder.join(&entry.name);
        let stored = if entry.is_folder { Some(path) } else { self.stored_path(&path) };
        let Some(stored) = stored else { return Details::default() };
        let plaintext_size = |Encrypted { file, header, .. }| size_by_arithmetic(&header, &file);
        let modified = self.top.join(&stored).metadata().and_then(|found| found.modified());
        Details::new(self.peek(&stored).and_then(plaintext_size), modified.ok())
    }

    fn open(&self, file: &Path) -> io::Result<Plaintext> {
        let stored = self.stored_path(file).ok_or(io::ErrorKind::NotFound.into());
        let opened = stored.and_then(|stored| {
            let input = self.input(&stored).map_err(|error| self.failed(&stored, error))?;
            let opened = self.supplier.decrypt(input, &self.location(&stored));
            opened
                .and_then(|opened| opened.whole())
                .map_err(|problem| self.supplier.warnings.report(problem))
        });
        opened.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound if self.is_folder(file) => io::ErrorKind::IsADirectory.into(),
            _ => error,
        })
    }
}

fn plain_name(stored: &OsStr) -> Option<OsString> {
    Location::Path(stored.into()).plain_name()
}

fn size_by_arithmetic(header: &Header, file: &impl ReadAt) -> Option<u64> {
    header.segment_size().plaintext_size(file.size().ok()?.checked_sub(header.size())?)
}
