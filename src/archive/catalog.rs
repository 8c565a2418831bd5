//! The members of an archive, without their contents.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::BufRead;
use std::ops::Range;

use super::index::{Index, IndexCursor};
use super::scan::{HeaderScan, ScanResult};
use super::source::{PipeSource, SeekableSource, TarSource};
use super::{Error, Gap, Kind, Member, Result, carrier};
use crate::ReadAt;
use crate::entries::{composed, steps, tidy};

const LINK_TO_NOTHING: &str = "it is a hard link to no file that comes before it";

/// The list of an archive's members. Each costs about 25 bytes of memory.
pub struct Catalog {
    pub(super) index: Index,
    pub(crate) gaps: Vec<Gap>,
    is_index_backed: Option<bool>,
}

impl Catalog {
    /// Reads a plaintext to its end, as from a pipe. For one that can seek, an
    /// [`Archive`](super::Archive) reads far less.
    ///
    /// # Errors
    ///
    /// Those of [`Archive::open`](super::Archive::open).
    pub fn read(plaintext: impl BufRead) -> Result<Self> {
        Self::from_headers(&mut PipeSource::new(plaintext))
    }

    pub(super) fn from_headers(source: &mut dyn TarSource) -> Result<Self> {
        let mut scan = HeaderScan::default();
        while scan.next(source)?.is_some() {}
        let ScanResult { index, gaps, is_index_backed, .. } = scan.finish();
        Ok(Self { index, gaps, is_index_backed })
    }

    /// Reads the index alone. It is `None` if there is no usable one.
    pub(super) fn from_index(source: &mut SeekableSource<impl ReadAt>) -> Result<Option<Self>> {
        Ok(carrier::load(source)?.map(|(index, damage)| {
            // The damage is in the first header, which would have shown that the index is genuine.
            let first = index.members().next().unwrap_or_default().bytes;
            let mut gaps = Vec::from_iter(damage.map(|cause| Gap::new(first, cause, false)));
            gaps.iter_mut().for_each(|gap| gap.leaves_doubt = true);
            Self { index, gaps, is_index_backed: None }
        }))
    }

    /// The members, in the order in which they are stored. A name may come more than once.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.index.members()
    }

    /// The member with this name, whatever slashes and `./` either is spelled with. Of several it
    /// is the last, as that is the one that unpacking leaves. Failing that, it is one whose accents
    /// are composed differently. This goes through the whole list.
    pub fn find(&self, name: &[u8]) -> Option<Member> {
        let last = |is_match: &dyn Fn(&[u8]) -> bool| {
            let (mut cursor, mut found) = (IndexCursor::default(), None);
            while let Some(member) = cursor.next(&self.index) {
                if is_match(&member.name) {
                    found = Some(member.clone());
                }
            }
            found
        };
        let typed = composed(name);
        last(&|stored| steps(stored).eq(steps(name)))
            .or_else(|| last(&|stored| composed(stored) == typed))
    }

    /// Whether each entry of the archive's index has its header, and each header its entry.
    /// That holds for another program's tar, which has no index. It is `None` if the headers were
    /// not read, or did not lead to the index.
    pub(crate) fn is_index_backed(&self) -> Option<bool> {
        self.is_index_backed
    }

    /// The members that damage to `ranges` of the plaintext would cost: those that lie partly or
    /// wholly in one, and the hard links to those. The ranges must be in order.
    pub fn touched_by(&self, ranges: &[Range<u64>]) -> impl Iterator<Item = Member> {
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

    /// The damage that was met in making the list. If the index gave it, that can only be in the
    /// first header.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog").field("gaps", &self.gaps).finish_non_exhaustive()
    }
}

/// The files that some hard links name, by the offset of each link. A link's file is the latest
/// member before it that has the name of its target, provided that that is a file.
pub(super) struct LinkedFiles(HashMap<u64, Member>);

impl LinkedFiles {
    /// Goes through the index twice, however many links are wanted.
    pub(super) fn find(index: &Index, is_wanted: impl Fn(&Member) -> bool) -> Self {
        let is_wanted_link = |member: &Member| member.kind == Kind::HardLink && is_wanted(member);
        let links = index.members().filter(is_wanted_link);
        let mut latest: HashMap<_, Option<Member>> =
            links.map(|link| (tidy(&link.target), None)).collect();
        let mut originals = HashMap::new();
        for member in index.members() {
            let (name, target) = (tidy(&member.name), tidy(&member.target));
            if is_wanted_link(&member) {
                originals.extend(latest[&target].clone().map(|file| (member.bytes.start, file)));
            }
            // A link to its own name is how tar stores a file that it was given twice.
            let is_repeat = member.kind == Kind::HardLink && name == target;
            if let Some(holder) = latest.get_mut(&name).filter(|_| !is_repeat) {
                *holder = (member.kind == Kind::File).then_some(member);
            }
        }
        Self(originals)
    }

    pub(super) fn of(&self, link: &Member) -> Result<Member> {
        self.0.get(&link.bytes.start).cloned().ok_or(Error::Refused(LINK_TO_NOTHING))
    }
}
