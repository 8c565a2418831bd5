//! The files that make up a vault's history: finding, reading and writing versions and records.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::codecs::Hasher;
use super::storage::Storage;
use super::text::{self, Kind, PruneRecord};
use super::version::{Counts, Digest, Head, Id, Item, Time, Version, VersionId};
use super::{Cause, Error, Result, Vault, codecs};
use crate::frames::padme;
use crate::{OnDamage, Plaintext};

/// How a skippable frame of zstd starts. The length of what it holds follows, in four bytes.
const SKIPPABLE: [u8; 4] = 0x184d_2a50_u32.to_le_bytes();

/// Room for millions of unused packs and removed versions.
const MAX_PRUNE_RECORD: u64 = 256 << 20;

const TEXT_BUFFER: usize = 64 << 10;

/// Which version is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum At {
    #[default]
    Newest,
    Number(u64),
    Id(Id),
    /// The newest that was begun by then.
    Time(Time),
}

/// How many versions a vault has, which takes no key to see.
pub fn count_versions(folder: &Path) -> Result<usize> {
    Ok(Storage::new(folder, false).versions()?.len())
}

impl Vault {
    /// From the lowest number to the highest.
    pub fn versions(&self) -> Result<Vec<VersionId>> {
        self.storage.versions()
    }

    /// The first lines of every version, from the oldest to the newest.
    pub fn heads(&self) -> Result<Vec<Result<Head>>> {
        let mut heads: Vec<_> = self.newest_first(&self.versions()?).collect();
        heads.reverse();
        Ok(heads)
    }

    /// Reads heads as they are asked for. Of two with one number, the one that began later is the
    /// newer. One that can't be read counts as the newer.
    pub(super) fn newest_first(&self, ids: &[VersionId]) -> impl Iterator<Item = Result<Head>> {
        ids.chunk_by(|a, b| a.number == b.number).rev().flat_map(|same_number| {
            let mut heads: Vec<_> = same_number.iter().map(|&id| self.head(id)).collect();
            heads.sort_by_key(|head| head.as_ref().map(|head| head.time).map_err(drop));
            heads.into_iter().rev()
        })
    }

    /// Fails rather than give another version in place of one that is missing or can't be read.
    pub fn find(&self, at: At) -> Result<VersionId> {
        if at == At::Newest {
            self.check_has_newest()?;
        }
        let mut ids = self.versions()?;
        if ids.is_empty() {
            return Err(Error::at(self.folder(), Cause::NoVersions));
        }
        match at {
            At::Newest => return self.find_newest(&ids, None),
            At::Time(time) => return self.find_newest(&ids, Some(time)),
            At::Number(number) => ids.retain(|version| version.number == number),
            At::Id(id) => ids.retain(|version| version.id == id),
        }
        match ids[..] {
            [] => Err(Error::at(self.folder(), Cause::NoSuchVersion)),
            [only] => Ok(only),
            _ => Err(Error::at(self.folder(), Cause::Ambiguous(ids))),
        }
    }

    fn find_newest(&self, ids: &[VersionId], begun_by: Option<Time>) -> Result<VersionId> {
        // A version that can't be read may be the wanted one, unless an older one is too late.
        let mut unreadable = None;
        for head in self.newest_first(ids) {
            match head {
                Ok(head) if begun_by.is_some_and(|time| head.time > time) => unreadable = None,
                Ok(head) => return unreadable.map_or(Ok(head.id), Err),
                Err(error) => unreadable = unreadable.or(Some(error)),
            }
        }
        Err(unreadable.unwrap_or_else(|| Error::at(self.folder(), Cause::NoSuchVersion)))
    }

