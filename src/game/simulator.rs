//! Positions, and what a move does to them.

use super::{
    Cell, CellSet, Claims, Evaluator, Game, Holding, Outcome, PerPlayer, Player, Rules, RulesError,
    Truth,
};

/// The cells that are taken, filed as [`Claims::holder`] says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<const W: usize> {
    /// The cells under each holder.
    pub held: PerPlayer<CellSet<W>>,
}

impl<const W: usize> Position<W> {
    /// All taken cells.
    #[inline]
    pub fn taken(&self) -> CellSet<W> {
        self.held.0[0] | self.held.0[1]
    }

    /// The position with `change` applied to each holder's cells.
    #[inline]
    pub fn map(&self, change: impl Fn(CellSet<W>) -> CellSet<W>) -> Self {
        Self { held: PerPlayer::from_fn(|holder| change(self.held[holder])) }
    }

    fn start(rules: &Rules) -> Self {
        Self { held: PerPlayer::from_fn(|holder| rules.start[holder][..].into()) }
    }
}

/// Plays a game on sets of `W` words. [`with_width!`](crate::with_width) picks `W`.
#[derive(Clone, Debug)]
pub struct Simulator<'g, const W: usize> {
    /// The game.
    pub game: &'g Game,
    /// All cells.
    pub board: CellSet<W>,
    /// What wins for each player.
    pub wins: PerPlayer<Evaluator<W>>,
    /// What loses for each player.
    pub loses: PerPlayer<Evaluator<W>>,
    /// Whether no condition holds while play goes on. With shared claims and unequal conditions,
    /// one player may complete the other's line, which then counts at the other's next move.
    conditions_end_play: bool,
}

impl<'g, const W: usize> Simulator<'g, W> {
    /// Compiles the conditions of `game`, which must have at most `64 * W` cells.
    pub fn new(game: &'g Game) -> Self {
        let (rules, count) = (game.rules(), game.cell_count());
        assert!(count <= 64 * W, "{count} cells do not fit in {W} words");
        Self {
            game,
            board: CellSet::first_cells(count),
            wins: PerPlayer::from_fn(|player| Evaluator::new(&rules.wins[player], count)),
            loses: PerPlayer::from_fn(|player| Evaluator::new(&rules.loses[player], count)),
            conditions_end_play: rules.claims == Claims::Owned || rules.has_equal_conditions(),
        }
    }

    /// The start position.
    pub fn start(&self) -> Position<W> {
        Position::start(self.game.rules())
    }

    /// The cells that the first move from the start position may take.
    pub fn first_moves(&self) -> CellSet<W> {
        let restricted = self.game.rules().first_moves.as_deref();
        restricted.map_or_else(|| self.free(&self.start()), CellSet::from)
    }

    /// The cells that nobody has taken.
    #[inline]
    pub fn free(&self, position: &Position<W>) -> CellSet<W> {
        self.board - position.taken()
    }

    /// Under which player a position files the cells of `player`.
    #[inline]
    pub fn holder(&self, player: Player) -> Player {
        self.game.rules().claims.holder(player)
    }

    /// Gives the free `cell` to `mover` in an undecided position, and says how that ends the game,
    /// if it does.
    #[inline]
    pub fn play(&self, position: &mut Position<W>, mover: Player, cell: Cell) -> Option<Outcome> {
        debug_assert!(self.free(position).contains(cell));
        let held = &mut position.held[self.holder(mover)];
        held.insert(cell);
        let holding = Holding { surely: *held, possibly: *held };
        let mut ending = None;
        let full = position.taken() == self.board;
        self.judge_move(mover, cell, &holding, full, |outcome| ending = Some(outcome));
        ending
    }

    /// The rule of a move: `mover` took `cell` in an undecided position, and now holds a set within
    /// `holding`. Reports each `ending` that this may have caused, and says whether play may go on.
    #[inline]
    pub fn judge_move(
        &self,
        mover: Player,
        cell: Cell,
        holding: &Holding<W>,
        board_is_full: bool,
        mut ending: impl FnMut(Outcome),
    ) -> bool {
        let just_taken = self.conditions_end_play.then_some(cell);
        for (condition, winner) in [(&self.wins[mover], mover), (&self.loses[mover], mover.other())]
        {
            let truth = condition.truth(holding, just_taken);
            if truth != Truth::No {
                ending(Outcome::win_for(winner));
            }
            if truth == Truth::Yes {
                return false;
            }
        }
        if board_is_full {
            ending(self.game.rules().full_board);
        }
        !board_is_full
    }

    /// The outcome of the start position, if a condition holds in it or its board is full.
    pub(super) fn judge_start(rules: &Rules) -> Result<Option<Outcome>, RulesError> {
        let (start, count) = (Position::<W>::start(rules), rules.cells.len());
        let winners = Player::BOTH.map(|player| {
            let held = start.held[rules.claims.holder(player)];
            let conditions =
                [(&rules.wins[player], player), (&rules.loses[player], player.other())];
            let met = conditions.into_iter().find(|(c, _)| Evaluator::new(c, count).holds(held));
            met.map(|(_, winner)| winner)
        });
        match winners {
            [Some(one), Some(other)] if one != other => Err(RulesError::DecidedBothWays),
            [Some(winner), _] | [_, Some(winner)] => Ok(Some(Outcome::win_for(winner))),
            [None, None] => Ok((start.taken().len() == count).then_some(rules.full_board)),
        }
    }
}
