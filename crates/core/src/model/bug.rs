//! A bug as a tracker tells it, and what is remembered of a tracker between syncs.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::BugRef;
use super::bug_state::{Progress, progress};

/// Serialised, it is one line of `bugs export`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Bug {
    pub id: String,
    pub title: String,
    pub body: String,
    pub comments: Vec<String>,
    #[schemars(with = "Option<String>")]
    pub created: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub updated: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub closed: Option<Timestamp>,
    pub status: Option<String>,
    pub resolution: Option<String>,
    pub duplicate_of: Option<String>,
    pub component: Option<String>,
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fix_versions: Vec<String>,
    pub url: Option<String>,
}

impl Bug {
    /// The status and the resolution, as in `CLOSED ERRATA`.
    pub fn state(&self) -> Option<String> {
        match (&self.status, &self.resolution) {
            (Some(status), Some(resolution)) if !status.eq_ignore_ascii_case(resolution) => {
                Some(format!("{status} {resolution}"))
            }
            (status, resolution) => status.clone().or_else(|| resolution.clone()),
        }
    }

    /// `None` if the tracker does not say.
    pub fn progress(&self) -> Option<Progress> {
        progress(self.status.as_deref(), self.resolution.as_deref()).or(self.closed.map(|_| Progress::Closed))
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.progress(), Some(Progress::Fixed | Progress::Closed))
    }

    pub fn is_resolved_as_duplicate(&self) -> bool {
        self.resolution.as_ref().is_some_and(|word| means_duplicate(word))
    }

    /// Stock Bugzilla does not say when a bug was closed. Its last change is no earlier.
    pub fn fixed_at(&self) -> Option<Timestamp> {
        self.closed.or(self.updated).filter(|_| self.progress() == Some(Progress::Fixed))
    }

    /// Takes from the stored bug whatever a partial export leaves out.
    pub fn complete_from(&mut self, stored: &Self) {
        fn keep<T: Clone + Default + PartialEq>(own: &mut T, stored: &T) {
            if *own == T::default() {
                own.clone_from(stored);
            }
        }
        keep(&mut self.title, &stored.title);
        keep(&mut self.body, &stored.body);
        keep(&mut self.comments, &stored.comments);
        keep(&mut self.created, &stored.created);
        keep(&mut self.updated, &stored.updated);
        keep(&mut self.component, &stored.component);
        keep(&mut self.version, &stored.version);
        keep(&mut self.fix_versions, &stored.fix_versions);
        keep(&mut self.url, &stored.url);
        keep(&mut self.status, &stored.status);
        // How a bug ended holds only while its status does: it may have been reopened.
        if self.status == stored.status {
            keep(&mut self.resolution, &stored.resolution);
        }
        if (&self.status, &self.resolution) == (&stored.status, &stored.resolution) {
            keep(&mut self.closed, &stored.closed);
            keep(&mut self.duplicate_of, &stored.duplicate_of);
        }
    }
}

/// Whether the name of a resolution or a link type says "duplicate", in one of Jira's languages.
pub fn means_duplicate(name: &str) -> bool {
    let name = name.to_lowercase();
    ["dupl", "dupe", "doublon", "dubbel", "дубл", "重复", "重複", "중복"]
        .iter()
        .any(|stem| name.contains(stem))
}

/// What an export or a tracker says of one bug.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub bug: Bug,
    /// Its format leaves fields out, so an empty one says nothing.
    pub is_partial: bool,
    /// It lists its duplicate links even so, and an empty one was withdrawn.
    pub has_links: bool,
    /// Only some accounts may see it.
    pub is_restricted: bool,
    /// Jira writes a duplicate link on the original too.
    pub duplicated_by: Vec<String>,
    /// Where a Jira key is from, since two sites may use the same one.
    pub jira_site: Option<String>,
}

/// A query on a tracker that `bugs sync` follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Subscription {
    pub tracker: String,
    pub url: String,
    pub query: String,
    pub include_private: bool,
    /// Sixteen bits of a checksum: enough to tell one site's token from another's, and no use as one.
    #[serde(skip)]
    pub token_mark: Option<u16>,
}

/// How far a subscription has come. Times are the tracker's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Every change before this is stored.
    pub since: Option<Timestamp>,
    /// A pass through the changes that has not reached its end.
    pub pass: Option<Pass>,
    /// How far the tracker's clock is ahead of ours.
    pub clock_lead_seconds: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pass {
    /// The latest change that it has stored.
    pub newest: Option<Timestamp>,
    /// The last bug that it has stored, where pages go by number.
    pub last_number: u64,
    /// It may have missed changes from this time on, so the next pass starts no later.
    pub doubtful_from: Option<Timestamp>,
    /// Pages moved under it, so another pass must follow at once.
    pub is_disturbed: bool,
}

impl Pass {
    /// Makes another pass follow, from no later than this time.
    pub fn doubt(&mut self, from: Option<Timestamp>) {
        self.doubtful_from = self.doubtful_from.into_iter().chain(from).min();
        self.is_disturbed = true;
    }
}

/// A bug whose text resembles a failure or a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Similar {
    /// The bug's id.
    pub id: String,
    /// The bug's title.
    pub title: String,
    /// Higher is closer. Scores compare only within one list.
    pub score: f64,
    /// How likely it is the same failure, from 0 to 1. Reports of bugsig 0.1 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The words that made it rank.
    pub why: Vec<String>,
    /// Whether only its meaning found it. Its words would not have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_meaning: bool,
    /// An error line that the bug has too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The top frame of the project's own code, if the bug's trace has it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// Its status in the tracker.
    pub status: Option<String>,
    /// Its page in the tracker.
    pub url: Option<String>,
}

impl Similar {
    /// Whether it is the bug that a signature names, or that one's original.
    pub fn is(&self, named: &BugRef) -> bool {
        let same_id = [Some(&named.id), named.duplicate_of.as_ref()]
            .into_iter()
            .flatten()
            .any(|id| id.eq_ignore_ascii_case(&self.id));
        same_id || (self.url.is_some() && self.url == named.url)
    }
}
