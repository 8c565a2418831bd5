//! Text round a file, so that it can be pasted into a message. No keys are involved.
//!
//! Armor is a BEGIN line, the file in Base64, and an END line. It has no checksum, because every
//! byte of the file inside is already authenticated.

mod parser;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

use std::io::Read;

use base64::Engine;
use base64::engine::GeneralPurposeConfig;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
pub(crate) use reader::Reader;
pub(crate) use writer::Writer;

const BEGIN: &str = "-----BEGIN XTINK ENCRYPTED FILE-----";
const END: &str = "-----END XTINK ENCRYPTED FILE-----";
/// As much of the BEGIN line as tells it from any other, without filler.
const OPENING: &str = "-----BEGINXTINK";

/// The quickest Base64 that this CPU has.
fn base64(config: GeneralPurposeConfig) -> impl Engine {
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
    return base64::engine::Simd::standard(config);
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_feature = "neon")
    )))]
    return base64::engine::GeneralPurpose::new(&base64::alphabet::STANDARD, config);
}

/// Whether a file that starts with these bytes is text with a BEGIN line in it.
///
/// The line need be neither first nor whole. [`Reader`] refuses a broken one, but it can say why,
/// where the reader of a header could only say that this is not an xtink file.
pub(crate) fn looks_like_armor(start: &[u8]) -> bool {
    visible_text(start).contains(OPENING)
}

/// Fails if text that doesn't [look like armor](looks_like_armor) has the words of the BEGIN line.
pub(crate) fn check_hyphens(start: &[u8]) -> crate::Result<()> {
    if !visible_text(start).contains("BEGINXTINKENCRYPTEDFILE") {
        return Ok(());
    }
    let cause = "its BEGIN and END lines need five plain hyphens (-----) at each end; a word \
                 processor or a chat may have turned them into dashes";
    Err(crate::Error::DamagedArmor { line: None, cause })
}

/// Whether the BEGIN line comes first, unlike in a log or a letter that merely has armor in it.
#[cfg(feature = "fs")]
pub(crate) fn starts_with_armor(start: &[u8]) -> bool {
    visible_text(start).starts_with(OPENING)
}

/// The text in upper case and without filler, as far as the first sign that it isn't text.
fn visible_text(start: &[u8]) -> String {
    // A slice can't fail. But the decoder may cut its last character short if a read is tiny, so
    // the result is not trusted to be UTF-8.
    let mut text = Vec::new();
    _ = characters(start).read_to_end(&mut text);
    String::from_utf8_lossy(&text)
        .chars()
        .filter(|&character| !is_filler(character))
        .take_while(|&character| !character.is_control())
        .map(|character| character.to_ascii_uppercase())
        .collect()
}

/// Reads text as valid UTF-8. A read into four bytes or more never splits a character.
fn characters<R: Read>(text: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build_with_buffer(text, vec![0; reader::CHUNK])
        .expect("a chunk has room for a character")
}

/// Whether a character means nothing wherever it stands: white space, the invisible marks that
/// copying and pasting leave, the `>` that quotes a mail, and the backticks round code in a chat.
fn is_filler(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\x1a' | '>' | '`')
}
