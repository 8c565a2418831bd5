//! Reports for scripts: one object a line.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::problem::Problem;
use crate::name::is_unprintable;

static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

/// The keys that a command's objects have even when their file has failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// None but `file` and `error`.
    Description,
    /// Also `ok` and `status`.
    Outcome,
    /// Also `ok`, `truncated` and `damaged`.
    Damage,
}

impl Shape {
    /// The object for a file that has failed.
    pub fn failure(self, file: String, problem: &Problem) -> Value {
        let mut object = match self {
            Self::Description => json!({}),
            Self::Outcome => json!({ "ok": false, "status": problem.status as u8 }),
            Self::Damage => json!({ "ok": false, "truncated": false, "damaged": [] }),
        };
        object["file"] = file.into();
        object["error"] = problem.to_string().into();
        object
    }
}

/// Prints one line of JSON. Characters that JSON allows, but that could steer a terminal, are
/// escaped too.
pub fn print(value: &Value) -> Result<(), Problem> {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if is_unprintable(c) {
            _ = write!(line, "\\u{:04x}", c as u32);
        } else {
            line.push(c);
        }
    }
    HAS_PRINTED.store(true, Ordering::Relaxed);
    super::console::print(line + "\n")
}

pub fn has_printed() -> bool {
    HAS_PRINTED.load(Ordering::Relaxed)
}
