//! One pass over the chosen members and their data, by the index or else by the headers.
//!
//! A member may be forged if the index contradicts its header, or if it was found by searching past
//! damage and no index lists it. Such a member is reported as lost, unless the pass is salvaging.

use std::collections::{HashMap, VecDeque};
use std::io::BufRead;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::{Catalog, LinkedFiles, read_listed_header};
use super::header::{Extent, Header};
use super::index::{Index, IndexCursor};
use super::scan::{HeaderScan, IndexVerdict, ScanResult};
use super::source::{PipeSource, SeekableSource, TarSource};
use super::spool::Spool;
use crate::ReadAt;
use crate::entries::{Entry, EntryReader, Error, Findings, Gap, Next, Result, Selection};

const LINK_IN_PIPE: &str = "it is a hard link, and a pipe can't go back to the file that it names";

/// How the next members are found.
enum Strategy {
    Index(IndexPass),
    Headers(HeaderScan),
    Finished,
}

#[derive(Default)]
struct IndexPass {
    index: Index,
    cursor: IndexCursor,
    /// Where the unbroken run of chosen members ends that the cursor is in.
    run_end: u64,
    /// The folders that the cursor is in which weren't chosen, and haven't been given yet.
    above: Vec<Entry>,
}

impl IndexPass {
    fn next_chosen(&mut self, selection: &Selection) -> Option<Entry> {
        let chosen = loop {
            let member = self.cursor.next(&self.index)?;
            while self.above.last().is_some_and(|folder| !member.name.starts_with(&folder.name)) {
                self.above.pop();
            }
            if selection.includes(member) {
                break member.clone();
            }
            if selection.leads_through(member) {
                self.above.push(member.clone());
            }
        };
        if chosen.bytes.end > self.run_end {
            self.run_end = chosen.bytes.end;
            let mut ahead = self.cursor.clone();
            while let Some(next) = ahead.next(&self.index)
                && selection.includes(next)
            {
                self.run_end = next.bytes.end;
            }
        }
        Some(chosen)
    }
}

/// Something that is ready to be given, and where its data is.
struct Found {
    next: Next,
    extents: Vec<Extent>,
}

impl Found {
    fn intact(header: Header) -> Self {
        Self { next: Next::Intact(header.member), extents: header.extents }
    }

    fn lost(member: Entry, cause: Error) -> Self {
        Self { next: Next::Lost(member, cause), extents: Vec::new() }
    }

    fn above(folder: Entry) -> Self {
        Self { next: Next::Above(folder), extents: Vec::new() }
    }
}

pub(crate) struct MemberReader<'a> {
    source: Box<dyn TarSource + 'a>,
    /// The same plaintext, unless it is a pipe, for going back to the files that hard links name.
    /// With one buffer for both, each link would throw away what had been read ahead.
    behind: Option<Box<dyn TarSource + 'a>>,
    strategy: Strategy,
    pub findings: Findings,
    is_salvaging: bool,
    /// The folder that is being restored into.
    target: Option<PathBuf>,

    ready: VecDeque<Found>,
    /// What has been found by searching. It waits until the scan has come to the index.
    unconfirmed: Vec<Found>,
    /// The data of those members, if it came from a pipe.
    spool: Option<Spool>,
    contradicted: Vec<Entry>,
    /// Where the members start that the index has led to, in order.
    visited: Vec<u64>,

    /// What is left of the current file, and whether it is read from `behind`.
    unread: VecDeque<Extent>,
    is_behind: bool,
    /// The files that chosen hard links name. They are found when first needed.
    originals: Option<LinkedFiles>,
    /// The headers of those files, under where they start. Headers can be large, and any number of
    /// links can name one file.
    original_headers: HashMap<u64, Result<Header>>,
}

impl<'a> MemberReader<'a> {
    pub(crate) fn in_order(plaintext: impl BufRead + 'a) -> Self {
        Self::new(Box::new(PipeSource::new(plaintext)))
    }

    /// With an index, only the chosen members are read.
    pub(crate) fn seekable(plaintext: impl ReadAt + 'a) -> Result<Self> {
        let plaintext = Arc::new(plaintext);
        let mut source = SeekableSource::new(Arc::clone(&plaintext));
        let catalog = Catalog::from_index(&mut source)?;
        let mut reader = Self::new(Box::new(source));
        reader.behind = Some(Box::new(SeekableSource::new(plaintext)));
        if let Some(Catalog { index, gaps, .. }) = catalog {
            reader.strategy = Strategy::Index(IndexPass { index, ..IndexPass::default() });
            reader.findings.gaps = gaps;
        }
        Ok(reader)
    }

    fn new(source: Box<dyn TarSource + 'a>) -> Self {
        Self {
            source,
            behind: None,
            strategy: Strategy::Headers(HeaderScan::default()),
            findings: Findings::default(),
            is_salvaging: false,
            target: None,
            ready: VecDeque::new(),
            unconfirmed: Vec::new(),
            spool: None,
            contradicted: Vec::new(),
            visited: Vec::new(),
            unread: VecDeque::new(),
            is_behind: false,
            originals: None,
            original_headers: HashMap::new(),
        }
    }

