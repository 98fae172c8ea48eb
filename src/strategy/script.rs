//! Runs a strategy's script, within limits and with no way out to files or the network.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::rc::Rc;

use rhai::{
    AST, ASTNode, CallFnOptions, Dynamic, Engine, EvalAltResult, Expr, ImmutableString, Map,
    OptimizationLevel, Position, Scope, Stmt,
};

use super::Failure;
use super::sight::{Said, Sight, View};
use super::vocabulary::{self, Act, Halt, MOVES, Order};
use crate::certificate::Aim;
use crate::game::{Cell, Game, Player};
use crate::limits::Budget;

/// What one run of `play` may use.
const MOST_OPERATIONS: u64 = 2_000_000;
const MOST_ITEMS: usize = 100_000;
const MOST_LEVELS: usize = 48;
/// The most ways in which the calls of `choose` may turn out for one move.
const MOST_CHOICES: usize = 10_000;

/// What is wrong with a script, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError {
    /// The line, counted from 1, if the fault has one.
    pub line: Option<usize>,
    /// The cause.
    pub cause: String,
}

impl ScriptError {
    fn at(position: Position, cause: impl ToString) -> Self {
        let cause = cause.to_string().replace(char::is_control, " ");
        Self { line: position.line(), cause: format!("{cause:.500}") }
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A strategy in Rhai whose syntax is right.
#[derive(Clone, Debug)]
pub struct Script {
    text: String,
    aim: Aim,
    /// What `parameter` tells the script about its game.
    pub parameters: BTreeMap<String, String>,
}

impl Script {
    /// Reads a script, which defines `play()`, and perhaps `claim()`.
    pub fn parse(text: &str) -> Result<Self, ScriptError> {
        let engine = sandbox();
        let ast = engine.compile(text).map_err(|error| ScriptError::at(error.1, error.0))?;
        if let Some(stray) = ast.statements().iter().find(|statement| !statement.is_noop()) {
            return Err(ScriptError::at(
                stray.position(),
                "this is in no function, so it never runs",
            ));
        }
        let defines = |name| ast.iter_functions().any(|f| f.name == name && f.params.is_empty());
        if !defines("play") {
            return Err(ScriptError::at(Position::NONE, "there is no `fn play()`"));
        }
        let claim = || engine.call_fn::<String>(&mut Scope::new(), &ast, "claim", ());
        let aim =
            match defines("claim").then(claim).transpose().map_err(|e| located(*e))?.as_deref() {
                None | Some("wins") => Aim::Win,
                Some("never loses") => Aim::Hold,
                Some(_) => {
                    let cause = "`claim` must return \"wins\" or \"never loses\"";
                    return Err(ScriptError::at(Position::NONE, cause));
                }
            };
        Ok(Self { text: text.into(), aim, parameters: BTreeMap::new() })
    }

    /// What the strategy claims to do.
    pub fn aim(&self) -> Aim {
        self.aim
    }
}

/// The library is built without modules and clocks, and has no other access to the machine.
fn sandbox() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(MOST_LEVELS)
        .set_max_expr_depths(2 * MOST_LEVELS, 2 * MOST_LEVELS)
        .set_max_string_size(MOST_ITEMS)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .disable_symbol("eval")
        .on_print(|text| log::info!("{}", text.escape_debug()))
        .on_debug(|text, _, position| log::info!("{position}: {}", text.escape_debug()))
        .register_fn("sleep", |_: rhai::INT| -> Said<()> { Err("a script may not sleep".into()) });
    engine
}

/// The innermost cause of `error`, at the innermost line that is known.
fn located(mut error: EvalAltResult) -> ScriptError {
    let position = error.take_position();
    let cause = match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            let inner = located(*inner);
            return ScriptError { line: inner.line.or(position.line()), ..inner };
        }
        EvalAltResult::ErrorRuntime(cause, _) => cause.to_string(),
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("one move takes over {MOST_OPERATIONS} operations; is there an endless loop?")
        }
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            format!("{what} is past its limit of {MOST_ITEMS}")
        }
        EvalAltResult::ErrorStackOverflow(_) => format!("calls nest more than {MOST_LEVELS} deep"),
        other => other.to_string(),
    };
    ScriptError::at(position, cause)
}

/// A script's `this`, with a text that is equal only for equal memories.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    value: Dynamic,
    pub key: Rc<str>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { value: Map::new().into(), key: "{}".into() }
    }
}

impl Memory {
    fn of(value: Dynamic) -> Result<Self, Failure> {
        let mut key = String::new();
        spell(&value, 0, &mut key).map_err(|fmt::Error| {
            let cause = "`this` may hold only numbers, text, truth values, and arrays and maps of \
                         those, not too deeply nested";
            Failure::Script(ScriptError::at(Position::NONE, cause))
        })?;
        Ok(Self { value, key: key.into() })
    }
}

