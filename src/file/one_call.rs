//! Encrypting and decrypting a slice or a path in one call, with the default settings.

#[cfg(feature = "fs")]
use std::{fs::File, path::Path};

use super::open::open;
#[cfg(feature = "fs")]
use crate::Error;
#[cfg(feature = "fs")]
use crate::output::{self, NewFile, Outputs, Stamp, Watch};
use crate::{CreateOptions, Keyring, Locks, Result};

/// Encrypts a slice into the bytes of a file.
///
/// ```
/// # fn main() -> xtink::Result<()> {
/// let key = xtink::Key::generate()?;
/// let mut locks = xtink::Locks::new();
/// locks.add_key(key.clone())?;
/// let mut keyring = xtink::Keyring::new();
/// keyring.add_key(key);
///
/// let file = xtink::encrypt(&locks, b"hello")?;
/// assert_eq!(xtink::decrypt(&mut keyring, &file)?, b"hello");
/// # Ok(()) }
/// ```
///
/// # Errors
///
/// Those of [`CreateOptions::encrypt`].
pub fn encrypt(locks: &Locks, plaintext: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    CreateOptions::new(locks).encrypt(plaintext, &mut file)?;
    Ok(file)
}

/// Decrypts the bytes of a file, with or without armor and parity. It returns all of the plaintext
/// or none.
///
/// # Errors
///
/// Those of [`open`] and [`Plaintext::copy_to`](crate::Plaintext::copy_to).
pub fn decrypt(keyring: &mut Keyring, file: &[u8]) -> Result<Vec<u8>> {
    let mut plaintext = Vec::new();
    open(file, keyring)?.copy_to(&mut plaintext)?;
    Ok(plaintext)
}

/// Encrypts the file at `input` into a new one at `output`, as the command does.
///
/// The output has the input's modification time, and appears only when it is whole.
///
/// # Errors
///
/// [`Error::Write`] if `outputs` refuses the path, [`Error::Changed`] if the input is written over
/// meanwhile, and those of [`CreateOptions::encrypt`].
#[cfg(feature = "fs")]
pub fn encrypt_file(
    locks: &Locks,
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    outputs: &Outputs,
) -> Result<()> {
    transform(input.as_ref(), output.as_ref(), output::USUAL, outputs, |input, output| {
        let options = CreateOptions::new(locks);
        let metadata = input.metadata().map_err(Error::Read)?;
        let Some(watch) = Watch::new(input, &metadata) else {
            return options.encrypt(input, output);
        };
        options.encrypt_watched(&mut &*input, output, |len| watch.needs_comparing(input, len))?;
        Ok(())
    })
}

/// Decrypts the file at `input`, with or without armor and parity, into a new one at `output`, as
/// the command does.
///
/// The output has the input's modification time, can be read only by its owner, and appears only
/// when all of it is authentic.
///
/// # Errors
///
/// [`Error::Write`] if `outputs` refuses the path, and those of [`decrypt`].
#[cfg(feature = "fs")]
pub fn decrypt_file(
    keyring: &mut Keyring,
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    outputs: &Outputs,
) -> Result<()> {
    transform(input.as_ref(), output.as_ref(), output::PRIVATE, outputs, |input, output| {
        open(input.try_clone().map_err(Error::Read)?, keyring)?.copy_to(output)
    })
}

/// Has `work` make the file at `to` from the one at `from`, and gives it the same time.
#[cfg(feature = "fs")]
fn transform(
    from: &Path,
    to: &Path,
    mode: u32,
    outputs: &Outputs,
    work: impl FnOnce(&File, &mut NewFile) -> Result<()>,
) -> Result<()> {
    let input = File::open(from).map_err(Error::Read)?;
    let metadata = input.metadata().map_err(Error::Read)?;
    outputs.protect_stamp(&Stamp::of_open(&input, &metadata), Some(from));
    let mut output = outputs.create(to, mode).map_err(Error::Write)?;
    work(&input, &mut output)?;
    if metadata.is_file()
        && let Ok(time) = metadata.modified()
    {
        output.set_modified(time);
        // Only ciphertext: a plaintext keeps its true time.
        if mode == output::USUAL {
            output.show_change_to_rsync();
        }
    }
    outputs.commit(output).map_err(Error::Write)
}
