//! The values of `--at`, `--since` and `--keep-within`.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::vault::{At, Id, Time, VersionId};

/// A version's number or ID, a date, a date and a time, an age, `yesterday` or `latest`.
///
/// A date or a time stands for the last instant that it covers, so that the time that
/// `list --versions` shows picks that version.
pub fn at(text: &str) -> Result<At, &'static str> {
    if let Ok(id) = text.parse() {
        return Ok(At::Id(id));
    }
    if let Ok(VersionId { id, .. }) = text.parse() {
        return Ok(At::Id(id));
    }
    if let Ok(number) = text.parse() {
        return Ok(At::Number(number));
    }
    if text.eq_ignore_ascii_case("latest") {
        return Ok(At::Newest);
    }
    let now = ZonedDateTime::now();
    let time = if text.eq_ignore_ascii_case("yesterday") {
        now.date().yesterday().ok().and_then(|day| last_second_of(&day.to_string()))
    } else if let Some(time) = text.parse().ok().or_else(|| last_second_of(text)) {
        Some(time)
    } else if !text.contains(':') && text.parse::<Span>().is_ok() {
        Some(now.saturating_sub(span(text)?).timestamp())
    } else {
        None
    };
    let time = time.ok_or(
        "expected a number, an ID, latest, yesterday, an age like 3d, a date like 2026-03-31, or \
         '2026-03-31 14:30'",
    )?;
    Ok(At::Time(Time { seconds: time.as_second(), nanoseconds: 999_999_999 }))
}

/// The last second of a day, a minute or a second in the local time zone.
fn last_second_of(text: &str) -> Option<Timestamp> {
    let start: DateTime = text.parse().ok()?;
    let rest = match text.matches(':').count() {
        0 if text.contains(['T', 't', ' ']) => return None,
        0 => Span::new().hours(23).minutes(59).seconds(59),
        1 => Span::new().seconds(59),
        _ => Span::new(),
    };
    TimeZone::system().to_timestamp(start.checked_add(rest).ok()?).ok()
}

/// A length of time, such as `30d`.
pub fn span(text: &str) -> Result<Span, &'static str> {
    // Some backup programs mean months by this, and minutes would remove nearly every version.
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit.eq_ignore_ascii_case("m")) {
        return Err("write mo for months, or min for minutes");
    }
    let span = text.parse().ok().filter(|span: &Span| !span.is_negative());
    span.ok_or("expected a length of time like 12h, 30d, 8w, 6mo or 1y")
}

pub fn id(text: &str) -> Result<Id, &'static str> {
    text.parse().or(Err("expected the 16 hex digits that `xtink inspect` shows"))
}
