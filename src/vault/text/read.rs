//! Reading a version in either format.

use std::collections::{BTreeSet, HashMap};
use std::io::BufRead;
use std::mem;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::lines::{BAD_FIELD, Fields, Lines, WRONG_LINE};
use super::{CHECKPOINT_FORMAT, Error, HEAD_TOO_LONG, Kind, MAX_HEAD, VERSION_FORMAT};
use crate::attributes::Attributes;
use crate::vault::version::{
    Body, Counts, Digest, Head, Id, Item, MAX_ITEMS, MAX_TEXTS, Origin, Pack, Run, Stat, State,
    TOO_MANY, Version, check_name, check_target,
};

/// A field that has no value.
const NONE: &[u8] = b"-";

/// Reads only the first lines of a version.
pub fn read_head(input: impl BufRead) -> Result<Head, Error> {
    let mut lines = Lines::new(input);
    let format = parse_format(&mut lines, Kind::Version)?;
    parse_head(&mut lines, format)
}

pub fn read_version(input: impl BufRead, kind: Kind) -> Result<Version, Error> {
    let mut lines = Lines::new(input);
    let format = parse_format(&mut lines, kind)?;
    let mut builder = Builder { format, ..Builder::default() };
    builder.version.head = parse_head(&mut lines, format)?;
    lines.body(|kind, fields| builder.add_line(kind, fields))?;
    builder.finish().map_err(|cause| Error::Malformed(cause, lines.number))
}

/// Reads the first line of a version or a checkpoint, and returns the number of its format.
fn parse_format(lines: &mut Lines<impl BufRead>, expected: Kind) -> Result<u32, Error> {
    let format = lines.next(|word, fields| {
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

fn parse_head(lines: &mut Lines<impl BufRead>, format: u32) -> Result<Head, Error> {
    let mut head = Head { id: lines.expect("id", |fields| fields.value())?, ..Head::default() };
    lines.expect("parent", |fields| {
        if fields.rest == Some(NONE) {
            return fields.bytes().map(drop);
        }
        head.parent = Some(fields.value()?);
        if format > 1 {
            head.parent_digest = Some(fields.base64()?);
        }
        Ok(())
    })?;
    head.time = lines.expect("time", |fields| fields.value())?;
    head.host = lines.expect("host", |fields| fields.text())?;
    if format == 1 {
        let path = lines.expect("source", |fields| fields.text())?;
        head.origins.push(Origin { name: Vec::new(), path: Some(path) });
        head.counts = lines.expect("counts", |fields| parse_counts(fields, format))?;
        return Ok(head);
    }
    head.level = Some(lines.expect("level", |fields| fields.value())?);
    while !lines.next(|kind, fields| add_to_head(&mut head, kind, fields))? {
        if lines.len > MAX_HEAD {
            return Err(Error::Malformed(HEAD_TOO_LONG, lines.number));
        }
    }
    Ok(head)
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
        b"counts" => head.counts = parse_counts(fields, 2)?,
        _ => return Err(WRONG_LINE),
    }
    Ok(kind == b"counts")
}

fn parse_counts(fields: &mut Fields, format: u32) -> Result<Counts, &'static str> {
    Ok(Counts {
        files: fields.value()?,
        bytes: fields.value()?,
        added: fields.value()?,
        changed: fields.value()?,
        removed: fields.value()?,
        stale: fields.value()?,
        stored: fields.value()?,
        doubtful: if format > 1 { fields.value()? } else { 0 },
        missing: if format > 1 { fields.value()? } else { 0 },
    })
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
