//! An archive in a plaintext that can be read anywhere, and the bytes of one member.

use std::ops::Range;
use std::{fmt, io};

use super::catalog::LinkedFiles;
use super::header::{self, AtOffset, Extent, Header};
use super::source::{SeekableSource, TarSource};
use super::{Catalog, Error, Kind, Member, Result};
use crate::ReadAt;

/// An archive whose members can be read alone, and from many threads.
pub struct Archive<P> {
    pub(crate) plaintext: P,
    pub(crate) catalog: Catalog,
    is_indexed: bool,
}

impl<P: ReadAt> Archive<P> {
    /// Reads the index. If there is no usable one, it reads every header instead.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::NotTar`], [`Error::Compressed`] and [`Error::Limit`]. Damage is not
    /// an error here: see [`Catalog::gaps`].
    pub fn open(plaintext: P) -> Result<Self> {
        let mut source = SeekableSource::new(&plaintext);
        let (catalog, is_indexed) = match Catalog::from_index(&mut source)? {
            Some(catalog) => (catalog, true),
            None => (Catalog::from_headers(&mut source)?, false),
        };
        Ok(Self { plaintext, catalog, is_indexed })
    }

    /// Opens the archive as if it had no index. Use this after [`Error::IndexDisagrees`].
    ///
    /// # Errors
    ///
    /// Those of [`open`](Self::open).
    pub fn open_by_headers(plaintext: P) -> Result<Self> {
        let catalog = Catalog::from_headers(&mut SeekableSource::new(&plaintext))?;
        Ok(Self { plaintext, catalog, is_indexed: false })
    }

    /// The members.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Whether the index agrees with the headers of these members. One whose header is damaged
    /// counts neither way.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] and [`Error::Limit`].
    pub fn confirms(&self, members: impl IntoIterator<Item = Member>) -> Result<bool> {
        let mut source = SeekableSource::new(&self.plaintext);
        // Otherwise the source would read further ahead with each header.
        source.expect_reads_to(Some(0));
        for member in members.into_iter().take_while(|_| self.is_indexed) {
            match read_listed_header(&mut source, &member) {
                Ok(_) | Err(Error::Damaged(_)) => {}
                Err(Error::IndexDisagrees) => return Ok(false),
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    /// The bytes of a file, or of the file that a hard link names, once its own header has been
    /// found to agree with the catalog. To share a plaintext cheaply, open the archive on an
    /// [`Arc`](std::sync::Arc) of it or a reference to it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], [`Error::Damaged`] and [`Error::IndexDisagrees`], and [`Error::Refused`] if
    /// the member is not a file.
    pub fn contents(&self, member: &Member) -> Result<Contents<P>>
    where
        P: Clone,
    {
        let mut source = SeekableSource::new(&self.plaintext);
        let mut header = read_listed_header(&mut source, member)?;
        if member.kind == Kind::HardLink {
            let file = LinkedFiles::find(&self.catalog.index, |link| link == member).of(member)?;
            header = read_listed_header(&mut source, &file)?;
        }
        if header.member.kind != Kind::File {
            return Err(Error::Refused("it is not a file"));
        }
        let (plaintext, size) = (self.plaintext.clone(), header.member.size);
        Ok(Contents { plaintext, size, extents: header.extents })
    }

    /// The bytes of a file whose header is damaged, from where the index says that it ends. `None`
    /// for a sparse file, since only its header has the map.
    pub(crate) fn contents_by_index(&self, member: &Member) -> Option<Contents<P>>
    where
        P: Clone,
    {
        let (size, is_listed) = (member.size, self.is_indexed && member.kind == Kind::File);
        // A file with holes is longer than the room that it takes up.
        let stored_at = member.bytes.end.checked_sub(size.checked_next_multiple_of(512)?)?;
        let extents = vec![Extent { offset: 0, len: size, stored_at }];
        let contents = Contents { plaintext: self.plaintext.clone(), size, extents };
        (is_listed && stored_at > member.bytes.start).then_some(contents)
    }
}

/// Whether every entry of the index agrees with its header, if the plaintext has an index.
///
/// # Errors
///
/// [`Error::Read`] and [`Error::Limit`].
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
pub(super) fn read_listed_header(source: &mut dyn TarSource, member: &Member) -> Result<Header> {
    match header::read(source, member.bytes.start) {
        Ok(AtOffset::Member(header))
            if header.member == *member && header.index_start().is_none() =>
        {
            Ok(*header)
        }
        Ok(_) | Err(Error::Malformed { .. }) => Err(Error::IndexDisagrees),
        Err(error) => Err(error),
    }
}

impl<P> fmt::Debug for Archive<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}

/// The bytes of one file in an [`Archive`]. Each read is one read of the plaintext, with its errors.
#[derive(Clone)]
pub struct Contents<P> {
    pub(crate) plaintext: P,
    size: u64,
    extents: Vec<Extent>,
}

impl<P> Contents<P> {
    /// Where its data lies in the archive.
    pub(crate) fn extent(&self) -> Range<u64> {
        let ends = self.extents.first().zip(self.extents.last());
        ends.map_or(0..0, |(first, last)| first.stored_at..last.stored_at + last.len)
    }
}

impl<P: ReadAt> ReadAt for Contents<P> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let room = |end: u64| end.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let next = self.extents.partition_point(|extent| extent.offset + extent.len <= offset);
        match self.extents[next..].iter().find(|extent| extent.len > 0) {
            Some(extent) if extent.offset <= offset => {
                let len = room(extent.offset + extent.len);
                let offset = extent.stored_at + (offset - extent.offset);
                match self.plaintext.read_at(&mut buffer[..len], offset)? {
                    0 if len > 0 => Err(Error::cut_inside_member(offset).into()),
                    len => Ok(len),
                }
            }
            after_hole => {
                let len = room(after_hole.map_or(self.size, |extent| extent.offset));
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

impl<P> fmt::Debug for Contents<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents").field("size", &self.size).finish_non_exhaustive()
    }
}
