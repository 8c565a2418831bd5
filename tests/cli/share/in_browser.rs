//! Pages and sites in Chromium, from a disk and from nginx.

use std::fs;

use serde_json::json;

use crate::browser::chromium::{Chromium, Screen};
use crate::players::nginx;
use crate::sandbox::*;

const HEADING: &str = "$('h1').textContent";
const NAMES: &str = "$$('#entries span').map(it => it.textContent).join(' ')";
const SUBTITLE: &str = "$('video').textTracks[0].activeCues[0].text";
const IS_PLAYING: &str = "$('video, audio').currentTime > 0";

/// It would change the title, if it ran as a document.
const DRAWING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><script>top.document.title = "stolen"</script></svg>"#;

/// A name that is markup, and that a header must escape.
const ODD_NAME: &str = "<img src=x> l'été (1).bin";

/// A minute of video in 10 MB, which is several of a player's requests, and is saved as a stream.
const FILM: &str = "ffmpeg -v error -f lavfi -i testsrc2=size=160x90:rate=5 -f lavfi -i sine -t 60 \
    -pix_fmt yuv420p -g 5 -b:v 1300k -minrate 1300k -maxrate 1300k -bufsize 300k -x264-params nal-hrd=cbr";

const TYPES: &str = "types { text/html html; text/javascript js; }";

fn start(t: &Sandbox) -> Chromium {
    let mut browser = Chromium::start(t);
    let downloads = json!({"behavior": "allow", "downloadPath": t.path("Downloads")});
    browser.call("Browser.setDownloadBehavior", downloads);
    browser
}

/// Waits for a download, compares it with a file, and removes it.
#[track_caller]
fn assert_saved(t: &Sandbox, name: &str, original: &str) {
    let path = t.path("Downloads").join(name);
    wait_until(|| path.metadata().is_ok_and(|file| file.len() > 0));
    assert!(fs::read(&path).unwrap() == t.read(original), "{name}");
    fs::remove_file(path).unwrap();
}

fn stop_the_worker(browser: &mut Chromium) {
    browser.call("ServiceWorker.enable", json!({}));
    browser.call("ServiceWorker.stopAllWorkers", json!({}));
}

fn reload(browser: &mut Chromium, skips_the_worker: bool) {
    browser.eval("window.isOld = true");
    browser.call("Page.reload", json!({"ignoreCache": skips_the_worker}));
    browser.expect("!window.isOld", true);
}

/// Goes to a link that may differ from the last only in its fragment.
fn visit(browser: &mut Chromium, url: &str) {
    browser.open("about:blank");
    browser.open(url);
}

fn unlock(browser: &mut Chromium, typed: &str) {
    browser.expect("document.activeElement.localName", "input");
    browser.eval(&format!("$('input').value = {}", json!(typed)));
    browser.press("Enter");
}

#[track_caller]
fn assert_nothing_strays(browser: &mut Chromium, origin: &str) {
    for url in browser.take_requests() {
        let is_local = ["blob:", "data:", "about:", origin].iter().any(|own| url.starts_with(own));
        assert!(is_local, "{url}");
    }
    browser.eval(
        "Promise.all([indexedDB.databases(), caches.keys(), Object.keys(localStorage), Object.keys(sessionStorage)])
            .then(found => window.stored = found.flat().length + document.cookie.length)",
    );
    browser.expect("window.stored", 0);
}

