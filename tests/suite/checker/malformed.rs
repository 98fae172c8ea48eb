//! Bytes that are no certificate are refused with the cause, however large they say they are.

use gamecert::certificate::{CheckError, CheckOptions, check};
use gamecert::game::{MAX_NESTING, MAX_NETWORKS};

use super::sketch::fork;

/// The records of the fork: its node, and its root.
const NODE: &[u8] = &[2, 15, 1, 3, 1, 0, 1, 3, 1, 16, 2, 2, 16, 1, 3, 16, 1];
const ROOT: &[u8] = &[0, 5, 0, 17, 0, 0, 0];
/// 2^32 - 1.
const HUGE: [u8; 5] = [0xff, 0xff, 0xff, 0xff, 0x0f];

fn header() -> String {
    let certificate = fork().certificate();
    let bytes = certificate.to_bytes().unwrap();
    let text = bytes.strip_suffix(&[NODE, ROOT].concat()[..]).unwrap();
    String::from_utf8(text.to_vec()).unwrap()
}

#[track_caller]
fn refused(header: &str, records: &[&[u8]], cause: &str) {
    match check(&[header.as_bytes(), &records.concat()].concat()[..], &CheckOptions::default()) {
        Err(CheckError::Malformed(message)) => assert!(message.contains(cause), "{message}"),
        other => panic!("expected {cause:?}, but got {other:?}"),
    }
}

#[track_caller]
fn refused_header(old: &str, new: &str, cause: &str) {
    assert!(header().contains(old), "{}", header());
    refused(&header().replacen(old, new, 1), &[NODE, ROOT], cause);
}

#[test]
fn damaged_text() {
    refused_header("gamecert", "p cnf", "does not begin with");
    refused_header(" 1\n", " 2\n", "format version 2");
    refused_header(" 1\n", " 1\r\n", "line ends");
    refused_header("\"turns\"", "\"handicap\":1,\"turns\"", "unknown field");
    refused_header("\"claims\"", "\"claims\":\"shared\",\"claims\"", "duplicate field");
}

#[test]
fn an_invalid_game() {
    refused_header("[0,2]", "[0,4]", "cell number 4");
    refused_header("[0,2]", "[0,65535]", "cell number 65535");
    refused_header("\"3\"]", "\"2\"]", "two cells are named");
    refused_header("\"3\"]", "\"\\u001b\"]", "control character");
    refused_header("[\"first\",\"second\"]", "[]", "turn order");
}

#[test]
fn conditions_that_would_cost_much() {
    let line = "{\"line\":[0,2]}";
    let nested = |depth| "{\"not\":".repeat(depth) + line + &"}".repeat(depth);
    refused_header(line, &nested(MAX_NESTING), "nest more than");
    refused_header(line, &nested(100_000), "recursion limit");
    let network = "{\"connects\":{\"edges\":[],\"borders\":[[],[]]}}";
    refused_header(line, &[network; MAX_NETWORKS + 1].join(","), "networks");
}

#[test]
fn damaged_records() {
    let cases: [(&[u8], &str); 14] = [
        (&[9, 0], "record of the unknown kind"),
        (&[1, 4, 0, 1, 1, 3], "not a permutation"),
        (&[1, 5, 0, 1, 2, 3, 0], "too long"),
        (&[1, 3, 0, 1, 2], "too short"),
        (&[2, 6, 1, 3, 1, 1, 0, 0], "both players hold"),
        (&[2, 6, 1, 3, 16, 0, 0, 0], "a set holds a cell that does not exist"),
        (&[2, 6, 2, 3, 1, 0, 0, 0], "phase"),
        (&[2, 6, 1, 0, 1, 0, 0, 0], "impossible"),
        (&[2, 6, 1, 4, 1, 0, 0, 0], "impossible"),
        (&[3, 8, 1, 3, 1, 0, 14, 5, 0, 0], "impossible"),
        (&[2, 5, 1, 3, 1, 0, 7], "tactic of the unknown kind"),
        (&[2, 6, 1, 3, 1, 0, 0, 15], "link of the unknown kind"),
        (&[2, 7, 1, 3, 1, 0, 0, 16, 4], "names a cell that does not exist"),
        (&[2, 10, 1, 3, 1, 0, 1, 2, 2, 0, 2, 0], "out of order"),
    ];
    for (record, cause) in cases {
        refused(&header(), &[NODE, record, ROOT], cause);
    }
    refused(&header(), &[NODE, ROOT, &[0]], "more bytes follow");
}

#[test]
fn huge_numbers_allocate_nothing() {
    refused(&header(), &[&[0], &HUGE], "truncated");
    refused(&header(), &[&[0], &[0xff; 4], &[0x10]], "too large");
    refused(&header(), &[&[0, 6, 1], &HUGE], "more replies than there are cells");
    refused(&header(), &[&[0, 6, 0], &HUGE], "too short");
    refused(&header(), &[&[0, 7, 0, 2], &HUGE], "too short");
    refused(&header(), &[&[0, 8, 0, 1, 0], &HUGE], "too many symmetries");
}
