//! Reads the members of tar and zip archives.

use std::cell::Cell;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::sync::Arc;

use super::unpack::{Fault, Layer};
use super::workers::Worker;
use super::{Lost, Source, StreamId};
use crate::text::words::byte_size;

const TAR_RECORD: u64 = 512;
/// The tar crate holds long names and extended headers in memory.
const LARGEST_TAR_HEADER: u64 = 4 << 20;

pub(super) fn is_tar(head: &[u8]) -> bool {
    let Some(record) =
        head.first_chunk::<512>().filter(|record| record[148..156].contains(&0) || record[155] == b' ')
    else {
        return false;
    };
    let sum = || {
        record
            .iter()
            .enumerate()
            .map(|(at, &byte)| if (148..156).contains(&at) { 32 } else { u32::from(byte) })
            .sum::<u32>()
    };
    record.contains(&0) && tar::Header::from_byte_slice(record).cksum().is_ok_and(|stored| stored == sum())
}

impl Worker<'_> {
    /// An archive counts as a folder of its own name.
    fn member(&self, name: &str, archive: Layer) -> Result<Arc<Source>, Fault> {
        let member = archive.spent.members.get() + 1;
        archive.spent.members.set(member);
        if member > self.options.max_members {
            let message = format!(
                "it has more than {} members, and the rest were skipped; raise --max-members",
                self.options.max_members
            );
            return Err(Fault::new("limit", message));
        }
        archive.spent.check()?;
        let name = name.replace('\\', "/");
        let path = format!(
            "{}/{}",
            archive.source.path,
            &name[..name.floor_char_boundary(1024)].trim_start_matches("./").trim_start_matches('/')
        );
        let id = StreamId { member, ..archive.source.id };
        Ok(Arc::new(Source {
            id,
            path: path.into(),
            own_start: archive.source.own_start,
            ..Source::default()
        }))
    }

    pub(super) fn read_tar(&mut self, packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        layer.spent.is_archive.set(true);
        let (position, allowed, at_end) = (Cell::new(0), Cell::new(LARGEST_TAR_HEADER), Cell::new(false));
        let mut archive = tar::Archive::new(TarStream {
            inner: packed,
            position: &position,
            allowed: &allowed,
            at_end: &at_end,
        });
        // Reading on past the end mark finds appended archives, and lets a decoder check its checksum.
        archive.set_ignore_zeros(true);
        let cut = || {
            Fault::new(
                "truncated",
                format!("tar archive ends early; the first {} were scanned", byte_size(position.get())),
            )
        };
        let damaged = |error: io::Error| {
            if at_end.get() { cut() } else { Fault::reading("tar", &error, position.get()) }
        };
        let mut end_of_data = 0;
        for entry in archive.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let stored = entry
                .header()
                .entry_size()
                .unwrap_or(0)
                .max(if entry.header().entry_type().is_gnu_sparse() { 0 } else { entry.size() });
            end_of_data =
                position.get().saturating_add(stored.div_ceil(TAR_RECORD).saturating_mul(TAR_RECORD));
            allowed.set(end_of_data.saturating_add(LARGEST_TAR_HEADER));
            let kind = entry.header().entry_type();
            if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
                let source = self.member(&String::from_utf8_lossy(&entry.path_bytes()), layer)?;
                let has_failed = || at_end.get() || (layer.has_failed)();
                let format = if kind.is_gnu_sparse() { "sparse tar" } else { "tar" };
                self.read_file(
                    &mut entry,
                    format,
                    Layer { has_failed: &has_failed, ..layer.member(&source) },
                );
            }
        }
        if position.get() <= end_of_data { Err(cut()) } else { Ok(()) }
    }

    pub(super) fn read_zip(&mut self, packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        layer.spent.is_archive.set(true);
        if let Some(mut file) = layer.on_disk
            && let Ok(about) = file.metadata()
            && about.is_file()
        {
            layer.spent.packed.set(about.len());
            return self.read_indexed_zip(BufReader::new(file), layer).unwrap_or_else(|| {
                file.rewind().map_err(|error| Fault::reading("file", &error, 0))?;
                self.read_cut_zip(&mut BufReader::new(file), layer)
            });
        }
        let mut held = Vec::new();
        packed
            .take(self.options.max_parsed as u64)
            .read_to_end(&mut held)
            .map_err(|error| Fault::reading("zip", &error, 0))?;
        if held.len() == self.options.max_parsed {
            return self.read_streamed_zip(&mut held.as_slice().chain(packed), layer);
        }
        self.read_indexed_zip(Cursor::new(&held), layer)
            .unwrap_or_else(|| self.read_cut_zip(&mut held.as_slice(), layer))
    }

    /// `None` if the index at the end of the archive is missing.
    fn read_indexed_zip(&mut self, packed: impl Read + Seek, layer: Layer) -> Option<Result<(), Fault>> {
        let mut archive = zip::ZipArchive::new(packed).ok()?;
        Some((0..archive.len()).try_for_each(|index| {
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
            let source = self.member(&name, layer)?;
            match archive.by_index(index) {
                Ok(member) if member.is_dir() || member.is_symlink() => {}
                Ok(mut member) => self.read_file(&mut member, "zip", layer.member(&source)),
                Err(error) => self.inventory.report(
                    &source,
                    Lost::Content,
                    "unsupported",
                    format!("{error}; unpack the archive first"),
                ),
            }
            Ok(())
        }))
    }

    fn read_cut_zip(&mut self, packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        let limit = self.read_streamed_zip(packed, layer).err().filter(|fault| fault.code == "limit");
        Err(limit.unwrap_or_else(|| {
            Fault::new("truncated", "zip archive ends early; what could be read from its start was scanned")
        }))
    }

    /// Reads members front to back, for an archive that is cut or too large to hold.
    fn read_streamed_zip(&mut self, mut packed: &mut dyn Read, layer: Layer) -> Result<(), Fault> {
        let stuck = |error| {
            Fault::new(
                "truncated",
                format!(
                    "the zip archive could not be read to its end ({error}); if it is whole, raise --max-parsed"
                ),
            )
        };
        while let Some(mut member) = zip::read::read_zipfile_from_stream(&mut packed).map_err(stuck)? {
            let source = self.member(&member.name().unwrap_or_default(), layer)?;
            if !member.is_dir() {
                self.read_layer(&mut member, "zip", layer.member(&source))?;
            }
        }
        Ok(())
    }
}

struct TarStream<'a> {
    inner: &'a mut dyn Read,
    position: &'a Cell<u64>,
    /// How far the reader may go before it must come up with another member.
    allowed: &'a Cell<u64>,
    at_end: &'a Cell<bool>,
}

impl Read for TarStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position.get() > self.allowed.get() {
            return Err(io::Error::other("a header or its padding is larger than 4 MiB"));
        }
        let count = self.inner.read(buffer)?;
        self.position.set(self.position.get() + count as u64);
        self.at_end.set(count == 0 && !buffer.is_empty());
        Ok(count)
    }
}
