//! Passes a command's output on as it comes, and keeps a copy for the scan.

use std::io::{self, ErrorKind, PipeReader, Read, Seek, Write};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bugsig_core::text::words::byte_size;
use tempfile::SpooledTempFile;

const BUFFER_BYTES: usize = 64 << 10;
const BYTES_IN_MEMORY: usize = 16 << 20;
/// The copy must not fill the disk that the command needs.
const LARGEST_COPY: u64 = 4 << 30;
/// A server that the command left running may hold its output open for ever.
const LINGER: Duration = Duration::from_secs(1);
const MOST_LINGERS: usize = 30;

struct Recording {
    file: SpooledTempFile,
    length: u64,
    loss: Option<String>,
}

impl Recording {
    fn new() -> Self {
        Self { file: SpooledTempFile::new(BYTES_IN_MEMORY), length: 0, loss: None }
    }

    fn add(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        if self.loss.is_some() {
            return;
        }
        if self.length > LARGEST_COPY {
            self.loss = Some(format!("only its first {} were scanned; print less", byte_size(LARGEST_COPY)));
        } else if let Err(error) = self.file.write_all(bytes) {
            self.loss = Some(format!("its end was not kept ({error}); set TMPDIR to a folder with room"));
        }
    }
}

struct Shared {
    copy: Mutex<Recording>,
    /// How many threads wait for whoever reads our own output.
    writing: AtomicUsize,
}

impl Shared {
    fn keep(&self, bytes: &[u8]) {
        self.copy.lock().unwrap_or_else(PoisonError::into_inner).add(bytes);
    }
}

pub struct Relay {
    shared: Arc<Shared>,
    /// Nothing is sent. It disconnects when all threads have ended.
    running: mpsc::Receiver<()>,
}

impl Relay {
    /// Where our two streams go to one place, the command's share a pipe, which keeps their order.
    pub fn attach(command: &mut Command) -> io::Result<Self> {
        let shared = Arc::new(Shared { copy: Mutex::new(Recording::new()), writing: AtomicUsize::new(0) });
        let (is_running, running) = mpsc::channel();
        let pipe_to = |sink: Box<dyn Write + Send>| {
            let (reader, writer) = io::pipe()?;
            let shared = shared.clone();
            let is_running = is_running.clone();
            std::thread::Builder::new().spawn(move || {
                pass_on(reader, sink, &shared);
                drop(is_running);
            })?;
            io::Result::Ok(writer)
        };
        let stdout = pipe_to(Box::new(io::stdout()))?;
        let is_one_place = same_file::Handle::stdout()
            .is_ok_and(|own| same_file::Handle::stderr().is_ok_and(|other| own == other));
        let stderr = if is_one_place { stdout.try_clone()? } else { pipe_to(Box::new(io::stderr()))? };
        command.stdout(stdout).stderr(stderr);
        Ok(Self { shared, running })
    }

    /// For a command that has ended. Returns the copy, and why some of it is missing.
    pub fn finish(self) -> (SpooledTempFile, Option<String>) {
        let mut is_behind = false;
        for _ in 0..MOST_LINGERS {
            let has_ended = self.running.recv_timeout(LINGER) != Err(RecvTimeoutError::Timeout);
            is_behind = !has_ended && self.shared.writing.load(Ordering::Relaxed) > 0;
            if !is_behind {
                break;
            }
        }
        let mut copy = self.shared.copy.lock().unwrap_or_else(PoisonError::into_inner);
        let ended = Recording { loss: Some(String::new()), ..Recording::new() };
        let Recording { mut file, loss, .. } = std::mem::replace(&mut *copy, ended);
        let unread = is_behind.then(|| "its end was not read, since it went on after the command".to_owned());
        let unwound = file.rewind().err().map(|error| error.to_string());
        (file, loss.or(unread).or(unwound))
    }
}

/// The copy gets whole lines, so that those of the two streams do not mix.
fn pass_on(mut pipe: PipeReader, mut sink: Box<dyn Write + Send>, shared: &Shared) {
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut held = 0;
    loop {
        let end = match pipe.read(&mut buffer[held..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => break,
            Ok(length) => held + length,
        };
        shared.writing.fetch_add(1, Ordering::Relaxed);
        let is_read = write(&mut sink, &buffer[held..end]);
        shared.writing.fetch_sub(1, Ordering::Relaxed);
        let whole = match buffer[held..end].iter().rposition(|byte| *byte == b'\n') {
            Some(newline) => held + newline + 1,
            None if end == BUFFER_BYTES => end,
            None => 0,
        };
        shared.keep(&buffer[..whole]);
        buffer.copy_within(whole..end, 0);
        held = end - whole;
        if !is_read {
            break;
        }
    }
    if held > 0 {
        shared.keep(&[&buffer[..held], b"\n"].concat());
    }
}

/// False if the reader has gone, as `head` does. The command must then learn of that, as it would without bugsig.
fn write(sink: &mut impl Write, mut bytes: &[u8]) -> bool {
    loop {
        let step = if bytes.is_empty() { sink.flush().map(|()| None) } else { sink.write(bytes).map(Some) };
        match step.map_err(|error| error.kind()) {
            Ok(Some(length @ 1..)) => bytes = &bytes[length..],
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(Duration::from_millis(5))
            }
            Err(ErrorKind::BrokenPipe) => return false,
            _ => return true,
        }
    }
}
