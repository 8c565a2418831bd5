//! What an archive says about each thing in it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// The longest name or link target. Systems stop at about a quarter of this.
pub(super) const MAX_NAME: usize = 16 << 10;
pub(super) const NAME_TOO_LONG: &str = "a name is longer than the limit of 16 KiB";

/// The most steps in a name. Each folder on a path is looked up by its whole name, so with no limit
/// a name would cost the square of its length.
const MAX_DEPTH: usize = 256;
pub(super) const TOO_DEEP: &str = "a name is deeper than the limit of 256 levels";

/// A file, folder or link in an archive.
///
/// Names are bytes that whoever made the archive chose. They need not be UTF-8, and may hold
/// control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    pub(super) name: Vec<u8>,
    pub(super) kind: Kind,
    pub(super) mode: u32,
    pub(super) size: u64,
    pub(super) modified: i64,
    /// Empty unless this is a link.
    pub(super) target: Vec<u8>,
    pub(super) bytes: Range<u64>,
}

/// What a [`Member`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A regular file.
    #[default]
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Symlink,
    /// Another name for an earlier member.
    HardLink,
    /// A device, a FIFO or the like, which is never made.
    Special,
}

impl Kind {
    pub(super) const ALL: [Self; 5] =
        [Self::File, Self::Folder, Self::Symlink, Self::HardLink, Self::Special];

    /// The byte that stands for it in a tar header, and in the index.
    pub(super) fn flag(self) -> u8 {
        match self {
            Self::File => b'0',
            Self::HardLink => b'1',
            Self::Symlink => b'2',
            Self::Folder => b'5',
            Self::Special => b'6',
        }
    }
}

impl Member {
    /// The name as it is stored. A folder's usually ends with a slash.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The name as a relative path, with no `.` in it and no slash at either end or doubled. It is
    /// `None` if the name has `..` in it, and empty for the folder that the archive is unpacked in.
    pub fn path(&self) -> Option<Vec<u8>> {
        steps(&self.name).all(|step| step != b"..").then(|| tidy(&self.name))
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The twelve permission bits, as they are stored.
    pub fn mode(&self) -> u32 {
        self.mode
    }

    /// The length of a file, and 0 for anything else, a hard link included.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// When it was last modified, in seconds since the start of 1970 in UTC.
    pub fn modified(&self) -> i64 {
        self.modified
    }

    /// What a symlink points at, or the member that a hard link is another name for.
    pub fn target(&self) -> Option<&[u8]> {
        matches!(self.kind, Kind::Symlink | Kind::HardLink).then_some(&self.target)
    }

    /// The bytes of the plaintext that it takes up, with its headers and padding.
    pub fn bytes(&self) -> Range<u64> {
        self.bytes.clone()
    }
}

/// The parts of a name between its slashes, but for those that lead nowhere.
pub(super) fn steps(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    name.split(|&byte| byte == b'/').filter(|step| !matches!(*step, b"" | b"."))
}

pub(super) fn is_too_deep(name: &[u8]) -> bool {
    name.len() > 2 * MAX_DEPTH && steps(name).nth(MAX_DEPTH).is_some()
}

/// The tidy name with its accents composed, for comparing with one that a person has typed.
pub(super) fn composed(name: &[u8]) -> Vec<u8> {
    let path = tidy(name);
    if path.is_ascii() {
        return path;
    }
    let compose = |chunk: std::str::Utf8Chunk| {
        [chunk.valid().nfc().collect::<String>().as_bytes(), chunk.invalid()].concat()
    };
    path.utf8_chunks().flat_map(compose).collect()
}

/// The one spelling that all names for the same place share: `/a//b/` and `./a/b` become `a/b`.
pub(super) fn tidy(name: &[u8]) -> Vec<u8> {
    let mut path = Vec::with_capacity(name.len());
    for step in steps(name) {
        if !path.is_empty() {
            path.push(b'/');
        }
        path.extend_from_slice(step);
    }
    path
}
