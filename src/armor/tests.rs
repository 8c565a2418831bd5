use std::io::{self, Read, Write};

use super::{BEGIN, END, Reader, Writer, looks_like_armor};
use crate::Error;

fn sample(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i * 131 + i / 251) as u8).collect()
}

fn armor(file: &[u8]) -> String {
    let mut writer = Writer::new(Vec::new());
    writer.write_all(file).unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

/// The bytes that were delivered, and the message of the fault after them.
fn read(text: impl Read) -> (Vec<u8>, Option<String>) {
    let mut reader = Reader::new(text);
    let mut file = Vec::new();
    let fault = reader.read_to_end(&mut file).err().map(Error::reading);
    assert!(matches!(fault, None | Some(Error::DamagedArmor { .. })), "{fault:?}");
    assert_eq!(reader.read(&mut [0]).is_err(), fault.is_some(), "the outcome must not change");
    (file, fault.map(|fault| fault.to_string()))
}

/// Gives one byte at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn the_text_is_pem() {
    let line = "A".repeat(64);
    assert_eq!(armor(&[0; 49]), format!("{BEGIN}\n{line}\nAA==\n{END}\n"));
    assert_eq!(armor(&[0; 48]), format!("{BEGIN}\n{line}\n{END}\n"));
}

#[test]
fn every_length_comes_back() {
    for len in (0..200).chain([49_151, 49_152, 49_153, 300_000]) {
        assert_eq!(read(armor(&sample(len)).as_bytes()), (sample(len), None));
    }
}

#[test]
fn flushing_changes_no_line() {
    let mut writer = Writer::new(Vec::new());
    for piece in sample(1000).chunks(37) {
        writer.write_all(piece).and_then(|()| writer.flush()).unwrap();
    }
    assert_eq!(writer.finish().unwrap(), armor(&sample(1000)).as_bytes());
}

#[test]
fn it_survives_being_passed_on() {
    let file = sample(500);
    let text = armor(&file);
    let indented = |by: &str| text.lines().map(|line| format!("{by}{line}\n")).collect::<String>();
    let one_line = text.replace('\n', "");
    let forms: [Vec<u8>; 14] = [
        indented("    ").into(),
        indented("\t").into(),
        indented("> > ").into(),
        indented("\u{a0}\u{200b}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " ").into(),
        text.replace('\n', "\n\n").into(),
        format!("\u{feff}\n \n{text}\n\n\x1a").into(),
        format!("```\n{text}```\n").into(),
        one_line.as_bytes().chunks(7).collect::<Vec<_>>().join(&b'\n'),
        one_line.into(),
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
    ];
    for (i, form) in forms.iter().enumerate() {
        assert!(looks_like_armor(form), "form {i}");
        assert_eq!(read(&form[..]), (file.clone(), None), "form {i}");
        assert_eq!(read(Trickle(form)), (file.clone(), None), "form {i}");
    }
}

#[test]
fn text_round_it_is_passed_over_and_noted() {
    let text = armor(&sample(100));
    for (before, after) in [("", ""), ("Grüße,\n", ""), ("--\n", ""), ("-", ""), ("", "-- \nMe")]
    {
        let mail = format!("{before}{text}{after}");
        let mut reader = Reader::new(Trickle(mail.as_bytes()));
        let mut file = Vec::new();
        reader.read_to_end(&mut file).unwrap();
        assert_eq!((file, reader.has_other_text()), (sample(100), mail != text), "{mail}");
    }
}

#[test]
fn no_cut_passes_for_the_end() {
    let file = sample(100);
    let text = armor(&file);
    for len in 0..text.trim_end().len() {
        let (start, fault) = read(&text.as_bytes()[..len]);
        assert!(file.starts_with(&start));
        assert!(fault.unwrap().contains("truncated"), "cut at {len}");
    }
}

#[test]
fn a_fault_is_named_after_the_bytes_before_it() {
    let text = armor(&[0; 97]);
    let in_line_3 = |new: &str| format!("{}{new}{}", &text[..102], &text[103..]);
    let cases = [
        (text.replacen("FILE", "FIL", 1) + &text, 0, "line 5: its BEGIN line is wrong"),
        (in_line_3("!"), 48, "line 3: it has a character that is not Base64"),
        (in_line_3("\0"), 48, "line 3: it has a character that is not Base64"),
        (in_line_3("="), 48, "line 3: its Base64 goes on"),
        (in_line_3("-"), 48, "line 3: a `-` starts"),
        (in_line_3(""), 96, "were lost, added or changed"),
        (format!("{text}XTK\x01"), 96, "line 6: something that is not text follows"),
        (format!("{text}Bye\n{}", &text[10..]), 96, "line 11: a second armored file"),
        (text.repeat(2), 96, "line 6: a second armored file"),
    ];
    for (text, len, message) in cases {
        assert!(looks_like_armor(text.as_bytes()));
        for (start, fault) in [read(text.as_bytes()), read(Trickle(text.as_bytes()))] {
            assert!(start.len() >= len, "{message}");
            assert!(fault.as_ref().unwrap().contains(message), "{fault:?}");
        }
    }
}

#[test]
#[cfg(feature = "fs")]
fn a_log_with_armor_in_it_does_not_start_with_armor() {
    assert!(super::starts_with_armor(format!("\n  {BEGIN}").as_bytes()));
    assert!(!super::starts_with_armor(format!("today:\n{BEGIN}").as_bytes()));
}

#[test]
fn a_start_that_ends_inside_a_character_is_no_trouble() {
    for len in 0..300 {
        for filling in [b'a', 0xff] {
            assert!(!looks_like_armor(&[&vec![filling; len][..], b"\xe2\x82"].concat()));
        }
    }
}

#[test]
fn other_files_are_not_taken_for_armor() {
    let inside_binary = format!("name\0\0\0{BEGIN}");
    for start in ["", "-----BEGIN AGE ENCRYPTED FILE-----", "iVhUSw0KGgo", &inside_binary] {
        assert!(!looks_like_armor(start.as_bytes()));
    }
}
