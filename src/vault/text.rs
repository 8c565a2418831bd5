//! The text of a version, and of the record that a prune leaves. docs/format.md describes both.
//!
//! Each is lines of fields with tabs between them. Whoever has the vault's key can write one, so
//! nothing in it is trusted: a version that parses is a well-formed tree within the limits.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::io::{self, BufRead, Read, Write};
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;

use super::version::{
    Body, Contents, Counts, Head, Id, Item, MAX_ITEMS, Pack, Stat, TOO_MANY, Text, Time, Version,
    VersionId, check_name, check_target,
};

const VERSION_FORMAT: &str = "xtink-version";
const PRUNE_FORMAT: &str = "xtink-prune";

/// Room for two of the longest names, with every byte escaped.
const MAX_LINE: u64 = 256 << 10;

/// A field that has no value.
const NONE: &[u8] = b"-";

const BAD_FIELD: &str = "a field is missing or is not well formed";

#[derive(Debug)]
pub enum Error {
    Read(io::Error),
    /// It is in a later format.
    TooNew,
    /// What is wrong, and on which line.
    Malformed(&'static str, u64),
}

/// What to do with the names that moved files have in their packs. Only writing needs them, and
/// they can take a quarter of a version's memory.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Members {
    #[default]
    Keep,
    Drop,
}

/// What prunes know and versions don't.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PruneRecord {
    /// The packs that no version uses, and when each was first seen to be so.
    pub unused: BTreeMap<Id, Time>,
    /// The versions that had a child, which has been removed.
    pub superseded: BTreeSet<VersionId>,
    /// The versions that a prune has removed, or has found to be missing. None is ever forgotten,
    /// since another machine's child of one may arrive at any time.
    pub removed: BTreeSet<VersionId>,
}

/// Writes `head` and those of a version's items that `includes`, with the packs that they use.
pub fn write_version(
    head: &Head,
    version: &Version,
    includes: impl Fn(&Item) -> bool,
    output: &mut impl Write,
) -> io::Result<()> {
    write_head(head, output)?;
    let items = || version.items.iter().filter(|item| includes(item));
    let used: BTreeSet<_> = items().filter_map(|item| Some(item.contents()?.pack)).collect();
    for index in used {
        let Pack { id, salt, size, file_size, bytes } = version.packs[index as usize];
        writeln!(output, "pack\t{id}\t{}\t{size}\t{file_size}\t{bytes}", BASE64.encode(salt))?;
    }
    for item in items() {
        write_item(version, item, output)?;
    }
    writeln!(output, "end")
}

fn write_head(head: &Head, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{VERSION_FORMAT}\t1")?;
    writeln!(output, "id\t{}", head.id)?;
    match head.parent {
        Some(parent) => writeln!(output, "parent\t{parent}")?,
        None => writeln!(output, "parent\t-")?,
    }
    writeln!(output, "time\t{}", head.time)?;
    writeln!(output, "host\t{}", Escaped(&head.host))?;
    writeln!(output, "source\t{}", Escaped(&head.source))?;
    let Counts { files, bytes, added, changed, removed, stale, stored } = head.counts;
    writeln!(output, "counts\t{files}\t{bytes}\t{added}\t{changed}\t{removed}\t{stale}\t{stored}")
}

fn write_item(version: &Version, item: &Item, output: &mut impl Write) -> io::Result<()> {
    let Stat { mode, user, group, modified, changed, inode, size } = item.stat;
    let kind = match item.body {
        Body::Folder => "folder",
        Body::Symlink(_) => "symlink",
        Body::File(_) => "file",
    };
    let name = Escaped(version.name(item));
    let state = if item.is_stale { "stale" } else { "-" };
    write!(output, "{kind}\t{name}\t{mode:o}\t{user}\t{group}\t{modified}\t{changed}\t{inode}")?;
    match item.body {
        Body::Folder => writeln!(output, "\t{state}"),
        Body::Symlink(target) => writeln!(output, "\t{state}\t{}", Escaped(version.text(target))),
        Body::File(None) => writeln!(output, "\t{state}\t{}\t0", item.link),
        Body::File(Some(Contents { digest, pack, offset, member })) => {
            let digest = BASE64.encode(digest);
            let pack = version.packs[pack as usize].id;
            write!(output, "\t{state}\t{}\t{size}\t{digest}\t{pack}\t{offset}", item.link)?;
            let member = version.text(member);
            if member != version.name(item) {
                write!(output, "\t{}", Escaped(member))?;
            }
            writeln!(output)
        }
    }
}