    /// Fails if the vault is known to have had a newer version than those that it has.
    pub fn check_has_newest(&self) -> Result<()> {
        // A backup writes its version before its state, so this order never misses a new one.
        let seen = self.state()?.newest;
        let ids = self.versions()?;
        let newest = ids.last().map_or(0, |id| id.number);
        for misnamed in self.storage.misnamed_versions(&ids)? {
            if let Some(id) = misnamed.id.filter(|id| id.number >= newest) {
                let cause = format!("seems to be the newest version, whose name must be {id}.xtk");
                return Err(Error::damaged(misnamed.path, cause));
            }
        }
        if newest < seen {
            let cause = format!(
                "has gone back in time: it has had a version {seen}, and its newest is now \
                 {newest}; it may be an old copy, or not have arrived in full"
            );
            return Err(Error::damaged(self.folder(), cause));
        }
        Ok(())
    }

    /// The number for a new version: one that no other is known to have had.
    pub(super) fn next_number(&self, ids: &[VersionId]) -> Result<u64> {
        let misnamed = self.storage.misnamed_versions(ids)?;
        let misnamed = misnamed.iter().filter_map(|file| file.id.as_ref());
        let numbers = ids.iter().chain(misnamed).map(|id| id.number);
        let highest = numbers.fold(self.state()?.highest, u64::max);
        if highest >= VersionId::MAX_NUMBER {
            let cause = "has a version with the highest number there is";
            return Err(Error::damaged(self.folder(), cause));
        }
        Ok(highest + 1)
    }

    /// The numbers of the versions that are neither among `ids` nor removed by a prune, though they
    /// were there: they are among the `parents`, or this user has seen them.
    pub(super) fn missing_versions(
        &self,
        ids: &[VersionId],
        parents: &BTreeSet<VersionId>,
        record: &PruneRecord,
    ) -> Result<BTreeSet<u64>> {
        let state = self.state()?;
        let mut missing = state.lost;
        let known: BTreeSet<_> = ids.iter().chain(&record.removed).copied().collect();
        for id in &known {
            missing.remove(&id.number);
        }
        if ids.last().is_some_and(|newest| newest.number < state.newest) {
            missing.insert(state.newest);
        }
        missing.extend(parents.difference(&known).map(|id| id.number));
        Ok(missing)
    }

    pub fn head(&self, id: VersionId) -> Result<Head> {
        let path = self.storage.version_path(id);
        let plaintext = self.open_under(&path, id.number)?;
        let head = self.parse_text(plaintext, &path, |text| text::read_head(text))?.0;
        check_id(&head, id, &path)?;
        Ok(head)
    }

    pub fn version(&self, id: VersionId) -> Result<Version> {
        let version = self.read_entries(Kind::Version, id)?;
        // In format 1, nothing else shows that a checkpoint has been moved here.
        let totals = |it: Counts| (it.files, it.bytes, it.stale, it.doubtful, it.missing);
        if totals(version.head.counts) != totals(version.count_files()) {
            let cause = "is not a whole version: its counts disagree with its entries";
            return Err(Error::damaged(self.storage.version_path(id), cause));
        }
        Ok(version)
    }

    pub(super) fn checkpoint(&self, id: VersionId) -> Result<Version> {
        self.read_entries(Kind::Checkpoint, id)
    }

    fn path_of(&self, kind: Kind, id: VersionId) -> PathBuf {
        match kind {
            Kind::Version => self.storage.version_path(id),
            Kind::Checkpoint => self.storage.checkpoint_path(id),
        }
    }

    fn read_entries(&self, kind: Kind, id: VersionId) -> Result<Version> {
        let path = self.path_of(kind, id);
        let plaintext = self.open_under(&path, id.number)?;
        let parse = |text: &mut dyn BufRead| text::read_version(text, kind);
        let (mut version, digest) = self.parse_text(plaintext, &path, parse)?;
        check_id(&version.head, id, &path)?;
        version.digest = digest;
        Ok(version)
    }

    /// Writes a version or a checkpoint, with the items that it `includes`.
    pub(super) fn write_version(
        &self,
        kind: Kind,
        head: &Head,
        version: &Version,
        includes: impl Fn(&Item) -> bool,
    ) -> Result<()> {
        self.check_keys_are_current()?;
        let path = self.path_of(kind, head.id);
        self.write_text(&path, |text| text::write_version(kind, head, version, includes, text))
    }

