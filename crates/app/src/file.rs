//! Files a recorded failure as a bug, once, and labels the failure with it.

use std::time::Duration;

use bugsig_core::Error;
use bugsig_core::model::{BugRef, Failure, REPORT_SCHEMA, Similar};
use bugsig_services::api_error::{ApiError, Refusal};
use bugsig_services::bug_writer::{BugWriter, NewBug};
use bugsig_services::http::Client;
use bugsig_services::trackers::Tracker;
use bugsig_store::history::Filter;
use bugsig_store::{Filing, FilingKey, Store};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use serde_json::{Map, Value};

use super::label::LabelRequest;
use super::{App, bug_texts};

/// The bug names their branches, and links to some.
const LATEST_RUNS: usize = 100;
const MOST_DUPLICATES: usize = 3;
/// Another process may be waiting this long for the tracker's reply.
const REQUEST_TIME: Duration = Duration::from_secs(180);
/// How far our clock and the tracker's may differ.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_hours(1);

/// Where bugs are filed.
#[derive(Clone)]
pub struct Destination {
    pub tracker: Tracker,
    pub address: String,
    pub project: String,
    /// Further fields of the tracker's API.
    pub fields: Map<String, Value>,
}

pub struct FileRequest {
    /// Without one, there is only a preview.
    pub destination: Option<Destination>,
    pub component: Option<String>,
    pub title: Option<String>,
    pub submit: bool,
    /// Whether to file it although a known bug looks the same.
    pub force: bool,
}

