//! Graphs and semigraphs, with their vertices on a circle.

use itertools::Itertools;

use super::figure::{Figure, PITCH, Place, Point, Shape, Text};
use crate::game::Cell;

/// Where along a stroke its number may go, in order of preference.
const SPOTS: [f64; 13] = [0.5, 0.55, 0.45, 0.6, 0.4, 0.65, 0.35, 0.7, 0.3, 0.75, 0.25, 0.8, 0.2];
/// A number needs no more room than this around it.
const CLEARANCE: f64 = 15.0;

pub(super) fn edges(ends: &[[u16; 2]]) -> Figure {
    figure(ends, 1.0)
}

pub(super) fn semilines(ends: &[[u16; 2]]) -> Figure {
    let mut figure = figure(ends, 0.5);
    for (place, &[u, v]) in figure.places.iter_mut().zip(ends) {
        place.other_half = ends.iter().position(|&other| other == [v, u]).map(Cell::new);
    }
    figure
}

/// Each cell is a stroke from the first of its `ends`, this `share` of the way to the second.
fn figure(ends: &[[u16; 2]], share: f64) -> Figure {
    let labels = ends.as_flattened().iter().copied().sorted().dedup().collect_vec();
    let count = labels.len() as f64;
    let radius = (0.6 * PITCH * count).clamp(2.5 * PITCH, 25.0 * PITCH);
    // An even polygon stands on a side, as a square does.
    let first = if labels.len() % 2 == 0 { -0.5 } else { 0.0 };
    let way = |index: usize| Point::around(1.0, (first + index as f64) / count);
    let vertex = |label: u16| way(labels.partition_point(|&lower| lower < label)) * radius;
    let stroke = |&[u, v]: &[u16; 2]| [vertex(u), vertex(u) + (vertex(v) - vertex(u)) * share];
    let strokes = ends.iter().map(stroke).collect_vec();
    let mut places: Vec<Place> = vec![];
    for (index, &[from, to]) in strokes.iter().enumerate() {
        let room = |at: Point| {
            let others = strokes.iter().enumerate().filter(|&(other, _)| other != index);
            let numbers = places.iter().map(|place| (place.at - at).length() - 8.0);
            others.map(|(_, &other)| distance(at, other)).chain(numbers).fold(CLEARANCE, f64::min)
        };
        // Rounding keeps the preferred spot among those that differ only by arithmetic.
        let spots = SPOTS.iter().map(|&along| from + (to - from) * along);
        let at = spots.min_by_key(|&at| (-2.0 * room(at)).round() as i32).unwrap_or(from);
        places.push(Place { at, shape: Shape::Stroke([from, to]), ..Place::default() });
    }
    let caption = |(index, &label): (usize, &u16)| {
        Text::new(way(index) * (radius + 20.0), &(u32::from(label) + 1).to_string())
    };
    Figure {
        places,
        captions: labels.iter().enumerate().map(caption).collect(),
        vertices: labels.iter().map(|&label| vertex(label)).collect(),
        ..Figure::default()
    }
}

fn distance(point: Point, [from, to]: [Point; 2]) -> f64 {
    let way = to - from;
    let along = ((point - from).dot(way) / way.dot(way)).clamp(0.0, 1.0);
    (from + way * along - point).length()
}
