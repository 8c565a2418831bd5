//! The text of a version, and of the record that a prune leaves. docs/format.md describes both.
//!
//! Each is lines of fields with tabs between them. Whoever has the vault's key can write one, so
//! nothing in it is trusted: a version that parses is a well-formed tree within the limits.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, BufRead, Read, Write};
use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, mem};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::version::{
    Body, Contents, Counts, Digest, Head, Id, Item, MAX_ITEMS, MAX_TEXTS, Origin, Pack, Run, Stat,
    State, TOO_MANY, Time, Version, VersionId, check_name, check_target,
};
use crate::attributes::Attributes;

const VERSION_FORMAT: &str = "xtink-version";
const CHECKPOINT_FORMAT: &str = "xtink-checkpoint";
const PRUNE_FORMAT: &str = "xtink-prune";

/// Room for two of the longest names, with every byte escaped.
const MAX_LINE: u64 = 256 << 10;

/// There may be a pack and several runs for each item.
const MAX_LINES: u64 = 10 * MAX_ITEMS as u64;

/// The heads of all the versions may be in memory at once.
const MAX_HEAD: u64 = 4 << 20;
const HEAD_TOO_LONG: &str = "a version's sources and patterns are limited to 4 MiB";

/// A field that has no value.
const NONE: &[u8] = b"-";

const WRONG_LINE: &str = "it is not the line that belongs there";
const BAD_FIELD: &str = "a field is missing or is not well formed";

#[derive(Debug)]
pub enum Error {
    Read(io::Error),
    /// It is in a later format.
    TooNew,
    /// What is wrong, and on which line.
    Malformed(&'static str, u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Version,
    /// What an unfinished backup had stored.
    Checkpoint,
}

/// What one prune records for the next.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PruneRecord {
    /// The packs that no version uses, and when each was first seen to be so.
    pub unused: BTreeMap<Id, Time>,
    /// The versions whose successor has been pruned.
    pub superseded: BTreeSet<VersionId>,
    /// The versions that a prune has removed, or has found to be missing. None is ever forgotten,
    /// since another machine's child of one may arrive at any time.
    pub removed: BTreeSet<VersionId>,
}

/// Writes `head` and those of a version's items that `includes`, with the packs that they use.
pub fn write_version(
    kind: Kind,
    head: &Head,
    version: &Version,
    includes: impl Fn(&Item) -> bool,
    output: &mut impl Write,
) -> io::Result<()> {
    write_head(kind, head, output)?;
    let items = || version.items.iter().filter(|item| includes(item));
    let mut is_used = vec![false; version.packs.len()];
    for contents in items().filter_map(Item::contents) {
        for pack in version.packs_of(contents) {
            is_used[pack] = true;
        }
    }
    for (pack, _) in version.packs.iter().zip(is_used).filter(|&(_, is_used)| is_used) {
        let Pack { id, salt, size, file_size, bytes } = pack;
        writeln!(output, "pack\t{id}\t{}\t{size}\t{file_size}\t{bytes}", BASE64.encode(salt))?;
    }
    for item in items() {
        write_item(version, item, output)?;
    }
    for name in &version.missing {
        writeln!(output, "missing\t{}", Escaped(name))?;
    }
    writeln!(output, "end")
}

/// Makes sure that a version could be read back.
pub fn check_size(version: &Version) -> Result<(), &'static str> {
    let mut head = Vec::new();
    _ = write_head(Kind::Checkpoint, &version.head, &mut head);
    let mut lines = head.split(|&byte| byte == b'\n');
    // The counts may yet grow by a few digits.
    if head.len() as u64 + 200 > MAX_HEAD || lines.any(|line| line.len() as u64 >= MAX_LINE) {
        return Err(HEAD_TOO_LONG);
    }
    // When it is read, each item gets texts and runs of its own.
    let mut texts = version.missing.iter().map(Vec::len).sum::<usize>();
    let mut runs = 0;
    for item in &version.items {
        texts += 2 + version.name(item).len();
        match &item.body {
            Body::Symlink(target) => texts += 2 + version.text(*target).len(),
            Body::File(Some(contents)) => runs += 1 + version.runs(contents).len(),
            _ => {}
        }
    }
    if texts >= MAX_TEXTS {
        return Err(TOO_MANY);
    }
    Version::default().check_runs(runs)
}

