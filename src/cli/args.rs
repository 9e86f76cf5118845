//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::ValueEnum;

use super::output;
use crate::{Catalog, Options, Run};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What every command accepts, so that a script can pass the same options to all of them.
#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// A file or folder of signatures; one with a built-in id replaces it [env: BUGSIG_SIGNATURES]
    #[arg(short, long, value_name = "PATH")]
    pub signatures: Vec<PathBuf>,
    /// Leave out the signatures and bugs compiled into the binary
    #[arg(long)]
    pub no_builtin: bool,
    /// The folder for bugs, history and the index [env: BUGSIG_DB] [default: bugsig in the user's data folder]
    #[arg(long, value_name = "DIR")]
    db: Option<PathBuf>,
    /// How many threads to use [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
}

impl Common {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(crate::parallel::cores, usize::from)
    }

    pub fn db(&self) -> anyhow::Result<PathBuf> {
        let from_environment =
            || std::env::var_os("BUGSIG_DB").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder =
            self.db.clone().or_else(from_environment).or_else(|| Some(dirs::data_dir()?.join("bugsig")));
        folder.context("this user has no data folder; name a folder with --db")
    }

    /// The variable holds a list, as `PATH` does. Options replace it.
    pub fn signature_paths(&self) -> Vec<PathBuf> {
        match std::env::var_os("BUGSIG_SIGNATURES").filter(|_| self.signatures.is_empty()) {
            Some(list) => std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect(),
            None => self.signatures.clone(),
        }
    }

    /// For a command that shows the catalog's problems itself.
    pub fn catalog_with_problems(&self) -> anyhow::Result<Catalog> {
        Ok(Catalog::load(!self.no_builtin, &self.signature_paths(), self.threads())?)
    }

    pub fn catalog(&self) -> anyhow::Result<Catalog> {
        let catalog = self.catalog_with_problems()?;
        catalog.errors.iter().for_each(|error| output::warning(error.to_string()));
        Ok(catalog)
    }
}

/// How runs are read.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading runs")]
pub struct Reading {
    /// Set or override a fact, such as version=4.6.1
    #[arg(long = "fact", value_name = "KEY=VALUE", value_parser = pair)]
    facts: Vec<(String, String)>,
    /// How deeply archives and compression may nest [default: 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    max_depth: Option<u8>,
    /// How much one file may unpack to [default: 32GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_unpacked: Option<u64>,
    /// How many members one archive may have [default: 500000]
    #[arg(long, value_name = "N")]
    max_members: Option<u32>,
    /// How much of a JUnit file or nested zip may be held in memory; one object may take an eighth [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_parsed: Option<u64>,
    /// How much memory one clause may use for hits that it must join [default: 96MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_kept: Option<u64>,
    /// How many steps one signature's join may take [default: 30000000]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
}

impl Reading {
    pub fn options(&self, common: &Common) -> Options {
        let default = Options::default();
        let memory = |size: u64| usize::try_from(size).unwrap_or(usize::MAX);
        Options {
            threads: common.threads.map_or(default.threads, usize::from),
            max_depth: self.max_depth.map_or(default.max_depth, usize::from),
            max_unpacked: self.max_unpacked.unwrap_or(default.max_unpacked),
            max_members: self.max_members.unwrap_or(default.max_members),
            max_parsed: self.max_parsed.map_or(default.max_parsed, memory),
            max_kept: self.max_kept.map_or(default.max_kept, memory),
            max_steps: self.max_steps.unwrap_or(default.max_steps),
            ..default
        }
    }

    /// One run from paths, and `-` for standard input.
    pub fn run(&self, arguments: &[PathBuf]) -> anyhow::Result<Run> {
        let (dashes, paths): (Vec<_>, Vec<_>) =
            arguments.iter().partition(|argument| *argument == Path::new("-"));
        let mut run = Run::from_paths(paths)?;
        match dashes.len() {
            0 => {}
            1 => run.add_pasted("-", std::io::stdin()),
            _ => bail!("standard input can be read only once; give `-` once"),
        }
        run.source =
            arguments.iter().map(|argument| argument.to_string_lossy()).collect::<Vec<_>>().join(" ");
        run.facts.extend(self.facts.iter().cloned());
        Ok(run)
    }
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected two parts joined by `=`")?;
    Ok((key.to_owned(), value.to_owned()))
}

pub fn size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let base: f64 = if unit.contains('i') { 1024.0 } else { 1000.0 };
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|prefix| *prefix == unit.trim_end_matches('b').trim_end_matches('i'));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * base.powi(power as i32)) as u64),
        _ => Err("expected a size such as 500MB or 2GiB".to_owned()),
    }
}
