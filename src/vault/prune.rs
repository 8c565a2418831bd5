//! Removing versions, and later the packs that only they used.
//!
//! Another machine may have made a backup that hasn't arrived yet, and that uses a pack which looks
//! unused here. So such a pack is only marked, and is removed by a prune a week later.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::layout::{key_files, ready_file};
use super::text::PruneRecord;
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
    /// From the oldest to the newest.
    pub kept: Vec<Head>,
    /// Those that are kept only because no version was made from them.
    pub childless: Vec<VersionId>,
    /// Those that are kept only for the last sound copy of a file, with the name of one such file.
    pub last_sound: Vec<(VersionId, Vec<u8>)>,
    pub removed: Vec<Head>,
    /// The numbers of the versions that are gone though no prune removed them.
    pub missing: BTreeSet<u64>,
    /// The files that seem to be versions under other names.
    pub misnamed: Vec<PathBuf>,
    /// The bytes of the unused packs that go.
    pub freed: u64,
    /// The bytes of those that are only marked.
    pub waiting: u64,
}

impl Pruned {
    /// If it doesn't, some packs only look unused, so none goes.
    pub fn sees_all_versions(&self) -> bool {
        self.missing.is_empty() && self.misnamed.is_empty()
    }

    /// A missing version is given up, unless it may be here under another name.
    pub fn gives_up_missing_versions(&self) -> bool {
        self.misnamed.is_empty()
    }
}

/// Prunes a vault. `choose` says which versions to keep, given all of them from oldest to newest.
/// Unless it is a dry run, the caller holds the vault's lock.
pub fn prune(
    vault: &Vault,
    options: &PruneOptions,
    choose: impl FnOnce(&[Head]) -> BTreeSet<VersionId>,
) -> Result<Pruned> {
    if options.is_immediate && vault.storage.is_in_store() {
        return Err(Error::at(vault.folder(), Cause::NeedsWait));
    }
    let heads = vault.heads()?.into_iter().collect::<Result<Vec<_>>>()?;
    // With every version lost or yet to arrive, the packs may be all that there is.
    let Some(newest) = heads.last().map(|head| head.id) else {
        return Err(Error::at(vault.folder(), Cause::NoVersions));
    };
    let old_record_ids = vault.storage.prune_records()?;
    let mut prune = Prune {
        vault,
        options,
        newest,
        old_record: vault.read_prune_records(&old_record_ids)?,
        old_record_ids,
        record: PruneRecord::default(),
        needed_packs: HashSet::new(),
        garbage: Vec::new(),
        result: Pruned::default(),
    };
    let mut keep = choose(&heads);
    keep.insert(newest);
    prune.sort_versions(heads, keep)?;
    prune.find_needed_packs()?;
    let resumable_packs = prune.sort_checkpoints()?;
    prune.find_abandoned_files()?;
    prune.sort_unused_packs(&resumable_packs)?;
    if !options.is_dry_run {
        prune.carry_out()?;
    }
    Ok(prune.result)
}

/// A prune that is being planned. Only [`carry_out`](Self::carry_out) changes the vault.
struct Prune<'a> {
    vault: &'a Vault,
    options: &'a PruneOptions,
    newest: VersionId,
    old_record_ids: Vec<Id>,
    /// What those records say together.
    old_record: PruneRecord,
    record: PruneRecord,
    /// The packs of the versions that stay.
    needed_packs: HashSet<Id>,
    /// The files to remove, other than versions and records.
    garbage: Vec<PathBuf>,
    result: Pruned,
}

