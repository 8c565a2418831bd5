//! What a job would do, by the checks that change nothing: for `--dry-run`, and before a prompt.

use std::{fs, io};

use serde_json::json;

use super::outcome::Outcome;
use crate::cli::input::{Input, Location};
use crate::cli::output::{Destination, check_object};
use crate::cli::plan::{InputKind, Job, Listing, OutputState, Plan, Task};
use crate::cli::report::Problem;
use crate::output::folder_of;
use crate::store::is_in_store;

pub(super) fn preview(job: &Job, listing: &Listing, plan: &Plan) -> Result<Outcome, Problem> {
    if let OutputState::Current = job.output_state {
        return Ok(Outcome::unchanged());
    }
    check_input(job, plan)?;
    let replaces = check_output(job, listing, plan)?;
    let output = job.destination()?.name();

    let verb = if replaces { "replace" } else { "write" };
    let mut verbs = vec![verb];
    let mut text = format!("would {verb} {output}\n");
    if plan.removes_inputs {
        verbs.push("remove");
        text += &format!("would remove {}\n", job.input.name());
    }
    Ok(Outcome {
        text,
        json: json!({ "output": output.for_json(), "would": verbs }),
        notices: job.notice_if_older("would be").into_iter().collect(),
        ..Outcome::default()
    })
}

/// The tasks, with those that are sure to fail first. So the user sees every mistyped name
/// before being asked for a passphrase.
pub(super) fn failures_first(mut tasks: Vec<Task>, listing: &Listing, plan: &Plan) -> Vec<Task> {
    let check = |job: &Job| {
        check_input(job, plan)?;
        if job.has_destination() {
            check_output(job, listing, plan)?;
        }
        Ok(())
    };
    for task in &mut tasks {
        if let Task::File(job) = task
            && let Err(problem) = check(job)
        {
            *task = Task::Failed(job.input.clone(), problem);
        }
    }
    tasks.sort_by_key(|task| !matches!(task, Task::Failed(..)));
    tasks
}

fn check_input(job: &Job, plan: &Plan) -> Result<(), Problem> {
    if plan.runs_command {
        return Ok(());
    }
    if matches!(job.kind, InputKind::File | InputKind::StoredLink) {
        Input::open(&job.input, &plan.reading)?;
    } else if let Location::Path(path) = &job.input {
        // Opening a FIFO would disturb whoever writes to it.
        fs::metadata(path).map_err(|error| Problem::io(&job.input.name(), "open", error))?;
    }
    Ok(())
}

/// Whether a file would be replaced. It fails if the real run would refuse the destination.
fn check_output(job: &Job, listing: &Listing, plan: &Plan) -> Result<bool, Problem> {
    let destination = job.destination()?;
    would_replace(job, destination, listing, plan)
        .map_err(|error| job.hint_if_too_long(Problem::io(&destination.name(), "create", error)))
}

fn would_replace(
    job: &Job,
    destination: &Destination,
    listing: &Listing,
    plan: &Plan,
) -> io::Result<bool> {
    let Some(path) = destination.path() else { return Ok(false) };
    if destination.is_direct() || matches!(job.output_state, OutputState::Cleared) {
        return Ok(false);
    }
    if is_in_store(path) {
        return check_object(path, plan.outputs.forces());
    }
    // Only `--recursive` makes the folders that are missing.
    if !listing.is_recursive() {
        fs::metadata(folder_of(path).join("."))?;
    }
    if job.kind == InputKind::StoredLink && listing.restores_links() {
        return plan.outputs.check_link(path);
    }
    let force = plan.outputs.forces() || job.old_settings().is_some();
    Ok(plan.outputs.check_with(path, force)?)
}
