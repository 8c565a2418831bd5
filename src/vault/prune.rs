//! Removing versions, and later the packs that only they used.
//!
//! Another machine may have made a backup that hasn't arrived yet, and that uses a pack which looks
//! unused here. So such a pack is only marked, and is removed by a prune a week later.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use super::text::{Members, PruneRecord};
use super::version::{Head, Id, Time, VersionId};
use super::{Cause, Error, Result, Vault};
use crate::output::Temporary;

pub(super) const GRACE_SECONDS: i64 = 7 * 24 * 60 * 60;

pub struct PruneOptions {
    pub time: Time,
    /// Whether to remove unused packs without the wait.
    pub is_immediate: bool,
    pub is_dry_run: bool,
}

/// What a prune has done, or in a dry run would do.
#[derive(Default)]
pub struct Pruned {
    pub kept: Vec<Head>,
    /// Those that are kept only because no version was made from them.
    pub childless: Vec<VersionId>,
    pub removed: Vec<Head>,
    /// The numbers of the versions that are gone though no prune removed them, and the files that
    /// seem to be versions under other names. Their packs look unused, so with either no pack goes.
    pub missing: BTreeSet<u64>,
    pub misnamed: Vec<PathBuf>,
    /// The bytes of the unused packs that go, and of those that are only marked.
    pub freed: u64,
    pub waiting: u64,
}

/// Prunes a vault. `choose` says which versions to keep, given all of them from oldest to newest.
/// Unless it is a dry run, the caller holds the vault's lock.
pub fn prune(
    vault: &Vault,
    options: &PruneOptions,
    choose: impl FnOnce(&[Head]) -> BTreeSet<VersionId>,
) -> Result<Pruned> {
    let heads = vault.heads()?.into_iter().collect::<Result<Vec<_>>>()?;
    // With every version lost or yet to arrive, the packs are all that there is.
    let newest = heads.last().ok_or_else(|| Error::new(vault.folder(), Cause::NoVersions))?.id;
    let (old_records, old) = read_records(vault)?;
    let parents: HashSet<_> = heads.iter().filter_map(|head| head.parent).collect();
    let (mut keep, mut pruned) = (choose(&heads), Pruned::default());
    let ids: Vec<_> = heads.iter().map(|head| head.id).collect();
    let known: Vec<_> = ids.iter().chain(&old.removed).copied().collect();
    pruned.missing = missing_versions(vault, &ids, parents.iter().copied(), &old);
    pruned.misnamed = vault.layout.misnamed_versions(&known)?;
    let sees_all = pruned.missing.is_empty() && pruned.misnamed.is_empty();
    keep.insert(newest);
    for head in heads {
        let is_childless = !parents.contains(&head.id) && !old.superseded.contains(&head.id);
        pruned.childless.extend((is_childless && keep.insert(head.id)).then_some(head.id));
        if keep.contains(&head.id) { &mut pruned.kept } else { &mut pruned.removed }.push(head);
    }

    let (mut needed, mut just_released) = (HashSet::new(), HashSet::new());
    let damaged = vault.known_damage();
    for head in &pruned.kept {
        for pack in vault.version(head.id)?.packs.iter().filter(|pack| needed.insert(pack.id)) {
            vault.check_pack(pack, &damaged)?;
        }
    }
    for head in &pruned.removed {
        just_released.extend(vault.version(head.id)?.packs.iter().map(|pack| pack.id));
    }
    let is_due = |since| {
        sees_all && (options.is_immediate || options.time.seconds_since(since) >= GRACE_SECONDS)
    };
    let mut garbage = leftovers(vault, newest.number, is_due, &mut needed)?;

    let mut record = history(&old, &pruned, &keep);
    // A missing version is given up, unless it may be here under another name.
    let accepts_losses = pruned.misnamed.is_empty();
    record.removed.extend(parents.iter().filter(|id| accepts_losses && !keep.contains(id)));
    for id in vault.layout.packs()?.into_iter().filter(|id| !needed.contains(id)) {
        let marked = old.unused.get(&id).filter(|_| sees_all && !just_released.contains(&id));
        let (since, path) = (marked.copied().unwrap_or(options.time), vault.layout.pack(id));
        let size = fs::metadata(&path).map_or(0, |file| file.len());
        if is_due(since) {
            pruned.freed += size;
            garbage.push(path);
        } else {
            pruned.waiting += size;
            record.unused.insert(id, since);
        }
    }
    if options.is_dry_run {
        return Ok(pruned);
    }

    let is_recorded = record == old && old_records.len() <= 1;
    let write_record = || match is_recorded || record == PruneRecord::default() {
        true => Ok(()),
        false => vault.write_prune_record(&record),
    };
    // The record comes first, so that no kept version is left looking childless. But a full disk
    // must not stop the one command that makes room.
    let first_try = write_record();
    pruned.removed.iter().try_for_each(|head| vault.remove(&vault.layout.version(head.id)))?;
    vault.flush_folders()?;
    garbage.iter().try_for_each(|path| vault.remove(path))?;
    first_try.or_else(|_| write_record())?;
    for &id in old_records.iter().filter(|_| !is_recorded) {
        vault.remove(&vault.layout.prune_record(id))?;
    }
    if accepts_losses && vault.remembered_newest() > newest.number {
        vault.remember(newest.number)?;
    }
    vault.flush_folders().map(|()| pruned)
}

