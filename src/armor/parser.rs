//! Finding the Base64 symbols in armored text, which may arrive in pieces of any size.

use super::{BEGIN, END, is_filler};

/// What is wrong with some armor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub line: Option<u64>,
    pub cause: &'static str,
}

/// Where the parser is. The texts are what remains of a line that is being matched.
#[derive(Clone, Copy)]
enum Place {
    Begin(&'static str),
    Body,
    Padding,
    End(&'static str),
    /// After the END line. Matching a BEGIN line here serves only to name the fault.
    After(&'static str),
}

/// Nothing here depends on where lines break, so a line may have any length.
pub(super) struct Parser {
    place: Place,
    line: u64,
}

impl Parser {
    pub(super) fn new() -> Self {
        Self { place: Place::Begin(BEGIN), line: 1 }
    }

    /// Appends the symbols in `text` to `symbols`, as far as the first fault. Padding is left out.
    pub(super) fn parse(&mut self, mut text: &str, symbols: &mut Vec<u8>) -> Result<(), Fault> {
        loop {
            if let Place::Body = self.place {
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
                let at_this_line = |cause| Fault { line: Some(self.line), cause };
                self.place = self.place.after(character).map_err(at_this_line)?;
            }
        }
    }

    /// Whether the END line has begun, so that no more symbols can come.
    pub(super) fn is_past_body(&self) -> bool {
        matches!(self.place, Place::End(_) | Place::After(_))
    }

    /// Checks that the text may end here.
    pub(super) fn finish(&self) -> Result<(), Fault> {
        match self.place {
            Place::After(BEGIN) => Ok(()),
            Place::After(_) => Err(Fault { line: Some(self.line), cause: TEXT_AFTER }),
            _ => Err(Fault { line: None, cause: "it is truncated before the end of its END line" }),
        }
    }
}

// Ignoring the text round the armor would hide a second file that has lost its BEGIN line, and
// would lose that text when the input is removed or rewritten.
const TEXT_BEFORE: &str = "its BEGIN line is wrong, or other text comes before it";
const TEXT_AFTER: &str = "other text follows its END line";

impl Place {
    /// The place after a character that is neither filler nor a symbol of the body.
    fn after(self, character: char) -> Result<Self, &'static str> {
        match (self, character) {
            (Self::Begin(line), _) => match strip(line, character).ok_or(TEXT_BEFORE)? {
                "" => Ok(Self::Body),
                rest => Ok(Self::Begin(rest)),
            },
            (Self::Body | Self::Padding, '=') => Ok(Self::Padding),
            (Self::Body | Self::Padding, '-') => Self::End(END).after(character),
            (Self::Body, _) => Err("it has a character that is not Base64"),
            (Self::Padding, _) => Err("its Base64 goes on after an `=`"),
            (Self::End(line), _) => match strip(line, character) {
                Some("") => Ok(Self::After(BEGIN)),
                Some(rest) => Ok(Self::End(rest)),
                None => Err("a `-` starts something other than its END line"),
            },
            (Self::After(line), _) => match strip(line, character).ok_or(TEXT_AFTER)? {
                "" => Err("a second armored file follows the first; save each by itself"),
                rest => Ok(Self::After(rest)),
            },
        }
    }
}

/// The rest of a BEGIN or END line, if `character` is the next one that is not a space.
fn strip(line: &'static str, character: char) -> Option<&'static str> {
    line.trim_start().strip_prefix(character.to_ascii_uppercase())
}

/// How many Base64 symbols `text` starts with.
fn leading_symbols(text: &[u8]) -> usize {
    let is_symbol = |&byte: &u8| {
        ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') < 11) | (byte == b'+')
    };
    // With no branch inside a block, the compiler tests all of its bytes in a few instructions.
    let blocks = text.as_chunks::<16>().0.iter();
    let whole = blocks.take_while(|block| block.iter().fold(true, |all, b| all & is_symbol(b)));
    let len = 16 * whole.count();
    len + text[len..].iter().take_while(|byte| is_symbol(byte)).count()
}
