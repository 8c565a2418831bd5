//! Removing an input for `--rm`, or an output for `--delete`.

use std::fs;

use serde_json::json;

use super::outcome::Outcome;
use crate::cli::input::Location;
use crate::cli::plan::{Orphan, Plan};
use crate::cli::report::Problem;
use crate::output::{Stamp, has_other_links};

/// Removes an input that is as it was when it was opened. Returns a notice if its data stays.
pub(super) fn remove_input(
    input: &Location,
    opened: &Stamp,
    plan: &Plan,
) -> Result<Option<String>, Problem> {
    let metadata = input.path().and_then(|path| fs::symlink_metadata(path).ok());
    remove_file(input, opened, plan)?;
    let remark = match metadata {
        Some(link) if link.is_symlink() => "it was a symbolic link, and the file it led to stays",
        Some(file) if has_other_links(&file) => "its data stays under another hard link",
        _ => return Ok(None),
    };
    Ok(Some(format!("{}: removed, but {remark}", input.name())))
}

pub(super) fn remove_orphan(orphan: &Orphan, plan: &Plan) -> Result<Outcome, Problem> {
    let (location, path) = (orphan.location(), &orphan.found.path);
    if plan.is_dry_run {
        let text = format!("would remove {}\n", location.name());
        return Ok(Outcome { text, json: json!({ "would": ["remove"] }), ..Outcome::default() });
    }
    match &orphan.file {
        Some(checked) => remove_file(&location, checked, plan)?,
        None => {
            fs::remove_dir(path).map_err(|error| Problem::io(&location.name(), "remove", error))?;
            plan.outputs.note_changed(path.parent().unwrap_or(path));
        }
    }
    Ok(Outcome { json: json!({ "removed": true }), ..Outcome::default() })
}

fn remove_file(file: &Location, opened: &Stamp, plan: &Plan) -> Result<(), Problem> {
    let (name, path) = (file.name(), file.path().expect("only a path is ever removed"));
    let kept = |why| Problem::failed(&name, format_args!("not removed: {why}"));
    if plan.is_secret(opened) {
        return Err(kept("it is a key or passphrase of this run"));
    }
    let unlink = || match file {
        Location::Found(found) => found.remove(),
        _ => fs::remove_file(path),
    };
    match plan.outputs.remove_unchanged(path, opened, unlink) {
        Ok(true) => Ok(()),
        Ok(false) => Err(kept("it has changed since it was opened")),
        Err(error) => Err(Problem::io(&name, "remove", error)),
    }
}
