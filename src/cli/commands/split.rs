//! `xtink split`

use serde_json::{Value, json};

use crate::cli::args::Split;
use crate::cli::input::{Encrypted, mention_mending};
use crate::cli::jobs;
use crate::cli::output::Destination;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::file::split::{HEADER, Splitter};

pub fn run(args: &Split, plan: &Plan) -> anyhow::Result<()> {
    Ok(jobs::run_once(plan, || split(args, plan))?)
}

fn split(args: &Split, plan: &Plan) -> Result<Value, Problem> {
    let folder = &args.output;
    if Destination::named(Some(folder)).path().is_none() {
        return Err(Problem::usage("split writes a folder, so -o can't be stdout"));
    }
    let reading = plan.reading_with_progress();
    let Encrypted { mut file, header, name, size, .. } =
        Encrypted::open(&plan.inputs[0], &reading)?;
    let failed = |error| Problem::of(&name, error);

    let max_size = args.part_size.unwrap_or(0);
    let splitter = Splitter::new(&header, max_size, folder, &plan.outputs).map_err(failed)?;
    let part_size = splitter.part_size();
    if args.part_size.is_some_and(|wanted| wanted < part_size) {
        let notice = format!("parts will be {part_size} bytes, the size of one record");
        plan.console.notice(notice);
    }
    reading.progress.start(&name, size);
    let parts = splitter.split(&mut file).map_err(failed)?;

    mention_mending(&file.health(), &name, &plan.console);
    if file.layers().parity().is_some() {
        let notice = format!("{name}: its parts are plain records, without its parity");
        plan.console.notice(notice);
    }
    Ok(json!({
        "output": Name::new(folder).for_json(),
        "header": Name::new(folder.join(HEADER)).for_json(),
        "parts": parts.iter().map(|part| Name::new(part).for_json()).collect::<Vec<_>>(),
        "part_size": part_size,
    }))
}
