//! The store on PostgreSQL. Each test starts a server of its own, and is skipped if none is installed.

use std::process::Command;

use serde_json::Value;

use crate::support::postgres::{Cluster, PASSWORD, connect, new_database, run_tests_on};
use crate::support::served::{Answer, Served};
use crate::support::{Sandbox, assert_has, eventually, project};

const FAILED: &str = "fatal: the ledger lost its epoch fence\n";
const BUG: &str = r#"{"id": "A-1", "title": "The frobnicator jams", "comments": ["again"]}"#;

#[test]
fn the_tests_of_the_database_pass_here_too() {
    let Some(cluster) = Cluster::start() else { return };
    let names = [
        "history::",
        "bugs::",
        "sync::",
        "filing::",
        "server::",
        "pages::history",
        "ranking::tuning",
        "meaning::",
    ];
    run_tests_on(&cluster.address(), &names);
}

#[test]
fn a_copy_there_and_back_is_whole() {
    let Some(cluster) = Cluster::start() else { return };
    let (sandbox, address) = (Sandbox::on_sqlite(), new_database(&cluster.address()));
    sandbox.copy(&project("examples/nightly"), "runs");
    sandbox.ok(&["scan", "--each", "--record", "runs/101", "runs/103", "runs/104", "runs/105"]);
    sandbox.ok(&["history", "remove", "4"]);
    sandbox.write("bugs.jsonl", BUG).ok(&["bugs", "import", "bugs.jsonl"]);
    let unknown = sandbox.json(&["history", "unknown"]);
    sandbox.ok(&["history", "label", unknown["clusters"][0]["fingerprint"].as_str().unwrap(), "--id=lock"]);

    let source = rusqlite::Connection::open(sandbox.path("db/bugsig.sqlite")).unwrap();
    source.execute_batch("ALTER TABLE totals RENAME TO lost").unwrap();
    assert_has(&sandbox.refused(&["db", "copy", "db", &address]), "totals");
    assert_has(&sandbox.refused(&["db", "copy", &address, "back"]), "holds no database");
    source.execute_batch("ALTER TABLE lost RENAME TO totals").unwrap();

    assert_has(&sandbox.ok(&["db", "copy", "db", &address]), "Copied 3 runs, 1 bug and 1 signature");
    let planned_for = "SELECT reltuples FROM pg_class WHERE relname = 'runs'";
    assert_eq!(connect(&address).query_one(planned_for, &[]).unwrap().get::<_, f32>(0), 3.0);
    sandbox.ok(&["db", "copy", &address, "back"]);
    for question in [
        "history list",
        "history stats",
        "history show 1 --format=json",
        "history search lock",
        "signature show lock",
        "search frobnicator",
        "bugs export",
    ] {
        let ask = |db: &str| sandbox.ok(&question.split(' ').chain(["--db", db]).collect::<Vec<_>>());
        assert_eq!([ask(&address), ask("back")], [ask("db"), ask("db")], "{question}");
    }
    for db in [&address, "back"] {
        assert_has(&sandbox.refused(&["db", "copy", "db", db]), "not empty");
        // The id of the run that was removed is not used again.
        sandbox.ok(&["scan", "runs/105", "--record", "--db", db]);
        assert_eq!(sandbox.json(&["history", "list", "--db", db])["runs"][0]["id"], 5);
    }
}

#[test]
fn two_servers_share_a_database_and_outlive_its_restart() {
    let Some(cluster) = Cluster::start() else { return };
    let address = new_database(&cluster.address());
    let machines = [(); 3].map(|()| Sandbox::with_database(&address));
    let [one, other] = [0, 1].map(|index| Served::start(&machines[index], &[]));
    let report = one.post("/api/v1/scan?record=true", FAILED).json(200);
    let fingerprint = report["failures"][0]["fingerprint"].as_str().unwrap();
    other.post(&format!("/api/v1/failures/{fingerprint}/label"), "").json(200);
    assert_eq!(one.post("/api/v1/scan", FAILED).json(200)["verdict"], "known");

    machines[2].write("bugs.jsonl", BUG).ok(&["bugs", "import", "bugs.jsonl"]);
    for (server, machine) in [&one, &other].into_iter().zip(&machines) {
        assert_eq!(server.get("/api/v1/search?q=frobnicator").json(200)["bugs"][0]["id"], "A-1");
        let mut files = walkdir::WalkDir::new(machine.path("")).into_iter().flatten();
        assert!(files.any(|file| file.file_name() == "bugsig.index"));
    }

    cluster.stop();
    let page = one.get("/runs");
    assert!(page.status == 503 && page.body.contains("is down") && !page.body.contains(PASSWORD));
    let url = format!("http://{}", one.address);
    let job = machines[2].run_with(&["scan", "-", "--record", "--server", &url], FAILED);
    assert_eq!(job.status, 2);
    assert!(job.stdout.contains("KNOWN") && job.stderr.contains("is down"), "{}", job.stderr);
    cluster.start_with("");
    for server in [one, other] {
        assert_eq!(server.get("/api/v1/runs").json(200)["total"], 1);
    }
}

