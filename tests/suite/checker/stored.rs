//! Certificates of format version 1, one for each rule, which every later version must accept.

use std::fs;

use gamecert::certificate::{CheckOptions, check};

use crate::support::naive;

const STORED: [&str; 21] = [
    "blockade",
    "completing-pairs",
    "cube",
    "depth",
    "domination",
    "draw",
    "first-moves",
    "live-lines",
    "mirror",
    "not",
    "open-pair",
    "pairs-with-a-core",
    "parts",
    "paths",
    "position",
    "spare-moves",
    "strongest-moves",
    "symmetry",
    "turns-of-two",
    "twins",
    "win-within-depth",
];

#[test]
fn each_stored_certificate_is_accepted_and_true() {
    for name in STORED {
        let path = format!("{}/tests/certificates/{name}.cert", env!("CARGO_MANIFEST_DIR"));
        let certified = check(&fs::read(path).unwrap()[..], &CheckOptions::default()).expect(name);
        assert!(naive::confirms(certified.game().rules(), certified.claim()), "{name}");
    }
}

/// This runs in the build without solvers too.
#[test]
fn the_command_accepts_them() {
    let folder = crate::support::command::Folder::new();
    let stored = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/certificates"));
    for path in stored.unwrap().map(|entry| entry.unwrap().path()) {
        let run = folder.run_args(["check", path.to_str().unwrap(), "--json"]).exits(0);
        assert_eq!(run.json()["certified"], true, "{path:?}");
    }
}