fn write_head(kind: Kind, head: &Head, output: &mut impl Write) -> io::Result<()> {
    match kind {
        Kind::Version => writeln!(output, "{VERSION_FORMAT}\t2")?,
        Kind::Checkpoint => writeln!(output, "{CHECKPOINT_FORMAT}\t2")?,
    }
    writeln!(output, "id\t{}", head.id)?;
    match head.parent.zip(head.parent_digest) {
        Some((parent, digest)) => writeln!(output, "parent\t{parent}\t{}", BASE64.encode(digest))?,
        None => writeln!(output, "parent\t-")?,
    }
    writeln!(output, "time\t{}", head.time)?;
    writeln!(output, "host\t{}", Escaped(&head.host))?;
    writeln!(output, "level\t{}", head.level.unwrap_or(0))?;
    for Origin { name, path } in &head.origins {
        match path {
            Some(path) => writeln!(output, "source\t{}\t{}", Escaped(name), Escaped(path))?,
            None => writeln!(output, "command\t{}", Escaped(name))?,
        }
    }
    for pattern in &head.exclusions.patterns {
        writeln!(output, "exclude\t{}", Escaped(pattern.as_bytes()))?;
    }
    if head.exclusions.caches {
        writeln!(output, "exclude-caches")?;
    }
    if head.exclusions.other_file_systems {
        writeln!(output, "one-file-system")?;
    }
    let Counts { files, bytes, added, changed, removed, stale, doubtful, missing, stored } =
        head.counts;
    write!(output, "counts\t{files}\t{bytes}\t{added}\t{changed}\t{removed}\t{stale}\t{stored}")?;
    writeln!(output, "\t{doubtful}\t{missing}")
}

fn write_item(version: &Version, item: &Item, output: &mut impl Write) -> io::Result<()> {
    let Stat { mode, user, group, modified, changed, inode, size } = item.stat;
    let kind = match item.body {
        Body::Folder => "folder",
        Body::Symlink(_) => "symlink",
        Body::File(_) => "file",
    };
    let name = Escaped(version.name(item));
    let state = match item.state {
        State::Sound => "-",
        State::Stale => "stale",
        State::Doubtful => "doubtful",
    };
    write!(output, "{kind}\t{name}\t{mode:o}\t{user}\t{group}\t{modified}\t{changed}\t{inode}")?;
    match &item.body {
        Body::Folder => writeln!(output, "\t{state}")?,
        Body::Symlink(target) => {
            writeln!(output, "\t{state}\t{}", Escaped(version.text(*target)))?;
        }
        Body::File(None) => writeln!(output, "\t{state}\t{}\t0", item.link)?,
        Body::File(Some(contents)) => {
            let digest = BASE64.encode(contents.digest);
            writeln!(output, "\t{state}\t{}\t{size}\t{digest}", item.link)?;
            write_runs(version, contents, output)?;
        }
    }
    if item.state == State::Doubtful
        && let Some(sound) = version.sound_copies.get(version.name(item))
    {
        writeln!(output, "sound\t{sound}")?;
    }
    match version.attributes(item) {
        Some(attributes) => write_attributes(attributes, output),
        None => Ok(()),
    }
}

fn write_runs(version: &Version, contents: &Contents, output: &mut impl Write) -> io::Result<()> {
    let pack = |run: &Run| version.packs[run.pack as usize].id;
    for run in version.runs(contents) {
        if run.is_hole() {
            writeln!(output, "hole\t{}", run.len)?;
        } else {
            writeln!(output, "run\t{}\t{}\t{}", pack(run), run.offset, run.len)?;
        }
    }
    match version.list(contents) {
        Some(list) => writeln!(output, "pieces\t{}\t{}\t{}", pack(&list), list.offset, list.len),
        None => Ok(()),
    }
}

