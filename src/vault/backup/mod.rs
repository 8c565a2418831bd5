//! Adding a version.
//!
//! A backup [scans](scan) its [sources] into a [draft] of the new version, taking each unchanged
//! file's place from the last one. It [stores](store) the other files: each is [cut](cutter) into
//! pieces, and those that none of its [relatives] has go into new [packs](pack_writer). It writes
//! the draft if anything differs from the last version.

mod checks;
mod cutter;
mod draft;
mod pack_writer;
mod relatives;
mod scan;
mod source_file;
mod sources;
mod store;
#[cfg(all(test, unix, feature = "vault"))]
mod tests;
mod worker;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::draft::Draft;
use self::sources::Sources;
use self::store::Store;
use super::compare::{Change, count_changes, is_same};
use super::prune::GRACE_SECONDS;
use super::text::{self, Kind};
use super::version::{Counts, Exclusions, Head, Time, Version, VersionId};
use super::{Cause, Error, Result, Vault};
use crate::entries::os;
use crate::{CompressionLevel, Excludes};

#[derive(Default)]
pub struct BackupOptions<'a> {
    /// The folders and files, each of which is kept under its own name.
    pub paths: &'a [PathBuf],
    pub command: Option<Command<'a>>,
    /// These are added to the last version's.
    pub exclusions: Exclusions,
    /// Whether to drop the last version's patterns first, and whether to drop all its exclusions.
    pub replaces_patterns: bool,
    pub forgets_exclusions: bool,
    /// The level of compression from now on, with 0 for none.
    pub level: Option<u8>,
    /// Whether to start compressing, if the vault doesn't.
    pub compresses: bool,
    /// Whether to read even the files whose sizes and times are as they were.
    pub rereads: bool,
    /// Whether to go on with sources that look like the wrong ones.
    pub force: bool,
    pub is_dry_run: bool,
    pub sizes: Sizes,
}

/// A file that comes from a program, and not from the disk.
pub struct Command<'a> {
    pub name: Vec<u8>,
    /// Starts it. If that or any read fails, there is no version.
    pub start: &'a dyn Fn() -> Result<Box<dyn Read + 'a>>,
}

/// The sizes that shape a vault, in bytes. Tests make them small.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// The least length of a piece near the start of a file. It is a power of two.
    pub piece: usize,
    /// The most that one member of a pack holds, and so the most of a file that is in memory.
    pub member: usize,
    pub pack: u64,
    /// The least that is stored between two checkpoints.
    pub checkpoint: u64,
    /// Once this much has been read only to find it unchanged, a version is written even if nothing
    /// differs. Its change times and inodes spare the next backup that reading.
    pub reread: u64,
}

impl Default for Sizes {
    fn default() -> Self {
        Self {
            piece: 4 << 10,
            member: 8 << 20,
            pack: 64 << 20,
            checkpoint: 128 << 20,
            reread: 64 << 20,
        }
    }
}

