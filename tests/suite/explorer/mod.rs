//! Every play that a page holds is a play of the naive simulator, in which the prover meets its aim.

mod browser;

use std::collections::HashSet;

use gamecert::Solver;
use gamecert::certificate::{Aim, Certificate, CheckOptions, Plan};
use gamecert::explorer::{Explorer, Unfolding};
use gamecert::game::{Cell, Claim, Claims, Outcome, Player, Question, Rules};
use gamecert::limits::Budget;
use gamecert::replay::Playbook;
use itertools::Itertools;

use crate::support::command::Folder;
use crate::support::forger::{self, Uses, forge};
use crate::support::naive::{self, Board};

/// A play on the naive simulator.
#[derive(Clone)]
struct Referee<'r> {
    rules: &'r Rules,
    board: Board,
    ply: usize,
    outcome: Option<Outcome>,
}

impl<'r> Referee<'r> {
    fn new(rules: &'r Rules) -> Self {
        Self { rules, board: naive::start(rules), ply: 0, outcome: naive::start_outcome(rules) }
    }

    fn legal(&self) -> Vec<Cell> {
        self.outcome.map_or(naive::moves(self.rules, &self.board, self.ply), |_| vec![])
    }

    fn take(&mut self, mover: Player, cell: Cell) {
        assert_eq!(naive::mover(self.rules, self.ply), mover);
        assert!(self.legal().contains(&cell));
        self.board[cell.index()] = Some(mover);
        self.outcome = naive::ending(self.rules, &self.board, mover);
        self.ply += 1;
    }

    /// Asserts that `player` holds `line`, and that this alone gives the outcome.
    fn confirm(&self, player: Player, line: &[Cell]) {
        let is_shared = self.rules.claims == Claims::Shared;
        let holds =
            |cell: &Cell| self.board[cell.index()].is_some_and(|p| is_shared || p == player);
        assert!(line.iter().all(holds));
        let has_won = self.outcome == Some(Outcome::win_for(player));
        let conditions = if has_won { &self.rules.wins } else { &self.rules.loses };
        assert!(naive::holds(&conditions[player], &|cell| line.contains(&cell)));
    }
}

/// Follows all plays of one strategy.
struct Reader<'u> {
    strategy: &'u Unfolding,
    seen: HashSet<(Board, i32)>,
    answered_pairs: usize,
    shortest_cut: Option<usize>,
}

impl Reader<'_> {
    /// `cells` has the cell of the board for each name in the state that the answer leaves.
    fn follow(&mut self, mut referee: Referee, mut cells: Vec<Cell>, answer: i32, target: i32) {
        let Unfolding { prover, aim, depth, .. } = *self.strategy;
        let (replies, word) = &self.strategy.answers[answer as usize];
        replies.iter().for_each(|reply| referee.take(prover, cells[reply.index()]));
        if target < 0 {
            let (outcome, line) = &self.strategy.endings[!target as usize];
            assert_eq!(*outcome, referee.outcome);
            let plan = Plan { prover, aim, ..Plan::answering(prover, depth, true) };
            assert!(
                outcome.map_or(aim == Aim::Hold && depth == Some(referee.ply), |o| plan.accepts(o))
            );
            return match line {
                Some(line) => {
                    let on_board = line.cells.iter().map(|name| cells[name.index()]);
                    referee.confirm(line.player, &on_board.collect_vec());
                }
                None => assert!(outcome.is_none() || *outcome == Some(referee.rules.full_board)),
            };
        }
        assert!(referee.outcome.is_none() && depth.is_none_or(|depth| referee.ply < depth));
        for &symmetry in word {
            let moved = self.strategy.symmetries[symmetry as usize].iter().zip(cells);
            cells = moved.sorted().map(|(_, cell)| cell).collect();
        }
        let (pairing, moves) = self.strategy.states[target as usize].split_first().unwrap();
        if moves.is_empty() {
            self.shortest_cut = self.shortest_cut.into_iter().chain([referee.ply]).min();
            return;
        } else if !self.seen.insert((referee.board.clone(), target)) {
            return;
        }
        let offered = moves.iter().step_by(3).map(|&name| cells[name as usize]);
        assert_eq!(offered.sorted().collect_vec(), referee.legal());
        for (&name, &answer, &target) in moves.iter().tuples() {
            let (name, mut next) = (Cell::new(name as usize), referee.clone());
            let mut pairs = self.strategy.pairings[*pairing as usize].iter();
            let replies = &self.strategy.answers[answer as usize].0;
            if let Some((pair, reply)) = pairs.find(|p| p.contains(&name)).zip(replies.first()) {
                assert!(pair.contains(reply), "a pair is answered within itself");
                self.answered_pairs += 1;
            }
            next.take(prover.other(), cells[name.index()]);
            self.follow(next, cells.clone(), answer, target);
        }
    }
}

