//! Options that several commands share.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use bugsig_app::{Address, App, TeamSignatures};
use bugsig_core::signature::Builtin;
pub use bugsig_core::units::{size, timeout as duration};
use bugsig_core::{Catalog, Kind, Options, Triage};

use super::output;
pub use super::output::Format;

// What every command accepts, so that a script can pass the same options to all of them.
#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// A file or folder of signatures; one with a built-in id replaces it [env: BUGSIG_SIGNATURES]
    #[arg(short, long, value_name = "PATH")]
    pub signatures: Vec<PathBuf>,
    /// Leave out the signatures and bugs compiled into the binary
    #[arg(long)]
    pub no_builtin: bool,
    /// The folder for bugs and history, or a postgres:// address [env: BUGSIG_DB] [default: bugsig in the user's data folder]
    #[arg(long, value_name = "DIR")]
    db: Option<PathBuf>,
    /// Made once, so that all of a command's questions share their connections.
    #[arg(skip)]
    address: OnceLock<Address>,
    /// How many threads to use [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

impl Common {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(bugsig_core::parallel::cores, usize::from)
    }

    pub fn db(&self) -> anyhow::Result<Address> {
        let from_environment =
            || std::env::var_os("BUGSIG_DB").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let given =
            self.db.clone().or_else(from_environment).or_else(|| Some(dirs::data_dir()?.join("bugsig")));
        let given = given.context("this user has no data folder; name a folder with --db")?;
        Ok(self.address.get_or_init(|| Address::new(given)).clone())
    }

    /// The variable holds a list, as `PATH` does. Options replace it.
    pub fn signature_paths(&self) -> Vec<PathBuf> {
        match std::env::var_os("BUGSIG_SIGNATURES").filter(|_| self.signatures.is_empty()) {
            Some(list) => std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect(),
            None => self.signatures.clone(),
        }
    }

    pub fn names_db(&self) -> bool {
        self.db.is_some()
    }

    pub fn options(&self) -> Options {
        Options { threads: self.threads(), ..Options::default() }
    }

    /// The signatures of the database here. A command that only reads can do without them.
    pub fn team_here(&self) -> TeamSignatures {
        // With no data folder there is no database.
        let Ok(db) = self.db() else { return TeamSignatures::default() };
        TeamSignatures::in_database(&db).unwrap_or_else(|error| {
            output::warning(format!("the database's signatures are not used: {error}"));
            TeamSignatures::unavailable("the database", &error)
        })
    }

    /// The built-in signatures, those of the files, and the team's. It prints none of their faults.
    pub fn load(&self, builtin: Builtin, team: &TeamSignatures) -> anyhow::Result<Catalog> {
        let builtin = if team.builtin && !self.no_builtin { builtin } else { Builtin::None };
        let mut catalog = Catalog::load(builtin, &self.signature_paths(), self.threads())?;
        team.apply_to(&mut catalog);
        Ok(catalog)
    }

    /// Warns of each signature that is doubtful or does not load.
    pub fn catalog(&self) -> anyhow::Result<Catalog> {
        Ok(warn_of_faults(self.load(Builtin::WithoutExamples, &self.team_here())?))
    }

    /// For a command that writes, and so needs all of the database's signatures.
    pub fn app(&self) -> anyhow::Result<App> {
        let team = TeamSignatures::in_database(&self.db()?)?;
        Ok(self.app_with(warn_of_faults(self.load(Builtin::WithoutExamples, &team)?), self.options()))
    }

    pub fn app_without_signatures(&self) -> App {
        self.app_with(Catalog::new(), self.options())
    }

    pub fn app_with(&self, catalog: Catalog, options: Options) -> App {
        App::new(Triage::with_options(catalog, options), self.db().ok())
    }
}

// `--format` and the common options, for a command that prints one result.
#[derive(clap::Args)]
pub struct Shared {
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub common: Common,
}

pub fn warn_of_faults(catalog: Catalog) -> Catalog {
    catalog.warnings.iter().chain(&catalog.errors).for_each(|fault| output::warning(fault.to_string()));
    catalog
}

/// The value of an environment variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub fn kind(text: &str) -> Result<Kind, String> {
    serde_json::from_value(text.into()).map_err(|_| "expected cause, symptom or noise".to_owned())
}

/// A field of a tracker's API.
pub fn field(text: &str) -> Result<(String, serde_json::Value), String> {
    let (name, value) = pair(text)?;
    if value.starts_with(['{', '[']) {
        return Ok((
            name,
            serde_json::from_str(&value).map_err(|error| format!("this is not JSON: {error}"))?,
        ));
    }
    Ok((name, value.into()))
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected two parts joined by `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}