fn write_attributes(attributes: &Attributes, output: &mut impl Write) -> io::Result<()> {
    if let Some(acl) = &attributes.access_acl {
        writeln!(output, "acl\t{}", Escaped(acl))?;
    }
    if let Some(acl) = &attributes.default_acl {
        writeln!(output, "default-acl\t{}", Escaped(acl))?;
    }
    for (name, value) in &attributes.extended {
        writeln!(output, "attribute\t{}\t{}", Escaped(name), BASE64.encode(value))?;
    }
    Ok(())
}

/// Reads only the first lines of a version.
pub fn read_head(input: impl BufRead) -> Result<Head, Error> {
    let mut lines = Lines::new(input);
    let format = lines.format(Kind::Version)?;
    lines.head(format)
}

pub fn read_version(input: impl BufRead, kind: Kind) -> Result<Version, Error> {
    let mut lines = Lines::new(input);
    let format = lines.format(kind)?;
    let mut builder = Builder { format, ..Builder::default() };
    builder.version.head = lines.head(format)?;
    lines.body(|kind, fields| builder.add_line(kind, fields))?;
    builder.finish().map_err(|cause| Error::Malformed(cause, lines.number))
}

impl PruneRecord {
    /// What two records say together. A pack counts as unused only if both say so, and from the
    /// later time.
    pub fn merge(mut self, other: Self) -> Self {
        self.unused.retain(|pack, _| other.unused.contains_key(pack));
        for (pack, time) in &mut self.unused {
            *time = other.unused[pack].max(*time);
        }
        self.superseded.extend(other.superseded);
        self.removed.extend(other.removed);
        self
    }

    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        writeln!(output, "{PRUNE_FORMAT}\t1")?;
        for (pack, time) in &self.unused {
            writeln!(output, "unused\t{pack}\t{time}")?;
        }
        for version in &self.superseded {
            writeln!(output, "superseded\t{version}")?;
        }
        for version in &self.removed {
            writeln!(output, "removed\t{version}")?;
        }
        writeln!(output, "end")
    }

    pub fn read(input: impl BufRead) -> Result<Self, Error> {
        let mut record = Self::default();
        let mut lines = Lines::new(input);
        if lines.expect(PRUNE_FORMAT, |fields| fields.value::<u32>())? != 1 {
            return Err(Error::TooNew);
        }
        lines.body(|kind, fields| {
            match kind {
                b"unused" => _ = record.unused.insert(fields.value()?, fields.value()?),
                b"superseded" => _ = record.superseded.insert(fields.value()?),
                b"removed" => _ = record.removed.insert(fields.value()?),
                _ => return Err(BAD_FIELD),
            }
            Ok(())
        })?;
        Ok(record)
    }
}

/// A version that is being read.
#[derive(Default)]
struct Builder {
    format: u32,
    version: Version,
    packs: HashMap<Id, u32>,
    /// The lengths of the names of the folders that lead to the last item, and of that item if it
    /// is a folder too.
    folders: Vec<usize>,
    /// What the lines after the last item have said about it.
    digest: Option<Digest>,
    runs: Vec<Run>,
    list: Option<Run>,
    attributes: Attributes,
    /// The memory that attributes and missing names take.
    extra_len: usize,
    /// The part of that which the last item's attributes take.
    attributes_len: usize,
}

