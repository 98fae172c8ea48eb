//! Builds whatever the referee accepts, with no idea of who wins, and compares each accepted step
//! with brute force. It also gives other tests valid strategies that use every rule.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use gamecert::certificate::rules::Twins;
use gamecert::certificate::{
    Aim, Link, NodeId, Plan, Referee, State, Strategy, StrategyWriter, SymmetryId, Tactic, Then,
    View, Word,
};
use gamecert::game::{
    Cell, CellSet, Claims, Condition, Game, PerPlayer, Permutation, Phase, Player, Position,
    Question, Rules, Simulator,
};
use itertools::Itertools;

use super::naive::{self, Board};
use super::{forged_steps, random};

/// How often the referee accepted a link because of each rule.
pub type Uses = BTreeMap<&'static str, usize>;

/// Random games as in [`random::cases`], of which half are bent towards the rarer rules.
pub fn cases(count: u64, max_cells: usize) -> impl Iterator<Item = (u64, Rules, Game, Question)> {
    random::cases(count, max_cells).filter_map(|(seed, mut rules, _, question)| {
        let (cells, mut rng) = (rules.cells.len(), Rng::with_seed(seed));
        if seed % 4 == 0 && cells % 2 == 0 {
            // Avoidance that a half turn preserves.
            let half = rules.conditions().max().unwrap().clone();
            let turned = half.relabelled(&|cell| Cell::new((cell.index() + cells / 2) % cells));
            rules.loses = PerPlayer::both(Condition::at_least(rng.usize(1..=2), [half, turned]));
            rules.wins = PerPlayer::both(Condition::NEVER);
        } else if seed % 4 == 1 {
            // Lines too short for the potential.
            let line = |size| rng.choose_multiple((0..cells).map(Cell::new), size);
            let lines = Condition::any([2, 2, 3].map(line).map(Condition::line));
            (rules.wins, rules.loses) = (PerPlayer::both(lines), PerPlayer::both(Condition::NEVER));
        }
        Some((seed, rules.clone(), Game::new(rules).ok()?, question))
    })
}

/// Asserts that every rule was put to the test.
pub fn assert_all_used(uses: &Uses) {
    let nodes = ["position", "cube", "symmetry", "twins", "domination", "spare moves"];
    let leaves = ["blockade", "blocking pairs", "mirror", "owned pairs", "shared pairs"];
    println!("{uses:?}");
    let in_views = ["live lines", "pairs at a node", "weaker moves"];
    for rule in nodes.into_iter().chain(leaves).chain(in_views) {
        assert!(uses.get(rule).is_some_and(|&count| count >= 50), "{rule} is rare: {uses:?}");
    }
}

/// The strategy for `plan` that is found after `scatter` random states have been tried, if any.
/// Panics if the referee accepts a false step on the way.
pub fn forge(
    game: &Game,
    plan: Plan,
    seed: u64,
    scatter: usize,
    uses: &mut Uses,
) -> Option<Strategy> {
    let view = [View::Whole, View::Lines, View::Blocking][seed as usize / 4 % 3];
    let in_view = Plan { view, ..plan.clone() };
    match in_view.viewed(game).map(|viewed| forge_in(&viewed, in_view.clone(), seed, scatter, uses))
    {
        // A prover may need the lines that this view takes away.
        Some(found) if found.is_some() || view != View::Blocking => found,
        _ => forge_in(game, plan, seed, scatter, uses),
    }
}

/// As [`forge`], given the game that the plan's view makes.
fn forge_in(
    game: &Game,
    mut plan: Plan,
    seed: u64,
    scatter: usize,
    uses: &mut Uses,
) -> Option<Strategy> {
    let (sim, mut rng) = (Simulator::<1>::new(game), Rng::with_seed(seed));
    plan.twins = random_twins(game, &mut rng);
    let mut forger = Forger {
        sim: &sim,
        referee: Referee::new(&sim, plan.clone()).unwrap(),
        twins: Twins::verified(game, &plan.twins).unwrap(),
        unrestricted: Rules { first_moves: None, ..game.rules().clone() },
        writer: StrategyWriter::new(game),
        symmetries: vec![],
        words: vec![],
        nodes: vec![],
        explored: HashMap::new(),
        verdicts: HashMap::new(),
        plan,
        rng,
        seed,
        uses,
    };
    forger.try_symmetries();
    for _ in 0..scatter {
        let state = forger.random_state();
        forger.try_node(state);
    }
    let root = forger.root()?;
    let root = forger.renumbered(root);
    Some(forger.writer.finish(forger.plan, &root))
}

