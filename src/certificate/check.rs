//! Checks a whole certificate: that its strategies hold, and that they add up to its claim.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::Range;
use std::sync::OnceLock;
use std::thread::Builder;

use super::{Aim, CheckError, Flaw, NodeId, Plan, Reader, Record, Referee, Tactic};
use crate::game::{Cell, Claim, Game, Outcome, Phase, Player, Simulator};

/// Nodes are read and checked this many at a time, so that only their states stay in memory.
const BATCH: usize = 4096;
/// A thread is worth starting for this many nodes.
const NODES_PER_THREAD: usize = 128;

/// The resources that checking may use.
#[derive(Clone, Copy)]
pub struct CheckOptions<'a> {
    /// The number of threads.
    pub threads: usize,
    /// Asked for each record; checking ends with [`CheckError::Stopped`] once it says yes.
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl Default for CheckOptions<'_> {
    fn default() -> Self {
        Self { threads: 1, should_stop: &|| false }
    }
}

impl CheckOptions<'_> {
    fn poll(&self) -> Result<(), CheckError> {
        if (self.should_stop)() { Err(CheckError::Stopped) } else { Ok(()) }
    }
}

/// How large a certificate is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// Its nodes, each root included.
    pub nodes: u64,
    /// The opposing moves that it lists with an answer.
    pub replies: u64,
    /// Its length.
    pub bytes: u64,
}

/// One strategy of an accepted certificate.
#[derive(Clone, Debug)]
pub struct Checked {
    /// What it does.
    pub plan: Plan,
    /// Empty until somebody asks, since there may be many thousands of parts.
    game: OnceLock<Option<Box<Game>>>,
    /// Where its records are in the file.
    pub records: Range<u64>,
}

/// A claim that the checker accepted. Only [`check`] can make one.
#[derive(Clone, Debug)]
pub struct Certified {
    game: Game,
    strategies: Vec<Checked>,
    claim: Claim,
    first_move: Option<Cell>,
    size: Size,
}

impl Certified {
    /// The game that the claim is about, as the certificate gives it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The strategies, in order.
    pub fn strategies(&self) -> &[Checked] {
        &self.strategies
    }

    /// The strategies in order, each with the game that it was checked in. Where a part or a view
    /// makes that another game, it is built anew and then kept.
    pub fn strategies_in_their_games(&self) -> impl Iterator<Item = (&Plan, &Game)> {
        self.strategies().iter().map(|Checked { plan, game, .. }| {
            let build = || match plan.game(self.game()).expect("the plan was checked") {
                Cow::Owned(own) => Some(Box::new(own)),
                Cow::Borrowed(_) => None,
            };
            (plan, game.get_or_init(build).as_deref().unwrap_or(self.game()))
        })
    }

    /// What was proved.
    pub fn claim(&self) -> Claim {
        self.claim
    }

    /// The move with which the strategy of the player to move begins, if that player has one.
    pub fn first_move(&self) -> Option<Cell> {
        self.first_move
    }

    /// How large the certificate is.
    pub fn size(&self) -> Size {
        self.size
    }
}

/// Reads a certificate to its end and accepts it only if all of it holds.
pub fn check(source: impl BufRead, options: &CheckOptions) -> Result<Certified, CheckError> {
    let (header, mut reader) = Reader::open(Box::new(source) as Box<dyn BufRead>)?;
    let mut game = Game::new(header.rules)
        .map_err(|error| CheckError::Malformed(format!("its game is not valid: {error}")))?;
    game.labels = header.labels;
    let whole = Vec::from_iter(header.strategies.iter().filter(|plan| plan.part.is_none()));
    if whole.len() > 2 || !supports(&whole, header.claim, &game) {
        return Err(CheckError::Unsupported);
    }
    let (mut size, mut first_move, mut strategies) = (Size::default(), None, vec![]);
    for plan in &header.strategies {
        let begins = reader.bytes_read();
        let part = plan.part.as_ref().map(|_| strategies.len());
        let own = plan
            .game(&game)
            .map_err(|flaw| CheckError::in_plan(plan.prover, flaw).in_part(part))?;
        let root = crate::with_width!(game.cell_count(), W => {
            check_strategy(&Simulator::<W>::new(&own), plan, &strategies, &mut reader, options, &mut size)
        });
        let root = root.map_err(|error| error.in_part(part))?;
        strategies.push(Checked {
            plan: plan.clone(),
            game: OnceLock::new(),
            records: begins..reader.bytes_read(),
        });
        // A strategy that the claim does not need says nothing about how to begin.
        let needed = whole.len() == 1 || header.claim == Claim::Outcome(Outcome::Draw);
        let moves_first = plan.part.is_none() && game.rules().turns.mover(Phase(0)) == plan.prover;
        let played = game.start_outcome().is_none() && plan.depth != Some(0);
        if let (Tactic::Follow(link), true) = (root, needed && moves_first && played) {
            first_move = link.moves.first().copied();
        }
    }
    size.bytes = reader.finish()?;
    Ok(Certified { game, strategies, claim: header.claim, first_move, size })
}

