//! Spreads the reading of a run over threads.
//!
//! Each thread takes whole files. One that finds no file left helps the others: they hand it blocks
//! to match while they go on reading, so one large file or archive also uses every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};

use super::blocks::{BLOCK_BYTES, Block};
use super::inventory::Inventory;
use super::options::Options;
use super::run::Entry;
use super::sink::Sink;
use super::source::Source;
use super::unpack;

/// A block that a reader hands to an idle thread.
type Job = (Arc<Source>, Block);

/// What the threads of one scan share.
struct Team {
    queue: Mutex<Queue>,
    jobs: Receiver<Job>,
    /// How many threads have run out of files.
    helpers: AtomicUsize,
    spare_buffers: Receiver<Vec<u8>>,
    to_spare_buffers: Sender<Vec<u8>>,
}

/// The entries that no thread has taken yet.
struct Queue {
    entries: std::vec::IntoIter<Entry>,
    /// Each reader gets a copy. This one goes when the entries do, so that helpers stop with the last reader.
    to_helpers: Option<Sender<Job>>,
}

/// Reads every entry, and returns what was found with each thread's sink.
pub fn read<S: Sink + Send>(
    mut entries: Vec<Entry>,
    options: &Options,
    new_sink: impl Fn() -> S + Sync,
) -> (Inventory, Vec<S>) {
    for (entry, index) in entries.iter_mut().zip(0..) {
        entry.source.id.entry = index;
    }
    let threads = options.threads.clamp(1, 256);
    let (to_helpers, jobs) = crossbeam_channel::bounded(2 * threads);
    let (to_spare_buffers, spare_buffers) = crossbeam_channel::bounded(4 * threads);
    let queue = Mutex::new(Queue { entries: entries.into_iter(), to_helpers: Some(to_helpers) });
    let team = &Team { queue, jobs, helpers: AtomicUsize::new(0), spare_buffers, to_spare_buffers };
    let parts = crate::parallel::on_threads(threads, || {
        let mut sink = new_sink();
        let inventory = Inventory::default();
        let worker = Worker { options, sink: &mut sink, inventory, to_helpers: None, team, own_buffer: None };
        (worker.work(), sink)
    });
    let (inventories, sinks) = parts.into_iter().unzip();
    (Inventory::merged(inventories), sinks)
}

/// One thread's part in reading a run: its sink, what it has found, and its buffers.
pub struct Worker<'a> {
    pub options: &'a Options,
    pub sink: &'a mut dyn Sink,
    pub inventory: Inventory,
    to_helpers: Option<Sender<Job>>,
    team: &'a Team,
    /// Still warm in this core's cache.
    own_buffer: Option<Vec<u8>>,
}

impl Worker<'_> {
    /// Reads entries while there are any, and then matches other threads' blocks until they have all finished.
    fn work(mut self) -> Inventory {
        let started = Instant::now();
        while let Some(entry) = self.next_entry() {
            unpack::read_entry(&mut self, entry);
            self.options.progress.entries.fetch_add(1, Ordering::Relaxed);
        }
        let other_time = self.inventory.parsing_time + self.inventory.matching_time;
        self.inventory.reading_time = started.elapsed().saturating_sub(other_time);

        self.team.helpers.fetch_add(1, Ordering::Relaxed);
        for (source, block) in &self.team.jobs {
            self.scan_here(&source, block);
        }
        self.inventory
    }

    fn next_entry(&mut self) -> Option<Entry> {
        let mut queue = self.team.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = queue.entries.next();
        if entry.is_none() {
            queue.to_helpers = None;
            self.to_helpers = None;
        } else if self.to_helpers.is_none() {
            self.to_helpers = queue.to_helpers.clone();
        }
        entry
    }

    /// Has the block matched, by a helper if one is free.
    pub fn scan(&mut self, source: &Arc<Source>, block: Block) {
        // The windows of one line stay with one sink, which counts the line once.
        let can_share = self.team.helpers.load(Ordering::Relaxed) > 0 && !block.is_window();
        let Some(helpers) = self.to_helpers.as_ref().filter(|_| can_share) else {
            return self.scan_here(source, block);
        };
        if let Err(refused) = helpers.try_send((source.clone(), block)) {
            let (_, block) = refused.into_inner();
            self.scan_here(source, block);
        }
    }

    fn scan_here(&mut self, source: &Arc<Source>, block: Block) {
        let started = Instant::now();
        self.sink.lines(source, &block);
        self.inventory.matching_time += started.elapsed();
        self.recycle(block.buffer);
    }

    /// For the blocks of a log or of a failed test's output, in their order.
    pub fn keep(&self, source: &Arc<Source>, block: &Block) {
        if let Some(keeper) = &self.options.keeper
            && (source.line.is_some() || source.is_job_log())
        {
            keeper.add(source, block);
        }
    }

    pub fn buffer(&mut self) -> Vec<u8> {
        let spare = self.own_buffer.take().or_else(|| self.team.spare_buffers.try_recv().ok());
        spare.unwrap_or_else(|| vec![0; BLOCK_BYTES])
    }

    pub fn recycle(&mut self, mut buffer: Vec<u8>) {
        buffer.truncate(BLOCK_BYTES);
        buffer.shrink_to(4 * BLOCK_BYTES);
        if let Some(colder) = self.own_buffer.replace(buffer) {
            // With enough spares, this one is freed.
            let _ = self.team.to_spare_buffers.try_send(colder);
        }
    }
}
