//! `xtink list`

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::cli::args::List;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Problem, Repeats, escape_text};
use crate::cli::trees::problems::{WRONG_INDEX, as_text, conclude};
use crate::cli::trees::{AsArchive, TreeOpener};
use crate::cli::vaults;
use crate::entries::{Entry, Kind, Next};

/// Lines are printed once there are this many bytes of them.
const PRINT_AT: usize = 64 << 10;

pub fn run(args: &List, plan: &'static Plan) -> anyhow::Result<()> {
    output::check_stdout(&plan.outputs)?;
    let selection = args.members.selection()?;
    let opener = TreeOpener::for_one_pass(&args.open, plan)?;
    opener.set_at(&args.at);
    let name = &plan.inputs[0].name();
    let open = opener.tree(&plan.inputs[0], AsArchive::Always)?;
    opener.reading.progress.start(name, open.stored_size);

    let zone = if args.long { Some(TimeZone::system()) } else { None };
    let mut lines = String::new();
    let mut repeats = Repeats::default();
    let mut show = |next| {
        match next {
            Next::Intact(entry) if args.json => report::json::print(&to_json(&entry))?,
            Next::Intact(entry) => {
                let line = match &zone {
                    Some(zone) => long_line(&entry, zone),
                    None => as_text(entry.name()),
                };
                lines += &escape_text(&line);
                lines.push('\n');
            }
            Next::Lost(entry, cause) => {
                repeats.report(&Problem::of(&open.name_of_entry(&entry), cause), &plan.console);
            }
            Next::Above(_) => {}
        }
        if lines.len() >= PRINT_AT { report::print(std::mem::take(&mut lines)) } else { Ok(()) }
    };
    // A failure to print is kept as it is, since it also rules out a report on stdout.
    let mut printed = Ok(());
    let visited = open.tree.visit(selection, &mut |next| {
        printed = show(next);
        printed.clone().map_err(Problem::into_error)
    });
    printed?;
    let findings = visited.map_err(|error| Problem::of(name, error))?;
    report::print(lines)?;
    repeats.finish();

    if findings.is_index_wrong {
        plan.console.notice(format_args!("{name}: {WRONG_INDEX}"));
    }
    open.tell_after_pass();
    vaults::report_flaws(open.tree.flaws(), &findings.selection, &plan.console);
    conclude(&open, &findings, &plan.console);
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
    let (_, kind) = labels(entry.kind());
    json!({
        "name": as_text(entry.name()),
        "type": kind,
        "size": entry.size(),
        "mode": entry.mode(),
        "mtime": entry.modified(),
        "target": entry.target().map(as_text),
    })
}

/// A line like those of `ls -l`.
fn long_line(entry: &Entry, zone: &TimeZone) -> String {
    let time = match Timestamp::from_second(entry.modified()) {
        Ok(time) => zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string(),
        Err(_) => entry.modified().to_string(),
    };
    let (letter, _) = labels(entry.kind());
    let mode = permissions(entry.mode());
    let name = as_text(entry.name());
    let line = format!("{letter}{mode} {:>12} {time} {name}", entry.size());
    match entry.target().map(as_text) {
        Some(target) if entry.kind() == Kind::HardLink => format!("{line} link to {target}"),
        Some(target) => format!("{line} -> {target}"),
        None => line,
    }
}

/// Like `rwxr-x---`.
fn permissions(mode: u32) -> String {
    let mut text = String::new();
    // The owner, the group and the others each have a special bit, shown in place of their `x`.
    for (shift, special_bit, special_letter) in
        [(6, 0o4000, 's'), (3, 0o2000, 's'), (0, 0o1000, 't')]
    {
        let rights = mode >> shift;
        let may_run = rights & 1 != 0;
        text.push(if rights & 4 != 0 { 'r' } else { '-' });
        text.push(if rights & 2 != 0 { 'w' } else { '-' });
        text.push(if mode & special_bit == 0 {
            if may_run { 'x' } else { '-' }
        } else if may_run {
            special_letter
        } else {
            special_letter.to_ascii_uppercase()
        });
    }
    text
}
