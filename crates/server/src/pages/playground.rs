//! Tries a signature on pasted text, or on the log of a run or a triage.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::response::IntoResponse;
use bugsig_app::history::kept_logs::{kept_logs, readable};
use bugsig_authoring::draft;
use bugsig_authoring::subject::Subject;
use bugsig_core::signature::{Answer, Severity, Signature};
use bugsig_core::{Catalog, Error, Options};
use bugsig_render::html::ServedLinks;

use super::address::Address;
use super::log;
use super::origin::Links;
use super::view::{View, Visit};
use super::wording::{Count, brief};
use crate::playground::{Preview, Sample, try_out};
use crate::reply::{Refusal, Reply};
use crate::triage_cache::Kept;

const STARTER: &str = include_str!("../../templates/pages/starter.yaml");
const NO_DRAFT: &str = "That line has no words of its own to match. Pick another.";

#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct PlaygroundForm {
    yaml: String,
    /// If there is any, it is tried in place of the log of `from`.
    text: String,
    /// The path of a run's page, or of a triage's.
    from: String,
}

#[derive(Template)]
#[template(path = "pages/playground.html")]
struct PlaygroundPage<'a> {
    address: &'a Address,
    entered: PlaygroundForm,
    source: Option<(Arc<Kept>, Links)>,
    /// Why there is no draft, or no log.
    notice: Option<String>,
    /// The signature in use that has the same id.
    namesake: Option<&'a Signature>,
    trial: Option<Result<Preview, Error>>,
}

pub async fn open(visit: Visit) -> Reply {
    let from = visit.address.get("from").to_owned();
    if from.is_empty() {
        return visit.show(|view| draw(view, starting_from_catalog(view), None, None)).await;
    }
    visit
        .show_slowly(move |view, options| {
            let draft = drafted(&*view.kept(&from)?, &view.address)?;
            let form = |yaml| PlaygroundForm { yaml, from, text: String::new() };
            match draft {
                Some(yaml) => draw(view, form(yaml), Some(options), None),
                None => draw(view, form(STARTER.to_owned()), None, Some(NO_DRAFT.to_owned())),
            }
        })
        .await
}

pub async fn submit(visit: Visit, Form(entered): Form<PlaygroundForm>) -> Reply {
    visit.show_slowly(|view, options| draw(view, entered.with_plain_newlines(), Some(options), None)).await
}

pub async fn download(Form(entered): Form<PlaygroundForm>) -> Reply {
    let yaml = entered.with_plain_newlines().yaml;
    let attachment = format!("attachment; filename=\"{}.yaml\"", id_in(&yaml).unwrap_or("signature"));
    Ok(([("content-type", "application/yaml".to_owned()), ("content-disposition", attachment)], yaml)
        .into_response())
}

impl PlaygroundForm {
    fn with_plain_newlines(self) -> Self {
        Self { yaml: self.yaml.replace("\r\n", "\n"), ..self }
    }
}

/// Enough to name a file by, even if the rest is not finished.
fn id_in(yaml: &str) -> Option<&str> {
    let id = yaml.lines().find_map(|line| line.strip_prefix("id:"))?.trim().trim_matches(['"', '\'']);
    bugsig_core::signature::is_valid_id(id).then_some(id)
}

fn starting_from_catalog(view: &View) -> PlaygroundForm {
    let signature = view.app.catalog().get(view.address.get("signature")).ok();
    let examples = signature.iter().flat_map(|own| &own.examples);
    let text =
        examples.filter(|example| example.expect == Answer::Match).find_map(|example| example.log.clone());
    PlaygroundForm {
        yaml: signature.map_or(STARTER, Signature::yaml).to_owned(),
        text: text.unwrap_or_default(),
        from: String::new(),
    }
}

/// A draft for the failure or the line that the address names.
fn drafted(Kept { report, text }: &Kept, address: &Address) -> Result<Option<String>, Refusal> {
    if let Some(number) = address.number("failure")? {
        let failure = report
            .failures
            .get(number.wrapping_sub(1))
            .ok_or_else(|| Refusal::not_found("it has no such failure"))?;
        return Ok(draft::offer(&Subject::of_failure(failure, report)));
    }
    let logs = kept_logs(text);
    let (log, chosen) = log::find(&logs, address)?;
    let line = log.lines().find(|(number, _)| Some(*number) == chosen);
    let line = readable(line.ok_or_else(|| Refusal::not_found("that line was not kept"))?.1);
    Ok(draft::offer(&Subject::of_line(line.lines().last().unwrap_or_default())))
}

/// With `options`, it also tries the signature.
fn draw(view: &View, entered: PlaygroundForm, options: Option<Options>, mut notice: Option<String>) -> Reply {
    let mut source = None;
    if !entered.from.is_empty() {
        match view.kept(&entered.from) {
            Ok(kept) => {
                let links = Links::of_kept(view.address.to(&entered.from), &kept, false);
                source = Some((kept, links));
            }
            // What was typed must not be lost with it.
            Err(refusal) => notice = Some(refusal.message),
        }
    }
    let sample = match &source {
        Some((kept, _)) if entered.text.trim().is_empty() => Sample::Kept(kept),
        _ => Sample::Text(&entered.text),
    };
    let trial = options.map(|options| try_out(&entered.yaml, sample, options));
    let namesake = namesake(view.app.catalog(), &entered.yaml, trial.as_ref());
    let address = &view.address;
    view.page("Playground", PlaygroundPage { address, entered, source, notice, namesake, trial })
}

fn namesake<'a>(
    catalog: &'a Catalog,
    yaml: &str,
    trial: Option<&Result<Preview, Error>>,
) -> Option<&'a Signature> {
    let explained = trial.and_then(|trial| trial.as_ref().ok()?.id.as_deref());
    catalog.get(explained.or(id_in(yaml))?).ok()
}

impl PlaygroundPage<'_> {
    fn errors(&self, trial: &Preview) -> usize {
        trial.checked.count(Severity::Error)
    }

    /// Where a line of the sample can be read in its log.
    fn link(&self, file: &str, line: &u64) -> Option<String> {
        self.source.as_ref().filter(|_| self.entered.text.trim().is_empty())?.1.line(file, line, &None)
    }
}
