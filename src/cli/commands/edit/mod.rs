//! `xtink edit`

mod draft;

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;

use self::draft::{Draft, Edited};
use crate::cli::args::Edit;
use crate::cli::input::{Encrypted, SUFFIX, mention_mending};
use crate::cli::keys::{LockOptions, Locker, PassphraseSource};
use crate::cli::os;
use crate::cli::output::{Contents, Destination, Output, Rewritable};
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::layers::Layers;
use crate::output::Stamp;
use crate::{CreateOptions, Error, Header, Locks, OnDamage, Plaintext, SegmentSize};

/// A draft, and all that it takes to save it.
struct Session<'a> {
    args: &'a Edit,
    plan: &'a Plan,
    draft: Draft,
    locks: Arc<Locks>,
    layers: Layers,
    segment_size: SegmentSize,
    /// The file as it was read, to notice a change. A rekey may show only in the header.
    original: Option<(Stamp, Header)>,
}

pub fn run(args: &Edit, plan: &Plan) -> anyhow::Result<()> {
    let location = &plan.inputs[0];
    let name = location.name();
    if location.path().is_none() || location.descriptor().is_some() {
        bail!(Problem::usage("edit changes a file in place, so it can't take stdin or a URL"));
    }
    if location.is_folder() {
        bail!(Problem::failed(&name, "is a folder"));
    }
    let session =
        if args.file_exists() { Session::open(args, plan) } else { Session::new(args, plan) }?;
    // A signal may be waiting to end the process, so the problem is reported here.
    if let Err(problem) = session.edit(&name) {
        plan.console.report(&problem);
    }
    os::finish_editing();
    Ok(())
}

impl<'a> Session<'a> {
    /// Decrypts the file. It isn't locked meanwhile, since an editor may stay open for days.
    fn open(args: &'a Edit, plan: &'a Plan) -> Result<Self, Problem> {
        let location = &plan.inputs[0];
        let target = Rewritable::open_to_replace(location, &plan.console)?;
        let stamp = Stamp::of_file(&target.file);
        let stamp = stamp.map_err(|error| Problem::io(&target.name, "read", error))?;
        let Encrypted { mut file, header, name, .. } = read(&target, plan)?;
        // Failing to write is better found out before the work is done.
        let trial = plan.outputs.rewrite(&target.path, &target.file);
        drop(trial.map_err(|error| Problem::io(&name, "create", error))?);

        let keys = key_files(args, plan);
        let passphrase = PassphraseSource::for_opening(&args.open.secrets)?;
        let options = lock_options(args, &keys, passphrase);
        let (locker, decryptor) =
            Locker::with_keys_of(&header, &name, options, args.open.max_kdf_memory, plan)?;
        let locks = locker.locks_keeping(header.kdf_cost(), &name)?;

        let (draft, plaintext) = Draft::create(&location.shown_name(), plan)?;
        let layers = file.layers();
        let segment_size = header.segment_size();
        let health = file.health();
        file.refuse_other_text();
        Plaintext::new(file, decryptor, OnDamage::Fail).copy_to(plaintext).map_err(|error| {
            match error {
                Error::Write(_) => Problem::of(&draft.name, error),
                _ => Problem::of(&name, error),
            }
        })?;
        mention_mending(&health, &name, &plan.console);
        Ok(Self { args, plan, draft, locks, layers, segment_size, original: Some((stamp, header)) })
    }

    fn new(args: &'a Edit, plan: &'a Plan) -> Result<Self, Problem> {
        let location = &plan.inputs[0];
        let name = location.name();
        let mut encrypted = args.file.clone().into_os_string();
        encrypted.push(SUFFIX);
        if Path::new(&encrypted).exists() {
            let hint = format!("did you mean {}?", Name::new(encrypted).for_shell());
            return Err(Problem::failed(&name, "there is no such file").hint(hint));
        }
        // Failing to write is better found out before the work is done.
        drop(create(&args.file, Contents::Ciphertext, plan)?);

        let passphrase =
            PassphraseSource::for_locking(&args.open.secrets, args.has_recipients(), plan)?;
        let locker = Locker::new(lock_options(args, &key_files(args, plan), passphrase), plan)?;
        let locks = locker.locks(&name)?;
        let (draft, _) = Draft::create(&location.shown_name(), plan)?;
        let layers = Layers::default();
        let segment_size = SegmentSize::default();
        Ok(Self { args, plan, draft, locks, layers, segment_size, original: None })
    }

    /// Runs the editor, and saves the draft if it has changed: in the file, or else under another
    /// name.
    fn edit(&self, name: &Name) -> Result<(), Problem> {
        match self.draft.edit(name, self.plan)? {
            Edited::Changed => self.save().map_err(|problem| self.keep_elsewhere(problem)),
            Edited::Unconfirmed(problem) => Err(self.keep_elsewhere(problem)),
            Edited::Unchanged => {
                let outcome = match self.original {
                    Some(_) => "unchanged",
                    None => "not made, since nothing was written",
                };
                self.plan.console.notice(format_args!("{name}: {outcome}"));
                Ok(())
            }
        }
    }

