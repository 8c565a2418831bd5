#![no_main]

use std::io::Read;

use xtink::{OnDamage, ReadAt, Source};
use xtink_fuzz::{Edit, edit, open};

#[allow(dead_code)]
#[path = "../../common/frames.rs"]
mod frames;
use frames::{Maker, TEST_KEY, units};

const FILES: [&[u8]; 3] = [
    include_bytes!("../../vectors/frames/three-frames.xtk"),
    include_bytes!("../../vectors/frames/stored.xtk"),
    include_bytes!("../../vectors/frames/padded.xtk"),
];

// The first edits are sealed, as a stranger with the public key could, and the second are damage.
libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>, Vec<Edit>)| {
    let sample = FILES[usize::from(input.0) % FILES.len()];
    let maker = Maker::of(sample, &TEST_KEY);
    let payload = maker.payload(sample);
    let units: Vec<_> = units(&payload).into_iter().map(|unit| &payload[unit]).collect();
    let file = edit(&maker.seal(&edit(&payload, &input.1, &units)), &input.2, &[]);
    let Ok(piped) = open(Source::from_reader(&file[..]), OnDamage::Fail) else { return };
    let seekable = |policy| open(&file, policy).unwrap();

    let (mut whole, mut read) = (Vec::new(), Vec::new());
    let is_valid = piped.copy_to(&mut whole).is_ok();
    assert_eq!(seekable(OnDamage::Fail).read_to_end(&mut read).is_ok(), is_valid);
    assert_eq!(seekable(OnDamage::Fail).verify().is_ok_and(|report| report.is_ok()), is_valid);
    assert!(read.starts_with(&whole));

    for policy in [OnDamage::Fail, OnDamage::Skip, OnDamage::Zeros] {
        let (mut plaintext, mut sought) = (seekable(policy), Vec::new());
        let copied = plaintext.copy_range(0..32 << 20, &mut sought);
        if is_valid {
            assert!(copied.is_ok() && sought == whole);
            assert_eq!(plaintext.size().unwrap(), whole.len() as u64);
        }
    }
});
