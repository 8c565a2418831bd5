//! An open file of a tree.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, fs};

use crate::file::FileOpener;
use crate::output::Stamp;
use crate::read_at::seek_position;
use crate::sync::lock;
use crate::{Error, OnDamage, Plaintext, ReadAt, Result, SegmentSize};

/// The plaintext of one file in a [`Tree`](super::Tree).
///
/// Each read decrypts the segments that it touches, so put a [`BufReader`](io::BufReader) in front
/// for small ones. Clones share the source, and each has its own position.
#[derive(Clone)]
pub struct File {
    bytes: Arc<dyn ReadAt + Send + Sync>,
    pub(crate) size: u64,
    /// The salt and the segment size of the file that it is decrypted from.
    pub(crate) salt: [u8; 32],
    pub(crate) segment_size: SegmentSize,
    /// That file's path, and what was there when it was opened, if something else may be put there.
    origin: Option<(PathBuf, Stamp)>,
    /// A server has no end at which to say that parity has mended something, as commands do.
    after_read: Arc<dyn Fn() + Send + Sync>,
    position: u64,
    /// The gaps in the plaintext that it is read out of, and where it lies in that.
    filled_gaps: Arc<Mutex<Vec<Range<u64>>>>,
    pub(super) extent: Range<u64>,
    /// The losses other than gaps, which are known as soon as it is open.
    pub(super) losses: Vec<Loss>,
}

/// Damage that [`OnDamage::Zeros`] has got past in one file.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Loss {
    #[error("its header in the archive is damaged, so it was found by the index alone")]
    Header,
    #[error("its end is lost, so it stops early")]
    End,
    #[error("zeros stand in for {0} damaged bytes")]
    Bytes(u64),
}

impl File {
    /// All of a plaintext.
    pub(crate) fn new(plaintext: &Plaintext<'static>) -> Result<Self> {
        let file = Self::of_size(plaintext.random()?.bytes, plaintext.size_or_estimate()?);
        let is_cut =
            plaintext.on_damage() == OnDamage::Zeros && plaintext.random()?.strict.size().is_err();
        let losses = Vec::from_iter(is_cut.then_some(Loss::End));
        Ok(Self { losses, ..file.decrypted_from(plaintext) })
    }

    /// Something that is read out of a plaintext.
    pub(crate) fn within(
        plaintext: &Plaintext<'static>,
        part: impl ReadAt + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self::plain(part).map_err(Error::reading)?.decrypted_from(plaintext))
    }

    /// Bytes that were never encrypted.
    pub(super) fn plain(bytes: impl ReadAt + Send + Sync + 'static) -> io::Result<Self> {
        bytes.size().map(|size| Self::of_size(bytes, size))
    }

    fn of_size(bytes: impl ReadAt + Send + Sync + 'static, size: u64) -> Self {
        Self {
            size,
            bytes: Arc::new(bytes),
            salt: [0; 32],
            segment_size: SegmentSize::default(),
            origin: None,
            after_read: Arc::new(|| {}),
            position: 0,
            filled_gaps: Arc::default(),
            extent: 0..u64::MAX,
            losses: Vec::new(),
        }
    }

    fn decrypted_from(self, plaintext: &Plaintext<'static>) -> Self {
        let header = plaintext.header();
        Self {
            salt: header.preamble().salt,
            segment_size: header.segment_size(),
            after_read: Arc::new(plaintext.mending_check()),
            filled_gaps: plaintext.filled_gaps.clone(),
            ..self
        }
    }

    /// All of the plaintext of `stored`, which was opened from `path`.
    pub(super) fn decrypt(
        stored: fs::File,
        path: &Path,
        opener: &dyn FileOpener,
    ) -> io::Result<Self> {
        let origin = Some((path.into(), Stamp::of_file(&stored)?));
        Ok(Self { origin, ..Self::new(&opener.open(stored, path)?)? })
    }

    /// What it is known to lack so far. In a large file, gaps are found only once one is read.
    pub(crate) fn losses(&self) -> Vec<Loss> {
        let Range { start, end } = self.extent;
        let overlap = |gap: &Range<u64>| gap.end.min(end).saturating_sub(gap.start.max(start));
        let zeros = lock(&self.filled_gaps).iter().map(overlap).sum();
        self.losses.iter().copied().chain((zeros > 0).then_some(Loss::Bytes(zeros))).collect()
    }

    /// Whether opening it again would give the same.
    pub(crate) fn is_current(&self) -> bool {
        self.origin.as_ref().is_none_or(|(path, stamp)| stamp.is_current(path))
    }
}

impl ReadAt for File {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let len = self.size.saturating_sub(offset).min(buffer.len() as u64) as usize;
        if len == 0 {
            return Ok(0);
        }
        self.bytes.read_at(&mut buffer[..len], offset).inspect(|_| (self.after_read)())
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.size)
    }

    fn prefers_order(&self) -> bool {
        self.bytes.prefers_order()
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_at(buffer, self.position).inspect(|&len| self.position += len as u64)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        seek_position(to, self.position, self).inspect(|&position| self.position = position)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("size", &self.size).finish_non_exhaustive()
    }
}
