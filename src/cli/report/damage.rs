//! Damage to a file, for people and as JSON.

use serde_json::{Value, json};

use crate::{Damage, Report};

/// Like `segments 3-5 (bytes 196608-393215)`.
pub fn describe(damage: &Damage) -> String {
    let first = damage.segments.start();
    let last = damage.segments.end();
    let segments =
        if first == last { format!("segment {first}") } else { format!("segments {first}-{last}") };
    match damage.length {
        0 => format!("{segments} (at byte {})", damage.offset),
        length => format!("{segments} (bytes {}-{})", damage.offset, damage.offset + length - 1),
    }
}

pub fn to_json(report: &Report) -> Value {
    let run = |damage: &Damage| {
        json!({
            "first_segment": damage.segments.start(),
            "last_segment": damage.segments.end(),
            "offset": damage.offset,
            "length": damage.length,
        })
    };
    let damaged: Vec<_> = report.damaged.iter().map(run).collect();
    json!({ "ok": report.is_ok(), "truncated": report.truncated, "damaged": damaged })
}
