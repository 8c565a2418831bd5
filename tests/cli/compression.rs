//! `-z` and `--pad`, with every command.

use crate::sandbox::frames::*;
use crate::sandbox::*;
use crate::web::{Mock, Served};

const SIZE: usize = 3 * FRAME + 100_000;

/// Has `a`, and `a.xtk` with several segments of `S` for each of its four frames.
fn with_compressed_file() -> (Sandbox, Vec<u8>) {
    let (t, plaintext) = (Sandbox::new(), compressible(SIZE));
    t.write("a", &plaintext);
    t.sh("xtink encrypt -z -k key --segment-size 1K a").ok();
    assert!(t.read("a.xtk").len() < 50_000);
    (t, plaintext)
}

/// Returns the segment that it has damaged.
fn damage_frame(t: &Sandbox, name: &str, frame: usize) -> usize {
    let file = t.read(name);
    let segment = Maker::of(&file, &TEST_KEY).segment_in_frame(&file, frame);
    t.edit(name, |file| file[H + segment * R] ^= 1);
    segment
}

fn inspect(t: &Sandbox, file: &str) -> serde_json::Value {
    t.sh(&format!("xtink inspect --json {file}")).ok().json()
}

#[test]
fn readers_need_no_option() {
    let (t, plaintext) = with_compressed_file();
    let range = format!("--offset {} --length 20", FRAME - 10);
    t.sh("xtink decrypt -k key a.xtk -o -").ok().prints(&plaintext);
    t.sh("xtink -ez -a --parity 5% --pad -k key < a | xtink -d -k key").ok().prints(&plaintext);
    t.sh(&format!("xtink decrypt -k key {range} a.xtk"))
        .ok()
        .prints(&plaintext[FRAME - 10..][..20]);
    t.sh(&format!("cat a.xtk | xtink decrypt -k key {range}"))
        .ok()
        .prints(&plaintext[FRAME - 10..][..20]);
    t.sh("xtink decrypt -k key --offset -7 a.xtk").ok().prints(&plaintext[SIZE - 7..]);
    t.sh("xtink verify -k key a.xtk && cat a.xtk | xtink verify -k key").ok();

    let file = t.read("a.xtk");
    let site = Mock::start(move |request| request.partial(&file, "1"));
    let from_url =
        t.sh(&format!("no_proxy=127.0.0.1 xtink decrypt -k key {range} {}/a.xtk", site.url));
    from_url.ok().prints(&plaintext[FRAME - 10..][..20]);
}

#[test]
fn the_commands_that_rewrite_a_file_keep_its_frames() {
    let (t, plaintext) = with_compressed_file();
    t.sh("xtink split a.xtk --part-size 4K -o parts && xtink join -k key parts -o -")
        .ok()
        .prints(&plaintext);
    t.sh("xtink keygen -q -o new; xtink rekey -k key --new-key new a.xtk; xtink protect a.xtk")
        .ok();
    t.edit("a.xtk", |file| file[9000] ^= 1);
    t.sh("xtink repair a.xtk >&2 && xtink decrypt -k new a.xtk -o -").ok().prints(&plaintext);
}

#[test]
fn what_cannot_work_says_so() {
    let (t, _) = with_compressed_file();
    t.sh("xtink decrypt -k key --segments 0 a.xtk").fails(1, "--offset").prints("");
    t.sh("xtink split a.xtk -o p; xtink decrypt -k key --header p/header p/*0.part")
        .fails(1, "xtink join")
        .prints("");
    for option in ["-z", "--level 1", "--pad"] {
        t.sh(&format!("xtink encrypt -k key --live {option} -o b")).fails(2, "--live");
    }
    for level in ["0", "20", "x"] {
        t.sh(&format!("xtink encrypt -k key -z --level {level} a -o b")).fails(2, "1 to 19");
    }
}

#[test]
fn inspect_does_not_guess_the_size() {
    let t = Sandbox::with_file();
    t.sh("echo a | xtink -e --level 19 -k key > z; echo a | xtink -e --pad -k key > p").ok();
    let (z, p, neither) = (inspect(&t, "z"), inspect(&t, "p"), inspect(&t, "a.xtk"));
    assert!(z["compressed"] == true && z["level"] == 19 && z["padded"].is_null());
    assert!(p["padded"] == true && p["compressed"].is_null() && neither["compressed"].is_null());
    assert!(z["plaintext_size"].is_null() && p["plaintext_size"].is_null());
    let text = t.sh("xtink inspect z p").ok().text().to_owned();
    assert!(
        text.contains("compressed      zstd, level 19") && text.contains("padded          yes")
    );
}

