//! Armor, through every command that reads a file.

use crate::sandbox::*;
use crate::terminal::converse;
use crate::web::Mock;

/// Has `plain`, which is `pattern(LEN)`, and `t.xtk`, which is that in armor.
fn with_armor() -> Sandbox {
    let t = Sandbox::new();
    t.write("plain", pattern(LEN));
    t.sh("xtink encrypt -a -k key --segment-size 1K plain -o t.xtk").ok();
    t
}

#[test]
fn it_is_text_and_may_go_to_a_terminal() {
    let t = with_armor();
    let text = String::from_utf8(t.read("t.xtk")).unwrap();
    assert!(text.starts_with("-----BEGIN XTINK ENCRYPTED FILE-----\n"));
    assert!(text.ends_with("\n-----END XTINK ENCRYPTED FILE-----\n"));
    assert!(text.is_ascii() && text.lines().all(|line| line.len() <= 64));

    t.write("shown", converse(&t, "echo hello | xtink encrypt --armor -k key", &[], 0));
    t.sh("grep -v ^status shown | xtink decrypt -k key").ok().prints("hello\n");
}

#[test]
fn every_reader_notices_it() {
    let t = with_armor();
    let text = t.read("t.xtk");
    let site = Mock::start(move |request| request.partial(&text, "1"));
    for input in ["t.xtk", "< t.xtk", &site.url] {
        let run = |command| t.sh(&format!("no_proxy=127.0.0.1 xtink {command} {input}")).ok();
        run("decrypt -k key -o -").prints(pattern(LEN));
        run("decrypt -k key -o - --offset 3000 --length 10").prints(&pattern(LEN)[3000..3010]);
        assert_eq!(run("verify -k key --json").json()["ok"], true);
        assert_eq!(run("inspect --json").json()["segment_size"], 1024);
    }
    t.sh("cat t.xtk | xtink decrypt -k key").ok().prints(pattern(LEN));
    t.sh("xtink split t.xtk -o parts && xtink join -k key parts -o -").ok().prints(pattern(LEN));
}

#[test]
fn it_survives_mail_yaml_and_powershell() {
    let t = with_armor();
    let text = String::from_utf8(t.read("t.xtk")).unwrap();
    let marked = format!("\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n"));
    t.write("wide", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for form in ["cat wide", "sed 's/^/    /' t.xtk", "tr -d '\\n' < t.xtk", "fold -w 20 t.xtk"] {
        t.sh(&format!("{form} | xtink decrypt -k key")).ok().prints(pattern(LEN));
    }
}

#[test]
fn armor_that_is_cut_or_has_company_is_status_4() {
    let t = with_armor();
    for (form, cause) in [
        ("sed '$d' t.xtk", "truncated"),
        ("head -n 50 t.xtk", "truncated"),
        ("head -n 1 t.xtk", "truncated"),
        ("cat t.xtk t.xtk", "a second armored file"),
        ("(cat t.xtk; echo And; cat t.xtk)", "a second armored file"),
        ("(cat t.xtk; xtink encrypt -k key | cat)", "not text follows"),
        ("sed '40s/./!/' t.xtk", "at line 40"),
    ] {
        t.sh(&format!("{form} > bad.xtk; xtink decrypt -k key bad.xtk")).fails(4, cause);
        t.sh("xtink verify -k key < bad.xtk").fails(4, cause);
        assert!(!t.path("bad").exists());
    }
}

#[test]
fn it_opens_inside_a_mail_whose_text_no_command_drops() {
    let t = with_armor();
    t.sh("xtink keygen -o new && xtink encrypt -a -k key --parity 5 plain -o p.xtk").ok();
    t.edit("p.xtk", |text| {
        let letter = 900 + text[900..].iter().position(u8::is_ascii_alphabetic).unwrap();
        text[letter] ^= 0x20;
    });
    for (before, after) in [("Hello,\n\n", ""), ("", "-- \nBye\n"), ("Hello,\n", "Bye\n")] {
        for (file, rewrite) in [("t.xtk", "protect"), ("p.xtk", "repair")] {
            let mail = [before.as_bytes(), &t.read(file), after.as_bytes()].concat();
            t.write("mail.xtk", &mail);
            t.sh("xtink decrypt -k key mail.xtk -o -").ok().prints(pattern(LEN));
            t.sh("cat mail.xtk | xtink decrypt -k key").ok().prints(pattern(LEN));
            for line in [rewrite, "rekey -k key --new-key new", "decrypt -k key --rm"] {
                t.sh(&format!("xtink {line} mail.xtk")).fails(1, "other text round its armor");
                assert!(t.read("mail.xtk") == mail && !t.path("mail").exists());
            }
        }
    }
}

#[test]
fn rekey_leaves_it_armored() {
    let t = with_armor();
    t.sh("xtink keygen -o new && xtink rekey --keep -k key --new-key new t.xtk").ok();
    assert!(t.read("t.xtk").starts_with(b"-----BEGIN XTINK"));
    t.sh("xtink verify -k key t.xtk >&2 && xtink decrypt -k new < t.xtk").ok().prints(pattern(LEN));
}

#[test]
fn it_goes_round_parity_and_archives() {
    let t = with_armor();
    t.sh("xtink protect t.xtk && head -n 1 t.xtk | grep BEGIN").ok();
    t.sh("sed '5y/ABCDEFGH/HGFEDCBA/' t.xtk | xtink decrypt -k key").ok().prints(pattern(LEN));

    t.sh("mkdir trip; echo rain > trip/notes; xtink encrypt -a -k key trip; rm -r trip").ok();
    t.sh("xtink list -k key trip.tar.xtk | grep trip/notes").ok();
    t.sh("xtink extract -k key trip.tar.xtk && cat trip/notes").ok().prints("rain\n");
}

#[test]
fn hyphens_that_were_turned_into_dashes_are_named() {
    let t = with_armor();
    let text = String::from_utf8(t.read("t.xtk")).unwrap();
    let in_a_letter = format!("Dear reader, here is the file that you asked me for.\n{text}");
    for changed in [text.replacen('-', "\u{2013}", 1), in_a_letter.replace("--", "\u{2014}")] {
        t.write("bad.xtk", changed);
        for command in ["decrypt bad.xtk", "decrypt < bad.xtk", "recover bad.xtk -o out"] {
            t.sh(&format!("xtink {command} -k key")).fails(4, "five plain hyphens");
        }
    }
}
