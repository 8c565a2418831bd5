//! The format's vectors on every back end, and the frozen samples of earlier releases.

use crate::sandbox::*;

#[test]
fn every_file_vector_passes_on_every_back_end() {
    let rows = vector_rows("files.json");
    assert_eq!(rows.len(), std::fs::read_dir(fixture("vectors/files")).unwrap().count());
    for backend in xtink::Backend::available() {
        for row in &rows {
            let sandbox = Sandbox::new();
            let run = |output: &str| {
                let mut command = sandbox.command(XTINK);
                command.env("XTINK_BACKEND", backend.name()).args(["decrypt", "-o", output]);
                command.arg(fixture("vectors/files").join(row["file"].as_str().unwrap()));
                command.args(row["context"].as_str().map(|context| format!("--context={context}")));
                match row["passphrase"].as_str() {
                    Some(passphrase) => Run::of(command.env("XTINK_PASSPHRASE", passphrase)),
                    None => Run::of(command.args(["-k", "key"])),
                }
            };
            let (status, released) = match row["outcome"].as_str().unwrap() {
                "ok" => (0, row["length"].as_u64()),
                "over-limit" => (1, Some(0)),
                "wrong-key" => (3, Some(0)),
                _ => (4, row["authentic"].as_u64()),
            };
            run("-").fails(status, "").prints(pattern(released.unwrap() as usize));
            if status != 0 {
                run("out").fails(status, row["file"].as_str().unwrap());
                assert_eq!(sandbox.listing(), "key");
            }
        }
    }
}

#[test]
fn frozen_samples_still_open() {
    for arguments in [
        "decrypt -k secret.key key.xtk",
        "decrypt --passphrase-file passphrase.txt passphrase.xtk",
        "decrypt -k secret.key --context frozen context.xtk",
        "decrypt -k classic.key classic.xtk",
        "decrypt -k post-quantum.key post-quantum.xtk",
        "decrypt -k secret.key rekeyed.xtk",
        "recover --passphrase-file passphrase.txt --header passphrase.header rekeyed.xtk",
        "join -k secret.key parts",
    ] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.shell(&format!("xtink {arguments} -o -"));
        Run::of(command.current_dir(fixture("frozen/v1"))).ok().prints(pattern(2500));
    }
}
