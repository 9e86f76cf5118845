//! `bugs sync` against stand-ins that page, throttle and fail as the trackers do.

use std::sync::{Arc, Mutex, mpsc};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::bugs::{assert_fields, exported, suggested};
use crate::support::stand_in::{Reply, Request, Server};
use crate::support::{Sandbox, assert_has, column};

const TOKEN: &str = "made-up-token-1";
/// The stand-ins cap every page at this size, whatever is asked.
const PAGE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Bugzilla,
    RedHat,
    Cloud,
    DataCenter,
    GitHub,
}

const KINDS: [Kind; 5] = [Kind::Bugzilla, Kind::RedHat, Kind::Cloud, Kind::DataCenter, Kind::GitHub];

#[derive(Clone)]
struct Issue {
    number: usize,
    title: String,
    updated: Timestamp,
    is_restricted: bool,
}

/// It runs before each request, and may edit the issues or answer in the tracker's place.
type Hook = Box<dyn FnMut(&Request, &mut Vec<Issue>) -> Option<Reply> + Send>;

/// Seven issues with three comments each, of which the last is private. The second duplicates the first.
struct Tracker {
    kind: Kind,
    server: Server,
    state: Arc<Mutex<(Vec<Issue>, Hook)>>,
}

fn hours_ago(hours: usize) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() - SignedDuration::from_hours(hours as i64)
}

fn edit(issue: &mut Issue, title: &str) {
    (issue.title, issue.updated) = (title.to_owned(), hours_ago(1));
}

impl Tracker {
    fn start(kind: Kind) -> Self {
        let issue = |number| Issue {
            number,
            title: format!("Fault {number}"),
            updated: hours_ago(100 - number),
            is_restricted: false,
        };
        let state = Arc::new(Mutex::new((
            (1..=7).map(issue).collect::<Vec<_>>(),
            Box::new(|_: &Request, _: &mut _| None) as Hook,
        )));
        let shared = state.clone();
        let server = Server::start(move |request| {
            let (issues, hook) = &mut *shared.lock().unwrap();
            hook(request, issues).unwrap_or_else(|| match kind {
                Kind::Bugzilla | Kind::RedHat => bugzilla(kind, request, issues),
                Kind::Cloud | Kind::DataCenter => jira(kind, request, issues),
                Kind::GitHub => github(request, issues),
            })
        });
        Self { kind, server, state }
    }

    fn hook(&self, hook: impl FnMut(&Request, &mut Vec<Issue>) -> Option<Reply> + Send + 'static) {
        self.state.lock().unwrap().1 = Box::new(hook);
    }

    /// Runs `action` at the `nth` request for a list of issues from now on.
    fn at_list(&self, nth: usize, mut action: impl FnMut(&mut Vec<Issue>) -> Option<Reply> + Send + 'static) {
        let (kind, mut count) = (self.kind, 0);
        self.hook(move |request, issues| {
            let end = match kind {
                Kind::Bugzilla | Kind::RedHat => "/bug",
                Kind::Cloud => "/jql",
                Kind::DataCenter => "/search",
                Kind::GitHub => "/issues",
            };
            let is_list = request.path.ends_with(end) && request.parameter("limit") != Some("1");
            count += usize::from(is_list);
            (is_list && count == nth).then(|| action(issues)).flatten()
        });
    }

    fn change(&self, number: usize, change: impl FnOnce(&mut Issue)) {
        change(&mut self.state.lock().unwrap().0[number - 1]);
    }

    fn args(&self) -> Vec<&str> {
        let (name, query) = match self.kind {
            Kind::Bugzilla | Kind::RedHat => ("bugzilla", "product=Tea"),
            Kind::Cloud | Kind::DataCenter => ("jira", "project = TEA ORDER BY rank"),
            Kind::GitHub => ("github", "tea/pot"),
        };
        vec!["bugs", "sync", name, "--url", &self.server.url, "--query", query]
    }

    fn sandbox(&self) -> Sandbox {
        let mut sandbox = Sandbox::new();
        sandbox.env.extend(
            ["BUGZILLA_API_KEY", "JIRA_API_TOKEN", "GITHUB_TOKEN"].map(|name| (name, TOKEN.to_owned())),
        );
        sandbox.env.extend((self.kind == Kind::Cloud).then(|| ("JIRA_EMAIL", "a@example.com".to_owned())));
        sandbox
    }

