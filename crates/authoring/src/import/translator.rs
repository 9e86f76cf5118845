//! Reads a regex of Go or Java from left to right, and writes each piece in Rust's syntax.

use bugsig_core::model::bug_id::is_number;
use bugsig_core::signature::Pattern;

const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl",
    "XDigit", "Space",
];
const HORIZONTAL_SPACE: &str = r" \t\xA0\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}";
const VERTICAL_SPACE: &str = r"\n-\r\x85\x{2028}\x{2029}";
const DEEPEST_CLASS: usize = 32;

fn lacks<T>(construct: &str) -> Result<T, String> {
    Err(format!("bugsig's regexes have no {construct}"))
}

fn malformed<T>(what: &str) -> Result<T, String> {
    Err(format!("it is invalid: {what}"))
}

fn coded(digits: &str, radix: u32) -> Result<Atom, String> {
    match u32::from_str_radix(digits, radix).ok().and_then(char::from_u32) {
        Some(c) => Ok(Atom::Literal(c)),
        None => malformed(&format!("`{digits}` is not the code of a character")),
    }
}

fn is_octal(c: char) -> bool {
    c.is_digit(8)
}

enum Atom {
    Literal(char),
    /// Already in Rust's syntax.
    Syntax(String),
}

impl Atom {
    fn written(self, special: &str) -> String {
        match self {
            Self::Syntax(syntax) => syntax,
            Self::Literal(c @ ('\n' | '\r' | '\t')) => c.escape_default().collect(),
            Self::Literal(c) if c.is_control() => format!(r"\x{:02X}", u32::from(c)),
            Self::Literal(c) if special.contains(c) => format!(r"\{c}"),
            Self::Literal(c) => c.into(),
        }
    }
}

pub struct Translator<'a> {
    rest: &'a str,
    is_java: bool,
    /// Between `\Q` and `\E`.
    is_quoting: bool,
    /// Java's `(?x)`.
    skips_space: bool,
    has_cased_non_ascii: bool,
    names: Vec<&'a str>,
}

impl<'a> Translator<'a> {
    pub fn new(source: &'a str, is_java: bool) -> Self {
        let has_cased_non_ascii =
            source.contains(|c: char| !c.is_ascii() && (c.is_lowercase() || c.is_uppercase()));
        Self {
            rest: source,
            is_java,
            is_quoting: false,
            skips_space: false,
            has_cased_non_ascii,
            names: Vec::new(),
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, most: usize, wanted: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|&c| wanted(c)).map(char::len_utf8).sum();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn character(&mut self) -> Result<char, String> {
        let Some(c) = self.take(1, |_| true).chars().next() else {
            return malformed("it ends within an escape or a class");
        };
        Ok(c)
    }

    fn until(&mut self, end: char) -> Result<&'a str, String> {
        let inside = self.take(usize::MAX, |c| c != end);
        self.character().or_else(|_| malformed(&format!("a `{end}` is missing"))).map(|_| inside)
    }

    /// Passes over quotation marks, and the space and comments of `(?x)`. False at the end.
    fn advance(&mut self) -> bool {
        loop {
            if self.eat(if self.is_quoting { r"\E" } else { r"\Q" }) {
                self.is_quoting = !self.is_quoting;
            } else if !self.skips_space || self.is_quoting {
                break;
            } else if self.eat("#") {
                self.take(usize::MAX, |c| c != '\n');
            } else if self.take(1, |c| c.is_ascii_whitespace()).is_empty() {
                break;
            }
        }
        !self.rest.is_empty()
    }

    pub fn regex(mut self) -> Result<String, String> {
        let mut regex = String::new();
        let mut last = String::new();
        while self.advance() {
            last = match self.quantifier() {
                Some(quantifier) => quantifier.to_owned() + self.greed(&last)?,
                None => self.atom(regex.is_empty())?.written(r"\.+*?()|[]{}^$"),
            };
            regex += &last;
        }
        Ok(regex)
    }