/// Reads all plays that fit in `bytes`. Gives the answers within pairs, and whether a play was cut.
fn read_all(rules: &Rules, certificate: &Certificate, bytes: usize) -> (usize, bool) {
    static BUDGET: std::sync::LazyLock<Budget> = std::sync::LazyLock::new(Budget::default);
    let certified = certificate.check(&CheckOptions::default()).unwrap();
    let books = Playbook::open(certificate, &certified).unwrap();
    let explorer = Explorer::new(certified.game(), &books, bytes, &BUDGET);
    assert_eq!(explorer.strategies.len(), books.len());
    explorer.strategies.iter().fold((0, false), |(pairs, is_cut), strategy| {
        let mut reader =
            Reader { strategy, seen: HashSet::new(), answered_pairs: 0, shortest_cut: None };
        let cells = (0..rules.cells.len()).map(Cell::new).collect();
        reader.follow(Referee::new(rules), cells, strategy.root[0], strategy.root[1]);
        assert_eq!(reader.shortest_cut, strategy.opening);
        (pairs + reader.answered_pairs, is_cut || strategy.opening.is_some())
    })
}

#[test]
fn forged_strategies_of_every_kind_unfold_rightly() {
    let (mut uses, mut pairs, mut cuts) = (Uses::new(), 0, 0);
    for (seed, rules, game, question) in forger::cases(1500, 7) {
        let (player, depth) = match question {
            Question::Wins { player, depth } if seed % 2 == 0 => (player, depth),
            _ => (Player::BOTH[seed as usize / 2 % 2], None),
        };
        println!("seed {seed}");
        let wins = naive::wins(&rules, player, depth);
        let strategy = forge(&game, Plan::answering(player, depth, wins), seed, 4, &mut uses);
        let certificate = Certificate::new(&game, Claim::Wins { player, depth, wins }, &strategy);
        let (answered, is_cut) = read_all(&rules, &certificate, usize::MAX);
        assert!(!is_cut);
        pairs += answered;
        cuts += usize::from(read_all(&rules, &certificate, 150).1);
    }
    assert!(pairs > 100 && cuts > 100, "{pairs} answers in pairs, {cuts} cuts");
}

#[test]
fn symmetric_games_unfold_rightly() {
    for name in [
        "mnk:m=3,n=3,k=3",
        "graph:n=5,target=K3",
        "semigraph:n=4,cycle=4",
        "hajnal:n=5",
        "circle:n=13",
        "hex:size=3",
        "buckets:p=3,q=3",
        "mnk:m=4,n=3,k=4,turns=2",
    ] {
        println!("{name}");
        let game = gamecert::input::load(name).unwrap().game;
        let solution = Solver::default().solve(&game, Question::Outcome).unwrap();
        assert!(!read_all(game.rules(), &solution.certificate, 1 << 20).1);
    }
}

#[test]
fn a_page_keeps_to_its_size_and_needs_a_valid_certificate() {
    let folder = Folder::new();
    folder.run("solve mnk:m=4,n=4,k=4 --certificate a.cert").exits(0);
    let length = |size: &str| {
        folder
            .run(&format!("explore a.cert -o a.html --size {size}"))
            .exits(0)
            .says("only the opening");
        std::fs::metadata(folder.path("a.html")).unwrap().len()
    };
    assert!((15_000..21_000).contains(&(length("0.021") - length("0.001"))));
    folder.run("explore a.cert -o a.cert").exits(2).says("will not write over");
    folder.run("explore a.cert -o b.html --size 0").exits(2).says("a size is a number");

    let bytes = std::fs::read(folder.path("a.cert")).unwrap();
    folder.write("short.cert", &bytes[..bytes.len() - 1]);
    folder.run("explore short.cert -o b.html").exits(2).says("cannot be read as a certificate");
    let draw = bytes.windows(6).position(|word| word == br#""draw""#).unwrap();
    folder.write("wrong.cert", [&bytes[..draw], br#""first""#, &bytes[draw + 6..]].concat());
    folder.run("explore wrong.cert -o b.html").exits(1).says("not a valid certificate");
    assert!(!folder.path("b.html").exists());
}
