//! `xtink keygen`

use std::fs::File;
use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Result, bail};
use xtink::{Key, Keyring};
use zeroize::Zeroizing;

use crate::args::Keygen;
use crate::output::{Access, Destination};
use crate::problem::{Problem, say};
use crate::session::Session;
use crate::{os, secrets};

pub fn run(args: &Keygen, session: &mut Session) -> Result<()> {
    session.outputs.force = args.force;
    let destination = Destination::named(args.output.as_deref());
    if matches!(&destination, Destination::Path(path) if holds_keys(path)) {
        let problem = Problem::failed(
            &destination.name(),
            "already exists and holds a key, which is never replaced",
        );
        bail!(problem.hint("choose another name, or remove it yourself if no file needs it"));
    }
    let mut output = session.outputs.create(&destination, Access::Private)?;
    os::make_private(output.file());

    let (secret, recipient) =
        if args.public { key_pair()? } else { (Key::generate()?.encode(), None) };
    let comment = match &recipient {
        Some(recipient) => format!("# public key: {recipient}\n"),
        None => "# xtink key file: keep it secret, and keep a copy.\n".into(),
    };
    output.put(Zeroizing::new([&comment, secret.as_str(), "\n"].concat()).as_bytes())?;
    session.outputs.commit(output)?;

    // Alone on stderr, so that `2>` makes a recipients file.
    if let Some(recipient) = recipient {
        if std::io::stderr().is_terminal() {
            session.notice("the public key, for -r or a recipients file:");
        }
        say(format_args!("{recipient}"));
    }
    Ok(())
}

fn holds_keys(path: &Path) -> bool {
    let contents = path.is_file().then(|| File::open(path).and_then(secrets::read_secret));
    matches!(contents, Some(Ok(contents)) if Keyring::new().add_key_file(&contents).is_ok())
}

#[cfg(feature = "age")]
fn key_pair() -> Result<(Zeroizing<String>, Option<String>)> {
    let identity = xtink::Identity::generate();
    Ok((identity.encode(), Some(identity.recipient())))
}

#[cfg(not(feature = "age"))]
fn key_pair() -> Result<(Zeroizing<String>, Option<String>)> {
    bail!("this xtink was built without the `age` feature, so it has no public keys")
}
