//! Warnings about signatures that are valid and likely to mislead.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bugsig_core::log::mask::mask;
use bugsig_core::model::Kind;
use bugsig_core::signature::{
    ATTRIBUTES, Answer, Branch, Clause, Code, Condition, Diagnostic, Factor, Form, Pattern, Severity,
    Signature, SourceFile, Syntax,
};
use bugsig_core::text::words::advice;
use regex_syntax::ast::{self, Ast};

use super::specificity;

/// The warnings that `allow` may name.
pub const ALLOWABLE: [Code; 9] = [
    Code::TooGeneric,
    Code::NoLiteral,
    Code::Unescaped,
    Code::RegexInText,
    Code::NoLookAlike,
    Code::UnknownField,
    Code::NoEffect,
    Code::Secret,
    Code::Overlap,
];
const REGEX_SYNTAX: [&str; 9] = [".*", ".+", "\\d", "\\s", "\\S", "\\w", "\\.", "\\(", "\\["];

/// What is found wrong with one signature or extractor.
pub struct Remarks<'a> {
    file: &'a Arc<SourceFile>,
    allowed: &'a [String],
    pub list: Vec<Diagnostic>,
}

impl<'a> Remarks<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        Self::in_file(&signature.file, &signature.allowed)
    }

    pub fn in_file(file: &'a Arc<SourceFile>, allowed: &'a [String]) -> Self {
        Self { file, allowed, list: Vec::new() }
    }

    /// A warning that the signature allows is left out.
    pub fn add(&mut self, severity: Severity, code: Code, span: &Range<usize>, message: &str, help: &str) {
        if severity != Severity::Warning || self.allowed.iter().all(|allowed| allowed != code.as_str()) {
            let error = Diagnostic::error(code, message, self.file, span.clone());
            self.list.push(Diagnostic { severity, help: Some(help.to_owned()), ..error });
        }
    }

    pub fn warn(&mut self, code: Code, span: &Range<usize>, message: &str, help: &str) {
        self.add(Severity::Warning, code, span, message, help);
    }

    pub fn error(&mut self, code: Code, span: &Range<usize>, message: &str, help: &str) {
        self.add(Severity::Error, code, span, message, help);
    }
}

pub fn lint(signature: &Signature) -> Vec<Diagnostic> {
    let mut remarks = Remarks::new(signature);
    check_specificity(signature, &mut remarks);
    for (position, clause) in signature.clauses.iter().enumerate() {
        for branch in &clause.branches {
            if let Form::Line(pattern) = &branch.form {
                check_literals(pattern, &branch.span, &mut remarks);
            }
            for pattern in branch.form.patterns() {
                check_syntax(pattern, &branch.span, &mut remarks);
            }
            for condition in &branch.conditions {
                check_fields(condition, clause, &signature.clauses[..position], &mut remarks);
            }
        }
    }
    check_kind(signature, &mut remarks);
    for example in &signature.examples {
        let texts = example.log.iter().chain(example.files.iter().map(|(_, text)| text));
        check_secret(&texts.cloned().collect::<Vec<_>>().join("\n"), &example.span, &mut remarks);
    }
    remarks.list
}

/// Each clause counts with its vaguest branch.
fn check_specificity(signature: &Signature, remarks: &mut Remarks) {
    let mut vaguest: Vec<&Branch> = Vec::new();
    for clause in signature.clauses.iter().filter(|clause| !clause.negated) {
        vaguest.extend(clause.branches.iter().min_by_key(|branch| specificity::of_branch(branch)));
    }
    if vaguest.iter().map(|branch| specificity::of_branch(branch)).sum::<usize>() < specificity::ENOUGH {
        let message = "this is too generic: its literal text is short, or a stock phrase";
        let help = "add the words that only this failure prints, or a second clause";
        remarks.warn(Code::TooGeneric, &vaguest[0].span, message, help);
    }
}

