//! `xtink list`

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::extract::plaintext::Plaintext;
use super::extract::problems::{WRONG_INDEX, as_text, conclude, problem};
use super::extract::spot_check;
use crate::archive::{self, Catalog, Kind, Member, Selection};
use crate::cli::args::List;
use crate::cli::input::{Encrypted, mention_mending};
use crate::cli::keys::Opener;
use crate::cli::output;
use crate::cli::plan::Plan;
use crate::cli::report::{self, Problem, escape_text};

pub fn run(args: &List, plan: &Plan) -> anyhow::Result<()> {
    output::check_stdout(&plan.outputs)?;
    let (opener, reading) = (Opener::new(&args.open, plan)?, plan.reading_with_progress());
    let source = Encrypted::open(&plan.inputs[0], &reading)?;
    let (is_seekable, name) = (source.is_seekable(), &source.name);
    let decryptor = opener.open(&source.header, name)?;
    reading.progress.start(name, source.size);

    let (health, mut file) = (source.file.health(), source.file.forgiving());
    let mut selection = Selection::new(args.members.iter().map(|name| name.as_encoded_bytes()));
    let failed = |error| problem(name, error);
    let (catalog, end) = if is_seekable {
        let plaintext =
            Plaintext::open(&decryptor, &file).map_err(|error| Problem::of(name, error))?;
        let archive =
            spot_check::open(plaintext.bytes(), &selection, name, &plan.console).map_err(failed)?;
        (archive.into_catalog(), plaintext.into_damage())
    } else {
        (Catalog::read(archive::past_damage(decryptor.reader(&mut file))).map_err(failed)?, None)
    };

    if !is_seekable && catalog.gaps().is_empty() && catalog.is_index_backed() == Some(false) {
        plan.console.notice(format_args!("{name}: {WRONG_INDEX}"));
    }
    print(catalog.members().filter(|member| selection.accept(member)), args)?;
    mention_mending(&health, name, &plan.console);
    conclude(name, &selection, catalog.gaps(), end, &plan.console);
    Ok(())
}

fn print(mut members: impl Iterator<Item = Member>, args: &List) -> Result<(), Problem> {
    if args.json {
        return members.try_for_each(|member| report::json::print(&to_json(&member)));
    }
    let (zone, mut text) = (args.long.then(TimeZone::system), String::new());
    for member in members {
        let line =
            zone.as_ref().map_or_else(|| as_text(member.name()), |zone| describe(&member, zone));
        text += &escape_text(&line);
        text.push('\n');
        if text.len() >= 64 << 10 {
            report::print(std::mem::take(&mut text))?;
        }
    }
    report::print(text)
}

/// The letter for a kind in a long line, and its name in JSON.
fn labels(kind: Kind) -> (char, &'static str) {
    match kind {
        Kind::File => ('-', "file"),
        Kind::Folder => ('d', "folder"),
        Kind::Symlink => ('l', "symlink"),
        Kind::HardLink => ('h', "hardlink"),
        _ => ('?', "special"),
    }
}

fn to_json(member: &Member) -> Value {
    json!({
        "name": as_text(member.name()),
        "type": labels(member.kind()).1,
        "size": member.size(),
        "mode": member.mode(),
        "mtime": member.modified(),
        "target": member.target().map(as_text),
    })
}

/// A line like those of `ls -l`.
fn describe(member: &Member, zone: &TimeZone) -> String {
    let time = match Timestamp::from_second(member.modified()) {
        Ok(time) => zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string(),
        Err(_) => member.modified().to_string(),
    };
    let arrow = if member.kind() == Kind::HardLink { "link to" } else { "->" };
    let target = member.target().map(|target| format!(" {arrow} {}", as_text(target)));
    let (kind, mode, size) = (labels(member.kind()).0, permissions(member.mode()), member.size());
    format!(
        "{kind}{mode} {size:>12} {time} {}{}",
        as_text(member.name()),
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
