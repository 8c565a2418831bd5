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

pub(crate) use self::encoder::{Encoder, FrameWriter, check_size};
use self::format::Signature;
pub(crate) use self::format::padme;
use self::reader::FrameReader;
use self::seekable::SeekableFrames;
use crate::stream::{InOrder, RandomAccess, UnlockedFile};
use crate::{Decryptor, Error, Header, Layout, ReadAt, Recovery, Report, Result};

pub(crate) type Stream<'a> = Box<dyn InOrder + Send + Sync + 'a>;
pub(crate) type Bytes<'a> = Arc<dyn RandomAccess + 'a>;

/// How a file's plaintext is stored in its payload.
#[derive(Clone)]
pub(crate) enum Encoding {
    /// The payload is the plaintext.
    Identity,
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
    pub(crate) fn of(UnlockedFile { header, frame_mark, threads, .. }: &UnlockedFile) -> Self {
        let signature = Signature::new(*frame_mark);
        let frames = Frames { signature, layout: header.layout(), threads: *threads };
        if header.framing().has_frames() { Self::Frames(frames) } else { Self::Identity }
    }

    /// The size of the plaintext in a payload of this size, if that can be told with no key.
    pub(crate) fn plaintext_size(header: &Header, payload_size: u64) -> Option<u64> {
        (!header.framing().has_frames()).then_some(payload_size)
    }

    /// Writes all of the plaintext. `write_payload` writes all of the payload.
    pub(crate) fn decode_all(
        &self,
        output: &mut (dyn Write + Send),
        write_payload: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Identity => write_payload(output),
            Self::Frames(frames) => frames.decode_all(output, write_payload),
        }
    }

    pub(crate) fn in_order<'a>(&self, payload: Stream<'a>) -> Stream<'a> {
        match self {
            Self::Identity => payload,
            Self::Frames(frames) => Box::new(FrameReader::new(frames, payload)),
        }
    }

    pub(crate) fn random_access<'a>(&self, payload: Bytes<'a>) -> Result<Bytes<'a>> {
        match self {
            Self::Identity => Ok(payload),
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
        Ok(match self {
            Self::Identity => (payload, header.segment_size().get()),
            Self::Frames(frames) => {
                (Arc::new(SeekableFrames::new(frames, payload)?.uncached()), format::FRAME_SIZE)
            }
        })
    }

    /// Checks all of `records`, and lists the damage in offsets of the plaintext.
    pub(crate) fn verify(
        &self,
        decryptor: &Decryptor,
        records: impl Read + Send,
    ) -> Result<Report> {
        match self {
            Self::Identity => decryptor.verify(records),
            Self::Frames(frames) => frames.verify(decryptor, records),
        }
    }

    /// A report on `payload`, with its offsets turned into those of the plaintext.
    pub(crate) fn plaintext_damage(&self, payload: Bytes, report: Report) -> Result<Report> {
        match self {
            Self::Identity => Ok(report),
            Self::Frames(frames) => SeekableFrames::new(frames, payload)?.translate(report),
        }
    }

    /// Where the plaintext stops, if `payload` is cut or damaged and stops after `len` bytes.
    pub(crate) fn size_left(&self, payload: Bytes, len: u64) -> Result<u64> {
        match self {
            Self::Identity => Ok(len),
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
pub(crate) fn recover<S: ReadAt + Sync>(
    recovery: &mut Recovery<impl FnMut(usize) -> io::Result<S>>,
    output: &mut (impl Write + Seek + Send),
) -> Result<Recovered> {
    let (report, has_any) = (recovery.report(), recovery.segments_found() > 0);
    match Encoding::of(recovery.file()) {
        Encoding::Identity => recovery.write_to(output).map(|()| Recovered { report, has_any }),
        Encoding::Frames(frames) => frames.recover(output, report, |to| recovery.write_to(to)),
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
