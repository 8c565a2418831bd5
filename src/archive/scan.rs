//! Reading an archive header by header, which needs no index and works on a pipe.
//!
//! After a lost header, any block with a good checksum might start the next member. But a member may
//! itself be a tar, whose headers are as good as the archive's own. In what xtink wrote, the stamps
//! tell them apart, unless a file was crafted to hold the right ones: only the index can show that.
//! In another program's tar nothing tells them apart, so the scan stops at the first lost header.

use std::collections::HashSet;

use super::carrier::IndexParts;
use super::header::{
    self, AtOffset, BLOCK, END_MARKER, Header, ReadProgress, Stamp, is_header, is_tar, read_block,
};
use super::index::{Index, IndexLookup, describes};
use super::source::{TarSource, end_of_damage};
use crate::entries::{Error, Gap, Result, tidy};

/// A tar with no members is all zeros, and none pads itself to more than this.
const MAX_EMPTY_TAR: u64 = 1 << 20;

/// The first bytes of each compressed format that tar is used with, and the program for it.
const COMPRESSORS: [(&[u8], &str); 7] = [
    (b"\x1f\x8b", "gzip"),
    (b"\x1f\x9d", "compress"),
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\x04\x22\x4d\x18", "lz4"),
    (b"LZIP", "lzip"),
];

/// What a whole [`HeaderScan`] has found.
pub(super) struct ScanResult {
    /// The members whose headers were read.
    pub seen: Index,
    /// The index that the scan came to, and whether the archive ends after it.
    stored: Option<Index>,
    is_stored_last: bool,
    pub verdict: IndexVerdict,
    pub gaps: Vec<Gap>,
}

/// How an archive's index compares with its headers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexVerdict {
    /// It lists each member that was seen, and no others but in gaps.
    Agrees,
    Disagrees,
    /// It is another program's tar, so it has none.
    NoIndex,
    /// The headers weren't read, or didn't lead to the index.
    Unknown,
}

impl ScanResult {
    /// The index that can confirm a member. One that isn't known to end the archive can't, since it
    /// may be the bytes of a file.
    pub(super) fn confirming_index(&self) -> IndexLookup<'_> {
        IndexLookup::new(self.stored.as_ref().filter(|_| self.is_stored_last))
    }

    /// Every member that is known. If the index agrees, that includes those in the gaps.
    pub(super) fn into_members_and_gaps(self) -> (Index, Vec<Gap>) {
        match self.stored {
            Some(stored) if self.verdict == IndexVerdict::Agrees => (stored, self.gaps),
            _ => (self.seen, self.gaps),
        }
    }
}

/// Who wrote a tar. No file's bytes can be at its start, so only its first header shows that.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Author {
    /// The first header is lost, or is yet to be read.
    #[default]
    Unknown,
    Xtink,
    Other,
}

/// A pass over the headers of an archive, from its start.
#[derive(Default)]
pub(super) struct HeaderScan {
    /// Where the next member should start.
    position: u64,
    has_ended: bool,
    author: Author,
    seen: Index,
    /// Whether the latest member had a stamp, and was where the stamp says.
    is_among_stamps: bool,
    gaps: Vec<Gap>,
    /// The index that the archive carries, from when the scan reaches it.
    carried: Option<IndexParts>,
    is_in_carriers: bool,
    /// Carriers that stop short of the end may be inside a file, and hide what follows.
    ends_after_carriers: bool,
    /// The tidy names so far. They are kept only after a gap.
    names: Option<HashSet<Vec<u8>>>,
}

