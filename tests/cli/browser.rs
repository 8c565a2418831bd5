//! `serve`'s pages in a real browser, at the widths of a desktop and a phone.

pub mod chromium;

use std::fs;

use serde_json::json;

use self::chromium::{Chromium, Screen};
use crate::sandbox::*;
use crate::web::{Mock, Served};

const HEADING: &str = "$('h1').textContent";
const NAMES: &str = "$$('#entries li:not([hidden]) span').map(it => it.textContent).join(' ')";
const SUBTITLE: &str = "[...$('video').textTracks].find(it => it.mode == 'showing').activeCues[0].getCueAsHTML().textContent";
const TROUBLE: &str = "$('#trouble').hidden ? '' : $('#trouble h2').textContent";

/// Runs a script in the folder `plain`, and makes the mirror `show` of it. The script has the
/// functions `film`, `tone` and `photo`, which take ffmpeg's options for the output.
fn mirror(script: &str) -> Sandbox {
    let t = Sandbox::new();
    t.sh(&format!(
        r#"set -e; mkdir plain; cd plain
        film() {{ ffmpeg -v error -f lavfi -i testsrc2=size=160x90:rate=5 -f lavfi -i sine -t 30 -pix_fmt yuv420p "$@"; }}
        tone() {{ ffmpeg -v error -f lavfi -i sine -t 30 "$@"; }}
        photo() {{ ffmpeg -v error -f lavfi -i testsrc2=size=64x48 -frames:v 1 "$@"; }}
        {script}
        cd ..; xtink encrypt -q --no-sync -k key --recursive plain -o show"#
    ))
    .ok();
    t
}

/// Gives a file of the mirror many more names.
fn multiply(t: &Sandbox, name: &str, count: usize) {
    let original = t.path(format!("show/{name}.xtk"));
    for number in 0..count {
        fs::hard_link(&original, t.path(format!("show/{number} {name}.xtk"))).unwrap();
    }
    fs::remove_file(original).unwrap();
}

