//! A missed coverage threshold, as pytest-cov, coverage.py, Jest, nyc, JaCoCo, SimpleCov and others word it.

use crate::failure::line::Line;
use crate::failure::sighting::{Extractor, Kind, Sighting};
use crate::text::regex;

pub const TOOL: &str = "coverage";
pub const EXTRACTORS: &[Extractor] =
    &[Extractor::new(TOOL, &["overage", "covered ratio is", "Jest: "], missed_threshold)];

fn missed_threshold(line: Line<'_>) -> Option<Sighting<'_>> {
    let forms = regex!(
        r"(?xi)^(?:\W*(?:error|fail(?:ed)?)\W+)?(?:
            (?:[\w-]+\ ){0,3}coverage\b.{0,60}\d.{0,40}\b(?:below|(?:less|lower)\ than|under\ the|not\ (?:meet|reached))\b
          | (?:[\w-]+\ ){0,3}coverage\ (?:is\ )?(?:below|too\ low|(?:less|lower)\ than).*\d
          | jest:\ (?:.*threshold|coverage\ data)
          | \[(?:ant:jacocoReport|WARNING)\]\ Rule\ violated\ .*covered\ ratio
        )|:\ error\ :\ The\ \w+\ \w+\ coverage\ is\ below"
    );
    line.matches(forms).then(|| Sighting::new(Kind::Code, line))
}
