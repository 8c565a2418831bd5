//! A page's frame, and the arithmetic of pages and groups.

use super::Percent;

/// A page is one disk sector, so that a bad sector costs one page.
pub(crate) const PAGE: usize = 4096;
pub(super) const FRAME: usize = 64;
pub(super) const PAYLOAD: usize = PAGE - FRAME;

/// The data pages in every group but the last.
pub(super) const GROUP_PAGES: usize = 4096;
/// The bytes that those pages carry. The last group carries fewer, and perhaps none.
pub(super) const GROUP_BYTES: usize = GROUP_PAGES * PAYLOAD;

/// The magic number and the version, with which every page starts.
pub(super) const SIGNATURE: &[u8; 9] = b"\x89XTK\r\n\x1a\n\x02";

const CHECKSUM_AT: usize = FRAME - 4;
/// Below this, a page's offset fits in an `i64`.
const MAX_PAGES: u64 = 1 << 50;

pub(super) type Page = [u8; PAGE];
pub(super) type Payload = [u8; PAYLOAD];

/// What all the pages of a file have in common, and those of any other file don't.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileIdentity {
    pub id: [u8; 16],
    pub percent: Percent,
}

impl FileIdentity {
    /// The parity pages in each group of a file that has several.
    pub(super) fn reach(self) -> usize {
        self.percent.of(GROUP_PAGES)
    }

    /// The number of a group's first page.
    pub(super) fn first_page(self, group: u64) -> u64 {
        group * self.stride()
    }

    /// The pages of a group that carries `length` bytes.
    pub(super) fn shape(self, group: u64, length: usize) -> GroupShape {
        // The file's last data page is always short, even if it must be empty. So that page tells
        // where the file ends when all the parity after it is gone.
        let data = (length / PAYLOAD + 1).min(GROUP_PAGES);
        GroupShape {
            length,
            data,
            parity: if group == 0 { self.percent.of(data) } else { self.reach() },
        }
    }

    /// The size of all the pages round a file of `size` bytes.
    pub(super) fn written_size(self, size: u64) -> u64 {
        let group = size / GROUP_BYTES as u64;
        let length = (size % GROUP_BYTES as u64) as usize;
        (self.first_page(group) + self.shape(group, length).pages() as u64) * PAGE as u64
    }

    /// The pages of a full group, with its parity.
    fn stride(self) -> u64 {
        (GROUP_PAGES + self.reach()) as u64
    }
}

/// The size of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GroupShape {
    /// The bytes that it carries.
    pub length: usize,
    pub data: usize,
    pub parity: usize,
}

impl GroupShape {
    pub(super) fn is_last(self) -> bool {
        self.length < GROUP_BYTES
    }

    pub(super) fn pages(self) -> usize {
        self.data + self.parity
    }

    /// The bytes that the data page in this slot carries.
    pub(super) fn length_of(self, slot: usize) -> usize {
        (self.length - slot * PAYLOAD).min(PAYLOAD)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PageKind {
    Data = 0,
    Parity = 1,
}

/// The first 64 bytes of a page, which say what it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Frame {
    pub identity: FileIdentity,
    /// Its place among all the pages of the file.
    pub number: u64,
    pub kind: PageKind,
    /// The bytes that a data page carries, or that a parity page's whole group does.
    pub length: usize,
}

impl Frame {
    /// Reads a frame that a writer could have written. The checksum isn't looked at.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.first_chunk::<FRAME>()?;
        let frame = Self {
            identity: FileIdentity {
                id: *bytes[16..].first_chunk()?,
                percent: Percent::new(bytes[9]).ok()?,
            },
            number: u64::from_le_bytes(*bytes[32..].first_chunk()?),
            kind: if bytes[10] == PageKind::Data as u8 { PageKind::Data } else { PageKind::Parity },
            length: u32::from_le_bytes(*bytes[12..].first_chunk()?) as usize,
        };
        if !bytes.starts_with(&frame.encode()) || !frame.is_possible() {
            return None;
        }
        Some(frame)
    }

