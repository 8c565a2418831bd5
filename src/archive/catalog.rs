//! The list of an archive's members, and the bytes of any one of them.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead};
use std::ops::Range;

use super::carrier;
use super::header::{self, AtOffset, BLOCK, Extent, Header};
use super::index::{Index, describes};
use super::scan::{HeaderScan, IndexVerdict};
use super::source::{PipeSource, SeekableSource, TarSource};
use crate::ReadAt;
use crate::entries::{Entry, Error, Gap, Kind, Result, tidy};

const LINK_TO_NOTHING: &str = "it is a hard link to no file that comes before it";

/// The list of an archive's members. Each costs about 25 bytes of memory.
pub(crate) struct Catalog {
    pub(super) index: Index,
    /// The damage that was met in making the list. If the index gave the list, that can only be in
    /// the first header.
    pub gaps: Vec<Gap>,
    verdict: IndexVerdict,
}

impl Catalog {
    /// Reads a plaintext to its end, as from a pipe. For one that can seek, an [`Archive`] reads
    /// far less.
    pub(crate) fn read(plaintext: impl BufRead) -> Result<Self> {
        Self::from_headers(&mut PipeSource::new(plaintext))
    }

    pub(super) fn from_headers(source: &mut dyn TarSource) -> Result<Self> {
        let mut scan = HeaderScan::default();
        while scan.next(source)?.is_some() {}
        let scanned = scan.finish();
        let verdict = scanned.verdict;
        let (index, gaps) = scanned.into_members_and_gaps();
        Ok(Self { index, gaps, verdict })
    }

    /// Reads the index alone. It is `None` if there is no usable one.
    pub(super) fn from_index(source: &mut SeekableSource<impl ReadAt>) -> Result<Option<Self>> {
        let Some((index, damage)) = carrier::load(source)? else { return Ok(None) };
        let mut gaps = Vec::new();
        if let Some(cause) = damage {
            // The damage is in the first header, which would have shown that the index is genuine.
            let first = index.members().next().unwrap_or_default();
            let mut gap = Gap::new(first.bytes, cause, false);
            gap.leaves_doubt = true;
            gaps.push(gap);
        }
        Ok(Some(Self { index, gaps, verdict: IndexVerdict::Unknown }))
    }

    /// The members, in the order in which they are stored. A name may come more than once.
    pub(crate) fn members(&self) -> impl Iterator<Item = Entry> {
        self.index.members()
    }

    /// Whether each entry of the archive's index has its header, and each header its entry.
    /// That holds for another program's tar, which has no index. It is `None` if the headers were
    /// not read, or did not lead to the index.
    pub(crate) fn is_index_backed(&self) -> Option<bool> {
        let hides_an_entry = |gap: &Gap| gap.start() < self.index.end();
        match self.verdict {
            IndexVerdict::Agrees => Some(!self.gaps.iter().any(hides_an_entry)),
            IndexVerdict::Disagrees => Some(false),
            IndexVerdict::NoIndex => Some(true),
            IndexVerdict::Unknown => None,
        }
    }

    /// The members that damage to `ranges` of the plaintext would cost: those that lie partly or
    /// wholly in one, and the hard links to those. The ranges must be in order.
    pub(crate) fn touched_by(&self, ranges: &[Range<u64>]) -> impl Iterator<Item = Entry> {
        let mut lost_files = HashSet::new();
        self.members().filter(move |member| {
            let next = ranges.partition_point(|range| range.end <= member.bytes.start);
            let is_hit = ranges.get(next).is_some_and(|range| range.start < member.bytes.end);
            if is_hit && member.kind == Kind::File {
                lost_files.insert(tidy(&member.name));
            }
            is_hit || member.kind == Kind::HardLink && lost_files.contains(&tidy(&member.target))
        })
    }
}

/// An archive in a plaintext that can be read anywhere. Its members can be read alone, and from
/// many threads.
pub(crate) struct Archive<P> {
    plaintext: P,
    pub catalog: Catalog,
    is_indexed: bool,
}

impl<P: ReadAt> Archive<P> {
    /// Reads the index. If there is no usable one, it reads every header instead. Damage is not an
    /// error here, but one of the catalog's gaps.
    pub(crate) fn open(plaintext: P) -> Result<Self> {
        let mut source = SeekableSource::new(&plaintext);
        let indexed = Catalog::from_index(&mut source)?;
        let is_indexed = indexed.is_some();
        let catalog = match indexed {
            Some(catalog) => catalog,
            None => Catalog::from_headers(&mut source)?,
        };
        Ok(Self { plaintext, catalog, is_indexed })
    }

    /// Opens the archive as if it had no index.
    pub(crate) fn open_by_headers(plaintext: P) -> Result<Self> {
        let catalog = Catalog::from_headers(&mut SeekableSource::new(&plaintext))?;
        Ok(Self { plaintext, catalog, is_indexed: false })
    }

