//! Reads 4 KiB at a time from an open file, for the `seeks` group of commands.py.
//!
//! Its arguments are a key file and an encrypted file. Each line of stdin lists offsets, and is
//! answered with the seconds that reading at them took.

use std::error::Error;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::Instant;

use xtink::Keyring;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let (Some(key), Some(path)) = (args.next(), args.next()) else {
        return Err("run this through `benches/commands.py seeks`".into());
    };
    let mut keyring = Keyring::new();
    keyring.add_key_file(&fs::read(key)?)?;
    let mut plaintext = xtink::open(path.as_str(), &mut keyring)?;

    let mut buffer = [0; 4096];
    for line in io::stdin().lines() {
        let line = line?;
        let start = Instant::now();
        for offset in line.split(' ') {
            plaintext.seek(SeekFrom::Start(offset.parse()?))?;
            plaintext.read_exact(&mut buffer)?;
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
