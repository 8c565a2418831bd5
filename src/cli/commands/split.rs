//! `xtink split`

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Result, bail};
use xtink::Header;

use crate::args::Split;
use crate::input::Location;
use crate::name::Name;
use crate::os;
use crate::output::{Access, Destination, folder_of};
use crate::problem::{Problem, Status, TRY_RECOVER};
use crate::session::Session;

pub fn run(args: &Split, session: &mut Session) -> Result<()> {
    session.outputs.force = args.force;
    if let Destination::Stdout = Destination::named(Some(&args.output)) {
        bail!(Problem::usage("split writes a folder, so -o can't be stdout"));
    }
    let location = Location::claim(&args.file, session)?;
    let (input, header) = location.open_with_header()?;
    let (name, size) = (location.name(), input.size);

    let (folder, is_new) = (&args.output, !args.output.is_dir());
    let failed = |error| Problem::io(&Name::new(folder), "create the folder", error);
    if is_new {
        fs::create_dir(folder).map_err(failed)?;
    }
    let mut created = Vec::new();
    let input = session.progress(input, &name, size, None);
    let mut result = split(args, &header, input, &name, &mut created, session);
    if is_new && session.outputs.sync {
        result = result.and_then(|()| os::sync_folder(folder_of(folder)).map_err(failed));
    }
    if result.is_err() {
        created.iter().for_each(|path| _ = fs::remove_file(path));
        if is_new {
            _ = fs::remove_dir(folder);
        }
    }
    Ok(result?)
}

/// Writes the parts, and lists in `created` those that replaced nothing.
fn split(
    args: &Split,
    header: &Header,
    mut input: impl Read,
    name: &Name,
    created: &mut Vec<PathBuf>,
    session: &mut Session,
) -> Result<(), Problem> {
    let size = header.segment_size();
    let per_part = (args.part_size.unwrap_or(0) / size.record_size()).max(1);
    let part_size = per_part * size.record_size();
    if args.part_size.is_some_and(|wanted| wanted < part_size) {
        session.notice(format_args!("parts will be {part_size} bytes, the size of one record"));
    }

    // Opened first, to be refused early, and named last: a folder with a header has all its parts.
    let header_path = Destination::Path(args.output.join("header"));
    let mut header_file = session.outputs.create(&header_path, Access::Usual)?;
    header_file.put(header.as_bytes())?;

    for first in (0u64..).step_by(usize::try_from(per_part).unwrap_or(usize::MAX)) {
        let path = args.output.join(format!("{first:010}.part"));
        let is_new = fs::symlink_metadata(&path).is_err();
        let mut part = session.outputs.create(&Destination::Path(path.clone()), Access::Usual)?;
        let len = part.copy_from(input.by_ref().take(part_size), name)?;
        if len < part_size && size.plaintext_size(len).is_none() {
            let problem = Problem::failed(name, "truncated: it doesn't end with a last record");
            return Err(problem.status(Status::BadFile).hint(TRY_RECOVER));
        }
        session.outputs.commit(part)?;
        created.extend(is_new.then_some(path));
        if len < part_size {
            break;
        }
    }
    session.outputs.commit(header_file)
}
