//! A mistake in a signature file, with its place.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::model::{Problem, ProblemCode};

#[derive(Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub builtin: bool,
}

impl SourceFile {
    /// The YAML document at `span`, without its `---`.
    pub fn document(&self, span: &Range<usize>) -> &str {
        let text = &self.text[span.clone()];
        text.strip_prefix("---").unwrap_or(text).trim_start_matches(['\r', '\n'])
    }

    /// The line and column of a byte offset, both counted from 1.
    pub fn place(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or(before);
        (1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(), 1 + line.chars().count())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    pub file: Arc<SourceFile>,
    pub span: Range<usize>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>, file: &Arc<SourceFile>, span: Range<usize>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, code, message, help: None, file: file.clone(), span }
    }

    pub fn help(&mut self, help: impl Into<String>) {
        self.help = Some(help.into());
    }

    pub fn to_problem(&self) -> Problem {
        Problem::new(&self.file.name, ProblemCode::Signature.as_str(), self.to_string())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.file.place(self.span.start);
        write!(formatter, "{}:{line}:{column}: {}", self.file.name, self.message)?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

/// Defines the codes, each with the name that users see.
macro_rules! codes {
    ($($variant:ident = $name:literal,)+) => {
        /// The kinds of [`Diagnostic`](super::Diagnostic).
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Code {
            $($variant,)+
        }

        impl Code {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }
    };
}

codes! {
    // Errors that keep a signature from loading.
    Unreadable = "unreadable",
    InvalidYaml = "invalid-yaml",
    NewerSchema = "newer-schema",
    UnknownKey = "unknown-key",
    MissingKey = "missing-key",
    DuplicateKey = "duplicate-key",
    DuplicateId = "duplicate-id",
    WrongType = "wrong-type",
    UnknownValue = "unknown-value",
    MissingValue = "missing-value",
    InvalidId = "invalid-id",
    InvalidBug = "invalid-bug",
    InvalidVersion = "invalid-version",
    InvalidClause = "invalid-clause",
    InvalidName = "invalid-name",
    UnknownName = "unknown-name",
    InvalidRegex = "invalid-regex",
    EmptyPattern = "empty-pattern",
    InvalidGlob = "invalid-glob",
    InvalidDistance = "invalid-distance",
    InvalidCondition = "invalid-condition",
    InvalidPath = "invalid-path",
    // Errors that `signature check` finds.
    NoExample = "no-example",
    MissedExample = "missed-example",
    NoisyExample = "noisy-example",
    UndecidedExample = "undecided-example",
    HealthyMatch = "healthy-match",
    // Warnings.
    OldFingerprint = "old-fingerprint",
    TooGeneric = "too-generic",
    NoLiteral = "no-literal",
    Unescaped = "unescaped",
    RegexInText = "regex-in-text",
    NoLookAlike = "no-look-alike",
    UnknownField = "unknown-field",
    NoEffect = "no-effect",
    Secret = "secret",
    Undocumented = "undocumented",
    Overlap = "overlap",
    Unread = "unread",
    EmptyFile = "empty-file",
}
