//! What was downloaded of one job, gathered into a run.

use std::io::{self, Cursor, Read, Seek};

use bugsig_core::input::{Body, Case, Entry, ResultFormat, Run, Source};
use bugsig_core::model::ProblemCode;
use bugsig_core::text::words::byte_size;
use tempfile::SpooledTempFile;
use zip::{ZipArchive, ZipWriter};

use crate::api_error::{ApiError, Refusal};

const LARGEST_LOG: u64 = 4 << 30;
const BYTES_IN_MEMORY: usize = 4 << 20;

/// A download in memory or, if it is large, in a temporary file that has no name.
pub type Spool = SpooledTempFile;

fn spool(content: impl Read, limit: u64) -> Result<Spool, ApiError> {
    let mut spool = Spool::new(BYTES_IN_MEMORY);
    let copied = io::copy(&mut content.take(limit + 1), &mut spool);
    match copied.and_then(|length| spool.rewind().map(|()| length)) {
        Ok(length) if length <= limit => Ok(spool),
        Ok(_) => Err(ApiError::new(Refusal::Rejected, format!("it is larger than {}", byte_size(limit)))),
        Err(error) => Err(ApiError::new(Refusal::Unavailable, format!("the download failed: {error}"))),
    }
}

pub struct JobFiles {
    pub run: Run,
    /// What the user should know, and does not make the report doubtful.
    pub warnings: Vec<String>,
}

impl JobFiles {
    /// `None` for a log that the service no longer has, which becomes a problem of the report.
    pub fn fetch_log(
        &mut self,
        name: &str,
        download: Result<impl Read, ApiError>,
    ) -> Result<Option<Spool>, ApiError> {
        match download {
            Ok(content) => Ok(Some(spool(content, LARGEST_LOG)?)),
            Err(error) if error.is_missing() => {
                self.add_problem(name, format!("the log has expired, or was erased or never saved: {error}"));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub fn add_log(&mut self, name: &str, mut log: Spool) {
        match log.read(&mut [0]).and_then(|length| log.rewind().map(|()| length)) {
            Ok(0) => {}
            Ok(_) => self.add_named(name, log),
            Err(error) => self.add_problem(name, error.to_string()),
        }
    }

    /// Every clause is offered such a file, as it is one that is named on the command line.
    fn add_named(&mut self, name: &str, content: impl Read + Send + 'static) {
        let source = Source { path: name.into(), named: Some(name.into()), ..Source::default() };
        self.run.entries.push(Entry { source, body: Body::Stream(Box::new(content)), is_report: false });
    }

    /// Why the service says that it ended the job, where the log cannot.
    pub fn add_reason(&mut self, text: String) {
        self.add_named("failure-reason.log", Cursor::new(text));
    }

    pub fn add_problem(&mut self, name: &str, message: String) {
        self.run.add(name, Body::Skipped(ProblemCode::Unreadable, message));
    }

    /// Takes the test results out of an archive or a single file, and returns whether it had any, or may have.
    pub fn add_results(&mut self, name: &str, download: Result<impl Read, ApiError>) -> bool {
        self.try_results(name, download).unwrap_or_else(|reason| {
            self.add_problem(
                &format!("artifacts/{name}"),
                format!("its test results were not read: {reason}"),
            );
            true
        })
    }

    /// Likewise, but leaves it to the caller to tell why they could not be read.
    pub fn try_results(&mut self, name: &str, download: Result<impl Read, ApiError>) -> Result<bool, String> {
        let artifact = download.and_then(|content| spool(content, LARGEST_ARTIFACT));
        let results = extract(name, artifact.map_err(|error| error.to_string())?);
        let Some(results) = results.map_err(|error| error.to_string())? else { return Ok(false) };
        self.run.add_file(&format!("artifacts/{name}"), results);
        Ok(true)
    }

    /// Tests that the service has parsed itself.
    pub fn add_test_report(&mut self, mut cases: Vec<Case>) {
        for (case, number) in cases.iter_mut().zip(1..) {
            case.line = number;
            case.failure.retain(|c| c != '\0');
        }
        if !cases.is_empty() {
            self.run.add("test-report.xml", Body::Tests(cases));
        }
    }
}

pub const LARGEST_ARTIFACT: u64 = 512 << 20;
const HEAD_BYTES: u64 = 64 << 10;
const EXTENSIONS: [&str; 6] = ["xml", "trx", "tap", "json", "jsonl", "ndjson"];

pub fn may_hold_results(file_name: &str) -> bool {
    file_name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end.to_lowercase().as_str()))
}

fn holds_results(name: &str, content: impl Read) -> io::Result<bool> {
    let mut head = Vec::new();
    content.take(HEAD_BYTES).read_to_end(&mut head)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&head);
    let source = Source { path: name.into(), ..Source::default() };
    Ok(ResultFormat::recognise(text.as_bytes(), &source).is_some())
}

/// An artifact's binaries, sources and pages are no evidence of a failure. This gives
/// a zip of the results alone, or the artifact itself if it is one file of them. Members are copied as they are
/// packed, so the scan's limits on unpacking still hold.
pub fn extract(name: &str, mut artifact: SpooledTempFile) -> io::Result<Option<SpooledTempFile>> {
    if may_hold_results(name) {
        let is_kept = holds_results(name, &mut artifact)?;
        artifact.rewind()?;
        if is_kept {
            return Ok(Some(artifact));
        }
    }
    let mut start = Vec::new();
    Read::by_ref(&mut artifact).take(2).read_to_end(&mut start)?;
    if start != b"PK" {
        return Ok(None);
    }
    let mut archive = ZipArchive::new(artifact)?;
    let mut results = ZipWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
    let mut is_empty = true;
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?.name()?.to_string();
        if may_hold_results(&member) && holds_results(&member, archive.by_index(index)?)? {
            results.raw_copy_file(archive.by_index_raw(index)?)?;
            is_empty = false;
        }
    }
    let mut results = results.finish()?;
    results.rewind()?;
    Ok((!is_empty).then_some(results))
}
