//! Parses a regex in the dialect of signatures, and estimates its size.

use std::fmt::Display;
use std::ops::Range;

use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::{self, Hir, HirKind};

const SYNTAX_HELP: &str = "escape special characters with `\\`, or use `text:` for a plain message";

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct PatternError {
    pub message: String,
    /// What the author of a signature can do about it.
    pub help: &'static str,
    /// The bytes of the pattern that are at fault.
    pub span: Range<usize>,
}

impl PatternError {
    pub fn too_large(source: &str) -> Self {
        let message = "the pattern is too large to compile".into();
        let help = "shorten it, or use `+` in place of large repeat counts";
        Self { message, help, span: 0..source.len() }
    }

    fn at(span: &ast::Span, message: impl Display, help: &'static str) -> Self {
        Self { message: message.to_string(), help, span: span.start.offset..span.end.offset }
    }
}

pub fn parse(regex: &str, ignore_case: bool) -> Result<Hir, PatternError> {
    let mut tree = ast::parse::ParserBuilder::new().nest_limit(64).build().parse(regex).map_err(|fault| {
        let help = match fault.kind() {
            ast::ErrorKind::UnsupportedLookAround => "use a `not` clause or a `where` condition instead",
            _ => SYNTAX_HELP,
        };
        PatternError::at(fault.span(), fault.kind(), help)
    })?;
    make_shorthands_ascii(&mut tree);
    let mut translator = hir::translate::TranslatorBuilder::new().case_insensitive(ignore_case).build();
    translator
        .translate(regex, &tree)
        .map_err(|fault| PatternError::at(fault.span(), fault.kind(), SYNTAX_HELP))
}

/// Roughly how many automaton states `hir` needs. Also collects the names of its groups.
pub fn states(hir: &Hir, captures: &mut Vec<String>) -> u64 {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => 1,
        HirKind::Literal(text) => text.0.len() as u64,
        HirKind::Class(hir::Class::Unicode(class)) => 8 * class.ranges().len() as u64,
        HirKind::Class(hir::Class::Bytes(class)) => class.ranges().len() as u64,
        HirKind::Repetition(repeat) => {
            states(&repeat.sub, captures).saturating_mul(u64::from(repeat.max.unwrap_or(repeat.min)) + 1)
        }
        HirKind::Capture(group) => {
            captures.extend(group.name.as_deref().map(String::from));
            states(&group.sub, captures).saturating_add(2)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().fold(1, |sum, part| states(part, captures).saturating_add(sum))
        }
    }
}

/// Gives `\d`, `\w`, `\s` and `\b` their RE2 meaning, while `.` and other classes still match characters.
fn make_shorthands_ascii(tree: &mut Ast) {
    use ast::AssertionKind::{EndLine, EndText, StartLine, StartText};
    match tree {
        Ast::ClassPerl(class) => {
            let kind = ast::ClassSet::Item(ascii_class(class));
            *tree = Ast::class_bracketed(ast::ClassBracketed { span: class.span, negated: false, kind });
        }
        Ast::Assertion(assertion) if !matches!(assertion.kind, StartLine | EndLine | StartText | EndText) => {
            let span = assertion.span;
            let kinds = [ast::FlagsItemKind::Negation, ast::FlagsItemKind::Flag(ast::Flag::Unicode)];
            let flags = ast::Flags { span, items: kinds.map(|kind| ast::FlagsItem { span, kind }).into() };
            *tree = Ast::group(ast::Group {
                span,
                kind: ast::GroupKind::NonCapturing(flags),
                ast: Box::new(tree.clone()),
            });
        }
        Ast::ClassBracketed(class) => make_set_ascii(&mut class.kind),
        Ast::Repetition(repetition) => make_shorthands_ascii(&mut repetition.ast),
        Ast::Group(group) => make_shorthands_ascii(&mut group.ast),
        Ast::Alternation(alternation) => alternation.asts.iter_mut().for_each(make_shorthands_ascii),
        Ast::Concat(concat) => concat.asts.iter_mut().for_each(make_shorthands_ascii),
        _ => {}
    }
}

fn make_set_ascii(set: &mut ast::ClassSet) {
    fn make_item_ascii(item: &mut ast::ClassSetItem) {
        match item {
            ast::ClassSetItem::Perl(class) => *item = ascii_class(class),
            ast::ClassSetItem::Bracketed(class) => make_set_ascii(&mut class.kind),
            ast::ClassSetItem::Union(union) => union.items.iter_mut().for_each(make_item_ascii),
            _ => {}
        }
    }
    match set {
        ast::ClassSet::Item(item) => make_item_ascii(item),
        ast::ClassSet::BinaryOp(operation) => {
            make_set_ascii(&mut operation.lhs);
            make_set_ascii(&mut operation.rhs);
        }
    }
}

fn ascii_class(class: &ast::ClassPerl) -> ast::ClassSetItem {
    let kind = match class.kind {
        ast::ClassPerlKind::Digit => ast::ClassAsciiKind::Digit,
        ast::ClassPerlKind::Space => ast::ClassAsciiKind::Space,
        ast::ClassPerlKind::Word => ast::ClassAsciiKind::Word,
    };
    ast::ClassSetItem::Ascii(ast::ClassAscii { span: class.span, kind, negated: class.negated })
}
