//! `xtink verify VAULT`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::plural;
use crate::cli::input::Location;
use crate::cli::jobs::Outcome;
use crate::cli::keys::Opener;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, Status, as_text, escape_text};
use crate::cli::vaults;
use crate::vault::{self, Access, At, Flaw, Verdict, VersionId};

/// One of the vault's own files, and what is wrong with it.
struct DamagedFile {
    name: Name,
    problem: Problem,
}

pub fn run(
    location: &Location,
    at: Option<At>,
    opener: &Opener,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let name = location.name();
    let vault = Arc::new(vaults::open(location, opener, vaults::options(plan), plan)?);
    let _lock = vaults::lock_for(Access::Read, &vault, plan)?;
    let only = at.map(|at| vault.find(at)).transpose()?;
    let progress = plan.console.progress();
    let on_total = |bytes| progress.start(&name, Some(bytes));
    let mut verdict = vault::verify(&vault, only, on_total, |len| progress.add_bytes(len))?;
    let remembered = vault.remember_damage(&verdict);

    let mut damaged = Vec::new();
    for error in verdict.damaged.drain(..) {
        let name = error.path().map_or_else(|| name.clone(), Name::new);
        damaged.push(DamagedFile { name, problem: error.into() });
    }
    let mut outcome = Outcome {
        text: list(&verdict, &damaged, &name),
        json: to_json(&verdict, &damaged),
        notices: notices(&verdict, &name),
        ..Outcome::default()
    };
    if let Some(status) = damaged.iter().map(|file| file.problem.exit_status()).max() {
        outcome.problems.push(damage_problem(&verdict, remembered, &name).status(status));
    }
    if !verdict.repairable.is_empty() {
        let files = plural(verdict.repairable.len(), "file");
        let cause = format!("is damaged in {files}, which parity can repair");
        let hint = format!("run `xtink repair --recursive {}`", name.for_shell());
        outcome.problems.push(Problem::failed(&name, cause).status(Status::BadFile).hint(hint));
    }
    if !verdict.flaws.is_empty() {
        let cause = format!("paths that are missing, stale or doubtful: {}", verdict.flaws.len());
        outcome.problems.push(Problem::failed(&name, cause));
    }
    if outcome.problems.is_empty() && !plan.console.quiet {
        let versions = plural(verdict.versions, "version");
        let packs = plural(verdict.packs, "pack");
        outcome.text = format!("{name}: ok\n");
        outcome.notices.push(format!("{name}: checked {versions} and {packs}"));
    }
    outcome.json["ok"] = outcome.problems.is_empty().into();
    Ok(outcome)
}

/// Sums up the damage. `remembered` is how noting it for the next backup has gone.
fn damage_problem(verdict: &Verdict, remembered: vault::Result<()>, name: &Name) -> Problem {
    let files = verdict.lost_files.len();
    let versions = verdict.lost_versions.len();
    let cause = format!("is damaged: files lost: {files}, whole versions lost: {versions}");
    let problem = Problem::failed(name, cause);
    if verdict.bad_packs.is_empty() {
        return problem;
    }
    match remembered.map_err(Problem::from) {
        Ok(()) => problem.hint("the next backup from here stores again what its folder still has"),
        Err(cause) => problem.hint(format_args!("the next backup won't know of this: {cause}")),
    }
}

fn notices(verdict: &Verdict, vault: &Name) -> Vec<String> {
    let mut notices = Vec::new();
    for name in verdict.missing_key_files.iter().map(Name::new) {
        notices.push(format!("{name}: is missing; `xtink rekey` writes a key afresh"));
    }
    for name in verdict.strays.iter().map(Name::new) {
        notices.push(format!("{name}: is not used by the vault"));
    }
    if !verdict.flawed_versions.is_empty() {
        notices.push(format!(
            "{vault}: some paths are missing, stale or doubtful in {}; --at names them",
            describe(&verdict.flawed_versions)
        ));
    }
    notices
}

fn list(verdict: &Verdict, damaged: &[DamagedFile], name: &Name) -> String {
    let mut text = String::new();
    for file in damaged {
        text += &format!("{}\n", escape_text(&file.problem.to_string()));
    }
    for path in &verdict.repairable {
        text += &format!("{}: is damaged, and can be repaired\n", Name::new(path));
    }
    for number in &verdict.lost_versions {
        text += &format!("{name}: lost: version {number}\n");
    }
    for (file, versions) in &verdict.lost_files {
        let file = escape_text(&as_text(file));
        text += &format!("{name}: lost: {file}, in {}\n", describe(versions));
    }
    for (path, flaw) in &verdict.flaws {
        text += &format!("{name}: {}\n", escape_text(&vaults::flaw(path, *flaw).to_string()));
    }
    text
}

/// Like `versions 1-4, 7`.
fn describe(versions: &[VersionId]) -> String {
    let mut runs = Vec::new();
    for run in versions.chunk_by(|a, b| b.number - a.number <= 1) {
        let first = run[0].number;
        let last = run[run.len() - 1].number;
        runs.push(if first == last { first.to_string() } else { format!("{first}-{last}") });
    }
    let word = if versions.len() == 1 { "version" } else { "versions" };
    format!("{word} {}", runs.join(", "))
}

fn to_json(verdict: &Verdict, damaged: &[DamagedFile]) -> Value {
    let mut lost = Vec::new();
    for (name, versions) in &verdict.lost_files {
        let numbers: Value = versions.iter().map(|id| id.number).collect();
        lost.push(json!({ "name": as_text(name), "versions": numbers }));
    }
    let mut damaged_files = Vec::new();
    for DamagedFile { name, problem } in damaged {
        damaged_files.push(json!({ "file": name.for_json(), "error": problem.to_string() }));
    }
    let names_of = |is_wanted: fn(&Flaw) -> bool| {
        let wanted = verdict.flaws.iter().filter(|(_, flaw)| is_wanted(flaw));
        wanted.map(|(name, _)| as_text(name)).collect::<Value>()
    };
    let path = |path: &PathBuf| Name::new(path).for_json();
    json!({
        "truncated": false,
        "damaged": [],
        "versions": verdict.versions,
        "damaged_files": damaged_files,
        "repairable_files": verdict.repairable.iter().map(path).collect::<Value>(),
        "lost_versions": verdict.lost_versions,
        "lost": lost,
        "missing": names_of(|flaw| *flaw == Flaw::Missing),
        "stale": names_of(|flaw| *flaw == Flaw::Stale),
        "doubtful": names_of(|flaw| matches!(flaw, Flaw::Doubtful(_))),
    })
}
