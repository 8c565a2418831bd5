//! `xtink recover`

mod inputs;

use crate::Report;
use crate::cli::args::Recover;
use crate::cli::plan::Plan;
use crate::cli::report::json::{self, Shape};
use crate::cli::report::{Problem, Status, damage, say};
use crate::file::join::Mode;
use crate::frames::{self, Recovered};
use crate::recovery::Checks;
pub(super) use inputs::{Inputs, Leftover};

pub fn run(args: &Recover, plan: &Plan) -> anyhow::Result<()> {
    let recovered = recover(args, plan);
    if args.join.json {
        let file = plan.inputs[0].json_name();
        json::print(&match &recovered {
            Ok(report) => {
                let mut object = damage::to_json(report);
                object["file"] = file.into();
                object["ok"] = (plan.console.status() == Status::Success).into();
                object
            }
            Err(problem) => Shape::Damage.failure(file, problem),
        })?;
    }
    Ok(recovered.map(drop)?)
}

/// Writes what there is, says what is lost, and returns the gaps.
fn recover(args: &Recover, plan: &Plan) -> Result<Report, Problem> {
    let (inputs, mut output) = Inputs::open(&args.join, Mode::Forgiving, plan)?;
    let mut recovery = inputs.scan(Checks::Tags, &output, plan)?;
    let name = output.name.clone();
    let leftovers = inputs.leftovers(&mut recovery)?;
    let has_segments = recovery.segments_found() > 0;
    let Recovered { report, has_any } = frames::recover(&mut recovery, &mut output)
        .map_err(|error| inputs.problem(&name, error))?;
    // This takes the progress bar with it.
    drop(recovery);
    if has_any {
        output.commit(&plan.outputs)?;
    }

    inputs.mention_mending(plan);
    for leftover in &leftovers {
        mention(leftover, plan);
    }
    if has_any && !args.join.json {
        for lost in &report.damaged {
            say(format_args!("xtink: {name}: lost {}", damage::describe(lost)));
        }
    }
    if let Some((cause, hint)) = what_is_missing(&report, has_segments, has_any, args) {
        let problem = Problem::failed(&name, cause).status(Status::BadFile);
        plan.console.report(&problem.hint(inputs.hint(hint, &leftovers)));
    }
    Ok(report)
}

fn mention(leftover: &Leftover, plan: &Plan) {
    match leftover {
        Leftover::OtherFile(problem) => plan.console.report(problem),
        Leftover::DamagedLayer(problem) => plan.console.notice(problem),
        Leftover::Bytes { name, count, are_unreadable } => {
            let unit = if *count == 1 { "byte" } else { "bytes" };
            let why = if *are_unreadable { "unreadable" } else { "damaged or foreign" };
            plan.console.notice(format_args!("{name}: skipped {count} {why} {unit}"));
        }
    }
}

/// What is wrong with the output, if anything is, and a hint.
fn what_is_missing(
    report: &Report,
    has_segments: bool,
    has_any: bool,
    args: &Recover,
) -> Option<(&'static str, &'static str)> {
    if !has_segments {
        let hint = if !args.join.open.secrets.context().is_empty() {
            "check --context"
        } else if args.join.header.is_some() {
            "check that --header is this file's"
        } else {
            "add the parts, or another copy"
        };
        return Some(("not written: no authentic segment was found", hint));
    }
    if report.is_ok() {
        return None;
    }
    let cause = if !has_any {
        "not written: the damage touches every frame"
    } else if report.truncated {
        "kept, but truncated: the end is lost, so it stops at the last authentic segment"
    } else {
        "kept, but incomplete: the gaps are filled with zeros"
    };
    Some((cause, "another copy among the inputs may supply what is lost"))
}
