//! `xtink inspect`

use std::io::{self, BufReader, Read};
use std::path::Path;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use crate::cli::args::Inspect;
use crate::cli::input::{Encrypted, Input, Location, ReadOptions, mention_mending};
use crate::cli::jobs::{self, Outcome};
use crate::cli::output::{self, Contents, Destination, Output};
use crate::cli::plan::{Job, Listing, Plan};
use crate::cli::report::Problem;
use crate::cli::vaults;
use crate::layers::Layers;
use crate::{Header, KeylessWalk, SlotKind};

pub fn run(args: &Inspect, plan: &Plan) -> anyhow::Result<()> {
    if args.save_header.is_some() && plan.inputs.len() > 1 {
        anyhow::bail!(Problem::usage("--save-header takes one file"));
    }
    output::check_stdout(&plan.outputs)?;
    let listing = Listing::new(plan, &args.tree, None)?;
    if let Some(path) = &args.save_header
        && Destination::named(Some(path)).is_stdout()
    {
        return Ok(save_header(
            &Encrypted::open(&plan.inputs[0], &plan.reading)?.header,
            path,
            plan,
        )?);
    }
    jobs::run(plan, &listing, |job, reading| match vaults::named(&job.input) {
        Some(_) if args.save_header.is_none() => {
            let describe = |slot| (describe(slot), slot_to_json(slot));
            super::vault::ways_in::inspect(&job.input, &args.open, describe, plan)
        }
        _ => inspect(job, reading, args, plan),
    });
    Ok(())
}

fn inspect(
    job: &Job,
    reading: &ReadOptions,
    args: &Inspect,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let mut source = Encrypted::open(&job.input, reading)?;
    if let Some(path) = &args.save_header {
        save_header(&source.header, path, plan)?;
    }
    let walk = walk(&mut source, reading)?;
    let (header, name, layers) = (&source.header, &source.name, source.file.layers());
    mention_mending(&source.file.health(), name, &plan.console);

    // A header alone is a backup, and nothing is wrong with it.
    let cut = walk.check_end().err().filter(|_| !walk.is_empty());
    Ok(Outcome {
        text: format!("{name}\n{}", table(header, layers, &walk)),
        json: to_json(header, layers, &walk),
        problems: cut.map(|error| Problem::of(name, error)).into_iter().collect(),
        ..Outcome::default()
    })
}

fn save_header(header: &Header, path: &Path, plan: &Plan) -> Result<(), Problem> {
    let destination = Destination::named(Some(path));
    let mut backup = Output::create(&destination, Contents::Ciphertext, &plan.outputs)?;
    if backup.is_new_file() && holds_records(path) {
        let cause = "is an encrypted file, which a header backup never replaces";
        let hint = "--save-header takes the backup's name, and the file comes after it";
        return Err(Problem::failed(&backup.name, cause).hint(hint));
    }
    backup.put(header.as_bytes())?;
    backup.commit(&plan.outputs)
}

/// Whether this is an xtink file with more in it than a header, however damaged.
fn holds_records(path: &Path) -> bool {
    let input =
        path.is_file().then(|| Input::open(&Location::Path(path.into()), &ReadOptions::default()));
    let Some(Ok(input)) = input else { return false };
    // Only layers that are damaged fail to come off.
    let Ok(mut file) = Encrypted::peel(input) else { return true };
    !file.layers().is_bare()
        || Header::read_damaged(&mut file).is_ok() && file.read_exact(&mut [0]).is_ok()
}

/// Looks at the end of the records, which in a stream means reading them all.
fn walk(source: &mut Encrypted, reading: &ReadOptions) -> Result<KeylessWalk, Problem> {
    if source.is_seekable() {
        let walk = KeylessWalk::of_end(&source.header, &source.file);
        return walk.map_err(|error| Problem::of(&source.name, error));
    }
    reading.progress.start(&source.name, source.size);
    let mut walk = KeylessWalk::new(&source.header);
    io::copy(
        &mut BufReader::with_capacity(256 * 1024, walk.watch(&mut source.file)),
        &mut io::sink(),
    )
    .map_err(|error| Problem::io(&source.name, "read", error))?;
    Ok(walk)
}

/// The version of the outermost binary layer, which is what an older xtink would see.
fn version(header: &Header, layers: Layers) -> u8 {
    if layers.parity().is_some() { 2 } else { header.version() }
}

fn table(header: &Header, layers: Layers, walk: &KeylessWalk) -> String {
    let bytes = |count| match count {
        ..1024 => format!("{count} bytes"),
        _ => format!("{count} bytes ({})", HumanBytes(count)),
    };
    let unknown = match walk.check_end() {
        Ok(()) => "unknown without the key",
        Err(_) => "unknown: there is no last record",
    };
    let plaintext = walk.plaintext_size().map_or(unknown.into(), bytes);
    let mut rows = vec![("version", version(header, layers).to_string())];
    rows.extend(layers.has_armor().then(|| ("armor", "yes".into())));
    rows.extend(layers.parity().map(|percent| ("parity", percent.to_string())));
    rows.extend(header.compression().map(|level| ("compressed", format!("zstd, level {level}"))));
    rows.extend(header.is_padded().then(|| ("padded", "yes".into())));
    rows.extend([
        ("header size", bytes(header.size())),
        ("segment size", bytes(header.segment_size().get())),
        ("segments", walk.segments().to_string()),
        ("plaintext size", plaintext),
        ("context", if header.has_context() { "needed" } else { "none" }.into()),
    ]);
    rows.extend(header.slots().map(|slot| ("opens with", describe(slot))));
    rows.iter().map(|(label, value)| format!("  {label:<16}{value}\n")).collect::<String>()
        + "  These figures are unauthenticated; `xtink verify` checks them with the key.\n"
}

fn to_json(header: &Header, layers: Layers, walk: &KeylessWalk) -> Value {
    let mut object = json!({
        "version": version(header, layers),
        "header_size": header.size(),
        "segment_size": header.segment_size().get(),
        "segments": walk.segments(),
        "plaintext_size": walk.plaintext_size(),
        "context": header.has_context(),
        "slots": header.slots().map(slot_to_json).collect::<Vec<_>>(),
        "authenticated": false,
    });
    if layers.has_armor() {
        object["armor"] = true.into();
    }
    if let Some(percent) = layers.parity() {
        object["parity"] = percent.get().into();
    }
    if let Some(level) = header.compression() {
        (object["compressed"], object["level"]) = (true.into(), level.get().into());
    }
    if header.is_padded() {
        object["padded"] = true.into();
    }
    object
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
