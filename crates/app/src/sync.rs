//! Stores what changed in the trackers. Bugs and the position are written together, so a sync may stop anywhere.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use bugsig_bugs::{Claim, Meter};
use bugsig_core::Error;
use bugsig_core::model::bug::{Pass, Position, Subscription};
use bugsig_services::http::Client;
use bugsig_services::login::Login;
use bugsig_services::sync::{ChangeFeed, ListedBug, Page};
use bugsig_services::trackers::Tracker;
use bugsig_store::Store;
use bugsig_store::bugs::{Changes, FetchedEntry, Seen};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{App, StaleIndex};

/// A tracker's search may show a change this long after it was made.
const SEARCH_LAG: SignedDuration = SignedDuration::from_mins(5);
/// Times are given to the second, so a bug that was read sooner than this may change without showing it.
const SETTLING: SignedDuration = SignedDuration::from_secs(2);
/// How much fetching a kill may cost.
const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Pages in a row that bring nothing new. A few may be empty.
const MOST_IDLE_PAGES: u32 = 20;
/// On a busy tracker every pass is disturbed. What is left then waits for the next sync.
const MOST_PASSES: usize = 3;

/// What one subscription brought. It counts what was stored before an error too.
#[derive(Debug, Serialize)]
pub struct Synced {
    #[serde(flatten)]
    pub subscription: Subscription,
    #[serde(flatten)]
    pub changes: Changes,
    pub error: Option<String>,
}

impl App {
    /// The queries that were synced before.
    pub fn subscriptions(&self) -> Result<Vec<Subscription>, Error> {
        self.history()?.subscriptions()
    }

    /// Returns whether it was among them.
    pub fn forget_subscription(&self, subscription: &Subscription) -> Result<bool, Error> {
        self.history()?.forget_sync(subscription)
    }

    /// Syncs the query that is named, or else all earlier ones. One of those that fails does not stop the others.
    pub fn sync_bugs(
        &self,
        named: Option<Subscription>,
        client: &Client,
        max_pages: u32,
        meter: &Meter,
    ) -> Result<(Vec<Synced>, StaleIndex), Error> {
        let mut store = self.create_store()?;
        let earlier = store.subscriptions()?;
        let is_named = named.is_some();
        let mut results = Vec::new();
        for mut subscription in named.map_or_else(|| earlier.clone(), |named| vec![named]) {
            let feed = open_feed(&mut subscription, (!is_named).then_some(&earlier), client);
            results.push(match feed {
                Ok(feed) => sync(&mut store, subscription, feed, max_pages, meter),
                // Its query may hold a secret, and is not printed.
                Err(error) if is_named => return Err(error),
                Err(error) => {
                    Synced { subscription, changes: Changes::default(), error: Some(error.to_string()) }
                }
            });
        }
        Ok((results, StaleIndex { claim: Claim::new(&store), store }))
    }
}

/// `remembered` are all subscriptions, if this one was not named just now.
fn open_feed(
    subscription: &mut Subscription,
    remembered: Option<&[Subscription]>,
    client: &Client,
) -> Result<ChangeFeed, Error> {
    let login = match remembered {
        Some(all) => remembered_login(subscription, all)?,
        None => subscription.tracker.parse::<Tracker>()?.login(),
    };
    subscription.token_mark = login.mark();
    ChangeFeed::new(subscription, login, client)
}

/// A token goes only to the site that it was first used with.
pub(super) fn remembered_login(sync: &Subscription, all: &[Subscription]) -> Result<Login, Error> {
    let login = sync.tracker.parse::<Tracker>()?.login();
    let mut with_token =
        all.iter().filter(|other| other.tracker == sync.tracker && other.token_mark.is_some());
    let is_only_site = with_token.all(|other| other.url == sync.url);
    if sync.token_mark.is_some() && (sync.token_mark == login.mark() || is_only_site) {
        return Ok(login);
    }
    Ok(login.withheld("if the command names that tracker and its --url"))
}

/// The meter counts the bugs that the tracker lists.
fn sync(
    store: &mut Store,
    subscription: Subscription,
    feed: ChangeFeed,
    most_pages: u32,
    meter: &Meter,
) -> Synced {
    let mut syncer = Syncer {
        store,
        subscription: &subscription,
        feed,
        number: None,
        position: Position::default(),
        unsaved: Vec::new(),
        changes: Changes::default(),
        pages_left: most_pages,
        meter,
    };
    let synced = syncer.run();
    let erased = syncer.store.erase_removed(&syncer.changes);
    let error = erased.and(synced).err().map(|error| error.to_string());
    Synced { changes: syncer.changes, subscription, error }
}

struct Syncer<'a> {
    store: &'a mut Store,
    subscription: &'a Subscription,
    feed: ChangeFeed,
    /// `None` until something is saved, so that a sync that never worked is not repeated.
    number: Option<i64>,
    position: Position,
    unsaved: Vec<FetchedEntry>,
    changes: Changes,
    pages_left: u32,
    meter: &'a Meter,
}

