//! A set of signatures from the binary, from files and from text.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::parse::{self, Document, Parsed};
use super::{Code, Diagnostic, Extractor, Severity, Signature, SourceFile, builtin};
use crate::Error;
use crate::model::Problem;
use crate::text::yaml;

const LARGEST_FILE: u64 = 64 << 20;
/// Fewer documents than this are parsed sooner than a thread starts.
const DOCUMENTS_PER_THREAD: usize = 25;

/// How much of the built-in catalog to load.
#[derive(Clone, Copy, PartialEq)]
pub enum Builtin {
    None,
    /// As it was prepared when bugsig was built, which is many times quicker.
    WithoutExamples,
    Whole,
}

/// The signatures that a scan uses.
///
/// A broken signature never stops the others from loading. It is listed by [`Catalog::problems`],
/// and in every report.
#[derive(Debug, Default)]
pub struct Catalog {
    #[doc(hidden)]
    pub signatures: Vec<Signature>,
    /// The built-in ones work without a catalog, and are here only with their examples, to be checked.
    #[doc(hidden)]
    pub extractors: Vec<Arc<Extractor>>,
    #[doc(hidden)]
    pub errors: Vec<Diagnostic>,
    /// Files and folders that hold no signature. Nothing is lost by them, so they are no problems.
    #[doc(hidden)]
    pub warnings: Vec<Diagnostic>,
    /// Why a database or a server did not give all of the team's signatures.
    #[doc(hidden)]
    pub team_problems: Vec<Problem>,
    positions: HashMap<String, usize>,
    /// The ids that a database turns off, each with its signature if that was loaded.
    disabled: BTreeMap<String, Option<Signature>>,
    /// How many threads may parse; one if zero.
    threads: usize,
}

impl Catalog {
    /// A catalog with no signatures.
    pub fn new() -> Self {
        Self::default()
    }

    /// The signatures that are compiled into the library.
    pub fn builtin() -> Self {
        Self::with_builtin(Builtin::WithoutExamples, 0)
    }

    #[doc(hidden)]
    pub fn load(builtin: Builtin, paths: &[PathBuf], threads: usize) -> Result<Self, Error> {
        let mut catalog = Self::with_builtin(builtin, threads);
        paths.iter().try_for_each(|path| catalog.add_path(path))?;
        Ok(catalog)
    }

    pub(super) fn with_builtin(builtin: Builtin, threads: usize) -> Self {
        let mut catalog = Self { threads, ..Self::new() };
        match builtin {
            Builtin::None => {}
            Builtin::WithoutExamples => {
                builtin::SIGNATURES.documents().into_iter().for_each(|parsed| catalog.add_parsed(parsed));
            }
            Builtin::Whole => {
                catalog.add_files(
                    [&builtin::SIGNATURES, &builtin::EXTRACTORS]
                        .into_iter()
                        .flat_map(builtin::Folder::whole_files),
                );
            }
        }
        catalog
    }

    /// Adds a signature file, or every `.yaml` and `.yml` file under a folder.
    /// A signature with the id of a built-in one replaces it. The files may hold extractors too.
    pub fn add_path(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        Self::check_path(path)?;
        let files = self.read_path(path);
        self.add_files(files);
        Ok(())
    }

    pub(super) fn check_path(path: &Path) -> Result<(), Error> {
        fs::metadata(path).map(drop).map_err(|source| Error::Read { path: path.to_owned(), source })
    }

    /// What cannot be read joins the errors.
    pub(super) fn read_path(&mut self, path: &Path) -> Vec<SourceFile> {
        let mut files = Vec::new();
        for found in Self::files_under(path) {
            match found {
                Ok(file) => match read_file(&file) {
                    Ok(source) => files.push(source),
                    Err(error) => self.unreadable(&file, format!("cannot read the file: {error}")),
                },
                Err(fault) => self.unreadable(fault.path().unwrap_or(path), fault.to_string()),
            }
        }
        if files.is_empty() && path.is_dir() {
            let folder = SourceFile { name: path.display().to_string(), text: String::new(), builtin: false };
            self.warn_of_empty(&Arc::new(folder), "the folder has no .yaml or .yml file");
        }
        files
    }

