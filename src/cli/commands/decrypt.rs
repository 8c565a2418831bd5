//! `xtink decrypt`

use std::path::Path;

use anyhow::{Result, bail};
use xtink::Header;

use super::select::Selection;
use crate::args::Decrypt;
use crate::input::{Location, SUFFIX};
use crate::opener::Opener;
use crate::output::{Access, Destination};
use crate::problem::Problem;
use crate::session::Session;

pub fn run(args: &Decrypt, session: &mut Session) -> Result<()> {
    session.outputs.force = args.out.force;
    let inputs = Location::claim_all(&args.files, session)?;
    if let Some(header) = &args.header {
        return decrypt_parts(args, header, &inputs, session);
    }
    let selection = Selection::of(args);
    if selection.is_some() && inputs.len() > 1 {
        bail!(Problem::usage("--offset, --length and --segments take one file"));
    }
    Destination::check_count(args.out.output.as_deref(), inputs.len())?;
    let mut opener = Opener::new(&args.open, session)?;
    for input in &inputs {
        let result = decrypt_file(args, input, selection, &mut opener, session);
        session.settle(result);
    }
    Ok(())
}

fn decrypt_file(
    args: &Decrypt,
    location: &Location,
    selection: Option<Selection>,
    opener: &mut Opener,
    session: &mut Session,
) -> Result<()> {
    let (name, option) = (location.name(), args.out.output.as_deref());
    let mut input = location.open_encrypted()?;
    let destination = match selection {
        Some(_) => Destination::named(option),
        None => Destination::for_input(option, location, || {
            location.plain_name().ok_or_else(|| {
                let problem = format_args!("{name}: the name doesn't end in {SUFFIX}");
                Problem::usage(problem).hint("name the output with -o, or use `-o -` for stdout")
            })
        })?,
    };
    let mut output = session.outputs.create(&destination, Access::Private)?;
    selection.map_or(Ok(()), |selection| selection.check(&input))?;
    let header = Header::read(&mut input).map_err(|error| location.header_problem(error))?;
    let decryptor = opener.open(&header, &name)?;

    if let Some(selection) = selection {
        selection.copy(&decryptor, &header, input, &mut output)?;
    } else {
        let (size, modified) = (input.size, input.modified);
        let input = session.progress(input, &name, size, Some(&output));
        decryptor.decrypt(input, &mut output).map_err(|error| Problem::of(&name, error))?;
        output.set_modified(modified);
    }
    Ok(session.finish(output, option.is_some())?)
}

fn decrypt_parts(
    args: &Decrypt,
    header: &Path,
    parts: &[Location],
    session: &mut Session,
) -> Result<()> {
    let header = Location::claim(header, session)?;
    let mut opener = Opener::new(&args.open, session)?;
    let destination = Destination::named(args.out.output.as_deref());
    let mut output = session.outputs.create(&destination, Access::Private)?;
    let decryptor = opener.open(&header.open_with_header()?.1, &header.name())?;
    for part in parts {
        decryptor.decrypt_part(part.open_encrypted()?, &mut output).map_err(|error| {
            let is_damage = matches!(error, xtink::Error::DamagedPart(_));
            let problem = Problem::of(&part.name(), error);
            let hint = "a part is whole records with no header; `xtink recover` takes anything";
            if is_damage { problem.hint(hint) } else { problem }
        })?;
    }
    Ok(session.outputs.commit(output)?)
}