#[test]
#[ignore = "needs Chromium and nginx"]
fn a_page_asks_for_its_passphrase_and_shows_and_saves_its_file() {
    let t = Sandbox::new();
    t.write("l'été.txt", b"Un caf\xe9, s'il vous pla\xeet.\r\n<b>as text</b>");
    let words = t.sh("xtink share l*.txt -o page.html").ok().text().trim().to_owned();
    let (_nginx, port) = nginx(&t, "", TYPES);
    let mut browser = start(&t);
    browser.on_each_screen(|browser, screen| {
        let (url, typed) = match screen {
            Screen::Desktop => (format!("file://{}", t.path("page.html").display()), words.clone()),
            Screen::Phone => {
                let typed = format!(" {}.", words.to_uppercase().replace('-', ", "));
                (format!("http://127.0.0.1:{port}/page.html"), typed)
            }
        };
        browser.open(&url);
        unlock(browser, "lemon elefant");
        browser.shows("“elefant” is not one of its words");
        reload(browser, false);
        unlock(browser, &typed);
        browser.expect("$('pre').textContent", "Un café, s'il vous plaît.\n<b>as text</b>");
        browser.expect(HEADING, "l'été.txt");
        browser.click("Save");
        assert_saved(&t, "l'été.txt", "l'été.txt");
        assert_nothing_strays(browser, &url);
    });

    let url = |name| format!("file://{}", t.path(name).display());
    browser.open(&url("page.html"));
    browser.eval("new MutationObserver(([change]) => window.wasBusy ||= !change.target.hidden).observe($('#busy'), {attributes: true})");
    unlock(&mut browser, "lemon tiger motor opera unit salad xray");
    browser.shows("That is not the passphrase");
    browser.expect("window.wasBusy && $('#busy').hidden", true);

    let page = String::from_utf8(t.read("page.html")).unwrap();
    let end = page.find("-----END").unwrap();
    t.write("cut.html", &page[..end]);
    browser.open(&url("cut.html"));
    browser.shows("the file is incomplete");
    // A mail program has changed the line ends, which is harmless, and has lost a few symbols.
    let damaged = format!("{}{}", &page[..end - 30], &page[end - 22..]);
    t.write("damaged.html", damaged.replace('\n', "\r\n"));
    browser.open(&url("damaged.html"));
    unlock(&mut browser, &words);
    browser.shows("This file is damaged");
}

/// Makes the site `www` of the folder `show`, and gives its link.
fn site(t: &Sandbox) -> String {
    t.sh(&format!(
        r"set -e; mkdir -p show/more; cd show; {FILM} e2.mp4
        ffmpeg -v error -i e2.mp4 -t 30 -c copy -an -fs 400k e10.mp4
        ffmpeg -v error -i e2.mp4 -frames:v 1 more/a.png; ffmpeg -v error -i e2.mp4 -t 9 more/tune.mp3
        printf '1\n00:00:00,000 --> 00:00:30,000\nearly\n\n2\n00:00:30,000 --> 00:02:00,000\nlate\n' > e2.srt"
    ))
    .ok();
    t.write("show/more/b.svg", DRAWING);
    t.write("show/more/c.html", DRAWING);
    t.write(format!("show/more/{ODD_NAME}"), pattern(70_000));
    t.sh("xtink share --no-sync show --site www").ok().text().trim().into()
}

