//! `xtink recover`

use anyhow::{Result, bail};
use xtink::Report;

use super::parts::{Mode, Parts, Scanned, Stray};
use crate::args::Recover;
use crate::input::Location;
use crate::name::Name;
use crate::output::Destination;
use crate::problem::{Problem, Status, say};
use crate::report;
use crate::session::Session;

pub fn run(args: &Recover, session: &mut Session) -> Result<()> {
    let destination = Destination::named(Some(&args.join.output));
    if args.json && destination.is_stdout() {
        bail!(Problem::usage("--json and the plaintext can't both go to stdout"));
    }
    let recovered = recover(args, session);
    if args.json {
        let file = Location::of(&args.join.inputs[0]).json_name();
        report::print_json(&match &recovered {
            Ok((report, _)) => {
                let mut json = report::to_json(file, report);
                json["ok"] = (report.is_ok() && session.status() == Status::Success).into();
                json
            }
            Err(error) => report::failure_to_json(file, error),
        })?;
    }
    let (report, found) = recovered?;
    conclude(&destination.name(), &report, found, args)
}

/// Writes what there is, and returns the gaps and the number of segments found.
fn recover(args: &Recover, session: &mut Session) -> Result<(Report, u64)> {
    let (mut parts, mut output) = Parts::gather(&args.join, Mode::Forgiving, session)?;
    if args.json {
        session.outputs.check_stdout()?;
    }
    let Scanned { mut recovery, strays } = parts.scan(&output, session)?;
    recovery.write_to(&mut output).map_err(|error| Problem::of(&output.name, error))?;
    let (report, found) = (recovery.report(), recovery.segments_found());
    drop(recovery);

    if found > 0 {
        session.outputs.commit(output)?;
    }
    for Stray { name, bytes, is_other_file, has_failed_to_read } in strays {
        if is_other_file {
            let problem = Problem::failed(&name, "is another xtink file, and was not recovered");
            let hint = "one run puts one file together; recover this one by itself";
            session.settle(Err(problem.status(Status::BadFile).hint(hint).into()));
        } else {
            let unit = if bytes == 1 { "byte" } else { "bytes" };
            let why = if has_failed_to_read { "unreadable" } else { "damaged or foreign" };
            session.notice(format_args!("{name}: skipped {bytes} {why} {unit}"));
        }
    }
    Ok((report, found))
}

fn conclude(output: &Name, report: &Report, found: u64, args: &Recover) -> Result<()> {
    let incomplete = |cause: &str| Problem::failed(output, cause).status(Status::BadFile);
    if found == 0 {
        let has_context = !args.join.open.secrets.context().is_empty();
        let hint = match args.join.header {
            _ if has_context => "check --context",
            Some(_) => "check that --header is this file's",
            None => "add the parts, or another copy",
        };
        bail!(incomplete("not written: no authentic segment was found").hint(hint));
    }
    if !args.json {
        for damage in &report.damaged {
            say(format_args!("xtink: {output}: lost {}", report::describe(damage)));
        }
    }
    let cause = match report.truncated {
        _ if report.is_ok() => return Ok(()),
        true => "kept, but truncated: the end is lost, so it stops at the last authentic segment",
        false => "kept, but incomplete: the gaps are filled with zeros",
    };
    bail!(incomplete(cause).hint("another copy among the inputs may supply what is lost"))
}
