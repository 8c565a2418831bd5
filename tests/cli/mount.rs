//! `xtink mount`. Most of these need FUSE, and run both as root and as an ordinary user.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::io::Errno;
use rustix::process::Signal;

use crate::sandbox::*;
use crate::terminal;
use crate::web::{Mock, reply};

const PAGE: usize = 4096;

/// A sandbox with an empty folder `m`, which is unmounted at the end whatever has happened.
struct WithFolder(Sandbox);

impl WithFolder {
    fn new() -> Self {
        let t = Sandbox::with_file();
        t.sh("mkdir m").ok();
        Self(t)
    }

    /// Mounts on `m` in the foreground, with its messages in `log`.
    fn mount(&self, arguments: &str) -> Running {
        let line = format!("env --default-signal xtink mount -k key {arguments} m 2> log");
        let (mut mount, mut printed) = (self.spawn(&line), String::new());
        BufReader::new(mount.0.stdout.take().unwrap()).read_line(&mut printed).unwrap();
        assert_eq!(printed, "m\n", "{}", self.log());
        mount
    }

    /// Returns the exit status.
    fn unmount(&self, mut mount: Running) -> i32 {
        // A file that this process has closed may still be open in a child that another test forked.
        wait_until(|| self.sh("fusermount3 -u m").status == 0);
        mount.wait().code().unwrap()
    }

    fn is_mounted(&self) -> bool {
        let mounts = fs::read_to_string("/proc/self/mounts").unwrap();
        mounts.contains(&format!(" {}/m ", self.path("").canonicalize().unwrap().display()))
    }

    fn log(&self) -> String {
        String::from_utf8(self.read("log")).unwrap()
    }

    /// The pages of a file that give EIO. Every other must have the `expected` bytes.
    fn bad_pages(&self, name: &str, expected: &[u8]) -> Vec<usize> {
        let file = File::open(self.path(name)).unwrap();
        let size = file.metadata().unwrap().len() as usize;
        let is_bad = |&(index, page): &(usize, &[u8])| {
            let mut read = vec![0; page.len()];
            let outcome = file.read_exact_at(&mut read, (index * PAGE) as u64);
            assert!(
                outcome.as_ref().map_or_else(is_eio, |()| read == page),
                "{index}: {outcome:?}"
            );
            outcome.is_err()
        };
        expected[..size].chunks(PAGE).enumerate().filter(is_bad).map(|(index, _)| index).collect()
    }
}

impl std::ops::Deref for WithFolder {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Drop for WithFolder {
    fn drop(&mut self) {
        if self.is_mounted() {
            self.sh("fusermount3 -uz m");
        }
    }
}

fn is_eio(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::IO)
}

#[test]
fn what_cant_be_mounted_is_refused_first() {
    let t = WithFolder::new();
    t.sh("mkdir -p full/x v/inner; cp a.xtk v; ln -s v/inner link; xtink keygen -o other").ok();
    t.sh("echo text | xtink encrypt -k key -a > text.xtk").ok();
    for background in ["", "--background"] {
        let mount = |arguments| t.sh(&format!("xtink mount {background} {arguments}")).prints("");
        mount("a.xtk none").fails(1, "mkdir -p none");
        mount("a.xtk full").fails(1, "full: is not empty");
        mount("a.xtk key").fails(1, "key: can't mount: Not a directory");
        mount("v link").fails(1, "link: is inside the source");
        mount("-k key none.xtk m").fails(1, "none.xtk: can't open");
        mount("-k key text.xtk m").fails(1, "armor");
        mount("-k key --versions v m").fails(1, "not a vault");
        mount("-k other a.xtk m").fails(3, "wrong key");
        mount("-k other v m").fails(3, "wrong key");
    }
    assert!(!t.is_mounted());
}

#[test]
#[ignore = "needs FUSE"]
fn one_file_is_shown_under_its_plain_name_and_cant_be_written() {
    let t = WithFolder::new();
    let plaintext = pattern(700_001);
    t.write("film", &plaintext);
    for options in ["", "--segment-size 1K", "--segment-size 4M", "--parity 5%", "-z", "--pad"] {
        t.sh(&format!("xtink encrypt -k key -f {options} film")).ok();
        let mount = t.mount("film.xtk");
        t.sh("ls -A m; tail -c 3 m/film").ok().prints([b"film\n", &plaintext[699_998..]].concat());
        assert!(t.read("m/film") == plaintext, "{options}");
        for change in ["echo >> m/film", "touch m/new", "rm -f m/film", "chmod 777 m/film"] {
            t.sh(change).says("Read-only file system");
        }
        assert_eq!((t.unmount(mount), t.log()), (0, String::new()));
    }
}

