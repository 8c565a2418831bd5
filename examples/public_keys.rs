//! Encrypts on a machine that holds no secret, as text that can be pasted into a message.

use xtink::layers::{Layers, Peeled};
use xtink::{Decryptor, Encryptor, Header, Identity, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The reader keeps the identity, and hands out its public key.
    let identity = Identity::generate()?;
    let public_key = identity.recipient();

    // A line of an SSH `.pub` file would do here too.
    let mut locks = Locks::new();
    locks.add_recipient(&public_key)?;
    let mut armor = Layers::default().with_armor(true).writer(Vec::new())?;
    Encryptor::new(&locks).encrypt(&b"meet at noon"[..], &mut armor)?;
    let message = String::from_utf8(armor.finish()?)?;
    assert!(message.starts_with("-----BEGIN XTINK ENCRYPTED FILE-----"));

    let mut keyring = Keyring::new();
    keyring.add_identity(identity);
    let mut file = Peeled::from_reader(message.as_bytes())?;
    let mut plaintext = Vec::new();
    Decryptor::new(&Header::read(&mut file)?, &mut keyring, b"")?.decrypt(file, &mut plaintext)?;
    assert_eq!(plaintext, b"meet at noon");
    Ok(())
}
