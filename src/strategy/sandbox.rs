//! The interpreter's limits, and its errors in the words of a strategy.

use std::fmt;

use rhai::{Engine, EvalAltResult, ImmutableString, OptimizationLevel, Position};

use super::sight::Said;

/// What one run of `play` may use.
const MOST_OPERATIONS: u64 = 2_000_000;
const MOST_ITEMS: usize = 100_000;
pub(super) const MOST_LEVELS: usize = 48;

/// What is wrong with a script, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError {
    /// The line, counted from 1, if the fault has one.
    pub line: Option<usize>,
    /// The cause.
    pub cause: String,
}

impl ScriptError {
    pub(super) fn at(position: Position, cause: impl ToString) -> Self {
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

/// The library is built without modules and clocks, and has no other access to the machine.
pub(super) fn sandbox() -> Engine {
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
        // The limits on size do not count what a function pointer carries.
        .disable_symbol("curry")
        .on_print(|text| log::info!("{}", text.escape_debug()))
        .on_debug(|text, _, position| log::info!("{position}: {}", text.escape_debug()))
        .register_fn("sleep", |_: rhai::INT| -> Said<()> { Err("a script may not sleep".into()) })
        .register_fn("replace", replace)
        .register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
    engine
}

/// The library's own measures the result only once it is built, and that may take gigabytes.
fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Said<()> {
    if text.matches(old).count().saturating_mul(new.len()) > MOST_ITEMS {
        let what = "Length of string".into();
        return Err(EvalAltResult::ErrorDataTooLarge(what, Position::NONE).into());
    }
    *text = text.replace(old, new).into();
    Ok(())
}

/// The innermost cause of `error`, at the innermost line that is known.
pub(super) fn located(mut error: EvalAltResult) -> ScriptError {
    let position = error.take_position();
    let cause = match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            let inner = located(*inner);
            return ScriptError { line: inner.line.or(position.line()), ..inner };
        }
        EvalAltResult::ErrorRuntime(cause, _) => cause.to_string(),
        EvalAltResult::ErrorTooManyOperations(_) => {
            "one call takes too many operations, perhaps in an endless loop".into()
        }
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            format!("{what} is past its limit of {MOST_ITEMS}")
        }
        EvalAltResult::ErrorStackOverflow(_) => format!("calls nest more than {MOST_LEVELS} deep"),
        other => other.to_string(),
    };
    ScriptError::at(position, cause)
}
