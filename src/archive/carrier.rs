//! How the index is stored in the tar.
//!
//! The archive ends with its top folder once more, and the index is a comment in that member's pax
//! header. Every tar ignores a comment, and unpacking a folder twice changes nothing. So the index
//! leaves no file behind, can't clash with one of the user's, and can't be packed again once it is
//! stale. Other tars limit the size of a header, so a long index is spread over several such
//! members, called *carriers*.
//!
//! ```text
//! photos/  photos/a.jpg  photos/b.jpg  [comment] photos/  [comment] photos/  two zero blocks
//!                                      ^                            |
//!                                      '---- the stamp in the last header block
//! ```

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::header::{self, AtOffset, BLOCK, END_MARKER, Extras, Header, Stamp, read_block};
use super::index::{Index, MAX_INDEX, TOO_MANY, describes, looks_the_same};
use super::source::{SeekableSource, TarSource};
use crate::ReadAt;
use crate::entries::{Entry, Error, Result};

/// How a carrier's comment starts. The number is the version of the index.
const PREFIX: &str = "xtink-index 1 ";

/// The bytes of index in one carrier. As text they stay well under 1 MiB, which is the most that
/// libarchive and Go accept in a header.
const PART: usize = 576 << 10;

/// Appends the carrier for the part of `index` that starts at byte `from`, and returns its length.
pub(super) fn write(output: &mut Vec<u8>, top: &Entry, index: &Index, from: usize) -> usize {
    let rest = &index.as_bytes()[from..];
    let part = &rest[..rest.len().min(PART)];
    let mut comment = String::from(PREFIX);
    BASE64.encode_string(part, &mut comment);
    write_carrier(output, top, index.end(), &[&comment]);
    part.len()
}

/// The length of a carrier with nothing in it.
pub(super) fn least_len(top: &Entry) -> u64 {
    let mut carrier = Vec::new();
    write_carrier(&mut carrier, top, 0, &[PREFIX]);
    carrier.len() as u64
}

/// Appends a carrier with no index in it, towards `left` bytes of padding, and returns its length.
/// `left` is whole blocks, and at least [`least_len`]. So is what remains, unless nothing does.
pub(super) fn write_padding(output: &mut Vec<u8>, top: &Entry, index: &Index, left: u64) -> u64 {
    let least = least_len(top);
    let filler_len = if left >= PART as u64 + 2 * least { PART } else { (left - least) as usize };
    if filler_len == 0 {
        write_carrier(output, top, index.end(), &[PREFIX]);
    } else {
        // The filler is a comment too, which the one after it overrides.
        let spaces = " ".repeat(filler_len - format!("{filler_len} comment=\n").len());
        write_carrier(output, top, index.end(), &[&spaces, PREFIX]);
    }
    least + filler_len as u64
}

fn write_carrier(output: &mut Vec<u8>, top: &Entry, index_start: u64, comments: &[&str]) {
    let stamp = Some(Stamp::Index(index_start));
    header::write(output, top, Extras { stamp, comments, sparse_runs: None });
}

/// An index, and the damage to the first header if that couldn't be checked against it.
pub(super) type LoadedIndex = (Index, Option<Error>);

/// Reads the index from the end of a plaintext. One that is missing, damaged, out of place or of a
/// later version is `None`, since the members can all be found without it.
pub(super) fn load(source: &mut SeekableSource<impl ReadAt>) -> Result<Option<LoadedIndex>> {
    let loaded = load_if_ours(source);
    source.expect_reads_to(None);
    match loaded {
        Err(error) if error.is_local_damage() => Ok(None),
        loaded => loaded,
    }
}

/// Another program's tar may end in a file whose bytes look like carriers. No file's bytes can be
/// at the start of a tar, so it is the first header that shows whether xtink wrote this one.
fn load_if_ours(source: &mut SeekableSource<impl ReadAt>) -> Result<Option<LoadedIndex>> {
    source.expect_reads_to(Some(0));
    let first = match header::read(source, 0) {
        Ok(AtOffset::Member(first)) if first.is_in_place() => Ok(first.member),
        // This is what `recover` leaves in place of damage.
        Ok(AtOffset::Zeros) => {
            Err(Error::MalformedTar { offset: 0, cause: "it starts with zeros" })
        }
        Err(damage @ Error::Damaged(_)) => Err(damage),
        Ok(_) => return Ok(None),
        Err(error) => return Err(error),
    };
    let Some(index) = read_carriers(source)? else { return Ok(None) };
    let first_listed = index.members().next().unwrap_or_default();
    match first {
        Ok(first) if !describes(&first_listed, &first) => Ok(None),
        first => Ok(Some((index, first.err()))),
    }
}

