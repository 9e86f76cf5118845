//! GitHub's download of a run holds each job twice: whole as `N_JOB.txt`, and by step as `JOB/N_STEP.txt`.

use std::collections::HashSet;

/// The folders whose steps are also there as a whole job.
pub struct WholeJobs(HashSet<String>);

impl WholeJobs {
    pub fn among<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut folders = HashSet::new();
        for path in paths {
            let (parent, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            folders.extend(numbered_name(name).map(|job| format!("{parent}{job}")));
        }
        Self(folders)
    }

    /// Whether this file only repeats a part of another.
    pub fn already_hold(&self, path: &str) -> bool {
        path.rsplit_once('/')
            .is_some_and(|(folder, name)| numbered_name(name).is_some() && self.0.contains(folder))
    }
}

fn numbered_name(file: &str) -> Option<&str> {
    let (number, name) = file.strip_suffix(".txt")?.split_once('_')?;
    number.parse::<i64>().is_ok().then_some(name)
}
