//! Reading the chosen members in order: by the index while it is right, and else by the headers.

use std::collections::{HashMap, VecDeque};
use std::io::BufRead;
use std::sync::Arc;
use std::{mem, vec};

use super::catalog::LinkedFiles;
use super::header::{Extent, Header};
use super::index::{Index, IndexCursor};
use super::scan::HeaderScan;
use super::seekable::read_listed_header;
use super::source::{PipeSource, SeekableSource, TarSource};
use super::{Catalog, Error, Gap, Member, Result, Selection};
use crate::ReadAt;
use crate::entries::{EntryReader, Findings, Next};

const LINK_IN_PIPE: &str = "it is a hard link, and a pipe can't go back to the file that it names";

/// How the next member is found.
enum Strategy {
    /// `run_end` is where the unbroken run of chosen members ends that the cursor is in.
    Index {
        index: Index,
        cursor: IndexCursor,
        run_end: u64,
    },
    Headers(HeaderScan),
    /// The members that the scan missed, and that the index at its end has named.
    Lost(vec::IntoIter<(Member, Error)>),
}

/// Reads an archive's chosen members. If the index disagrees with a member's own header, the header
/// is believed, and the pass goes on without the index.
pub(crate) struct MemberReader<'a> {
    source: Box<dyn TarSource + 'a>,
    /// The same plaintext, unless it is a pipe, for going back to the files that hard links name.
    /// With one buffer for both, each link would throw away what had been read ahead.
    behind: Option<Box<dyn TarSource + 'a>>,
    strategy: Strategy,
    pub findings: Findings,
    /// Whether to read the headers of folders above chosen members, since the index lacks owners.
    pub needs_owners: bool,
    /// What is left of the current file, and whether it is read from `behind`.
    unread: VecDeque<Extent>,
    is_behind: bool,
    /// Where the members start that the index has led to, in order.
    visited: Vec<u64>,
    /// The files that chosen hard links name. They are found when first needed.
    originals: Option<LinkedFiles>,
    /// What reading the headers of those files gave, under where they start. Headers can be large,
    /// and any number of links can name one file.
    headers: HashMap<u64, Result<(Member, VecDeque<Extent>)>>,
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
            reader.strategy = Strategy::Index { index, cursor: IndexCursor::default(), run_end: 0 };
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
            needs_owners: false,
            unread: VecDeque::new(),
            is_behind: false,
            visited: Vec::new(),
            originals: None,
            headers: HashMap::new(),
        }
    }

    fn make_current(&mut self, header: Header) -> Next {
        let (member, extents) = split(header);
        (self.unread, self.is_behind) = (extents, false);
        Next::Intact(member)
    }

    fn behind(&mut self) -> Result<&mut (dyn TarSource + 'a)> {
        self.behind.as_deref_mut().ok_or(Error::Refused(LINK_IN_PIPE))
    }
}

