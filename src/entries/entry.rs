//! What a collection says about each thing in it.

use std::fs::{self, FileType, Metadata};
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::os::{self, Owner};
use crate::attributes::{AclKind, Attributes, Inode};

/// The longest name or link target. Systems stop at about a quarter of this.
pub(crate) const MAX_NAME: usize = 16 << 10;
pub(crate) const NAME_TOO_LONG: &str = "a name is longer than the limit of 16 KiB";

/// The most steps in a name. Each folder on a path is looked up by its whole name, so with no limit
/// a name would cost the square of its length.
const MAX_DEPTH: usize = 256;
pub(crate) const TOO_DEEP: &str = "a name is deeper than the limit of 256 levels";

/// A file, folder or link.
///
/// Names are bytes that whoever made the collection chose. They need not be UTF-8, and may hold
/// control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(crate) name: Vec<u8>,
    pub(crate) kind: Kind,
    pub(crate) mode: u32,
    pub(crate) size: u64,
    pub(crate) modified: i64,
    /// An archive's index lacks these three. Only a member's own headers have them.
    pub(crate) nanoseconds: u32,
    pub(crate) owner: Option<Owner>,
    pub(crate) attributes: Option<Arc<Attributes>>,
    /// Empty unless this is a link.
    pub(crate) target: Vec<u8>,
    /// The bytes of an archive's plaintext that it takes up, with its headers and padding. For an
    /// entry of anything else, this is empty.
    pub(crate) bytes: Range<u64>,
}

/// What an [`Entry`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A regular file.
    #[default]
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Symlink,
    /// Another name for an earlier entry.
    HardLink,
    /// A device, a FIFO or the like, which is never made.
    Special,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] =
        [Self::File, Self::Folder, Self::Symlink, Self::HardLink, Self::Special];

    pub(crate) fn of(kind: FileType) -> Self {
        if kind.is_file() {
            Self::File
        } else if kind.is_dir() {
            Self::Folder
        } else if kind.is_symlink() {
            Self::Symlink
        } else {
            Self::Special
        }
    }

    /// The byte that stands for it in a tar header, and in the index.
    pub(crate) fn flag(self) -> u8 {
        match self {
            Self::File => b'0',
            Self::HardLink => b'1',
            Self::Symlink => b'2',
            Self::Folder => b'5',
            Self::Special => b'6',
        }
    }
}

impl Entry {
    /// An entry of which nothing else is known. It is private to its owner.
    pub(crate) fn named(name: &Path, kind: Kind) -> io::Result<Self> {
        let mut name = os::to_stored(name)?;
        let mut mode = 0o600;
        if kind == Kind::Folder {
            name.push(b'/');
            mode = 0o700;
        }
        Ok(Self { name, kind, mode, ..Self::default() })
    }

    /// Describes what is at `path`, and calls it `name`.
    pub(crate) fn on_disk(name: &Path, path: &Path, metadata: &Metadata) -> io::Result<Self> {
        let mut entry = Self::named(name, Kind::of(metadata.file_type()))?;
        entry.mode = os::mode(metadata);
        entry.owner = Some(os::owner(metadata));
        entry.set_time(metadata.modified().unwrap_or(UNIX_EPOCH));
        match entry.kind {
            Kind::File => entry.size = metadata.len(),
            Kind::Symlink => entry.target = os::to_stored(&fs::read_link(path)?)?,
            _ => {}
        }
        Ok(entry)
    }

    /// A hard link to its own name is how tar stores a file that it was given twice.
    pub(crate) fn is_link_to_itself(&self) -> bool {
        self.kind == Kind::HardLink && steps(&self.target).eq(steps(&self.name))
    }

    /// The modification time, if this system can express it.
    pub(crate) fn time(&self) -> Option<SystemTime> {
        let seconds = Duration::from_secs(self.modified.unsigned_abs());
        let time = match self.modified {
            0.. => UNIX_EPOCH.checked_add(seconds),
            _ => UNIX_EPOCH.checked_sub(seconds),
        };
        time?.checked_add(Duration::from_nanos(self.nanoseconds.into()))
    }

    /// The seconds are rounded down, as tar does, also before 1970.
    pub(crate) fn set_time(&mut self, time: SystemTime) {
        const SECOND: i128 = 1_000_000_000;
        let since_1970 = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        self.modified = since_1970.div_euclid(SECOND) as i64;
        self.nanoseconds = since_1970.rem_euclid(SECOND) as u32;
    }

    /// The name as it is stored. A folder's usually ends with a slash.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The name as a relative path, with no `.` in it and no slash at either end or doubled. It is
    /// `None` if the name has `..` in it, and empty for the folder that the archive is unpacked in.
    pub fn path(&self) -> Option<Vec<u8>> {
        if steps(&self.name).any(|step| step == b"..") { None } else { Some(tidy(&self.name)) }
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The twelve permission bits, as they are stored.
    pub fn mode(&self) -> u32 {
        self.mode
    }

    /// The length of a file, and 0 for anything else. In a list, that includes a hard link.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// When it was last modified, in seconds since the start of 1970 in UTC.
    pub fn modified(&self) -> i64 {
        self.modified
    }

    /// What a symlink points at, or the entry that a hard link is another name for.
    pub fn target(&self) -> Option<&[u8]> {
        match self.kind {
            Kind::Symlink | Kind::HardLink => Some(&self.target),
            _ => None,
        }
    }
}

/// The mode to record for the file or folder at `path` where its ACLs will not be kept. It gives no
/// one a right that they lack now. `None` if there is no ACL to lose, so that the usual mode is
/// right. Otherwise the caller should report the loss.
pub(crate) fn mode_without_acl(path: &Path, metadata: &Metadata) -> io::Result<Option<u32>> {
    let mode = os::mode(metadata);
    // The kernel ignores an ACL whose mask is empty, so a private file costs no system call.
    if metadata.is_symlink() || metadata.is_file() && mode & 0o070 == 0 {
        return Ok(None);
    }
    let inode = Inode::At(path);
    if let Some(acl) = inode.acl(AclKind::Access)? {
        return Ok(Some(acl.narrow(mode)));
    }
    if metadata.is_dir() && inode.acl(AclKind::Default)?.is_some() {
        return Ok(Some(mode));
    }
    Ok(None)
}

/// The parts of a name between its slashes, except those that are empty or `.`.
pub(crate) fn steps(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|&byte| byte == b'/').filter(|step| !matches!(*step, b"" | b"."))
}

pub(crate) fn is_too_deep(name: &[u8]) -> bool {
    name.len() > 2 * MAX_DEPTH && steps(name).nth(MAX_DEPTH).is_some()
}

/// The tidy name with its accents composed, for comparing with one that a person has typed.
pub(crate) fn composed(name: &[u8]) -> Vec<u8> {
    crate::name::composed(&tidy(name))
}

/// The one spelling that all names for the same place share: `/a//b/` and `./a/b` become `a/b`.
pub(crate) fn tidy(name: &[u8]) -> Vec<u8> {
    let mut path = Vec::with_capacity(name.len());
    for step in steps(name) {
        if !path.is_empty() {
            path.push(b'/');
        }
        path.extend_from_slice(step);
    }
    path
}
