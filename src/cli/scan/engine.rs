//! Scans runs with the database here, or with a server's.

use bugsig_app::operations::{GetCatalog, IsRecorded, Operation, RunSelection, Submit};
use bugsig_app::{App, Completed, Matched, ScanRequest, Scanned, Submission, TeamSignatures};
use bugsig_core::codeowners::CodeOwners;
use bugsig_core::model::{Fact, Problem, ProblemCode};
use bugsig_core::signature::Builtin;
use bugsig_core::triage::Profile;
use bugsig_core::{Error, Options, Run, Triage};
use bugsig_services::ci::ListedRun;

use crate::cli::args::Common;
use crate::cli::output;
use crate::cli::remote::ServerClient;

const SERVER: &str = "the server";

pub struct Engine {
    pub code_owners: Option<CodeOwners>,
    app: App,
    request: ScanRequest,
    /// False with a server, and once recording has failed, so that a job waits for a lock only once.
    records_here: bool,
    /// `None` also once the server has failed, so that a job waits for it only once.
    server: Option<ServerClient>,
    /// The server went away after it gave its signatures. Each report from then on says so.
    lost_server: Option<Problem>,
    /// It fails the first recording, or a team would not notice that its history has stopped.
    wrong_token: Option<Error>,
}

impl Engine {
    /// With a server, the database here is left alone, even if the server cannot be used.
    pub fn new(
        mut server: Option<ServerClient>,
        common: &Common,
        options: Options,
        request: ScanRequest,
    ) -> anyhow::Result<Self> {
        let db = common.db().ok().filter(|_| server.is_none());
        let records_here = request.record && server.is_none();
        let mut wrong_token = None;
        let team = match server.as_ref().map(|server| server.ask(&GetCatalog {})) {
            None => common.team_here(),
            Some(Ok(team)) => team,
            Some(Err(error)) => {
                output::warning(without_server("signatures, history and bugs", request, &error));
                let team = TeamSignatures::unavailable(SERVER, &error);
                server = None;
                wrong_token =
                    Some(error).filter(|error| request.record && matches!(error, Error::Invalid(_)));
                team
            }
        };
        // A signature that does not load is a problem of each report.
        let catalog = common.load(Builtin::WithoutExamples, &team)?;
        catalog.warnings.iter().for_each(|warning| output::warning(warning.to_string()));
        let app = App::new(Triage::with_options(catalog, options), db);
        Ok(Self { code_owners: None, app, request, records_here, server, lost_server: None, wrong_token })
    }

    /// Whether the history has a run with this link.
    pub fn is_recorded(&self, url: &str) -> Result<bool, Error> {
        self.ask(IsRecorded { link: url.to_owned(), runs: RunSelection::default() })
    }

    /// Whether the history has a job of the run's latest attempt, as far as the list of runs lets it tell.
    pub fn has_latest_attempt(&self, run: &ListedRun) -> Result<bool, Error> {
        let Some((branch, started)) = run.latest_attempt.clone() else { return Ok(false) };
        let runs = RunSelection { branch: Some(branch), since: Some(started), ..RunSelection::default() };
        self.ask(IsRecorded { link: run.link.clone(), runs })
    }

    /// A server that cannot tell gets the run again.
    fn ask(&self, question: IsRecorded) -> Result<bool, Error> {
        match &self.server {
            Some(server) => Ok(server.ask(&question).is_ok_and(|answer| answer.is_recorded)),
            None => Ok(question.run(&self.app, &self.app.triage().options)?.is_recorded),
        }
    }

    pub fn scan(&mut self, run: Run, options: &Options) -> Result<(Scanned, Profile), Error> {
        // The source of a command's run is the command, and no path.
        let folder = std::env::current_dir().ok().filter(|_| Fact::ExitStatus.of(&run.facts).is_none());
        let (mut matched, profile) = self.app.read(run, options, self.request, folder.as_deref())?;
        if let Some(owners) = &self.code_owners {
            owners.apply(&mut matched.report);
        }
        let answer = self.server.as_ref().map(|server| self.submit(server, &matched));
        let scanned = match answer {
            Some(Ok(Completed { report, warnings })) => Scanned { report, warnings, unrecorded: None },
            Some(Err(error)) => {
                self.server = None;
                let message = without_server("history and bugs", self.request, &error);
                self.lost_server = Some(Problem::new(SERVER, ProblemCode::Unavailable.as_str(), &message));
                let mut scanned = self.complete_here(matched);
                scanned.warnings.push(message);
                // The server was there, so this is a recording that failed, as it would on a database here.
                scanned.unrecorded = self.request.record.then_some(error);
                scanned
            }
            None => self.complete_here(matched),
        };
        Ok((scanned, profile))
    }

    fn submit(&self, server: &ServerClient, matched: &Matched) -> Result<Completed, Error> {
        let submission =
            Submission::new(matched, self.request).map_err(|error| Error::Invalid(error.to_string()))?;
        server.ask(&Submit { submission })
    }

    fn complete_here(&mut self, mut matched: Matched) -> Scanned {
        matched.report.problems.extend(self.lost_server.clone());
        let mut scanned =
            self.app.complete(matched, ScanRequest { record: self.records_here, ..self.request });
        scanned.unrecorded = scanned.unrecorded.or(self.wrong_token.take());
        if scanned.unrecorded.is_some() {
            self.records_here = false;
        }
        scanned
    }
}

fn without_server(missing: &str, request: ScanRequest, error: &Error) -> String {
    let unrecorded = if request.record { ", and is not recorded" } else { "" };
    format!("the report lacks the server's {missing}{unrecorded}: {error}")
}
