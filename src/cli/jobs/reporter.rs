//! Reporting on files in the order of the inputs, whichever finishes first, and counting them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::outcome::Outcome;
use crate::cli::input::Location;
use crate::cli::plan::{Orphan, Plan, Skip};
use crate::cli::report::json::{self, Shape};
use crate::cli::report::{self, Name, Problem, Repeats};

/// A file that has been dealt with.
pub(super) struct FinishedJob {
    pub input: Location,
    pub output: Option<Name>,
    /// Whether it has no output from an earlier run, as far as is known.
    pub is_new: bool,
    pub result: Result<Outcome, Problem>,
}

impl FinishedJob {
    pub(super) fn without_output(input: Location, result: Result<Outcome, Problem>) -> Self {
        Self { input, output: None, is_new: false, result }
    }
}

/// Prints each file's report and problems, and counts the files for the summary.
pub(super) struct Reporter<'a> {
    plan: &'a Plan,
    is_tree: bool,
    /// The number of the file whose report is due, and those that have finished before their turn.
    due: u64,
    early: BTreeMap<u64, FinishedJob>,
    counts: Counts,
    /// Whether a new file has failed.
    pub new_file_failed: bool,
    pub repeats: Repeats,
    /// The problem that has stopped the run.
    pub stop: Option<Problem>,
}

#[derive(Default)]
struct Counts {
    done: u64,
    failed: u64,
    skipped: BTreeMap<Skip, u64>,
    /// Of the files in a mirror that have no input, those that were removed and those that stay.
    removed: u64,
    orphans: u64,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(plan: &'a Plan, is_tree: bool) -> Self {
        let (early, counts, repeats) = Default::default();
        Self { plan, is_tree, due: 0, early, counts, new_file_failed: false, repeats, stop: None }
    }

    pub(super) fn skip(&mut self, why: Skip) {
        *self.counts.skipped.entry(why).or_default() += 1;
    }

    pub(super) fn add(&mut self, number: u64, finished: FinishedJob) {
        self.early.insert(number, finished);
        while let Some(finished) = self.early.remove(&self.due) {
            self.due += 1;
            let is_new = finished.is_new;
            match self.report(finished) {
                None => {
                    self.counts.failed += 1;
                    self.new_file_failed |= is_new;
                }
                Some(outcome) if outcome.is_unchanged => self.skip(Skip::Unchanged),
                Some(_) => self.counts.done += 1,
            }
        }
    }

    /// Counts an output that has no input. `result` is that of removing it, if that was tried.
    pub(super) fn add_orphan(&mut self, orphan: &Orphan, result: Option<Result<Outcome, Problem>>) {
        let files = u64::from(orphan.file.is_some());
        let Some(result) = result else { return self.counts.orphans += files };
        match self.report(FinishedJob::without_output(orphan.location(), result)) {
            Some(_) => self.counts.removed += files,
            None => self.counts.failed += 1,
        }
    }

    /// Like `12 files done, 3 skipped (2 symbolic links, 1 unchanged), 0 failed`.
    pub(super) fn summary(&self) -> String {
        let reason = |(why, &count): (&Skip, &u64)| match why {
            Skip::Unchanged => format!("{count} unchanged"),
            Skip::Link => plural(count, "symbolic link"),
            Skip::Special => plural(count, "special file"),
            Skip::Encrypted => format!("{count} already ending in .xtk"),
            Skip::NotEncrypted => format!("{count} not ending in .xtk"),
            Skip::Temporary => format!("{count} named like xtink's temporary files"),
            Skip::AppleDouble => format!("{count} of macOS's ._ files"),
        };
        let Counts { done, failed, ref skipped, removed, orphans } = self.counts;
        let reasons = skipped.iter().map(reason).collect::<Vec<_>>().join(", ");
        let reasons = if reasons.is_empty() { reasons } else { format!(" ({reasons})") };
        let (done, skipped) = (plural(done, "file"), skipped.values().sum::<u64>());
        let mode = if self.plan.is_dry_run { "dry run: " } else { "" };
        let mut text = format!("{mode}{done} done, {skipped} skipped{reasons}, {failed} failed");
        if removed > 0 {
            text += &format!(", {removed} removed");
        }
        // With --rm, every earlier input is gone by design.
        if orphans > 0 && !self.plan.removes_inputs {
            let have = if orphans == 1 { "has" } else { "have" };
            text += &format!("; {} {have} no input any more", plural(orphans, "output"));
        }
        text
    }

    /// Returns the outcome, unless the file has failed.
    fn report(&mut self, finished: FinishedJob) -> Option<Outcome> {
        if !self.stop.as_ref().is_some_and(Problem::forbids_stdout)
            && let Err(problem) = self.print(&finished)
        {
            self.stop = None;
            self.show(&problem);
        }
        let failure = |problem| Outcome { problems: vec![problem], ..Outcome::default() };
        let outcome = finished.result.unwrap_or_else(failure);
        outcome.notices.iter().for_each(|notice| self.plan.console.notice(notice));
        outcome.problems.iter().for_each(|problem| self.show(problem));
        outcome.problems.is_empty().then_some(outcome)
    }

    fn print(
        &self,
        FinishedJob { input, output, result, .. }: &FinishedJob,
    ) -> Result<(), Problem> {
        let (shape, outcome) = match (self.plan.json, result) {
            (None, Ok(outcome)) if !outcome.text.is_empty() => return report::print(&outcome.text),
            (None, _) => return Ok(()),
            (Some(shape), Err(problem)) => {
                return json::print(&shape.failure(input.json_name(), problem));
            }
            (Some(shape), Ok(outcome)) => (shape, outcome),
        };
        let mut object = outcome.json.clone();
        object["file"] = input.json_name().into();
        if shape == Shape::Outcome {
            let worst = outcome.problems.iter().max_by_key(|problem| problem.exit_status());
            object["ok"] = worst.is_none().into();
            object["status"] = worst.map_or(0, |problem| problem.exit_status() as u8).into();
            let keys = [
                ("output", output.as_ref().map(|name| Value::from(name.for_json()))),
                ("unchanged", outcome.is_unchanged.then_some(true.into())),
                ("error", worst.map(|problem| problem.to_string().into())),
            ];
            for (key, value) in keys {
                value.into_iter().for_each(|value| object[key] = value);
            }
        }
        json::print(&object)
    }

    fn show(&mut self, problem: &Problem) {
        let console = &self.plan.console;
        if problem.stops_the_run() && self.stop.is_some() {
            return console.count(problem);
        }
        if self.is_tree {
            self.repeats.report(problem, console)
        } else {
            console.report(problem)
        }
        if problem.stops_the_run() {
            self.stop = Some(problem.clone());
        }
    }
}

fn plural(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
