//! Finding out whether an input has pages, which file they belong to, and where that file ends.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::io::{self, Read};
use std::ops::Range;
use std::time::{Duration, Instant};

use memchr::memmem;

use super::group::{Cause, Loss};
use super::page::{FRAME, FileIdentity, Frame, GROUP_PAGES, PAGE, SIGNATURE};
use super::percent::Percent;
use super::scanner::{ScannedPage, Scanner, for_each_page, section};
use crate::{Error, ReadAt};

const PAGE_SIZE: u64 = PAGE as u64;
/// The start of a source is searched whole. That is more than the default parity can mend.
const SEARCHED_WHOLE: u64 = 1 << 20;
/// After that it is sampled at each power of two up to this one, past the reach of any parity.
const LAST_SAMPLE: u64 = 16 << 20;
const SAMPLE_SIZE: u64 = 4 * PAGE_SIZE;

/// Counting ends after this many pages, which bounds the memory that holds them.
const MAX_COUNTED_PAGES: usize = GROUP_PAGES + 1;
/// It also ends here, which is past the first group whatever its parity.
const MAX_COUNTED_BYTES: u64 = 3 * (GROUP_PAGES * PAGE) as u64;
/// How long a slow pipe is held back while every page so far is of one file.
const MAX_DELAY: Duration = Duration::from_millis(300);

/// The steps in which the last page is searched for.
const FIRST_WINDOW: u64 = 4 * PAGE_SIZE;
const MAX_WINDOW: u64 = 4 << 20;

/// Whether a stream has a sound page. It is read no further than the first.
pub(crate) fn has_page(input: impl Read) -> io::Result<bool> {
    Ok(first_page(input)?.is_some())
}

/// Whether a version 1 header is really the payload of a first page that has lost its frame. The
/// second page then follows.
pub(crate) fn starts_inside_a_page(start: &[u8]) -> bool {
    let Some(at) = memmem::find(start, SIGNATURE) else { return false };
    // A first page is the start of another file, which was appended to a small version 1 file.
    Frame::parse(&start[at..]).is_some_and(|frame| frame.number > 0)
}

/// Whether a source ends with a page that is in its place. Nothing is read unless it has a size that
/// a file with parity could have.
pub(crate) fn ends_with_its_last_page(source: &impl ReadAt) -> io::Result<bool> {
    let size = source.size()?;
    if size < 3 * PAGE_SIZE || !size.is_multiple_of(PAGE_SIZE) {
        return Ok(false);
    }
    Ok(page_at(source, size - PAGE_SIZE)?
        .is_some_and(|frame| frame.original_offset() == size - PAGE_SIZE))
}

/// The error for an input with no sound page, if its start shows that it once had some.
pub(crate) fn explain_absence(start: &[u8]) -> Option<Error> {
    let is_cut_in_frame = start.len() < FRAME && start.starts_with(SIGNATURE);
    if !is_cut_in_frame && Frame::parse(start).is_none() {
        return None;
    }
    Some(Loss { group: 0, cause: Cause::NoPages }.into())
}

/// What a look at a source's start and end tells.
pub(super) struct Identified {
    pub identity: FileIdentity,
    /// The file's last page, if the source ends with that.
    pub last: Option<Frame>,
    /// Whether any trace of another file was seen.
    pub has_other_file: bool,
}

/// Which file a source is. `None` if no sound page is found.
pub(super) fn identify(source: &impl ReadAt, size: u64) -> io::Result<Option<Identified>> {
    let last_offset = size.saturating_sub(PAGE_SIZE);
    let first = page_at(source, 0)?;
    let last = page_at(source, last_offset)?;
    let identity_of = |page: Option<Frame>| page.map(|frame| frame.identity);
    if let Some(identity) = identity_of(first)
        && identity_of(last) == Some(identity)
        && identity_of(page_at(source, size / PAGE_SIZE / 2 * PAGE_SIZE)?) == Some(identity)
    {
        return Ok(Some(Identified { identity, last, has_other_file: false }));
    }

    let known_page = match last.or(first) {
        Some(frame) => Some(frame),
        None => sample_for_page(source, size)?,
    };
    let Some(known_page) = known_page else { return Ok(None) };
    let mut scanner = Scanner::at(0);
    let mut counter = PageCounter::default();
    counter.allow_for(known_page.identity);
    let winner = counter.run(&mut scanner, section(source, 0..size), false)?;
    let identity = winner.unwrap_or(known_page.identity);
    let has_other_file = counter.has_other_file()
        || known_page.identity != identity
        || !scanner.foreign_starts.is_empty();
    let last = last.filter(|frame| frame.identity == identity);
    Ok(Some(Identified { identity, last, has_other_file }))
}

