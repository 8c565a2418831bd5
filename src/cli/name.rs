//! Showing file names, which can hold anything, so that they stay text and give away no secret.

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write};

const STDIN: &str = "stdin";

/// The name of an input or an output. It displays with its odd bytes escaped.
#[derive(Clone, Debug)]
pub struct Name(OsString);

impl Name {
    pub fn new(name: impl AsRef<OsStr>) -> Self {
        match name.as_ref().to_str() {
            Some(url) if is_url(url) => Self(without_secrets(url).into()),
            _ => Self(name.as_ref().to_owned()),
        }
    }

    /// Stands for stdin in messages.
    pub fn stdin() -> Self {
        Self::new(STDIN)
    }

    /// For a JSON string, which has its own escapes for everything but bytes that aren't UTF-8.
    pub fn for_json(&self) -> String {
        escape(self.0.as_encoded_bytes(), |_| false)
    }

    /// As one word of a shell command, for a hint that may be pasted.
    pub fn for_shell(&self) -> String {
        if self.0 == STDIN {
            return "FILE".into();
        }
        let bytes = self.0.as_encoded_bytes();
        let dot = if bytes.starts_with(b"-") { "./" } else { "" };
        match self.0.to_str().filter(|text| !text.contains(is_unprintable)) {
            Some(text) if text.chars().all(|c| c.is_alphanumeric() || "._-/:+,@".contains(c)) => {
                format!("{dot}{text}")
            }
            Some(text) => format!("'{dot}{}'", text.replace('\'', r"'\''")),
            None => format!("$'{dot}{}'", bytes.escape_ascii()),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(self.0.as_encoded_bytes(), is_unprintable))
    }
}

/// Makes one line of any text safe for a terminal.
pub fn escape_text(text: &str) -> String {
    escape(text.as_bytes(), is_unprintable)
}

/// Control characters, line separators, and the marks that reorder text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(bytes: &[u8], needs_escape: fn(char) -> bool) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            _ = match c {
                _ if !needs_escape(c) => text.write_char(c),
                ..='\x7f' => write!(text, "{}", (c as u8).escape_ascii()),
                _ => write!(text, "{}", c.escape_unicode()),
            };
        }
        _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    hide_keys(text)
}

/// A URL without its user, password, query or fragment, any of which may be a credential.
pub fn without_secrets(url: &str) -> String {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    match host.rsplit_once(':') {
        // That is no port, but a password with a `/`, `?` or `#` in it.
        Some((_, port)) if !port.ends_with(']') && port.parse::<u16>().is_err() => {
            format!("{scheme}://...")
        }
        _ => format!("{scheme}://{host}{path}"),
    }
}

pub fn is_url(text: &str) -> bool {
    let starts =
        |scheme: &str| text.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    starts("http://") || starts("https://")
}

/// Blanks any secret key, in case one was given where a name belongs.
fn hide_keys(mut text: String) -> String {
    for prefix in ["XTINK-KEY-1", "AGE-SECRET-KEY-1", "AGE-SECRET-KEY-PQ-1"] {
        for (at, _) in text.to_ascii_uppercase().rmatch_indices(prefix) {
            let start = at + prefix.len();
            let len = text[start..].bytes().take_while(u8::is_ascii_alphanumeric).count();
            // Anything this short is a file's name, or a message about the prefix.
            if len > 20 {
                text.replace_range(start..start + len, "...");
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_stay_text() {
        for (name, shown, quoted) in [
            ("café.txt", "café.txt", "café.txt"),
            ("-rf", "-rf", "./-rf"),
            ("it's $HOME", "it's $HOME", r"'it'\''s $HOME'"),
            ("a\n'\x1b[0m", r"a\n'\x1b[0m", r"$'a\n\'\x1b[0m'"),
            ("x\u{202e}y", r"x\u{202e}y", r"$'x\xe2\x80\xaey'"),
        ] {
            assert_eq!(Name::new(name).to_string(), shown);
            assert_eq!(Name::new(name).for_shell(), quoted);
            assert_eq!(Name::new(name).for_json(), name);
        }
    }
}
