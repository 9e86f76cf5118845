//! Undoes each layer of compression or archiving, recognised by content, without writing to disk.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::blocks::Head;
use super::run::{Body, Entry};
use super::workers::Worker;
use super::{Lost, Options, Source};
use crate::text::words::byte_size;

/// Enough for `xz -9`.
const XZ_MEMORY: u64 = 200 << 20;
/// A log that repeats one line packs as well as a bomb does, so this much is read whatever the ratio.
const AT_ANY_RATIO: u64 = 1 << 30;

/// Why a file was not read to its end.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Fault {
    pub code: &'static str,
    pub message: String,
}

impl Fault {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn reading(format: &str, error: &io::Error, scanned: u64) -> Self {
        if let Some(fault) = error.get_ref().and_then(|inner| inner.downcast_ref::<Self>()) {
            return fault.clone();
        }
        let (code, what) = match (format, error.kind()) {
            ("file", _) => ("unreadable", format!("cannot read it: {error}")),
            (_, io::ErrorKind::UnexpectedEof) => ("truncated", format!("{format} stream ends early")),
            _ if ["memory", "not supported"]
                .iter()
                .any(|word| error.to_string().to_lowercase().contains(word)) =>
            {
                ("unsupported", format!("this {format} data cannot be read here ({error}); unpack it first"))
            }
            _ => ("corrupt", format!("{format} data is damaged ({error})")),
        };
        Self::new(
            code,
            if scanned == 0 {
                what
            } else {
                format!("{what}; the first {} were scanned", byte_size(scanned))
            },
        )
    }
}

/// What one entry of the run has used of its limits.
pub(super) struct Spent<'a> {
    options: &'a Options,
    pub packed: Cell<u64>,
    unpacked: Cell<u64>,
    pub members: Cell<u32>,
    /// Whether the file being read turned out to hold others.
    pub is_archive: Cell<bool>,
}

impl<'a> Spent<'a> {
    fn new(options: &'a Options) -> Self {
        Self { options, packed: 0.into(), unpacked: 0.into(), members: 0.into(), is_archive: false.into() }
    }

    pub fn check(&self) -> Result<(), Fault> {
        let (Options { max_unpacked, max_ratio, progress, .. }, unpacked) =
            (self.options, self.unpacked.get());
        let refuse = |limit: String, flag| {
            Err(Fault::new(
                "limit",
                format!("it unpacks to more than {limit}, and the rest was skipped; raise {flag}"),
            ))
        };
        if unpacked > *max_unpacked {
            refuse(byte_size(*max_unpacked), "--max-unpacked")
        } else if unpacked.saturating_sub(AT_ANY_RATIO) > self.packed.get().saturating_mul(*max_ratio) {
            refuse(format!("{max_ratio} times its size"), "--max-ratio")
        } else if progress.cancelled.load(Ordering::Relaxed) {
            Err(Fault::new("limit", "the scan was stopped"))
        } else {
            Ok(())
        }
    }

    /// A tar's members were counted as the tar was unpacked, unless they are sparse.
    fn count(&self, format: &str, bytes: u64) {
        match format {
            "file" => self.packed.update(|sum| sum + bytes),
            "tar" => {}
            _ => self.unpacked.update(|sum| sum + bytes),
        }
    }
}

/// Turns the fault of one layer into an early end, so that the layers above finish what they have.
struct Guard<'a> {
    inner: &'a mut dyn Read,
    format: &'static str,
    count: u64,
    spent: &'a Spent<'a>,
    fault: &'a RefCell<Option<Fault>>,
}

impl Read for Guard<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.fault.borrow().is_none() {
            let fault = match self.spent.check().map(|()| self.inner.read(buffer)) {
                Ok(Ok(count)) => {
                    self.count += count as u64;
                    self.spent.count(self.format, count as u64);
                    return Ok(count);
                }
                Ok(Err(error)) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(Err(error)) => Fault::reading(self.format, &error, self.count),
                Err(fault) => fault,
            };
            self.fault.replace(Some(fault));
        }
        Ok(0)
    }
}

/// One layer of one file.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub source: &'a Arc<Source>,
    pub is_report: bool,
    pub depth: usize,
    pub spent: &'a Spent<'a>,
    /// The file on disk, while this layer is that file itself.
    pub on_disk: Option<&'a File>,
    /// Whether a layer below has failed, which explains any trouble in this one.
    pub has_failed: &'a dyn Fn() -> bool,
}

impl<'a> Layer<'a> {
    pub fn member(self, source: &'a Arc<Source>) -> Self {
        Self { source, is_report: false, on_disk: None, ..self }
    }
}