pub fn check_literals(pattern: &Pattern, span: &Range<usize>, remarks: &mut Remarks) {
    if !pattern.required.iter().all(|factors| factors.iter().any(is_searchable)) {
        let message = "this has no usable literal, so it is tried on nearly every line and slows every scan";
        let help = "give each alternative at least three fixed characters in a row";
        remarks.warn(Code::NoLiteral, span, message, help);
    }
}

fn is_searchable(factor: &Factor) -> bool {
    factor.iter().all(|literal| literal.bytes.len() >= 3)
}

pub fn check_syntax(pattern: &Pattern, span: &Range<usize>, remarks: &mut Remarks) {
    if pattern.syntax == Syntax::Text {
        if REGEX_SYNTAX.iter().any(|syntax| pattern.source.contains(syntax)) {
            let message = "`text` is matched as written, and this looks like a regex";
            remarks.warn(Code::RegexInText, span, message, "use `regex:`");
        }
    } else if let Ok(tree) = ast::parse::Parser::new().parse(&pattern.source)
        && let Some(piece) = unescaped(&tree, &pattern.source)
    {
        let message = format!("`{piece}` looks like part of a message, and here it is regex syntax");
        let help = format!("write `{}`, or use `text:`", regex_syntax::escape(piece));
        remarks.warn(Code::Unescaped, span, &message, &help);
    }
}

fn check_fields(condition: &Condition, clause: &Clause, earlier: &[Clause], remarks: &mut Remarks) {
    for (variable, fields) in &condition.reads {
        let named = earlier.iter().find(|earlier| earlier.name.as_ref() == Some(variable));
        let Some(owner) = (if variable == "self" { Some(clause) } else { named }) else { continue };
        for field in fields.iter().flatten() {
            if !owner.has_capture(field) && !ATTRIBUTES.contains(&field.as_str()) {
                let message = format!("`{variable}` has no attribute or capture `{field}`");
                remarks.warn(Code::UnknownField, &clause.span, &message, &advice(field, &ATTRIBUTES));
            }
        }
    }
}

fn check_kind(signature: &Signature, remarks: &mut Remarks) {
    let is_cause = signature.kind == Kind::Cause;
    if is_cause && signature.examples.iter().all(|example| example.expect != Answer::NoMatch) {
        let help = "add an example with `expect: no-match`: similar text that is not this bug";
        remarks.warn(Code::NoLookAlike, &signature.id_span, "this cause has no `no-match` example", help);
    }
    if !is_cause
        && (signature.retry
            || signature.is_fallback
            || !signature.explains.is_empty()
            || !signature.retold_as.is_empty())
    {
        let message =
            "`retry`, `fallback`, `explains` and `retold_as` have no effect unless `kind` is `cause`";
        remarks.warn(Code::NoEffect, &signature.id_span, message, "remove them");
    }
}

pub fn check_secret(text: &str, span: &Range<usize>, remarks: &mut Remarks) {
    if mask(text) != text {
        let message = "this example seems to hold a token or a password";
        remarks.warn(Code::Secret, span, message, "replace it with [masked]");
    }
}

/// What a reader of a report needs, and what lets a reviewer see that the rule is true. The catalog demands
/// these. A team may keep them elsewhere, so for its own signatures they are only notes.
pub fn check_documentation(signature: &Signature, remarks: &mut Remarks) {
    let severity = if is_for_catalog(&signature.file) { Severity::Warning } else { Severity::Note };
    let lacks = |text: &Option<String>| text.as_ref().is_none_or(String::is_empty);
    let has_source =
        signature.references.iter().any(|own| !own.trim().is_empty()) || !signature.bugs.is_empty();
    for (is_missing, what, help) in [
        (lacks(&signature.description), "description", "say under `description` what goes wrong, and why"),
        (lacks(&signature.workaround), "workaround", "say under `workaround` what to do about it"),
        (!has_source, "source", "link to the message's source, manual or issue under `references` or `bugs`"),
    ] {
        if is_missing {
            remarks.add(
                severity,
                Code::Undocumented,
                &signature.id_span,
                &format!("the signature has no {what}"),
                help,
            );
        }
    }
}

