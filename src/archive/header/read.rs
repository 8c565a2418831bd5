//! Reading the headers of one member.

use std::io;

use super::pax::PaxRecords;
use super::{
    BLOCK, Block, Header, MAX_HEADERS, Owner, Stamp, TOO_LARGE, is_header, read_block, sparse,
};
use crate::archive::source::TarSource;
use crate::archive::{Error, Kind, Member, Result};
use crate::entries::{MAX_NAME, NAME_TOO_LONG, TOO_DEEP, is_too_deep};

/// No file system holds a larger file, and offsets that stay below this can't overflow.
const MAX_OFFSET: u64 = i64::MAX as u64;

const ILL_FORMED: &str = "an extended header is not well formed";

// Tars differ on what each of these means, so a listing could hide what another tar writes.
const STACKED: &str = "an extended header is followed by another that tars read differently";
const GLOBAL: &str = "a global header sets a name or a size, which tars read differently";
const TWO_NAMES: &str = "a member has two long names, and tars differ on which counts";
const FOLDER_WITH_DATA: &str = "a file is named like a folder, and tars differ on what its data is";

/// What stands where a member might start.
pub(in crate::archive) enum AtOffset {
    Member(Box<Header>),
    /// A block of zeros, which is how a tar ends.
    Zeros,
    /// The end of the plaintext.
    Nothing,
}

/// How far a read of headers got, whether or not it worked.
#[derive(Default)]
pub(in crate::archive) struct ReadProgress {
    /// The last block that is known to belong to the member. A search for the next member starts
    /// after it, so no header is taken without its extended header, and no bytes are parsed twice.
    pub last_block: u64,
    /// The stamp of the last header that was good.
    pub stamp: Option<Stamp>,
}

/// Reads the headers that start at `start`, and none of the member's data.
pub(in crate::archive) fn read(source: &mut dyn TarSource, start: u64) -> Result<AtOffset> {
    read_noting_progress(source, start, &mut ReadProgress::default())
}

pub(in crate::archive) fn read_noting_progress(
    source: &mut dyn TarSource,
    start: u64,
    progress: &mut ReadProgress,
) -> Result<AtOffset> {
    progress.last_block = start;
    if source.bytes_at(start)?.is_empty() {
        return Ok(AtOffset::Nothing);
    }
    let (mut position, mut records) = (start, PaxRecords::default());
    let (mut long_name, mut long_target, mut has_records) = (None, None, false);
    loop {
        let malformed = |cause| Error::Malformed { offset: position, cause };
        let block = read_block(source, position)?;
        // A tar with no members may still have a label or a global header before its end.
        if block == [0; BLOCK as usize] {
            return Ok(AtOffset::Zeros);
        }
        let fields = tar::Header::from_byte_slice(&block);
        let len = is_header(&block).then(|| stored_len(fields)).flatten();
        let len = len.ok_or(malformed("what should be a header is not one"))?;
        let (flag, body) = (fields.as_old().linkflag[0], position + BLOCK);
        let next = body + len.next_multiple_of(BLOCK);
        let is_extension = b"LKxXgV".contains(&flag);
        progress.stamp = Stamp::of(&block);
        if is_extension && next - start <= MAX_HEADERS {
            progress.last_block = next;
        }
        match flag {
            b'L' | b'K' if len > MAX_NAME as u64 + 1 => return Err(Error::Limit(NAME_TOO_LONG)),
            _ if is_extension && next - start > MAX_HEADERS => {
                return Err(Error::Limit(TOO_LARGE));
            }
            b'L' if long_name.is_none() => long_name = Some(checked_name(source.read(body, len)?)?),
            b'K' if long_target.is_none() => {
                long_target = Some(checked_name(source.read(body, len)?)?);
            }
            b'x' | b'X' if !has_records => {
                records.add(&source.read(body, len)?).ok_or(malformed(ILL_FORMED))?;
                has_records = true;
            }
            _ if is_extension && (has_records || long_name.is_some() || long_target.is_some()) => {
                return Err(malformed(STACKED));
            }
            b'g' => {
                let mut global = PaxRecords::default();
                global.add(&source.read(body, len)?).ok_or(malformed(ILL_FORMED))?;
                if global.change_name_or_data() {
                    return Err(malformed(GLOBAL));
                }
            }
            // A volume's label says nothing that is needed here.
            b'V' => {}
            _ => {
                let agreed = |pax: Option<Vec<u8>>, gnu| match (pax, gnu) {
                    (Some(pax), Some(gnu)) if pax != gnu => Err(malformed(TWO_NAMES)),
                    (pax, gnu) => Ok(pax.or(gnu)),
                };
                records.path = records.sparse_name.take().or(agreed(records.path, long_name)?);
                records.link_path = agreed(records.link_path, long_target)?;
                let len = records.size.unwrap_or(len);
                let mut data = body;
                let found = describe(source, &block, records, start, &mut data, len);
                progress.last_block = data - BLOCK;
                return found;
            }
        }
        position = next;
    }
}

