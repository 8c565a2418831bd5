//! Checking every file of a vault, and finding which files of which versions the damage touches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::digests::DigestChecker;
use super::keys::read_user_keys;
use super::layout::{self, stem};
use super::version::{Contents, Digest, Flaw, Id, Pack, Version, VersionId};
use super::{Cause, Error, Result, Vault};
use crate::layers::LayerReader;
use crate::{OnDamage, Plaintext, ReadAt, parity};

/// All that is wrong with a vault.
#[derive(Default)]
pub struct Verdict {
    pub versions: usize,
    pub packs: usize,
    /// The vault's own files that are missing, foreign, or damaged beyond their parity.
    pub damaged: Vec<Error>,
    /// Those whose parity mends all their damage.
    pub repairable: Vec<PathBuf>,
    /// The numbers of the versions that can't be read at all, or that are gone though no prune
    /// removed them.
    pub lost_versions: Vec<u64>,
    /// The user's files that can't be restored, each with the versions in which it can't.
    pub lost_files: BTreeMap<Vec<u8>, Vec<VersionId>>,
    /// The paths that the newest of the checked versions doesn't have as they really were.
    pub flaws: Vec<(Vec<u8>, Flaw)>,
    /// The other versions that have such paths.
    pub flawed_versions: Vec<VersionId>,
    /// The packs that a backup must not rely on.
    pub bad_packs: BTreeSet<Id>,
    pub sound_packs: BTreeSet<Id>,
    /// The copies and labels of key files that are missing. That costs nothing.
    pub missing_key_files: Vec<PathBuf>,
    /// The `.xtk` files with names that xtink never gives, and the key files of other generations.
    pub strays: Vec<PathBuf>,
}

impl Verdict {
    /// Fails if what seemed to be damage is a failure of the vault's store.
    fn check_store(&mut self, vault: &Vault) -> Result<()> {
        match self.damaged.iter().position(|error| vault.storage.is_store_failure(error)) {
            Some(index) => Err(self.damaged.swap_remove(index)),
            None => Ok(()),
        }
    }
}

/// Verifies a vault, or `only` what one version needs. `on_total` hears how many bytes there are
/// to read, and `on_read` of each part in turn. The caller holds the vault's lock.
pub fn verify(
    vault: &Arc<Vault>,
    only: Option<VersionId>,
    on_total: impl FnOnce(u64),
    on_read: impl Fn(u64),
) -> Result<Verdict> {
    let ids = match only {
        Some(id) => vec![id],
        None => vault.versions()?,
    };
    if ids.is_empty() {
        return Err(Error::at(vault.folder(), Cause::NoVersions));
    }
    let mut checker = Checker { vault, verdict: Verdict::default(), checked: HashSet::new() };
    checker.check_keys()?;
    let needs = checker.check_versions(&ids)?;
    if only.is_none() {
        checker.find_missing_versions(&ids, &needs.parents)?;
    }

    let sizes = needs.packs.values().map(|needed| needed.pack.file_size);
    on_total(sizes.fold(needs.newest_bytes, u64::saturating_add));
    let mut losses = HashMap::new();
    for needed in needs.packs.values() {
        if let Some(lost) = checker.check_pack(needed) {
            losses.insert(needed.pack.id, lost);
        } else {
            checker.verdict.sound_packs.insert(needed.pack.id);
        }
        checker.verdict.check_store(vault)?;
        on_read(needed.pack.file_size);
    }
    if only.is_none() {
        checker.check_other_files()?;
    }
    let mut verdict = checker.verdict;
    verdict.check_store(vault)?;
    verdict.versions = ids.len();
    verdict.packs = needs.packs.len();
    verdict.bad_packs = losses.keys().copied().collect();

    let mut digests = DigestChecker::new(vault);
    for (age, &id) in needs.readable.iter().rev().enumerate() {
        let version = vault.version(id)?;
        let is_lost = |contents: &Contents| is_touched(&version, contents, &losses);
        let on_read = |len| on_read(if age == 0 { len } else { 0 });
        digests.check(&version, is_lost, on_read, &mut verdict);
        verdict.check_store(vault)?;
        for item in &version.items {
            if item.contents().is_some_and(|it| is_lost(it) || digests.is_bad(&version, it)) {
                verdict.lost_files.entry(version.name(item).into()).or_default().insert(0, id);
            }
        }
        let flaws = version.flaws();
        if age == 0 {
            verdict.flaws = flaws;
        } else if !flaws.is_empty() {
            verdict.flawed_versions.insert(0, id);
        }
    }
    verdict.sound_packs = &verdict.sound_packs - &verdict.bad_packs;
    // If its disk has gone meanwhile, nothing that seemed to be missing is.
    vault.storage.check_still_there()?;
    Ok(verdict)
}

