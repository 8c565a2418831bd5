//! Moving bytes from one place to another.

use std::io::{self, Read, Write};

use crate::{Error, Result};

/// Like [`io::copy`], but in large pieces, and an error tells which side failed.
pub(crate) fn pour(mut input: impl Read, mut output: impl Write) -> Result<()> {
    let mut buffer = vec![0; 256 * 1024];
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(len) => output.write_all(&buffer[..len]).map_err(Error::Write)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::reading(error)),
        }
    }
}