impl EntryReader for MemberReader<'_> {
    fn next(&mut self) -> Result<Option<Next>> {
        let Self {
            source,
            findings: Findings { selection, gaps, is_index_wrong, .. },
            visited,
            ..
        } = self;
        let is_new =
            |visited: &[u64], member: &Member| visited.binary_search(&member.bytes.start).is_err();
        loop {
            match &mut self.strategy {
                Strategy::Index { index, cursor, run_end } => {
                    let member = loop {
                        match cursor.next(index) {
                            Some(member) if selection.includes(member) => break member.clone(),
                            Some(folder) if selection.leads_through(folder) => {
                                source.expect_reads_to(Some(folder.bytes.end));
                                let header = self
                                    .needs_owners
                                    .then(|| read_listed_header(&mut **source, folder));
                                let full =
                                    header.and_then(Result::ok).map(|header| split(header).0);
                                return Ok(Some(Next::Above(
                                    full.unwrap_or_else(|| folder.clone()),
                                )));
                            }
                            Some(_) => {}
                            None => return Ok(None),
                        }
                    };
                    if member.bytes.end > *run_end {
                        *run_end = member.bytes.end;
                        let mut ahead = cursor.clone();
                        while let Some(next) = ahead.next(index).filter(|m| selection.includes(m)) {
                            *run_end = next.bytes.end;
                        }
                    }
                    source.expect_reads_to(Some(*run_end));
                    let header = match read_listed_header(&mut **source, &member) {
                        Err(Error::IndexDisagrees) => {
                            (*is_index_wrong, self.originals) = (true, None);
                            self.headers.clear();
                            self.strategy = Strategy::Headers(HeaderScan::default());
                            continue;
                        }
                        header @ (Ok(_) | Err(Error::Damaged(_))) => header,
                        Err(error) => return Err(error),
                    };
                    selection.accept(&member);
                    visited.push(member.bytes.start);
                    return Ok(Some(match header {
                        Ok(header) => self.make_current(header),
                        Err(cause) => Next::Lost(member, cause),
                    }));
                }
                Strategy::Headers(scan) => {
                    source.expect_reads_to(None);
                    while let Some(header) = scan.next(&mut **source)? {
                        if is_new(visited, &header.member) && selection.accept(&header.member) {
                            return Ok(Some(self.make_current(header)));
                        } else if selection.leads_through(&header.member) {
                            return Ok(Some(Next::Above(split(header).0)));
                        }
                    }
                    let scanned = mem::take(scan).finish();
                    *is_index_wrong |= scanned.is_index_wrong;
                    *gaps = scanned.gaps;
                    let if_lost = |member: Member| {
                        let cause = Gap::cause_at(gaps, member.bytes.start)?;
                        (is_new(visited, &member) && selection.accept(&member))
                            .then_some((member, cause))
                    };
                    let lost: Vec<_> = scanned.index.members().filter_map(if_lost).collect();
                    self.strategy = Strategy::Lost(lost.into_iter());
                }
                Strategy::Lost(lost) => {
                    return Ok(lost.next().map(|(member, cause)| Next::Lost(member, cause)));
                }
            }
        }
    }

    fn next_run(&mut self) -> Result<Option<(u64, &[u8])>> {
        let Some(Extent { offset, stored_at, len }) = self.unread.pop_front() else {
            return Ok(None);
        };
        let behind = self.behind.as_mut().filter(|_| self.is_behind);
        let bytes = behind.unwrap_or(&mut self.source).bytes_at(stored_at)?;
        let taken = len.min(bytes.len() as u64);
        if taken == 0 {
            return Err(Error::cut_inside_member(stored_at));
        } else if taken < len {
            let rest =
                Extent { offset: offset + taken, stored_at: stored_at + taken, len: len - taken };
            self.unread.push_front(rest);
        }
        Ok(Some((offset, &bytes[..taken as usize])))
    }

    fn original_of(&mut self, link: &Member) -> Result<Member> {
        self.behind()?;
        let is_chosen = |member: &Member| self.findings.selection.includes(member);
        let originals = match (self.originals.take(), &self.strategy) {
            (Some(originals), _) => originals,
            (None, Strategy::Index { index, .. }) => LinkedFiles::find(index, is_chosen),
            (None, _) => {
                LinkedFiles::find(&Catalog::from_headers(&mut *self.source)?.index, is_chosen)
            }
        };
        self.originals.insert(originals).of(link)
    }

    fn go_back_to(&mut self, file: &Member) -> Result<Member> {
        self.behind()?.expect_reads_to(Some(file.bytes.end));
        let start = file.bytes.start;
        if !self.headers.contains_key(&start) {
            let header = match read_listed_header(self.behind()?, file) {
                Err(error) if error.repeated().is_none() => return Err(error),
                header => header.map(split),
            };
            self.findings.is_index_wrong |= matches!(header, Err(Error::IndexDisagrees));
            self.headers.insert(start, header);
        }
        let header = self.headers[&start].as_ref();
        let (member, extents) = header.map_err(|error| error.repeated().expect("it was kept"))?;
        (self.unread, self.is_behind) = (extents.clone(), true);
        Ok(member.clone())
    }

    fn selection(&self) -> &Selection {
        &self.findings.selection
    }

    fn finish(&mut self) -> Findings {
        mem::take(&mut self.findings)
    }
}

/// The member with all that its headers say, and the runs of its data.
fn split(
    Header { member, nanoseconds, owner, mut extents, .. }: Header,
) -> (Member, VecDeque<Extent>) {
    extents.retain(|extent| extent.len > 0);
    (Member { nanoseconds, owner: Some(owner), ..member }, extents.into())
}
