//! `xtink list --versions`

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::plural;
use crate::cli::args::List;
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Problem, as_text, escape_text};
use crate::cli::vaults::{self, local_time};
use crate::vault::{Counts, Head, VersionId};

const COLUMNS: usize = 9;

type Row = [String; COLUMNS];

pub fn run(args: &List, plan: &Plan) -> Result<(), Problem> {
    output::check_stdout(&plan.outputs)?;
    let opener = Opener::new(&args.open, plan)?;
    let vault = vaults::open(&plan.inputs[0], &opener, vaults::options(plan), plan)?;
    let mut heads = Vec::new();
    for head in vault.heads()? {
        match head {
            Ok(head) => heads.push(head),
            Err(error) => plan.console.report(&error.into()),
        }
    }
    if args.json {
        return heads.iter().try_for_each(|head| report::json::print(&to_json(head)));
    }
    let rows: Vec<_> = heads.iter().map(row).collect();
    report::print(table(&rows))
}

/// Lines whose columns are aligned to the right.
fn table(rows: &[Row]) -> String {
    let mut widths = [0; COLUMNS];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(widths) {
            if width > 0 {
                line += &format!("{cell:>width$}  ");
            }
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn row(head: &Head) -> Row {
    let Counts { files, bytes, added, changed, removed, stale, stored } = head.counts;
    [
        head.id.number.to_string(),
        local_time(head.time),
        escape_text(&as_text(&head.host)),
        plural(files, "file"),
        HumanBytes(bytes).to_string(),
        format!("+{added} ~{changed} -{removed}"),
        format!("stored {}", HumanBytes(stored)),
        head.id.id.to_string(),
        if stale > 0 { format!("{stale} stale") } else { String::new() },
    ]
}

fn to_json(head: &Head) -> Value {
    let mut object = counts_to_json(head.id, &head.counts);
    object["parent"] = head.parent.map(|parent| parent.id.to_string()).into();
    object["time"] = { head.time.seconds }.into();
    object["host"] = as_text(&head.host).into();
    object["source"] = as_text(&head.source).into();
    object
}

pub(super) fn counts_to_json(id: VersionId, counts: &Counts) -> Value {
    let Counts { files, bytes, added, changed, removed, stale, stored } = *counts;
    json!({
        "number": id.number,
        "id": id.id.to_string(),
        "files": files,
        "bytes": bytes,
        "added": added,
        "changed": changed,
        "removed": removed,
        "stale": stale,
        "stored": stored,
    })
}
