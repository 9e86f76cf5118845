//! Every command, when the reader of its output has gone, as `head` does.

use crate::support::{Sandbox, project};

const COMMANDS: &str = "\
scan --each examples/nightly/101 examples/nightly/104 --record
scan examples/sample-run --format json
scan examples/sample-run --format html
bugs import examples/bugs.jsonl
bugs export
bugs reindex
bugs embed --reset
bugs evaluate
bugs tune
bugs reopen
bugs show rhbz#1883521
search ledger
suggest --title ledger
signature list
signature show disk-full --format yaml
signature check examples/signatures
signature explain disk-full examples/sample-run
signature backtest disk-full examples/sample-run
signature new lock --from examples/nightly/101 --out drafts
signature import --from pytorch rules.toml --out imported
signature disable disk-full
signature enable disk-full
signature schema
history add -
history list
history quarantines
history show 1
history status
history stats
history unknown
history tests
history search lock
history label FINGERPRINT
history unlabel FINGERPRINT
history label FINGERPRINT
history relabel
history remove 1
history prune --keep 1
db copy db copied
db rebuild
completions bash
man
--help";

/// These need a service, and print as the others do. `serve` and `run` print nothing of their own there,
/// and `mcp` only answers.
const ELSEWHERE: [&str; 5] = ["bugs sync", "bugs file", "serve", "run", "mcp"];

#[test]
fn every_command_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("examples"), "examples");
    sandbox.write("rules.toml", "[[rule]]\nname = 'Jam'\npattern = 'the valve is wedged'\n");
    let report = sandbox.json(&["scan", "examples/nightly/101"]);
    let commands = COMMANDS.replace("FINGERPRINT", report["failures"][0]["fingerprint"].as_str().unwrap());
    for command in commands.lines() {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            sandbox.command(&command.split(' ').collect::<Vec<_>>()).stdout(writer).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !stderr.contains("pipe"), "{command}: {stderr}");
    }
    assert_eq!(sandbox.json(&["history", "list"])["runs"][0]["verdict"], "known", "the work was done");
}

#[test]
fn no_command_is_left_out() {
    let sandbox = Sandbox::new();
    for group in ["", "bugs ", "signature ", "history ", "db "] {
        let help = sandbox.ok(&format!("{group}--help").split(' ').collect::<Vec<_>>());
        let listed =
            help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        for name in
            listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name))
        {
            let command = format!("{group}{name}");
            assert!(COMMANDS.lines().chain(ELSEWHERE).any(|own| own.starts_with(&command)), "{command}");
        }
    }
}
