//! Reads one unpacked file as test results, or as lines and the objects among them.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use encoding_rs::{Encoding, UTF_8};

use super::blocks::Head;
use super::facts::PROW_FILES;
use super::fault::Fault;
use super::inventory::Lost;
use super::lines::{self, AsLineFeeds, LineScan};
use super::objects::Objects;
use super::options::{Options, Progress};
use super::results::{self, Format};
use super::source::Source;
use super::workers::Worker;
use super::{cut_short, html, result_files};
use crate::log::line;
use crate::model::ProblemCode;
use crate::text::words::byte_size;
use crate::text::{reader, xml};

const LARGEST_PROW_FILE: usize = 8 << 20;
/// Logs differ from their first time on, and a checksum of all their bytes would slow every scan.
const DIGESTED_BYTES: usize = 32 << 10;

pub struct FileReader<'r, 'w> {
    pub worker: &'r mut Worker<'w>,
    pub source: &'r Arc<Source>,
    /// Whether objects may be pasted among the file's prose.
    pub is_report: bool,
}

impl FileReader<'_, '_> {
    /// Counts the file, and reads it as UTF-8.
    pub fn read(mut self, head: Head, rest: &mut dyn Read) -> Result<(), Fault> {
        let Options { progress, encoding, .. } = self.worker.options;
        progress.files.fetch_add(1, Ordering::Relaxed);
        progress.bytes.fetch_add(head.length as u64, Ordering::Relaxed);
        let inventory = &mut self.worker.inventory;
        inventory.files.push(self.source.clone());
        inventory.bytes += head.length as u64;
        let mut checksum = flate2::Crc::new();
        checksum.update(&head.bytes()[..head.length.min(DIGESTED_BYTES)]);
        inventory.digest = inventory.digest.wrapping_add(checksum.sum());

        let mut rest = Counted { inner: rest, count: 0, progress };
        let marked = Encoding::for_bom(head.bytes()).map(|(encoding, _)| encoding);
        let encoding = marked.or(*encoding).or_else(|| xml::declared_encoding(head.bytes()));
        let result = if encoding.is_none_or(|own| own == UTF_8) {
            self.read_text(head, &mut rest)
        } else {
            let mut text = reader::decoded(head.bytes().chain(&mut rest), encoding);
            let head = Head::read(&mut text, self.worker.buffer());
            self.read_text(head, &mut text)
        };
        self.worker.inventory.bytes += rest.count;
        result
    }

    /// Undoes what saving did to a log, so that every later reader sees the same lines.
    fn read_text(&mut self, head: Head, rest: &mut dyn Read) -> Result<(), Fault> {
        let mut text: Box<dyn Read> = if html::is_log(head.bytes(), self.source) {
            Box::new(page_text(self.worker, head.bytes().chain(rest), self.source))
        } else if lines::has_only_returns(head.bytes()) && Binary::of(head.bytes()).is_none() {
            Box::new(AsLineFeeds::new(head.bytes().chain(rest)))
        } else {
            return self.read_plain(head, rest);
        };
        let head = Head::read(&mut text, self.worker.buffer());
        self.read_plain(head, &mut text)
    }

    fn read_plain(&mut self, head: Head, rest: &mut dyn Read) -> Result<(), Fault> {
        let Self { worker, source, is_report } = self;
        if let Some(format) = Format::recognise(head.bytes(), source) {
            return result_files::read(worker, format, head, rest, source);
        }
        if let Some(name) = PROW_FILES.into_iter().find(|name| source.name().trim_end_matches(".gz") == *name)
        {
            return self.read_prow_file(name, head, rest);
        }
        let name_check = results::check_name(head.bytes(), source);
        let mut objects = Objects::recognise(head.bytes(), source, *is_report, worker.options.max_parsed);
        let binary = Binary::of(head.bytes());
        worker.inventory.binaries.extend(binary.map(|binary| (source.clone(), binary)));
        let is_log = objects.as_ref().is_none_or(|objects| objects.is_prose)
            && binary.is_none()
            && !is_markup(head.bytes(), source);
        let mut may_be_cut = is_log && source.is_job_log();
        LineScan::new(worker, head, rest, source).run(|worker, block| {
            if let Some(objects) = &mut objects {
                objects.feed(block, worker);
            }
            if is_log {
                worker.sink.log(source, block);
                worker.keep(source, block);
            }
            if may_be_cut && let Some(fault) = cut_short::find(block) {
                worker.inventory.report(source, Lost::Content, fault);
                may_be_cut = false;
            }
        });
        objects.map_or(name_check, |objects| objects.finish(worker))
    }

