//! Jenkins' Build Failure Analyzer: Java regexes that match a whole line, or are found across lines.

use std::path::Path;

use bugsig_core::Error;
use bugsig_core::text::xml;
use quick_xml::events::Event;
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;
use serde_json::json;

use super::dialect::{Dialect, translate};
use super::files::{self, invalid, line_at};
use super::rule::{Clauses, Rule};
use super::spanning::{self, Search, on_one_line};

/// The plugin looks 10,000 characters ahead, which is about this many lines.
const MULTILINE: Search = Search { flags: "(?ms)", reach: 200 };
const DEEPEST: usize = 64;

#[derive(Default)]
struct Element {
    /// Without its Java package.
    name: String,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    fn text_of(&self, name: &str) -> Option<String> {
        self.child(name).map(|child| child.text.clone())
    }

    /// The outermost elements below this one that are `wanted`.
    fn find(&self, wanted: fn(&str) -> bool) -> Vec<&Self> {
        self.children
            .iter()
            .flat_map(|child| if wanted(&child.name) { vec![child] } else { child.find(wanted) })
            .collect()
    }
}

pub fn read(path: &Path) -> Result<Vec<Rule>, Error> {
    let content = files::read(path)?;
    let mut reader = quick_xml::Reader::from_str(&content);
    reader.config_mut().expand_empty_elements = true;
    let root = tree(&mut reader).map_err(|fault| {
        let line = line_at(&content, reader.buffer_position() as usize);
        invalid(path, format!("invalid XML at line {line}: {fault}; correct it, or check --from"))
    })?;
    Ok(root.find(|name| name == "FailureCause").into_iter().map(|cause| rule(path, cause)).collect())
}

fn tree(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Element, String> {
    let mut open = Element::default();
    let mut parents = Vec::new();
    loop {
        match reader.read_event().map_err(|fault| fault.to_string())? {
            Event::Start(_) if parents.len() == DEEPEST => return Err("it is nested too deeply".into()),
            Event::Start(start) => {
                let name = start.name().as_ref().rsplit('.').next().unwrap_or_default().to_owned();
                parents.push(std::mem::replace(&mut open, Element { name, ..Element::default() }));
            }
            Event::End(_) => {
                let closed = std::mem::replace(&mut open, parents.pop().unwrap_or_default());
                open.children.push(closed);
            }
            Event::Eof if parents.is_empty() => return Ok(open),
            Event::Eof => return Err(format!("the file ends within `{}`", open.name)),
            other => open.text += &xml::text_of(&other).unwrap_or_default(),
        }
    }
}

fn rule(path: &Path, cause: &Element) -> Rule {
    let mut rule =
        Rule { description: cause.text_of("description"), ..Rule::new(path, cause.text_of("name")) };
    let categories = cause.child("categories").map(|list| list.find(|name| name == "string"));
    rule.labels.extend(categories.into_iter().flatten().map(|category| category.text.clone()));
    for indication in cause.find(|name| name.ends_with("Indication")) {
        // Early versions stored a compiled pattern, with the text inside it.
        let stored = indication.child("pattern");
        let pattern =
            stored.map(|stored| stored.child("pattern").unwrap_or(stored).text.as_str()).unwrap_or_default();
        let ways = match stored.and_then(|stored| stored.text_of("flags")) {
            Some(flags) if flags != "0" => {
                Err("it has compiled flags; write them inline, like `(?i)`".into())
            }
            _ => ways(&indication.name, pattern, &mut rule),
        };
        rule.add(pattern, ways);
    }
    rule
}

fn ways(indication: &str, pattern: &str, rule: &mut Rule) -> Result<Vec<Clauses>, String> {
    let regex = translate(pattern, Dialect::Java, rule);
    match indication {
        "BuildLogIndication" => Ok(vec![vec![json!({"regex": whole_line(&on_one_line(regex?)?)})]]),
        "MultilineBuildLogIndication" => {
            let ways = spanning::ways(&regex?, &MULTILINE, rule)?;
            let reach = format!("{} lines", MULTILINE.reach);
            if json!(ways).to_string().contains(&reach) {
                rule.note(format!(
                    "its parts may now lie {reach} apart, where Jenkins allows 10,000 characters in all"
                ));
            }
            Ok(ways)
        }
        other => Err(format!("a `{other}` does not read the build log")),
    }
}

/// A regex that is found in the lines that `regex` matches from end to end.
///
/// `.*disk full.*` becomes `disk full`, `ERROR.*` becomes `^ERROR`, and `a|b` becomes `^(?:a|b)$`.
fn whole_line(regex: &str) -> String {
    let tree = Parser::new().parse(regex);
    let Ok(Ast::Concat(concat)) = &tree else { return format!("^(?:{regex})$") };
    let parts: Vec<_> =
        concat.asts.iter().map(|part| &regex[part.span().start.offset..part.span().end.offset]).collect();
    let (flags, body) =
        parts.split_at(concat.asts.iter().take_while(|part| matches!(part, Ast::Flags(_))).count());
    let (start, body) = match body {
        [".*" | ".*?", rest @ ..] | ["^", ".*" | ".*?", rest @ ..] if !rest.is_empty() => ("", rest),
        ["^", rest @ ..] | rest => ("^", rest),
    };
    let (body, end) = match body {
        [rest @ .., ".*" | ".*?"] | [rest @ .., ".*" | ".*?", "$"] => (rest, ""),
        [rest @ .., "$"] | rest => (rest, "$"),
    };
    format!("{}{start}{}{end}", flags.concat(), body.concat())
}
