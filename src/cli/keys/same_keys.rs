//! The rule that a file which replaces another has the same keys: none fewer, and none more.

use super::opener::kdf_cost;
use crate::cli::report::{Name, Problem, Status};
use crate::{Header, SlotKind};

/// How the keys for a new file stand to the header of the old one.
pub(super) struct NewKeys<'a> {
    /// The old slots for key files that none of the new keys opens.
    pub missing: usize,
    /// The new keys and identities that don't open the old file.
    pub extra: usize,
    pub has_passphrase: bool,
    pub recipient_marks: Vec<&'a [u8]>,
}

/// Refuses any difference that shows. Most recipients are anonymous, so only their number does.
pub(super) fn check(old: &Header, name: &Name, new: NewKeys) -> Result<(), Problem> {
    let (mut added, old_marks) = (new.recipient_marks, old.recipient_marks());
    let mut take = |mark| added.iter().position(|new| *new == mark).map(|at| added.swap_remove(at));
    let lost = old_marks.iter().filter(|&&mark| take(mark).is_none()).count();
    let keys = old.slots().filter(|&slot| slot == SlotKind::Key).count();
    let had_passphrase = kdf_cost(old).is_some();
    let loss = |lost, all, what| match all {
        1 => format!("would lose its {what}"),
        _ => format!("would lose {lost} of its {all} {what}s"),
    };

    let (cause, remedy) = if old.slots().any(|slot| matches!(slot, SlotKind::Unknown(_))) {
        ("would lose a key of a kind that this xtink doesn't know".into(), "try a newer xtink")
    } else if new.missing > 0 && had_passphrase {
        let remedy = "name every one of its key files with -k, and add -p or --passphrase-file";
        (loss(new.missing, keys, "key"), remedy)
    } else if new.missing > 0 {
        (loss(new.missing, keys, "key"), "name every one of its key files with -k")
    } else if had_passphrase && !new.has_passphrase {
        (loss(1, 1, "passphrase"), "add -p or --passphrase-file")
    } else if lost > 0 {
        (loss(lost, old_marks.len(), "recipient"), "name every one of its recipients with -r or -R")
    } else if new.has_passphrase && !had_passphrase {
        ("has no passphrase, and would gain one".into(), "name only the keys that it has")
    } else if new.extra > 0 || !added.is_empty() {
        ("would gain a key that doesn't open it now".into(), "name only the keys that it has")
    } else {
        return Ok(());
    };
    let hint = format!("{remedy}; to change its keys, use `xtink rekey` first");
    Err(Problem::failed(name, cause).status(Status::WrongKey).hint(hint))
}
