//! Finding the headers among the inputs.

use std::io::Read;

use xtink::{Error, Header};

use super::Mode;
use super::part::Part;
use crate::input::Location;
use crate::name::Name;
use crate::problem::{Problem, Status};

/// The different headers that are tried. Each may cost an Argon2 run and a scan.
const MAX_HEADERS: usize = 8;

/// How far into an input a header is looked for, when none starts with one.
const MAX_PREFIX: u64 = 1 << 20;

/// The header that `--header` names.
pub fn named(location: &Location, mode: Mode) -> Result<(Name, Header), Problem> {
    let header = read(location.open_encrypted()?, mode);
    Ok((location.name(), header.map_err(|error| location.header_problem(error))?))
}

/// The headers to try, the intact ones first. Never none.
pub fn among(parts: &[Part], mode: Mode) -> Result<Vec<(Name, Header)>, Problem> {
    let (mut found, mut failure) = (Vec::<(Name, Header)>::new(), None);
    for part in parts {
        match read(part.stream()?, mode) {
            Ok(header) if found.iter().any(|(_, h)| h.as_bytes() == header.as_bytes()) => {}
            Ok(header) => {
                found.push((part.location.name(), header));
                found.sort_by_cached_key(|(_, header)| !header.is_intact());
                found.truncate(MAX_HEADERS);
            }
            // That is how any part looks.
            Err(Error::NotXtink(_)) if parts.len() > 1 => {}
            Err(Error::NotXtink(what)) => {
                let cause = format_args!("has no header; if it isn't a part, {what}");
                failure =
                    Some(Problem::failed(&part.location.name(), cause).status(Status::BadFile));
            }
            Err(error) => _ = failure.get_or_insert_with(|| part.location.header_problem(error)),
        }
    }
    if found.is_empty() && mode == Mode::Forgiving {
        found.extend(parts.iter().find_map(|part| Some((part.location.name(), displaced(part)?))));
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let none = || Problem::new(Status::BadFile, "there is no header among the inputs");
    let hint = "add the header, another copy of the file, or a backup with --header";
    Err(failure.unwrap_or_else(none).hint(hint))
}

fn read(input: impl Read, mode: Mode) -> xtink::Result<Header> {
    match mode {
        Mode::Strict => Header::read(input),
        Mode::Forgiving => Header::read_damaged(input),
    }
}

/// A header that has other bytes before it, such as a message that went to the same stream.
fn displaced(part: &Part) -> Option<Header> {
    let mut bytes = Vec::new();
    // What could be read is worth searching.
    _ = part.stream().ok()?.take(MAX_PREFIX).read_to_end(&mut bytes);
    let starts = (1..bytes.len()).filter(|&at| bytes[at..].starts_with(b"\x89XTK"));
    starts.take(MAX_HEADERS).find_map(|at| Header::read(&bytes[at..]).ok())
}
