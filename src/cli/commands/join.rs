//! `xtink join`

use anyhow::{Result, bail};
use xtink::Report;

use super::parts::{Mode, Parts, Scanned};
use crate::args::Join;
use crate::problem::{self, Problem, Status};
use crate::session::Session;

pub fn run(args: &Join, session: &mut Session) -> Result<()> {
    let (mut parts, mut output) = Parts::gather(args, Mode::Strict, session)?;
    let Scanned { mut recovery, strays } = parts.scan(&output, session)?;

    let cause = "is not a part of this file: it is from another file, or damaged";
    let mut problems: Vec<_> =
        strays.iter().map(|part| Problem::failed(&part.name, cause)).collect();
    let report = recovery.report();
    if !report.is_ok() {
        let list = missing(&report, recovery.segments_found());
        problems.push(Problem::failed(&output.name, format_args!("missing segments: {list}")));
    }
    if let Some(last) = problems.pop() {
        drop(recovery);
        problems.into_iter().for_each(|problem| _ = problem::report(&problem.into()));
        let hint =
            "nothing was written; `xtink recover` takes the same inputs and keeps what it can";
        bail!(last.status(Status::BadFile).hint(hint));
    }

    recovery.write_to(&mut output).map_err(|error| Problem::of(&output.name, error))?;
    Ok(session.outputs.commit(output)?)
}

/// Like `2, 7-9, and from 12 to the end`.
fn missing(report: &Report, found: u64) -> String {
    let (mut list, mut lost) = (Vec::new(), 0);
    for damage in &report.damaged {
        let (first, last) = (*damage.segments.start(), *damage.segments.end());
        // A run after every segment that was found is only a guess at the length of the end.
        if first < found + lost {
            lost += last - first + 1;
            list.push(if first == last { first.to_string() } else { format!("{first}-{last}") });
        }
    }
    if report.truncated {
        list.push(format!("from {} to the end", found + lost));
    }
    list.join(", ")
}
