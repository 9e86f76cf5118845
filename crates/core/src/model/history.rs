//! What recorded runs say about a failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the runs that started before this one say about a failure. It never changes the verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct History {
    /// The first that holds.
    pub status: HistoryStatus,
    /// How many earlier runs had it.
    pub runs: u64,
    /// When the first of them started, as RFC 3339.
    pub first_seen: Option<String>,
    /// When the last of them started.
    pub last_seen: Option<String>,
    /// Their jobs, the one with most runs first; at most 20.
    pub jobs: Vec<String>,
    /// For `broken`: the last commit of the branch on which the job got through without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_good: Option<String>,
    /// For `broken`: the commit on which it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_bad: Option<String>,
    /// A link to what changed between those two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<String>,
    /// For `new`: whether the latest run of this job on the change's base branch passed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passes_on_base: bool,
    /// For `flaky`: whether only runs of this change had it, so that the change may have brought it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_only_in_change: bool,
    /// All this in a sentence.
    pub summary: String,
}

/// Whether a failure was there before a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HistoryStatus {
    /// The latest run of this job on the base branch, else on this branch, has it too. If it has flaked, the
    /// latest two have.
    Broken,
    /// It has flaked in the 90 days before, and has not already failed twice on this commit.
    Flaky,
    /// A run of some other change or branch had it.
    Seen,
    /// No run had it, but for those of this same change.
    New,
}

impl HistoryStatus {
    /// The word that the JSON uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Broken => "broken",
            Self::Flaky => "flaky",
            Self::Seen => "seen",
            Self::New => "new",
        }
    }
}

/// In JSON, no history is `{}`, so that a script can ask any failure for `history.status`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum HistoryOrNothing {
    History(History),
    Nothing {},
}

impl HistoryOrNothing {
    pub fn serialize<S: serde::Serializer>(
        history: &Option<History>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&history.clone().map_or(Self::Nothing {}, Self::History), serializer)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<History>, D::Error> {
        match Deserialize::deserialize(deserializer)? {
            Some(Self::History(history)) => Ok(Some(history)),
            _ => Ok(None),
        }
    }
}
