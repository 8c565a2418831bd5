#![no_main]

use std::io::{Read, Write};

use xtink::layers::{Layers, Peeled};
use xtink::{Header, Result};
use xtink_fuzz::{Edit, Sample, edit, sample};

const FILLERS: [&str; 6] = ["\n", "\r\n", "\n    ", " ", "\n> ", "\n\u{a0}\t"];

fn decrypt(sample: &Sample, text: &[u8], plaintext: &mut Vec<u8>) -> Result<()> {
    let mut file = Peeled::from_reader(text)?;
    Header::read(&mut file)?;
    sample.decryptor.reader(file).read_to_end(plaintext).map(drop).map_err(xtink::Error::Read)
}

libfuzzer_sys::fuzz_target!(|input: (u8, u8, u8, bool, Vec<Edit>)| {
    let (choice, width, filler, is_utf16, edits) = input;
    let sample = sample(choice);
    let mut writer = Layers::default().with_armor(true).writer(Vec::new()).unwrap();
    writer.write_all(sample.file).unwrap();
    let mut text = writer.finish().unwrap();

    text.retain(|&byte| byte != b'\n');
    let lines: Vec<_> = text.chunks(usize::from(width) + 1).collect();
    let mut text = lines.join(FILLERS[usize::from(filler) % FILLERS.len()].as_bytes());
    if is_utf16 {
        let marked = format!("\u{feff}{}", str::from_utf8(&text).unwrap());
        text = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    let edited = edit(&text, &edits, &[&text]);

    let mut plaintext = Vec::new();
    match decrypt(sample, &edited, &mut plaintext) {
        Ok(()) => assert_eq!(plaintext, sample.plaintext),
        Err(_) => assert!(edited != text && sample.plaintext.starts_with(&plaintext)),
    }
});
