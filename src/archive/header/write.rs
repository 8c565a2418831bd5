//! Writing the headers of one member.

use std::ops::Range;

use super::pax::{write_attributes, write_record};
use super::{BLOCK, CHECKSUM, Stamp, checksum, sparse};
use crate::entries::Entry;

/// One more than the largest numbers that ustar's short and long fields hold.
const SHORT_FIELD: i128 = 1 << 21;
const LONG_FIELD: i128 = 1 << 33;

/// The lengths of ustar's two fields for a name.
const NAME_LEN: usize = 100;
const PREFIX_LEN: usize = 155;

/// A tar that doesn't know sparse files unpacks one into this folder, with its map still in it.
const SPARSE_FOLDER: &[u8] = b"GNUSparseFile.0/";

/// What a member's headers say besides its entry.
#[derive(Default)]
pub(in crate::archive) struct Extras<'a> {
    pub stamp: Option<Stamp>,
    pub comments: &'a [&'a str],
    /// For a file with holes, the runs of it that are stored.
    pub sparse_runs: Option<&'a [Range<u64>]>,
}

/// Appends a member's headers: a ustar block, after an extended header if anything doesn't fit in
/// it. Returns the length of the data that must follow.
pub(in crate::archive) fn write(output: &mut Vec<u8>, member: &Entry, extras: Extras) -> u64 {
    let mut writer = Writer { output, records: Vec::new(), stamp: extras.stamp };
    let mut header = tar::Header::new_ustar();
    let fields = header.as_ustar_mut().expect("the header was made as ustar");

    let mut data_len = member.size;
    let mut map = Vec::new();
    if let Some(runs) = extras.sparse_runs {
        data_len = runs.iter().map(|run| run.end - run.start).sum();
        map = sparse::text_map(runs, member.size);
        writer.add_sparse_records(member);
        let last_step = member.name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        fill(&mut fields.name, &[SPARSE_FOLDER, last_step].concat());
    } else if let Some((prefix, name)) = split_name(&member.name) {
        fill(&mut fields.prefix, prefix);
        fill(&mut fields.name, name);
    } else if !fill(&mut fields.name, &member.name) {
        writer.add_long_name(b"path", b'L', &member.name);
    }
    if !fill(&mut fields.linkname, &member.target) {
        writer.add_long_name(b"linkpath", b'K', &member.target);
    }

    let owner = member.owner.unwrap_or_default();
    header.set_size(writer.fit(b"size", map.len() as u64 + data_len, LONG_FIELD));
    header.set_mtime(writer.fit(b"mtime", member.modified, LONG_FIELD));
    header.set_uid(writer.fit(b"uid", owner.user, SHORT_FIELD));
    header.set_gid(writer.fit(b"gid", owner.group, SHORT_FIELD));
    header.set_mode(member.mode);
    if let Some(attributes) = &member.attributes {
        write_attributes(&mut writer.records, attributes);
    }
    for comment in extras.comments {
        write_record(&mut writer.records, b"comment", comment.as_bytes());
    }

    let records = std::mem::take(&mut writer.records);
    if !records.is_empty() {
        writer.write_extension(b'x', &records);
    }
    writer.write_block(header, member.kind.flag());
    output.extend_from_slice(&map);
    data_len
}

struct Writer<'a> {
    output: &'a mut Vec<u8>,
    /// The body of the pax header.
    records: Vec<u8>,
    stamp: Option<Stamp>,
}

