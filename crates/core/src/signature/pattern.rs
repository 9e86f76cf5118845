//! A `text`, `regex` or `message` pattern. A regex is parsed at load and compiled on first use.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input, meta};
use regex_syntax::hir::Hir;

use super::analysis::Analysis;
use super::chain::Chain;
use super::literals::{self, Alternative, Literal};
use super::regex_tree::{self, PatternError};
use crate::log::{carrier, structured};

const MOST_COMPILED_BYTES: usize = 10 << 20;
const LONGEST_REGEX: usize = 100_000;
/// A regex of fewer estimated states than this is sure to compile within the limit.
const SURELY_SMALL: u64 = 20_000;

/// How a pattern's source is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Text,
    Regex,
    /// A regex that must match from the start of the program's own text, whatever carried it.
    Message,
}

impl Syntax {
    /// The clause's key in YAML.
    pub fn key(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Regex => "regex",
            Self::Message => "message",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub source: String,
    pub ignore_case: bool,
    pub syntax: Syntax,
    pub captures: Vec<Arc<str>>,
    /// A line can match only if it satisfies one of these.
    pub required: Vec<Alternative>,
    chains: Vec<Option<Chain>>,
    /// Roughly the size of its automaton; zero for plain text.
    pub states: u64,
    compiled: OnceLock<Option<meta::Regex>>,
}

/// Where a pattern was found in a text, and its named groups.
pub struct Match {
    pub span: Range<usize>,
    pub captures: Vec<(Arc<str>, Box<str>)>,
}

/// The named groups of a regex in a text.
pub struct Groups<'t> {
    pub text: &'t str,
    found: Captures,
}

impl<'t> Groups<'t> {
    /// Trimmed. One that is empty counts as missing.
    pub fn get(&self, name: &str) -> Option<&'t str> {
        let group = self.text.get(self.found.get_group_by_name(name)?.range())?;
        Some(group.trim()).filter(|group| !group.is_empty())
    }
}

impl Pattern {
    pub fn text(text: &str, ignore_case: bool) -> Result<Self, PatternError> {
        Self::new(text, Syntax::Text, ignore_case)
    }

    pub fn regex(regex: &str, ignore_case: bool) -> Result<Self, PatternError> {
        Self::new(regex, Syntax::Regex, ignore_case)
    }

