//! Writing the headers of one member.

use super::{BLOCK, CHECKSUM, Stamp, checksum};
use crate::archive::Member;

/// One more than the largest numbers that ustar's short and long fields hold.
const SHORT_FIELD: u64 = 1 << 21;
const LONG_FIELD: u64 = 1 << 33;

/// Appends a member's headers: a ustar block, after an extended header if anything doesn't fit in it.
pub(in crate::archive) fn write(
    output: &mut Vec<u8>,
    member: &Member,
    stamp: Option<Stamp>,
    comments: &[&str],
) {
    let owner = member.owner.unwrap_or_default();
    let mut header = tar::Header::new_ustar();
    let mut records = Vec::new();
    let fields = header.as_ustar_mut().expect("the header was made as ustar");

    // pax has names in UTF-8, which some tars then fail to convert to the user's locale, and others
    // warn of pax's way to say that a name is only bytes. Every tar takes GNU's long names as they
    // are, so those are used for anything but ASCII.
    let mut extend = |key, gnu_flag, text: &[u8]| match text.is_ascii() {
        true => add_record(&mut records, key, text),
        false => write_extension(output, gnu_flag, &[text, b"\0"].concat(), stamp),
    };
    let (prefix, name) = split_name(&member.name).unwrap_or((b"", &member.name));
    fill(&mut fields.prefix, prefix);
    if !fill(&mut fields.name, name) {
        extend("path", b'L', &member.name);
    }
    if !fill(&mut fields.linkname, &member.target) {
        extend("linkpath", b'K', &member.target);
    }

    // A number that is too large goes in its field too, in base 256, for tars that pass over pax
    // records. They would take a 0 there for an empty file, or for root.
    let mut fit = |key, number: i128, limit: u64| {
        if !(0..limit.into()).contains(&number) {
            add_record(&mut records, key, number.to_string().as_bytes());
        }
        number.try_into().unwrap_or(0)
    };
    header.set_size(fit("size", member.size.into(), LONG_FIELD));
    header.set_mtime(fit("mtime", member.modified.into(), LONG_FIELD));
    header.set_uid(fit("uid", owner.user.into(), SHORT_FIELD));
    header.set_gid(fit("gid", owner.group.into(), SHORT_FIELD));
    header.set_mode(member.mode);
    for comment in comments {
        add_record(&mut records, "comment", comment.as_bytes());
    }
    if !records.is_empty() {
        write_extension(output, b'x', &records, stamp);
    }
    write_block(output, header, member.kind.flag(), stamp);
}

/// Cuts a name that is too long for its field at a slash, so that the start goes in the prefix.
fn split_name(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let earliest = name.len().checked_sub(101)?;
    let slash = earliest + memchr::memchr(b'/', &name[earliest..name.len() - 1])?;
    (1..=155).contains(&slash).then(|| (&name[..slash], &name[slash + 1..]))
}

/// Copies as much of `text` as fits, and returns whether that is all of it.
fn fill(field: &mut [u8], text: &[u8]) -> bool {
    let len = text.len().min(field.len());
    field[..len].copy_from_slice(&text[..len]);
    len == text.len()
}

fn add_record(records: &mut Vec<u8>, key: &str, value: &[u8]) {
    // A record's length counts its own digits, and adding those can make it one digit longer.
    let rest = " =\n".len() + key.len() + value.len();
    let digits = |len: usize| len.ilog10() as usize + 1;
    let len = rest + digits(rest + digits(rest));
    records.extend([format!("{len} {key}=").as_bytes(), value, b"\n"].concat());
}

/// Writes a header that says something about the next one, and its body.
fn write_extension(output: &mut Vec<u8>, flag: u8, body: &[u8], stamp: Option<Stamp>) {
    let (mut header, name) = match flag {
        b'x' => (tar::Header::new_ustar(), "PaxHeader"),
        _ => (tar::Header::new_gnu(), "././@LongLink"),
    };
    fill(&mut header.as_old_mut().name, name.as_bytes());
    header.set_mode(0o600);
    header.set_uid(0);
    header.set_gid(0);
    header.set_size(body.len() as u64);
    write_block(output, header, flag, stamp);
    output.extend_from_slice(body);
    output.resize(output.len() + body.len().next_multiple_of(BLOCK as usize) - body.len(), 0);
}

fn write_block(output: &mut Vec<u8>, mut header: tar::Header, flag: u8, stamp: Option<Stamp>) {
    header.as_old_mut().linkflag = [flag];
    let block = header.as_mut_bytes();
    if let Some(stamp) = stamp {
        stamp.put(block);
    }
    let sum = format!("{:06o}\0 ", checksum(block, i32::from));
    block[CHECKSUM].copy_from_slice(sum.as_bytes());
    output.extend_from_slice(block);
}
