//! Signature files that are edited while they are in use. A broken one is held back, and only that one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Builtin, Catalog, Diagnostic, SourceFile};
use crate::Error;

const HELD_BACK: &str = "its last good signatures are still in use";

#[derive(Default)]
pub struct LastGoodFiles {
    paths: Vec<PathBuf>,
    threads: usize,
    /// By name, the latest version of each file that had no error.
    good: BTreeMap<String, Arc<SourceFile>>,
    /// Broken files with no such version. What loads of them is used, as by any command.
    never_good: Vec<Arc<SourceFile>>,
    /// The errors of the file versions that are held back.
    errors: Vec<Diagnostic>,
}

impl LastGoodFiles {
    /// Each path must exist now. One that goes away later is held back.
    pub fn new(paths: &[PathBuf], threads: usize) -> Result<Self, Error> {
        paths.iter().try_for_each(|path| Catalog::check_path(path))?;
        let mut files = Self { paths: paths.to_vec(), threads, ..Self::default() };
        files.read_again();
        Ok(files)
    }

    pub fn read_again(&mut self) {
        let mut trial = Catalog::with_builtin(Builtin::None, self.threads);
        let mut files: Vec<_> =
            self.paths.iter().flat_map(|path| trial.read_path(path)).map(Arc::new).collect();
        // Of two files with one id the later has the error, and that should be the one that was edited.
        files.sort_by_cached_key(|file| self.good.get(&file.name).is_none_or(|good| good.text != file.text));
        trial.add_files(files.clone());

        // These may be folders that cannot be read.
        let broken: BTreeSet<&Path> = trial.errors.iter().map(|error| Path::new(&error.file.name)).collect();
        let is_broken = |name: &str| Path::new(name).ancestors().any(|path| broken.contains(path));
        self.good.retain(|name, _| is_broken(name));
        self.never_good.clear();
        for file in files {
            if !is_broken(&file.name) {
                self.good.insert(file.name.clone(), file);
            } else if !self.good.contains_key(&file.name) {
                self.never_good.push(file);
            }
        }

        self.errors = trial.errors;
        self.errors.retain(|error| self.never_good.iter().all(|file| file.name != error.file.name));
        for error in &mut self.errors {
            if self.good.keys().any(|name| Path::new(name).starts_with(&error.file.name)) {
                error.help(
                    error.help.as_ref().map_or(HELD_BACK.to_owned(), |help| format!("{help}; {HELD_BACK}")),
                );
            }
        }
    }

    pub fn catalog(&self, builtin: Builtin) -> Catalog {
        let mut catalog = Catalog::with_builtin(builtin, self.threads);
        catalog.errors.extend(self.errors.iter().cloned());
        catalog.add_files(self.good.values().chain(&self.never_good).cloned());
        catalog
    }
}