fn skip_to_the_end(browser: &mut Chromium) {
    browser.expect("$('video, audio').currentTime > 0 && !$('video, audio').paused", true);
    browser.eval("$('video, audio').currentTime = $('video, audio').duration - 0.2");
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn a_video_has_its_subtitles_and_goes_on_to_the_next_episode() {
    let t = mirror(
        r"film e10.mp4; film -t 9 e2.mp4; cp e2.mp4 e11.mp4; echo > ._e3.mp4
        printf '1\r\n00:00:00,000 --> 00:20:00,000\r\n<FONT color=red>Поезд</FONT> ушёл<br>пять минут назад &amp; всё<img src=x>\r\n' |
            iconv -f utf-8 -t cp1251 > e2_ru.srt
        printf '[Events]\nDialogue: 0,0:00:00.00,0:20:00.00,A,,0,0,0,,{\\b1}ten, in ASS\n' > e10.ass
        printf 'WEBVTT\n\n00:00.000 --> 20:00.000\neleven\n' > e11.vtt",
    );
    let served = Served::start(&t, "show");
    Chromium::start(&t).on_each_screen(|browser, _| {
        browser.open(&format!("{}?sort=-size", served.url));
        browser.click("e2.mp4");
        browser.expect(SUBTITLE, "Поезд ушёл\nпять минут назад & всё");
        skip_to_the_end(browser);
        browser.expect(HEADING, "e10.mp4");
        browser.expect(SUBTITLE, "ten, in ASS");
        browser.click("Next");
        browser.expect(SUBTITLE, "eleven");
        browser.expect("$('video').currentTime > 0 && !$('video').paused", true);
        browser.press(" ");
        browser.expect("$('video').paused", true);
        browser.expect(TROUBLE, "");
        browser.eval("history.back()");
        browser.expect(HEADING, "show");
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn a_film_that_may_not_autoplay_gets_no_warning_unless_it_turns_out_silent() {
    let t = mirror("film a.mp4; film -c:a ac3 dolby.mkv");
    let served = Served::start(&t, "show");
    let mut browser = Chromium::start(&t);
    for name in ["a.mp4", "a.mp4", "dolby.mkv"] {
        browser.open(&format!("{}{name}?view", served.url));
        browser.expect("$('video').readyState == 4 && $('video').paused", true);
        // It has decoded some sound or none, as chance has it.
        browser
            .eval("Object.defineProperty($('video'), 'webkitAudioDecodedByteCount', {value: 0})");
        browser.eval("$('video').dispatchEvent(new Event('canplaythrough'))");
        browser.expect(TROUBLE, "");
    }
    browser.press(" ");
    browser.expect(TROUBLE, "This browser can't play this video's sound");
    browser.press("p");
    browser.expect(HEADING, "a.mp4");
    browser.open(&format!("{}a.mp4?view", served.url));
    browser.expect("$('video').readyState", 4);
    browser.click_at(&json!(400), &json!(200));
    browser.expect("$('video').currentTime > 1", true);
    browser.expect(TROUBLE, "");
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn music_plays_through_a_folder_and_past_bad_tracks() {
    let t = mirror(
        "tone 1.mp3; tone 2.wav; tone 3.flac; photo 1.png; cp 1.png 2b.mp3; cp 1.png 2c.ape; cp 1.mp3 2d.mp3",
    );
    t.write("show/2d.mp3.xtk", "junk");
    let served = Served::start(&t, "show");
    Chromium::start(&t).on_each_screen(|browser, _| {
        browser.open(&served.url);
        browser.click("1.mp3");
        for next in ["2.wav", "3.flac"] {
            skip_to_the_end(browser);
            browser.expect("$('.tracks [aria-current=true]').textContent", next);
        }
        browser.shows("2b.mp3, 2c.ape, 2d.mp3");
        browser.click("2b.mp3");
        browser.expect(TROUBLE, "This browser can't play this file");
        browser.press("p");
        browser.expect("document.title", "2.wav");
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn what_the_browser_cannot_play_says_so_and_nothing_is_saved_unasked() {
    let t = mirror(
        "film -c:a ac3 dolby.mkv; film -c:a ac3 dolby.mp4; film -an silent.mp4; film old.avi
        film -c:v mpeg4 xvid.mp4; tone -c:a alac lossless.m4a; photo scan.tiff; cp old.avi false.jpg
        echo 'select 1' | tee README run.sh q.sql",
    );
    let served = Served::start(&t, "show");
    Chromium::start(&t).on_each_screen(|browser, _| {
        for (name, words) in [
            ("dolby.mkv", "can't play this video's sound"),
            ("dolby.mp4", "can't play this video's sound"),
            ("xvid.mp4", "can't show this video's picture"),
            ("lossless.m4a", "can't play this file"),
            ("old.avi", "can't play this kind of file"),
            ("scan.tiff", "can't show this kind of file"),
            ("false.jpg", "can't show this picture"),
        ] {
            browser.open(&served.url);
            browser.click(name);
            browser.shows(words);
            browser.shows(&format!("/show/{name}.xtk"));
            browser.shows("leaves a decrypted copy");
        }
        for name in ["README", "run.sh", "q.sql"] {
            browser.open(&served.url);
            browser.click(name);
            browser.shows("select 1");
        }
        browser.open(&served.url);
        browser.click("silent.mp4");
        browser.expect("$('video').currentTime > 0", true);
        browser.expect(TROUBLE, "");
    });
    assert!(!t.path("Downloads").exists());

    let mut browser = Chromium::start(&t);
    browser.open(&format!("{}old.avi?view", served.url));
    browser.click("Download decrypted");
    wait_until(|| t.path("Downloads/old.avi").exists());
    assert!(t.read("Downloads/old.avi") == t.read("plain/old.avi"));
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn a_grid_fetches_only_the_pictures_near_the_screen_with_scripts_or_without() {
    let t = mirror("photo a.png");
    multiply(&t, "a.png", 2000);
    let served = Served::start(&t, "show");
    let mut browser = Chromium::start(&t);
    let test = |browser: &mut Chromium, _| {
        browser.open(&served.url);
        let mut fetched = Vec::new();
        for (scroll, wanted) in [("0", "/0%20a.png"), ("1e6", "/1999%20a.png")] {
            browser.eval(&format!("scrollTo(0, {scroll})"));
            wait_until(|| {
                fetched.extend(browser.take_requests());
                fetched.iter().any(|url| url.ends_with(wanted))
            });
        }
        browser.expect("$('#entries img').decoding", "async");
        assert!(fetched.len() < 200, "{}", fetched.len());
    };
    browser.on_each_screen(test);
    browser.turn_scripts_off();
    browser.on_each_screen(test);
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn pictures_step_by_keys_and_swipes_even_past_a_bad_one() {
    let t = mirror(
        "photo 1.png; for n in 2 3 10; do cp 1.png $n.png; done; echo > 2.txt; echo > 2.nef",
    );
    t.write("show/3.png.xtk", "junk");
    let served = Served::start(&t, "show");
    Chromium::start(&t).on_each_screen(|browser, screen| {
        browser.open(&served.url);
        browser.click("1.png");
        browser.expect("$('.stage img').naturalWidth", 64);
        for (is_forward, name) in
            [(true, "2.png"), (true, "3.png"), (true, "10.png"), (false, "3.png")]
        {
            match (screen, is_forward) {
                (Screen::Desktop, true) => browser.press("ArrowRight"),
                (Screen::Desktop, false) => browser.press("ArrowLeft"),
                (Screen::Phone, true) => browser.swipe(300, 100),
                (Screen::Phone, false) => browser.swipe(100, 300),
            }
            browser.expect(HEADING, name);
        }
        browser.press("Escape");
        browser.expect("$(':target span').textContent", "3.png");
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn the_way_back_keeps_the_filter_the_order_the_style_and_the_place() {
    let t = mirror(
        "mkdir -p 'May 1/raw' June; photo 'May 1/a1.png'; cd 'May 1'; cp a1.png a2.png; cp a1.png b.png
        echo words > raw/notes; cd ..",
    );
    let served = Served::start(&t, "show");
    let state = "[$('input').value, $('#entries').className, $(':target span').textContent]";
    Chromium::start(&t).on_each_screen(|browser, _| {
        browser.open(&served.url);
        browser.type_text("may");
        browser.click("May 1");
        browser.expect("$('#entries').className", "grid");
        browser.type_text("a");
        browser.click("Show as a list");
        browser.expect("$('#entries').className", "list");
        browser.click("Sort by name");
        browser.expect(NAMES, "raw a2.png a1.png");
        browser.click("a2.png");
        browser.expect(HEADING, "a2.png");
        browser.press("ArrowRight");
        browser.expect(HEADING, "a1.png");
        browser.press("Escape");
        browser.expect(state, json!(["a", "list", "a1.png"]));
        browser.click("raw");
        browser.expect(HEADING, "raw");
        browser.press("Escape");
        browser.expect(state, json!(["a", "list", "raw"]));
        browser.expect(NAMES, "raw a2.png a1.png");
        browser.click("Back to show");
        browser.expect(state, json!(["may", "list", "May 1"]));
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_download_saves_no_zeros_unannounced_and_one_that_fails_says_so() {
    let t = Sandbox::new();
    let plaintext = pattern(1_500_000);
    t.write("a.bin", &plaintext);
    t.sh("xtink encrypt --no-sync -k key a.bin").ok();
    t.edit("a.bin.xtk", |file| file[1_350_000] ^= 1);
    let file = t.read("a.bin.xtk");
    let mock = Mock::start(move |request| request.partial(&file, "1"));
    let mut browser = Chromium::start(&t);
    for (options, cause) in [("", "segment 20"), ("--salvage", "zeros stand in for 65536")] {
        let served = Served::start(&t, &format!("{options} {}/a.bin.xtk", mock.url));
        browser.open(&format!("{}?view", served.url));
        browser.expect("$('#notices').textContent.trim()", "");
        browser.click("Download decrypted");
        browser.shows("The download has failed");
        browser.shows(cause);
        assert!(!t.path("Downloads/a.bin").exists());
        if options == "--salvage" {
            browser.click("Download decrypted");
            wait_until(|| t.path("Downloads/a.bin").exists());
        }
    }
    let mut expected = plaintext;
    expected[20 << 16..21 << 16].fill(0);
    assert!(t.read("Downloads/a.bin") == expected);
}

#[test]
#[ignore = "needs Chromium"]
fn ten_thousand_names_are_filtered_by_typing_and_back_returns_to_the_same_row() {
    let t = mirror("echo words > Café.txt");
    multiply(&t, "Café.txt", 10_000);
    let served = Served::start(&t, "show");
    Chromium::start(&t).on_each_screen(|browser, _| {
        browser.open(&served.url);
        browser.type_text("CAFE 9999");
        browser.expect(NAMES, "9999 Café.txt");
        browser.type_text("9");
        browser.shows("No name here matches");
        (0..4).for_each(|_| browser.press("Backspace"));
        browser.expect("$('#matches').textContent", "3439 of ");

        let row = "document.elementFromPoint(200, 400).closest('li').id";
        browser.eval("scrollTo(0, 100010)");
        browser.expect(&format!("parseInt({row}.slice(4)) > 1000"), true);
        let before = browser.eval(row);
        browser.click_at(&json!(200), &json!(400));
        browser.shows("words");
        browser.eval("history.back()");
        browser.expect(row, before.clone());
        browser.expect("$('input').value", "CAFE 9");

        browser.click_at(&json!(200), &json!(400));
        browser.shows("words");
        browser.press("Escape");
        browser.expect("$(':target').id", before);
        browser.expect("$('input').value", "CAFE 9");
        browser.expect("Math.abs($(':target').getBoundingClientRect().y - 400) < 350", true);
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn browsing_and_playing_work_with_scripts_off() {
    let t = mirror(
        r"mkdir s; cd s; film -t 9 e1.mp4; film e2.mp4; echo > notes; touch -d 2020-01-01 e2.mp4
        printf '1\n00:00:00,000 --> 00:20:00,000\nhello\n' > e1.srt; cd ..",
    );
    let served = Served::start(&t, "show");
    let mut browser = Chromium::start(&t);
    browser.turn_scripts_off();
    browser.on_each_screen(|browser, _| {
        browser.open(&format!("{}s", served.url));
        browser.click("Sort by size");
        browser.expect(NAMES, "e2.mp4 e1.mp4 e1.srt notes");
        browser.eval("$('input').focus()");
        browser.type_text("MP4");
        browser.press("Enter");
        browser.expect(NAMES, "e2.mp4 e1.mp4");
        browser.click("Sort by date");
        browser.expect(NAMES, "e1.mp4 e2.mp4");
        browser.click("e1.mp4");
        browser.expect(SUBTITLE, "hello");
        browser.expect("$('video').currentTime > 0", true);
        browser.click("Next");
        browser.expect(HEADING, "e2.mp4");
        browser.click("Back to s");
        browser.expect(HEADING, "s");
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn damage_late_in_a_film_shows_on_its_page_and_in_the_list() {
    let t = mirror(
        "film -t 4 -s 640x360 -vf noise=alls=90:allf=t -preset ultrafast -qp 20 -movflags +faststart a.mp4; film b.mp4",
    );
    t.edit("show/a.mp4.xtk", |file| file[3 << 19..][..4096].fill(0));
    Chromium::start(&t).on_each_screen(|browser, _| {
        let served = Served::start(&t, "show");
        browser.open(&served.url);
        browser.click("a.mp4");
        browser.shows("This file is damaged");
        browser.expect(TROUBLE, "");
        browser.click("Back to show");
        browser.expect("$$('li:has(strong) span').map(it => it.textContent)", json!(["a.mp4"]));
    });
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn users_files_run_no_script_and_the_browser_keeps_no_plaintext() {
    let t = mirror(
        r#"script='<script>document.title = "ran"</script>'
        echo "<title>still</title>$script marmalade" > '<b onclick="x">.html'
        echo "<svg xmlns='http://www.w3.org/2000/svg'><title>still</title>$script</svg>" > a.svg"#,
    );
    let served = Served::start(&t, "show");
    let mut browser = Chromium::start(&t);
    browser.on_each_screen(|browser, _| {
        browser.open(&served.url);
        browser.click("<b onclick=\"x\">.html");
        browser.shows("</script> marmalade");
        browser.click("Open as a web page");
        browser.expect("document.title", "still");
        browser.open(&format!("{}a.svg", served.url));
        browser.expect("document.title", "still");
    });
    browser.open(&served.url);
    browser.expect("localStorage.length + sessionStorage.length + document.cookie.length", 0);
    let is_own = |url: &String| {
        url.starts_with(&served.url) || url.starts_with("data:") || url.ends_with("/favicon.ico")
    };
    assert_eq!(browser.take_requests().iter().find(|url| !is_own(url)), None);
    drop(browser);
    t.sh("grep -rl marmalade profile .cache").prints("");
}

#[test]
#[ignore = "needs Chromium"]
fn a_vault_switches_between_its_versions() {
    let t = Sandbox::new();
    t.sh("mkdir s; echo Monday > s/diary; echo gone > s/old; xtink backup --init -k key s v").ok();
    t.sh("echo Wednesday > s/diary; rm s/old; xtink backup -k key s v").ok();
    let served = Served::start(&t, "v");
    Chromium::start(&t).on_each_screen(|browser, _| {
        browser.open(&format!("{}s/", served.url));
        browser.type_text("dia");
        browser.click("Version 2, the newest");
        browser.click("Version 1");
        browser.shows("Version 1 of 2");
        browser.expect(NAMES, "diary");
        browser.click("diary");
        browser.shows("Monday");
        browser.click("Version 1 of 2");
        browser.click("Version 2");
        browser.shows("Wednesday");
        browser.press("Escape");
        browser.expect("[$('input').value, $(':target').id]", json!(["dia", "row-diary"]));
        browser.click("Version 2, the newest");
        browser.click("Version 1");
        browser.expect(
            "[$('summary').textContent, $(':target').id]",
            json!(["Version 1 of 2", "row-diary"]),
        );

        browser.open(&format!("{}s/old?view", served.url));
        browser.shows("This version doesn't have it");
        browser.eval("$('.found a').click()");
        browser.shows("gone");
    });
}
