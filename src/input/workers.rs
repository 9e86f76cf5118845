//! Spreads the reading of a run over threads.
//!
//! Each thread takes whole files. One that finds no file left helps the others: they hand it blocks
//! to match while they go on reading, so one large file or archive also uses every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, TrySendError};

use super::blocks::BLOCK_BYTES;
use super::run::Entry;
use super::{Block, Inventory, Options, Sink, Source};

type Job = (Arc<Source>, Block);

struct Shared<'a> {
    options: &'a Options,
    /// The files left, and the sender that each reader copies. It goes when the files do, so that
    /// helpers stop once the last reader has finished.
    queue: Mutex<(std::vec::IntoIter<Entry>, Option<Sender<Job>>)>,
    jobs: Receiver<Job>,
    helpers: AtomicUsize,
    spare_buffers: (Sender<Vec<u8>>, Receiver<Vec<u8>>),
}

pub(super) struct Worker<'a> {
    pub options: &'a Options,
    pub sink: &'a mut dyn Sink,
    pub inventory: Inventory,
    shared: &'a Shared<'a>,
    to_helpers: Option<Sender<Job>>,
    /// Still warm in this core's cache.
    own_buffer: Option<Vec<u8>>,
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
    let (sender, jobs) = crossbeam_channel::bounded(2 * threads);
    let shared = Shared {
        options,
        queue: Mutex::new((entries.into_iter(), Some(sender))),
        jobs,
        helpers: AtomicUsize::new(0),
        spare_buffers: crossbeam_channel::bounded(4 * threads),
    };
    let work = || {
        let mut sink = new_sink();
        let worker = Worker {
            options: shared.options,
            sink: &mut sink,
            inventory: Inventory::default(),
            shared: &shared,
            to_helpers: None,
            own_buffer: None,
        };
        (worker.work(), sink)
    };
    let (inventories, sinks) = crate::parallel::on_threads(threads, work).into_iter().unzip();
    (Inventory::merged(inventories), sinks)
}

impl Worker<'_> {
    fn work(mut self) -> Inventory {
        let started = Instant::now();
        while let Some(entry) = self.next_entry() {
            self.read_entry(entry);
            self.options.progress.entries.fetch_add(1, Ordering::Relaxed);
        }
        self.inventory.reading_time =
            started.elapsed().saturating_sub(self.inventory.parsing_time + self.inventory.matching_time);
        self.shared.helpers.fetch_add(1, Ordering::Relaxed);
        for (source, block) in &self.shared.jobs {
            self.scan_here(&source, block);
        }
        self.inventory
    }

    fn next_entry(&mut self) -> Option<Entry> {
        let mut queue = self.shared.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = queue.0.next();
        if entry.is_none() {
            (queue.1, self.to_helpers) = (None, None);
        } else if self.to_helpers.is_none() {
            self.to_helpers = queue.1.clone();
        }
        entry
    }

    pub fn scan(&mut self, source: &Arc<Source>, block: Block) {
        // The windows of one line stay with one sink, which counts the line once.
        let can_share = self.shared.helpers.load(Ordering::Relaxed) > 0 && !block.is_window();
        let Some(helpers) = self.to_helpers.as_ref().filter(|_| can_share) else {
            return self.scan_here(source, block);
        };
        if let Err(TrySendError::Full((_, block)) | TrySendError::Disconnected((_, block))) =
            helpers.try_send((source.clone(), block))
        {
            self.scan_here(source, block);
        }
    }

    fn scan_here(&mut self, source: &Arc<Source>, block: Block) {
        let started = Instant::now();
        self.sink.lines(source, &block);
        self.inventory.matching_time += started.elapsed();
        self.recycle(block.buffer);
    }

    pub fn buffer(&mut self) -> Vec<u8> {
        self.own_buffer
            .take()
            .or_else(|| self.shared.spare_buffers.1.try_recv().ok())
            .unwrap_or_else(|| vec![0; BLOCK_BYTES])
    }

    pub fn recycle(&mut self, mut buffer: Vec<u8>) {
        buffer.truncate(BLOCK_BYTES);
        buffer.shrink_to(4 * BLOCK_BYTES);
        if let Some(colder) = self.own_buffer.replace(buffer) {
            // With enough spares, this one is freed.
            let _ = self.shared.spare_buffers.0.try_send(colder);
        }
    }
}
