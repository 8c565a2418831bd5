//! Encrypting a file that another program may be changing.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use super::batch::Batch;
use super::pipeline::{self, Input};
use super::positional::Positional;
use super::records::Records;
use super::sequential::Sequential;
use crate::{Error, ReadAt, Result};

/// A file up to this size is read in order to its end. Threads would gain it nothing, and the files
/// of `/proc` and `/sys`, which misstate their size, are all this small.
const SMALL_FILE: u64 = 2 << 20;

/// All of a file that has been sealed, but for the writing of its last record.
struct Sealed {
    length: u64,
    last_record: Vec<u8>,
    /// The XOR of all tags. It stands for the plaintext, since nobody can steer a tag without the
    /// key.
    digest: [u8; 32],
}

pub(super) fn encrypt<S: Read + ReadAt + Send + Sync>(
    records: &Records,
    threads: usize,
    input: &mut S,
    mut output: impl Write + Send,
    must_read_again: impl FnOnce(u64) -> io::Result<bool>,
) -> Result<u64> {
    let (size, layout) = (input.size().map_err(Error::reading)?, records.layout);
    let sealed = if size <= SMALL_FILE {
        seal(records, threads, &Sequential::segments(&mut *input, layout), &mut output)?
    } else {
        seal(records, threads, &Positional::segments(input, size, layout), &mut output)?
    };
    if must_read_again(sealed.length).map_err(Error::reading)? {
        // These records use the same indices again, so they must never leave this process.
        let again = Positional::segments(input, sealed.length, layout);
        if seal(records, threads, &again, io::sink())?.digest != sealed.digest {
            return Err(Error::Changed);
        }
    }
    output.write_all(&sealed.last_record).and_then(|()| output.flush()).map_err(Error::Write)?;
    Ok(sealed.length)
}

/// Seals all of `input`, and writes the full records.
fn seal(
    records: &Records,
    threads: usize,
    input: &impl Input,
    mut output: impl Write + Send,
) -> Result<Sealed> {
    let (layout, stride) = (records.layout, records.layout.record_len());
    let mut sealed = Sealed { length: 0, last_record: Vec::new(), digest: [0; 32] };
    let seal = |batch: &mut Batch| records.seal_batch(batch);
    pipeline::run(input, threads, seal, |batch, ()| {
        let bytes = batch.bytes();
        for tag in bytes.chunks(stride).filter_map(<[u8]>::last_chunk::<32>) {
            sealed.digest.iter_mut().zip(tag).for_each(|(sum, byte)| *sum ^= byte);
        }
        let (full, short) = bytes.split_at(bytes.len() - bytes.len() % stride);
        sealed.length += layout.plaintext_in(bytes.len() as u64);
        sealed.last_record.extend(short);
        output.write_all(full).map_err(Error::Write).map(ControlFlow::Continue)
    })?;
    Ok(sealed)
}
