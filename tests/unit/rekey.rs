//! Changing the keys of a file, adding to them, and reusing the hash of its passphrase.

use crate::records::Decryptor;
use crate::{Error, Header, KdfCost, Key, Keyring, Locks, Passphrase};

use crate::unit_tests::support::*;

fn cheap(passes: u32) -> KdfCost {
    KdfCost::new(32 << 10, passes).unwrap()
}

fn with_passphrase(mut locks: Locks, text: &str) -> Locks {
    locks.add_passphrase(&Passphrase::new(text).unwrap(), cheap(1)).unwrap();
    locks
}

fn with_keys(seeds: impl IntoIterator<Item = u8>) -> Locks {
    let mut locks = Locks::new();
    seeds.into_iter().for_each(|seed| locks.add_key(Key::from_bytes(&[seed; 32])).unwrap());
    locks
}

fn holding(text: &str) -> Keyring {
    let mut keyring = Keyring::new();
    keyring.set_passphrase(Passphrase::new(text).unwrap());
    keyring
}

#[test]
fn keys_are_kept_without_being_named() {
    let file = encrypt_with(options(&with_passphrase(locks(), "kept")), b"data");
    let header = decryptor(&file).rekey_keeping(&with_keys([7, 8])).unwrap();
    assert_eq!(header.slots().count(), 3, "a key that it had is not added again");

    let mut added = Keyring::new();
    added.add_key(Key::from_bytes(&[8; 32]));
    let file = [header.as_bytes(), &file[Header::parse(&file).unwrap().size() as usize..]].concat();
    for mut keyring in [keyring(), holding("kept"), added] {
        assert_eq!(decrypt_with(&file, &mut keyring, b"").unwrap(), b"data");
    }
}

#[test]
fn what_the_format_cannot_keep_is_refused() {
    let file = encrypt_with(options(&with_passphrase(locks(), "old")), b"");
    let decryptor = decryptor(&file);
    assert_eq!(decryptor.rekey_keeping(&with_keys(0..63)).unwrap().slots().count(), 64);
    for (locks, cause) in [(with_keys(0..64), "at most 64"), (Locks::new(), "there is no key")] {
        assert!(decryptor.rekey_keeping(&locks).unwrap_err().to_string().contains(cause));
    }
}

#[test]
#[cfg(feature = "age")]
fn recipients_can_be_neither_kept_nor_added() {
    let (mut holder, mut recipients) = (Keyring::new(), Locks::new());
    holder.add_identity(crate::Identity::generate_classic().unwrap());
    recipients.add_keys_of(&mut holder).unwrap();
    let error = decryptor(&encrypt(b"")).rekey_keeping(&recipients).unwrap_err();
    assert!(error.to_string().contains("can't be mixed"));

    let header = Header::read(&encrypt_with(options(&recipients), b"")[..]).unwrap();
    let decryptor = Decryptor::new(&header, &mut holder, b"").unwrap();
    for locks in [locks(), recipients] {
        let error = decryptor.rekey_keeping(&locks).unwrap_err();
        assert!(error.to_string().contains("name again every recipient"));
    }
}

#[test]
fn a_hash_is_reused_only_if_it_has_opened_the_header_at_the_same_cost() {
    let old = encrypt_with(options(&with_passphrase(Locks::new(), "right")), b"");
    let header = Header::read(&old[..]).unwrap();
    let (mut right, mut wrong, mut locks) = (holding("right"), holding("wrong"), Locks::new());
    assert!(!locks.add_passphrase_of(&right, &header, cheap(1)).unwrap());
    assert!(decrypt_with(&old, &mut right, b"").is_ok());
    assert!(decrypt_with(&old, &mut wrong, b"").is_err());
    assert!(!locks.add_passphrase_of(&wrong, &header, cheap(1)).unwrap());
    assert!(!locks.add_passphrase_of(&right, &header, cheap(2)).unwrap());
    assert!(locks.add_passphrase_of(&right, &header, cheap(1)).unwrap());

    let new = encrypt_with(options(&locks), b"data");
    assert_eq!(new[51..79], old[51..79], "the cost and the salt are the same");
    assert_eq!(decrypt_with(&new, &mut holding("right"), b"").unwrap(), b"data");
}

#[test]
fn a_context_and_frames_survive_a_rekey() {
    for is_padded in [false, true] {
        let file = encrypt_with(options(&locks()).context(b"ctx").pad(is_padded), b"data");
        let old = Header::parse(&file).unwrap();
        let decryptor = Decryptor::new(&old, &mut keyring(), b"ctx").unwrap();
        let new = decryptor.rekey(&with_passphrase(Locks::new(), "new")).unwrap();
        assert!(new.is_for_same_file(&old));
        assert!(!new.is_for_same_file(&Header::parse(&encrypt(b"data")).unwrap()));

        let rekeyed = [new.as_bytes(), &file[H..]].concat();
        assert!(matches!(decrypt_with(&rekeyed, &mut keyring(), b"ctx"), Err(Error::WrongKey)));
        assert_eq!(decrypt_with(&rekeyed, &mut holding("new"), b"ctx").unwrap(), b"data");
    }
}
