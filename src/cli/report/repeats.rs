//! Keeping thousands of like failures from burying the one that differs.

use std::collections::HashMap;

use super::console::{Console, say};
use super::problem::{Problem, Status};

/// How many problems of one kind are shown.
const SHOWN: u64 = 5;

/// Shows the first few problems of each kind, and counts the rest.
#[derive(Default)]
pub struct Repeats(HashMap<String, u64>);

impl Repeats {
    pub fn report(&mut self, problem: &Problem, console: &Console) {
        // Which files are damaged is the very thing that the user needs to know.
        if problem.exit_status() == Status::BadFile {
            return console.report(problem);
        }
        // A message starts with a file's name and ends with the cause.
        let message = problem.to_string();
        let cause = message.rsplit(": ").next().unwrap_or_default();
        let count = self.0.entry(cause.into()).or_default();
        *count += 1;
        if *count <= SHOWN { console.report(problem) } else { console.count(problem) }
    }

    /// Says how many were not shown, if any.
    pub fn finish(&self) {
        let hidden: u64 = self.0.values().map(|count| count.saturating_sub(SHOWN)).sum();
        if hidden > 0 {
            say(format_args!("xtink: {hidden} more failed in the same ways"));
        }
    }
}