#[test]
#[ignore = "needs FUSE, rsync and GNU find"]
fn an_archive_has_its_modes_times_and_links() {
    let t = WithFolder::new();
    t.sh("mkdir -p d/sub d/empty d/many; seq 40000 > d/a; : > d/none; ln d/a d/sub/b; ln -s ../a d/sub/l
        printf '#!/bin/sh\necho ran\n' > d/run; chmod 750 d/run d/sub; echo > \"d/$(printf '\\377\\n.')\"
        (cd d/many; seq 1500 | xargs touch); find d -exec touch -h -d @1234567890 {} +
        touch -d @-86400 d/none; chmod u+s d/run; xtink encrypt -k key d; chmod u-s d/run")
        .ok();
    let mount = t.mount("d.tar.xtk");
    // Before any listing, each name is looked up by itself.
    let inode = |name| fs::metadata(t.path(name)).unwrap().ino();
    assert_eq!(inode("m/d/sub/b"), inode("m/d/a"));
    t.sh("diff -r d m/d && m/d/run && rsync -aH m/d/ copy && test ! -e m/d/other")
        .ok()
        .prints("ran\n");
    let describe = |folder| {
        let format = r"-printf '%p %y %m %T@ %l' ! -type d -printf ' %n %s' , -printf '\n'";
        t.sh(&format!("cd {folder}; find . {format} | sort")).ok().stdout
    };
    assert!(describe("m/d") == describe("d") && describe("copy") == describe("d"));
    assert_eq!((t.unmount(mount), t.log()), (0, String::new()));
}

#[test]
#[ignore = "needs FUSE and python3"]
fn a_strangers_tar_shows_only_what_is_safe() {
    let t = WithFolder::new();
    let script = r#"
import io, tarfile
with tarfile.open('odd.tar', 'w') as tar:
    for name, kind, link in [
        ('../up', b'0', ''), ('/deep/down/file', b'0', ''), ('device', b'3', ''), ('both', b'0', ''),
        ('both/inner', b'0', ''), ('link', b'1', 'both'), ('relink', b'1', 'link'),
        ('dangling', b'1', 'nothing'), ('x' * 2000, b'0', ''),
    ]:
        member = tarfile.TarInfo(name)
        member.type, member.linkname, member.size = kind, link, 2 * (kind == b'0')
        tar.addfile(member, io.BytesIO(b'ok'))
"#;
    t.write("script", script);
    t.sh("python3 script && xtink encrypt -k key odd.tar").ok();
    let mount = t.mount("odd.tar.xtk");
    t.sh("ls -A m; cat m/deep/down/file m/relink; stat -c %h m/both")
        .ok()
        .prints("both\ndeep\nlink\nrelink\nokok3\n");
    t.sh("cat m/dangling").fails(1, "Input/output error");
    t.sh("cat m/device").fails(1, "No such file");
    assert_eq!(t.unmount(mount), 1);
    assert!(t.log().contains("odd.tar.xtk: dangling: can't open"), "{}", t.log());
}

#[test]
#[cfg(feature = "vault")]
#[ignore = "needs FUSE"]
fn a_vault_shows_one_version_or_all_of_them() {
    for options in ["", "-z"] {
        let t = WithFolder::new();
        t.sh(&format!(
            "mkdir s; seq 30000 > s/a; ln s/a s/b; ln -s a s/l; : > s/none; cp -a s first
            xtink backup --init -k key {options} s v
            for i in 2 3 4 5 6; do echo $i > s/n; touch -d @$i s/n; xtink backup -k key s v; done"
        ))
        .ok();
        for (arguments, same) in [("v", "s"), ("--at 1 v", "first")] {
            let mount = t.mount(arguments);
            t.sh(&format!("diff -r {same} m/s && stat -c %h m/s/b m/s/none")).ok().prints("2\n1\n");
            assert_eq!((t.unmount(mount), t.log()), (0, String::new()));
        }
        let mount = t.mount("--versions v");
        t.sh("diff -r first m/1-????-??-??/s && cat m/*/s/n").ok().prints("2\n3\n4\n5\n6\n");
        t.sh("test m/2-*/s/a -ef m/2-*/s/b && test ! m/2-*/s/a -ef m/3-*/s/a").ok();
        assert_eq!((t.unmount(mount), t.log()), (0, String::new()));

        // The newest version is lost, and so are the files that the others are stored in.
        t.sh("truncate -s 0 v/versions/*6-*; find v/packs -type f -delete").ok();
        t.sh("xtink mount -k key v m").fails(4, "--at");
        let mount = t.mount("--versions v");
        t.sh("ls m | wc -l; cat m/1-*/s/a").fails(1, "Input/output error").prints("5\n");
        assert_eq!(t.unmount(mount), 4);
        assert!(t.log().contains("/s/a: "), "{}", t.log());
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_mirror_is_shown_as_it_is_now() {
    let t = WithFolder::new();
    let update = "xtink encrypt -k key --recursive --update --delete s -o v";
    t.sh(&format!("mkdir -p s/d; echo one > s/a; echo two > s/d/b; {update}; touch v/stray")).ok();
    let mount = t.mount("v");
    t.sh("diff -r s m").ok();
    t.sh(&format!("echo new > s/c; rm -r s/d; {update}; ! cat m/d/b && diff -r s m")).ok();
    // Only `stat` may be behind, and by no more than a second.
    t.sh("sleep 1.1; test ! -e m/d/b").ok();

    // The new file has the size and the time of the old one, and a reader of that goes on with it.
    t.sh("echo old > s/e; xtink encrypt -k key s/e -o v/e.xtk; exec < m/e; touch -r v/e.xtk time
        echo new | xtink encrypt -k key -f -o v/e.xtk; touch -r time v/e.xtk; cat m/e -")
        .ok()
        .prints("new\nold\n");
    assert_eq!((t.unmount(mount), t.log()), (0, String::new()));
}

#[test]
#[ignore = "needs FUSE"]
fn listing_a_mirror_unlocks_nothing_and_leaves_nothing_out() {
    let t = WithFolder::new();
    t.sh("mkdir v; echo plain > p; xtink encrypt -k key p -o v/a.xtk; xtink keygen -o other").ok();
    t.sh("xtink encrypt -k key -z p -o v/z.xtk; xtink encrypt -k other -z p -o v/locked.xtk").ok();
    let mount = t.mount("v");
    t.sh("ls m; stat -c %s m/a m/z; cat m/z").ok().prints("a\nlocked\nz\n6\n6\nplain\n");
    assert_eq!(t.log(), "");
    t.sh("! stat m/locked").ok();
    assert_eq!(t.unmount(mount), 3);
}

#[test]
#[ignore = "needs FUSE"]
fn few_files_stay_open_and_one_that_was_closed_and_replaced_is_never_mixed() {
    // The kernel would have all of a smaller file as soon as it was opened.
    const LEN: usize = 70_000;
    let t = WithFolder::new();
    t.write("large", pattern(LEN));
    t.sh("xtink encrypt -k key large").ok();
    t.sh("mkdir v; for i in $(seq 300); do cp large.xtk v/$i.xtk; done").ok();
    let mount = t.mount("v");
    let files: Vec<_> = (1..=300).map(|i| File::open(t.path(format!("m/{i}"))).unwrap()).collect();
    assert!(fs::read_dir(format!("/proc/{}/fd", mount.0.id())).unwrap().count() < 150);
    t.sh("head -c 70000 /dev/zero | xtink encrypt -k key -o new").ok();
    t.sh("for i in $(seq 150); do ln -f new v/$i.xtk; done").ok();
    let mut stale = 0;
    for (index, file) in files.into_iter().enumerate() {
        let mut read = vec![0; LEN];
        match file.read_exact_at(&mut read, 0) {
            Ok(()) => assert!(read == pattern(LEN)),
            Err(error) => {
                assert!(index < 150 && Errno::from_io_error(&error) == Some(Errno::STALE));
                stale += 1;
            }
        }
    }
    assert!(stale >= 150 - 128, "{stale}");
    assert_eq!(t.unmount(mount), 0);
}

#[test]
#[ignore = "needs FUSE"]
fn damage_fails_only_the_pages_that_it_touches() {
    const RECORD: usize = 2 * PAGE + R - S;
    let t = WithFolder::new();
    let plaintext = pattern(100 * PAGE + 10);
    t.write("plain", &plaintext);
    t.sh("mkdir v; xtink encrypt -k key --segment-size 8K plain -o v/whole.xtk").ok();
    let damaged = |name: &str, change: &dyn Fn(&mut Vec<u8>)| {
        let mut file = t.read("v/whole.xtk");
        change(&mut file);
        t.write(format!("v/{name}.xtk"), file);
    };
    damaged("middle", &|file| file[H + 20 * RECORD] ^= 1);
    damaged("moved", &|file| _ = file.remove(H + 20 * RECORD));
    damaged("end", &|file| file[H + 50 * RECORD] ^= 1);
    damaged("cut", &|file| file.truncate(H + 30 * RECORD));
    damaged("cut-inside", &|file| file.truncate(H + 30 * RECORD + R - S));
    damaged("emptied", &|file| file.truncate(H + R - S));

    let mount = t.mount("v");
    for (name, pages) in [
        ("middle", &[40, 41][..]),
        ("moved", &[40, 41]),
        ("end", &[100]),
        ("cut", &[60]),
        ("cut-inside", &[60]),
    ] {
        assert!(is_eio(&fs::read(t.path(format!("m/{name}"))).unwrap_err()), "{name}");
        assert_eq!(t.bad_pages(&format!("m/{name}"), &plaintext), pages, "{name}");
        assert!(t.log().contains(&format!("xtink: v/{name}.xtk: segment")), "{}", t.log());
    }
    assert!(is_eio(&fs::read(t.path("m/emptied")).unwrap_err()));
    assert!(t.read("m/whole") == plaintext);
    assert_eq!(t.unmount(mount), 4);

    let mount = t.mount("--salvage v");
    let mut with_zeros = plaintext.clone();
    with_zeros[40 * PAGE..42 * PAGE].fill(0);
    assert!(t.read("m/middle") == with_zeros && t.read("m/moved") == with_zeros);
    assert!(
        t.read("m/end") == plaintext[..100 * PAGE] && t.read("m/cut") == plaintext[..60 * PAGE]
    );
    assert_eq!(t.unmount(mount), 0);
    assert!(t.log().contains("v/middle.xtk: zeros stand in"), "{}", t.log());
}

#[test]
#[cfg(feature = "zstd")]
#[ignore = "needs FUSE"]
fn damage_in_a_compressed_file_fails_only_its_frame() {
    const FRAME: usize = 2 << 20;
    let t = WithFolder::new();
    let plaintext: Vec<_> = (0..2 * FRAME + 9000).map(|i| (i / 700 % 251) as u8).collect();
    t.write("plain", &plaintext);
    t.sh("mkdir v; xtink encrypt -k key -z --segment-size 1K plain -o v/first.xtk").ok();
    t.sh("cp v/first.xtk v/whole.xtk; head -c -1 v/first.xtk > v/cut.xtk").ok();
    t.edit("v/first.xtk", |file| file[H + R] ^= 1);
    let mount = t.mount("v");
    assert!(t.read("m/whole") == plaintext);
    assert_eq!(t.bad_pages("m/first", &plaintext), Vec::from_iter(0..FRAME / PAGE));
    assert!(is_eio(&fs::read(t.path("m/cut")).unwrap_err()));
    t.sh(&format!("cmp -n {} plain m/cut", 2 * FRAME)).ok();
    assert_eq!(t.unmount(mount), 4);
}

#[test]
#[ignore = "needs FUSE and python3"]
fn damage_in_an_archive_spares_other_members_and_is_never_mapped_as_zeros() {
    let t = WithFolder::new();
    t.sh("mkdir d; seq 100000 > d/a; seq 100000 > d/b; xtink encrypt -k key d").ok();
    t.sh("xtink encrypt -k key --parity 5% d -o parity.xtk").ok();
    for name in ["d.tar.xtk", "parity.xtk"] {
        t.edit(name, |file| file[300_000] ^= 1);
    }
    let map = "ulimit -c 0; exec python3 -c 'import mmap, sys
sys.stdout.buffer.write(bytes(mmap.mmap(0, 0, prot=mmap.PROT_READ)))' <";
    let mount = t.mount("d.tar.xtk");
    t.sh(&format!("{map} m/d/a")).fails(128 + Signal::BUS.as_raw(), "").prints("");
    t.sh(&format!("{map} m/d/b")).ok().prints(t.read("d/b"));
    assert_eq!(t.bad_pages("m/d/a", &t.read("d/a")).len(), 17);
    assert_eq!(t.unmount(mount), 4);
    assert!(t.log().contains("d.tar.xtk: d/a: segment 4"), "{}", t.log());

    let mount = t.mount("parity.xtk");
    t.sh("diff -r d m/d").ok();
    assert_eq!(t.unmount(mount), 0);
    assert!(t.log().contains("parity"), "{}", t.log());
}

#[test]
#[ignore = "needs FUSE"]
fn a_signal_unmounts_it_even_when_it_is_busy() {
    let t = WithFolder::new();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut mount = t.mount("a.xtk");
        mount.signal(signal);
        assert!(mount.wait().success() && !t.is_mounted());
    }
    // The kernel is given the whole of a small file when it is opened.
    t.write("large", pattern(1 << 20));
    t.sh("xtink encrypt -k key large").ok();
    let mut mount = t.mount("large.xtk");
    let file = File::open(t.path("m/large")).unwrap();
    t.sh("fusermount3 -u m").fails(1, "busy");
    mount.signal(Signal::TERM);
    assert!(mount.wait().success() && !t.is_mounted());
    assert!(t.log().contains("programs still in it"), "{}", t.log());
    assert!(file.read_at(&mut [0], 900_000).is_err());

    drop(t.mount("a.xtk"));
    t.sh("xtink mount -k key a.xtk m").fails(1, "run `fusermount3 -uz m`");
    t.sh("fusermount3 -uz m").ok();
    t.sh("xtink mount -k key a.xtk m > /dev/full").fails(1, "stdout");
    t.sh("xtink mount -k key --background a.xtk m > /dev/full").fails(1, "stdout");
    assert!(!t.is_mounted());
}

#[test]
#[ignore = "needs FUSE"]
fn in_the_background_it_asks_first_and_lets_go_of_pipes_and_the_terminal() {
    let t = WithFolder::new();
    t.sh("xtink mount -k - --background a.xtk m < key && wc -c < m/a").ok().prints("m\n5000\n");
    t.sh("fusermount3 -u m && xtink mount -k key --background - m < a.xtk").ok();
    t.sh("ls m && fusermount3 -u m").ok().prints("file\n");

    t.sh(&format!(
        "mkdir s; echo 1 > s/a; echo 2 > s/b; echo secret > pass
        xtink encrypt --passphrase-file pass {CHEAP} --recursive s -o v; echo junk > v/junk.xtk"
    ))
    .ok();
    let mut session = terminal::start(&t, "xtink mount --background v m 2> log");
    session.exp_string("Passphrase for v/").unwrap();
    session.send_line("secret").unwrap();
    assert!(!terminal::finish(session, 0).contains("Passphrase"));
    t.sh("cat m/a m/b m/junk").fails(1, "Input/output error").prints("1\n2\n");
    assert!(t.log().contains("v/junk.xtk: not an xtink"), "{}", t.log());
}

#[test]
#[ignore = "needs FUSE, git and sqlite3"]
fn git_and_sqlite_work_in_a_mount() {
    let t = WithFolder::new();
    t.sh("export HOME=$PWD; git init -q d && cd d
        sqlite3 db 'create table t as select value n from generate_series(1, 50000)' && git add db &&
        git -c user.name=A -c user.email=a@example.com commit -qm first && git gc -q && cd .. &&
        xtink encrypt -k key d && xtink encrypt -k key --recursive d -o v")
        .ok();
    for (source, top) in [("d.tar.xtk", "m/d"), ("v", "m")] {
        let mount = t.mount(source);
        t.sh(&format!(
            "export HOME=$PWD; cd {top}; git log --format=%s && git fsck &&
            git status --short && sqlite3 db 'select sum(n) from t'"
        ))
        .ok()
        .prints("first\n1250025000\n");
        assert_eq!((t.unmount(mount), t.log()), (0, String::new()));
    }
}

#[test]
#[ignore = "needs FUSE and ffmpeg"]
fn ffmpeg_seeks_in_a_video_at_a_url() {
    let t = WithFolder::new();
    t.sh("ffmpeg -v error -f lavfi -i testsrc2=duration=30 -c:v mpeg4 -q:v 1 film.mp4").ok();
    let file = t.sh("xtink encrypt -k key -c film.mp4").ok().stdout;
    let size = file.len();
    let site = Mock::start(move |request| request.partial(&file, "1"));
    let mount = t.mount(&format!("{}/film.mp4.xtk", site.url));
    let frame = |film| t.sh(&format!("ffmpeg -v error -ss 20 -i {film} -frames:v 1 -f md5 -")).ok();
    frame("m/film.mp4").prints(frame("film.mp4").stdout);
    let fetched: usize = site.log.lock().unwrap().iter().map(|(_, len)| len).sum();
    assert!(fetched < size / 2, "{fetched} of {size}");
    t.sh("cmp film.mp4 m/film.mp4").ok();
    assert_eq!(t.unmount(mount), 0);
}

#[test]
#[ignore = "needs FUSE"]
fn a_failing_server_holds_up_only_its_readers_and_they_can_be_killed() {
    static IS_DOWN: AtomicBool = AtomicBool::new(false);
    let t = WithFolder::new();
    t.sh("mkdir -p d/other; echo > d/other/name").ok();
    for number in 0..6 {
        t.write(format!("d/{number}"), pattern(300_000));
    }
    let file = t.sh("xtink encrypt -k key d -o -").ok().stdout;
    let site = Mock::start(move |request| {
        if IS_DOWN.load(SeqCst) { reply(503, "", b"") } else { request.partial(&file, "1") }
    });
    let mount = t.mount(&format!("{}/d.tar.xtk", site.url));
    IS_DOWN.store(true, SeqCst);

    // There are more readers than FUSE has threads. One goes round the page cache.
    let lines = ["dd if=m/d/1 iflag=direct", "cat m/d/2", "cat m/d/3", "cat m/d/4"];
    let readers = lines.map(|line| t.spawn(line));
    let mut patient = t.spawn("cmp d/5 m/d/5");
    wait_until(|| t.log().matches("503 Service Unavailable; trying again").count() == 5);
    t.sh("ls m/d/other").ok().prints("name\n");
    for mut reader in readers {
        reader.signal(Signal::TERM);
        assert_eq!(reader.wait().code(), None);
    }

    IS_DOWN.store(false, SeqCst);
    assert!(patient.wait().success());
    t.sh("diff -r d m/d").ok();
    assert_eq!(t.unmount(mount), 0);
}

#[test]
#[ignore = "needs FUSE"]
fn every_file_can_be_read_with_few_descriptors() {
    let t = WithFolder::new();
    t.sh("mkdir v; for i in $(seq 200); do ln a.xtk v/$i.xtk; done").ok();
    t.sh("ulimit -n 64; xtink mount -k key --background v m 2> log").ok();
    t.sh("cat m/* | wc -c").ok().prints(format!("{}\n", 200 * LEN));
    assert_eq!(t.log(), "");
}

#[test]
#[ignore = "needs FUSE and GNU tar"]
fn df_shows_a_mount_and_tar_can_ask_for_its_attributes() {
    let t = WithFolder::new();
    t.sh("mkdir v; cp a.xtk v").ok();
    for source in ["a.xtk", "v"] {
        let mount = t.mount(source);
        t.sh("df | grep -cF \"$(pwd -P)/m\"").prints("1\n");
        assert_eq!(t.sh("tar --xattrs --acls -cf out.tar m").ok().stderr, "");
        assert_eq!(t.unmount(mount), 0);
    }
}

#[test]
#[ignore = "needs root, FUSE and setpriv"]
fn as_root_other_users_get_in_only_when_allowed() {
    let t = WithFolder::new();
    t.sh("chmod 755 .; mkdir d; echo 1 > d/open; echo 2 > d/private; chmod 600 d/private").ok();
    t.sh("xtink encrypt -k key d").ok();
    let cat =
        |name| t.sh(&format!("setpriv --reuid 65534 --regid 65534 --clear-groups cat {name}"));
    let mount = t.mount("d.tar.xtk");
    t.sh("cat m/d/open").ok();
    cat("m/d/open").fails(1, "Permission denied");
    t.unmount(mount);
    let mount = t.mount("--allow-other d.tar.xtk");
    cat("m/d/open m/d/private").fails(1, "private: Permission denied").prints("1\n");
    t.unmount(mount);
    let mount = t.mount("--allow-other a.xtk");
    cat("m/a").ok().prints(pattern(LEN));
    t.unmount(mount);
}

#[test]
#[ignore = "needs root and unshare"]
fn as_root_with_no_fuse_device_it_points_to_serve() {
    let script = "mount -t tmpfs none /dev && xtink mount -k key a.xtk m";
    let run = WithFolder::new().sh(&format!("unshare --mount sh -c '{script}'"));
    run.fails(1, "/dev/fuse: can't open").says("xtink serve");
}
