//! A second store: `rclone serve s3`, which is also the way to SFTP and other services.

use super::{Store, objects, prefixes, server, vaults};

#[test]
#[ignore = "needs rclone and curl"]
fn objects_mirrors_and_vaults_work_through_rclone() {
    for check in [objects::check_round_trips, prefixes::check_mirror, vaults::check_life] {
        check(&Store::on(server::rclone()));
    }
}