impl Builder {
    fn add_line(&mut self, kind: &[u8], fields: &mut Fields) -> Result<(), &'static str> {
        match kind {
            b"pack" => self.add_pack(fields),
            b"folder" | b"symlink" | b"file" => self.add_item(kind, fields),
            _ if self.format == 1 => Err(BAD_FIELD),
            b"missing" => {
                let name = fields.text()?;
                self.count_extra(name.len())?;
                self.version.missing.insert(name);
                Ok(())
            }
            _ => self.add_detail(kind, fields),
        }
    }

    fn add_pack(&mut self, fields: &mut Fields) -> Result<(), &'static str> {
        let pack = Pack {
            id: fields.value()?,
            salt: fields.base64()?,
            size: fields.value()?,
            file_size: fields.value()?,
            bytes: fields.value()?,
        };
        if self.packs.len() == MAX_ITEMS {
            return Err(TOO_MANY);
        }
        if self.packs.insert(pack.id, self.version.packs.len() as u32).is_some() {
            return Err("a pack is listed twice");
        }
        self.version.packs.push(pack);
        Ok(())
    }

    fn add_item(&mut self, kind: &[u8], fields: &mut Fields) -> Result<(), &'static str> {
        self.finish_item()?;
        let name = fields.text()?;
        check_name(&name)?;
        self.check_place(&name, kind == b"folder")?;
        let name = self.version.add_text(&name)?;
        let mut stat = Stat {
            mode: fields.mode()?,
            user: fields.value()?,
            group: fields.value()?,
            modified: fields.value()?,
            changed: fields.value()?,
            inode: fields.value()?,
            size: 0,
        };
        let state = match fields.bytes()? {
            NONE => State::Sound,
            b"stale" => State::Stale,
            b"doubtful" if self.format > 1 => State::Doubtful,
            _ => return Err(BAD_FIELD),
        };
        let mut link = 0;
        let body = match kind {
            b"folder" => Body::Folder,
            b"symlink" => {
                let target = fields.text()?;
                check_target(&target)?;
                Body::Symlink(self.version.add_text(&target)?)
            }
            _ => {
                link = fields.value()?;
                stat.size = fields.value()?;
                Body::File(None)
            }
        };
        if stat.size > 0 {
            self.digest = Some(fields.base64()?);
            if self.format == 1 {
                self.add_only_run(stat.size, fields)?;
            }
        }
        self.version.push(Item { name, body, stat, link, attributes: 0, state })
    }

    /// In format 1 a file's own line has its one run, and perhaps its name in the pack.
    fn add_only_run(&mut self, len: u64, fields: &mut Fields) -> Result<(), &'static str> {
        self.runs.push(self.run(fields.value()?, fields.value()?, len)?);
        if fields.rest.is_some() {
            check_name(&fields.text()?)?;
        }
        Ok(())
    }

    /// Takes a line that says more about the last item.
    fn add_detail(&mut self, kind: &[u8], fields: &mut Fields) -> Result<(), &'static str> {
        let item = *self.version.items.last().ok_or(BAD_FIELD)?;
        let line_len = fields.rest.map_or(0, <[u8]>::len);
        match kind {
            b"run" => {
                self.runs.push(self.run(fields.value()?, fields.value()?, fields.value()?)?)
            }
            b"hole" => self.runs.push(Run::hole(fields.value()?)),
            b"pieces" => {
                self.list = Some(self.run(fields.value()?, fields.value()?, fields.value()?)?);
            }
            b"sound" if item.state == State::Doubtful => {
                self.count_extra(self.version.name(&item).len())?;
                self.version.sound_copies.insert(self.version.name(&item).into(), fields.value()?);
            }
            b"acl" => self.attributes.access_acl = Some(fields.text()?),
            b"default-acl" => self.attributes.default_acl = Some(fields.text()?),
            b"attribute" => {
                let name = fields.text()?;
                let value = BASE64.decode(fields.bytes()?).or(Err(BAD_FIELD))?;
                self.attributes.extended.insert(name, value);
            }
            _ => return Err(BAD_FIELD),
        }
        if matches!(kind, b"acl" | b"default-acl" | b"attribute") {
            self.attributes_len += self.count_extra(line_len)?;
        }
        self.version.check_runs(self.runs.len())
    }

    fn run(&self, pack: Id, offset: u64, len: u64) -> Result<Run, &'static str> {
        let pack = *self.packs.get(&pack).ok_or("a file's pack is not listed")?;
        if offset.saturating_add(len) > i64::MAX as u64 {
            return Err(BAD_FIELD);
        }
        Ok(Run { pack, offset, len })
    }

    /// Counts what a text of this length takes in memory against the limit, and returns that.
    fn count_extra(&mut self, len: usize) -> Result<usize, &'static str> {
        const OVERHEAD_PER_TEXT: usize = 64;
        let len = len + OVERHEAD_PER_TEXT;
        self.extra_len += len;
        if self.extra_len >= MAX_TEXTS { Err(TOO_MANY) } else { Ok(len) }
    }

    /// Gives the last item what the lines after it have said.
    fn finish_item(&mut self) -> Result<(), &'static str> {
        let Some(mut item) = self.version.items.pop() else { return Ok(()) };
        let size = self.runs.iter().map(|run| run.len).fold(0, u64::saturating_add);
        let has_empty_run = self.runs.iter().any(|run| run.len == 0);
        if size != item.stat.size || size > i64::MAX as u64 || has_empty_run {
            return Err("a file's runs don't add up to its size");
        }
        let list = self.list.take();
        if let Some(digest) = self.digest.take() {
            let contents = self.version.add_contents(digest, self.runs.drain(..), list)?;
            item.body = Body::File(Some(contents));
        }
        if !self.attributes.is_empty() {
            let attributes = Arc::new(mem::take(&mut self.attributes));
            item.attributes = self.version.add_attributes(Some(attributes.clone()));
            let len = mem::take(&mut self.attributes_len);
            // A set that an earlier item has too takes no more memory.
            if Arc::strong_count(&attributes) == 1 {
                self.extra_len -= len;
            }
        }
        self.version.items.push(item);
        Ok(())
    }

    fn finish(mut self) -> Result<Version, &'static str> {
        self.finish_item()?;
        let mut version = self.version;
        let top_name = |index: usize| version.name(&version.items[index]).to_vec();
        let tops: Vec<_> = version.children(None).map(top_name).collect();
        if self.format == 1 {
            version.head.origins[0].name = tops.first().cloned().unwrap_or_default();
        }
        let origins: BTreeSet<_> = version.head.origins.iter().map(|origin| &origin.name).collect();
        if !tops.iter().all(|top| origins.contains(top)) {
            return Err("an entry is not in a source");
        }
        if self.format == 1 && !version.items.first().is_some_and(Item::is_folder) {
            return Err("it has no top folder");
        }
        Ok(version)
    }

    /// Makes sure that a name is in a folder that has been listed, so that none leads through a
    /// symlink.
    fn check_place(&mut self, name: &[u8], is_folder: bool) -> Result<(), &'static str> {
        let folder = memchr::memrchr(b'/', name).map(|slash| &name[..slash]);
        let is_in_place = match (self.version.items.last(), folder) {
            (_, None) => {
                self.folders.clear();
                true
            }
            (Some(last), Some(folder)) => {
                let last = self.version.name(last);
                while self.folders.pop_if(|len| *len > folder.len()).is_some() {}
                self.folders.last() == Some(&folder.len()) && last.starts_with(folder)
            }
            (None, Some(_)) => false,
        };
        if !is_in_place {
            return Err("an entry is not in a folder");
        }
        if is_folder {
            self.folders.push(name.len());
        }
        Ok(())
    }
}

