//! bugsig beside programs that others wrote. `.ci/run` installs them, and runs `cargo test peers:: -- --ignored`.

use std::io::Write;
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::support::postgres::{Cluster, PASSWORD, free_port, new_database, run_tests_on};
use crate::support::served::Served;
use crate::support::{Sandbox, assert_has, eventually, project};

struct PgBouncer {
    process: Child,
    address: String,
}

impl PgBouncer {
    fn start(cluster: &Cluster, mode: &str) -> Self {
        let port = free_port();
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\npool_mode = {mode}\n\
             server_idle_timeout = 5\n",
            cluster.port
        );
        cluster.write("pgbouncer.ini", settings);
        cluster.write("users", format!("\"bugsig\" \"{PASSWORD}\"\n"));
        let process = cluster
            .command("/usr/sbin/pgbouncer")
            .arg("pgbouncer.ini")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let bouncer = Self { process, address: format!("postgres://bugsig:{PASSWORD}@127.0.0.1:{port}") };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        bouncer
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
#[ignore = "needs PgBouncer"]
fn the_history_works_through_pgbouncer_in_session_mode() {
    let cluster = Cluster::start().unwrap();
    let bouncer = PgBouncer::start(&cluster, "session");
    run_tests_on(
        &bouncer.address,
        &["history::recording", "history::labelling", "history::shared", "filing::"],
    );
}

#[test]
#[ignore = "needs PgBouncer"]
fn transaction_mode_is_named() {
    let cluster = Cluster::start().unwrap();
    let bouncer = PgBouncer::start(&cluster, "transaction");
    let sandbox = Sandbox::with_database(&new_database(&bouncer.address));
    // The first client has the pooler's one connection to itself.
    sandbox.write("log", "fatal: the ledger is locked\n").run(&["scan", "log", "--record"]);
    assert_has(&sandbox.refused(&["history", "list"]), "set its `pool_mode` to `session`");
}

/// As PostgreSQL's manual makes them, and as the web would.
const CERTIFICATES: &str = "
    key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
    for name in root stranger; do openssl req -x509 $key -keyout $name.key -out $name.crt -subj /CN=$name; done
    openssl req -x509 $key -keyout own.key -out own.crt -subj /CN=localhost
    issue() {
        openssl req -new $4 -keyout $1.key -subj /CN=$2 | openssl x509 -req -CA root.crt -CAkey root.key -out $1.crt $3
    }
    echo subjectAltName=IP:127.0.0.1 >names
    issue old localhost '' '-newkey rsa:2048 -nodes'
    issue web localhost '-extfile names' \"$key\"
    echo extendedKeyUsage=clientAuth >uses
    issue misused localhost '-extfile uses' \"$key\"
    issue expired localhost '-days -1' \"$key\"
    issue client bugsig '' \"$key\"
    chmod 600 *.key";

#[test]
#[ignore = "needs psql"]
fn tls_is_accepted_and_refused_as_by_psql() {
    let cluster = Cluster::start().unwrap();
    let sandbox = Sandbox::on_sqlite();
    let address = new_database(&cluster.address());
    assert!(sandbox.program("sh").args(["-ec", CERTIFICATES]).output().unwrap().status.success());
    let agree = |server: &str, host: &str, options: &str, variables: &[(&str, &str)]| {
        let address = format!("{}?{options}", address.replace("127.0.0.1", host));
        let run = |mut program: Command| program.envs(variables.iter().copied()).output().unwrap();
        let mut psql = sandbox.program("psql");
        psql.args([&address, "--no-password", "--command=SELECT 1"]);
        let mut own = sandbox.program(env!("CARGO_BIN_EXE_bugsig"));
        own.args(["history", "list", "--db", &address]);
        let [theirs, ours] = [psql, own].map(run);
        let message = String::from_utf8_lossy(&ours.stderr);
        assert_eq!(
            ours.status.success(),
            theirs.status.success(),
            "{server} {host} {options} {variables:?}: {message}"
        );
        assert!(ours.status.success() || message.contains("`sslmode`"), "{message}");
        ours.status.success()
    };
    let serve = |name: &str, login: &str, settings: &str| {
        for end in ["key", "crt"] {
            cluster.write(&format!("data/server.{end}"), sandbox.read(&format!("{name}.{end}")));
        }
        cluster.write("data/root.crt", sandbox.read("root.crt"));
        cluster.write("data/pg_hba.conf", format!("hostssl all all 127.0.0.1/32 {login}\n"));
        cluster.stop();
        cluster.start_with(&format!("ssl = on\n{settings}"));
    };

    let mut accepted = 0;
    for (server, version) in [("own", 3), ("old", 3), ("old", 2), ("web", 3), ("expired", 3), ("misused", 3)]
    {
        serve(server, "scram-sha-256", &format!("ssl_max_protocol_version = 'TLSv1.{version}'"));
        for mode in ["disable", "prefer", "require", "verify-ca", "verify-full"] {
            accepted += u32::from(agree(server, "127.0.0.1", "", &[("PGSSLMODE", mode)]));
        }
        for mode in ["require", "verify-ca", "verify-full"] {
            for root in ["root.crt", "own.crt", "stranger.crt"] {
                agree(server, "127.0.0.1", &format!("sslmode={mode}&sslrootcert={root}"), &[]);
                agree(server, "localhost", "", &[("PGSSLMODE", mode), ("PGSSLROOTCERT", root)]);
            }
        }
    }
    assert_eq!(accepted, 12);
    serve("web", "cert", "ssl_ca_file = 'root.crt'");
    assert!(agree("web", "127.0.0.1", "sslcert=client.crt&sslkey=client.key", &[]));
    assert!(!agree("web", "127.0.0.1", "sslmode=require", &[]));
}

#[test]
#[ignore = "needs promtool"]
fn promtool_accepts_the_metrics() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &[]);
    served.post("/api/v1/scan", "fatal: the ledger is locked\n").json(200);
    let metrics = served.get("/metrics").body;
    assert_has(&metrics, "bugsig_scans_total");
    let mut promtool = Command::new("promtool");
    let mut promtool =
        promtool.args(["check", "metrics"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    promtool.stdin.take().unwrap().write_all(metrics.as_bytes()).unwrap();
    let output = promtool.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A real suite. `BUG` says what is wrong besides its flake: `typo` in the flaky test, or a failure of `another`.
struct Suite {
    files: &'static [(&'static str, &'static str)],
    command: &'static str,
    /// The same with the option that stops it at the first failure.
    stopping: &'static str,
    /// One that adds a threshold for coverage, or a crash.
    failing_later: &'static str,
}

const PYTEST: Suite = Suite {
    files: &[(
        "test_shop.py",
        "import os\n\ndef test_price():\n    if os.environ['BUG'] == 'typo':\n        prise()\n    \
         raise TimeoutError('the price service did not answer')\n\n\
         def test_total():\n    assert os.environ['BUG'] != 'another'\n",
    )],
    command: "pytest --junitxml=results.xml",
    stopping: "pytest -x --junitxml=results.xml",
    failing_later: "pytest --cov=. --cov-fail-under=99",
};

const JEST: Suite = Suite {
    files: &[
        ("package.json", "{}"),
        (
            "price.js",
            "exports.get = () => { throw new Error('the price service did not answer'); };\nexports.unused = () => 1;\n",
        ),
        (
            "price.test.js",
            "test('price', () => {\n  if (process.env.BUG === 'typo') prise();\n  require('./price').get();\n});\n",
        ),
        ("total.test.js", "test('total', () => expect(process.env.BUG).not.toBe('another'));\n"),
    ],
    command: "jest --runInBand",
    stopping: "jest --runInBand --bail",
    failing_later: r#"jest --runInBand --coverage --coverageThreshold={"global":{"functions":99}}"#,
};

const CARGO: Suite = Suite {
    files: &[
        ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2024'\n"),
        (
            "src/lib.rs",
            "#[test]\nfn price() {\n    assert!(std::env::var(\"BUG\").unwrap() != \"typo\", \"no such field\");\n    \
             panic!(\"the price service did not answer\");\n}\n",
        ),
        (
            "tests/total.rs",
            "#[test]\nfn total() {\n    assert_ne!(std::env::var(\"BUG\").unwrap(), \"another\");\n}\n\
             #[test]\n#[ignore]\nfn crash() {\n    std::process::abort();\n}\n",
        ),
    ],
    command: "cargo test --offline --no-fail-fast",
    stopping: "cargo test --offline",
    failing_later: "cargo test --offline --no-fail-fast -- --include-ignored",
};

#[test]
#[ignore = "needs pytest, pytest-cov and Jest"]
fn a_quarantine_holds_one_failure_of_a_real_suite() {
    for suite in [PYTEST, JEST, CARGO] {
        let sandbox = Sandbox::new();
        suite.files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
        // As in CI, both streams go to one place.
        let run = |command: &str, bug: &str| {
            let log = std::fs::File::create(sandbox.path("job.log")).unwrap();
            let mut run =
                sandbox.command(&["run", "--record", "--results=*.xml", "--output=json=report.json", "--"]);
            for name in ["PATH", "HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "CARGO_HOME"] {
                run.envs(std::env::var_os(name).map(|value| (name, value)));
            }
            run.args(command.split(' ')).env("BUG", bug).stdout(log.try_clone().unwrap()).stderr(log);
            (run.status().unwrap().success(), sandbox.read("job.log"))
        };
        assert!(!run(suite.command, "").0);
        crate::quarantine::hold(&sandbox, &serde_json::from_str(&sandbox.read("report.json")).unwrap());
        let (has_passed, log) = run(suite.command, "");
        assert!(has_passed, "{log}");
        for (command, bug) in [
            (suite.command, "typo"),
            (suite.command, "another"),
            (suite.stopping, "another"),
            (suite.failing_later, ""),
        ] {
            let (has_passed, log) = run(command, bug);
            assert!(!has_passed && log.contains("What failed"), "{command} {bug}: {log}");
        }
    }
}

/// The default model comes from the hub, unless its cache has it.
#[test]
#[ignore = "downloads the model"]
fn the_default_model_finds_a_duplicate_in_other_words() {
    let mut sandbox = Sandbox::new();
    for name in ["HOME", "HF_HOME", "HF_HUB_CACHE", "HF_ENDPOINT", "HTTPS_PROXY", "SSL_CERT_FILE"] {
        sandbox.env.extend(std::env::var(name).map(|value| (name, value)));
    }
    sandbox.ok(&["bugs", "import", project("examples/bugs.jsonl").to_str().unwrap()]);
    let query = ["suggest", "--no-builtin", "--title", "Shopping basket sum wrong: a penny too much"];
    assert_eq!(sandbox.json(&query)["similar"], serde_json::json!([]));
    sandbox.ok(&["bugs", "embed"]);
    let best = &sandbox.json(&query)["similar"][0];
    assert_eq!((best["id"].as_str(), best["by_meaning"].as_bool()), (Some("SHOP-19"), Some(true)));
}
