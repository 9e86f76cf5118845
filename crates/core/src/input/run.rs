//! Resolves what the user named into the files of one run.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::actions_logs::WholeJobs;
use super::results::Case;
use super::source::Source;
use crate::Error;
use crate::model::{Facts, ProblemCode, ReportedSteps};

/// Everything given to one scan: logs, test results and Kubernetes objects.
pub struct Run {
    #[doc(hidden)]
    pub source: String,
    #[doc(hidden)]
    pub entries: Vec<Entry>,
    #[doc(hidden)]
    pub facts: Facts,
    /// What its link tells, for when its files do not.
    #[doc(hidden)]
    pub fallback_facts: Facts,
    /// Whether some of it is from a link, and so it is not the job that scans it.
    #[doc(hidden)]
    pub is_linked: bool,
    /// Whether its files are downloaded as they are read.
    #[doc(hidden)]
    pub is_downloaded: bool,
    #[doc(hidden)]
    pub reported_steps: ReportedSteps,
}

pub struct Entry {
    pub source: Source,
    pub body: Body,
    /// Whether objects may be pasted among its prose.
    pub is_report: bool,
}

pub enum Body {
    File(PathBuf),
    Stream(Box<dyn Read + Send>),
    /// Tests that a CI service has parsed, or that a stored report lists.
    Tests(Vec<Case>),
    /// A problem's code and message. The entry may stand for a whole folder.
    Skipped(ProblemCode, String),
}

impl fmt::Debug for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Run").field("source", &self.source).finish_non_exhaustive()
    }
}

impl Run {
    /// A run with no files yet. `source` names it in the report.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            entries: Vec::new(),
            facts: Facts::new(),
            fallback_facts: Facts::new(),
            is_linked: false,
            is_downloaded: false,
            reported_steps: ReportedSteps::default(),
        }
    }

    /// The run made of these files, folders and archives.
    pub fn from_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let typed: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut run =
            Self::new(typed.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" "));
        let mut arguments = typed.iter().map(|path| Argument::new(path)).collect::<Result<Vec<_>, _>>()?;
        // A file that is named twice, or named and in a named folder, is read once.
        arguments.sort_by(|a, b| a.real.cmp(&b.real));
        arguments.dedup_by(|later, earlier| {
            later.real == earlier.real || (later.is_folder && later.real.starts_with(&earlier.real))
        });
        let root = common_folder(&arguments);
        for argument in &arguments {
            let shown = slashed(argument.absolute.strip_prefix(&root).unwrap_or(&argument.absolute));
            if argument.is_folder {
                run.add_folder(argument, &shown, &arguments);
            } else {
                let is_report =
                    matches!(argument.typed.extension().and_then(|end| end.to_str()), Some("txt" | "md"));
                let source = Source {
                    path: shown.into(),
                    named: Some(slashed(argument.typed).into()),
                    ..Source::default()
                };
                run.entries.push(Entry { source, body: Body::File(argument.typed.to_owned()), is_report });
            }
        }
        let whole_jobs = WholeJobs::among(run.entries.iter().map(|entry| &*entry.source.path));
        run.entries.retain(|entry| !whole_jobs.already_hold(&entry.source.path));
        Ok(run)
    }

    /// Adds a file at `path` within the run. It may be compressed, or an archive.
    pub fn add_file(&mut self, path: &str, content: impl Read + Send + 'static) {
        self.add(path, Body::Stream(Box::new(content)));
    }

    #[doc(hidden)]
    pub fn add(&mut self, path: &str, body: Body) {
        let source = Source { path: path.into(), ..Source::default() };
        self.entries.push(Entry { source, body, is_report: false });
    }

    /// Adds pasted text or standard input. Every clause is offered it, whatever its `files`,
    /// and JSON objects among its prose are read as objects.
    #[doc(hidden)]
    pub fn add_pasted(&mut self, name: &str, content: impl Read + Send + 'static) {
        let source = Source { path: name.into(), named: Some(name.into()), ..Source::default() };
        self.entries.push(Entry { source, body: Body::Stream(Box::new(content)), is_report: true });
    }

    /// Sets a fact, overriding whatever the run's files say.
    ///
    /// A scan fails with [`Error::Invalid`] if `result` or `started` cannot be read. An empty one is left out.
    pub fn set_fact(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.facts.insert(name.into(), value.into());
    }

    /// Sets the facts of a stored report. An earlier version took any word, so none of these is refused.
    #[doc(hidden)]
    pub fn restore_facts(&mut self, facts: Facts) {
        (self.facts, self.fallback_facts) =
            facts.into_iter().partition(|(name, value)| super::given_facts::read_fact(name, value).is_ok());
    }

    #[doc(hidden)]
    pub fn of_text(name: &str, text: &str) -> Self {
        let mut run = Self::new(name);
        run.add_pasted(name, io::Cursor::new(text.to_owned()));
        run
    }

    fn add_folder(&mut self, folder: &Argument, shown: &str, all: &[Argument]) {
        let prefix = if shown.is_empty() { String::new() } else { format!("{shown}/") };
        let named_files: Vec<&Path> =
            all.iter().filter_map(|other| other.real.strip_prefix(&folder.real).ok()).collect();
        let in_order = walkdir::WalkDir::new(folder.typed)
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
        for found in in_order {
            let path = match &found {
                Ok(entry) => entry.path(),
                Err(fault) => fault.path().unwrap_or(folder.typed),
            };
            let relative = path.strip_prefix(folder.typed).unwrap_or(path);
            let body = match &found {
                Ok(entry) if entry.depth() == 0 || named_files.contains(&relative) => None,
                Ok(entry) => body_of(entry, all),
                Err(fault) => {
                    let reason = fault.io_error().map_or(fault.to_string(), ToString::to_string);
                    Some(Body::Skipped(ProblemCode::Unreadable, format!("cannot list it: {reason}")))
                }
            };
            let Some(body) = body else { continue };
            let path = format!("{prefix}{}", slashed(relative)).into();
            let source = Source { path, own_start: prefix.len(), ..Source::default() };
            self.entries.push(Entry { source, body, is_report: false });
        }
    }
}

