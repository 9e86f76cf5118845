//! Quotes the lines that a search found.

use std::ops::Range;

use bugsig_core::Error;
use bugsig_core::model::JobKey;
use bugsig_core::model::kept::Chunk;
use bugsig_core::text::words::shortened;
use bugsig_store::Store;
use bugsig_store::history::{ChunkKey, RunId, StoredRun};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Search;

const LINE_CHARACTERS: usize = 2000;
/// How much of a longer line stands before its match.
const LEAD_BYTES: usize = 500;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    pub run: RunId,
    pub source: String,
    pub url: Option<String>,
    #[serde(flatten)]
    pub job: JobKey,
    #[schemars(with = "String")]
    pub started: Timestamp,
    pub file: String,
    /// In a test's output, the line of its case.
    pub line: u64,
    pub test: Option<String>,
    /// In a test's output, its line there.
    #[serde(default)]
    pub row: Option<u64>,
    pub text: String,
    /// The characters of `text` that match.
    pub span: Range<usize>,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Search<'_> {
    pub(super) fn hits(
        &self,
        store: &Store,
        run: &StoredRun,
        key: ChunkKey,
        indices: &[usize],
    ) -> Result<Vec<Hit>, Error> {
        let Some(chunk) = unpacked(store, key)? else { return Ok(Vec::new()) };
        let (earlier, later) =
            if self.context > 0 { neighbours(store, key, &chunk) } else { Default::default() };
        let mut lines: Vec<&str> = earlier.split_terminator('\n').collect();
        let own_start = lines.len();
        lines.extend(chunk.text.split_terminator('\n').chain(later.split_terminator('\n')));

        let mut hits = Vec::new();
        for &index in indices {
            let at = own_start + index;
            let (text, span) = self.quoted(lines[at]);
            hits.push(Hit {
                run: run.id,
                source: run.source.clone(),
                url: run.url.clone(),
                job: run.job.clone(),
                started: run.started,
                file: chunk.file.clone(),
                line: chunk.test_line.unwrap_or(chunk.first_line + index as u64),
                test: chunk.test.clone(),
                row: chunk.test_line.map(|_| chunk.first_line + index as u64),
                text,
                span,
                before: self.all_quoted(&lines[at.saturating_sub(self.context)..at]),
                after: self.all_quoted(&lines[at + 1..lines.len().min(at + 1 + self.context)]),
            });
        }
        Ok(hits)
    }

    fn all_quoted(&self, lines: &[&str]) -> Vec<String> {
        lines.iter().map(|line| self.quoted(line).0).collect()
    }

    /// A line, shortened around its match, and the characters that match.
    fn quoted(&self, stored: &str) -> (String, Range<usize>) {
        let (line, found) = self.pattern.shown(stored);
        let lead = if line.len() > LINE_CHARACTERS { LEAD_BYTES } else { line.len() };
        let from = line.floor_char_boundary(found.start.saturating_sub(lead));
        let start = line[from..found.start].chars().count();
        let end = LINE_CHARACTERS.min(start + line[found].chars().count());
        (shortened(&line[from..], LINE_CHARACTERS).into_owned(), start..end)
    }
}

fn unpacked(store: &Store, key: ChunkKey) -> Result<Option<Chunk>, Error> {
    store.chunk(key)?.map(|packed| packed.unpack()).transpose()
}

/// The text just before and just after a chunk, where that was kept and can be read.
fn neighbours(store: &Store, key: ChunkKey, own: &Chunk) -> (String, String) {
    let [earlier, later] =
        [-1, 1].map(|step| unpacked(store, ChunkKey { position: key.position + step, ..key }).ok().flatten());
    let earlier = earlier.filter(|earlier| earlier.is_continued_by(own));
    let later = later.filter(|later| own.is_continued_by(later));
    (earlier.unwrap_or_default().text, later.unwrap_or_default().text)
}
