//! Values as they are written on a page. Users' text reaches one only through these.

use std::ffi::OsStr;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::http::server::names::printable;

/// Text for an element, or for an attribute in double quotes.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A name where there can be no markup: in an attribute or the title.
pub(super) fn label(name: &OsStr) -> String {
    // These would draw the rest of the name backwards, which is a way to disguise its extension.
    let sets_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    escape(&printable(name).replace(sets_direction, "\u{fffd}"))
}

/// A name in an element. A Hebrew or Arabic one runs from right to left, with its extension after it.
pub(super) fn name(name: &OsStr) -> String {
    let label = label(name);
    if label.is_ascii() {
        return label;
    }
    let dot = label.rfind('.').filter(|&dot| label[dot..].is_ascii());
    let (stem, extension) = label.split_at(dot.unwrap_or(label.len()));
    format!("<bdi>{stem}</bdi>{extension}")
}

/// A message, in which backquotes surround commands.
pub(super) fn message(text: &str) -> String {
    let part = |(index, part)| match index % 2 {
        0 => escape(part),
        _ => format!("<code>{}</code>", escape(part)),
    };
    text.split('`').enumerate().map(part).collect()
}

pub(super) fn size(bytes: u64) -> String {
    if bytes < 1024 {
        return format!("{bytes} B");
    }
    let (mut number, mut prefixes) = (bytes as f64 / 1024.0, "KMGTPE");
    // Anything more would be rounded to 1024.0.
    while number >= 1023.95 {
        (number, prefixes) = (number / 1024.0, &prefixes[1..]);
    }
    format!("{number:.1} {}iB", &prefixes[..1])
}

pub(super) fn date(time: SystemTime, zone: &TimeZone) -> String {
    let local = Timestamp::try_from(time).map(|time| zone.to_datetime(time));
    local.map(|local| local.strftime("%F %R").to_string()).unwrap_or_default()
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
        assert_eq!(name("פרק 2.mp4".as_ref()), "<bdi>פרק 2</bdi>.mp4");
        assert_eq!(name("a\u{202e}gpj.<exe".as_ref()), "<bdi>a\u{fffd}gpj</bdi>.&lt;exe");
    }
}
