//! Adding a version.
//!
//! A backup [scans](scan) the folder into a draft of the new version, taking each unchanged file's
//! place from the last one. It [stores](store) the other files in new packs, [compares](compare) the
//! draft with the last version, and writes it if anything differs.

mod compare;
mod scan;
mod source_file;
mod store;
mod tar;
#[cfg(all(test, unix, feature = "vault"))]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

pub use self::compare::Change;
use self::compare::{compare, is_ahead};
use self::store::Store;
use super::prune::GRACE_SECONDS;
use super::text::Members;
use super::version::{Contents, Counts, Head, Item, Text, Time, Version, VersionId};
use super::{Cause, Error, Result, Vault};
use crate::Excludes;
use crate::entries::os;

pub struct BackupOptions {
    pub excludes: Excludes,
    /// Whether to go on with a source that looks like the wrong one.
    pub force: bool,
    pub is_dry_run: bool,
    pub sizes: Sizes,
}

/// The sizes that shape a vault, in bytes. Tests make them small.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// A larger file gets a pack of its own. A smaller one is read into memory.
    pub small_file: u64,
    pub pack: u64,
    /// The least that is stored between two checkpoints.
    pub checkpoint: u64,
    /// Once this much has been read only to find it unchanged, a version is written even if nothing
    /// differs. Its change times and inodes spare the next backup that reading.
    pub reread: u64,
}

impl Default for Sizes {
    fn default() -> Self {
        Self { small_file: 8 << 20, pack: 64 << 20, checkpoint: 128 << 20, reread: 64 << 20 }
    }
}

/// What a backup says as it goes, from any thread.
pub enum Event<'a> {
    /// The scan has found a file.
    Found,
    /// This much is about to be read.
    ToRead {
        files: u64,
        bytes: u64,
    },
    BytesRead(u64),
    FileRead,
    /// Something is left out that holds no data to keep.
    Skipped(&'a Path, &'static str),
    /// Something can't be read, or has changed while it was read.
    Failed {
        path: &'a Path,
        cause: io::Error,
        earlier: EarlierCopy,
    },
    /// The newest version can't be read, so the one before it is used.
    BadVersion(Error),
    /// The last version's files in this pack have to be stored again.
    BadPack(Error),
    /// In a dry run, a file that differs.
    Differs(Change, &'a [u8]),
}

/// What a version keeps in place of something that can't be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlierCopy {
    None,
    Sound,
    /// It is kept all the same, since the pack may yet arrive or be mended.
    InBadPack,
}

pub struct Summary {
    /// The version that holds the folder as it is now.
    pub id: VersionId,
    /// Whether that is a new one, or in a dry run would be.
    pub is_new: bool,
    pub counts: Counts,
}

type Tell<'a> = &'a (dyn Fn(Event) + Sync);

/// A version whose packs a backup may use: its parent, or a checkpoint of a run that was killed.
struct Base {
    version: Version,
    /// Where its packs start among the draft's.
    first_pack: u32,
    /// Whether it came from this host and path, so that change times and inodes can be compared.
    is_from_here: bool,
    /// Whether it is the parent, whose texts the draft shares.
    is_parent: bool,
}

/// The version that is being made.
struct Draft {
    version: Version,
    /// For each of its packs, whether that is whole and on the disk.
    is_sound: Vec<bool>,
}

/// Backs up `source`. Unless it is a dry run, the caller holds the vault's lock.
pub fn backup(
    vault: &Vault,
    source: &Path,
    options: &BackupOptions,
    tell: Tell,
) -> Result<Summary> {
    let (mut draft, parent) = start(vault, source, tell)?;
    let checkpoint = newest_checkpoint(vault, &draft.version.head)?;
    let bases = parent.into_iter().chain(checkpoint);
    let bases: Vec<_> = bases.map(|version| draft.add_base(version, vault, tell)).collect();
    let parent = bases.iter().find(|base| base.is_parent);

    scan::scan(source, vault.folder(), &options.excludes, &mut draft, &bases, parent, tell)?;
    if let Some(parent) = parent.filter(|_| !options.force) {
        check_source(parent, &draft.version).map_err(|cause| Error::new(source, cause))?;
    }
    let mut store = Store::new(vault, source, draft, &bases, parent, options.sizes, tell);
    let old = parent.map(|parent| &parent.version);
    let (counts, differs) = if options.is_dry_run {
        store.recognise_touched_files()?;
        compare(old, store.version(), |change, name| tell(Event::Differs(change, name)))
    } else {
        store.store_changes()?;
        compare(old, store.version(), |_, _| {})
    };
    let has_moved = parent.is_some_and(|parent| !parent.is_from_here);
    let is_new = differs || has_moved || store.reread() >= options.sizes.reread;
    if let Some(old) = old.filter(|_| !is_new) {
        return Ok(Summary { id: old.head.id, is_new, counts });
    } else if options.is_dry_run {
        return Ok(Summary { id: store.version().head.id, is_new, counts });
    }

    store.drain_packs()?;
    let (version, stored) = store.finish();
    let counts = Counts { stored, ..compare(old, &version, |_, _| {}).0 };
    drop(bases);
    version.check_size().map_err(|limit| Error::new(source, Cause::Limit(limit)))?;
    let head = Head { counts, ..version.head.clone() };
    vault.write_version(&vault.layout.version(head.id), &head, &version, |_| true)?;
    Ok(Summary { id: head.id, is_new, counts })
}