/// Random classes, grown for as long as they are accepted.
fn random_twins(game: &Game, rng: &mut Rng) -> Vec<Vec<Cell>> {
    let mut classes: Vec<Vec<Cell>> = vec![];
    let wanted = rng.u8(..4) > 0;
    for cell in (0..game.cell_count()).map(Cell::new).filter(|_| wanted) {
        let fits = |class: &&mut Vec<Cell>| {
            Twins::<1>::verified(game, &[[&class[..], &[cell]].concat()]).is_some()
        };
        match classes.iter_mut().find(fits) {
            Some(class) if rng.u8(..8) > 0 => class.push(cell),
            _ => classes.push(vec![cell]),
        }
    }
    classes.retain(|class| class.len() > 1);
    classes
}

struct Forger<'f> {
    sim: &'f Simulator<'f, 1>,
    referee: Referee<'f, 1>,
    plan: Plan,
    twins: Twins<1>,
    unrestricted: Rules,
    writer: StrategyWriter,
    symmetries: Vec<SymmetryId>,
    words: Vec<Word>,
    /// The accepted nodes, by the referee's numbers, which count the rejected ones too.
    nodes: Vec<(NodeId, State<1>)>,
    explored: HashMap<State<1>, Option<Link>>,
    verdicts: HashMap<(Board, Phase, u16), bool>,
    rng: Rng,
    seed: u64,
    uses: &'f mut Uses,
}