    /// Makes ready a member that the index lists, after the folders `above` it.
    fn add_listed(&mut self, listed: Entry, above: Vec<Entry>, run_end: u64) -> Result<()> {
        if self.target.is_some() {
            for folder in above {
                // Only its header has its owner and attributes. The index will do if that is lost.
                self.source.expect_reads_to(Some(folder.bytes.end));
                let header = read_listed_header(&mut *self.source, &folder);
                self.ready.push_back(Found::above(header.map_or(folder, |header| header.member)));
            }
        }
        self.source.expect_reads_to(Some(run_end));
        let header = read_listed_header(&mut *self.source, &listed);
        if matches!(header, Err(Error::IndexDisagrees)) {
            self.findings.is_index_wrong = true;
            if self.is_salvaging {
                self.switch_to_headers();
                return Ok(());
            }
        }
        self.findings.selection.accept(&listed);
        self.visited.push(listed.bytes.start);
        self.ready.push_back(match header {
            Ok(header) => Found::intact(header),
            Err(cause @ (Error::Damaged(_) | Error::IndexDisagrees)) => Found::lost(listed, cause),
            Err(error) => return Err(error),
        });
        Ok(())
    }

    fn end_index(&mut self) {
        // A name that the index lacks may be in a header that it contradicts.
        if self.is_salvaging && self.findings.selection.missing().next().is_some() {
            self.switch_to_headers();
        } else {
            self.strategy = Strategy::Finished;
        }
    }

    fn switch_to_headers(&mut self) {
        self.strategy = Strategy::Headers(HeaderScan::default());
        self.originals = None;
        self.original_headers.clear();
    }

    /// Whether a member is chosen, and the index hasn't led to it already.
    fn accept_new(&mut self, member: &Entry) -> bool {
        self.visited.binary_search(&member.bytes.start).is_err()
            && self.findings.selection.accept(member)
    }

    /// Takes in a member that the scan has come to.
    fn add_scanned(&mut self, header: Header, was_searched_for: bool) -> Result<()> {
        let must_wait = was_searched_for && !self.is_salvaging;
        let found = if self.accept_new(&header.member) {
            let is_pipe = self.behind.is_none();
            if must_wait && is_pipe { self.copy_to_spool(header)? } else { Found::intact(header) }
        } else if self.findings.selection.leads_through(&header.member) {
            Found::above(header.member)
        } else {
            return Ok(());
        };
        if must_wait {
            self.unconfirmed.push(found);
        } else {
            self.ready.push_back(found);
        }
        Ok(())
    }

