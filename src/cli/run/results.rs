//! The files of `--results` that the command wrote. One that was there before is of an earlier run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use bugsig_core::text::words::counted;
use glob::Pattern;

use crate::cli::output;

type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Files are compared with their earlier selves and not with the clock, which a file system may not share.
pub struct ResultFiles<'a> {
    patterns: &'a [Pattern],
    before: Vec<Stamps>,
}

impl<'a> ResultFiles<'a> {
    pub fn before(patterns: &'a [Pattern]) -> Self {
        Self { patterns, before: patterns.iter().map(stamps).collect() }
    }

    pub fn written(&self) -> Vec<PathBuf> {
        let mut written = Vec::new();
        for (pattern, before) in self.patterns.iter().zip(&self.before) {
            let (old, new): (Vec<_>, Vec<_>) =
                stamps(pattern).into_iter().partition(|(path, stamp)| before.get(path) == Some(stamp));
            if !old.is_empty() {
                let files = counted(old.len(), "file");
                output::warning(format!("left out {files} of `{pattern}` from before the command started"));
            } else if new.is_empty() {
                output::warning(format!("the command wrote no file that matches `{pattern}`"));
            }
            written.extend(new.into_iter().map(|(path, _)| path));
        }
        written
    }
}

fn stamps(pattern: &Pattern) -> Stamps {
    let mut stamps = Stamps::new();
    for matched in glob::glob(pattern.as_str()).into_iter().flatten().flatten() {
        for entry in walkdir::WalkDir::new(matched).into_iter().flatten() {
            if let Some(about) = entry.metadata().ok().filter(|about| about.is_file()) {
                stamps.insert(entry.into_path(), (about.len(), about.modified().ok()));
            }
        }
    }
    stamps
}
