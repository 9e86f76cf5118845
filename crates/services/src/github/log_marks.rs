//! The few lines of a job's log that tie it to the API's artifacts and steps.

use std::io::{self, BufRead, BufReader, Read, Seek};

use bugsig_core::log::mask::mask;
use bugsig_core::model::ReportedSteps;
use bugsig_core::text::regex;
use jiff::Timestamp;

use super::replies::{JobReply, ReportedStep};
use crate::ci::Spool;

const LONGEST_LINE: u64 = 64 << 10;
/// Of each kind. A log that has more was written to have them.
const MOST_MARKS: usize = 1000;

#[derive(Default)]
pub struct LogMarks {
    /// The ids of the artifacts that the job uploaded.
    uploaded_ids: Vec<u64>,
    /// Before version 4, which Enterprise Server cannot use, `upload-artifact` gives only the name.
    uploaded_names: Vec<String>,
    /// The number and the time of each line on which a step exited with an error.
    exits: Vec<(u64, Timestamp)>,
}

impl LogMarks {
    pub fn read(log: &mut Spool) -> io::Result<Self> {
        let mut marks = Self::default();
        let mut reader = BufReader::new(&mut *log);
        let mut line = Vec::new();
        let mut number = 1;
        while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
            marks.note(number, &String::from_utf8_lossy(&line));
            number += u64::from(line.ends_with(b"\n"));
            line.clear();
        }
        log.rewind()?;
        Ok(marks)
    }

    fn note(&mut self, number: u64, line: &str) {
        if let Some(found) = regex!(r"Artifact ID (?:is )?(\d+)").captures(line) {
            self.uploaded_ids.extend(found[1].parse::<u64>());
            self.uploaded_ids.truncate(MOST_MARKS);
        } else if let Some(found) = regex!(r"Artifact (.+) has been successfully uploaded!").captures(line) {
            self.uploaded_names.push(found[1].to_owned());
            self.uploaded_names.truncate(MOST_MARKS);
        } else if let Some((time, _)) = line.split_once(" ##[error]Process completed with exit code") {
            self.exits.extend(time.parse().map(|time| (number, time)));
            self.exits.truncate(MOST_MARKS);
        }
    }

    pub fn has_uploads(&self) -> bool {
        !self.uploaded_ids.is_empty() || !self.uploaded_names.is_empty()
    }

    pub fn has_uploaded(&self, id: u64, name: &str) -> bool {
        self.uploaded_ids.contains(&id) || self.uploaded_names.iter().any(|own| own == name)
    }

    /// A step with `continue-on-error` fails in the log, and succeeds in the API.
    pub fn reported_steps(&self, log: &str, job: &JobReply) -> ReportedSteps {
        let mut ignored_errors = Vec::new();
        for (line, time) in &self.exits {
            let running: Vec<&ReportedStep> =
                job.steps().iter().filter(|step| step.was_running_at(*time)).collect();
            if !running.is_empty() && running.iter().all(|step| !step.has_failed()) {
                ignored_errors.push(*line);
            }
        }
        let failed =
            job.steps().iter().filter(|step| step.has_failed()).map(|step| mask(&step.name)).collect();
        ReportedSteps { log: log.to_owned(), failed, ignored_errors }
    }
}
