//! Knows a gate: a job that needs the others, and fails whenever one of them does, so that branch protection
//! has one check to require.

use std::io::{BufRead, BufReader, Read};

use bugsig_core::log::escapes;
use bugsig_core::text::regex;

use super::replies::JobReply;

const LONGEST_SECONDS: i64 = 120;
const LARGEST_LOG: u64 = 256 << 10;

/// Whether it started after `failed` had ended, and was brief. Only then is its log worth a request.
pub fn may_follow(job: &JobReply, failed: &JobReply) -> bool {
    let is_later = failed.completed_at.zip(job.started_at).is_some_and(|(end, start)| end <= start);
    job.id != failed.id && is_later && job.seconds().is_some_and(|seconds| seconds <= LONGEST_SECONDS)
}

/// Whether the step that failed did nothing but look at results.
///
/// The runner shows a step's script, inputs and variables with their expressions filled in. A gate's
/// `test ${{ needs.unit.result }} = success` thus reads `test failure = success`. Others test the results in their
/// `if`, which is not shown, and only run `exit 1`.
pub fn has_log_of_gate(log: impl Read) -> bool {
    let Some(heading) = heading_of_failed_step(log) else { return false };
    let text = heading.join("\n");
    let compares_results = regex!(r#"[\s"'=:\[,]failure(?:$|[\s"'\],])"#).is_match(&text)
        && regex!(r#"=\s*["']?(?:success|failure)\b|"result"|^Run \S+/alls-green@"#).is_match(&text);
    let script: Vec<&String> = heading[1..].iter().take_while(|line| !line.starts_with("shell: ")).collect();
    let only_exits = script.last().is_some_and(|line| line.ends_with("exit 1"))
        && script
            .iter()
            .all(|line| regex!(r"^(?:(?:echo [^;&|$`]*(?:;|&&)? *)?(?:exit 1)?|#.*)$").is_match(line));
    compares_results || only_exits
}

/// The lines of the `Run` group that stands last before the first error.
fn heading_of_failed_step(log: impl Read) -> Option<Vec<String>> {
    let mut heading = Vec::new();
    let mut is_in_heading = false;
    for line in BufReader::new(log.take(LARGEST_LOG)).lines().map_while(Result::ok) {
        let line = escapes::stripped(&line);
        let text = line.split_once(' ').map_or("", |(_time, text)| text.trim());
        if let Some(title) = text.strip_prefix("##[group]").filter(|title| title.starts_with("Run ")) {
            heading = vec![title.to_owned()];
            is_in_heading = true;
        } else if text == "##[endgroup]" {
            is_in_heading = false;
        } else if is_in_heading {
            heading.push(text.to_owned());
        } else if text.starts_with("##[error]") {
            return Some(heading).filter(|heading| !heading.is_empty());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_gate(heading: &str) -> bool {
        let log =
            format!("##[group]Run {heading}\n##[endgroup]\n##[error]Process completed with exit code 1.");
        has_log_of_gate(
            log.lines().map(|line| format!("2026-12-20T10:01:00Z {line}\n")).collect::<String>().as_bytes(),
        )
    }

    #[test]
    fn a_gate_only_looks_at_results() {
        for heading in [
            "exit 1\n\x1b[36;1mexit 1\x1b[0m\nshell: /usr/bin/bash -e {0}",
            "echo\necho 'A job failed' && exit 1\nshell: bash",
            "test\ntest \"failure\" = success\nshell: bash",
            "if\nif [ \"$UNIT\" != \"success\" ]; then exit 1; fi\nshell: bash\nenv:\n  UNIT: failure",
            "re-actors/alls-green@release/v1\nwith:\n  jobs: {\n  \"unit\": {\n    \"result\": \"failure\",",
        ] {
            assert!(is_gate(heading), "{heading}");
        }
        for heading in [
            "make\nmake lint || exit 1\nshell: bash",
            "./notify.sh failure\n./notify.sh failure\nshell: bash",
            "echo\necho $(./check) && exit 1\nshell: bash",
            "ctest\nctest --output-on-failure\nshell: bash\nenv:\n  EXPECT: in success",
            "actions/checkout@v5\nwith:\n  ref: main",
        ] {
            assert!(!is_gate(heading), "{heading}");
        }
    }
}
