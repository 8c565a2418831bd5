//! Opening the sources of a recovery, and reading extents of several as if they were one.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use crate::{Error, ReadAt, Result};

/// Some bytes of one of the sources.
#[derive(Clone)]
pub(super) struct Extent {
    pub source: usize,
    pub bytes: Range<u64>,
}

impl Extent {
    pub(super) fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }
}

/// Opens sources by their numbers, and holds on to the latest, which is likely to be needed again.
pub(super) struct Sources<'a, S> {
    open: RefCell<&'a mut dyn FnMut(usize) -> io::Result<S>>,
    latest: RefCell<Option<(usize, S)>>,
}

impl<'a, S: ReadAt> Sources<'a, S> {
    pub(super) fn new(open: &'a mut dyn FnMut(usize) -> io::Result<S>) -> Self {
        Self { open: RefCell::new(open), latest: RefCell::new(None) }
    }

    pub(super) fn open(&self, number: usize) -> Result<S> {
        self.open.borrow_mut()(number).map_err(Error::reading)
    }

    fn read_at(&self, number: usize, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut latest = self.latest.borrow_mut();
        if let Some((held, source)) = &*latest
            && *held == number
        {
            return source.read_at(buffer, offset);
        }
        let (_, source) = latest.insert((number, self.open(number)?));
        source.read_at(buffer, offset)
    }
}

/// Extents laid end to end.
pub(super) struct JoinedExtents<'a, 'o, S> {
    sources: &'a Sources<'o, S>,
    extents: &'a [Extent],
    /// The offset at which each extent ends here.
    ends: Vec<u64>,
}

impl<'a, 'o, S> JoinedExtents<'a, 'o, S> {
    pub(super) fn new(sources: &'a Sources<'o, S>, extents: &'a [Extent]) -> Self {
        let mut ends = Vec::with_capacity(extents.len());
        let mut end = 0;
        for extent in extents {
            end += extent.len();
            ends.push(end);
        }
        Self { sources, extents, ends }
    }

    pub(super) fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Where these bytes really lie.
    pub(super) fn locate(&self, bytes: Range<u64>) -> impl Iterator<Item = Extent> {
        let first = self.ends.partition_point(|&end| end <= bytes.start);
        self.extents[first..].iter().zip(&self.ends[first..]).map_while(move |(extent, &end)| {
            let from = bytes.start.max(end - extent.len());
            let to = bytes.end.min(end);
            if from >= to {
                return None;
            }
            let in_source = |offset: u64| extent.bytes.end - (end - offset);
            Some(Extent { source: extent.source, bytes: in_source(from)..in_source(to) })
        })
    }
}

impl<S: ReadAt> ReadAt for JoinedExtents<'_, '_, S> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let Some(first) = self.locate(offset..offset + buffer.len() as u64).next() else {
            return Ok(0);
        };
        self.sources.read_at(first.source, &mut buffer[..first.len() as usize], first.bytes.start)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.len())
    }
}
