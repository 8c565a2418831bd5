//! `xtink split`

use std::ffi::OsStr;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::bail;

use crate::KeylessWalk;
use crate::cli::args::Split;
use crate::cli::input::{Encrypted, mention_mending};
use crate::cli::output::Destination;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::output::NewSet;

const HEADER: &str = "header";

pub fn run(args: &Split, plan: &Plan) -> anyhow::Result<()> {
    if Destination::named(Some(&args.output)).path().is_none() {
        bail!(Problem::usage("split writes a folder, so -o can't be stdout"));
    }
    let reading = plan.reading_with_progress();
    let Encrypted { mut file, header, name, size, .. } =
        Encrypted::open(&plan.inputs[0], &reading)?;

    let failed = |error| Problem::io(&Name::new(&args.output), "create", error);
    let mut set = NewSet::new(&plan.outputs, &args.output, is_member).map_err(failed)?;
    for old in set.earlier().map_err(failed)?.iter().map(|old| args.output.join(old)) {
        plan.outputs.check(&old).map_err(|error| Problem::io(&Name::new(&old), "create", error))?;
    }

    let record_size = header.layout().record_size();
    let per_part = (args.part_size.unwrap_or(0) / record_size).max(1);
    let part_size = per_part * record_size;
    if args.part_size.is_some_and(|wanted| wanted < part_size) {
        plan.console
            .notice(format_args!("parts will be {part_size} bytes, the size of one record"));
    }

    reading.progress.start(&name, size);
    let (mut walk, damaged) = (KeylessWalk::new(&header), |error| Problem::of(&name, error));
    for first in (0..).map(|part| part * per_part) {
        let part = walk.watch(&mut file).take(part_size);
        let len = write_member(&mut set, &args.output, &format!("{first:010}.part"), part, &name)?;
        walk.check_order().map_err(damaged)?;
        if len < part_size {
            break;
        }
    }
    walk.check_end().map_err(damaged)?;
    write_member(&mut set, &args.output, HEADER, header.as_bytes(), &name)?;
    set.commit().map_err(failed)?;

    mention_mending(&file.health(), &name, &plan.console);
    if file.layers().parity().is_some() {
        plan.console
            .notice(format_args!("{name}: its parts are plain records, without its parity"));
    }
    Ok(())
}

fn is_member(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_suffix(".part"));
    name == HEADER || number.is_some_and(|n| n.len() >= 10 && n.parse::<u64>().is_ok())
}

/// Returns the member's length.
fn write_member(
    set: &mut NewSet,
    folder: &Path,
    member: &str,
    contents: impl Read,
    input: &Name,
) -> Result<u64, Problem> {
    let failed = |error| Problem::io(&Name::new(folder.join(member)), "write", error);
    let mut file = set.start_member(member.as_ref()).map_err(failed)?;
    let contents = NamedErrors { contents, name: input };
    let len = io::copy(&mut BufReader::with_capacity(256 * 1024, contents), &mut file);
    len.and_then(|len| set.finish_member(file).map(|()| len)).map_err(failed)
}

/// Marks a reader's errors as its own, so that a copy's failure names the right side.
struct NamedErrors<'a, R> {
    contents: R,
    name: &'a Name,
}

impl<R: Read> Read for NamedErrors<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let name =
            |error: io::Error| io::Error::new(error.kind(), Problem::io(self.name, "read", error));
        self.contents.read(buffer).map_err(name)
    }
}
