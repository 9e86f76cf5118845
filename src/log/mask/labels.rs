//! Secrets that are known by the word before them: `DB_PASSWORD=…`, `"token": "…"`, `--api-key …`, `Bearer …`.

use std::ops::Range;
use std::sync::LazyLock;

use super::values::{
    LONGEST, is_generated, is_name, is_placeholder, is_reference, is_unlike_words, run, until,
};

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// People choose its value, which may look like anything.
    Password,
    /// Errors mention it all the time, as in `failed to fetch token: 401`.
    Token,
    /// It has other meanings too, so its value counts only if it looks generated.
    Key,
    Bearer,
    Authorization,
    Cookie,
}

/// How a label's word ends, in lower case and without `-`, `_` and `.`. The first that fits decides.
const ENDINGS: [(Label, &[&str]); 6] = [
    (Label::Password, &["password", "passwd", "passphrase", "storepass", "keypass", "sshpass"]),
    (
        Label::Token,
        &[
            "token",
            "secret",
            "credential",
            "credentials",
            "creds",
            "apikey",
            "accesskey",
            "accountkey",
            "privatekey",
            "secretkey",
            "secretkeybase",
            "keydata",
            "authconfig",
            "dockerconfigjson",
        ],
    ),
    (Label::Key, &["key", "auth", "sig", "signature", "session", "sessionid", "pat"]),
    (Label::Bearer, &["bearer"]),
    (Label::Authorization, &["authorization"]),
    (Label::Cookie, &["cookie"]),
];
static BY_LAST_LETTER: LazyLock<[Vec<(Label, &str)>; 26]> = LazyLock::new(|| {
    let mut table = [const { Vec::new() }; 26];
    for (label, endings) in ENDINGS {
        for ending in endings {
            table[usize::from(ending.as_bytes()[ending.len() - 1] - b'a')].push((label, *ending));
        }
    }
    table
});
const HARMLESS_KEYS: [&str; 8] =
    ["cache", "public", "primary", "foreign", "object", "partition", "restore", "host"];

/// What stands between a label and its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `=`, an XML tag, or the space after a flag.
    Assignment,
    /// It may be a field's, or a sentence's.
    Colon,
    Space,
}

struct Value<'a> {
    start: usize,
    text: &'a str,
    is_quoted: bool,
    /// What follows it, from its closing quote on.
    after: &'a str,
}

/// The secret that the word `text[word]` announces.
pub fn after(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (before, name) = (&text[..word.start], &text[word.clone()]);
    let label = label_of(name, before)?;
    let (link, start) = link_at(text, word.end, name.starts_with("--"), before.ends_with('<'))?;
    let value = value_at(text, start);
    if label == Label::Authorization && link != Link::Space {
        return credentials_in_header(text, &value);
    }
    let is_secret = match label {
        _ if value.text.len() < 3 || is_placeholder(value.text) => false,
        Label::Password => is_password(&value, link, before),
        Label::Token => is_token(&value, link, name, before),
        Label::Key => link != Link::Space && is_key(&value, name, before),
        Label::Bearer => link == Link::Space && is_bearer_token(value.text),
        Label::Cookie if link != Link::Space && value.text.contains('=') => {
            return Some(rest_of_header(text, value.start));
        }
        Label::Cookie | Label::Authorization => is_generated(value.text),
    };
    is_secret.then_some(value.start..value.start + value.text.len())
}

fn label_of(word: &str, before: &str) -> Option<Label> {
    // `_pass` and `;Pwd=` are passwords. `--- PASS:` and the shell's `PWD=` are not.
    let is_short_form = [&b"_pass"[..], b"-pass", b".pass", b"_pwd"].iter().any(|end| {
        word.len().checked_sub(end.len()).is_some_and(|at| word.as_bytes()[at..].eq_ignore_ascii_case(end))
    });
    if is_short_form || (before.ends_with(';') && word.eq_ignore_ascii_case("pwd")) {
        return Some(Label::Password);
    }
    let backwards =
        word.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    let last = word.bytes().last().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
    for (label, ending) in &BY_LAST_LETTER[usize::from(last - b'a')] {
        if backwards.clone().take(ending.len()).eq(ending.bytes().rev()) {
            return Some(*label);
        }
    }
    None
}

/// Also returns where the value, or its opening quote, starts.
fn link_at(text: &str, word_end: usize, is_flag: bool, is_tag: bool) -> Option<(Link, usize)> {
    let after_word = &text[word_end..];
    let closed = after_word.trim_start_matches(['\\', '"', '\'', ']']);
    let rest = closed.trim_start_matches([' ', '\t']);
    let (link, length) = match rest.as_bytes() {
        [b':', b':', ..] | [b'-', ..] => return None,
        [b'=', b'>' | b'=', b' ' | b'"' | b'\'', ..] => (Link::Colon, 2),
        [b':', b'=', ..] => (Link::Assignment, 2),
        [b'=', ..] => (Link::Assignment, 1),
        [b'>', ..] if is_tag => (Link::Assignment, 1),
        [b':', ..] => (Link::Colon, 1),
        // NuGet: `<add key="ClearTextPassword" value="…"/>`.
        _ if rest.starts_with("value=") => (Link::Assignment, 6),
        _ if after_word.starts_with([' ', '\t']) => (if is_flag { Link::Assignment } else { Link::Space }, 0),
        _ => return None,
    };
    Some((link, text.len() - rest[length..].trim_start_matches([' ', '\t']).len()))
}

