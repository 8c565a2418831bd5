//! Reading pages at any offset.
//!
//! A read goes straight to where its pages should be. Only if they aren't there is their whole
//! group read and mended, and the result is kept in a [`RepairCache`].

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, OnceLock};

use super::group::{Cause, Group, Loss, Slot};
use super::identify::{has_trace_of_another, identify, last_page};
use super::other_files::Candidate;
use super::page::{FRAME, FileIdentity, Frame, GROUP_BYTES, PAGE, PAYLOAD, PageKind};
use super::report::Health;
use super::scanner::{ScannedPage, Scanner, section};
use super::sequential::SequentialReader;
use crate::aligned::Aligned;
use crate::bad_sectors::ZeroBadSectors;
use crate::read_at::{ReadAt, read_exact_at};
use crate::sync::lock;

/// The most pages that one call reads.
const MAX_RUN: usize = 128;
/// How many half-read pages are kept: one for each reader that is likely to go on from there.
const RECENT_PAGES: usize = 16;
/// The most offsets from which one group is sought. This keeps the time linear.
const MAX_SEARCHES: usize = 6;
/// The memory for repaired groups. At the default parity it holds 18, however damaged they are.
const CACHE_BYTES: usize = 16 << 20;
/// The most shifts that are kept. Only a forged file needs more.
const MAX_SHIFTS: usize = 1 << 16;

/// Reads the file inside the pages at any offset. It doesn't own the source: each call is given it.
pub(crate) struct PositionalReader {
    identity: FileIdentity,
    health: Health,
    /// Whether what is beyond repair is handed on as it is, or as zeros, and is no error.
    pub is_forgiving: bool,
    /// Set if a second file was found when the source was opened.
    second_file: Option<Loss>,
    source_size: u64,
    end: OnceLock<End>,
    cache: Mutex<RepairCache>,
    /// Pages, by number, in which a read stopped. The next read starts there, and a web server
    /// would have to be asked anew for a source that steps back.
    recent: Mutex<VecDeque<(u64, Box<[u8]>)>>,
    /// The buffer for repairing a group. Threads take turns at it, so none is repaired twice.
    group_buffer: Mutex<Group>,
}

/// Where the file ends.
#[derive(Clone, Copy)]
struct End {
    /// The size of the file inside the pages. If it is cut, of what is left.
    size: u64,
    /// Why this isn't a true end.
    loss: Option<Loss>,
}

impl PositionalReader {
    /// `None` if the source has no sound page.
    pub(crate) fn open(source: &impl ReadAt) -> io::Result<Option<Self>> {
        let source_size = source.size()?;
        let Some(found) = identify(source, source_size)? else { return Ok(None) };
        let identity = found.identity;
        let mut reader = Self::new(identity, source_size);
        if found.has_other_file {
            reader.second_file = SequentialReader::find_second_file(source, identity)?;
            if reader.second_file.is_some() {
                reader.health.note_loss();
            }
        }
        match found.last.and_then(Frame::file_size) {
            Some(size) if identity.written_size(size) == source_size => {
                reader.end.get_or_init(|| End { size, loss: None });
            }
            _ => reader.health.note_damage(),
        }
        Ok(Some(reader))
    }

    /// For one of several files in a source. `None` if that one has no pages.
    pub(crate) fn open_one(source: &impl ReadAt, file: Candidate) -> io::Result<Option<Self>> {
        let Some(identity) = file.identity else { return Ok(None) };
        Ok(Some(Self::new(identity, source.size()?)))
    }

    fn new(identity: FileIdentity, source_size: u64) -> Self {
        Self {
            identity,
            health: Health::new(),
            is_forgiving: false,
            second_file: None,
            source_size,
            end: OnceLock::new(),
            cache: Mutex::default(),
            recent: Mutex::default(),
            group_buffer: Mutex::new(Group::new(identity, 0)),
        }
    }

    /// A reader of the same file from its start, which shares this one's health.
    pub(crate) fn sequential(&self) -> SequentialReader {
        SequentialReader::new(self.identity, self.health.clone(), self.second_file)
    }

