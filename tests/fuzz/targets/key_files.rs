#![no_main]

use xtink::{Keyring, Locks, Passphrase};
use xtink_fuzz::{Edit, edit};

const FILES: [&[u8]; 10] = [
    b"",
    include_bytes!("../../frozen/v1/secret.key"),
    include_bytes!("../../frozen/v1/classic.key"),
    include_bytes!("../../frozen/v1/post-quantum.key"),
    include_bytes!("../../frozen/ssh/ed25519"),
    include_bytes!("../../frozen/ssh/ed25519-protected"),
    include_bytes!("../../frozen/ssh/rsa"),
    include_bytes!("../../frozen/ssh/rsa-pem"),
    include_bytes!("../../frozen/ssh/ed25519.pub"),
    include_bytes!("../../frozen/ssh/rsa.pub"),
];

libfuzzer_sys::fuzz_target!(|input: (u8, bool, Vec<Edit>)| {
    let mut file = edit(FILES[usize::from(input.0) % FILES.len()], &input.2, &[]);
    if input.1 {
        file = [0xff, 0xfe].into_iter().chain(file.into_iter().flat_map(|b| [b, 0])).collect();
    }
    let mut keyring = Keyring::new();
    _ = keyring.add_key_file(&file).and_then(|()| keyring.public_keys());
    _ = Passphrase::from_file_for_locking(&file);
    _ = Passphrase::from_file(&file).map(|passphrase| passphrase.has_outer_spaces());

    // What is accepted must work.
    for add in [Locks::add_key_file, Locks::add_recipients_file] {
        let mut locks = Locks::new();
        if add(&mut locks, &file).is_ok() {
            xtink::encrypt(&locks, b"").unwrap();
        }
    }
});
