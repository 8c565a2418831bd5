//! `xtink join`

use serde_json::{Value, json};

use super::recover::{Inputs, Leftover};
use crate::cli::args::Join;
use crate::cli::jobs;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status, damage};
use crate::file::join::{Mode, OpenPart};
use crate::recovery::{Checks, Recovery};
use crate::{ErrorKind, Report, frames};

pub fn run(args: &Join, plan: &Plan) -> anyhow::Result<()> {
    Ok(jobs::run_once(plan, || join(args, plan))?)
}

fn join(args: &Join, plan: &Plan) -> Result<Value, Problem> {
    let (inputs, mut output) = Inputs::open(args, Mode::Strict, plan)?;
    // A new file has no name until it is whole, so it needn't wait for every tag to be checked.
    let mut checks = if output.is_new_file() { Checks::Trailers } else { Checks::Tags };
    let mut recovery = inputs.scan(checks, &output, plan)?;
    let name = output.name.clone();
    loop {
        if let Some(refusal) = refuse_unless_whole(&inputs, &mut recovery, &name, plan)? {
            return Ok(refusal);
        }
        match frames::recover(&mut recovery, &mut output) {
            Ok(_) => break,
            // Only the tags can tell what is missing, or find records that have changed places.
            Err(error) if checks == Checks::Trailers && error.kind() == ErrorKind::BadFile => {
                checks = Checks::Tags;
                output = Inputs::create_output(args, plan)?;
                recovery.check_tags().map_err(|error| inputs.problem(&name, error))?;
            }
            Err(error) => return Err(inputs.problem(&name, error)),
        }
    }
    inputs.mention_mending(plan);
    output.commit(&plan.outputs)?;
    Ok(json!({ "output": name.for_json() }))
}

/// Reports every missing segment, and every input that is not a part. If there is any, this returns
/// the object for `--json`.
fn refuse_unless_whole(
    inputs: &Inputs,
    recovery: &mut Recovery<OpenPart>,
    output: &Name,
    plan: &Plan,
) -> Result<Option<Value>, Problem> {
    let report = recovery.report();
    let leftovers = inputs.leftovers(recovery)?;

    let mut problems: Vec<_> = leftovers.iter().map(refusal).collect();
    if !report.is_ok() {
        let list = missing(&report);
        problems.push(Problem::failed(output, format_args!("missing segments: {list}")));
    }
    let Some(last) = problems.pop() else { return Ok(None) };
    for problem in problems {
        plan.console.report(&problem.status(Status::BadFile));
    }
    let hint = "nothing was written; `xtink recover` takes the same inputs and keeps what it can";
    plan.console.report(&last.status(Status::BadFile).hint(inputs.hint(hint, &leftovers)));
    Ok(Some(damage::to_json(&report)))
}

fn refusal(leftover: &Leftover) -> Problem {
    match leftover {
        Leftover::OtherFile(problem) | Leftover::DamagedLayer(problem) => problem.clone(),
        Leftover::Bytes { name, .. } => {
            Problem::failed(name, "is not a part of this file: it is from another file, or damaged")
        }
    }
}

/// Like `2, 7-9, from 12 to the end`.
fn missing(report: &Report) -> String {
    let mut list = Vec::new();
    for gap in report.gaps() {
        let (first, last) = gap.into_inner();
        list.push(if first == last { first.to_string() } else { format!("{first}-{last}") });
    }
    if let Some(cut) = &report.cut {
        list.push(format!("from {} to the end", cut.segments.start()));
    }
    list.join(", ")
}