    fn quantifier(&mut self) -> Option<&'a str> {
        let length = match self.rest.bytes().next().filter(|_| !self.is_quoting)? {
            b'*' | b'+' | b'?' => 1,
            b'{' => {
                let (bounds, _) = self.rest[1..].split_once('}')?;
                let (least, most) = bounds.split_once(',').unwrap_or((bounds, ""));
                (is_number(least) && (most.is_empty() || is_number(most))).then_some(bounds.len() + 2)?
            }
            _ => return None,
        };
        Some(self.take(length, |_| true))
    }

    /// What follows a quantifier of `repeated`.
    fn greed(&mut self, repeated: &str) -> Result<&'static str, String> {
        if self.is_java && self.eat("+") {
            return if self.never_gives_back(repeated) { Ok("") } else { lacks("possessive quantifier") };
        }
        let greed = if self.eat("?") { "?" } else { "" };
        if self.rest.starts_with(['*', '+', '?']) { malformed("a quantifier is repeated") } else { Ok(greed) }
    }

    /// A possessive quantifier is a greedy one if what comes next cannot be one more repetition. `\d++ ms` is
    /// `\d+ ms`, since a space is no digit. `a*+a` never matches, and `a*a` does.
    fn never_gives_back(&self, repeated: &str) -> bool {
        let mut ahead = Self::new(self.rest, true);
        let Ok(repeated) = Pattern::regex(repeated, true) else { return false };
        match ahead.atom(false) {
            Ok(Atom::Literal(next)) => {
                !self.skips_space && ahead.quantifier().is_none() && !repeated.is_match(&next.to_string())
            }
            _ => matches!(self.rest, "" | "$" | ".*"),
        }
    }

    fn atom(&mut self, is_first: bool) -> Result<Atom, String> {
        Ok(match self.character()? {
            c if self.is_quoting => Atom::Literal(c),
            '\\' => self.escape()?,
            '[' => Atom::Syntax(self.class(0)?),
            '(' if self.eat("?") => Atom::Syntax(self.group(is_first)?),
            '{' if self.is_java => return malformed("a `{` starts no repetition"),
            c @ ('(' | ')' | '|' | '.' | '^' | '$') => Atom::Syntax(c.into()),
            c => Atom::Literal(c),
        })
    }

    /// What follows `(?`.
    fn group(&mut self, is_first: bool) -> Result<String, String> {
        if ["=", "!", "<=", "<!"].iter().any(|opening| self.rest.starts_with(opening)) {
            return lacks("look-around (write a `not` clause or a `where`)");
        }
        if self.eat(">") {
            return lacks("atomic group");
        }
        if self.eat("P<") || self.eat("<") {
            let name = self.until('>')?;
            let is_usable = !name.starts_with(|c: char| c.is_ascii_digit()) && !self.names.contains(&name);
            self.names.push(name);
            return Ok(if is_usable { format!("(?<{name}>") } else { "(".into() });
        }
        let written = self.take(usize::MAX, |c| c.is_ascii_alphabetic() || c == '-');
        let end = self.take(1, |c| c == ':' || c == ')');
        let mut flags = String::new();
        for flag in written.chars() {
            match (flag, self.is_java) {
                ('i', true) if self.has_cased_non_ascii && !written.contains('u') => {
                    return lacks("`(?i)` that leaves out letters beyond ASCII (write `(?iu)`)");
                }
                ('i' | 'm' | 's' | '-', _) | ('U', false) => flags.push(flag),
                ('d' | 'u', true) => {}
                ('x', true) if is_first && end == ")" && !flags.contains('-') => self.skips_space = true,
                _ => return lacks(&format!("equivalent of the flag `{flag}` here")),
            }
        }
        Ok(match (flags.trim_end_matches('-'), end) {
            ("", ")") => String::new(),
            (flags, end) => format!("(?{flags}{end}"),
        })
    }

    /// What follows `[`. Rust nests classes and has set operators, so their characters are escaped.
    fn class(&mut self, depth: usize) -> Result<String, String> {
        const SPECIAL: &str = r"\[]^-&~";
        if depth > DEEPEST_CLASS {
            return malformed("classes are nested too deeply");
        }
        let opening = if self.eat("^") { "[^" } else { "[" };
        let mut members = String::new();
        // A `]` that comes first is a member.
        while !self.advance() || self.is_quoting || members.is_empty() || !self.eat("]") {
            let member = self.member(depth)?;
            let ends_early = self.rest.starts_with("-]") || (self.is_java && self.rest.starts_with("-["));
            let starts_range = matches!(member, Atom::Literal(_)) && !self.is_quoting && !ends_early;
            members += &member.written(SPECIAL);
            if starts_range && self.eat("-") {
                members = members + "-" + &self.member(depth)?.written(SPECIAL);
            }
        }
        Ok(format!("{opening}{members}]"))
    }

    fn member(&mut self, depth: usize) -> Result<Atom, String> {
        Ok(match self.character()? {
            c if self.is_quoting => Atom::Literal(c),
            '\\' => self.escape()?,
            '[' if self.is_java => Atom::Syntax(self.class(depth + 1)?),
            '&' if self.is_java && self.eat("&") => Atom::Syntax("&&".into()),
            '[' if self.rest.starts_with(':') && self.rest[1..].contains(":]") => {
                let name = self.until(']')?;
                let bare = name.trim_matches([':', '^']);
                if regex_syntax::ast::ClassAsciiKind::from_name(bare).is_none() {
                    return malformed(&format!("there is no class `[{name}]`"));
                }
                Atom::Syntax(format!("[{name}]"))
            }
            c => Atom::Literal(c),
        })
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Result<Atom, String> {
        let letter = self.character()?;
        let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
        Ok(match (letter, self.is_java) {
            ('b', true) if self.rest.starts_with("{g}") => return lacks("grapheme boundary"),
            ('d' | 'D' | 'w' | 'W' | 's' | 'S' | 'b' | 'B' | 'A' | 'z', _) => {
                Atom::Syntax(format!(r"\{letter}"))
            }
            ('a', _) => Atom::Literal('\x07'),
            ('f', _) => Atom::Literal('\x0c'),
            ('n', _) => Atom::Literal('\n'),
            ('r', _) => Atom::Literal('\r'),
            ('t', _) => Atom::Literal('\t'),
            ('v', false) => Atom::Literal('\x0b'),
            ('e', true) => Atom::Literal('\x1b'),
            ('c', true) => Atom::Literal(char::from(self.character()? as u8 ^ 64)),
            ('Z', true) => Atom::Syntax(r"\z".into()),
            ('h' | 'H', true) => Atom::Syntax(format!("[{negation}{HORIZONTAL_SPACE}]")),
            ('v' | 'V', true) => Atom::Syntax(format!("[{negation}{VERTICAL_SPACE}]")),
            ('R', true) => Atom::Syntax(format!(r"(?:\r\n|[{VERTICAL_SPACE}])")),
            ('p' | 'P', _) => Atom::Syntax(self.property(letter == 'P')?),
            ('x', _) if self.eat("{") => coded(self.until('}')?, 16)?,
            ('x', _) => coded(self.take(2, |_| true), 16)?,
            ('u', true) => coded(self.take(4, |_| true), 16)?,
            ('0', true) => {
                let most = if self.rest.starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
                coded(self.take(most, is_octal), 8)?
            }
            ('0'..='7', false) if letter == '0' || self.rest.starts_with(is_octal) => {
                coded(&format!("{letter}{}", self.take(2, is_octal)), 8)?
            }
            ('1'..='9' | 'k', _) => return lacks("back-reference"),
            _ if letter.is_ascii_alphanumeric() => return lacks(&format!(r"equivalent of `\{letter}`")),
            _ => Atom::Literal(letter),
        })
    }

    fn property(&mut self, is_negated: bool) -> Result<String, String> {
        let written = if self.eat("{") { self.until('}')? } else { self.take(1, |_| true) };
        let name = written.trim_start_matches('^');
        let is_negated = is_negated != written.starts_with('^');
        if self.is_java && POSIX_CLASSES.contains(&name) {
            return Ok(format!("[[:{}{}:]]", if is_negated { "^" } else { "" }, name.to_lowercase()));
        }
        if self.is_java && ["In", "java", "blk=", "block="].iter().any(|prefix| name.starts_with(prefix)) {
            return lacks(&format!(r"equivalent of `\p{{{name}}}`"));
        }
        Ok(format!(r"\{}{{{}}}", if is_negated { 'P' } else { 'p' }, name.strip_prefix("Is").unwrap_or(name)))
    }
}
