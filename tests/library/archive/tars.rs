//! Tars made block by block. The command's tests use these too.

#![allow(dead_code, reason = "neither suite uses all of it")]

/// A tar that may say anything at all.
#[derive(Default)]
pub struct Tar(pub Vec<u8>);

impl Tar {
    /// Adds a header, as `edit` leaves it, and data.
    pub fn with(
        mut self,
        flag: u8,
        name: &str,
        data: &[u8],
        edit: impl Fn(&mut tar::Header),
    ) -> Self {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkflag = [flag];
        header.set_mode(0o755);
        header.set_size(data.len() as u64);
        edit(&mut header);
        header.set_cksum();
        self.0.extend(header.as_bytes().iter().chain(data));
        self.0.resize(self.0.len().next_multiple_of(512), 0);
        self
    }

    pub fn add(self, flag: u8, name: &str, data: impl AsRef<[u8]>) -> Self {
        self.with(flag, name, data.as_ref(), |_| {})
    }

    pub fn file(self, name: &str, data: impl AsRef<[u8]>) -> Self {
        self.add(b'0', name, data)
    }

    pub fn symlink(self, name: &str, target: &str) -> Self {
        self.pax(&[("linkpath", target)]).add(b'2', name, "")
    }

    pub fn hard_link(self, name: &str, target: &str) -> Self {
        self.pax(&[("linkpath", target)]).add(b'1', name, "")
    }

    pub fn pax(self, records: &[(&str, &str)]) -> Self {
        let record = |(key, value): &(&str, &str)| {
            format!("{:07} {key}={value}\n", 10 + key.len() + value.len())
        };
        self.add(b'x', "pax", records.iter().map(record).collect::<String>())
    }

    /// Ends it as tar does, with two zero blocks and padding to twenty.
    pub fn end(mut self) -> Vec<u8> {
        self.0.resize((self.0.len() + 1024).next_multiple_of(10_240), 0);
        self.0
    }
}

/// Changes the header at `offset`, and mends its checksum.
pub fn edit_header(tar: &mut [u8], offset: u64, edit: impl Fn(&mut tar::Header)) {
    let block = &mut tar[offset as usize..][..512];
    let mut header = tar::Header::from_byte_slice(block).clone();
    edit(&mut header);
    header.set_cksum();
    block.copy_from_slice(header.as_bytes());
}