#[test]
#[ignore = "needs Chromium, ffmpeg and nginx"]
fn a_site_lists_plays_seeks_shows_and_saves() {
    let t = Sandbox::new();
    let link = site(&t);
    let (_nginx, port) = nginx(&t, "", TYPES);
    let origin = format!("http://127.0.0.1:{port}/www/");
    start(&t).on_each_screen(|browser, screen| {
        t.write("sent.log", "");
        visit(browser, &format!("{origin}{link}"));
        browser.expect(NAMES, "more e2.mp4 e2.srt e10.mp4");
        let log = String::from_utf8(t.read("sent.log")).unwrap();
        assert!(log.lines().map(|line| line.parse::<u64>().unwrap()).sum::<u64>() < 500_000);

        browser.click("e2.mp4");
        browser.expect(SUBTITLE, "early");
        reload(browser, screen == Screen::Phone);
        browser.expect("$('video').src.includes('/decrypted/') && $('video').readyState > 1", true);
        stop_the_worker(browser);
        browser.eval("$('video').currentTime = 50");
        browser.expect(SUBTITLE, "late");
        browser.expect("!$('video').seeking && $('video').readyState > 1", true);
        stop_the_worker(browser);
        browser.click("Save");
        assert_saved(&t, "e2.mp4", "show/e2.mp4");
        browser.expect("$('.saving') == null", true);
        browser.eval("$('video').currentTime = 59.8; $('video').play()");
        browser.expect(HEADING, "e10.mp4");

        browser.eval("history.back()");
        browser.expect(HEADING, "show");
        browser.click("more");
        browser.expect(NAMES, format!("{ODD_NAME} a.png b.svg c.html tune.mp3"));
        browser.click("a.png");
        browser.expect("$('img').naturalWidth", 160);
        browser.press("ArrowRight");
        browser.expect("$('img').naturalWidth == 40 && $('img').src.startsWith('data:')", true);
        browser.click("Back to the folder");
        browser.expect(HEADING, "more");
        browser.click("c.html");
        browser.expect("$('pre').textContent", DRAWING);
        browser.click("Previous");
        browser.shows("Your file is ready");
        browser.click("Save");
        assert_saved(&t, "_img src=x_ l'été (1).bin", &format!("show/more/{ODD_NAME}"));
        browser.click("Back to the folder");
        browser.expect(HEADING, "more");
        browser.click("tune.mp3");
        browser.expect(IS_PLAYING, true);
        browser.expect("document.title", "Shared files");
        assert_nothing_strays(browser, &origin);
    });
}

#[test]
#[ignore = "needs Chromium, ffmpeg and nginx"]
fn a_site_says_what_is_wrong_and_goes_on_where_it_can() {
    let t = Sandbox::new();
    let link = site(&t);
    t.sh("for copy in whole bare cut flipped gone; do cp -r www $copy; done
        rm bare/worker.js gone/files.tar.xtk; truncate -s 9000000 cut/files.tar.xtk")
        .ok();
    t.edit("flipped/files.tar.xtk", |file| file[5_000_000] ^= 1);
    let (_nginx, port) = nginx(&t, "", &format!("{TYPES} location /whole/ {{ max_ranges 0; }}"));
    let url = |copy: &str, link: &str| format!("http://127.0.0.1:{port}/{copy}/{link}");
    let browser = &mut start(&t);

    let other_key = t.sh("grep XTINK-KEY key").ok();
    for (url, message) in [
        (url("www", "index.html"), "This link is incomplete"),
        (url("www", &link[..link.len() - 1]), "This link is incomplete"),
        (url("www", &format!("#{}", other_key.text().trim())), "This link doesn't open"),
        (url("gone", &link), "files.tar.xtk gave error 404"),
        (format!("file://{}/{link}", t.path("www").display()), "must be on a website"),
    ] {
        visit(browser, &url);
        browser.shows(message);
    }

    for (copy, message) in [("whole", "can't send part of a file"), ("bare", "can't stream")] {
        visit(browser, &url(copy, &link));
        browser.expect(HEADING, "show");
        browser.click("e2.mp4");
        browser.shows(message);
        browser.expect(IS_PLAYING, true);
        browser.click("Save");
        assert_saved(&t, "e2.mp4", "show/e2.mp4");
    }

    for copy in ["cut", "flipped"] {
        visit(browser, &url(copy, &link));
        browser.expect(HEADING, "show");
        browser.click("e2.mp4");
        browser.expect("$('video') != null", true);
        browser.click("Save");
        browser.shows("This file is damaged or incomplete");
        browser.expect("$('.saving') == null", true);
    }
    // A whole file that follows them shows that those downloads have had their time.
    visit(browser, &url("www", &link));
    browser.expect(HEADING, "show");
    browser.click("e10.mp4");
    browser.expect(IS_PLAYING, true);
    browser.click("Save");
    assert_saved(&t, "e10.mp4", "show/e10.mp4");
    assert!(!t.path("Downloads/e2.mp4").exists());
}
