//! The header's flags, which say whether the payload is the plaintext or zstd frames that hold it.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

pub(super) const FLAG_CONTEXT: u16 = 1;
const FLAG_COMPRESSED: u16 = 1 << 2;
const FLAG_PADDED: u16 = 1 << 3;

const BAD_LEVEL: Error = Error::Invalid("the level must be a number from 1 to 19");

/// How hard zstd tries: from 1, which is fastest, to 19, which is smallest. The default is 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CompressionLevel(u8);

impl CompressionLevel {
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `level` is from 1 to 19.
    pub fn new(level: u8) -> Result<Self> {
        if (1..=19).contains(&level) { Ok(Self(level)) } else { Err(BAD_LEVEL) }
    }

    /// The level as a number.
    pub fn get(self) -> u8 {
        self.0
    }
}

impl Default for CompressionLevel {
    fn default() -> Self {
        Self(3)
    }
}

impl FromStr for CompressionLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.parse().map_err(|_| BAD_LEVEL)?)
    }
}

impl fmt::Display for CompressionLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What the header's flags say about the payload. By default it is the plaintext itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Framing {
    /// Readers don't need the level. It is stored so that whatever rewrites a file can keep it.
    pub level: Option<CompressionLevel>,
    pub is_padded: bool,
}

impl Framing {
    pub(crate) fn has_frames(self) -> bool {
        self != Self::default()
    }

    pub(super) fn flags(self) -> u16 {
        let mut flags = 0;
        if let Some(level) = self.level {
            // The level is the high byte.
            flags |= FLAG_COMPRESSED | u16::from(level.0) << 8;
        }
        if self.is_padded {
            flags |= FLAG_PADDED;
        }
        flags
    }

    /// `None` if a header can't have these flags.
    pub(super) fn from_flags(flags: u16) -> Option<Self> {
        let level = CompressionLevel::new((flags >> 8) as u8).ok();
        let framing = Self { level, is_padded: flags & FLAG_PADDED != 0 };
        if framing.flags() == flags & !FLAG_CONTEXT { Some(framing) } else { None }
    }
}
