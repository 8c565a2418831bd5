//! `xtink verify VAULT`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::plural;
use crate::cli::input::Location;
use crate::cli::jobs::Outcome;
use crate::cli::keys::Opener;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status, as_text, escape_text};
use crate::cli::vaults;
use crate::vault::{self, At, Verdict, VersionId};

pub fn run(
    location: &Location,
    at: Option<At>,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let (name, vault) =
        (location.name(), vaults::open(location, opener, vaults::options(plan), plan)?);
    let only = at.map(|at| vault.find(at)).transpose()?;
    let progress = plan.console.progress();
    let on_total = |bytes| progress.start(&name, Some(bytes));
    let mut verdict = vault::verify(&vault, only, on_total, |len| progress.add_bytes(len))?;

    let mut outcome = Outcome { notices: notices(&verdict), ..Outcome::default() };
    let damaged: Vec<_> =
        verdict.damaged.drain(..).map(|it| (Name::new(&it.path), Problem::from(it))).collect();
    outcome.text = list(&verdict, &damaged, &name);
    outcome.json = to_json(&verdict, &damaged);
    let hint = match vault.remember_damage(verdict.bad_packs.clone()) {
        Ok(()) => "the next backup from here stores again what its folder still has".into(),
        Err(error) => format!("the next backup won't know of this: {}", Problem::from(error)),
    };
    if let Some(status) = damaged.iter().map(|(_, problem)| problem.exit_status()).max() {
        let (files, versions) = (verdict.lost_files.len(), verdict.lost_versions.len());
        let cause = format!("is damaged: files lost: {files}, whole versions lost: {versions}");
        let problem = Problem::failed(&name, cause).status(status);
        outcome.problems.push(if verdict.bad_packs.is_empty() {
            problem
        } else {
            problem.hint(hint)
        });
    }
    if !verdict.repairable.is_empty() {
        let cause = format!(
            "is damaged in {}, which parity can repair",
            plural(verdict.repairable.len(), "file")
        );
        let hint = format!("run `xtink repair --recursive {}`", name.for_shell());
        outcome.problems.push(Problem::failed(&name, cause).status(Status::BadFile).hint(hint));
    }
    if outcome.problems.is_empty() && !plan.console.quiet {
        let (versions, packs) =
            (plural(verdict.versions, "version"), plural(verdict.packs, "pack"));
        outcome.text = format!("{name}: ok\n");
        outcome.notices.push(format!("{name}: checked {versions} and {packs}"));
    }
    outcome.json["ok"] = outcome.problems.is_empty().into();
    Ok(outcome)
}

fn notices(verdict: &Verdict) -> Vec<String> {
    let keys = verdict.missing_key_files.iter().map(|path| {
        format!("{}: is missing; `xtink rekey` writes a way in afresh", Name::new(path))
    });
    let strays = verdict
        .strays
        .iter()
        .map(|path| format!("{}: is not used, since xtink gives no such name", Name::new(path)));
    keys.chain(strays).collect()
}

fn list(verdict: &Verdict, damaged: &[(Name, Problem)], name: &Name) -> String {
    let damaged =
        damaged.iter().map(|(_, problem)| format!("{}\n", escape_text(&problem.to_string())));
    let repairable = verdict
        .repairable
        .iter()
        .map(|path| format!("{}: is damaged, and can be repaired\n", Name::new(path)));
    let versions =
        verdict.lost_versions.iter().map(|number| format!("{name}: lost: version {number}\n"));
    let files = verdict.lost_files.iter().map(|(file, versions)| {
        format!("{name}: lost: {}, in {}\n", escape_text(&as_text(file)), describe(versions))
    });
    damaged.chain(repairable).chain(versions).chain(files).collect()
}

/// Like `versions 1-4, 7`.
fn describe(versions: &[VersionId]) -> String {
    let run = |run: &[VersionId]| match (run[0].number, run[run.len() - 1].number) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    let runs: Vec<_> = versions.chunk_by(|a, b| b.number - a.number <= 1).map(run).collect();
    format!("version{} {}", if versions.len() == 1 { "" } else { "s" }, runs.join(", "))
}

fn to_json(verdict: &Verdict, damaged: &[(Name, Problem)]) -> Value {
    let numbers = |ids: &[VersionId]| ids.iter().map(|id| id.number).collect::<Value>();
    let lost = |(name, ids): (&Vec<u8>, &Vec<_>)| json!({ "name": as_text(name), "versions": numbers(ids) });
    let file = |(name, problem): &(Name, Problem)| json!({ "file": name.for_json(), "error": problem.to_string() });
    let path = |path: &PathBuf| Name::new(path).for_json();
    json!({
        "truncated": false,
        "damaged": [],
        "versions": verdict.versions,
        "damaged_files": damaged.iter().map(file).collect::<Value>(),
        "repairable_files": verdict.repairable.iter().map(path).collect::<Value>(),
        "lost_versions": verdict.lost_versions,
        "lost": verdict.lost_files.iter().map(lost).collect::<Value>(),
    })
}