    fn save(&self) -> Result<(), Problem> {
        let plan = self.plan;
        let Some((old_stamp, old_header)) = &self.original else {
            return self.write_and_commit(create(&self.args.file, Contents::Ciphertext, plan)?);
        };
        let target = Rewritable::open_to_replace(&plan.inputs[0], &plan.console)?;
        let is_same = old_stamp.is_current(&target.path)
            && read(&target, plan).is_ok_and(|now| now.header.as_bytes() == old_header.as_bytes());
        let name = target.name.clone();
        let has_other_links = target.has_other_links();
        if !is_same {
            return Err(Problem::failed(
                &name,
                "not replaced: it changed while it was being edited",
            ));
        }
        target.replace(&plan.outputs, |output| self.write(output, self.layers()))?;
        if has_other_links {
            plan.console.notice(format_args!("{name}: its other hard links keep the old contents"));
        }
        Ok(())
    }

    /// Saves the edit wherever it can. Returns `problem`, with a hint that says where.
    fn keep_elsewhere(&self, problem: Problem) -> Problem {
        let beside = self.args.file.parent().map(Path::to_owned);
        let folders = [beside, env::home_dir(), Some(env::temp_dir())].into_iter().flatten();
        let plain_name = self.plan.inputs[0].shown_name();
        for path in folders.map(|folder| spare_path(&folder, plain_name.as_ref())) {
            let output = create(&path, Contents::Secret, self.plan);
            if output.and_then(|output| self.write_and_commit(output)).is_ok() {
                let path = Name::new(path).for_shell();
                return problem
                    .hint(format_args!("the edit is kept, with the same keys, as {path}"));
            }
        }
        let stdout = Output::create(&Destination::Stdout, Contents::Armor, &self.plan.outputs);
        let armor = Layers::default().with_armor(true);
        match stdout.and_then(|mut stdout| self.write(&mut stdout, armor)) {
            Ok(()) => problem.hint("no file could be written, so the edit is on stdout, encrypted"),
            Err(cause) => problem.hint(format_args!("the edit could not be kept: {cause}")),
        }
    }

    fn layers(&self) -> Layers {
        let armor = self.args.armor || self.layers.has_armor();
        self.layers.with_armor(armor).with_parity(self.args.parity.or(self.layers.parity()))
    }

    fn write_and_commit(&self, mut output: Output) -> Result<(), Problem> {
        self.write(&mut output, self.layers())?;
        output.commit(&self.plan.outputs)
    }

    fn write(&self, output: &mut Output, layers: Layers) -> Result<(), Problem> {
        let plaintext = self.draft.open()?;
        let old = self.original.as_ref().map(|(_, header)| header.framing()).unwrap_or_default();
        let options = self
            .args
            .framing
            .apply(CreateOptions::new(&self.locks), old)
            .context(self.args.open.secrets.context())
            .segment_size(self.segment_size)
            .layers(layers)
            .threads(self.plan.threads);
        options.encrypt(plaintext, &mut *output).map_err(|error| Problem::of(&output.name, error))
    }
}

fn read(target: &Rewritable, plan: &Plan) -> Result<Encrypted, Problem> {
    Encrypted::of(target.input(&plan.reading)?, &plan.inputs[0])
}

fn create(path: &Path, contents: Contents, plan: &Plan) -> Result<Output, Problem> {
    Output::create(&Destination::InTree(path.into()), contents, &plan.outputs)
}

fn key_files(args: &Edit, plan: &Plan) -> Vec<PathBuf> {
    args.open.secrets.key_files().chain(&plan.default_key_file).cloned().collect()
}

/// `-k` counts as `-i`, so that the options which make a file also open it the next time.
fn lock_options<'a>(
    args: &'a Edit,
    key_files: &'a [PathBuf],
    passphrase: PassphraseSource,
) -> LockOptions<'a> {
    LockOptions {
        keys: Vec::new(),
        identities: key_files,
        recipients: &args.recipients,
        recipients_files: &args.recipients_files,
        passphrase,
        cost: args.cost,
        context: args.open.secrets.context(),
        alternatives: "use --passphrase-file, -k, -r or XTINK_PASSPHRASE",
    }
}

/// The first of `notes.edit-1.txt.xtk` and so on that is free, cut to fit any file system.
fn spare_path(folder: &Path, plain_name: &Path) -> PathBuf {
    let cut = |part: &OsStr, len| -> String { part.to_string_lossy().chars().take(len).collect() };
    let stem = cut(plain_name.file_stem().unwrap_or_default(), 48);
    let extension =
        plain_name.extension().map_or(String::new(), |text| format!(".{}", cut(text, 10)));
    let mut paths = (1_u64..).map(|n| folder.join(format!("{stem}.edit-{n}{extension}{SUFFIX}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("a folder has fewer names")
}
