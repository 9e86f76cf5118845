//! Keeps the index in step with the database.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Error;
use crate::index::{Analyzer, Disk, Memory, Update, WriteLock};
use crate::store::Store;
use crate::store::bugs::{Bugs, Revision};

/// How far a long job has come, for another thread to show.
#[derive(Default)]
pub struct Meter {
    done: AtomicU64,
    total: AtomicU64,
}

impl Meter {
    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    pub fn share(&self) -> Option<f64> {
        let total = self.total.load(Ordering::Relaxed);
        (total > 0).then(|| self.done() as f64 / total as f64)
    }

    pub(super) fn expect(&self, total: u64) {
        self.total.store(total, Ordering::Relaxed);
    }

    pub(super) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
    }
}

/// The postings of every stored bug at one revision.
#[derive(Default)]
pub struct View {
    pub revision: Option<Revision>,
    pub disk: Option<Disk>,
    /// What the index lacks and could not be given.
    pub unindexed: Memory,
}

impl View {
    /// Whether it may go on answering. It does while another process indexes the changes, which spares a
    /// server doing the same work in memory.
    pub fn serves(&self, store: &Store) -> Result<bool, Error> {
        let is_current = self.revision == store.read(|connection| Ok(Bugs(connection).revision()?))?;
        Ok(is_current || (self.disk.is_some() && WriteLock::is_taken(store.folder())))
    }

    /// Never waits. If another process is writing the index, or none may, the difference is held in memory.
    pub fn of(store: &Store) -> Result<Self, Error> {
        let mut disk = usable(store)?;
        if disk.as_ref().map(revision_of) != store.read(|connection| Ok(Bugs(connection).revision()?))? {
            let _ = WriteLock::take(store.folder(), false)
                .and_then(|lock| catch_up(store, &lock, false, &Meter::default()));
            disk = usable(store)?.or(disk);
        }
        store.read(|connection| {
            let (bugs, mut analyzer) = (Bugs(connection), Analyzer::new());
            let (mut unindexed, mut changed) = (Memory::default(), foldhash::HashSet::default());
            bugs.each_changed_since(disk.as_ref().map_or(0, |disk| disk.stamp.0), |number, bug| {
                unindexed.add(number, &bug, &mut analyzer);
                changed.insert(number);
                Ok(())
            })?;
            disk.iter_mut().for_each(|disk| disk.hide(&changed));
            Ok(Self { revision: bugs.revision()?, disk, unindexed })
        })
    }
}

/// The intent to update the index. Made before bugs are stored, it keeps readers from taking up that work.
pub struct Claim(Option<WriteLock>);

impl Claim {
    pub fn new(store: &Store) -> Self {
        Self(WriteLock::take(store.folder(), false).ok())
    }

    /// Indexes what has changed, or with `afresh` everything, and returns how many bugs that was.
    pub fn update_index(self, store: &Store, afresh: bool, meter: &Meter) -> Result<u32, Error> {
        let lock = self.0.map_or_else(|| WriteLock::take(store.folder(), true), Ok)?;
        catch_up(store, &lock, afresh, meter)
    }
}

fn revision_of(disk: &Disk) -> Revision {
    Revision { number: disk.stamp.0, token: disk.stamp.1 }
}

/// The index is opened before the database is read, so it cannot be ahead.
fn usable(store: &Store) -> Result<Option<Disk>, Error> {
    let Some(disk) = Disk::open(store.folder()) else { return Ok(None) };
    store.read(|connection| Ok(Bugs(connection).follows(revision_of(&disk))?.then_some(disk)))
}

fn catch_up(store: &Store, lock: &WriteLock, afresh: bool, meter: &Meter) -> Result<u32, Error> {
    match (!afresh).then(|| Disk::open(store.folder())).flatten().map(|disk| revision_of(&disk)) {
        // What a killed writer left behind may stand in the way of adding to the index.
        Some(indexed) => {
            extend(store, lock, Some(indexed), meter).or_else(|_| extend(store, lock, None, meter))
        }
        None => extend(store, lock, None, meter),
    }
}

fn extend(store: &Store, lock: &WriteLock, indexed: Option<Revision>, meter: &Meter) -> Result<u32, Error> {
    store.read(|connection| {
        let bugs = Bugs(connection);
        let Some(revision) = bugs.revision()?.filter(|revision| indexed != Some(*revision)) else {
            return Ok(0);
        };
        let since = match indexed {
            Some(indexed) if bugs.follows(indexed)? => indexed.number,
            _ => 0,
        };
        let changed = bugs.count_changed_since(since)?;
        meter.expect(changed.into());
        let mut update = Update::start(lock, since == 0)?;
        bugs.each_changed_since(since, |number, bug| {
            meter.advance(1);
            Ok(update.put(number, &bug)?)
        })?;
        update.commit((revision.number, revision.token), bugs.count_changed_since(0)?)?;
        Ok(changed)
    })
}
