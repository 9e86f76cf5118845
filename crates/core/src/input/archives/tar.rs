//! The members of a tar archive, read as a stream.

use std::cell::Cell;
use std::io::{self, Read};

use super::{Content, Visit};
use crate::input::fault::{Fault, Origin};
use crate::model::ProblemCode;
use crate::text::words::byte_size;

const RECORD_BYTES: u64 = 512;
/// The tar crate holds long names and extended headers in memory.
const LARGEST_HEADER: u64 = 4 << 20;

/// How far the tar crate has read.
#[derive(Default)]
struct Position {
    offset: Cell<u64>,
    /// Where the data of the last member ends. The next must come within [`LARGEST_HEADER`] of it.
    end_of_data: Cell<u64>,
    is_at_end: Cell<bool>,
}

pub fn read(packed: &mut dyn Read, visit: Visit) -> Result<(), Fault> {
    let position = Position::default();
    let mut archive = tar::Archive::new(Tracked { inner: packed, position: &position });
    // Reading on past the end mark finds appended archives, and lets a decoder check its checksum.
    archive.set_ignore_zeros(true);
    for entry in archive.entries().map_err(|error| position.fault(&error))? {
        let mut entry = entry.map_err(|error| position.fault(&error))?;
        let kind = entry.header().entry_type();
        let mut stored_bytes = entry.header().entry_size().unwrap_or(0);
        if !kind.is_gnu_sparse() {
            // A size over 8 GiB stands in an extended header.
            stored_bytes = stored_bytes.max(entry.size());
        }
        let padded_bytes = stored_bytes.div_ceil(RECORD_BYTES).saturating_mul(RECORD_BYTES);
        position.end_of_data.set(position.offset.get().saturating_add(padded_bytes));
        if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let origin = if kind.is_gnu_sparse() { Origin::SparseTar } else { Origin::Tar };
            let content = Content::File { reader: &mut entry, origin, is_cut: &|| position.is_at_end.get() };
            visit(&name, content)?;
        }
    }
    let has_end_mark = position.offset.get() > position.end_of_data.get();
    if has_end_mark { Ok(()) } else { Err(position.cut()) }
}

impl Position {
    fn fault(&self, error: &io::Error) -> Fault {
        if self.is_at_end.get() { self.cut() } else { Fault::reading(Origin::Tar, error, self.offset.get()) }
    }

    fn cut(&self) -> Fault {
        let message =
            format!("tar archive ends early; the first {} were scanned", byte_size(self.offset.get()));
        Fault::new(ProblemCode::Truncated, message)
    }
}

struct Tracked<'a> {
    inner: &'a mut dyn Read,
    position: &'a Position,
}

impl Read for Tracked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Position { offset, end_of_data, is_at_end } = self.position;
        if offset.get() > end_of_data.get().saturating_add(LARGEST_HEADER) {
            return Err(io::Error::other("a header or its padding is larger than 4 MiB"));
        }
        let count = self.inner.read(buffer)?;
        offset.update(|offset| offset + count as u64);
        is_at_end.set(count == 0 && !buffer.is_empty());
        Ok(count)
    }
}
