//! `--token-file`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::http::Token;
use crate::output::{Stamp, holds_secret_key};

/// Far more than any token, in any encoding.
const MAX_FILE: u64 = 4096;

/// The token in a file, which is made if it doesn't exist.
pub fn load(path: &Path, plan: &Plan) -> Result<Token> {
    let name = Name::new(path);
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let token = Token::generate()?;
            save(&token, path, plan).map_err(|error| Problem::io(&name, "write", error))?;
            return Ok(token);
        }
        opened => opened.map_err(|error| Problem::io(&name, "open", error))?,
    };
    // A key is spelled with the same letters as a token, and would be put in every URL.
    if holds_secret_key(path) || Stamp::of_file(&file).is_ok_and(|stamp| plan.is_secret(&stamp)) {
        let problem = Problem::failed(&name, "holds a secret key or a passphrase, not a token");
        return Err(problem.hint("name a file that doesn't exist, and it will be made").into());
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = io::read_to_string(decoder.strip_bom(true).build(file.take(MAX_FILE)));
    let text = text.map_err(|error| Problem::io(&name, "read", error))?;
    Ok(text.trim().parse().map_err(|error| {
        Problem::of(&name, error).hint("remove the file, and a new token will be put in its place")
    })?)
}

fn save(token: &Token, path: &Path, plan: &Plan) -> io::Result<()> {
    let mut file = plan.outputs.create(path, 0o600)?;
    file.write_all(format!("{}\n", token.as_str()).as_bytes())?;
    plan.outputs.commit(file)
}