impl Writer<'_> {
    /// Marks a file as being in GNU's sparse format 1.0, whose map comes before the data.
    fn add_sparse_records(&mut self, file: &Entry) {
        write_record(&mut self.records, b"GNU.sparse.major", b"1");
        write_record(&mut self.records, b"GNU.sparse.minor", b"0");
        write_record(&mut self.records, b"GNU.sparse.name", &file.name);
        write_record(&mut self.records, b"GNU.sparse.realsize", file.size.to_string().as_bytes());
    }

    /// pax has names in UTF-8, which some tars then fail to convert to the user's locale, and others
    /// warn of pax's way to say that a name is only bytes. Every tar takes GNU's long names as they
    /// are, so those are used for anything but ASCII.
    fn add_long_name(&mut self, pax_key: &[u8], gnu_flag: u8, name: &[u8]) {
        if name.is_ascii() {
            write_record(&mut self.records, pax_key, name);
        } else {
            self.write_extension(gnu_flag, &[name, b"\0"].concat());
        }
    }

    /// Adds a record for a number that is out of its field's range, and returns the field's value.
    ///
    /// One that is too large goes in the field too, in base 256, for tars that ignore pax records.
    /// They would take a 0 there for an empty file, or for root.
    fn fit(&mut self, key: &[u8], number: impl Into<i128>, limit: i128) -> u64 {
        let number = number.into();
        if !(0..limit).contains(&number) {
            write_record(&mut self.records, key, number.to_string().as_bytes());
        }
        number.try_into().unwrap_or(0)
    }

    /// Writes a header that says something about the next one, and its body.
    fn write_extension(&mut self, flag: u8, body: &[u8]) {
        let (mut header, name) = match flag {
            b'x' => (tar::Header::new_ustar(), "PaxHeader"),
            _ => (tar::Header::new_gnu(), "././@LongLink"),
        };
        fill(&mut header.as_old_mut().name, name.as_bytes());
        header.set_mode(0o600);
        header.set_uid(0);
        header.set_gid(0);
        header.set_size(body.len() as u64);
        self.write_block(header, flag);
        let end = self.output.len() + body.len().next_multiple_of(BLOCK as usize);
        self.output.extend_from_slice(body);
        self.output.resize(end, 0);
    }

    fn write_block(&mut self, mut header: tar::Header, flag: u8) {
        header.as_old_mut().linkflag = [flag];
        let block = header.as_mut_bytes();
        if let Some(stamp) = self.stamp {
            stamp.put(block);
        }
        let sum = format!("{:06o}\0 ", checksum(block, i32::from));
        block[CHECKSUM].copy_from_slice(sum.as_bytes());
        self.output.extend_from_slice(block);
    }
}

/// Cuts a name that is too long for its field at a slash, if both parts then fit their fields.
fn split_name(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let earliest = name.len().checked_sub(NAME_LEN + 1)?;
    let slash = earliest + memchr::memchr(b'/', &name[earliest..name.len() - 1])?;
    if slash == 0 || slash > PREFIX_LEN {
        return None;
    }
    Some((&name[..slash], &name[slash + 1..]))
}

/// Copies as much of `text` as fits, and returns whether that is all of it.
fn fill(field: &mut [u8], text: &[u8]) -> bool {
    let len = text.len().min(field.len());
    field[..len].copy_from_slice(&text[..len]);
    len == text.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::Catalog;

    const HUGE: u64 = 9 << 30;

    fn headers_of_a_huge_file() -> Vec<u8> {
        let mut headers = Vec::new();
        let file = Entry { name: "huge".into(), size: HUGE, ..Entry::default() };
        write(&mut headers, &file, Extras::default());
        headers
    }

    #[test]
    fn a_size_too_large_for_ustar_is_in_a_pax_record_and_in_its_field_too() {
        let headers = headers_of_a_huge_file();
        assert_eq!(Catalog::read(&headers[..]).unwrap().members().last().unwrap().size, HUGE);
        assert!(headers[512..].starts_with(format!("19 size={HUGE}\n").as_bytes()));
        assert_eq!(tar::Header::from_byte_slice(&headers[1024..]).entry_size().unwrap(), HUGE);
    }

    #[test]
    #[ignore = "needs BusyBox"]
    fn a_tar_that_ignores_pax_sees_the_size_of_a_huge_member() {
        let tar = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&tar, headers_of_a_huge_file()).unwrap();
        let mut list = std::process::Command::new("busybox");
        let listed = list.args(["tar", "tvf"]).arg(tar.path()).output().unwrap().stdout;
        assert!(String::from_utf8(listed).unwrap().contains(&HUGE.to_string()));
    }
}
