//! `xtink keygen`

use std::io::IsTerminal;

use anyhow::Result;
use xtink::Key;
use zeroize::Zeroizing;

use crate::args::Keygen;
use crate::output::{Contents, Destination, Output};
use crate::plan::Plan;
use crate::report::say;

pub fn run(args: &Keygen, plan: &Plan) -> Result<()> {
    let destination = Destination::named(args.output.as_deref());
    let mut output = Output::create(&destination, Contents::Secret, &plan.outputs)?;
    xtink::output::make_private(output.file());

    let (secret, recipient) =
        if args.public { key_pair()? } else { (Key::generate()?.encode(), None) };
    let comment = match &recipient {
        Some(recipient) => format!("# public key: {recipient}\n"),
        None => "# xtink key file: keep it secret, and keep a copy.\n".into(),
    };
    output.put(Zeroizing::new([&comment, secret.as_str(), "\n"].concat()).as_bytes())?;
    output.commit(&plan.outputs)?;

    // Alone on stderr, so that `2>` makes a recipients file.
    if let Some(recipient) = recipient {
        if std::io::stderr().is_terminal() {
            plan.console.notice("the public key, for -r or a recipients file:");
        }
        say(format_args!("{recipient}"));
    }
    Ok(())
}

#[cfg(feature = "age")]
fn key_pair() -> Result<(Zeroizing<String>, Option<String>)> {
    let identity = xtink::Identity::generate()?;
    Ok((identity.encode(), Some(identity.recipient())))
}

#[cfg(not(feature = "age"))]
fn key_pair() -> Result<(Zeroizing<String>, Option<String>)> {
    anyhow::bail!("this xtink was built without the `age` feature, so it has no public keys")
}