    /// As [`ReadAt::size`]. Of a file that is cut, it is what is left, which can still be read.
    pub(crate) fn size(&self, source: &impl ReadAt) -> io::Result<u64> {
        match self.end(source)? {
            End { loss: Some(loss), .. } if loss.cause != Cause::Cut && !self.is_forgiving => {
                Err(loss.into())
            }
            end => Ok(end.size),
        }
    }

    /// As [`ReadAt::read_at`].
    pub(crate) fn read_at(
        &self,
        source: &impl ReadAt,
        buffer: &mut [u8],
        offset: u64,
    ) -> io::Result<usize> {
        let End { size, loss } = self.end(source)?;
        if offset >= size {
            return match loss {
                Some(loss) if !self.is_forgiving => Err(loss.into()),
                _ => Ok(0),
            };
        }
        if buffer.is_empty() {
            return Ok(0);
        }
        let group = offset / GROUP_BYTES as u64;
        let within = (offset % GROUP_BYTES as u64) as usize;
        let slot = within / PAYLOAD;
        let skip = within % PAYLOAD;
        let room = (GROUP_BYTES - within).min(MAX_RUN * PAYLOAD - skip).min(buffer.len());
        let buffer = &mut buffer[..(size - offset).min(room as u64) as usize];
        let page = self.identity.first_page(group) + slot as u64;

        if let Some((_, bytes)) = lock(&self.recent).iter().find(|(number, _)| *number == page)
            && skip < bytes.len()
        {
            return bytes.read_at(buffer, skip as u64);
        }
        let cache = lock(&self.cache);
        let cached = cache.get(group);
        let likely_offsets = cache.likely_offsets(page..=page);
        drop(cache);
        let repaired = match cached {
            Some(repaired) => repaired,
            None => {
                for start in likely_offsets {
                    let len = self.read_run(source, page, start, skip, buffer)?;
                    if len > 0 {
                        return Ok(len);
                    }
                }
                self.repair_group(source, group)?
            }
        };
        // Forged pages can give the file one size and its last group another.
        let bytes = match repaired.pages.get(slot).filter(|_| within < repaired.length) {
            Some(&PageData::At(at)) => match self.read_run(source, page, at, skip, buffer)? {
                0 => return Err(io::Error::other("the file changed while it was being read")),
                len => return Ok(len),
            },
            Some(PageData::Mended(bytes)) => &bytes[..],
            _ if !self.is_forgiving => return Err(repaired.loss.into()),
            Some(PageData::Lost(bytes)) => bytes,
            None => &[],
        };
        let len = buffer.len().min(PAYLOAD - skip);
        let copied = bytes.read_at(&mut buffer[..len], skip as u64)?;
        buffer[copied..len].fill(0);
        Ok(len)
    }

    /// Fills `buffer` from the data pages at `offset`, less their first `skip` bytes, for as long as
    /// they are sound and are numbered from `first` on. Returns how much that was.
    fn read_run(
        &self,
        source: &impl ReadAt,
        first: u64,
        offset: u64,
        mut skip: usize,
        buffer: &mut [u8],
    ) -> io::Result<usize> {
        let len = (skip + buffer.len()).div_ceil(PAYLOAD) * PAGE;
        let mut pages =
            Aligned::new(self.source_size.saturating_sub(offset).min(len as u64) as usize);
        read_exact_at(&ZeroBadSectors::new(source), &mut pages, offset)?;
        let mut filled = 0;
        for (number, page) in (first..).zip(pages.chunks_exact(PAGE)) {
            let is_expected = |frame: &Frame| {
                frame.identity == self.identity
                    && frame.number == number
                    && frame.kind == PageKind::Data
            };
            let Some(frame) = Frame::of_sound_page(page).filter(is_expected) else {
                self.health.note_damage();
                break;
            };
            let payload = &page[FRAME..][..frame.length];
            let len = payload.read_at(&mut buffer[filled..], skip as u64)?;
            filled += len;
            if skip + len < payload.len() {
                let mut recent = lock(&self.recent);
                recent.truncate(RECENT_PAGES - 1);
                recent.push_front((number, payload.into()));
            }
            if skip + len < PAYLOAD {
                break;
            }
            skip = 0;
        }
        Ok(filled)
    }

