//! Reading the headers of one member.

use std::io;
use std::sync::Arc;

use super::pax::PaxRecords;
use super::{BLOCK, Block, Header, MAX_HEADERS, Stamp, TOO_LARGE, is_header, read_block, sparse};
use crate::archive::source::TarSource;
use crate::entries::{
    Entry, Error, Kind, MAX_NAME, NAME_TOO_LONG, Owner, Result, TOO_DEEP, is_too_deep,
};

/// No file system holds a larger file, and offsets that stay below this can't overflow.
const MAX_OFFSET: u64 = i64::MAX as u64;

/// The flags of the headers that aren't members: GNU's long name and long target, pax records for
/// the next member (in two spellings), pax records for all members, and a volume's label.
const EXTENSION_FLAGS: &[u8] = b"LKxXgV";

const NOT_A_HEADER: &str = "what should be a header is not one";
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

/// What the extended headers before a member have said.
#[derive(Default)]
struct Extensions {
    records: Option<PaxRecords>,
    long_name: Option<Vec<u8>>,
    long_target: Option<Vec<u8>>,
}

impl Extensions {
    /// Takes in the extended header at `offset`.
    fn add(&mut self, flag: u8, body: Vec<u8>, offset: u64) -> Result<()> {
        let malformed = |cause| Error::MalformedTar { offset, cause };
        let is_first =
            self.records.is_none() && self.long_name.is_none() && self.long_target.is_none();
        match flag {
            b'L' if self.long_name.is_none() => self.long_name = Some(checked_name(body)?),
            b'K' if self.long_target.is_none() => self.long_target = Some(checked_name(body)?),
            b'x' | b'X' if self.records.is_none() => {
                self.records = Some(PaxRecords::parse(&body).ok_or(malformed(ILL_FORMED))?);
            }
            b'g' if is_first => {
                let global = PaxRecords::parse(&body).ok_or(malformed(ILL_FORMED))?;
                if global.change_name_or_data() {
                    return Err(malformed(GLOBAL));
                }
            }
            // A volume's label says nothing that is needed here.
            b'V' if is_first => {}
            _ => return Err(malformed(STACKED)),
        }
        Ok(())
    }

    /// All of it as pax records, for the member whose own header is at `offset`.
    fn into_records(self, offset: u64) -> Result<PaxRecords> {
        let agreed = |pax: Option<Vec<u8>>, gnu| match (pax, gnu) {
            (Some(pax), Some(gnu)) if pax != gnu => {
                Err(Error::MalformedTar { offset, cause: TWO_NAMES })
            }
            (pax, gnu) => Ok(pax.or(gnu)),
        };
        let mut records = self.records.unwrap_or_default();
        let path = agreed(records.path, self.long_name)?;
        records.path = records.sparse_name.take().or(path);
        records.link_path = agreed(records.link_path, self.long_target)?;
        Ok(records)
    }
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
    let mut extensions = Extensions::default();
    let mut position = start;
    loop {
        let block = read_block(source, position)?;
        // A tar with no members may still have a label or a global header before its end.
        if block == [0; BLOCK as usize] {
            return Ok(AtOffset::Zeros);
        }
        let Some(len) = stored_len(&block) else {
            return Err(Error::MalformedTar { offset: position, cause: NOT_A_HEADER });
        };
        progress.stamp = Stamp::of(&block);
        let flag = tar::Header::from_byte_slice(&block).as_old().linkflag[0];
        let mut body = position + BLOCK;
        if !EXTENSION_FLAGS.contains(&flag) {
            let records = extensions.into_records(position)?;
            let header = describe(source, &block, records, start, &mut body, len);
            progress.last_block = body - BLOCK;
            return Ok(AtOffset::Member(Box::new(header?)));
        }

        let next = body + len.next_multiple_of(BLOCK);
        if matches!(flag, b'L' | b'K') && len > MAX_NAME as u64 + 1 {
            return Err(Error::Limit(NAME_TOO_LONG));
        }
        if next - start > MAX_HEADERS {
            return Err(Error::Limit(TOO_LARGE));
        }
        progress.last_block = next;
        extensions.add(flag, source.read(body, len)?, position)?;
        position = next;
    }
}

/// The length of the data that a block announces, if it is a header. Labels leave the field blank.
fn stored_len(block: &Block) -> Option<u64> {
    if !is_header(block) {
        return None;
    }
    let fields = tar::Header::from_byte_slice(block);
    if fields.as_old().size.iter().all(|byte| matches!(byte, 0 | b' ')) {
        return Some(0);
    }
    fields.entry_size().ok().filter(|&len| len <= MAX_OFFSET)
}

