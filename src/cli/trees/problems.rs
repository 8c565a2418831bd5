//! What commands say about a tree and its entries.

use std::fmt::Display;

use super::OpenTree;
pub use crate::cli::report::as_text;
use crate::cli::report::{Console, Name, Problem, Status, escape_text};
use crate::entries::{Findings, Gap};

pub const WRONG_INDEX: &str = "its index disagrees with a member's own header, so it was not used";
pub const UNCONFIRMED: &str = "nothing confirms the members found past the damage, so a crafted file in the archive could have forged them";

pub fn damaged(name: &Name, cause: impl Display) -> Problem {
    Problem::failed(name, cause).status(Status::BadFile)
}

/// Like `bytes 4096-8191`, or `byte 4096 on`.
pub fn extent(gap: &Gap) -> String {
    match gap.end() {
        Some(end) => format!("bytes {}-{}", gap.start(), end - 1),
        None => format!("byte {} on", gap.start()),
    }
}

/// Reports what a pass over a tree didn't find, and the damage that it met between members.
///
/// Damage fails the run if it may have cost something that was asked for, and otherwise is a
/// warning.
pub fn conclude(
    open: &OpenTree,
    Findings { selection, gaps, bad_end, .. }: &Findings,
    console: &Console,
) {
    let name = &open.location.name();
    let tell = |cause: &dyn Display, is_loss: bool| {
        if is_loss {
            console.report(&damaged(name, cause));
        } else {
            console.notice(format_args!("{name}: {cause}"));
        }
    };
    for gap in gaps {
        if gap.may_hide_members() {
            let cause = format!("{}; any members from {} are lost", gap.cause(), extent(gap));
            if selection.is_satisfied() {
                tell(&cause, false);
            } else {
                console.report(&damaged(name, cause).suggest_recover(name));
            }
        } else {
            tell(gap.cause(), selection.is_everything());
        }
    }
    if gaps.iter().any(|gap| gap.leaves_doubt() && selection.reaches(gap.start())) {
        tell(&UNCONFIRMED, true);
    }
    if let Some(error) = bad_end.as_ref().filter(|_| gaps.is_empty()) {
        tell(&error, selection.is_everything());
    }
    for pattern in selection.include.unused().map(escape_text) {
        console
            .report(&Problem::failed(name, format_args!("has no member that matches '{pattern}'")));
    }
    for pattern in selection.exclude.unmatched().map(escape_text) {
        console.notice(format_args!("--exclude '{pattern}' matched nothing"));
    }
    for missing in selection.missing() {
        let missing = Name::new(as_text(missing));
        let hint = how_to_find(open, &missing);
        console
            .report(&Problem::failed(name, format_args!("has no member '{missing}'")).hint(hint));
    }
}

/// In a vault, a file that this version lacks is most likely in an earlier one.
fn how_to_find(open: &OpenTree, missing: &Name) -> String {
    let list = open.opener.advice.list(&open.location);
    match missing.as_path().file_name() {
        Some(file) if open.tree.version().is_some() => format!(
            "`{list} --versions --include {}` shows the versions that have it; choose one with --at",
            Name::new(file).for_shell()
        ),
        _ => format!("`{list}` shows the names"),
    }
}
