//! An open file of a tree.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fmt, fs};

use super::open::Opener;
use crate::output::Stamp;
use crate::read_at::seek_position;
use crate::sync::lock;
use crate::{Error, OnDamage, Plaintext, ReadAt, Result, SegmentSize};

/// The plaintext of one file in a [`Tree`](super::Tree).
///
/// A read decrypts only the segments that it touches. Clones share the source, and each has its own position.
#[derive(Clone)]
pub struct File {
    bytes: Arc<dyn ReadAt + Send + Sync>,
    pub(crate) size: u64,
    /// Differs for each file that may come to be at its path. It is the salt of the file that it is
    /// decrypted from, or in a vault its digest.
    pub(crate) salt: [u8; 32],
    pub(crate) segment_size: SegmentSize,
    /// The encrypted file's path, and what was there when it was opened, if that may be replaced.
    origin: Option<(PathBuf, Stamp)>,
    /// Reports repairs by parity after each read, since a server never finishes.
    after_read: Arc<dyn Fn() + Send + Sync>,
    position: u64,
    /// The gaps that zeros have filled in the plaintext that it is read out of.
    pub(super) filled_gaps: Arc<Mutex<Vec<Range<u64>>>>,
    /// Where it lies in that plaintext.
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
        let random = plaintext.random()?;
        let mut file = Self::of_size(random.bytes, plaintext.size_or_estimate()?);
        if plaintext.on_damage() == OnDamage::Zeros && random.strict.size().is_err() {
            file.losses.push(Loss::End);
        }
        Ok(file.decrypted_from(plaintext))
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
        let size = bytes.size()?;
        Ok(Self::of_size(bytes, size))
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
    pub(super) fn decrypt(stored: fs::File, path: &Path, opener: &Opener) -> io::Result<Self> {
        let origin = Some((path.into(), Stamp::of_file(&stored)?));
        Ok(Self { origin, ..Self::new(&opener.plaintext(stored.into(), path)?)? })
    }

    /// What it is known to lack so far. In a large file, gaps are found only once one is read.
    pub(crate) fn losses(&self) -> Vec<Loss> {
        let Range { start, end } = self.extent;
        let overlap = |gap: &Range<u64>| gap.end.min(end).saturating_sub(gap.start.max(start));
        let zeros = lock(&self.filled_gaps).iter().map(overlap).sum();
        let mut losses = self.losses.clone();
        if zeros > 0 {
            losses.push(Loss::Bytes(zeros));
        }
        losses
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
        let read = self.bytes.read_at(&mut buffer[..len], offset)?;
        (self.after_read)();
        Ok(read)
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
        let len = self.read_at(buffer, self.position)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = seek_position(to, self.position, self)?;
        Ok(self.position)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("File").field("size", &self.size).finish_non_exhaustive()
    }
}
