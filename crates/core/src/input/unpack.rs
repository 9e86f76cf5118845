//! Undoes each layer of compression or archiving, recognised by content, without writing to disk.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use super::archives::{Content, Visit, tar, zip};
use super::blocks::Head;
use super::content::FileReader;
use super::fault::{Fault, Origin};
use super::inventory::Lost;
use super::result_files;
use super::run::{Body, Entry};
use super::source::{Source, StreamId};
use super::usage::{Guard, Usage};
use super::workers::Worker;
use crate::model::ProblemCode;
use crate::text::packing::Packing;
use crate::text::words::counted;

const LONGEST_MEMBER_NAME: usize = 1024;
/// How many problems one archive may list.
const MOST_PROBLEMS: usize = 1000;

/// One layer of one file. `a.tar.gz` has three: the file, the tar in it, and each member of that.
#[derive(Clone, Copy)]
struct Layer<'a> {
    source: &'a Arc<Source>,
    is_report: bool,
    depth: usize,
    /// The file on disk, while this layer is that file itself.
    on_disk: Option<&'a File>,
    /// Set when the file turns out to hold others.
    is_archive: &'a Cell<bool>,
    /// Whether a layer around this one has failed, which explains any trouble in this one.
    has_outer_fault: &'a dyn Fn() -> bool,
}

struct Unpacker<'u, 'w> {
    worker: &'u mut Worker<'w>,
    usage: &'u Usage<'u>,
    /// How many gaps the worker had before this entry.
    earlier_gaps: usize,
    unlisted_problems: usize,
}

pub fn read_entry(worker: &mut Worker, entry: Entry) {
    let source = Arc::new(entry.source);
    let usage = Usage::new(worker.options);
    let earlier_gaps = worker.inventory.gaps.len();
    let mut unpacker = Unpacker { worker, usage: &usage, earlier_gaps, unlisted_problems: 0 };
    let layer = Layer {
        source: &source,
        is_report: entry.is_report,
        depth: 0,
        on_disk: None,
        is_archive: &Cell::new(false),
        has_outer_fault: &|| false,
    };
    match entry.body {
        Body::File(path) => match File::open(path) {
            Ok(file) => {
                unpacker.read_file(&mut &file, Origin::Outside, Layer { on_disk: Some(&file), ..layer })
            }
            Err(error) => {
                let fault = Fault::new(ProblemCode::Unreadable, format!("cannot open it: {error}"));
                unpacker.worker.inventory.report(&source, Lost::Content, fault);
            }
        },
        Body::Stream(mut reader) => unpacker.read_file(&mut reader, Origin::Outside, layer),
        Body::Tests(cases) => result_files::read_parsed(unpacker.worker, cases, &source),
        Body::Skipped(code, message) => {
            let lost = if code == ProblemCode::SpecialFile { Lost::Content } else { Lost::Files };
            unpacker.worker.inventory.report(&source, lost, Fault::new(code, message));
        }
    }
    if unpacker.unlisted_problems > 0 {
        let message = format!("{} in it are not listed", counted(unpacker.unlisted_problems, "more problem"));
        worker.inventory.report(&source, Lost::Files, Fault::new(ProblemCode::Limit, message));
    }
}

impl Unpacker<'_, '_> {
    /// Reads a file through all of its layers, and reports the outermost fault.
    fn read_file(&mut self, reader: &mut dyn Read, origin: Origin, layer: Layer) {
        if let Err(fault) = self.read_layer(reader, origin, layer)
            && !(layer.has_outer_fault)()
        {
            let lost = if layer.is_archive.get() { Lost::Files } else { Lost::Content };
            self.worker.inventory.report(layer.source, lost, fault);
        }
    }

    fn read_layer(&mut self, reader: &mut dyn Read, origin: Origin, layer: Layer) -> Result<(), Fault> {
        let fault = RefCell::new(None);
        let mut guard = Guard { inner: reader, origin, usage: self.usage, fault: &fault, bytes_read: 0 };
        let head = Head::read(&mut guard, self.worker.buffer());
        let result = match Packing::of(head.bytes()) {
            None => FileReader { worker: self.worker, source: layer.source, is_report: layer.is_report }
                .read(head, &mut guard),
            Some(packing) => {
                let has_outer_fault = &|| fault.borrow().is_some() || (layer.has_outer_fault)();
                let inner = Layer { depth: layer.depth + 1, has_outer_fault, ..layer };
                let result = self.unpack(packing, &mut head.bytes().chain(&mut guard), inner);
                self.worker.recycle(head.buffer);
                result
            }
        };
        fault.into_inner().map_or(result, Err)
    }

    fn unpack(&mut self, packing: Packing, packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        let usage = self.usage;
        let max_depth = usage.options.max_depth;
        layer.is_archive.set(matches!(packing, Packing::Tar | Packing::Zip) || layer.depth > max_depth);
        if layer.depth > max_depth {
            let message = format!("archives nest more than {max_depth} levels deep here; raise --max-depth");
            return Err(Fault::new(ProblemCode::Limit, message));
        }
        match packing {
            Packing::Compressed(compression) => {
                let origin = Origin::Compressed(compression);
                let mut decoder =
                    compression.decoder(packed).map_err(|error| Fault::reading(origin, &error, 0))?;
                self.read_layer(&mut decoder, origin, Layer { on_disk: None, ..layer })
            }
            Packing::Tar => tar::read(packed, &mut |name, content| self.read_member(name, content, layer)),
            Packing::Zip => {
                let visit: Visit = &mut |name, content| self.read_member(name, content, layer);
                if let Some(file) = layer.on_disk
                    && let Ok(about) = file.metadata()
                    && about.is_file()
                {
                    usage.packed.set(about.len());
                    return zip::read_file(file, visit);
                }
                zip::read_stream(packed, usage, visit)
            }
            Packing::Unsupported(format) => {
                let message =
                    format!("the {format} format is not supported; unpack it or save it as UTF-8 text");
                Err(Fault::new(ProblemCode::Unsupported, message))
            }
        }
    }

    fn read_member(&mut self, name: &str, content: Content, archive: Layer) -> Result<(), Fault> {
        let source = self.member_source(name, archive.source)?;
        let layer = Layer {
            source: &source,
            is_report: false,
            on_disk: None,
            is_archive: &Cell::new(false),
            ..archive
        };
        match content {
            Content::File { reader, origin, is_cut } => {
                let has_outer_fault = &|| is_cut() || (archive.has_outer_fault)();
                self.read_file(reader, origin, Layer { has_outer_fault, ..layer });
            }
            Content::StreamedFile(reader) => self.read_layer(reader, Origin::Zip, layer)?,
            Content::Unreadable(fault) => self.worker.inventory.report(&source, Lost::Content, fault),
            Content::Nothing => {}
        }
        let gaps = &mut self.worker.inventory.gaps;
        let most = self.earlier_gaps + MOST_PROBLEMS;
        self.unlisted_problems += gaps.len().saturating_sub(most);
        gaps.truncate(most);
        Ok(())
    }

    /// An archive counts as a folder of its own name.
    fn member_source(&self, name: &str, archive: &Source) -> Result<Arc<Source>, Fault> {
        let name = crate::log::mask::start_of(name, LONGEST_MEMBER_NAME).replace('\\', "/");
        let path = format!("{}/{}", archive.path, name.trim_start_matches("./").trim_start_matches('/'));
        let id = StreamId { member: self.usage.add_member(&path)?, ..archive.id };
        Ok(Arc::new(Source { id, path: path.into(), own_start: archive.own_start, ..Source::default() }))
    }
}
