//! From bytes to text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::packing::{Compression, Packing};
use super::words::byte_size;

const HEAD_BYTES: u64 = 64 << 10;
const MOST_LAYERS: usize = 4;

/// Decodes by a byte-order mark, or else as `encoding`, with invalid bytes replaced. With neither, the bytes are
/// taken to be UTF-8, and pass unchecked.
pub fn decoded(bytes: impl Read, encoding: Option<&'static Encoding>) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(encoding.is_none())
        .strip_bom(true)
        .build(bytes)
}

/// The text of a file that a command is given, which may be compressed.
pub fn open<'a>(bytes: impl Read + 'a, encoding: Option<&'static Encoding>) -> io::Result<impl BufRead + 'a> {
    Ok(BufReader::with_capacity(HEAD_BYTES as usize, decoded(unpack(Box::new(bytes))?, encoding)))
}

/// The whole text, with `\n` as its line end. More than `largest` bytes of it are an error.
pub fn read(bytes: impl Read, encoding: Option<&'static Encoding>, largest: u64) -> io::Result<String> {
    let mut whole = Vec::new();
    if open(bytes, encoding)?.take(largest.saturating_add(1)).read_to_end(&mut whole)? as u64 > largest {
        return Err(io::Error::other(format!("it is larger than {}; split it", byte_size(largest))));
    }
    let text = String::from_utf8(whole).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        io::Error::other(format!("line {line} is not UTF-8; save it as UTF-8"))
    })?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn unpack<'a>(mut bytes: Box<dyn Read + 'a>) -> io::Result<impl Read + 'a> {
    for _ in 0..=MOST_LAYERS {
        let mut head = Vec::new();
        bytes.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let refusal = match Packing::of(&head) {
            None if head.starts_with(b"\xd0\xcf\x11\xe0") => "it is a workbook; save it as CSV".to_owned(),
            None => return Ok(Cursor::new(head).chain(bytes)),
            Some(Packing::Compressed(compression)) => {
                let decoder = compression.decoder(Cursor::new(head).chain(bytes))?;
                bytes = Box::new(Unpacked { decoder, compression });
                continue;
            }
            Some(Packing::Zip) => {
                "it is a workbook or a zip archive; save it as CSV, or unpack it".to_owned()
            }
            Some(Packing::Tar) => "it is a tar archive; unpack it".to_owned(),
            Some(Packing::Unsupported(format)) => {
                format!("the {format} format is not supported; unpack it or save it as UTF-8 text")
            }
        };
        return Err(io::Error::other(refusal));
    }
    Err(io::Error::other(format!("it is compressed more than {MOST_LAYERS} times over; unpack it")))
}

/// Puts a decoder's errors in words that say what to do.
struct Unpacked<'a> {
    decoder: Box<dyn Read + 'a>,
    compression: Compression,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            _ => {
                let format = self.compression.name();
                let message = format!("the {format} stream is cut or damaged ({error}); get the file again");
                io::Error::other(message)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compression_and_utf16_are_undone() {
        let wide: Vec<u8> = "\u{feff}café log\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let packed = zstd::encode_all(&liblzma::encode_all(&wide[..], 0).unwrap()[..], 1).unwrap();
        assert_eq!(read(&packed[..], None, 100).unwrap(), "café log\n");
        assert!(read(&packed[..], None, 5).unwrap_err().to_string().contains("larger than"));
    }

    #[test]
    fn another_encoding_must_be_named() {
        let latin = &b"title\ncaf\xe9\n"[..];
        assert!(read(latin, None, 100).unwrap_err().to_string().starts_with("line 2 is not UTF-8"));
        assert_eq!(read(latin, Some(encoding_rs::WINDOWS_1252), 100).unwrap(), "title\ncafé\n");
    }
}
