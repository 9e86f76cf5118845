//! A job's test results among the artifacts of its run.
//!
//! GitHub's list names neither job nor attempt, so an artifact is a job's only if the job's log says so.

use bugsig_core::text::regex;
use bugsig_core::text::words::byte_size;
use serde::Deserialize;

use super::client::Repository;
use super::log_marks::LogMarks;
use crate::api_error::{ApiError, Refusal};
use crate::ci::{JobFiles, LARGEST_ARTIFACT};

/// A larger artifact is fetched only if its name speaks of results. Most are binaries or images.
const LARGEST_UNNAMED: u64 = 32 << 20;
/// Each costs a request.
const MOST_UNNAMED: usize = 2;

#[derive(Deserialize)]
pub struct Artifact {
    id: u64,
    name: String,
    #[serde(default)]
    size_in_bytes: u64,
    #[serde(default)]
    expired: bool,
}

pub fn add_results(all: &[Artifact], marks: &LogMarks, repository: &Repository, files: &mut JobFiles) {
    let own = all.iter().filter(|artifact| marks.has_uploaded(artifact.id, &artifact.name));
    let (results, mut others): (Vec<_>, Vec<_>) =
        own.filter(|artifact| !artifact.is_other_file()).partition(|artifact| artifact.is_named_as_results());
    let mut has_results = false;
    for artifact in results {
        has_results |= artifact.add_to(files, repository).unwrap_or_else(|reason| {
            let message = format!("its test results were not read: {reason}");
            files.add_problem(&format!("artifacts/{}", artifact.name), message);
            true
        });
    }
    // Nothing says that these hold results, so one that cannot be read casts no doubt on the report.
    others.retain(|artifact| !has_results && artifact.size_in_bytes <= LARGEST_UNNAMED);
    others.sort_by_key(|artifact| artifact.size_in_bytes);
    for (index, artifact) in others.into_iter().enumerate() {
        let read = match index {
            ..MOST_UNNAMED => artifact.add_to(files, repository),
            _ => Err("if it holds test results, put `results` in its name".to_owned()),
        };
        if let Err(reason) = read {
            files.warnings.push(format!("the artifact {} was not read: {reason}", artifact.name));
        }
    }
}

impl Artifact {
    /// `test-results` is, and so is a small `e2e`. `image-latest` is not, nor a large `test-image`.
    fn is_named_as_results(&self) -> bool {
        let speaks_of_tests = regex!(r"(?i)(?:^|[^a-z]|py|unit)test|spec|e2e").is_match(&self.name);
        regex!(r"(?i)[jnx]unit|result|report|surefire|trx|ctrf").is_match(&self.name)
            || (speaks_of_tests && self.size_in_bytes <= LARGEST_UNNAMED)
    }

    /// A file that is uploaded unzipped gives the artifact its name.
    fn is_other_file(&self) -> bool {
        let is_file = regex!(r"(?i)\.(?:html?|pdf|png|jpe?g|svg|webm|mp4|tar|t?gz|whl|jar|exe|apk)$");
        is_file.is_match(&self.name)
    }

    /// Returns whether it held test results.
    fn add_to(&self, files: &mut JobFiles, repository: &Repository) -> Result<bool, String> {
        if self.expired {
            return Err("this artifact has expired".to_owned());
        }
        if self.size_in_bytes > LARGEST_ARTIFACT {
            let limit = byte_size(LARGEST_ARTIFACT);
            return Err(format!("it is larger than {limit}; upload the test results on their own"));
        }
        match repository.download(&format!("actions/artifacts/{}/zip", self.id)) {
            // It is a web page.
            Err(ApiError { refusal: Refusal::Malformed, .. }) => Ok(false),
            download => files.try_results(&self.name, download),
        }
    }
}