    /// Whether the index agrees with the headers of these members. One whose header is damaged
    /// counts neither way.
    pub(crate) fn confirms(&self, members: impl IntoIterator<Item = Entry>) -> Result<bool> {
        if !self.is_indexed {
            return Ok(true);
        }
        let mut source = SeekableSource::new(&self.plaintext);
        // Otherwise the source would read further ahead with each header.
        source.expect_reads_to(Some(0));
        for member in members {
            match read_listed_header(&mut source, &member) {
                Ok(_) | Err(Error::Damaged(_)) => {}
                Err(Error::IndexDisagrees) => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

impl<P: ReadAt + Clone> Archive<P> {
    /// The bytes of a file, once its own header has been found to agree with the catalog.
    pub(crate) fn contents(&self, file: &Entry) -> Result<Contents<P>> {
        let header = read_listed_header(&mut SeekableSource::new(&self.plaintext), file)?;
        match file.kind {
            Kind::File => Ok(self.contents_in(file, header.extents)),
            Kind::HardLink => Err(Error::Refused(LINK_TO_NOTHING)),
            _ => Err(Error::Refused("it is not a file")),
        }
    }

    /// The bytes of a file whose header is damaged, from where the index says that it ends. `None`
    /// for a sparse file, since only its header has the map.
    pub(crate) fn contents_by_index(&self, file: &Entry) -> Option<Contents<P>> {
        // A file with holes is longer than the room that it takes up.
        let stored_at = file.bytes.end.checked_sub(file.size.checked_next_multiple_of(BLOCK)?)?;
        if !self.is_indexed || file.kind != Kind::File || stored_at <= file.bytes.start {
            return None;
        }
        Some(self.contents_in(file, vec![Extent { offset: 0, len: file.size, stored_at }]))
    }

    fn contents_in(&self, file: &Entry, extents: Vec<Extent>) -> Contents<P> {
        Contents { plaintext: self.plaintext.clone(), size: file.size, extents }
    }
}

/// Whether every entry of the index agrees with its header, if the plaintext has an index.
pub(crate) fn check_index(plaintext: impl ReadAt) -> Result<bool> {
    let catalog = match Catalog::from_index(&mut SeekableSource::new(&plaintext)) {
        Ok(Some(catalog)) => catalog,
        Ok(None) | Err(Error::Limit(_)) => return Ok(true),
        Err(error) => return Err(error),
    };
    let archive = Archive { plaintext, catalog, is_indexed: true };
    archive.confirms(archive.catalog.members())
}

/// Reads the headers of a member that the index lists, and checks that they say the same.
pub(super) fn read_listed_header(source: &mut dyn TarSource, listed: &Entry) -> Result<Header> {
    match header::read(source, listed.bytes.start) {
        Ok(AtOffset::Member(header))
            if describes(listed, &header.member) && header.index_start().is_none() =>
        {
            Ok(*header)
        }
        Ok(_) | Err(Error::MalformedTar { .. }) => Err(Error::IndexDisagrees),
        Err(error) => Err(error),
    }
}

/// The bytes of one file in an [`Archive`]. Each read is one read of the plaintext, with its errors.
#[derive(Clone)]
pub(crate) struct Contents<P> {
    pub plaintext: P,
    size: u64,
    extents: Vec<Extent>,
}

impl<P> Contents<P> {
    /// Where its data lies in the archive.
    pub(crate) fn extent(&self) -> Range<u64> {
        match (self.extents.first(), self.extents.last()) {
            (Some(first), Some(last)) => first.stored_at..last.stored_at + last.len,
            _ => 0..0,
        }
    }
}

impl<P: ReadAt> ReadAt for Contents<P> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len_up_to = |end: u64| end.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let next = self.extents.partition_point(|extent| extent.offset + extent.len <= offset);
        match self.extents.get(next) {
            Some(extent) if extent.offset <= offset => {
                let len = len_up_to(extent.offset + extent.len);
                let offset = extent.stored_at + (offset - extent.offset);
                match self.plaintext.read_at(&mut buffer[..len], offset)? {
                    0 if len > 0 => Err(Error::cut_inside_member(offset).into()),
                    len => Ok(len),
                }
            }
            after_hole => {
                let len = len_up_to(after_hole.map_or(self.size, |extent| extent.offset));
                buffer[..len].fill(0);
                Ok(len)
            }
        }
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn prefers_order(&self) -> bool {
        self.plaintext.prefers_order()
    }
}

/// The files that some hard links name, by the offset of each link. A link's file is the latest
/// member before it that has the name of its target, provided that that is a file.
pub(super) struct LinkedFiles(HashMap<u64, Entry>);

impl LinkedFiles {
    /// Goes through the index twice, however many links are wanted.
    pub(super) fn find(index: &Index, is_wanted: impl Fn(&Entry) -> bool) -> Self {
        let is_wanted_link = |member: &Entry| member.kind == Kind::HardLink && is_wanted(member);
        // For each wanted target, the file that has that name so far.
        let mut holders: HashMap<Vec<u8>, Option<Entry>> = HashMap::new();
        for link in index.members().filter(is_wanted_link) {
            holders.insert(tidy(&link.target), None);
        }
        let mut originals = HashMap::new();
        for member in index.members() {
            if is_wanted_link(&member)
                && let Some(file) = &holders[&tidy(&member.target)]
            {
                originals.insert(member.bytes.start, file.clone());
            }
            if !member.is_link_to_itself()
                && let Some(holder) = holders.get_mut(&tidy(&member.name))
            {
                *holder = if member.kind == Kind::File { Some(member) } else { None };
            }
        }
        Self(originals)
    }

    pub(super) fn of(&self, link: &Entry) -> Result<Entry> {
        self.0.get(&link.bytes.start).cloned().ok_or(Error::Refused(LINK_TO_NOTHING))
    }
}
