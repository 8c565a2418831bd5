//! Finding the Base64 symbols in armored text, which may arrive in pieces of any size.

use super::{END, OPENING, is_filler};

/// The BEGIN line without its spaces.
const WHOLE_OPENING: &str = "-----BEGINXTINKENCRYPTEDFILE-----";
/// As much of the END line as tells it from any other, without filler.
const CLOSING: &str = "-----ENDXTINK";

/// What is wrong with some armor.
#[derive(Clone, Copy, Debug)]
pub(super) struct ArmorError {
    pub line: Option<u64>,
    pub cause: &'static str,
}

/// The part of the text that the parser is in.
#[derive(Clone, Copy)]
enum Section {
    Before,
    Body,
    Padding,
    /// In the END line, of which this much remains.
    End(&'static str),
    After,
}

/// Takes the Base64 out of armor. Line breaks mean nothing, so a line may have any length.
pub(super) struct Parser {
    section: Section,
    line: u64,
    /// The latest characters before the body or after the END line, in upper case.
    recent: [u8; WHOLE_OPENING.len()],
    /// How many such characters there have been, counting those of the BEGIN line.
    outside: u64,
}

impl Parser {
    pub(super) fn new() -> Self {
        Self { section: Section::Before, line: 1, recent: [0; _], outside: 0 }
    }

    /// Whether anything but filler has come before the BEGIN line or after the END line.
    pub(super) fn has_other_text(&self) -> bool {
        self.outside > WHOLE_OPENING.len() as u64
    }

    /// Appends the symbols in `text` to `symbols`, as far as the first fault. Padding is left out.
    pub(super) fn parse(
        &mut self,
        mut text: &str,
        symbols: &mut Vec<u8>,
    ) -> Result<(), ArmorError> {
        loop {
            if let Section::Body = self.section {
                let (run, rest) = text.split_at(leading_symbols(text.as_bytes()));
                symbols.extend_from_slice(run.as_bytes());
                text = rest;
            }
            let mut characters = text.chars();
            let Some(character) = characters.next() else { return Ok(()) };
            text = characters.as_str();
            if character == '\n' {
                self.line += 1;
            } else if !is_filler(character) {
                let section = self.section_after(character);
                self.section =
                    section.map_err(|cause| ArmorError { line: Some(self.line), cause })?;
            }
        }
    }

    /// Whether the END line has begun, so that no more symbols can come.
    pub(super) fn is_past_body(&self) -> bool {
        matches!(self.section, Section::End(_) | Section::After)
    }

    /// Checks that the text may end here.
    pub(super) fn finish(&self) -> Result<(), ArmorError> {
        match self.section {
            Section::After => Ok(()),
            _ => Err(ArmorError {
                line: None,
                cause: "it is truncated before the end of its END line",
            }),
        }
    }

    /// The section after a character that is neither filler nor a symbol of the body.
    fn section_after(&mut self, character: char) -> Result<Section, &'static str> {
        match (self.section, character) {
            (Section::Before | Section::After, _) => self.section_after_text(character),
            (Section::Body | Section::Padding, '=') => Ok(Section::Padding),
            (Section::Body | Section::Padding, '-') => Ok(Section::End(&END[1..])),
            (Section::Body, _) => Err("it has a character that is not Base64"),
            (Section::Padding, _) => Err("its Base64 goes on after an `=`"),
            (Section::End(line), _) => {
                match line.trim_start().strip_prefix(character.to_ascii_uppercase()) {
                    Some("") => Ok(Section::After),
                    Some(rest) => Ok(Section::End(rest)),
                    None => Err("a `-` starts something other than its END line"),
                }
            }
        }
    }

    /// Passes over the text round the armor, unless it shows a second file. Armor that has lost its
    /// BEGIN line still has its END line, and a binary file has a control character as its version.
    fn section_after_text(&mut self, character: char) -> Result<Section, &'static str> {
        self.outside += 1;
        self.recent.rotate_left(1);
        self.recent[WHOLE_OPENING.len() - 1] =
            u8::try_from(character.to_ascii_uppercase()).unwrap_or(u8::MAX);
        let ends = |line: &str| self.recent.ends_with(line.as_bytes());
        match self.section {
            Section::Before if ends(WHOLE_OPENING) => Ok(Section::Body),
            Section::Before if ends(CLOSING) || character.is_control() => {
                Err("its BEGIN line is wrong or missing")
            }
            Section::After if ends(OPENING) || ends(CLOSING) => {
                Err("a second armored file follows the first; save each by itself")
            }
            Section::After if character.is_control() => {
                Err("something that is not text follows its END line")
            }
            section => Ok(section),
        }
    }
}

/// How many Base64 symbols `text` starts with.
fn leading_symbols(text: &[u8]) -> usize {
    // A letter, `/` or a digit (which are neighbours in ASCII), or `+`.
    let is_symbol = |&byte: &u8| {
        ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') < 11) | (byte == b'+')
    };
    // With no branch inside a block, the compiler tests all of its bytes in a few instructions.
    let blocks = text.as_chunks::<16>().0.iter();
    let whole = blocks.take_while(|block| block.iter().fold(true, |all, b| all & is_symbol(b)));
    let len = 16 * whole.count();
    len + text[len..].iter().take_while(|byte| is_symbol(byte)).count()
}
