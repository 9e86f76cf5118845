//! Turns one YAML document into a signature or an extractor.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::prepared::Regexes;
use super::reader::Reader;
use super::{
    Answer, Clause, Code, Diagnostic, Example, Extractor, Pattern, Scope, Signature, SourceFile, Syntax, keys,
};
use crate::model::{BugRef, Kind, Version, VersionRange, quarantine};
use crate::text::yaml::{self, Node, YamlError, YamlErrorKind};

#[allow(clippy::large_enum_variant, reason = "nearly all are signatures")]
pub enum Document {
    Signature(Signature),
    Extractor(Arc<Extractor>),
}

/// `None` if the document is empty.
pub type Parsed = Result<Option<Document>, Vec<Diagnostic>>;

/// What stands in `file.text[span]`.
pub fn document(file: &Arc<SourceFile>, span: Range<usize>) -> Parsed {
    let root = yaml::parse(&file.text, span.clone()).map_err(|fault| vec![invalid_yaml(file, &fault)])?;
    let Some(root) = root else { return Ok(None) };
    tree(file, &root, span, None)
}

/// The same for a document whose YAML is parsed already.
pub fn tree(
    file: &Arc<SourceFile>,
    root: &Node,
    span: Range<usize>,
    prepared: Option<Regexes<'static>>,
) -> Parsed {
    let mut reader = Reader { file, errors: Vec::new(), states: 0, meant_keys: Vec::new(), prepared };
    let document = reader.document(root, span);
    reader.errors.sort_by_key(|error| error.span.start);
    if reader.errors.is_empty() { Ok(document) } else { Err(reader.errors) }
}

fn invalid_yaml(file: &Arc<SourceFile>, fault: &YamlError) -> Diagnostic {
    let message = format!("invalid YAML: {fault}");
    let mut error = Diagnostic::error(Code::InvalidYaml, message, file, fault.offset..fault.offset);
    error.help(match fault.kind {
        YamlErrorKind::Limit => "split the signature into simpler ones",
        _ => "indent with spaces, and put patterns in single quotes",
    });
    error
}

