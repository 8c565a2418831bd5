//! The bytes of a tar that lie round its files' data: headers, padding, the index and the end.

use crate::archive::header::{self, BLOCK, END_MARKER, Stamp};
use crate::archive::index::Index;
use crate::archive::{Kind, Member, Result, carrier};
use crate::content::padme;

/// Readers give up on more than twice this in carriers.
const MAX_PADDING: u64 = 1 << 30;

/// The caller writes what each method appends, and after each header the member's data.
#[derive(Debug, Default)]
pub(crate) struct Framer {
    is_padded: bool,
    index: Index,
    /// The first member, which the carriers of the index repeat. Repeating a file would empty it,
    /// so a tar that doesn't start with a folder has no index, nor the stamps that promise one.
    top: Option<Member>,
    /// The zeros that the last member's data still needs.
    zeros: usize,
    /// The bytes of index that carriers have taken, and the bytes of all the carriers so far.
    carried: usize,
    ending: u64,
    /// Once the index is out, the bytes of padding that are left to write.
    padding: Option<u64>,
    has_ended: bool,
}

impl Framer {
    /// If it `is_padded`, carriers with no index in them round the tar's length up by Padmé.
    pub(crate) fn new(is_padded: bool) -> Self {
        Self { is_padded, ..Self::default() }
    }

    /// Starts a member, and returns where its data goes in the tar.
    pub(crate) fn begin(&mut self, mut member: Member, output: &mut Vec<u8>) -> Result<u64> {
        self.end_data(output);
        let (start, before) = (self.index.end(), output.len());
        let is_top = start == 0 && member.kind == Kind::Folder;
        let stamp = (is_top || self.top.is_some()).then_some(Stamp::Member(start));
        header::write(output, &member, stamp, &[]);
        let (data, padded) =
            (start + (output.len() - before) as u64, member.size.next_multiple_of(BLOCK));
        member.bytes = start..data + padded;
        self.zeros = (padded - member.size) as usize;
        self.index.push(&member)?;
        if is_top {
            self.top = Some(member);
        }
        Ok(data)
    }

    /// Appends the next piece of the tar's end, and returns whether there was one.
    pub(crate) fn end(&mut self, output: &mut Vec<u8>) -> bool {
        self.end_data(output);
        let before = output.len();
        match &self.top {
            Some(top) if self.carried < self.index.as_bytes().len() => {
                self.carried += carrier::write(output, top, &self.index, self.carried);
            }
            Some(top) if self.is_padded && self.padding != Some(0) => {
                let so_far = self.index.end() + self.ending + END_MARKER;
                let least = carrier::least_len(top);
                let padded = |len: u64| padme(len).min(len.next_multiple_of(MAX_PADDING));
                let left = self.padding.unwrap_or_else(|| padded(so_far + least) - so_far);
                self.padding = Some(left - carrier::write_padding(output, top, &self.index, left));
            }
            _ if self.has_ended => return false,
            _ => {
                output.resize(before + END_MARKER as usize, 0);
                self.has_ended = true;
            }
        }
        self.ending += (output.len() - before) as u64;
        true
    }

    fn end_data(&mut self, output: &mut Vec<u8>) {
        output.resize(output.len() + std::mem::take(&mut self.zeros), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::{Archive, check_index};

    #[test]
    fn a_padded_tar_has_a_round_length_and_keeps_its_index() {
        let long = "é".repeat(200);
        for (top, size) in [("t", 1), ("t", 70_000), (&*long, 300_000), ("t", 34_000_000)] {
            let (mut framer, mut tar) = (Framer::new(true), Vec::new());
            let folder = Member::named(top.as_ref(), Kind::Folder).unwrap();
            let file = Member::named(format!("{top}/a").as_ref(), Kind::File).unwrap();
            framer.begin(folder, &mut tar).unwrap();
            assert_eq!(framer.begin(Member { size, ..file }, &mut tar).unwrap(), tar.len() as u64);
            tar.resize(tar.len() + size as usize, 7);
            while framer.end(&mut tar) {}

            assert_eq!(padme(tar.len() as u64), tar.len() as u64, "{size}");
            assert!(
                carrier::load(&mut crate::archive::source::SeekableSource::new(&tar))
                    .unwrap()
                    .is_some()
            );
            assert!(check_index(&tar).unwrap());
            assert_eq!(Archive::open_by_headers(&tar).unwrap().catalog().members().count(), 2);
        }
    }
}