    #[track_caller]
    fn assert_in_step(&self, sandbox: &Sandbox) {
        let mut stored: Vec<String> = serde_json::from_value(column(&exported(sandbox), "title")).unwrap();
        let mut wanted: Vec<_> =
            self.state.lock().unwrap().0.iter().map(|issue| issue.title.clone()).collect();
        stored.sort();
        wanted.sort();
        assert_eq!(stored, wanted, "{:?}", self.kind);
    }
}

fn number(request: &Request, name: &str) -> usize {
    request.parameter(name).map_or(0, |text| text.parse().unwrap())
}

fn has_bearer(request: &Request) -> bool {
    request.header("authorization") == Some(&format!("Bearer {TOKEN}"))
}

fn changed_since(issues: &[Issue], since: Option<Timestamp>) -> Vec<&Issue> {
    let mut changed: Vec<_> = issues.iter().filter(|issue| Some(issue.updated) >= since).collect();
    changed.sort_by_key(|issue| issue.updated);
    changed
}

fn bugzilla(kind: Kind, request: &Request, issues: &[Issue]) -> Reply {
    let key = request.parameter("Bugzilla_api_key");
    if !if kind == Kind::RedHat { has_bearer(request) && key.is_none() } else { key == Some(TOKEN) } {
        return Reply::json(
            400,
            json!({"error": true, "code": 306, "message": format!("The API key {key:?} is invalid")}),
        );
    }
    if let Some(first) =
        request.path.strip_prefix("/rest/bug/").and_then(|rest| rest.strip_suffix("/comment"))
    {
        let others = request.query.iter().filter(|(name, _)| name == "ids").map(|(_, id)| id.as_str());
        let comments = ["body", "one", "two", "private"].into_iter().enumerate();
        let comments: Value = comments
            .map(|(count, text)| json!({"count": count, "text": text, "is_private": count == 3}))
            .collect();
        let threads: Value = others.chain([first]).map(|id| (id, json!({"comments": comments}))).collect();
        return Reply::json(200, json!({"bugs": threads}));
    }
    let mut listed =
        changed_since(issues, request.parameter("last_change_time").map(|time| time.parse().unwrap()));
    listed.retain(|issue| issue.number > number(request, "v1"));
    listed.sort_by_key(|issue| issue.number);
    let bug = |issue: &&Issue| {
        let is_duplicate = issue.number == 2;
        json!({
            "id": issue.number, "summary": issue.title, "last_change_time": issue.updated, "status": "CLOSED",
            "resolution": if is_duplicate { "DUPLICATE" } else { "FIXED" }, "dupe_of": is_duplicate.then_some(1),
            "component": if kind == Kind::RedHat { json!(["Lid"]) } else { json!("Lid") },
            "target_milestone": "1.0", "groups": Vec::from_iter(issue.is_restricted.then_some("staff")),
        })
    };
    let mut reply = json!({"bugs": listed.iter().take(PAGE).map(bug).collect::<Value>()});
    if kind == Kind::RedHat {
        reply["total_matches"] = listed.len().into();
    }
    Reply::json(200, reply)
}

fn jira(kind: Kind, request: &Request, issues: &[Issue]) -> Reply {
    let is_cloud = kind == Kind::Cloud;
    if request.path.starts_with("/rest/api/3/") != is_cloud {
        return Reply::new(if is_cloud { 410 } else { 404 }, "");
    }
    let basic = "Basic YUBleGFtcGxlLmNvbTptYWRlLXVwLXRva2VuLTE=";
    if !if is_cloud { request.header("authorization") == Some(basic) } else { has_bearer(request) } {
        // Cloud takes a token that has expired for none, and shows that user no issues.
        if is_cloud && request.path.ends_with("/jql") {
            return Reply::json(200, json!({"issues": [], "isLast": true}));
        }
        return Reply::json(401, json!({"errorMessages": ["Log in"]}));
    }
    if request.path.ends_with("/myself") {
        return Reply::json(200, json!({"active": true}));
    }
    let comments = [
        json!({"body": "one"}),
        json!({"body": "two"}),
        json!({"body": "private", "visibility": {"type": "role"}}),
    ];
    let start = number(request, "startAt") + number(request, "nextPageToken");
    if request.path.ends_with("/comment") {
        return Reply::json(200, json!({"total": 3, "comments": comments[start..3.min(start + PAGE)]}));
    }
    let jql = request.parameter("jql").unwrap().strip_suffix(" ORDER BY updated ASC, key ASC").unwrap();
    let minutes = jql.strip_prefix("(project = TEA)").unwrap().strip_prefix(" AND updated >= -");
    let since = minutes.map(|text| {
        Timestamp::now() - SignedDuration::from_mins(text.trim_end_matches('m').parse().unwrap())
    });
    let listed = changed_since(issues, since);
    let issue = |issue: &&Issue| {
        let link = json!({"type": {"name": "Duplicate"}, "outwardIssue": {"key": "TEA-1"}});
        let fields = json!({
            "summary": issue.title, "description": "body", "updated": issue.updated, "fixVersions": [{"name": "1.0"}],
            "comment": {"total": 3, "comments": comments[..1]}, "security": issue.is_restricted.then_some("staff"),
            "issuelinks": Vec::from_iter((issue.number == 2).then_some(link)),
        });
        json!({"key": format!("TEA-{}", issue.number), "fields": request.parameter("fields").map(|_| fields)})
    };
    let page: Value = listed.iter().skip(start).take(PAGE).map(issue).collect();
    let token = (start + PAGE < listed.len()).then(|| (start + PAGE).to_string());
    Reply::json(
        200,
        if is_cloud {
            json!({"issues": page, "nextPageToken": token})
        } else {
            json!({"issues": page, "total": listed.len()})
        },
    )
}