/// The length of the data that a header announces. Labels leave the field blank.
fn stored_len(fields: &tar::Header) -> Option<u64> {
    let is_blank = fields.as_old().size.iter().all(|byte| matches!(byte, 0 | b' '));
    if is_blank { Some(0) } else { fields.entry_size().ok().filter(|&len| len <= MAX_OFFSET) }
}

/// Builds the member that starts at `start`, given its last header block and the `len` bytes
/// of data that are said to follow at `data`. That is moved past the map of a sparse file.
fn describe(
    source: &mut dyn TarSource,
    block: &Block,
    records: PaxRecords,
    start: u64,
    data: &mut u64,
    len: u64,
) -> Result<AtOffset> {
    let fields = tar::Header::from_byte_slice(block);
    let flag = fields.as_old().linkflag[0];
    let name = checked_name(records.path.unwrap_or_else(|| fields.path_bytes().into()))?;
    if is_too_deep(&name) {
        return Err(Error::Limit(TOO_DEEP));
    }
    let kind = match flag {
        b'1' => Kind::HardLink,
        b'2' => Kind::Symlink,
        b'5' | b'D' => Kind::Folder,
        b'3' | b'4' | b'6' | b'M' | b'N' => Kind::Special,
        _ if name.ends_with(b"/") && len > 0 => {
            return Err(Error::Malformed { offset: start, cause: FOLDER_WITH_DATA });
        }
        // The oldest tars have no flag for a folder.
        _ if name.ends_with(b"/") => Kind::Folder,
        _ => Kind::File,
    };
    let target = match kind {
        Kind::HardLink | Kind::Symlink => {
            let short = || fields.link_name_bytes().unwrap_or_default().into();
            checked_name(records.link_path.unwrap_or_else(short))?
        }
        _ => Vec::new(),
    };

    // Links, devices and folders have no data, whatever their size is said to be.
    let len = if matches!(flag, b'1'..=b'6') { 0 } else { len };
    let (mut size, mut map) = match (fields.as_gnu(), records.sparse_size) {
        (Some(gnu), _) if flag == b'S' => {
            let size = gnu.real_size().map_err(|_| sparse::bad_map(start))?;
            (size, sparse::read_gnu_map(source, gnu, data)?)
        }
        (_, Some(size)) => (size, records.sparse_map),
        (_, None) => (len, vec![0, len]),
    };
    let end = data.checked_add(len).filter(|&end| end.max(size) <= MAX_OFFSET);
    let end = end.ok_or(Error::Malformed { offset: start, cause: "a size is too large" })?;
    if kind != Kind::File {
        (size, map) = (0, Vec::new());
    } else if records.has_map_in_data {
        map = sparse::read_text_map(source, data)?;
    }
    let extents = sparse::extents(&map, size, *data..end).filter(|_| *data <= end);
    let extents = extents.ok_or_else(|| sparse::bad_map(start))?;

    // A time before 1970 is stored in two's complement.
    let whole_seconds = || (fields.mtime().unwrap_or(0).cast_signed(), 0);
    let (modified, nanoseconds) = records.modified.unwrap_or_else(whole_seconds);
    let mode = fields.mode().unwrap_or(0o600) & 0o7777;
    let id = |field: io::Result<u64>| field.ok().and_then(|id| id.try_into().ok()).unwrap_or(0);
    let user = records.user.unwrap_or_else(|| id(fields.uid()));
    let group = records.group.unwrap_or_else(|| id(fields.gid()));
    let bytes = start..end.next_multiple_of(BLOCK);
    Ok(AtOffset::Member(Box::new(Header {
        member: Member { name, kind, mode, size, modified, target, bytes, ..Member::default() },
        nanoseconds,
        owner: Owner { user, group },
        extents,
        stamp: Stamp::of(block),
        comment: records.comment,
    })))
}

/// A name up to its first zero byte, which is where every tar takes it to end.
fn checked_name(mut name: Vec<u8>) -> Result<Vec<u8>> {
    name.truncate(memchr::memchr(0, &name).unwrap_or(name.len()));
    if name.len() > MAX_NAME { Err(Error::Limit(NAME_TOO_LONG)) } else { Ok(name) }
}
