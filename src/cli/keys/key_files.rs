//! Reading the key files that a command names into a keyring.

use std::path::{Path, PathBuf};

use super::secrets;
use crate::Keyring;
use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Problem, Status};

/// How many unusable keys are named, of the thousands that a wrong file might have.
const MAX_NOTICES: usize = 5;

/// An empty keyring that asks its questions on the terminal.
fn empty_keyring() -> Keyring {
    #[cfg_attr(not(feature = "age"), expect(unused_mut))]
    let mut keyring = Keyring::new();
    #[cfg(feature = "age")]
    keyring.set_prompter(std::sync::Arc::new(super::prompter::TerminalPrompter));
    keyring
}

/// A keyring for opening files, or `None` if no file is named. A key that can't be used is only a
/// notice, unless none can.
pub fn usable_keys(paths: &[&PathBuf], plan: &Plan) -> Result<Option<Keyring>, Problem> {
    if paths.is_empty() {
        return Ok(None);
    }
    let mut keyring = empty_keyring();
    let mut skipped = Vec::new();
    let mut has_usable = false;
    for path in paths {
        match add(&mut keyring, path, plan) {
            Ok(problems) => {
                skipped.extend(problems.take(MAX_NOTICES));
                has_usable = true;
            }
            Err(problem) if problem.exit_status() == Status::WrongKey => skipped.push(problem),
            Err(problem) => return Err(problem),
        }
    }
    let failure = if has_usable { None } else { skipped.pop() };
    for problem in skipped {
        plan.console.notice(format_args!("skipped {problem}"));
    }
    match failure {
        Some(problem) => Err(problem),
        None => Ok(Some(keyring)),
    }
}

/// A keyring with every key of these files, for when leaving one out would lock somebody out.
pub fn all_keys(paths: &[PathBuf], plan: &Plan) -> Result<Keyring, Problem> {
    let mut keyring = empty_keyring();
    for path in paths {
        if let Some(problem) = add(&mut keyring, path, plan)?.next() {
            return Err(problem);
        }
    }
    Ok(keyring)
}

/// Adds the usable keys of a file, and returns what is wrong with the others.
fn add(
    keyring: &mut Keyring,
    path: &Path,
    plan: &Plan,
) -> Result<impl Iterator<Item = Problem> + use<>, Problem> {
    let name = Location::of(path).name();
    let errors = read(path, plan, |file| keyring.add_named_key_file(&name.to_string(), file))?;
    Ok(errors.into_iter().map(move |error| Problem::of(&name, error)))
}

/// Reads a key file. If `XTINK_KEY_FILE` named it, an error says so.
pub fn read<T>(
    path: &Path,
    plan: &Plan,
    parse: impl FnOnce(&[u8]) -> crate::Result<T>,
) -> Result<T, Problem> {
    secrets::read(path, parse).map_err(|problem| match &plan.default_key_file {
        Some(default) if default == path => {
            problem.hint("XTINK_KEY_FILE must be the name of a key file, or not be set")
        }
        _ => problem,
    })
}
