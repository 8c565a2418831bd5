//! `xtink extract` with `--offset` or `--length`: some of the bytes of one member.

use std::io::ErrorKind;
use std::path::Path;

use serde_json::{Value, json};

use crate::cli::args::Extract;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::parse::Offset;
use crate::cli::plan::Plan;
use crate::cli::report::Problem;
use crate::cli::trees::{AsArchive, TreeOpener};
use crate::read_at::{self, Section};

pub(super) fn extract(args: &Extract, plan: &'static Plan) -> Result<Value, Problem> {
    let [member] = &args.members.members[..] else {
        return Err(Problem::usage("--offset and --length take the name of one member"));
    };
    let member = Path::new(member);
    let opener = TreeOpener::for_serving(&args.open, false, plan)?;
    opener.set_at(&args.at);
    let destination = Destination::named(args.output.as_deref());
    let mut output = Output::create(&destination, Contents::Secret, &plan.outputs)?;

    let open = opener.tree(&plan.inputs[0], AsArchive::Always)?;
    let name = open.name_of(member);
    let file = open.tree.file(member).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Problem::failed(&name, "not found")
            .hint(format_args!("`{}` shows the names", opener.advice.list(&open.location))),
        ErrorKind::IsADirectory => Problem::failed(&name, "is a folder"),
        _ => Problem::io(&name, "open", error),
    })?;

    let start = match args.offset {
        None => 0,
        Some(Offset::FromStart(start)) => start,
        Some(Offset::FromEnd(distance)) => file.size.saturating_sub(distance),
    };
    let end = start.saturating_add(args.length.unwrap_or(u64::MAX));
    read_at::copy(Section(file, start..end), &mut output)
        .map_err(|error| Problem::of(&name, error))?;
    output.commit(&plan.outputs)?;
    Ok(json!({ "output": destination.name().for_json(), "written": 1, "failed": [] }))
}
