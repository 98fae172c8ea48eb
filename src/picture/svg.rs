//! Writes a figure as SVG: for one position, or with every position's parts for a page to switch on.
//!
//! All styling is by attributes, which every converter to PDF understands.

use std::fmt;

use itertools::Itertools;

use super::Picture;
use super::figure::{Figure, Place, Point, Shape, Text};
use crate::game::{Cell, Game, Player};

const STONE: f64 = 14.0;
/// A lone semiline stops this far before the middle of its edge, where others may end or pass.
const GAP: f64 = 11.0;
const SHADE: &str = "#bbb";

/// The parts of a cell that depend on the position.
#[derive(Clone, Copy, Debug)]
enum Part {
    Shade,
    Name,
    Mark(Player),
    /// The rest of a semiline, which is drawn once the other half of its edge is taken too.
    Joint(Player),
    Number(Player),
}

pub(super) fn still(picture: &Picture) -> String {
    let holds = |player, cell| picture.held[player].contains(&cell);
    let is_taken = |cell| Player::BOTH.iter().any(|&player| holds(player, cell));
    let figure = Figure::of(picture.game);
    let body = body(picture.game, &figure, |cell, part, draw| {
        let number = picture.numbered.iter().position(|&other| other == cell);
        let is_shown = match part {
            Part::Shade => picture.shaded.contains(&cell),
            Part::Name => !is_taken(cell),
            Part::Mark(player) => holds(player, cell),
            Part::Joint(player) => {
                holds(player, cell) && figure.places[cell.index()].other_half.is_some_and(is_taken)
            }
            Part::Number(player) => holds(player, cell) && number.is_some(),
        };
        is_shown.then(|| draw(&number.map(|n| (n + 1).to_string()).unwrap_or_default()))?
    });
    let title = escape(&picture.game.labels.title);
    document(&figure, &format!("<title>{title}</title>\n{body}"))
}