impl Forger<'_> {
    fn try_symmetries(&mut self) {
        let count = self.sim.game.cell_count();
        let mut ids = vec![];
        for attempt in 1..count + 12 {
            let mut images = (0..count).map(|i| Cell::new((i + attempt) % count)).collect_vec();
            if attempt >= count {
                self.rng.shuffle(&mut images);
            }
            let permutation = Permutation::new(images).unwrap();
            if ids.len() < 6 && self.referee.add_symmetry(permutation.clone()).is_ok() {
                ids.push(self.writer.symmetry(&permutation));
            }
        }
        let words = ids.iter().copied().take(3).powerset().map(Word::from_vec);
        self.symmetries = ids.clone();
        self.words = words.collect();
    }

    fn shuffled(&mut self, cells: CellSet<1>) -> Vec<Cell> {
        let mut cells = cells.iter().collect_vec();
        self.rng.shuffle(&mut cells);
        cells
    }

    fn mover(&self, state: &State<1>) -> Player {
        self.sim.game.rules().turns.mover(state.phase)
    }

    /// Any position at any phase and depth, whether or not play can reach it, or a cube around it.
    fn random_state(&mut self) -> State<1> {
        let cells = self.shuffled(self.sim.board);
        let mut position = Position::default();
        for &cell in &cells[self.rng.usize(1..=cells.len())..] {
            position.held[self.sim.holder(Player::BOTH[self.rng.usize(..2)])].insert(cell);
        }
        let phase = Phase(self.rng.u16(..self.sim.game.rules().turns.phases() as u16));
        let state = State::of(self.sim, &position, phase, self.rng.usize(1..=2 * cells.len()));
        if self.rng.bool() { state } else { self.widened(state) }
    }

    fn widened(&mut self, mut state: State<1>) -> State<1> {
        for _ in 0..self.rng.usize(1..=3) {
            let cell = Cell::new(self.rng.usize(..self.sim.game.cell_count()));
            match Player::BOTH.get(self.rng.usize(..3)) {
                Some(&player) => state.held[self.sim.holder(player)].insert(cell),
                None => state.free.insert(cell),
            }
        }
        State { exact: false, ..state }
    }

    fn random_pairs(&mut self, cells: CellSet<1>) -> Vec<[Cell; 2]> {
        // Now and then a cell is used that must not be.
        let cells = if self.rng.u8(..4) == 0 { self.sim.board } else { cells };
        let mut cells = self.shuffled(cells);
        if self.rng.u8(..4) == 0 {
            cells.extend(cells.first().copied());
        }
        let mut pairs = cells.as_chunks().0.to_vec();
        pairs.drain(..self.rng.usize(..=pairs.len() / 2));
        pairs
    }

    /// Leaves to try, each with the rule that it needs if those before it are refused.
    fn leaves(&mut self, state: &State<1>) -> Vec<(&'static str, Then)> {
        let mut leaves = vec![("end", Then::End), ("blockade", Then::Blockade { pairs: vec![] })];
        for _ in 0..3 {
            leaves
                .push(("blocking pairs", Then::Blockade { pairs: self.random_pairs(state.free) }));
        }
        leaves
            .extend(self.symmetries.iter().map(|&symmetry| ("mirror", Then::Mirror { symmetry })));
        let is_owned = self.unrestricted.claims == Claims::Owned;
        let steps = forged_steps::steps(self.sim, &self.plan, state, &mut self.rng);
        leaves
            .push((if is_owned { "owned pairs" } else { "shared pairs" }, Then::Paired { steps }));
        leaves
    }

    /// The rule that a link with no symmetry needs in order to lead from `state` to `node`.
    fn rule_between(&self, state: &State<1>, node: &State<1>) -> &'static str {
        let is_sorted_node = self.twins.sorted(&Position { held: state.held }).held == node.held;
        let (prover, opponent) = (self.plan.prover, self.plan.prover.other());
        let is_plainly_better = node.held[prover].is_subset(&state.held[prover])
            && state.held[opponent].is_subset(&node.held[opponent]);
        match (state.is_within(node), node.exact) {
            (true, true) => "position",
            (_, false) => "cube",
            _ if is_sorted_node => "twins",
            _ if self.plan.view != View::Whole && !is_plainly_better => "live lines",
            _ if self.sim.game.is_monotone_achievement() => "domination",
            _ => "spare moves",
        }
    }

    /// A link with no moves that the referee accepts.
    fn shortcut(&mut self, state: &State<1>) -> Option<Link> {
        let mut candidates = self.leaves(state);
        // Otherwise the first kind of leaf would hide the others, and leaves would hide links.
        let skipped = [0, 0, 5, candidates.len() - 1, candidates.len()];
        candidates.drain(..skipped[self.rng.usize(..skipped.len())]);
        for (id, node) in self.rng.choose_multiple(self.nodes.iter(), 40) {
            let plain = self.rule_between(state, node);
            candidates.extend(self.words.iter().map(|word| {
                let rule = if word.is_empty() { plain } else { "symmetry" };
                (rule, Then::Node { id: *id, word: word.clone() })
            }));
        }
        for _ in 0..if self.plan.view == View::Whole { 0 } else { self.nodes.len().min(20) } {
            let (id, _) = self.nodes[self.rng.usize(..self.nodes.len())];
            let word = self.words[self.rng.usize(..self.words.len())].clone();
            let mut pairs = self.random_pairs(state.free);
            pairs.truncate(self.rng.usize(1..=2));
            let place = self.rng.usize(..=candidates.len());
            let has_pairs = !pairs.is_empty();
            let candidate = ("pairs at a node", Then::NodeWithPairs { id, word, pairs });
            candidates.splice(place..place, has_pairs.then_some(candidate));
        }
        let before = self.referee.next_node();
        let mut links = candidates.into_iter().map(|(rule, then)| (rule, Link::to(then)));
        let (rule, link) =
            links.find(|(_, link)| self.referee.link(*state, link, before).is_ok())?;
        *self.uses.entry(rule).or_default() += 1;
        self.assert_true(state, &link);
        Some(link)
    }

    /// An accepted link from `state`, through new nodes if need be.
    fn link(&mut self, state: State<1>) -> Option<Link> {
        if let Some(known) = self.explored.get(&state) {
            return known.clone();
        }
        let link = self.shortcut(&state).or_else(|| {
            if self.mover(&state) == self.plan.prover {
                return self.own_move(state, state.free);
            }
            let mut node = state;
            if state.exact {
                let sorted = self.twins.sorted(&Position { held: state.held });
                node = State::of(self.sim, &sorted, state.phase, state.moves_left.into());
            }
            let cube = (self.rng.u8(..8) == 0).then(|| self.widened(node));
            let id = cube.and_then(|cube| self.try_node(cube)).or_else(|| self.try_node(node))?;
            Some(Link::to(Then::Node { id, word: Word::new() }))
        });
        self.explored.insert(state, link.clone());
        link
    }

    /// A link for what the move on `cell` reaches.
    fn after(&mut self, mut state: State<1>, cell: Cell) -> Option<Link> {
        let goes_on = self.referee.play(&mut state, cell).ok()?;
        if goes_on { self.link(state) } else { Some(Link::to(Then::End)) }
    }

    fn own_move(&mut self, state: State<1>, cells: CellSet<1>) -> Option<Link> {
        self.shuffled(cells).into_iter().find_map(|cell| {
            let link = self.after(state, cell)?.after(cell);
            self.referee.link(state, &link, self.referee.next_node()).is_ok().then_some(link)
        })
    }

    /// Leaves out the moves that have no answer, and a few more: the referee must notice.
    fn replies(&mut self, state: State<1>, moves: CellSet<1>) -> Vec<Tactic> {
        let answers = moves.iter().filter_map(|cell| Some((cell, self.after(state, cell)?)));
        let listed = answers.collect_vec();
        let mut fewer = listed.clone();
        let dropped = (!fewer.is_empty()).then(|| fewer.remove(self.rng.usize(..listed.len())).1);
        let otherwise = dropped.filter(|_| self.rng.bool());
        vec![
            Tactic::Replies { listed: fewer, otherwise },
            Tactic::Replies { listed, otherwise: None },
        ]
    }

    fn try_node(&mut self, state: State<1>) -> Option<NodeId> {
        let mut tactics = self.replies(state, state.free);
        if self.mover(&state) == self.plan.prover {
            tactics.extend(self.link(state).map(Tactic::Follow));
        }
        let id = self.referee.add_node(state);
        let tactic = tactics.into_iter().find(|t| self.referee.check_node(id, t).is_ok())?;
        self.assert_true(&state, &tactic);
        if let (Tactic::Replies { listed, otherwise: None }, true) = (&tactic, state.exact) {
            let leaves_some_out = self.plan.view != View::Whole && listed.len() < state.free.len();
            *self.uses.entry("weaker moves").or_default() += usize::from(leaves_some_out);
        }
        let tactic = self.renumbered(tactic);
        self.writer.node(&state, &tactic);
        self.nodes.push((id, state));
        Some(id)
    }

    fn root(&mut self) -> Option<Tactic> {
        let start = State::start(self.sim, self.plan.depth);
        let mut tactics = vec![Tactic::Follow(Link::to(Then::End))];
        if self.sim.game.start_outcome().is_none() && start.moves_left > 0 {
            // The first of these pays no heed to a restriction on the first move.
            tactics.extend(self.link(start).map(Tactic::Follow));
            tactics.extend(self.own_move(start, self.sim.first_moves()).map(Tactic::Follow));
            tactics.extend(self.replies(start, self.sim.first_moves()));
        }
        tactics.into_iter().find(|tactic| self.referee.check_root(tactic).is_ok())
    }

    /// `tactic` with the writer's numbers for its nodes.
    fn renumbered(&self, mut tactic: Tactic) -> Tactic {
        for link in links_mut(&mut tactic) {
            if let Then::Node { id, .. } | Then::NodeWithPairs { id, .. } = &mut link.then {
                id.0 = self.nodes.binary_search_by_key(id, |(id, _)| *id).unwrap() as u32;
            }
        }
        tactic
    }

    /// Asserts that the prover meets its aim from each undecided position of `state`.
    fn assert_true(&mut self, state: &State<1>, reason: &dyn std::fmt::Debug) {
        let options = |cell| {
            let holders = Player::BOTH.into_iter().filter(move |&p| state.held[p].contains(cell));
            holders.map(Some).chain(state.free.contains(cell).then_some(None)).collect_vec()
        };
        let (rules, plan, seed) = (&self.unrestricted, &self.plan, self.seed);
        for board in self.sim.board.iter().map(options).multi_cartesian_product() {
            let free_count = board.iter().filter(|holder| holder.is_none()).count();
            if free_count != usize::from(state.free_count) || !naive::is_undecided(rules, &board) {
                continue;
            }
            let key = (board.clone(), state.phase, state.moves_left);
            let (ply, moves) = (state.phase.0.into(), state.moves_left.into());
            let solve = || naive::wins_from(rules, plan.attacker(), &board, ply, moves);
            let wins = *self.verdicts.entry(key).or_insert_with(solve);
            assert_eq!(wins, plan.aim == Aim::Win, "seed {seed}: {plan:?} {state:?} {reason:?}");
        }
    }
}

/// Every link of `tactic`.
pub fn links_mut(tactic: &mut Tactic) -> Vec<&mut Link> {
    match tactic {
        Tactic::Follow(link) => vec![link],
        Tactic::Replies { listed, otherwise } => {
            listed.iter_mut().map(|(_, link)| link).chain(otherwise).collect()
        }
    }
}
