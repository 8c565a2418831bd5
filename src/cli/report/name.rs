//! Showing file names, which can hold anything, so that they stay text and give away no secret.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;

use super::escape::escape;
use super::url::{is_url, other_scheme, without_secrets};
use crate::name::is_unprintable;
use crate::store::is_in_store;

/// The name of an input or an output. It displays with its odd bytes escaped.
#[derive(Clone, Debug)]
pub struct Name {
    text: OsString,
    /// What a hint shows in its place, if the text wouldn't work as an argument.
    placeholder: Option<&'static str>,
}

impl Name {
    pub fn new(name: impl AsRef<OsStr>) -> Self {
        match name.as_ref().to_str() {
            Some(url) if is_url(url) || other_scheme(url).is_some() => {
                let shown = without_secrets(url);
                let placeholder = if shown == url { None } else { Some("URL") };
                Self { text: shown.into(), placeholder }
            }
            _ => Self { text: name.as_ref().to_owned(), placeholder: None },
        }
    }

    /// Stands for stdin in messages.
    pub fn stdin() -> Self {
        Self { text: "stdin".into(), placeholder: Some("FILE") }
    }

    pub fn stdout() -> Self {
        Self { text: "stdout".into(), placeholder: Some("-") }
    }

    /// The name as a library error holds it.
    pub fn as_path(&self) -> &Path {
        self.text.as_ref()
    }

    /// For a JSON string, which has its own escapes for everything but bytes that aren't UTF-8.
    pub fn for_json(&self) -> String {
        escape(self.text.as_encoded_bytes(), |_| false)
    }

    /// The command that mends it from its parity. A URL can't be mended in place.
    pub fn repair_command(&self) -> String {
        let output = if self.text.to_str().is_some_and(is_url) || is_in_store(self.as_path()) {
            " -o OUT"
        } else {
            ""
        };
        format!("xtink repair {}{output}", self.for_shell())
    }

    /// As one word of a shell command, for a hint that may be pasted.
    pub fn for_shell(&self) -> String {
        if let Some(placeholder) = self.placeholder {
            return placeholder.into();
        }
        let bytes = self.text.as_encoded_bytes();
        let dot = if bytes.starts_with(b"-") { "./" } else { "" };
        let printable = self.text.to_str().filter(|text| !text.contains(is_unprintable));
        if cfg!(windows) {
            // No kind of quotes protects every sign from both cmd and PowerShell.
            return match printable.map(|text| text.trim_end_matches('\\')) {
                Some(text) if has_only(text, r"._-/:+\") => format!("{dot}{text}"),
                Some(text) if has_only(text, r"._-/:+\ ,@()[]'&#=~") => format!("\"{dot}{text}\""),
                _ => "FILE".into(),
            };
        }
        match printable {
            Some(text) if has_only(text, "._-/:+,@") => format!("{dot}{text}"),
            Some(text) => format!("'{dot}{}'", text.replace('\'', r"'\''")),
            None => format!("$'{dot}{}'", bytes.escape_ascii()),
        }
    }
}

/// Whether the text is nothing but letters, digits and these signs.
fn has_only(text: &str, signs: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(self.text.as_encoded_bytes(), is_unprintable))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(windows)]
    fn odd_names_stay_text_in_both_shells() {
        let names = [r"C:\a.xtk", r"my films\", "$(a)", "%PATH%"];
        let quoted = names.map(|name| Name::new(name).for_shell());
        assert_eq!(quoted, [r"C:\a.xtk", r#""my films""#, "FILE", "FILE"]);
    }

    #[test]
    #[cfg(unix)]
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

    #[test]
    fn a_hint_never_offers_a_url_that_has_lost_its_signature() {
        assert_eq!(Name::new("https://example.com/a?sig=1").for_shell(), "URL");
        assert_eq!(Name::new("https://example.com/a").for_shell(), "https://example.com/a");
    }
}
