//! Recognises text encodings by content.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// The UTF-16 flavour of a file that starts with `head`, with or without a byte-order mark.
pub fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return (encoding != UTF_8).then_some(encoding);
    }
    // Mostly-ASCII text in UTF-16 has a zero in one half of nearly every pair.
    let pairs = head[..head.len().min(256)].as_chunks::<2>().0;
    let mostly = |zero: usize| {
        let ascii = pairs.iter().filter(|pair| pair[zero] == 0 && (9..127).contains(&pair[1 - zero])).count();
        pairs.len() >= 4 && ascii * 4 >= pairs.len() * 3
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(zero, _)| mostly(*zero)).map(|(_, encoding)| encoding)
}

/// A whole file as text, or the line of its first byte that is neither UTF-8 nor UTF-16.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, usize> {
    match utf16(bytes) {
        Some(encoding) => Ok(encoding.decode(bytes).0),
        None => {
            let bytes = bytes.strip_prefix(BOM).unwrap_or(bytes);
            let line_of = |offset| 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
            str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| line_of(error.valid_up_to()))
        }
    }
}

/// Replaces every invalid byte with one U+FFFD, so that it counts as one character.
pub fn repair(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len() + 8);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Cow::Owned(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_found_without_a_mark() {
        let little: Vec<u8> = "café log".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&little).unwrap(), "café log");
        assert_eq!(utf16(b"\0\0\0\0\0\0\0\0plain"), None);
        assert_eq!(decode(b"one\ncaf\xe9"), Err(2));
    }

    #[test]
    fn each_invalid_byte_is_one_character() {
        assert_eq!(repair(b"a\xe2\x82b"), "a\u{fffd}\u{fffd}b");
    }
}
