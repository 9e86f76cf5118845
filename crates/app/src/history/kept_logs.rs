//! A run's kept text as a person reads it: logs and outputs of tests, each with numbered lines.

use bugsig_core::log::line;
use bugsig_core::model::kept::{Chunk, KeptText};
use bugsig_core::text::words::{inert, shortened};

const LINE_CHARACTERS: usize = 2000;
/// A progress bar rewrites its line hundreds of times.
const LAST_REWRITES: usize = 3;

/// One log, or one failed test's output. Its middle may be missing.
pub struct KeptLog<'a> {
    pub file: &'a str,
    pub test: Option<&'a str>,
    chunks: &'a [Chunk],
}

pub fn kept_logs(text: &KeptText) -> Vec<KeptLog<'_>> {
    let mut logs = Vec::new();
    for chunks in text.chunks.chunk_by(|one, next| {
        (&one.file, &one.test, one.test_line) == (&next.file, &next.test, next.test_line)
    }) {
        logs.push(KeptLog { file: &chunks[0].file, test: chunks[0].test.as_deref(), chunks });
    }
    logs
}

impl<'a> KeptLog<'a> {
    /// The line of its results file that reports name for all of a test's output.
    pub fn test_line(&self) -> Option<u64> {
        self.chunks[0].test_line
    }

    /// As they are stored, with the numbers that they had.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &'a str)> + use<'a> {
        self.chunks.iter().flat_map(|chunk| (chunk.first_line..).zip(chunk.text.split_terminator('\n')))
    }

    pub fn text(&self) -> String {
        self.chunks.iter().map(|chunk| chunk.text.as_str()).collect()
    }
}

/// A stored line without the CI's prefix. Each carriage return starts a new row.
pub fn readable(stored: &str) -> String {
    let parts: Vec<&[u8]> = line::numbered(stored.as_bytes(), 1).map(|(_, part)| part).collect();
    let hidden = parts.len().saturating_sub(LAST_REWRITES);
    let mut rows = if hidden > 0 { vec!["…".to_owned()] } else { Vec::new() };
    for part in &parts[hidden..] {
        rows.push(inert(&shortened(&String::from_utf8_lossy(part), LINE_CHARACTERS)).into_owned());
    }
    rows.join("\n")
}

/// The same for the line that a reader has chosen, with nothing left out.
pub fn in_full(stored: &str) -> String {
    let parts = line::numbered(stored.as_bytes(), 1)
        .map(|(_, part)| inert(&String::from_utf8_lossy(part)).into_owned());
    Vec::from_iter(parts).join("\n")
}
