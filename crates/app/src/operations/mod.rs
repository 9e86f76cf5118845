//! Everything that can be asked of bugsig by a command or over HTTP.
//!
//! An operation is declared once: a request, a response and a function. Its command's flags are the request's fields,
//! and so are its route's parameters. Their comments are both the help and the OpenAPI description.

mod bugs;
mod failures;
pub mod parameters;
pub mod quarantines;
mod runs;
mod selection;
mod signatures;
mod trends;

pub use bugs::{ListRegressions, SearchBugs, ShowBug, Suggest};
use bugsig_core::{Error, Options};
pub use failures::{Label, ListUnknown, ShowFailure, Unlabel};
pub use quarantines::ListQuarantines;
pub use runs::{IsRecorded, ListRuns, Prune, Relabel, RemoveRun, SearchRuns, ShowRun, Submit};
use schemars::JsonSchema;
pub use selection::RunSelection;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use signatures::{Disable, Enable, GetCatalog, ListSignatures, ShowSignature};
pub use trends::{ListTests, ShowChange, ShowStats, ShowStatus};

use super::App;

/// Each of these has a route and an entry in the OpenAPI description.
pub fn visit_all(visitor: &mut impl Visitor) {
    visitor.visit::<Submit>();
    visitor.visit::<IsRecorded>();
    visitor.visit::<ListRuns>();
    visitor.visit::<ShowRun>();
    visitor.visit::<RemoveRun>();
    visitor.visit::<SearchRuns>();
    visitor.visit::<Relabel>();
    visitor.visit::<Prune>();
    visitor.visit::<ShowStatus>();
    visitor.visit::<ShowChange>();
    visitor.visit::<ShowStats>();
    visitor.visit::<ListTests>();
    visitor.visit::<ListQuarantines>();
    visitor.visit::<ListUnknown>();
    visitor.visit::<ShowFailure>();
    visitor.visit::<Label>();
    visitor.visit::<Unlabel>();
    visitor.visit::<Suggest>();
    visitor.visit::<SearchBugs>();
    visitor.visit::<ShowBug>();
    visitor.visit::<ListRegressions>();
    visitor.visit::<GetCatalog>();
    visitor.visit::<ListSignatures>();
    visitor.visit::<ShowSignature>();
    visitor.visit::<Disable>();
    visitor.visit::<Enable>();
}

pub trait Visitor {
    fn visit<R: Operation>(&mut self);
}

/// A request, with all that is needed to answer it here or to send it to a server.
pub trait Operation: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    type Response: Serialize + JsonSchema;

    const METHOD: Method = Method::Get;
    /// Under `/api/v1`. A part in braces is the field of that name.
    const PATH: &str;
    /// The field that is sent as the body. All others are parameters of the query.
    const BODY: Option<&str> = None;
    const WORK: Work = Work::Question;
    /// Loading them takes most of a short command's time.
    const NEEDS_SIGNATURES: bool = true;
    /// Whether a scan needs it, so that the token of jobs may ask for it.
    const IS_FOR_JOBS: bool = false;

    /// `options` has the threads to use, the progress to report and the flag that stops the work.
    fn run(self, app: &App, options: &Options) -> Result<Self::Response, Error>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Get,
    Post,
    Delete,
}

/// A server has a queue for each, so that slow work never keeps a job from recording.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Question,
    /// It may take as long as a scan.
    Slow,
    Recording,
}