/// An empty draft, and the newest version that can be read.
fn start(vault: &Vault, source: &Path, tell: Tell) -> Result<(Draft, Option<Version>)> {
    let real = vault.check_outside(source)?.into_os_string().into_encoded_bytes();
    let (time, ids, mut parent) = (Time::now(), vault.versions()?, None);
    for head in vault.newest_first(&ids) {
        match head.and_then(|head| {
            vault.read_version(&vault.layout.version(head.id), head.id, Members::Keep)
        }) {
            Ok(version) => {
                parent = Some(version);
                break;
            }
            Err(error) if error.is_damage() => tell(Event::BadVersion(error)),
            Err(error) => return Err(error),
        }
    }
    let id =
        VersionId { number: ids.last().map_or(1, |last| last.number + 1), id: vault.new_id()? };
    if id.to_string().parse() != Ok(id) {
        return Err(Error::damaged(
            vault.folder(),
            "has a version with the highest number there is",
        ));
    }
    let mut version = parent.as_mut().map(Version::successor).unwrap_or_default();
    version.head = Head {
        id,
        parent: parent.as_ref().map(|parent| parent.head.id),
        time,
        host: os::host_name(),
        // Windows starts a real path in a way that its users never write.
        source: real.strip_prefix(br"\\?\").unwrap_or(&real).into(),
        counts: Counts::default(),
    };
    Ok((Draft { version, is_sound: Vec::new() }, parent))
}

/// The last that was saved by a run that was to make this same version. One that is old enough for
/// a prune to have given up its packs is not used.
fn newest_checkpoint(vault: &Vault, head: &Head) -> Result<Option<Version>> {
    let ids = vault.layout.checkpoints()?.into_iter().filter(|id| id.number == head.id.number);
    let saved = ids
        .filter_map(|id| vault.read_version(&vault.layout.checkpoint(id), id, Members::Keep).ok());
    let recent = saved.filter(|saved| head.time.seconds_since(saved.head.time) < GRACE_SECONDS);
    Ok(recent.max_by_key(|saved| (saved.head.time, saved.head.counts.stored)))
}

/// Refuses what is probably an unmounted disk, or a machine that lacks the latest work.
fn check_source(parent: &Base, new: &Version) -> Result<(), Cause> {
    let old = &parent.version;
    if old.head.counts.files > 0 && new.items.iter().all(Item::is_folder) {
        return Err(Cause::EmptySource);
    }
    match (!parent.is_from_here).then(|| is_ahead(old, new)).flatten() {
        None => Ok(()),
        Some(example) => Err(Cause::SourceIsBehind {
            host: old.head.host.clone(),
            path: old.head.source.clone(),
            example: example.into(),
        }),
    }
}

impl Draft {
    fn add_base(&mut self, version: Version, vault: &Vault, tell: Tell) -> Base {
        let (first_pack, damaged) = (self.version.packs.len() as u32, vault.known_damage());
        for pack in &version.packs {
            let checked = vault.check_pack(pack, &damaged);
            self.is_sound.push(checked.map_err(|error| tell(Event::BadPack(error))).is_ok());
            self.version.packs.push(*pack);
        }
        let (old, new) = (&version.head, &self.version.head);
        let is_from_here = old.host == new.host && old.source == new.source;
        let is_parent = new.parent == Some(old.id);
        Base { version, first_pack, is_from_here, is_parent }
    }

    /// Whether a base's contents can be relied on.
    fn has(&self, base: &Base, contents: &Contents) -> bool {
        self.is_sound[(base.first_pack + contents.pack) as usize]
    }

    /// What some of the parent's items are worth as stale copies.
    fn judge(&self, parent: &Base, items: &[Item]) -> EarlierCopy {
        match items.iter().filter_map(Item::contents).all(|it| self.has(parent, it)) {
            _ if items.is_empty() => EarlierCopy::None,
            true => EarlierCopy::Sound,
            false => EarlierCopy::InBadPack,
        }
    }

    /// A base's contents, in the terms of the draft, for the item that is called `name`.
    fn adopt(&mut self, base: &Base, contents: &Contents, name: Text) -> Result<Contents, Cause> {
        let member = match base.version.text(contents.member) {
            _ if base.is_parent => contents.member,
            member if member == self.version.text(name) => name,
            member => self.add_text(member)?,
        };
        Ok(Contents { pack: base.first_pack + contents.pack, member, ..*contents })
    }

    fn add_text(&mut self, text: &[u8]) -> Result<Text, Cause> {
        self.version.add_text(text).map_err(Cause::Limit)
    }
}

/// The parent's item, to stand for one that can't be read. Otherwise pruning would remove the
/// last good copy. The parent's texts and packs have the same numbers in the draft.
fn stale_copy(old: &Item, name: Text) -> Item {
    Item { name, link: 0, is_stale: true, ..*old }
}

/// Where the item with this path is on the disk.
fn on_disk(source: &Path, path: &[u8]) -> io::Result<PathBuf> {
    let path = os::to_path(path).ok_or_else(|| io::Error::other(os::IMPOSSIBLE_NAME))?;
    Ok(source.join(path))
}
