//! Comparing the files of many versions with their digests, without reading any byte many times.
//!
//! Tags show that a pack is as someone with the vault's key wrote it. Digests show that the runs
//! give the files that were backed up.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::Arc;

use super::pieces::digest_of_piece;
use super::version::{Contents, Id, Run, Version};
use super::{Error, FileReader, Result, Vault, Verdict, sort_by_place};

/// Takes the versions from the newest to the oldest. A file is read whole, unless it shares bytes
/// with one that has passed. Then only its other pieces are read, and compared with its list.
pub(super) struct DigestChecker<'a> {
    vault: &'a Arc<Vault>,
    /// Whether each file has passed, under a hash of its digest and its runs.
    results: HashMap<u64, bool>,
    hashing: RandomState,
    /// The stretches of packs that are in files with lists that have passed: from each start, its end.
    passed: BTreeMap<(Id, u64), u64>,
}

impl<'a> DigestChecker<'a> {
    pub(super) fn new(vault: &'a Arc<Vault>) -> Self {
        Self {
            vault,
            results: HashMap::new(),
            hashing: RandomState::new(),
            passed: BTreeMap::new(),
        }
    }

    pub(super) fn is_bad(&self, version: &Version, contents: &Contents) -> bool {
        self.results.get(&self.key(version, contents)) == Some(&false)
    }

    /// Checks the files that haven't been, except those that are known to be lost.
    pub(super) fn check(
        &mut self,
        version: &Version,
        is_lost: impl Fn(&Contents) -> bool,
        on_read: impl Fn(u64),
        verdict: &mut Verdict,
    ) {
        let mut whole = Vec::new();
        for (index, item) in (0..).zip(&version.items) {
            let Some(contents) = item.contents().filter(|it| !is_lost(it)) else { continue };
            let key = self.key(version, contents);
            if self.results.contains_key(&key) {
                continue;
            }
            self.results.insert(key, true);
            // If its pieces fail, it may be the list that is at fault.
            if !self.has_sound_pieces(version, contents).unwrap_or(false) {
                whole.push(index);
            }
        }

        sort_by_place(version, &mut whole);
        let mut reader = FileReader::new(self.vault, version, whole.clone());
        for index in whole {
            let item = &version.items[index as usize];
            let Some(contents) = item.contents() else { continue };
            reader.start(index);
            let mut read_through = || -> Result<()> {
                while let Some((_, bytes)) = reader.next()? {
                    on_read(bytes.len() as u64);
                }
                Ok(())
            };
            let Err(error) = read_through() else {
                if version.list(contents).is_some() {
                    version.data(contents).for_each(|run| self.pass(version, run));
                }
                continue;
            };
            if error.is_damage() {
                self.results.insert(self.key(version, contents), false);
                verdict.bad_packs.extend(version.packs_of(contents).map(|i| version.packs[i].id));
                let name = version.name(item).escape_ascii();
                let path = self.vault.storage.version_path(version.head.id);
                verdict.damaged.push(Error::damaged(path, format_args!("{name}: {error}")));
            } else {
                let is_last = self.vault.storage.is_store_failure(&error);
                verdict.damaged.push(Error::at(self.vault.folder(), error));
                if is_last {
                    return;
                }
            }
        }
    }

    /// Whether a file has much in common with one that has passed, and the rest matches its list.
    fn has_sound_pieces(&mut self, version: &Version, contents: &Contents) -> Result<bool> {
        if !version.data(contents).any(|run| self.has_passed(version, Run { len: 1, ..run })) {
            return Ok(false);
        }
        let mut pieces = self.vault.pieces(version, contents)?;
        let has_list = !pieces.is_empty();
        pieces.retain(|piece| !self.has_passed(version, piece.run));
        pieces.sort_unstable_by_key(|piece| piece.run);
        let mut hasher = self.vault.hasher.clone();
        let mut bytes = Vec::new();
        for piece in pieces {
            let Run { pack, offset, len } = piece.run;
            bytes.resize(len as usize, 0);
            self.vault.read_pack(&version.packs[pack as usize], offset, &mut bytes)?;
            if digest_of_piece(&mut hasher, &bytes) != piece.digest {
                return Ok(false);
            }
            self.pass(version, piece.run);
        }
        Ok(has_list)
    }

    fn pass(&mut self, version: &Version, run: Run) {
        let end = self.passed.entry((version.packs[run.pack as usize].id, run.offset)).or_default();
        *end = run.end().max(*end);
    }

    fn has_passed(&self, version: &Version, run: Run) -> bool {
        let pack = version.packs[run.pack as usize].id;
        let before = self.passed.range((pack, 0)..=(pack, run.offset)).next_back();
        before.is_some_and(|(_, &end)| end >= run.end())
    }

    fn key(&self, version: &Version, contents: &Contents) -> u64 {
        let mut hasher = self.hashing.build_hasher();
        contents.digest.hash(&mut hasher);
        for run in version.runs(contents) {
            let pack = version.packs.get(run.pack as usize).map(|pack| pack.id);
            (pack, run.offset, run.len).hash(&mut hasher);
        }
        hasher.finish()
    }
}
