//! One zstd frame: compressing it, storing it as it is, and getting its plaintext back.

use std::io::{self, Write};
use std::ops::Range;

use super::format::{FRAME_SIZE, LABEL, Label};
use crate::format::Framing;
use crate::{CompressionLevel, Error, Result};

const MAGIC: [u8; 4] = 0xFD2F_B528_u32.to_le_bytes();

/// In a frame's descriptor: the window is the frame's own size, so it can't be huge.
const SINGLE_SEGMENT: u8 = 0x20;
/// In a frame's descriptor: the size that follows has four bytes.
const FOUR_BYTE_SIZE: u8 = 0x80;
/// The bits of the descriptor that may vary: the width of the size, and whether there's a checksum.
const FREE_BITS: u8 = 0xC4;

/// The most that a zstd block holds.
const BLOCK: usize = 128 * 1024;
const BLOCK_HEADER: usize = 3;

/// The magic number, the descriptor and a size of four bytes.
const STORED_HEADER: usize = 9;

const BAD_FRAME: Error = Error::InvalidFrames("one isn't a zstd frame of the size that it states");

/// The length of a frame that holds `size` bytes in raw blocks.
pub(super) fn stored_len(size: usize) -> usize {
    STORED_HEADER + size.div_ceil(BLOCK) * BLOCK_HEADER + size
}

pub(super) fn write_stored(plaintext: &[u8], output: &mut (impl Write + ?Sized)) -> io::Result<()> {
    output.write_all(&stored_header(plaintext.len()))?;
    for (block, index) in plaintext.chunks(BLOCK).zip(0..) {
        output.write_all(&raw_block_header(plaintext.len(), index))?;
        output.write_all(block)?;
    }
    Ok(())
}

fn stored_header(size: usize) -> Vec<u8> {
    [&MAGIC[..], &[FOUR_BYTE_SIZE | SINGLE_SEGMENT], &(size as u32).to_le_bytes()].concat()
}

fn raw_block_header(size: usize, index: usize) -> [u8; BLOCK_HEADER] {
    let left = size - index * BLOCK;
    let is_last = left <= BLOCK;
    // Between the length and that flag are two bits for the block's type, which is 0.
    let [header @ .., _] = ((left.min(BLOCK) as u32) << 3 | u32::from(is_last)).to_le_bytes();
    header
}

/// A frame on its way from the payload to the plaintext. Its buffers serve frame after frame.
#[derive(Default)]
pub(super) struct Frame {
    pub label: Label,
    /// The label and the frame, as they stand in the payload.
    pub unit: Vec<u8>,
    /// The plaintext, unless the frame is stored. That is read where it lies, which saves a copy.
    decoded: Vec<u8>,
    is_stored: bool,
    size: usize,
}

impl Frame {
    /// Empties it, ready for the frame that follows `label`.
    pub(super) fn reset(&mut self, label: Label) {
        self.label = label;
        self.size = 0;
        self.unit.clear();
    }

    fn encoded(&self) -> &[u8] {
        &self.unit[LABEL..]
    }

    /// The bytes of plaintext that the frame's header states.
    pub(super) fn stated_size(&self) -> Result<u64> {
        let Some([descriptor, rest @ ..]) = self.encoded().strip_prefix(&MAGIC) else {
            return Err(BAD_FRAME);
        };
        if descriptor & !FREE_BITS != SINGLE_SEGMENT {
            return Err(Error::InvalidFrames("one needs a window or a dictionary"));
        }
        // The top two bits give the width of the size: 1, 2, 4 or 8 bytes.
        let width = 1 << (descriptor >> 6);
        let mut bytes = [0; 8];
        bytes[..width].copy_from_slice(rest.get(..width).ok_or(BAD_FRAME)?);
        let mut size = u64::from_le_bytes(bytes);
        if width == 2 {
            // zstd leaves the sizes below 256 to the narrower field.
            size += 256;
        }
        if !(1..=FRAME_SIZE).contains(&size) {
            return Err(Error::InvalidFrames("one is empty, or holds more than 2 MiB"));
        }
        Ok(size)
    }

