//! Encrypts on a machine that holds no secret, as text that can be pasted into a message.

use xtink::layers::Layers;
use xtink::{CreateOptions, Identity, Keyring, Locks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The reader keeps the identity, and hands out its public key.
    let identity = Identity::generate()?;
    let public_key = identity.recipient();

    // A line of an SSH `.pub` file would do here too.
    let mut locks = Locks::new();
    locks.add_recipient(&public_key)?;
    let armor = Layers::default().with_armor(true);
    let mut message = Vec::new();
    CreateOptions::new(&locks).layers(armor).encrypt(&b"meet at noon"[..], &mut message)?;
    assert!(message.starts_with(b"-----BEGIN XTINK ENCRYPTED FILE-----"));

    let mut keyring = Keyring::new();
    keyring.add_identity(identity);
    assert_eq!(xtink::decrypt(&mut keyring, &message)?, b"meet at noon");
    Ok(())
}
