//! Damage reports, for people and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};
use xtink::{Damage, Report};

use crate::name::is_unprintable;
use crate::output;
use crate::problem::Problem;

/// Like `segments 3-5 (bytes 196608-393215)`.
pub fn describe(damage: &Damage) -> String {
    let segments = match (damage.segments.start(), damage.segments.end()) {
        (first, last) if first == last => format!("segment {first}"),
        (first, last) => format!("segments {first}-{last}"),
    };
    match damage.length {
        0 => format!("{segments} (at byte {})", damage.offset),
        length => format!("{segments} (bytes {}-{})", damage.offset, damage.offset + length - 1),
    }
}

pub fn to_json(file: String, report: &Report) -> Value {
    let run = |damage: &Damage| {
        json!({
            "first_segment": damage.segments.start(),
            "last_segment": damage.segments.end(),
            "offset": damage.offset,
            "length": damage.length,
        })
    };
    let damaged: Vec<_> = report.damaged.iter().map(run).collect();
    json!({ "file": file, "ok": report.is_ok(), "truncated": report.truncated, "damaged": damaged })
}

/// The line for a file that couldn't be checked at all.
pub fn failure_to_json(file: String, error: &anyhow::Error) -> Value {
    let error = format!("{error:#}");
    json!({ "file": file, "ok": false, "truncated": false, "damaged": [], "error": error })
}

/// Prints one line of JSON, escaping also what only a terminal would mind.
pub fn print_json(value: &Value) -> Result<(), Problem> {
    let mut line = String::new();
    for c in value.to_string().chars() {
        _ = if is_unprintable(c) {
            write!(line, "\\u{:04x}", c as u32)
        } else {
            line.write_char(c)
        };
    }
    output::print(line + "\n")
}
