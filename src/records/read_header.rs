//! Reading a header, and searching for one that is damaged or has other bytes before it.

use std::io::Read;
use std::ops::Range;

use crate::format::{FIXED, Header, SlotKind, has_converted_line_ends};
use crate::read_at::{ReadAt, Section, read_exact_at};
use crate::{Error, Result};

/// How far into a source a displaced header is looked for.
pub(crate) const MAX_PREFIX: u64 = 1 << 20;

/// The bytes that are searched at a time.
const CHUNK: u64 = 256 * 1024;

/// The likely places that one search examines. Each can cost a checksum over 128 KiB, and crafted
/// input can have one at every step.
const MAX_ATTEMPTS: usize = 64;

/// The frame of a parity page is no longer than this.
const MAX_FRAME: u64 = 128;

/// A header, and where in its source it starts.
pub(crate) struct FoundHeader {
    pub offset: u64,
    pub header: Header,
}

impl FoundHeader {
    pub(crate) fn bytes(&self) -> Range<u64> {
        self.offset..self.offset + self.header.size()
    }

    /// Where its file starts. In a file with parity, the frame of a page comes before the header.
    pub(crate) fn start_of_file(&self, source: &impl ReadAt) -> Result<u64> {
        let from = self.offset.saturating_sub(MAX_FRAME);
        let mut before = vec![0; (self.offset - from) as usize];
        read_exact_at(source, &mut before, from).map_err(Error::reading)?;
        Ok(Header::find_page_frame(&before).map_or(self.offset, |at| from + at as u64))
    }
}

impl Header {
    /// Reads a header and not a byte more, so `input` is left at the first record.
    pub(crate) fn read(mut input: impl Read) -> Result<Self> {
        let start = read_up_to(&mut input, Vec::new(), FIXED)?;
        Self::check_start(&start)?;
        let size = Self::size_from_start(&start)?;
        Self::parse_whole(read_up_to(input, start, size)?)
    }

    /// Like [`read`](Self::read), but gets past damage to the magic number, the version, the
    /// checksum and all but one key slot.
    pub(crate) fn read_damaged(mut input: impl Read) -> Result<Self> {
        let start = read_up_to(&mut input, Vec::new(), FIXED)?;
        let start_check = Self::check_start(&start);
        let header = Self::size_from_start(&start)
            .and_then(|size| Self::parse_unchecked(read_up_to(input, start, size)?));
        match (start_check, header) {
            (Err(diagnosis), Err(_)) => Err(diagnosis),
            // A right checksum shows that an unknown version is no accident.
            (Err(diagnosis), Ok(header)) if header.is_intact() => Err(diagnosis),
            (_, header) => header,
        }
    }

    /// Like [`read_damaged`](Self::read_damaged), but also gets past up to 1 MiB of other bytes
    /// before the header, and prefers an intact copy of it that lies within that reach.
    pub(crate) fn find(source: &(impl ReadAt + ?Sized)) -> Result<Self> {
        let at_start = at_start(source);
        if at_start.as_ref().is_ok_and(Self::is_intact) {
            return at_start;
        }
        let mut displaced = displaced(source)?.into_iter().map(|found| found.header);
        match at_start {
            Ok(damaged) => {
                let copy = displaced.find(|it| it.is_intact() && it.is_for_same_file(&damaged));
                Ok(copy.unwrap_or(damaged))
            }
            Err(error) => displaced.next().ok_or(error),
        }
    }
}

/// The header at the start of a source, damaged or not.
pub(crate) fn at_start(source: &(impl ReadAt + ?Sized)) -> Result<Header> {
    Header::read_damaged(Section(source, 0..u64::MAX))
}

/// The headers that start within the first MiB of a source but not at its start, the intact ones
/// first.
pub(crate) fn displaced(source: &(impl ReadAt + ?Sized)) -> Result<Vec<FoundHeader>> {
    let size = source.size().map_err(Error::reading)?;
    let mut start = vec![0; size.min(FIXED as u64) as usize];
    read_exact_at(source, &mut start, 0).map_err(Error::reading)?;
    let mut found = search(source, 1..size.min(MAX_PREFIX), size)?;
    // Converting line ends can move the fields of a header and leave them legible. It also ruins
    // the records, so it is more use to name the conversion.
    found.retain(|found| found.header.is_intact() || !has_converted_line_ends(&start));
    found.sort_by_cached_key(|found| !found.header.is_intact());
    Ok(found)
}

/// The headers, in order, that start in `starts` and stop by `end`.
///
/// A header is known by the fields after its magic number and version, so that damage to those
/// doesn't hide it.
pub(crate) fn search(
    source: &(impl ReadAt + ?Sized),
    starts: Range<u64>,
    end: u64,
) -> Result<Vec<FoundHeader>> {
    let mut likely = Vec::new();
    let mut buffer = Vec::new();
    for from in starts.clone().step_by(CHUNK as usize) {
        let to = end.min(starts.end.min(from + CHUNK) + FIXED as u64 - 1);
        buffer.resize((to - from) as usize, 0);
        read_exact_at(source, &mut buffer, from).map_err(Error::reading)?;
        let offsets = (from..)
            .zip(buffer.windows(FIXED))
            .filter(|(_, start)| Header::could_start_with(start))
            .map(|(offset, _)| offset);
        likely.extend(offsets.take(MAX_ATTEMPTS - likely.len()));
        if likely.len() == MAX_ATTEMPTS {
            break;
        }
    }

    let mut found = Vec::new();
    for offset in likely {
        let Ok(header) = Header::read_damaged(Section(source, offset..end)) else { continue };
        // Almost any bytes pass for a slot of an unknown type.
        if header.is_intact() || header.slots().any(is_known) {
            found.push(FoundHeader { offset, header });
        }
    }
    Ok(found)
}

fn is_known(slot: SlotKind) -> bool {
    !matches!(slot, SlotKind::Unknown(_))
}

fn read_up_to(input: impl Read, mut bytes: Vec<u8>, size: usize) -> Result<Vec<u8>> {
    let missing = size - bytes.len();
    bytes.reserve_exact(missing);
    input.take(missing as u64).read_to_end(&mut bytes).map_err(Error::reading)?;
    Ok(bytes)
}
