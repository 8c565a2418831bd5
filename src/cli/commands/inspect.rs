//! `xtink inspect`

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use anyhow::{Result, bail};
use indicatif::HumanBytes;
use serde_json::{Value, json};
use xtink::{Header, SlotKind};

use super::unkeyed::Layout;
use crate::args::Inspect;
use crate::input::{Input, Location};
use crate::output::{self, Access, Destination};
use crate::problem::Problem;
use crate::report;
use crate::session::Session;

pub fn run(args: &Inspect, session: &mut Session) -> Result<()> {
    session.outputs.force = args.force;
    let inputs = Location::claim_all(&args.files, session)?;
    if args.save_header.is_some() && inputs.len() > 1 {
        bail!(Problem::usage("--save-header takes one file"));
    }
    session.outputs.check_stdout()?;
    for input in &inputs {
        let result = inspect(args, input, session);
        session.settle(result);
    }
    Ok(())
}

fn inspect(args: &Inspect, location: &Location, session: &mut Session) -> Result<()> {
    let opened = location.open_with_header();
    if let (true, Err(problem)) = (args.json, &opened) {
        report::print_json(&json!({ "file": location.json_name(), "error": problem.to_string() }))?;
    }
    let (input, header) = opened?;
    let name = location.name();
    if let Some(path) = &args.save_header {
        let destination = Destination::named(Some(path));
        let mut backup = session.outputs.create(&destination, Access::Usual)?.for_ciphertext()?;
        if holds_records(path) {
            let cause = "is an encrypted file, which a header backup never replaces";
            let hint = "--save-header takes the backup's name, and the file comes after it";
            bail!(Problem::failed(&backup.name, cause).hint(hint));
        }
        backup.put(header.as_bytes())?;
        session.outputs.commit(backup)?;
        if destination.is_stdout() {
            return Ok(());
        }
    }

    let layout = layout(input, &header).map_err(|error| Problem::io(&name, "read", error))?;
    let plaintext = layout.plaintext_size();
    let segments = layout.full_records() + u64::from(plaintext.is_some());
    if args.json {
        report::print_json(&json!({
            "file": location.json_name(),
            "version": header.version(),
            "header_size": header.size(),
            "segment_size": header.segment_size().get(),
            "segments": segments,
            "plaintext_size": plaintext,
            "context": header.has_context(),
            "slots": header.slots().map(slot_to_json).collect::<Vec<_>>(),
            "authenticated": false,
        }))?;
    } else {
        output::print(format!("{name}\n{}", table(&header, segments, plaintext)))?;
    }

    // A header alone is a backup, and nothing is wrong with it.
    if !layout.is_empty() {
        layout.check_end(&name)?;
    }
    Ok(())
}

fn holds_records(path: &Path) -> bool {
    let read = |file: File| Some((Header::read_damaged(&file).ok()?, file.metadata().ok()?.len()));
    let found = path.is_file().then(|| read(File::open(path).ok()?)).flatten();
    found.is_some_and(|(header, size)| size > header.size())
}

fn layout(input: Input, header: &Header) -> io::Result<Layout> {
    if input.size.is_some() {
        return Layout::of_end(header.segment_size(), &input, header.size());
    }
    let mut layout = Layout::new(header.segment_size());
    io::copy(&mut BufReader::with_capacity(256 * 1024, layout.watch(input)), &mut io::sink())?;
    Ok(layout)
}

fn table(header: &Header, segments: u64, plaintext: Option<u64>) -> String {
    let bytes = |count| match count {
        ..1024 => format!("{count} bytes"),
        _ => format!("{count} bytes ({})", HumanBytes(count)),
    };
    let rows = [
        ("version", header.version().to_string()),
        ("header size", bytes(header.size())),
        ("segment size", bytes(header.segment_size().get())),
        ("segments", segments.to_string()),
        ("plaintext size", plaintext.map_or("unknown: there is no last record".into(), bytes)),
        ("context", if header.has_context() { "needed" } else { "none" }.into()),
    ];
    let rows = rows.into_iter().chain(header.slots().map(|slot| ("opens with", describe(slot))));
    rows.map(|(label, value)| format!("  {label:<16}{value}\n")).collect::<String>()
        + "  These figures are unauthenticated; `xtink verify` checks them with the key.\n"
}

fn describe(slot: SlotKind) -> String {
    match slot {
        SlotKind::Passphrase(cost) => format!(
            "a passphrase (Argon2id: {}, passes {}, lanes {})",
            HumanBytes(cost.memory()),
            cost.passes(),
            cost.lanes()
        ),
        SlotKind::Key => "a key file".into(),
        SlotKind::Age => "an age identity".into(),
        _ => "something that this xtink doesn't know".into(),
    }
}

fn slot_to_json(slot: SlotKind) -> Value {
    match slot {
        SlotKind::Passphrase(cost) => json!({
            "type": "passphrase",
            "memory": cost.memory(),
            "passes": cost.passes(),
            "lanes": cost.lanes(),
        }),
        SlotKind::Key => json!({ "type": "key" }),
        SlotKind::Age => json!({ "type": "age" }),
        _ => json!({ "type": "unknown" }),
    }
}