    /// Whether it is exactly what [`write_stored`] makes of `size` bytes.
    fn has_stored_form(&self, size: usize) -> bool {
        if self.encoded().len() != stored_len(size)
            || !self.encoded().starts_with(&stored_header(size))
        {
            return false;
        }
        let mut blocks = self.encoded()[STORED_HEADER..].chunks(BLOCK_HEADER + BLOCK).enumerate();
        blocks.all(|(index, block)| block.starts_with(&raw_block_header(size, index)))
    }

    pub(super) fn decode(&mut self) -> Result<()> {
        let size = self.stated_size()? as usize;
        self.is_stored = self.has_stored_form(size);
        if !self.is_stored {
            self.decoded.clear();
            self.decoded.reserve_exact(size);
            codec::decompress(&self.unit[LABEL..], &mut self.decoded)?;
        }
        self.size = size;
        Ok(())
    }

    /// Decodes all of it to the start of `plaintext`, which has room, and returns its size.
    pub(super) fn decode_into(&mut self, plaintext: &mut [u8]) -> Result<usize> {
        let size = self.stated_size()? as usize;
        if self.has_stored_form(size) {
            self.decode()?;
            self.write(self.range(), &mut &mut *plaintext)?;
        } else {
            codec::decompress(self.encoded(), &mut plaintext[..size])?;
        }
        Ok(size)
    }

    /// The plaintext that the frame holds, once it is decoded.
    pub(super) fn range(&self) -> Range<u64> {
        self.label.offset..self.label.offset + self.size as u64
    }

    /// Some of the plaintext from `offset` on, and none only at the end of the frame.
    pub(super) fn bytes_at(&self, offset: u64) -> &[u8] {
        let start = (offset - self.label.offset) as usize;
        if start >= self.size {
            &[]
        } else if self.is_stored {
            let headers = STORED_HEADER + (start / BLOCK + 1) * BLOCK_HEADER;
            let end_of_block = (start + 1).next_multiple_of(BLOCK).min(self.size);
            &self.encoded()[headers..][start..end_of_block]
        } else {
            &self.decoded[start..]
        }
    }

    /// Writes what the frame has of `range`, which starts in it, and returns where that ends.
    pub(super) fn write(&self, range: Range<u64>, output: &mut impl Write) -> Result<u64> {
        let end = range.end.min(self.range().end);
        let mut offset = range.start;
        while offset < end {
            let bytes = self.bytes_at(offset);
            let bytes = &bytes[..bytes.len().min((end - offset) as usize)];
            output.write_all(bytes).map_err(Error::Write)?;
            offset += bytes.len() as u64;
        }
        Ok(offset)
    }
}

/// One thread's compressor, which keeps its tables from frame to frame.
#[derive(Default)]
pub(super) struct Compressor(codec::Context);

impl Compressor {
    /// Makes a frame of `plaintext`, or leaves `frame` empty if storing it does as well.
    pub(super) fn compress(
        &mut self,
        plaintext: &[u8],
        level: Option<CompressionLevel>,
        frame: &mut Vec<u8>,
    ) -> Result<()> {
        frame.clear();
        if let Some(level) = level
            && !looks_random(plaintext)
        {
            codec::compress(&mut self.0, plaintext, level, frame)?;
        }
        if frame.len() >= stored_len(plaintext.len()) {
            frame.clear();
        }
        Ok(())
    }
}

/// Whether zstd would find nothing to gain, as in a video. This takes a small part of the time that
/// zstd does to find that out. zstd gains from bytes that are unevenly common, and from repeats.
fn looks_random(bytes: &[u8]) -> bool {
    has_even_bytes(bytes) && has_no_repeats(bytes)
}