/// What a backup says as it goes, from any thread.
pub enum Event<'a> {
    /// These exclusions apply because the last version had them.
    Inherited(&'a Exclusions),
    /// The scan has found a file.
    Found,
    /// This pattern names a path, and has matched nothing.
    Unmatched(&'a str),
    /// This much is about to be read.
    ToRead {
        files: u64,
        bytes: u64,
    },
    BytesRead(u64),
    FileRead,
    /// Something is left out that holds no data to keep.
    Skipped(&'a Path, &'static str),
    /// Something can't be read.
    Failed {
        path: &'a Path,
        cause: io::Error,
        earlier: EarlierCopy,
    },
    /// A file has changed each time that it was read, and is kept as it was last read.
    Doubtful(&'a Path),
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
    /// The version that holds the sources as they are now.
    pub id: VersionId,
    /// Whether that is a new one, or in a dry run would be.
    pub is_new: bool,
    pub counts: Counts,
    /// The names of the folders that have a disk mounted on them.
    pub(super) mount_points: BTreeSet<Vec<u8>>,
}

type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

impl BackupOptions<'_> {
    /// Refuses sources that can't be backed up to a vault, before anything is written to it.
    pub fn check(&self, vault: &Vault) -> Result<()> {
        Sources::new(vault, self).map(drop)
    }
}

/// Makes a backup. Unless it is a dry run, the caller holds the vault's lock.
pub fn backup(vault: &Vault, options: &BackupOptions, on_event: OnEvent) -> Result<Summary> {
    let over_limit = |limit| Error::at(vault.folder(), Cause::Limit(limit));
    let sources = Sources::new(vault, options)?;
    let state = vault.state()?;
    let time = Time::now();
    let ids = vault.versions()?;
    let id = VersionId { number: vault.next_number(&ids)?, id: vault.new_id()? };
    let (mut parent, is_parent_newest) = read_parent(vault, &ids, on_event)?;
    let last = parent.as_ref().map(|parent| &parent.head);
    let head = Head {
        id,
        parent: last.map(|last| last.id),
        parent_digest: parent.as_ref().map(|parent| parent.digest),
        time,
        host: os::host_name(),
        level: Some(choose_level(options, vault.level_after(last))),
        origins: sources.origins(),
        exclusions: choose_exclusions(options, last, on_event),
        counts: Counts::default(),
    };
    let excludes = Excludes::new(&head.exclusions.patterns)?;

    let checkpoint = newest_checkpoint(vault, &head)?;
    let mut draft = Draft::new(head, parent.as_mut()).map_err(over_limit)?;
    let mut bases = Vec::new();
    for version in parent.into_iter().chain(checkpoint) {
        bases.push(draft.add_base(version, vault, &state.damaged, on_event)?);
    }
    let parent = bases.iter().find(|base| base.is_parent);
    if let Some(parent) = parent
        && !options.force
    {
        checks::check_has_all_sources(vault, &parent.version.head, &draft.version.head)?;
    }

    scan::scan(vault, &sources, &excludes, options.rereads, &mut draft, &bases, on_event)?;
    for pattern in excludes.unmatched().filter(|_| options.replaces_patterns) {
        on_event(Event::Unmatched(pattern));
    }
    let mount_points = checks::find_mount_points(&sources, &draft.version);
    if let Some(parent) = parent
        && !options.force
    {
        checks::check_sources(&sources, parent, &draft.version)?;
        let unmounted = state.mount_points.difference(&mount_points);
        checks::check_mounts(&sources, &excludes, parent, unmounted)?;
    }

    let mut store = Store::new(vault, &sources, draft, &bases, options.sizes, on_event);
    if options.is_dry_run {
        store.recognise_touched_files()?;
    } else {
        store.store_changes(options.command.as_ref())?;
    }
    // A version is worth writing even for the same files if readers could not get the parent, or if
    // it spares the next backup much reading.
    let old = parent.map(|parent| &parent.version);
    if let Some(old) = old
        && is_parent_newest
        && (options.rereads || store.reread() < options.sizes.reread)
        && has_same_settings(vault, &old.head, &store.version().head)
        && is_same(old, store.version())
    {
        let counts = store.version().count_files();
        return Ok(Summary { id: old.head.id, is_new: false, counts, mount_points });
    }
    if options.is_dry_run {
        let on_change = |change, name: &[u8]| on_event(Event::Differs(change, name));
        let counts = count_changes(old, store.version(), |_| true, on_change);
        return Ok(Summary { id, is_new: true, counts, mount_points });
    }

    store.repack()?;
    let (version, stored) = store.finish();
    let counts = Counts { stored, ..count_changes(old, &version, |_| true, |_, _| {}) };
    if old.is_some_and(|old| old.head.is_format_1()) {
        vault.add_second_readme()?;
    }
    drop(bases);
    text::check_size(&version).map_err(over_limit)?;
    let head = Head { counts, ..version.head.clone() };
    vault.write_version(Kind::Version, &head, &version, |_| true)?;
    Ok(Summary { id, is_new: true, counts, mount_points })
}

fn choose_level(options: &BackupOptions, last: u8) -> u8 {
    match options.level {
        Some(level) => level,
        None if options.compresses && last == 0 => CompressionLevel::default().get(),
        None => last,
    }
}

fn choose_exclusions(
    options: &BackupOptions,
    last: Option<&Head>,
    on_event: OnEvent,
) -> Exclusions {
    let given = &options.exclusions;
    let Some(last) = last.filter(|_| !options.forgets_exclusions) else { return given.clone() };
    let mut inherited = last.exclusions.clone();
    if options.replaces_patterns {
        inherited.patterns.clear();
    }
    inherited.caches &= !given.caches;
    inherited.other_file_systems &= !given.other_file_systems;
    if inherited != Exclusions::default() {
        on_event(Event::Inherited(&inherited));
    }
    Exclusions {
        patterns: [&given.patterns[..], &inherited.patterns].concat(),
        caches: given.caches || inherited.caches,
        other_file_systems: given.other_file_systems || inherited.other_file_systems,
    }
}

/// Whether the next backup would learn nothing from `new` that `old` doesn't tell it.
fn has_same_settings(vault: &Vault, old: &Head, new: &Head) -> bool {
    old.host == new.host
        && old.origins == new.origins
        && old.exclusions == new.exclusions
        && Some(vault.level_after(Some(old))) == new.level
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
        match head.and_then(|head| vault.version(head.id)) {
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
    let readable = ids.into_iter().filter_map(|id| vault.checkpoint(id).ok());
    let recent = readable.filter(|saved| head.time.seconds_since(saved.head.time) < GRACE_SECONDS);
    Ok(recent.max_by_key(|saved| (saved.head.time, saved.head.counts.stored)))
}