/// Builds the member that starts at `start`, from its last header block. That says that `len` bytes
/// follow at `data`, which this moves past the map of a sparse file.
fn describe(
    source: &mut dyn TarSource,
    block: &Block,
    mut records: PaxRecords,
    start: u64,
    data: &mut u64,
    len: u64,
) -> Result<Header> {
    let malformed = |cause| Error::MalformedTar { offset: start, cause };
    let fields = tar::Header::from_byte_slice(block);
    let flag = fields.as_old().linkflag[0];
    // Links, devices and folders have no data, whatever their size is said to be.
    let len = if matches!(flag, b'1'..=b'6') { 0 } else { records.size.unwrap_or(len) };
    let mut member = entry_without_size(fields, &mut records)?;
    if member.kind == Kind::File && member.name.ends_with(b"/") {
        if len > 0 {
            return Err(malformed(FOLDER_WITH_DATA));
        }
        // The oldest tars have no flag for a folder.
        member.kind = Kind::Folder;
    }

    let size;
    let mut map;
    if let (b'S', Some(gnu)) = (flag, fields.as_gnu()) {
        size = gnu.real_size().map_err(|_| sparse::bad_map(start))?;
        map = sparse::read_gnu_map(source, gnu, data)?;
    } else if let Some(sparse_size) = records.sparse_size {
        size = sparse_size;
        map = records.sparse_map;
    } else {
        size = len;
        map = vec![0, len];
    }
    let end = data.saturating_add(len);
    if end.max(size) > MAX_OFFSET {
        return Err(malformed("a size is too large"));
    }
    member.bytes = start..end.next_multiple_of(BLOCK);

    let mut extents = Vec::new();
    if member.kind == Kind::File {
        if records.has_map_in_data {
            map = sparse::read_text_map(source, data)?;
        }
        member.size = size;
        extents = sparse::extents(&map, size, *data..end).ok_or(sparse::bad_map(start))?;
    }
    Ok(Header { member, extents, stamp: Stamp::of(block), comment: records.comment })
}

/// What a header block says about a member, where the records don't override it.
fn entry_without_size(fields: &tar::Header, records: &mut PaxRecords) -> Result<Entry> {
    let name = checked_name(records.path.take().unwrap_or_else(|| fields.path_bytes().into()))?;
    if is_too_deep(&name) {
        return Err(Error::Limit(TOO_DEEP));
    }
    let kind = match fields.as_old().linkflag[0] {
        b'1' => Kind::HardLink,
        b'2' => Kind::Symlink,
        b'5' | b'D' => Kind::Folder,
        b'3' | b'4' | b'6' | b'M' | b'N' => Kind::Special,
        _ => Kind::File,
    };
    let mut entry = Entry { name, kind, ..Entry::default() };
    if matches!(kind, Kind::HardLink | Kind::Symlink) {
        let short = || fields.link_name_bytes().unwrap_or_default().into();
        entry.target = checked_name(records.link_path.take().unwrap_or_else(short))?;
    }

    // A time before 1970 is stored in two's complement.
    let whole_seconds = fields.mtime().unwrap_or(0).cast_signed();
    (entry.modified, entry.nanoseconds) = records.modified.unwrap_or((whole_seconds, 0));
    entry.mode = fields.mode().unwrap_or(0o600) & 0o7777;
    // An owner that can't be read stays unknown. To take it for root could make a set-ID file root's.
    let id = |field: io::Result<u64>| u32::try_from(field.ok()?).ok();
    let user = records.user.or_else(|| id(fields.uid()));
    let group = records.group.or_else(|| id(fields.gid()));
    entry.owner = user.zip(group).map(|(user, group)| Owner { user, group });
    if !records.attributes.is_empty() {
        entry.attributes = Some(Arc::new(std::mem::take(&mut records.attributes)));
    }
    Ok(entry)
}

/// A name up to its first zero byte, which is where every tar takes it to end.
fn checked_name(mut name: Vec<u8>) -> Result<Vec<u8>> {
    name.truncate(memchr::memchr(0, &name).unwrap_or(name.len()));
    if name.len() > MAX_NAME { Err(Error::Limit(NAME_TOO_LONG)) } else { Ok(name) }
}
