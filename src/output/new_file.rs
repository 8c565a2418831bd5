//! A file that gets its name only once it is whole.

use std::fs::{self, File};
use std::io::{self, IoSlice, Seek, Write};
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempPath;

use super::contents::has_same_bytes;
use super::fault::Fault;
use super::os;
use super::sparse::SparseFile;
use super::stamp::{Stamp, has_name};
use super::temporary::Temporary;

/// Writeback is started each time this much has been written, so the last flush has little to do.
pub const WRITE_BEHIND: u64 = 8 << 20;

/// How far an encrypted file's time is moved on when it has changed and its size has not. Otherwise
/// rsync and the like would pass over it. Two seconds is the least step that FAT can store.
pub const NUDGE: Duration = Duration::from_secs(2);

/// A time that is further ahead than this is taken for a real one, and not for the sum of nudges.
const MAX_NUDGES: Duration = Duration::from_secs(60);

/// Set once a file system has made an unnamed file and then refused to name it. The files after
/// that one get hidden names from the start, which saves copying each.
static LINKING_IS_REFUSED: AtomicBool = AtomicBool::new(false);

/// What to do about a file that already has the name.
#[derive(Debug)]
pub(super) enum Existing {
    Refuse,
    Replace,
    /// It holds a key, so only the same bytes may replace it. Those are compared before the rename.
    ReplaceIfEqual,
    /// Replace this file, from which the new one was made, and nothing else.
    ReplaceIfStill(Stamp),
}

/// A file that is being written, and has no name or a hidden one. Dropping it leaves nothing.
#[derive(Debug)]
pub struct NewFile {
    contents: SparseFile,
    path: PathBuf,
    existing: Existing,
    /// Its hidden name, where the system has no unnamed files.
    temporary: Option<Temporary>,
    modified: Option<SystemTime>,
    sync: bool,
    /// How much of it the disk has been told to start writing.
    writeback_len: u64,
    /// When it was created.
    pub(super) opened: Instant,
    /// Whether writing goes on after it is named. Some mounts take no more once it has been closed.
    pub(super) stays_open: bool,
}

impl NewFile {
    pub(super) fn create(
        path: &Path,
        mode: u32,
        existing: Existing,
        sync: bool,
    ) -> io::Result<Self> {
        let last_byte = path.as_os_str().as_encoded_bytes().last();
        if last_byte.is_some_and(|&byte| is_separator(byte.into())) {
            return Err(Fault::NotAFileName.into());
        }
        if !os::is_possible_name(path.file_name().ok_or(Fault::NotAFileName)?) {
            return Err(Fault::ImpossibleName.into());
        }
        let opened = Instant::now();
        let (file, temporary) = unnamed_or_hidden_file(folder_of(path), mode)?;
        Ok(Self {
            contents: SparseFile::new(file),
            path: path.into(),
            existing,
            temporary,
            modified: None,
            sync,
            writeback_len: 0,
            opened,
            stays_open: false,
        })
    }

    /// The open file, for its mode and its identity. Its bytes go through [`Write`].
    pub fn file(&self) -> &File {
        &self.contents.file
    }

    /// The name that it gets when it is committed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes written so far.
    pub fn written(&self) -> u64 {
        self.contents.len()
    }

    /// Sets the modification time that it gets when it is committed.
    pub fn set_modified(&mut self, time: SystemTime) {
        self.modified = Some(time);
    }

    /// Moves that time on, if a program that compares sizes and times could take this file for the
    /// one that it replaces, or for one before that. Call it after the last write.
    pub fn show_change_to_rsync(&mut self) {
        if self.replaces_anything()
            && let Some(wanted) = self.modified
            && let Ok(old) = fs::symlink_metadata(&self.path)
            && old.len() == self.written()
            && let Some(nudged) = old.modified().ok().and_then(|time| time.checked_add(NUDGE))
            && nudged.duration_since(wanted).is_ok_and(|ahead| ahead <= MAX_NUDGES)
        {
            self.modified = Some(nudged);
        }
    }

    /// Adds zeros, as a hole.
    pub fn skip(&mut self, len: u64) {
        self.contents.skip(len);
    }

    /// Writes what is still held back, so that changes to [`file`](Self::file) come after all writes.
    pub fn end_contents(&mut self) -> io::Result<()> {
        Ok(self.contents.finish().map_err(Fault::Write)?)
    }

    /// Whether its path holds a key, so that committing it fails unless it has the same bytes.
    pub fn would_replace_key(&self) -> bool {
        matches!(self.existing, Existing::ReplaceIfEqual)
    }

    pub(super) fn replaces_anything(&self) -> bool {
        matches!(self.existing, Existing::Replace | Existing::ReplaceIfEqual)
    }

    pub(super) fn into_file(self) -> File {
        self.contents.file
    }

