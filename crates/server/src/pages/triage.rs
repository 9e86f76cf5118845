//! Scans what someone pastes, drops or links to.

use std::sync::Arc;

use askama::Template;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use bugsig_app::links::{Fetched, client_for};
use bugsig_app::{Matched, SIMILAR_BUGS, ScanRequest};
use bugsig_authoring::draft;
use bugsig_core::log::mask::mask_path;
use bugsig_core::model::Fact;
use bugsig_core::model::kept::{Chunk, KeptText};
use bugsig_render::html::ServedLinks;
use bugsig_services::http::Host;
use bugsig_services::link::{Link, is_link};
use multer::{Constraints, Multipart, SizeLimit};

use super::address::Address;
use super::origin::Links;
use super::view::{View, Visit, redirect};
use super::wording::{Count, brief, without_flags};
use crate::access;
use crate::reply::{Refusal, Reply};
use crate::state::Server;
use crate::triage_cache::{Kept, LARGEST_TEXT, Triaged};
use crate::upload::{self, Upload};

const LARGEST_PASTE: u64 = 8 << 20;
/// Longer text is a log or a report, whatever links it has.
const LONGEST_REMARK: usize = 600;
/// Longer text is a log and not a bug report, so only its failure is compared with known bugs.
const LARGEST_BUG_REPORT: usize = 256 << 10;

#[derive(Template)]
#[template(path = "pages/triage.html")]
struct TriagePage<'a> {
    address: &'a Address,
    hosts: &'a [Host],
    /// What was refused, so that it need not be typed again.
    text: &'a str,
    record: bool,
    /// A run's link that has words around it.
    doubtful_link: Option<&'a str>,
    refusal: Option<&'a str>,
    result: Option<JobResult<'a>>,
}

struct JobResult<'a> {
    triaged: &'a Triaged,
    kept: Arc<Kept>,
    links: Links,
    /// The number of its failure, and its YAML.
    draft: Option<(usize, String)>,
}

impl JobResult<'_> {
    /// The name and the address of each job, and whether it is this one.
    fn jobs(&self) -> Vec<(String, Address, bool)> {
        let mut jobs = Vec::new();
        for (index, job) in self.triaged.jobs.iter().enumerate() {
            let name = brief(job.report.run.fact(Fact::Job).unwrap_or(&job.report.run.source));
            let address = address_of(&self.links.page, self.triaged, index);
            jobs.push((name, address, Arc::ptr_eq(job, &self.kept)));
        }
        jobs
    }
}

impl<'a> TriagePage<'a> {
    fn empty(view: &'a View) -> Self {
        Self {
            address: &view.address,
            hosts: &view.server.settings.fetch_from,
            text: "",
            record: false,
            doubtful_link: None,
            refusal: None,
            result: None,
        }
    }
}

fn address_of(here: &Address, triaged: &Triaged, job: usize) -> Address {
    here.to(&format!("/triage/{}/{job}", triaged.key))
}

pub fn form(view: &View) -> Reply {
    view.page("Triage", TriagePage::empty(view))
}

/// The result has an address of its own, which Back and Reload can return to.
pub async fn submit(visit: Visit, headers: HeaderMap, body: Body) -> Reply {
    let mut entered = TriageForm::default();
    // The guard's own answer to a late request has no form.
    let time = visit.server.settings.time_limit.mul_f32(0.9);
    let late =
        |_| Err(Refusal::unavailable("that took too long; try again, or download the log and drop it here"));
    let fetched = tokio::time::timeout(time, read(&visit.server, &headers, body, &mut entered))
        .await
        .unwrap_or_else(late);
    visit
        .show(move |view| {
            let form = TriagePage { text: &entered.text, record: entered.record, ..TriagePage::empty(view) };
            match fetched
                .and_then(|fetched| fetched.map(|fetched| complete(view, fetched, &entered)).transpose())
            {
                Ok(Some(triaged)) => redirect(&address_of(&view.address, &triaged, 0)),
                Ok(None) => {
                    view.page("Triage", TriagePage { doubtful_link: entered.link_among_words(), ..form })
                }
                Err(refusal) => refuse(view, form, &refusal),
            }
        })
        .await
}

pub fn result(view: &View, (key, job): (String, String)) -> Reply {
    let triaged = match view.server.triage_cache.get(&key) {
        Ok(triaged) => triaged,
        Err(refusal) => return refuse(view, TriagePage::empty(view), &refusal),
    };
    let kept = triaged.job(&job)?;
    let page = view.address.to(&format!("/triage/{}/{job}", triaged.key));
    let links = Links::of_kept(page, &kept, triaged.is_recorded);
    let draft = draft::offer_for(&kept.report);
    let result = Some(JobResult { triaged: &triaged, kept, links, draft });
    view.page("Triage", TriagePage { result, ..TriagePage::empty(view) })
}

fn refuse(view: &View, form: TriagePage, Refusal { status, message }: &Refusal) -> Reply {
    view.page_with(*status, "Triage", TriagePage { refusal: Some(&without_flags(message)), ..form })
}

#[derive(Default)]
struct TriageForm {
    text: String,
    record: bool,
    /// `link` or `text`, once the reader has said which of them is meant.
    meant: String,
}

impl TriageForm {
    fn link(&self) -> Option<&str> {
        let alone =
            Some(self.text.trim()).filter(|text| is_link(text) && !text.contains(char::is_whitespace));
        alone.or_else(|| self.link_among_words().filter(|_| self.meant == "link"))
    }

