//! The files that make up a vault's history: finding, reading and writing versions and records.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use super::text::{self, Members, PruneRecord};
use super::version::{Head, Id, Item, Time, Version, VersionId};
use super::{Cause, Error, Result, Vault, codecs};
use crate::OnDamage;
use crate::content::padme;

/// How a skippable frame of zstd starts. The length of what it holds follows, in four bytes.
const SKIPPABLE: [u8; 4] = 0x184d_2a50_u32.to_le_bytes();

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

impl Vault {
    /// From the lowest number to the highest.
    pub fn versions(&self) -> Result<Vec<VersionId>> {
        self.layout.versions()
    }

    /// The first lines of every version, from the oldest to the newest.
    pub fn heads(&self) -> Result<Vec<Result<Head>>> {
        Ok(self.newest_first(&self.versions()?).collect::<Vec<_>>().into_iter().rev().collect())
    }

    /// Reads heads as they are asked for. Of two with one number, the later is the newer, and one
    /// that can't be read is taken to be.
    pub(super) fn newest_first(&self, ids: &[VersionId]) -> impl Iterator<Item = Result<Head>> {
        ids.chunk_by(|a, b| a.number == b.number).rev().flat_map(|same_number| {
            let mut heads: Vec<_> = same_number.iter().map(|&id| self.head(id)).collect();
            heads.sort_by_key(|head| head.as_ref().map(|head| head.time).map_err(drop));
            heads.into_iter().rev()
        })
    }

    /// Fails rather than give another version in place of one that can't be read.
    pub fn find(&self, at: At) -> Result<VersionId> {
        let (mut ids, refuse) = (self.versions()?, |cause| Err(Error::new(self.folder(), cause)));
        match at {
            _ if ids.is_empty() => return refuse(Cause::NoVersions),
            At::Number(number) => ids.retain(|it| it.number == number),
            At::Id(id) => ids.retain(|it| it.id == id),
            At::Newest | At::Time(_) => {
                let mut doubt = None;
                for head in self.newest_first(&ids) {
                    match (head, at) {
                        (Ok(head), At::Time(time)) if head.time > time => doubt = None,
                        (Ok(head), _) => return doubt.map_or(Ok(head.id), Err),
                        (Err(error), _) => _ = doubt.get_or_insert(error),
                    }
                }
                return doubt.map_or(refuse(Cause::NoSuchVersion), Err);
            }
        }
        match ids[..] {
            [] => refuse(Cause::NoSuchVersion),
            [only] => Ok(only),
            _ => refuse(Cause::Ambiguous(ids)),
        }
    }

    pub fn head(&self, id: VersionId) -> Result<Head> {
        let path = self.layout.version(id);
        let head = self.read_text(&path, |text| text::read_head(text))?;
        check_name(&head, id, &path).map(|()| head)
    }

    /// Reads a version, for anything but making the next.
    pub fn version(&self, id: VersionId) -> Result<Version> {
        self.read_version(&self.layout.version(id), id, Members::Drop)
    }

    /// Reads a version or a checkpoint.
    pub(super) fn read_version(
        &self,
        path: &Path,
        id: VersionId,
        members: Members,
    ) -> Result<Version> {
        let version = self.read_text(path, |text| text::read_version(text, members))?;
        check_name(&version.head, id, path).map(|()| version)
    }

    pub(super) fn write_version(
        &self,
        path: &Path,
        head: &Head,
        version: &Version,
        includes: impl Fn(&Item) -> bool,
    ) -> Result<()> {
        self.write_text(path, |text| text::write_version(head, version, includes, text))
    }

    pub(super) fn read_prune_record(&self, id: Id) -> Result<PruneRecord> {
        self.read_text(&self.layout.prune_record(id), |text| PruneRecord::read(text))
    }

    pub(super) fn write_prune_record(&self, record: &PruneRecord) -> Result<()> {
        self.write_text(&self.layout.prune_record(self.new_id()?), |text| record.write(text))
    }

    fn read_text<T>(
        &self,
        path: &Path,
        parse: impl FnOnce(&mut dyn BufRead) -> Result<T, text::Error>,
    ) -> Result<T> {
        let text = codecs::decompress(self.open_file(path, OnDamage::Fail)?);
        let text = text.map_err(|error| Error::read(path, error))?;
        parse(&mut BufReader::with_capacity(64 << 10, text)).map_err(|error| match error {
            text::Error::Read(error) => match crate::Error::reading(error) {
                crate::Error::Read(error) if error.raw_os_error().is_none() => {
                    Error::damaged(path, format_args!("can't be decompressed: {error}"))
                }
                error => Error::new(path, error),
            },
            text::Error::TooNew => {
                Error::new(path, crate::Error::TooNew("its text has an unknown format".into()))
            }
            text::Error::Malformed(cause, line) => {
                Error::damaged(path, format_args!("is not valid at line {line}: {cause}"))
            }
        })
    }

    /// Writes text as plain zstd, which any release can decrypt, and hides its exact length.
    fn write_text(
        &self,
        path: &Path,
        write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> Result<()> {
        let frame = codecs::compress(|encoder| {
            let mut text = BufWriter::with_capacity(64 << 10, encoder);
            write(&mut text).and_then(|()| text.flush())
        });
        let mut bytes = frame.map_err(|error| Error::write(path, error))?;
        let unpadded = bytes.len() as u64 + 8;
        let padding = padme(unpadded) - unpadded;
        bytes.extend(SKIPPABLE.into_iter().chain((padding as u32).to_le_bytes()));
        self.write_file(path, self.with_parity(), bytes.chain(io::repeat(0).take(padding)))
    }
}

fn check_name(head: &Head, id: VersionId, path: &Path) -> Result<()> {
    match head.id {
        inside if inside == id => Ok(()),
        inside => Err(Error::damaged(path, format_args!("has been swapped: it is {inside}"))),
    }
}
