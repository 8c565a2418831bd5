//! Names, messages, sizes and dates, as they are written on a page.

use std::ffi::OsStr;
use std::time::SystemTime;

use askama::Template;
use askama::filters::HtmlSafe;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::name::printable;

/// A file's name. A Hebrew or Arabic one runs from right to left, with its extension after it.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% if text.is_ascii() %}{{ text }}{% else %}\
              {% let (stem, extension) = self.split() %}<bdi>{{ stem }}</bdi>{{ extension }}\
              {% endif %}"
)]
pub(super) struct Name {
    /// For where there can be no markup: in an attribute or the title.
    pub text: String,
}

impl HtmlSafe for Name {}

impl Name {
    pub(super) fn new(name: &OsStr) -> Self {
        Self { text: printable(name) }
    }

    fn split(&self) -> (&str, &str) {
        match self.text.rfind('.') {
            Some(dot) if self.text[dot..].is_ascii() => self.text.split_at(dot),
            _ => (&self.text, ""),
        }
    }
}

/// A message, in which backquotes surround commands.
#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for part in self.0.split('`') %}\
              {% if loop.index0 % 2 == 0 %}{{ part }}{% else %}<code>{{ part }}</code>{% endif %}\
              {% endfor %}"
)]
pub(super) struct Message(pub String);

impl HtmlSafe for Message {}

/// A box that says what is wrong, with each of the causes under it. With no causes it is left out.
#[derive(Template)]
#[template(path = "notice.html")]
pub(super) struct Notice {
    heading: &'static str,
    causes: Vec<Message>,
    /// How many more causes there are.
    unlisted: usize,
}

impl HtmlSafe for Notice {}

impl Notice {
    const MAX_CAUSES: usize = 5;

    pub(super) fn new(heading: &'static str, causes: Vec<String>) -> Self {
        Self {
            heading,
            unlisted: causes.len().saturating_sub(Self::MAX_CAUSES),
            causes: causes.into_iter().take(Self::MAX_CAUSES).map(Message).collect(),
        }
    }
}

/// A link, and the name of the file or folder that it leads to.
pub(super) struct Link {
    pub url: String,
    pub name: Name,
}

pub(super) fn size(bytes: u64) -> String {
    if bytes < 1024 {
        return format!("{bytes} B");
    }
    let mut number = bytes as f64 / 1024.0;
    let mut unit = 0;
    // Anything more would be rounded to 1024.0.
    while number >= 1023.95 {
        number /= 1024.0;
        unit += 1;
    }
    format!("{number:.1} {}", ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit])
}

pub(super) fn date(time: SystemTime, zone: &TimeZone) -> String {
    match Timestamp::try_from(time) {
        Ok(time) => zone.to_datetime(time).strftime("%F %R").to_string(),
        Err(_) => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_never_reach_1024() {
        let sizes = [1023, 1024, 1_048_500, 1_048_570, u64::MAX].map(size);
        assert_eq!(sizes, ["1023 B", "1.0 KiB", "1023.9 KiB", "1.0 MiB", "16.0 EiB"]);
    }

    #[test]
    fn an_extension_stays_at_the_end_of_any_name() {
        let html = |name: &str| Name::new(name.as_ref()).to_string();
        assert_eq!(html("פרק 2.mp4"), "<bdi>פרק 2</bdi>.mp4");
        assert_eq!(html("a\u{202e}gpj.<exe"), "<bdi>a\u{fffd}gpj</bdi>.&#60;exe");
    }
}
