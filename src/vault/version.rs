//! One version of some folders, as it is kept in memory.
//!
//! A backup holds two of these, of perhaps a million items each. So an item has a fixed size, and
//! all the names share one buffer, as all the runs do.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::attributes::Attributes;

pub const MAX_ITEMS: usize = 20_000_000;
const MAX_RUNS: usize = 100_000_000;
pub const MAX_TEXTS: usize = 2 << 30;

/// These two are an archive's limits, since every name is also the name of a member.
const MAX_NAME: usize = 16 << 10;
const MAX_DEPTH: usize = 256;

pub const TOO_MANY: &str =
    "a version is limited to 20,000,000 entries, 100,000,000 runs and 2 GiB of names";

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

/// A keyed BLAKE3 hash.
pub type Digest = [u8; 32];

/// What a version says about itself. It comes first, so it can be read without the items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub id: VersionId,
    pub parent: Option<VersionId>,
    /// Of the parent's text. Format 1 has none.
    pub parent_digest: Option<Digest>,
    /// When its backup began.
    pub time: Time,
    pub host: Vec<u8>,
    /// How its new packs were compressed, with 0 for not at all. Format 1 leaves that to the key file.
    pub level: Option<u8>,
    /// In the order of their names.
    pub origins: Vec<Origin>,
    pub exclusions: Exclusions,
    pub counts: Counts,
}

/// Where one of the items at the top of a version came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub name: Vec<u8>,
    /// Its absolute path on the version's host. The output of a command has none.
    pub path: Option<Vec<u8>>,
}

/// What a backup leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exclusions {
    pub patterns: Vec<String>,
    /// What is in the folders that are tagged as caches.
    pub caches: bool,
    /// What is on another file system than its source.
    pub other_file_systems: bool,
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
    pub doubtful: u64,
    pub missing: u64,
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
    /// The bytes of files that it holds, by which a backup judges how much of it is still in use.
    pub bytes: u64,
}

/// A name or a link's target, as its place in the buffer of one [`Version`].
#[derive(Clone, Copy, Debug)]
pub struct Text(u32);

/// A file, folder or symlink.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its path, from the name of its source on.
    pub name: Text,
    pub body: Body,
    pub stat: Stat,
    /// The number that the hard links to one file share, or 0.
    pub link: u32,
    /// What [`Version::add_attributes`] gave for its ACLs and extended attributes.
    pub attributes: u32,
    pub state: State,
}

/// How far an item can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Sound,
    /// It couldn't be read, so all of it comes from an earlier version.
    Stale,
    /// It changed while it was read, so it may be a mixture.
    Doubtful,
}

/// What is wrong with a path in a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It couldn't be read, and there was no earlier copy. For a folder, its contents couldn't.
    Missing,
    Stale,
    /// With the last version that has a sound copy.
    Doubtful(Option<VersionId>),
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

/// A file's bytes. It means something only in one [`Version`], which has its runs.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub digest: Digest,
    first_run: u32,
    runs: u32,
    /// Whether one more run follows those, which is the list of its pieces.
    has_list: bool,
}

/// A stretch of a pack's plaintext, or a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Run {
    /// An index into [`Version::packs`], unless it is a hole.
    pub pack: u32,
    pub offset: u64,
    pub len: u64,
}

impl Run {
    const HOLE: u32 = u32::MAX;

    pub fn hole(len: u64) -> Self {
        Self { pack: Self::HOLE, offset: 0, len }
    }

    pub fn is_hole(&self) -> bool {
        self.pack == Self::HOLE
    }

    pub fn end(&self) -> u64 {
        self.offset + self.len
    }
}

/// Whole trees, one for each source. The items are in [`order`].
#[derive(Default)]
pub struct Version {
    pub head: Head,
    /// Of the text that it was read from.
    pub digest: Digest,
    pub packs: Vec<Pack>,
    pub items: Vec<Item>,
    /// The names that are [missing](Flaw::Missing).
    pub missing: BTreeSet<Vec<u8>>,
    /// For the name of a doubtful file, the last version that has a sound copy.
    pub sound_copies: BTreeMap<Vec<u8>, VersionId>,
    runs: Vec<Run>,
    /// Each different set is kept once, since every file may have the same security label.
    attributes: Vec<Arc<Attributes>>,
    attribute_numbers: HashMap<Arc<Attributes>, u32>,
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

    /// The runs that make up a file, in order.
    pub fn runs(&self, contents: &Contents) -> &[Run] {
        &self.runs[contents.first_run as usize..][..contents.runs as usize]
    }

    /// Where the list of a file's pieces is. A small file has none, nor has one from format 1.
    pub fn list(&self, contents: &Contents) -> Option<Run> {
        if !contents.has_list {
            return None;
        }
        Some(self.runs[(contents.first_run + contents.runs) as usize])
    }