fn github(request: &Request, issues: &[Issue]) -> Reply {
    if !has_bearer(request) {
        return Reply::json(401, json!({"message": "Bad credentials"}));
    }
    let (page, since) = (number(request, "page"), request.parameter("since"));
    let paged = |all: Vec<Value>, size: usize, path: &str| {
        let reply = Reply::json(200, all.iter().skip(page * size).take(size).cloned().collect());
        let since = since.map_or(String::new(), |time| format!("&since={time}"));
        let next =
            format!("<http://{}{path}?page={}{since}>; rel=\"next\"", request.headers["host"], page + 1);
        if (page + 1) * size < all.len() { reply.header("link", next) } else { reply }
    };
    match request.path.rsplit('/').next().unwrap() {
        "comments" => paged(vec![json!({"body": "one"}), json!({"body": "two"})], 1, &request.path),
        "graphql" => Reply::json(
            200,
            json!({"data": {"repository": {"issue": {"duplicateOf": {"url": "https://github.com/tea/pot/issues/1"}}}}}),
        ),
        "issues" => {
            let issue = |issue: &Issue| {
                json!({
                    "number": issue.number, "title": issue.title, "body": "body", "updated_at": issue.updated, "comments": 2,
                    "html_url": format!("https://github.com/tea/pot/issues/{}", issue.number), "milestone": {"title": "1.0"},
                    "state": "closed", "state_reason": if issue.number == 2 { "duplicate" } else { "completed" },
                })
            };
            let pull = json!({"number": 99, "title": "A pull request", "updated_at": "2001-01-01T00:00:00Z", "pull_request": {}});
            let listed =
                changed_since(issues, since.map(|time| time.parse().unwrap())).into_iter().map(issue);
            paged(
                since.is_none().then_some(pull).into_iter().chain(listed).collect(),
                PAGE,
                "/repositories/7/issues",
            )
        }
        _ => Reply::json(404, json!({"message": "Not Found"})),
    }
}

fn assert_no_token(sandbox: &Sandbox) {
    if let Some(address) = &sandbox.postgres {
        let _ = std::fs::remove_dir_all(sandbox.path("db"));
        sandbox.ok(&["db", "copy", address, "db"]);
    }
    for file in std::fs::read_dir(sandbox.path("db")).unwrap() {
        let content = std::fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(memchr::memmem::find(&content, TOKEN.as_bytes()).is_none());
    }
}

#[test]
fn each_tracker_is_fetched_whole_and_then_only_its_changes() {
    for tracker in KINDS.map(Tracker::start) {
        let sandbox = tracker.sandbox();
        assert_has(&sandbox.ok(&tracker.args()), "7 added, 0 updated");
        let bugs = exported(&sandbox);
        let wanted = json!({"body": "body", "comments": ["one", "two"], "fix_versions": ["1.0"], "duplicate_of": bugs[0]["id"]});
        assert_fields(&bugs[1], wanted);
        assert_eq!(sandbox.json(&["bugs", "show", bugs[2]["url"].as_str().unwrap()])["title"], "Fault 3");

        tracker.change(3, |issue| edit(issue, &format!("Walrus pasted {TOKEN}")));
        let before = tracker.server.requests().len();
        assert_fields(&sandbox.json(&["bugs", "sync"]), json!({"added": 0, "updated": 1}));
        let requests = &tracker.server.requests()[before..];
        let mut for_comments = requests.iter().filter(|request| request.path.contains("comment"));
        assert!(
            requests.len() <= 4 && for_comments.all(|request| request.path.contains("3/comment")),
            "{requests:#?}"
        );
        assert_eq!(suggested(&sandbox, "walrus"), json!([bugs[2]["id"]]));
        assert_no_token(&sandbox);
    }
}