    fn end(&self, source: &impl ReadAt) -> io::Result<End> {
        if let Some(loss) = self.second_file.filter(|_| !self.is_forgiving) {
            return Err(loss.into());
        }
        if let Some(&end) = self.end.get() {
            return Ok(end);
        }
        let end = self.find_end(source)?;
        if end.loss.is_some() {
            self.health.note_loss()
        } else {
            self.health.note_damage()
        }
        Ok(*self.end.get_or_init(|| end))
    }

    /// For a source that doesn't end as it was written.
    fn find_end(&self, source: &impl ReadAt) -> io::Result<End> {
        let last = last_page(source, self.source_size, |found| self.is_ours(found))?;
        let Some((frame, offset)) = last else {
            return Ok(End { size: 0, loss: Some(Loss { group: 0, cause: Cause::Cut }) });
        };
        lock(&self.cache).note_shift(frame, offset);
        let mut end = self.measure(source, frame)?;
        let after = offset + PAGE as u64;
        if end.loss.is_none()
            && !self.is_forgiving
            && has_trace_of_another(source, self.identity, after, self.source_size)?
        {
            end.loss = SequentialReader::find_second_file(source, self.identity)?;
        }
        Ok(end)
    }

    /// Learns the size from the page that comes last in the source. That may be misplaced, so if it
    /// doesn't tell the size, its group and those after it are read.
    fn measure(&self, source: &impl ReadAt, last: Frame) -> io::Result<End> {
        if let Some(size) = last.file_size() {
            return Ok(End { size, loss: None });
        }
        let mut group = last.group();
        let mut size = 0;
        loop {
            let repaired = self.repair_group(source, group)?;
            if !repaired.has_pages {
                let loss = Loss { group: size / GROUP_BYTES as u64, cause: Cause::Cut };
                return Ok(End { size, loss: Some(loss) });
            }
            size = group * GROUP_BYTES as u64 + repaired.length as u64;
            if repaired.is_last {
                return Ok(End { size, loss: None });
            }
            group += 1;
        }
    }

    /// Whether a page is a sound one of this file, and could belong in a source of this size. One
    /// forged page with a huge number would otherwise make a file that takes years to read.
    fn is_ours(&self, found: &ScannedPage) -> bool {
        found.is_sound
            && found.frame.identity == self.identity
            && found.frame.original_offset() / 4 <= self.source_size + GROUP_BYTES as u64
    }

    /// A group from the cache, or else read, mended and added to it.
    fn repair_group(&self, source: &impl ReadAt, number: u64) -> io::Result<Arc<RepairedGroup>> {
        let mut group = lock(&self.group_buffer);
        if let Some(repaired) = lock(&self.cache).get(number) {
            return Ok(repaired);
        }
        group.reset(number);
        let pages = self.identity.first_page(number)..=self.identity.first_page(number + 1) - 1;
        let mut tried = Vec::new();
        // Each search records shifts, so one that starts in the wrong place leads to the right one.
        while !group.is_within_reach() && tried.len() < MAX_SEARCHES {
            let likely_offsets = lock(&self.cache).likely_offsets(pages.clone());
            let Some(start) = likely_offsets.into_iter().find(|start| !tried.contains(start))
            else {
                break;
            };
            self.read_group(source, &mut group, start)?;
            tried.push(start);
        }
        if self.end.get().is_some_and(|end| end.size / GROUP_BYTES as u64 > number) {
            group.assume_full();
        }
        if !group.is_within_reach() {
            self.health.note_loss();
        }
        group.mend();
        let repaired = Arc::new(RepairedGroup::of(&group));
        lock(&self.cache).insert(repaired.clone());
        Ok(repaired)
    }

    /// Searches from `start` on, until the group can be mended or has been left behind.
    fn read_group(&self, source: &impl ReadAt, group: &mut Group, start: u64) -> io::Result<()> {
        let two_groups = self.identity.first_page(2) * PAGE as u64;
        let input = section(source, start..self.source_size.min(start + two_groups));
        let mut first = None;
        let mut last = None;
        let mut later_pages = 0;
        Scanner::at(start).find(input, |found| {
            if found.frame.identity == self.identity && found.frame.group() == group.number {
                group.insert(found);
            }
            if self.is_ours(found) {
                last = Some((found.frame, found.offset));
                first = first.or(last);
                if found.frame.group() > group.number {
                    later_pages += 1;
                }
            }
            group.is_within_reach() || later_pages > self.identity.reach()
        })?;
        let mut cache = lock(&self.cache);
        for (frame, offset) in first.into_iter().chain(last) {
            cache.note_shift(frame, offset);
        }
        Ok(())
    }
}

