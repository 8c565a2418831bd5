//! `--dry-run`: what a job would do, by the checks that change nothing.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::outcome::Outcome;
use crate::cli::input::{Input, Location};
use crate::cli::output::Destination;
use crate::cli::plan::{Job, OutputState, Plan};
use crate::cli::report::Problem;
use crate::output::Fault;

/// `makes_folders` is whether the real run would make the output's folder.
pub(super) fn preview(job: &Job, makes_folders: bool, plan: &Plan) -> Result<Outcome, Problem> {
    if let OutputState::Current = job.output_state {
        return Ok(Outcome::unchanged());
    }
    let input = job.input.name();
    match &job.input {
        _ if plan.runs_command => {}
        file if job.size.is_some() => drop(Input::open(file, &plan.reading)?),
        // Opening a FIFO would disturb whoever writes to it.
        Location::Path(path) => {
            _ = fs::metadata(path).map_err(|e| Problem::io(&input, "open", e))?
        }
        _ => {}
    }
    let destination = job.destination()?;
    let output = destination.name();
    let replaces = replaces(job, destination, makes_folders, plan)
        .map_err(|error| job.explain(Problem::io(&output, "create", error)))?;

    let mut steps = vec![(if replaces { "replace" } else { "write" }, &output)];
    steps.extend(plan.removes_inputs.then_some(("remove", &input)));
    let would: Vec<_> = steps.iter().map(|(verb, _)| verb).collect();
    Ok(Outcome {
        text: steps.iter().map(|(verb, name)| format!("would {verb} {name}\n")).collect(),
        json: json!({ "output": output.for_json(), "would": would }),
        notices: job.notice_if_newer("would be").into_iter().collect(),
        ..Outcome::default()
    })
}

fn replaces(
    job: &Job,
    destination: &Destination,
    makes_folders: bool,
    plan: &Plan,
) -> std::io::Result<bool> {
    let is_special = |path| fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir());
    let path = match destination {
        Destination::InTree(path) => path,
        Destination::Path(path) if destination.descriptor().is_none() && !is_special(path) => path,
        _ => return Ok(false),
    };
    if !makes_folders {
        fs::metadata(Path::new(".").join(path).with_file_name("."))?;
    }
    plan.outputs.check(path).or_else(|error| {
        match (error.get_ref().and_then(|inner| inner.downcast_ref()), job.output_state) {
            (Some(Fault::Exists), OutputState::Stale(_)) => Ok(true),
            _ => Err(error),
        }
    })
}
