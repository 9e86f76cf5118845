//! What became of a failed job when reruns were asked for.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Rerun {
    Started,
    /// Its report's `retry` is false.
    NotRetryable,
    /// It has run this often, which is the most that is allowed.
    OutOfAttempts(u32),
    /// A later attempt has been started already.
    Superseded,
    /// A newer run of its branch has started, which a rerun could cancel.
    Outdated,
    Cancelled,
    /// Its failure has taken the change out of the queue.
    InMergeQueue,
    AllowedToFail,
    /// The service reruns nothing while the run goes on.
    RunUnfinished,
    /// GitHub reruns one job of a run at a time, unless all that failed are to run again.
    AnotherIsRunning,
    /// The service's answer, with what to do.
    Refused(String),
}

/// A sentence. It holds no text from outside, so a refusal's reason is left out.
impl fmt::Display for Rerun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self {
            Self::Started => return formatter.write_str("It was rerun."),
            Self::NotRetryable => "nothing says that another attempt would pass",
            Self::OutOfAttempts(count) => &format!("this was attempt {count}, and no more are allowed"),
            Self::Superseded => "a later attempt has been started already",
            Self::Outdated => "a newer run of its branch has started",
            Self::Cancelled => "its run was cancelled",
            Self::InMergeQueue => "a rerun does not put a change back into the merge queue. Add it again",
            Self::AllowedToFail => "it is allowed to fail",
            Self::RunUnfinished => "its run has not finished",
            Self::AnotherIsRunning => {
                "GitHub reruns one job at a time, and another is running. Rerun this one when that has ended"
            }
            Self::Refused(_) => "the service refused. The log of the job that ran bugsig says why",
        };
        write!(formatter, "It was not rerun: {reason}.")
    }
}