/// Reads only the first lines of a version.
pub fn read_head(input: impl BufRead) -> Result<Head, Error> {
    Lines::new(input, VERSION_FORMAT)?.head()
}

pub fn read_version(input: impl BufRead, members: Members) -> Result<Version, Error> {
    let mut lines = Lines::new(input, VERSION_FORMAT)?;
    let mut builder = Builder { members, ..Builder::default() };
    builder.version.head = lines.head()?;
    lines.body(|kind, fields| match kind {
        b"pack" => builder.add_pack(fields),
        _ => builder.add_item(kind, fields),
    })?;
    if builder.version.items.is_empty() {
        return Err(Error::Malformed("it has no top folder", lines.number));
    }
    Ok(builder.version)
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
        Lines::new(input, PRUNE_FORMAT)?.body(|kind, fields| {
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
    members: Members,
    version: Version,
    packs: HashMap<Id, u32>,
    /// The lengths of the names of the folders that lead to the last item, and of that item if it
    /// is a folder too.
    folders: Vec<usize>,
}

impl Builder {
    fn add_pack(&mut self, fields: &mut Fields) -> Result<(), &'static str> {
        let pack = Pack {
            id: fields.value()?,
            salt: fields.base64()?,
            size: fields.value()?,
            file_size: fields.value()?,
            bytes: fields.value()?,
        };
        if self.packs.insert(pack.id, self.version.packs.len() as u32).is_some() {
            return Err("a pack is listed twice");
        }
        self.version.packs.push(pack);
        Ok(())
    }

    fn add_item(&mut self, kind: &[u8], fields: &mut Fields) -> Result<(), &'static str> {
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
        let is_stale = match fields.bytes()? {
            NONE => false,
            b"stale" => true,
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
            b"file" => {
                link = fields.value()?;
                stat.size = fields.value()?;
                if stat.size == 0 {
                    Body::File(None)
                } else {
                    Body::File(Some(self.contents(name, stat.size, fields)?))
                }
            }
            _ => return Err(BAD_FIELD),
        };
        self.version.push(Item { name, body, stat, link, is_stale })
    }

    fn contents(
        &mut self,
        name: Text,
        size: u64,
        fields: &mut Fields,
    ) -> Result<Contents, &'static str> {
        let digest = fields.base64()?;
        let pack = *self.packs.get(&fields.value()?).ok_or("a file's pack is not listed")?;
        let offset: u64 = fields.value()?;
        if offset.saturating_add(size) > i64::MAX as u64 {
            return Err(BAD_FIELD);
        }
        let mut member = name;
        if fields.rest.is_some() {
            let packed_name = fields.text()?;
            check_name(&packed_name)?;
            if self.members == Members::Keep {
                member = self.version.add_text(&packed_name)?;
            }
        }
        Ok(Contents { digest, pack, offset, member })
    }

    /// Makes sure that a name is in a folder that has been listed, so that none leads through a
    /// symlink.
    fn check_place(&mut self, name: &[u8], is_folder: bool) -> Result<(), &'static str> {
        let folder = memchr::memrchr(b'/', name).map(|slash| &name[..slash]);
        let is_in_place = match (self.version.items.last(), folder) {
            (None, None) => is_folder,
            (Some(last), Some(folder)) => {
                let last = self.version.name(last);
                while self.folders.pop_if(|len| *len > folder.len()).is_some() {}
                self.folders.last() == Some(&folder.len()) && last.starts_with(folder)
            }
            _ => false,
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
}

impl<R: BufRead> Lines<R> {
    /// Reads the first line, which names the format.
    fn new(input: R, format: &str) -> Result<Self, Error> {
        let mut lines = Self { input, line: Vec::new(), number: 0 };
        match lines.expect(format, |fields| fields.value())? {
            1_u32 => Ok(lines),
            _ => Err(Error::TooNew),
        }
    }

