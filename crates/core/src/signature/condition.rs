//! The `where` modifier: a CEL expression, rewritten so that its cost can be counted as it runs.
//!
//! `list.all(x, x + s != "")` becomes `@loop(list, 5).all(x, @built(x + s) != "")`. The evaluator supplies those
//! functions. Each passes its value on, and charges for it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, operators};
use cel::{Context, Env, ExecutionError, IdedExpr};

const LONGEST: usize = 2000;
const DEEPEST: usize = 48;
/// Not valid CEL identifiers, so no condition can call or shadow them.
pub const BUILT: &str = "@built";
/// Its second argument is the number of nodes in the loop's body.
pub const LOOP: &str = "@loop";
pub const MATCHES: &str = "@matches";
const TYPE_NAMES: [&str; 10] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

pub static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

type Reads = BTreeMap<String, BTreeSet<Option<String>>>;

#[derive(Clone, Debug)]
pub struct Condition {
    pub source: String,
    program: OnceLock<Result<Program, String>>,
    /// The fields that it reads of each variable. `None` stands for the variable as a whole.
    pub reads: Reads,
}

#[derive(Clone, Debug)]
pub(super) struct Program {
    pub expression: IdedExpr,
    /// How many nodes the expression has.
    pub nodes: u64,
}

impl Condition {
    pub(super) fn parse(source: &str) -> Result<Self, String> {
        let (program, reads) = compile(source)?;
        Ok(Self { source: source.to_owned(), program: Ok(program).into(), reads })
    }

    /// CEL's parser is slow to start, so this one is parsed when it is first evaluated. It is taken to read
    /// whatever its text spells as `variable` or `variable.field`, which can only be too much.
    pub(super) fn known_to_be_valid(source: &str, variables: &[&str]) -> Self {
        let mut reads = Reads::new();
        for path in source.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)) {
            let mut names = path.split('.');
            if let Some(variable) = names.next().filter(|name| variables.contains(name)) {
                let field = names
                    .next()
                    .filter(|field| !field.is_empty() && !source.contains(&format!("{variable}.{field}(")));
                reads.entry(variable.to_owned()).or_default().insert(field.map(str::to_owned));
            }
        }
        Self { source: source.to_owned(), program: OnceLock::new(), reads }
    }

    pub(super) fn program(&self) -> &Result<Program, String> {
        self.program.get_or_init(|| compile(&self.source).map(|(program, _)| program))
    }

    pub fn reads_field(&self, variable: &str, field: &str) -> bool {
        let Some(fields) = self.reads.get(variable) else { return false };
        fields.iter().any(|read| read.as_ref().is_none_or(|name| name == field))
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

fn compile(source: &str) -> Result<(Program, Reads), String> {
    if source.len() > LONGEST {
        return Err(format!("the condition is longer than {LONGEST} characters"));
    }
    let mut expression = parse_expression(source)?;
    let mut walk = Walk::default();
    walk.visit(&mut expression, 0)?;
    Ok((Program { expression, nodes: walk.nodes }, walk.reads))
}

fn parse_expression(source: &str) -> Result<IdedExpr, String> {
    ENVIRONMENT.parser().max_recursion_depth(DEEPEST as u16).parse(source).map_err(|faults| {
        let first = faults.errors.first().map_or("", |fault| &fault.msg);
        crate::text::words::shortened(&crate::log::mask::mask(first), 120).into_owned()
    })
}

/// Finds the names that an expression reads, and wraps whatever can grow or loop in a meter.
#[derive(Default)]
struct Walk {
    nodes: u64,
    locals: Vec<String>,
    reads: Reads,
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
        self.nodes += 1;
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
                if call.func_name == "matches" {
                    MATCHES.clone_into(&mut call.func_name);
                    call.args.splice(..0, call.target.take().map(|text| *text));
                } else if call.func_name == operators::ADD && !appends_to_result(call) {
                    wrap(node, BUILT, None);
                }
            }
            Expr::Comprehension(each) => self.visit_loop(each, depth)?,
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

    fn visit_loop(&mut self, each: &mut ComprehensionExpr, depth: usize) -> Result<(), String> {
        self.visit(&mut each.iter_range, depth)?;
        let outer_locals = self.locals.len();
        let nodes_before = self.nodes;
        self.locals.extend([each.iter_var.clone(), each.accu_var.clone()]);
        self.locals.extend(each.iter_var2.clone());
        self.visit(&mut each.loop_step, depth)?;
        self.locals.truncate(outer_locals);
        let body_nodes = parse_expression(&(self.nodes - nodes_before).to_string())?;
        wrap(&mut each.iter_range, LOOP, Some(body_nodes));
        Ok(())
    }
}

/// `map` and `filter` build their result with `@result + [item]`, which grows by one item at a time.
fn appends_to_result(call: &CallExpr) -> bool {
    matches!(call.args.first(), Some(IdedExpr { expr: Expr::Ident(name), .. }) if name.starts_with('@'))
}

fn wrap(node: &mut IdedExpr, function: &str, second_argument: Option<IdedExpr>) {
    let args = [std::mem::take(node)].into_iter().chain(second_argument).collect();
    node.expr = Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args });
}

/// The crate cannot list its functions, so this calls the function and looks at how it fails.
fn check_declared(call: &CallExpr) -> Result<(), String> {
    let name = &call.func_name;
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Ok(());
    }
    let empty = IdedExpr { id: 0, expr: Expr::List(Default::default()) };
    let target = call.target.as_ref().map(|_| Box::new(empty.clone()));
    let probe = CallExpr { func_name: name.clone(), target, args: vec![empty; call.args.len()] };
    match Context::with_env(ENVIRONMENT.clone()).resolve(&IdedExpr { id: 0, expr: Expr::Call(probe) }) {
        Err(ExecutionError::UndeclaredReference(_)) => Err(format!("CEL has no function `{name}`")),
        _ => Ok(()),
    }
}