    /// The frame of the page that `bytes` starts with, if all of that page is as it was written.
    pub(super) fn of_sound_page(bytes: &[u8]) -> Option<Self> {
        Self::parse(bytes).filter(|frame| frame.is_sound(bytes))
    }

    /// Whether the page that `bytes` starts with, which has this frame, is whole and unchanged.
    pub(super) fn is_sound(self, bytes: &[u8]) -> bool {
        bytes.first_chunk().is_some_and(|page: &Page| {
            page[CHECKSUM_AT..FRAME] == checksum(page)
                && page[FRAME + self.used()..].iter().all(|&byte| byte == 0)
        })
    }

    /// Puts this frame on a page whose payload is in place.
    pub(super) fn seal(self, page: &mut Page) {
        page[..CHECKSUM_AT].copy_from_slice(&self.encode());
        let checksum = checksum(page);
        page[CHECKSUM_AT..FRAME].copy_from_slice(&checksum);
    }

    pub(super) fn group(self) -> u64 {
        self.number / self.identity.stride()
    }

    /// Its place in its group.
    pub(super) fn slot(self) -> usize {
        (self.number % self.identity.stride()) as usize
    }

    /// Where in the file it was written.
    pub(super) fn original_offset(self) -> u64 {
        self.number * PAGE as u64
    }

    /// The bytes of its payload that aren't padding.
    pub(super) fn used(self) -> usize {
        if self.kind == PageKind::Data { self.length } else { PAYLOAD }
    }

    /// The shape of its group, which the last data page and every parity page tell.
    pub(super) fn shape(self) -> Option<GroupShape> {
        let length = match self.kind {
            PageKind::Parity => self.length,
            PageKind::Data if self.length == PAYLOAD && self.slot() + 1 < GROUP_PAGES => {
                return None;
            }
            PageKind::Data => self.slot() * PAYLOAD + self.length,
        };
        Some(self.identity.shape(self.group(), length))
    }

    /// The size of the file inside the pages, which only the last group's shape tells.
    pub(super) fn file_size(self) -> Option<u64> {
        let shape = self.shape().filter(|shape| shape.is_last())?;
        Some(self.group() * GROUP_BYTES as u64 + shape.length as u64)
    }

    fn is_possible(self) -> bool {
        if self.number >= MAX_PAGES {
            return false;
        }
        let is_among_parity =
            |shape: GroupShape| (shape.data..shape.pages()).contains(&self.slot());
        match self.kind {
            PageKind::Data => self.length <= PAYLOAD && self.slot() < GROUP_PAGES,
            PageKind::Parity => {
                self.length <= GROUP_BYTES && self.shape().is_some_and(is_among_parity)
            }
        }
    }

    fn encode(self) -> [u8; CHECKSUM_AT] {
        // The filler lies where version 1 has the length of its key slots. All ones is over that
        // length's limit, so no reader takes a frame for a header, even if its version is damaged.
        let mut bytes = [0xff; CHECKSUM_AT];
        bytes[..9].copy_from_slice(SIGNATURE);
        bytes[9..12].copy_from_slice(&[self.identity.percent.get(), self.kind as u8, 0]);
        bytes[12..16].copy_from_slice(&(self.length as u32).to_le_bytes());
        bytes[16..32].copy_from_slice(&self.identity.id);
        bytes[32..40].copy_from_slice(&self.number.to_le_bytes());
        bytes
    }
}

pub(super) fn payload(page: &Page) -> &Payload {
    page.last_chunk().expect("a page is longer than its payload")
}

pub(super) fn payload_mut(page: &mut Page) -> &mut Payload {
    page.last_chunk_mut().expect("a page is longer than its payload")
}

fn checksum(page: &Page) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&page[..CHECKSUM_AT]);
    hasher.update(&page[FRAME..]);
    hasher.finalize().to_le_bytes()
}
