//! The records of a pax extended header. Each is `LENGTH KEY=VALUE` and a line break.

use std::str::FromStr;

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
    /// Takes in the body of an extended header, or returns `None` if it isn't well formed.
    pub(super) fn add(&mut self, mut body: &[u8]) -> Option<()> {
        // Some writers pad the last record with zeros.
        while body.first().is_some_and(|&byte| byte != 0) {
            let space = memchr::memchr(b' ', body)?;
            let (record, rest) = body.split_at_checked(decimal(&body[..space])?)?;
            let record = record.get(space + 1..)?.strip_suffix(b"\n")?;
            let equals = memchr::memchr(b'=', record)?;
            self.set(&record[..equals], &record[equals + 1..])?;
            body = rest;
        }
        Some(())
    }

    /// Whether they change what a member is called, or which bytes it has.
    pub(super) fn change_name_or_data(&self) -> bool {
        [&self.path, &self.link_path, &self.sparse_name].into_iter().any(Option::is_some)
            || self.size.or(self.sparse_size).is_some()
            || self.has_map_in_data
    }

    fn set(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        match key {
            _ if value.is_empty() => {}
            b"path" => self.path = Some(value.into()),
            b"linkpath" => self.link_path = Some(value.into()),
            b"size" => self.size = Some(decimal(value)?),
            b"mtime" => self.modified = time(value),
            b"uid" => self.user = decimal(value),
            b"gid" => self.group = decimal(value),
            b"comment" => self.comment = value.into(),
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

pub(super) fn decimal<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

/// Parses seconds with an optional fraction. The nanoseconds count forward, also before 1970.
fn time(text: &[u8]) -> Option<(i64, u32)> {
    let mut parts = text.splitn(2, |&byte| byte == b'.');
    let seconds: i64 = decimal(parts.next()?)?;
    let digits = parts.next().unwrap_or_default().iter().chain(b"000000000").take(9);
    let nanoseconds: u32 = decimal(&digits.copied().collect::<Vec<_>>())?;
    if text.starts_with(b"-") && nanoseconds > 0 {
        Some((seconds.checked_sub(1)?, 1_000_000_000 - nanoseconds))
    } else {
        Some((seconds, nanoseconds))
    }
}
