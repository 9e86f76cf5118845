//! Keeps the index in step with the database.

use bugsig_core::Error;
use bugsig_store::Store;
use bugsig_store::bugs::Revision;
use foldhash::HashSet;

use super::meter::Meter;
use crate::search::{Analyzer, DiskIndex, DocumentId, IndexWriter, MemoryIndex, WriteLock};

/// The postings of every stored bug at one revision.
#[derive(Default)]
pub struct StoredPostings {
    revision: Option<Revision>,
    pub disk: Option<DiskIndex>,
    /// What the index on disk lacks and could not be given.
    pub unindexed: MemoryIndex,
}

impl StoredPostings {
    /// Never waits. If another process is writing the index, or none may, the difference is held in memory.
    pub fn load(store: &Store) -> Result<Self, Error> {
        let mut disk = usable_index(store)?;
        if disk.as_ref().map(|disk| disk.revision) != store.bug_revision()? {
            if let Ok(lock) = WriteLock::try_take(store.folder()) {
                let _ = catch_up(store, &lock, &Meter::default());
            }
            disk = usable_index(store)?.or(disk);
        }
        let indexed = disk.as_ref().map_or(0, |disk| disk.revision.number);
        store.snapshot(|| {
            let mut analyzer = Analyzer::new();
            let mut unindexed = MemoryIndex::default();
            let mut changed = HashSet::default();
            store.each_bug_changed_since(indexed, |number, bug| {
                unindexed.add(DocumentId::Stored(number), bug.created, (&bug).into(), &mut analyzer);
                changed.insert(DocumentId::Stored(number));
                Ok(())
            })?;
            if let Some(disk) = &mut disk {
                disk.hide(&changed);
            }
            Ok(Self { revision: store.bug_revision()?, disk, unindexed })
        })
    }

    /// Whether they may go on answering. They do while another process indexes the changes, which spares a
    /// server doing the same work in memory.
    pub fn are_good_for(&self, store: &Store) -> Result<bool, Error> {
        let are_current = self.revision == store.bug_revision()?;
        Ok(are_current || (self.disk.is_some() && WriteLock::is_taken(store.folder())))
    }
}

/// The intent to update the index. Made before bugs are stored, it keeps readers from taking up that work.
pub struct Claim(Option<WriteLock>);

impl Claim {
    pub fn new(store: &Store) -> Self {
        Self(WriteLock::try_take(store.folder()).ok())
    }

    /// Indexes what has changed, or with `afresh` everything, and returns how many bugs that was.
    pub fn update_index(self, store: &Store, afresh: bool, meter: &Meter) -> Result<u32, Error> {
        let lock = match self.0 {
            Some(lock) => lock,
            None => WriteLock::wait_for(store.folder())?,
        };
        if afresh { index_changes(store, &lock, None, meter) } else { catch_up(store, &lock, meter) }
    }
}

/// The index is opened before the database is read, so it cannot be ahead.
fn usable_index(store: &Store) -> Result<Option<DiskIndex>, Error> {
    let Some(disk) = DiskIndex::open(store.folder()) else { return Ok(None) };
    Ok(store.follows_revision(disk.revision)?.then_some(disk))
}

fn catch_up(store: &Store, lock: &WriteLock, meter: &Meter) -> Result<u32, Error> {
    let indexed = DiskIndex::open(store.folder()).map(|disk| disk.revision);
    match index_changes(store, lock, indexed, meter) {
        // What a killed writer left behind may stand in the way of adding to the index.
        Err(_) if indexed.is_some() => index_changes(store, lock, None, meter),
        result => result,
    }
}

/// Adds to an index that holds the revision `indexed`, or starts a new one.
fn index_changes(
    store: &Store,
    lock: &WriteLock,
    indexed: Option<Revision>,
    meter: &Meter,
) -> Result<u32, Error> {
    store.snapshot(|| {
        let Some(revision) = store.bug_revision()?.filter(|revision| indexed != Some(*revision)) else {
            return Ok(0);
        };
        let (since, mut writer) = match indexed {
            Some(indexed) if store.follows_revision(indexed)? => (indexed.number, IndexWriter::extend(lock)?),
            _ => (0, IndexWriter::create(lock)?),
        };
        let changed = store.count_bugs_changed_since(since)?;
        meter.expect(changed.into());
        store.each_bug_changed_since(since, |number, bug| {
            meter.advance(1);
            writer.put(number, &bug)
        })?;
        writer.commit(revision, store.count_bugs_changed_since(0)?)?;
        Ok(changed)
    })
}
