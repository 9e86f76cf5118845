//! Separates what a message always says from what differs between its occurrences: times, addresses,
//! ids, numbers and generated names.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

pub enum Piece<'a> {
    Fixed(&'a str),
    /// A regex for every value that it can take.
    Variable(&'static str),
}

/// What a logger writes before the message.
const HEADER: &str = concat!(
    r"^\s*(?:##\[error\]",
    r"|[IWEF]\d{4} [\d:.]+ +\d+ \S+:\d+\] ",
    r"|[A-Z][a-z]{2} [ \d]\d [\d:.]{8,} \S+ \S+?(?:\[\d+\])?: ",
    r"|[A-Z][a-z]{2} [ \d]\d [\d:.]{8,}:? ",
    r#"|(?:[A-Z]{4})?(?:time=")?\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?[\]"]? +"#,
    r"|\[ *\d+\.\d+\] |#\d+ \d+\.\d+ )+",
);

/// What to look for, and the regex that replaces it; `None` keeps it. The leftmost and then the first wins.
const VARIABLES: [(&str, Option<&str>); 18] = [
    (
        r"(?i)\b(?:exit|status|code|signal|errno|os error|http(?:/[\d.]+)?|statuscode)(?: code| value)?[:= ]+-?\d{1,3}\b",
        None,
    ),
    (r"\[masked\]", Some(r"\S+")),
    (
        r"\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?)?",
        Some(r"\d{4}[-/][-+/:., \dTZ]+"),
    ),
    (
        r"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d{1,2}\b",
        Some(r"[\w, ]+ \d+"),
    ),
    (r"\b\d\d:\d\d:\d\d(?:[.,]\d+)?\b", Some(r"[\d:.,]+")),
    (r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b", Some(r"[0-9a-fA-F-]+")),
    (
        r"\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b|\[[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*\](?::\d+)?|\b[0-9a-f]{2,4}(?::[0-9a-f]{1,4}){5,7}\b|\b[0-9a-f]{4}(?::[0-9a-f]{1,4})*::[0-9a-f:]*[0-9a-f]\b",
        Some(r"[\[\]0-9a-f.:]+"),
    ),
    // The folders of an absolute path are those of a workspace, and a URL's are not.
    ("(?:https?|s3|gs|git|ssh)://", None),
    (r#"/(?:tmp|var/folders)/[^\s/:'"),]+(?:(?:/[^\s/:'"),]+)*/)?"#, Some(r"/\S+")),
    (r#"(?:\B|\b[A-Z]:)[/\\]+(?:[\w.@+~-]+[/\\]+)+"#, Some(r"\S*[/\\]")),
    (r"\b0x[0-9a-fA-F]+\b", Some("0x[0-9a-fA-F]+")),
    (r"\b(?:\d+(?:\.\d+)?(?:ns|µs|us|ms|s|m|h))+\b", Some(r"[\d.]+[\w.µ]+")),
    // Kubernetes draws generated names from an alphabet without vowels.
    (r"-(?:https|httpd|pgsql|mssql)\b", None),
    (
        r"-(?:[bcdfghjklmnpqrstvwxz2456789]{6,10}-)?[bcdfghjklmnpqrstvwxz2456789]{5}\b|-[0-9a-f]{8,10}-[a-z0-9]{5}\b",
        Some("-[a-z0-9-]+"),
    ),
    (r"-[bcdfghjklmnpqrstvwxz0-9]{7,12}\b|-op-[a-z0-9]{8}\b", Some("-[a-z0-9-]+")),
    // One of several numbered machines, such as `build09`.
    (r"\b(?:build|runner|node|worker|agent|host|server|master|executor|ci|gw)\d+\b", Some(r"[a-z]+\d+")),
    (r"\d+(?:\.\d+)+", Some(r"[\d.]+")),
    (r"[A-Za-z0-9]+", None),
];

fn compiled(patterns: &[&str]) -> Regex {
    let ascii = syntax::Config::new().unicode(false).utf8(false);
    // A scan shapes a few lines, so nothing that is slow to build pays.
    let quick = Regex::config().dfa(false).onepass(false).auto_prefilter(false);
    Regex::builder().configure(quick).syntax(ascii).build_many(patterns).expect("a constant regex is valid")
}

/// A word with digits is a number, an id such as a hash, or a name such as `x509` and `E0308`.
fn variable_word(word: &str) -> Option<&'static str> {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let pairs = word.as_bytes().windows(2);
    let changes = pairs.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    match digits {
        0 => None,
        _ if digits == word.len() && digits < 7 => Some(r"\d+"),
        _ if word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit()) => Some("[0-9a-fA-F]+"),
        _ if (changes >= 3 && word.len() >= 5) || digits > 4 => Some(r"\w+"),
        _ if changes == 1 && word.starts_with(|c: char| c.is_ascii_digit()) => Some(r"[\d.]+\w+"),
        _ => None,
    }
}

/// The pieces of one line, after its logger's header.
pub fn pieces(line: &str) -> Vec<Piece<'_>> {
    static REGEXES: LazyLock<(Regex, Regex)> =
        LazyLock::new(|| (compiled(&[HEADER]), compiled(&VARIABLES.map(|(find, _)| find))));
    let (header, variables) = &*REGEXES;
    let line = line[header.find(line).map_or(0, |found| found.end())..].trim();
    let mut pieces = Vec::new();
    let mut fixed_from = 0;
    for found in variables.find_iter(line) {
        let index = found.pattern().as_usize();
        let is_word = index == VARIABLES.len() - 1;
        let regex = if is_word { variable_word(&line[found.range()]) } else { VARIABLES[index].1 };
        if let Some(regex) = regex {
            pieces.extend([Piece::Fixed(&line[fixed_from..found.start()]), Piece::Variable(regex)]);
            fixed_from = found.end();
        }
    }
    pieces.push(Piece::Fixed(&line[fixed_from..]));
    pieces
}

/// The line with `*` for everything variable. Occurrences of one message have one shape.
pub fn shape(line: &str) -> String {
    let text: String =
        pieces(line).iter().map(|piece| if let Piece::Fixed(text) = piece { *text } else { "*" }).collect();
    crate::text::words::one_line(&text)
}

/// A signature's id from the first telling words of a shape.
pub fn slug(shape: &str) -> String {
    const WORDS: usize = 5;
    const FILLERS: [&str; 8] = ["error", "fail", "failed", "fatal", "the", "for", "github", "com"];
    let words = shape.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    let telling: Vec<_> = words
        .filter(|word| (3..20).contains(&word.len()) && !FILLERS.contains(&word.as_str()))
        .take(WORDS)
        .collect();
    if telling.is_empty() { "new-failure".to_owned() } else { telling.join("-") }
}

#[cfg(test)]
mod tests {
    use super::shape;

    #[test]
    fn what_varies_is_masked() {
        for (line, wanted) in [
            (
                "E0520 19:37:48.123456 1 sync.go:88] pod api-7d9c6b5f48-x2k9q: dial 10.0.0.7:2380 failed",
                "pod api*: dial * failed",
            ),
            (
                "May 20 19:37:48 m0 crio[12]: sandbox 3f2a9c81d0 of dns-default-klgqh took 1m30.5s",
                "sandbox * of dns-default* took *",
            ),
            (
                "2022-05-20 19:37:48,120 ERROR job 17 at [fd00::1]:80 since 2022-05-20T10:00:00Z",
                "ERROR job * at * since *",
            ),
            (
                "open /tmp/go-build123/a in ci-op-x8k2m1qz: 512MiB at 0xc000 is too big",
                "open *a in ci*: * at * is too big",
            ),
        ] {
            assert_eq!(shape(line), wanted);
        }
    }

    #[test]
    fn codes_and_names_are_kept() {
        for line in [
            "x509: error[E0308] in utf8 k8s, exit code 137, status: 503",
            "std::io::Error on port-https (os error 28)",
        ] {
            assert_eq!(shape(line), line);
        }
    }
}
