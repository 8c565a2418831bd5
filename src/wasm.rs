//! The exports of the WebAssembly module, which `share/browser/cipher.js` calls.
//!
//! Only numbers cross the boundary. For bytes, JavaScript calls [`buffer`] and writes to the address
//! that it gets. The next call takes that as its input, and leaves any output in the same place. A
//! call that fails returns one of the negative numbers below.

// An export needs `no_mangle`. That is sound here, since the module links nothing else that could
// have the same names. No pointer is read through.
#![allow(unsafe_code)]

use std::cell::RefCell;

use zeroize::Zeroize;

use crate::format::{RecordCipher, Run};
use crate::keys::words;
use crate::{Error, ErrorKind, Header, Key, Keyring, Passphrase, RecordOpener, Tink};

const FAILED: i32 = -1;
const WRONG_KEY: i32 = -2;
const DAMAGED: i32 = -3;

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    keyring: Keyring,
    /// The files that have been unlocked. JavaScript knows each by its index.
    files: Vec<RecordCipher>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Makes the buffer `len` bytes long, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(len: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.buffer.resize(len, 0);
        state.buffer.as_mut_ptr()
    })
}

/// Takes the key whose text is in the buffer.
#[unsafe(no_mangle)]
extern "C" fn set_key() -> i32 {
    take_secret(|keyring, text| {
        keyring.add_key(Key::decode(text).ok()?);
        Some(())
    })
}

/// Takes the passphrase whose words are in the buffer, however they were typed.
#[unsafe(no_mangle)]
extern "C" fn set_words() -> i32 {
    take_secret(|keyring, text| {
        keyring.set_passphrase(Passphrase::from_words(text)?);
        Some(())
    })
}

fn take_secret(take: impl FnOnce(&mut Keyring, &str) -> Option<()>) -> i32 {
    STATE.with_borrow_mut(|State { buffer, keyring, .. }| {
        let taken = str::from_utf8(buffer).ok().and_then(|text| take(keyring, text));
        buffer.zeroize();
        if taken.is_some() { 0 } else { WRONG_KEY }
    })
}

/// Whether the buffer holds a word that a passphrase can have.
#[unsafe(no_mangle)]
extern "C" fn is_word() -> bool {
    STATE.with_borrow(|state| words::is_word(&state.buffer))
}

/// Unlocks the header that the buffer starts with, and returns a number for its file.
#[unsafe(no_mangle)]
extern "C" fn unlock() -> i32 {
    STATE.with_borrow_mut(|State { buffer, keyring, files }| {
        match Header::parse(buffer).and_then(|header| RecordOpener::new(&header, keyring, &[])) {
            Ok(RecordOpener(cipher)) => {
                files.push(cipher);
                files.len() as i32 - 1
            }
            Err(error) => status_of(&error),
        }
    })
}

fn status_of(error: &Error) -> i32 {
    match error.kind() {
        ErrorKind::Failed => FAILED,
        ErrorKind::WrongKey => WRONG_KEY,
        ErrorKind::BadFile => DAMAGED,
    }
}

/// The plaintext bytes in each of a file's records but the last.
#[unsafe(no_mangle)]
extern "C" fn segment_size(file: usize) -> usize {
    STATE.with_borrow(|state| state.files[file].layout.segment_len())
}

/// Where a record starts in its file.
#[unsafe(no_mangle)]
extern "C" fn record_start(file: usize, index: u64) -> u64 {
    STATE.with_borrow(|state| state.files[file].layout.record_start(index))
}

/// Opens the full records in the buffer, of which the first must have the index `first`. If the
/// file `ends_here`, what follows them must be its last record. Returns the length of the
/// plaintext, which the buffer then starts with.
#[unsafe(no_mangle)]
extern "C" fn open(file: usize, first: u64, ends_here: bool) -> i32 {
    STATE.with_borrow_mut(|State { buffer, files, .. }| {
        let cipher = &files[file];
        let segment_len = cipher.layout.segment_len();
        let record_len = cipher.layout.record_len();
        let count = buffer.len() / record_len;

        let (full, rest) = buffer.split_at_mut(count * record_len);
        let short = if ends_here { Some(rest) } else { None };
        let opened = cipher.open_run(Run { first, full, short });
        if opened.bad.is_some() {
            return DAMAGED;
        }

        // Each segment moves up to the one before it, over that one's trailer.
        for to in (segment_len..opened.len).step_by(segment_len) {
            let from = to / segment_len * record_len;
            buffer.copy_within(from..from + segment_len.min(opened.len - to), to);
        }
        opened.len as i32
    })
}

/// Runs the bare cipher, so that the test vectors can be put to the very module that is shipped.
/// The buffer holds a key, a header, a message, and room for the tag.
#[unsafe(no_mangle)]
extern "C" fn wrap(header_len: usize, counter: u64) -> i32 {
    STATE.with_borrow_mut(|state| {
        let Some((key, rest)) = state.buffer.split_first_chunk_mut() else { return FAILED };
        let Some((rest, tag)) = rest.split_last_chunk_mut() else { return FAILED };
        let (header, message) = rest.split_at_mut(header_len);
        match Tink::new(key, header) {
            Ok(tink) => {
                *tag = tink.wrap_in_place(counter, message);
                0
            }
            Err(error) => status_of(&error),
        }
    })
}
