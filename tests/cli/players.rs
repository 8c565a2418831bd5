//! Video, with the real ffmpeg, mpv and nginx.

use std::net::{TcpListener, TcpStream};

use crate::sandbox::*;
use crate::web::Served;

/// Makes and encrypts a minute of video, about 30 MB. An mp4 gets its index at the end.
fn video(t: &Sandbox, name: &str) {
    t.sh(&format!(
        "ffmpeg -v error -f lavfi -i testsrc2=size=320x240:rate=25:duration=60 -vf noise=alls=30:allf=t \
         -c:v mpeg4 -b:v 4M -g 12 {name} && xtink encrypt --no-sync -k key {name}"
    ))
    .ok();
}

/// The checksums of ten decoded frames. ffmpeg exits with 0 whatever happens, so they are counted.
fn frames(t: &Sandbox, input: &str, second: u32) -> Vec<String> {
    let run = t.sh(&format!("no_proxy=127.0.0.1 ffmpeg -v error -ss {second} -i '{input}' -frames:v 10 -f framemd5 -")).ok();
    let frames: Vec<_> =
        run.text().lines().filter(|line| !line.starts_with('#')).map(Into::into).collect();
    assert_eq!(frames.len(), 10, "{}", run.stderr);
    frames
}

/// Serves the sandbox, with `options` on the `listen` line and `more` after it.
pub fn nginx(t: &Sandbox, options: &str, more: &str) -> (Running, u16) {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let temp = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path tmp;"));
    t.write(
        "nginx.conf",
        format!(
            "daemon off; master_process off; pid pid; error_log stderr; events {{}}
             http {{ {} log_format sent $body_bytes_sent; access_log sent.log sent;
                     server {{ listen {address} {options}; root .; {more} }} }}",
            temp.join(" ")
        ),
    );
    let child = t.spawn("env PATH=$PATH:/usr/sbin nginx -e stderr -p $PWD -c nginx.conf");
    wait_until(|| TcpStream::connect(address).is_ok());
    (child, address.port())
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_decodes_the_same_frames_through_serve() {
    let t = Sandbox::new();
    for name in ["v.mp4", "v.mkv"] {
        video(&t, name);
        let served = Served::start(&t, &format!("{name}.xtk"));
        for second in [55, 0, 31, 7] {
            assert_eq!(
                frames(&t, &served.url, second),
                frames(&t, name, second),
                "{name} at {second}"
            );
        }
    }
    let mp4 = t.read("v.mp4");
    assert!(mp4[mp4.len() - 100_000..].windows(4).any(|window| window == b"moov"));
}

#[test]
#[ignore = "needs ffmpeg and mpv"]
fn play_drives_mpv_to_a_position_and_reports_damage() {
    let t = Sandbox::new();
    video(&t, "v.mp4");
    let options = "--no-config --really-quiet --ao=null --vo=image --vo-image-format=png --start=42 --frames=1";
    t.sh(&format!("mpv {options} --vo-image-outdir=direct v.mp4")).ok();
    t.sh(&format!("xtink play -k key v.mp4.xtk -- {options} --vo-image-outdir=played")).ok();
    assert!(t.read("played/00000001.png") == t.read("direct/00000001.png"));

    t.edit("v.mp4.xtk", |file| file[H] ^= 1);
    t.sh(&format!("xtink play -k key v.mp4.xtk -- {options}")).fails(4, "segment 0");
}

#[test]
#[ignore = "needs ffmpeg and nginx"]
fn a_seek_in_a_file_that_nginx_serves_fetches_a_small_part() {
    let t = Sandbox::new();
    video(&t, "v.mp4");
    // Ten minutes, so that the socket buffers which a player fills are small beside the file.
    t.sh("ffmpeg -v error -stream_loop 9 -i v.mp4 -c copy long.mp4 && xtink encrypt --no-sync -k key long.mp4").ok();
    let (_nginx, port) = nginx(&t, "", "");
    let served = Served::start(&t, &format!("http://127.0.0.1:{port}/long.mp4.xtk"));
    assert_eq!(frames(&t, &served.url, 400), frames(&t, "long.mp4", 400));

    // nginx logs a reply when it ends, and it serves in order: after one more, all are logged.
    drop(served);
    t.sh(&format!("xtink inspect http://127.0.0.1:{port}/long.mp4.xtk")).ok();
    let log = String::from_utf8(t.read("sent.log")).unwrap();
    let sent: u64 = log.lines().map(|line| line.parse::<u64>().unwrap()).sum();
    let size = std::fs::metadata(t.path("long.mp4.xtk")).unwrap().len();
    println!("nginx sent {sent} of {size} bytes");
    assert!(sent > 100_000 && sent < size / 8, "{sent} of {size}");
}

#[test]
#[ignore = "needs nginx and openssl"]
fn https_works_with_a_trusted_certificate_and_no_other() {
    let t = Sandbox::with_file();
    let request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    t.sh(&format!(
        "{request} -subj /CN=ca -keyout ca.key -out ca.pem && {request} -subj /CN=other -keyout o.key -out other.pem && \
         {request} -subj /CN=server -keyout tls.key -out tls.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    ))
    .ok();
    let (_nginx, port) = nginx(&t, "ssl", "ssl_certificate tls.pem; ssl_certificate_key tls.key;");
    let decrypt = format!("xtink decrypt -k key -o - https://127.0.0.1:{port}/a.xtk");
    t.sh(&format!("SSL_CERT_FILE=ca.pem {decrypt}")).ok().prints(pattern(LEN));
    t.sh(&format!("SSL_CERT_FILE=other.pem {decrypt}")).fails(1, "certificate");
}
