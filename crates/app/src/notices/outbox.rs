//! The queue of notices. Servers take turns at its first, so that they arrive once and in order.

use bugsig_core::Error;
use bugsig_core::model::JobKey;
use bugsig_store::{Store, StoredNotice};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::{DAY, Notice, news};
use crate::App;

/// Jobs that break alike within this time are named in the same message.
const GATHERING_TIME: SignedDuration = SignedDuration::from_secs(4);
/// After this, a server that began to send a notice is taken for dead.
const SENDING_TIME: SignedDuration = SignedDuration::from_secs(45);
const LONGEST_PAUSE_SECONDS: i64 = 30;
/// The subject whose state is when a server last looked for notices.
const SENDER: &str = "sender";
/// A team whose servers have not looked for this long wants no notices.
const SENDERS_ABSENCE: SignedDuration = SignedDuration::from_hours(30 * 24);

/// `topic` is what [`add_job`] finds it by.
pub fn add(store: &Store, topic: &str, notice: &Notice) -> Result<(), Error> {
    forget_unwanted(store)?;
    store.add_notice(topic, &json!(notice).to_string(), Timestamp::now() + GATHERING_TIME)
}

/// Names one more job in a notice, unless that is on its way.
pub fn add_job(store: &Store, topic: &str, job: &JobKey) -> Result<(), Error> {
    let Some(stored) = store.untried_notice(topic)? else { return Ok(()) };
    let mut notice = read(&stored);
    notice.jobs.push(job.clone());
    store.update_notice(&StoredNotice { json: json!(notice).to_string(), ..stored })
}

fn read(stored: &StoredNotice) -> Notice {
    serde_json::from_str(&stored.json).unwrap_or_default()
}

fn time_without_sender(store: &Store) -> Result<SignedDuration, Error> {
    let last_look = store.told(SENDER)?.and_then(|time| time.parse().ok());
    Ok(last_look.map_or(SignedDuration::MAX, |time| Timestamp::now().duration_since(time)))
}

/// Otherwise they would pile up, and all go out on the day that a webhook is set.
fn forget_unwanted(store: &Store) -> Result<(), Error> {
    if time_without_sender(store)? < SENDERS_ABSENCE {
        return Ok(());
    }
    store.remove_notices_due_before(Timestamp::now() - DAY)
}

pub struct Outbox(Store);

/// A notice that no other server sends for the moment.
pub struct Claimed {
    pub notice: Notice,
    stored: StoredNotice,
}

impl App {
    /// For a server that sends notices. It also adds those that no run causes.
    pub fn outbox(&self) -> Result<Outbox, Error> {
        let store = self.create_store()?;
        if time_without_sender(&store)? > DAY {
            store.atomically(|| {
                forget_unwanted(&store)?;
                store.set_told(SENDER, &Timestamp::now().to_string())
            })?;
        }
        news::note_ending_quarantines(&store, self.catalog())?;
        Ok(Outbox(store))
    }
}

impl Outbox {
    /// The first notice, if it is due.
    pub fn claim(&self) -> Result<Option<Claimed>, Error> {
        let store = &self.0;
        let due = || Ok::<_, Error>(store.first_notice()?.filter(|first| first.due <= Timestamp::now()));
        if due()?.is_none() {
            return Ok(None);
        }
        store.atomically(|| {
            let Some(first) = due()? else { return Ok(None) };
            let stored =
                StoredNotice { attempts: first.attempts + 1, due: Timestamp::now() + SENDING_TIME, ..first };
            store.update_notice(&stored)?;
            Ok(Some(Claimed { notice: read(&stored), stored }))
        })
    }

    pub fn remove(&self, delivered: &Claimed) -> Result<(), Error> {
        self.0.atomically(|| self.0.remove_notice(delivered.stored.id))
    }

    /// It is due again in 2 s, and after each further failure in twice that time.
    pub fn put_back(&self, Claimed { stored, .. }: Claimed) -> Result<(), Error> {
        let pause = SignedDuration::from_secs(LONGEST_PAUSE_SECONDS.min(1 << stored.attempts.min(8)));
        self.0.atomically(|| self.0.update_notice(&StoredNotice { due: Timestamp::now() + pause, ..stored }))
    }
}
