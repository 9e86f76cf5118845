//! Writes YAML as a person would: block style, patterns in single quotes, logs as literal blocks.

use serde_json::Value;

/// `value` is a map, whose order is kept. Nulls, empty lists and empty maps in it are left out.
pub fn document(value: &Value) -> String {
    lines(value).iter().map(|line| format!("{line}\n")).collect()
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(serde_json::Map::is_empty)
}

fn indented(line: &String) -> String {
    if line.is_empty() { String::new() } else { format!("  {line}") }
}

fn lines(value: &Value) -> Vec<String> {
    let introduced = |lead: String, lines: Vec<String>, is_nested: bool| {
        let rest = lines.iter().skip(1).map(|line| if is_nested { indented(line) } else { line.clone() });
        [lead + lines.first().map_or("", String::as_str)].into_iter().chain(rest).collect::<Vec<_>>()
    };
    let is_nested = |value: &Value| value.is_object() || value.is_array();
    match value {
        Value::Object(map) => (map.iter().filter(|(_, value)| !is_empty(value)))
            .flat_map(|(key, value)| match is_nested(value) {
                true => [format!("{}:", one_line(key))]
                    .into_iter()
                    .chain(lines(value).iter().map(indented))
                    .collect(),
                false => introduced(format!("{}: ", one_line(key)), lines(value), false),
            })
            .collect(),
        Value::Array(items) => {
            items.iter().flat_map(|item| introduced("- ".into(), lines(item), is_nested(item))).collect()
        }
        Value::String(text) if fits_block(text) => {
            let header = if text.ends_with('\n') { "|" } else { "|-" };
            [header.to_owned()]
                .into_iter()
                .chain(text.lines().map(|line| indented(&line.to_owned())))
                .collect()
        }
        Value::String(text) => vec![one_line(text)],
        other => vec![other.to_string()],
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn fits_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && body.rsplit('\n').next().is_some_and(|last| !last.trim().is_empty())
        && !text.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
}

fn one_line(text: &str) -> String {
    let is_keyword =
        ["true", "false", "null", "yes", "no", "on", "off", "y", "n"].contains(&text.to_lowercase().as_str());
    let is_plain = |c: char| c.is_alphanumeric() || " -_.,/()".contains(c);
    if text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(is_plain)
        && !is_keyword
    {
        text.to_owned()
    } else if text.contains(needs_escape) {
        let escape = |c: char| match c {
            '\n' => "\\n".to_owned(),
            '"' | '\\' => format!("\\{c}"),
            _ if needs_escape(c) => format!("\\u{:04x}", u32::from(c)),
            _ => c.into(),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    proptest! {
        #![proptest_config(crate::seeded(600))]
        #[test]
        fn any_text_reads_back(text in "([ab1 \t\n\r'\"#:\\\\\x1b\u{85}\u{feff}é-]|---|null){0,12}") {
            let value = json!({"top": text, "list": [text, {"inner": text, "more": [text]}], "last": text});
            let written = super::document(&value);
            let read = crate::text::yaml::parse(&written, 0..written.len()).unwrap().unwrap().to_json();
            prop_assert_eq!(read, value, "{}", written);
        }
    }
}