/// Whether `claim` follows if every plan is carried out.
fn supports(plans: &[&Plan], claim: Claim, game: &Game) -> bool {
    let moves = |depth: Option<usize>| depth.unwrap_or(usize::MAX).min(game.free_count());
    let of = |prover| plans.iter().filter(move |plan| plan.prover == prover);
    let wins =
        |player, depth| of(player).any(|p| p.aim == Aim::Win && moves(p.depth) <= moves(depth));
    let holds =
        |player, depth| of(player).any(|p| p.aim == Aim::Win || moves(p.depth) >= moves(depth));
    match claim {
        Claim::Outcome(outcome) => match outcome.winner() {
            Some(player) => wins(player, None),
            None => Player::BOTH.iter().all(|&player| holds(player, None)),
        },
        Claim::Wins { player, depth, wins: true } => wins(player, depth),
        Claim::Wins { player, depth, wins: false } => holds(player.other(), depth),
    }
}

/// Checks the next strategy in `reader`, and returns its root.
fn check_strategy<const W: usize>(
    sim: &Simulator<W>,
    plan: &Plan,
    earlier: &[Checked],
    reader: &mut Reader<Box<dyn BufRead + '_>>,
    options: &CheckOptions,
    size: &mut Size,
) -> Result<Tactic, CheckError> {
    let mut referee = Referee::new(sim, plan.clone())?;
    // A part has no parts, and looking for them would take time that grows with their square.
    let earlier = if plan.part.is_none() { earlier } else { &[] };
    for part in earlier.iter().filter(|earlier| earlier.plan.is_part_of(plan)) {
        let node = plan.node_of(&part.plan, sim);
        referee.add_node(node.ok_or(CheckError::in_plan(plan.prover, Flaw::RuleDoesNotApply))?);
    }
    let mut batch = vec![];
    loop {
        options.poll()?;
        let mut root = None;
        match reader.record(sim)? {
            Record::Symmetry(permutation) => referee.add_symmetry(permutation)?,
            Record::Node(state, tactic) => batch.push((referee.add_node(state), tactic)),
            Record::Root(tactic) => root = Some(Tactic::decode(&tactic, sim.game.cell_count())?),
        }
        if batch.len() == BATCH || root.is_some() {
            size.nodes += batch.len() as u64;
            size.replies += check_batch(&referee, &batch, options)?;
            batch.clear();
        }
        if let Some(root) = root {
            referee.check_root(&root)?;
            size.nodes += 1;
            size.replies += replies(&root);
            return Ok(root);
        }
    }
}

/// Checks nodes on several threads, and counts their replies. Each node needs only the states of
/// earlier ones, so the order does not matter.
fn check_batch<const W: usize>(
    referee: &Referee<W>,
    batch: &[(NodeId, Vec<u8>)],
    options: &CheckOptions,
) -> Result<u64, CheckError> {
    let threads = options.threads.min(batch.len() / NODES_PER_THREAD).max(1);
    let check_share = |share: usize| {
        batch.iter().skip(share).step_by(threads).try_fold(0, |count, (id, bytes)| {
            options.poll()?;
            let tactic = Tactic::decode(bytes, referee.sim.game.cell_count())?;
            referee.check_node(*id, &tactic)?;
            Ok(count + replies(&tactic))
        })
    };
    std::thread::scope(|scope| {
        let spawn = |share| Builder::new().spawn_scoped(scope, move || check_share(share));
        // Where no thread can be started, this one does that share too.
        let others = Vec::from_iter((1..threads).map(|share| spawn(share).or(Err(share))));
        let own = check_share(0);
        let others = others.into_iter().map(|thread| {
            thread.map_or_else(check_share, |t| t.join().expect("checking does not panic"))
        });
        std::iter::once(own).chain(others).sum()
    })
}

fn replies(tactic: &Tactic) -> u64 {
    match tactic {
        Tactic::Follow(_) => 0,
        Tactic::Replies { listed, .. } => listed.len() as u64,
    }
}
