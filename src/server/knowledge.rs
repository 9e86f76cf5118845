//! The compiled catalog and the known bugs, reloaded when a signature file changes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Instant, SystemTime};

use super::Settings;
use crate::bugs::{Library, complete};
use crate::model::Problem;
use crate::{Catalog, Error, Options, Report, Run, Triage};

pub const SIMILAR_BUGS: usize = 10;
/// Looking for changes takes at most one part in this many of the time.
const REST_FACTOR: u32 = 20;

#[derive(Clone)]
pub struct Knowledge {
    pub triage: Arc<Triage>,
    library: Arc<OnceLock<Library>>,
    db: PathBuf,
    /// Why the files as they are now were not loaded.
    pub rejected_edit: Vec<Problem>,
}

impl Knowledge {
    fn new(catalog: Catalog, settings: &Settings) -> Self {
        Self {
            library: Arc::default(),
            triage: Arc::new(Triage::with_options(catalog, settings.options.clone())),
            db: settings.db.clone(),
            rejected_edit: Vec::new(),
        }
    }

    pub fn library(&self) -> Result<&Library, Error> {
        Library::open_once(&self.library, Some(&self.db), self.triage.catalog())
    }

    /// What is wrong with the signature files.
    pub fn problems(&self) -> Vec<Problem> {
        if self.rejected_edit.is_empty() {
            self.triage.catalog().problems()
        } else {
            self.rejected_edit.clone()
        }
    }

    /// As `bugsig scan` does it.
    pub fn scan(&self, run: Run, options: &Options, settings: &Settings) -> Result<Report, Error> {
        let (mut report, _) = self.triage.scan_with(run, options)?;
        if let Err(error) =
            complete(&mut report, Some(&self.db), self.triage.catalog(), &self.library, SIMILAR_BUGS)
        {
            (settings.warn)(&format!("no bugs were looked up: {error}"));
        }
        report.problems.extend(self.rejected_edit.iter().cloned());
        report.retry &= report.problems.is_empty();
        Ok(report)
    }
}

type Fingerprint = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub struct Watcher(Mutex<Watched>);

struct Watched {
    knowledge: Arc<Knowledge>,
    files: Fingerprint,
    next_look: Instant,
}

fn fingerprint(settings: &Settings) -> Fingerprint {
    let files = settings.signatures.iter().flat_map(|path| Catalog::files_under(path)).flatten();
    files
        .filter_map(|path| path.metadata().ok().map(|about| (path, about.len(), about.modified().ok())))
        .collect()
}

fn load(settings: &Settings) -> Result<Catalog, Error> {
    Catalog::load(settings.builtin, &settings.signatures, settings.options.threads)
}

impl Watcher {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let files = fingerprint(settings);
        let knowledge = Arc::new(Knowledge::new(load(settings)?, settings));
        knowledge.problems().iter().for_each(|problem| (settings.warn)(&problem.message));
        Ok(Self(Mutex::new(Watched { knowledge, files, next_look: Instant::now() })))
    }

    pub fn current(&self, settings: &Settings) -> Arc<Knowledge> {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        if now >= watched.next_look {
            let files = fingerprint(settings);
            watched.next_look = now + now.elapsed() * REST_FACTOR;
            if files != watched.files {
                (watched.knowledge, watched.files) =
                    (Arc::new(reloaded(&watched.knowledge, settings)), files);
            }
        }
        watched.knowledge.clone()
    }
}

/// A set with errors replaces only one that had errors too.
fn reloaded(old: &Knowledge, settings: &Settings) -> Knowledge {
    let problem = |error: Error| vec![Problem::new("signatures", "signature", error.to_string())];
    let loaded = load(settings).map_err(problem).and_then(|catalog| match catalog.problems() {
        problems if problems.is_empty() || !old.triage.catalog().errors.is_empty() => {
            Ok(Knowledge::new(catalog, settings))
        }
        problems => Err(problems),
    });
    let knowledge = loaded.unwrap_or_else(|mut rejected_edit| {
        rejected_edit
            .iter_mut()
            .for_each(|problem| problem.message += "; the last good signatures are still in use");
        Knowledge { rejected_edit, ..old.clone() }
    });
    knowledge.problems().iter().for_each(|problem| (settings.warn)(&problem.message));
    knowledge
}
