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

/// Drops the NULs of UTF-16 text that was appended to a UTF-8 file, as Windows PowerShell's `>>` does,
/// and returns the new length. Only ASCII is restored.
pub fn narrow(text: &mut [u8]) -> usize {
    /// Fewer may be a list of letters, and not text.
    const FEWEST_PAIRS: usize = 8;
    let is_wide = |pair: &&[u8; 2]| matches!(pair, [0, 9..127]);
    let Some(mut read) = memchr::memchr(0, text) else { return text.len() };
    let mut written = read;
    while read < text.len() {
        let pairs = text[read..].as_chunks().0.iter().take_while(is_wide).count();
        let kept = if pairs < FEWEST_PAIRS {
            1 + text[read + 1..]
                .array_windows()
                .position(|pair| is_wide(&pair))
                .unwrap_or(text.len() - read - 1)
        } else {
            (0..pairs).for_each(|pair| text[written + pair] = text[read + 2 * pair + 1]);
            (read, written) = (read + 2 * pairs, written + pairs);
            read += usize::from(text.get(read) == Some(&0));
            0
        };
        text.copy_within(read..read + kept, written);
        (read, written) = (read + kept, written + kept);
    }
    written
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
    fn appended_utf16_is_narrowed_and_other_nuls_stay() {
        let wide = "disk is full\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        let mut text: Vec<u8> = b"a\0b\0\0\n".iter().copied().chain(wide).chain(*b"end\0").collect();
        let length = narrow(&mut text);
        assert_eq!(&text[..length], b"a\0b\0\0\ndisk is full\r\nend\0");
    }

    #[test]
    fn each_invalid_byte_is_one_character() {
        assert_eq!(repair(b"a\xe2\x82b"), "a\u{fffd}\u{fffd}b");
    }
}
