//! Checking every file of a vault, and finding which files of which versions the damage touches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::keys::ways_in;
use super::layout::{self, stem};
use super::prune::{missing_versions, read_records};
use super::version::{Id, Pack, VersionId};
use super::{Cause, Error, Result, Vault};
use crate::layers::Peeled;
use crate::{OnDamage, Plaintext, ReadAt};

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
    /// The packs that a backup must not rely on.
    pub bad_packs: BTreeSet<Id>,
    /// What is odd, and costs nothing: key files that lack their copy or their label, and `.xtk`
    /// files with names that xtink never gives.
    pub missing_key_files: Vec<PathBuf>,
    pub strays: Vec<PathBuf>,
}

/// Verifies a vault, or `only` what one version needs. `on_total` hears how many bytes the packs
/// have, and `on_pack` of each in turn.
pub fn verify(
    vault: &Vault,
    only: Option<VersionId>,
    on_total: impl FnOnce(u64),
    on_pack: impl Fn(u64),
) -> Result<Verdict> {
    let mut checker = Checker { vault, verdict: Verdict::default(), seen: HashSet::new() };
    checker.check_ways_in()?;
    let (versions, packs) = checker.check_versions(only)?;

    on_total(packs.values().map(|(pack, _)| pack.file_size).fold(0, u64::saturating_add));
    let mut losses = HashMap::new();
    for (pack, needed) in packs.values() {
        losses.extend(checker.check_pack(pack, *needed).map(|lost| (pack.id, lost)));
        on_pack(pack.file_size);
    }
    let mut bad_packs = BTreeSet::new();
    if only.is_some() {
        bad_packs = vault.known_damage();
        packs.keys().for_each(|(id, _)| _ = bad_packs.remove(id));
    } else {
        checker.check_the_rest()?;
    }
    bad_packs.extend(losses.keys());

    let mut verdict = Verdict { packs: packs.len(), bad_packs, ..checker.verdict };
    for (id, _) in
        versions.iter().filter(|(_, packs)| packs.iter().any(|it| losses.contains_key(it)))
    {
        let version = vault.version(*id)?;
        for item in &version.items {
            let Some(contents) = item.contents() else { continue };
            let lost =
                losses.get(&version.packs[contents.pack as usize].id).map_or(&[][..], |it| it);
            let next = lost.get(lost.partition_point(|range| range.end <= contents.offset));
            if next.is_some_and(|range| range.start < contents.offset + item.stat.size) {
                verdict.lost_files.entry(version.name(item).into()).or_default().push(*id);
            }
        }
    }
    Ok(verdict)
}

/// Each readable version, and the packs that it uses.
type Uses = Vec<(VersionId, Vec<Id>)>;

/// Each pack, and where the last file in it ends.
type Needs = BTreeMap<(Id, [u8; 32]), (Pack, u64)>;

struct Checker<'a> {
    vault: &'a Vault,
    verdict: Verdict,
    /// The files that have been checked.
    seen: HashSet<PathBuf>,
}

