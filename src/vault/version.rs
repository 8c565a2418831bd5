//! One version of a folder, as it is kept in memory.
//!
//! A backup holds two of these, of perhaps a million items each. So an item has a fixed size, and
//! all the names share one buffer.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

pub const MAX_ITEMS: usize = 20_000_000;
const MAX_TEXTS: usize = 2 << 30;

/// These two are an archive's limits, since every name is also the name of a member.
const MAX_NAME: usize = 16 << 10;
const MAX_DEPTH: usize = 256;

pub const TOO_MANY: &str = "a version is limited to 20,000,000 entries and 2 GiB of names";

/// The random name of a file in a vault: sixteen hex digits, in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

/// A version's number and ID, as in its file's name. Two machines may give out the same number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VersionId {
    pub number: u64,
    pub id: Id,
}

impl Id {
    pub const DIGITS: usize = 16;
}

impl VersionId {
    /// Eighteen digits.
    pub const MAX_NUMBER: u64 = 999_999_999_999_999_999;
}

/// Whole seconds since 1970, rounded down, and the nanoseconds after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(Rust, packed(4))]
pub struct Time {
    pub seconds: i64,
    pub nanoseconds: u32,
}

/// A keyed BLAKE3 hash of a file's bytes.
pub type Digest = [u8; 32];

/// What a version says about itself. It comes first, so it can be read without the items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub id: VersionId,
    pub parent: Option<VersionId>,
    /// When its backup began.
    pub time: Time,
    pub host: Vec<u8>,
    /// The folder's absolute path on that host.
    pub source: Vec<u8>,
    pub counts: Counts,
}

/// Links count as files here, and folders don't.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub files: u64,
    pub bytes: u64,
    pub added: u64,
    pub changed: u64,
    pub removed: u64,
    pub stale: u64,
    /// The bytes of the packs that its backup wrote.
    pub stored: u64,
}

/// What a version knows of a pack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    pub id: Id,
    /// The salt in its header. That and its size inside any parity tell it from every other file.
    pub salt: [u8; 32],
    pub size: u64,
    /// The length of its file when it was written, which spares a backup from opening it.
    pub file_size: u64,
    /// The bytes of all the files in it, by which a backup judges how much of it is still in use.
    pub bytes: u64,
}

/// A name or a link's target, as its place in the buffer of one [`Version`].
#[derive(Clone, Copy, Debug)]
pub struct Text(u32);

/// A file, folder or symlink.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its path, from the name of the top folder on.
    pub name: Text,
    pub body: Body,
    pub stat: Stat,
    /// The number that the hard links to one file share, or 0.
    pub link: u32,
    /// Whether it couldn't be read, so that all this comes from an earlier version.
    pub is_stale: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Body {
    Folder,
    Symlink(Text),
    /// An empty file has no contents, and nor has one that a backup has yet to read.
    File(Option<Contents>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stat {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
    pub modified: Time,
    pub changed: Time,
    pub inode: u64,
    /// 0 for all but a file.
    pub size: u64,
}

/// Where a file's bytes are.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub digest: Digest,
    /// An index into [`Version::packs`].
    pub pack: u32,
    /// Where the bytes start in the pack's plaintext.
    pub offset: u64,
    /// The name that the file had when it was packed.
    pub member: Text,
}

/// A whole tree. The top folder is the first item, and the others follow in [`order`].
#[derive(Default)]
pub struct Version {
    pub head: Head,
    pub packs: Vec<Pack>,
    pub items: Vec<Item>,
    /// Each text, after its length in two bytes. This buffer may be another version's too.
    shared_texts: Arc<Vec<u8>>,
    /// More texts, whose positions count on from the end of `shared_texts`.
    texts: Vec<u8>,
}

impl Version {
    /// An empty version in which every [`Text`] of this one is valid too. Most of a version's names
    /// are its parent's, so that saves a backup from holding them twice.
    pub fn successor(&mut self) -> Self {
        assert!(self.shared_texts.is_empty(), "a version is read, and has one successor");
        self.shared_texts = Arc::new(std::mem::take(&mut self.texts));
        Self { shared_texts: self.shared_texts.clone(), ..Self::default() }
    }

    pub fn text(&self, text: Text) -> &[u8] {
        let (len, rest) = match (text.0 as usize).checked_sub(self.shared_texts.len()) {
            Some(start) => self.texts[start..].split_at(2),
            None => self.shared_texts[text.0 as usize..].split_at(2),
        };
        &rest[..u16::from_le_bytes([len[0], len[1]]).into()]
    }

    pub fn name(&self, item: &Item) -> &[u8] {
        self.text(item.name)
    }

    /// An item's path below the top folder, which is the same when that folder has been renamed.
    pub fn path(&self, item: &Item) -> &[u8] {
        let name = self.name(item);
        memchr::memchr(b'/', name).map_or(&[], |slash| &name[slash + 1..])
    }

    pub fn pack(&self, contents: &Contents) -> &Pack {
        &self.packs[contents.pack as usize]
    }

    /// The counts that follow from the items alone: `files`, `bytes` and `stale`.
    pub fn count_files(&self) -> Counts {
        let mut counts = Counts::default();
        for item in self.items.iter().filter(|item| !item.is_folder()) {
            counts.files += 1;
            counts.bytes = counts.bytes.saturating_add(item.stat.size);
            counts.stale += u64::from(item.is_stale);
        }
        counts
    }

    /// Takes a copy of a name or a target that has passed [`check_name`] or [`check_target`].
    pub fn add_text(&mut self, text: &[u8]) -> Result<Text, &'static str> {
        let start = self.shared_texts.len() + self.texts.len();
        if start >= MAX_TEXTS {
            return Err(TOO_MANY);
        }
        let len = u16::try_from(text.len()).map_err(|_| TOO_MANY)?;
        self.texts.extend(len.to_le_bytes());
        self.texts.extend_from_slice(text);
        Ok(Text(start as u32))
    }

    pub fn push(&mut self, item: Item) -> Result<(), &'static str> {
        if self.items.len() == MAX_ITEMS {
            return Err(TOO_MANY);
        }
        if let Some(last) = self.items.last()
            && order(self.name(last), self.name(&item)).is_ge()
        {
            return Err("an entry is out of order");
        }
        self.items.push(item);
        Ok(())
    }

    /// Makes sure that it could be read back, when each item gets texts of its own.
    pub fn check_size(&self) -> Result<(), &'static str> {
        let len = |text| 2 + self.text(text).len() as u64;
        let mut total = 0;
        for item in &self.items {
            total += len(item.name);
            if let Body::Symlink(other) | Body::File(Some(Contents { member: other, .. })) =
                item.body
                && other.0 != item.name.0
            {
                total += len(other);
            }
        }
        if total >= MAX_TEXTS as u64 {
            return Err(TOO_MANY);
        }
        Ok(())
    }

    /// The index of the item that has this [`path`](Self::path).
    pub fn find(&self, path: &[u8]) -> Option<usize> {
        self.items.binary_search_by(|item| order(self.path(item), path)).ok()
    }

    /// The indices of everything below an item.
    pub fn below(&self, index: usize) -> Range<usize> {
        let folder = self.name(&self.items[index]);
        let is_below = |item: &Item| {
            self.name(item).strip_prefix(folder).is_some_and(|rest| rest.starts_with(b"/"))
        };
        let first = index + 1;
        first..first + self.items[first..].partition_point(is_below)
    }

    /// The indices of what is directly in a folder.
    pub fn children(&self, folder: usize) -> impl Iterator<Item = usize> {
        let mut rest = self.below(folder);
        std::iter::from_fn(move || {
            let child = rest.next()?;
            if self.items[child].is_folder() {
                rest.start = self.below(child).end;
            }
            Some(child)
        })
    }
}

