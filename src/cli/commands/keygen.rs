//! `xtink keygen`

use std::io::IsTerminal;

use anyhow::Result;
use zeroize::Zeroizing;

use self::public::{key_pair, public_keys};
use crate::Key;
use crate::cli::args::Keygen;
use crate::cli::output::{Contents, Destination, Output};
use crate::cli::plan::Plan;
use crate::cli::report::say;

pub fn run(args: &Keygen, plan: &Plan) -> Result<()> {
    let destination = Destination::named(args.output.as_deref());
    if let Some(path) = &args.public_key_of {
        let mut output = Output::create(&destination, Contents::Armor, &plan.outputs)?;
        output.put((public_keys(path, plan)?.join("\n") + "\n").as_bytes())?;
        return Ok(output.commit(&plan.outputs)?);
    }
    let mut output = Output::create(&destination, Contents::Secret, &plan.outputs)?;
    if let Some(file) = output.file() {
        crate::output::make_private(file);
    }

    let (secret, recipient) = if args.public {
        let (secret, recipient) = key_pair(args.classic)?;
        (secret, Some(recipient))
    } else {
        (Key::generate()?.encode(), None)
    };
    let comment = match &recipient {
        Some(recipient) => format!("# public key: {recipient}\n"),
        None => "# xtink key file: keep it secret, and keep a copy.\n".into(),
    };
    output.put(Zeroizing::new([&comment, secret.as_str(), "\n"].concat()).as_bytes())?;
    output.commit(&plan.outputs)?;

    // Unless stderr is a terminal, it gets only the public key, so `2>` makes a recipients file.
    if let Some(recipient) = recipient {
        if std::io::stderr().is_terminal() {
            plan.console.notice("the public key, for -r or a recipients file:");
        }
        say(format_args!("{recipient}"));
    }
    Ok(())
}

#[cfg(feature = "age")]
mod public {
    use std::path::PathBuf;

    use anyhow::{Result, bail};
    use zeroize::Zeroizing;

    use crate::Identity;
    use crate::cli::input::Location;
    use crate::cli::keys::all_keys;
    use crate::cli::plan::Plan;
    use crate::cli::report::{Problem, Status};

    pub fn key_pair(is_classic: bool) -> Result<(Zeroizing<String>, String)> {
        let identity =
            if is_classic { Identity::generate_classic() } else { Identity::generate() }?;
        Ok((identity.encode(), identity.recipient()))
    }

    pub fn public_keys(path: &PathBuf, plan: &Plan) -> Result<Vec<String>> {
        let name = Location::of(path).name();
        let keys = all_keys(std::slice::from_ref(path), plan)?.public_keys();
        let keys = keys.map_err(|error| Problem::of(&name, error))?;
        if keys.is_empty() {
            let problem = Problem::failed(&name, "an xtink key has no public key");
            bail!(problem.status(Status::WrongKey).hint("`xtink keygen --public` makes a pair"));
        }
        Ok(keys)
    }
}

#[cfg(not(feature = "age"))]
mod public {
    use anyhow::{Result, bail};

    const MISSING: &str =
        "this xtink was built without the `age` feature, so it has no public keys";

    pub fn key_pair(_is_classic: bool) -> Result<(zeroize::Zeroizing<String>, String)> {
        bail!(MISSING)
    }

    pub fn public_keys(_: &std::path::Path, _: &crate::cli::plan::Plan) -> Result<Vec<String>> {
        bail!(MISSING)
    }
}