struct Lines<R> {
    input: R,
    line: Vec<u8>,
    number: u64,
    /// The bytes of all the lines so far.
    len: u64,
}

impl<R: BufRead> Lines<R> {
    fn new(input: R) -> Self {
        Self { input, line: Vec::new(), number: 0, len: 0 }
    }

    /// Reads the first line of a version or a checkpoint, and returns the number of its format.
    fn format(&mut self, expected: Kind) -> Result<u32, Error> {
        let format = self.next(|word, fields| {
            let format = fields.value()?;
            let is_version = word == VERSION_FORMAT.as_bytes();
            let is_checkpoint = word == CHECKPOINT_FORMAT.as_bytes();
            match expected {
                // In format 1 a checkpoint starts as a version does.
                _ if is_version && format == 1 => Ok(format),
                Kind::Version if is_version => Ok(format),
                Kind::Version if is_checkpoint => Err("it is a checkpoint, and not a version"),
                Kind::Checkpoint if is_checkpoint => Ok(format),
                _ => Err(WRONG_LINE),
            }
        })?;
        if matches!(format, 1 | 2) { Ok(format) } else { Err(Error::TooNew) }
    }

    fn head(&mut self, format: u32) -> Result<Head, Error> {
        let mut head = Head { id: self.expect("id", |fields| fields.value())?, ..Head::default() };
        self.expect("parent", |fields| {
            if fields.rest == Some(NONE) {
                return fields.bytes().map(drop);
            }
            head.parent = Some(fields.value()?);
            if format > 1 {
                head.parent_digest = Some(fields.base64()?);
            }
            Ok(())
        })?;
        head.time = self.expect("time", |fields| fields.value())?;
        head.host = self.expect("host", |fields| fields.text())?;
        if format == 1 {
            let path = self.expect("source", |fields| fields.text())?;
            head.origins.push(Origin { name: Vec::new(), path: Some(path) });
            head.counts = self.expect("counts", |fields| fields.counts(format))?;
            return Ok(head);
        }
        head.level = Some(self.expect("level", |fields| fields.value())?);
        while !self.next(|kind, fields| add_to_head(&mut head, kind, fields))? {
            if self.len > MAX_HEAD {
                return Err(Error::Malformed(HEAD_TOO_LONG, self.number));
            }
        }
        Ok(head)
    }

