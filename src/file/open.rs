//! From a source and keys to a plaintext: take off the layers, read the header, and unlock it.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;

use super::plaintext::{OnDamage, Plaintext};
use super::source::{OpenSource, Source};
use crate::content::Encoding;
use crate::layers::Peeled;
use crate::sync::lock;
use crate::{Header, KeylessWalk, Keyring, ReadAt, Result};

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
/// [`Error::Read`](crate::Error::Read), and those of [`Header::read`] and
/// [`Decryptor::new`](crate::Decryptor::new).
pub fn open<'a>(source: impl Into<Source<'a>>, keyring: &mut Keyring) -> Result<Plaintext<'a>> {
    OpenOptions::new().open(source, keyring)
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
) -> Result<(Peeled<OpenSource<'_>>, Header)> {
    let input = source.open()?;
    let is_seekable = input.size().is_ok();
    let mut file = Peeled::new(input, is_seekable)?;
    let header = if on_damage == OnDamage::Zeros {
        file = file.forgiving();
        Header::find(&file)?
    } else {
        Header::read(&mut file)?
    };
    Ok((file, header))
}

/// The size that the plaintext has if the file is sound, where that can be told with no key.
pub(crate) fn unverified_size(file: &mut Peeled<OpenSource>, header: &Header) -> Option<u64> {
    let payload_size = if let Ok(size) = file.size() {
        header.segment_size().plaintext_size(size.checked_sub(header.size())?)
    } else {
        // Armor has to be read through.
        let mut walk = KeylessWalk::new(header);
        io::copy(&mut walk.watch(file), &mut io::sink()).ok()?;
        walk.plaintext_size()
    };
    Encoding::plaintext_size(header, payload_size?)
}

/// Opens the files of a collection as they are needed, from any thread.
pub(crate) trait FileOpener: Send + Sync {
    /// `path` names the file in messages.
    fn open(&self, file: File, path: &Path) -> Result<Plaintext<'static>>;
}

/// Opens every file with the same keys and settings.
pub(crate) struct KeyringOpener(pub Mutex<Keyring>, pub OpenOptions);

impl FileOpener for KeyringOpener {
    fn open(&self, file: File, _: &Path) -> Result<Plaintext<'static>> {
        self.1.open(file, &mut lock(&self.0))
    }
}