    fn head(&mut self) -> Result<Head, Error> {
        Ok(Head {
            id: self.expect("id", |fields| fields.value())?,
            parent: self.expect("parent", |fields| match fields.rest {
                Some(NONE) => fields.bytes().map(|_| None),
                _ => fields.value().map(Some),
            })?,
            time: self.expect("time", |fields| fields.value())?,
            host: self.expect("host", |fields| fields.text())?,
            source: self.expect("source", |fields| fields.text())?,
            counts: self.expect("counts", |fields| {
                Ok(Counts {
                    files: fields.value()?,
                    bytes: fields.value()?,
                    added: fields.value()?,
                    changed: fields.value()?,
                    removed: fields.value()?,
                    stale: fields.value()?,
                    stored: fields.value()?,
                })
            })?,
        })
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
                return Err("it is not the line that belongs there");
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
        let parse_line = || {
            // There may be a pack for each item.
            if self.number > 2 * MAX_ITEMS as u64 + 100 {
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

    const HEAD: &str = "xtink-version\t1\nid\t2-00000000000000ab\nparent\t1-00000000000000aa\n\
                        time\t-2.000000005\nhost\th\nsource\t/a\\x09b\ncounts\t1\t2\t3\t4\t5\t6\t7\n";
    const STAT: &str = "755\t1\t2\t3.000000004\t5.000000006\t7\t-";
    const HASH: &str = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

    /// A version whose lines are `KIND NAME REST...`, with spaces for tabs.
    fn text(lines: &[&str]) -> String {
        let line = |line: &&str| {
            let mut fields: Vec<_> = line.split(' ').collect();
            fields.insert(2, STAT);
            fields.join("\t").replace("HASH", HASH) + "\n"
        };
        let pack = format!("pack\t00000000000000cc\t{HASH}\t1\t2\t3\n");
        format!("{HEAD}{pack}{}end\n", lines.iter().map(line).collect::<String>())
    }

    #[test]
    fn a_version_is_written_as_it_was_read() {
        let text = text(&[
            "folder t",
            "folder t/a",
            r"file t/a/\x0a\x5c\xffé 1 5 HASH 00000000000000cc 1024",
            "file t/a.b 1 5 HASH 00000000000000cc 1024 t/old",
            "file t/empty 0 0",
            "symlink t/link ../x",
        ]);
        let version = read_version(text.as_bytes(), Members::Keep).unwrap();
        assert_eq!(version.path(&version.items[2]), b"a/\n\\\xff\xc3\xa9");
        assert!(version.children(0).eq([1, 3, 4, 5]));
        assert_eq!((version.find(b"a.b"), version.find(b"a/b")), (Some(3), None));
        let mut written = Vec::new();
        write_version(&version.head, &version, |_| true, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), text);
    }

    #[test]
    fn only_a_well_formed_tree_is_read() {
        let deep = format!("folder t{}", "/a".repeat(256));
        for lines in [
            &[][..],
            &["file t 0 0"],
            &["folder /t"],
            &["folder t", "folder u"],
            &["folder t", "folder t/.."],
            &["folder t", r"folder t/\x00"],
            &["folder t", r"folder t/\x0"],
            &["folder t", "folder t/a", "folder t/a"],
            &["folder t", "folder t/b", "folder t/a"],
            &["folder t", "folder t/a", "file t/b/c 0 0"],
            &["folder t", "symlink t/a /etc", "file t/a/passwd 0 0"],
            &["folder t", "file t/a 0 5"],
            &["folder t", "file t/a 0 0 more"],
            &["folder t", "file t/a 0 5 HASH 00000000000000dd 0"],
            &["folder t", "file t/a 0 5 HASH 00000000000000cc 18446744073709551615"],
            &["folder t", &deep],
        ] {
            let read = read_version(text(lines).as_bytes(), Members::Keep);
            assert!(matches!(read, Err(Error::Malformed(..))), "{lines:?}");
        }
        let whole = text(&["folder t"]);
        assert!(
            (0..whole.len())
                .all(|len| read_version(&whole.as_bytes()[..len], Members::Keep).is_err())
        );
        assert!(read_version(format!("{whole}end\n").as_bytes(), Members::Keep).is_err());
        let later = whole.replacen('1', "2", 1);
        assert!(matches!(read_head(later.as_bytes()), Err(Error::TooNew)));
    }
}
