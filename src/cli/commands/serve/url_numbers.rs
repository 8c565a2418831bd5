//! Keeping each URL's meaning from one run to the next, under `--token-file`.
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
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::{fmt, fs};

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use crate::cli::input::Location;
use crate::cli::plan::Plan;
use crate::cli::report::{Name, Problem, say};
use crate::output::PRIVATE;

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// What is served under a number.
#[derive(Clone, PartialEq, Eq)]
struct Claim {
    /// The name in a file's URL. It is empty for a tree, which takes every name.
    name: String,
    /// The tree, or the folder that the file is in.
    source: String,
}

impl Claim {
    fn new(location: &Location, is_tree: bool) -> Self {
        let escape = |text: &OsStr| percent_encode(text.as_encoded_bytes(), ESCAPED).to_string();
        // It may not exist just now, so its links can't be resolved. A URL loses its signature.
        let absolute = location.path().and_then(|path| path::absolute(path).ok());
        let path: PathBuf = match absolute {
            Some(path) => path.components().collect(),
            None => location.json_name().into(),
        };
        if is_tree {
            return Self { name: String::new(), source: escape(path.as_os_str()) };
        }
        let name = location.plain_name().or(location.file_name()).unwrap_or("file".into());
        Self { name: escape(&name), source: escape(path.parent().unwrap_or(&path).as_os_str()) }
    }
}

/// The source that has each number and name.
#[derive(Clone, Default, PartialEq, Eq)]
struct Record(BTreeMap<u64, BTreeMap<String, String>>);

impl Record {
    fn parse(text: &str) -> Option<Self> {
        let mut record = Self::default();
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        for line in lines.filter(|line| !line.is_empty()) {
            let (url, source) = line.split_once(' ')?;
            let (number, name) = url.split_once('/')?;
            record.add(number.parse().ok()?, Claim { name: name.into(), source: source.into() });
        }
        Some(record)
    }

    fn add(&mut self, number: u64, Claim { name, source }: Claim) {
        self.0.entry(number).or_default().insert(name, source);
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
        let assign = |claim: Claim| {
            let is_free = |&number: &u64| {
                this_run.rivals(number, &claim).is_empty()
                    && self.rivals(number, &claim).iter().all(|source| **source == claim.source)
            };
            let number = (1..).find(is_free).expect("the numbers don't run out");
            this_run.add(number, claim.clone());
            self.add(number, claim);
            number
        };
        claims.map(assign).collect()
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, claims) in &self.0 {
            claims.iter().try_for_each(|(name, source)| writeln!(f, "{number}/{name} {source}"))?;
        }
        Ok(())
    }
}

/// The number for each of the run's inputs, whether or not it turns out to open.
pub fn assign(token_file: &Path, browses: bool, plan: &Plan) -> Result<Vec<u64>, Problem> {
    let mut path = token_file.as_os_str().to_owned();
    path.push(".urls");
    let (path, name) = (Path::new(&path), Name::new(&path));
    let text = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| Problem::io(&name, "read", error))?,
    };
    let before = str::from_utf8(&text).ok().and_then(Record::parse).ok_or_else(|| {
        Problem::failed(&name, "is not a list of URLs' numbers")
            .hint("remove it and the token file to start again, with new URLs")
    })?;

    let claim = |location: &Location| {
        let is_missing = location.path().is_some_and(|path| !path.exists());
        let is_folder = location.is_folder() || is_missing && location.plain_name().is_none();
        Claim::new(location, browses || is_folder)
    };
    let mut record = before.clone();
    let numbers = record.assign(plan.inputs.iter().map(claim));
    // A token may be kept where nothing can be written, such as /run/secrets.
    if record != before
        && let Err(error) = save(&record, path, plan)
    {
        let problem = Problem::io(&name, "write", error);
        say(format_args!(
            "xtink: warning: {problem}, so the URLs will follow the order of the inputs"
        ));
    }
    Ok(numbers)
}

fn save(record: &Record, path: &Path, plan: &Plan) -> io::Result<()> {
    let mut file = plan.outputs.create_with(path, PRIVATE, true)?;
    file.write_all(record.to_string().as_bytes())?;
    plan.outputs.commit(file)
}
