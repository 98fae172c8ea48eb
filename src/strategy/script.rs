//! Reads a strategy's script, and asks it for its moves.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rhai::{
    AST, ASTNode, CallFnOptions, Dynamic, Engine, Expr, ImmutableString, Position, Scope, Stmt,
};

use super::memory::Memory;
use super::sandbox::{located, sandbox};
use super::sight::{Said, Sight, View};
use super::vocabulary::{self, Act, MOVES, Order};
use super::{Failure, ScriptError};
use crate::certificate::Aim;
use crate::game::{Cell, Game, Player};
use crate::limits::{Budget, Limit};

/// `claim` only names a constant, and runs before there is a budget or a large stack.
const MOST_OPERATIONS_OF_CLAIM: u64 = 200;
/// The budget is polled once in this many operations, of which each may copy a large value.
const POLL: u64 = 16;
/// The most ways in which the calls of `choose` may turn out for one move.
const MOST_CHOICES: usize = 10_000;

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
        let mut engine = sandbox();
        engine.set_max_operations(MOST_OPERATIONS_OF_CLAIM);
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
    /// The limit that ended a run. Asking the budget afterwards would miss memory that is free again.
    stopped: Rc<OnceCell<Limit>>,
    /// The labels that stand in the script, and have not been applied yet.
    pub unused_rules: BTreeSet<String>,
}

impl Interpreter {
    pub fn new(script: &Script, game: &Game, prover: Player, budget: &Budget) -> Self {
        let (mut engine, sight) = (sandbox(), Rc::new(RefCell::new(Sight::new(game, prover))));
        vocabulary::register(&mut engine, &sight, script.parameters.clone());
        let (budget, stopped) = (budget.clone(), Rc::new(OnceCell::new()));
        let reached = stopped.clone();
        engine.on_progress(move |done| {
            if done % POLL == 1
                && let Err(limit) = budget.check()
            {
                reached.get_or_init(|| limit);
            }
            reached.get().map(|_| Dynamic::UNIT)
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
        Self { engine, ast, sight, stopped, unused_rules }
    }

    /// Fails if the budget has ended a run, whose result then says nothing about the script.
    pub fn check(&self) -> Result<(), Limit> {
        self.stopped.get().cloned().map_or(Ok(()), Err)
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
        let mut this = Dynamic::clone(&memory.value);
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
        let result: Said<Dynamic> =
            self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, "play", ());
        self.sight.borrow_mut().failure.take().map_or(Ok(()), Err)?;
        match result.map_err(|error| Failure::Script(located(*error)))?.try_cast_result() {
            Ok(order) => Ok((order, Memory::of(this)?)),
            Err(other) if other.is_unit() => Err(Failure::NoRule(None)),
            Err(other) => {
                let kind = self.engine.map_type_name(other.type_name());
                let cause =
                    format!("`play` returns a {kind} value, not a move such as `take` gives");
                Err(Failure::Script(ScriptError::at(Position::NONE, cause)))
            }
        }
    }
}
