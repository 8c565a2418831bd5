//! Removing an input for `--rm`, or an output for `--delete`.

use std::path::Path;
use std::{fs, io};

use serde_json::json;

use super::outcome::{Original, Outcome};
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::Problem;
use crate::mirror::{Orphan, link_target};
use crate::output::{Stamp, folder_of, has_other_links};

const HAS_CHANGED: &str = "not removed: it has changed since it was opened";

/// Removes an input that is as it was when it was read. Returns a notice if its data stays.
pub(super) fn remove_input(
    input: &Location,
    original: &Original,
    plan: &Plan,
) -> Result<Option<String>, Problem> {
    let opened = match original {
        Original::File(opened) => opened,
        Original::Symlink(target) => return remove_symlink(input, target, plan).map(|()| None),
    };
    let metadata = fs::symlink_metadata(path_of(input));
    remove_file(input, opened, plan)?;
    let remark = match metadata {
        Ok(link) if link.is_symlink() => "it was a symbolic link, and the file it led to stays",
        Ok(file) if has_other_links(&file) => "its data stays under another hard link",
        _ => return Ok(None),
    };
    Ok(Some(format!("{}: removed, but {remark}", input.name())))
}

pub(super) fn remove_orphan(orphan: &Orphan, plan: &Plan) -> Result<Outcome, Problem> {
    let location = Location::Found(orphan.found.clone());
    if plan.is_dry_run {
        let text = format!("would remove {}\n", location.name());
        return Ok(Outcome { text, json: json!({ "would": ["remove"] }), ..Outcome::default() });
    }
    if let Some(checked) = &orphan.file {
        remove_file(&location, checked, plan)?;
    } else {
        let folder = &orphan.found.path;
        fs::remove_dir(folder).map_err(|error| Problem::io(&location.name(), "remove", error))?;
        plan.outputs.note_changed(folder_of(folder));
    }
    Ok(Outcome { json: json!({ "removed": true }), ..Outcome::default() })
}

fn remove_file(file: &Location, opened: &Stamp, plan: &Plan) -> Result<(), Problem> {
    let name = file.name();
    if plan.is_secret(opened) {
        return Err(Problem::failed(&name, "not removed: it is a key or passphrase of this run"));
    }
    match plan.outputs.remove_unchanged(path_of(file), opened, || unlink(file)) {
        Ok(true) => Ok(()),
        Ok(false) => Err(Problem::failed(&name, HAS_CHANGED)),
        Err(error) => Err(Problem::io(&name, "remove", error)),
    }
}

fn remove_symlink(link: &Location, target: &[u8], plan: &Plan) -> Result<(), Problem> {
    let failed = |error| Problem::io(&link.name(), "remove", error);
    if link_target(path_of(link)).map_err(failed)? != target {
        return Err(Problem::failed(&link.name(), HAS_CHANGED));
    }
    unlink(link).map_err(failed)?;
    plan.outputs.note_changed(folder_of(path_of(link)));
    Ok(())
}

fn unlink(file: &Location) -> io::Result<()> {
    match file {
        Location::Found(found) => found.remove(),
        _ => fs::remove_file(path_of(file)),
    }
}

fn path_of(file: &Location) -> &Path {
    file.path().expect("only a path is ever removed")
}
