//! How each CI system marks its steps in a job's log.

mod azure;
mod buildkite;
mod github;
mod gitlab;
mod jenkins;
mod prow;
mod travis;

use super::line::Line;

pub const SYSTEMS: &[System] = &[
    azure::SYSTEM,
    azure::ERRORS,
    github::SYSTEM,
    github::CLEAN_UP,
    github::PAGE,
    github::PAGE_CLEAN_UP,
    gitlab::SYSTEM,
    jenkins::SYSTEM,
    travis::SYSTEM,
    buildkite::SYSTEM,
    buildkite::GROUPS,
    prow::SYSTEM,
    PROMPT,
];

/// GitLab, Travis, Buildkite and people show a command after a prompt.
pub const PROMPT: System = System::new("a terminal", &["$ "], prompt);

fn prompt(line: Line<'_>) -> Option<Marker<'_>> {
    let command = line.text.strip_prefix("$ ")?;
    // Yarn and Bun show a package's scripts in the same way.
    let is_script =
        line.previous().is_some_and(|before| before.starts_with_any(&["yarn ", "$ yarn", "$ bun"]));
    (!is_script).then_some(Marker::Command(Some(command)))
}

/// What a CI system can say about its steps.
pub struct System {
    pub name: &'static str,
    /// Text that each of its markers holds.
    pub cues: &'static [&'static str],
    pub marker: fn(Line<'_>) -> Option<Marker<'_>>,
    /// Whether its markers count only once another marker has shown that this system wrote the log.
    pub is_ambiguous: bool,
    /// Whether a job ends with its first failed command, so that the earlier ones passed.
    pub stops_at_failure: bool,
    /// Whether it shows each command after `$ `.
    pub shows_prompts: bool,
}

impl System {
    pub const fn new(
        name: &'static str,
        cues: &'static [&'static str],
        marker: fn(Line<'_>) -> Option<Marker<'_>>,
    ) -> Self {
        Self { name, cues, marker, is_ambiguous: false, stops_at_failure: false, shows_prompts: false }
    }

    pub const fn ambiguous(self) -> Self {
        Self { is_ambiguous: true, ..self }
    }

    pub const fn showing_prompts(self) -> Self {
        Self { shows_prompts: true, ..self }
    }

    pub const fn stopping_at_failure(self) -> Self {
        Self { stops_at_failure: true, ..self }
    }
}

/// What a line of the CI system itself says.
pub enum Marker<'a> {
    /// A step starts. The one before it passed, or the system would have said so.
    Step(&'a str),
    /// Likewise, and its script is echoed up to [`Marker::Output`].
    EchoedStep(&'a str),
    /// The current step's script is echoed from here on.
    Echo,
    Output {
        is_script: bool,
    },
    /// A part of the job starts, and nothing says how the one before it ended.
    Stage(&'a str),
    /// Like a stage, but it means nothing within a step or the clean-up.
    Command(Option<&'a str>),
    /// An error that the system was told of. It fails an action, but only its exit status fails a script.
    Error,
    /// The step, or the last one before the clean-up, ended badly. It may be named.
    Failed(Option<&'a str>),
    /// Likewise, and this line gives the system's own reason.
    Stopped,
    /// The step is over, and passed unless there was an error. What follows is clean-up.
    Passed,
    /// The command failed and runs again.
    Retry,
    /// The clean-up starts, and the job's result is yet to come.
    CleanUp,
}
