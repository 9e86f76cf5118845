//! Makes one run of paths, links and standard input.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bugsig_core::input::{Body, Entry, Source};
use bugsig_core::log::mask::mask;
use bugsig_core::model::ProblemCode;
use bugsig_core::{Error, Options, Run};
use bugsig_services::http::Client;
use bugsig_services::link::is_link;
use bugsig_services::runs::add_link;

use super::limits::Limits;
use crate::cli::args::{Common, duration, pair};
use crate::cli::output;

/// GitHub gives a repository 1,000 requests an hour.
const RESERVED_REQUESTS: u64 = 200;

/// How runs are read.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading runs")]
pub struct Reading {
    /// Set or override a fact, such as version=4.6.1
    #[arg(long = "fact", value_name = "KEY=VALUE", value_parser = pair)]
    facts: Vec<(String, String)>,
    /// How long to wait for a server that sends nothing
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = duration)]
    pub timeout: Duration,
    /// Make a missing or empty path a problem in the report, and a refused comment or rerun a warning
    #[arg(long)]
    pub keep_going: bool,
    #[command(flatten)]
    limits: Limits,
    /// Made once, so that all requests share their connections and what is known of a quota.
    #[arg(skip)]
    client: OnceLock<Client>,
}

impl Reading {
    pub fn options(&self, common: &Common) -> Options {
        self.limits.options(common)
    }

    pub fn client(&self) -> Client {
        self.client.get_or_init(|| Client::new(self.timeout)).clone()
    }

    /// Whether so little is left of the service's quota that past runs must wait. If so, it warns of that.
    pub fn must_spare_requests(&self) -> bool {
        let is_low = self.client().requests_left() < RESERVED_REQUESTS;
        if is_low {
            output::warning("earlier runs were left out, since the service's quota of requests is low");
        }
        is_low
    }

    /// For runs other than the one that the facts were given for.
    pub fn without_facts(&self) -> Self {
        Self { facts: Vec::new(), ..self.clone() }
    }

    /// One run from paths, links, and `-` for standard input.
    pub fn run(&self, arguments: &[PathBuf]) -> Result<Run, Error> {
        self.run_with(arguments, std::io::stdin())
    }

    /// For a command that reads its run twice. Standard input is held in memory.
    pub fn repeatable(&self, arguments: &[PathBuf]) -> Result<impl Fn() -> Result<Run, Error>, Error> {
        let mut bytes = Vec::new();
        if arguments.iter().any(|argument| is_stdin(argument)) {
            std::io::stdin()
                .read_to_end(&mut bytes)
                .map_err(|source| Error::Read { path: "-".into(), source })?;
        }
        let bytes: Arc<[u8]> = bytes.into();
        Ok(move || self.run_with(arguments, Cursor::new(bytes.clone())))
    }

    pub fn add_facts(&self, run: &mut Run) {
        run.facts.extend(self.facts.iter().cloned());
    }

    fn run_with(&self, arguments: &[PathBuf], stdin: impl Read + Send + 'static) -> Result<Run, Error> {
        let paths = arguments.iter().filter(|argument| as_link(argument).is_none() && !is_stdin(argument));
        let (missing, present): (Vec<_>, Vec<_>) =
            paths.partition(|path| self.keep_going && is_missing(path));
        let mut run = Run::from_paths(present)?;
        for path in missing {
            let source = Source { path: path.to_string_lossy().into(), ..Source::default() };
            let message = "this path is missing or empty; check that the job saves its logs there".to_owned();
            run.entries.push(Entry {
                source,
                body: Body::Skipped(ProblemCode::Unreadable, message),
                is_report: false,
            });
        }
        if arguments.iter().any(|argument| is_stdin(argument)) {
            run.add_pasted("-", stdin);
        }
        let mut names = Vec::new();
        for argument in arguments {
            let Some(link) = as_link(argument) else {
                names.push(argument.to_string_lossy().into_owned());
                continue;
            };
            names.push(mask(link));
            add_link(&self.client(), &mut run, link, arguments.len() == 1)?.iter().for_each(output::warning);
        }
        run.source = names.join(" ");
        self.add_facts(&mut run);
        Ok(run)
    }
}

pub(super) fn as_link(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| is_link(text))
}

fn is_stdin(argument: &Path) -> bool {
    argument == Path::new("-")
}

fn is_missing(path: &Path) -> bool {
    match path.metadata() {
        Ok(found) if found.is_dir() => path.read_dir().is_ok_and(|mut entries| entries.next().is_none()),
        Ok(found) => found.is_file() && found.len() == 0,
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    }
}
