//! Finds one form for positions that have the same future.
//!
//! A symmetry of the rules maps plays to plays. And who took a cell no longer matters once it is in
//! no condition that its holder can still meet. So what is played from one position of a form can
//! stand for all of them, with the same endings and the same lines.

use crate::certificate::rules::Twins;
use crate::game::{CellSet, OUT_OF_REACH, PerPlayer, Permutation, Player, Position, Simulator};
use crate::replay::sorting;
use crate::symmetry::{Group, Relabeller};

/// The free cells, and those of each holder that still matter.
pub(super) type Form<const W: usize> = [CellSet<W>; 3];

pub(super) struct Frames<'s, const W: usize> {
    sim: &'s Simulator<'s, W>,
    twins: Twins<W>,
    relabeller: Relabeller<W>,
}

impl<'s, const W: usize> Frames<'s, W> {
    pub fn new(sim: &'s Simulator<'s, W>) -> Self {
        let group = Group::of(sim.game);
        let twins = Twins::verified(sim.game, &group.twins()).expect("a group's twins are twins");
        Self { sim, twins, relabeller: Relabeller::new(&group) }
    }

    /// The form of `position`, and the symmetries that lead there. A few serve all positions.
    pub fn form(&self, position: &Position<W>) -> (Form<W>, Vec<Permutation>) {
        let (free, [first, second]) = (self.sim.free(position), self.relevant(position).0);
        let idle = position.taken() - first - second;
        let count = self.sim.game.cell_count();
        let sorted = sorting(&self.twins, count, &[first, idle, second, free]);
        let held = PerPlayer([first | idle, second].map(|cells| sorted.apply(cells)));
        let (_, letters) = self.relabeller.relabel_with_letters(&Position { held });
        let mut word = vec![sorted];
        word.extend(letters.iter().map(|&letter| self.relabeller.permutation(letter).clone()));
        word.retain(|symmetry| !symmetry.is_identity());
        let image = |cells| word.iter().fold(cells, |cells, symmetry| symmetry.apply(cells));
        ([free, first, second].map(image), word)
    }

    /// The cells of each holder that may yet be part of an ending.
    fn relevant(&self, position: &Position<W>) -> PerPlayer<CellSet<W>> {
        let (sim, free) = (self.sim, self.sim.free(position));
        let mut relevant = PerPlayer::both(CellSet::EMPTY);
        for player in Player::BOTH {
            let (holder, held) = (sim.holder(player), position.held[sim.holder(player)]);
            for condition in [&sim.wins[player], &sim.loses[player]] {
                if condition.need_of_rules(held, free) < OUT_OF_REACH {
                    relevant[holder] = held;
                }
                let reach = held | free;
                for &line in condition.lines() {
                    if relevant[holder] == held {
                        break;
                    } else if line.is_subset(&reach) {
                        relevant[holder] |= line & held;
                    }
                }
            }
        }
        relevant
    }
}
