//! The calls for a slice and for a path.

use xtink::Error;

use crate::support::*;

#[test]
fn a_slice_comes_back_whole_or_not_at_all() {
    let file = xtink::encrypt(&locks(), &pattern(200_000)).unwrap();
    assert!(xtink::decrypt(&mut keyring(), &file).unwrap() == pattern(200_000));
    let cut = xtink::decrypt(&mut keyring(), &file[..file.len() - 1]);
    assert!(matches!(cut, Err(Error::DamagedSegment { .. })));
}

#[test]
#[cfg(feature = "fs")]
fn a_path_is_written_by_the_rules_of_the_command() {
    use std::fs;

    use xtink::{Outputs, decrypt_file, encrypt_file};

    let folder = tempfile::tempdir().unwrap();
    let [plain, sealed, back] = ["plain", "sealed", "back"].map(|name| folder.path().join(name));
    fs::write(&plain, pattern(5000)).unwrap();
    encrypt_file(&locks(), &plain, &sealed, &Outputs::new()).unwrap();
    decrypt_file(&mut keyring(), &sealed, &back, &Outputs::new()).unwrap();
    let modified = |path| fs::metadata(path).unwrap().modified().unwrap();
    assert_eq!((fs::read(&back).unwrap(), modified(&back)), (pattern(5000), modified(&plain)));

    let refusal =
        |to, outputs| encrypt_file(&locks(), &plain, to, &outputs).unwrap_err().to_string();
    assert!(refusal(&sealed, Outputs::new()).contains("already exists"));
    assert!(refusal(&plain, Outputs::new().force(true)).contains("same file as an input"));

    fs::write(&sealed, &encrypt(&pattern(5000))[..3000]).unwrap();
    assert!(decrypt_file(&mut keyring(), &sealed, &back, &Outputs::new().force(true)).is_err());
    assert_eq!(fs::read(&back).unwrap(), pattern(5000));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
#[cfg(not(feature = "zstd"))]
fn without_the_zstd_feature_only_padding_works() {
    let (locks, mut keyring) = (locks(), keyring());
    keyring.add_key_file(&std::fs::read(fixture("frozen/v1/secret.key")).unwrap()).unwrap();
    let sample = |name| std::fs::read(fixture("frozen/frames").join(name)).unwrap();
    assert_eq!(xtink::decrypt(&mut keyring, &sample("padded.xtk")).unwrap(), pattern(2500));

    let options = xtink::CreateOptions::new(&locks).compress(Some(Default::default()));
    let read = xtink::decrypt(&mut keyring, &sample("compressed.xtk"));
    for error in [read.unwrap_err(), options.create(Vec::new()).unwrap_err()] {
        assert!(error.to_string().contains("the `zstd` feature"), "{error}");
    }
}
