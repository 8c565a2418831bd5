//! Adding a version.
//!
//! A backup [scans](scan) the folder into a draft of the new version, taking each unchanged file's
//! place from the last one. It [stores](store) the other files in new packs, [compares](compare) the
//! draft with the last version, and writes it if anything differs.

mod compare;
mod mounts;
mod scan;
mod source_file;
mod store;
mod tar;
#[cfg(all(test, unix, feature = "vault"))]
mod tests;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub use self::compare::Change;
use self::compare::{count_changes, find_newer_file, is_same};
use self::store::Store;
use super::prune::GRACE_SECONDS;
use super::text::Members;
use super::version::{Contents, Counts, Head, Id, Item, Pack, Text, Time, Version, VersionId};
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
    /// Something has an ACL, which a vault can't keep. It is recorded with a mode that is no wider.
    AclLeftOut(&'a Path),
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
    /// The paths in the source that have a disk mounted on them.
    pub(super) mount_points: BTreeSet<Vec<u8>>,
}

type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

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
    on_event: OnEvent,
) -> Result<Summary> {
    let real_source = vault.check_outside(source)?;
    let state = vault.state()?;
    let time = Time::now();
    let ids = vault.versions()?;
    let id = VersionId { number: vault.next_number(&ids)?, id: vault.new_id()? };
    let (mut parent, is_parent_newest) = read_parent(vault, &ids, on_event)?;
    let mut draft = Draft::new(id, time, real_source, parent.as_mut());

    let checkpoint = newest_checkpoint(vault, &draft.version.head)?;
    let mut bases = Vec::new();
    for version in parent.into_iter().chain(checkpoint) {
        bases.push(draft.add_base(version, vault, &state.damaged, on_event));
    }
    let parent = bases.iter().find(|base| base.is_parent);

    scan::scan(source, vault.folder(), &options.excludes, &mut draft, &bases, parent, on_event)?;
    let mount_points = mounts::find(source, &draft.version);
    if let Some(parent) = parent
        && !options.force
    {
        check_source(parent, &draft.version).map_err(|cause| Error::new(source, cause))?;
        if parent.is_from_here {
            let unmounted = state.mount_points.difference(&mount_points);
            mounts::check(source, &options.excludes, &parent.version, unmounted)?;
        }
    }

    let mut store = Store::new(vault, source, draft, &bases, parent, options.sizes, on_event);
    if options.is_dry_run {
        store.recognise_touched_files()?;
    } else {
        store.store_changes()?;
    }
    // A version is worth writing even for the same files if readers could not get the parent, or if
    // it spares the next backup much reading.
    if let Some(parent) = parent
        && is_parent_newest
        && parent.is_from_here
        && store.reread() < options.sizes.reread
        && is_same(&parent.version, store.version())
    {
        let counts = store.version().count_files();
        return Ok(Summary { id: parent.version.head.id, is_new: false, counts, mount_points });
    }
    let old = parent.map(|parent| &parent.version);
    if options.is_dry_run {
        let on_change = |change, name: &[u8]| on_event(Event::Differs(change, name));
        let counts = count_changes(old, store.version(), on_change);
        return Ok(Summary { id, is_new: true, counts, mount_points });
    }

    store.repack()?;
    let (version, stored) = store.finish();
    let counts = Counts { stored, ..count_changes(old, &version, |_, _| {}) };
    drop(bases);
    version.check_size().map_err(|limit| Error::new(source, Cause::Limit(limit)))?;
    let head = Head { counts, ..version.head.clone() };
    vault.write_version(&vault.storage.version_path(id), &head, &version, |_| true)?;
    Ok(Summary { id, is_new: true, counts, mount_points })
}

/// The newest version that can be read, and whether that is the one that readers get by default.
fn read_parent(
    vault: &Vault,
    ids: &[VersionId],
    on_event: OnEvent,
) -> Result<(Option<Version>, bool)> {
    let mut is_newest = match vault.check_has_newest() {
        Ok(()) => true,
        Err(error) if error.is_damage() => false,
        Err(error) => return Err(error),
    };
    for head in vault.newest_first(ids) {
        match head.and_then(|head| vault.read_version(head.id, Members::Keep)) {
            Ok(version) => return Ok((Some(version), is_newest)),
            Err(error) if error.is_damage() => on_event(Event::BadVersion(error)),
            Err(error) => return Err(error),
        }
        is_newest = false;
    }
    Ok((None, false))
}

