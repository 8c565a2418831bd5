//! The commands in the manual.
//!
//! Every `sh` block of a page runs, in order, in one folder that starts with the sample files below.
//! `bash` blocks build or install the project, and `.ci/run` does the same as they do.

use std::fs;

use crate::sandbox::*;
use crate::web::Mock;

const SAMPLES: &str = "
    mkdir docs photos mirror restored
    echo notes > docs/notes.txt; echo 1 > photos/1.jpg; echo 2 > photos/2.jpg
    echo report > report.pdf; seq 500000 > app.log
    echo 'an old passphrase' > old.txt; echo 'a new passphrase' > new.txt
    ffmpeg -v error -f lavfi -i testsrc2=duration=3 -c:v mpeg4 -q:v 1 movie.mp4
    printf 'vo=null\\nao=null\\nframes=1\\n' > mpv.conf
    rm key";

/// Runs before keys.md, and after it. One of the old files is cut short.
const OLD_FILES: [&str; 2] = [
    r#"mkdir -p 'old/a b'; mkdir -m 700 .gnupg; age-keygen -o age.key
    printf 'batch\npassphrase secret\ns2k-count 65536\nno-autostart\n' > .gnupg/gpg.conf
    age -e -i age.key app.log > 'old/a b/app.log.age'; head -c 100000 old/*/*.age > old/cut.age
    gpg -c -o old/report.pdf.gpg report.pdf; touch -d 2020-02-03 old/*.gpg old/*/*.age"#,
    r#"[ "$(cat failed.txt)" = old/cut.age ]; [ ! -e old/cut.xtk ]
    xtink decrypt -k backup.key --recursive old -o new
    cmp app.log 'new/a b/app.log'; cmp report.pdf new/report.pdf
    [ "$(find new -type f -printf '%TF ')" = '2020-02-03 2020-02-03 ' ]"#,
];

#[test]
#[ignore = "needs bash, tar, jq, curl, ffmpeg, mpv, age, gpg, ssh-keygen, rclone, SeaweedFS and FUSE"]
fn the_commands_in_the_manual_run() {
    let pages = fs::read_dir(fixture("../docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut blocks_run = 0;
    for page in pages.chain([fixture("../README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks: Vec<_> =
            text.split("```").filter_map(|block| block.strip_prefix("sh\n")).collect();
        if blocks.is_empty() {
            continue;
        }
        let t = Sandbox::new();
        t.sh(SAMPLES).ok();
        let folder = t.path("");
        let site =
            Mock::start(move |r| r.partial(&fs::read(folder.join("movie.mp4.xtk")).unwrap(), "1"));

        let mut bash = t.command("bash");
        let [before, after] = if page.ends_with("keys.md") { OLD_FILES } else { [""; 2] };
        let script = [before, &blocks.concat(), after].join("\n");
        let script = script.replace("https://example.com", &site.url);
        #[cfg(all(feature = "s3", feature = "vault"))]
        let script = if script.contains("s3://") {
            use crate::stores::server::{seaweedfs, variables};
            format!("export {}\n{script}", variables(seaweedfs()))
        } else {
            script
        };
        bash.args(["-euxo", "pipefail", "-c", &script]);
        // The variable stands in for typing at the prompt.
        bash.env("XTINK_PASSPHRASE", "an old passphrase").env("MPV_HOME", t.path(""));
        Run::of(bash.env("HOME", t.path("")).env("no_proxy", "127.0.0.1")).ok();
        blocks_run += blocks.len();
    }
    assert!(blocks_run >= 20, "{blocks_run}");
}