/// `None` for a folder, and for a link to something that is read anyway.
fn body_of(entry: &walkdir::DirEntry, arguments: &[Argument]) -> Option<Body> {
    const REMEDY: &str = "name it on the command line to scan it";
    if entry.file_type().is_dir() {
        return None;
    }
    if entry.file_type().is_file() {
        return Some(Body::File(entry.path().to_owned()));
    }
    if !entry.path_is_symlink() {
        let message = format!("this is a pipe, socket or device; {REMEDY}");
        return Some(Body::Skipped(ProblemCode::SpecialFile, message));
    }
    // A job could link to its runner's secrets, and evidence gets published.
    let message = match fs::canonicalize(entry.path()) {
        Ok(target) if arguments.iter().any(|argument| target.starts_with(&argument.real)) => return None,
        Ok(_) => format!("this link leaves the run and was not followed; {REMEDY}"),
        Err(fault) => format!("this link is broken: {fault}"),
    };
    Some(Body::Skipped(ProblemCode::Link, message))
}

struct Argument<'a> {
    typed: &'a Path,
    absolute: PathBuf,
    /// With links resolved.
    real: PathBuf,
    is_folder: bool,
}

impl<'a> Argument<'a> {
    fn new(typed: &'a Path) -> Result<Self, Error> {
        let unreadable = |source| Error::Read { path: typed.to_owned(), source };
        let is_folder = fs::metadata(typed).map_err(unreadable)?.is_dir();
        let absolute = std::path::absolute(typed).map_err(unreadable)?;
        let real = fs::canonicalize(typed).unwrap_or_else(|_| absolute.clone());
        Ok(Self { typed, absolute, real, is_folder })
    }

    fn folder(&self) -> &Path {
        self.absolute.parent().filter(|_| !self.is_folder).unwrap_or(&self.absolute)
    }
}

fn common_folder(arguments: &[Argument]) -> PathBuf {
    let holds_all = |folder: &&Path| arguments.iter().all(|argument| argument.folder().starts_with(folder));
    let common = arguments.first().and_then(|first| first.folder().ancestors().find(holds_all));
    common.map(Path::to_owned).unwrap_or_default()
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