fn sample_for_page(source: &impl ReadAt, size: u64) -> io::Result<Option<Frame>> {
    let mut samples = Vec::new();
    samples.push(0..SEARCHED_WHOLE);
    for power in SEARCHED_WHOLE.ilog2() + 1..=LAST_SAMPLE.ilog2() {
        let start = 1 << power;
        samples.push(start..start + SAMPLE_SIZE);
    }
    if size > SEARCHED_WHOLE {
        samples.push(size - SAMPLE_SIZE..size);
    }
    for Range { start, end } in samples {
        if let Some(frame) = first_page(section(source, start..end.min(size)))? {
            return Ok(Some(frame));
        }
    }
    Ok(None)
}

fn page_at(source: &impl ReadAt, offset: u64) -> io::Result<Option<Frame>> {
    first_page(section(source, offset..offset + PAGE_SIZE))
}

fn first_page(input: impl Read) -> io::Result<Option<Frame>> {
    Scanner::at(0).find(input, |found| found.is_sound)
}

/// Decides which file an input is, by counting the pages of each file at its start.
///
/// The first page alone can't tell. An interrupted copy or a misdirected write leaves sound pages
/// of another file, and after a rekey that file has the old header.
#[derive(Default)]
pub(super) struct PageCounter {
    /// The number of each file's sound pages, and the offset of the first.
    counts: HashMap<FileIdentity, (usize, u64)>,
    /// The most pages of another file that the parity could mend. A file with more wins.
    reach: usize,
    /// The pages that have been read, for a reader that can't read them again.
    pub pages: VecDeque<ScannedPage<'static>>,
}

impl PageCounter {
    /// Makes a winner need more pages than this file's parity could mend, even if none of this
    /// file's pages has come yet.
    fn allow_for(&mut self, identity: FileIdentity) {
        self.reach = self.reach.max(identity.reach()).max(Percent::default().of(GROUP_PAGES));
    }

    /// Reads until one file has won. There is no winner only if there is no sound page.
    pub(super) fn run(
        &mut self,
        scanner: &mut Scanner,
        mut input: impl Read,
        may_stall: bool,
    ) -> io::Result<Option<FileIdentity>> {
        let started = Instant::now();
        loop {
            while let Some(found) = scanner.next() {
                let winner =
                    if found.is_sound { self.count(found.frame, found.offset) } else { None };
                self.pages.push_back(found.into_owned());
                if winner.is_some() || self.pages.len() == MAX_COUNTED_PAGES {
                    return Ok(winner.or_else(|| self.most_common()));
                }
            }
            let is_overdue = may_stall && self.counts.len() == 1 && started.elapsed() > MAX_DELAY;
            if is_overdue || scanner.has_ended() || scanner.position() >= MAX_COUNTED_BYTES {
                return Ok(self.most_common());
            }
            scanner.fill_unless_interrupted(&mut input)?;
        }
    }

    /// Whether it has seen pages of more than one file.
    fn has_other_file(&self) -> bool {
        self.counts.len() > 1
    }

    /// Counts a sound page, and returns its file if that has now won.
    fn count(&mut self, frame: Frame, offset: u64) -> Option<FileIdentity> {
        self.allow_for(frame.identity);
        let (pages, _) = self.counts.entry(frame.identity).or_insert((0, offset));
        *pages += 1;
        // A small file that is all there wins, however large the one that was appended to it.
        let is_all_there = offset == frame.original_offset()
            && frame.shape().is_some_and(|shape| shape.is_last() && *pages == shape.pages());
        if is_all_there || *pages > self.reach { Some(frame.identity) } else { None }
    }

    /// The file with the most pages. A tie goes to the one that starts first, as when two files of
    /// one size are joined.
    fn most_common(&self) -> Option<FileIdentity> {
        let most_common =
            self.counts.iter().max_by_key(|&(_, &(pages, start))| (pages, Reverse(start)));
        most_common.map(|(&identity, _)| identity)
    }
}

/// The last page in the source that `is_wanted`, and its offset. It searches back from the end, in
/// ever larger steps.
pub(super) fn last_page(
    source: &impl ReadAt,
    size: u64,
    is_wanted: impl Fn(&ScannedPage) -> bool,
) -> io::Result<Option<(Frame, u64)>> {
    let mut end = size;
    let mut window = FIRST_WINDOW;
    let mut last = None;
    while last.is_none() && end > 0 {
        let start = end.saturating_sub(window);
        // The windows overlap by a page, for the sake of one that lies across the edge.
        for_each_page(source, start..size.min(end + PAGE_SIZE), |found| {
            if is_wanted(found) {
                last = Some((found.frame, found.offset));
            }
        })?;
        end = start;
        window = MAX_WINDOW.min(4 * window);
    }
    Ok(last)
}

/// Whether there is any trace of a file other than this one from `offset` on.
pub(super) fn has_trace_of_another(
    source: &impl ReadAt,
    identity: FileIdentity,
    offset: u64,
    size: u64,
) -> io::Result<bool> {
    let mut scanner = Scanner::at(offset);
    let is_foreign = |found: &ScannedPage| found.is_sound && found.frame.identity != identity;
    let page = scanner.find(section(source, offset..size), is_foreign)?;
    Ok(page.is_some() || !scanner.foreign_starts.is_empty())
}