/// Whether it is built in, or lies in the `signatures` of a copy of bugsig's repository.
fn is_for_catalog(file: &SourceFile) -> bool {
    let is_catalog =
        |folder: &Path| folder.ends_with("signatures") && folder.with_file_name("docs/catalog.md").exists();
    file.builtin || std::path::absolute(&file.name).is_ok_and(|path| path.ancestors().any(is_catalog))
}

/// Finds regex syntax that was probably meant as part of a message: a plain group such as `(shard a)`, or a class
/// such as `[error]`.
fn unescaped<'a>(tree: &Ast, regex: &'a str) -> Option<&'a str> {
    let written = &regex[tree.span().start.offset..tree.span().end.offset];
    match tree {
        Ast::Group(group)
            if matches!(group.kind, ast::GroupKind::CaptureIndex(_)) && is_plain(&group.ast) =>
        {
            Some(written)
        }
        Ast::ClassBracketed(class) if !class.negated && is_word(class, written) => Some(written),
        Ast::Group(group) => unescaped(&group.ast, regex),
        Ast::Concat(concat) => concat.asts.iter().find_map(|part| unescaped(part, regex)),
        Ast::Alternation(alternation) => alternation.asts.iter().find_map(|part| unescaped(part, regex)),
        _ => None,
    }
}

fn is_plain(tree: &Ast) -> bool {
    match tree {
        Ast::Concat(concat) => concat.asts.iter().all(is_plain),
        other => matches!(other, Ast::Literal(_) | Ast::Dot(_) | Ast::Empty(_)),
    }
}

/// Whether the class spells a tag like `[sig-network]`, a word that repeats a letter like `[error]`, or a log level.
fn is_word(class: &ast::ClassBracketed, written: &str) -> bool {
    let inside = written.trim_matches(['[', ']']);
    let is_tag = inside.contains('-')
        && inside.split('-').all(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
    let has_range = matches!(&class.kind, ast::ClassSet::Item(ast::ClassSetItem::Union(union))
        if union.items.iter().any(|item| !matches!(item, ast::ClassSetItem::Literal(_))));
    let repeats_letter = inside.chars().any(|c| c.is_alphabetic() && inside.matches(c).count() > 1);
    let is_level = ["INFO", "WARN", "FAIL", "DEBUG", "MAIN"].contains(&inside.to_uppercase().as_str());
    is_tag || (repeats_letter && !has_range) || is_level
}

#[cfg(test)]
mod tests {
    use bugsig_core::Catalog;

    fn codes(clause: &str) -> Vec<&'static str> {
        let mut catalog = Catalog::new();
        catalog.add_yaml("a.yaml", &format!("{{id: a, title: A, kind: symptom, match: [{clause}]}}"));
        super::lint(&catalog.signatures[0]).iter().map(|warning| warning.code.as_str()).collect()
    }

    #[test]
    fn each_pitfall_has_its_warning() {
        for (clause, wanted) in [
            ("text: volume attach timed out", &[][..]),
            (r"regex: 'shard (a|b) [0-9a-f]+ is (really )?[Ss]tale'", &[]),
            ("text: 'Error: Connection refused'", &["too-generic"]),
            ("regex: 'ledger is corrupt|oops'", &["too-generic"]),
            ("any: [text: ledger is corrupt, text: timed out]", &["too-generic"]),
            (r"regex: '^\w+ \d+$'", &["too-generic", "no-literal"]),
            ("regex: 'mounting the disk (sda) went wrong'", &["unescaped"]),
            ("regex: '[sig-network] member is missing'", &["unescaped"]),
            ("regex: '[error] member is missing'", &["unescaped"]),
            ("text: 'mounting .* went wrong'", &["regex-in-text"]),
            ("{text: ledger is corrupt, where: self.nod == 'a'}", &["unknown-field"]),
        ] {
            assert_eq!(codes(clause), wanted, "{clause}");
        }
    }
}
