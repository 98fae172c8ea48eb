//! Families of benchmark formulas at their critical depths.

use gamecert::Solver;
use gamecert::critical::Critical;
use gamecert::game::Player;
use serde_json::{Value, json};

use crate::support::command::Folder;
use crate::support::{naive, outside, random};

#[test]
fn the_critical_depth_is_the_least_that_wins() {
    let solver = Solver::default();
    for (seed, rules, game, _) in random::cases(150, 7) {
        let (player, last) = (Player::BOTH[seed as usize % 2], game.free_count());
        let least = (0..=last).find(|&depth| naive::wins(&rules, player, Some(depth)));
        let Critical { no, yes } = Critical::find(&solver, &game, player, None).unwrap();
        assert_eq!(yes.map(|(depth, _)| depth), least, "seed {seed}");
        assert_eq!(
            no.map(|(depth, _)| depth),
            least.map_or(Some(last), |least| least.checked_sub(1)),
            "seed {seed}"
        );
    }
}

fn instances(folder: &Folder) -> Vec<Value> {
    let printed = folder
        .run("suite mnk:m=3..4,n=3,k=3 circle:n=5 --format qdimacs,qcir -o out --json")
        .exits(0)
        .json();
    let saved: Value =
        serde_json::from_slice(&std::fs::read(folder.path("out/manifest.json")).unwrap()).unwrap();
    assert_eq!(saved, printed);
    saved["instances"].as_array().unwrap().clone()
}

#[test]
fn each_instance_has_its_formula_and_its_certificate() {
    let (folder, mut listed) = (Folder::new(), vec![]);
    for instance in instances(&folder) {
        let text = |key| instance[key].as_str().unwrap();
        let question =
            format!("{} --player {} --depth {}", text("game"), text("player"), instance["depth"]);
        let checked = folder
            .run(&format!("check out/{} --json --game {question}", text("certificate")))
            .exits(0);
        assert_eq!(checked.json()["wins"], instance["wins"]);
        for format in ["qdimacs", "qcir"] {
            folder.run(&format!("encode {question} --format {format} -o direct")).exits(0);
            let read = |name: &str| std::fs::read_to_string(folder.path(name)).unwrap();
            assert_eq!(read(&format!("out/{}", text(format))), read("direct"));
        }
        listed.push(json!([text("qdimacs"), instance["wins"]]));
    }
    assert_eq!(
        Value::from(listed),
        json!([
            ["mnk-m3-n3-k3-first-d9.qdimacs", false],
            ["mnk-m4-n3-k3-first-d6.qdimacs", false],
            ["mnk-m4-n3-k3-first-d7.qdimacs", true],
            ["circle-n5-second-d2.qdimacs", false],
            ["circle-n5-second-d3.qdimacs", true],
        ])
    );
}

#[test]
fn depqbf_confirms_the_manifest() {
    if !outside::available("depqbf") {
        return;
    }
    let folder = Folder::new();
    for instance in instances(&folder) {
        let formula = folder.path("out").join(instance["qdimacs"].as_str().unwrap());
        let code =
            std::process::Command::new("depqbf").arg(formula).output().unwrap().status.code();
        assert_eq!(code, Some(if instance["wins"] == true { 10 } else { 20 }), "{instance}");
    }
}

#[test]
fn a_hard_game_stays_unknown_and_a_bad_one_stops_everything() {
    let folder = Folder::new();
    let manifest = folder.run("suite mnk:m=15,n=15,k=6 --time 0.02 -o out --json").exits(3).json();
    assert_eq!(
        (&manifest["instances"], &manifest["unknown"][0]["game"]),
        (&json!([]), &json!("mnk:m=15,n=15,k=6"))
    );
    folder.run("suite sim buckets:p=4,q=3 -o other").exits(2).says("p must be odd");
    assert!(!folder.path("other").exists());
}

#[test]
fn a_later_run_adds_to_the_manifest_and_replaces_no_other_games_files() {
    let folder = Folder::new();
    let listed = |games: &str| {
        let manifest = folder.run(&format!("suite {games} -o out --json")).exits(0).json();
        assert_eq!(manifest["unknown"], json!([]));
        manifest["instances"].as_array().unwrap().clone()
    };
    let first = listed("circle:n=5");
    assert_eq!(listed("circle:n=5"), first);
    let all = listed("circle:n=5 --moves 1");
    assert!(all.starts_with(&first) && all.len() > first.len());
    for instance in all {
        let [game, file] = ["game", "certificate"].map(|key| instance[key].as_str().unwrap());
        let checked = folder.run(&format!("check out/{file} --json --game {game}")).exits(0);
        assert_eq!(checked.json()["wins"], instance["wins"]);
    }
}
