//! The kept text of runs.

use bugsig_core::Error;
use bugsig_core::model::kept::{Chunk, KeptText};

use super::filter::Bindings;
use super::marks::{Marks, Topic};
use super::runs::{Completeness, RunId, damaged};
use crate::Store;
use crate::connection::Fault;
use crate::value::{Row, params};

const COLUMNS: &str = "run, file, is_named, is_whole, test, test_line, first_line, text";

#[derive(Clone, Copy)]
pub struct ChunkKey {
    pub run: RunId,
    /// Counts the chunks of a run from 0, in the order of its files and lines.
    pub position: i64,
}

/// A chunk whose text is still compressed, so that any thread can unpack it.
pub struct PackedChunk {
    run: RunId,
    /// Without its text.
    heading: Chunk,
    text: Vec<u8>,
}

impl PackedChunk {
    pub fn new(chunk: &Chunk) -> Result<Self, Error> {
        let packed = zstd::bulk::compress(chunk.text.as_bytes(), zstd::DEFAULT_COMPRESSION_LEVEL);
        let text = packed.map_err(|error| Error::Invalid(format!("cannot compress the text: {error}")))?;
        Ok(Self { run: 0, heading: chunk.with_text(String::new()), text })
    }

    pub fn unpack(&self) -> Result<Chunk, Error> {
        let bytes = zstd::decode_all(&self.text[..]).map_err(|error| damaged("text", self.run, error))?;
        let text = String::from_utf8(bytes).map_err(|error| damaged("text", self.run, error))?;
        Ok(self.heading.with_text(text))
    }

    fn from_row(row: &Row) -> Result<Self, Fault> {
        let heading = Chunk {
            file: row.get(1)?,
            is_named: row.get(2)?,
            is_whole: row.get(3)?,
            test: row.get(4)?,
            test_line: row.get(5)?,
            first_line: row.get(6)?,
            text: String::new(),
        };
        Ok(Self { run: row.get(0)?, heading, text: row.bytes(7).to_owned() })
    }
}

impl Store {
    /// Replaces a run's text. Each chunk comes with its grams.
    pub fn put_text(
        &self,
        run: RunId,
        chunks: &[(PackedChunk, Vec<u8>)],
        is_whole: bool,
    ) -> Result<(), Error> {
        self.atomically(|| {
            self.drop_text(run)?;
            for (position, (PackedChunk { heading, text, .. }, grams)) in chunks.iter().enumerate() {
                let values = params![
                    run,
                    position,
                    heading.file,
                    heading.is_named,
                    heading.is_whole,
                    heading.test,
                    heading.test_line,
                    heading.first_line,
                    grams,
                    text,
                ];
                self.execute(
                    "INSERT INTO run_texts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
                    values,
                )?;
            }
            let kept = if is_whole { "whole" } else { "part" };
            self.execute("UPDATE runs SET kept_text = ?2 WHERE id = ?1", params![run, kept])?;
            let mut marks = Marks::default();
            marks.add(Topic::Text, kept, 1);
            self.add_marks(&self.counted_run(run)?.run, &marks)
        })
    }

    pub fn drop_text(&self, run: RunId) -> Result<(), Error> {
        self.atomically(|| {
            let stored = self.counted_run(run)?.run;
            if stored.kept_text != Completeness::None {
                self.remove_marks(&stored, Some(Topic::Text))?;
                self.execute("DELETE FROM run_texts WHERE run = ?1", params![run])?;
                self.execute("UPDATE runs SET kept_text = 'none' WHERE id = ?1", params![run])?;
            }
            Ok(())
        })
    }

    pub fn text(&self, run: RunId) -> Result<KeptText, Error> {
        let sql = format!("SELECT {COLUMNS} FROM run_texts WHERE run = ?1 ORDER BY position");
        let packed = self.select(&sql, params![run], PackedChunk::from_row)?;
        Ok(KeptText {
            chunks: packed.iter().map(PackedChunk::unpack).collect::<Result<_, _>>()?,
            is_whole: self
                .exists("SELECT 1 FROM runs WHERE id = ?1 AND kept_text = 'whole'", params![run])?,
        })
    }

    /// The chunks of some hundreds of runs whose grams `may_match`, in no order.
    pub fn find_chunks(
        &self,
        runs: &[RunId],
        may_match: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<ChunkKey>, Error> {
        let mut bindings = Bindings::default();
        let mut keys = Vec::new();
        let places: Vec<String> = runs.iter().map(|run| bindings.add(run)).collect();
        if places.is_empty() {
            return Ok(keys);
        }
        let sql = format!("SELECT run, position, grams FROM run_texts WHERE run IN ({})", places.join(","));
        self.each_row(&sql, &bindings.values(), |row| {
            if may_match(row.bytes(2)) {
                keys.push(ChunkKey { run: row.get(0)?, position: row.get(1)? });
            }
            Ok(())
        })?;
        Ok(keys)
    }

    pub fn chunk(&self, key: ChunkKey) -> Result<Option<PackedChunk>, Error> {
        let sql = format!("SELECT {COLUMNS} FROM run_texts WHERE run = ?1 AND position = ?2");
        self.select_first(&sql, params![key.run, key.position], PackedChunk::from_row)
    }
}
