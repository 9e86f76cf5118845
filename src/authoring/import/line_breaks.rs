//! What a regex has to do with line breaks.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

/// Refuses a regex that no single line can match.
pub fn on_one_line(regex: String) -> Result<String, String> {
    match fits_one_line(&meaning("", &regex)?) {
        true => Ok(regex),
        false => Err("it needs a line break, and is matched line by line".into()),
    }
}

pub fn meaning(flags: &str, source: &str) -> Result<Hir, String> {
    regex_syntax::parse(&format!("{flags}{source}")).map_err(|_| format!("`{source}` is invalid"))
}

fn is_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn has(class: &ClassUnicode, c: char) -> bool {
    class.iter().any(|range| (range.start()..=range.end()).contains(&c))
}

/// Every character that can be part of a match.
pub fn characters(hir: &Hir) -> ClassUnicode {
    match hir.kind() {
        HirKind::Literal(text) => {
            ClassUnicode::new(String::from_utf8_lossy(&text.0).chars().map(|c| ClassUnicodeRange::new(c, c)))
        }
        HirKind::Class(Class::Unicode(class)) => class.clone(),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class().unwrap_or_else(ClassUnicode::empty),
        other => ClassUnicode::new(other.subs().iter().flat_map(|sub| characters(sub).ranges().to_vec())),
    }
}

pub fn fits_one_line(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(text) => !text.0.contains(&b'\n'),
        HirKind::Class(_) => !has(&characters(hir), '\n') || !are_all_breaks(&characters(hir)),
        HirKind::Repetition(repeat) if repeat.min == 0 => true,
        HirKind::Alternation(branches) => branches.iter().any(fits_one_line),
        other => other.subs().iter().all(fits_one_line),
    }
}

pub fn are_all_breaks(class: &ClassUnicode) -> bool {
    class.iter().flat_map(|range| range.start()..=range.end()).all(is_break)
}