pub fn is_valid_id(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

impl Reader<'_> {
    fn document(&mut self, root: &Node, span: Range<usize>) -> Option<Document> {
        // A newer language may have keys that would only add noise to this advice.
        self.check_schema(root)?;
        if Extractor::is_meant_by(root) {
            return Some(Document::Extractor(Arc::new(self.extractor(root, span)?)));
        }
        self.signature(root, span).map(Document::Signature)
    }

    fn signature(&mut self, root: &Node, span: Range<usize>) -> Option<Signature> {
        self.check_keys(root, "a signature", keys::SIGNATURE)?;
        let [id, title, kind] = ["id", "title", "kind"].map(|key| self.required(root, key));
        let id_span = id.map(|id| id.span.clone());
        let id = id.and_then(|id| self.id(id));
        let title = self.string(title);
        let kind = self.choice(kind, keys::KINDS, [Kind::Cause, Kind::Symptom, Kind::Noise]);
        let fingerprints = self.each(root.get("fingerprints"), Self::fingerprint);
        let clauses = self.rule(root, kind);
        let owner = self.prose(root.get("owner")).filter(|owner| !owner.is_empty());
        // The required fields come last, so that mistakes in the others are found even without them.
        Some(Signature {
            bugs: self.bugs(root),
            description: self.prose(root.get("description")),
            workaround: self.prose(root.get("workaround")),
            references: self.strings(root.get("references")),
            labels: self.strings(root.get("labels")),
            priority: self.integer(root.get("priority")).unwrap_or(0),
            retry: self.flag(root.get("retry")).unwrap_or(false),
            is_fallback: self.flag(root.get("fallback")).unwrap_or(false),
            quarantine: self.quarantine(root, kind, owner.is_some()),
            owner,
            fingerprints,
            has_old_fingerprint: root.get("fingerprint").is_some(),
            explains: self.regexes(root.get("explains")),
            retold_as: self.regexes(root.get("retold_as")),
            applies: self.map(root, "applies", Self::scope),
            fixed_in: self.each(root.get("fixed_in"), Self::version),
            examples: self.items(root.get("examples"), Self::example),
            allowed: self.map(root, "allow", Self::allowance),
            file: self.file.clone(),
            span,
            id_span: id_span?,
            id: id?,
            title: title?.trim().to_owned(),
            kind: kind?,
            clauses: clauses?,
        })
    }

    /// A label has fingerprints in place of clauses.
    fn rule(&mut self, root: &Node, kind: Option<Kind>) -> Option<Vec<Clause>> {
        let Some(list) =
            root.get("fingerprints").filter(|list| !list.is_null() && !list.one_or_many().is_empty())
        else {
            return self.required(root, "match").and_then(|clauses| self.clauses(clauses));
        };
        if root.get("match").is_some() || kind.is_some_and(|kind| kind != Kind::Cause) {
            let message = "only a cause with no `match` may have `fingerprints`";
            let help = "remove one of the two, and set `kind: cause`";
            return self.refuse(Code::InvalidClause, list, message, help);
        }
        Some(Vec::new())
    }

    fn quarantine(&mut self, root: &Node, kind: Option<Kind>, has_owner: bool) -> Option<Date> {
        let node = root.get("quarantine").filter(|node| !node.is_null())?;
        let Ok(last_day) = self.text(node)?.parse::<Date>() else {
            return self.refuse(
                Code::UnknownValue,
                node,
                "this is not a date",
                "write the last day, such as 2027-01-31",
            );
        };
        let latest = quarantine::latest_end();
        if last_day > latest {
            let help = format!("end it by {latest}, and extend it then if the bug is still there");
            self.refuse(Code::UnknownValue, node, "a quarantine lasts at most 90 days", &help)
        } else if !has_owner {
            self.refuse(
                Code::MissingValue,
                node,
                "a quarantine needs an owner",
                "name who will mend it in `owner`",
            )
        } else if kind.is_some_and(|kind| kind != Kind::Cause) {
            self.refuse(Code::UnknownValue, node, "only a cause can be in quarantine", "set `kind: cause`")
        } else {
            Some(last_day)
        }
    }

    fn fingerprint(&mut self, node: &Node, text: &str) -> Option<String> {
        if text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Some(text.to_ascii_lowercase());
        }
        let help = "copy its twelve digits from a report";
        self.refuse(Code::UnknownValue, node, "this is no fingerprint", help)
    }

    fn check_schema(&mut self, root: &Node) -> Option<()> {
        let Some(node) = root.get("schema") else { return Some(()) };
        match self.integer(Some(node))? {
            1..=keys::SCHEMA => Some(()),
            other => {
                let newest = keys::SCHEMA;
                let message =
                    format!("schema {other} is not supported; this bugsig reads up to schema {newest}");
                self.refuse(Code::NewerSchema, node, message, "upgrade bugsig")
            }
        }
    }

    fn id(&mut self, node: &Node) -> Option<String> {
        let id = self.text(node)?;
        if is_valid_id(id) {
            return Some(id.to_owned());
        }
        self.refuse(Code::InvalidId, node, "this is not a valid id", "use lower-case letters, digits and `-`")
    }

    fn prose(&mut self, node: Option<&Node>) -> Option<String> {
        self.string(node).map(|text| text.trim().to_owned())
    }

    fn regexes(&mut self, node: Option<&Node>) -> Vec<Pattern> {
        self.each(node, |reader, node, _| reader.pattern(node, Syntax::Regex, false))
    }

    fn bugs(&mut self, root: &Node) -> Vec<BugRef> {
        let mut bugs: Vec<BugRef> = Vec::new();
        for bug in self.each(root.get("bugs"), Self::bug) {
            match bugs.iter_mut().find(|known| known.id == bug.id) {
                Some(known) => known.url = known.url.take().or(bug.url),
                None => bugs.push(bug),
            }
        }
        bugs
    }

    fn bug(&mut self, node: &Node, text: &str) -> Option<BugRef> {
        let help = "write rhbz#123, PROJ-123, owner/repo#123 or a URL";
        BugRef::parse(text).or_else(|| self.refuse(Code::InvalidBug, node, "this does not name a bug", help))
    }

    fn version(&mut self, node: &Node, text: &str) -> Option<Version> {
        let help = "write it like 4.6.0";
        Version::parse(text)
            .or_else(|| self.refuse(Code::InvalidVersion, node, "this is not a version", help))
    }

    fn version_range(&mut self, node: &Node, text: &str) -> Option<VersionRange> {
        let help = "write it like 4.6 or \">=4.5, <4.7\"";
        VersionRange::parse(text)
            .or_else(|| self.refuse(Code::InvalidVersion, node, "this is not a version range", help))
    }

    fn named_text(&mut self, _key: &Node, name: &str, value: &Node) -> Option<(String, String)> {
        Some((name.to_owned(), self.text(value)?.to_owned()))
    }

    fn scope(&mut self, key: &Node, fact: &str, node: &Node) -> Option<Scope> {
        if node.is_null() || node.one_or_many().is_empty() {
            let message = format!("`{fact}` allows no value");
            return self.refuse(Code::MissingValue, key, message, "list the values, or remove it");
        }
        let ranges =
            matches!(fact, "version" | "upgraded_from").then(|| self.each(Some(node), Self::version_range));
        Some(Scope { fact: fact.to_owned(), values: self.strings(Some(node)), ranges })
    }

    fn allowance(&mut self, key: &Node, code: &str, reason: &Node) -> Option<String> {
        if reason.is_null() || self.text(reason)?.trim().is_empty() {
            let message = "an allowed warning needs a reason";
            return self.refuse(Code::MissingValue, key, message, "say why it is safe here");
        }
        Some(code.to_owned())
    }

    fn example(&mut self, node: &Node) -> Option<Example> {
        self.check_keys(node, "an example", keys::EXAMPLE)?;
        let expect = self.required(node, "expect");
        let expect =
            self.choice(expect, keys::ANSWERS, [Answer::Match, Answer::NoMatch, Answer::Inconclusive]);
        self.choice(node.get("origin"), keys::ORIGINS, keys::ORIGINS);
        if node.get("log").is_none() && node.get("files").is_none() {
            self.required(node, "log");
        }
        Some(Example {
            name: self.string(node.get("name")).unwrap_or_else(|| "unnamed".to_owned()),
            log: self.string(node.get("log")),
            files: self.map(node, "files", Self::named_text),
            facts: self.map(node, "facts", Self::named_text).into_iter().collect(),
            span: node.get("name").or(node.get("expect"))?.span.clone(),
            expect: expect?,
        })
    }
}
