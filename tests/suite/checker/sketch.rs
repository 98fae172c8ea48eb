//! A short way to write tiny games and certificates. A set of cells is a string of digits.

use gamecert::certificate::{
    Aim, Certificate, CheckError, CheckOptions, Flaw, Link, NodeId, Plan, State, StrategyWriter,
    SymmetryId, Tactic, Then,
};
use gamecert::game::{
    Cell, CellSet, Claim, Condition, Game, Outcome, PerPlayer, Permutation, Phase, Player,
    Position, Rules, Simulator,
};

use crate::support::naive;

pub fn cells(digits: &str) -> Vec<Cell> {
    digits.chars().map(|digit| Cell::new(digit.to_digit(10).unwrap() as usize)).collect()
}

pub fn set(digits: &str) -> CellSet<1> {
    cells(digits).into_iter().collect()
}

pub fn pairs(words: &str) -> Vec<[Cell; 2]> {
    words.split_whitespace().map(|pair| cells(pair).try_into().unwrap()).collect()
}

pub fn lines(words: &str) -> Condition {
    Condition::any(words.split_whitespace().map(|line| Condition::line(cells(line))))
}

fn board(count: usize) -> Rules {
    Rules::new((0..count).map(|cell| cell.to_string()).collect())
}

pub fn maker_breaker(count: usize, words: &str) -> Rules {
    let wins = PerPlayer([lines(words), Condition::NEVER]);
    Rules { wins, full_board: Outcome::Second, ..board(count) }
}

pub fn avoid(count: usize, words: &str) -> Rules {
    Rules { loses: PerPlayer::both(lines(words)), ..board(count) }
}

pub fn play(moves: &str, then: Then) -> Link {
    Link { moves: cells(moves).into(), then }
}

pub fn node(id: u32, word: &[u32]) -> Then {
    Then::Node { id: NodeId(id), word: word.iter().copied().map(SymmetryId).collect() }
}

pub fn follow(moves: &str, then: Then) -> Tactic {
    Tactic::Follow(play(moves, then))
}

/// Each word is an opposing move, and then the prover's moves that end the play.
pub fn replies(words: &str) -> Tactic {
    let reply = |word: &str| (cells(word)[0], play(&word[1..], Then::End));
    Tactic::Replies { listed: words.split_whitespace().map(reply).collect(), otherwise: None }
}

/// A certificate with one strategy, for the claim that its plan makes.
#[derive(Clone)]
pub struct Sketch {
    pub rules: Rules,
    pub plan: Plan,
    pub symmetries: Vec<&'static str>,
    pub nodes: Vec<(State<1>, Tactic)>,
    pub root: Tactic,
}

impl Sketch {
    pub fn new(rules: Rules, prover: Player, aim: Aim, root: Tactic) -> Self {
        let plan = Plan { prover, aim, ..Plan::answering(prover, None, true) };
        Self { rules, plan, symmetries: vec![], nodes: vec![], root }
    }

    /// Adds the position in which the players hold `held`, to be played to its end.
    pub fn with_node(mut self, held: [&str; 2], phase: u16, tactic: Tactic) -> Self {
        let (game, position) = (self.game(), Position { held: PerPlayer(held.map(set)) });
        let state = State::of(&Simulator::new(&game), &position, Phase(phase), usize::MAX);
        self.nodes.push((state, tactic));
        self
    }

    pub fn game(&self) -> Game {
        Game::new(self.rules.clone()).unwrap()
    }

    pub fn claiming(&self, claim: Claim) -> Certificate {
        let game = self.game();
        let mut writer = StrategyWriter::new(&game);
        for images in &self.symmetries {
            writer.symmetry(&Permutation::new(cells(images)).unwrap());
        }
        for (state, tactic) in &self.nodes {
            writer.node(state, tactic);
        }
        Certificate::new(&game, claim, [&writer.finish(self.plan.clone(), &self.root)])
    }

    pub fn certificate(&self) -> Certificate {
        let Plan { aim, depth, .. } = self.plan;
        self.claiming(Claim::Wins { player: self.plan.attacker(), depth, wins: aim == Aim::Win })
    }

    /// Asserts that this certificate is valid and true, and that `change` gives it `expected`.
    #[track_caller]
    pub fn breaks(mut self, expected: Flaw, change: impl FnOnce(&mut Self)) {
        let certified = self.certificate().check(&CheckOptions::default()).unwrap();
        assert!(naive::confirms(&self.rules, certified.claim()));
        change(&mut self);
        match self.certificate().check(&CheckOptions::default()) {
            Err(CheckError::Flawed { flaw, .. }) => assert_eq!(flaw, expected),
            other => panic!("expected {expected:?}, but got {other:?}"),
        }
    }
}

/// The first player takes 0, and then whichever of 1 and 2 is left.
pub fn fork() -> Sketch {
    Sketch::new(maker_breaker(4, "01 02"), Player::First, Aim::Win, follow("0", node(0, &[])))
        .with_node(["0", ""], 1, replies("12 21 31"))
}
