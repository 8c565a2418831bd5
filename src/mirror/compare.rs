//! Comparing an input with the output that is already in the mirror.

use std::fs::Metadata;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::if_present;
use super::input::{InputState, nanoseconds};
use super::record::Record;
use crate::file::{OpenSource, read_header, unverified_size};
use crate::layers::LayerReader;
use crate::records::Decryptor;
use crate::store::{Object, Reads, is_in_store};
use crate::{Error, ErrorKind, Header, OnDamage, Plaintext, ReadAt, Result, Source};

/// An output that is already there, with its header read.
pub struct OldOutput<'a> {
    pub path: &'a Path,
    pub metadata: &'a Metadata,
    pub file: LayerReader<OpenSource<'static>>,
    pub header: &'a Header,
    /// `None` if the run has only public keys.
    pub decryptor: Option<Decryptor>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// It holds the input as that is now.
    Current,
    /// It is to be replaced.
    Stale,
    /// It is to be replaced, though the input has gone back to an earlier time.
    StaleButNewer,
    /// Something else has written it since the input was encrypted, so it may be the only copy.
    Edited,
}

/// Compares by the record if that is enough, and otherwise by the contents if there is a key.
/// An output that is current is noted in the record.
pub fn compare<R: Read>(
    record: &Record,
    input: &InputState,
    open_input: impl FnOnce() -> io::Result<R>,
    mut old: OldOutput,
) -> Result<Comparison> {
    let OldOutput { path, metadata, header, .. } = old;
    let written = record.written(path);
    // What the record has of this very file, if a run on this machine wrote it.
    let own = match written {
        Some(written) if written.is_file(header) => Some(written),
        Some(_) => None,
        None => record.written_elsewhere(header).filter(|other| other.holds(input, header)),
    };

    if let Some(own) = own
        && own.holds(input, header)
    {
        if written.is_some() && own.describes(header, metadata.len()) {
            return Ok(Comparison::Current);
        }
        // It has been renamed, rekeyed, given other parity, or cut short.
        if own.size == metadata.len() || unverified_size(&mut old.file, header) == Some(input.size)
        {
            record.add_output(path, header, metadata.len(), input);
            return Ok(Comparison::Current);
        }
        return Ok(Comparison::Stale);
    }

    let output = InputState::of(metadata);
    let input_time = input.modified.map(nanoseconds);
    let output_time = output.modified.map(nanoseconds);
    let last_known_time = written.map(|written| written.time).or(input_time);
    let may_be_edited = own.is_none() && output_time != input_time && output_time > last_known_time;
    let may_be_current = output_time == input_time && output.is_executable == input.is_executable;

    if (may_be_edited || may_be_current) && has_same_contents(old, open_input)? {
        if !may_be_current {
            return Ok(Comparison::Stale);
        }
        record.add_output(path, header, metadata.len(), input);
        return Ok(Comparison::Current);
    }
    if may_be_edited {
        Ok(Comparison::Edited)
    } else if last_known_time > input_time {
        Ok(Comparison::StaleButNewer)
    } else {
        Ok(Comparison::Stale)
    }
}

/// Whether replacing what is at a path is known to lose nothing: there is no file, or it is empty,
/// or its plaintext is.
pub fn holds_nothing(path: &Path) -> bool {
    let source = match open_unless_empty(path) {
        Ok(Some(source)) => source,
        Ok(None) => return true,
        Err(_) => return false,
    };
    let Ok((mut file, header)) = read_header(source, OnDamage::Fail) else { return false };
    unverified_size(&mut file, &header) == Some(0)
}

fn open_unless_empty(path: &Path) -> io::Result<Option<Source<'static>>> {
    if is_in_store(path) {
        let object = if_present(Object::at(path)?.open(Reads::Ranges))?;
        return Ok(object.filter(|object| !matches!(object.size(), Ok(0))).map(Source::from));
    }
    let metadata = if_present(path.metadata())?;
    Ok(metadata.filter(|metadata| metadata.is_file() && metadata.len() > 0).map(|_| path.into()))
}

/// Whether an output is known to hold just what the input does. A damaged one doesn't.
fn has_same_contents<R: Read>(
    old: OldOutput,
    open_input: impl FnOnce() -> io::Result<R>,
) -> Result<bool> {
    let Some(decryptor) = old.decryptor else { return Ok(false) };
    let input = BufReader::with_capacity(64 << 10, open_input().map_err(Error::Read)?);
    let plaintext = Plaintext::new(old.file, decryptor, OnDamage::Fail);
    match are_equal(input, plaintext).map_err(Error::reading) {
        Err(error) if error.kind() == ErrorKind::BadFile => Ok(false),
        compared => compared,
    }
}

fn are_equal(mut first: impl BufRead, mut second: impl BufRead) -> io::Result<bool> {
    loop {
        let first_bytes = first.fill_buf()?;
        let second_bytes = second.fill_buf()?;
        let len = first_bytes.len().min(second_bytes.len());
        if len == 0 {
            return Ok(first_bytes.len() == second_bytes.len());
        }
        if first_bytes[..len] != second_bytes[..len] {
            return Ok(false);
        }
        first.consume(len);
        second.consume(len);
    }
}
