//! Evaluates conditions within a budget. Costs are counted and not timed, so a report is the same on any machine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cel::{Context, ExecutionError, Value};
use regex::Regex;

use super::condition::{BUILT, Condition, ENVIRONMENT, LOOP, MATCHES};
use super::regex_tree::states;

/// How many values one evaluation may loop over or build. This bounds its memory.
const MOST_VALUES: u64 = 1_000_000;
/// About what one node of an expression costs, in steps of a join.
const NODE_STEPS: u64 = 2;
/// The join allows for this many nodes in the cost of starting an evaluation.
const FREE_NODES: u64 = 20;
/// A regex that is estimated at more states than this would pass the regex crate's own limit.
const MOST_STATES: u64 = 2_000_000;
const MOST_CACHED_REGEXES: usize = 16;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum EvaluationError {
    #[error("the condition costs too much to evaluate")]
    TooCostly,
    #[error("{0}")]
    Failed(String),
}

/// What the current evaluation has used.
#[derive(Default)]
struct Account {
    values: u64,
    steps: u64,
    allowed_steps: u64,
    is_overdrawn: bool,
    /// The regexes of `matches`, each with its estimated states. They are kept for later evaluations.
    regexes: HashMap<String, (Regex, u64)>,
}

impl Account {
    fn charge(&mut self, values: u64, steps: u64) -> Result<(), ExecutionError> {
        self.values += values;
        self.steps = self.steps.saturating_add(steps);
        self.is_overdrawn |= self.values > MOST_VALUES || self.steps > self.allowed_steps;
        if self.is_overdrawn { Err(ExecutionError::function_error("cost", "too high")) } else { Ok(()) }
    }

    fn matches(&mut self, text: &str, source: &str) -> Result<bool, ExecutionError> {
        if !self.regexes.contains_key(source) {
            let compiled = self.compile(source)?;
            if self.regexes.len() == MOST_CACHED_REGEXES {
                self.regexes.clear();
            }
            self.regexes.insert(source.to_owned(), compiled);
        }
        let states = self.regexes[source].1;
        self.charge(0, text.len() as u64 * (1 + states / 4000) / 8)?;
        Ok(self.regexes[source].0.is_match(text))
    }

    fn compile(&mut self, source: &str) -> Result<(Regex, u64), ExecutionError> {
        self.charge(0, 500 + 100 * source.len() as u64)?;
        let tree = regex_syntax::parse(source).map_err(invalid_regex)?;
        let states = states(&tree, &mut Vec::new());
        self.is_overdrawn |= states > MOST_STATES;
        self.charge(0, states.min(MOST_STATES))?;
        Ok((Regex::new(source).map_err(invalid_regex)?, states))
    }
}

fn invalid_regex(error: impl std::fmt::Display) -> ExecutionError {
    ExecutionError::function_error("matches", format!("not a valid regex: {error}"))
}

fn lock(account: &Mutex<Account>) -> MutexGuard<'_, Account> {
    account.lock().unwrap_or_else(PoisonError::into_inner)
}

fn size(value: &Value) -> u64 {
    1 + match value {
        Value::List(items) => items.iter().map(size).sum(),
        Value::Map(map) => map.map.values().map(size).sum(),
        Value::String(text) => text.len() as u64 / 16,
        Value::Bytes(bytes) => bytes.len() as u64 / 16,
        _ => 0,
    }
}

fn item_count(value: &Value) -> u64 {
    match value {
        Value::List(items) => items.len() as u64,
        Value::Map(map) => map.map.len() as u64,
        _ => 0,
    }
}

/// Evaluates conditions one at a time.
pub struct Evaluator {
    root: Context<'static, 'static>,
    account: Arc<Mutex<Account>>,
}

