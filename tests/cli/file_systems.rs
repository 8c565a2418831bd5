//! File systems that behave unlike a local disk. Mounting them takes root.

use std::io::{BufRead, BufReader};

use crate::sandbox::*;
use crate::update::with_mirror;

#[test]
#[ignore = "needs root and strace"]
fn on_overlayfs_each_file_has_its_own_flush() {
    let t = Sandbox::new();
    let script = "mkdir low disk top; mount -t tmpfs none disk && mkdir disk/up disk/work &&
        mount -t overlay none -o lowerdir=low,upperdir=disk/up,workdir=disk/work top &&
        for i in $(seq 20); do echo $i > top/$i; done &&
        strace -qq -f -e trace=fsync,syncfs xtink encrypt -k key --rm top/*";
    t.write("script", script);
    let trace = t.sh("unshare --mount sh script").ok().stderr;
    assert!(!trace.contains("syncfs") && trace.matches("fsync(").count() >= 40, "{trace}");
}

#[test]
#[ignore = "needs root, a loop device and exfat-fuse"]
fn a_disk_with_coarse_times_one_mode_and_no_case_is_left_as_it_is() {
    let (t, update) = (with_mirror(), "xtink encrypt -k key --recursive --update s -o v");
    t.sh(&format!(
        r#"truncate -s 16M image && mkfs.exfat image > /dev/null && loop=$(losetup -f --show image) || exit 9
        trap 'umount -l v; losetup -d $loop' EXIT
        rm -r v/* && mount.exfat-fuse $loop v > /dev/null 2>&1 || exit 9
        touch -d @1700000001.987654321 s/a; {update} -q; mv s/d s/D; {update} --delete
        echo more >> s/D/b; {update} --delete; find v -type f | sort; stat -c %Y v/a.xtk"#
    ))
    .ok()
    .says("0 files done, 3 skipped (3 unchanged), 0 failed\n")
    .says("nothing is removed")
    .prints("v/a.xtk\nv/d/b.xtk\nv/d/e/c.xtk\n1700000001\n");
}

/// An rclone mount at `mnt` of the folder `store`, which takes files only in order and only at close.
struct Mount<'a> {
    t: &'a Sandbox,
    _programs: [Running; 2],
}

impl<'a> Mount<'a> {
    /// The server refuses a file of over 2,048 blocks, as a full one would.
    fn new(t: &'a Sandbox) -> Self {
        t.sh("mkdir store mnt").ok();
        let rclone = "env no_proxy=127.0.0.1 rclone --config /dev/null --cache-dir cache";
        let serve = format!("{rclone} serve webdav --addr 127.0.0.1:0 store");
        let mut server = t.spawn(&format!("sh -c 'ulimit -f 2048; exec {serve}'"));
        let mut log = BufReader::new(server.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = log.find_map(|line| {
            Some(line.split_once("http://127.0.0.1:")?.1.split('/').next()?.to_owned())
        });
        let mount = t.spawn(&format!(
            "{rclone} mount :webdav: mnt --webdav-url http://127.0.0.1:{} --low-level-retries 1 \
             --streaming-upload-cutoff 8M 2> /dev/null",
            port.unwrap()
        ));
        let mount = Self { t, _programs: [mount, server] };
        wait_until(|| t.sh("mountpoint -q mnt").status == 0);
        mount
    }
}

impl Drop for Mount<'_> {
    fn drop(&mut self) {
        self.t.sh("fusermount3 -uz mnt");
    }
}

#[test]
#[ignore = "needs rclone, FUSE and GNU tar"]
fn a_cloud_mount_gets_whole_files_or_else_the_input_stays() {
    let t = Sandbox::new();
    let _mount = Mount::new(&t);
    t.sh("head -c 3000000 /dev/urandom > big; echo small > small").ok();
    t.sh("xtink encrypt -k key --rm big -o mnt/big.xtk").fails(1, "mnt/big.xtk: can't write");
    t.sh("xtink encrypt -k key < big > mnt/piped.xtk").fails(1, "stdout: can't write");
    t.sh("xtink encrypt -k key --live -o mnt/live.xtk < big").fails(1, "mnt/live.xtk: can't");
    t.sh("test -s big && test ! -e store/big.xtk").ok();

    t.sh("xtink encrypt -k key --live -o mnt/recorded.xtk < small").ok();
    t.sh("xtink encrypt -k key --rm small -o mnt/small.xtk").ok();
    t.sh("xtink -dc -i key store/small.xtk store/recorded.xtk").ok().prints("small\nsmall\n");

    t.sh("truncate -s 300K holes; echo data >> holes; truncate -s 600K holes").ok();
    t.sh("tar cS holes | xtink encrypt -k key | xtink extract -k key - -o mnt").ok();
    assert!(t.read("store/holes") == t.read("holes"));
}

#[test]
#[ignore = "needs root, a loop device and exfat-fuse"]
fn on_a_case_blind_disk_no_spelling_replaces_an_input_or_another_output() {
    let t = Sandbox::with_file();
    t.sh("mkdir disk tree; echo 1 > tree/Name; echo 2 > tree/name; echo 3 > tree/other").ok();
    let script = r#"
        truncate -s 16M image && mkfs.exfat image > /dev/null && loop=$(losetup -f --show image) || exit 9
        trap 'cd /; umount -l "$OLDPWD"; losetup -d $loop' EXIT
        mount.exfat-fuse $loop disk > /dev/null 2>&1 && cp a.xtk key disk && cd disk || exit 9
        echo pw > pw
        xtink decrypt -k key -f --length 10 a.xtk -o A.XTK; echo $?
        xtink decrypt -k key -f -o A.xtk < a.xtk; echo $?
        xtink encrypt -f --passphrase-file pw a.xtk -o PW; echo $?
        xtink decrypt -k key a.xtk -o - >> A.XTK; echo $?
        cmp a.xtk ../a.xtk && cat pw
        for again in "" -f; do xtink encrypt -k key --recursive ../tree -o mirror $again; echo $?; done
        xtink -dc -i key mirror/*.xtk
        rm ../tree/name; xtink encrypt -k key --recursive --update ../tree -o mirror
        mv ../tree/Name ../tree/NAME; echo 4 >> ../tree/NAME
        xtink encrypt -k key --recursive --update ../tree -o mirror; echo $?
        xtink -dc -i key mirror/Name.xtk"#;
    t.sh(script)
        .ok()
        .prints("1\n1\n1\n1\npw\n1\n1\n1\n3\n1\n1\n")
        .says("doesn't tell apart")
        .says("0 files done, 2 skipped");
}
