//! Reporting on files in the order of the inputs, whichever finishes first, and counting them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::outcome::Outcome;
use crate::cli::input::Location;
use crate::cli::plan::{Plan, Skip};
use crate::cli::report::json::{self, Shape};
use crate::cli::report::{self, Name, Problem, Repeats};
use crate::mirror::Orphan;

/// A file that has been dealt with.
pub(super) struct FinishedJob {
    pub input: Location,
    pub output: Option<Name>,
    pub result: Result<Outcome, Problem>,
}

/// Prints each file's report and problems, and counts the files for the summary.
pub(super) struct Reporter<'a> {
    plan: &'a Plan,
    is_recursive: bool,
    /// The number of the file whose report comes next.
    next_number: u64,
    /// The files that have finished before their turn, by number.
    waiting: BTreeMap<u64, FinishedJob>,
    counts: Counts,
    repeats: Repeats,
    /// The problem that has stopped the run.
    pub stop: Option<Problem>,
}

#[derive(Default)]
struct Counts {
    done: u64,
    failed: u64,
    skipped: BTreeMap<Skip, u64>,
    orphans_removed: u64,
    orphans_left: u64,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(plan: &'a Plan, is_recursive: bool) -> Self {
        Self {
            plan,
            is_recursive,
            next_number: 0,
            waiting: BTreeMap::new(),
            counts: Counts::default(),
            repeats: Repeats::default(),
            stop: None,
        }
    }

    pub(super) fn skip(&mut self, reason: Skip) {
        *self.counts.skipped.entry(reason).or_default() += 1;
    }

    pub(super) fn add(&mut self, number: u64, finished: FinishedJob) {
        self.waiting.insert(number, finished);
        while let Some(finished) = self.waiting.remove(&self.next_number) {
            self.next_number += 1;
            match self.report(finished) {
                None => self.counts.failed += 1,
                Some(outcome) if outcome.is_unchanged => self.skip(Skip::Unchanged),
                Some(_) => self.counts.done += 1,
            }
        }
    }

    /// Counts an orphan that stays. Like those that are removed, only files are counted.
    pub(super) fn add_orphan(&mut self, orphan: &Orphan) {
        self.counts.orphans_left += u64::from(orphan.file.is_some());
    }

    /// Reports how removing an orphan went.
    pub(super) fn add_removal(&mut self, orphan: &Orphan, result: Result<Outcome, Problem>) {
        let input = Location::Found(orphan.found.clone());
        match self.report(FinishedJob { input, output: None, result }) {
            Some(_) => self.counts.orphans_removed += u64::from(orphan.file.is_some()),
            None => self.counts.failed += 1,
        }
    }

    pub(super) fn has_failures(&self) -> bool {
        self.counts.failed > 0 || self.stop.is_some()
    }

    /// Prints what ends a run.
    pub(super) fn finish(&self) {
        self.repeats.finish();
        if self.is_recursive {
            self.plan.console.notice(self.summary());
        }
    }

    /// Like `12 files done, 3 skipped (1 unchanged, 2 special files), 0 failed`.
    fn summary(&self) -> String {
        let counts = &self.counts;
        let mut text = String::from(if self.plan.is_dry_run { "dry run: " } else { "" });
        let skipped: u64 = counts.skipped.values().sum();
        text += &format!("{} done, {skipped} skipped", plural(counts.done, "file"));
        if skipped > 0 {
            let reasons = counts.skipped.iter().map(|(&reason, &count)| describe(reason, count));
            text += &format!(" ({})", reasons.collect::<Vec<_>>().join(", "));
        }
        text += &format!(", {} failed", counts.failed);
        if counts.orphans_removed > 0 {
            text += &format!(", {} removed", counts.orphans_removed);
        }
        // With --rm, every earlier input is gone by design.
        if counts.orphans_left > 0 && !self.plan.removes_inputs {
            let have = if counts.orphans_left == 1 { "has" } else { "have" };
            let outputs = plural(counts.orphans_left, "output");
            text += &format!("; {outputs} {have} no input any more");
        }
        text
    }

    /// Returns the outcome, unless the file has failed.
    fn report(&mut self, finished: FinishedJob) -> Option<Outcome> {
        if !self.stop.as_ref().is_some_and(Problem::forbids_stdout)
            && let Err(problem) = self.print(&finished)
        {
            // This takes the place of whatever else has stopped the run, so that it is shown.
            self.stop = None;
            self.show(&problem);
        }
        let outcome = match finished.result {
            Ok(outcome) => outcome,
            Err(problem) => {
                self.show(&problem);
                return None;
            }
        };
        for notice in &outcome.notices {
            self.plan.console.notice(notice);
        }
        for problem in &outcome.problems {
            self.show(problem);
        }
        if outcome.problems.is_empty() { Some(outcome) } else { None }
    }

    /// Prints what goes to stdout for one file.
    fn print(&self, finished: &FinishedJob) -> Result<(), Problem> {
        match (self.plan.json, &finished.result) {
            (None, Ok(outcome)) if !outcome.text.is_empty() => report::print(&outcome.text),
            (None, _) => Ok(()),
            (Some(shape), Ok(outcome)) => json::print(&to_json(shape, finished, outcome)),
            (Some(shape), Err(problem)) => {
                json::print(&shape.failure(finished.input.json_name(), problem))
            }
        }
    }

    fn show(&mut self, problem: &Problem) {
        let console = &self.plan.console;
        if problem.stops_the_run() && self.stop.is_some() {
            return console.count(problem);
        }
        if self.is_recursive {
            self.repeats.report(problem, console);
        } else {
            console.report(problem);
        }
        if problem.stops_the_run() {
            self.stop = Some(problem.clone());
        }
    }
}

fn to_json(shape: Shape, finished: &FinishedJob, outcome: &Outcome) -> Value {
    let mut object = outcome.json.clone();
    object["file"] = finished.input.json_name().into();
    if shape != Shape::Outcome {
        return object;
    }
    let worst = outcome.problems.iter().max_by_key(|problem| problem.exit_status());
    object["ok"] = worst.is_none().into();
    object["status"] = worst.map_or(0, |problem| problem.exit_status() as u8).into();
    if let Some(name) = &finished.output {
        object["output"] = name.for_json().into();
    }
    if outcome.is_unchanged {
        object["unchanged"] = true.into();
    }
    if let Some(problem) = worst {
        object["error"] = problem.to_string().into();
    }
    object
}

fn describe(reason: Skip, count: u64) -> String {
    match reason {
        Skip::Unchanged => format!("{count} unchanged"),
        Skip::Link => plural(count, "symbolic link"),
        Skip::Special => plural(count, "special file"),
        Skip::Encrypted => format!("{count} already ending in .xtk"),
        Skip::NotEncrypted => format!("{count} not ending in .xtk"),
        Skip::Temporary => format!("{count} named like xtink's temporary files"),
        Skip::AppleDouble => format!("{count} of macOS's ._ files"),
    }
}

fn plural(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
