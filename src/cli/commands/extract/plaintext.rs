//! The plaintext of an archive, opened so that damage costs as little as it can.

use crate::cli::input::Input;
use crate::layers::Peeled;
use crate::{Decryptor, Error, ErrorKind, ReadAt, Salvaged, SeekableReader};

/// The plaintext of a file that can be read at any offset.
pub enum Plaintext<'a> {
    /// Its end is in place, and so its other records very likely are.
    InPlace(SeekableReader<&'a Peeled<Input>>),
    /// Bytes may have been lost or added, so records are searched for. The error is that of its end.
    Salvaged(Box<Salvaged<&'a Peeled<Input>>>, Error),
}

impl<'a> Plaintext<'a> {
    pub fn open(decryptor: &Decryptor, file: &'a Peeled<Input>) -> crate::Result<Self> {
        let reader = decryptor.seekable(file)?;
        match reader.plaintext_size() {
            Ok(_) => Ok(Self::InPlace(reader)),
            Err(error) if error.kind() == ErrorKind::BadFile => {
                Ok(Self::Salvaged(decryptor.salvage(file)?.strict().into(), error))
            }
            Err(error) => Err(error),
        }
    }

    pub fn bytes(&self) -> &dyn ReadAt {
        match self {
            Self::InPlace(reader) => reader,
            Self::Salvaged(salvaged, _) => salvaged,
        }
    }

    pub fn into_damage(self) -> Option<Error> {
        match self {
            Self::InPlace(_) => None,
            Self::Salvaged(_, error) => Some(error),
        }
    }
}
