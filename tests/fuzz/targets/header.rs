#![no_main]

use xoodyak::{XoodyakCommon, XoodyakHash};
use xtink::{Header, OnDamage, Passphrase, RecordOpener};
use xtink_fuzz::{Edit, keyring, open};

const FILES: [&[u8]; 4] = [
    include_bytes!("../../vectors/files/several-slots.xtk"),
    include_bytes!("../../frozen/v1/passphrase.xtk"),
    include_bytes!("../../frozen/v1/classic.xtk"),
    include_bytes!("../../frozen/v1/post-quantum.xtk"),
];

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, &[u8])| {
    let (choice, edits, raw) = input;
    _ = Header::parse(raw);
    _ = open(raw, OnDamage::Zeros);

    let original = Header::parse(FILES[usize::from(choice) % FILES.len()]).unwrap();
    let mut bytes = xtink_fuzz::edit(original.as_bytes(), &edits, &[]);
    if bytes.len() >= 88 {
        // Repair the length of the slots, which is enough for recovery, and then the checksum.
        let slots = bytes.len() as u32 - 88;
        bytes[44..48].copy_from_slice(&slots.to_le_bytes());
        if let Ok(plaintext) = open(&bytes, OnDamage::Zeros) {
            assert!((1..=64).contains(&plaintext.header().slots().count()));
        }
        let (covered, checksum) = bytes.split_last_chunk_mut::<8>().unwrap();
        let mut hash = XoodyakHash::new();
        hash.absorb(b"xtink/1 checksum");
        hash.absorb(covered);
        hash.squeeze(checksum);
    }
    let Ok(header) = Header::parse(&bytes) else { return };
    assert_eq!(header.as_bytes(), bytes);

    let mut keyring = keyring();
    keyring.add_key_file(include_bytes!("../../frozen/v1/classic.key")).unwrap();
    keyring.add_key_file(include_bytes!("../../frozen/v1/post-quantum.key")).unwrap();
    keyring.set_passphrase(Passphrase::new("frozen café").unwrap());
    keyring.set_max_kdf_memory(64 << 10);
    assert_eq!(RecordOpener::new(&header, &mut keyring, b"").is_ok(), bytes == original.as_bytes());
});