#[test]
fn an_edit_during_a_sync_makes_it_miss_nothing() {
    for tracker in KINDS.map(Tracker::start) {
        let sandbox = tracker.sandbox();
        tracker.at_list(2, |issues| {
            (issues[0].title, issues[0].updated) = ("Edited".to_owned(), hours_ago(0));
            None
        });
        sandbox.ok(&tracker.args());
        sandbox.ok(&tracker.args());
        tracker.assert_in_step(&sandbox);
    }
}

#[test]
fn a_killed_sync_keeps_its_pages_and_misses_nothing() {
    for tracker in KINDS.map(Tracker::start) {
        let sandbox = tracker.sandbox();
        let ((reached, waiting), (killed, released)) = (mpsc::channel(), mpsc::channel::<()>());
        tracker.at_list(3, move |_| reached.send(()).ok().and(released.recv().ok()).and(None));
        let mut process = sandbox.command(&tracker.args()).spawn().unwrap();
        waiting.recv().unwrap();
        process.kill().unwrap();
        process.wait().unwrap();
        drop(killed);
        let kept = if tracker.kind == Kind::GitHub { 3 } else { 4 };
        assert_eq!(column(&exported(&sandbox), "comments"), json!(vec![["one", "two"]; kept]));
        tracker.change(1, |issue| edit(issue, "Edited meanwhile"));
        assert_fields(&sandbox.json(&["bugs", "sync"]), json!({"added": 7 - kept, "updated": 1}));
        tracker.assert_in_step(&sandbox);
    }
}

#[test]
fn throttling_is_waited_out_or_ends_the_sync_resumably() {
    let tracker = Tracker::start(Kind::GitHub);
    let sandbox = tracker.sandbox();
    let mut is_first = true;
    tracker.hook(move |request, _| {
        let reset = hours_ago(0).as_second() + 3600;
        let used_up =
            Reply::new(403, "").header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", reset);
        let brief = std::mem::take(&mut is_first).then(|| Reply::new(429, "").header("retry-after", 0));
        brief.or(request.path.ends_with("/3/comments").then_some(used_up))
    });
    assert_has(&sandbox.refused(&tracker.args()), "is throttling requests");
    assert_eq!(column(&exported(&sandbox), "id"), json!(["tea/pot#1", "tea/pot#2"]));
    tracker.hook(|_, _| None);
    assert_eq!(sandbox.json(&["bugs", "sync"])["added"], 5);
}