    #[doc(hidden)]
    pub fn files_under(path: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> + use<> {
        // Hidden entries are tools' own: `.github`, or the `..data` of a mounted ConfigMap.
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let is_signature_file = |entry: &walkdir::DirEntry| {
            let end = entry.path().extension().unwrap_or_default();
            let is_yaml = end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml");
            !entry.file_type().is_dir() && (entry.depth() == 0 || is_yaml)
        };
        let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name();
        walk.into_iter()
            .filter_entry(is_visible)
            .filter(move |entry| entry.as_ref().ok().is_none_or(is_signature_file))
            .map(|entry| entry.map(walkdir::DirEntry::into_path))
    }

    /// Adds the signatures in `yaml`. `name` stands for its file in messages.
    pub fn add_yaml(&mut self, name: &str, yaml: &str) {
        self.add_files(vec![SourceFile { name: name.to_owned(), text: yaml.to_owned(), builtin: false }]);
    }

    /// The catalog of a signature that was written from what a user typed.
    #[doc(hidden)]
    pub fn of_draft(yaml: &str) -> Result<Self, Error> {
        let mut catalog = Self::new();
        catalog.add_yaml("the draft", yaml);
        let Some(error) = catalog.errors.first() else { return Ok(catalog) };
        let help = error.help.as_deref().unwrap_or_default();
        Err(Error::Invalid(format!("{}; {help}", error.message)))
    }

    /// The signatures that could not be loaded, each with its file, line and column.
    pub fn problems(&self) -> Vec<Problem> {
        self.errors.iter().map(Diagnostic::to_problem).chain(self.team_problems.iter().cloned()).collect()
    }

    #[doc(hidden)]
    pub fn sorted(&self) -> Vec<&Signature> {
        let mut signatures: Vec<_> = self.signatures.iter().collect();
        signatures.sort_by_key(|signature| &signature.id);
        signatures
    }

    /// The catalog of just this signature, and the extractors.
    #[doc(hidden)]
    pub fn only(mut self, id: &str) -> Result<Self, Error> {
        self.get(id)?;
        let mut only = Self { extractors: self.extractors, ..Self::new() };
        let disabled = self.disabled.remove(id).flatten();
        for signature in self.signatures.into_iter().chain(disabled) {
            if signature.id == id {
                only.insert(signature);
            }
        }
        Ok(only)
    }

    #[doc(hidden)]
    pub fn retain(&mut self, is_wanted: impl Fn(&Signature) -> bool) {
        self.positions.clear();
        for signature in std::mem::take(&mut self.signatures).into_iter().filter(is_wanted) {
            self.insert(signature);
        }
    }

    /// Takes these signatures out of use.
    #[doc(hidden)]
    pub fn disable(&mut self, ids: &[String]) {
        if ids.is_empty() {
            return;
        }
        self.disabled.extend(ids.iter().map(|id| (id.clone(), None)));
        self.positions.clear();
        for signature in std::mem::take(&mut self.signatures) {
            match self.disabled.get_mut(&signature.id) {
                Some(place) => *place = Some(signature),
                None => self.insert(signature),
            }
        }
    }

    #[doc(hidden)]
    pub fn disabled_ids(&self) -> Vec<String> {
        self.disabled.keys().cloned().collect()
    }

    #[doc(hidden)]
    pub fn is_disabled(&self, id: &str) -> bool {
        self.disabled.contains_key(id)
    }

    /// Whether the id is in use, or disabled.
    #[doc(hidden)]
    pub fn knows(&self, id: &str) -> bool {
        self.find(id).is_some() || self.is_disabled(id)
    }

    /// One that is in use.
    #[doc(hidden)]
    pub fn find(&self, id: &str) -> Option<&Signature> {
        self.positions.get(id).map(|&position| &self.signatures[position])
    }

    /// One that is in use or disabled, else advice on the id.
    #[doc(hidden)]
    pub fn get(&self, id: &str) -> Result<&Signature, Error> {
        self.find(id).or_else(|| self.disabled.get(id)?.as_ref()).ok_or_else(|| {
            let ids = self.signatures.iter().map(|signature| signature.id.as_str());
            let closest = crate::text::words::closest(id, ids);
            let guess = closest.map(|id| format!(" (did you mean `{id}`?)")).unwrap_or_default();
            Error::NotFound(format!("no signature has the id `{id}`{guess}"))
        })
    }

    fn unreadable(&mut self, path: &Path, message: String) {
        let file = SourceFile { name: path.display().to_string(), text: "\n".to_owned(), builtin: false };
        self.errors.push(Diagnostic::error(Code::Unreadable, message, &Arc::new(file), 0..0));
    }

    fn warn_of_empty(&mut self, file: &Arc<SourceFile>, message: &str) {
        let mut warning = Diagnostic::error(Code::EmptyFile, message, file, 0..0);
        warning.severity = Severity::Warning;
        warning.help("`bugsig signature new` drafts one");
        self.warnings.push(warning);
    }

    pub(super) fn add_files(&mut self, files: impl IntoIterator<Item = impl Into<Arc<SourceFile>>>) {
        let files: Vec<Arc<SourceFile>> = files.into_iter().map(Into::into).collect();
        let mut documents = Vec::new();
        for (index, file) in files.iter().enumerate() {
            documents.extend(yaml::documents(&file.text).into_iter().map(|span| (index, span)));
        }
        let threads = self.threads.min(documents.len() / DOCUMENTS_PER_THREAD);
        let parsed = crate::parallel::map(&documents, threads, |(index, span)| {
            parse::document(&files[*index], span.clone())
        });
        let mut is_empty = vec![true; files.len()];
        self.signatures.reserve(documents.len());
        for ((index, _), parsed) in documents.iter().zip(parsed) {
            is_empty[*index] &= matches!(parsed, Ok(None));
            self.add_parsed(parsed);
        }
        for (file, _) in files.iter().zip(is_empty).filter(|(_, is_empty)| *is_empty) {
            self.warn_of_empty(file, "the file holds no signature");
        }
    }

    fn add_parsed(&mut self, parsed: Parsed) {
        match parsed {
            Ok(None) => {}
            Ok(Some(Document::Signature(signature))) => self.insert(signature),
            Ok(Some(Document::Extractor(extractor))) => {
                self.extractors.retain(|other| !extractor.replaces(other));
                self.extractors.push(extractor);
            }
            Err(errors) => self.errors.extend(errors),
        }
    }

    fn insert(&mut self, signature: Signature) {
        let Some(&position) = self.positions.get(&signature.id) else {
            self.positions.insert(signature.id.clone(), self.signatures.len());
            return self.signatures.push(signature);
        };
        let first = &self.signatures[position];
        let is_same_document = || {
            let real = |file: &SourceFile| fs::canonicalize(&file.name).ok();
            first.span == signature.span
                && real(&first.file).is_some_and(|path| Some(path) == real(&signature.file))
        };
        if first.file.builtin && !signature.file.builtin {
            self.signatures[position] = signature;
        } else if !is_same_document() {
            let (line, _) = first.file.place(first.id_span.start);
            let message = format!("the id `{}` is already used at {}:{line}", signature.id, first.file.name);
            self.errors
                .push_mut(Diagnostic::error(Code::DuplicateId, message, &signature.file, signature.id_span))
                .help("rename one of them");
        }
    }
}

fn read_file(path: &Path) -> std::io::Result<SourceFile> {
    let text = crate::text::reader::read(fs::File::open(path)?, None, LARGEST_FILE)?;
    Ok(SourceFile { name: path.display().to_string(), text, builtin: false })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All that is taken from the preparation, or that a prepared signature works out in another way.
    fn described(signature: &Signature) -> String {
        let mut json = signature.to_json();
        json.as_object_mut().unwrap().shift_remove("examples");
        let patterns: Vec<_> =
            signature.patterns().map(|own| (&own.source, &own.required, &own.captures)).collect();
        let conditions = signature.branches().flat_map(|branch| &branch.conditions);
        let reads: Vec<_> = conditions.map(|condition| &condition.reads).collect();
        format!("{json} {} {patterns:?} {reads:?}", signature.file.name)
    }

    #[test]
    fn the_prepared_catalog_is_the_parsed_one_without_its_examples() {
        let [whole, prepared] =
            [Builtin::Whole, Builtin::WithoutExamples].map(|builtin| Catalog::load(builtin, &[], 1).unwrap());
        assert_eq!(whole.signatures.len(), prepared.signatures.len());
        for (parsed, prepared) in whole.signatures.iter().zip(&prepared.signatures) {
            assert_eq!(described(parsed), described(prepared));
        }
    }
}
