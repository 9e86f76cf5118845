//! Finds what failed in a job's log or a test's text.
//!
//! [`JobLog`] splits a log into steps by the markers of its CI system (`steps`). In a step that did not pass,
//! each tool's extractor (`described` or `tools`) reads the lines that hold its cues, and a general rule (`general`) reads
//! the step's end. `ranking` then chooses among all that they saw, and `rest` finds what else went wrong once
//! a cause explains that choice.

mod candidate;
mod cues;
mod described;
mod ended_steps;
mod essence;
mod excerpt;
mod failed_tests;
mod fingerprint;
mod frames;
mod general;
mod job_log;
mod line;
mod message;
mod output;
mod phrases;
mod ranking;
mod rest;
mod role;
mod runner;
mod sighting;
mod step;
mod steps;
mod stored;
mod suspects;
mod texts;
mod toolbox;
mod tools;
mod traits;
mod unfinished;
mod wrap_ups;

pub use candidate::{Candidate, shown};
pub use cues::CueFinder;
pub use essence::{essence, says_nothing};
pub use excerpt::masked_line;
pub use failed_tests::MOST_TESTS;
pub use job_log::JobLog;
pub use line::Rows;
pub use message::retells;
pub use rest::Causes;
pub use runner::stop_of_command;
pub use sighting::Kind;
pub use step::{Outcome, Step};
pub use stored::upgrade_report;
pub use suspects::Suspect;
pub use texts::{add_later_error, error_lines, frames, is_wrap_up, of_line, of_test};
pub use toolbox::Toolbox;

/// Compiles the regexes that every failed log needs. That is much of a short scan, and a spare thread can do it early.
pub fn warm_up() {
    // No rule takes this line, so all are tried.
    let text = "words: of no note";
    role::role(line::Line::first_of(text));
    essence(text);
}
