//! Real stores on loopback. Each is slow to start, so all the tests share one, until they end.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use crate::sandbox::wait_until;

pub const BUCKET: &str = "bucket";
pub const KEY_ID: &str = "xtinktest";
pub const SECRET: &str = "not-a-real-secret";

/// The variables for the store at an address, as arguments for `export` or `env`.
pub fn variables(address: &str) -> String {
    format!(
        "AWS_ENDPOINT_URL=http://{address} AWS_ACCESS_KEY_ID={KEY_ID} \
         AWS_SECRET_ACCESS_KEY={SECRET} AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true \
         RCLONE_CONFIG=/dev/null no_proxy=127.0.0.1"
    )
}

/// Its address.
pub fn seaweedfs() -> &'static str {
    static SERVER: OnceLock<(String, Child)> = OnceLock::new();
    let start = || {
        let ports: [u16; 8] = free_ports();
        let mut options = String::new();
        for (service, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            options += &format!(" -{service}.port={} -{service}.port.grpc={}", ports[0], ports[1]);
        }
        // It always makes these sockets there.
        let sockets = ports.map(|port| format!("/tmp/seaweedfs-*-{port}.sock")).join(" ");
        let identity = serde_json::json!({
            "name": "test",
            "credentials": [{ "accessKey": KEY_ID, "secretKey": SECRET }],
            "actions": ["Admin", "Read", "Write", "List"],
        });
        let script = format!(
            r#"echo '{{"identities": [{identity}]}}' > s3.json
            weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
                -master.peers=none -master.volumeSizeLimitMB=1024 -volume.max=40 \
                -s3 -s3.config=s3.json -s3.port.iceberg=0 {options}"#
        );
        start("weed", &script, &sockets, ports[0])
    };
    &SERVER.get_or_init(start).0
}

/// Its address.
pub fn rclone() -> &'static str {
    static SERVER: OnceLock<(String, Child)> = OnceLock::new();
    let start = || {
        let [port] = free_ports();
        let script =
            format!("rclone serve s3 --addr 127.0.0.1:{port} --auth-key {KEY_ID},{SECRET} .");
        start("rclone", &script, "", port)
    };
    &SERVER.get_or_init(start).0
}

fn free_ports<const N: usize>() -> [u16; N] {
    let listeners = [(); N].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    listeners.map(|listener| listener.local_addr().unwrap().port())
}

/// Runs a script that ends in a server, in a new folder, and makes the bucket. When this process
/// ends, the shell's stdin closes, and it stops the server and removes the folder and the `litter`.
fn start(program: &str, script: &str, litter: &str, port: u16) -> (String, Child) {
    let is_installed = Command::new(program).arg("version").output().is_ok();
    assert!(is_installed, "{program} is not on the PATH");
    let script = format!(
        r#"folder=$(mktemp -d) && cd "$folder" || exit
        export HOME="$folder"; trap '' INT TERM HUP
        {script} < /dev/null &
        read -r _; kill -9 $!; wait; rm -rf "$folder" {litter}"#
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();

    let address = format!("127.0.0.1:{port}");
    wait_until(|| request(&address, "PUT", BUCKET).is_some());
    wait_until(|| request(&address, "PUT -d ready", &format!("{BUCKET}/ready")).is_some());
    (address, shell.unwrap())
}

/// Sends a signed request with curl, and returns the reply's body unless that is an error. More of
/// curl's options may follow the `method`.
pub fn request(address: &str, method: &str, target: &str) -> Option<String> {
    let mut curl = Command::new("curl");
    curl.args(["-qsf", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3"]);
    curl.args(["-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
    curl.args(["-u", &format!("{KEY_ID}:{SECRET}"), "-X"]).args(method.split(' '));
    let output = curl.arg(format!("http://{address}/{target}")).output().unwrap();
    if output.status.success() { String::from_utf8(output.stdout).ok() } else { None }
}
