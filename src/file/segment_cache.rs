//! Keeping decrypted segments for readers that take a part of one at a time.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::cache::Cache;
use crate::content::Bytes;
use crate::read_at::Section;
use crate::stream::RandomAccess;
use crate::{ReadAt, SegmentSize};

/// About what the cache spends on a segment, besides its bytes.
const OVERHEAD: usize = 256;

/// The segments that were last read in part, from any number of files.
pub(crate) struct SegmentCache {
    /// By the number of the file, and the offset in it.
    segments: Cache<(u64, u64), Arc<Vec<u8>>>,
    next_file: AtomicU64,
}

impl SegmentCache {
    pub(crate) fn new(bytes: usize) -> Arc<Self> {
        Arc::new(Self { segments: Cache::new(bytes), next_file: AtomicU64::new(0) })
    }

    pub(super) fn wrap<'a>(self: &Arc<Self>, payload: Bytes<'a>, size: SegmentSize) -> Bytes<'a> {
        let file = self.next_file.fetch_add(1, Relaxed);
        Arc::new(Cached { payload, segment_len: size.get() as usize, file, cache: self.clone() })
    }
}

struct Cached<'a> {
    payload: Bytes<'a>,
    segment_len: usize,
    file: u64,
    cache: Arc<SegmentCache>,
}

impl Cached<'_> {
    fn load(&self, start: u64) -> io::Result<(Arc<Vec<u8>>, usize)> {
        let (mut segment, mut len) = (vec![0; self.segment_len], 0);
        let mut rest = Section(&self.payload, start..u64::MAX);
        while let read @ 1.. = rest.read(&mut segment[len..])? {
            len += read;
        }
        segment.truncate(len);
        segment.shrink_to_fit();
        Ok((Arc::new(segment), len + OVERHEAD))
    }
}

impl ReadAt for Cached<'_> {
    /// Whole segments go past the cache, since their reader has no reason to come back to them.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let skipped = offset % self.segment_len as u64;
        let whole = buffer.len() - buffer.len() % self.segment_len;
        if skipped == 0 && whole > 0 {
            return self.payload.read_at(&mut buffer[..whole], offset);
        }
        let start = offset - skipped;
        let segment = self.cache.segments.get_or_load((self.file, start), || self.load(start))?;
        segment.read_at(buffer, skipped)
    }

    fn size(&self) -> io::Result<u64> {
        self.payload.size()
    }

    fn prefers_order(&self) -> bool {
        self.payload.prefers_order()
    }
}

impl RandomAccess for Cached<'_> {}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the bytes that are read from it.
    struct Counted(Vec<u8>, AtomicU64);

    impl ReadAt for Counted {
        fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            self.0.read_at(buffer, offset).inspect(|&len| _ = self.1.fetch_add(len as u64, Relaxed))
        }

        fn size(&self) -> io::Result<u64> {
            self.0.size()
        }
    }

    impl RandomAccess for Counted {}

    #[test]
    fn reading_in_order_reads_each_segment_once_whatever_the_steps() {
        let cache = SegmentCache::new(4096);
        for step in [1, 700, 1024, 1500, 4096, 20_000] {
            let bytes: Vec<_> = (0..10_000).map(|i| (i % 251 + step) as u8).collect();
            let payload = Arc::new(Counted(bytes.clone(), AtomicU64::new(0)));
            let cached = cache.wrap(payload.clone(), SegmentSize::new(1024).unwrap());
            let mut reader = Section(cached, 0..u64::MAX);
            for expected in bytes.chunks(step) {
                let mut read = vec![0; expected.len()];
                reader.fill(&mut read).unwrap();
                assert_eq!(read, expected);
            }
            assert_eq!(payload.1.load(Relaxed), 10_000);
            assert_eq!(reader.read(&mut [0]).unwrap(), 0);
        }
    }
}