/// The last that was saved by a run that was to make this same version. One that is old enough for
/// a prune to have given up its packs is not used.
fn newest_checkpoint(vault: &Vault, head: &Head) -> Result<Option<Version>> {
    let mut ids = vault.storage.checkpoints()?;
    ids.retain(|id| id.number == head.id.number);
    // One that can't be read costs only time, since its files are stored again.
    let readable = ids.into_iter().filter_map(|id| vault.read_checkpoint(id, Members::Keep).ok());
    let recent = readable.filter(|saved| head.time.seconds_since(saved.head.time) < GRACE_SECONDS);
    Ok(recent.max_by_key(|saved| (saved.head.time, saved.head.counts.stored)))
}

/// Refuses what is probably an unmounted disk, or a machine that lacks the latest work.
fn check_source(parent: &Base, new: &Version) -> Result<(), Cause> {
    let old = &parent.version;
    if old.head.counts.files > 0 && new.items.iter().all(Item::is_folder) {
        return Err(Cause::EmptySource);
    }
    if !parent.is_from_here
        && let Some(example) = find_newer_file(old, new)
    {
        return Err(Cause::SourceIsBehind {
            host: old.head.host.clone(),
            path: old.head.source.clone(),
            example: example.into(),
        });
    }
    Ok(())
}

impl Draft {
    fn new(id: VersionId, time: Time, real_source: PathBuf, parent: Option<&mut Version>) -> Self {
        let source = real_source.into_os_string().into_encoded_bytes();
        let head = Head {
            id,
            parent: parent.as_ref().map(|parent| parent.head.id),
            time,
            host: os::host_name(),
            // Windows starts a real path in a way that its users never write.
            source: source.strip_prefix(br"\\?\").unwrap_or(&source).into(),
            counts: Counts::default(),
        };
        let mut version = parent.map(Version::successor).unwrap_or_default();
        version.head = head;
        Self { version, is_sound: Vec::new() }
    }

    /// Takes over a version's packs, and reports those that are missing or known to be `damaged`.
    fn add_base(
        &mut self,
        version: Version,
        vault: &Vault,
        damaged: &BTreeSet<Id>,
        on_event: OnEvent,
    ) -> Base {
        let first_pack = self.version.packs.len() as u32;
        for pack in &version.packs {
            let checked = vault.check_pack(pack, damaged);
            self.add_pack(*pack, checked.is_ok());
            if let Err(error) = checked {
                on_event(Event::BadPack(error));
            }
        }
        let head = &self.version.head;
        Base {
            first_pack,
            is_from_here: version.head.host == head.host && version.head.source == head.source,
            is_parent: head.parent == Some(version.head.id),
            version,
        }
    }

    /// Returns its index.
    fn add_pack(&mut self, pack: Pack, is_sound: bool) -> u32 {
        self.version.packs.push(pack);
        self.is_sound.push(is_sound);
        self.version.packs.len() as u32 - 1
    }

    fn item(&self, index: u32) -> &Item {
        &self.version.items[index as usize]
    }

    /// Whether a base's contents are in a sound pack.
    fn can_reuse(&self, base: &Base, contents: &Contents) -> bool {
        self.is_sound[(base.first_pack + contents.pack) as usize]
    }

    /// What some of the parent's items are worth in place of files that can't be read.
    fn judge_stale_copies(&self, parent: &Base, items: &[Item]) -> EarlierCopy {
        let mut contents = items.iter().filter_map(Item::contents);
        if items.is_empty() {
            EarlierCopy::None
        } else if contents.all(|contents| self.can_reuse(parent, contents)) {
            EarlierCopy::Sound
        } else {
            EarlierCopy::InBadPack
        }
    }

    /// A base's contents, with the draft's numbers for its pack and its text, for the item that is
    /// called `name`.
    fn adopt(&mut self, base: &Base, contents: &Contents, name: Text) -> Result<Contents, Cause> {
        let packed_name = base.version.text(contents.member);
        let member = if base.is_parent {
            contents.member
        } else if packed_name == self.version.text(name) {
            name
        } else {
            self.add_text(packed_name)?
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
