//! The `where` modifier: a CEL expression, evaluated under a cost limit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use cel::common::ast::{CallExpr, EntryExpr, Expr, operators};
use cel::{Context, Env, ExecutionError, IdedExpr, Value};

const LONGEST: usize = 2000;
const DEEPEST: usize = 48;
/// What one evaluation may cost, counted in values looped over or built.
const MOST_COST: u64 = 1_000_000;
/// `matches` compiles its regex on every call.
const REGEX_COST: u64 = 500;
/// Not valid CEL identifiers, so no condition can call or shadow them.
const METER: &str = "@meter";
const METER_REGEX: &str = "@meter_regex";
const TYPE_NAMES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

#[derive(Clone, Debug)]
pub struct Condition {
    pub source: String,
    expression: IdedExpr,
    /// The fields that it reads of each variable. `None` stands for the variable as a whole.
    pub reads: BTreeMap<String, BTreeSet<Option<String>>>,
}

impl Condition {
    pub(super) fn parse(source: &str) -> Result<Self, String> {
        if source.len() > LONGEST {
            return Err(format!("the condition is longer than {LONGEST} characters"));
        }
        let parser = ENVIRONMENT.parser().max_recursion_depth(DEEPEST as u16);
        let mut expression = parser.parse(source).map_err(|faults| {
            faults
                .errors
                .first()
                .map_or_else(String::new, |fault| crate::text::words::shortened(&fault.msg, 120).into_owned())
        })?;
        let mut walk = Walk { locals: Vec::new(), reads: BTreeMap::new() };
        walk.visit(&mut expression, 0)?;
        Ok(Self { source: source.to_owned(), expression, reads: walk.reads })
    }

    pub fn reads_field(&self, variable: &str, field: &str) -> bool {
        self.reads
            .get(variable)
            .is_some_and(|fields| fields.iter().any(|read| read.as_ref().is_none_or(|f| f == field)))
    }

    /// Whether it reads this field of any hit.
    pub fn needs(&self, field: &str) -> bool {
        self.reads.keys().any(|variable| variable != "run" && self.reads_field(variable, field))
    }

    /// Whether its value for a hit is the same whichever earlier hits were chosen.
    pub fn stands_alone(&self) -> bool {
        self.reads.keys().all(|variable| variable == "self" || variable == "run")
    }
}

/// Finds the names that an expression reads, and wraps whatever can grow or loop in a meter.
struct Walk {
    locals: Vec<String>,
    reads: BTreeMap<String, BTreeSet<Option<String>>>,
}

impl Walk {
    fn note(&mut self, variable: &str, field: Option<&str>) {
        if !self.locals.iter().any(|local| local == variable) && !TYPE_NAMES.contains(&variable) {
            self.reads.entry(variable.to_owned()).or_default().insert(field.map(str::to_owned));
        }
    }

    fn visit(&mut self, node: &mut IdedExpr, depth: usize) -> Result<(), String> {
        if depth > DEEPEST {
            return Err("the condition is nested too deeply".into());
        }
        let depth = depth + 1;
        match &mut node.expr {
            Expr::Ident(name) => self.note(name, None),
            Expr::Select(select) => match &select.operand.expr {
                Expr::Ident(name) => self.note(name, Some(&select.field)),
                _ => self.visit(&mut select.operand, depth)?,
            },
            Expr::Call(call) => {
                check_declared(call)?;
                for part in call.target.as_deref_mut().into_iter().chain(&mut call.args) {
                    self.visit(part, depth)?;
                }
                let appends_to_result = matches!(call.args.first(), Some(IdedExpr { expr: Expr::Ident(name), .. }) if name.starts_with('@'));
                match call.func_name.as_str() {
                    operators::ADD if appends_to_result => {}
                    operators::ADD => wrap(node, METER),
                    "matches" => wrap(node, METER_REGEX),
                    _ => {}
                }
            }
            Expr::Comprehension(each) => {
                self.visit(&mut each.iter_range, depth)?;
                wrap(&mut each.iter_range, METER);
                let outer = self.locals.len();
                self.locals.extend(
                    [each.iter_var.clone(), each.accu_var.clone()].into_iter().chain(each.iter_var2.clone()),
                );
                self.visit(&mut each.loop_step, depth)?;
                self.locals.truncate(outer);
            }
            Expr::List(list) => list.elements.iter_mut().try_for_each(|item| self.visit(item, depth))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                        self.visit(&mut entry.key, depth)?;
                        self.visit(&mut entry.value, depth)?;
                    }
                }
            }
            Expr::Literal(_) => {}
            Expr::Struct(_) | Expr::Unspecified => return Err("a condition cannot build a message".into()),
        }
        Ok(())
    }
}

fn wrap(node: &mut IdedExpr, function: &str) {
    let args = vec![std::mem::take(node)];
    node.expr = Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args });
}

/// The crate cannot list its functions, so this calls the function and looks at how it fails.
fn check_declared(call: &CallExpr) -> Result<(), String> {
    if !call.func_name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Ok(());
    }
    let empty = IdedExpr { id: 0, expr: Expr::List(Default::default()) };
    let target = call.target.as_ref().map(|_| Box::new(empty.clone()));
    let probe = CallExpr { func_name: call.func_name.clone(), target, args: vec![empty; call.args.len()] };
    match Context::with_env(ENVIRONMENT.clone()).resolve(&IdedExpr { id: 0, expr: Expr::Call(probe) }) {
        Err(ExecutionError::UndeclaredReference(_)) => {
            Err(format!("CEL has no function `{}`", call.func_name))
        }
        _ => Ok(()),
    }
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

/// Evaluates conditions one at a time.
pub struct Evaluator {
    root: Context<'static, 'static>,
    cost: Arc<AtomicU64>,
}

impl Default for Evaluator {
    fn default() -> Self {
        let cost = Arc::new(AtomicU64::new(0));
        let mut root = Context::with_env(ENVIRONMENT.clone());
        for (name, base) in [(METER, 0), (METER_REGEX, REGEX_COST)] {
            let spent = cost.clone();
            let meter = move |value: Value| {
                let price = base + size(&value);
                if spent.fetch_add(price, Ordering::Relaxed) + price > MOST_COST {
                    return Err(ExecutionError::function_error(
                        "cost",
                        "the condition costs too much to evaluate",
                    ));
                }
                Ok(value)
            };
            // This fails only for the name of a standard function.
            let _ = root.add_function(name, meter);
        }
        Self { root, cost }
    }
}

impl Evaluator {
    /// The condition's value, and what its loops cost.
    pub fn evaluate(
        &self,
        condition: &Condition,
        variables: Vec<(&str, Value)>,
    ) -> (Result<bool, String>, u64) {
        let mut scope = self.root.new_inner_scope();
        let given: u64 = variables.iter().map(|(_, value)| size(value)).sum();
        for (name, value) in variables {
            scope.add_variable_from_value(name, value);
        }
        let result = match scope.resolve(&condition.expression) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err("its value is not true or false".to_owned()),
            Err(fault) => Err(fault.to_string()),
        };
        (result, given + self.cost.swap(0, Ordering::Relaxed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_of(source: &str) -> Result<bool, String> {
        Evaluator::default().evaluate(&Condition::parse(source)?, Vec::new()).0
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
            value_of("[1, 2].map(x, x + 1).filter(x, x > 2) == [3] && ('a' + 'b').matches('^ab$')"),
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
        assert!(value_of(&format!("{}1 > 0", "1+".repeat(900))).is_err());
        assert!(value_of("'a'.split(',') == []").unwrap_err().contains("no function `split`"));
    }
}
