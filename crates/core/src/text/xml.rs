//! Text from XML events. An entity that is not known stays as written.

use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

fn entity(name: &str) -> String {
    let written = format!("&{name};");
    // Logs hold control characters that XML forbids, and producers escape them all the same.
    let code = match name.strip_prefix("#x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => name.strip_prefix('#').and_then(|decimal| decimal.parse().ok()),
    };
    match code.and_then(char::from_u32) {
        Some(character) => character.into(),
        None => unescape(&written).map(Cow::into_owned).unwrap_or(written),
    }
}

pub fn text_of<'a>(event: &'a Event) -> Option<Cow<'a, str>> {
    match event {
        Event::Text(text) => Some(Cow::Borrowed(text.as_ref())),
        Event::CData(text) => Some(Cow::Borrowed(text.as_ref())),
        Event::GeneralRef(name) => Some(Cow::Owned(entity(name.as_ref()))),
        _ => None,
    }
}

/// Unlike XML's own rule, this keeps the line breaks of a message.
pub fn attribute<'a>(element: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    let raw = element.attributes().with_checks(false).flatten().find(|own| own.key.as_ref() == name)?.value;
    let Some((start, rest)) = raw.split_once('&') else { return Some(raw) };
    let pieces = rest.split('&').map(|piece| match piece.split_once(';') {
        Some((name, after)) => entity(name) + after,
        None => format!("&{piece}"),
    });
    Some(Cow::Owned([start.to_owned()].into_iter().chain(pieces).collect()))
}

/// The encoding that a document's first line names.
pub fn declared_encoding(head: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match head {
        [b'<', 0, b'?', 0, ..] => return Some(encoding_rs::UTF_16LE),
        [0, b'<', 0, b'?', ..] => return Some(encoding_rs::UTF_16BE),
        _ => {}
    }
    let declaration = head.trim_ascii_start().strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
    let after = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = after.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    encoding_rs::Encoding::for_label(label).map(encoding_rs::Encoding::output_encoding)
}