#[test]
fn a_range_at_a_url_does_not_show_where_the_padding_starts() {
    let t = Sandbox::new();
    // Both lengths are padded to the same size, with their last labels in different segments.
    let requests = [2 * FRAME + 20_000, 2 * FRAME + 90_000].map(|len| {
        t.write("a", pattern(len));
        let file = t.sh("xtink encrypt --pad --segment-size 1K -k key < a").ok().stdout;
        let size = file.len();
        let site = Mock::start(move |request| request.partial(&file, "1"));
        let range = "--offset 5 --length 9";
        t.sh(&format!("no_proxy=127.0.0.1 xtink decrypt -k key {range} {}/a.xtk", site.url))
            .ok()
            .prints(&pattern(14)[5..]);
        let near_the_end = site.requests().into_iter().filter_map(|request| request.range);
        let near_the_end: Vec<_> = near_the_end.filter(|range| range.start > 2 * FRAME).collect();
        (size, near_the_end)
    });
    assert_eq!(requests[0], requests[1]);
}

#[test]
fn a_file_that_is_too_large_for_frames_is_refused_before_anything_is_written() {
    let t = Sandbox::new();
    // Unlike ext4, tmpfs can hold a file of this size, as long as it is all holes.
    let huge = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    huge.as_file().set_len(33 << 40).unwrap();
    let path = huge.path().display();
    for arguments in [format!("-z {path}"), format!("--pad {path}"), format!("-z < {path}")] {
        t.sh(&format!("xtink encrypt -k key {arguments} -o - > /dev/full")).fails(1, "32 TiB");
    }
}

#[test]
fn damage_is_told_in_offsets_of_the_plaintext() {
    let (t, plaintext) = with_compressed_file();
    let segment = damage_frame(&t, "a.xtk", 1);
    let lost = format!("segment {segment} (bytes {FRAME}-{})", 2 * FRAME - 1);
    t.sh("xtink decrypt -k key a.xtk -o -").fails(4, &lost).prints(&plaintext[..FRAME]);
    t.sh(&format!("xtink decrypt -k key --offset {FRAME} a.xtk")).fails(4, &lost).prints("");
    t.sh("xtink verify -k key a.xtk").fails(4, &lost);
    t.sh("cat a.xtk | xtink verify -k key").fails(4, &lost);
    let expected = [&plaintext[..FRAME], &[0; FRAME], &plaintext[2 * FRAME..]].concat();
    t.sh("xtink recover -k key a.xtk -o -").fails(4, &lost).prints(&expected);

    t.edit("a.xtk", |file| file.truncate(file.len() - 2 * R));
    let report = t.sh("xtink recover --json -k key a.xtk -o out").fails(4, "truncated").json();
    assert!(report["damaged"][0]["offset"] == FRAME && report["truncated"] == true);
    assert!(t.read("out") == expected[..3 * FRAME]);
}

#[test]
fn recover_loses_nothing_with_the_padding_and_writes_nothing_without_a_frame() {
    let (t, plaintext) = (Sandbox::new(), noise(70_000, 1));
    t.write("a", &plaintext);
    t.sh("xtink encrypt --pad -k key --segment-size 1K a").ok();
    t.edit("a.xtk", |file| file.truncate(file.len() - 1));
    t.sh("xtink verify -k key a.xtk").fails(4, "truncated");
    t.sh("xtink recover -k key a.xtk -o -").ok().prints(&plaintext);
    t.edit("a.xtk", |file| file[H + R] ^= 1);
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "not written");
    assert_eq!(t.listing(), "a a.xtk key");
}

#[test]
fn recover_fills_in_a_lost_last_frame() {
    let (t, plaintext) = (Sandbox::new(), noise(4_500_000, 1));
    t.write("a", &plaintext);
    t.sh("xtink encrypt --pad -k key a").ok();
    t.edit("a.xtk", |file| file[4_499_000] ^= 1);
    t.sh("xtink recover -k key a.xtk -o out").fails(4, "incomplete");
    assert_eq!(t.read("out").len(), plaintext.len());
}

#[test]
fn an_archive_keeps_the_members_that_damage_does_not_touch() {
    let (t, plaintext) = (Sandbox::new(), compressible(4 * FRAME));
    t.sh("mkdir d").ok();
    let members =
        [&plaintext[..FRAME / 2], &plaintext[FRAME / 2..3 * FRAME], &plaintext[3 * FRAME..]];
    members.iter().zip(["d/1", "d/2", "d/3"]).for_each(|(bytes, name)| t.write(name, bytes));
    t.sh("xtink encrypt -z -k key --segment-size 1K d").ok();
    t.sh("xtink list -k key d.tar.xtk").ok().prints("d/\nd/1\nd/2\nd/3\n");
    t.sh("xtink extract -k key d.tar.xtk d/3 -o -").ok().prints(members[2]);

    damage_frame(&t, "d.tar.xtk", 1);
    t.sh("head -c -100 d.tar.xtk > cut").ok();
    for input in ["d.tar.xtk", "- < d.tar.xtk"] {
        let report = t.sh(&format!("xtink verify --json -k key {input}")).fails(4, "").json();
        assert_eq!(report["members"], serde_json::json!(["d/2"]));
    }
    for (command, kept) in [
        ("xtink extract -k key d.tar.xtk", "1\n3\n"),
        ("cat d.tar.xtk | xtink extract -k key -", "1\n3\n"),
        ("xtink extract -k key cut", "1\n"),
    ] {
        t.sh(&format!("rm -rf out; {command} -o out")).fails(4, "d/2");
        t.sh("cd out/d; for name in *; do cmp $name ../../d/$name && echo $name; done")
            .ok()
            .prints(kept);
    }
}

