//! Going through a folder in a repeatable order, and describing each thing in it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use walkdir::{DirEntry, WalkDir};

use super::{Fate, Omission};
use crate::Excludes;
use crate::archive::header::Owner;
use crate::archive::member::{MAX_NAME, NAME_TOO_LONG, TOO_DEEP, is_too_deep};
use crate::archive::{Kind, Member, os};
use crate::output::{self, Temporary, Watch};

/// A member that is yet to be given its place in the archive.
pub(super) struct Item {
    pub member: Member,
    pub owner: Owner,
    pub file: Option<OpenFile>,
}

/// A regular file whose bytes are being packed.
#[derive(Debug)]
pub(super) struct OpenFile {
    pub path: PathBuf,
    file: File,
    watch: Option<Watch>,
    size: u64,
    /// How many bytes of the size in its header have yet to be read.
    pub left: u64,
}

impl OpenFile {
    /// Reads some of what is left, which is at least a byte.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.left.min(buffer.len() as u64) as usize;
        match self.file.read(&mut buffer[..len])? {
            0 => Err(crate::Error::Changed.into()),
            len => {
                self.left -= len as u64;
                Ok(len)
            }
        }
    }

    /// Checks that the file is as it was when its header was written.
    pub(super) fn check(&mut self) -> io::Result<()> {
        let has_changed = match &self.watch {
            Some(watch) => watch.needs_comparing(&self.file, self.size)?,
            // The kernel makes this file up as it is read, so only reading shows its size.
            None => self.file.read(&mut [0])? > 0,
        };
        if has_changed { Err(crate::Error::Changed.into()) } else { Ok(()) }
    }
}

/// The walk. Each folder is listed and closed before it is entered, so depth costs no descriptors.
#[derive(Debug)]
pub(super) struct Tree {
    top: PathBuf,
    /// What the top is called in the archive.
    name: PathBuf,
    entries: walkdir::IntoIter,
    pub excludes: Excludes,
    pub outputs: Vec<output::Stamp>,
    /// The name under which each file that has several was packed.
    linked: HashMap<(u64, u64), Vec<u8>>,
}

impl Tree {
    pub(super) fn new(top: &Path) -> io::Result<Self> {
        fs::read_dir(top)?;
        // Entries of one folder differ only in their last step, so whole paths sort as names do.
        let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
        let real_name = || Ok::<_, io::Error>(top.canonicalize()?.file_name().map(PathBuf::from));
        let name = top.file_name().map_or_else(real_name, |name| Ok(Some(name.into())))?;
        Ok(Self {
            top: top.into(),
            name: name.unwrap_or_else(|| ".".into()),
            entries: WalkDir::new(top).sort_by(by_name).into_iter(),
            excludes: Excludes::default(),
            outputs: Vec::new(),
            linked: HashMap::new(),
        })
    }

    pub(super) fn next(&mut self) -> Option<Result<Item, Omission>> {
        loop {
            let entry = match self.entries.next()? {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(&self.top).into();
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Some(Err(Omission { path, fate: Fate::Missing, cause }));
                }
            };
            let is_folder = entry.file_type().is_dir();
            let outcome = if self.excludes.matches(&self.top, entry.path(), is_folder) {
                Ok(None)
            } else {
                self.describe(&entry)
            };
            if is_folder && !matches!(outcome, Ok(Some(_))) {
                self.entries.skip_current_dir();
            }
            match outcome {
                Ok(None) => {}
                Ok(Some(item)) => return Some(Ok(item)),
                Err(Reason(fate, cause)) => {
                    return Some(Err(Omission { path: entry.into_path(), fate, cause }));
                }
            }
        }
    }

    /// `None` for the archive's own output.
    fn describe(&mut self, entry: &DirEntry) -> Result<Option<Item>, Reason> {
        let (path, listed) = (entry.path(), entry.file_type());
        let mut file = None;
        let metadata = if entry.depth() == 0 {
            // The top is the one place where a symlink is followed, since the user named it.
            fs::metadata(path)?
        } else if listed.is_file() {
            let file = file.insert(os::open_listed(path)?);
            let metadata = file.metadata()?;
            let stamp = output::Stamp::of_open(file, &metadata);
            if self.outputs.iter().any(|output| output.is_same_file(&stamp)) {
                return Ok(None);
            }
            metadata
        } else {
            fs::symlink_metadata(path)?
        };
        if entry.depth() > 0 && Temporary::is_name(entry.file_name()) {
            return Err(Reason::skipped("it is an unfinished output of xtink"));
        } else if entry.depth() > 0 && metadata.file_type() != listed {
            return Err(io::Error::from(crate::Error::Changed).into());
        }

        let mut name = self.name.clone();
        name.extend(path.strip_prefix(&self.top).unwrap_or(path));
        let (mode, modified) = (os::mode(&metadata), whole_seconds(&metadata));
        let mut member = Member { name: stored(&name)?, mode, modified, ..Member::default() };
        if is_too_deep(&member.name) {
            return Err(io::Error::other(TOO_DEEP).into());
        }
        if metadata.is_dir() {
            member.kind = Kind::Folder;
            member.name.push(b'/');
        } else if metadata.is_symlink() {
            (member.kind, member.target) = (Kind::Symlink, stored(&fs::read_link(path)?)?);
        } else if !metadata.is_file() {
            return Err(Reason::skipped("it is a device, a FIFO or a socket"));
        } else if let Some(first) = self.earlier_name(&metadata, &member.name) {
            (member.kind, member.target, file) = (Kind::HardLink, first, None);
        } else {
            member.size = metadata.len();
        }
        let file = file.map(|file| {
            let (watch, size) = (Watch::new(&file, &metadata), member.size);
            OpenFile { path: path.into(), file, watch, size, left: size }
        });
        Ok(Some(Item { member, owner: os::owner(&metadata), file }))
    }

    fn earlier_name(&mut self, metadata: &Metadata, name: &[u8]) -> Option<Vec<u8>> {
        match self.linked.entry(os::shared_identity(metadata)?) {
            Entry::Occupied(first) => Some(first.get().clone()),
            Entry::Vacant(first) => {
                first.insert(name.into());
                None
            }
        }
    }
}

/// Why something is left out.
struct Reason(Fate, io::Error);

impl Reason {
    fn skipped(why: &'static str) -> Self {
        Self(Fate::Skipped, io::Error::other(why))
    }
}

impl From<io::Error> for Reason {
    fn from(error: io::Error) -> Self {
        Self(Fate::Missing, error)
    }
}

/// A name as it is stored, with room left for a folder's slash.
fn stored(path: &Path) -> io::Result<Vec<u8>> {
    let name = os::to_stored(path)?;
    if name.len() < MAX_NAME { Ok(name) } else { Err(io::Error::other(NAME_TOO_LONG)) }
}

/// The modification time, rounded down as tar does.
fn whole_seconds(metadata: &Metadata) -> i64 {
    match metadata.modified().unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_secs().cast_signed(),
        Err(before) => {
            let before = before.duration();
            0i64.saturating_sub_unsigned(before.as_secs() + u64::from(before.subsec_nanos() > 0))
        }
    }
}
