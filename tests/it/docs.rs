//! The manual's examples, and what else it says of the project.
//!
//! The `console` blocks of a page run in order, in a folder with a copy of `examples/`. The lines after a
//! command must be among its output, in that order; `…` stands for any text.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{Sandbox, assert_has, project};

fn files(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).map(read).collect()
}

fn read(path: PathBuf) -> (PathBuf, String) {
    let text = std::fs::read_to_string(&path).unwrap();
    (path, text)
}

fn pages() -> Vec<(PathBuf, String)> {
    let top = ["README.md", "CONTRIBUTING.md", "ARCHITECTURE.md"].map(project).map(read);
    top.into_iter().chain(files(&project("docs"), "md")).collect()
}

/// The first group of every match.
fn all<'a>(regex: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(regex).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

#[cfg(unix)]
#[test]
fn every_example_runs_as_shown() {
    let folder = Path::new(env!("CARGO_BIN_EXE_bugsig")).parent().unwrap();
    for (page, text) in pages() {
        let mut sandbox = Sandbox::new();
        sandbox.env.push(("PATH", format!("{}:/usr/bin:/bin", folder.display())));
        sandbox.copy(&project("examples"), "examples");
        for example in
            all("(?ms)^```console(\n.*?)^```", &text).iter().flat_map(|block| block.split("\n$ ").skip(1))
        {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let script = format!("exec 2>&1; {command}");
            let output = sandbox.program("/bin/sh").args(["-c", &script]).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            let context = format!("{}: `{command}` printed:\n{printed}", page.display());
            let shows_error = shown.lines().any(|line| line.starts_with("error"));
            assert!(shows_error || matches!(output.status.code(), Some(0 | 1)), "{context}");
            let mut lines = printed.lines();
            for wanted in shown.lines().filter(|line| !["", "…"].contains(&line.trim())) {
                let regex = Regex::new(&format!("^{} *$", regex::escape(wanted).replace('…', ".*"))).unwrap();
                assert!(lines.any(|line| regex.is_match(line)), "`{wanted}` is missing in {context}");
            }
        }
        for signature in all("(?ms)^```yaml\n((?:id|extractor):.*?)^```", &text) {
            sandbox.write("shown.yaml", signature).ok(&["signature", "check", "--strict", "shown.yaml"]);
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    for (page, text) in pages() {
        for link in all(r"\]\(([\w./#-]+)\)", &text) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            assert!(
                anchor.is_empty() || anchors(&read(target).1).contains(&anchor.to_owned()),
                "{}: {link}",
                page.display()
            );
        }
    }
}

fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        heading
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    all("(?m)^#+ (.+)$", page).into_iter().map(anchor).collect()
}

#[test]
fn the_published_schemas_are_current() {
    for (name, flags) in [("signature", &[][..]), ("report", &["--report"])] {
        let (_, published) = read(project(&format!("docs/schemas/{name}.json")));
        let current = Sandbox::new().ok(&[&["signature", "schema"], flags].concat());
        assert!(published == current, "write `bugsig signature schema {}` to {name}.json", flags.concat());
    }
}

#[test]
fn the_table_of_limits_has_each_flag_with_its_default() {
    let (sandbox, (_, limits)) = (Sandbox::new(), read(project("docs/limits.md")));
    let limit = Regex::new(r"(?s)  (--(?:max|time)[\w-]*) <.*?\[default:\s+(\w+)[\],]").unwrap();
    for command in [&["scan"][..], &["serve"], &["bugs", "import"], &["bugs", "sync"]] {
        let help = sandbox.ok(&[command, &["--help"]].concat());
        assert!(limit.is_match(&help), "{command:?} shows no limit");
        for found in limit.captures_iter(&help) {
            assert_has(&limits, &format!("| `{}` | `{}` |", &found[2], &found[1]));
        }
    }
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["completions", "bash"]), "--fail-on");
    sandbox.ok(&["man", "--out", "man"]);
    assert_has(&sandbox.read("man/bugsig-signature-check.1"), r"\-\-strict");
}
