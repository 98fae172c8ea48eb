//! The exit codes, and which one each error gets.

use std::process::ExitCode;

#[cfg(feature = "solve")]
use gamecert::backend::outside::OutsideError;
use gamecert::certificate::CheckError;
use gamecert::limits::Limit;

use super::output;

pub const HELP: &str = "\
Exit codes:
  0  Answered, whoever wins; or the certificate is valid
  1  A certificate is well formed but wrong, or two solvers disagree
  2  Bad usage, or input that cannot be read
  3  Unknown: a limit was reached";

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Answered, whoever wins; or valid.
    Success = 0,
    /// Well formed but wrong, or a disagreement.
    Wrong = 1,
    /// Bad usage, or input that cannot be read.
    BadInput = 2,
    /// A limit was reached.
    Unknown = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// An error that ends a command with [`Exit::Wrong`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Wrong(pub String);

/// Prints the error that ended a command, and gives its exit code. A command that was asked for
/// `json` prints one value even so.
pub fn report(error: &anyhow::Error, json: bool) -> Exit {
    let exit = error.chain().find_map(classify).unwrap_or(Exit::BadInput);
    // Some errors already end with the words of their source.
    let message = error.chain().map(ToString::to_string).reduce(|message, cause| {
        if message.ends_with(&cause) { message } else { format!("{message}: {cause}") }
    });
    let label = if exit == Exit::Unknown { "unknown" } else { "error" };
    let message = message.unwrap_or_default();
    output::note(format!("{label}: {message}"));
    if json && !output::has_printed() {
        report_in_json(&message);
    }
    exit
}

/// Prints the one JSON value of a command that has failed.
pub fn report_in_json(message: &str) {
    // The error that matters goes to standard error too.
    let _ = output::print(serde_json::json!({ "certified": false, "error": message }));
}

fn classify(error: &(dyn std::error::Error + 'static)) -> Option<Exit> {
    #[cfg(feature = "solve")]
    match error.downcast_ref() {
        Some(gamecert::SolveError::Limit(_)) => return Some(Exit::Unknown),
        Some(gamecert::SolveError::Rejected(_)) => return Some(Exit::Wrong),
        Some(gamecert::SolveError::Outside(OutsideError::Contradiction(..))) => {
            return Some(Exit::Wrong);
        }
        _ => {}
    }
    match error.downcast_ref() {
        Some(CheckError::Io(_) | CheckError::Malformed(_)) => Some(Exit::BadInput),
        Some(CheckError::Stopped) => Some(Exit::Unknown),
        Some(_) => Some(Exit::Wrong),
        None if error.is::<Wrong>() => Some(Exit::Wrong),
        None => {
            let inner = error.downcast_ref().and_then(std::io::Error::get_ref);
            let is_limit = error.is::<Limit>() || inner.is_some_and(|inner| inner.is::<Limit>());
            is_limit.then_some(Exit::Unknown)
        }
    }
}