/// The numbers of the versions that are known to have been there, as one of the `parents` or as the
/// newest that this user has seen, and that are neither among `ids` nor removed by a prune.
pub(super) fn missing_versions(
    vault: &Vault,
    ids: &[VersionId],
    parents: impl Iterator<Item = VersionId>,
    record: &PruneRecord,
) -> BTreeSet<u64> {
    let ids: BTreeSet<_> = ids.iter().collect();
    let parents = parents.filter(|id| !ids.contains(id) && !record.removed.contains(id));
    let seen = vault.remembered_newest();
    let newest = ids.last().is_some_and(|newest| newest.number < seen).then_some(seen);
    parents.map(|id| id.number).chain(newest).collect()
}

/// The records that there are, and what they say together. There are several when copies of a vault
/// have been merged. A pack then counts as marked only if all of them agree, and from the latest.
pub(super) fn read_records(vault: &Vault) -> Result<(Vec<Id>, PruneRecord)> {
    let (ids, mut merged) = (vault.layout.prune_records()?, PruneRecord::default());
    for (number, &id) in ids.iter().enumerate() {
        // Without a record, versions and packs are only kept for longer.
        let record = vault.read_prune_record(id).unwrap_or_default();
        let both = |(id, &time): (&Id, &Time)| Some((*id, time.max(*record.unused.get(id)?)));
        let agreed: BTreeMap<_, _> = merged.unused.iter().filter_map(both).collect();
        merged.unused = if number == 0 { record.unused } else { agreed };
        merged.superseded.extend(record.superseded);
        merged.removed.extend(record.removed);
    }
    Ok((ids, merged))
}

/// What the versions that stay need to have known about those that have gone.
fn history(old: &PruneRecord, pruned: &Pruned, kept: &BTreeSet<VersionId>) -> PruneRecord {
    let their_parents = pruned.removed.iter().filter_map(|head| head.parent);
    let superseded = their_parents.chain(old.superseded.iter().copied());
    let removed = pruned.removed.iter().map(|head| head.id).chain(old.removed.iter().copied());
    PruneRecord {
        unused: BTreeMap::new(),
        superseded: superseded.filter(|id| kept.contains(id)).collect(),
        removed: removed.collect(),
    }
}

/// The checkpoints and unfinished files that killed runs have left, and that are due to go. The
/// packs of a checkpoint that may yet be resumed are added to `needed`.
fn leftovers(
    vault: &Vault,
    newest: u64,
    is_due: impl Fn(Time) -> bool,
    needed: &mut HashSet<Id>,
) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for id in vault.layout.checkpoints()? {
        let path = vault.layout.checkpoint(id);
        match (id.number > newest).then(|| vault.read_version(&path, id, Members::Drop)) {
            Some(Ok(saved)) if !is_due(saved.head.time) => {
                needed.extend(saved.packs.iter().map(|pack| pack.id));
            }
            _ => paths.push(path),
        }
    }
    let is_abandoned = |path: &PathBuf| {
        let modified = || fs::symlink_metadata(path).and_then(|file| file.modified());
        path.file_name().is_some_and(Temporary::is_name)
            && modified().is_ok_and(|it| is_due(it.into()))
    };
    paths.extend(vault.layout.files()?.into_iter().filter(is_abandoned));
    Ok(paths)
}
