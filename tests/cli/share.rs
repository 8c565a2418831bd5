//! `xtink share`: what it writes and refuses, and reading that back with no browser.

mod in_browser;

use serde_json::{Value, json};

use crate::sandbox::*;
use crate::web::Mock;

/// Writes the site `www`, and puts the key from its link in the file `link.key`. Gives the run.
fn site(t: &Sandbox, arguments: &str) -> Run {
    let run = t.sh(&format!("xtink share --no-sync --site www {arguments}")).ok();
    t.write("link.key", run.text().strip_prefix("index.html#").unwrap());
    run
}

fn list(t: &Sandbox) -> Vec<Value> {
    let list = t.sh("xtink decrypt -k link.key www/list.xtk -o -").ok().json();
    list.as_array().unwrap().clone()
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn a_page_opens_with_the_passphrase_as_printed() {
    let t = Sandbox::new();
    t.write("report.pdf", pattern(70_000));
    t.sh("XTINK_KEY_FILE=key XTINK_PASSPHRASE=mine xtink share report.pdf > words").ok();
    let words = String::from_utf8(t.read("words")).unwrap();
    assert_eq!(words.split('-').count(), 7, "{words}");
    let page = t.read("report.pdf.html");
    assert!(!has(&page, "report.pdf") && !has(&page, words.trim()));
    assert_eq!(t.mode("report.pdf.html"), 0o644);

    t.sh("rm report.pdf; xtink decrypt --passphrase-file words report.pdf.html").ok();
    assert_eq!(t.read("report.pdf"), pattern(70_000));
    t.sh("xtink decrypt -k key report.pdf.html -o -").fails(3, "");

    t.sh("xtink share report.pdf").fails(1, "--force").prints("");
    assert_eq!(t.read("report.pdf.html"), page);
    assert_ne!(t.sh("xtink share --force report.pdf").ok().text(), words);
}

#[test]
fn a_page_is_made_from_an_encrypted_file_or_a_pipe() {
    let t = Sandbox::with_file();
    t.sh("mkdir out; xtink share -k key a.xtk -o out > words").ok();
    assert_eq!(t.listing(), "a.xtk key out words");
    t.sh("xtink decrypt --passphrase-file words out/a.html -o -").ok().prints(pattern(LEN));

    t.sh("echo hello | xtink share - -o - > page 2> words").ok();
    t.sh("xtink decrypt --passphrase-file words < page").ok().prints("hello\n");

    t.edit("a.xtk", |file| file.truncate(H + 2 * R));
    t.sh("xtink share -k key a.xtk").fails(4, "truncated").prints("");
    assert!(!t.path("a.html").exists());
}

#[test]
fn what_cannot_be_shared_is_refused_and_leaves_nothing() {
    let t = Sandbox::with_file();
    t.sh("mkdir -p d/e empty other/d; echo 1 > d/1; truncate -s 104857601 large").ok();
    t.edit("a.xtk", |file| file[H + R + 5] ^= 1);
    let before = t.listing();
    for (arguments, status, message) in [
        ("large", 1, "over the 100 MiB"),
        ("large", 1, "--site"),
        ("d", 2, "--site"),
        ("d/1 key", 2, "--site"),
        ("-", 2, "name the page"),
        ("missing", 1, "missing: can't open"),
        ("-k key d/1", 2, "new secret"),
        ("-k key d --site www", 2, "new secret"),
        ("d/1 -o key --force", 1, "key"),
        ("- --site www", 2, "files and folders"),
        ("d --site -", 2, "stdout"),
        ("d --site d", 2, "the folder that is shared"),
        ("d other/d --site www", 1, "same name"),
        ("empty --site www", 1, "no file to share"),
        ("d missing --site www", 1, "missing: can't"),
        ("-k key d a.xtk --site www", 4, "a.xtk: segment 1"),
    ] {
        t.sh(&format!("xtink share {arguments}")).fails(status, message).prints("");
        assert_eq!(t.listing(), before, "{arguments}");
    }
}

#[test]
fn a_site_hides_its_names_and_the_command_reads_it_at_its_url() {
    let t = Sandbox::with_file();
    t.sh(r"mkdir -p films/extras films/.git; cd films
        echo ten > e10.mp4; echo two > e2.mp4; echo secret > .env; echo old > e2.tmp
        printf '1\r\n00:00:01,000 --> 00:00:02,000\r\nhello\r\n' > e2.en.srt
        printf '\377\376a\0' > extras/notes; ln -s ../key link; cp ../a.xtk .")
        .ok();
    site(&t, "films --exclude '*.tmp'")
        .says("films/.env and 1 more: left out, as hidden")
        .says("films/link: left out")
        .says("films/a.xtk: shared still encrypted");
    let names = "files.tar.xtk\nindex.html\nlist.xtk\nsubtitles.xtk\nworker.js\n";
    t.sh("ls -A www").prints(names);
    t.sh("grep -r -e e2.mp4 -e extras -f link.key www").fails(1, "");

    let list = list(&t);
    let column = |key| json!(list.iter().map(|entry| &entry[key]).collect::<Vec<_>>());
    let names = ["films", "extras", "a.xtk", "e2.mp4", "e2.en.srt", "e10.mp4", "notes"];
    assert_eq!(column("name"), json!(names));
    assert_eq!(column("parent"), json!([null, 0, 0, 0, 0, 0, 1]));
    assert_eq!(column("view"), json!([null, null, null, "video", "text", "video", "text"]));
    assert_eq!(list[6]["type"], "UTF-16LE");
    assert_eq!(list[3]["subtitles"], json!([{"label": "en.srt", "offset": 0, "size": 44}]));
    let at = format!("--offset {} --length {}", list[3]["offset"], list[3]["size"]);
    t.sh(&format!("xtink decrypt -k link.key {at} www/files.tar.xtk")).ok().prints("two\n");

    let archive = t.read("www/files.tar.xtk");
    let host = Mock::start(move |request| request.partial(&archive, "1"));
    let url = format!("{}/www/files.tar.xtk", host.url);
    t.sh(&format!("no_proxy=127.0.0.1 xtink extract -k link.key {url} -o got")).ok();
    let page = t.read("www/index.html");
    let host = Mock::start(move |request| request.partial(&page, "1"));
    let link = format!("{}/index.html#$(cat link.key)", host.url);
    let run = t.sh(&format!("no_proxy=127.0.0.1 xtink list \"{link}\"")).fails(4, "files.tar.xtk");
    assert!(!run.stderr.contains("XTINK-KEY"));
    t.sh("cd films; rm -r .env .git e2.tmp link; diff -r . ../got/films").ok();
}

#[test]
fn a_site_replaces_only_its_own_files_and_never_holds_itself() {
    let t = Sandbox::new();
    t.sh("mkdir -p d/www; echo 1 > d/1; echo mine > d/www/other").ok();
    let share = |more| t.sh(&format!("cd d; xtink share --no-sync . --site www {more}"));
    let first = share("").ok();
    share("").fails(1, "--force").prints("");
    let second = share("--force").ok();
    assert_ne!(first.text(), second.text());
    t.write("link.key", &second.text()["index.html#".len()..]);
    t.sh("xtink list -k link.key d/www/files.tar.xtk").ok().prints("d/\nd/1\n");
    assert_eq!(t.read("d/www/other"), b"mine\n");
}

#[test]
#[cfg(feature = "vault")]
fn a_site_is_made_from_each_kind_of_encrypted_input() {
    let t = Sandbox::with_file();
    t.sh("set -e; mkdir one two three; echo 1 > one/1; ln one/1 one/same; echo 2 > two/2
        echo 3 > three/3; echo 4 > plain; export XTINK_KEY_FILE=key
        xtink encrypt one; xtink encrypt --recursive two -o mirror; xtink backup --init three vault")
        .ok();
    site(&t, "-k key a.xtk plain one.tar.xtk mirror vault");
    assert_eq!(list(&t)[0]["name"], "");
    t.sh("xtink extract -k link.key www/files.tar.xtk -o got").ok();
    t.sh("cd got; cat one/1 one/same mirror/2 three/3 plain").ok().prints("1\n1\n2\n3\n4\n");
    assert_eq!(t.read("got/a"), pattern(LEN));
}

#[test]
fn the_frozen_page_and_site_still_open() {
    let t = Sandbox::new();
    t.sh(&format!("cp -r '{}'/. .", fixture("frozen/share").display())).ok();
    let page = "xtink decrypt --passphrase-file page.passphrase sample.bin.html -o -";
    t.sh(page).ok().prints(pattern(2500));
    let member = "xtink extract -k site.key site/files.tar.xtk shared/sample.bin -o -";
    t.sh(member).ok().prints(pattern(2500));
}
