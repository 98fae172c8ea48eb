//! Tells the neighbours of one position apart, in a group that permutes pairs of points.

use std::num::Wrapping;

use wide::{u16x16, u32x16};

use super::Letters;
use super::pairs::{Graph, Pairs};
use super::refinement::{MAX_POINTS, Row, weighted_sums};
use crate::game::{Cell, CellSet, Position};

/// A position, prepared so that those near it can be told apart without relabelling them.
#[derive(Debug)]
pub struct Sketch<'p, const W: usize> {
    pairs: &'p Pairs<W>,
    position: Position<W>,
    graph: Graph,
    degrees: Row,
    values: [Wrapping<u32>; MAX_POINTS],
    /// For each point, the sum over its edges of their colour times the other end's value.
    pulls: [Wrapping<u32>; MAX_POINTS],
    total: Wrapping<u32>,
}

/// The number that stands for a point of this degree.
#[inline]
fn value(degree: u16) -> Wrapping<u32> {
    let mixed = (Wrapping(u32::from(degree)) + Wrapping(1)) * Wrapping(0x9e37_79b1);
    (mixed ^ mixed >> 15) | Wrapping(1)
}

impl<'p, const W: usize> Sketch<'p, W> {
    pub(super) fn new(pairs: &'p Pairs<W>, position: &Position<W>) -> Self {
        let graph = pairs.graph(position);
        let rows = &graph[..pairs.points];
        let degrees = weighted_sums(rows, &[1; MAX_POINTS]).to_array();
        let values = degrees.map(value);
        let term = |(&row, value): (&Row, Wrapping<u32>)| {
            u32x16::from(u16x16::from_array(row)) * u32x16::splat(value.0)
        };
        let pulls = rows.iter().zip(values).map(term).fold(u32x16::ZERO, |sum, term| sum + term);
        let pulls = pulls.to_array().map(Wrapping);
        let terms = values.iter().zip(pulls).take(pairs.points);
        let total = terms.map(|(&value, pull)| value * (value + pull)).sum();
        Self { pairs, position: *position, graph, degrees, values, pulls, total }
    }

    /// As [`Relabeller::digest`](super::Relabeller::digest), and quicker if `other` is near.
    #[inline]
    pub fn digest(&self, other: &Position<W>, letters: Option<&mut Letters>) -> u64 {
        let mut graph = self.graph;
        self.differences(other, |a, b, change| {
            let colour = graph[a][b].wrapping_add_signed(change);
            (graph[a][b], graph[b][a]) = (colour, colour);
        });
        self.pairs.digest(other, &graph, letters)
    }

    /// A number that all symmetric images of `other` share, and few other positions do. It is the sum
    /// of the points' squared values, and of each edge's colour times the values at its ends, from
    /// both ends. That can be brought up to date in a few steps for each cell that differs.
    #[inline]
    pub fn fingerprint(&self, other: &Position<W>) -> u32 {
        let (mut degrees, mut touched) = (self.degrees, CellSet::<1>::EMPTY);
        self.differences(other, |a, b, change| {
            for point in [a, b] {
                degrees[point] = degrees[point].wrapping_add_signed(change);
                touched.insert(Cell::new(point));
            }
        });
        let points = |set: CellSet<1>| set.iter().map(|point| point.index() % MAX_POINTS);
        let (mut gains, mut half, mut whole) = ([Wrapping(0); MAX_POINTS], Wrapping(0), self.total);
        for a in points(touched) {
            let gain = value(degrees[a]) - self.values[a];
            let earlier: Wrapping<u32> =
                points(touched).map(|b| gains[b] * Wrapping(self.graph[a][b].into())).sum();
            half += gain * (self.values[a] + self.pulls[a] + earlier);
            whole += gain * gain;
            gains[a] = gain;
        }
        self.differences(other, |a, b, change| {
            let ends = (self.values[a] + gains[a]) * (self.values[b] + gains[b]);
            half += Wrapping(i32::from(change) as u32) * ends;
        });
        (whole + half + half).0
    }

    /// Calls `visit` with the ends of an edge and the change in its colour, for each cell that differs.
    #[inline]
    fn differences(&self, other: &Position<W>, mut visit: impl FnMut(usize, usize, i16)) {
        for (holder, (old, new)) in self.position.held.0.into_iter().zip(other.held.0).enumerate() {
            for cell in ((old ^ new) & self.pairs.moving).iter() {
                let (a, b, weight) = self.pairs.edge(cell, holder);
                visit(a, b, if new.contains(cell) { weight as i16 } else { -(weight as i16) });
            }
        }
    }
}
