//! Reading a header from a stream.

use std::io::Read;

use crate::format::{FIXED, Header};
use crate::{Error, Result};

impl Header {
    /// Reads a header and not a byte more, so `input` is left at the first record.
    ///
    /// # Errors
    ///
    /// [`Error::Read`], or one of kind [`BadFile`](crate::ErrorKind::BadFile) that says what is
    /// wrong with the input.
    pub fn read(mut input: impl Read) -> Result<Self> {
        let start = read_up_to(&mut input, Vec::new(), FIXED)?;
        Self::check_start(&start)?;
        let size = Self::size_from_start(&start)?;
        Self::parse(read_up_to(input, start, size)?)
    }

    /// Like [`read`](Self::read), but gets past damage to the magic number, the version, the
    /// checksum and all but one key slot, for [`Decryptor::for_recovery`](crate::Decryptor::for_recovery).
    ///
    /// # Errors
    ///
    /// Those of [`read`](Self::read).
    pub fn read_damaged(mut input: impl Read) -> Result<Self> {
        let start = read_up_to(&mut input, Vec::new(), FIXED)?;
        let strict = Self::check_start(&start);
        let header = Self::size_from_start(&start)
            .and_then(|size| Self::parse_unchecked(read_up_to(input, start, size)?));
        match (strict, header) {
            (Err(diagnosis), Err(_)) => Err(diagnosis),
            // A right checksum shows that an unknown version is no accident.
            (Err(diagnosis), Ok(header)) if header.is_intact() => Err(diagnosis),
            (_, header) => header,
        }
    }
}

fn read_up_to(input: impl Read, mut bytes: Vec<u8>, size: usize) -> Result<Vec<u8>> {
    let missing = size - bytes.len();
    bytes.reserve_exact(missing);
    input.take(missing as u64).read_to_end(&mut bytes).map_err(Error::reading)?;
    Ok(bytes)
}
