//! A certified answer, as text and as JSON.

use gamecert::certificate::Certified;
use gamecert::game::Claim;
use serde_json::{Value, json};

/// The fields that every certified answer has.
pub fn json(certified: &Certified) -> Value {
    let mut answer = match certified.claim() {
        Claim::Outcome(outcome) => json!({ "outcome": outcome }),
        Claim::Wins { player, depth, wins } => {
            json!({ "player": player, "depth": depth, "wins": wins })
        }
    };
    let size = certified.size();
    answer["certified"] = true.into();
    answer["first_move"] = certified.first_move().map(|cell| certified.game().name(cell)).into();
    answer["size"] = json!({ "nodes": size.nodes, "replies": size.replies, "bytes": size.bytes });
    answer
}

/// The rules in words, the result and the certificate's size.
pub fn text(certified: &Certified) -> String {
    format!("{:?} {:?}", certified.claim(), certified.size())
}