impl Syncer<'_> {
    fn run(&mut self) -> Result<(), Error> {
        if let Some((number, position)) = self.store.resume_sync(self.subscription)? {
            self.number = Some(number);
            self.position = position;
        }
        // While it was stopped, bugs with numbers that it had passed may have changed.
        if let Some(pass) = self.position.pass.as_mut().filter(|_| self.feed.lists_by_number()) {
            pass.doubt(pass.newest);
        }
        for _ in 0..MOST_PASSES {
            if !self.read_list()?.is_disturbed {
                break;
            }
        }
        Ok(())
    }

    /// One pass through the list of changes, to its end.
    fn read_list(&mut self) -> Result<Pass, Error> {
        self.feed.start(&self.position);
        let started = Instant::now();
        let mut listed = HashSet::new();
        let mut idle_pages = 0;
        loop {
            let Page { mut bugs, is_last, .. } = self.next_page(started)?;
            bugs.retain(|bug| listed.insert((bug.id.clone(), bug.updated)));
            idle_pages = if bugs.is_empty() { idle_pages + 1 } else { 0 };
            if idle_pages > MOST_IDLE_PAGES {
                return Err(self.endless("gives pages that never end and bring nothing new; check --url"));
            }
            let fetching = self.fetch(bugs);
            if fetching.is_ok() && is_last {
                return self.finish_pass();
            }
            if !self.unsaved.is_empty() || self.number.is_some() {
                self.save()?;
            }
            fetching?;
        }
    }

    fn next_page(&mut self, pass_started: Instant) -> Result<Page, Error> {
        if self.pages_left == 0 {
            return Err(
                self.endless("has more pages than --max-pages allows; if they do end, sync again to go on")
            );
        }
        self.pages_left -= 1;
        let page = self.feed.next_page()?;
        // Only now is the tracker's clock known, and with it the time there at which the pass started.
        self.position.clock_lead_seconds = self.feed.clock_lead_seconds();
        let start = self.feed.now().checked_sub(pass_started.elapsed());
        let doubtful_from = start.and_then(|time| time.checked_sub(SEARCH_LAG)).ok();
        let pass = self.position.pass.get_or_insert(Pass { doubtful_from, ..Pass::default() });
        if page.has_shrunk {
            pass.doubt(pass.newest.or(self.position.since));
        }
        Ok(page)
    }

    /// The next pass starts at the newest change that this one stored, or earlier if it may have missed some.
    fn finish_pass(&mut self) -> Result<Pass, Error> {
        let pass = self.position.pass.take().unwrap_or_default();
        if let Some(newest) = pass.newest {
            let reached = newest.min(pass.doubtful_from.unwrap_or(newest));
            self.position.since = self.position.since.max(Some(reached));
        }
        self.save()?;
        Ok(pass)
    }

    fn endless(&self, what: &str) -> Error {
        Error::Remote(format!("{} {what}", self.subscription.url))
    }

    /// Fetches the bugs that have changed. The pass moves past a bug only once that is in hand.
    fn fetch(&mut self, bugs: Vec<ListedBug>) -> Result<(), Error> {
        let mut unpassed: VecDeque<_> = bugs.iter().map(|bug| (bug.id.clone(), bug.updated)).collect();
        let mut changed = self.only_changed(bugs)?;
        let mut last_save = Instant::now();
        while let Some(next) = changed.first() {
            while let Some((id, updated)) = unpassed.pop_front_if(|(id, _)| *id != next.id) {
                self.move_past(&id, updated);
            }
            if last_save.elapsed() >= SAVE_EVERY {
                self.save()?;
                last_save = Instant::now();
            }
            let asked_at = self.feed.now();
            let records = self.feed.fetch(&mut changed)?;
            for (bug, record) in changed.drain(..records.len()).zip(records) {
                let is_settled = asked_at.duration_since(bug.updated).abs() > SETTLING;
                let seen = Seen { updated: bug.updated, is_settled };
                self.unsaved.push(FetchedEntry { id: bug.id, seen, record });
            }
        }
        for (id, updated) in unpassed {
            self.move_past(&id, updated);
        }
        Ok(())
    }

    fn move_past(&mut self, id: &str, updated: Timestamp) {
        let pass = self.position.pass.get_or_insert_default();
        pass.newest = pass.newest.max(Some(updated));
        pass.last_number = pass.last_number.max(id.parse().unwrap_or(0));
        self.meter.advance(1);
    }

    fn only_changed(&mut self, bugs: Vec<ListedBug>) -> Result<Vec<ListedBug>, Error> {
        let Some(number) = self.number else { return Ok(bugs) };
        let mut changed = Vec::new();
        for bug in bugs {
            match self.store.seen_by_sync(number, &bug.id)? {
                Some(seen) if seen.updated == bug.updated && seen.is_settled => continue,
                Some(seen) if seen.updated < bug.updated => self.note_edit(seen.updated),
                _ => {}
            }
            changed.push(bug);
        }
        Ok(changed)
    }

    /// An edit moves a bug to the end of a list that goes by time. Take the pages `A B` and `C D`. If A is edited
    /// after the first was read, they become `B C` and `D A`, and C is never seen. Meeting A again tells of that.
    fn note_edit(&mut self, earlier_change: Timestamp) {
        let pass = self.position.pass.get_or_insert_default();
        let was_in_this_pass = (self.position.since..=pass.newest).contains(&Some(earlier_change));
        if was_in_this_pass && !self.feed.lists_by_number() {
            pass.doubt(Some(earlier_change));
        }
    }

    fn save(&mut self) -> Result<(), Error> {
        let (number, changes) =
            self.store.save_sync(self.number, self.subscription, &self.position, &self.unsaved)?;
        self.unsaved.clear();
        self.number = Some(number);
        self.changes += changes;
        Ok(())
    }
}
