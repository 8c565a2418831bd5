//! Between the payload, which is what the records hold, and the plaintext, which is what users see.
//!
//! The modules below this one deal in the payload, and those above it in the plaintext. Only this
//! one knows how the offsets of the two relate. They are the same, unless the file is compressed or
//! padded: then the payload is zstd frames, as [`format`] shows.

mod decoder;
mod encoder;
mod format;
mod frame;
mod index;
mod parser;
mod reader;
mod seekable;

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

pub(crate) use self::encoder::{FrameWriter, check_size, encode};
use self::format::Signature;
pub(crate) use self::format::{FRAME_SIZE, padme};
pub(crate) use self::frame::check_supported;
use self::reader::FrameReader;
use self::seekable::SeekableFrames;
use crate::format::Layout;
use crate::records::{Decryptor, InOrder, RandomAccess};
use crate::recovery::Recovery;
use crate::{Error, Header, ReadAt, Report, Result};

/// A payload or a plaintext that is read from front to back.
pub(crate) type Stream<'a> = Box<dyn InOrder + Send + Sync + 'a>;
/// A payload or a plaintext that is read at any offset.
pub(crate) type Bytes<'a> = Arc<dyn RandomAccess + 'a>;

/// How a file's plaintext is stored in its payload.
#[derive(Clone)]
pub(crate) enum Encoding {
    /// The payload is the plaintext.
    Plain,
    Frames(Frames),
}

/// What it takes to read one file's frames.
#[derive(Clone)]
pub(crate) struct Frames {
    signature: Signature,
    layout: Layout,
    threads: usize,
}

impl Encoding {
    pub(crate) fn of(decryptor: &Decryptor) -> Self {
        let header = decryptor.header();
        if !header.framing().has_frames() {
            return Self::Plain;
        }
        Self::Frames(Frames {
            signature: Signature::new(decryptor.frame_mark()),
            layout: header.layout(),
            threads: decryptor.threads,
        })
    }

    /// Writes all of the plaintext. `write_payload` writes all of the payload.
    pub(crate) fn decode_all(
        &self,
        output: &mut (dyn Write + Send),
        write_payload: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Plain => write_payload(output),
            Self::Frames(frames) => frames.decode_all(output, write_payload),
        }
    }

    pub(crate) fn in_order<'a>(&self, payload: Stream<'a>) -> Stream<'a> {
        match self {
            Self::Plain => payload,
            Self::Frames(frames) => Box::new(FrameReader::new(frames, payload)),
        }
    }

    pub(crate) fn random_access<'a>(&self, payload: Bytes<'a>) -> Result<Bytes<'a>> {
        match self {
            Self::Plain => Ok(payload),
            Self::Frames(frames) => Ok(Arc::new(SeekableFrames::new(frames, payload)?)),
        }
    }

    /// Like [`random_access`](Self::random_access), for a caller with a cache of its own. It keeps
    /// nothing, and gives the size of the blocks in which it is best read.
    pub(crate) fn blocks<'a>(
        &self,
        payload: Bytes<'a>,
        header: &Header,
    ) -> Result<(Bytes<'a>, u64)> {
        match self {
            Self::Plain => Ok((payload, header.segment_size().get())),
            Self::Frames(frames) => {
                let plaintext = SeekableFrames::new(frames, payload)?.uncached();
                Ok((Arc::new(plaintext), FRAME_SIZE))
            }
        }
    }

    /// Checks all of `records`, and lists the damage in offsets of the plaintext.
    pub(crate) fn verify(
        &self,
        decryptor: &Decryptor,
        records: impl Read + Send,
    ) -> Result<Report> {
        match self {
            Self::Plain => decryptor.verify(records),
            Self::Frames(frames) => frames.verify(decryptor, records),
        }
    }

    /// A report on `payload`, with its offsets turned into those of the plaintext.
    pub(crate) fn plaintext_damage(&self, payload: Bytes, report: Report) -> Result<Report> {
        match self {
            Self::Plain => Ok(report),
            Self::Frames(frames) => SeekableFrames::new(frames, payload)?.translate(report),
        }
    }

    /// Where the plaintext stops, if `payload` is cut or damaged and stops after `len` bytes.
    pub(crate) fn size_left(&self, payload: Bytes, len: u64) -> Result<u64> {
        match self {
            Self::Plain => Ok(len),
            Self::Frames(frames) => SeekableFrames::new(frames, payload)?.size_left(),
        }
    }
}

/// What a recovery has written.
pub(crate) struct Recovered {
    /// What the plaintext lacks.
    pub report: Report,
    /// Whether anything was left of it.
    pub has_any: bool,
}

/// Like [`Recovery::write_to`], but it writes the plaintext of any file.
pub(crate) fn recover<S: ReadAt + Send + Sync>(
    recovery: &mut Recovery<impl Fn(usize) -> io::Result<S> + Sync>,
    output: &mut (impl Write + Seek + Send),
) -> Result<Recovered> {
    let report = recovery.report();
    match Encoding::of(recovery.decryptor()) {
        Encoding::Plain => {
            recovery.write_to(output)?;
            Ok(Recovered { report, has_any: recovery.segments_found() > 0 })
        }
        Encoding::Frames(frames) => {
            frames.recover(output, report, |payload| recovery.write_to(payload))
        }
    }
}

/// One read of the payload that isn't interrupted.
fn read_some(payload: &Bytes, buffer: &mut [u8], offset: u64) -> Result<usize> {
    loop {
        match payload.read_at(buffer, offset) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => return read.map_err(Error::reading),
        }
    }
}
