//! How the index rides in the tar.
//!
//! The archive ends with its top folder once more, and the index is a comment in that member's pax
//! header. Every tar ignores a comment, and unpacking a folder twice changes nothing. So the index
//! leaves no file behind, can't clash with one of the user's, and can't be packed again once it is
//! stale. Other tars limit the size of a header, so a long index is spread over several carriers.
//!
//! ```text
//! photos/  photos/a.jpg  photos/b.jpg  [comment] photos/  [comment] photos/  two zero blocks
//!                                      ^                            |
//!                                      '---- the stamp in the last header block
//! ```

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::header::{self, BLOCK, END_MARKER, Found, Header, Owner, Stamp, read_block};
use super::index::{Index, MAX_INDEX, TOO_MANY};
use super::source::{Source, Window};
use super::{Error, Member, Result};
use crate::ReadAt;

/// How a carrier's comment starts. The number is the version of the index.
const PREFIX: &str = "xtink-index 1 ";

/// The bytes of index in one carrier. As text they stay well under 1 MiB, which is the most that
/// libarchive and Go accept in a header.
const PART: usize = 576 << 10;

/// Appends the carrier for the part of `index` that starts at byte `from`, and returns its length.
pub(super) fn write(
    output: &mut Vec<u8>,
    top: &Member,
    owner: Owner,
    index: &Index,
    from: usize,
) -> usize {
    let rest = &index.as_bytes()[from..];
    let part = &rest[..rest.len().min(PART)];
    let mut comment = String::from(PREFIX);
    BASE64.encode_string(part, &mut comment);
    header::write(output, top, owner, Stamp::Index(index.end()), &comment);
    part.len()
}

/// An index, and the damage to the first header if that couldn't vouch for it.
pub(super) type Loaded = (Index, Option<Error>);

/// Reads the index from the end of a plaintext. One that is missing, damaged, out of place or of a
/// later version is `None`, since the members can all be found without it.
pub(super) fn load(window: &mut Window<impl ReadAt>) -> Result<Option<Loaded>> {
    let loaded = load_if_ours(window);
    window.plan(None);
    match loaded {
        Err(error) if error.is_damage() => Ok(None),
        loaded => loaded,
    }
}

/// Another program's tar may end in a file whose bytes look like carriers. No file's bytes can be
/// at the start of a tar, so it is the first header that shows whether xtink wrote this one.
fn load_if_ours(window: &mut Window<impl ReadAt>) -> Result<Option<Loaded>> {
    window.plan(Some(0));
    let first = match header::read(window, 0) {
        Ok(Found::Member(first)) if first.is_in_place() => Ok(first.member),
        // This is what `recover` leaves in place of damage.
        Ok(Found::Zeros) => Err(Error::Malformed { offset: 0, cause: "it starts with zeros" }),
        Err(damage @ Error::Damaged(_)) => Err(damage),
        Ok(_) => return Ok(None),
        Err(error) => return Err(error),
    };
    let Some(index) = read_carriers(window)? else { return Ok(None) };
    if first.as_ref().is_ok_and(|first| index.members().next().as_ref() != Some(first)) {
        return Ok(None);
    }
    Ok(Some((index, first.err())))
}

fn read_carriers(window: &mut Window<impl ReadAt>) -> Result<Option<Index>> {
    let size = window.size()?;
    let Some(last_block) = size.checked_sub(BLOCK + END_MARKER) else { return Ok(None) };
    let end = last_block + BLOCK;
    window.plan(Some(size));
    let Some(Stamp::Index(start)) = Stamp::of(&read_block(window, last_block)?) else {
        return Ok(None);
    };
    if start >= end || window.read(end, END_MARKER)?.iter().any(|&byte| byte != 0) {
        return Ok(None);
    }
    let mut parts = Parts::new(start);
    while parts.end < end {
        match header::read(window, parts.end) {
            Ok(Found::Member(carrier)) if parts.add(&carrier) => {}
            Ok(_) | Err(Error::Limit(_)) => return Ok(None),
            Err(error) => return Err(error),
        }
        // Only now is it known that this is an index, and of the version that has this limit.
        if end - start > 2 * MAX_INDEX as u64 {
            return Err(Error::Limit(TOO_MANY));
        }
    }
    Ok((parts.end == end).then(|| parts.into_index()).flatten())
}

/// An index that is being put together from its carriers.
#[derive(Debug)]
pub(super) struct Parts {
    start: u64,
    /// Where the next carrier should start.
    end: u64,
    bytes: Vec<u8>,
    /// The folder that the carriers repeat, with no place of its own.
    folder: Option<Member>,
}

impl Parts {
    pub(super) fn new(start: u64) -> Self {
        Self { start, end: start, bytes: Vec::new(), folder: None }
    }

    /// Adds the part in the next carrier, and returns whether that is what this member is.
    pub(super) fn add(&mut self, carrier: &Header) -> bool {
        let Some(text) = carrier.comment.strip_prefix(PREFIX.as_bytes()) else { return false };
        let folder = unplaced(carrier.member.clone());
        let follows = carrier.index_start() == Some(self.start)
            && carrier.member.bytes.start == self.end
            && *self.folder.get_or_insert_with(|| folder.clone()) == folder;
        self.end = carrier.member.bytes.end;
        follows && BASE64.decode_vec(text, &mut self.bytes).is_ok() && self.bytes.len() <= MAX_INDEX
    }

    pub(super) fn into_index(self) -> Option<Index> {
        let index = Index::parse(self.bytes, self.start)?;
        let repeats_the_first = index.members().next().map(unplaced) == self.folder;
        repeats_the_first.then_some(index)
    }
}

fn unplaced(member: Member) -> Member {
    Member { bytes: 0..0, ..member }
}
