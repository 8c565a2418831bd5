//! A page: one file, in HTML that decrypts it.

use std::ffi::OsStr;
use std::io::{BufWriter, Write};

use zeroize::Zeroizing;

use super::html::{Embedded, Html};
use super::list::List;
use crate::keys::words;
use crate::layers::Layers;
use crate::{CreateOptions, Error, KdfCost, Locks, Passphrase, Result};

/// The largest file that a page may hold. A browser needs several times as much memory to open it.
pub(crate) const PAGE_LIMIT: u64 = 100 << 20;

pub(crate) const PAGE_SUFFIX: &str = ".html";

/// Writes the page of a file, and returns its new passphrase.
pub(crate) fn write_page(
    name: &OsStr,
    contents: &[u8],
    output: impl Write,
) -> Result<Zeroizing<String>> {
    let passphrase = words::generate()?;
    let mut locks = Locks::new();
    locks.add_passphrase(&Passphrase::new(&passphrase)?, KdfCost::default())?;

    let mut list = List::default();
    list.add_file(name.as_ref(), 0, contents.len() as u64, contents);
    let list = crate::encrypt(&locks, list.to_json().as_bytes())?;

    let mut armor = Vec::new();
    let with_armor = Layers::default().with_armor(true);
    CreateOptions::new(&locks).layers(with_armor).encrypt(contents, &mut armor)?;
    let armor = str::from_utf8(&armor).expect("armor is ASCII");

    let mut output = BufWriter::new(output);
    let html = Html { page: Some(Embedded { list: &list, armor }) };
    write!(output, "{html}").and_then(|()| output.flush()).map_err(Error::Write)?;
    Ok(passphrase)
}
