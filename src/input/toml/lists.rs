//! Reads plain lists straight from the text. The TOML parser's tree would take fifty times their size.
//!
//! A list is plain if it is the value of a key, and holds only whole numbers, strings without escapes
//! and lists of those. All else, and every mistake, is left to the parser.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

use crate::game::MAX_CELLS;
use crate::input::error::{Fault, Result};
use crate::input::meter::Meter;

/// The most items of a plain list. The longest that makes sense has every pair of cells.
const MOST_ITEMS: usize = MAX_CELLS * MAX_CELLS;
/// About what the parser allocates for each token.
const BYTES_PER_TOKEN: usize = 80;

/// `text` with spaces for the contents of its plain lists, so that everything keeps its offset.
pub(super) fn blanked(text: &str, meter: &Meter) -> Result<String> {
    let (mut rest, mut blanked_tokens) = (String::with_capacity(text.len()), 0);
    let (mut tokens, mut follows_key) = (Source::new(text).lex().enumerate(), false);
    while let Some((number, token)) = tokens.next() {
        meter.spend(1)?;
        if follows_key
            && token.kind() == TokenKind::LeftSquareBracket
            && let Some((last, closing)) = end_of_plain_list(&mut tokens, text, meter)?
        {
            rest += &text[rest.len()..token.span().end()];
            rest += &" ".repeat(closing.span().start() - rest.len());
            blanked_tokens += last - number;
        }
        if token.kind() == TokenKind::Eof {
            meter.reserve((number - blanked_tokens) * BYTES_PER_TOKEN)?;
        } else if token.kind() != TokenKind::Whitespace {
            follows_key = token.kind() == TokenKind::Equals;
        }
    }
    rest += &text[rest.len()..];
    Ok(rest)
}

/// Reads on from an opening bracket. Gives the one that closes it, unless something is not plain.
fn end_of_plain_list(
    tokens: &mut impl Iterator<Item = (usize, Token)>,
    text: &str,
    meter: &Meter,
) -> Result<Option<(usize, Token)>> {
    // The commas so far in the list, and in the inner one if that is open.
    let (mut commas, mut inner, mut expects_item) = ([0, 0], false, true);
    for (number, token) in tokens {
        meter.spend(1)?;
        let written = &text[token.span().start()..token.span().end()];
        match token.kind() {
            TokenKind::Whitespace => {}
            TokenKind::Newline if written.ends_with('\n') => {}
            TokenKind::Comment if !written.contains(|c: char| c.is_control() && c != '\t') => {}
            TokenKind::LeftSquareBracket if expects_item && !inner => {
                (inner, commas[1]) = (true, 0)
            }
            TokenKind::RightSquareBracket if inner => (inner, expects_item) = (false, false),
            TokenKind::RightSquareBracket => return Ok(Some((number, token))),
            TokenKind::Comma if !expects_item => {
                expects_item = true;
                commas[usize::from(inner)] += 1;
                if commas[usize::from(inner)] > MOST_ITEMS {
                    let cause = format!("a list may have at most {MOST_ITEMS} items");
                    return Err(Fault::new(cause).at(token.span().start()));
                }
            }
            kind if expects_item && is_plain(kind, written) => expects_item = false,
            _ => break,
        }
    }
    Ok(None)
}

fn is_plain(kind: TokenKind, written: &str) -> bool {
    match (kind, written.as_bytes()) {
        (TokenKind::Atom, [b'0']) => true,
        (TokenKind::Atom, [b'1'..=b'9', rest @ ..]) => rest.iter().all(u8::is_ascii_digit),
        (TokenKind::BasicString | TokenKind::LiteralString, [opening, inside @ .., closing]) => {
            opening == closing && !inside.iter().any(|&c| c == b'\\' || c.is_ascii_control())
        }
        _ => false,
    }
}

/// Where the items of the plain list at `list` are in `text`.
pub(super) fn items(text: &str, list: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (offset, mut inner) = (list.start + 1, None);
    Source::new(&text[offset..list.end - 1]).lex().filter_map(move |token| {
        let (start, end) = (offset + token.span().start(), offset + token.span().end());
        match token.kind() {
            TokenKind::LeftSquareBracket => {
                inner = Some(start);
                None
            }
            TokenKind::RightSquareBracket => inner.take().map(|start| start..end),
            TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString => {
                inner.is_none().then_some(start..end)
            }
            _ => None,
        }
    })
}
