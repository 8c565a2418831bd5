//! `xtink split`

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, bail};
use xtink::Header;

use super::unkeyed::Layout;
use crate::args::Split;
use crate::input::Location;
use crate::name::Name;
use crate::os::{self, Doomed};
use crate::output::{Destination, Output, folder_of};
use crate::problem::Problem;
use crate::session::Session;

const HEADER: &str = "header";

/// Writes the whole set in a hidden folder first, so that a failure leaves no part of it and harms
/// no earlier one.
pub fn run(args: &Split, session: &mut Session) -> Result<()> {
    session.outputs.force = args.force;
    if let Destination::Stdout = Destination::named(Some(&args.output)) {
        bail!(Problem::usage("split writes a folder, so -o can't be stdout"));
    }
    let location = Location::claim(&args.file, session)?;
    let (input, header) = location.open_with_header()?;

    let (folder, name) = (&args.output, Name::new(&args.output));
    let failed = |error| Problem::io(&name, "create", error);
    let is_new = fs::symlink_metadata(folder).is_err();
    let home = if is_new { folder_of(folder) } else { folder };
    if !is_new {
        old_set(folder, session)?;
    }
    let ((), staging) = Doomed::new(home, "", |path| fs::create_dir(path)).map_err(failed)?;

    let size = input.size;
    let input = session.progress(input, &location.name(), size, None);
    let files = write_set(args, &header, input, &location.name(), staging.path(), session)?;

    let flush = |folder| match session.outputs.sync.then(|| os::sync_folder(folder)) {
        Some(Err(error)) => Err(Problem::io(&name, "flush to disk", error)),
        _ => Ok(()),
    };
    if is_new {
        flush(staging.path())?;
        // This can replace only an empty folder.
        fs::rename(staging.path(), folder).map_err(failed)?;
        return Ok(flush(home).inspect_err(|_| _ = fs::rename(folder, staging.path()))?);
    }
    // The header goes first and comes last, so a folder that has one has all of its parts.
    let old = old_set(folder, session)?;
    old.iter().try_for_each(|file| fs::remove_file(folder.join(file))).map_err(failed)?;
    let publish = |file: &String| fs::rename(staging.path().join(file), folder.join(file));
    files.iter().try_for_each(publish).map_err(failed)?;
    Ok(flush(home)?)
}

/// The files of an earlier split in `folder`, its header first, if they may be replaced. All must
/// go: one that stayed would be taken for a part of the new set.
fn old_set(folder: &Path, session: &Session) -> Result<Vec<OsString>, Problem> {
    let is_ours = |name: &OsString| {
        let number = name.to_str().and_then(|name| name.strip_suffix(".part"));
        name == HEADER || number.is_some_and(|n| n.len() >= 10 && n.parse::<u64>().is_ok())
    };
    let listed: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.file_name())).collect());
    let mut files = listed.map_err(|error| Problem::io(&Name::new(folder), "list", error))?;
    files.retain(is_ours);
    files.sort_by_key(|name| name != HEADER);
    files.iter().try_for_each(|file| session.outputs.check_replaceable(&folder.join(file)))?;
    Ok(files)
}

/// Writes the parts and then the header into `staging`, and returns their names in that order.
fn write_set(
    args: &Split,
    header: &Header,
    mut input: impl Read,
    name: &Name,
    staging: &Path,
    session: &Session,
) -> Result<Vec<String>, Problem> {
    let size = header.segment_size();
    let per_part = (args.part_size.unwrap_or(0) / size.record_size()).max(1);
    let part_size = per_part * size.record_size();
    if args.part_size.is_some_and(|wanted| wanted < part_size) {
        session.notice(format_args!("parts will be {part_size} bytes, the size of one record"));
    }
    let write = |file: &str, contents: &mut dyn Read| {
        let shown = Name::new(args.output.join(file));
        let mut output = Output::plain(&staging.join(file), shown, session.outputs.sync)?;
        let len = output.copy_from(contents, name)?;
        output.commit().map(|_| len)
    };

    let (mut files, mut layout) = (Vec::new(), Layout::new(size));
    loop {
        let file = format!("{:010}.part", files.len() as u64 * per_part);
        let len = write(&file, &mut layout.watch(&mut input).take(part_size))?;
        layout.check_order(name)?;
        files.push(file);
        if len < part_size {
            break;
        }
    }
    layout.check_end(name)?;
    write(HEADER, &mut header.as_bytes())?;
    files.push(HEADER.into());
    Ok(files)
}