#[test]
fn serve_gives_ranges_and_salvages_frames() {
    let (t, plaintext) = with_compressed_file();
    let range = format!("Range: bytes={}-{}\n", FRAME - 10, FRAME + 9);
    let reply = Served::start(&t, "a.xtk").get(&range);
    assert_eq!(reply.field("content-range"), format!("bytes {}-{}/{SIZE}", FRAME - 10, FRAME + 9));
    assert_eq!(reply.body, plaintext[FRAME - 10..][..20]);

    damage_frame(&t, "a.xtk", 1);
    t.edit("a.xtk", |file| file.truncate(file.len() - 2 * R));
    let expected = [&plaintext[..FRAME], &[0; FRAME], &plaintext[2 * FRAME..3 * FRAME]].concat();
    assert!(Served::start(&t, "--salvage a.xtk").get("").body == expected);
}

#[test]
fn edit_adds_and_keeps_both() {
    let t = Sandbox::new();
    let edit = |options: &str| {
        t.sh(&format!("VISUAL='echo line >>' xtink edit -k key {options} n.xtk")).ok();
        let found = inspect(&t, "n.xtk");
        (found["level"].as_u64(), found["padded"] == true)
    };
    assert_eq!(edit(""), (None, false));
    assert_eq!(edit("--level 9"), (Some(9), false));
    assert_eq!(edit("-z --pad"), (Some(9), true));
    assert_eq!(edit(""), (Some(9), true));
    t.sh("xtink decrypt -k key n.xtk -o -").ok().prints("line\n".repeat(4));
}

#[test]
fn update_keeps_both_and_sees_a_new_size_under_an_old_time() {
    let classic = fixture("frozen/v1/classic.key").display().to_string();
    let recipient = format!("-r $(xtink keygen -y {classic})");
    for (locks, key) in [("-k key", "key"), ("-a -k key", "key"), (&recipient[..], &classic[..])] {
        let t = Sandbox::new();
        t.sh("mkdir d; echo same > d/a; echo old > d/b; touch -d 2020-01-01 d/*").ok();
        // With public keys alone, an input must have been left alone since before its output was.
        let changed =
            |name| std::os::unix::fs::MetadataExt::ctime_nsec(&t.path(name).metadata().unwrap());
        wait_until(|| t.sh("touch now").status == 0 && changed("now") != changed("d/b"));
        t.sh(&format!("xtink encrypt --recursive --level 7 --pad {locks} d -o m")).ok();
        let before = t.read("m/a.xtk");
        t.sh("echo longer > d/b; touch -d 2020-01-01 d/b").ok();
        t.sh(&format!("xtink encrypt --recursive --update {locks} d -o m")).ok();
        assert_eq!(t.read("m/a.xtk"), before);
        t.sh(&format!("xtink decrypt -k {key} m/b.xtk -o -")).ok().prints("longer\n");
        assert!(inspect(&t, "m/b.xtk")["level"] == 7 && inspect(&t, "m/b.xtk")["padded"] == true);
    }
}

#[test]
fn the_vectors_and_frozen_samples_give_what_they_should() {
    let (t, rows) = (Sandbox::new(), vector_rows("frames.json"));
    assert_eq!(rows.len(), std::fs::read_dir(fixture("vectors/frames")).unwrap().count());
    for row in rows {
        t.write(
            "v",
            std::fs::read(fixture("vectors/frames").join(row["file"].as_str().unwrap())).unwrap(),
        );
        for command in ["decrypt v", "decrypt --offset 0 v", "decrypt < v", "recover v"] {
            let run = t.sh(&format!("xtink {command} -k key -o -"));
            match row["length"].as_u64() {
                Some(length) => run.ok().prints(pattern(length as usize)),
                None => run.fails(4, "frames are not valid"),
            };
        }
    }
    for (name, len) in [("compressed", 5_000_000), ("padded", 2500), ("both", 2500)] {
        let mut command =
            t.shell(&format!("xtink decrypt -k v1/secret.key frames/{name}.xtk -o -"));
        Run::of(command.current_dir(fixture("frozen"))).ok().prints(pattern(len));
    }
}

#[test]
#[ignore = "needs zstd"]
fn stock_zstd_reads_the_payload() {
    let t = Sandbox::new();
    for (options, plaintext) in [
        ("-z", [compressible(2 * FRAME), noise(300_000, 1)].concat()),
        ("-z --pad", compressible(FRAME + 1)),
        ("--pad", pattern(300_000)),
        ("-z", Vec::new()),
    ] {
        t.write("a", &plaintext);
        let file = t.sh(&format!("xtink encrypt {options} -k key < a")).ok().stdout;
        t.write("payload", Maker::of(&file, &TEST_KEY).payload(&file));
        t.sh("zstd -d < payload").ok().prints(&plaintext);
    }
}
