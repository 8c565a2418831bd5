//! Running one job for each file: side by side, committed in batches, and reported in order.

mod dry_run;
mod outcome;
mod removal;
mod reporter;
mod runner;

use serde_json::{Value, json};

use crate::cli::plan::Plan;
use crate::cli::report::{Problem, json};
pub use outcome::{Original, Outcome};
pub use runner::{run, run_checked, run_tasks};

/// Runs a command whose inputs all make one job, and gives it one object for `--json`. `work`
/// returns the command's own keys of that.
pub fn run_once(plan: &Plan, work: impl FnOnce() -> Result<Value, Problem>) -> Result<(), Problem> {
    let mut object = work().unwrap_or_else(|problem| {
        plan.console.report(&problem);
        json!({})
    });
    let worst = plan.console.worst();
    if plan.json.is_none() || worst.as_ref().is_some_and(Problem::forbids_stdout) {
        return Ok(());
    }
    object["file"] = plan.inputs[0].json_name().into();
    object["ok"] = worst.is_none().into();
    object["status"] = (plan.console.status() as u8).into();
    if let Some(problem) = worst {
        object["error"] = problem.to_string().into();
    }
    json::print(&object)
}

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
