//! `--token-file`, which keeps each URL's meaning from one run to the next.
//!
//! The first tree is at `/TOKEN/`, the second at `/TOKEN-2/`, and so on, and files share a number
//! unless their names clash. If that went by position alone, a bookmark would lead to another folder
//! whenever an input was missing or left out. So a file beside the token's records who has which:
//!
//! ```text
//! 1/ /home/me/work
//! 2/ /home/me/private
//! 3/film.mp4 /home/me/videos
//! ```

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Component, Path, PathBuf};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem};
use crate::output::{PRIVATE, Stamp, holds_secret_key};
use crate::serve::Token;

/// Far more than any token, in any encoding.
const MAX_TOKEN_FILE: u64 = 4096;

/// What is escaped in the record's names and paths.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// The token for each of the run's inputs, whether or not it turns out to open.
pub fn tokens(token_file: &Path, browses: bool, plan: &Plan) -> Result<Vec<Token>> {
    let token = load_token(token_file, plan)?;
    let mut record_file = token_file.as_os_str().to_owned();
    record_file.push(".urls");
    let numbers = assign_numbers(record_file.as_ref(), browses, plan)?;
    Ok(numbers.into_iter().map(|number| token.numbered(number)).collect())
}

/// The token in a file, which is made if it doesn't exist.
fn load_token(path: &Path, plan: &Plan) -> Result<Token> {
    let name = Name::new(path);
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let token = Token::generate()?;
            save_token(&token, path, plan).map_err(|error| Problem::io(&name, "write", error))?;
            return Ok(token);
        }
        opened => opened.map_err(|error| Problem::io(&name, "open", error))?,
    };
    // A key is spelled with the same letters as a token, and would be put in every URL.
    if holds_secret_key(path) || Stamp::of_file(&file).is_ok_and(|stamp| plan.is_secret(&stamp)) {
        let problem = Problem::failed(&name, "holds a secret key or a passphrase, not a token");
        return Err(problem.hint("name a file that doesn't exist, and it will be made").into());
    }
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(file.take(MAX_TOKEN_FILE));
    let text = io::read_to_string(decoder).map_err(|error| Problem::io(&name, "read", error))?;
    let token = text.trim().parse().map_err(|error| {
        Problem::of(&name, error).hint("remove the file, and a new token will be put in its place")
    })?;
    Ok(token)
}

fn save_token(token: &Token, path: &Path, plan: &Plan) -> io::Result<()> {
    let mut file = plan.outputs.create(path, PRIVATE)?;
    file.write_all(format!("{}\n", token.as_str()).as_bytes())?;
    plan.outputs.commit(file)
}

/// The number for each of the run's inputs, by the record at `path`, which is brought up to date.
fn assign_numbers(path: &Path, browses: bool, plan: &Plan) -> Result<Vec<u64>, Problem> {
    let name = Name::new(path);
    let text = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| Problem::io(&name, "read", error))?,
    };
    let before = Record::parse(&text).ok_or_else(|| {
        Problem::failed(&name, "is not a list of URLs' numbers")
            .hint("remove it and the token file to start again, with new URLs")
    })?;
    let mut record = before.clone();
    let numbers = record.assign(plan.inputs.iter().map(|input| Claim::new(input, browses)));
    // A token may be kept where nothing can be written, such as /run/secrets.
    if record != before
        && let Err(error) = save_record(&record, path, plan)
    {
        let problem = Problem::io(&name, "write", error);
        plan.console
            .warn(format_args!("{problem}, so the URLs will follow the order of the inputs"));
    }
    Ok(numbers)
}

fn save_record(record: &Record, path: &Path, plan: &Plan) -> io::Result<()> {
    let mut file = plan.outputs.create_with(path, PRIVATE, true)?;
    file.write_all(record.to_string().as_bytes())?;
    plan.outputs.commit(file)
}

/// What is served under a number.
#[derive(Clone, PartialEq, Eq)]
struct Claim {
    /// The name in a file's URL. It is empty for a tree, which takes every name.
    name: String,
    /// The tree, or the folder that the file is in.
    source: String,
}

impl Claim {
    fn new(location: &Location, browses: bool) -> Self {
        let escape = |text: &OsStr| percent_encode(text.as_encoded_bytes(), ESCAPED).to_string();
        let path = match location.path().and_then(lasting_path) {
            Some(path) => path,
            // A URL loses its signature.
            None => location.json_name().into(),
        };
        let is_missing = location.path().is_some_and(|path| !path.exists());
        let is_unseen = is_missing || location.path_in_store().is_some();
        if browses || location.is_folder() || is_unseen && location.plain_name().is_none() {
            return Self { name: String::new(), source: escape(path.as_os_str()) };
        }
        let name = location.plain_name().or(location.file_name()).unwrap_or("file".into());
        let folder = path.parent().unwrap_or(&path);
        Self { name: escape(&name), source: escape(folder.as_os_str()) }
    }
}

/// An absolute path that doesn't depend on the folder that the command was run in. Links after the
/// last `..` are kept, since one may be pointed elsewhere, or its disk be missing just now.
fn lasting_path(path: &Path) -> Option<PathBuf> {
    let mut lasting = PathBuf::new();
    for step in path::absolute(path).ok()?.components() {
        lasting.push(step);
        if step == Component::ParentDir {
            lasting = lasting.canonicalize().unwrap_or(lasting);
        }
    }
    Some(lasting)
}

/// Whether two sources are spelled alike, or are paths that lead to the same place.
fn is_same_source(a: &str, b: &str) -> bool {
    let real = |source| fs::canonicalize(&*percent_decode_str(source).decode_utf8_lossy());
    a == b || matches!((real(a), real(b)), (Ok(a), Ok(b)) if a == b)
}

/// The source that has each number and name.
#[derive(Clone, Default, PartialEq, Eq)]
struct Record(BTreeMap<u64, BTreeMap<String, String>>);

impl Record {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
        let mut record = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (url, source) = line.split_once(' ')?;
            let (number, name) = url.split_once('/')?;
            record.add(number.parse().ok()?, Claim { name: name.into(), source: source.into() });
        }
        Some(record)
    }

    fn add(&mut self, number: u64, Claim { name, source }: Claim) {
        self.0.entry(number).or_default().entry(name).or_insert(source);
    }

    /// The sources that would have a URL in common with a claim on this number.
    fn rivals(&self, number: u64, claim: &Claim) -> Vec<&String> {
        let Some(claims) = self.0.get(&number) else { return Vec::new() };
        match claim.name.as_str() {
            "" => claims.values().collect(),
            name => [name, ""].iter().filter_map(|&name| claims.get(name)).collect(),
        }
    }

    /// Gives each claim the lowest number that is free in this run, and has meant nothing else.
    fn assign(&mut self, claims: impl Iterator<Item = Claim>) -> Vec<u64> {
        let mut this_run = Self::default();
        let mut numbers = Vec::new();
        for claim in claims {
            let is_own = |source: &&String| is_same_source(source, &claim.source);
            let is_free = |&number: &u64| {
                this_run.rivals(number, &claim).is_empty()
                    && self.rivals(number, &claim).iter().all(is_own)
            };
            let number = (1..).find(is_free).expect("the numbers don't run out");
            this_run.add(number, claim.clone());
            self.add(number, claim);
            numbers.push(number);
        }
        numbers
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, claims) in &self.0 {
            for (name, source) in claims {
                writeln!(f, "{number}/{name} {source}")?;
            }
        }
        Ok(())
    }
}
