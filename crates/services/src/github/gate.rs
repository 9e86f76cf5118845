//! Knows a gate: a job that needs the others, and fails whenever one of them does, so that branch protection
//! has one check to require.

use std::io::{BufRead, BufReader, Read};

use bugsig_core::log::escapes;
use bugsig_core::text::regex;

use super::replies::JobReply;

const LONGEST_SECONDS: i64 = 120;
const LARGEST_LOG: u64 = 256 << 10;

/// Whether it was brief, and started when the others had ended. Only then is its log worth a request.
pub fn may_follow(job: &JobReply, others: &[&JobReply]) -> bool {
    let is_apart = |other: &&JobReply| {
        other.id == job.id
            || other.started_at >= job.started_at
            || other.completed_at.is_some_and(|end| Some(end) <= job.started_at)
    };
    job.seconds().is_some_and(|seconds| seconds <= LONGEST_SECONDS) && others.iter().all(is_apart)
}

/// Whether the job did no work, and failed in a step that looked at results.
///
/// The runner shows a step's script, inputs and variables with their expressions filled in. A gate's
/// `test ${{ needs.unit.result }} = success` thus reads `test failure = success`. Others test the results in their
/// `if`, which is not shown, and only run `exit 1`.
pub fn has_log_of_gate(log: impl Read) -> bool {
    let steps = headings_up_to_error(log);
    let Some(failed) = steps.last() else { return false };
    let text = failed.join("\n");
    let tells_of_results = regex!(
        r#"(?i)[\s"'=:\[,](?:failure|cancelled)(?:$|[\s"'\],])|"true" ==? "true"|\b(?:jobs?|needs)\b"#
    );
    let only_exits = script(failed).eq(["exit 1"]);
    steps.iter().all(|heading| does_no_work(heading)) && (only_exits || tells_of_results.is_match(&text))
}

fn script(heading: &[String]) -> impl Iterator<Item = &str> {
    heading[1..].iter().map(String::as_str).take_while(|line| !line.starts_with("shell: "))
}

fn does_no_work(heading: &[String]) -> bool {
    if !heading.iter().any(|line| line.starts_with("shell: ")) {
        return heading[0].contains("/alls-green@");
    }
    let only_inspects = regex!(
        r#"^(?:(?:if|elif|then|else|do|!) +)*(?:(?:echo|printf|exit|test|jq|for|fi|done|then|else|do)\b.*|[\[\]{}"'#].*|\w+=\S*|)$"#
    );
    let mut commands = script(heading).flat_map(|line| line.split([';', '&', '|']));
    commands.all(|command| {
        only_inspects.is_match(command.trim()) && !command.contains("$(") && !command.contains('`')
    })
}

/// The lines of each `Run` group before the first error. None, if there is no error.
fn headings_up_to_error(log: impl Read) -> Vec<Vec<String>> {
    let mut headings: Vec<Vec<String>> = Vec::new();
    let mut is_in_heading = false;
    for line in BufReader::new(log.take(LARGEST_LOG)).lines().map_while(Result::ok) {
        let line = escapes::stripped(&line);
        let text = line.split_once(' ').map_or("", |(_time, text)| text.trim());
        if let Some(title) = text.strip_prefix("##[group]Run ") {
            headings.push(vec![title.to_owned()]);
            is_in_heading = true;
        } else if text == "##[endgroup]" {
            is_in_heading = false;
        } else if let Some(heading) = headings.last_mut().filter(|_| is_in_heading) {
            heading.push(text.to_owned());
        } else if text.starts_with("##[error]") {
            return headings;
        }
    }
    Vec::new()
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
            "if\nif [[ \"true\" == \"true\" ]]; then\n  exit 1\nfi\nshell: bash",
            "echo\necho \"Failed: $R\"\nexit 1\nshell: bash\nenv:\n  R: success,failure",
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
            "actions/checkout@v5\n##[endgroup]\n##[group]Run exit 1\nexit 1\nshell: bash",
            "echo\necho \"Generated files are out of date.\"\nexit 1\nshell: bash",
            "pytest\npytest || status=failure\nif [ \"$status\" = \"failure\" ]; then exit 1; fi\nshell: bash",
        ] {
            assert!(!is_gate(heading), "{heading}");
        }
    }
}