fn value_at(text: &str, start: usize) -> Value<'_> {
    let rest = &text[start..];
    let unescaped = rest.trim_start_matches('\\');
    let Some(quote) = unescaped.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        let own = until(rest, "\"'\\&,;");
        let own = own.split("</").next().unwrap_or(own);
        return Value { start, text: own, is_quoted: false, after: &rest[own.len()..] };
    };
    let inside = &unescaped[1..];
    let reach = &inside[..inside.floor_char_boundary(LONGEST)];
    let own = match reach.find([quote, '\n', '\r']) {
        Some(end) if reach[end..].starts_with(quote) => reach[..end].trim_end_matches('\\'),
        _ => until(reach, "\"'\\&,;"),
    };
    Value { start: text.len() - inside.len(), text: own, is_quoted: true, after: &inside[own.len()..] }
}

/// Whether only indentation, a list's dash or a log's time stands before the word on its line.
fn starts_line(before: &str) -> bool {
    let mut earlier = before.bytes().rev().take(100).take_while(|byte| *byte != b'\n');
    earlier.all(|byte| !byte.is_ascii_lowercase())
}

fn ends_line(value: &Value) -> bool {
    matches!(value.after.trim_start_matches([' ', ',']).as_bytes(), [] | [b'\n' | b'\r', ..])
}

fn is_password(value: &Value, link: Link, before: &str) -> bool {
    match link {
        Link::Assignment => true,
        Link::Colon => {
            value.is_quoted
                || starts_line(before)
                || (is_unlike_words(value.text) && !is_reference(value.text))
        }
        // As in `.netrc`.
        Link::Space => before.split(' ').nth_back(2) == Some("login") || is_generated(value.text),
    }
}

fn is_token(value: &Value, link: Link, word: &str, before: &str) -> bool {
    let is_plain_word = !word.contains(['_', '-', '.']);
    let says_not_found = value.after.trim_start_matches(['"', '\'', '\\', ' ']).starts_with("not found");
    // Kubernetes logs a Secret as `secret="namespace/name"`.
    let names_object =
        says_not_found || (word == "secret" && value.text.contains('/') && is_name(value.text));
    match link {
        _ if is_reference(value.text) || names_object => false,
        Link::Space => !value.is_quoted && !word.eq_ignore_ascii_case("secret") && is_generated(value.text),
        _ if value.is_quoted => !value.text.contains(' ') || !is_plain_word,
        Link::Assignment => true,
        Link::Colon if is_plain_word => is_unlike_words(value.text) && !is_name(value.text),
        Link::Colon => {
            is_unlike_words(value.text)
                || (ends_line(value) && (starts_line(before) || word.starts_with("X-")))
        }
    }
}

fn is_key(value: &Value, word: &str, before: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_in_query = before.ends_with(['?', '&']) || word.starts_with("x-");
    if word.ends_with("sig") || word.ends_with("signature") {
        return is_in_query;
    }
    if word == "auth" || word == "_auth" {
        // Docker and npm keep `user:password` here in base64.
        let is_base64 =
            run(value.text, "+/=").len() == value.text.len() && value.text.len().is_multiple_of(4);
        return (is_base64 && (value.is_quoted || word == "_auth")) || is_generated(value.text);
    }
    let is_qualified = word.len() > 4 && !HARMLESS_KEYS.iter().any(|kind| word.contains(kind));
    (is_in_query || is_qualified) && is_generated(value.text)
}

fn is_bearer_token(value: &str) -> bool {
    let token = run(value, "._~+/=-").trim_end_matches('.');
    token.len() >= 16
        || (token.len() >= 5 && token.contains(|c: char| c.is_ascii_digit() || c == '.' || c == '_'))
}

/// `value` is the scheme, as in `Basic dTpw`, or the credentials alone.
fn credentials_in_header(text: &str, value: &Value) -> Option<Range<usize>> {
    const SCHEMES: [&str; 9] =
        ["basic", "bearer", "token", "apikey", "bot", "negotiate", "ntlm", "oauth", "ssws"];
    let scheme = until(value.text, "");
    if !SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme)) {
        return is_generated(scheme).then_some(value.start..value.start + scheme.len());
    }
    let rest = text[value.start + scheme.len()..].trim_start_matches(' ');
    let (start, credentials) = (text.len() - rest.len(), until(rest, "\"'\\,]"));
    let is_secret = !credentials.is_empty() && !is_placeholder(credentials) && !rest.starts_with("[masked]");
    is_secret.then_some(start..start + credentials.len())
}

fn rest_of_header(text: &str, start: usize) -> Range<usize> {
    let length = text[start..].find(['"', '\'', '\\', '\n', '\r']).unwrap_or(text.len() - start);
    start..start + length
}