/// The board with each part in a group that names its cell and kind, and a target for each cell.
#[cfg(feature = "solve")]
pub(crate) fn clickable(game: &Game) -> String {
    let figure = Figure::of(game);
    let body = body(game, &figure, |cell, part, draw| {
        let (kind, needs) = match part {
            Part::Shade => ("shade".into(), cell),
            Part::Name => ("name".into(), cell),
            Part::Mark(player) => (format!("mark {player}"), cell),
            Part::Joint(player) => {
                (format!("joint {player}"), figure.places[cell.index()].other_half?)
            }
            Part::Number(player) => (format!("number {player}"), cell),
        };
        let (cell, needs, part) = (cell.index(), needs.index(), draw("")?);
        Some(format!(
            r#"<g class="part {kind}" data-cell="{cell}" data-needs="{needs}">{part}</g>"#
        ))
    });
    let (mut strokes, mut targets) = (vec![], vec![]);
    for (index, (place, name)) in figure.places.iter().zip(&game.rules().cells).enumerate() {
        let Point(x, y) = place.at;
        let area = match &place.shape {
            Shape::Dot => circle(place.at, STONE + 3.0, ""),
            Shape::Tile(corners) => polygon(corners, ""),
            Shape::Stroke(ends) => {
                strokes.push(line(*ends, &format!(r#"class="reach" data-cell="{index}""#)));
                circle(place.at, 7.0, r#"class="handle""#)
            }
        };
        let (name, at) = (escape(name), format!(r#"data-x="{x:.1}" data-y="{y:.1}""#));
        targets.push(format!(
            r#"<g class="target" role="button" data-cell="{index}" {at}><title>{name}</title>{area}</g>"#
        ));
    }
    let (strokes, targets) = (strokes.join("\n"), targets.join("\n"));
    document(&figure, &format!("{body}\n<g class=\"pairs\"></g>\n{strokes}\n{targets}"))
}

/// `text` as the content of an element. XML has no way to write the characters that are replaced.
pub(crate) fn escape(text: &str) -> String {
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_text(&text.replace(is_barred, "\u{fffd}")).into_owned()
}

fn document(figure: &Figure, content: &str) -> String {
    let (Point(x, y), Point(width, height)) = figure.bounds();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"{x:.0} {y:.0} {width:.0} {height:.0}\" text-anchor=\"middle\" \
         font-family=\"Helvetica, Arial, sans-serif\" stroke-linecap=\"round\">\n\
         <rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" fill=\"#fff\"/>\n\
         {content}\n</svg>\n"
    )
}

/// Draws a part with the given number, if its cell has such a part.
type Draw<'d> = &'d dyn Fn(&str) -> Option<String>;

/// The layers from the bottom up. `show` says what becomes of each part.
fn body(game: &Game, figure: &Figure, show: impl Fn(Cell, Part, Draw) -> Option<String>) -> String {
    let layer = |part: Part| {
        let places = figure.places.iter().enumerate();
        let shown = places.filter_map(|(index, place)| {
            show(Cell::new(index), part, &|number| draw(game, place, part, number))
        });
        shown.collect_vec()
    };
    let ring = |radius| circle(Point::default(), radius, r##"fill="none" stroke="#888""##);
    let outline = |place: &Place| match &place.shape {
        Shape::Dot => circle(place.at, 3.0, ""),
        Shape::Tile(corners) => polygon(corners, r##"fill="none" stroke="#444""##),
        Shape::Stroke(ends) => line(*ends, r##"stroke="#999" stroke-width="0.6""##),
    };
    // The second player's borders are hollow, as its stones are.
    let borders = figure.borders.iter();
    let hollow = borders.clone().filter(|(player, _)| *player == Player::Second);
    let layers = [
        layer(Part::Shade),
        figure.ring.map(ring).into_iter().collect(),
        figure.places.iter().map(outline).collect(),
        borders.map(|&(_, ends)| line(ends, r##"stroke="#000" stroke-width="5""##)).collect(),
        hollow.map(|&(_, ends)| line(ends, r##"stroke="#fff" stroke-width="3""##)).collect(),
        layer(Part::Name),
        Player::BOTH.map(|player| layer(Part::Mark(player))).concat(),
        Player::BOTH.map(|player| layer(Part::Joint(player))).concat(),
        figure.vertices.iter().map(|&at| circle(at, 6.0, "")).collect(),
        Player::BOTH.map(|player| layer(Part::Number(player))).concat(),
        figure.captions.iter().map(|caption| text(caption, "#000")).collect(),
    ];
    layers.concat().join("\n")
}

/// The first player has black stones and solid strokes, and the second white and dashed ones. Shared
/// cells all look like the first player's.
fn draw(game: &Game, place: &Place, part: Part, number: &str) -> Option<String> {
    let is_black = |player| game.rules().claims.holder(player) == Player::First;
    let number = |size| Text { size, ..Text::new(place.at, number) }.within(1.7 * size);
    let stroke = |player, ends| {
        let dashes = if is_black(player) { "" } else { r#" stroke-dasharray="4 7""# };
        line(ends, &format!(r##"stroke="#000" stroke-width="3.2"{dashes}"##))
    };
    Some(match (part, &place.shape) {
        (Part::Shade, Shape::Dot) => circle(place.at, STONE + 6.0, &format!(r#"fill="{SHADE}""#)),
        (Part::Shade, Shape::Tile(corners)) => polygon(corners, &format!(r#"fill="{SHADE}""#)),
        (Part::Shade, Shape::Stroke(ends)) => {
            line(*ends, &format!(r#"stroke="{SHADE}" stroke-width="13""#))
        }
        (Part::Name, _) => text(place.name.as_ref()?, "#666"),
        (Part::Mark(player), &Shape::Stroke([from, to])) => {
            let gap = place.other_half.map_or(0.0, |_| GAP);
            stroke(player, [from, to - (to - from) * (gap / (to - from).length())])
        }
        (Part::Joint(player), Shape::Stroke(ends)) => stroke(player, *ends),
        (Part::Joint(_), _) => return None,
        (Part::Mark(player), _) => {
            let fill = if is_black(player) { "#000" } else { "#fff" };
            circle(place.at, STONE, &format!(r##"fill="{fill}" stroke="#000" stroke-width="1.5""##))
        }
        (Part::Number(_), Shape::Stroke(_)) => {
            circle(place.at, 8.0, r##"fill="#fff" stroke="#000""##) + &text(&number(10.0), "#000")
        }
        (Part::Number(player), _) => {
            text(&number(13.0), if is_black(player) { "#fff" } else { "#000" })
        }
    })
}

/// A length to a tenth of a pixel. Zero has no sign, so that the last bit of a sine does not show.
struct Length(f64);

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

fn circle(Point(x, y): Point, radius: f64, style: &str) -> String {
    let [x, y, radius] = [x, y, radius].map(Length);
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {style}/>"#)
}

fn line([from, to]: [Point; 2], style: &str) -> String {
    let [x1, y1, x2, y2] = [from.0, from.1, to.0, to.1].map(Length);
    format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" {style}/>"#)
}

fn polygon(corners: &[Point], style: &str) -> String {
    let points =
        corners.iter().map(|&Point(x, y)| format!("{},{}", Length(x), Length(y))).join(" ");
    format!(r#"<polygon points="{points}" {style}/>"#)
}

fn text(Text { at, size, words }: &Text, colour: &str) -> String {
    let ([x, y, size], words) = ([at.0, at.1 + 0.35 * size, *size].map(Length), escape(words));
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{words}</text>"#)
}
