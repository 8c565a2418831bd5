//! The records of a pax extended header. Each is `LENGTH KEY=VALUE` and a line break.

use std::str::FromStr;

use crate::attributes::Attributes;

/// The keys of ACLs and extended attributes, which GNU tar, bsdtar and star share.
const ACCESS_ACL: &[u8] = b"SCHILY.acl.access";
const DEFAULT_ACL: &[u8] = b"SCHILY.acl.default";
const ATTRIBUTE_PREFIX: &[u8] = b"SCHILY.xattr.";

/// A key ends at the first `=`, so GNU tar escapes these in an attribute's name.
const ESCAPES: [(u8, &[u8]); 2] = [(b'=', b"%3D"), (b'%', b"%25")];

/// The records that matter here. A later one overrides an earlier one.
#[derive(Default)]
pub(super) struct PaxRecords {
    pub path: Option<Vec<u8>>,
    pub link_path: Option<Vec<u8>>,
    pub size: Option<u64>,
    /// Seconds and nanoseconds.
    pub modified: Option<(i64, u32)>,
    pub user: Option<u32>,
    pub group: Option<u32>,
    pub attributes: Attributes,
    pub comment: Vec<u8>,
    /// The name and the length that a sparse file has once it is unpacked.
    pub sparse_name: Option<Vec<u8>>,
    pub sparse_size: Option<u64>,
    /// Offsets and lengths in turn, for the older sparse formats, which keep the map here.
    pub sparse_map: Vec<u64>,
    /// Whether the map is at the start of the data instead.
    pub has_map_in_data: bool,
}

impl PaxRecords {
    /// Reads the body of an extended header. `None` if it isn't well formed.
    pub(super) fn parse(mut body: &[u8]) -> Option<Self> {
        let mut records = Self::default();
        // Some writers pad the last record with zeros.
        while body.first().is_some_and(|&byte| byte != 0) {
            let space = memchr::memchr(b' ', body)?;
            let (record, rest) = body.split_at_checked(decimal(&body[..space])?)?;
            let record = record.get(space + 1..)?.strip_suffix(b"\n")?;
            let equals = memchr::memchr(b'=', record)?;
            records.set(&record[..equals], &record[equals + 1..])?;
            body = rest;
        }
        Some(records)
    }

    /// Whether they change what a member is called, or which bytes it has.
    pub(super) fn change_name_or_data(&self) -> bool {
        self.path.is_some()
            || self.link_path.is_some()
            || self.size.is_some()
            || self.sparse_name.is_some()
            || self.sparse_size.is_some()
            || self.has_map_in_data
    }

    fn set(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        if let Some(name) = key.strip_prefix(ATTRIBUTE_PREFIX) {
            self.attributes.insert(unescape(name), value.into());
            return Some(());
        }
        match key {
            // For any other key, an empty value means that there is none.
            _ if value.is_empty() => {}
            b"path" => self.path = Some(value.into()),
            b"linkpath" => self.link_path = Some(value.into()),
            b"size" => self.size = Some(decimal(value)?),
            b"mtime" => self.modified = time(value),
            b"uid" => self.user = decimal(value),
            b"gid" => self.group = decimal(value),
            b"comment" => self.comment = value.into(),
            ACCESS_ACL => self.attributes.access_acl = Some(value.into()),
            DEFAULT_ACL => self.attributes.default_acl = Some(value.into()),
            b"GNU.sparse.name" => self.sparse_name = Some(value.into()),
            b"GNU.sparse.size" | b"GNU.sparse.realsize" => self.sparse_size = Some(decimal(value)?),
            b"GNU.sparse.major" => self.has_map_in_data = value != b"0",
            b"GNU.sparse.map" | b"GNU.sparse.offset" | b"GNU.sparse.numbytes" => {
                for number in value.split(|&byte| byte == b',') {
                    self.sparse_map.push(decimal(number)?);
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// Appends one record to the body of an extended header.
pub(super) fn write_record(body: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    // A record's length counts its own digits, and adding those can make it one digit longer.
    let rest = " =\n".len() + key.len() + value.len();
    let digits = |len: usize| len.ilog10() as usize + 1;
    let len = rest + digits(rest + digits(rest));
    for part in [len.to_string().as_bytes(), b" ", key, b"=", value, b"\n"] {
        body.extend_from_slice(part);
    }
}

pub(super) fn write_attributes(body: &mut Vec<u8>, attributes: &Attributes) {
    if let Some(text) = &attributes.access_acl {
        write_record(body, ACCESS_ACL, text);
    }
    if let Some(text) = &attributes.default_acl {
        write_record(body, DEFAULT_ACL, text);
    }
    for (name, value) in &attributes.extended {
        write_record(body, &[ATTRIBUTE_PREFIX, &escape(name)].concat(), value);
    }
}

fn escape(name: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::new();
    for &byte in name {
        match ESCAPES.iter().find(|(plain, _)| *plain == byte) {
            Some((_, code)) => escaped.extend_from_slice(code),
            None => escaped.push(byte),
        }
    }
    escaped
}

fn unescape(mut escaped: &[u8]) -> Vec<u8> {
    let mut name = Vec::new();
    while !escaped.is_empty() {
        let (byte, len) = match ESCAPES.iter().find(|(_, code)| escaped.starts_with(code)) {
            Some((plain, code)) => (*plain, code.len()),
            None => (escaped[0], 1),
        };
        name.push(byte);
        escaped = &escaped[len..];
    }
    name
}

pub(super) fn decimal<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Parses seconds with an optional fraction. The nanoseconds count forward, also before 1970.
fn time(text: &[u8]) -> Option<(i64, u32)> {
    let text = str::from_utf8(text).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let seconds: i64 = whole.parse().ok()?;
    // The fraction is cut or padded to nine digits.
    let nanoseconds: u32 = format!("{fraction:0<9.9}").parse().ok()?;
    if text.starts_with('-') && nanoseconds > 0 {
        Some((seconds.checked_sub(1)?, 1_000_000_000 - nanoseconds))
    } else {
        Some((seconds, nanoseconds))
    }
}
