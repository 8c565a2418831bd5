//! The command line: wrong usage, the version, and the flags of gzip and age.

use crate::sandbox::*;
use crate::trees::with_tree;

#[test]
fn wrong_usage_is_status_2() {
    let t = Sandbox::with_file();
    for (arguments, message) in [
        ("", "Usage"),
        ("encrpyt", "encrypt"),
        ("key", "name a command first"),
        ("decrpyt a.xtk", "'decrypt'"),
        ("a.xtk --rm", "name a command first"),
        ("encrypt -k key --segment-size 3K", "power of two"),
        ("encrypt -k key --kdf-memory 1K", "Argon2 needs"),
        ("encrypt -k key -r age1x", "cannot be used with"),
        ("encrypt -k key a.xtk key -o out", "existing folder"),
        ("encrypt --from-command", "required"),
        ("encrypt --passphrase-file -", "stdin"),
        ("encrypt -k /dev/stdin", "stdin"),
        ("decrypt -k key key", "doesn't end in .xtk"),
        ("decrypt -k key --offset 1 a.xtk a.xtk", "one file"),
        ("decrypt -k key --segments 1 --length 1 a.xtk", "cannot be used with"),
        ("recover -k key --json a.xtk -o -", "stdout"),
        ("rekey -k key -", "in place"),
    ] {
        t.sh(&format!("xtink {arguments}")).fails(2, message).prints("");
    }
    assert_eq!(t.listing(), "a.xtk key");
}

#[test]
fn the_version_names_the_back_end() {
    let t = Sandbox::new();
    assert!(t.sh("XTINK_BACKEND=portable xtink --version").ok().text().contains("(portable)"));
    t.sh("XTINK_BACKEND=mmx xtink keygen").fails(1, "this CPU has only").prints("");
}

#[test]
fn the_version_names_the_formats_on_its_one_line() {
    let expected = "(portable) reads file formats 1 and 2, archive index 1, and vaults 1 and 2";
    let run = Sandbox::new().sh("XTINK_BACKEND=portable xtink --version").ok();
    run.prints(format!("xtink {} {expected}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_brief_help_fits_on_a_screen_and_the_full_help_has_the_rest() {
    let t = Sandbox::new();
    let overview = t.sh("xtink --help").ok();
    let (_, list) = overview.text().split_once("Files:").unwrap();
    let (list, _) = list.split_once("Buckets:").unwrap();
    let commands = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.chain([""]) {
        let run = t.sh(&format!("xtink {command} -h")).ok();
        let help = run.text();
        // The shell's next prompt takes the last line.
        assert!(help.lines().count() <= 23, "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
        assert!(help.contains(&format!("  xtink {command}")), "no example in: {help}");
    }
    let brief = t.sh("xtink encrypt -h").ok();
    assert!(brief.text().contains("--recipient") && !brief.text().contains("--kdf-memory"));
    assert!(t.sh("xtink encrypt --help").ok().text().contains("--kdf-memory"));
    t.sh("echo 1 > ./-h; xtink encrypt -k key --pad -- -h && xtink -dc -k key ./-h.xtk")
        .prints("1\n");
}

#[test]
fn a_command_lists_only_the_general_options_that_it_uses_and_accepts_them_all() {
    let t = Sandbox::with_file();
    let general = ["--threads", "--connections", "--no-sync", "--quiet"];
    for (command, expected) in [
        ("decrypt", [true; 4]),
        ("verify", [true, true, false, true]),
        ("keygen", [false, false, true, true]),
        ("completions", [false; 4]),
    ] {
        let help = t.sh(&format!("xtink {command} --help")).ok();
        assert_eq!(general.map(|option| help.text().contains(option)), expected, "{command}");
    }
    let options = "-j 2 --connections 2 --no-sync -q";
    t.sh(&format!("xtink {options} keygen && xtink completions fish {options}")).ok();
    // This conflict shows that the option has counted, wherever it stood.
    for line in ["--no-sync decrypt", "decrypt --no-sync", "--no-sync -d"] {
        t.sh(&format!("xtink {line} -k key --rm a.xtk")).fails(2, "--no-sync leaves out");
    }
}

#[test]
fn the_short_flags_combine_and_the_last_direction_wins() {
    let t = Sandbox::new();
    t.sh("echo 1 > a; echo 2 > b; xtink -e -i key a b && xtink -dc -i key a.xtk b.xtk a.xtk")
        .ok()
        .prints("1\n2\n1\n");
    t.sh("xtink -d -k key -ec a | xtink --encrypt --identity key --decrypt").ok().prints("1\n");
    t.sh("xtink -ec -i key a b").fails(2, "existing folder").prints("");
    t.sh("xtink -dc -i key a.xtk -o out").fails(2, "cannot be used with");
    t.sh("xtink -k key a").fails(2, "name a command first");
    assert_eq!(t.listing(), "a a.xtk b b.xtk key");
}

#[test]
#[ignore = "needs GNU tar"]
fn tar_uses_it_in_both_directions() {
    let t = with_tree();
    for options in ["-e -k key", "-e -k key -a --parity 5"] {
        let tar = format!("tar -I 'xtink {options}'");
        t.sh(&format!("{tar} -cf p.xtk photos && mkdir out && {tar} -xf p.xtk -C out && diff -r photos out/photos && rm -r out")).ok();
        t.sh("xtink verify -k key p.xtk").ok();
    }
}

#[test]
fn habits_from_other_tools_get_a_message_that_fits() {
    let t = Sandbox::with_file();
    t.sh("mkdir Photos; xtink encrypt -r Photos").fails(3, "use --recursive");
    t.sh("xtink decrypt -k key -r Photos").fails(2, "use --recursive");
    t.sh("xtink encrypt -k key key -o gs://bucket/key.xtk").fails(1, "doesn't write to URLs");
    t.sh("xtink decrypt -k key gs://bucket/a.xtk").fails(1, "doesn't speak gs://");
    t.sh("xtink encrypt -k key a.xtk").ok().says("a.xtk: already ends in .xtk");
}

#[test]
fn a_bare_file_is_decrypted_or_unpacked_and_replaces_nothing() {
    let t = Sandbox::new();
    t.sh("mkdir d e; echo 1 > a; echo 2 > d/f; echo 3 > e/f").ok();
    t.sh("xtink -e -k key a d && xtink -e -k key -z e -o unlabelled.xtk && rm -r a d e").ok();
    t.sh("xtink -k key *.xtk && cat a d/f e/f").ok().prints("1\n2\n3\n");
    assert_eq!(t.listing(), "a a.xtk d d.tar.xtk e key unlabelled.xtk");

    t.sh("echo mine | tee a d/f e/f").ok();
    for file in ["a.xtk", "d.tar.xtk", "unlabelled.xtk"] {
        t.sh(&format!("xtink {file} -k key")).fails(1, "already exists");
    }
    t.sh("cat a d/f e/f").prints("mine\nmine\nmine\n");
    t.sh("xtink -k key a.xtk -o b && xtink -k key d.tar.xtk -o out && cat b out/d/f")
        .prints("1\n2\n");
    t.sh("xtink -k key d.tar.xtk -o - | xtink -e -k key | xtink list -k key -").prints("d/\nd/f\n");
    t.sh("xtink -k key missing.tar.xtk").fails(1, "missing.tar.xtk: can't open");
}
