#![no_main]

#[path = "../../../src/serve/text.rs"]
mod text;
#[path = "../../../src/serve/webvtt.rs"]
mod webvtt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text::decode(bytes) else { return };
    // The frames save the fuzzer from having to find a first cue.
    for frame in ["", "0:01 --> 0:02\n", "[Events]\nDialogue: 0,0:01,0:02,,,,,,,"] {
        let text = format!("{frame}{text}");
        let Some(converted) = webvtt::convert(&text).filter(|it| *it != text) else { continue };
        for cue in converted.split("\n\n").skip(1) {
            let (times, words) = cue.split_once('\n').unwrap();
            assert!(times.contains(" --> ") && !words.contains("-->"));
            for tag in words.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
                assert!(["b", "/b", "i", "/i", "u", "/u"].contains(&tag));
            }
        }
    }
});
