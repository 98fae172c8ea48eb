//! Certificates of format version 1, one for each rule, which every later version must accept.

use std::fs;

use gamecert::certificate::{CheckOptions, check};

use crate::support::naive;

const STORED: [&str; 15] = [
    "blockade",
    "completing-pairs",
    "cube",
    "depth",
    "domination",
    "draw",
    "live-lines",
    "mirror",
    "pairs-with-a-core",
    "paths",
    "position",
    "spare-moves",
    "strongest-moves",
    "symmetry",
    "twins",
];

#[test]
fn each_stored_certificate_is_accepted_and_true() {
    for name in STORED {
        let path = format!("{}/tests/certificates/{name}.cert", env!("CARGO_MANIFEST_DIR"));
        let certified = check(&fs::read(path).unwrap()[..], &CheckOptions::default()).expect(name);
        assert!(naive::confirms(certified.game().rules(), certified.claim()), "{name}");
    }
}
