//! A job as GitLab gives it, with its log and test results.

use std::io::{self, Read, Seek, SeekFrom};

use bugsig_core::input::{Case, Outcome};
use bugsig_core::model::RunResult;
use bugsig_core::text::words::byte_size;
use bugsig_exports::fields;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Project, READ_SCOPE};
use crate::api_error::{ApiError, if_offered};
use crate::ci::{JobFiles, LARGEST_ARTIFACT, Spool};

const LOG: &str = "job.log";
const ARCHIVE: &str = "artifacts.zip";
const CLOSING_BYTES: u64 = 16 << 10;

#[derive(Deserialize)]
pub struct JobReply {
    pub id: u64,
    pub name: String,
    status: String,
    pub web_url: Option<String>,
    pub stage: Option<String>,
    pub failure_reason: Option<String>,
    pub allow_failure: Option<bool>,
    pub started_at: Option<Timestamp>,
    /// In seconds.
    pub duration: Option<f64>,
    pub created_at: Option<Timestamp>,
    artifacts_expire_at: Option<Timestamp>,
    #[serde(default)]
    artifacts: Value,
    #[serde(default)]
    artifacts_file: Value,
    #[serde(default)]
    pub pipeline: Value,
}

pub struct PipelineJob {
    /// A child pipeline may be of another project.
    pub project: Project,
    pub pipeline: u64,
    pub reply: JobReply,
    /// Counts the jobs of this name in the pipeline, from 1.
    pub attempt: u32,
    pub was_retried: bool,
}

impl PipelineJob {
    /// `None` for a job that was skipped, waits or runs.
    pub fn outcome(&self) -> Option<RunResult> {
        match self.reply.status.as_str() {
            "success" => Some(RunResult::Passed),
            "failed" => Some(RunResult::Failed),
            "canceled" => Some(RunResult::Aborted),
            _ => None,
        }
    }

    pub fn status(&self) -> &str {
        &self.reply.status
    }

    pub fn is_unfinished(&self) -> bool {
        self.outcome().is_none() && !["skipped", "manual"].contains(&self.reply.status.as_str())
    }

    pub fn download(&self, files: &mut JobFiles) -> Result<(), ApiError> {
        let url = self.project.url(&format!("jobs/{}/trace", self.reply.id), &[]);
        let download = self.project.api.download(&url).map_err(|error| error.needing(READ_SCOPE));
        let mut log_says_why = false;
        if let Some(mut log) = files.fetch_log(LOG, download)? {
            log_says_why =
                has_closing_line(&mut log).map_err(|error| self.project.api.malformed(&error.to_string()))?;
            files.add_log(LOG, log);
        }
        if let Some(reason) = &self.reply.failure_reason
            && reason != "script_failure"
            && !log_says_why
        {
            files.add_reason(format!("ERROR: GitLab ended the job with the reason {reason}\n"));
        }
        if !self.add_archive(files) {
            self.add_test_report(files);
        }
        Ok(())
    }

    /// Returns whether the archive held test results, or may have.
    fn add_archive(&self, files: &mut JobFiles) -> bool {
        if self.outcome() != Some(RunResult::Failed) {
            return false;
        }
        if self.reply.artifacts_file["size"].as_u64() > Some(LARGEST_ARTIFACT) {
            files
                .warnings
                .push(format!("its artifacts are over {}, and were not read", byte_size(LARGEST_ARTIFACT)));
            return false;
        }
        let url = self.project.url(&format!("jobs/{}/artifacts", self.reply.id), &[]);
        match self.project.api.download(&url) {
            Err(error) if error.is_missing() => {
                if self.reply.artifacts_expire_at.is_some_and(|time| time < Timestamp::now()) {
                    files
                        .warnings
                        .push("its artifacts have expired, with any test results in them".to_owned());
                }
                false
            }
            download => files.add_results(ARCHIVE, download),
        }
    }

    /// A JUnit report is in the archive only if `paths` names it too. GitLab parses it all the same, into a suite
    /// with the job's name. Parallel jobs share one suite, which is then no single job's.
    fn add_test_report(&self, files: &mut JobFiles) {
        let has_report = fields::items(&self.reply.artifacts).iter().any(|file| file["file_type"] == "junit");
        if !has_report || self.was_retried {
            return;
        }
        let url = self.project.url(&format!("pipelines/{}/test_report", self.pipeline), &[]);
        let report: Value = match if_offered(self.project.api.get_as(&url)) {
            Ok(report) => report,
            Err(error) => return files.add_problem("test-report.xml", error.to_string()),
        };
        match fields::items(&report["test_suites"]).iter().find(|suite| suite["name"] == self.reply.name) {
            Some(suite) => {
                let cases: Vec<_> = fields::items(&suite["test_cases"]).iter().map(test_case).collect();
                files.add_test_report(cases);
            }
            None if self.outcome() == Some(RunResult::Failed) => {
                files
                    .warnings
                    .push("its JUnit report was not read; name it in `artifacts: paths` too".to_owned());
            }
            None => {}
        }
    }
}

/// Whether the runner wrote why the job ended. It cannot if it was lost, or never took the job.
fn has_closing_line(log: &mut Spool) -> io::Result<bool> {
    let length = log.seek(SeekFrom::End(0))?;
    log.seek(SeekFrom::Start(length.saturating_sub(CLOSING_BYTES)))?;
    let mut end = Vec::new();
    log.read_to_end(&mut end)?;
    log.rewind()?;
    Ok(String::from_utf8_lossy(&end).contains("ERROR: Job failed"))
}

fn test_case(case: &Value) -> Case {
    Case {
        class: fields::text(&case["classname"]),
        name: fields::text(&case["name"]),
        outcome: match case["status"].as_str() {
            Some("failed" | "error") => Outcome::Failed,
            Some("skipped") => Outcome::Skipped,
            _ => Outcome::Passed,
        },
        // GitLab puts the failure's text here.
        failure: fields::text(&case["system_output"]),
        output: fields::text(&case["stack_trace"]),
        ..Case::default()
    }
}
