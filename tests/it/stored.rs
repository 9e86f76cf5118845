//! What each release stored opens whole. Add a folder for a new release, and never edit an old one.

use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::served::Served;
use crate::support::stand_in::{Reply, Server};
use crate::support::{Sandbox, assert_has, eventually, project};

fn releases() -> impl Iterator<Item = Sandbox> {
    project("tests/fixtures/stored").read_dir().unwrap().map(|release| release_in(&release.unwrap().path()))
}

fn release_in(folder: &Path) -> Sandbox {
    let sandbox = Sandbox::on_sqlite();
    sandbox.copy(folder, ".");
    sandbox
}

fn unpacked(path: &Path) -> Vec<u8> {
    let mut content = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()).read_to_end(&mut content).unwrap();
    content
}

fn unpacked_database(sandbox: &Sandbox) -> rusqlite::Connection {
    sandbox.write("db/bugsig.sqlite", unpacked(&sandbox.path("bugsig.sqlite.gz")));
    rusqlite::Connection::open(sandbox.path("db/bugsig.sqlite")).unwrap()
}

fn stored(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

/// A later release may add fields, and give failures new fingerprints.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            let kept = fields.iter().filter(|(key, _)| *key != "fingerprint");
            kept.for_each(|(key, then)| assert_keeps(&now[key], then))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_keeps(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn signatures_load_and_pass_their_examples() {
    for sandbox in releases() {
        sandbox.ok(&["signature", "check", "signatures.yaml"]);
    }
}

#[test]
fn a_report_is_recorded_whole() {
    for sandbox in releases() {
        sandbox.ok(&["history", "add", "report.json"]);
        let mut report = Served::start(&sandbox, &[]).get("/api/v1/runs/1").json(200);
        report["run"]["source"] = json!("run");
        assert_keeps(&report, &stored(&sandbox, "report.json"));
    }
}

#[test]
fn a_database_keeps_its_bugs_runs_and_syncs() {
    for sandbox in releases() {
        let tracker = Server::start(|_| Reply::json(200, json!([])));
        let connection = unpacked_database(&sandbox);
        connection.execute("UPDATE syncs SET url = ?", [&tracker.url]).unwrap();
        drop(connection);

        let bugs =
            |lines: String| lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        assert_keeps(&bugs(sandbox.ok(&["bugs", "export"])), &bugs(sandbox.read("bugs.jsonl")));
        assert_eq!(sandbox.json(&["search", "frobnicator"])["bugs"][0]["id"], "X-2");
        assert_keeps(&sandbox.json(&["history", "list"]), &stored(&sandbox, "runs.json"));
        let stats = sandbox.json(&["history", "stats", "--job=nightly"]);
        assert_eq!(stats["signatures"][0]["signature"], "pool-drained");
        assert_eq!(sandbox.json(&["history", "unknown"])["clusters"][0]["tests"], json!(["jobs end"]));
        assert_keeps(
            &Served::start(&sandbox, &[]).get("/api/v1/runs/1").json(200),
            &stored(&sandbox, "report.json"),
        );
        sandbox.ok(&["bugs", "sync"]);
        assert!(tracker.requests()[0].parameter("since").unwrap().starts_with("2026-02-01"));
    }
}

/// A trigger stops the upgrade after its tables are made, as a kill would.
#[test]
fn an_upgrade_that_is_cut_short_changes_nothing() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.1"));
    let database = unpacked_database(&sandbox);
    let trigger = "CREATE TRIGGER cut BEFORE UPDATE OF labels ON runs BEGIN SELECT raise(FAIL, 'cut'); END";
    database.execute_batch(trigger).unwrap();
    let state = || {
        let sql =
            "SELECT (SELECT group_concat(sql) FROM sqlite_schema) || group_concat(report) FROM run_reports";
        database.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap()
    };
    let before = state();
    assert_has(&sandbox.refused(&["history", "list"]), "nothing was changed");
    assert_eq!(state(), before);
    database.execute_batch("DROP TRIGGER cut").unwrap();
    assert_keeps(&sandbox.json(&["history", "list"]), &stored(&sandbox, "runs.json"));
}

#[test]
fn a_damaged_report_does_not_stop_an_upgrade() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.1"));
    unpacked_database(&sandbox).execute_batch("UPDATE run_reports SET report = '{' WHERE run = 1").unwrap();
    assert_keeps(&sandbox.json(&["history", "list"]), &stored(&sandbox, "runs.json"));
    assert_eq!(sandbox.json(&["history", "stats"])["signatures"][0]["signature"], "pool-drained");
    assert_has(&sandbox.refused(&["history", "show", "1"]), "damaged");
}

