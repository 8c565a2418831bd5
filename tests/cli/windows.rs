//! The Windows program under Wine, with the Linux one as its peer.
//!
//! `XTINK_EXE` names the program. In the scripts here it is `./win`, and `xtink` is for Linux.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::sync::Once;

use rustix::process::Signal;

use crate::sandbox::*;
use crate::terminal;
use crate::web::{Mock, Served};

/// Starts with the folder `docs` and the file `film`.
fn sandbox() -> Sandbox {
    static STARTED: Once = Once::new();
    let wine = fixture("../.ci/wine");
    STARTED.call_once(|| assert!(Command::new(&wine).status().unwrap().success()));
    let exe = std::env::var("XTINK_EXE").expect("XTINK_EXE names the Windows program");
    let (t, exe) = (Sandbox::new(), std::path::absolute(exe).unwrap());
    t.write("win", format!("#!/bin/sh\nexec env --default-signal {wine:?} {exe:?} \"$@\"\n"));
    t.write("film", pattern(3_000_000));
    t.sh(
        "chmod +x win; mkdir -p docs/sub docs/empty; echo 1 > docs/caf\u{e9}.txt; cp film docs/sub
          touch -d 2020-02-03 film docs/sub/film",
    )
    .ok();
    t
}

/// Runs a script in which `$A` is one program and `$B` the other, once each way round.
#[track_caller]
fn both_ways(script: &str) {
    for (a, b) in [("./win", "xtink"), ("xtink", "./win")] {
        let t = sandbox();
        t.sh(&format!("set -ex; A={a} B={b}; export XTINK_KEY_FILE=key\n{script}")).ok();
        t.sh("find . -name '.xtink-*'").ok().prints("");
    }
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn files_and_pipes_pass_both_ways() {
    both_ways(
        r#"for options in "" -a "--parity 5" -z "--pad --segment-size 1K"; do
            $A encrypt -f $options film
            $B decrypt -f film.xtk -o copy; cmp film copy; [ $(date -r copy +%F) = 2020-02-03 ]
            $B verify film.xtk; $B inspect film.xtk
            cat film | $A -e $options | $B -d | cmp - film
        done
        $B decrypt --offset -5000 film.xtk > end; tail -c 5000 film | cmp - end
        $A encrypt --rm copy; [ ! -e copy ]; $B decrypt --rm copy.xtk; cmp film copy
        $A completions powershell | grep -q Register-ArgumentCompleter"#,
    );
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn every_kind_of_key_passes_both_ways() {
    both_ways(&format!(
        r#"$A keygen -o new.key; $A keygen --public -o id; $B keygen -y id > id.pub
        printf 's\303\251same\r\n' > words
        $A encrypt -R id.pub film
        $A rekey -i id --new-key new.key film.xtk
        $B rekey -k new.key --keep --new-passphrase-file words {CHEAP} film.xtk
        $A rekey -k new.key --new-passphrase-file words {CHEAP} film.xtk
        $A rekey --passphrase-file words --new-passphrase-file words {CHEAP} film.xtk
        XTINK_KEY_FILE= XTINK_PASSPHRASE=$(printf 's\303\251same') $B -dc film.xtk | cmp - film"#
    ));
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn archives_mirrors_and_vaults_pass_both_ways() {
    both_ways(
        r#"$A encrypt -z docs; $B extract docs.tar.xtk -o a; diff -r docs a/docs
        $A list docs.tar.xtk > names; $B list docs.tar.xtk | cmp - names; grep -x docs/sub/film names

        $A encrypt --recursive docs -o mirror; $A backup --init --parity 5 docs vault
        cp -r docs first; rm docs/sub/film; echo 2 > docs/sub/new
        $B encrypt --recursive --update --delete docs -o mirror; $B backup --force docs vault
        $A decrypt --recursive mirror -o b; diff -r docs b
        $A extract mirror -o c; diff -r docs c
        $B extract vault --at 1 -o d; diff -r first d/docs
        [ $(date -r d/docs/sub/film +%F) = 2020-02-03 ]

        $A keygen -o spare; $A rekey --keep --new-key spare vault
        $A prune --keep-last 1 --now vault; $B verify vault; $A repair --recursive vault
        [ $($A list --versions vault --json | wc -l) = 1 ]
        $B extract -k spare vault -o e; diff -r docs e/docs"#,
    );
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn damage_is_mended_both_ways() {
    both_ways(
        r#"spoil() { printf XXXX | dd of=film.xtk bs=1 seek=100000 conv=notrunc; }
        $A encrypt film; cp film.xtk sound.xtk
        $B protect film.xtk; spoil; $A repair film.xtk; $B repair --check film.xtk
        { head -c 9000 film.xtk; tail -c +9100 film.xtk; } > cut.xtk; $A repair cut.xtk
        cmp cut.xtk film.xtk
        $A protect --remove film.xtk; cmp film.xtk sound.xtk
        $A split film.xtk -o parts --part-size 1M; $A split -f film.xtk -o parts --part-size 2M
        $B join parts -o a; cmp a film
        spoil; $B verify film.xtk || [ $? = 4 ]
        $B recover film.xtk sound.xtk -o b; cmp b film"#,
    );
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn wildcards_in_inputs_are_expanded_and_backslashes_separate() {
    let t = sandbox();
    t.sh("touch a.mp4 B.MP4 '[x] 1.mkv' 'x 1.mkv' .c.mp4 a.tmp b.tmp docs/c.tmp").ok();
    t.sh(r"./win encrypt -k key '*.mp4' '[x] ?.mkv' 'd*\sub\*'; find . -name '*.xtk' | sort")
        .prints("./B.MP4.xtk\n./[x] 1.mkv.xtk\n./a.mp4.xtk\n./docs/sub/film.xtk\n");
    t.sh("./win encrypt -k key '*.avi'").fails(1, "*.avi");

    t.sh(r"./win encrypt -k key docs --exclude '*.tmp' --exclude 'sub\*.xtk' --exclude 'empty\'")
        .ok();
    t.sh("./win list -k key docs.tar.xtk")
        .prints("docs/\ndocs/caf\u{e9}.txt\ndocs/sub/\ndocs/sub/film\n");
    t.sh(r"./win extract -k key docs.tar.xtk 'docs\sub\film' -o -").ok().prints(t.read("film"));
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn names_that_windows_cannot_have_are_reported_alike() {
    const CAUSE: &str = "this system can't have such a name";
    let t = sandbox();
    let names = ["a:b", "a?", "a*", "a|b", "a<b", "\"a", "a\\b", "a\tb", "a.", "a ", "Aux.txt"];
    names.iter().for_each(|name| t.write(format!("docs/{name}"), name));
    t.sh("xtink encrypt -k key docs && xtink backup --init -k key docs vault").ok();
    for source in ["docs.tar.xtk", "vault"] {
        let run = t.sh(&format!("./win extract -k key {source} -o out")).fails(1, CAUSE);
        let shown = run.stderr.matches(CAUSE).count();
        run.says(&format!("{} more failed in the same ways", names.len() - shown));
        t.sh("find out -type f | sort; rm -r out")
            .prints("out/docs/caf\u{e9}.txt\nout/docs/sub/film\n");
        t.sh(&format!("./win list -k key {source} | grep -c a:b")).ok();
    }
    t.sh("./win encrypt -k key film -o ./film:stream").fails(1, CAUSE);
    t.sh("mkdir m; xtink encrypt -k key film -o m/a..xtk").ok();
    t.sh("./win decrypt -k key m/a..xtk").fails(1, CAUSE);
    t.sh("./win decrypt -k key --recursive m -o out").fails(1, CAUSE);
    t.sh("./win decrypt -k key m -o out2").fails(1, "is a folder");
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn ctrl_c_leaves_no_hidden_file() {
    for line in ["encrypt -k key -o out", "extract -k key - -o out", "split - -o out"] {
        let t = sandbox();
        let archive = t.sh("xtink encrypt -k key docs -o -").ok().stdout;
        let mut child = t.spawn(&format!("./win {line}"));
        child.0.stdin.as_mut().unwrap().write_all(&archive[..2_900_000]).unwrap();
        let hidden = || t.sh("find . -name '.xtink-*'").stdout;
        wait_until(|| !hidden().is_empty());
        // Wine turns this into Ctrl-C.
        child.signal(Signal::INT);
        assert!(!child.wait().success());
        assert!(hidden().is_empty() && !t.path("out").is_file(), "{line}");
    }
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn ctrl_c_seals_a_recording_whether_or_not_its_producer_ends() {
    for closes in [true, false] {
        let t = sandbox();
        let mut child = t.spawn("./win encrypt -k key --segment-size 1K --live -o a.xtk");
        child.0.stdin.as_mut().unwrap().write_all(&pattern(LEN)).unwrap();
        wait_until(|| t.path("a.xtk").metadata().is_ok_and(|it| it.len() == (H + 4 * R) as u64));
        child.signal(Signal::INT);
        child.0.stdin.take_if(|_| closes);
        assert!(child.wait().success());
        t.sh("xtink decrypt -k key < a.xtk").ok().prints(pattern(LEN));
    }
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn the_prompt_hides_what_is_typed_and_ends_at_ctrl_c() {
    let t = sandbox();
    let mut session = terminal::start(&t, &format!("./win encrypt {CHEAP} film"));
    let mut shown = String::new();
    for prompt in ["New", "Repeat"] {
        shown += &session.exp_string(prompt).unwrap();
        session.send("s\u{e9}same words\r").and_then(|_| session.flush()).unwrap();
    }
    assert!(!(shown + &terminal::finish(session, 0)).contains("words"));
    t.sh("XTINK_PASSPHRASE='s\u{e9}same words' xtink verify film.xtk").ok();

    let mut session = terminal::start(&t, "./win decrypt film.xtk -o out");
    session.exp_string("Passphrase").unwrap();
    session.send_control('c').unwrap();
    // The low byte of STATUS_CONTROL_C_EXIT.
    terminal::finish(session, 0x3a);
    assert_eq!(t.listing(), "docs film film.xtk key win");
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn it_runs_an_editor_a_producer_and_a_player() {
    let t = sandbox();
    t.write("add.bat", "@echo two>> %1\r\n@echo %~dp1> folder\r\n");
    t.write("player.bat", "@echo %1> url\r\n");
    t.sh("./win encrypt -k key -o a.txt.xtk --from-command -- cmd /c echo one").ok();
    t.sh("./win encrypt -k key -o b.xtk --from-command -- cmd /c exit 3").fails(1, "not sealed");
    t.sh(r"VISUAL='.\add.bat' ./win edit -k key a.txt.xtk").ok();
    t.sh("xtink -dc -k key a.txt.xtk").ok().prints("one\r\ntwo\r\n");
    let folder = String::from_utf8(t.read("folder")).unwrap();
    t.sh(&format!("./win verify '{}'", folder.trim().trim_end_matches('\\'))).fails(1, "not found");

    t.sh(r"./win play -k key a.txt.xtk --player '.\player.bat'; grep http://127.0.0.1: url").ok();
    t.sh("./win mount a.txt.xtk docs/empty").fails(1, "xtink serve");
}

#[test]
#[ignore = "needs Wine and the Windows program"]
fn it_serves_and_reads_urls() {
    let t = sandbox();
    t.sh("xtink encrypt -k key --recursive docs -o mirror; xtink encrypt -k key docs").ok();
    let mut child = t.spawn("./win serve -q -k key mirror");
    let url = BufReader::new(child.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut served = Served::at(child, url);
    assert!(String::from_utf8(served.get("").body).unwrap().contains("href=\"caf%C3%A9.txt"));
    served.path += "sub/film";
    assert!(served.get("Range: bytes=2000000-\n").body == t.read("film")[2_000_000..]);

    let archive = t.read("docs.tar.xtk");
    let site = Mock::start(move |request| request.partial(&archive, "1"));
    t.sh(&format!("no_proxy=127.0.0.1 ./win extract -k key '{}/a.xtk?v=1' -o out", site.url)).ok();
    t.sh("diff -r docs out/docs").ok();
}