#[test]
fn each_failure_is_explained_and_loses_nothing() {
    for tracker in KINDS.map(Tracker::start) {
        let mut sandbox = tracker.sandbox();
        sandbox.ok(&tracker.args());
        tracker.change(5, |issue| edit(issue, "Edited"));
        for (status, body, message) in [
            (404, "", "check --url"),
            (200, "<!DOCTYPE html><form>Log in</form>", "an HTML page"),
            (200, r#"{"bugs": [{"id"#, "malformed JSON"),
            (200, r#"{"bugs": [3], "issues": [{"id": "1"}]}"#, "malformed reply"),
        ] {
            tracker.hook(move |_, _| Some(Reply::new(status, body)));
            assert_has(&sandbox.refused(&tracker.args()), message);
        }
        tracker.hook(|_, _| None);
        let good = sandbox.env.clone();
        sandbox.env.iter_mut().for_each(|(_, value)| *value = "wrong-token-2".to_owned());
        let message = sandbox.refused(&tracker.args());
        assert!(message.contains("check the token in") && !message.contains("wrong-token-2"), "{message}");
        sandbox.env = good;
        sandbox.ok(&["bugs", "sync"]);
        tracker.assert_in_step(&sandbox);
    }
}

#[test]
fn endless_pages_end_in_an_error() {
    for tracker in KINDS.map(Tracker::start) {
        let (sandbox, kind) = (tracker.sandbox(), tracker.kind);
        tracker.hook(move |request, issues| {
            let mut first = request.clone();
            first.query.retain(|(name, _)| !["v1", "nextPageToken", "page"].contains(&name.as_str()));
            match kind {
                _ if request.path.contains("comment") => None,
                Kind::Bugzilla | Kind::RedHat => Some(bugzilla(kind, &first, issues)),
                Kind::Cloud => Some(jira(kind, &first, issues)),
                Kind::DataCenter => Some(Reply::json(200, json!({"startAt": 0, "issues": [], "total": 9}))),
                Kind::GitHub => Some(github(&first, issues)),
            }
        });
        assert_has(&sandbox.refused(&tracker.args()), "never end");
        tracker.hook(|_, _| None);
        assert_has(&sandbox.refused(&[tracker.args(), vec!["--max-pages", "1"]].concat()), "--max-pages");
        sandbox.ok(&tracker.args());
        tracker.assert_in_step(&sandbox);
    }
}

#[test]
fn what_is_private_is_stored_only_on_request() {
    for tracker in [Kind::Bugzilla, Kind::DataCenter].map(Tracker::start) {
        let sandbox = tracker.sandbox();
        sandbox.ok(&tracker.args());
        tracker.change(4, |issue| (issue.is_restricted, issue.updated) = (true, hours_ago(1)));
        assert_has(&sandbox.ok(&tracker.args()), "1 restricted bug left out");
        assert_eq!(suggested(&sandbox, "4"), json!([]));
        assert_fields(
            &sandbox.json(&[tracker.args(), vec!["--include-private"]].concat()),
            json!({"added": 1, "updated": 6}),
        );
        assert_eq!(exported(&sandbox)[0]["comments"], json!(["one", "two", "private"]));
    }
}

#[test]
fn two_sites_share_neither_ids_nor_tokens() {
    let [one, other] = [Kind::DataCenter; 2].map(Tracker::start);
    let mut sandbox = one.sandbox();
    sandbox.ok(&one.args());
    sandbox.ok(&other.args());
    let site = other.server.url.trim_start_matches("http://");
    assert_fields(
        &exported(&sandbox)[8],
        json!({"id": format!("{site}/TEA-2"), "duplicate_of": format!("{site}/TEA-1")}),
    );

    sandbox.env = vec![("JIRA_API_TOKEN", "token-of-the-other".to_owned())];
    other.hook(|request, _| request.header("authorization").map(|_| Reply::json(200, json!({"issues": []}))));
    sandbox.ok(&other.args());
    assert_has(&sandbox.refused(&["bugs", "sync"]), "it may need a token");
    assert!(
        one.server
            .requests()
            .iter()
            .all(|request| has_bearer(request) || request.header("authorization").is_none())
    );
    sandbox.ok(&[one.args(), vec!["--forget"]].concat());
    assert_eq!(column(&sandbox.json(&["bugs", "sync"])["syncs"], "url"), json!([other.server.url]));
}

#[test]
fn a_token_in_an_argument_is_refused_unseen() {
    let tracker = Tracker::start(Kind::Bugzilla);
    let (sandbox, url) = (Sandbox::new(), tracker.server.url.as_str());
    for (url, query) in [
        (url.replace("//", &format!("//me:{TOKEN}@")), "product=Tea".to_owned()),
        (url.to_owned(), format!("api_key={TOKEN}")),
    ] {
        let output = sandbox.run(&["bugs", "sync", "bugzilla", "--url", &url, "--query", &query]);
        assert!(output.status == 2 && !(output.stdout + &output.stderr).contains(TOKEN));
    }
    assert!(tracker.server.requests().is_empty());
    assert_no_token(&sandbox);
}

#[test]
fn a_github_mark_that_was_undone_is_no_duplicate() {
    let tracker = Tracker::start(Kind::GitHub);
    tracker.hook(|request, _| match request.path.strip_prefix("/repos/tea/pot/issues/")? {
        "3/comments" | "4/comments" => {
            Some(Reply::json(200, json!([{"body": "Duplicate of #1", "author_association": "OWNER"}])))
        }
        "4/timeline" => Some(Reply::json(
            200,
            json!([{"event": "marked_as_duplicate"}, {"event": "unmarked_as_duplicate"}]),
        )),
        _ => None,
    });
    let sandbox = tracker.sandbox();
    sandbox.ok(&tracker.args());
    assert_eq!(
        column(&exported(&sandbox), "duplicate_of").as_array().unwrap()[2..4],
        [json!("tea/pot#1"), json!(null)]
    );
}

#[test]
fn an_expired_token_on_jira_cloud_is_not_an_empty_tracker() {
    let tracker = Tracker::start(Kind::Cloud);
    let mut sandbox = tracker.sandbox();
    sandbox.env.push(("JIRA_API_TOKEN", "an-expired-token".to_owned()));
    assert_has(&sandbox.refused(&tracker.args()), "check the token in JIRA_API_TOKEN");
}