/// The JSON of `bugs file`.
#[derive(Serialize)]
pub struct Filed {
    schema: u32,
    pub fingerprint: String,
    pub outcome: FileOutcome,
    pub title: String,
    pub body: String,
    /// The bug that was filed, now or earlier.
    pub bug: Option<BugRef>,
    /// The bugs that the failure's causes name, and then those that look the same.
    pub duplicates: Vec<Duplicate>,
    /// The label that names the bug.
    pub signature: Option<String>,
    pub warning: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileOutcome {
    Preview,
    Filed,
    AlreadyFiled,
    Duplicate,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Duplicate {
    Named(BugRef),
    Similar(Similar),
}

impl App {
    /// `name` is a fingerprint, or its start. Nothing is sent without `request.submit`.
    pub fn file(&self, name: &str, request: FileRequest, client: &Client) -> Result<Filed, Error> {
        let store = self.history()?;
        let shown = crate::history::show::failure(&store, name, &Filter::default(), 0, LATEST_RUNS)?;
        let fingerprint = shown.cluster.fingerprint.clone();
        let damaged =
            || Error::Invalid(format!("the reports that have {fingerprint} are damaged; scan a run again"));
        let failure = shown.latest.as_ref().ok_or_else(damaged)?;
        let bug = NewBug {
            title: request.title.unwrap_or_else(|| bug_texts::title(failure)),
            text: bug_texts::description(&shown, failure),
            fields: request.destination.as_ref().map(|own| own.fields.clone()).unwrap_or_default(),
            component: request.component,
        };
        let place =
            request.destination.as_ref().map(|own| format!("{} {}", own.address, own.project.to_lowercase()));
        let key = FilingKey { fingerprint: fingerprint.clone(), place: place.unwrap_or_default() };
        let mut filed = Filed {
            schema: REPORT_SCHEMA,
            fingerprint,
            outcome: FileOutcome::AlreadyFiled,
            title: bug.title.clone(),
            body: bug.text.plain(),
            bug: store.filing(&key)?.and_then(|filing| filing.bug),
            duplicates: Vec::new(),
            signature: None,
            warning: None,
        };
        if filed.bug.is_none() {
            filed.duplicates = self.duplicates(failure)?;
            filed.outcome = FileOutcome::Preview;
        }
        let Some(Destination { tracker, address, project, .. }) =
            request.destination.filter(|_| request.submit)
        else {
            return Ok(filed);
        };
        if filed.bug.is_none() {
            let api = tracker.api(client, &address, tracker.login(), "--url, --project and --field")?;
            let filer = Filer { store, key, writer: tracker.writer(api, &project)? };
            (filed.outcome, filed.bug) = match filer.find()? {
                Some(earlier) => (FileOutcome::AlreadyFiled, Some(earlier)),
                None if !filed.duplicates.is_empty() && !request.force => (FileOutcome::Duplicate, None),
                None => (FileOutcome::Filed, Some(filer.create(&bug)?)),
            };
        }
        self.label_with_bug(&mut filed, failure);
        Ok(filed)
    }

    fn duplicates(&self, failure: &Failure) -> Result<Vec<Duplicate>, Error> {
        let named = self.bugs_of(&failure.explained_by);
        let similar =
            self.bugs_like(&bugsig_bugs::query_text(failure), &failure.explained_by, MOST_DUPLICATES)?;
        let named = named.into_iter().map(Duplicate::Named);
        Ok(named.chain(similar.into_iter().map(Duplicate::Similar)).collect())
    }

    /// The bug exists whether or not this works, so a failure here is only a warning.
    fn label_with_bug(&self, filed: &mut Filed, failure: &Failure) {
        let Some(bug) = &filed.bug else { return };
        if self.bugs_of(&failure.explained_by).iter().any(|named| named.id == bug.id) {
            return;
        }
        let retry = self.is_retried(failure).then_some(true);
        let bugs = vec![bug.url.clone().unwrap_or(bug.id.clone())];
        match self.label(&filed.fingerprint, &LabelRequest { bugs, retry, ..LabelRequest::default() }) {
            Ok(labelled) => filed.signature = Some(labelled.signature),
            Err(error) => filed.warning = Some(error.to_string()),
        }
    }
}

/// Sends a bug at most once. The attempt is noted before it is made, and after a lost reply the tracker is asked.
struct Filer {
    store: Store,
    key: FilingKey,
    writer: Box<dyn BugWriter>,
}

impl Filer {
    /// The bug that any machine has filed for this fingerprint.
    fn find(&self) -> Result<Option<BugRef>, Error> {
        let started = self.store.filing(&self.key)?.map_or(Timestamp::now(), |filing| filing.started);
        let found = self.writer.find(&self.key.fingerprint, started - CLOCK_MARGIN)?;
        if found.is_some() {
            self.note(Duration::ZERO, found.clone())?;
        }
        Ok(found)
    }

    fn create(&self, bug: &NewBug) -> Result<BugRef, Error> {
        self.store.atomically(|| self.claim())?;
        match self.writer.create(bug) {
            Ok(created) => self.note(Duration::ZERO, Some(created.clone())).map(|()| created),
            Err(error) if matches!(error.refusal, Refusal::Unavailable | Refusal::Malformed) => {
                self.recover(&error)
            }
            Err(error) => {
                self.note(Duration::ZERO, None)?;
                Err(Error::Remote(format!("nothing was filed: {error}")))
            }
        }
    }

    fn claim(&self) -> Result<(), Error> {
        match self.store.filing(&self.key)? {
            Some(Filing { bug: Some(bug), .. }) => {
                Err(Error::Refused(format!("it has just been filed as {}", bug.id)))
            }
            Some(Filing { held_until, .. }) if held_until > Timestamp::now() => Err(Error::Refused(format!(
                "an earlier attempt has had no reply, and its bug may yet appear; try again after {held_until}"
            ))),
            _ => self.note(REQUEST_TIME + self.writer.search_lag(), None),
        }
    }

    fn recover(&self, error: &ApiError) -> Result<BugRef, Error> {
        self.note(self.writer.search_lag(), None)?;
        self.find().ok().flatten().ok_or_else(|| {
            Error::Remote(format!(
                "the bug may or may not have been filed: {error}. Run the command again: it looks for the bug first"
            ))
        })
    }

    /// `hold` is how long no other attempt may begin.
    fn note(&self, hold: Duration, bug: Option<BugRef>) -> Result<(), Error> {
        let now = Timestamp::now();
        self.store.put_filing(&self.key, &Filing { started: now, held_until: now + hold, bug })
    }
}
