//! From a source and keys to a plaintext: take off the layers, read the header, and unlock it.

use std::io;

use super::plaintext::Plaintext;
use super::source::{OpenSource, Source};
use crate::layers::LayerReader;
use crate::records::{Decryptor, KeylessWalk};
use crate::{Header, Keyring, ReadAt, Result};

/// Opens an encrypted file, whatever layers it has. [`OpenOptions`] has the settings.
///
/// ```no_run
/// # fn main() -> xtink::Result<()> {
/// # let mut keyring = xtink::Keyring::new();
/// xtink::open("notes.txt.xtk", &mut keyring)?.copy_to(std::io::stdout())?;
/// # Ok(()) }
/// ```
///
/// # Errors
///
/// [`Error::Read`](crate::Error::Read); one of kind [`BadFile`](crate::ErrorKind::BadFile) if it has
/// no sound header; one of kind [`WrongKey`](crate::ErrorKind::WrongKey); and
/// [`Error::KdfLimit`](crate::Error::KdfLimit) if its passphrase costs too much.
pub fn open<'a>(source: impl Into<Source<'a>>, keyring: &mut Keyring) -> Result<Plaintext<'a>> {
    OpenOptions::new().open(source, keyring)
}

/// What to do about damage that parity can't mend. No choice gives out a byte that has failed its
/// tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnDamage {
    /// A read fails if it touches damage, or records that have moved.
    #[default]
    Fail,
    /// A read still fails if it touches damage, but one at an offset finds every intact segment,
    /// also after lost or added bytes, and in a group that its parity can't mend.
    Skip,
    /// Gaps read as zeros, a file whose end is lost stops at its last intact segment, and a damaged
    /// header is tried all the same. The source must be able to seek.
    Zeros,
}

impl OnDamage {
    pub(crate) fn unlock(
        self,
        header: &Header,
        keyring: &mut Keyring,
        context: &[u8],
    ) -> Result<Decryptor> {
        match self {
            Self::Fail | Self::Skip => Decryptor::new(header, keyring, context),
            Self::Zeros => Decryptor::for_recovery(header, keyring, context),
        }
    }
}

/// The settings for opening files.
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    context: Vec<u8>,
    threads: usize,
    on_damage: OnDamage,
}

impl OpenOptions {
    /// The settings that [`open`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the associated data that the file is bound to.
    #[must_use]
    pub fn context(self, context: &[u8]) -> Self {
        Self { context: context.into(), ..self }
    }

    /// Sets the threads that may be used, up to 64. The default, 0, is as many as help.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets what to do about damage that parity can't mend.
    #[must_use]
    pub fn on_damage(self, on_damage: OnDamage) -> Self {
        Self { on_damage, ..self }
    }

    /// Opens a file with these settings.
    ///
    /// # Errors
    ///
    /// Those of [`open`].
    pub fn open<'a>(
        &self,
        source: impl Into<Source<'a>>,
        keyring: &mut Keyring,
    ) -> Result<Plaintext<'a>> {
        let (file, header) = read_header(source.into(), self.on_damage)?;
        let decryptor = self.on_damage.unlock(&header, keyring, &self.context)?;
        Ok(Plaintext::new(file, decryptor.threads(self.threads), self.on_damage))
    }
}

/// The half of opening that needs no key. As a stream, the file then stands at its first record.
pub(crate) fn read_header(
    source: Source<'_>,
    on_damage: OnDamage,
) -> Result<(LayerReader<OpenSource<'_>>, Header)> {
    let input = source.open()?;
    let is_seekable = input.size().is_ok();
    let mut file = LayerReader::new(input, is_seekable)?;
    let header = if on_damage == OnDamage::Zeros {
        file = file.forgiving();
        Header::find(&file)?
    } else {
        Header::read(&mut file)?
    };
    Ok((file, header))
}

/// The size that the plaintext has if the file is sound, where that can be told with no key.
pub(crate) fn unverified_size(file: &mut LayerReader<OpenSource>, header: &Header) -> Option<u64> {
    if header.framing().has_frames() {
        return None;
    }
    if let Ok(size) = file.size() {
        return header.layout().plaintext_size(size.checked_sub(header.size())?);
    }
    // Armor has to be read through.
    let mut walk = KeylessWalk::new(header);
    io::copy(&mut walk.watch(file), &mut io::sink()).ok()?;
    walk.plaintext_size()
}