/// The ranges of a pack's plaintext that are lost, in order.
type LostRanges = Vec<Range<u64>>;

/// Whether any of a file's bytes are among the `losses`.
fn is_touched(version: &Version, contents: &Contents, losses: &HashMap<Id, LostRanges>) -> bool {
    version.data(contents).any(|run| {
        let Some(lost) = losses.get(&version.packs[run.pack as usize].id) else { return false };
        let next_loss = lost.get(lost.partition_point(|range| range.end <= run.offset));
        next_loss.is_some_and(|range| range.start < run.end())
    })
}

/// What the readable versions depend on.
#[derive(Default)]
struct Needs {
    parents: BTreeSet<VersionId>,
    /// From the oldest to the newest.
    readable: Vec<VersionId>,
    newest_bytes: u64,
    /// Under their IDs and salts.
    packs: BTreeMap<(Id, [u8; 32]), NeededPack>,
}

struct NeededPack {
    pack: Pack,
    /// Where the last file in it ends.
    end: u64,
}

impl Needs {
    fn add(&mut self, version: &Version) {
        let mut ends = vec![0; version.packs.len()];
        for contents in version.items.iter().filter_map(|item| item.contents()) {
            for run in version.data(contents).chain(version.list(contents)) {
                let end = &mut ends[run.pack as usize];
                *end = run.end().max(*end);
            }
        }
        for (&pack, end) in version.packs.iter().zip(ends) {
            let needed = self.packs.entry((pack.id, pack.salt)).or_insert(NeededPack { pack, end });
            needed.end = needed.end.max(end);
        }
        self.readable.push(version.head.id);
        self.newest_bytes = version.head.counts.bytes;
        self.parents.extend(version.head.parent);
    }
}

struct Checker<'a> {
    vault: &'a Vault,
    verdict: Verdict,
    checked: HashSet<PathBuf>,
}

