#![no_main]

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use xtink::{OnDamage, Result, Source};
use xtink_fuzz::{Edit, edit, open, sample};

const FILLERS: [&str; 6] = ["\n", "\r\n", "\n    ", " ", "\n> ", "\n\u{a0}\t"];

fn decrypt(text: &[u8], plaintext: &mut Vec<u8>) -> Result<()> {
    open(Source::from_reader(text), OnDamage::Fail)?.copy_to(plaintext)
}

libfuzzer_sys::fuzz_target!(|input: (u8, u8, u8, bool, Vec<Edit>)| {
    let (choice, width, filler, is_utf16, edits) = input;
    let sample = sample(choice);
    let body = STANDARD.encode(sample.file);
    let text =
        format!("-----BEGIN XTINK ENCRYPTED FILE-----{body}-----END XTINK ENCRYPTED FILE-----");
    let lines: Vec<_> = text.as_bytes().chunks(usize::from(width) + 1).collect();
    let mut text = lines.join(FILLERS[usize::from(filler) % FILLERS.len()].as_bytes());
    if is_utf16 {
        let marked = format!("\u{feff}{}", str::from_utf8(&text).unwrap());
        text = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    let edited = edit(&text, &edits, &[&text]);

    let mut plaintext = Vec::new();
    match decrypt(&edited, &mut plaintext) {
        Ok(()) => assert_eq!(plaintext, sample.plaintext),
        Err(_) => assert!(edited != text && sample.plaintext.starts_with(&plaintext)),
    }
});