    /// As in a line from a chat: `see <https://…/runs/42>, it failed again`.
    fn link_among_words(&self) -> Option<&str> {
        let words = self.text.split(|c: char| c.is_whitespace() || "<>()[]|\"'".contains(c));
        let mut links = words
            .map(|word| word.trim_end_matches(['.', ',', ';', ':', '!', '?']))
            .filter(|word| is_link(word));
        let is_run = |link: &&str| {
            Link::parse(link).is_ok_and(|link| !matches!(link, Link::Plain(_))) || link.ends_with(".log")
        };
        (self.text.len() <= LONGEST_REMARK).then(|| links.find(is_run))?
    }
}

fn unreadable(error: multer::Error) -> Refusal {
    match error {
        multer::Error::FieldSizeExceeded { .. } | multer::Error::StreamSizeExceeded { .. } => Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "that is too much to paste; save it as a file, and drop that",
        ),
        other => Refusal::bad_request(format!("the form could not be read: {other}")),
    }
}

/// The form sends its file last. Text wins over it, since a browser may send a file that was chosen long ago.
/// `None` if the reader must first say what is meant.
async fn read(
    server: &Arc<Server>,
    headers: &HeaderMap,
    body: Body,
    entered: &mut TriageForm,
) -> Result<Option<Fetched>, Refusal> {
    let boundary = multer::parse_boundary(access::header_text(headers, "content-type").unwrap_or_default());
    let sizes = SizeLimit::new()
        .whole_stream(server.settings.max_upload + LARGEST_PASTE)
        .for_field("text", LARGEST_PASTE)
        .for_field("record", 16)
        .for_field("meant", 16);
    let constraints =
        Constraints::new().size_limit(sizes).allowed_fields(vec!["text", "record", "meant", "file"]);
    let mut form =
        Multipart::with_constraints(body.into_data_stream(), boundary.map_err(unreadable)?, constraints);
    // A request to record keeps the text, which the result's log needs in any case.
    let request = ScanRequest { record: true, max_text: Some(LARGEST_TEXT), ..ScanRequest::default() };

    while let Some(field) = form.next_field().await.map_err(unreadable)? {
        match (field.name(), field.file_name().filter(|name| !name.is_empty()).map(str::to_owned)) {
            (_, Some(name)) if entered.text.is_empty() => {
                let matched = upload::read(server, Upload { request, ..Upload::named(&name) }, field).await?;
                return Ok(Some(named(matched, &name)));
            }
            (Some("text"), _) => {
                let text = field.text().await.map_err(unreadable)?;
                entered.text = if text.trim().is_empty() { String::new() } else { text };
            }
            (Some("record"), _) => entered.record = true,
            (Some("meant"), _) => entered.meant = field.text().await.map_err(unreadable)?,
            _ => {}
        }
    }
    if let Some(link) = entered.link() {
        let client = client_for(link, &server.settings.fetch_from, server.settings.timeout)?;
        let link = link.to_owned();
        let scan =
            server.start_scan(move |app, options| Ok(app.read_link(&link, &client, &options, request)?));
        return scan.await?.await.map(Some);
    }
    if entered.meant.is_empty() && entered.link_among_words().is_some() {
        return Ok(None);
    }
    let pasted = futures_util::stream::iter([Ok::<_, std::convert::Infallible>(entered.text.clone().into())]);
    let matched = upload::read(server, Upload { request, ..Upload::named("text") }, pasted).await?;
    Ok(Some(named(matched, "pasted text")))
}

fn named(mut matched: Matched, source: &str) -> Fetched {
    matched.source = mask_path(source);
    matched.report.run.source = matched.source.clone();
    Fetched { jobs: vec![matched], warnings: Vec::new() }
}

/// Adds the history and the bugs, and puts the result in the cache.
fn complete(
    view: &View,
    Fetched { jobs, mut warnings }: Fetched,
    entered: &TriageForm,
) -> Result<Arc<Triaged>, Refusal> {
    let app = view.app;
    let mut is_recorded = entered.record;
    let mut kept = Vec::new();
    for mut matched in jobs {
        let text =
            if entered.record { matched.text.clone() } else { matched.text.take() }.unwrap_or_default();
        let scanned = app.complete(matched, ScanRequest { record: entered.record, ..ScanRequest::default() });
        is_recorded &= scanned.unrecorded.is_none();
        warnings.extend(scanned.unrecorded.map(|error| format!("it was not recorded: {error}")));
        warnings.extend(scanned.warnings);
        let mut report = scanned.report;
        view.server.metrics.count_scan(&report);

        if let Some(whole) = as_one_text(&text).filter(|_| entered.link().is_none()) {
            warnings.extend(app.library()?.add_similar_to_whole(&whole, &mut report, SIMILAR_BUGS)?);
        }
        kept.push(Kept { report, text });
    }
    view.server.triage_cache.put(kept, warnings, is_recorded)
}

/// What was pasted or dropped, if it is one text that is short enough to be a bug report.
fn as_one_text(kept: &KeptText) -> Option<String> {
    let texts = kept.chunks.iter().map(|chunk| chunk.text.as_str());
    let is_of_the_text = |chunk: &Chunk| chunk.is_named && chunk.test.is_none();
    let is_short = texts.clone().map(str::len).sum::<usize>() <= LARGEST_BUG_REPORT;
    (is_short && !kept.chunks.is_empty() && kept.chunks.iter().all(is_of_the_text)).then(|| texts.collect())
}
