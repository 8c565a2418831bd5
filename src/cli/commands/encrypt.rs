//! `xtink encrypt`

use std::io::Read;

use anyhow::{Result, bail};
use xtink::Encryptor;

use super::from_command::CommandOutput;
use crate::args::Encrypt;
use crate::input::{Location, SUFFIX};
use crate::locking::{LazyLocks, Wanted};
use crate::name::Name;
use crate::os;
use crate::output::{Access, Destination, Output};
use crate::problem::Problem;
use crate::secrets::Source;
use crate::session::Session;

pub fn run(args: &Encrypt, session: &mut Session) -> Result<()> {
    session.outputs.force = args.out.force;
    if args.from_command {
        return encrypt_command(args, session);
    }
    let inputs = Location::claim_all(&args.files, session)?;
    Destination::check_count(args.out.output.as_deref(), inputs.len())?;
    let mut locks = locks(args, session)?;
    for input in &inputs {
        let result = encrypt_file(args, input, &mut locks, session);
        session.settle(result);
        if locks.has_failed() {
            break;
        }
    }
    Ok(())
}

fn encrypt_file(
    args: &Encrypt,
    location: &Location,
    locks: &mut LazyLocks,
    session: &mut Session,
) -> Result<()> {
    let name = location.name();
    if let Location::Url(_) = location {
        let problem = Problem::usage(format_args!("{name}: encrypt takes files, not URLs"));
        bail!(problem.hint("use `--from-command -- curl -f URL`"));
    }
    let input = location.open()?;
    let destination = Destination::for_input(args.out.output.as_deref(), location, || {
        if matches!(location, Location::Path(path) if os::descriptor(path).is_some()) {
            let problem = Problem::usage(format_args!("{name}: has no name to give the output"));
            return Err(problem.hint("name the output with -o, or use `-o -` for stdout"));
        }
        let mut file_name = location.file_name().unwrap_or_default();
        file_name.push(SUFFIX);
        Ok(file_name)
    })?;
    let mut output = session.outputs.create(&destination, Access::Usual)?.for_ciphertext()?;
    let encryptor = encryptor(args, locks, &name, session)?;

    let (size, modified) = (input.size, input.modified);
    encrypt(encryptor, input, &name, size, &mut output, session)?;
    output.set_modified(modified);
    Ok(session.finish(output, args.out.output.is_some())?)
}

fn encrypt_command(args: &Encrypt, session: &mut Session) -> Result<()> {
    let [program, arguments @ ..] = &args.files[..] else { bail!(Problem::usage("no command")) };
    // The command is likely to read the files that it names, and its stdin.
    args.files.iter().for_each(|word| session.outputs.protect(os::id_of_path(word)));
    session.outputs.protect(os::stdin().ok().and_then(|file| os::id_of_file(&file)));

    let name = Name::new(program);
    let mut locks = locks(args, session)?;
    let destination = Destination::named(args.out.output.as_deref());
    let mut output = session.outputs.create(&destination, Access::Usual)?.for_ciphertext()?;
    let encryptor = encryptor(args, &mut locks, &name, session)?;
    let mut input = CommandOutput::spawn(program, arguments, session.stdin_taken)?;
    encrypt(encryptor, &mut input, &name, None, &mut output, session)?;
    if input.is_empty {
        session.notice(format_args!("{name}: printed nothing, so the plaintext is empty"));
    }
    Ok(session.outputs.commit(output)?)
}

fn encrypt(
    encryptor: Encryptor,
    input: impl Read + Send,
    name: &Name,
    size: Option<u64>,
    output: &mut Output,
    session: &Session,
) -> Result<(), Problem> {
    let input = session.progress(input, name, size, Some(output));
    encryptor.encrypt(input, output).map_err(|error| Problem::of(name, error))
}

fn locks(args: &Encrypt, session: &mut Session) -> Result<LazyLocks> {
    let has_recipients = !args.recipients.is_empty() || !args.recipients_files.is_empty();
    let wanted = Wanted {
        keys: &args.secrets.keys,
        recipients: &args.recipients,
        recipients_files: &args.recipients_files,
        passphrase: Source::choose(&args.secrets, has_recipients, session)?,
        cost: args.cost,
        alternatives: "use --passphrase-file, -k, -r or XTINK_PASSPHRASE",
    };
    LazyLocks::new(wanted, session)
}

fn encryptor<'a>(
    args: &'a Encrypt,
    locks: &'a mut LazyLocks,
    name: &Name,
    session: &Session,
) -> Result<Encryptor<'a>> {
    Ok(Encryptor::new(locks.get(name)?)
        .context(args.secrets.context())
        .segment_size(args.segment_size.unwrap_or_default())
        .threads(session.threads))
}
