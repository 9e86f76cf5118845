//! GitHub Actions, GitLab and Jenkins, from a link to a comment and a rerun, against stand-ins.

#[cfg(unix)]
mod action;
mod github;
mod github_daily;
pub mod github_stand_in;
mod gitlab;
mod gitlab_stand_in;
#[cfg(unix)]
mod install;
mod jenkins;

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::support::stand_in::{Reply, Request, Server};
use crate::support::{Output, Sandbox, project};

const TOKEN: &str = "ghs_made-up-token-1";
/// A built-in signature knows this one, and says to retry.
const FLAKE: &str = "npm error code ECONNRESET\nnpm error network aborted\n";
const BROKEN: &str = "error[E0425]: cannot find value `total` in this scope\n --> src/cart.rs:3:5\n";
const RESULTS: &str = r#"<testsuite name="cart"><testcase name="adds"/>
    <testcase name="totals"><failure message="expected 3 but was 4"/></testcase></testsuite>"#;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One page of two items, with a link to the next. `wrap` makes the reply of the page's items.
fn paged(request: &Request, items: Vec<Value>, wrap: impl Fn(Value) -> Value) -> Reply {
    page_of(2, request, items, wrap)
}

fn page_of(size: usize, request: &Request, items: Vec<Value>, wrap: impl Fn(Value) -> Value) -> Reply {
    let page: usize = request.parameter("page").map_or(1, |page| page.parse().unwrap());
    let reply = Reply::json(200, wrap(items.iter().skip(size * (page - 1)).take(size).cloned().collect()));
    if items.len() <= size * page {
        return reply;
    }
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs(request.query.iter().filter(|(name, _)| name != "page"));
    query.append_pair("page", &(page + 1).to_string());
    reply.header("link", format!("<?{}>; rel=\"next\"", query.finish()))
}

/// The other host that downloads are redirected to. It serves what the address spells in hexadecimal.
fn file_host() -> Server {
    Server::start(|request| {
        let digits = request.parameter("content").unwrap();
        let bytes =
            (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap());
        let kind = if request.path.ends_with(".html") { "text/html" } else { "text/plain" };
        Reply::new(200, bytes.collect::<Vec<_>>()).header("content-type", kind)
    })
}

fn redirect_to_file(file_host: &str, content: &[u8]) -> Reply {
    let digits: String = content.iter().map(|byte| format!("{byte:02x}")).collect();
    Reply::new(302, "").header("location", format!("{file_host}/file?content={digits}"))
}

#[track_caller]
fn assert_no_token_reached(server: &Server) {
    assert!(!server.requests().is_empty());
    for request in server.requests() {
        assert_eq!(request.header("authorization").or(request.header("private-token")), None);
    }
}

/// Every request but those that only read, as `METHOD PATH`.
fn writes(server: &Server) -> Vec<String> {
    let requests = server.requests().into_iter().filter(|request| request.method != "GET");
    requests.map(|request| format!("{} {}", request.method, request.path)).collect()
}

fn body(request: &Request) -> Value {
    serde_json::from_str(&request.body).unwrap()
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn reports(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    json_lines(&sandbox.ok(&[&["scan", "--format", "json"], args].concat()))
}

fn facts(reports: &[Value], name: &str) -> Vec<String> {
    reports.iter().map(|report| report["run"]["facts"][name].as_str().unwrap_or("-").to_owned()).collect()
}

/// Runs the script of a recipe of `examples/ci`.
#[cfg(unix)]
fn run_recipe(sandbox: &Sandbox, recipe: &str, variables: &[(&str, &str)]) -> Output {
    let (start, end) = if recipe == "Jenkinsfile" { ("sh '''", "'''") } else { ("script: |\n", "\n\n") };
    let text = std::fs::read_to_string(project(&format!("examples/ci/{recipe}"))).unwrap();
    let script = text.split_once(start).unwrap().1.split(end).next().unwrap();
    let release = install::Release::start(install::Checksum::Right);
    let mut command = sandbox.program("/bin/sh");
    command.env("BUGSIG_REPOSITORY", release.repository()).env("BUGSIG_VERSION", install::VERSION);
    command.args(["-ec", script]).envs(variables.iter().copied());
    run_with_bugsig(command)
}

#[cfg(unix)]
fn run_with_bugsig(mut command: std::process::Command) -> Output {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_bugsig")).parent().unwrap();
    let stand_ins = command.get_current_dir().unwrap().join("bin");
    let path = format!("{}:{}:{}", stand_ins.display(), folder.display(), std::env::var("PATH").unwrap());
    let output = command.env("PATH", path).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { status: output.status.code().unwrap(), stdout, stderr }
}

#[test]
fn the_manual_shows_each_recipe_as_it_is_tested() {
    for (page, recipe) in
        [("github-actions", "github.yml"), ("gitlab", "gitlab.yml"), ("jenkins", "Jenkinsfile")]
    {
        let [page, recipe] = [format!("docs/{page}.md"), format!("examples/ci/{recipe}")]
            .map(|path| std::fs::read_to_string(project(&path)).unwrap());
        crate::support::assert_has(&page, &recipe);
    }
}