impl Checker<'_> {
    fn check_ways_in(&mut self) -> Result<()> {
        let keys = self.vault.layout.keys();
        for way in ways_in(self.vault.folder())? {
            let (paths, label) =
                (layout::key_files(&keys, way.id), layout::label_file(&keys, way.id));
            if let [Ok(first), Ok(second)] = &way.files
                && first.bytes != second.bytes
            {
                self.verdict.damaged.push(Error::damaged(&first.path, "differs from its copy"));
            }
            let results = way.files.map(|file| file.map(drop)).into_iter();
            let results = results.chain([self.vault.label(way.id).map(drop)]);
            for (path, result) in paths.into_iter().chain([label]).zip(results) {
                match path.exists() {
                    true => _ = self.note(&path, result),
                    false => self.verdict.missing_key_files.push(path),
                }
            }
        }
        Ok(())
    }

    fn check_versions(&mut self, only: Option<VersionId>) -> Result<(Uses, Needs)> {
        let (ids, (_, record)) = (self.vault.versions()?, read_records(self.vault)?);
        let (mut uses, mut needs, mut parents) = (Uses::new(), Needs::new(), Vec::new());
        if ids.is_empty() {
            return Err(Error::new(self.vault.folder(), Cause::NoVersions));
        }
        for &id in ids.iter().filter(|&&id| only.is_none_or(|only| only == id)) {
            self.verdict.versions += 1;
            let Some(version) = self.note(&self.vault.layout.version(id), self.vault.version(id))
            else {
                self.verdict.lost_versions.push(id.number);
                continue;
            };
            parents.extend(version.head.parent);
            let mut ends = vec![0; version.packs.len()];
            for (item, contents) in version.items.iter().filter_map(|it| Some((it, it.contents()?)))
            {
                let end = &mut ends[contents.pack as usize];
                *end = (contents.offset + item.stat.size).max(*end);
            }
            for (pack, end) in version.packs.iter().zip(ends) {
                let (_, needed) = needs.entry((pack.id, pack.salt)).or_insert((*pack, 0));
                *needed = end.max(*needed);
            }
            uses.push((id, version.packs.iter().map(|pack| pack.id).collect()));
        }
        if only.is_none() {
            for number in missing_versions(self.vault, &ids, parents.into_iter(), &record) {
                let cause = format!(
                    "version {number} is missing, though no prune removed it; put it back, or \
                     give it up with `xtink prune`"
                );
                self.verdict.damaged.push(Error::damaged(self.vault.folder(), cause));
                self.verdict.lost_versions.push(number);
            }
            self.verdict.lost_versions.sort_unstable();
        }
        Ok((uses, needs))
    }

    /// Returns the ranges of its plaintext that are lost, in order, if the pack is damaged.
    fn check_pack(&mut self, pack: &Pack, needed: u64) -> Option<Vec<Range<u64>>> {
        let path = self.vault.pack_path(pack);
        self.seen.insert(path.clone());
        let opened = self.vault.open_pack(pack, OnDamage::Skip);
        let checked = opened.and_then(|plaintext| {
            self.check_tags(plaintext, &path, needed).map_err(|error| Error::new(&path, error))
        });
        checked.unwrap_or_else(|error| {
            self.verdict.damaged.push(error);
            Some(Vec::from_iter(Some(0..u64::MAX)))
        })
    }

    fn check_tags(
        &mut self,
        mut plaintext: Plaintext,
        path: &Path,
        needed: u64,
    ) -> crate::Result<Option<Vec<Range<u64>>>> {
        let report = plaintext.check_tags()?;
        let pages = plaintext.check_parity()?;
        if report.is_ok() {
            self.verdict.repairable.extend(pages.filter(|it| !it.is_intact()).map(|_| path.into()));
            let size = plaintext.size().map_err(crate::Error::reading)?;
            let cause = "is shorter than a version says";
            self.verdict.damaged.extend((size < needed).then(|| Error::damaged(path, cause)));
            return Ok((size < needed).then(|| Vec::from_iter(Some(size..u64::MAX))));
        }
        let cause = if report.damaged.is_empty() { "is cut short" } else { "is damaged" };
        // Records that have only moved count as damaged, but their files can be had.
        let report = plaintext.lost_after_search().ok().flatten().unwrap_or(report);
        self.verdict.damaged.push(Error::damaged(path, cause));
        let runs =
            report.damaged.iter().map(|run| run.offset..run.offset.saturating_add(run.length));
        Ok(Some(runs.chain(report.cut.iter().map(|cut| cut.offset..u64::MAX)).collect()))
    }

    /// Checkpoints, records and unused packs cost no file, but have to be this vault's own.
    fn check_the_rest(&mut self) -> Result<()> {
        let layout = &self.vault.layout;
        let packs = layout.packs()?.into_iter().map(|id| layout.pack(id));
        let checkpoints = layout.checkpoints()?.into_iter().map(|id| layout.checkpoint(id));
        let records = layout.prune_records()?.into_iter().map(|id| layout.prune_record(id));
        for path in packs.chain(checkpoints).chain(records) {
            if !self.seen.contains(&path) {
                self.note(&path, self.vault.open_file(&path, OnDamage::Fail));
            }
        }
        let is_stray = |path: &PathBuf| {
            stem(path).is_some_and(|stem| !stem.starts_with('.')) && !self.seen.contains(path)
        };
        self.verdict.strays = layout.files()?.into_iter().filter(is_stray).collect();
        Ok(())
    }

    /// Notes how reading a file has gone. If it went well, its parity may still show damage.
    fn note<T>(&mut self, path: &Path, read: Result<T>) -> Option<T> {
        self.seen.insert(path.into());
        let value = read.map_err(|error| self.verdict.damaged.push(error)).ok()?;
        let file = std::fs::File::open(path).map_err(crate::Error::Read);
        match file.and_then(|file| Peeled::new(file, true)?.check()) {
            Ok(pages) => self
                .verdict
                .repairable
                .extend(pages.filter(|it| !it.is_intact()).map(|_| path.into())),
            Err(error) => self.verdict.damaged.push(Error::new(path, error)),
        }
        Some(value)
    }
}
