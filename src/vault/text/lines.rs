//! Lines of fields with tabs between them.

use std::fmt;
use std::io::{BufRead, Read};
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::Error;
use crate::vault::version::{MAX_ITEMS, TOO_MANY};

/// Room for two of the longest names, with every byte escaped.
pub const MAX_LINE: u64 = 256 << 10;

/// There may be a pack and several runs for each item.
const MAX_LINES: u64 = 10 * MAX_ITEMS as u64;

pub const WRONG_LINE: &str = "it is not the line that belongs there";
pub const BAD_FIELD: &str = "a field is missing or is not well formed";

pub struct Lines<R> {
    input: R,
    line: Vec<u8>,
    pub number: u64,
    /// The bytes of all the lines so far.
    pub len: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, len: 0 }
    }

    /// Has `take` parse each line as far as `end`, after which there must be nothing.
    pub fn body(
        &mut self,
        mut take: impl FnMut(&[u8], &mut Fields) -> Result<(), &'static str>,
    ) -> Result<(), Error> {
        let mut has_ended = false;
        while !has_ended {
            self.next(|kind, fields| {
                has_ended = kind == b"end";
                if has_ended { Ok(()) } else { take(kind, fields) }
            })?;
        }
        match self.input.fill_buf().map_err(Error::Read)? {
            [] => Ok(()),
            _ => Err(Error::Malformed("there is more after its end", self.number + 1)),
        }
    }

    pub fn expect<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&mut Fields) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        self.next(|kind, fields| {
            if kind != expected.as_bytes() {
                return Err(WRONG_LINE);
            }
            parse(fields)
        })
    }

    /// Has `parse` take the first field of the next line, and all the others.
    pub fn next<T>(
        &mut self,
        parse: impl FnOnce(&[u8], &mut Fields) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        self.line.clear();
        self.number += 1;
        let mut input = self.input.by_ref().take(MAX_LINE);
        input.read_until(b'\n', &mut self.line).map_err(Error::Read)?;
        self.len += self.line.len() as u64;
        let parse_line = || {
            if self.number > MAX_LINES {
                return Err(TOO_MANY);
            }
            let line = self.line.strip_suffix(b"\n").ok_or("it is cut short or too long")?;
            let mut fields = Fields { rest: Some(line) };
            let value = parse(fields.bytes()?, &mut fields)?;
            if fields.rest.is_some() {
                return Err("it has too many fields");
            }
            Ok(value)
        };
        parse_line().map_err(|cause| Error::Malformed(cause, self.number))
    }
}

/// The fields of one line.
pub struct Fields<'a> {
    /// `None` after the last field.
    pub rest: Option<&'a [u8]>,
}

impl<'a> Fields<'a> {
    pub fn bytes(&mut self) -> Result<&'a [u8], &'static str> {
        let rest = self.rest.take().ok_or(BAD_FIELD)?;
        let Some(tab) = memchr::memchr(b'\t', rest) else { return Ok(rest) };
        self.rest = Some(&rest[tab + 1..]);
        Ok(&rest[..tab])
    }

    fn str(&mut self) -> Result<&'a str, &'static str> {
        str::from_utf8(self.bytes()?).or(Err(BAD_FIELD))
    }

    pub fn value<T: FromStr>(&mut self) -> Result<T, &'static str> {
        self.str()?.parse().or(Err(BAD_FIELD))
    }

    pub fn mode(&mut self) -> Result<u32, &'static str> {
        match u32::from_str_radix(self.str()?, 8) {
            Ok(mode) if mode <= 0o7777 => Ok(mode),
            _ => Err(BAD_FIELD),
        }
    }

    pub fn base64(&mut self) -> Result<[u8; 32], &'static str> {
        let mut bytes = [0; 32];
        match BASE64.decode_slice(self.bytes()?, &mut bytes) {
            Ok(32) => Ok(bytes),
            _ => Err(BAD_FIELD),
        }
    }

    /// The bytes that were [`Escaped`].
    pub fn text(&mut self) -> Result<Vec<u8>, &'static str> {
        let mut parts = self.bytes()?.split(|&byte| byte == b'\\');
        let mut text = parts.next().unwrap_or_default().to_vec();
        let digit = |byte: &u8| char::from(*byte).to_digit(16).ok_or(BAD_FIELD);
        for part in parts {
            let [b'x', high, low, rest @ ..] = part else { return Err(BAD_FIELD) };
            text.push((digit(high)? << 4 | digit(low)?) as u8);
            text.extend_from_slice(rest);
        }
        Ok(text)
    }
}

/// Bytes as a field: `\xNN` stands for a backslash, a control character or a byte that isn't UTF-8.
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_special = |byte: u8| byte.is_ascii_control() || byte == b'\\';
        for chunk in self.0.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some(at) = rest.bytes().position(is_special) {
                write!(f, "{}\\x{:02x}", &rest[..at], rest.as_bytes()[at])?;
                rest = &rest[at + 1..];
            }
            f.write_str(rest)?;
            for byte in chunk.invalid() {
                write!(f, "\\x{byte:02x}")?;
            }
        }
        Ok(())
    }
}