/// Whether all values are about equally common in a sample. A few percent of text upset that.
fn has_even_bytes(bytes: &[u8]) -> bool {
    const RUN: usize = 128;
    // This stride is no power of two, so that it doesn't fall in step with pages or blocks.
    const STRIDE: usize = 127 * RUN + 1;
    let mut counts = [0_u64; 256];
    for &byte in bytes.chunks(STRIDE).flat_map(|chunk| chunk.iter().take(RUN)) {
        counts[usize::from(byte)] += 1;
    }
    let total: u64 = counts.iter().sum();
    let equal_pairs: u64 = counts.iter().map(|count| count * count.saturating_sub(1)).sum();
    // Of random bytes, one pair in 256 is equal.
    equal_pairs * 252 < total * total
}

/// Samples the bytes wherever one arbitrary pair occurs, and sees whether the samples all differ.
///
/// A frame of random bytes has that pair about 32 times. A long repeat gives two equal samples, and
/// a short pattern that repeats gives either very many samples or none.
fn has_no_repeats(bytes: &[u8]) -> bool {
    let found = memchr::memmem::find_iter(bytes, b"\x9d\xc7").take(256);
    let mut samples: Vec<&[u8; 10]> = found.filter_map(|at| bytes[at..].first_chunk()).collect();
    samples.sort_unstable();
    (1..255).contains(&samples.len()) && samples.windows(2).all(|pair| pair[0] != pair[1])
}

/// Fails if this build can't write such frames.
pub(crate) fn check_supported(framing: Framing) -> Result<()> {
    if framing.level.is_some() && !cfg!(feature = "zstd") {
        return Err(UNSUPPORTED);
    }
    Ok(())
}

const UNSUPPORTED: Error =
    Error::Invalid("compression needs the `zstd` feature, which this xtink was built without");

#[cfg(feature = "zstd")]
mod codec {
    use std::io;

    use zstd::zstd_safe::{self, CCtx, CParameter, WriteBuf};

    use super::{BAD_FRAME, FRAME_SIZE};
    use crate::{CompressionLevel, Error, Result};

    pub(super) type Context = Option<CCtx<'static>>;

    pub(super) fn compress(
        context: &mut Context,
        plaintext: &[u8],
        level: CompressionLevel,
        frame: &mut Vec<u8>,
    ) -> Result<()> {
        let context = context.get_or_insert_with(CCtx::create);
        frame.reserve_exact(zstd_safe::compress_bound(plaintext.len()));
        let failed = |code| Error::Write(io::Error::other(zstd_safe::get_error_name(code)));
        // A window that covers the frame makes it a single segment at every level.
        context.set_parameter(CParameter::WindowLog(FRAME_SIZE.ilog2())).map_err(failed)?;
        context.set_parameter(CParameter::CompressionLevel(level.get().into())).map_err(failed)?;
        context.compress2(frame, plaintext).map_err(failed)?;
        Ok(())
    }

    /// zstd writes no more than `plaintext` has room for, and checks the size that the frame states.
    pub(super) fn decompress(frame: &[u8], plaintext: &mut (impl WriteBuf + ?Sized)) -> Result<()> {
        // It would go on to any further frames, which have no label.
        if zstd_safe::find_frame_compressed_size(frame) != Ok(frame.len()) {
            return Err(BAD_FRAME);
        }
        zstd_safe::decompress(plaintext, frame).map_err(|_| BAD_FRAME)?;
        Ok(())
    }
}

#[cfg(not(feature = "zstd"))]
mod codec {
    use super::UNSUPPORTED;
    use crate::{CompressionLevel, Result};

    pub(super) type Context = ();

    pub(super) fn compress(
        _: &mut (),
        _: &[u8],
        _: CompressionLevel,
        _: &mut Vec<u8>,
    ) -> Result<()> {
        Err(UNSUPPORTED)
    }

    pub(super) fn decompress<T: ?Sized>(_: &[u8], _: &mut T) -> Result<()> {
        Err(UNSUPPORTED)
    }
}
