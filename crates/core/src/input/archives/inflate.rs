//! Inflates zip members with decoders that are used again.
//!
//! The zip crate makes a decoder for each member. Each is an aligned block of 47 kB, and glibc before 2.38
//! cannot hand a freed one out again, so that 100,000 tiny members took 4 GB.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read};

use flate2::{Crc, Decompress, FlushDecompress, Status};

thread_local! {
    /// At most one for each level of nesting.
    static SPARE_DECODERS: RefCell<Vec<Decompress>> = const { RefCell::new(Vec::new()) };
}

pub struct Inflate<R: Read> {
    packed: BufReader<R>,
    /// `None` once the member has ended.
    decoder: Option<Decompress>,
    checksum: Crc,
    wanted_checksum: u32,
}

impl<R: Read> Inflate<R> {
    pub fn new(packed: R, wanted_checksum: u32) -> Self {
        let mut decoder = SPARE_DECODERS.with_borrow_mut(Vec::pop).unwrap_or_else(|| Decompress::new(false));
        decoder.reset(false);
        let packed = BufReader::with_capacity(32 << 10, packed);
        Self { packed, decoder: Some(decoder), checksum: Crc::new(), wanted_checksum }
    }
    fn release_decoder(&mut self) {
        SPARE_DECODERS.with_borrow_mut(|spare| spare.extend(self.decoder.take()));
    }
}

impl<R: Read> Read for Inflate<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let read_before = decoder.total_in();
            let written_before = decoder.total_out();
            let status = decoder.decompress(self.packed.fill_buf()?, buffer, FlushDecompress::None)?;
            let read = (decoder.total_in() - read_before) as usize;
            let written = (decoder.total_out() - written_before) as usize;
            self.packed.consume(read);
            self.checksum.update(&buffer[..written]);
            if status == Status::StreamEnd {
                self.release_decoder();
            } else if read == 0 && written == 0 && !buffer.is_empty() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if written > 0 || buffer.is_empty() {
                return Ok(written);
            }
        }
        if self.checksum.sum() == self.wanted_checksum {
            Ok(0)
        } else {
            Err(io::Error::other("wrong checksum"))
        }
    }
}

impl<R: Read> Drop for Inflate<R> {
    fn drop(&mut self) {
        self.release_decoder();
    }
}