fn read_carriers(source: &mut SeekableSource<impl ReadAt>) -> Result<Option<Index>> {
    let size = source.size()?;
    let Some(last_block) = size.checked_sub(BLOCK + END_MARKER) else { return Ok(None) };
    let end = last_block + BLOCK;
    source.expect_reads_to(Some(size));
    let Some(Stamp::Index(start)) = Stamp::of(&read_block(source, last_block)?) else {
        return Ok(None);
    };
    if start >= end || source.read(end, END_MARKER)?.iter().any(|&byte| byte != 0) {
        return Ok(None);
    }
    let mut parts = IndexParts::new(start);
    while parts.end < end {
        match header::read(source, parts.end) {
            Ok(AtOffset::Member(carrier)) if parts.add(&carrier) => {}
            Ok(_) | Err(Error::Limit(_)) => return Ok(None),
            Err(error) => return Err(error),
        }
        // Only now is it known that this is an index, and of the version that has this limit.
        if end - start > 2 * MAX_INDEX as u64 {
            return Err(Error::Limit(TOO_MANY));
        }
    }
    if parts.end == end { Ok(parts.into_index()) } else { Ok(None) }
}

/// An index that is being put together from its carriers.
#[derive(Debug)]
pub(super) struct IndexParts {
    start: u64,
    /// Where the next carrier should start.
    end: u64,
    bytes: Vec<u8>,
    /// The folder that the carriers repeat.
    folder: Option<Entry>,
}

impl IndexParts {
    pub(super) fn new(start: u64) -> Self {
        Self { start, end: start, bytes: Vec::new(), folder: None }
    }

    /// Adds the part in the next carrier, and returns whether that is what this member is.
    pub(super) fn add(&mut self, carrier: &Header) -> bool {
        let Some(text) = carrier.comment.strip_prefix(PREFIX.as_bytes()) else { return false };
        let folder = self.folder.get_or_insert_with(|| carrier.member.clone());
        let follows = carrier.index_start() == Some(self.start)
            && carrier.member.bytes.start == self.end
            && looks_the_same(folder, &carrier.member);
        self.end = carrier.member.bytes.end;
        follows && BASE64.decode_vec(text, &mut self.bytes).is_ok() && self.bytes.len() <= MAX_INDEX
    }

    pub(super) fn into_index(self) -> Option<Index> {
        let index = Index::parse(self.bytes, self.start)?;
        let first = index.members().next()?;
        if looks_the_same(&first, &self.folder?) { Some(index) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use super::*;
    use crate::archive::{Archive, Packer};

    /// A tar with 3 GiB of zeros before its last three blocks.
    struct Stretched(Vec<u8>);

    const ZEROS: u64 = 3 << 30;

    impl ReadAt for Stretched {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            let tail = self.0.len() as u64 - BLOCK - END_MARKER;
            self.0.read_at(buffer, if offset < tail + ZEROS { offset } else { offset - ZEROS })
        }

        fn size(&self) -> io::Result<u64> {
            Ok(self.0.len() as u64 + ZEROS)
        }
    }

    #[test]
    fn the_limit_on_an_index_applies_only_to_one_of_this_version() {
        let folder = tempfile::tempdir().unwrap();
        let mut tar = Vec::new();
        Packer::new(&folder).unwrap().read_to_end(&mut tar).unwrap();
        assert!(matches!(Archive::open(Stretched(tar.clone())), Err(Error::Limit(_))));

        let prefix = memchr::memmem::find(&tar, PREFIX.as_bytes()).unwrap();
        tar[prefix..][..PREFIX.len()].copy_from_slice(b"xtink-index 2 ");
        assert_eq!(Archive::open(Stretched(tar)).unwrap().catalog.members().count(), 1);
    }
}