#[test]
fn an_old_database_in_a_read_only_folder_is_read_and_left_as_it_is() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.1"));
    drop(unpacked_database(&sandbox));
    let listed = sandbox.read_only(&["history", "list", "--format=json"]);
    assert_keeps(&serde_json::from_str(&listed).unwrap(), &stored(&sandbox, "runs.json"));
    assert_has(&sandbox.read_only(&["history", "remove", "1"]), "make the folder writable");
}

#[test]
fn an_old_fingerprint_still_opens_its_failure() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.2"));
    drop(unpacked_database(&sandbox));
    let old = &stored(&sandbox, "report.json")["failures"];
    assert_ne!(sandbox.json(&["history", "show", "1"])["failures"][0]["fingerprint"], old[0]["fingerprint"]);
    for (index, failure) in old.as_array().unwrap().iter().enumerate() {
        let new = &sandbox.json(&["history", "show", "1"])["failures"][index]["fingerprint"];
        let shown = sandbox.json(&["history", "show", failure["fingerprint"].as_str().unwrap()]);
        assert_eq!(shown["fingerprint"], *new);
    }
}

#[test]
fn version_3_keeps_its_text_labels_and_totals() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.2"));
    drop(unpacked_database(&sandbox));
    assert_has_all_of_version_3(&sandbox);
}

/// The fixture is a `pg_dump --inserts` of the same runs.
#[cfg(unix)]
#[test]
fn version_3_opens_whole_on_postgres_too() {
    use crate::support::postgres::{Cluster, connect, new_database};

    let Some(cluster) = Cluster::start() else { return };
    let (mut sandbox, address) = (Sandbox::on_sqlite(), new_database(&cluster.address()));
    let dump = unpacked(&project("tests/fixtures/postgres/3.sql.gz"));
    connect(&address).batch_execute(&String::from_utf8(dump).unwrap()).unwrap();
    sandbox.env.push(("BUGSIG_DB", address));
    assert_has_all_of_version_3(&sandbox);
}

fn assert_has_all_of_version_3(sandbox: &Sandbox) {
    assert_keeps(
        &sandbox.json(&["history", "search", "epoch fence"])["hits"],
        &json!([{"run": 2, "line": 2}]),
    );
    let stats = sandbox.json(&["history", "stats", "--since=2026-02-01"]);
    assert_keeps(&stats, &json!({"runs": 3, "passing_runs": 1, "explained": 1}));

    sandbox.write("log", "fatal: ledger shard 9 lost its epoch fence\n");
    let report = sandbox.json(&["scan", "log", "--fact=started=2026-03-01"]);
    assert_keeps(&report, &json!({"labels": ["epoch-fence"], "retry": true}));
    // This fails if fingerprints have changed without a migration.
    assert_eq!(report["failures"][0]["history"]["status"], "flaky");
    assert_eq!(sandbox.json(&["signature", "disable", "disk-full"])["changed"], false);
}

#[test]
fn version_4_keeps_its_projects_flakes_and_labels() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.3"));
    drop(unpacked_database(&sandbox));
    assert_has_all_of_version_3(&sandbox);
    sandbox.write("log", "FAILED tests/test_cart.py::test_total - OSError: the stock service hung up\n");
    let report = sandbox.json(&["scan", "log", "--fact=project=example/shop", "--fact=started=2026-01-12"]);
    assert_keeps(&report, &json!({"labels": ["stock"], "failures": [{"history": {"status": "flaky"}}]}));
}

#[test]
fn version_4_keeps_its_quarantines_and_the_notices_that_wait() {
    let sandbox = release_in(&project("tests/fixtures/stored/0.3"));
    // Without a recent sender, an old notice is dropped.
    let sender = [jiff::Timestamp::now().to_string()];
    unpacked_database(&sandbox).execute("INSERT INTO told VALUES ('sender', ?)", sender).unwrap();
    let quarantine = json!({"signature": "empty-prices", "owner": "@shop/pricing", "until": "2027-01-14"});
    assert_keeps(&sandbox.json(&["history", "quarantines"])["quarantines"], &json!([quarantine]));
    let hook = Server::start(|_| Reply::new(200, "ok"));
    let _served = Served::start(&sandbox, &["--notify", &hook.url]);
    eventually(|| !hook.requests().is_empty());
    assert_has(&hook.requests()[0].body, "the price list is empty");
}