impl Item {
    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder)
    }

    pub fn contents(&self) -> Option<&Contents> {
        match &self.body {
            Body::File(contents) => contents.as_ref(),
            Body::Folder | Body::Symlink(_) => None,
        }
    }

    pub fn digest(&self) -> Option<Digest> {
        self.contents().map(|contents| contents.digest)
    }

    /// Whether it is a file whose bytes a backup has yet to store.
    pub fn is_unread(&self) -> bool {
        matches!(self.body, Body::File(None)) && self.stat.size > 0
    }
}

/// The order of a walk that sorts each folder by name: a folder's contents come straight after it.
pub fn order(a: &[u8], b: &[u8]) -> Ordering {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let rank = |path: &[u8]| match path.get(same) {
        None => 0,
        Some(b'/') => 1,
        Some(&byte) => 2 + u32::from(byte),
    };
    rank(a).cmp(&rank(b))
}

/// Refuses a name that isn't a plain relative path, or that an archive couldn't hold.
pub fn check_name(name: &[u8]) -> Result<(), &'static str> {
    check_target(name)?;
    let mut steps = name.split(|&byte| byte == b'/');
    if steps.by_ref().take(MAX_DEPTH).any(|step| matches!(step, b"" | b"." | b"..")) {
        return Err("a name is not a plain relative path");
    }
    if steps.next().is_some() {
        return Err("a name is deeper than the limit of 256 levels");
    }
    Ok(())
}

pub fn check_target(target: &[u8]) -> Result<(), &'static str> {
    if target.len() >= MAX_NAME {
        return Err("a name is longer than the limit of 16 KiB");
    }
    if target.is_empty() || target.contains(&0) {
        return Err("a name is empty or has a zero byte");
    }
    Ok(())
}

impl Time {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    pub fn as_nanoseconds(self) -> i128 {
        i128::from(self.seconds) * 1_000_000_000 + i128::from(self.nanoseconds)
    }

    /// The whole seconds from `earlier` to this, which are negative if it is really later.
    pub fn seconds_since(self, earlier: Self) -> i64 {
        self.seconds.saturating_sub(earlier.seconds)
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        let nanoseconds = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        Self {
            seconds: nanoseconds.div_euclid(1_000_000_000) as i64,
            nanoseconds: nanoseconds.rem_euclid(1_000_000_000) as u32,
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seconds, nanoseconds } = *self;
        write!(f, "{seconds}.{nanoseconds:09}")
    }
}

impl FromStr for Time {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (seconds, fraction) = text.split_once('.').ok_or(())?;
        if fraction.len() != 9 {
            return Err(());
        }
        let nanoseconds = fraction.parse().map_err(drop)?;
        Ok(Self { seconds: seconds.parse().map_err(drop)?, nanoseconds })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        if text.len() != Self::DIGITS || !text.bytes().all(is_digit) {
            return Err(());
        }
        u64::from_str_radix(text, 16).map(Self).map_err(drop)
    }
}

impl fmt::Display for VersionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.number, self.id)
    }
}

impl FromStr for VersionId {
    type Err = ();

    /// Each has only one spelling.
    fn from_str(text: &str) -> Result<Self, ()> {
        let (digits, id) = text.split_once('-').ok_or(())?;
        let number = digits.parse().map_err(drop)?;
        if digits.starts_with(['0', '+']) || number > Self::MAX_NUMBER {
            return Err(());
        }
        Ok(Self { number, id: id.parse()? })
    }
}
