//! Files that other programs are writing during a backup.

use super::*;

/// Moves money between accounts in transactions, and adds a row for each. A torn copy fails the
/// integrity check, or its accounts don't add up.
const LOAD: &str = r#"
while [ ! -e stop ]; do
    for step in 1 2 3 4 5 6 7 8; do
        echo "BEGIN; UPDATE accounts SET money = money + 1 WHERE id % 50 = 0;
            UPDATE accounts SET money = money - 1 WHERE id % 50 = 25;
            INSERT INTO history VALUES (randomblob(500)); COMMIT;"
    done | sqlite3 -cmd '.timeout 60000' s/app.db
    if [ -e rest ]; then sleep 1; fi
done"#;

const LOG: &str =
    "n=0; while [ ! -e stop ]; do n=$((n + 1)); echo line $n >> s/app.log; sleep 0.002; done";

#[test]
#[ignore = "needs sqlite3"]
fn under_load_a_log_is_whole_and_a_database_is_whole_unless_it_is_called_doubtful() {
    let t = with_vault("");
    t.sh("seq -f 'line %g' -20000 0 > s/app.log; sqlite3 s/app.db '
        CREATE TABLE accounts (id INTEGER PRIMARY KEY, money, notes); CREATE TABLE history (row);
        INSERT INTO accounts SELECT value, 0, randomblob(300) FROM generate_series(1, 1000)'")
        .ok();
    t.sh(BACKUP).ok();
    let mut writers = [LOAD, LOG].map(|script| Running(t.shell(script).spawn().unwrap()));
    let is_whole = |at: &str| {
        let check = "PRAGMA integrity_check; SELECT sum(money) FROM accounts";
        let extract = format!("xtink extract -q -f -k key v s/app.db --at {at} -o out");
        t.sh(&format!("{extract}; sqlite3 out/s/app.db '{check}'")).text() == "ok\n0\n"
    };

    for round in 0..4 {
        if round == 2 {
            t.write("rest", "");
        }
        // The journal comes and goes, so it would be named as missing.
        let backup = t.sh(&format!("{BACKUP} --no-sync --exclude '*-journal'"));
        let report = t.sh("xtink verify --json -k key v --at latest").json();
        let is_doubtful = report["doubtful"] == serde_json::json!(["s/app.db"]);
        assert!(is_doubtful || report["ok"] == true && is_whole("latest"), "{report}");
        assert_eq!(backup.status, i32::from(is_doubtful), "{}", backup.stderr);

        let log = t.sh("xtink extract -k key v s/app.log -o -").ok().stdout;
        assert!(log.len() > 200_000 && t.read("s/app.log").starts_with(&log));
    }

    // A transaction that is under way has its lock, even while it writes nothing.
    t.write("stop", "");
    assert!(writers.iter_mut().all(|writer| writer.wait().code().is_some()));
    let sound = t.sh(&format!("{BACKUP} --json")).ok().json()["number"].to_string();
    t.write(
        "transaction",
        format!(
            "PRAGMA cache_size = 2; BEGIN; UPDATE accounts SET money = money + 1;
.system touch s/app.db; {BACKUP}
ROLLBACK;"
        ),
    );
    t.sh("sqlite3 s/app.db < transaction").says("s/app.db: kept changing");
    assert!(!is_whole("latest"));
    let hint = format!("version {sound} has its last sound copy");
    t.sh("xtink list -k key v").fails(1, "s/app.db: doubtful").says(&hint);
    t.sh("xtink prune -k key v --keep-last 1 --now").ok().says("last sound copy of s/app.db");
    assert!(is_whole(&sound));
}
