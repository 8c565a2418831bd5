//! Which text of a file becomes a passphrase.

use xtink::{Error, Passphrase};

#[test]
fn the_opening_of_a_structured_file_locks_nothing_but_still_opens() {
    for file in [
        "{\n  \"password\": \"x\"\n}\n",
        " {\r\n",
        "[{\n}]",
        "{ \"user\": \"me\",\n  \"password\": \"x\" }",
        "---\npassword: x\n",
        "database:\n  password: x\n",
        "<?xml version=\"1.0\"?>\n<a/>\n",
        "<secrets>\n</secrets>\n",
        "[default]\npassword = x\n",
        "{\\rtf1\\ansi\nx}",
        "#!/bin/sh\necho x\n",
    ] {
        let error = Passphrase::from_file_for_locking(file.as_bytes()).unwrap_err();
        assert!(matches!(error, Error::MalformedKey { .. }), "{file}");
        assert!(error.to_string().contains("structured file"), "{file}");
        let first = Passphrase::new(file.lines().next().unwrap()).unwrap();
        assert_eq!(Passphrase::from_file(file.as_bytes()).unwrap(), first);
    }
}

#[test]
fn any_other_first_line_locks_and_the_ignored_lines_are_counted() {
    for (first, rest, ignored) in [
        ("[correct horse]", "\n\n \n", 0),
        ("{x8f:", "\r\nuser: me\r\n\r\nurl: here", 2),
        ("<3 you:", "\nnote", 1),
        ("-- -- --", "", 0),
    ] {
        let read = Passphrase::from_file_for_locking(format!("{first}{rest}").as_bytes());
        assert_eq!(read.unwrap(), (Passphrase::new(first).unwrap(), ignored));
    }
}

#[test]
fn a_file_that_ends_inside_a_character_is_refused_at_any_length() {
    for len in 0..1100 {
        let file = [&vec![0xff; len][..], b"\xe2\x82"].concat();
        assert!(matches!(Passphrase::from_file(&file), Err(Error::MalformedKey { .. })), "{len}");
    }
}

/// A decoder is tempted to drop or replace each of these, which would change the passphrase.
#[test]
fn odd_characters_are_part_of_a_passphrase() {
    for text in ["\u{feff}marked twice", "re\u{fffd}placed", "\u{1f511}", &"\u{20ac}".repeat(999)] {
        let marked = format!("\u{feff}{text}\n");
        let forms = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ];
        for form in forms {
            assert_eq!(Passphrase::from_file(&form).unwrap(), Passphrase::new(text).unwrap());
        }
    }
    assert_ne!(Passphrase::new("one").unwrap(), Passphrase::new("two").unwrap());
}
