//! The tools that an agent can call. Most are an operation and the text that its command prints.

use anyhow::Context;
use bugsig_app::operations::{SearchRuns, ShowBug, ShowChange, ShowFailure, ShowStatus, Suggest};
use bugsig_core::model::bug::Bug;
use bugsig_render as render;
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::answer::Answer;
use super::{Args, diagnose};

/// A page has room for about this many hits or runs.
const LIMIT: Option<usize> = Some(20);

type Call = dyn Fn(&Args, JsonObject) -> anyhow::Result<String> + Send;

pub struct Tool {
    pub description: rmcp::model::Tool,
    pub call: Box<Call>,
}

#[derive(Deserialize, JsonSchema)]
struct NewReport {
    /// The title of the bug that is about to be filed
    #[serde(default)]
    title: String,
    /// Its text, or an error from a log
    #[serde(default)]
    text: String,
}

pub fn all() -> Vec<Tool> {
    vec![
        tool(
            "diagnose",
            "Say why a CI run failed: the reason, its source line, whether the base branch has it too, the known \
             bug, and whether to run the job again. Use it before reading a log.",
            diagnose::diagnose,
        ),
        tool(
            "status",
            "List the jobs that are broken on each branch, and the failures that are new, growing or flaky.",
            |args, request: ShowStatus| Ok(render::overview::overview(&args.database.ask(request)?).into()),
        ),
        tool(
            "search_history",
            "Search the logs of recorded runs, to learn how widespread a message is and when it began. `q` is a \
             regex, unless `fixed` is true.",
            |args, request: SearchRuns| {
                let found = args.database.ask(SearchRuns { limit: request.limit.or(LIMIT), ..request })?;
                Ok(render::history_search::results(&found).into())
            },
        ),
        tool(
            "suggest_duplicates",
            "List the known bugs that a new report or an error may duplicate. Use it before filing a bug.",
            |args, NewReport { title, text }| {
                let bug = Bug { title, body: text, ..Bug::default() };
                let request = Suggest { bug, limit: None, recency: None, later: false, candidates: None };
                Ok(render::bugs::suggestions(&args.database.ask(request)?, false).into())
            },
        ),
        tool(
            "show_failure",
            "Show a recorded failure by its fingerprint: its excerpt, its jobs and its runs.",
            |args, request: ShowFailure| {
                let shown = args.database.ask(ShowFailure { limit: request.limit.or(LIMIT), ..request })?;
                Ok(render::failure_history::failure(&shown, true).into())
            },
        ),
        tool(
            "show_bug",
            "Show a known bug, with its duplicates and signatures.",
            |args, request: ShowBug| Ok(render::bugs::shown(&args.database.ask(request)?).into()),
        ),
        tool(
            "show_pull_request",
            "Say whether a pull or merge request broke something, by its recorded runs.",
            |args, request: ShowChange| Ok(diagnose::change(&args.database.ask(request)?)),
        ),
    ]
}

/// Every tool also takes `page`.
fn tool<R: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    purpose: &'static str,
    answer: fn(&Args, R) -> anyhow::Result<Answer>,
) -> Tool {
    let mut schema = schemars::schema_for!(R).to_value();
    schema["properties"]["page"] =
        json!({"type": "integer", "minimum": 1, "description": "Which part of a long answer to give"});
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| key != "title" && key != "description");
    let names =
        Vec::from_iter(schema["properties"].as_object().into_iter().flat_map(|all| all.keys().cloned()));
    let call = move |args: &Args, mut arguments: JsonObject| {
        // Ignoring a misspelt filter would give a wrong answer.
        if let Some(unknown) = arguments.keys().find(|name| !names.contains(name)) {
            anyhow::bail!("`{unknown}` is no argument of this tool; it takes {}", names.join(", "));
        }
        let page = arguments.remove("page").map_or(Ok(None), serde_json::from_value::<Option<usize>>);
        let page = page.context("`page` must be a number")?.unwrap_or(1);
        // A pull request's number is text, since not every CI's is a number.
        if let Some(change) = arguments.get_mut("change").filter(|change| change.is_number()) {
            *change = change.to_string().into();
        }
        let request = serde_json::from_value(Value::Object(arguments)).context("check the arguments")?;
        answer(args, request)?.page(page)
    };
    let description =
        rmcp::model::Tool::new(name, purpose, schema).annotate(ToolAnnotations::new().read_only(true));
    Tool { description, call: Box::new(call) }
}
