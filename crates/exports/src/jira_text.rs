//! Plain text from Jira's wiki markup and from its document trees (ADF).

use ::regex::Captures;
use bugsig_core::text::regex;
use serde_json::Value;

use super::fields::{either, items, text};

const BLOCKS: [&str; 9] = [
    "paragraph",
    "heading",
    "codeBlock",
    "hardBreak",
    "rule",
    "taskItem",
    "decisionItem",
    "blockCard",
    "embedCard",
];

/// A block whose content is kept as it is, a link, or markup that holds no text.
const MARKUP: [&str; 9] = [
    r"\{code(?::[^}\n]*)?\}\n?(?<code>(?s:.*?))\{code\}",
    r"\{noformat(?::[^}\n]*)?\}\n?(?<raw>(?s:.*?))\{noformat\}",
    r"\{\{(?<fixed>[^\n]*?)\}\}",
    r"\[(?<label>[^\[\]|\n]*)\|(?<link>https?://[^\]|\s]+)(?:\|[a-z-]+)?\]",
    r"\\(?<escaped>[\[\]{}*_|!-])",
    r"\{(?:color|panel|quote|html|anchor)(?::[^}\n]*)?\}",
    r"(?m:^(?:h[1-6]|bq)\. )",
    r"![^\s!|]+\.(?:png|jpe?g|gif)(?:\|[^!\n]*)?!",
    r"\[~[^\]\n]+\]",
];

pub fn plain(value: &Value) -> String {
    if !value.is_object() {
        return from_wiki(&text(value));
    }
    let mut plain = String::new();
    add_node(value, &mut plain);
    plain.trim_end().to_owned()
}

pub fn from_wiki(wiki: &str) -> String {
    regex!(&MARKUP.join("|")).replace_all(wiki, text_inside).into_owned()
}

fn text_inside(markup: &Captures) -> String {
    markup.iter().skip(1).flatten().map(|group| group.as_str()).collect::<Vec<_>>().join(" ")
}

/// The JSON parser bounds the depth.
fn add_node(node: &Value, plain: &mut String) {
    // Mentions, emoji, statuses and cards keep their text in attributes.
    let own = node["text"].as_str().or_else(|| either(&node["attrs"], &["text", "url", "title"]).as_str());
    *plain += own.unwrap_or_default();
    for address in items(&node["marks"]).iter().filter_map(|mark| mark["attrs"]["href"].as_str()) {
        if own != Some(address) {
            *plain += &format!(" <{address}>");
        }
    }
    let kind = node["type"].as_str().unwrap_or_default();
    if own.is_some() && kind != "text" {
        plain.push(' ');
    }
    items(&node["content"]).iter().for_each(|child| add_node(child, plain));
    if BLOCKS.contains(&kind) {
        plain.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_code_stays() {
        assert_eq!(
            from_wiki(
                "h2. See {{a\\-b}} [run|https://ci/1] !x.png|width=5!{code:go}\nm[a|b] \\{color}{code} \\[1]"
            ),
            "See a\\-b run https://ci/1 m[a|b] \\{color} [1]"
        );
    }
}
