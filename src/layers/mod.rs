//! The layers that may lie round a file, and the one place that sees which of them it has.
//!
//! From the outside in they are text armor, [parity](crate::parity), and the version 1 file.
//! Neither of the first two knows a key.
//!
//! ```
//! use xtink::layers::{Layers, Peeled};
//! use xtink::parity::Percent;
//! use xtink::{Decryptor, Encryptor, Header, Key, Keyring, Locks};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let key = Key::generate()?;
//! # let (mut locks, mut keyring) = (Locks::new(), Keyring::new());
//! # locks.add_key(key.clone())?;
//! # keyring.add_key(key);
//! let mut writer = Layers::default().with_parity(Some(Percent::new(5)?)).writer(Vec::new())?;
//! Encryptor::new(&locks).encrypt(&b"kept for years"[..], &mut writer)?;
//! let mut file = writer.finish()?;
//!
//! file[..4096].fill(0); // The sector that held the header is gone.
//!
//! let mut input = Peeled::from_reader(&file[..])?;
//! let decryptor = Decryptor::new(&Header::read(&mut input)?, &mut keyring, b"")?;
//! let mut plaintext = Vec::new();
//! decryptor.decrypt(&mut input, &mut plaintext)?;
//! assert_eq!(plaintext, b"kept for years");
//! assert!(input.health().is_damaged());
//! # Ok(()) }
//! ```

mod peeled;
mod sniff;
mod writer;

pub use peeled::Peeled;
pub use writer::{LayeredWriter, Layers};
