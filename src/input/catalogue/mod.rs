//! The families of games that go by name, such as `semigraph:n=6,cycle=3`.

mod copies;
mod graphs;
mod grids;
mod numbers;
mod parameters;
mod ranges;
mod shapes;

use std::collections::BTreeMap;

pub(super) use grids::square;

use super::error::{Fault, InputError, Result, nearest};
use super::goal::{self, GOALS, PLAYERS};
use super::meter::Meter;
use super::play;
use super::words::{Word, same_keyword};
use crate::game::{Condition, Game, Layout, MAX_CELLS};
use parameters::Parameters;

/// A family of games.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// What comes before the colon.
    pub name: &'static str,
    /// The parameters that must be given, with values that make an example.
    pub example: &'static str,
    /// The other parameters, with their defaults.
    pub defaults: &'static str,
    /// What the game is.
    pub summary: &'static str,
    board: fn(&Parameters, &Meter) -> Result<Board>,
}

impl Family {
    /// The name of one of its games.
    pub fn example_name(&self) -> String {
        format!("{}:{}", self.name, self.example).trim_end_matches(':').into()
    }
}

/// The parameters that every family takes, with their defaults unless the family has its own.
pub const COMMON_DEFAULTS: &str = "claims=owned,turns=1:1,starts=first";
/// The parameter for a first turn of another size, which has no fixed default.
const OPENING: &str = "opening";

/// Every family.
pub const FAMILIES: &[Family] = &[
    Family {
        name: "semigraph",
        example: "n=6",
        defaults: "cycle=3,goal=avoid,claims=shared",
        summary: "The semilines (half-edges) of K_n; the lines are the cycles of one length",
        board: graphs::semigraph,
    },
    Family {
        name: "circle",
        example: "n=17",
        defaults: "block=4,goal=avoid",
        summary: "n cells on a circle; a block of neighbours is a line, as is a set that meets every block",
        board: numbers::circle,
    },
    Family {
        name: "graph",
        example: "n=6",
        defaults: "target=K3,goal=avoid",
        summary: "The edges of K_n; the lines are the copies of the target: K4 (complete), C5 (cycle), \
                  P3 (path), S3 (star), K2,3 (bipartite) or edges such as 1-2+2-3",
        board: graphs::graph,
    },
    Family {
        name: "sim",
        example: "",
        defaults: "n=6,target=K3,goal=avoid",
        summary: "Avoid a triangle of your own on six vertices",
        board: graphs::graph,
    },
    Family {
        name: "hajnal",
        example: "n=12",
        defaults: "target=K3,goal=avoid,claims=shared",
        summary: "Both players add edges to one graph, and whoever makes a triangle loses",
        board: graphs::graph,
    },
    Family {
        name: "mnk",
        example: "m=4,n=4,k=3",
        defaults: "board=rectangle,goal=achieve",
        summary: "k in a row on m columns and n rows; board=torus wraps around",
        board: grids::in_a_row,
    },
    Family {
        name: "cube",
        example: "side=4,dim=3",
        defaults: "goal=achieve",
        summary: "Tic-tac-toe in any dimension",
        board: grids::cube,
    },
    Family {
        name: "polyomino",
        example: "shape=L4,m=4,n=4",
        defaults: "board=rectangle,goal=achieve",
        summary: "The lines are the copies of a shape: a name such as T4 or Snaky, or cells such as \
                  a1+a2+b2",
        board: grids::polyomino,
    },
    Family {
        name: "hex",
        example: "size=4",
        defaults: "goal=maker-breaker",
        summary: "The first player joins the top row to the bottom row",
        board: grids::hex,
    },
    Family {
        name: "progression",
        example: "n=13,k=4",
        defaults: "goal=maker-breaker",
        summary: "The lines are the arithmetic progressions of length k in 1..n",
        board: numbers::progression,
    },
    Family {
        name: "torus",
        example: "q=3,dim=2",
        defaults: "goal=avoid",
        summary: "The lines are {x, x+y, ..., x+(q-1)y}, y not 0, in Z_q^dim",
        board: numbers::torus,
    },
    Family {
        name: "buckets",
        example: "p=3,q=5",
        defaults: "goal=avoid",
        summary: "q buckets of p cells, both odd; with a=(p+1)/2 and b=(q+1)/2, the lines are all sets of ab \
                  cells except those with a cells in each of b buckets",
        board: numbers::buckets,
    },
];

