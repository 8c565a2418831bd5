//! `xtink verify`

mod members;

use self::members::Losses;
use crate::cli::args::Verify;
use crate::cli::input::{Encrypted, Reading};
use crate::cli::jobs::{self, Outcome};
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::{Job, Listing, Plan};
use crate::cli::report::damage::{self, describe};
use crate::cli::report::{Name, Problem, Status};
use crate::{ReadAt, Report, parity};

pub fn run(args: &Verify, plan: &Plan) -> anyhow::Result<()> {
    output::check_stdout(&plan.outputs)?;
    let listing = Listing::new(plan, &args.tree, None)?;
    let opener = Opener::new(&args.open, plan)?;
    jobs::run(plan, &listing, |job, reading| verify(job, reading, &opener, plan));
    Ok(())
}

fn verify(job: &Job, reading: &Reading, opener: &Opener, plan: &Plan) -> Result<Outcome, Problem> {
    let source = Encrypted::open(&job.input, reading)?;
    let (name, is_side_by_side) = (source.name.clone(), source.suits_many_readers());
    let is_seekable = source.is_seekable();
    let decryptor = opener.open(&source.header, &name)?;
    reading.progress.start(&name, source.size);

    // What parity can't mend reads as zeros, so that the tags show which segments it costs.
    let mut file = source.file.forgiving();
    let verified = if is_side_by_side {
        decryptor.seekable(&file).and_then(|reader| reader.verify()).map(|report| (report, None))
    } else if is_seekable && !file.prefers_order() {
        decryptor.verify(&mut file).map(|report| (report, None))
    } else {
        members::verify_and_list(&decryptor, &mut file)
    };
    let failed = |error| Problem::of(&name, error);
    let ((report, catalog), pages) = (verified.map_err(failed)?, file.check().map_err(failed)?);
    if let Some(error) = pages.as_ref().filter(|it| it.has_second_file()).and_then(|it| it.error())
    {
        return Err(failed(error));
    }
    let losses = match &catalog {
        _ if report.is_ok() => None,
        _ if is_seekable => Losses::find(&decryptor, &file, &report),
        catalog => catalog.as_ref().and_then(|catalog| Losses::new(catalog, &report)),
    };
    let pages = pages.filter(|pages| !pages.is_intact());

    let mut outcome = Outcome { json: damage::to_json(&report), ..Outcome::default() };
    outcome.text = list(&name, &report, pages.as_ref());
    if let Some(losses) = losses {
        outcome.text += &losses.lines(&name);
        outcome.json["members"] = losses.members.into();
    }
    outcome.problems.extend(conclude(&name, &report, pages.as_ref()));
    if report.is_ok() {
        let catalog = catalog.as_ref();
        outcome.problems.extend(members::check_index(
            &name,
            &decryptor,
            &file,
            is_seekable,
            catalog,
        ));
    }
    if outcome.problems.is_empty() && !plan.console.quiet {
        outcome.text = format!("{name}: ok\n");
    }
    outcome.json["ok"] = outcome.problems.is_empty().into();
    if let Some(pages) = &pages {
        outcome.json["repairable"] = (pages.is_repairable() && report.is_ok()).into();
    }
    Ok(outcome)
}

fn list(name: &Name, report: &Report, pages: Option<&parity::Report>) -> String {
    let pages = pages.map(|pages| match pages.is_repairable() {
        true => format!("{name}: damaged: {pages}\n"),
        false => format!("{name}: {pages}\n"),
    });
    let runs = report.damaged.iter().map(|run| format!("{name}: damaged: {}\n", describe(run)));
    let cut = report.cut.as_ref().map(|cut| format!("{name}: truncated: {}\n", describe(cut)));
    pages.into_iter().chain(runs).chain(cut).collect()
}

/// `pages` is the parity's report, if that has found damage.
fn conclude(name: &Name, report: &Report, pages: Option<&parity::Report>) -> Option<Problem> {
    let damaged = |cause: &str| Problem::failed(name, cause).status(Status::BadFile);
    let mut cause = match (&report.damaged[..], &report.cut) {
        ([], None) if pages?.is_repairable() => return Some(super::repair::repairable(name)),
        ([], None) => {
            let hint = "nothing is lost yet; decrypt it and encrypt it again";
            return Some(damaged("its parity is damaged, and can't be repaired").hint(hint));
        }
        ([], Some(cut)) => format!("truncated: it ends before {}", describe(cut)),
        ([only], _) => format!("damaged in {}", describe(only)),
        (all @ [first, ..], _) => {
            format!("damaged in {} places, from {}", all.len(), describe(first))
        }
    };
    if report.appended {
        cause += ": other bytes were appended";
    } else if report.truncated && !report.damaged.is_empty() {
        cause += ", and truncated";
    }
    if pages.is_some() {
        cause += "; it can't be repaired from its parity";
    }
    Some(damaged(&cause).suggest_recover(name))
}