impl Default for Evaluator {
    fn default() -> Self {
        let account = Arc::<Mutex<Account>>::default();
        let [for_values, for_loops, for_regexes] = [account.clone(), account.clone(), account.clone()];
        let mut root = Context::with_env(ENVIRONMENT.clone());
        // Adding a function fails only for the name of a standard one.
        let _ = root.add_function(BUILT, move |value: Value| {
            let size = size(&value);
            lock(&for_values).charge(size, size).map(|()| value)
        });
        let _ = root.add_function(LOOP, move |items: Value, body_nodes: i64| {
            let size = size(&items);
            let work = item_count(&items) * body_nodes.unsigned_abs() * NODE_STEPS;
            lock(&for_loops).charge(size, size + work).map(|()| items)
        });
        let _ = root.add_function(MATCHES, move |text: Arc<String>, regex: Arc<String>| {
            lock(&for_regexes).matches(&text, &regex)
        });
        Self { root, account }
    }
}

impl Evaluator {
    /// The condition's value, and how many steps it took. It stops once it has taken more than `allowed_steps`.
    pub fn evaluate(
        &self,
        condition: &Condition,
        variables: Vec<(&str, Value)>,
        allowed_steps: u64,
    ) -> (Result<bool, EvaluationError>, u64) {
        let program = match condition.program() {
            Ok(program) => program,
            Err(fault) => return (Err(EvaluationError::Failed(fault.clone())), 0),
        };
        let mut steps = program.nodes.saturating_sub(FREE_NODES) * NODE_STEPS;
        let mut scope = self.root.new_inner_scope();
        for (name, value) in variables {
            steps += size(&value);
            scope.add_variable_from_value(name, value);
        }
        let regexes = std::mem::take(&mut lock(&self.account).regexes);
        *lock(&self.account) = Account { steps, allowed_steps, regexes, ..Account::default() };
        let value = scope.resolve(&program.expression);
        let account = lock(&self.account);
        let result = match value {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err(EvaluationError::Failed("its value is not true or false".to_owned())),
            Err(_) if account.is_overdrawn => Err(EvaluationError::TooCostly),
            Err(fault) => Err(EvaluationError::Failed(fault.to_string())),
        };
        (result, account.steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_of(source: &str) -> Result<bool, String> {
        let (result, _) = Evaluator::default().evaluate(&Condition::parse(source)?, Vec::new(), u64::MAX);
        result.map_err(|error| error.to_string())
    }

    #[test]
    fn macro_variables_are_not_names_to_declare() {
        let condition = Condition::parse("self.list.exists(x, x > first.n) && type(run) == map").unwrap();
        assert_eq!(condition.reads.keys().collect::<Vec<_>>(), ["first", "run", "self"]);
        assert!(condition.reads_field("first", "n") && !condition.reads_field("first", "time"));
    }

    #[test]
    fn meters_do_not_change_values() {
        assert_eq!(
            value_of(
                "[1, 2].map(x, x + 1).filter(x, x > 2) == [3] && ('a' + 'b').matches('^ab$') && matches('é', '\\\\w')"
            ),
            Ok(true)
        );
        assert_eq!(
            value_of(
                "timestamp('2020-01-01T00:00:00Z') + duration('1h') > timestamp('2020-01-01T00:30:00Z')"
            ),
            Ok(true)
        );
    }

    #[test]
    fn runaway_conditions_are_refused() {
        let loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "true" + &")".repeat(9);
        assert!(value_of(&loops).unwrap_err().contains("costs too much"));
        let doubling = format!("['0123456789abcdef0123']{}.size() > 0", ".map(s, s + s + s + s)".repeat(20));
        assert!(value_of(&doubling).unwrap_err().contains("costs too much"));
        assert!(value_of(r"'a'.matches('(?:\\w{1,60}){1,60}z')").unwrap_err().contains("costs too much"));
        assert!(value_of(&format!("{}1 > 0", "1+".repeat(900))).is_err());
        assert!(value_of("'a'.split(',') == []").unwrap_err().contains("no function `split`"));
    }
}