    /// The runs that hold a file's bytes, without its holes.
    pub fn data(&self, contents: &Contents) -> impl Iterator<Item = Run> + use<'_> {
        self.runs(contents).iter().copied().filter(|run| !run.is_hole())
    }

    /// The indices of the packs that hold a file or its list. They may repeat.
    pub fn packs_of(&self, contents: &Contents) -> impl Iterator<Item = usize> + use<'_> {
        self.data(contents).chain(self.list(contents)).map(|run| run.pack as usize)
    }

    pub fn add_contents(
        &mut self,
        digest: Digest,
        runs: impl IntoIterator<Item = Run>,
        list: Option<Run>,
    ) -> Result<Contents, &'static str> {
        let first_run = self.runs.len();
        self.runs.extend(runs);
        let runs = self.runs.len() - first_run;
        self.runs.extend(list);
        self.check_runs(0)?;
        Ok(Contents {
            digest,
            first_run: first_run as u32,
            runs: runs as u32,
            has_list: list.is_some(),
        })
    }

    /// Fails if there is no room for this many more runs.
    pub fn check_runs(&self, more: usize) -> Result<(), &'static str> {
        if self.runs.len() + more > MAX_RUNS { Err(TOO_MANY) } else { Ok(()) }
    }

    pub fn attributes(&self, item: &Item) -> Option<&Arc<Attributes>> {
        self.attributes.get(item.attributes.checked_sub(1)? as usize)
    }

    /// Returns the number that stands for them, which is 0 for none.
    pub fn add_attributes(&mut self, attributes: Option<Arc<Attributes>>) -> u32 {
        let Some(attributes) = attributes else { return 0 };
        *self.attribute_numbers.entry(attributes).or_insert_with_key(|attributes| {
            self.attributes.push(attributes.clone());
            self.attributes.len() as u32
        })
    }

    /// The counts that follow from the entries alone.
    pub fn count_files(&self) -> Counts {
        let mut counts = Counts { missing: self.missing.len() as u64, ..Counts::default() };
        for item in self.items.iter().filter(|item| !item.is_folder()) {
            counts.add_file(item);
        }
        counts
    }

    /// Every path that isn't here as it really was, in order.
    pub fn flaws(&self) -> Vec<(Vec<u8>, Flaw)> {
        let mut flaws = Vec::new();
        for name in &self.missing {
            flaws.push((name.clone(), Flaw::Missing));
        }
        for item in self.items.iter().filter(|item| !item.is_folder()) {
            let name = self.name(item);
            let flaw = match item.state {
                State::Sound => continue,
                State::Stale => Flaw::Stale,
                State::Doubtful => Flaw::Doubtful(self.sound_copies.get(name).copied()),
            };
            flaws.push((name.into(), flaw));
        }
        flaws.sort_by(|a, b| order(&a.0, &b.0));
        flaws
    }

    /// Gives the one source of a version that was just read another name.
    pub fn rename_source(&mut self, name: &[u8]) -> Result<(), &'static str> {
        let old_len = self.head.origins[0].name.len();
        let renamed = |old: &[u8]| [name, old.get(old_len..).unwrap_or_default()].concat();
        let old = Self { texts: std::mem::take(&mut self.texts), ..Self::default() };
        for index in 0..self.items.len() {
            let item = self.items[index];
            self.items[index].name = self.add_text(&renamed(old.name(&item)))?;
            if let Body::Symlink(target) = item.body {
                self.items[index].body = Body::Symlink(self.add_text(old.text(target))?);
            }
        }
        self.sound_copies = self.sound_copies.iter().map(|(old, &id)| (renamed(old), id)).collect();
        self.missing = self.missing.iter().map(|old| renamed(old)).collect();
        Ok(())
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

    /// The index of the item that has this name.
    pub fn find(&self, name: &[u8]) -> Option<usize> {
        self.items.binary_search_by(|item| order(self.name(item), name)).ok()
    }

    /// The file or link that has this name.
    pub fn find_file(&self, name: &[u8]) -> Option<&Item> {
        Some(&self.items[self.find(name)?]).filter(|item| !item.is_folder())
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

    /// The indices of what is directly in a folder, or with `None` at the top.
    pub fn children(&self, folder: Option<usize>) -> impl Iterator<Item = usize> {
        let mut rest = folder.map_or(0..self.items.len(), |folder| self.below(folder));
        std::iter::from_fn(move || {
            let child = rest.next()?;
            if self.items[child].is_folder() {
                rest.start = self.below(child).end;
            }
            Some(child)
        })
    }
}

impl Head {
    pub fn is_format_1(&self) -> bool {
        self.level.is_none()
    }
}

impl Counts {
    pub fn add_file(&mut self, item: &Item) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(item.stat.size);
        self.stale += u64::from(item.state == State::Stale);
        self.doubtful += u64::from(item.state == State::Doubtful);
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

/// The first step of a name, which is the name of its source.
pub fn top_of(name: &[u8]) -> &[u8] {
    &name[..memchr::memchr(b'/', name).unwrap_or(name.len())]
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
