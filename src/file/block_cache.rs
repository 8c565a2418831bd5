//! Keeping blocks of plaintext for readers that take a part of one at a time.
//!
//! A block is the least that can be decoded: a segment, or in a compressed file a frame.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use quick_cache::Weighter;

use crate::ReadAt;
use crate::cache::{self, Cache};
use crate::frames::Bytes;
use crate::read_at::Section;
use crate::records::RandomAccess;
use crate::sync::lock;

/// A smaller block counts as this many bytes. It is quick to read again, so few are worth keeping.
const MIN_WEIGHT: usize = 512 << 10;

/// A reader that goes in order is done with the block before last, so it takes room for two.
const KEPT_BLOCKS: u64 = 2;
/// A reader that fetches many blocks from a server at once may still need one this far behind.
const KEPT_REMOTE_BLOCKS: u64 = 20;

const SPARE_BUFFERS: usize = 4;

/// The blocks that were last read in part, from any number of files.
pub(crate) struct BlockCache {
    /// By the number of the file, and that of the block in it.
    blocks: Cache<(u64, u64), Arc<Vec<u8>>, BlockWeighter>,
    next_file: AtomicU64,
    /// Fresh memory costs about as much as decoding into it, so buffers are used again.
    spare: Mutex<Vec<Vec<u8>>>,
    /// The smallest block of a file that is on a server.
    min_remote_block: u64,
}

#[derive(Clone)]
struct BlockWeighter;

impl<K> Weighter<K, Arc<Vec<u8>>> for BlockWeighter {
    fn weight(&self, _: &K, block: &Arc<Vec<u8>>) -> u64 {
        block.len().max(MIN_WEIGHT) as u64
    }
}

impl BlockCache {
    pub(crate) fn new(max_bytes: usize) -> Arc<Self> {
        Self::with_remote_blocks(max_bytes, 0)
    }

    /// For a reader to whom each block from a server costs a request.
    pub(crate) fn with_remote_blocks(max_bytes: usize, min_remote_block: u64) -> Arc<Self> {
        let blocks = cache::weighted(max_bytes / MIN_WEIGHT, max_bytes as u64, BlockWeighter);
        Arc::new(Self {
            blocks,
            next_file: AtomicU64::new(0),
            spare: Mutex::default(),
            min_remote_block,
        })
    }

    fn recycle(&self, buffer: Vec<u8>) {
        let mut spare = lock(&self.spare);
        if spare.len() < SPARE_BUFFERS {
            spare.push(buffer);
        }
    }

    pub(super) fn wrap<'a>(
        self: &Arc<Self>,
        plaintext: Bytes<'a>,
        mut block_size: u64,
    ) -> Bytes<'a> {
        let mut kept_blocks = KEPT_BLOCKS;
        if plaintext.prefers_order() && self.min_remote_block > 0 {
            block_size = block_size.max(self.min_remote_block);
            kept_blocks = KEPT_REMOTE_BLOCKS;
        }
        let file = self.next_file.fetch_add(1, Relaxed);
        Arc::new(Cached { plaintext, block_size, kept_blocks, file, cache: self.clone() })
    }
}

struct Cached<'a> {
    plaintext: Bytes<'a>,
    block_size: u64,
    kept_blocks: u64,
    file: u64,
    cache: Arc<BlockCache>,
}

impl Cached<'_> {
    fn load(&self, index: u64) -> io::Result<Arc<Vec<u8>>> {
        if let Some(passed) = index.checked_sub(self.kept_blocks)
            && let Some((_, block)) = self.cache.blocks.remove(&(self.file, passed))
            && let Some(buffer) = Arc::into_inner(block)
        {
            self.cache.recycle(buffer);
        }
        let spare = lock(&self.cache.spare).pop();
        let spare = spare.filter(|buffer| buffer.len() as u64 == self.block_size);
        let mut block = spare.unwrap_or_else(|| vec![0; self.block_size as usize]);
        let mut rest = Section(&self.plaintext, index * self.block_size..u64::MAX);
        let mut len = rest.read(&mut block)?;
        while let Ok(more @ 1..) = rest.read(&mut block[len..]) {
            len += more;
        }
        if len == block.len() {
            return Ok(Arc::new(block));
        }
        let short = block[..len].to_vec();
        self.cache.recycle(block);
        Ok(Arc::new(short))
    }
}

impl ReadAt for Cached<'_> {
    /// Whole blocks go past the cache, since their reader has no reason to come back to them.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let index = offset / self.block_size;
        let skipped = offset % self.block_size;
        let whole = buffer.len() - buffer.len() % self.block_size as usize;
        if skipped == 0 && whole > 0 {
            return self.plaintext.read_at(&mut buffer[..whole], offset);
        }
        let block =
            self.cache.blocks.get_or_insert_with(&(self.file, index), || self.load(index))?;
        match block.read_at(buffer, skipped)? {
            // Only the file can say whether a short block is followed by its end or by damage.
            0 => self.plaintext.read_at(buffer, offset),
            len => Ok(len),
        }
    }

    fn size(&self) -> io::Result<u64> {
        self.plaintext.size()
    }

    fn prefers_order(&self) -> bool {
        self.plaintext.prefers_order()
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
    fn reading_in_order_reads_each_block_once_whatever_the_steps() {
        let cache = BlockCache::new(1 << 20);
        for step in [1, 700, 1024, 1500, 4096, 20_000] {
            let bytes: Vec<_> = (0..10_000).map(|i| (i % 251 + step) as u8).collect();
            let payload = Arc::new(Counted(bytes.clone(), AtomicU64::new(0)));
            let cached = cache.wrap(payload.clone(), 1024);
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