/// Anything else, such as a closure, could carry state from one play into another.
fn spell(value: &Dynamic, depth: usize, key: &mut String) -> fmt::Result {
    if depth > MOST_LEVELS || value.is_shared() {
        Err(fmt::Error)
    } else if let Ok(items) = value.as_array_ref() {
        key.push('[');
        items.iter().try_for_each(|item| spell(item, depth + 1, key))?;
        key.write_char(']')
    } else if let Ok(entries) = value.as_map_ref() {
        key.push('{');
        for (name, item) in entries.iter() {
            write!(key, "{name:?}")?;
            spell(item, depth + 1, key)?;
        }
        key.write_char('}')
    } else if value.is_int() || value.is_string() || value.is_bool() || value.is_unit() {
        write!(key, "{value:?}#{},", value.tag())
    } else {
        Err(fmt::Error)
    }
}

/// One way in which a script may move. It succeeds if one of its acts does.
#[derive(Clone, Debug)]
pub(super) struct Decision {
    pub rule: ImmutableString,
    pub acts: Vec<Act>,
    pub pairs: Vec<[Cell; 2]>,
    pub memory: Memory,
}

/// A script that plays one side of one game.
pub(super) struct Interpreter {
    engine: Engine,
    ast: AST,
    sight: Rc<RefCell<Sight>>,
    /// The labels that stand in the script, and have not been applied yet.
    pub unused_rules: BTreeSet<String>,
}

impl Interpreter {
    pub fn new(script: &Script, game: &Game, prover: Player, budget: &Budget) -> Self {
        let (mut engine, sight) = (sandbox(), Rc::new(RefCell::new(Sight::new(game, prover))));
        vocabulary::register(&mut engine, &sight, script.parameters.clone());
        let budget = budget.clone();
        engine.on_progress(move |done| {
            (done % 64 == 0 && budget.check().is_err()).then(|| ().into())
        });
        let ast = engine.compile(&script.text).expect("it has been compiled before");
        let mut unused_rules = BTreeSet::new();
        ast.walk(&mut |path: &[ASTNode]| {
            if let [.., ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _))] =
                path
                && let Some(Expr::StringConstant(rule, _)) = call.args.first()
                && MOVES.contains(&call.name.as_str())
            {
                unused_rules.insert(rule.to_string());
            }
            true
        });
        Self { engine, ast, sight, unused_rules }
    }

    /// Every decision that the script leaves open; all must succeed. It runs once for each way in
    /// which its calls of `choose` can turn out.
    pub fn decide(&mut self, view: &View, memory: &Memory) -> Result<Vec<Decision>, Failure> {
        self.sight.borrow_mut().choices.clear();
        let mut decisions = vec![];
        for _ in 0..MOST_CHOICES {
            let (Order { rule, acts, every }, memory) = self.run(view, memory)?;
            if acts.is_empty() {
                return Err(Failure::NoRule(Some(rule.into())));
            }
            self.unused_rules.remove(rule.as_str());
            let Sight { choices, declared, .. } = &mut *self.sight.borrow_mut();
            decisions.extend(acts.chunks(if every { 1 } else { acts.len() }).map(|acts| {
                Decision {
                    rule: rule.clone(),
                    acts: acts.into(),
                    pairs: declared.clone(),
                    memory: memory.clone(),
                }
            }));
            while choices.pop_if(|(taken, options)| *taken + 1 == *options).is_some() {}
            let Some((taken, _)) = choices.last_mut() else { return Ok(decisions) };
            *taken += 1;
        }
        let cause = format!("one move has more than {MOST_CHOICES} ways to `choose`");
        Err(Failure::Script(ScriptError::at(Position::NONE, cause)))
    }

    fn run(&self, view: &View, memory: &Memory) -> Result<(Order, Memory), Failure> {
        let mut sight = self.sight.borrow_mut();
        (sight.view, sight.choices_made, sight.declared) = (*view, 0, vec![]);
        drop(sight);
        let mut this = memory.value.clone();
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let result: Said<Dynamic> =
            self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, "play", ());
        match result.map_err(|error| failure(*error))?.try_cast_result() {
            Ok(order) => Ok((order, Memory::of(this)?)),
            Err(other) if other.is_unit() => Err(Failure::NoRule(None)),
            Err(other) => {
                let cause =
                    format!("`play` returns {other:?}, and not a move such as `take` gives");
                Err(Failure::Script(ScriptError::at(Position::NONE, cause)))
            }
        }
    }
}

fn failure(error: EvalAltResult) -> Failure {
    let halt = match error.unwrap_inner() {
        EvalAltResult::ErrorTerminated(why, _) => why.clone().try_cast(),
        _ => None,
    };
    match halt {
        Some(Halt::Assertion(position, words)) => {
            Failure::Assertion(ScriptError::at(position, words))
        }
        Some(Halt::NoOption) => Failure::NoRule(None),
        None => Failure::Script(located(error)),
    }
}
