//! `--dry-run`: what a job would do, by the checks that change nothing.

use std::{fs, io};

use serde_json::json;

use super::outcome::Outcome;
use crate::cli::input::{Input, Location};
use crate::cli::output::Destination;
use crate::cli::plan::{InputKind, Job, Listing, OutputState, Plan};
use crate::cli::report::Problem;
use crate::output::folder_of;

pub(super) fn preview(job: &Job, listing: &Listing, plan: &Plan) -> Result<Outcome, Problem> {
    if let OutputState::Current = job.output_state {
        return Ok(Outcome::unchanged());
    }
    check_input(job, plan)?;
    let destination = job.destination()?;
    let output = destination.name();
    let replaces = would_replace(job, destination, listing, plan)
        .map_err(|error| job.hint_if_too_long(Problem::io(&output, "create", error)))?;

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
