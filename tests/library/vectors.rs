//! The container's vectors, on the back end in use. Unlike the command's tests, these also run
//! under an emulator.

use std::fs;

use xtink::{ErrorKind, Keyring, Passphrase};

use crate::support::*;

#[test]
fn every_file_vector_has_its_outcome() {
    // The default cost is slow under emulation, and the command's tests cover it.
    let rows = vector_rows("files.json").into_iter();
    for row in rows.filter(|row| row["file"] != "passphrase-default-cost.xtk") {
        let mut keyring = Keyring::new();
        match row["passphrase"].as_str() {
            Some(text) => keyring.set_passphrase(Passphrase::new(text).unwrap()),
            None => keyring.add_key_file(&fs::read(fixture("vectors/test.key")).unwrap()).unwrap(),
        }
        let file = fs::read(fixture("vectors/files").join(row["file"].as_str().unwrap())).unwrap();
        let context = row["context"].as_str().unwrap_or_default().as_bytes();
        let expected = match row["outcome"].as_str().unwrap() {
            "ok" => Ok(pattern(row["length"].as_u64().unwrap() as usize)),
            "over-limit" => Err(ErrorKind::Failed),
            "wrong-key" => Err(ErrorKind::WrongKey),
            _ => Err(ErrorKind::BadFile),
        };
        assert!(
            decrypt_with(&file, &mut keyring, context).map_err(|e| e.kind()) == expected,
            "{row}"
        );
    }
}
