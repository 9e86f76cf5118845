//! Postings in memory, for the few documents that are not on disk. It starts no thread and writes nothing.

use foldhash::HashMap;
use jiff::Timestamp;
use tantivy::fieldnorm::FieldNormReader;

use super::{Analyzer, Entry, FIELDS, Key, Segment, plain_words, seconds, texts};
use crate::model::bug::Bug;

#[derive(Default)]
struct Postings {
    documents: Vec<u32>,
    counts: Vec<u32>,
}

#[derive(Default)]
pub struct Memory {
    entries: Vec<Entry>,
    fields: [HashMap<Box<str>, Postings>; FIELDS],
}

impl Memory {
    pub fn add(&mut self, key: Key, bug: &Bug, analyzer: &mut Analyzer) {
        let mut lengths = [0; FIELDS];
        for (field, text) in texts(bug) {
            analyzer.analyze(text, |_, terms| {
                terms.iter().for_each(|term| self.count(field, &term.text));
                lengths[field] += terms.len() as u32;
            });
        }
        self.close(key, bug.created, lengths);
    }

    /// Adds the bug as one field of unstemmed words, for comparison with plain BM25.
    pub fn add_plain(&mut self, key: Key, bug: &Bug) {
        let words = texts(bug).flat_map(|(_, text)| plain_words(text));
        let length = words.map(|word| self.count(1, &word)).count();
        self.close(key, bug.created, [0, length as u32, 0]);
    }

    fn count(&mut self, field: usize, term: &str) {
        let document = self.entries.len() as u32;
        let postings = match self.fields[field].get_mut(term) {
            Some(postings) => postings,
            None => self.fields[field].entry(term.into()).or_default(),
        };
        match postings.counts.last_mut() {
            Some(count) if postings.documents.last() == Some(&document) => *count += 1,
            _ => {
                postings.documents.push(document);
                postings.counts.push(1);
            }
        }
    }

    /// Lengths are rounded as on disk, so that a bug scores the same in either place.
    fn close(&mut self, key: Key, created: Option<Timestamp>, lengths: [u32; FIELDS]) {
        let lengths = lengths.map(FieldNormReader::fieldnorm_to_id);
        self.entries.push(Entry { key, created: seconds(created), lengths, is_deleted: false });
    }
}

impl Segment for Memory {
    fn entries(&self) -> &[Entry] {
        &self.entries
    }

    fn frequency(&self, term: &str) -> std::io::Result<u32> {
        let found = self.fields.iter().filter_map(|field| field.get(term));
        Ok(found.map(|postings| postings.documents.len() as u32).sum())
    }

    fn postings(
        &self,
        field: usize,
        term: &str,
        visit: &mut dyn FnMut(&[u32], &[u32]),
    ) -> std::io::Result<()> {
        if let Some(postings) = self.fields[field].get(term) {
            visit(&postings.documents, &postings.counts);
        }
        Ok(())
    }
}
