//! Every command that writes, when the disk is full, the reader has left, the place is read-only or a
//! signal comes.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::support::command::{Folder, Run};

const GAMECERT: &str = env!("CARGO_BIN_EXE_gamecert");

/// Commands whose last word is the file to write.
const FILE_WRITERS: [&str; 11] = [
    "solve hex:size=2 --certificate",
    "check hex.cert --save-game",
    "encode hex:size=2 --player first --format qdimacs -o",
    "export hex.cert --format aiger -o",
    "find --cells 6 --group (1,3,5)(2,4,6),(1,2)(3,4) --certificate out/found.cert -o",
    "verify mnk:m=1,n=1,k=1 --strategy any.rhai --player first --certificate",
    "pairing mnk:m=3,n=1,k=3 --player second --kind blocking --hold --certificate",
    "decode mnk:m=1,n=1,k=1 --player first --solution model --certificate",
    "merge done --certificate",
    "explore hex.cert -o",
    "draw hex:size=2 -o",
];

/// Commands that write into the folder `out`, which holds a split.
const FOLDER_WRITERS: [&str; 4] = [
    "suite hex:size=2 -o out",
    "split hex:size=2 --jobs 1 -o out",
    "job out 1",
    "table hex:size=2 --certificates out",
];

/// A folder with what the commands read, and with `out/old`.
fn prepared() -> Folder {
    let folder = Folder::new();
    folder.run("solve hex:size=2 --certificate hex.cert").exits(0);
    for split in ["done", "out"] {
        folder.run(&format!("split hex:size=2 --jobs 1 -o {split}")).exits(0);
    }
    for job in folder.run("merge done --list").exits(0).stdout.lines() {
        folder.run(&format!("job done {job}")).exits(0);
    }
    folder.write("any.rhai", "fn play() { take(\"any\", free_cells()[0]) }");
    let encode = "encode mnk:m=1,n=1,k=1 --player first --format dimacs -o one.cnf --json";
    let variables = folder.run(encode).exits(0).json()["variables"].as_u64().unwrap();
    let all_true = (1..=variables).map(|variable| format!("{variable} ")).collect::<String>();
    folder.write("model", format!("s SATISFIABLE\nv {all_true}0\n"));
    folder.write("out/old", "old");
    folder
}

fn every_writer(file: &str) -> impl Iterator<Item = String> {
    let into_files = FILE_WRITERS.iter().map(move |line| format!("{line} {file}"));
    into_files.chain(FOLDER_WRITERS.map(String::from))
}

/// All files in `folder`, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

fn allow(path: PathBuf, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_full_disk_is_named_and_changes_nothing() {
    let folder = prepared();
    let before = contents(&folder.path("out"));
    for line in every_writer("out/old") {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -f 0; exec "$@""#, "sh", GAMECERT]).args(line.split(' '));
        Run::of(shell.current_dir(folder.path(""))).exits(2).says("cannot write").says("too large");
        assert_eq!(contents(&folder.path("out")), before, "{line}");
    }
    if cfg!(target_os = "linux") {
        for line in FILE_WRITERS {
            let run = folder.run(&format!("{line} /dev/full"));
            run.exits(2).says("cannot write /dev/full: No space left");
        }
        let full = fs::File::create("/dev/full").unwrap();
        let run = Run::of(folder.command().args(["solve", "hex:size=2"]).stdout(full));
        run.exits(2).says("cannot write to standard output");
    }
}

#[test]
fn what_is_read_only_is_named_and_stays_as_it_is() {
    let folder = prepared();
    // The superuser may write anywhere, and another user may not reach the build.
    let is_root = folder.path("").metadata().unwrap().uid() == 0;
    assert!(Command::new("cp").arg(GAMECERT).arg(folder.path("copy")).status().unwrap().success());
    let mut open_up = Command::new("chmod");
    assert!(open_up.args(["-R", "a+rX"]).arg(folder.path("")).status().unwrap().success());
    let before = contents(&folder.path("out"));
    let refused = |line: &str| {
        let mut command = Command::new(folder.path("copy"));
        if is_root {
            command.uid(65534).gid(65534);
        }
        let run = Run::of(command.args(line.split(' ')).current_dir(folder.path("")));
        run.exits(2).says("cannot write").says("Permission denied");
        assert_eq!(contents(&folder.path("out")), before, "{line}");
    };
    allow(folder.path("out"), 0o555);
    every_writer("out/new").for_each(|line| refused(&line));
    allow(folder.path("out"), 0o777);
    allow(folder.path("out/old"), 0o444);
    FILE_WRITERS.iter().for_each(|line| refused(&format!("{line} out/old")));
}

#[test]
fn a_link_is_followed_and_permissions_are_kept_though_the_reader_has_left() {
    let folder = prepared();
    symlink("old", folder.path("out/link")).unwrap();
    allow(folder.path("out/old"), 0o640);
    for line in every_writer("out/link") {
        folder.write("out/old", "old");
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command();
        command.args(line.split(' ')).stderr(writer.try_clone().unwrap()).stdout(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{line}");
        let is_replaced = fs::read(folder.path("out/old")).unwrap() != b"old";
        assert_eq!(is_replaced, line.ends_with("link"), "{line}");
        assert!(folder.path("out/link").is_symlink(), "{line}");
        assert_eq!(folder.path("out/old").metadata().unwrap().mode() & 0o777, 0o640, "{line}");
    }
}

#[test]
fn odd_paths_are_written_through_or_refused_before_the_work() {
    let folder = Folder::new();
    symlink("target", folder.path("ahead")).unwrap();
    folder.run("solve hex:size=2 --certificate ahead").exits(0);
    folder.run("check target").exits(0);
    symlink("loop", folder.path("loop")).unwrap();
    for path in ["loop", ".", "missing/", "missing/a.cert", &"long".repeat(100)] {
        let run = folder.run(&format!("solve hex:size=2 --certificate {path}")).exits(2);
        assert_eq!(run.says("cannot write").stdout, "", "{path}");
    }
    folder.write("game.toml", folder.run("show hex:size=2 --toml").stdout);
    folder.run("check target --game game.toml --save-game game.toml").exits(2).says("the input");
}

#[test]
fn standard_output_gets_the_file_alone_and_keeps_what_it_had() {
    let (folder, line) = (Folder::new(), "encode hex:size=2 --player first --format qdimacs -o");
    folder.run(&format!("{line} file")).exits(0);
    let formula = fs::read_to_string(folder.path("file")).unwrap();
    assert_eq!(folder.run(&format!("{line} /dev/stdout")).exits(0).stdout, formula);
    folder.write("log", "earlier\n");
    let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
    Run::of(folder.command().args(line.split(' ')).arg("/dev/stdout").stdout(log)).exits(0);
    assert_eq!(fs::read_to_string(folder.path("log")).unwrap(), format!("earlier\n{formula}"));
}

#[test]
fn a_signal_during_a_write_leaves_the_old_file_and_no_draft() {
    let folder = Folder::new();
    folder.write("old.drat", "old");
    let before = contents(&folder.path(""));
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        // The proof is written all through a search that is far too long for a test.
        let line = "pairing mnk:m=12,n=12,k=7 --player second --kind blocking --hold --time 100 --proof old.drat";
        let mut child =
            folder.command().args(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
        let is_begun = |file: fs::DirEntry| {
            file.file_name() != "old.drat" && file.metadata().is_ok_and(|found| found.len() > 0)
        };
        while !fs::read_dir(folder.path("")).unwrap().flatten().any(is_begun) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(contents(&folder.path("")), before);
    }
}
