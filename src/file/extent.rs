//! How long a file is, found from its end and without checking all of it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::{OpenSource, read_header};
use crate::layers::LayerReader;
use crate::records::{Decryptor, KeylessWalk};
use crate::{Error, Header, OnDamage, Plaintext, ReadAt, Result, Source};

const BUFFER_SIZE: usize = 256 << 10;

/// What the end of a file says about its length.
pub(crate) struct Extent {
    pub segments: u64,
    /// `None` if the file has no last record, or if it takes a key to tell.
    pub plaintext_size: Option<u64>,
    /// Whether a key has confirmed that size.
    pub is_authentic: bool,
    pub has_last_record: bool,
    /// What is wrong with the end. A file with only a header is a header backup, and isn't damaged.
    pub damage: Option<Error>,
}

impl Extent {
    /// Looks at the end of a file whose read position is at its first record. In a stream, that means
    /// reading all of it.
    pub(crate) fn of(
        mut file: LayerReader<OpenSource>,
        header: &Header,
        decryptor: Option<Decryptor>,
    ) -> Result<Self> {
        let is_seekable = file.size().is_ok();
        if is_seekable {
            let walk = KeylessWalk::of_end(header, &file)?;
            return Ok(Self::new(&walk, decryptor.map(|decryptor| measure(file, decryptor))));
        }
        let mut walk = KeylessWalk::new(header);
        let mut records = BufReader::with_capacity(BUFFER_SIZE, walk.watch(&mut file));
        let measured = decryptor.map(|decryptor| {
            let stream = Source::from_reader(header.as_bytes().chain(&mut records));
            let (file, _) = read_header(stream, OnDamage::Fail)?;
            measure(file, decryptor)
        });
        io::copy(&mut records, &mut io::sink()).map_err(Error::reading)?;
        drop(records);
        Ok(Self::new(&walk, measured))
    }

    /// `measured` is the size that a key has shown, or the damage that hides it.
    fn new(walk: &KeylessWalk, measured: Option<Result<u64>>) -> Self {
        let mut extent = Self {
            segments: walk.segments(),
            plaintext_size: walk.plaintext_size(),
            is_authentic: false,
            has_last_record: walk.check_end().is_ok(),
            damage: None,
        };
        if walk.is_empty() {
            return extent;
        }
        // A bad end is reported before any error from measuring.
        match walk.check_end().and(measured.transpose()) {
            Ok(None) => {}
            Ok(Some(size)) => {
                extent.plaintext_size = Some(size);
                extent.is_authentic = true;
            }
            Err(error) => extent.damage = Some(error),
        }
        extent
    }
}

fn measure(file: LayerReader<OpenSource>, decryptor: Decryptor) -> Result<u64> {
    Plaintext::new(file, decryptor, OnDamage::Fail).measure().map_err(Error::reading)
}

/// Whether this is an xtink file with more in it than a header, however damaged.
pub(crate) fn holds_records(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else { return false };
    // An error here means damaged armor or parity, so assume that there are records inside.
    let Ok(mut file) = LayerReader::new(file, true) else { return true };
    !file.layers().is_bare()
        || (Header::read_damaged(&mut file).is_ok() && file.read_exact(&mut [0]).is_ok())
}
