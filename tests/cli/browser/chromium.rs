//! Headless Chromium, driven by its DevTools protocol over a pipe, so it needs no driver and no port.

use std::io::{BufRead, BufReader, Write};
use std::process::ChildStdout;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::sandbox::{Running, Sandbox};

const COMMAND: &str = "env LC_ALL=C.UTF-8 HOME=$PWD TMPDIR=$PWD chromium --headless --no-sandbox --disable-gpu \
    --disable-dev-shm-usage --user-data-dir=profile --no-proxy-server --disable-background-networking \
    --disable-component-update --disable-sync --disable-quic --no-first-run \
    --autoplay-policy=document-user-activation-required \
    --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
    --mute-audio --remote-debugging-pipe 3<&0 4>&1 > /dev/null 2>&1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Desktop,
    Phone,
}

pub struct Chromium {
    process: Running,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    /// The URL of every request so far.
    requests: Vec<String>,
    /// Browsers are heavy, so the tests take turns.
    _turn: MutexGuard<'static, ()>,
}

impl Chromium {
    /// As for a user, nothing plays by itself until a page of the server has had a click or a key.
    ///
    /// Its profile is the folder `profile`, and it would save files in `Downloads`.
    pub fn start(t: &Sandbox) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut process = t.spawn(COMMAND);
        let replies = BufReader::new(process.0.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: None, calls: 0, requests: Vec::new(), _turn: turn };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Network.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser
    }

    /// Runs a test on a light desktop screen, and again on a dark phone.
    pub fn on_each_screen(&mut self, mut test: impl FnMut(&mut Self, Screen)) {
        for (screen, width, scheme) in
            [(Screen::Desktop, 1280, "light"), (Screen::Phone, 390, "dark")]
        {
            let mobile = screen == Screen::Phone;
            let size = json!({"width": width, "height": 800, "screenWidth": width, "screenHeight": 800, "deviceScaleFactor": 1, "mobile": mobile});
            self.call("Emulation.setDeviceMetricsOverride", size);
            self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": mobile}));
            let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
            self.call("Emulation.setEmulatedMedia", json!({"features": features}));
            test(self, screen);
        }
    }

    /// The pages' own scripts, that is. [`eval`](Self::eval) still works.
    pub fn turn_scripts_off(&mut self) {
        self.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    }

    /// The result of a command, which is null if it failed, as it may while a page is changing.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut command = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| command["sessionId"] = session.clone());
        let pipe = self.process.0.stdin.as_mut().unwrap();
        pipe.write_all(format!("{command}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended, or isn't installed");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if message["method"] == "Network.requestWillBeSent" {
                self.requests.push(message["params"]["request"]["url"].as_str().unwrap().into());
            } else if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    /// The value of some JavaScript, in which `$` and `$$` find elements.
    pub fn eval(&mut self, expression: &str) -> Value {
        let params =
            json!({"expression": expression, "returnByValue": true, "includeCommandLineAPI": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Waits until an expression has a value, on a page that has loaded and fits the screen's width.
    #[track_caller]
    pub fn expect(&mut self, expression: &str, expected: impl Into<Value>) {
        let (expected, start) = (expected.into(), Instant::now());
        loop {
            let found =
                self.eval(&format!("document.readyState == 'complete' ? ({expression}) : null"));
            if found == expected {
                break;
            }
            assert!(start.elapsed().as_secs() < 60, "{expression} is {found}, not {expected}");
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_ne!(
            self.eval("$('header') && document.documentElement.scrollWidth > screen.width"),
            true
        );
    }

    /// Waits until the page shows some words.
    #[track_caller]
    pub fn shows(&mut self, words: &str) {
        let text = "document.body.innerText";
        self.expect(&format!("{text}.includes({}) || {text}", json!(words)), true);
    }

    pub fn open(&mut self, url: &str) {
        self.eval("window.isOld = true");
        self.call("Page.navigate", json!({"url": url}));
        self.expect("!window.isOld", true);
    }

    /// Clicks with the mouse on the first link or button that has these words, or this label.
    #[track_caller]
    pub fn click(&mut self, words: &str) {
        let middle = self.eval(&format!(
            "(() => {{
                const target = $$('a, button, summary').find(it => (it.ariaLabel ?? it.textContent).includes({}));
                target.scrollIntoView({{block: 'nearest'}});
                const {{x, y, width, height}} = target.getBoundingClientRect();
                return [x + width / 2, y + height / 2];
            }})()",
            json!(words)
        ));
        assert!(middle.is_array(), "nothing to click says {words}");
        self.click_at(&middle[0], &middle[1]);
    }

    pub fn click_at(&mut self, x: &Value, y: &Value) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses a character's key, or one with a name such as `ArrowRight`.
    pub fn press(&mut self, key: &str) {
        let (text, code) = match key {
            "Enter" => ("\r", 13),
            "Backspace" => ("", 8),
            " " => (" ", 32),
            _ => (if key.chars().count() == 1 { key } else { "" }, 0),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.press(&character.to_string()));
    }

    pub fn swipe(&mut self, from: u32, to: u32) {
        let at = |x| json!([{"x": x, "y": 400}]);
        for (kind, points) in
            [("touchStart", at(from)), ("touchMove", at(to)), ("touchEnd", json!([]))]
        {
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
    }

    /// The URLs that have been asked for since the last call.
    pub fn take_requests(&mut self) -> Vec<String> {
        self.eval("0");
        std::mem::take(&mut self.requests)
    }
}

impl Drop for Chromium {
    /// Closing the pipe ends it, and all of its helper processes.
    fn drop(&mut self) {
        drop(self.process.0.stdin.take());
        _ = std::io::copy(&mut self.replies, &mut std::io::sink());
    }
}
