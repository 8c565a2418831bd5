//! Reading pages at any offset.
//!
//! A read goes straight to where its pages should be. Only if they aren't there is their group
//! gathered and mended, and what comes of that is kept in the [`Atlas`].

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};

use super::atlas::{Atlas, Chart, Place};
use super::disk::Disk;
use super::group::{Cause, Group, Loss};
use super::page::{FRAME, Frame, GROUP_BYTES, Identity, Kind, PAGE, PAYLOAD};
use super::plumbing::copy;
use super::scanner::{Found, Scanner};
use super::{Candidate, Health, Stream, ending, probe};
use crate::aligned::Aligned;
use crate::read_at::{ReadAt, Section, read_exact_at};
use crate::sync::lock;

/// The most pages that one call reads.
const MAX_RUN: usize = 128;
/// The readers that can each go on from the middle of a page without reading it again.
const RECENT_PAGES: usize = 16;
/// The most offsets from which one group is sought. This keeps the time linear.
const MAX_SEARCHES: usize = 6;

/// The state of a reader. The source is lent to it for each call.
pub(crate) struct Positional {
    pub(super) identity: Identity,
    pub(super) health: Health,
    /// Whether what is beyond repair is handed on as well as can be, rather than being an error.
    pub is_forgiving: bool,
    /// Set if the look at the source's start and end led to a second file.
    pub(super) second_file: Option<Loss>,
    source_size: u64,
    end: OnceLock<End>,
    atlas: Mutex<Atlas>,
    /// Pages, by number, in which a read stopped. The next read starts there, and a web server
    /// would have to be asked anew for a source that steps back.
    recent: Mutex<VecDeque<(u64, Box<[u8]>)>>,
    /// The room for gathering a group. Threads take turns at it, so none is gathered twice.
    gathering: Mutex<Group>,
}

#[derive(Clone, Copy)]
struct End {
    /// The size of the file inside the pages. If it is cut, of what is left.
    size: u64,
    /// Why this isn't a true end.
    loss: Option<Loss>,
}

impl Positional {
    /// `None` if the source has no sound page.
    pub(crate) fn open(source: &impl ReadAt) -> io::Result<Option<Self>> {
        let source_size = source.size()?;
        let Some(found) = probe::identify(source, source_size)? else { return Ok(None) };
        let identity = found.identity;
        let mut reader = Self::new(identity, source_size);
        if found.is_contested {
            reader.second_file = Stream::find_second_file(source, identity)?;
            reader.second_file.inspect(|_| reader.health.note_loss());
        }
        match found.last.and_then(size_told_by) {
            Some(size) if identity.written_size(size) == source_size => {
                reader.end.get_or_init(|| End { size, loss: None });
            }
            _ => reader.health.note_damage(),
        }
        Ok(Some(reader))
    }

    /// For one of several files in a source. `None` if that one has no pages.
    pub(crate) fn open_one(source: &impl ReadAt, file: Candidate) -> io::Result<Option<Self>> {
        file.identity.map(|identity| Ok(Self::new(identity, source.size()?))).transpose()
    }

