//! Small reads, small writes and seeks through the library, beside the `age` crate, for the
//! `library` group of commands.py.
//!
//! Its argument is a folder to work in. Each line of stdin is like `xtink read 4096 1000000`: a
//! library, a job, the bytes in each call and those in the file. The answer is the seconds it took.

// X25519 is age's quickest kind of key.
#![allow(deprecated)]

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::time::Instant;

use xtink::{Key, Keyring, Locks, ReadAt};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SEEKS: u64 = 1000;

/// One key for each library.
struct Keys {
    locks: Locks,
    keyring: Keyring,
    identity: age::x25519::Identity,
    recipient: age::x25519::Recipient,
}

struct Job {
    step: usize,
    size: u64,
}

impl Job {
    fn write(&self, output: &mut impl Write) -> Result {
        let bytes = vec![7; self.step];
        for _ in 0..self.size / self.step as u64 {
            output.write_all(black_box(&bytes))?;
        }
        Ok(())
    }

    fn read(&self, mut input: impl Read) -> Result {
        let mut buffer = vec![0; self.step];
        while input.read(black_box(&mut buffer))? > 0 {}
        Ok(())
    }

    /// Reads at each of these offsets.
    fn seek(&self, mut input: impl Read + Seek, offsets: impl Iterator<Item = u64>) -> Result {
        let mut buffer = vec![0; self.step];
        for offset in offsets {
            input.seek(SeekFrom::Start(offset))?;
            input.read_exact(&mut buffer)?;
        }
        Ok(())
    }

    fn read_at(&self, input: impl ReadAt) -> Result {
        let mut buffer = vec![0; self.step];
        let mut offset = 0;
        while offset < self.size {
            offset += input.read_at(&mut buffer, offset)? as u64;
        }
        Ok(())
    }

    fn in_order(&self) -> impl Iterator<Item = u64> {
        (0..self.size).step_by(self.step)
    }

    /// Steps of the golden ratio land all over the file.
    fn scattered(&self) -> impl Iterator<Item = u64> {
        let room = (self.size - self.step as u64) as f64;
        (0..SEEKS).map(move |i| ((i as f64 * 0.618_034).fract() * room) as u64)
    }

    fn with_xtink(&self, name: &str, path: &Path, keys: &mut Keys) -> Result {
        if name == "write" {
            let mut writer = xtink::create(File::create(path)?, &keys.locks)?;
            self.write(&mut writer)?;
            writer.finish()?;
            return Ok(());
        }
        let plaintext = xtink::open(path, &mut keys.keyring)?;
        match name {
            "read" => self.read(plaintext),
            "read-at" => self.read_at(plaintext),
            _ => self.seek(plaintext, self.scattered()),
        }
    }

    fn with_age(&self, name: &str, path: &Path, keys: &Keys) -> Result {
        if name == "write" {
            let encryptor = age::Encryptor::with_recipients(iter::once(&keys.recipient as _))?;
            let mut writer = encryptor.wrap_output(File::create(path)?)?;
            self.write(&mut writer)?;
            writer.finish()?;
            return Ok(());
        }
        let decryptor = age::Decryptor::new_buffered(BufReader::new(File::open(path)?))?;
        let plaintext = decryptor.decrypt(iter::once(&keys.identity as _))?;
        match name {
            "read" => self.read(plaintext),
            // It has no reads at an offset, so it seeks before each read.
            "read-at" => self.seek(plaintext, self.in_order()),
            _ => self.seek(plaintext, self.scattered()),
        }
    }
}

fn main() -> Result {
    let folder = std::env::args().nth(1).ok_or("run this through `benches/commands.py library`")?;
    let key = Key::generate()?;
    let mut locks = Locks::new();
    locks.add_key(key.clone())?;
    let mut keyring = Keyring::new();
    keyring.add_key(key);
    let identity = age::x25519::Identity::generate();
    let mut keys = Keys { locks, keyring, recipient: identity.to_public(), identity };

    for line in io::stdin().lines() {
        let line = line?;
        let [library, name, step, size] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err("a line has four words".into());
        };
        let job = Job { step: step.parse()?, size: size.parse()? };
        let path = PathBuf::from_iter([&folder, library]);
        if name == "write" {
            _ = std::fs::remove_file(&path);
        }
        let start = Instant::now();
        match library {
            "xtink" => job.with_xtink(name, &path, &mut keys)?,
            _ => job.with_age(name, &path, &keys)?,
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
