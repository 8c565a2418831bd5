//! `xtink list --versions` and `xtink list --since`

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::plural;
use crate::cli::args::List;
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Problem, as_text, escape_text};
use crate::cli::vaults::{self, local_time};
use crate::entries::{Entry, Selection};
use crate::vault::{Change, Counts, Head, Origin, Vault, Version, VersionId, count_changes};

const COLUMNS: usize = 9;
const LINES_PER_PRINT: usize = 1000;

type Row = [String; COLUMNS];

/// The files that differ between two versions, with their names.
type Changes = Vec<(Change, String)>;

pub fn run(args: &List, plan: &Plan) -> Result<(), Problem> {
    let selection = args.members.selection()?;
    let vault = open(args, plan)?;
    vaults::warn_if_outdated(&vault, plan);
    let mut listed = Vec::new();
    let mut previous = None;
    for head in vault.heads()? {
        let described = head.and_then(|head| {
            if args.members.is_empty() {
                return Ok(Some((head, Changes::new())));
            }
            let version = vault.version(head.id)?;
            let (counts, changes) = compare(previous.as_ref(), &version, &selection);
            previous = Some(version);
            let counts = Counts { stored: head.counts.stored, ..counts };
            Ok(if counts.files > 0 { Some((Head { counts, ..head }, changes)) } else { None })
        });
        match described {
            Ok(described) => listed.extend(described),
            Err(error) => plan.console.report(&error.into()),
        }
    }
    if listed.is_empty() && !args.members.is_empty() {
        return Err(Problem::failed(&plan.inputs[0].name(), "no version has such a file"));
    }

    if args.json {
        for (head, changes) in &listed {
            let mut object = to_json(head);
            if !args.members.is_empty() {
                object["changes"] = changes.iter().map(change_to_json).collect();
            }
            report::json::print(&object)?;
        }
        return Ok(());
    }
    let rows: Vec<_> = listed.iter().map(|(head, _)| row(head)).collect();
    for (line, (_, changes)) in table(&rows).into_iter().zip(&listed) {
        report::print(line)?;
        print_changes(changes, "    ")?;
    }
    Ok(())
}

pub fn since(args: &List, plan: &Plan) -> Result<(), Problem> {
    let selection = args.members.selection()?;
    let vault = open(args, plan)?;
    let old = vault.version(vault.find(args.since.unwrap_or_default())?)?;
    let new = vault.version(vault.find(args.at.at.unwrap_or_default())?)?;
    let (_, changes) = compare(Some(&old), &new, &selection);
    if args.json {
        changes.iter().try_for_each(|change| report::json::print(&change_to_json(change)))?;
    } else {
        print_changes(&changes, "")?;
    }
    vaults::report_flaws(new.flaws(), &selection, &plan.console);
    Ok(())
}

fn open(args: &List, plan: &Plan) -> Result<Vault, Problem> {
    output::check_stdout(&plan.outputs)?;
    let opener = Opener::new(&args.open, plan)?;
    vaults::open_without_warning(&plan.inputs[0], &opener, vaults::options(plan), plan)
}

/// Counts the chosen files of `new`, and lists those that differ from `old`.
fn compare(old: Option<&Version>, new: &Version, selection: &Selection) -> (Counts, Changes) {
    let is_chosen =
        |name: &[u8]| selection.includes(&Entry { name: name.into(), ..Entry::default() });
    let mut changes = Changes::new();
    let counts = count_changes(old, new, is_chosen, |change, name| {
        changes.push((change, as_text(name)));
    });
    (counts, changes)
}

fn print_changes(changes: &Changes, indent: &str) -> Result<(), Problem> {
    let line = |(change, name): &(Change, String)| {
        let sign = match change {
            Change::Added => '+',
            Change::Changed => '~',
            Change::Removed => '-',
        };
        format!("{indent}{sign} {}\n", escape_text(name))
    };
    for some in changes.chunks(LINES_PER_PRINT) {
        report::print(some.iter().map(line).collect::<String>())?;
    }
    Ok(())
}

fn change_to_json((change, name): &(Change, String)) -> Value {
    let change = match change {
        Change::Added => "added",
        Change::Changed => "changed",
        Change::Removed => "removed",
    };
    json!({ "change": change, "name": name })
}

/// Lines whose columns are aligned to the right.
fn table(rows: &[Row]) -> Vec<String> {
    let mut widths = [0; COLUMNS];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(widths) {
            if width > 0 {
                line += &format!("{cell:>width$}  ");
            }
        }
        lines.push(format!("{}\n", line.trim_end()));
    }
    lines
}

fn row(head: &Head) -> Row {
    let Counts { files, bytes, added, changed, removed, stale, doubtful, missing, stored } =
        head.counts;
    let mut flaws = Vec::new();
    for (count, word) in [(missing, "missing"), (stale, "stale"), (doubtful, "doubtful")] {
        if count > 0 {
            flaws.push(format!("{count} {word}"));
        }
    }
    [
        head.id.number.to_string(),
        local_time(head.time),
        escape_text(&as_text(&head.host)),
        plural(files, "file"),
        HumanBytes(bytes).to_string(),
        format!("+{added} ~{changed} -{removed}"),
        format!("stored {}", HumanBytes(stored)),
        head.id.id.to_string(),
        flaws.join(", "),
    ]
}

fn to_json(head: &Head) -> Value {
    let mut object = counts_to_json(head.id, &head.counts);
    object["parent"] = head.parent.map(|parent| parent.id.to_string()).into();
    object["time"] = { head.time.seconds }.into();
    object["host"] = as_text(&head.host).into();
    let source = |origin: &Origin| as_text(origin.path.as_ref().unwrap_or(&origin.name));
    object["source"] = head.origins.first().map(source).into();
    object["sources"] = head.origins.iter().map(source).collect();
    object["exclude"] = head.exclusions.patterns.clone().into();
    object
}

pub(super) fn counts_to_json(id: VersionId, counts: &Counts) -> Value {
    let Counts { files, bytes, added, changed, removed, stale, doubtful, missing, stored } =
        *counts;
    json!({
        "number": id.number,
        "id": id.id.to_string(),
        "files": files,
        "bytes": bytes,
        "added": added,
        "changed": changed,
        "removed": removed,
        "stale": stale,
        "doubtful": doubtful,
        "missing": missing,
        "stored": stored,
    })
}