    fn new(identity: Identity, source_size: u64) -> Self {
        Self {
            identity,
            health: Health::watching(),
            is_forgiving: false,
            second_file: None,
            source_size,
            end: OnceLock::new(),
            atlas: Mutex::default(),
            recent: Mutex::default(),
            gathering: Mutex::new(Group::new(identity, 0)),
        }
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
        if offset >= size || buffer.is_empty() {
            let loss = loss.filter(|_| offset >= size && !self.is_forgiving);
            return loss.map_or(Ok(0), |loss| Err(loss.into()));
        }
        let (group, within) = (offset / GROUP_BYTES as u64, (offset % GROUP_BYTES as u64) as usize);
        let (slot, skip) = (within / PAYLOAD, within % PAYLOAD);
        let room = (GROUP_BYTES - within).min(MAX_RUN * PAYLOAD - skip).min(buffer.len());
        let buffer = &mut buffer[..(size - offset).min(room as u64) as usize];
        let page = self.identity.first_page(group) + slot as u64;

        if let Some((_, bytes)) = lock(&self.recent).iter().find(|(number, _)| *number == page)
            && skip < bytes.len()
        {
            return Ok(copy(&bytes[skip..], buffer));
        }
        let (chart, guesses) = {
            let atlas = lock(&self.atlas);
            (atlas.chart(group), atlas.guesses(page..=page))
        };
        for guess in guesses.into_iter().filter(|_| chart.is_none()) {
            if let len @ 1.. = self.read_run(source, page, guess, skip, buffer)? {
                return Ok(len);
            }
        }

        let chart = chart.map_or_else(|| self.chart(source, group), Ok)?;
        // Forged pages can give the file one size and its last group another.
        let bytes = match chart.places.get(slot).filter(|_| within < chart.length) {
            Some(&Place::At(at)) => match self.read_run(source, page, at, skip, buffer)? {
                0 => return Err(io::Error::other("the file changed while it was being read")),
                len => return Ok(len),
            },
            Some(Place::Mended(bytes)) => &bytes[..],
            _ if !self.is_forgiving => return Err(chart.loss.into()),
            Some(Place::Lost(bytes)) => bytes,
            None => &[],
        };
        let len = buffer.len().min(PAYLOAD - skip);
        let copied = copy(bytes.get(skip..).unwrap_or_default(), &mut buffer[..len]);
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
        read_exact_at(&Disk(source), &mut pages, offset)?;
        let mut filled = 0;
        for (number, page) in (first..).zip(pages.chunks_exact(PAGE)) {
            let is_expected = |frame: &Frame| {
                (frame.identity, frame.number, frame.kind) == (self.identity, number, Kind::Data)
            };
            let Some(frame) = Frame::of_sound_page(page).filter(is_expected) else {
                self.health.note_damage();
                break;
            };
            let payload = &page[FRAME..][..frame.length];
            let len = copy(payload.get(skip..).unwrap_or_default(), &mut buffer[filled..]);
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
        let last = ending::last_page(source, self.source_size, |found| self.is_ours(found))?;
        let Some((frame, offset)) = last else {
            return Ok(End { size: 0, loss: Some(Loss { group: 0, cause: Cause::Cut }) });
        };
        lock(&self.atlas).mark(frame, offset);
        let mut end = self.measure(source, frame)?;
        let after = offset + PAGE as u64;
        if end.loss.is_none()
            && !self.is_forgiving
            && ending::has_trace_of_another(source, self.identity, after, self.source_size)?
        {
            end.loss = Stream::find_second_file(source, self.identity)?;
        }
        Ok(end)
    }

    /// Learns the size from the page that comes last in the source. That may be a stray from
    /// further back, so if it doesn't tell, its group and those after it are gathered.
    fn measure(&self, source: &impl ReadAt, last: Frame) -> io::Result<End> {
        if let Some(size) = size_told_by(last) {
            return Ok(End { size, loss: None });
        }
        let (mut group, mut size) = (last.group(), 0);
        loop {
            let chart = self.chart(source, group)?;
            if !chart.has_pages {
                let loss = Loss { group: size / GROUP_BYTES as u64, cause: Cause::Cut };
                return Ok(End { size, loss: Some(loss) });
            }
            size = group * GROUP_BYTES as u64 + chart.length as u64;
            if chart.is_last {
                return Ok(End { size, loss: None });
            }
            group += 1;
        }
    }

    /// Whether a page is a sound one of this file, and could belong in a source of this size. One
    /// forged page with a huge number would otherwise make a file that takes years to read.
    fn is_ours(&self, found: &Found) -> bool {
        found.is_sound
            && found.frame.identity == self.identity
            && found.frame.home() / 4 <= self.source_size + GROUP_BYTES as u64
    }

    fn chart(&self, source: &impl ReadAt, number: u64) -> io::Result<Arc<Chart>> {
        let mut group = lock(&self.gathering);
        if let Some(chart) = lock(&self.atlas).chart(number) {
            return Ok(chart);
        }
        group.start_again_as(number);
        let pages = self.identity.first_page(number)..=self.identity.first_page(number + 1) - 1;
        let mut tried = Vec::new();
        // Each search leaves landmarks, so one that starts in the wrong place leads to the right one.
        while !group.is_within_reach() && tried.len() < MAX_SEARCHES {
            let guesses = lock(&self.atlas).guesses(pages.clone());
            let Some(guess) = guesses.into_iter().find(|guess| !tried.contains(guess)) else {
                break;
            };
            self.gather(source, &mut group, guess)?;
            tried.push(guess);
        }
        if self.end.get().is_some_and(|end| end.size / GROUP_BYTES as u64 > number) {
            group.assume_full();
        }
        if !group.is_within_reach() {
            self.health.note_loss();
        }
        group.mend();
        let chart = Arc::new(Chart::of(&group));
        lock(&self.atlas).keep(chart.clone());
        Ok(chart)
    }

    /// Searches from `start` on, until the group can be mended or has been left behind.
    fn gather(&self, source: &impl ReadAt, group: &mut Group, start: u64) -> io::Result<()> {
        let two_groups = self.identity.first_page(2) * PAGE as u64;
        let input = Section(Disk(source), start..self.source_size.min(start + two_groups));
        let (mut first, mut last, mut later_pages) = (None, None, 0);
        Scanner::at(start).scan(input, |found| {
            if found.frame.identity == self.identity && found.frame.group() == group.number {
                group.insert(&found);
            }
            if self.is_ours(&found) {
                last = Some((found.frame, found.offset));
                first = first.or(last);
                later_pages += usize::from(found.frame.group() > group.number);
            }
            let is_done = group.is_within_reach() || later_pages > self.identity.reach();
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let mut atlas = lock(&self.atlas);
        first.into_iter().chain(last).for_each(|(frame, offset)| atlas.mark(frame, offset));
        Ok(())
    }
}

/// The size of the file inside the pages, if this page tells it.
fn size_told_by(frame: Frame) -> Option<u64> {
    let shape = frame.shape().filter(|shape| shape.is_last())?;
    Some(frame.group() * GROUP_BYTES as u64 + shape.length as u64)
}
