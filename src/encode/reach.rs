//! How many cells each part of a condition lacks at the start, and so when it can first hold.

use crate::game::{
    Cell, Claims, Condition, Game, OUT_OF_REACH, PerPlayer, Phase, Player, Simulator, WideSet,
};

/// The alternatives of one player's condition, each with a lower bound on the cells that it lacks.
#[derive(Debug)]
pub(super) struct Reach<'g> {
    game: &'g Game,
    player: Player,
    parts: Vec<(usize, &'g Condition)>,
}

impl<'g> Reach<'g> {
    /// Each player's winning and losing condition. Without `measured`, every part is always in reach.
    pub fn of(game: &'g Game, measured: bool) -> PerPlayer<[Self; 2]> {
        let rules = game.rules();
        let needs_of_rules = crate::with_width!(game.cell_count(), coarse W => {
            let sim = Simulator::<W>::new(game);
            let start = sim.start();
            PerPlayer::from_fn(|player| {
                let (held, free) = (start.held[sim.holder(player)], sim.free(&start));
                [&sim.wins, &sim.loses].map(|both| both[player].need_of_rules(held, free))
            })
        });
        PerPlayer::from_fn(|player| {
            let holder = rules.claims.holder(player);
            let [own, other] = [holder, holder.other()].map(|p| WideSet::from(&rules.start[p][..]));
            let lacks = |cell: &Cell| match other.contains(*cell) {
                true => OUT_OF_REACH,
                false => usize::from(!own.contains(*cell)),
            };
            std::array::from_fn(|kind| {
                let need = |part: &Condition| match part.as_line() {
                    _ if !measured => 0,
                    Some(line) => line.iter().map(lacks).sum(),
                    None => needs_of_rules[player][kind],
                };
                let parts = [&rules.wins, &rules.loses][kind][player].alternatives().iter();
                Self { game, player, parts: parts.map(|part| (need(part), part)).collect() }
            })
        })
    }

    /// The parts that may hold after `moves` moves from the start.
    pub fn after(&self, moves: usize) -> impl Iterator<Item = &'g Condition> {
        let rules = self.game.rules();
        let gains = match rules.claims {
            Claims::Owned => rules.turns.share(self.player, Phase(0), moves),
            Claims::Shared => moves,
        };
        self.parts.iter().filter(move |(need, _)| *need <= gains).map(|&(_, part)| part)
    }
}
