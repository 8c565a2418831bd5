//! `xtink join`

use serde_json::{Value, json};

use super::recover::{Inputs, Leftover};
use crate::cli::args::Join;
use crate::cli::jobs;
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, Status, damage};
use crate::file::join::Mode;
use crate::{Report, frames};

pub fn run(args: &Join, plan: &Plan) -> anyhow::Result<()> {
    Ok(jobs::run_once(plan, || join(args, plan))?)
}

fn join(args: &Join, plan: &Plan) -> Result<Value, Problem> {
    let (inputs, mut output) = Inputs::open(args, Mode::Strict, plan)?;
    let mut recovery = inputs.scan(&output, plan)?;
    let report = recovery.report();
    let leftovers = inputs.leftovers(&mut recovery)?;

    let mut problems: Vec<_> = leftovers.iter().map(refusal).collect();
    if !report.is_ok() {
        let list = missing(&report);
        problems.push(Problem::failed(&output.name, format_args!("missing segments: {list}")));
    }
    if let Some(last) = problems.pop() {
        for problem in problems {
            plan.console.report(&problem.status(Status::BadFile));
        }
        let hint =
            "nothing was written; `xtink recover` takes the same inputs and keeps what it can";
        plan.console.report(&last.status(Status::BadFile).hint(inputs.hint(hint, &leftovers)));
        return Ok(damage::to_json(&report));
    }

    frames::recover(&mut recovery, &mut output)
        .map_err(|error| inputs.problem(&output.name, error))?;
    inputs.mention_mending(plan);
    let object = json!({ "output": output.name.for_json() });
    output.commit(&plan.outputs)?;
    Ok(object)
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