    /// Moves a member's data from the pipe to the spool, where its extents then point.
    fn copy_to_spool(&mut self, header: Header) -> Result<Found> {
        let spool = match self.spool.take() {
            Some(spool) => spool,
            None => {
                let target = self.target.clone().filter(|folder| folder.is_dir());
                Spool::new(&target.unwrap_or_else(std::env::temp_dir))?
            }
        };
        let spool = self.spool.insert(spool);
        let mut unread = VecDeque::from(header.extents);
        let mut extents = Vec::new();
        loop {
            match take_run(&mut *self.source, &mut unread) {
                Ok(Some((offset, bytes))) => {
                    let stored_at = spool.append(bytes)?;
                    extents.push(Extent { offset, len: bytes.len() as u64, stored_at });
                }
                Ok(None) => return Ok(Found { next: Next::Intact(header.member), extents }),
                Err(cause) if cause.is_local_damage() => {
                    return Ok(Found::lost(header.member, cause));
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Judges what the scan has found, now that it has come to the index or to the end.
    fn end_scan(&mut self, scanned: ScanResult) -> Result<()> {
        self.strategy = Strategy::Finished;
        if scanned.verdict == IndexVerdict::Disagrees {
            self.findings.is_index_wrong = true;
            if !self.is_salvaging {
                self.contradicted = self.given_but_not_listed(&scanned);
            }
        }
        self.release_confirmed(&scanned)?;

        // An index that agrees with the headers names the members in the gaps.
        let (members, gaps) = scanned.into_members_and_gaps();
        for member in members.members() {
            if let Some(cause) = Gap::cause_at(&gaps, member.bytes.start)
                && self.accept_new(&member)
            {
                self.ready.push_back(Found::lost(member, cause));
            }
        }
        self.findings.gaps = gaps;
        Ok(())
    }

    /// The members before any damage were given at once, since a pipe's index comes too late.
    fn given_but_not_listed(&self, scanned: &ScanResult) -> Vec<Entry> {
        let first_gap = scanned.gaps.first().map_or(u64::MAX, Gap::start);
        let mut stored = scanned.confirming_index();
        let given = scanned.seen.members().take_while(|member| member.bytes.start < first_gap);
        let selection = &self.findings.selection;
        given.filter(|member| selection.includes(member) && !stored.lists(member)).collect()
    }

    /// Makes ready what was found by searching. What the index doesn't list is lost.
    fn release_confirmed(&mut self, scanned: &ScanResult) -> Result<()> {
        let mut stored = scanned.confirming_index();
        for found in mem::take(&mut self.unconfirmed) {
            let (Next::Intact(member) | Next::Lost(member, _) | Next::Above(member)) = &found.next;
            let is_confirmed = stored.lists(member);
            match found.next {
                Next::Intact(member) if !is_confirmed => {
                    self.ready.push_back(Found::lost(member, Error::Unconfirmed));
                }
                Next::Above(_) if !is_confirmed => {}
                _ => self.ready.push_back(found),
            }
        }
        if let Some(spool) = self.spool.take() {
            self.source = Box::new(SeekableSource::new(spool.into_plaintext()?));
        }
        Ok(())
    }

    fn behind(&mut self) -> Result<&mut (dyn TarSource + 'a)> {
        self.behind.as_deref_mut().ok_or(Error::Refused(LINK_IN_PIPE))
    }
}

impl EntryReader for MemberReader<'_> {
    fn next(&mut self) -> Result<Option<Next>> {
        loop {
            if let Some(Found { next, extents }) = self.ready.pop_front() {
                self.unread = extents.into();
                self.is_behind = false;
                return Ok(Some(next));
            }
            match &mut self.strategy {
                Strategy::Index(pass) => match pass.next_chosen(&self.findings.selection) {
                    Some(listed) => {
                        let above = mem::take(&mut pass.above);
                        let run_end = pass.run_end;
                        self.add_listed(listed, above, run_end)?;
                    }
                    None => self.end_index(),
                },
                Strategy::Headers(scan) => {
                    self.source.expect_reads_to(None);
                    if let Some(header) = scan.next(&mut *self.source)? {
                        let was_searched_for = scan.has_searched();
                        self.add_scanned(header, was_searched_for)?;
                    } else {
                        let scanned = mem::take(scan).finish();
                        self.end_scan(scanned)?;
                    }
                }
                Strategy::Finished => return Ok(None),
            }
        }
    }

    fn expect_restore_into(&mut self, folder: &Path) {
        self.target = Some(folder.into());
    }

    fn salvage(&mut self) {
        self.is_salvaging = true;
    }

    fn take_contradicted(&mut self) -> Vec<Entry> {
        mem::take(&mut self.contradicted)
    }

    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>> {
        match &mut self.behind {
            Some(behind) if self.is_behind => take_run(&mut **behind, &mut self.unread),
            _ => take_run(&mut *self.source, &mut self.unread),
        }
    }

    fn original_of(&mut self, link: &Entry) -> Result<Entry> {
        // A pipe is refused here, before it is read any further.
        self.behind()?;
        if let Some(originals) = &self.originals {
            return originals.of(link);
        }
        let is_chosen = |member: &Entry| self.findings.selection.includes(member);
        let originals = match &self.strategy {
            Strategy::Index(pass) => LinkedFiles::find(&pass.index, is_chosen),
            _ => LinkedFiles::find(&Catalog::from_headers(&mut *self.source)?.index, is_chosen),
        };
        self.originals.insert(originals).of(link)
    }

    fn go_back_to(&mut self, file: &Entry) -> Result<Entry> {
        self.behind()?.expect_reads_to(Some(file.bytes.end));
        let start = file.bytes.start;
        if !self.original_headers.contains_key(&start) {
            let header = read_listed_header(self.behind()?, file);
            match header {
                Ok(_) | Err(Error::Damaged(_)) => {}
                Err(Error::IndexDisagrees) => self.findings.is_index_wrong = true,
                Err(error) => return Err(error),
            }
            self.original_headers.insert(start, header);
        }
        match &self.original_headers[&start] {
            Ok(header) => {
                self.unread = header.extents.clone().into();
                self.is_behind = true;
                Ok(header.member.clone())
            }
            Err(error) => Err(error.repeated().expect("only faults in the archive are kept")),
        }
    }

    fn selection(&self) -> &Selection {
        &self.findings.selection
    }

    fn finish(&mut self) -> Findings {
        mem::take(&mut self.findings)
    }
}

/// Reads some of the first of the `unread` extents, and returns it with its offset in the file.
fn take_run<'s>(
    source: &'s mut dyn TarSource,
    unread: &mut VecDeque<Extent>,
) -> Result<Option<(u64, &'s [u8])>> {
    let Some(Extent { offset, len, stored_at }) = unread.pop_front() else { return Ok(None) };
    let bytes = source.bytes_at(stored_at)?;
    let taken = len.min(bytes.len() as u64);
    if taken == 0 {
        return Err(Error::cut_inside_member(stored_at));
    }
    if taken < len {
        let rest =
            Extent { offset: offset + taken, len: len - taken, stored_at: stored_at + taken };
        unread.push_front(rest);
    }
    Ok(Some((offset, &bytes[..taken as usize])))
}
