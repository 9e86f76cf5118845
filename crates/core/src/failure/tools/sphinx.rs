//! Sphinx. Its warnings fail nothing unless its last line says so.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const EXTRACTORS: &[Extractor] =
    &[Extractor::new("sphinx", &["build finished with problems"], first_problem)];

fn first_problem(verdict: Line<'_>) -> Option<Sighting<'_>> {
    let run = verdict.preceding().take_while(|line| !line.starts_with("Running Sphinx v"));
    let broken_link = regex!(r"^\( *(\S+): line +(\d+)\) (broken .*)");
    let warning = regex!(r"^(?:(.+?)(?::(\d+))?:+ )?(?:WARNING|ERROR|CRITICAL|SEVERE): (.+)");
    let problems =
        run.filter_map(|line| Some((line, line.groups(broken_link).or_else(|| line.groups(warning))?)));
    let (line, [file, number, message]) = problems.last()?;
    Some(Sighting::new(Kind::Code, line).at(file, number).saying(message))
}
