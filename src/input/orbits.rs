//! The images of lines and conditions under a group, which is never listed itself.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::error::{Fault, Result};
use super::meter::Meter;
use crate::game::Permutation;

/// The most cells in one orbit, times the number of generators. The time grows with this product.
const MOST_IMAGES: usize = 200_000_000;

/// `seeds` and all their images, each once. `admit` sees each of them, and gives its number of cells.
pub(super) fn closure<T: Clone + Eq + Hash>(
    seeds: Vec<T>,
    generators: &[Permutation],
    image: impl Fn(&T, &Permutation) -> T,
    mut admit: impl FnMut(&T) -> Result<usize>,
    meter: &Meter,
) -> Result<Vec<T>> {
    let (mut found, mut pending, mut cells) = (FxHashSet::default(), vec![], 0_usize);
    let mut add = |item: T, pending: &mut Vec<(T, usize)>| {
        if !found.contains(&item) {
            let size = admit(&item)?;
            cells += size;
            if cells.saturating_mul(generators.len()) > MOST_IMAGES {
                return Err(Fault::new(format!(
                    "the group's generators, times the cells in all images, are more than \
                     {MOST_IMAGES}, which is the limit; give fewer generators"
                )));
            }
            found.insert(item.clone());
            pending.push((item, size));
        }
        Ok(())
    };
    seeds.into_iter().try_for_each(|seed| add(seed, &mut pending))?;
    while let Some((base, size)) = pending.pop() {
        for generator in generators {
            meter.spend(size)?;
            add(image(&base, generator), &mut pending)?;
        }
    }
    Ok(found.into_iter().collect())
}
