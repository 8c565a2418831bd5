//! `xtink verify`

use anyhow::{Result, bail};
use xtink::Report;

use crate::args::Verify;
use crate::input::Location;
use crate::opener::Opener;
use crate::problem::{Problem, Status};
use crate::session::Session;
use crate::{output, report};

pub fn run(args: &Verify, session: &mut Session) -> Result<()> {
    let inputs = Location::claim_all(&args.files, session)?;
    let mut opener = Opener::new(&args.open, session)?;
    session.outputs.check_stdout()?;
    for input in &inputs {
        let checked = check(input, &mut opener, session);
        if args.json {
            report::print_json(&match &checked {
                Ok(report) => report::to_json(input.json_name(), report),
                Err(error) => report::failure_to_json(input.json_name(), error),
            })?;
        } else if let Ok(report) = &checked {
            list(input, report, session.quiet)?;
        }
        session.settle(checked.and_then(|report| conclude(input, &report)));
    }
    Ok(())
}

fn check(location: &Location, opener: &mut Opener, session: &Session) -> Result<Report> {
    let (input, header) = location.open_with_header()?;
    let (name, size) = (location.name(), input.size);
    let decryptor = opener.open(&header, &name)?;
    let input = session.progress(input, &name, size, None);
    let report = match (location, size) {
        (Location::Path(_), Some(_)) => decryptor.seekable(input).and_then(|file| file.verify()),
        _ => decryptor.verify(input),
    };
    Ok(report.map_err(|error| Problem::of(&name, error))?)
}

fn list(location: &Location, report: &Report, quiet: bool) -> Result<(), Problem> {
    let name = location.name();
    let damage =
        report.damaged.iter().map(|run| format!("{name}: damaged: {}\n", report::describe(run)));
    let mut text: String = damage.collect();
    if let Some(cut) = &report.cut {
        text += &format!("{name}: truncated: {}\n", report::describe(cut));
    } else if report.is_ok() && !quiet {
        text += &format!("{name}: ok\n");
    }
    output::print(text)
}

fn conclude(location: &Location, report: &Report) -> Result<()> {
    let mut cause = match (&report.damaged[..], &report.cut) {
        ([], Some(cut)) => format!("truncated: it ends before {}", report::describe(cut)),
        ([], None) => return Ok(()),
        ([only], _) => format!("damaged in {}", report::describe(only)),
        (all @ [first, ..], _) => {
            format!("damaged in {} places, from {}", all.len(), report::describe(first))
        }
    };
    if report.appended {
        cause += ": other bytes were appended";
    } else if report.truncated && !report.damaged.is_empty() {
        cause += ", and truncated";
    }
    let name = location.name();
    bail!(Problem::failed(&name, cause).status(Status::BadFile).suggest_recover(&name))
}
