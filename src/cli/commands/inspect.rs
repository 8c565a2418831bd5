//! `xtink inspect`

use std::path::Path;
use std::sync::OnceLock;

use indicatif::HumanBytes;
use serde_json::{Value, json};

use crate::cli::args::Inspect;
use crate::cli::input::{Encrypted, ReadOptions, mention_mending};
use crate::cli::jobs::{self, Outcome};
use crate::cli::keys::{Opener, VARIABLE};
use crate::cli::output::{self, Contents, Destination, Output};
use crate::cli::plan::{Job, Listing, Plan};
use crate::cli::report::Problem;
use crate::cli::vaults;
use crate::file::extent::{Extent, holds_records};
use crate::layers::Layers;
use crate::records::Decryptor;
use crate::{Header, SlotKind};

pub fn run(args: &Inspect, plan: &Plan) -> anyhow::Result<()> {
    if args.save_header.is_some() && plan.inputs.len() > 1 {
        anyhow::bail!(Problem::usage("--save-header takes one file"));
    }
    output::check_stdout(&plan.outputs)?;
    let listing = Listing::new(plan, &args.tree, None)?;
    if let Some(path) = &args.save_header
        && Destination::named(Some(path)).is_stdout()
    {
        let file = Encrypted::open(&plan.inputs[0], &plan.reading)?;
        return Ok(save_header(&file.header, path, plan)?);
    }
    let keys = Keys { args, plan, opener: OnceLock::new() };
    jobs::run(plan, &listing, |job, reading| {
        if args.save_header.is_some() || !vaults::is_named(&job.input)? {
            return inspect(job, reading, &keys, args, plan);
        }
        let describe = |slot| (describe(slot), slot_to_json(slot));
        super::vault::keys::inspect(&job.input, &args.open, describe, plan)
    });
    Ok(())
}

/// The keys of a run. They are read when the first file needs them, since most runs need none.
struct Keys<'a> {
    args: &'a Inspect,
    plan: &'a Plan,
    opener: OnceLock<Result<Opener, Problem>>,
}

impl Keys<'_> {
    /// Unlocks a file, if there is a key for it.
    ///
    /// A key that an option names must open the file. One from the environment may be meant for
    /// other files, so it is tried only if the size can't be told without it, and nothing is asked.
    fn unlock(&self, file: &Encrypted) -> Result<Option<Decryptor>, Problem> {
        if self.args.open.secrets.names_any() {
            return self.open(file).map(Some);
        }
        let is_in_environment =
            self.plan.default_key_file.is_some() || std::env::var_os(VARIABLE).is_some();
        if !is_in_environment || !file.header.framing().has_frames() {
            return Ok(None);
        }
        match self.open(file) {
            Ok(decryptor) => Ok(Some(decryptor)),
            Err(problem) => {
                self.plan.console.notice(problem);
                Ok(None)
            }
        }
    }

    fn open(&self, file: &Encrypted) -> Result<Decryptor, Problem> {
        let opener = self.opener.get_or_init(|| {
            let opener = Opener::new(&self.args.open, self.plan)?;
            if !self.args.open.secrets.names_any() {
                opener.stop_asking();
            }
            Ok(opener)
        });
        opener.as_ref().map_err(Problem::clone)?.open(&file.header, &file.name)
    }
}

fn inspect(
    job: &Job,
    reading: &ReadOptions,
    keys: &Keys,
    args: &Inspect,
    plan: &Plan,
) -> Result<Outcome, Problem> {
    let source = Encrypted::open(&job.input, reading)?;
    if let Some(path) = &args.save_header {
        save_header(&source.header, path, plan)?;
    }
    let header = source.header.clone();
    let name = source.name.clone();
    let layers = source.file.layers();
    let health = source.file.health();

    let mut problems = Vec::new();
    let decryptor = keys.unlock(&source).unwrap_or_else(|problem| {
        problems.push(problem);
        None
    });
    if !source.is_seekable() {
        reading.progress.start(&name, source.size);
    }
    let failed = |error| Problem::of(&name, error);
    let mut extent = Extent::of(source.file, &header, decryptor).map_err(failed)?;
    mention_mending(&health, &name, &plan.console);
    problems.extend(extent.damage.take().map(failed));
    Ok(Outcome {
        text: format!("{name}\n{}", table(&header, layers, &extent)),
        json: to_json(&header, layers, &extent),
        problems,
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

fn table(header: &Header, layers: Layers, extent: &Extent) -> String {
    let bytes = |count| match count {
        ..1024 => format!("{count} bytes"),
        _ => format!("{count} bytes ({})", HumanBytes(count)),
    };
    let plaintext = match extent.plaintext_size {
        Some(size) => bytes(size),
        None if extent.has_last_record => "unknown without the key".into(),
        None => "unknown: there is no last record".into(),
    };
    let mut rows = vec![("version", layers.version(header).to_string())];
    if layers.has_armor() {
        rows.push(("armor", "yes".into()));
    }
    if let Some(percent) = layers.parity() {
        rows.push(("parity", percent.to_string()));
    }
    if let Some(level) = header.compression() {
        rows.push(("compressed", format!("zstd, level {level}")));
    }
    if header.is_padded() {
        rows.push(("padded", "yes".into()));
    }
    rows.extend([
        ("header size", bytes(header.size())),
        ("segment size", bytes(header.segment_size().get())),
        ("segments", extent.segments.to_string()),
        ("plaintext size", plaintext),
        ("context", if header.has_context() { "needed" } else { "none" }.into()),
    ]);
    rows.extend(header.slots().map(|slot| ("opens with", describe(slot))));

    let remark = if extent.is_authentic {
        "The header and the size are authentic; `xtink verify` checks the contents."
    } else {
        "These figures are unauthenticated; `xtink verify` checks them with the key."
    };
    let rows: String =
        rows.iter().map(|(label, value)| format!("  {label:<16}{value}\n")).collect();
    format!("{rows}  {remark}\n")
}

fn to_json(header: &Header, layers: Layers, extent: &Extent) -> Value {
    let mut object = json!({
        "version": layers.version(header),
        "header_size": header.size(),
        "segment_size": header.segment_size().get(),
        "segments": extent.segments,
        "plaintext_size": extent.plaintext_size,
        "context": header.has_context(),
        "slots": header.slots().map(slot_to_json).collect::<Vec<_>>(),
        "authenticated": extent.is_authentic,
    });
    if layers.has_armor() {
        object["armor"] = true.into();
    }
    if let Some(percent) = layers.parity() {
        object["parity"] = percent.get().into();
    }
    if let Some(level) = header.compression() {
        object["compressed"] = true.into();
        object["level"] = level.get().into();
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