    fn read_prow_file(&mut self, name: &str, head: Head, rest: &mut dyn Read) -> Result<(), Fault> {
        let Self { worker, source, is_report } = self;
        // `prowjob.json` is a Kubernetes object too.
        let mut objects = Objects::recognise(head.bytes(), source, *is_report, worker.options.max_parsed);
        let mut text = Vec::new();
        LineScan::new(worker, head, rest, source).run(|worker, block| {
            if let Some(objects) = &mut objects {
                objects.feed(block, worker);
            }
            if text.len() < LARGEST_PROW_FILE {
                text.extend_from_slice(block.new_text());
            }
        });
        let file = serde_json::from_slice(&text).map_err(|error| {
            Fault::new(ProblemCode::Malformed, format!("no facts were read from it: {error}"))
        })?;
        worker.inventory.claims.read_prow(source, name, &file);
        objects.map_or(Ok(()), |objects| objects.finish(worker))
    }
}

fn page_text<R: Read>(worker: &mut Worker, mut page: R, source: &Arc<Source>) -> impl Read + use<R> {
    let mut start = Vec::new();
    let most = worker.options.max_parsed as u64;
    // The layer that a read fails in reports that itself.
    let _ = page.by_ref().take(most).read_to_end(&mut start);
    if start.len() as u64 == most {
        let message =
            format!("past {}, this page was scanned with its tags; raise --max-parsed", byte_size(most));
        worker.inventory.report(source, Lost::Content, Fault::new(ProblemCode::Limit, message));
    }
    io::Cursor::new(html::text(&start)).chain(page)
}

fn is_markup(head: &[u8], source: &Source) -> bool {
    line::without_bom(head).trim_ascii_start().starts_with(b"<")
        && source.has_extension(&["xml", "html", "htm", "xhtml", "svg"])
}

struct Counted<'a> {
    inner: &'a mut dyn Read,
    count: u64,
    progress: &'a Progress,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.count += count as u64;
        self.progress.bytes.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

/// A file that holds no text.
#[derive(Clone, Copy)]
pub enum Binary {
    Picture,
    Other,
}

impl Binary {
    pub fn of(head: &[u8]) -> Option<Self> {
        let start = &head[..head.len().min(256)];
        let has_controls = start.contains(&0) && start.iter().any(|byte| matches!(byte, 1..=6 | 14..=26));
        let has_at = |at: usize, marks: &[&[u8]]| {
            marks.iter().any(|mark| start.get(at..).is_some_and(|rest| rest.starts_with(mark)))
        };
        let is_picture = has_at(0, &[b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"])
            || has_at(4, &[b"ftypheic", b"ftypavif"])
            || has_at(8, &[b"WEBPVP8"])
            || (has_controls && has_at(0, &[b"BM"]));
        if is_picture {
            return Some(Self::Picture);
        }
        (has_controls || has_at(0, &[b"%PDF-"])).then_some(Self::Other)
    }

    pub fn fault(self) -> Fault {
        let message = match self {
            Self::Picture => "this is a picture, whose words cannot be read; give the job's log as text",
            Self::Other => "this is a binary file; give the job's log as text, or its test results",
        };
        Fault::new(ProblemCode::Unsupported, message)
    }
}
