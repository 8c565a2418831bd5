//! A valid file under a known key, and the edits that a fuzzer makes to it. Random bytes would never
//! get past a tag.

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use xtink::{Header, Keyring, OnDamage, OpenOptions, Plaintext, RecordOpener, Source};

pub const SEGMENT: usize = 1024;
pub const RECORD: usize = SEGMENT + 40;
pub const HEADER: usize = 139;

const FILES: [(&[u8], usize); 4] = [
    (include_bytes!("../vectors/files/size-5000.xtk"), 5000),
    (include_bytes!("../vectors/files/size-2048.xtk"), 2048),
    (include_bytes!("../vectors/files/size-1.xtk"), 1),
    (include_bytes!("../vectors/files/size-0.xtk"), 0),
];

pub struct Sample {
    pub file: &'static [u8],
    pub plaintext: Vec<u8>,
    pub opener: RecordOpener,
}

pub fn keyring() -> Keyring {
    let mut keyring = Keyring::new();
    keyring.add_key_file(include_bytes!("../vectors/test.key")).unwrap();
    keyring.add_key_file(include_bytes!("../frozen/v1/secret.key")).unwrap();
    keyring
}

pub fn open<'a>(
    source: impl Into<Source<'a>>,
    on_damage: OnDamage,
) -> xtink::Result<Plaintext<'a>> {
    OpenOptions::new().on_damage(on_damage).threads(1).open(source, &mut keyring())
}

pub fn sample(choice: u8) -> &'static Sample {
    static SAMPLES: LazyLock<[Sample; 4]> = LazyLock::new(|| {
        FILES.map(|(file, len)| Sample {
            file,
            plaintext: (0..len).map(|i| (i % 251) as u8).collect(),
            opener: RecordOpener::new(&Header::parse(file).unwrap(), &mut keyring(), b"").unwrap(),
        })
    });
    &SAMPLES[usize::from(choice) % FILES.len()]
}

#[derive(Arbitrary, Debug)]
pub enum Edit {
    Flip { at: u16, bits: u8 },
    Zero { at: u16, len: u16 },
    Delete { at: u16, len: u16 },
    Insert { at: u16, bytes: Vec<u8> },
    InsertRecord { at: u16, index: u8 },
}

impl Sample {
    pub fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.file[HEADER..].chunks(RECORD)
    }

    /// The file with its records edited. The header stays, so that the file still opens.
    pub fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        let (header, records) = self.file.split_at(HEADER);
        [header, &edit(records, edits, &self.records().collect::<Vec<_>>())].concat()
    }
}

pub fn edit(file: &[u8], edits: &[Edit], records: &[&[u8]]) -> Vec<u8> {
    let mut file = file.to_vec();
    for edit in edits.iter().take(16) {
        let size = file.len();
        let span = |at: &u16, len: &u16| {
            let start = usize::from(*at) % (size + 1);
            start..size.min(start + usize::from(*len))
        };
        match edit {
            Edit::Flip { at, bits } => file[span(at, &1)].iter_mut().for_each(|b| *b ^= bits),
            Edit::Zero { at, len } => file[span(at, len)].fill(0),
            Edit::Delete { at, len } => _ = file.drain(span(at, len)),
            Edit::Insert { at, bytes } => _ = file.splice(span(at, &0), bytes.iter().copied()),
            Edit::InsertRecord { at, index } => {
                let record = records.get(usize::from(index % 5)).copied().unwrap_or_default();
                _ = file.splice(span(at, &0), record.iter().copied());
            }
        }
    }
    file
}
