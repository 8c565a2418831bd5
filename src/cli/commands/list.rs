//! `xtink list`

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::cli::args::List;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Repeats, escape_text};
use crate::cli::trees::problems::{WRONG_INDEX, as_text, conclude, problem};
use crate::cli::trees::{AsArchive, TreeOpener};
use crate::entries::{Entry, Error, Kind, Next};

pub fn run(args: &List, plan: &'static Plan) -> anyhow::Result<()> {
    output::check_stdout(&plan.outputs)?;
    let selection = args.members.selection()?;
    let opener = TreeOpener::for_one_pass(&args.open, plan)?;
    opener.set_at(&args.at);
    let (open, name) = (opener.tree(&plan.inputs[0], AsArchive::Always)?, &plan.inputs[0].name());
    opener.reading.progress.start(name, open.stored_size);

    let (zone, mut text, mut repeats) =
        (args.long.then(TimeZone::system), String::new(), Repeats::default());
    let mut show = |next| {
        match next {
            Next::Intact(entry) if args.json => report::json::print(&to_json(&entry))?,
            Next::Intact(entry) => {
                let long = zone.as_ref().map(|zone| describe(&entry, zone));
                text += &escape_text(&long.unwrap_or_else(|| as_text(entry.name())));
                text.push('\n');
            }
            Next::Lost(entry, cause) => {
                repeats.report(&problem(&open.name_of_entry(&entry), cause), &plan.console);
            }
            Next::Above(_) => {}
        }
        if text.len() >= 64 << 10 { report::print(std::mem::take(&mut text)) } else { Ok(()) }
    };
    let mut each = |next| show(next).map_err(|problem| Error::Write(problem.into()));
    let findings = open.tree.backend().visit(selection, &mut each).map_err(|e| problem(name, e))?;
    report::print(text)?;
    repeats.finish();

    if findings.is_index_wrong {
        plan.console.notice(format_args!("{name}: {WRONG_INDEX}"));
    }
    open.tell_after_pass();
    conclude(name, &findings, &plan.console);
    Ok(())
}

/// The letter for a kind in a long line, and its name in JSON.
fn labels(kind: Kind) -> (char, &'static str) {
    match kind {
        Kind::File => ('-', "file"),
        Kind::Folder => ('d', "folder"),
        Kind::Symlink => ('l', "symlink"),
        Kind::HardLink => ('h', "hardlink"),
        Kind::Special => ('?', "special"),
    }
}

fn to_json(entry: &Entry) -> Value {
    json!({
        "name": as_text(entry.name()),
        "type": labels(entry.kind()).1,
        "size": entry.size(),
        "mode": entry.mode(),
        "mtime": entry.modified(),
        "target": entry.target().map(as_text),
    })
}

/// A line like those of `ls -l`.
fn describe(entry: &Entry, zone: &TimeZone) -> String {
    let time = match Timestamp::from_second(entry.modified()) {
        Ok(time) => zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string(),
        Err(_) => entry.modified().to_string(),
    };
    let arrow = if entry.kind() == Kind::HardLink { "link to" } else { "->" };
    let target = entry.target().map(|target| format!(" {arrow} {}", as_text(target)));
    let (kind, mode, size) = (labels(entry.kind()).0, permissions(entry.mode()), entry.size());
    format!(
        "{kind}{mode} {size:>12} {time} {}{}",
        as_text(entry.name()),
        target.unwrap_or_default()
    )
}

/// Like `rwxr-x---`.
fn permissions(mode: u32) -> String {
    let has = |bit: u32| mode & bit != 0;
    let class = |(shift, special, marks): (u32, u32, [char; 2])| {
        let letter = |bit: u32, letter| if has(bit << shift) { letter } else { '-' };
        let run = if has(special) { marks[usize::from(has(1 << shift))] } else { letter(1, 'x') };
        [letter(4, 'r'), letter(2, 'w'), run]
    };
    [(6, 0o4000, ['S', 's']), (3, 0o2000, ['S', 's']), (0, 0o1000, ['T', 't'])]
        .into_iter()
        .flat_map(class)
        .collect()
}