/// What a family makes of its parameters.
struct Board {
    cells: Vec<String>,
    lines: Condition,
    layout: Option<Layout>,
}

/// Refuses a board of `count` cells if that is too many; `None` stands for a count that overflowed.
fn cell_count(count: Option<usize>) -> Result<usize> {
    count.filter(|&count| count <= MAX_CELLS).ok_or_else(|| {
        let count = count.map_or("far more".into(), |count| count.to_string());
        Fault::new(format!(
            "a game may have at most {MAX_CELLS} cells, and this one would have {count}"
        ))
    })
}

/// The name of the family, and the parameters that follow.
fn split(name: &str) -> (&str, &str) {
    name.split_once(':').unwrap_or((name, ""))
}

/// The family that `name` begins with.
pub fn family(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| same_keyword(family.name, split(name).0))
}

/// The names that a name with ranges and lists stands for: `n=5..7` has both ends, `n=5,7,...,21` goes
/// in steps, and `goal=avoid,achieve` is a list. The last parameter varies fastest. Anything but a
/// catalogue name stands for itself.
pub fn expand(name: &str) -> Result<Vec<String>, InputError> {
    let (family, given) = split(name);
    if !has_family(name) || !given.contains('=') {
        return Ok(vec![name.into()]);
    }
    let lists = ranges::expand(given).map_err(|fault| fault.within(name, ""))?;
    Ok(lists.iter().map(|list| format!("{family}:{list}")).collect())
}

/// Whether `name` begins with the name of a family.
pub(super) fn has_family(name: &str) -> bool {
    family(name).is_some()
}

/// The value of each parameter of a catalogue name, defaults included. Any other text has none.
pub fn parameters(name: &str) -> BTreeMap<String, String> {
    let parameters = family(name).and_then(|family| Parameters::new(family, split(name).1).ok());
    // The values that are given come first, and must replace the defaults.
    let pairs = parameters.into_iter().flat_map(|parameters| parameters.0).rev();
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

/// Explains that `name` is neither a file nor in the catalogue.
pub(super) fn not_found(name: &str) -> Fault {
    let families = FAMILIES.iter().map(|family| family.name).collect::<Vec<_>>();
    let (family, _) = split(name);
    Fault::new(match nearest(family, &families) {
        _ if family.contains(['/', '\\', '.']) => "no such file".into(),
        Some(meant) => format!("no such file or catalogue name; did you mean {meant:?}?"),
        None => {
            format!("no such file or catalogue name; the catalogue has {}", families.join(", "))
        }
    })
}

/// The game called `name`.
pub(super) fn build(name: &str, meter: &Meter) -> Result<Game> {
    let family = family(name).ok_or_else(|| not_found(name))?;
    let parameters = Parameters::new(family, split(name).1)?;
    let goal = parameters.get("goal").keyword("goal", &GOALS)?;
    let claims = goal::claims(parameters.get("claims"))?;
    let turns = play::turn_order(
        play::turn_sizes(parameters.get("turns"))?,
        parameters.get("starts").keyword("player", &PLAYERS)?,
        parameters.find(OPENING).map(|size: Word| play::turn_size(OPENING, size)).transpose()?,
    );
    let board = (family.board)(&parameters, meter)?;
    let mut rules = goal.rules(board.cells, claims, board.lines)?;
    rules.turns = turns;
    super::game(rules, board.layout)
}