    pub fn new(source: &str, syntax: Syntax, ignore_case: bool) -> Result<Self, PatternError> {
        if syntax == Syntax::Text && !ignore_case && !source.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(Self::plain(source));
        }
        if source.len() > LONGEST_REGEX {
            return Err(PatternError::too_large(source));
        }
        let hir = syntax_tree(source, ignore_case, syntax)?;
        let pattern = Self::analysed(source, syntax, ignore_case, Analysis::of(&hir));
        if pattern.states > SURELY_SMALL && pattern.engine().is_none() {
            return Err(PatternError::too_large(source));
        }
        Ok(pattern)
    }

    /// Text that is found byte for byte, and so has no regex.
    fn plain(text: &str) -> Self {
        let required = vec![vec![vec![Literal { bytes: text.into(), folded: false }]]];
        let analysis = Analysis { captures: Vec::new(), required, chains: Vec::new(), states: 0 };
        Self { compiled: None.into(), ..Self::analysed(text, Syntax::Text, false, analysis) }
    }

    pub(super) fn analysed(source: &str, syntax: Syntax, ignore_case: bool, analysis: Analysis) -> Self {
        let Analysis { captures, mut required, chains, states } = analysis;
        if syntax == Syntax::Message {
            required.iter_mut().for_each(literals::allow_json_escapes);
        }
        let captures = captures.into_iter().map(Arc::from).collect();
        Self {
            source: source.into(),
            ignore_case,
            syntax,
            captures,
            required,
            chains,
            states,
            compiled: OnceLock::new(),
        }
    }

    /// Whether finding `source` byte for byte is all there is to do.
    pub fn is_plain(&self) -> bool {
        self.syntax == Syntax::Text && matches!(self.compiled.get(), Some(None))
    }

    /// The chain of the alternative with this number, if it is one.
    pub fn chain(&self, alternative: usize) -> Option<&Chain> {
        self.chains.get(alternative)?.as_ref().filter(|_| self.syntax != Syntax::Message)
    }

    fn engine(&self) -> Option<&meta::Regex> {
        self.compiled.get_or_init(|| self.compile(false)).as_ref()
    }

    /// A copy for one thread that tries it on many lines. It is slower to compile, and skips ahead to its literals.
    pub fn for_heavy_use(&self) -> Option<Self> {
        Some(Self { compiled: Some(self.compile(true)?).into(), ..self.clone() })
    }

    fn compile(&self, skips_ahead: bool) -> Option<meta::Regex> {
        let groups = if self.captures.is_empty() { WhichCaptures::Implicit } else { WhichCaptures::All };
        // Few lines reach most regexes, so nothing that is slow to build pays.
        let config = meta::Config::new()
            .nfa_size_limit(Some(MOST_COMPILED_BYTES))
            .dfa(false)
            .onepass(false)
            .auto_prefilter(skips_ahead)
            .which_captures(groups);
        let tree = syntax_tree(&self.source, self.ignore_case, self.syntax).ok()?;
        meta::Builder::new().configure(config).build_from_hir(&tree).ok()
    }

    /// Whether the text has its literals. Asking this first often spares compiling the regex.
    pub fn may_match(&self, text: &str) -> bool {
        let lower_case = LazyCell::new(|| text.to_ascii_lowercase());
        let holds = |literal: &Literal| {
            let text = if literal.folded { &lower_case } else { text };
            memchr::memmem::find(text.as_bytes(), &literal.bytes).is_some()
        };
        self.required.iter().any(|factors| factors.iter().all(|factor| factor.iter().any(holds)))
    }

    pub fn groups<'t>(&self, text: &'t str) -> Option<Groups<'t>> {
        let regex = self.engine()?;
        let mut found = regex.create_captures();
        regex.captures(text, &mut found);
        found.is_match().then_some(Groups { text, found })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.is_match_in(text, 0..text.len())
    }

    /// Searches `range` only; `^` and `$` still mean the ends of `text`.
    pub fn is_match_in(&self, text: &str, range: Range<usize>) -> bool {
        match self.engine() {
            Some(_) if self.syntax == Syntax::Message => self.find_in(text, range).is_some(),
            Some(regex) => regex.is_match(Input::new(text).range(range)),
            None => memchr::memmem::find(&text.as_bytes()[range], self.source.as_bytes()).is_some(),
        }
    }

    pub fn find(&self, text: &str) -> Option<Match> {
        self.find_in(text, 0..text.len())
    }

    pub fn find_in(&self, text: &str, range: Range<usize>) -> Option<Match> {
        let Some(regex) = self.engine() else {
            let start = range.start + memchr::memmem::find(&text.as_bytes()[range], self.source.as_bytes())?;
            return Some(Match { span: start..start + self.source.len(), captures: Vec::new() });
        };
        match self.syntax {
            // A later piece of a very long line is not its start.
            Syntax::Message if range.start > 0 => None,
            Syntax::Message => self.find_message(regex, text),
            _ => self.search(regex, text, range),
        }
    }

    fn find_message(&self, regex: &meta::Regex, line: &str) -> Option<Match> {
        if let Some(found) = self.find_behind_prefixes(regex, line) {
            return Some(found);
        }
        for string in structured::strings(line) {
            if let Some(found) = string.text.lines().find_map(|inner| self.find_behind_prefixes(regex, inner))
            {
                return Some(Match { span: string.span, ..found });
            }
        }
        None
    }

    fn find_behind_prefixes(&self, regex: &meta::Regex, line: &str) -> Option<Match> {
        for reading in carrier::readings(line) {
            if let Some(found) = self.search(regex, reading, 0..reading.len()) {
                let start = line.len() - reading.len();
                return Some(Match { span: start..start + found.span.end, ..found });
            }
        }
        None
    }

    fn search(&self, regex: &meta::Regex, text: &str, range: Range<usize>) -> Option<Match> {
        let anchored = if self.syntax == Syntax::Message { Anchored::Yes } else { Anchored::No };
        let input = Input::new(text).range(range).anchored(anchored);
        if self.captures.is_empty() {
            return regex.search(&input).map(|found| Match { span: found.range(), captures: Vec::new() });
        }
        let mut groups = regex.create_captures();
        regex.search_captures(&input, &mut groups);
        let mut captures = Vec::new();
        for name in &self.captures {
            if let Some(value) = groups.get_group_by_name(name).and_then(|span| text.get(span.range())) {
                captures.push((name.clone(), value.into()));
            }
        }
        Some(Match { span: groups.get_match()?.range(), captures })
    }
}

fn syntax_tree(source: &str, ignore_case: bool, syntax: Syntax) -> Result<Hir, PatternError> {
    let regex = if syntax == Syntax::Text { &regex_syntax::escape(source) } else { source };
    regex_tree::parse(regex, ignore_case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shorthands_are_ascii_and_the_dot_is_a_character() {
        for (regex, text, matches) in [
            (r"^\d$", "٣", false),
            (r"^[\w-]$", "é", false),
            (r"^\W$", "é", true),
            (r"^[^\s]$", "\u{a0}", true),
            (r"caf\b", "café", true),
            (r"^caf.$", "café", true),
            (r"(?i)CAFÉ", "café", true),
        ] {
            assert_eq!(Pattern::regex(regex, false).unwrap().is_match(text), matches, "{regex}");
        }
    }

    #[test]
    fn a_message_starts_where_the_program_s_text_does() {
        let pattern = Pattern::new(r#"fatal: "(?P<what>\w+)" is corrupt$"#, Syntax::Message, false).unwrap();
        let found = pattern.find(r#"web-1  | fatal: "ledger" is corrupt"#).unwrap();
        assert_eq!((found.span.start, &*found.captures[0].1), (9, "ledger"));
        assert!(pattern.is_match(r#"{"log":"fatal: \"ledger\" is corrupt\n","stream":"stderr"}"#));
        assert!(!pattern.is_match(r#"we never print fatal: "ledger" is corrupt"#));
        assert!(pattern.required[0].iter().flatten().all(|literal| !literal.bytes.contains(&b'"')));
    }

    #[test]
    fn a_huge_regex_is_refused_at_load() {
        assert!(Pattern::regex(r"((\pL{100}){100}){100}", false).unwrap_err().message.contains("too large"));
    }
}
