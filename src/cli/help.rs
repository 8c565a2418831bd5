//! The examples and reference text of `--help` and the man pages.

/// Leads with the examples.
pub const TEMPLATE: &str =
    "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

pub const XTINK: &str = "\
Examples:
  xtink encrypt movie.mp4          # asks for a passphrase, writes movie.mp4.xtk
  xtink decrypt movie.mp4.xtk      # writes movie.mp4
  xtink play movie.mp4.xtk         # opens a player that can seek
  xtink keygen -o backup.key
  tar c docs | xtink encrypt -k backup.key > docs.tar.xtk";

pub const ENCRYPT: &str = "\
Examples:
  xtink encrypt report.pdf         # asks for a passphrase, writes report.pdf.xtk
  xtink encrypt -k backup.key -o vault photos/*.jpg
  xtink encrypt -R team.txt -o docs.tar.xtk --from-command -- tar c docs";

pub const DECRYPT: &str = "\
Examples:
  xtink decrypt report.pdf.xtk     # writes report.pdf
  xtink decrypt -k backup.key < docs.tar.xtk | tar x
  xtink decrypt -k backup.key --offset -1M app.log.xtk | less
  xtink decrypt --header parts/header parts/0000000007.part";

pub const VERIFY: &str = "\
Examples:
  xtink verify movie.mp4.xtk
  xtink verify -k backup.key --json vault/*.xtk";

pub const INSPECT: &str = "\
Examples:
  xtink inspect movie.mp4.xtk
  xtink inspect --save-header movie.header movie.mp4.xtk";

pub const SPLIT: &str = "\
Examples:
  xtink split movie.mp4.xtk -o parts --part-size 100M";

pub const JOIN: &str = "\
Examples:
  xtink join parts -o movie.mp4";

pub const RECOVER: &str = "\
Examples:
  xtink recover damaged.xtk -o movie.mp4       # zeros where segments are lost
  xtink recover copy1.xtk copy2.xtk -o movie.mp4
  xtink recover --header movie.header damaged.xtk -o movie.mp4";

pub const SERVE: &str = "\
Examples:
  xtink serve movie.mp4.xtk        # prints a URL for a browser or a player
  xtink serve -k backup.key --listen 127.0.0.1:8080 videos/*.xtk";

pub const PLAY: &str = "\
Examples:
  xtink play movie.mp4.xtk
  xtink play https://example.com/movie.mp4.xtk
  xtink play --player mpv movie.mp4.xtk -- --fullscreen --start=10:00";

pub const KEYGEN: &str = "\
Examples:
  xtink keygen -o backup.key
  xtink keygen --public -o identity.key 2> recipient.txt";

pub const REKEY: &str = "\
Examples:
  xtink rekey movie.mp4.xtk        # asks for the old passphrase, then a new one
  xtink rekey -k old.key --new-key new.key vault/*.xtk";

pub const COMPLETIONS: &str = "\
Examples:
  xtink completions bash > ~/.local/share/bash-completion/completions/xtink
  xtink completions fish > ~/.config/fish/completions/xtink.fish";

pub const NO_REVOKING: &str = "\
Caveat:
  The new keys replace all of the old ones, so name each that should stay.
  A rekey does not revoke access. Whoever kept the old header, an old
  copy or the file key can still read the file. To lock them out,
  decrypt it and encrypt it again.";

pub const REFERENCE: &str = "\
Environment:
  XTINK_PASSPHRASE  used unless an option names a key or a passphrase file
  XTINK_BACKEND     avx512, avx2, sse2, neon or portable

Exit status:
  0  all of it succeeded
  1  input or output failed, or the operation was refused
  2  wrong usage
  3  wrong or missing passphrase, key or context
  4  damaged, truncated, incomplete, too new, or not an xtink file

Sizes:
  64K, 64KiB and 1M count in 1024s; 1MB is 1,000,000. Case is ignored.";
