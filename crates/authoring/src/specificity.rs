//! Measures how much a pattern says that is particular to one failure.

use bugsig_core::signature::{Branch, Factor, Form, Pattern, Wanted};

/// How many characters of telling text make a signature specific.
pub const ENOUGH: usize = 12;
/// Messages that countless programs print for countless reasons.
const STOCK_PHRASES: [&str; 43] = [
    "timed out after",
    "timed out waiting for the condition",
    "no such file or directory",
    "context deadline exceeded",
    "connection reset by peer",
    "operation not permitted",
    "traceback (most recent call last)",
    "process completed with exit code",
    "internal server error",
    "resource temporarily unavailable",
    "connection timed out",
    "operation timed out",
    "something went wrong",
    "an error occurred",
    "service unavailable",
    "connection refused",
    "segmentation fault",
    "permission denied",
    "deadline exceeded",
    "command not found",
    "nullpointerexception",
    "context canceled",
    "connection reset",
    "no route to host",
    "invalid argument",
    "assertion failed",
    "unexpected error",
    "unexpected eof",
    "assertionerror",
    "unknown error",
    "access denied",
    "build failed",
    "tests failed",
    "test failed",
    "exit status",
    "i/o timeout",
    "broken pipe",
    "exit code",
    "timed out",
    "not found",
    "exception",
    "failed",
    "error",
];

/// How many characters of `literal` say something particular.
fn of_literal(literal: &[u8]) -> usize {
    let text = String::from_utf8_lossy(literal).to_lowercase();
    let mut rest = text.clone();
    for phrase in STOCK_PHRASES {
        rest = rest.replace(phrase, "");
    }
    // A stock phrase gains nothing from `error: ` or a number beside it, but a real word makes it whole.
    let is_stock = rest.len() < text.len() && rest.chars().filter(|c| c.is_alphabetic()).count() < 4;
    if is_stock { 0 } else { text.trim().chars().count() }
}

fn of_factor(factor: &Factor) -> usize {
    factor.iter().map(|literal| of_literal(&literal.bytes)).min().unwrap_or(0)
}

/// The telling text that even the vaguest match of the pattern has.
fn of_pattern(pattern: &Pattern) -> usize {
    pattern.required.iter().map(|alternative| alternative.iter().map(of_factor).sum()).min().unwrap_or(0)
}

fn of_value(wanted: &Wanted) -> usize {
    match wanted {
        Wanted::Equal(value) => of_literal(value.as_bytes()),
        Wanted::Matching(pattern) => of_pattern(pattern),
    }
}

pub fn of_branch(branch: &Branch) -> usize {
    match &branch.form {
        Form::Line(pattern) => of_pattern(pattern),
        Form::Failure(form) => of_pattern(&form.message),
        Form::Test { name, .. } => of_pattern(name),
        Form::Object(_) if !branch.conditions.is_empty() => ENOUGH,
        Form::Object(form) => {
            form.kind.len() + form.fields.iter().map(|field| of_value(&field.wanted)).sum::<usize>()
        }
    }
}

pub fn is_specific(pattern: &Pattern) -> bool {
    of_pattern(pattern) >= ENOUGH
}
