//! Expresses a CRE's order, window and vetoes as modifiers.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::term::{Body, Negated, Term};
use crate::import::rule::{Clauses, any, joined};

const MOST_STEPS: usize = 90;

/// A duration as both `within` and CEL read it.
fn written(duration: SignedDuration) -> String {
    match duration.subsec_nanos() {
        0 => format!("{}s", duration.as_secs()),
        _ => format!("{}ms", duration.as_millis()),
    }
}

pub fn clauses(body: &Body) -> Result<Clauses, String> {
    let within = &body.window.map(written);
    let vetoes = &body.negated[..];
    match &body.terms[..] {
        [term] if vetoes.is_empty() => {
            let burst = json!({"count": term.count, "within": within});
            Ok(vec![if term.count > 1 { joined(&term.clause, &burst) } else { term.clause.clone() }])
        }
        terms if body.is_sequence || terms.len() == 1 => sequence(terms, vetoes, within),
        [one, other] if vetoes.is_empty() && one.count == 1 && other.count == 1 && within.is_some() => {
            let places = [json!({"near": name(0), "within": within}), json!({"same": ["file", "line"]})];
            Ok(vec![
                named(&name(0), &one.clause),
                any(places.map(|place| joined(&other.clause, &place)).into()),
            ])
        }
        terms => set(terms, vetoes, within),
    }
}

fn name(position: usize) -> String {
    format!("term{}", position + 1)
}

fn named(name: &str, clause: &Value) -> Value {
    joined(&json!({"name": name}), clause)
}

/// Each step follows the one before it, within the window of the first.
fn sequence(terms: &[Term], vetoes: &[Negated], within: &Option<String>) -> Result<Clauses, String> {
    let repeated = terms.iter().flat_map(|term| std::iter::repeat_n(&term.clause, term.count));
    let steps: Vec<_> = repeated.take(MOST_STEPS + 1).collect();
    if steps.len() > MOST_STEPS {
        return Err(format!("with its counts, it has more than {MOST_STEPS} steps"));
    }
    let mut clauses = vec![named(&name(0), steps[0])];
    for (position, step) in steps.iter().enumerate().skip(1) {
        let near = (position > 1 && within.is_some()).then(|| name(0));
        let order = json!({"after": name(position - 1), "near": near, "within": within});
        clauses.push(joined(&named(&name(position), step), &order));
    }
    let last = steps.len() - 1;
    for veto in vetoes {
        let anchor = name(veto.anchor);
        let end = match veto.anchor {
            beyond if beyond > last => return Err(format!("`anchor: {beyond}` names no term")),
            _ if veto.is_absolute => format!("{anchor}.time"),
            0 => format!("{}.time", name(last)),
            _ => format!("{anchor}.time + ({}.time - {}.time)", name(last), name(0)),
        };
        clauses.push(absence(veto, &anchor, &[end]));
    }
    Ok(clauses)
}

/// A hit of any term opens the window. Every term is then on that line, or later within the window.
fn set(terms: &[Term], vetoes: &[Negated], within: &Option<String>) -> Result<Clauses, String> {
    let mut clauses = vec![named("first", &any(terms.iter().map(|term| term.clause.clone()).collect()))];
    for (position, term) in terms.iter().enumerate() {
        let count = (term.count > 1).then_some(term.count);
        let mut clause = json!({"name": name(position), "count": count});
        if within.is_some() {
            let here = provided(&term.clause, "self.line == first.line && self.file == first.file");
            clause["any"] = json!([joined(&term.clause, &json!({"after": "first", "within": within})), here]);
        } else {
            clause = joined(&clause, &term.clause);
        }
        clauses.push(clause);
    }
    for veto in vetoes {
        if veto.anchor > 0 || (!veto.is_absolute && terms.iter().any(|term| term.count > 1)) {
            return Err(
                "a `negate` depends on the order in which a set's hits arrive; write it as a sequence".into(),
            );
        }
        let ends: Vec<_> = match veto.is_absolute {
            true => vec!["first.time".to_owned()],
            false => (0..terms.len()).map(|position| format!("{}.time", name(position))).collect(),
        };
        clauses.push(absence(veto, "first", &ends));
    }
    Ok(clauses)
}

/// No hit from the slid `anchor` until the latest of `ends`, slid too, plus the veto's window.
fn absence(veto: &Negated, anchor: &str, ends: &[String]) -> Value {
    let shifted = |time: &str, by: SignedDuration| match by.signum() {
        0 => time.to_owned(),
        sign => format!("{time} {} duration(\"{}\")", if sign < 0 { '-' } else { '+' }, written(by.abs())),
    };
    let reach = veto.slide.saturating_add(veto.window);
    let until: Vec<_> = ends.iter().map(|end| format!("self.time <= {}", shifted(end, reach))).collect();
    let from = shifted(&format!("{anchor}.time"), veto.slide);
    json!({"not": provided(&veto.clause, &format!("self.time >= {from} && ({})", until.join(" || ")))})
}

/// `clause`, with one more condition.
fn provided(clause: &Value, condition: &str) -> Value {
    let conditions: Vec<_> = [condition].into_iter().chain(clause["where"].as_str()).collect();
    joined(clause, &json!({"where": conditions.join(" && ")}))
}