#[test]
fn a_slow_query_blocks_no_other_request() {
    let Some(cluster) = Cluster::start() else { return };
    let address = new_database(&cluster.address());
    let mut sandbox = Sandbox::with_database(&address);
    sandbox.env.push(("BUGSIG_LOCK_TIMEOUT", "5m".into()));
    sandbox.write("log", FAILED).ok(&["scan", "log", "--record"]);
    sandbox.write("bugs.jsonl", BUG).ok(&["bugs", "import", "bugs.jsonl"]);
    let served = Served::start(&sandbox, &[]);

    let mut database = connect(&address);
    database.batch_execute("BEGIN; LOCK run_reports IN ACCESS EXCLUSIVE MODE").unwrap();
    let slow = [(); 4].map(|()| served.open("GET /api/v1/runs/1", &[]));
    let mut waiting = || {
        database.query_one("SELECT count(*) FROM pg_locks WHERE NOT granted", &[]).unwrap().get::<_, i64>(0)
    };
    eventually(|| waiting() == 4);
    assert_eq!(served.get("/api/v1/search?q=frobnicator").json(200)["bugs"][0]["id"], "A-1");
    assert_eq!(served.get("/api/v1/runs").json(200)["total"], 1);
    assert_eq!(waiting(), 4);

    database.batch_execute("ROLLBACK").unwrap();
    for request in slow {
        assert_eq!(Answer::read(request).status, 200);
    }
}

#[test]
fn trouble_is_named_and_costs_neither_the_report_nor_the_password() {
    let Some(cluster) = Cluster::start() else { return };
    let address = new_database(&cluster.address());
    let mut sandbox = Sandbox::with_database(&address);
    sandbox.env.push(("BUGSIG_LOCK_TIMEOUT", "1s".into()));
    sandbox.write("log", FAILED).ok(&["scan", "log", "--record"]);
    let assert_says = |address: &str, words: &str| {
        let output = sandbox.run(&["scan", "log", "--record", "--format=json", "--db", address]);
        assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap()["verdict"], "unknown");
        assert_has(&output.stderr, words);
        assert_has(&output.stderr, "not recorded");
        assert!(output.status == 2 && !output.stderr.contains(PASSWORD), "{}", output.stderr);
    };
    assert_says(&address.replace(PASSWORD, &format!("{PASSWORD}x")), "check the user and the password");
    assert_says(&address.replace(PASSWORD, &format!("x@{PASSWORD}")), "%40");
    assert_says(&address.replace("postgres:", "postgre:"), "postgres://USER");
    assert_says(&format!("{address}x"), "createdb");

    let mut database = connect(&address);
    database.batch_execute("BEGIN; LOCK run_reports IN SHARE MODE").unwrap();
    assert_says(&address, "another process is writing");
    let fill_disk = "ROLLBACK; CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS \
                     $$BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END$$; \
                     CREATE TRIGGER no_room BEFORE INSERT ON totals EXECUTE FUNCTION no_room()";
    database.batch_execute(fill_disk).unwrap();
    assert_says(&address, "check that the disk has room");
    assert_eq!(sandbox.json(&["history", "unknown"])["failures"], 1);
    database.batch_execute("UPDATE bugsig_version SET version = 99").unwrap();
    assert_says(&address, "from a newer bugsig");
    cluster.stop();
    assert_says(&address, "is down");
}

#[test]
fn tls_is_required_and_checked_as_the_address_says() {
    let Some(cluster) = Cluster::start() else { return };
    let (sandbox, address) = (Sandbox::on_sqlite(), new_database(&cluster.address()));
    let list = |options: &str| sandbox.run(&["history", "list", "--db", &format!("{address}?{options}")]);
    assert_has(&list("sslmode=require").stderr, "does not support TLS");

    for name in ["server", "stranger"] {
        let request = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key -out {name}.crt \
             -subj /CN={name} -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        );
        let made = Command::new("openssl").args(request.split(' ')).current_dir(sandbox.path("")).output();
        assert!(made.unwrap().status.success());
    }
    for file in ["server.key", "server.crt"] {
        cluster.write(&format!("data/{file}"), sandbox.read(file));
    }
    cluster.write("data/pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256\n");
    cluster.stop();
    cluster.start_with("ssl = on");
    for options in ["", "sslmode=require", "sslmode=verify-full&sslrootcert=server.crt"] {
        assert_eq!(list(options).stderr, "", "{options}");
    }
    for options in ["sslmode=verify-full", "sslrootcert=stranger.crt", "sslrootcert=missing.crt"] {
        assert_has(&list(options).stderr, "check `sslmode` and `sslrootcert`");
    }
    assert_eq!(list("sslmode=disable").status, 2);
}
