//! Telling whether an input has pages, when its first one may be gone.

use std::io::{self, Read};
use std::iter;
use std::ops::{ControlFlow, Range};

use memchr::memmem;

use super::disk::Disk;
use super::election::Election;
use super::group::{Cause, Loss};
use super::page::{Frame, Identity, PAGE, SIGNATURE};
use super::scanner::Scanner;
use crate::Error;
use crate::read_at::{ReadAt, Section};

const PAGE_SIZE: u64 = PAGE as u64;
/// The start of a source is searched whole. That is more than the default parity can mend.
const SEARCHED: u64 = 1 << 20;
/// After that it is sampled at each power of two up to this one, past the reach of any parity.
const LAST_SAMPLE: u64 = 16 << 20;
const SAMPLE: u64 = 4 * PAGE_SIZE;

/// Whether a stream has a sound page. It is read no further than the first.
pub(crate) fn has_page(input: impl Read) -> io::Result<bool> {
    Ok(first_page(input)?.is_some())
}

/// Whether a version 1 header is really the payload of a first page that has lost its frame. The
/// second page then follows.
pub(crate) fn starts_inside_a_page(start: &[u8]) -> bool {
    let mut signatures = memmem::find_iter(start, SIGNATURE);
    // A first page is the start of another file, which was appended to a small version 1 file.
    signatures.next().is_some_and(|at| Frame::parse(&start[at..]).is_some_and(|f| f.number > 0))
}

/// Whether a source ends with a page that is in its place. Only if its size is that of a file with
/// parity does it take a read to tell.
pub(crate) fn ends_with_its_last_page(source: &impl ReadAt) -> io::Result<bool> {
    let size = source.size()?;
    if size < 3 * PAGE_SIZE || !size.is_multiple_of(PAGE_SIZE) {
        return Ok(false);
    }
    Ok(page_at(source, size - PAGE_SIZE)?.is_some_and(|frame| frame.home() == size - PAGE_SIZE))
}

/// The error for an input with no sound page, if its start shows that it once had some.
pub(crate) fn explain_absence(start: &[u8]) -> Option<Error> {
    Frame::parse(start).map(|_| Loss { group: 0, cause: Cause::NoPages }.into())
}

/// What a look at a source's start and end tells.
pub(super) struct Identified {
    pub identity: Identity,
    /// The file's last page, if the source ends with that.
    pub last: Option<Frame>,
    /// Whether any trace of another file was seen.
    pub is_contested: bool,
}

/// Which file a source is. `None` if no sound page is found.
pub(super) fn identify(source: &impl ReadAt, size: u64) -> io::Result<Option<Identified>> {
    let last_offset = size.saturating_sub(PAGE_SIZE);
    let (first, last) = (page_at(source, 0)?, page_at(source, last_offset)?);
    let identity_of = |page: Option<Frame>| page.map(|frame| frame.identity);
    if let Some(identity) = identity_of(first)
        && identity_of(last) == Some(identity)
        && identity_of(page_at(source, size / PAGE_SIZE / 2 * PAGE_SIZE)?) == Some(identity)
    {
        return Ok(Some(Identified { identity, last, is_contested: false }));
    }

    let Some(witness) = last.or(first).map_or_else(|| search(source, size), |f| Ok(Some(f)))?
    else {
        return Ok(None);
    };
    let (mut scanner, mut election) = (Scanner::at(0), Election::default());
    election.allow_for(witness.identity);
    let winner = election.run(&mut scanner, Section(Disk(source), 0..size), false)?;
    let identity = winner.unwrap_or(witness.identity);
    let is_contested =
        election.is_contested() || witness.identity != identity || !scanner.starts.is_empty();
    let last = last.filter(|frame| frame.identity == identity);
    Ok(Some(Identified { identity, last, is_contested }))
}

fn search(source: &impl ReadAt, size: u64) -> io::Result<Option<Frame>> {
    let samples = (SEARCHED.ilog2() + 1..=LAST_SAMPLE.ilog2()).map(|power| 1 << power);
    let samples = samples.chain((size > SEARCHED).then(|| size - SAMPLE));
    for Range { start, end } in iter::once(0..SEARCHED).chain(samples.map(|at| at..at + SAMPLE)) {
        if let Some(frame) = first_page(Section(Disk(source), start..end.min(size)))? {
            return Ok(Some(frame));
        }
    }
    Ok(None)
}

fn page_at(source: &impl ReadAt, offset: u64) -> io::Result<Option<Frame>> {
    first_page(Section(Disk(source), offset..offset + PAGE_SIZE))
}

fn first_page(input: impl Read) -> io::Result<Option<Frame>> {
    Scanner::at(0).scan(input, |found| match found.is_sound {
        true => ControlFlow::Break(found.frame),
        false => ControlFlow::Continue(()),
    })
}
