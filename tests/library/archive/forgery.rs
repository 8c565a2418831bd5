//! Honest archives that hold one file which was crafted to pass for headers or an index.

use tempfile::TempDir;

use super::damage::{extract_both_ways, with_bad_segments};
use super::support::*;
use super::trees::*;

/// Our archive of `top/config` and `top/upload`. The data of the second starts at byte 2,048.
fn ours(config: &[u8], upload: &[u8]) -> Vec<u8> {
    let scratch = TempDir::new().unwrap();
    put(scratch.path().join("top/config"), config);
    put(scratch.path().join("top/upload"), upload);
    pack(&scratch.path().join("top"))
}

#[test]
fn the_last_file_of_another_tar_cannot_supply_an_index() {
    // Its last file ends in the members and carrier of an archive of ours, each at its own offset.
    let forged = ours(&[0; 4096], b"forged");
    let genuine = Tar::default().file("top/upload", "genuine");
    let tar =
        [genuine.file("crafted", &forged[1536..forged.len() - 1024]).0, vec![0; 1024]].concat();
    assert_eq!(names(&seekable(&tar)), ["top/upload", "crafted"]);
    assert_eq!(contents(&seekable(&tar), "top/upload").unwrap(), b"genuine");
    let run = Run::new(seekable(&tar));
    assert_eq!(run.read("top/upload"), b"genuine");
    assert!(run.failures.is_empty() && run.error.is_none());

    // With the first header gone, nothing tells this tar from one of ours.
    assert!(
        extract_both_ways(&with_bad_segments(&seal(&tar), &[0])).iter().all(Run::has_met_damage)
    );
}

#[test]
fn a_forged_header_after_damage_is_not_written() {
    for name in ["top/config", "top/new"] {
        let stamp = [&b"xtkm"[..], &4096u64.to_le_bytes()].concat();
        let forged = Tar(vec![b'.'; 2048]).with(b'0', name, b"forged", |header| {
            header.as_mut_bytes()[500..].copy_from_slice(&stamp);
        });
        let mut tar = ours(b"genuine", &[forged.0, vec![b'.'; 2048]].concat());
        tar[1536..2048].fill(b'?');
        let without_index = &tar[..tar.len() - 2560];
        let [file, pipe] = both_ways(without_index).map(Run::new);
        for run in [file, pipe, Run::new(piped(&tar))] {
            assert_eq!(run.read("top/config"), b"genuine");
            assert_eq!(leaves(&run.out), ["top/config"]);
            assert_eq!(run.unconfirmed() == ["top/new"], name == "top/new");
        }
    }
}
