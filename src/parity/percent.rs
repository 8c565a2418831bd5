//! How much parity a file has.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

const OUT_OF_RANGE: Error = Error::Invalid("parity is a whole percentage from 1 to 100");

/// The parity pages for each hundred data pages: from 1 to 100, and 5 by default.
///
/// As text it is `5%`, or just `5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percent(u8);

impl Percent {
    /// So many percent.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless it is from 1 to 100.
    pub fn new(percent: u8) -> Result<Self> {
        if (1..=100).contains(&percent) { Ok(Self(percent)) } else { Err(OUT_OF_RANGE) }
    }

    /// The number, from 1 to 100.
    pub fn get(self) -> u8 {
        self.0
    }

    /// The parity pages for so many data pages. There are at least two, since a sector's worth of
    /// damage can straddle two pages.
    pub(super) fn of(self, data_pages: usize) -> usize {
        (usize::from(self.0) * data_pages).div_ceil(100).max(2)
    }
}

impl Default for Percent {
    fn default() -> Self {
        Self(5)
    }
}

impl FromStr for Percent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.strip_suffix('%').unwrap_or(text);
        Self::new(number.parse().map_err(|_| OUT_OF_RANGE)?)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}
