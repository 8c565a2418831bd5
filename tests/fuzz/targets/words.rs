#![no_main]
#![allow(dead_code, unexpected_cfgs)]

#[path = "../../../src/keys/words.rs"]
mod words;

use xtink::Result;

/// Only `generate` needs this, and it isn't fuzzed.
mod crypto {
    pub fn random<const N: usize>() -> crate::Result<[u8; N]> {
        unreachable!()
    }
}

libfuzzer_sys::fuzz_target!(|parts: Vec<(u16, &str)>| {
    // Real words save the fuzzer from having to find seven.
    let mut typed = String::new();
    for (number, text) in parts {
        let word = mnemonic::MN_WORDS.get(usize::from(number)).copied().unwrap_or_default();
        typed.extend([str::from_utf8(word).unwrap(), text]);
    }
    let Some(passphrase) = words::tidy(&typed) else { return };
    let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphabetic(), "").to_lowercase();
    assert_eq!(letters(&passphrase), letters(&typed));
    assert_eq!(passphrase.split('-').count(), 7);
    assert_eq!(words::tidy(&passphrase), Some(passphrase));
});