    /// Has `take` parse each line as far as `end`, after which there must be nothing.
    fn body(
        &mut self,
        mut take: impl FnMut(&[u8], &mut Fields) -> Result<(), &'static str>,
    ) -> Result<(), Error> {
        let mut has_ended = false;
        while !has_ended {
            self.next(|kind, fields| {
                has_ended = kind == b"end";
                if has_ended { Ok(()) } else { take(kind, fields) }
            })?;
        }
        match self.input.fill_buf().map_err(Error::Read)? {
            [] => Ok(()),
            _ => Err(Error::Malformed("there is more after its end", self.number + 1)),
        }
    }

    fn expect<T>(
        &mut self,
        expected: &str,
        parse: impl FnOnce(&mut Fields) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        self.next(|kind, fields| {
            if kind != expected.as_bytes() {
                return Err(WRONG_LINE);
            }
            parse(fields)
        })
    }

    /// Has `parse` take the first field of the next line, and all the others.
    fn next<T>(
        &mut self,
        parse: impl FnOnce(&[u8], &mut Fields) -> Result<T, &'static str>,
    ) -> Result<T, Error> {
        self.line.clear();
        self.number += 1;
        let mut input = self.input.by_ref().take(MAX_LINE);
        input.read_until(b'\n', &mut self.line).map_err(Error::Read)?;
        self.len += self.line.len() as u64;
        let parse_line = || {
            if self.number > MAX_LINES {
                return Err(TOO_MANY);
            }
            let line = self.line.strip_suffix(b"\n").ok_or("it is cut short or too long")?;
            let mut fields = Fields { rest: Some(line) };
            let value = parse(fields.bytes()?, &mut fields)?;
            if fields.rest.is_some() {
                return Err("it has too many fields");
            }
            Ok(value)
        };
        parse_line().map_err(|cause| Error::Malformed(cause, self.number))
    }
}

/// Takes one of the lines that a head may have any number of, or its last. Returns whether it was
/// the last.
fn add_to_head(head: &mut Head, kind: &[u8], fields: &mut Fields) -> Result<bool, &'static str> {
    match kind {
        b"source" => head.origins.push(Origin { name: fields.text()?, path: Some(fields.text()?) }),
        b"command" => head.origins.push(Origin { name: fields.text()?, path: None }),
        b"exclude" => {
            let pattern = String::from_utf8(fields.text()?).or(Err(BAD_FIELD))?;
            head.exclusions.patterns.push(pattern);
        }
        b"exclude-caches" => head.exclusions.caches = true,
        b"one-file-system" => head.exclusions.other_file_systems = true,
        b"counts" => head.counts = fields.counts(2)?,
        _ => return Err(WRONG_LINE),
    }
    Ok(kind == b"counts")
}

