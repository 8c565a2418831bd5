//! `xtink verify`

use crate::cli::args::Verify;
use crate::cli::input::{Encrypted, ReadOptions};
use crate::cli::jobs::{self, Outcome};
use crate::cli::keys::Opener;
use crate::cli::plan::{Job, Listing, OnVault, Plan};
use crate::cli::report::damage::{self, describe};
use crate::cli::report::{Name, Problem, escape_text};
use crate::cli::trees::problems::{as_text, damaged, extent};
use crate::cli::{output, vaults};
use crate::tree::{self, Losses, Verdict};
use crate::{Error, OnDamage, Plaintext, Report, parity};

pub fn run(args: &Verify, plan: &Plan) -> anyhow::Result<()> {
    output::check_stdout(&plan.outputs)?;
    let listing = Listing::new(plan, &args.tree, None)?.on_vault(OnVault::TakeWhole);
    let opener = Opener::new(&args.open, plan)?;
    jobs::run(plan, &listing, |job, reading| {
        if args.at.at.is_some() || vaults::is_named(&job.input)? {
            return super::vault::verify::run(&job.input, args.at.at, &opener, plan);
        }
        verify(job, reading, &opener, plan)
            .map_err(|problem| vaults::hint_if_at_url(&job.input, problem))
    });
    Ok(())
}

fn verify(
    job: &Job,
    reading: &ReadOptions,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let Encrypted { file, header, name, size, .. } = Encrypted::open(&job.input, reading)?;
    let plaintext = Plaintext::new(file, opener.open(&header, &name)?, OnDamage::Skip);
    reading.progress.start(&name, size);
    let Verdict { segments: report, pages, losses, index_error } =
        tree::verify(plaintext).map_err(|error| Problem::of(&name, error))?;

    let mut outcome = Outcome { json: damage::to_json(&report), ..Outcome::default() };
    outcome.text = list_damage(&name, &report, pages.as_ref());
    if let Some(Losses { entries, gaps }) = losses {
        let members: Vec<_> = entries.iter().map(|entry| as_text(entry.name())).collect();
        for member in &members {
            outcome.text += &format!("{name}: damaged member: {}\n", escape_text(member));
        }
        for gap in &gaps {
            outcome.text += &format!("{name}: lost: any members from {}\n", extent(gap));
        }
        outcome.json["members"] = members.into();
    }
    outcome.problems.extend(summarize(&name, &report, pages.as_ref()));
    outcome.problems.extend(index_error.map(|error| {
        match error {
            Error::IndexDisagrees => {
                damaged(&name, "its index disagrees with the members' own headers")
                    .hint("`xtink extract` writes only what the headers say")
            }
            _ => Problem::of(&name, error),
        }
    }));
    if outcome.problems.is_empty() && !plan.console.quiet {
        outcome.text = format!("{name}: ok\n");
    }
    outcome.json["ok"] = outcome.problems.is_empty().into();
    if let Some(pages) = &pages {
        outcome.json["repairable"] = (pages.is_repairable() && report.is_ok()).into();
    }
    Ok(outcome)
}

fn list_damage(name: &Name, report: &Report, pages: Option<&parity::Report>) -> String {
    let mut text = match pages {
        Some(pages) if pages.is_repairable() => format!("{name}: damaged: {pages}\n"),
        Some(pages) => format!("{name}: {pages}\n"),
        None => String::new(),
    };
    for run in &report.damaged {
        text += &format!("{name}: damaged: {}\n", describe(run));
    }
    if let Some(cut) = &report.cut {
        text += &format!("{name}: truncated: {}\n", describe(cut));
    }
    text
}

/// One problem that sums up the damage, if there is any. `pages` is the parity's report, if that has
/// found damage.
fn summarize(name: &Name, report: &Report, pages: Option<&parity::Report>) -> Option<Problem> {
    let mut cause = match (&report.damaged[..], &report.cut) {
        ([], None) => {
            if pages?.is_repairable() {
                return Some(super::repair::repairable(name));
            }
            let hint = "nothing is lost yet; decrypt it and encrypt it again";
            return Some(damaged(name, "its parity is damaged, and can't be repaired").hint(hint));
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
    Some(damaged(name, cause).suggest_recover(name))
}
