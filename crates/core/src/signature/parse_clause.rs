//! Turns the `match` list into clauses, with every `any` flattened into branches.

use super::parse_modifiers::Modifiers;
use super::reader::Reader;
use super::{
    ATTRIBUTES, Branch, Clause, Code, Count, FailureForm, Field, Form, ObjectForm, Pattern, Subject, Syntax,
    Wanted, keys,
};
use crate::text::yaml::Node;

const MOST_CLAUSES: usize = 100;

impl Reader<'_> {
    pub(super) fn clauses(&mut self, list: &Node) -> Option<Vec<Clause>> {
        let nodes = list.one_or_many();
        if !(1..=MOST_CLAUSES).contains(&nodes.len()) {
            let message = format!("`match` needs 1 to {MOST_CLAUSES} clauses");
            return self.invalid(list, &message, "write one like `- text: message`");
        }
        let mut clauses = Vec::with_capacity(nodes.len());
        for node in nodes {
            let clause = self.clause(node, &clauses);
            clauses.push(clause.unwrap_or_else(|| stand_in(node)));
        }
        Some(clauses)
    }

    fn invalid<T>(&mut self, node: &Node, message: &str, help: &str) -> Option<T> {
        self.refuse(Code::InvalidClause, node, message, help)
    }

    fn clause(&mut self, outer: &Node, earlier: &[Clause]) -> Option<Clause> {
        let negated = outer.get("not").is_some();
        if negated && earlier.is_empty() {
            let help = "start with something that the bug prints";
            return self.invalid(outer, "the first clause cannot be a `not`", help);
        }
        if negated && let Some((key, _)) = outer.entries()?.iter().find(|(key, _)| key.text() != Some("not"))
        {
            return self.invalid(key, "`not` takes no modifiers of its own", "indent this under `not:`");
        }
        let node = outer.get("not").unwrap_or(outer);
        let name = node.get("name").and_then(|name| self.name(name, earlier));
        let mut branches = Vec::with_capacity(1);
        let count = self.branches(node, Modifiers::default(), earlier, &mut branches)?;
        let is_context = self.flag(node.get("context")).unwrap_or(false);
        Some(Clause { name, negated, is_context, branches, count, span: outer.span.clone() })
    }

    fn name(&mut self, node: &Node, earlier: &[Clause]) -> Option<String> {
        let name = self.text(node)?;
        if matches!(name, "self" | "run") || earlier.iter().any(|clause| clause.name.as_deref() == Some(name))
        {
            let message = format!("the name `{name}` is taken");
            return self.refuse(Code::InvalidName, node, message, "choose another");
        }
        Some(name.to_owned())
    }

    /// Adds the branches of `node` to `branches`, and returns the count that applies to them together.
    fn branches<'n, 'a>(
        &mut self,
        node: &'n Node<'a>,
        inherited: Modifiers<'n, 'a>,
        earlier: &[Clause],
        branches: &mut Vec<Branch>,
    ) -> Option<Count> {
        let errors_before = self.errors.len();
        self.check_keys(node, "a clause", keys::CLAUSE)?;
        let has_misspelt_key = self.errors.len() > errors_before;
        let modifiers = self.modifiers(node, inherited, earlier);
        let at_least = self.count(node.get("count"));
        let within = modifiers.within();
        let first_branch = branches.len();
        match self.only_form(node, has_misspelt_key)? {
            ("any", list) => self.any(list, &modifiers, earlier, branches)?,
            (key, value) => {
                let form = self.form(key, value, node, &modifiers)?;
                branches.push(self.branch(form, value, modifiers, earlier));
            }
        }
        for (key, form) in [("fields", "object"), ("outcome", "test")] {
            if let Some(value) = node.get(key).filter(|_| node.get(form).is_none()) {
                let message = format!("`{key}` belongs to a clause with `{form}`");
                self.invalid::<()>(value, &message, "move it there");
            }
        }
        // Where there is an order, `within` measures that and not the count.
        let is_unordered = branches[first_branch..].iter().all(|branch| branch.orders.is_empty());
        Some(Count { at_least, burst: within.filter(|_| is_unordered && at_least > 1) })
    }

    /// The key that says what the clause looks for, and its value.
    fn only_form<'n, 'a>(
        &mut self,
        node: &'n Node<'a>,
        has_misspelt_key: bool,
    ) -> Option<(&'static str, &'n Node<'a>)> {
        const HELP: &str = "use one of text, regex, message, failure, test, object, any and not; start another clause with `- `";
        let mut forms = keys::FORMS.into_iter().filter_map(|key| Some((key, node.get(key)?)));
        match (forms.next(), forms.next()) {
            (None, _) if has_misspelt_key => None,
            (None, _) => self.invalid(node, "the clause does not say what to look for", HELP),
            (_, Some((key, value))) => {
                self.invalid(value, &format!("the clause has a second form, `{key}`"), HELP)
            }
            (Some(("not", value)), _) => {
                self.invalid(value, "`not` cannot stand inside `any` or `not`", "make it a clause of its own")
            }
            (form, None) => form,
        }
    }

    fn any<'n, 'a>(
        &mut self,
        list: &'n Node<'a>,
        modifiers: &Modifiers<'n, 'a>,
        earlier: &[Clause],
        branches: &mut Vec<Branch>,
    ) -> Option<()> {
        if list.one_or_many().is_empty() {
            return self.invalid(list, "`any` has no clauses", "list at least one");
        }
        for item in list.one_or_many() {
            if let Some(name) = item.get("name") {
                self.invalid::<()>(name, "a branch cannot have a name", "put `name` beside `any`");
            }
            let count = self.branches(item, modifiers.clone(), earlier, branches);
            if item.get("any").is_none() {
                if let Some(count) = count {
                    branches.last_mut()?.count = count;
                }
            } else if let Some(node) = item.get("count") {
                let help = "count its branches, or the outer `any`";
                self.invalid::<()>(node, "an inner `any` cannot have a count", help);
            }
        }
        Some(())
    }

    fn count(&mut self, node: Option<&Node>) -> usize {
        let count = self.integer(node).map(|count| usize::try_from(count).unwrap_or(0));
        if let (Some(0), Some(node)) = (count, node) {
            self.error(Code::InvalidClause, node, "`count` must be at least 1")
                .help("use `not` for something that must be absent");
        }
        count.unwrap_or(1)
    }

    /// What a clause looks for: a line, a failure, a test or an object.
    fn form(&mut self, key: &str, value: &Node, clause: &Node, modifiers: &Modifiers) -> Option<Form> {
        let Modifiers { ignore_case, selectors: [of, tool, step], .. } = *modifiers;
        match key {
            "object" => Some(Form::Object(ObjectForm {
                fields: self.map(clause, "fields", Self::field),
                kind: self.text(value)?.to_owned(),
            })),
            "failure" => Some(Form::Failure(Box::new(FailureForm {
                subjects: self.items(of, |reader, word| {
                    reader.choice(Some(word), keys::SUBJECTS, [Subject::Test, Subject::Code, Subject::Step])
                }),
                tools: self.strings(tool),
                step: step.and_then(|step| self.pattern(step, Syntax::Regex, ignore_case)),
                message: self.capturing(value, Syntax::Regex, ignore_case)?,
            }))),
            "test" => {
                let flaky =
                    self.choice(clause.get("outcome"), keys::OUTCOMES, [false, true]).unwrap_or(false);
                Some(Form::Test { name: self.capturing(value, Syntax::Regex, ignore_case)?, flaky })
            }
            _ if key == "text" && value.text().is_some_and(|text| text.contains(['\n', '\r'])) => {
                let help =
                    "end a block scalar with `|-`; for several lines, use clauses with `after` and `within`";
                self.refuse(Code::InvalidClause, value, "a line never contains a line break", help)
            }
            _ => {
                let syntax = [Syntax::Text, Syntax::Regex, Syntax::Message]
                    .into_iter()
                    .find(|own| own.key() == key)?;
                Some(Form::Line(self.capturing(value, syntax, ignore_case)?.into()))
            }
        }
    }

    fn capturing(&mut self, node: &Node, syntax: Syntax, ignore_case: bool) -> Option<Pattern> {
        let pattern = self.pattern(node, syntax, ignore_case)?;
        if let Some(name) = pattern.captures.iter().find(|name| ATTRIBUTES.contains(&name.as_ref())) {
            let message = format!("`{name}` is an attribute and cannot be a capture");
            return self.refuse(Code::InvalidName, node, message, "rename the group");
        }
        Some(pattern)
    }

    fn field(&mut self, key: &Node, path: &str, value: &Node) -> Option<Field> {
        let help = "write it like metadata.labels.\"app.kubernetes.io/name\"";
        let path = split_path(path)
            .or_else(|| self.refuse(Code::InvalidPath, key, "this is not a dotted path", help))?;
        let wanted = match (value.text(), value.get("regex"), value.entries()) {
            (Some(text), ..) => Wanted::Equal(text.to_owned()),
            (_, Some(regex), Some([_])) => Wanted::Matching(self.capturing(regex, Syntax::Regex, false)?),
            _ => {
                let message = "expected a value or `{regex: PATTERN}`";
                return self.refuse(Code::WrongType, value, message, "write nested keys as one dotted path");
            }
        };
        Some(Field { path, wanted })
    }
}

/// `labels."app.io/name"` has the keys `labels` and `app.io/name`. `None` for an empty key or an open quote.
fn split_path(mut path: &str) -> Option<Vec<String>> {
    let mut keys = Vec::new();
    loop {
        let (key, rest) = match path.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => path.split_at(path.find('.').unwrap_or(path.len())),
        };
        if key.is_empty() {
            return None;
        }
        keys.push(key.to_owned());
        if rest.is_empty() {
            return Some(keys);
        }
        path = rest.strip_prefix('.')?;
    }
}

/// A broken clause keeps its place and name, so that references to it draw no second error.
fn stand_in(node: &Node) -> Clause {
    let name = node.get("name").and_then(Node::text).map(str::to_owned);
    Clause { name, negated: false, is_context: false, branches: Vec::new(), count: Count::ONE, span: 0..0 }
}
