//! `xtink protect`

use std::io::{self, Write};

use anyhow::bail;
use serde_json::json;

use super::repair::{check_is_file, repairable, rewrite};
use crate::cli::args::Protect;
use crate::cli::input::{Encrypted, Location, PeeledInput, ReadOptions};
use crate::cli::jobs::{self, Outcome};
use crate::cli::plan::{Job, Listing, Plan};
use crate::cli::report::Problem;
use crate::parity::Percent;

pub fn run(args: &Protect, plan: &Plan) -> anyhow::Result<()> {
    if plan.inputs.iter().any(|input| !input.can_be_replaced()) {
        bail!(Problem::usage("protect changes files in place, so it can't take stdin or a URL"));
    }
    let listing = Listing::new(plan, &args.tree, None)?;
    jobs::run(plan, &listing, |job, reading| protect(args, job, reading, plan));
    Ok(())
}

fn protect(
    args: &Protect,
    job: &Job,
    reading: &ReadOptions,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    check_is_file(job)?;
    let location = &job.input;
    let input = Encrypted::open_raw(location, reading)?;
    let name = input.name.clone();
    let size = input.size;
    let file = Encrypted::peel(input)?;
    let old = file.layers().parity();
    // A run over a whole folder must not weaken the files that were given more than the default.
    let new = if args.remove { None } else { Some(args.parity.or(old).unwrap_or_default()) };
    let json = json!({ "parity": new.map(Percent::get) });

    if new != old {
        drop(file);
        let ((), notice) =
            rewrite(location, reading, plan, |file, output| copy(file, new, output, location))?;
        return Ok(Outcome { json, notices: notice.into_iter().collect(), ..Outcome::default() });
    }
    // Nothing is to change, but damage must still be reported.
    reading.progress.start(&name, size);
    copy(file, None, io::sink(), location)?;
    let mut outcome = Outcome { json, ..Outcome::unchanged() };
    // A file that was found in a folder is only counted as skipped.
    if !matches!(location, Location::Found(_)) {
        outcome.notices.push(match old {
            Some(percent) => format!("{name}: already has {percent} of parity"),
            None => format!("{name}: has no parity to remove"),
        });
    }
    Ok(outcome)
}

/// Writes the file with this parity, and fails if it shows any damage.
fn copy(
    file: PeeledInput,
    parity: Option<Percent>,
    output: impl Write,
    location: &Location,
) -> Result<(), Problem> {
    let health = file.health();
    file.protect(parity, output).map_err(|error| Encrypted::header_problem(location, error))?;
    if health.is_damaged() { Err(repairable(&location.name())) } else { Ok(()) }
}
