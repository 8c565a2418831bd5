#![no_main]

use xtink::{Encryptor, Keyring, Locks, Passphrase};
use xtink_fuzz::{Edit, edit};

const FILES: [&[u8]; 4] = [
    b"",
    include_bytes!("../../frozen/v1/secret.key"),
    include_bytes!("../../frozen/v1/classic.key"),
    include_bytes!("../../frozen/v1/post-quantum.key"),
];

libfuzzer_sys::fuzz_target!(|input: (u8, bool, Vec<Edit>)| {
    let mut file = edit(FILES[usize::from(input.0) % FILES.len()], &input.2, &[]);
    if input.1 {
        file = [0xff, 0xfe].into_iter().chain(file.into_iter().flat_map(|b| [b, 0])).collect();
    }
    _ = Keyring::new().add_key_file(&file);
    _ = Passphrase::from_file(&file).map(|passphrase| passphrase.has_outer_spaces());

    // What is accepted must work.
    for add in [Locks::add_key_file, Locks::add_recipients_file] {
        let mut locks = Locks::new();
        if add(&mut locks, &file).is_ok() {
            Encryptor::new(&locks).writer(Vec::new()).unwrap().finish().unwrap();
        }
    }
});