fn format_of(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [0x1f, 0x8b, 8, ..] => "gzip",
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => "zstd",
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "xz",
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..]
        | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, ..] => "bzip2",
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => "zip",
        [b'7', b'z', 0xbc, 0xaf, ..] => "7z",
        [b'R', b'a', b'r', b'!', 0x1a, ..] => "rar",
        [0x04, 0x22, 0x4d, 0x18, ..] => "lz4",
        [0x5d, 0, 0, _, _, 0xff, 0xff, 0xff, 0xff, ..] => "lzma",
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
        [b'L', b'P', b'K', b'S', b'H', b'H', b'R', b'H', ..] => "binary journal",
        _ if super::archives::is_tar(head) => "tar",
        _ => return None,
    })
}

impl Worker<'_> {
    pub(super) fn read_entry(&mut self, entry: Entry) {
        let source = Arc::new(entry.source);
        let spent = Spent::new(self.options);
        let layer = Layer {
            source: &source,
            is_report: entry.is_report,
            depth: 0,
            spent: &spent,
            on_disk: None,
            has_failed: &|| false,
        };
        match entry.body {
            Body::File(path) => match File::open(path) {
                Ok(file) => self.read_file(&mut &file, "file", Layer { on_disk: Some(&file), ..layer }),
                Err(error) => self.inventory.report(
                    &source,
                    Lost::Content,
                    "unreadable",
                    format!("cannot open it: {error}"),
                ),
            },
            Body::Stream(mut reader) => self.read_file(&mut reader, "file", layer),
            Body::Skipped(code, message) => {
                let lost = if code == "special-file" { Lost::Content } else { Lost::Files };
                self.inventory.report(&source, lost, code, message);
            }
        }
    }

    pub fn read_file(&mut self, reader: &mut dyn Read, format: &'static str, layer: Layer) {
        let was_archive = layer.spent.is_archive.replace(false);
        let result = self.read_layer(reader, format, layer);
        let lost = if layer.spent.is_archive.replace(was_archive) { Lost::Files } else { Lost::Content };
        if let Err(fault) = result
            && !(layer.has_failed)()
        {
            self.inventory.report(layer.source, lost, fault.code, fault.message);
        }
    }

    /// `format` is what `reader` decodes.
    pub fn read_layer(
        &mut self,
        reader: &mut dyn Read,
        format: &'static str,
        layer: Layer,
    ) -> Result<(), Fault> {
        let fault = RefCell::new(None);
        let mut guard = Guard { inner: reader, format, count: 0, spent: layer.spent, fault: &fault };
        let head = Head::read(&mut guard, self.buffer());
        let result = match format_of(head.bytes()) {
            None => self.read_content(head, &mut guard, layer.source, layer.is_report),
            Some(packed) => {
                let has_failed = || fault.borrow().is_some() || (layer.has_failed)();
                let inner = Layer { depth: layer.depth + 1, has_failed: &has_failed, ..layer };
                let result = self.unpack(packed, &mut head.bytes().chain(&mut guard), inner);
                self.recycle(head.buffer);
                result
            }
        };
        fault.into_inner().map_or(result, Err)
    }

    fn unpack(&mut self, format: &'static str, packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        if layer.depth > self.options.max_depth {
            layer.spent.is_archive.set(true);
            let message = format!(
                "archives nest more than {} levels deep here; raise --max-depth",
                self.options.max_depth
            );
            return Err(Fault::new("limit", message));
        }
        let refused = |error: io::Error| Fault::reading(format, &error, 0);
        let mut decoder: Box<dyn Read> = match format {
            "tar" => return self.read_tar(packed, layer),
            "zip" => return self.read_zip(packed, layer),
            "gzip" => Box::new(flate2::read::MultiGzDecoder::new(packed)),
            "bzip2" => Box::new(bzip2::read::MultiBzDecoder::new(packed)),
            "zstd" => Box::new(zstd::Decoder::new(packed).map_err(refused)?),
            "xz" => {
                let stream =
                    liblzma::stream::Stream::new_stream_decoder(XZ_MEMORY, liblzma::stream::CONCATENATED);
                Box::new(liblzma::read::XzDecoder::new_stream(
                    packed,
                    stream.map_err(|error| refused(error.into()))?,
                ))
            }
            _ => {
                return Err(Fault::new(
                    "unsupported",
                    format!("the {format} format is not supported; unpack it or save it as UTF-8 text"),
                ));
            }
        };
        self.read_layer(&mut decoder, format, Layer { on_disk: None, ..layer })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bomb_is_told_from_a_large_run_by_its_ratio() {
        let options = Options::default();
        for (packed, unpacked, is_refused) in
            [(1000, 1 << 30, false), (100 << 20, 9 << 30, false), (1 << 20, 2 << 30, true)]
        {
            let spent = Spent::new(&options);
            spent.count("file", packed);
            spent.count("gzip", unpacked);
            assert_eq!(spent.check().is_err_and(|fault| fault.message.contains("--max-ratio")), is_refused);
        }
    }
}
