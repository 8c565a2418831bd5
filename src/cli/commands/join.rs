//! `xtink join`

use super::recover::{Inputs, Leftover, Mode};
use crate::cli::args::Join;
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, Status};
use crate::{Report, content};

pub fn run(args: &Join, plan: &Plan) -> anyhow::Result<()> {
    let (inputs, mut output) = Inputs::open(args, Mode::Strict, plan)?;
    let mut recovery = inputs.scan(&output, plan)?;
    let (report, leftovers) = (recovery.report(), inputs.leftovers(&mut recovery)?);

    let mut problems: Vec<_> = leftovers.iter().map(refusal).collect();
    if !report.is_ok() {
        let list = missing(&report);
        problems.push(Problem::failed(&output.name, format_args!("missing segments: {list}")));
    }
    if let Some(last) = problems.pop() {
        problems
            .into_iter()
            .for_each(|problem| plan.console.report(&problem.status(Status::BadFile)));
        let hint =
            "nothing was written; `xtink recover` takes the same inputs and keeps what it can";
        anyhow::bail!(last.status(Status::BadFile).hint(inputs.hint(hint, &leftovers)));
    }

    content::recover(&mut recovery, &mut output)
        .map_err(|error| Problem::of(&output.name, error))?;
    inputs.mention_mending(plan);
    Ok(output.commit(&plan.outputs)?)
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
    let gaps = report.gaps().map(|gap| match gap.into_inner() {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    });
    let end = report.cut.as_ref().map(|cut| format!("from {} to the end", cut.segments.start()));
    gaps.chain(end).collect::<Vec<_>>().join(", ")
}
