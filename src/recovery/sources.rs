//! Opening the sources of a recovery, and reading extents of several as if they were one.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::sync::lock;
use crate::{Error, ReadAt, Result};

/// Threads that read side by side are seldom more than this many sources apart.
const KEPT_OPEN: usize = 4;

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

/// Opens sources by their numbers, and holds on to the latest, which are likely to be needed again.
pub(super) struct Sources<'a, S> {
    open: &'a (dyn Fn(usize) -> io::Result<S> + Sync),
    /// The latest comes first.
    kept: Mutex<VecDeque<(usize, Arc<S>)>>,
}

impl<'a, S: ReadAt> Sources<'a, S> {
    pub(super) fn new(open: &'a (dyn Fn(usize) -> io::Result<S> + Sync)) -> Self {
        Self { open, kept: Mutex::default() }
    }

    pub(super) fn open(&self, number: usize) -> Result<S> {
        (self.open)(number).map_err(Error::reading)
    }

    fn read_at(&self, number: usize, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let kept = lock(&self.kept).iter().find(|(kept, _)| *kept == number).cloned();
        if let Some((_, source)) = kept {
            return source.read_at(buffer, offset);
        }
        let source = Arc::new(self.open(number)?);
        let mut kept = lock(&self.kept);
        kept.truncate(KEPT_OPEN - 1);
        kept.push_front((number, source.clone()));
        drop(kept);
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