impl Prune<'_> {
    /// Decides which versions stay, and records what those need to have known about the others.
    fn sort_versions(&mut self, heads: Vec<Head>, mut keep: BTreeSet<VersionId>) -> Result<()> {
        let old = &self.old_record;
        let ids: Vec<_> = heads.iter().map(|head| head.id).collect();
        let parents: BTreeSet<_> = heads.iter().filter_map(|head| head.parent).collect();
        let known: Vec<_> = ids.iter().chain(&old.removed).copied().collect();
        let misnamed = self.vault.storage.misnamed_versions(&known)?;
        self.result.misnamed = misnamed.into_iter().map(|file| file.path).collect();
        self.result.missing = self.vault.missing_versions(&ids, &parents, old)?;

        self.record.removed = old.removed.clone();
        self.record.superseded = old.superseded.clone();
        for head in &heads {
            if parents.contains(&head.id) || old.superseded.contains(&head.id) {
                continue;
            }
            if keep.insert(head.id) {
                self.result.childless.push(head.id);
            }
            if head.counts.doubtful == 0 {
                continue;
            }
            for (name, id) in self.vault.version(head.id)?.sound_copies {
                if ids.contains(&id) && keep.insert(id) {
                    self.result.last_sound.push((id, name));
                }
            }
        }
        for head in heads {
            if keep.contains(&head.id) {
                self.result.kept.push(head);
            } else {
                self.record.removed.insert(head.id);
                self.record.superseded.extend(head.parent);
                self.result.removed.push(head);
            }
        }
        self.record.superseded.retain(|id| keep.contains(id));
        if self.result.gives_up_missing_versions() {
            self.record.removed.extend(parents.difference(&keep));
        }
        Ok(())
    }

    /// Fails unless every version that stays can be read, and has all of its packs.
    fn find_needed_packs(&mut self) -> Result<()> {
        let damaged = self.vault.state()?.damaged;
        for head in &self.result.kept {
            for pack in &self.vault.version(head.id)?.packs {
                if self.needed_packs.insert(pack.id) {
                    self.vault.check_pack(pack, &damaged)?;
                }
            }
        }
        Ok(())
    }

    /// Drops the checkpoints that no backup will go on from, and returns the packs of the others.
    fn sort_checkpoints(&mut self) -> Result<HashSet<Id>> {
        let mut resumable_packs = HashSet::new();
        for id in self.vault.storage.checkpoints()? {
            if id.number > self.newest.number {
                match self.vault.checkpoint(id) {
                    Ok(checkpoint) if !self.is_due(checkpoint.head.time) => {
                        resumable_packs.extend(checkpoint.packs.iter().map(|pack| pack.id));
                        continue;
                    }
                    Err(error) if !error.is_damage() => return Err(error),
                    _ => {}
                }
            }
            self.garbage.push(self.vault.storage.checkpoint_path(id));
        }
        Ok(resumable_packs)
    }

    /// Finds the unfinished files that killed runs have left, and that are due to go.
    fn find_abandoned_files(&mut self) -> Result<()> {
        let storage = &self.vault.storage;
        for path in storage.all_files()? {
            if path.file_name().is_some_and(Temporary::is_name)
                && storage.info(&path).is_ok_and(|file| self.is_due(file.modified))
            {
                self.garbage.push(path);
            }
        }
        Ok(())
    }

    /// Decides which unused packs go, and marks the others.
    fn sort_unused_packs(&mut self, resumable_packs: &HashSet<Id>) -> Result<()> {
        let storage = &self.vault.storage;
        let mut just_released = HashSet::new();
        for head in &self.result.removed {
            just_released.extend(self.vault.version(head.id)?.packs.iter().map(|pack| pack.id));
        }
        // A mark from a clock that is slow would be due at once for the next prune. So a new mark
        // is no older than any version, or than its pack.
        let now = self.result.kept.iter().map(|head| head.time).fold(self.options.time, Time::max);

        for id in storage.packs()? {
            if self.needed_packs.contains(&id) || resumable_packs.contains(&id) {
                continue;
            }
            let path = storage.pack_path(id);
            let file = storage.info(&path).map_err(|error| Error::at(&path, error))?;
            let keeps_mark = self.result.sees_all_versions() && !just_released.contains(&id);
            let unused_since = match self.old_record.unused.get(&id) {
                Some(&mark) if keeps_mark => mark,
                _ => now.max(file.modified),
            };
            if self.is_due(unused_since) {
                self.result.freed += file.size;
                self.garbage.push(path);
            } else {
                self.result.waiting += file.size;
                self.record.unused.insert(id, unused_since);
            }
        }
        Ok(())
    }

    /// Whether something that has been unused since then may go.
    fn is_due(&self, since: Time) -> bool {
        let has_waited = self.options.time.seconds_since(since) >= GRACE_SECONDS;
        self.result.sees_all_versions() && (self.options.is_immediate || has_waited)
    }

    fn carry_out(&self) -> Result<()> {
        let storage = &self.vault.storage;
        if !self.result.removed.is_empty() || !self.garbage.is_empty() {
            storage.flush_existing(&self.kept_files()?)?;
        }

        // The record comes first, so that no kept version is left looking childless. But a full
        // disk must not stop the one command that makes room, so it is tried again afterwards.
        let replaces_record = self.record != self.old_record || self.old_record_ids.len() > 1;
        let mut needs_record = replaces_record && self.record != PruneRecord::default();
        if needs_record && self.vault.write_prune_record(&self.record).is_ok() {
            needs_record = false;
        }
        for head in &self.result.removed {
            storage.remove(&storage.version_path(head.id))?;
        }
        storage.flush_folders()?;
        for path in &self.garbage {
            storage.remove(path)?;
        }
        if needs_record {
            self.vault.write_prune_record(&self.record)?;
        }
        if replaces_record {
            for &id in &self.old_record_ids {
                storage.remove(&storage.prune_record_path(id))?;
            }
        }
        if self.result.gives_up_missing_versions() {
            self.vault.forget_lost_versions(self.newest.number)?;
        }
        storage.flush_folders()
    }

    /// All that it takes to restore the versions that stay.
    fn kept_files(&self) -> Result<Vec<PathBuf>> {
        let storage = &self.vault.storage;
        let keys = storage.keys_folder();
        let mut key_paths = vec![ready_file(&keys, self.vault.generation)];
        key_paths.extend(storage.key_names()?.into_iter().flat_map(|name| key_files(&keys, name)));
        let mut files = storage.list(&keys)?;
        files.retain(|path| key_paths.contains(path));
        files.extend(self.result.kept.iter().map(|head| storage.version_path(head.id)));
        files.extend(self.needed_packs.iter().map(|&id| storage.pack_path(id)));
        Ok(files)
    }
}
