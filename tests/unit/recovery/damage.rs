//! Every way to damage a small file, against recovery.

#[path = "../../common/sweeps.rs"]
mod sweeps;

use std::collections::BTreeSet;

use crate::unit_tests::support::*;

/// Checks that recovery loses exactly the segments in `lost`.
fn check(len: usize, file: &[u8], damaged: &[u8], lost: impl IntoIterator<Item = usize>) {
    let plaintext = pattern(len);
    let lost: BTreeSet<usize> = lost.into_iter().collect();
    let (output, report) = recover(&decryptor(file), &[damaged]);
    let kept = (0..=len / S).rev().find(|i| !lost.contains(i)).map_or(0, |i| i + 1);
    let byte = |i: usize| if lost.contains(&(i / S)) { 0 } else { plaintext[i] };
    assert!(output == (0..len.min(kept * S)).map(byte).collect::<Vec<_>>(), "{lost:?} {report:?}");
    assert_eq!(report.truncated, lost.contains(&(len / S)));
    let listed = runs(&report).into_iter().flat_map(|(first, last)| first as usize..=last as usize);
    assert!(listed.filter(|&i| i < kept).eq(lost.iter().copied().filter(|&i| i < kept)));
}