    /// Does what must follow the last write.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.end_contents()?;
        if self.would_replace_key() && !has_same_bytes(self.file(), &self.path).unwrap_or(false) {
            return Err(Fault::HoldsKey.into());
        }
        // Some file systems refuse, and the data is worth more than the date.
        if let Some(time) = self.modified {
            _ = os::set_modified(self.file(), time);
        }
        if !self.stays_open {
            os::check_close(self.file()).map_err(Fault::Write)?;
        }
        Ok(())
    }

    /// Gives the finished file its name in one step, and returns whether it took another's place.
    pub(super) fn publish(&mut self) -> io::Result<bool> {
        let temporary = match self.temporary.take() {
            Some(temporary) => temporary,
            None => match self.link() {
                Ok(None) => return Ok(false),
                Ok(Some(temporary)) => temporary,
                Err(error) if os::is_unsupported(&error) || os::is_not_permitted(&error) => {
                    LINKING_IS_REFUSED.store(true, Ordering::Relaxed);
                    self.copy_to_hidden_file()?
                }
                Err(error) => return Err(Fault::create(error)),
            },
        };
        rename(&temporary, &self.path, &self.existing).map_err(Fault::create)
    }

    /// Undoes [`publish`](Self::publish), unless another file has taken the name since.
    pub(super) fn unpublish(&self) {
        if has_name(self.file(), &self.path) {
            _ = fs::remove_file(&self.path);
        }
    }

    /// Links an unnamed file to its path. A link can't replace, so if there is something to replace
    /// this returns a hidden name to rename from.
    fn link(&self) -> io::Result<Option<Temporary>> {
        let link = |path: &Path| os::link_unnamed(self.file(), path);
        if !matches!(self.existing, Existing::ReplaceIfStill(_)) {
            let Err(error) = link(&self.path) else { return Ok(None) };
            if error.kind() != io::ErrorKind::AlreadyExists || !self.replaces_anything() {
                return Err(error);
            }
        }
        let ((), temporary) = Temporary::new(folder_of(&self.path), "", link)?;
        Ok(Some(temporary))
    }

    /// Copies an unnamed file that can't be linked into a hidden one, which can be renamed.
    fn copy_to_hidden_file(&mut self) -> io::Result<Temporary> {
        let (file, temporary) = hidden_file(folder_of(&self.path), super::PRIVATE)?;
        let mut unnamed = std::mem::replace(&mut self.contents, SparseFile::new(file)).file;
        self.writeback_len = 0;
        unnamed.rewind().map_err(Fault::Write)?;
        let mut reader = io::BufReader::with_capacity(256 * 1024, &unnamed);
        io::copy(&mut reader, self).map_err(Fault::Write)?;
        os::copy_access(&unnamed, self.file()).map_err(Fault::Create)?;
        self.finish()?;
        if self.sync {
            os::flush(self.file()).map_err(Fault::flush)?;
        }
        Ok(temporary)
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let len = self.contents.write(slices)?;
        if self.sync && self.written() - self.writeback_len >= WRITE_BEHIND {
            os::start_flush(self.file(), self.written());
            self.writeback_len = self.written();
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An unnamed file is the better, since it is gone however the process ends, SIGKILL included.
fn unnamed_or_hidden_file(folder: &Path, mode: u32) -> io::Result<(File, Option<Temporary>)> {
    if !LINKING_IS_REFUSED.load(Ordering::Relaxed)
        && let Some(file) = os::create_unnamed(folder, mode)
    {
        return Ok((file, None));
    }
    let (file, temporary) = hidden_file(folder, mode)?;
    Ok((file, Some(temporary)))
}

fn hidden_file(folder: &Path, mode: u32) -> io::Result<(File, Temporary)> {
    Temporary::new(folder, "", |path| os::create_new(path, mode)).map_err(Fault::create)
}

/// Renames a whole file from its hidden name to its own. Returns whether it replaced another.
fn rename(temporary: &Temporary, to: &Path, existing: &Existing) -> io::Result<bool> {
    temporary.without_cleanup(|from, keep| {
        let replaces = fs::symlink_metadata(to).is_ok();
        let renamed = match existing {
            Existing::Refuse => return rename_new(from, to).map(|()| false),
            Existing::Replace | Existing::ReplaceIfEqual => fs::rename(from, to),
            Existing::ReplaceIfStill(old) if old.is_current(to) => swap_with(old, from, to, keep),
            Existing::ReplaceIfStill(_) => return Err(Fault::Superseded.into()),
        };
        let Err(error) = renamed else { return Ok(replaces) };
        // Some network file systems remove the old file first, and then fail to rename.
        if *keep || replaces && fs::symlink_metadata(to).is_err() {
            *keep = true;
            return Err(Fault::ReplaceFailed { error, kept: from.into() }.into());
        }
        Err(error)
    })
}

/// Replaces `to` only if it is still `old`. Another program may replace it between a check and a
/// rename, so this exchanges the two names, checks what came out, and undoes that if need be.
fn swap_with(old: &Stamp, from: &Path, to: &Path, keep: &mut bool) -> io::Result<()> {
    match os::exchange(from, to) {
        Err(error) if os::is_unsupported(&error) => fs::rename(from, to),
        Err(error) => Err(error),
        Ok(()) if old.is_current(from) => Ok(()),
        Ok(()) => {
            if let Err(error) = os::exchange(from, to) {
                // The other program's file is stuck under the hidden name.
                *keep = true;
                return Err(error);
            }
            Err(Fault::Superseded.into())
        }
    }
}

/// Renames, unless `to` exists.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut path = TempPath::try_from_path(from)?;
    path.disable_cleanup(true);
    match path.persist_noclobber(to).map_err(|failure| failure.error) {
        // With neither an exclusive rename nor hard links, look and then rename. Claiming the name
        // with an empty file would close that race, but a crash would leave the empty file.
        Err(error) if os::needs_plain_rename(&error) => match fs::symlink_metadata(to) {
            Ok(_) => Err(Fault::Exists.into()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => fs::rename(from, to),
            Err(error) => Err(error),
        },
        result => result,
    }
}

/// The folder that holds a path. For a bare name, that is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
