//! Running one job for each file: side by side, committed in batches, and reported in order.

mod dry_run;
mod outcome;
mod removal;
mod reporter;
mod runner;

use crate::cli::plan::Plan;
use crate::cli::report::{Problem, json};
pub use outcome::{Original, Outcome};
pub use runner::{run, run_tasks};

/// Reports a problem that has ended a run. A script that reads the JSON must not take silence for
/// success, so if no input has had its object yet, each gets one now.
pub fn abandon(plan: &Plan, problem: &Problem) {
    plan.console.report(problem);
    let Some(shape) = plan.json else { return };
    if problem.forbids_stdout() || json::has_printed() {
        return;
    }
    for input in &plan.inputs {
        if let Err(problem) = json::print(&shape.failure(input.json_name(), problem)) {
            return plan.console.report(&problem);
        }
    }
}