impl Checker<'_> {
    fn check_keys(&mut self) -> Result<()> {
        let storage = &self.vault.storage;
        let keys = storage.keys_folder();
        let present = storage.list(&keys)?;
        let ready = layout::ready_file(&keys, self.vault.generation);
        if present.contains(&ready) {
            self.check_file(&ready, self.vault.open_under(&ready, u64::MAX));
        }
        for key in read_user_keys(storage)? {
            if let [Ok(first), Ok(second)] = &key.files
                && first.bytes != second.bytes
            {
                self.verdict.damaged.push(Error::damaged(&first.path, "differs from its copy"));
            }
            let copies = layout::key_files(&keys, key.name).into_iter().zip(key.files);
            let mut files: Vec<_> = copies.map(|(path, file)| (path, file.map(drop))).collect();
            files.push((layout::label_file(&keys, key.name), self.vault.label(key.name).map(drop)));
            for (path, read) in files {
                if present.contains(&path) {
                    self.check_file(&path, read);
                } else {
                    self.verdict.missing_key_files.push(path);
                }
            }
        }
        Ok(())
    }

    fn check_versions(&mut self, ids: &[VersionId]) -> Result<Needs> {
        let mut needs = Needs::default();
        let mut digests = HashMap::<VersionId, Digest>::new();
        for &id in ids {
            let storage = &self.vault.storage;
            let version = self.check_file(&storage.version_path(id), self.vault.version(id));
            self.verdict.check_store(self.vault)?;
            let Some(version) = version else {
                self.verdict.lost_versions.push(id.number);
                continue;
            };
            if let Some((parent, expected)) = version.head.parent.zip(version.head.parent_digest)
                && digests.get(&parent).is_some_and(|digest| *digest != expected)
            {
                let cause = format!("has been altered since version {} was made", id.number);
                self.verdict.damaged.push(Error::damaged(storage.version_path(parent), cause));
                self.verdict.lost_versions.push(parent.number);
            }
            digests.insert(id, version.digest);
            needs.add(&version);
        }
        Ok(needs)
    }

    fn find_missing_versions(
        &mut self,
        ids: &[VersionId],
        parents: &BTreeSet<VersionId>,
    ) -> Result<()> {
        let storage = &self.vault.storage;
        let record = self.vault.read_prune_records(&storage.prune_records()?)?;
        let mut missing = self.vault.missing_versions(ids, parents, &record)?;
        let known: Vec<_> = ids.iter().chain(&record.removed).copied().collect();
        for misnamed in storage.misnamed_versions(&known)? {
            let Some(id) = misnamed.id else { continue };
            let cause = format!("seems to be a version, whose name must be {id}.xtk");
            self.verdict.damaged.push(Error::damaged(&misnamed.path, cause));
            self.verdict.lost_versions.push(id.number);
            self.checked.insert(misnamed.path);
            missing.remove(&id.number);
        }
        for number in missing {
            let cause = format!(
                "version {number} is missing, though no prune removed it; put it back, or give it \
                 up with `xtink prune`"
            );
            self.verdict.damaged.push(Error::damaged(self.vault.folder(), cause));
            self.verdict.lost_versions.push(number);
        }
        self.verdict.lost_versions.sort_unstable();
        Ok(())
    }

    /// Returns `None` if the pack is sound.
    fn check_pack(&mut self, needed: &NeededPack) -> Option<LostRanges> {
        let path = self.vault.storage.pack_path(needed.pack.id);
        let checked = self.vault.open_pack(&needed.pack, OnDamage::Skip).and_then(|plaintext| {
            self.check_tags(plaintext, &path, needed.end).map_err(|error| Error::at(&path, error))
        });
        self.checked.insert(path);
        checked.unwrap_or_else(|error| {
            self.verdict.damaged.push(error);
            Some(lost_from(0))
        })
    }

    fn check_tags(
        &mut self,
        mut plaintext: Plaintext,
        path: &Path,
        needed_size: u64,
    ) -> crate::Result<Option<LostRanges>> {
        let report = plaintext.check_tags()?;
        let pages = plaintext.check_parity()?;
        if report.is_ok() {
            self.note_parity(path, pages);
            let size = plaintext.size().map_err(crate::Error::reading)?;
            if size >= needed_size {
                return Ok(None);
            }
            self.verdict.damaged.push(Error::damaged(path, "is shorter than a version says"));
            return Ok(Some(lost_from(size)));
        }

        let cause = if report.damaged.is_empty() { "is cut short" } else { "is damaged" };
        self.verdict.damaged.push(Error::damaged(path, cause));
        // Records that have only moved count as damaged, but a search finds their files.
        let report = plaintext.lost_after_search().ok().flatten().unwrap_or(report);
        let mut lost = LostRanges::new();
        for run in &report.damaged {
            lost.push(run.offset..run.offset.saturating_add(run.length));
        }
        if let Some(cut) = &report.cut {
            lost.extend(lost_from(cut.offset));
        }
        Ok(Some(lost))
    }

    /// Checkpoints, records and unused packs cost no file, but have to be this vault's own.
    fn check_other_files(&mut self) -> Result<()> {
        let storage = &self.vault.storage;
        let packs = storage.packs()?.into_iter().map(|id| storage.pack_path(id));
        let checkpoints = storage.checkpoints()?.into_iter().map(|id| storage.checkpoint_path(id));
        let records = storage.prune_records()?.into_iter().map(|id| storage.prune_record_path(id));
        for path in packs.chain(checkpoints).chain(records) {
            if !self.checked.contains(&path) {
                self.check_file(&path, self.vault.open_file(&path, OnDamage::Fail));
            }
        }
        let is_stray = |path: &PathBuf| {
            stem(path).is_some_and(|stem| !stem.starts_with('.')) && !self.checked.contains(path)
        };
        self.verdict.strays = storage.all_files()?.into_iter().filter(is_stray).collect();
        Ok(())
    }

    /// Notes how reading a file has gone. If it went well, its parity may still show damage.
    fn check_file<T>(&mut self, path: &Path, read: Result<T>) -> Option<T> {
        self.checked.insert(path.into());
        let value = match read {
            Ok(value) => value,
            Err(error) => {
                self.verdict.damaged.push(error);
                return None;
            }
        };
        match self.vault.storage.open(path).and_then(|file| LayerReader::new(file, true)?.check()) {
            Ok(pages) => self.note_parity(path, pages),
            Err(error) => self.verdict.damaged.push(Error::at(path, error)),
        }
        Some(value)
    }

    fn note_parity(&mut self, path: &Path, pages: Option<parity::Report>) {
        if pages.is_some_and(|pages| !pages.is_intact()) {
            self.verdict.repairable.push(path.into());
        }
    }
}

fn lost_from(offset: u64) -> LostRanges {
    let rest = offset..u64::MAX;
    vec![rest]
}