/// The fields of one line.
struct Fields<'a> {
    /// `None` after the last field.
    rest: Option<&'a [u8]>,
}

impl<'a> Fields<'a> {
    fn bytes(&mut self) -> Result<&'a [u8], &'static str> {
        let rest = self.rest.take().ok_or(BAD_FIELD)?;
        let Some(tab) = memchr::memchr(b'\t', rest) else { return Ok(rest) };
        self.rest = Some(&rest[tab + 1..]);
        Ok(&rest[..tab])
    }

    fn str(&mut self) -> Result<&'a str, &'static str> {
        str::from_utf8(self.bytes()?).or(Err(BAD_FIELD))
    }

    fn value<T: FromStr>(&mut self) -> Result<T, &'static str> {
        self.str()?.parse().or(Err(BAD_FIELD))
    }

    fn mode(&mut self) -> Result<u32, &'static str> {
        match u32::from_str_radix(self.str()?, 8) {
            Ok(mode) if mode <= 0o7777 => Ok(mode),
            _ => Err(BAD_FIELD),
        }
    }

    fn counts(&mut self, format: u32) -> Result<Counts, &'static str> {
        Ok(Counts {
            files: self.value()?,
            bytes: self.value()?,
            added: self.value()?,
            changed: self.value()?,
            removed: self.value()?,
            stale: self.value()?,
            stored: self.value()?,
            doubtful: if format > 1 { self.value()? } else { 0 },
            missing: if format > 1 { self.value()? } else { 0 },
        })
    }

    fn base64(&mut self) -> Result<[u8; 32], &'static str> {
        let mut bytes = [0; 32];
        match BASE64.decode_slice(self.bytes()?, &mut bytes) {
            Ok(32) => Ok(bytes),
            _ => Err(BAD_FIELD),
        }
    }

    /// The bytes that were [`Escaped`].
    fn text(&mut self) -> Result<Vec<u8>, &'static str> {
        let mut parts = self.bytes()?.split(|&byte| byte == b'\\');
        let mut text = parts.next().unwrap_or_default().to_vec();
        let digit = |byte: &u8| char::from(*byte).to_digit(16).ok_or(BAD_FIELD);
        for part in parts {
            let [b'x', high, low, rest @ ..] = part else { return Err(BAD_FIELD) };
            text.push((digit(high)? << 4 | digit(low)?) as u8);
            text.extend_from_slice(rest);
        }
        Ok(text)
    }
}

