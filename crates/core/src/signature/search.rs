//! Finds a signature by words that someone remembers, or by a message that they paste.

use super::{Answer, Form, Signature, Wanted};

impl Signature {
    /// Each typed word must start one of its words, unless the text is a line that its first clause looks for.
    pub fn is_found_by(&self, typed: &str) -> bool {
        let Self { id, title, description, labels, bugs, .. } = self;
        let sought = self.sought_text();
        let shown =
            self.examples.iter().filter(|example| example.expect == Answer::Match).flat_map(|own| &own.log);
        let texts = [id, title, &sought].into_iter().chain(description).chain(labels).chain(shown);
        let own: Vec<String> =
            texts.chain(bugs.iter().map(|bug| &bug.id)).flat_map(|text| words(text)).collect();
        let mut first = self
            .clauses
            .iter()
            .take(1)
            .flat_map(|clause| &clause.branches)
            .flat_map(|own| own.form.patterns());
        ((typed.trim().is_empty() || words(typed).next().is_some())
            && words(typed).all(|start| own.iter().any(|word| word.starts_with(&start))))
            || first.any(|pattern| pattern.may_match(typed) && pattern.is_match(typed))
    }

    /// The fixed text that its clauses look for, without the syntax of a regex.
    pub fn sought_text(&self) -> String {
        let mut lines = Vec::new();
        for branch in self.clauses.iter().filter(|clause| !clause.negated).flat_map(|clause| &clause.branches)
        {
            for pattern in branch.form.patterns() {
                let literals = pattern.required.iter().flatten().flatten();
                lines.extend(literals.map(|literal| String::from_utf8_lossy(&literal.bytes)));
            }
            let Form::Object(object) = &branch.form else { continue };
            for field in &object.fields {
                if let Wanted::Equal(value) = &field.wanted {
                    lines.push(value.into());
                }
            }
        }
        lines.join("\n")
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}