/// Where to get one data page.
enum PageData {
    /// The page is sound, at this offset of the source.
    At(u64),
    Mended(Box<[u8]>),
    /// What is left of a page that is beyond repair, which may be nothing.
    Lost(Box<[u8]>),
}

/// A group that has been read and mended. Of its sound pages only the offsets are kept.
struct RepairedGroup {
    group: u64,
    pages: Vec<PageData>,
    /// The bytes that the group carries.
    length: usize,
    has_pages: bool,
    /// Whether the file is known to end with this group.
    is_last: bool,
    /// The error for a page that is lost.
    loss: Loss,
    /// The memory that this takes.
    memory: usize,
}

impl RepairedGroup {
    fn of(group: &Group) -> Self {
        let mut pages = Vec::new();
        let mut memory = PAGE;
        for slot in 0..group.length().div_ceil(PAYLOAD) {
            let page = match group.slot(slot) {
                Slot::Sound(offset) => PageData::At(offset),
                Slot::Mended => PageData::Mended(group.bytes(slot).into()),
                Slot::Empty | Slot::Damaged(_) => PageData::Lost(group.bytes(slot).into()),
            };
            memory += size_of::<PageData>();
            if let PageData::Mended(bytes) | PageData::Lost(bytes) = &page {
                memory += bytes.len();
            }
            pages.push(page);
        }
        Self {
            pages,
            group: group.number,
            length: group.length(),
            has_pages: group.sound > 0,
            is_last: group.is_last(),
            loss: group.loss(),
            memory,
        }
    }
}

/// What has been learnt about a damaged file: where its pages have moved, and what bad ones held.
#[derive(Default)]
struct RepairCache {
    /// For some pages, by number, how far they lie from where they were written. The pages near one
    /// have most likely moved as far.
    shifts: BTreeMap<u64, i64>,
    /// The oldest first.
    groups: VecDeque<Arc<RepairedGroup>>,
}

impl RepairCache {
    fn note_shift(&mut self, frame: Frame, offset: u64) {
        if self.shifts.len() == MAX_SHIFTS {
            self.shifts.pop_first();
        }
        self.shifts
            .insert(frame.number, offset.wrapping_sub(frame.original_offset()).cast_signed());
    }

    /// The offsets at which a run of pages may start, the likeliest first: by the shifts on each
    /// side of its first page, by those on each side of its last, and where it was written.
    fn likely_offsets(&self, pages: RangeInclusive<u64>) -> Vec<u64> {
        let shift_before = |page| self.shifts.range(..=page).next_back().map_or(0, |(_, &by)| by);
        let shift_after = |page| self.shifts.range(page..).next().map_or(0, |(_, &by)| by);
        let (first, last) = pages.into_inner();
        let mut likely_offsets = Vec::new();
        for shift in
            [shift_before(first), shift_after(first), shift_before(last), shift_after(last), 0]
        {
            let offset = (first * PAGE as u64).saturating_add_signed(shift);
            if !likely_offsets.contains(&offset) {
                likely_offsets.push(offset);
            }
        }
        likely_offsets
    }

    fn get(&self, group: u64) -> Option<Arc<RepairedGroup>> {
        self.groups.iter().find(|repaired| repaired.group == group).cloned()
    }

    /// Keeps a group, and drops the oldest ones to make room for it.
    fn insert(&mut self, repaired: Arc<RepairedGroup>) {
        let mut memory =
            repaired.memory + self.groups.iter().map(|repaired| repaired.memory).sum::<usize>();
        while memory > CACHE_BYTES
            && let Some(oldest) = self.groups.pop_front()
        {
            memory -= oldest.memory;
        }
        self.groups.push_back(repaired);
    }
}