impl HeaderScan {
    /// The next member whose headers are intact. The caller may read its data before calling again.
    pub(super) fn next(&mut self, source: &mut dyn TarSource) -> Result<Option<Header>> {
        if self.position == 0 && !self.has_ended {
            source.hold(Some(0));
            check_start(source)?;
        }
        while !self.has_ended {
            let mut progress = ReadProgress::default();
            // If the headers turn out to be bad, the search for good ones starts at the last of them.
            source.hold(Some(self.position));
            let found = header::read_noting_progress(source, self.position, &mut progress);
            source.hold(None);
            match found {
                Ok(AtOffset::Member(header)) if self.repeats_a_name(&header) => {
                    let cause = self.malformed("a name that came before is there again");
                    self.skip_gap(source, &progress, cause)?;
                }
                Ok(AtOffset::Member(header)) => {
                    self.pass(&header)?;
                    if !self.is_in_carriers {
                        return Ok(Some(*header));
                    }
                }
                Ok(AtOffset::Zeros | AtOffset::Nothing) => self.reach_end(source, &progress)?,
                Err(error) if error.is_local_damage() => self.skip_gap(source, &progress, error)?,
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// Whether a header has been lost, so that the members since then were found by searching.
    pub(super) fn has_searched(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// Compares the headers with the index, once the scan has ended.
    pub(super) fn finish(self) -> ScanResult {
        let Self { seen, mut gaps, .. } = self;
        let stored = self.carried.and_then(IndexParts::into_index);
        let verdict = match &stored {
            Some(stored) if agrees(stored, &seen, &gaps) => IndexVerdict::Agrees,
            _ if self.author == Author::Other => IndexVerdict::NoIndex,
            Some(_) if self.ends_after_carriers => IndexVerdict::Disagrees,
            _ => IndexVerdict::Unknown,
        };
        let agreed = stored.as_ref().filter(|_| verdict == IndexVerdict::Agrees);
        // An index is surely the archive's own only if the archive both starts and ends as ours.
        let is_proven =
            agreed.is_some() && self.author == Author::Xtink && self.ends_after_carriers;
        let members_end = agreed.unwrap_or(&seen).end();
        for gap in &mut gaps {
            if agreed.is_some() && gap.bytes.end <= members_end {
                gap.may_hide_members = false;
            }
            gap.leaves_doubt = !is_proven && gap.bytes.start < members_end;
        }
        ScanResult { seen, stored, is_stored_last: self.ends_after_carriers, verdict, gaps }
    }

    /// Notes a member or a carrier, and moves past it.
    fn pass(&mut self, header: &Header) -> Result<()> {
        if self.position == 0 {
            self.author = if header.is_in_place() { Author::Xtink } else { Author::Other };
        }
        self.position = header.member.bytes.end;
        self.is_in_carriers = header.index_start().is_some();
        let Some(start) = header.index_start() else {
            self.is_among_stamps = header.is_in_place();
            return self.seen.push(&header.member);
        };
        let mut parts = self.carried.take().unwrap_or_else(|| IndexParts::new(start));
        if parts.add(header) {
            self.carried = Some(parts);
        }
        Ok(())
    }

    /// Whether a header after a gap has the name of an earlier member. xtink never writes a name
    /// twice, so such a header is the bytes of a file, even if its stamp is right.
    fn repeats_a_name(&mut self, header: &Header) -> bool {
        if !self.has_searched() || header.index_start().is_some() {
            return false;
        }
        let names_so_far = || self.seen.members().map(|member| tidy(&member.name)).collect();
        let names = self.names.get_or_insert_with(names_so_far);
        !names.insert(tidy(&header.member.name))
    }

    /// Handles a block of zeros, or the end of the plaintext, where a header might be.
    fn reach_end(&mut self, source: &mut dyn TarSource, progress: &ReadProgress) -> Result<()> {
        // What xtink wrote ends with its index. Zeros before that are a hole in a salvaged file.
        if self.is_among_stamps && !self.is_in_carriers {
            return self.skip_gap(source, progress, self.malformed("it stops too soon"));
        }
        self.has_ended = true;
        let rest = self.position..u64::MAX;
        match source.size() {
            Ok(size) if size < self.position => {
                self.gaps.push(Gap::new(rest, Error::cut_inside_member(size), true));
            }
            Ok(size) if self.is_in_carriers && size == self.position + END_MARKER => {
                self.ends_after_carriers = true;
            }
            Ok(_) => self.carried = None,
            Err(error) if error.is_local_damage() => self.gaps.push(Gap::new(rest, error, false)),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Goes on to the next member after a bad header, and notes the gap.
    fn skip_gap(
        &mut self,
        source: &mut dyn TarSource,
        progress: &ReadProgress,
        cause: Error,
    ) -> Result<()> {
        let start = self.position;
        let mut search = Search::default();
        if self.author != Author::Other {
            search = Search::run(source, start, progress)?;
            source.hold(None);
        }
        self.position = search.next_member.unwrap_or(u64::MAX);
        self.has_ended = search.next_member.is_none();
        let may_hide_members = !self.is_in_carriers && !search.started_in_index;
        self.gaps.push(Gap::new(start..self.position, cause, may_hide_members));
        Ok(())
    }

    fn malformed(&self, cause: &'static str) -> Error {
        Error::MalformedTar { offset: self.position, cause }
    }
}

/// Whether `stored` lists the members that were `seen`, each just as it was, and has no others but
/// in the gaps.
fn agrees(stored: &Index, seen: &Index, gaps: &[Gap]) -> bool {
    let mut seen = seen.members().peekable();
    for listed in stored.members() {
        let was_seen = seen.next_if(|member| describes(&listed, member)).is_some();
        if !was_seen && Gap::cause_at(gaps, listed.bytes.start).is_none() {
            return false;
        }
    }
    seen.next().is_none()
}

/// What a search for the next stamped header has found.
#[derive(Default)]
struct Search {
    next_member: Option<u64>,
    /// Whether a stamp on the way showed that the lost header was the index's first.
    started_in_index: bool,
}

impl Search {
    /// Looks for the first member after the one that should have started at `start`.
    fn run(source: &mut dyn TarSource, start: u64, progress: &ReadProgress) -> Result<Self> {
        let index_stamp = Some(Stamp::Index(start));
        let mut search =
            Self { next_member: None, started_in_index: progress.stamp == index_stamp };
        let mut position = progress.last_block;
        loop {
            source.hold(Some(position));
            let block = match read_block(source, position) {
                Ok(block) => block,
                Err(error) if error.is_local_damage() => {
                    let Some(next) = next_good_block(&error, position) else { return Ok(search) };
                    position = next;
                    continue;
                }
                Err(error) => return Err(error),
            };
            let stamp = Stamp::of(&block);
            search.started_in_index |= stamp == index_stamp;
            if position > progress.last_block
                && stamp.is_some_and(|stamp| stamp.offset() == position)
                && is_header(&block)
            {
                search.next_member = Some(position);
                return Ok(search);
            }
            position += BLOCK;
        }
    }
}

/// The first whole block after the damage that the block at `offset` starts or ends in.
fn next_good_block(error: &Error, offset: u64) -> Option<u64> {
    let end = end_of_damage(error, offset).or_else(|| end_of_damage(error, offset + BLOCK - 1))?;
    end.checked_next_multiple_of(BLOCK)
}

/// Refuses a plaintext that isn't a tar. One whose start is damaged is taken to be one.
fn check_start(source: &mut dyn TarSource) -> Result<()> {
    let is_blank = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    // One block is enough, unless it is all zeros and so may start a tar with no members.
    let needs_more = |start: &[u8]| match start.get(..BLOCK as usize) {
        Some(block) => is_blank(block) && start.len() as u64 <= MAX_EMPTY_TAR,
        None => true,
    };
    let mut start = Vec::new();
    while needs_more(&start) {
        match source.bytes_at(start.len() as u64) {
            Ok([]) if start.len() as u64 >= END_MARKER && is_blank(&start) => return Ok(()),
            Ok([]) => break,
            Ok(bytes) => start.extend_from_slice(bytes),
            Err(error) if error.is_local_damage() => return Ok(()),
            Err(error) => return Err(error),
        }
    }
    if is_tar(&start) {
        return Ok(());
    }
    match COMPRESSORS.iter().find(|(magic, _)| start.starts_with(magic)) {
        Some((_, program)) => Err(Error::Compressed(program)),
        None => Err(Error::NotTar),
    }
}
