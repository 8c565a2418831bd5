//! Writing pages.
//!
//! Data pages go out as they fill, and are then handed to the encoder in blocks. Only the parity
//! waits for the end of its group.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::mem;

use super::coder::{Block, Coder, encode};
use super::page::{self, Frame, GROUP_BYTES, GROUP_PAGES, Identity, Kind, PAGE, PAYLOAD};
use super::{Percent, code};
use crate::Result;
use crate::crypto::random;

/// Large enough to make system calls rare, and small enough to stay in a core's cache.
const BLOCK_PAGES: usize = 64;
const _: () = assert!(GROUP_PAGES.is_multiple_of(BLOCK_PAGES));

/// The blocks that go to the encoder for each new one, while it is behind.
const CATCH_UP: usize = 3;

/// Puts pages round a file. Until [`finish`](Self::finish), nothing that it writes marks an end,
/// so no repair can make a whole file of what a failed writer leaves.
pub(crate) struct Writer<W> {
    output: W,
    identity: Identity,
    group: u64,
    /// The bytes of this group so far.
    length: usize,
    /// The pages being filled. A block that comes back from the encoder still has its old ones.
    block: Block,
    /// The pages of `block` that have been written.
    written: usize,
    /// The first group's blocks, which wait because its parity depends on its length.
    backlog: VecDeque<Block>,
    coder: Option<Coder>,
    has_failed: bool,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W, percent: Percent) -> Result<Self> {
        Ok(Self::with_identity(output, Identity { id: random()?, percent }))
    }

    pub(super) fn with_identity(output: W, identity: Identity) -> Self {
        Self {
            output,
            identity,
            group: 0,
            length: 0,
            block: Block::new(),
            written: 0,
            backlog: VecDeque::new(),
            coder: None,
            has_failed: false,
        }
    }

    /// Writes the short page that ends the file, and the last parity.
    pub(crate) fn finish(mut self) -> io::Result<W> {
        self.check_not_failed()?;
        let (slot, used) = (self.length / PAYLOAD, self.length % PAYLOAD);
        self.room().fill(0);
        self.seal(slot, used);
        self.send(slot % BLOCK_PAGES + 1)?;
        self.block.truncate(self.written);
        self.pass_block();
        self.end_group()?;
        Ok(self.output)
    }

    fn append(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let slot = self.length / PAYLOAD;
            let len = self.room().write(bytes)?;
            bytes = &bytes[len..];
            self.length += len;
            if self.length.is_multiple_of(PAYLOAD) {
                self.seal(slot, PAYLOAD);
            }
            if self.length.is_multiple_of(BLOCK_PAGES * PAYLOAD) {
                self.send(BLOCK_PAGES)?;
                self.pass_block();
            }
            if self.length == GROUP_BYTES {
                self.end_group()?;
            }
        }
        self.send(self.length / PAYLOAD % BLOCK_PAGES)
    }

    /// What is left of the payload that is being filled.
    fn room(&mut self) -> &mut [u8] {
        let index = self.length / PAYLOAD % BLOCK_PAGES;
        if index == self.block.len() {
            self.block.push([0; PAGE]);
        }
        &mut page::payload_mut(&mut self.block[index])[self.length % PAYLOAD..]
    }

    fn seal(&mut self, slot: usize, length: usize) {
        self.frame(slot, Kind::Data, length).seal(&mut self.block[slot % BLOCK_PAGES]);
    }

    fn frame(&self, slot: usize, kind: Kind, length: usize) -> Frame {
        let number = self.identity.first_page(self.group) + slot as u64;
        Frame { identity: self.identity, number, kind, length }
    }

    /// Writes those of the block's first `pages` that haven't been written.
    fn send(&mut self, pages: usize) -> io::Result<()> {
        let start = mem::replace(&mut self.written, pages);
        self.output.write_all(self.block[start..pages].as_flattened())
    }

    fn pass_block(&mut self) {
        self.backlog.push_back(mem::take(&mut self.block));
        self.written = 0;
        if self.coder.is_none() && self.length == BLOCK_PAGES * PAYLOAD {
            code::prepare_tables();
        }
        // The code depends on the number of parity pages only through the next power of two. Once
        // that is what it would be for a full group, the encoder can start to catch up.
        let (so_far, reach) = (self.identity.shape(self.group, self.length), self.identity.reach());
        if so_far.parity.next_power_of_two() == reach.next_power_of_two() {
            let coder = self.coder.get_or_insert_with(|| Coder::new(reach));
            for block in self.backlog.drain(..self.backlog.len().min(CATCH_UP)) {
                self.block = coder.exchange(block);
            }
        }
    }

    fn end_group(&mut self) -> io::Result<()> {
        let shape = self.identity.shape(self.group, self.length);
        let mut coder = self.coder.take().unwrap_or_else(|| Coder::new(shape.parity));
        let mut encoder = coder.wait();
        self.backlog.drain(..).for_each(|block| encode(&mut encoder, &block));
        encoder.finish();
        for first in (0..shape.parity).step_by(BLOCK_PAGES) {
            self.block.resize(BLOCK_PAGES.min(shape.parity - first), [0; PAGE]);
            for index in first..first + self.block.len() {
                let frame = self.frame(shape.data + index, Kind::Parity, shape.length);
                let page = &mut self.block[index - first];
                encoder.parity(index, page::payload_mut(page));
                frame.seal(page);
            }
            self.output.write_all(self.block.as_flattened())?;
        }
        drop(encoder);
        (self.group, self.length, self.coder) = (self.group + 1, 0, Some(coder));
        Ok(())
    }

    fn check_not_failed(&self) -> io::Result<()> {
        if self.has_failed { Err(io::Error::other("an earlier write failed")) } else { Ok(()) }
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check_not_failed()?;
        self.append(bytes).inspect_err(|_| self.has_failed = true)?;
        Ok(bytes.len())
    }

    /// A page that isn't full stays behind, since a short page would end the file.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