    /// What these records say together. There are several when copies of a vault have been merged.
    pub(super) fn read_prune_records(&self, ids: &[Id]) -> Result<PruneRecord> {
        let mut records = Vec::new();
        for &id in ids {
            records.push(match self.read_prune_record(id) {
                Ok(record) => record,
                // Without a record, versions and packs are only kept for longer.
                Err(error) if error.is_damage() => PruneRecord::default(),
                Err(error) => return Err(error),
            });
        }
        Ok(records.into_iter().reduce(PruneRecord::merge).unwrap_or_default())
    }

    fn read_prune_record(&self, id: Id) -> Result<PruneRecord> {
        let path = self.storage.prune_record_path(id);
        // Parity takes a failed read for damage, and a damaged record is replaced. So all of the
        // file is read first.
        let bytes = self.storage.read(&path, MAX_PRUNE_RECORD);
        let bytes = bytes.map_err(|error| Error::of_file(&path, error))?;
        let plaintext = self.decrypt(bytes.into(), &path, OnDamage::Fail, self.keys.keyring(0))?;
        Ok(self.parse_text(plaintext, &path, |text| PruneRecord::read(text))?.0)
    }

    pub(super) fn write_prune_record(&self, record: &PruneRecord) -> Result<()> {
        let path = self.storage.prune_record_path(self.new_id()?);
        self.write_text(&path, |text| record.write(text))
    }

    /// Writes text as plain zstd, which any release can decrypt, and hides its exact length.
    fn write_text(
        &self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> Result<()> {
        let frame = codecs::compress(|encoder| {
            let mut text = BufWriter::with_capacity(TEXT_BUFFER, encoder);
            write(&mut text)?;
            text.flush()
        });
        let mut bytes = frame.map_err(|error| Error::write(path, error))?;
        bytes.extend(SKIPPABLE);
        let unpadded = (bytes.len() + size_of::<u32>()) as u64;
        let padding = padme(unpadded) - unpadded;
        bytes.extend((padding as u32).to_le_bytes());
        self.write_file(path, &self.locks, bytes.chain(io::repeat(0).take(padding)))
    }

    /// Also returns the digest of the text, if `parse` reads all of it.
    fn parse_text<T>(
        &self,
        plaintext: Plaintext,
        path: &Path,
        parse: impl FnOnce(&mut dyn BufRead) -> Result<T, text::Error>,
    ) -> Result<(T, Digest)> {
        let mut file = Watched { input: plaintext, has_failed: false };
        let input = codecs::decompress(BufReader::new(&mut file));
        let input = input.map_err(|error| Error::read(path, error))?;
        let mut hasher = self.hasher.clone();
        let parsed = parse(&mut BufReader::with_capacity(TEXT_BUFFER, Hashed(input, &mut hasher)));
        match parsed {
            Ok(value) => Ok((value, hasher.finish())),
            Err(text::Error::Read(error)) if file.has_failed => Err(Error::read(path, error)),
            Err(text::Error::Read(error)) => {
                Err(Error::damaged(path, format_args!("can't be decompressed: {error}")))
            }
            Err(text::Error::TooNew) => {
                Err(Error::at(path, Error::TooNew("its text has an unknown format".into())))
            }
            Err(text::Error::Malformed(cause, line)) => {
                Err(Error::damaged(path, format_args!("is not valid at line {line}: {cause}")))
            }
        }
    }
}

/// Tells a failure to read a file from one of zstd's own, which is damage.
struct Watched<R> {
    input: R,
    has_failed: bool,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect_err(|_| self.has_failed = true)
    }
}

struct Hashed<'a, R>(R, &'a mut Hasher);

impl<R: Read> Read for Hashed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        self.1.update(&buffer[..len]);
        Ok(len)
    }
}

/// Refuses a version that is in the file of another.
fn check_id(head: &Head, id: VersionId, path: &Path) -> Result<()> {
    if head.id != id {
        return Err(Error::damaged(path, format_args!("has been swapped: it is {}", head.id)));
    }
    Ok(())
}
