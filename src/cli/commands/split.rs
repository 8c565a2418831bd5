//! `xtink split`

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::bail;

use crate::cli::args::Split;
use crate::cli::input::{Encrypted, mention_mending};
use crate::cli::output::Destination;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::output::NewSet;
use crate::records::KeylessWalk;

const HEADER: &str = "header";

const BUFFER_SIZE: usize = 256 << 10;

pub fn run(args: &Split, plan: &Plan) -> anyhow::Result<()> {
    let folder = &args.output;
    if Destination::named(Some(folder)).path().is_none() {
        bail!(Problem::usage("split writes a folder, so -o can't be stdout"));
    }
    let reading = plan.reading_with_progress();
    let Encrypted { mut file, header, name, size, .. } =
        Encrypted::open(&plan.inputs[0], &reading)?;

    let cannot_create = |path: &Path, error| Problem::io(&Name::new(path), "create", error);
    let failed = |error| cannot_create(folder, error);
    let set = NewSet::new(&plan.outputs, folder, is_member).map_err(failed)?;
    for old in set.earlier().map_err(failed)? {
        let old = folder.join(old);
        plan.outputs.check(&old).map_err(|error| cannot_create(&old, error))?;
    }

    let record_size = header.layout().record_size();
    let records_per_part = (args.part_size.unwrap_or(0) / record_size).max(1);
    let part_size = records_per_part * record_size;
    if args.part_size.is_some_and(|wanted| wanted < part_size) {
        let notice = format!("parts will be {part_size} bytes, the size of one record");
        plan.console.notice(notice);
    }

    reading.progress.start(&name, size);
    let mut writer = MemberWriter { set, folder, input: &name, buffer: vec![0; BUFFER_SIZE] };
    let mut walk = KeylessWalk::new(&header);
    let mut first_record = 0;
    loop {
        let part = walk.watch(&mut file).take(part_size);
        let len = writer.write(&format!("{first_record:010}.part"), part)?;
        walk.check_order().map_err(|error| Problem::of(&name, error))?;
        if len < part_size {
            break;
        }
        first_record += records_per_part;
    }
    walk.check_end().map_err(|error| Problem::of(&name, error))?;
    writer.write(HEADER, header.as_bytes())?;
    writer.set.commit().map_err(failed)?;

    mention_mending(&file.health(), &name, &plan.console);
    if file.layers().parity().is_some() {
        let notice = format!("{name}: its parts are plain records, without its parity");
        plan.console.notice(notice);
    }
    Ok(())
}

/// Whether `split` gives files such a name.
fn is_member(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_suffix(".part"));
    name == HEADER || number.is_some_and(|n| n.len() >= 10 && n.parse::<u64>().is_ok())
}

/// Writes the parts and the header.
struct MemberWriter<'a> {
    set: NewSet<'a>,
    folder: &'a Path,
    input: &'a Name,
    buffer: Vec<u8>,
}

impl MemberWriter<'_> {
    /// Returns the member's length. A failure names the input or the member, whichever had it.
    fn write(&mut self, member: &str, mut contents: impl Read) -> Result<u64, Problem> {
        let cannot_write =
            |error| Problem::io(&Name::new(self.folder.join(member)), "write", error);
        let mut file = self.set.start_member(member.as_ref()).map_err(cannot_write)?;
        let mut total = 0;
        loop {
            let len = match contents.read(&mut self.buffer) {
                Ok(0) => break,
                Ok(len) => len,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Problem::io(self.input, "read", error)),
            };
            file.write_all(&self.buffer[..len]).map_err(cannot_write)?;
            total += len as u64;
        }
        self.set.finish_member(file).map_err(cannot_write)?;
        Ok(total)
    }
}