/// Bytes as a field: `\xNN` stands for a backslash, a control character or a byte that isn't UTF-8.
struct Escaped<'a>(&'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_special = |byte: u8| byte.is_ascii_control() || byte == b'\\';
        for chunk in self.0.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some(at) = rest.bytes().position(is_special) {
                write!(f, "{}\\x{:02x}", &rest[..at], rest.as_bytes()[at])?;
                rest = &rest[at + 1..];
            }
            f.write_str(rest)?;
            for byte in chunk.invalid() {
                write!(f, "\\x{byte:02x}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "xtink-version 2\nid 2-00000000000000ab\nparent 1-00000000000000aa HASH\n\
        time -2.000000005\nhost h\nlevel 3\nsource t /a\\x09b\ncommand u\nexclude *.tmp\n\
        exclude-caches\none-file-system\ncounts 1 2 3 4 5 6 7 8 9\npack PACK HASH 1 2 3";
    const HEAD_1: &str = "xtink-version 1\nid 1-00000000000000aa\nparent -\ntime 2.000000005\n\
        host h\nsource /t\ncounts 1 2 3 4 5 6 7\npack PACK HASH 1 2 3";

    /// Spaces stand for tabs, and words in capitals for fields that the tests don't care about.
    fn text(head: &str, lines: &[&str]) -> String {
        let text = [&[head], lines, &["end\n"]].concat().join("\n");
        text.replace("STAT", "755 1 2 3.000000004 5.000000006 7")
            .replace("HASH", "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA")
            .replace("PACK", "00000000000000cc")
            .replace(' ', "\t")
    }

    fn read(text: &str) -> Result<Version, Error> {
        read_version(text.as_bytes(), Kind::Version)
    }

    #[test]
    fn a_version_is_written_as_it_was_read() {
        let lines = [
            "folder t STAT -",
            "default-acl user::rwx",
            "folder t/a STAT stale",
            r"file t/a/\x0a\x5c\xffé STAT - 1 5 HASH",
            "run PACK 1024 5",
            "file t/a.b STAT doubtful 0 50 HASH",
            "run PACK 1024 5",
            "hole 40",
            "run PACK 0 5",
            "pieces PACK 2048 40",
            "sound 1-00000000000000aa",
            "acl user::rw-",
            "attribute user.a AAE",
            "symlink t/link STAT - ../x",
            "file u STAT - 0 0",
            "missing t/gone",
        ];
        let text = text(HEAD, &lines);
        let version = read(&text).unwrap();
        assert_eq!(version.name(&version.items[2]), b"t/a/\n\\\xff\xc3\xa9");
        assert!(version.children(None).eq([0, 5]) && version.children(Some(0)).eq([1, 3, 4]));
        assert_eq!((version.find(b"t/a.b"), version.find(b"t/a/b")), (Some(3), None));
        let mut written = Vec::new();
        write_version(Kind::Version, &version.head, &version, |_| true, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), text);
    }

    #[test]
    fn a_file_of_format_1_is_one_run() {
        let lines = ["folder t STAT -", "file t/a STAT - 0 5 HASH PACK 1024 t/old"];
        let version = read(&text(HEAD_1, &lines)).unwrap();
        let contents = version.items[1].contents().unwrap();
        assert_eq!(version.runs(contents), [Run { pack: 0, offset: 1024, len: 5 }]);
        assert_eq!(version.head.origins[0].name, b"t");
        for lines in [&[][..], &["file t STAT - 0 0"], &["folder t STAT -", "folder u STAT -"]] {
            assert!(read(&text(HEAD_1, lines)).is_err(), "{lines:?}");
        }
    }

    #[test]
    fn only_a_well_formed_tree_is_read() {
        let deep = format!("folder t{} STAT -", "/a".repeat(256));
        for lines in [
            &["folder /t STAT -"][..],
            &["folder v STAT -"],
            &["folder t/.. STAT -"],
            &[r"folder t/\x00 STAT -"],
            &[r"folder t/\x0 STAT -"],
            &["folder t/a STAT -", "folder t/a STAT -"],
            &["folder t/b STAT -", "folder t/a STAT -"],
            &["folder t/a STAT -", "file t/b/c STAT - 0 0"],
            &["symlink t/a STAT - /etc", "file t/a/passwd STAT - 0 0"],
            &["symlink u STAT - /etc", "file u/passwd STAT - 0 0"],
            &["run PACK 0 5"],
            &["unknown"],
            &["file t/a STAT - 0 5"],
            &["file t/a STAT - 0 0 more"],
            &["file t/a STAT - 0 5 HASH"],
            &["file t/a STAT - 0 5 HASH", "hole 4"],
            &["file t/a STAT - 0 5 HASH", "hole 5", "hole 0"],
            &["file t/a STAT - 0 5 HASH", "run 00000000000000dd 0 5"],
            &["file t/a STAT - 0 5 HASH", "run PACK 18446744073709551615 5"],
            &[&deep],
        ] {
            let read = read(&text(HEAD, &[&["folder t STAT -"], lines].concat()));
            assert!(matches!(read, Err(Error::Malformed(..))), "{lines:?}");
        }
        let whole = text(HEAD, &["folder t STAT -"]);
        assert!(read(&whole).is_ok());
        assert!((0..whole.len()).all(|len| read(&whole[..len]).is_err()));
        assert!(read(&format!("{whole}end\n")).is_err());
        assert!(read(&whole.replacen("version", "checkpoint", 1)).is_err());
        assert!(read_version(whole.as_bytes(), Kind::Checkpoint).is_err());
        assert!(matches!(read(&whole.replacen('2', "3", 1)), Err(Error::TooNew)));
    }
}
