//! The signatures and extractors that are compiled in.

use std::sync::Arc;

use include_dir::{Dir, File, include_dir};

use super::parse::{self, Document, Parsed};
use super::prepared::Prepared;
use super::{Extractor, SourceFile};

pub struct Folder {
    name: &'static str,
    files: Dir<'static>,
    /// One [`Prepared`] after another.
    prepared: &'static [u8],
}

pub static SIGNATURES: Folder = Folder {
    name: "signatures",
    files: include_dir!("$CARGO_MANIFEST_DIR/$DATA/signatures"),
    prepared: include_bytes!(concat!(env!("OUT_DIR"), "/signatures.postcard")),
};

pub static EXTRACTORS: Folder = Folder {
    name: "extractors",
    files: include_dir!("$CARGO_MANIFEST_DIR/$DATA/extractors"),
    prepared: include_bytes!(concat!(env!("OUT_DIR"), "/extractors.postcard")),
};

impl Folder {
    pub fn whole_files(&self) -> Vec<SourceFile> {
        self.files_in(&self.files)
    }

    fn files_in(&self, folder: &Dir) -> Vec<SourceFile> {
        let source = |file: &File| SourceFile {
            name: format!("{}/{}", self.name, file.path().display()),
            text: file.contents_utf8().unwrap_or_default().to_owned(),
            builtin: true,
        };
        let files = folder.files().filter(|file| file.path().extension().is_some_and(|end| end == "yaml"));
        files.map(source).chain(folder.dirs().flat_map(|inner| self.files_in(inner))).collect()
    }

    /// Without their examples.
    pub fn documents(&self) -> Vec<Parsed> {
        let mut documents = Vec::new();
        let mut rest = self.prepared;
        while let Ok((Prepared { name, text, root, regexes }, after)) = postcard::take_from_bytes(rest) {
            rest = after;
            let file = Arc::new(SourceFile { name: name.to_owned(), text: text.to_owned(), builtin: true });
            documents.push(match root {
                Some(root) => parse::tree(&file, &root, 0..text.len(), Some(regexes)),
                // The usual way says what is wrong with it.
                None => parse::document(&file, 0..text.len()),
            });
        }
        documents
    }
}

/// `signature check` finds any that does not load.
pub fn extractors() -> impl Iterator<Item = Arc<Extractor>> {
    EXTRACTORS.documents().into_iter().filter_map(|parsed| match parsed {
        Ok(Some(Document::Extractor(extractor))) => Some(extractor),
        _ => None,
    })
}
